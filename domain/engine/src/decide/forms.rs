//! Completes an action's fields from its command's schema, so that a new game needs no code in any client.

use serde_json::{Value, json};

use crate::campaign::{Campaign, History, SCHEMAS};
use crate::record::Reader;
use crate::ruleset::{Action, Choice, Counting, Field, FieldKind, Names, Spot, capital};
use crate::schema::Schema;
use crate::schema::node::{choices, referred_name, type_of};
use crate::table::Table;
use crate::{Actor, SeatId};

impl Campaign {
    /// As [`actions`](Self::actions), each with all its `fields`.
    pub fn forms(&self, reader: &Reader, history: &dyn History) -> Vec<Action> {
        self.with_fields(self.actions(reader, history), reader)
    }

    pub fn with_fields(&self, mut actions: Vec<Action>, reader: &Reader) -> Vec<Action> {
        let (names, seen, own) = (self.names(), self.table_for(reader), &self.setup.rulebook.schemas.command);
        for action in &mut actions {
            // For a seat, the ruleset's command of a name comes first.
            let mut schemas = [own, &SCHEMAS.table_command, &SCHEMAS.record_command, &SCHEMAS.remedy];
            schemas.rotate_left(usize::from(reader.seat().is_none()));
            let Some(schema) =
                schemas.into_iter().chain([&self.setting().script().schema]).find(|schema| schema.has(&action.kind))
            else {
                continue;
            };
            action.fields = Form { action, schema, names: &names, seen: &seen, seat: reader.seat() }.fields();
            let is_asked = |name: &String| action.fields.iter().any(|field| field.name == *name);
            (action.subject, action.target) =
                (action.subject.take().filter(is_asked), action.target.take().filter(is_asked));
        }
        actions
    }
}

struct Form<'a> {
    action: &'a Action,
    schema: &'a Schema,
    names: &'a Names<'a>,
    seen: &'a Table,
    seat: Option<&'a SeatId>,
}

