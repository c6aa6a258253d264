//! Whether an event names a place. Its schema says which of its fields are places, whatever the game calls them.

use ledger_engine::campaign::RecordEventKind;
use ledger_engine::record::Item;
use ledger_engine::ruleset::Rulebook;
use ledger_engine::schema::Schema;
use ledger_engine::schema::node::{choices, referred_name};
use ledger_engine::table::Map;
use ledger_engine::text::{fold, no_such};

use crate::event_types;
use crate::prelude::*;

/// An area or a hex, by its id without case and accents.
#[derive(Debug)]
pub struct Place(String);

impl Place {
    /// By its id or its name. With no map, any name is a place.
    pub fn read(typed: &str, map: &Map) -> Verdict<Place> {
        let folded = fold(typed);
        if map.is_empty() || map.ids().any(|id| fold(id) == folded) {
            return Ok(Place(folded));
        }
        let named = map.ids().find(|id| fold(map.name(id)) == folded).map(|id| Place(fold(id)));
        let known = map.ids().map(|id| map.name(id));
        named.ok_or_else(|| Rejection::malformed("unknown_area", no_such("place", typed, known)))
    }

    /// The whole map is in a campaign's first event, which is about no one place.
    pub fn is_in(&self, event: &Item, book: &Rulebook) -> bool {
        let found = event_types::find(book, event.kind()).filter(|_| !event.is(RecordEventKind::Created));
        found.is_some_and(|(schema, node)| self.is_within(schema, node, &event.body()))
    }

    fn is_within(&self, schema: &Schema, node: &Value, value: &Value) -> bool {
        match (referred_name(node), value) {
            (Some("AreaId"), Value::String(id)) => fold(id) == self.0,
            (Some(name), _) => schema.definitions().get(name).is_some_and(|node| self.is_within(schema, node, value)),
            _ if choices(node).iter().any(|choice| self.is_within(schema, choice, value)) => true,
            (_, Value::Array(items)) => items.iter().enumerate().any(|(index, item)| {
                self.is_within(schema, node["prefixItems"].get(index).unwrap_or(&node["items"]), item)
            }),
            (_, Value::Object(fields)) => fields.iter().any(|(key, field)| match node["properties"].get(key) {
                Some(node) => self.is_within(schema, node, field),
                // A map's schema does not say what its keys are.
                None => {
                    let values = &node["additionalProperties"];
                    values.is_object() && (fold(key) == self.0 || self.is_within(schema, values, field))
                }
            }),
            _ => false,
        }
    }
}
