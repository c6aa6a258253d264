//! The columns of `events.csv`. They follow from the events' schemas, so they are the same whatever has been played.

use std::collections::BTreeMap;

use ledger_engine::campaign::Period;
use ledger_engine::ruleset::Rulebook;
use ledger_engine::schema::Schema;
use ledger_engine::schema::node::{allows_null, choices, type_of};
use ledger_engine::table::{TableEvent, TableEventKind};

use super::csv_file::{Row, cell, number};
use crate::app::Order;
use crate::event_types;
use crate::prelude::*;
use crate::web::EntryFilter;

/// What every row begins with. None is a word that SQL reserves.
const SHARED: [&str; 13] = [
    "campaign",
    "seq",
    "event_number",
    "type",
    "recorded_at",
    "played_at",
    "turn",
    "phase",
    "actor",
    "for_seat",
    "in_effect",
    "voided_by",
    "replays",
];
/// DuckDB takes no row of over 2 MB, and a scenario can be larger. Quoting may double a cell.
const MAX_JSON_BYTES: usize = 900_000;
/// How a field's description tells of a default that is not its type's own.
const LEFT_OUT: &str = "Left out when it is ";

pub enum EventColumns {
    /// One column, with all the fields as JSON.
    Details,
    /// By field, then by each type that has it: what the field is when an event leaves it out.
    Fields(BTreeMap<String, BTreeMap<String, Value>>),
}

impl EventColumns {
    pub fn of<'a>(book: &Rulebook, types: impl Iterator<Item = &'a str>) -> EventColumns {
        let (mut types, mut columns) = (types.peekable(), BTreeMap::<_, BTreeMap<_, _>>::new());
        if types.peek().is_none() {
            return EventColumns::Details;
        }
        for (kind, (schema, node)) in types.filter_map(|kind| Some((kind, event_types::find(book, kind)?))) {
            for (field, absent) in fields(schema, node).into_iter().filter(|(field, _)| field != "type") {
                columns.entry(field).or_default().insert(kind.to_owned(), absent);
            }
        }
        EventColumns::Fields(columns)
    }

    pub fn headings(&self) -> Row {
        let heading =
            |field: &String| if SHARED.contains(&&**field) { format!("event_{field}") } else { field.clone() };
        let own = match self {
            EventColumns::Details => vec!["details".into()],
            EventColumns::Fields(fields) => fields.keys().map(heading).collect(),
        };
        SHARED.map(String::from).into_iter().chain(own).collect()
    }

    /// `entry` is as its reader may see it.
    pub fn rows(&self, campaign: &Campaign, filter: &EntryFilter, entry: &Entry) -> Vec<Row> {
        let (text, voided_by) = (|text: &str| cell(text, b','), campaign.voided_by(entry.seq));
        let (Period { mut turn, mut phase, .. }, mut rows) = (campaign.period_of(entry.seq).clone(), Vec::new());
        for (event, event_number) in entry.events.iter().zip(1_u64..) {
            // What follows a new phase within an entry, such as its income, belongs to that phase.
            if let Some(Ok(TableEvent::PhaseBegan { phase: new, turn: of })) =
                event.is(TableEventKind::PhaseBegan).then(|| event.parse())
            {
                (turn, phase) = (of, Some(new));
            }
            if !filter.wants_event(campaign, event) {
                continue;
            }
            let shared: [String; SHARED.len()] = [
                text(&entry.campaign),
                entry.seq.to_string(),
                event_number.to_string(),
                text(event.kind()),
                text(&entry.at),
                text(campaign.first_played(entry.seq).unwrap_or(&entry.at)),
                turn.to_string(),
                text(phase.as_deref().unwrap_or_default()),
                text(&entry.actor),
                text(entry.for_seat.as_deref().unwrap_or_default()),
                voided_by.is_none().to_string(),
                number(voided_by),
                number(entry.replays),
            ];
            rows.push(shared.into_iter().chain(self.cells(event.kind(), event.body())).collect());
        }
        if filter.order == Order::Desc {
            rows.reverse();
        }
        rows
    }

    fn cells(&self, kind: &str, mut body: Value) -> Row {
        body.as_object_mut().map(|fields| fields.remove("type"));
        let EventColumns::Fields(fields) = self else { return vec![written(&body)] };
        let values = fields.iter().map(|(field, absent)| body.get(field).or(absent.get(kind)));
        values.map(|value| value.map(written).unwrap_or_default()).collect()
    }
}

/// An object's fields, each with what it is when it is left out. Those of one of its several shapes are then empty.
fn fields(schema: &Schema, node: &Value) -> Vec<(String, Value)> {
    let own = node["properties"].as_object().into_iter().flatten();
    let of_shapes = choices(node).iter().flat_map(|shape| fields(schema, schema.resolve(shape)));
    let of_shapes = of_shapes.map(|(field, _)| (field, Value::Null));
    of_shapes.chain(own.map(|(field, node)| (field.clone(), default_of(schema, node)))).collect()
}

fn default_of(schema: &Schema, field: &Value) -> Value {
    let stated =
        field["description"].as_str().and_then(|text| text.strip_prefix(LEFT_OUT)?.strip_suffix('.')?.parse().ok());
    stated.unwrap_or_else(|| match type_of(schema.resolve(field)) {
        _ if allows_null(field) => Value::Null,
        "integer" => 0.into(),
        "boolean" => false.into(),
        "array" => json!([]),
        "object" => json!({}),
        _ => Value::Null,
    })
}

fn written(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => cell(text, b','),
        // JSON has `;` only within text, where it has another spelling. So no spreadsheet begins a cell there.
        _ => Some(value.to_string().replace(';', "\\u003b"))
            .filter(|json| json.len() <= MAX_JSON_BYTES)
            .unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn no_type_of_any_game_has_two_columns_of_one_name() {
        for book in CATALOGUE.iter() {
            for kind in event_types::schemas_of(book).flat_map(|schema| schema.variants().keys()) {
                assert!(EventColumns::of(book, [kind.as_str()].into_iter()).headings().iter().all_unique(), "{kind}");
            }
        }
    }

    #[test]
    fn a_list_stays_json_and_starts_no_formula() {
        let list = json!(["a;=1+1", -2]);
        assert!(!written(&list).contains(';'));
        assert_eq!(written(&list).parse::<Value>().unwrap(), list);
        assert_eq!([json!(-2), json!("-2"), json!(true)].map(|it| written(&it)), ["-2", "'-2", "true"]);
    }
}
