//! Names that users choose for seats, pieces, cards and places.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, de};
use utoipa::ToSchema;

/// A name of 1 to 160 characters on one line, with no space at either end.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ToSchema)]
#[schema(value_type = String, examples("paris"))]
pub struct Id(Arc<str>);

pub type SeatId = Id;
pub type PieceId = Id;
pub type AreaId = Id;
pub type DeckId = Id;
pub type CardId = Id;

impl Id {
    pub const MAX_CHARS: usize = 160;

    /// Reads a name that came from outside. The error says what a name may be.
    pub fn parse(text: &str) -> Result<Id, String> {
        let name = text.trim();
        if name.is_empty() {
            Err("a name cannot be empty".into())
        } else if name.len() > Self::MAX_CHARS && name.chars().count() > Self::MAX_CHARS {
            Err(format!("a name has at most {} characters", Self::MAX_CHARS))
        } else if name.chars().any(char::is_control) {
            Err("a name cannot hold a line break, a tab or another control character".into())
        } else {
            Ok(Id(name.into()))
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// For names that the program makes. Outside input goes through [`Id::parse`].
impl From<&str> for Id {
    fn from(name: &str) -> Id {
        Id(name.into())
    }
}

impl From<String> for Id {
    fn from(name: String) -> Id {
        Id(name.into())
    }
}

impl Deref for Id {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Id {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Id {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<str> for Id {
    fn eq(&self, other: &str) -> bool {
        &*self.0 == other
    }
}

impl PartialEq<&str> for Id {
    fn eq(&self, other: &&str) -> bool {
        &*self.0 == *other
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Id, D::Error> {
        struct Name;
        impl de::Visitor<'_> for Name {
            type Value = Id;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name")
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Id, E> {
                Id::parse(text).map_err(E::custom)
            }
        }
        deserializer.deserialize_str(Name)
    }
}
