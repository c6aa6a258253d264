//! What is on the table when a campaign begins.

use std::collections::BTreeMap;
use std::sync::Arc;

use derive_more::{Display, From};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{Couriers, Fog, Grid, Handling, ResultTable, Side, Terrain, is_one, one};
use crate::record::Digest;
use crate::schema::{MAX_NUMBER, is_default};
use crate::{AreaId, CardId, DeckId, Id, PieceId, SeatId};

/// Every part is optional.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    pub name: String,
    /// Notes for the players, such as who made the game.
    pub about: String,
    pub map: MapSpec,
    pub pieces: BTreeMap<PieceId, PieceSpec>,
    pub decks: BTreeMap<DeckId, DeckSpec>,
    /// Counters such as gold. Each player has their own, unless it is `shared`.
    pub tracks: BTreeMap<Id, Track>,
    /// Dice with symbols for faces, rolled by name: `3 battle`.
    pub dice: BTreeMap<Id, SymbolDie>,
    /// Result tables, for `consult`.
    pub tables: BTreeMap<Id, ResultTable>,
    /// The phases of one turn on the open table, in order.
    pub phases: Vec<Phase>,
    /// On the open table: the players who share their secrets.
    pub sides: BTreeMap<Id, Side>,
    pub fog: Option<Fog>,
    /// What each terrain does to held moves, and to sight.
    pub terrain: BTreeMap<Id, Terrain>,
    pub couriers: Couriers,
    /// An uploaded image for a kind of piece, or for a card.
    pub pictures: BTreeMap<Id, Digest>,
    /// On the open table: house rules, in Rhai.
    pub script: String,
    /// The ruleset's own values, such as prices and combat tables.
    #[serde(skip_serializing_if = "Value::is_null")]
    #[serde_with(skip_apply)]
    pub rules: Value,
}

/// A map of linked areas, or of hexes. With a `hexes` grid, `areas` describes the hexes that differ from the rest.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MapSpec {
    pub hexes: Option<Grid>,
    pub areas: BTreeMap<AreaId, Area>,
    pub image: Option<MapImage>,
}

/// A picture under the map. With no grid, each area's `x` and `y` count its pixels.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MapImage {
    /// As its upload was answered, like `width` and `height`.
    pub image: Digest,
    #[schema(minimum = 1, maximum = 100000)]
    pub width: u32,
    #[schema(minimum = 1, maximum = 100000)]
    pub height: u32,
    /// The centre of the grid's top left cell. With none, the grid is stretched over the whole picture.
    pub first: Option<Pixel>,
    /// The centre of its bottom right cell.
    pub last: Option<Pixel>,
}

/// From a picture's top left corner.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Pixel {
    pub x: i32,
    pub y: i32,
}

#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Area {
    pub name: Option<String>,
    pub terrain: Option<Id>,
    /// The kingdom, province or other group that it belongs to.
    pub region: Option<Id>,
    /// Where to draw it: `x` grows eastward and `y` southward, in any unit.
    pub x: Option<i32>,
    pub y: Option<i32>,
    /// The areas next to it. A link runs both ways, so list it once.
    pub links: Vec<AreaId>,
    /// The areas that a road joins it to. A road is a link too.
    pub roads: Vec<AreaId>,
    /// Who holds it at the start, on the open table.
    pub owner: Option<SeatId>,
    pub attributes: BTreeMap<Id, Attribute>,
}

pub type Attributes = BTreeMap<Id, Attribute>;

/// A whole number, true or false, or text.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, Display, From)]
#[serde(untagged)]
pub enum Attribute {
    Number(i64),
    Truth(bool),
    Text(String),
}

#[serde_with::apply(BTreeMap => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PieceSpec {
    pub kind: Id,
    pub at: AreaId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<SeatId>,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    #[schema(minimum = 1)]
    pub count: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attributes: Arc<BTreeMap<Id, Attribute>>,
    /// Attributes that only the owner sees.
    pub secrets: BTreeMap<Id, Attribute>,
    /// Only the owner knows that the piece is there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub secret: bool,
}

#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DeckSpec {
    pub preset: Option<Preset>,
    /// Jokers to add to a preset.
    #[schema(maximum = 8)]
    pub jokers: u32,
    pub cards: Vec<CardSpec>,
    /// Cards dealt to each player at set-up, on the open table.
    pub deal: u32,
    /// On the open table: the seat or side whose deck it is. Nobody else is dealt from it, or handles it.
    pub owner: Option<SeatId>,
    /// On the open table: the most cards of it that a player may draw up to.
    pub hand_size: Option<u32>,
}

