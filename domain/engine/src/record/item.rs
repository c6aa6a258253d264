//! A command or an event as the record holds it.

use std::any::Any;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Audience, Digest, canonical};
use crate::{Id, Rejection, Verdict};

/// Names one variant of an enum of commands or events, as an item's `type` does.
pub trait Kind: Copy + FromStr + Into<&'static str> {
    type Body: DeserializeOwned + Clone + 'static;
}

/// A command or an event that has been decided, and has no salt yet.
#[derive(Debug, Clone, PartialEq)]
pub struct Pending<T> {
    pub body: T,
    pub audience: Audience,
}

impl<T> Pending<T> {
    pub fn new(body: impl Into<T>, audience: Audience) -> Pending<T> {
        Pending { body: body.into(), audience }
    }

    pub fn public(body: impl Into<T>) -> Pending<T> {
        Pending::new(body, None)
    }
}

/// JSON text with a `type`. A secret one also has an `audience` and a `salt`.
#[derive(Debug, Clone)]
pub struct Item(Arc<Content>);

#[derive(Debug)]
struct Content {
    json: Box<RawValue>,
    head: Head,
    parsed: OnceLock<Box<dyn Any + Send + Sync>>,
}

#[derive(Debug, Deserialize)]
struct Head {
    #[serde(rename = "type")]
    kind: Id,
    audience: Audience,
}

const HIDDEN: &str = "hidden";

impl Item {
    pub(crate) fn new(pending: &Pending<impl Serialize>, salt: impl FnOnce() -> [u8; 16]) -> Verdict<Item> {
        let mut body = json!(pending.body);
        let head = Head { kind: body["type"].as_str().unwrap_or_default().into(), audience: pending.audience.clone() };
        if let Some(seats) = &head.audience {
            body["audience"] = json!(seats);
            body["salt"] = hex::encode(salt()).into();
        }
        Ok(Item::of(raw(canonical(&body)?), head))
    }

    fn of(json: Box<RawValue>, head: Head) -> Item {
        Item(Arc::new(Content { json, head, parsed: OnceLock::new() }))
    }

    /// The item's `type`.
    pub fn kind(&self) -> &str {
        &self.0.head.kind
    }

    pub fn is(&self, kind: impl Kind) -> bool {
        self.kind() == kind.into()
    }

    pub fn is_any(&self, kinds: &[impl Kind]) -> bool {
        kinds.iter().any(|kind| self.is(*kind))
    }

    /// Which of an enum's variants it is, if any.
    pub fn kind_of<K: Kind>(&self) -> Option<K> {
        self.kind().parse().ok()
    }

    /// Its body, if it is of that enum.
    pub fn read<K: Kind>(&self) -> Verdict<Option<K::Body>> {
        self.kind_of::<K>().map(|_| self.cached().cloned().map_or_else(|| self.parse(), Ok)).transpose()
    }

    pub fn audience(&self) -> &Audience {
        &self.0.head.audience
    }

    pub fn is_hidden(&self) -> bool {
        self.kind() == HIDDEN
    }

    pub fn text(&self) -> &str {
        self.0.json.get()
    }

    /// For an event that will be read again: it is parsed once for the item and all its clones. `T` must be the enum
    /// that its `type` belongs to.
    pub fn parse_shared<T: DeserializeOwned + Send + Sync + 'static>(&self) -> Verdict<&T> {
        if self.0.parsed.get().is_none() {
            _ = self.0.parsed.set(Box::new(self.parse::<T>()?));
        }
        self.cached().ok_or_else(|| Rejection::damaged(format!("a `{}` is read as two things", self.kind())))
    }

    fn cached<T: 'static>(&self) -> Option<&T> {
        self.0.parsed.get()?.downcast_ref()
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Verdict<T> {
        serde_json::from_str(self.text())
            .map_err(|error| Rejection::damaged(format!("a `{}` cannot be read: {error}", self.kind())))
    }

    /// The item without its audience and salt.
    pub fn body(&self) -> Value {
        let mut body: Value = self.parse().unwrap_or_default();
        if let Some(fields) = body.as_object_mut() {
            fields.remove("audience");
            fields.remove("salt");
        }
        body
    }

    /// What the chain covers: the same for an item and for its hidden form.
    pub fn digest(&self) -> Digest {
        #[derive(Deserialize)]
        struct Hidden {
            digest: Digest,
        }
        match self.is_hidden().then(|| self.parse::<Hidden>()) {
            Some(Ok(hidden)) => hidden.digest,
            _ => Digest::of(self.text()),
        }
    }

    /// What a reader outside the audience gets.
    pub fn hidden(&self) -> Item {
        Item::of(raw(Item::hidden_text(self.digest())), Head { kind: HIDDEN.into(), audience: None })
    }

    /// The text of the hidden form of the item with this digest.
    pub fn hidden_text(digest: Digest) -> String {
        format!(r#"{{"digest":"{digest}","type":"{HIDDEN}"}}"#)
    }

    /// Reads text from outside, which another tool may have spaced or ordered differently.
    pub(super) fn from_foreign(json: &RawValue) -> Result<Item, String> {
        let value: Value = serde_json::from_str(json.get()).map_err(|error| error.to_string())?;
        let head = Head::deserialize(&value).map_err(|error| error.to_string())?;
        let text = canonical(&value).map_err(|error| error.to_string())?;
        Ok(Item::of(if text == json.get() { json.to_owned() } else { raw(text) }, head))
    }
}

fn raw(text: String) -> Box<RawValue> {
    RawValue::from_string(text).expect("we wrote this JSON")
}

impl PartialEq for Item {
    fn eq(&self, other: &Item) -> bool {
        self.text() == other.text()
    }
}

impl Serialize for Item {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.json.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Item, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        let head = serde_json::from_str(json.get()).map_err(de::Error::custom)?;
        Ok(Item::of(json, head))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_items_own_type_and_audience_count() {
        for (json, kind, is_secret) in [
            (r#"{"dice":"d6","type":"roll"}"#, "roll", false),
            (r#"{"audience":["ann"],"salt":"00","type":"roll"}"#, "roll", true),
            (r#"{"\u0061udience":[],"type":"roll"}"#, "roll", true),
            (r#"{"type":"amend","with":{"audience":[],"type":"roll"}}"#, "amend", false),
            (r#"{"type":"say","x,\"type":"roll"}"#, "say", false),
        ] {
            let item: Item = serde_json::from_str(json).unwrap();
            assert_eq!((item.kind(), item.audience().is_some()), (kind, is_secret), "{json}");
        }
    }

    #[test]
    fn clones_share_one_parse_and_the_hidden_form_has_none_of_it() {
        let item: Item = serde_json::from_str(r#"{"audience":[],"text":"ambush","type":"said"}"#).unwrap();
        let (clone, parsed) = (item.clone(), item.parse_shared::<Value>().unwrap());
        assert_eq!(parsed["text"], "ambush");
        assert!(std::ptr::eq(parsed, clone.parse_shared().unwrap()));
        assert_eq!(*item.hidden().parse_shared::<Value>().unwrap(), json!({"digest": item.digest(), "type": HIDDEN}));
    }
}
