//! What `help` says: each order's form, from its template and its schema.

use serde::Serialize;
use utoipa::ToSchema;

use super::Language;
use super::forms::{Form, Part, flattened};
use super::grammar::{Field, Object, Source, Type, Verb};
use super::tokens::key;
use super::values::NOTHING;
use super::vocabulary::NameKind;

/// A field with more choices than this is shown by its name, and its choices in the details.
const MAX_CHOICES_SHOWN: usize = 4;
const QUESTIONS: [(&str, &str); 5] = [
    ("help [ORDER]", "List the orders, or explain one."),
    ("status", "Show the position, and who is awaited."),
    ("map", "Send the map as a picture."),
    ("look PLACE", "Describe a place and its neighbours, a result table, or the discards of a deck."),
    ("check [ORDER]", "Try one order without giving it. Alone on a line, it makes the whole text a trial."),
];

/// How one order is written.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Usage {
    /// Capitals stand for values, and square brackets hold what may be left out.
    #[schema(examples("move PIECE to PLACE"))]
    pub form: String,
    pub about: String,
    /// A line for each field that needs explaining.
    pub details: Vec<String>,
}

impl Language<'_> {
    /// Every order that the sender may give, or only the one called `topic`.
    pub fn usages(&self, topic: Option<&str>) -> Vec<Usage> {
        let is_called = |verb: &Verb, name: &str| {
            key(&verb.tag) == name || verb.source == Source::Declared && verb.object.forms[0].head_key == name
        };
        let verbs = self.own_verbs().into_iter().filter(|verb| topic.is_none_or(|topic| is_called(verb, &key(topic))));
        let verbs = verbs.filter(|verb| self.moderates || !self.grammar.is_redeclared(verb));
        let is_barred = |verb: &&Verb| {
            matches!(verb.source, Source::Ruleset | Source::Table)
                && !self.campaign.setting().script().allows(&verb.tag)
        };
        let usages = verbs.filter(|verb| self.moderates || topic.is_some() || !is_barred(verb)).map(|verb| Usage {
            form: verb.usage(),
            about: verb.about.clone(),
            details: verb.object.fields.iter().flat_map(|field| field.details("")).collect(),
        });
        let as_seat = self.acts_for_others.then_some(("as PLAYER ORDER", "Give an order for a player."));
        let real_dice = (self.moderates && self.campaign.setup().supplied_chance).then_some((
            "ORDER with real dice 3, 4",
            "Use these faces, or `real cards`, in place of the ledger's own.",
        ));
        let questions = QUESTIONS.into_iter().chain(as_seat).chain(real_dice);
        let questions =
            questions.filter(|(form, _)| topic.is_none_or(|topic| form.split(' ').next() == Some(&key(topic))));
        let questions =
            questions.map(|(form, about)| Usage { form: form.into(), about: about.into(), details: vec![] });
        usages.chain(questions).collect()
    }

    /// The answer to `help`, as plain text. Pass it through [`echo`](super::echo) before mailing it.
    pub fn help(&self, topic: Option<&str>) -> String {
        let one = topic.map(|topic| self.usages(Some(topic))).filter(|usages| !usages.is_empty());
        let is_detailed = one.is_some();
        let mut text = String::new();
        for Usage { form, about, details } in one.unwrap_or_else(|| self.usages(None)) {
            text += &format!("{form}\n");
            let lines = [about].into_iter().chain(details.into_iter().filter(|_| is_detailed));
            text.extend(lines.filter(|line| !line.is_empty()).map(|line| format!("    {line}\n")));
        }
        text
    }
}

impl Verb {
    /// By the first form that starts with the verb and asks for no more than the command does.
    pub(super) fn usage(&self) -> String {
        let is_needed = |part: &Part| match part {
            Part::Slot(name) => self.object.field(name).is_some_and(|field| field.required),
            other => !matches!(other, Part::Fixed(..)),
        };
        let is_usual = |form: &&Form| !form.head.split(' ').any(|word| NOTHING.contains(&word));
        let form = self.object.forms.iter().filter(is_usual).find(|form| form.parts.iter().all(is_needed));
        form.map_or_else(String::new, |form| format!("{} {}", form.head, self.object.usage(&form.parts)).trim().into())
    }
}

