//! Something that a seat may do now.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Budget, Choice, Counting, Field, FieldKind, Spot};
use crate::AreaId;
use crate::schema::is_default;

#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct Action {
    #[serde(rename = "type")]
    pub kind: String,
    /// What it does, in a few words.
    pub summary: String,
    /// A command that would be accepted now.
    #[schema(value_type = Object)]
    pub example: Value,
    /// For some of the command's fields, the values that it may take.
    #[serde(default, skip_serializing_if = "is_default")]
    pub choices: BTreeMap<String, Vec<Value>>,
    /// Housekeeping, which the game does not wait for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    /// What the sender should know first, such as who will read it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<String>,
    /// It ends the game, or the sender's part in it, so ask before sending it. The `note` says what it ends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_final: bool,
    /// The game will wait for it later in the round, unless it is filed now.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_early: bool,
    /// Prices, limits and targets in words, a line each.
    #[serde(default, skip_serializing_if = "is_default")]
    pub terms: Vec<String>,
    /// Other commands of this type that would be accepted now.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variants: Vec<Sample>,
    /// Commands that may follow `example`, in this order, in the same message.
    #[serde(default, skip_serializing_if = "is_default")]
    pub then: Vec<Sample>,
    /// Fields of the command that do not apply here, and that a form should leave out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub omit: Vec<String>,
    /// The `choices` that a letter does not list, since its other lines tell them better.
    #[serde(skip)]
    pub unlisted: Vec<String>,
    /// What a form asks, in order. A field of `example` that is not here stays as it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: Vec<Field>,
    /// The field that the first touch fills: the piece, place or card that the action is about.
    #[serde(default, skip_serializing_if = "is_default")]
    pub subject: Option<String>,
    /// The field that the next touch fills.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: Option<String>,
    /// Where it happens, for a board to bring into view.
    #[serde(default, skip_serializing_if = "is_default")]
    pub place: Option<AreaId>,
    /// Its pieces and places are those of the battlefield.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_on_battlefield: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub budget: Option<Budget>,
    /// What the sender gives up by sending it now.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forfeits: Option<String>,
    /// The example's optional values are made up, so a form starts without them.
    #[serde(skip)]
    pub starts_blank: bool,
}

/// A command, and what it does or costs.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = ActionSample)]
pub struct Sample {
    pub summary: String,
    #[schema(value_type = Object)]
    pub example: Value,
}

impl Sample {
    pub fn new(example: &impl Serialize, summary: impl Into<String>) -> Sample {
        Sample { summary: summary.into(), example: json!(example) }
    }
}

impl Action {
    pub fn new(example: &impl Serialize, summary: impl Into<String>) -> Action {
        let example = json!(example);
        let kind = example["type"].as_str().unwrap_or_default().to_owned();
        Action { kind, summary: summary.into(), example, ..Action::default() }
    }

    #[must_use]
    pub fn choice<T: Serialize>(mut self, field: &str, values: impl IntoIterator<Item = T>) -> Action {
        self.choices.insert(field.into(), values.into_iter().map(|value| json!(value)).collect());
        self
    }

    #[must_use]
    pub fn term(self, line: impl Into<String>) -> Action {
        self.terms([line.into()])
    }

    #[must_use]
    pub fn terms(mut self, lines: impl IntoIterator<Item = String>) -> Action {
        self.terms.extend(lines);
        self
    }

    #[must_use]
    pub fn variants(mut self, variants: impl IntoIterator<Item = Sample>) -> Action {
        self.variants.extend(variants);
        self
    }

    #[must_use]
    pub fn then(mut self, orders: impl IntoIterator<Item = Sample>) -> Action {
        self.then.extend(orders);
        self
    }

    #[must_use]
    pub fn omit(mut self, fields: &[&str]) -> Action {
        self.omit.extend(fields.iter().map(ToString::to_string));
        self
    }

    #[must_use]
    pub fn unlisted(mut self, fields: &[&str]) -> Action {
        self.unlisted.extend(fields.iter().map(ToString::to_string));
        self
    }

    #[must_use]
    pub fn early(self) -> Action {
        Action { is_early: true, ..self.optional() }
    }

    #[must_use]
    pub fn note(self, note: &str) -> Action {
        Action { note: Some(note.into()), ..self }
    }

    #[must_use]
    pub fn ending(self, what: &str) -> Action {
        Action { is_final: true, ..self.note(what) }
    }

    #[must_use]
    pub fn optional(mut self) -> Action {
        self.optional = true;
        self
    }
}

/// What a form and the board need. The command's schema supplies whatever a game leaves unsaid.
impl Action {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    fn with_field(mut self, name: &str, change: impl FnOnce(&mut Field)) -> Action {
        let index = self.fields.iter().position(|field| field.name == name).unwrap_or(self.fields.len());
        self.fields.extend((index == self.fields.len()).then(|| Field { name: name.into(), ..Field::default() }));
        change(&mut self.fields[index]);
        self
    }

    /// With no choices for it, the subject is the example's.
    #[must_use]
    pub fn subject(self, field: &str) -> Action {
        Action { subject: Some(field.into()), ..self }
    }

    #[must_use]
    pub fn target(self, field: &str) -> Action {
        Action { target: Some(field.into()), ..self }
    }

    #[must_use]
    pub fn on_battlefield(self) -> Action {
        Action { is_on_battlefield: true, ..self }
    }

    /// What a form offers for a field, in place of its plain `choices`. With none, it does not ask.
    #[must_use]
    pub fn options(self, field: &str, choices: impl IntoIterator<Item = Choice>) -> Action {
        self.with_field(field, |field| (field.kind, field.choices) = (FieldKind::Choice, Vec::from_iter(choices)))
    }

    #[must_use]
    pub fn counts(self, field: &str, counting: Counting, choices: impl IntoIterator<Item = Choice>) -> Action {
        self.options(field, choices).with_field(field, |field| field.counting = Some(counting))
    }

    #[must_use]
    pub fn between(self, field: &str, least: u32, most: u32) -> Action {
        self.with_field(field, |field| (field.least, field.most) = (Some(least.into()), Some(most.into())))
    }

    #[must_use]
    pub fn label(self, field: &str, label: &str) -> Action {
        self.with_field(field, |field| field.label = label.into())
    }

    /// What is in force, if anything is, for a form to start with.
    #[must_use]
    pub fn initial(self, field: &str, value: Option<impl Serialize>) -> Action {
        self.with_field(field, |field| field.initial = value.map(|it| json!(it)))
    }

    #[must_use]
    pub fn budget(self, amount: impl Into<i64>, unit: &str) -> Action {
        Action { budget: Some(Budget { amount: amount.into(), unit: unit.into() }), ..self }
    }

    #[must_use]
    pub fn forfeits(self, warning: Option<&str>) -> Action {
        Action { forfeits: warning.map(String::from), ..self }
    }

    #[must_use]
    pub fn blank(self) -> Action {
        Action { starts_blank: true, ..self }
    }

    /// What a command of this type touches by one of its fields, if the action offers that value.
    pub fn spot(&self, command: &Value, field: Option<&String>) -> Option<Spot> {
        let field = self.field(field?).filter(|_| command["type"] == self.kind)?;
        let value = &command[&field.name];
        let value = if field.is_list { value.get(0)? } else { value };
        if field.anywhere {
            return Some(Spot::Area(value.as_str()?.into()));
        }
        field.choices.iter().find(|choice| choice.value == *value)?.touch.clone()
    }
}
