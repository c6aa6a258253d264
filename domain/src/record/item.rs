//! A command or an event as the record holds it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Digest, canonical};
use crate::{Id, Rejection, SeatId, Verdict};

/// Who may see an item: everyone if `None`, else these seats. Moderators always may.
pub type Audience = Option<Vec<SeatId>>;

/// An item that has been decided, and has no salt yet.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Told {
    pub body: Value,
    pub audience: Audience,
}

impl Told {
    pub fn new(body: &impl Serialize, audience: Audience) -> Told {
        Told { body: serde_json::to_value(body).expect("commands and events have text keys"), audience }
    }

    pub fn public(body: &impl Serialize) -> Told {
        Told::new(body, None)
    }

    pub fn kind(&self) -> &str {
        self.body["type"].as_str().unwrap_or_default()
    }
}

/// JSON text with a `type`. A secret one also has an `audience` and a `salt`.
#[derive(Debug, Clone)]
pub struct Item {
    json: Box<RawValue>,
    head: Head,
}

#[derive(Debug, Clone, Deserialize)]
struct Head {
    #[serde(rename = "type")]
    kind: Id,
    audience: Audience,
}

impl Head {
    /// In canonical order `type` mostly comes last. Then a public item's head needs no parsing.
    fn at_a_glance(json: &str) -> Option<Head> {
        let (before, kind) = json.strip_suffix("\"}")?.rsplit_once('"')?;
        let is_last = before.strip_suffix("\"type\":")?.ends_with([',', '{']);
        let is_plain = !kind.is_empty() && kind.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        (is_last && is_plain && !json.contains('\\') && !json.contains("\"audience\""))
            .then(|| Head { kind: kind.into(), audience: None })
    }
}

const HIDDEN: &str = "hidden";

impl Item {
    pub(crate) fn new(told: Told, salt: impl FnOnce() -> [u8; 16]) -> Verdict<Item> {
        let head = Head { kind: told.kind().into(), audience: told.audience };
        let mut body = told.body;
        if let Some(seats) = &head.audience {
            body["audience"] = json!(seats);
            body["salt"] = hex::encode(salt()).into();
        }
        Ok(Item { json: raw(canonical(&body)?), head })
    }

    /// The item's `type`.
    pub fn kind(&self) -> &str {
        &self.head.kind
    }

    pub fn audience(&self) -> &Audience {
        &self.head.audience
    }

    pub fn is_hidden(&self) -> bool {
        self.kind() == HIDDEN
    }

    pub fn text(&self) -> &str {
        self.json.get()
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

    pub(crate) fn told(&self) -> Told {
        Told { body: self.body(), audience: self.audience().clone() }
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
    pub(crate) fn hidden(&self) -> Item {
        let json = raw(format!(r#"{{"digest":"{}","type":"{HIDDEN}"}}"#, self.digest()));
        Item { json, head: Head { kind: HIDDEN.into(), audience: None } }
    }

    /// Rewrites text from outside, which another tool may have spaced or ordered differently.
    pub(super) fn make_canonical(&mut self) -> Verdict {
        self.json = raw(canonical(&self.parse()?)?);
        Ok(())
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
        self.json.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Item, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        let head = Head::at_a_glance(json.get())
            .map_or_else(|| serde_json::from_str(json.get()), Ok)
            .map_err(de::Error::custom)?;
        Ok(Item { json, head })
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
}