impl Form<'_> {
    fn fields(&self) -> Vec<Field> {
        let (action, node) = (self.action, &self.schema.variants()[&self.action.kind]);
        let required = node["required"].as_array().map_or(&[][..], Vec::as_slice);
        let place = |name: &str| required.iter().position(|it| it == name);
        let all = node["properties"].as_object().into_iter().flatten();
        let asked = all.filter(|(name, _)| *name != "type" && !action.omit.contains(name));
        let mut fields: Vec<Field> =
            asked.filter_map(|(name, node)| self.field(name, node, place(name).is_some())).collect();
        fields.sort_by_key(|field| {
            let declared = action.fields.iter().position(|it| it.name == field.name).unwrap_or(usize::MAX);
            let is_subject = action.subject.as_ref() == Some(&field.name);
            (!is_subject, field.is_extra, !field.required, declared, place(&field.name))
        });
        fields
    }

    /// `None` if it has nothing to offer, or no form can ask for it. Order text still can.
    fn field(&self, name: &str, node: &Value, is_required: bool) -> Option<Field> {
        let (action, whole) = (self.action, self.schema.resolve(node));
        let mut field = action.field(name).cloned().unwrap_or(Field { name: name.into(), ..Field::default() });
        let is_touched = [&action.subject, &action.target].into_iter().flatten().any(|it| it == name);
        let is_declared = field.kind == FieldKind::Choice;
        let example = Some(&action.example[name]).filter(|it| !it.is_null() && (is_required || !action.starts_blank));
        let is_list = type_of(whole) == "array";
        let item = if is_list { &whole["items"] } else { node };
        let listed = action.choices.get(name).filter(|_| !is_declared);

        field.required = is_required || is_touched || field.least.is_some_and(|least| least > 0);
        field.is_extra = !field.required && example.is_none() && action.field(name).is_none();
        field.is_extra &= listed.is_none() || action.starts_blank;
        field.is_list = is_list && field.counting.is_none() && !field.choices.iter().any(|it| it.value.is_array());
        field.hint = node["description"].as_str().unwrap_or_default().replace('\n', " ");
        if field.label.is_empty() {
            field.label = capital(name);
        }
        let kinds = whole["propertyNames"].as_object().map(|_| self.schema.resolve(&whole["propertyNames"]));
        if let Some(kinds) = kinds.and_then(|it| it["enum"].as_array()).filter(|_| !is_declared) {
            field.choices = kinds.iter().map(Choice::new).collect();
            return Some(self.named(Field { kind: FieldKind::Counts, counting: Some(Counting::Map), ..field }));
        }
        field.kind = match self.kind_of(item) {
            _ if field.counting.is_some() => FieldKind::Counts,
            Some(kind @ (FieldKind::Piece | FieldKind::Place | FieldKind::Card | FieldKind::Seat)) => kind,
            _ if is_declared => FieldKind::Choice,
            Some(_) if listed.is_some() => FieldKind::Choice,
            kind => kind?,
        };
        let is_whole_map =
            |count: usize| field.kind == FieldKind::Place && count > 0 && count == self.names.map.areas().len();
        let values = match listed {
            _ if is_declared => Some(Vec::new()),
            Some(values) if is_whole_map(values.len()) => None,
            Some(values) => Some(values.clone()),
            None if action.subject.as_deref() == Some(name) => {
                example.map(|it| it.as_array().cloned().unwrap_or_else(|| vec![it.clone()]))
            }
            None => self.usual_values(field.kind, item, is_required),
        };
        match values {
            Some(values) if values.is_empty() && field.choices.is_empty() => return None,
            Some(values) => field.choices.extend(values.into_iter().map(Choice::new)),
            None if field.kind == FieldKind::Place && self.names.map.is_empty() => field.kind = FieldKind::Name,
            None if field.kind == FieldKind::Place => field.anywhere = true,
            None if field.is_list => return None,
            None => {}
        }
        let bounds = self.schema.resolve(item);
        if field.kind == FieldKind::Number {
            field.least = field.least.or(bounds["minimum"].as_i64());
            field.most = field.most.or(bounds["maximum"].as_i64());
        }
        // An example's prose is not what its sender wants to say.
        let is_made_up = field.kind == FieldKind::Text && node["examples"].is_null();
        let is_picked = field.is_list && is_touched || field.kind == FieldKind::Counts;
        field.initial = field.initial.or(example.filter(|_| !is_made_up && !is_picked).cloned());
        Some(self.named(field))
    }

    fn kind_of(&self, node: &Value) -> Option<FieldKind> {
        let resolved = self.schema.resolve(node);
        Some(match (type_name(node), type_of(resolved)) {
            (Some("PieceId"), _) => FieldKind::Piece,
            (Some("AreaId"), _) => FieldKind::Place,
            (Some("CardId"), _) => FieldKind::Card,
            (Some("SeatId" | "Actor"), _) => FieldKind::Seat,
            (Some("Id" | "DeckId"), _) => FieldKind::Name,
            _ if resolved["enum"].is_array() => FieldKind::Choice,
            (_, "boolean") => FieldKind::Flag,
            (_, "integer") => FieldKind::Number,
            (_, "string") => FieldKind::Text,
            _ if choices(resolved).iter().any(|it| type_of(it) == "string") => FieldKind::Name,
            _ => return None,
        })
    }

    /// What a field may take if the game does not say. A piece that must be named and is not listed is a new one.
    fn usual_values(&self, kind: FieldKind, node: &Value, is_required: bool) -> Option<Vec<Value>> {
        let table = self.seen;
        match kind {
            FieldKind::Choice => self.schema.resolve(node)["enum"].as_array().cloned(),
            FieldKind::Seat => {
                let others = table.seats.iter().filter(|seat| Some(*seat) != self.seat).map(|seat| json!(seat));
                let sides = table.sides.all.keys().map(|side| json!(side));
                let umpire = self.seat.filter(|_| !table.is_unmoderated).map(|_| json!(Actor::Moderator));
                let is_a_reader = type_name(node) == Some("Actor");
                Some(others.chain(sides.chain(umpire).filter(|_| is_a_reader)).collect())
            }
            FieldKind::Card => {
                Some(self.seat.iter().flat_map(|it| &table.cards.hand(it).cards).map(|it| json!(it)).collect())
            }
            FieldKind::Piece if !is_required || self.seat.is_none() => {
                let own = table.pieces.iter().filter(|(_, it)| self.seat.is_none_or(|seat| it.is_owned_by(seat)));
                Some(own.map(|(id, _)| json!(id)).collect())
            }
            _ => None,
        }
    }

    /// Gives each choice its label, and its spot.
    fn named(&self, mut field: Field) -> Field {
        if field.kind == FieldKind::Piece && field.choices.is_empty() {
            field.kind = FieldKind::Name;
        }
        for choice in &mut field.choices {
            let id = choice.value.as_str();
            choice.touch = choice.touch.take().or(match field.kind {
                FieldKind::Piece => id.map(|id| Spot::Piece(id.into())),
                FieldKind::Place => id.map(|id| Spot::Area(id.into())),
                FieldKind::Card => id.map(|id| Spot::Card(id.into())),
                _ => None,
            });
            if choice.label.is_empty() {
                choice.label = self.label(field.kind, choice);
            }
        }
        field
    }

    fn label(&self, kind: FieldKind, choice: &Choice) -> String {
        match (&choice.touch, &choice.value) {
            (Some(Spot::Area(id)), _) => self.names.area(id).into(),
            (Some(Spot::Card(id)), _) => self.names.card(id).into(),
            (Some(Spot::Piece(id)), _) => match self.seen.pieces.get(id) {
                Some(piece) => format!("{} ({})", id.rsplit(':').next().unwrap_or(id), self.names.area(&piece.at)),
                None => id.to_string(),
            },
            (None, Value::String(id)) if kind == FieldKind::Seat && self.names.seat(id) != id => {
                self.names.seat(id).into()
            }
            (None, Value::String(id)) => capital(id),
            (None, Value::Bool(truth)) => if *truth { "Yes" } else { "No" }.into(),
            (None, other) => other.to_string(),
        }
    }
}

/// The name of the type that a node refers to, looking through "or null".
fn type_name(node: &Value) -> Option<&str> {
    referred_name(node).or_else(|| choices(node).iter().find_map(referred_name))
}