/// Playing cards: 52 of them, or 54 with two jokers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub enum Preset {
    #[serde(rename = "standard-52")]
    Standard52,
    #[serde(rename = "standard-54")]
    Standard54,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CardSpec {
    /// With several copies, they are `id-1`, `id-2` and so on.
    pub id: CardId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: String,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    #[schema(minimum = 1, maximum = 1000)]
    pub copies: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attributes: BTreeMap<Id, Attribute>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Track {
    pub start: i64,
    pub min: Option<i64>,
    pub max: Option<i64>,
    /// One value for the whole table.
    #[serde(skip_serializing_if = "is_default")]
    pub shared: bool,
    /// Only its player's side sees the value. Only the moderator sees that of a shared one.
    #[serde(skip_serializing_if = "is_default")]
    pub secret: bool,
    /// A name for each value, from `min` or else from 0. The track ends with them.
    #[serde(skip_serializing_if = "is_default")]
    pub boxes: Vec<Id>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SymbolDie {
    /// One for each side. Repeat a symbol that is on several sides.
    pub faces: Vec<Id>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Phase {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub acts: Acts,
    #[serde(default, skip_serializing_if = "is_default")]
    pub orders: Handling,
}

/// Who is awaited in a phase: all players `together`, each `in_turn`, or only the `moderator`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Acts {
    #[default]
    Together,
    InTurn,
    Moderator,
}

impl Scenario {
    /// Whether players' moves are held, and resolved together.
    pub fn holds_orders(&self) -> bool {
        self.phases.iter().any(|phase| phase.orders != Handling::AtOnce)
    }

    /// Whether a seat may be dealt from a deck, and handle it.
    pub fn may_use(&self, deck: &str, seat: &SeatId) -> bool {
        let is_own = |owner: &SeatId| {
            owner == seat || self.sides.get(owner.as_str()).is_some_and(|it| it.players.contains(seat))
        };
        self.decks.get(deck).and_then(|deck| deck.owner.as_ref()).is_none_or(is_own)
    }

    /// Every card of a deck. Two preset decks would share ids, so then each id starts with its deck's.
    pub fn cards_of(&self, deck: &DeckId) -> Vec<CardSpec> {
        let Some(spec) = self.decks.get(deck) else { return Vec::new() };
        let presets = self.decks.values().filter(|spec| spec.preset.is_some() || spec.jokers > 0).take(2).count();
        let prefix = if presets > 1 { format!("{deck}-") } else { String::new() };
        let card = |id: &str, name: String, attributes: &[(&str, &str)]| CardSpec {
            id: format!("{prefix}{id}").into(),
            name: Some(name),
            text: String::new(),
            copies: 1,
            attributes: attributes.iter().map(|(key, value)| ((*key).into(), (*value).into())).collect(),
        };
        let mut cards = Vec::new();
        for (letter, suit) in SUITS.iter().filter(|_| spec.preset.is_some()) {
            cards.extend(RANKS.iter().map(|(rank, name)| {
                card(&format!("{rank}{letter}"), format!("{name} of {suit}"), &[("rank", rank), ("suit", suit)])
            }));
        }
        let jokers = spec.jokers + if spec.preset == Some(Preset::Standard54) { 2 } else { 0 };
        if jokers > 0 {
            cards.push(CardSpec { copies: jokers, ..card("joker", "Joker".into(), &[("rank", "joker")]) });
        }
        cards.extend(spec.cards.iter().cloned());
        cards
    }
}

const SUITS: [(char, &str); 4] = [('C', "clubs"), ('D', "diamonds"), ('H', "hearts"), ('S', "spades")];
#[rustfmt::skip]
const RANKS: [(&str, &str); 13] = [
    ("A", "Ace"), ("2", "Two"), ("3", "Three"), ("4", "Four"), ("5", "Five"), ("6", "Six"), ("7", "Seven"),
    ("8", "Eight"), ("9", "Nine"), ("10", "Ten"), ("J", "Jack"), ("Q", "Queen"), ("K", "King"),
];

impl CardSpec {
    /// The id of each copy.
    pub fn ids(&self) -> Vec<CardId> {
        match self.copies {
            1 => vec![self.id.clone()],
            copies => (1..=copies).map(|copy| format!("{}-{copy}", self.id).into()).collect(),
        }
    }
}

impl Track {
    /// The least and the greatest value.
    pub fn bounds(&self) -> (i64, i64) {
        match (self.min.unwrap_or(0), self.boxes.len() as i64) {
            (_, 0) => (self.min.unwrap_or(-MAX_NUMBER), self.max.unwrap_or(MAX_NUMBER)),
            (first, boxes) => (first, first.saturating_add(boxes - 1).min(self.max.unwrap_or(MAX_NUMBER))),
        }
    }

    /// A value as people say it: the name of its box, or else the number.
    pub fn show(&self, value: i64) -> String {
        let place = value.checked_sub(self.bounds().0).and_then(|place| usize::try_from(place).ok());
        place.and_then(|place| self.boxes.get(place)).map_or_else(|| value.to_string(), Id::to_string)
    }
}

impl Attribute {
    pub fn number(&self) -> Option<i64> {
        if let Attribute::Number(number) = self { Some(*number) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Attribute::Text(text) = self { Some(text) } else { None }
    }

    pub fn is_true(&self) -> bool {
        *self == Attribute::Truth(true)
    }
}

impl From<&str> for Attribute {
    fn from(text: &str) -> Self {
        Attribute::Text(text.into())
    }
}