impl Object {
    fn usage(&self, parts: &[Part]) -> String {
        let in_form =
            |field: &Field| flattened(parts).iter().any(|part| matches!(part, Part::Slot(name) if *name == field.name));
        let mut others: Vec<&Field> = self.fields.iter().filter(|field| !in_form(field)).collect();
        others.sort_by_key(|field| field.is_prose());
        let mut may_be_bare = parts.is_empty();
        let others = others.into_iter().map(|field| {
            let text = match (&field.takes, field.name.as_str()) {
                (Type::Prose, "label") => "# LABEL".into(),
                (Type::Prose, "reason") => "because REASON".into(),
                (Type::Prose, "text") => ": TEXT".into(),
                (Type::Flag, name) if !field.required => name.into(),
                _ if field.is_tag() || field.required && std::mem::take(&mut may_be_bare) => field.placeholder(),
                (_, name) => format!("{name} {}", field.placeholder()),
            };
            if field.required { text } else { format!("[{text}]") }
        });
        self.shown(parts).into_iter().chain(others).collect::<Vec<_>>().join(" ").replace(" : ", ": ")
    }

    fn shown(&self, parts: &[Part]) -> Vec<String> {
        let shown = parts.iter().filter_map(|part| match part {
            Part::Word(word) => Some(word.clone()),
            Part::Slot(name) => self.field(name).map(|field| match field.takes {
                Type::Flag => name.clone(),
                _ => field.placeholder(),
            }),
            Part::Optional(inner) if inner.iter().all(|part| matches!(part, Part::Word(_))) => None,
            Part::Optional(inner) => Some(format!("[{}]", self.shown(inner).join(" "))),
            Part::Fixed(..) => None,
        });
        shown.collect()
    }
}

impl Field {
    /// What a person would call the value. A field called `to` holds a place, a player or an entry.
    pub(super) fn noun(&self) -> String {
        let item = if let Type::List(item) = &self.takes { item } else { &self.takes };
        let noun = match (self.name.as_str(), item) {
            ("seq" | "to" | "from", Type::Integer) => "entry",
            ("by", Type::Integer) => "amount",
            (_, Type::Date) => "date",
            ("to" | "from" | "at", Type::Name(naming)) if naming.sort() == Some(NameKind::Seat) => "player",
            ("to" | "from" | "at" | "via", Type::Name(_)) => "place",
            ("attacked_at", _) => "place",
            ("for", _) => "use",
            ("up_to", _) => "number",
            ("with", Type::Name(naming)) if naming.sort() == Some(NameKind::Term) => "name",
            ("with", Type::Name(_)) => "piece",
            (_, Type::Order(_)) => "order",
            (name, _) => name,
        };
        noun.replace('_', " ")
    }

    fn placeholder(&self) -> String {
        let name = self.noun().to_uppercase().replace(' ', "_");
        match &self.takes {
            Type::Choice(choices) if choices.len() <= MAX_CHOICES_SHOWN => choices.join("|"),
            Type::Flag => "yes|no".into(),
            Type::List(_) if !name.ends_with('S') && name != "PATH" => format!("{name}, ..."),
            _ => name,
        }
    }

    fn details(&self, indent: &str) -> Vec<String> {
        let how = self.takes.wording();
        let told = [self.about.as_str(), how.as_str()].join(" ");
        let own = (!told.trim().is_empty()).then(|| format!("{indent}{}: {}", self.name, told.trim()));
        let inner = match if let Type::List(item) = &self.takes { item } else { &self.takes } {
            Type::Object(object) => &object.fields[..],
            _ => &[],
        };
        own.into_iter().chain(inner.iter().flat_map(|field| field.details(&format!("{indent}  ")))).collect()
    }
}

impl Type {
    /// How a value is written, where its name does not say.
    fn wording(&self) -> String {
        match self {
            Type::Map(keys, values) if matches!(**values, Type::Integer) => {
                format!("Counts, such as `2 {}`, with commas between.", keys.pattern())
            }
            Type::Map(..) => "Pairs such as `NAME=VALUE`, with commas between.".into(),
            Type::List(item) if !matches!(**item, Type::Name(_)) => {
                format!("Each is `{}`, with commas between.", item.pattern())
            }
            Type::Choice(choices) if choices.len() <= MAX_CHOICES_SHOWN => String::new(),
            Type::Choice(_) | Type::Object(_) | Type::Either(_) => format!("Write `{}`.", self.pattern()),
            _ => String::new(),
        }
    }

    fn pattern(&self) -> String {
        match self {
            Type::Choice(choices) => choices.join("|"),
            Type::Integer => "NUMBER".into(),
            Type::Flag => "yes|no".into(),
            Type::List(item) => format!("{}, ...", item.pattern()),
            Type::Tuple(items) => items.iter().map(Type::pattern).collect::<Vec<_>>().join(" "),
            Type::Either(types) => types.iter().map(Type::pattern).collect::<Vec<_>>().join("` or `"),
            Type::Object(object) => match object.forms.first() {
                Some(form) => format!("{} {}", form.head, object.usage(&form.parts)).trim().into(),
                None => object.usage(&[]),
            },
            _ => "NAME".into(),
        }
    }
}
