//! Names that users choose. Each kind of thing has a type of its own, whose name its schema carries.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use derive_more::From;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use smol_str::SmolStr;
use utoipa::{PartialSchema, ToSchema};

/// Makes a type with `as_str` and `From<Id>` behave as its text, in maps, in messages and in JSON.
macro_rules! as_text {
    ($name:ident) => {
        /// For names that the program makes. Outside input goes through [`Id::parse`].
        impl From<&str> for $name {
            fn from(name: &str) -> $name {
                Id(name.into()).into()
            }
        }

        impl From<String> for $name {
            fn from(name: String) -> $name {
                Id(name.into()).into()
            }
        }

        impl From<&$name> for $name {
            fn from(name: &$name) -> $name {
                name.clone()
            }
        }

        impl Deref for $name {
            type Target = str;
            fn deref(&self) -> &str {
                self.as_str()
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                self
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                self
            }
        }

        impl PartialEq<str> for $name {
            fn eq(&self, other: &str) -> bool {
                self.as_str() == other
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, other: &&str) -> bool {
                self.as_str() == *other
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.as_str().fmt(f)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<$name, D::Error> {
                deserializer.deserialize_str(IdVisitor).map($name::from)
            }
        }
    };
}

/// Gives a type the schema of an [`Id`], under its own name.
macro_rules! named_schema {
    ($name:ident) => {
        impl ToSchema for $name {}

        impl PartialSchema for $name {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                Id::schema()
            }
        }
    };
}

macro_rules! ids {
    ($($(#[$about:meta])* $name:ident),*) => {$(
        $(#[$about])*
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, From)]
        pub struct $name(Id);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<$name> for Id {
            fn from(id: $name) -> Id {
                id.0
            }
        }

        as_text!($name);
        named_schema!($name);
    )*};
}

/// A name of 1 to 160 characters on one line, with no space at either end.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, ToSchema)]
#[schema(value_type = String, examples("paris"))]
pub struct Id(SmolStr);

as_text!(Id);

ids! {
    /// A player's seat. As an owner, it may also be a side that a ruleset plays itself.
    SeatId,
    PieceId,
    /// An area, or a hex.
    AreaId,
    DeckId,
    /// One card, or the id that its copies share.
    CardId
}

impl Id {
    pub const MAX_CHARS: usize = 160;
    /// The names of the schemas of all the types here.
    pub const SCHEMAS: [&str; 7] = ["Id", "SeatId", "PieceId", "AreaId", "DeckId", "CardId", "Actor"];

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

struct IdVisitor;

impl de::Visitor<'_> for IdVisitor {
    type Value = Id;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Id, E> {
        Id::parse(text).map_err(E::custom)
    }
}

/// Whoever sends a command, holds a card or gets a message. It is written as a seat's id, or as a name that no seat
/// may have.
#[derive(Clone, PartialEq, Eq, From)]
pub enum Actor {
    #[from]
    Seat(SeatId),
    Moderator,
    Admin,
    /// The service itself, when it sets a game up or a deadline passes.
    Ledger,
}

as_text!(Actor);
named_schema!(Actor);

impl Actor {
    pub fn as_str(&self) -> &str {
        match self {
            Actor::Seat(seat) => seat,
            Actor::Moderator => "moderator",
            Actor::Admin => "admin",
            Actor::Ledger => "ledger",
        }
    }

    pub fn seat(&self) -> Option<&SeatId> {
        if let Actor::Seat(seat) = self { Some(seat) } else { None }
    }

    /// Whether it has a moderator's powers.
    pub fn moderates(&self) -> bool {
        self.seat().is_none()
    }

    /// What belongs to no seat is the moderator's.
    pub fn or_moderator(seat: Option<&SeatId>) -> Actor {
        seat.map_or(Actor::Moderator, Actor::from)
    }
}

impl From<Id> for Actor {
    fn from(id: Id) -> Actor {
        let mut others = [Actor::Moderator, Actor::Admin, Actor::Ledger].into_iter();
        others.find(|actor| actor == id.as_str()).unwrap_or(Actor::Seat(id.into()))
    }
}

impl From<&SeatId> for Actor {
    fn from(seat: &SeatId) -> Actor {
        Actor::Seat(seat.clone())
    }
}

impl PartialEq<SeatId> for Actor {
    fn eq(&self, seat: &SeatId) -> bool {
        self.seat() == Some(seat)
    }
}

impl PartialEq<Actor> for SeatId {
    fn eq(&self, actor: &Actor) -> bool {
        actor == self
    }
}

/// By its text, as `Borrow<str>` requires.
impl Ord for Actor {
    fn cmp(&self, other: &Actor) -> Ordering {
        self.as_str().cmp(other)
    }
}

impl PartialOrd for Actor {
    fn partial_cmp(&self, other: &Actor) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Actor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}
