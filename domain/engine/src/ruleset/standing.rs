//! A seat's standing orders: general ones, and exceptions for a place or a piece.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::Id;

use super::wording::{Names, words};

/// `T` is a struct of `Option` fields, in which `None` means that the seat has not said.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Standing<T> {
    pub general: T,
    /// By area or piece.
    pub special: BTreeMap<Id, T>,
}

impl<T: Default + Serialize + DeserializeOwned> Standing<T> {
    /// Lays the fields that `orders` gives over those already set, in general or for one place or piece.
    pub fn set(&mut self, scope: Option<&str>, orders: &T) {
        let slot = match scope {
            Some(scope) => self.special.entry(scope.into()).or_default(),
            None => &mut self.general,
        };
        *slot = Standing::overlaid(slot, orders);
    }

    /// The orders in force at one place or for one piece.
    pub fn at(&self, scope: &str) -> T {
        Standing::overlaid(&self.general, self.special.get(scope).unwrap_or(&T::default()))
    }

    /// The fields that are given, as a player would write them: "ask casualties and retreat, retreat at 2".
    pub fn in_words(orders: &T) -> String {
        fn plain(value: &Value) -> String {
            match value {
                Value::String(text) => text.clone(),
                Value::Bool(is_so) => if *is_so { "yes" } else { "no" }.into(),
                Value::Array(items) => Names::join(items.iter().map(plain)),
                Value::Object(fields) => fields.values().map(plain).collect::<Vec<_>>().join(" "),
                other => other.to_string(),
            }
        }
        let fields = json!(orders);
        let given = fields.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        given.map(|(name, value)| format!("{} {}", words(name), plain(value))).collect::<Vec<_>>().join(", ")
    }

    /// A report's line for each scope that has orders. A scope is such words as "at Paris", or none.
    pub fn lines<'a>(scopes: impl IntoIterator<Item = (String, &'a T)>) -> Vec<String>
    where
        T: 'a,
    {
        let said = scopes.into_iter().map(|(scope, orders)| (scope, Standing::in_words(orders)));
        let line = |(scope, said)| format!("{}: {said}.", format!("Your standing orders {scope}").trim_end());
        said.filter(|(_, said)| !said.is_empty()).map(line).collect()
    }

    /// `base`, with every field that `over` gives.
    pub fn overlaid(base: &T, over: &T) -> T {
        let mut merged = json!(base);
        if let (Value::Object(merged), Value::Object(over)) = (&mut merged, json!(over)) {
            merged.extend(over.into_iter().filter(|(_, value)| !value.is_null()));
        }
        T::deserialize(merged).unwrap_or_default()
    }
}
