//! What can happen on the table, under any ruleset.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{EnumDiscriminants, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::{Attribute, AttributeOrNull, CardSpec, Depth, Piece, Sighting, Track, Update};
use crate::record::{Digest, Kind};
use crate::schema::is_default;
use crate::{Actor, AreaId, CardId, DeckId, Id, PieceId, SeatId};

/// In card events, `player` is a seat, or `moderator` for cards that the moderator holds.
#[serde_with::apply(bool => #[serde(default, skip_serializing_if = "is_default")])]
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, EnumDiscriminants)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum_discriminants(name(TableEventKind), derive(EnumString, IntoStaticStr), strum(serialize_all = "snake_case"))]
pub enum TableEvent {
    /// Dice were rolled.
    Rolled(#[schema(inline)] Rolled),
    /// Someone drew cards. `dealt` follows with the cards themselves.
    Drew { deck: DeckId, player: Actor, count: u32, face_up: bool },
    /// The cards just drawn. Secret, unless they were drawn face up.
    Dealt { deck: DeckId, player: Actor, cards: Vec<CardId>, face_up: bool },
    /// A card was played. It goes to the discards or, with `keep`, stays face up.
    Played {
        player: Actor,
        card: CardId,
        keep: bool,
        /// Whose face-up cards a kept card joins, if not the player's own.
        on: Option<SeatId>,
        /// The use that the player named, such as `event`.
        #[serde(rename = "for")]
        purpose: Option<Id>,
    },
    /// A card went from a hand to lie face down. `laid` follows with the card itself.
    PlayedFaceDown { player: Actor, keep: bool },
    /// The card just played face down.
    Laid { player: Actor, card: CardId },
    /// One of a player's face-down cards, counted from 0, now lies face up.
    TurnedUp { player: Actor, card: CardId, index: u32 },
    /// Chance chose these cards of a hand, and they were discarded.
    DiscardedAtRandom { player: Actor, cards: Vec<CardId> },
    /// A card went back into its deck, from a player or else from the discards. `card` is left out if it came from a
    /// hand, and `put_back` follows with it.
    Returned { deck: DeckId, player: Option<Actor>, card: Option<CardId>, place: Depth, among: Option<u32> },
    /// The card just returned. In the `lower` part, it lies `among` so many cards at the bottom.
    PutBack { deck: DeckId, player: Option<Actor>, card: CardId, place: Depth, among: Option<u32> },
    /// Someone looked through a deck, perhaps took a card, and shuffled it. `found` follows.
    Searched { deck: DeckId, player: Actor, took: bool },
    /// The cards that were in the deck just searched, and the one that was taken.
    Found { deck: DeckId, player: Actor, cards: Vec<CardId>, card: Option<CardId> },
    /// A deck was shuffled into another. All its cards now belong to that one, wherever they lie.
    ShuffledIn { deck: DeckId, into: DeckId },
    /// A card was discarded, face up.
    Discarded { player: Actor, card: CardId },
    /// A card left the game, from a player or else from the discards.
    CardRemoved { player: Option<Actor>, card: CardId },
    /// A card went from the discards to a player's hand.
    Retrieved { player: Actor, card: CardId },
    /// Cards went from one hand to another. `passed` follows with the cards themselves.
    Gave { from: Actor, to: Actor, count: u32, at_random: bool },
    /// The cards that just changed hands. Secret to the two players, unless they lay face up.
    Passed { from: Actor, to: Actor, cards: Vec<CardId>, at_random: bool },
    /// A player showed cards to some seats. `shown` follows with the cards themselves.
    Showed { player: Actor, to: Vec<SeatId>, count: u32 },
    /// The cards just shown.
    Shown { player: Actor, cards: Vec<CardId> },
    /// Someone looked at the top of a deck. `pinned` follows with the cards themselves.
    Peeked { deck: DeckId, player: Actor, count: u32 },
    /// The cards now on top of the deck, in the order in which they will be drawn.
    Pinned { deck: DeckId, player: Actor, cards: Vec<CardId> },
    /// The discards went back into the deck, and nothing is on top any more.
    Reshuffled { deck: DeckId },
    /// Cards were shuffled into a deck, which is new if there was none of that name.
    CardsAdded { deck: DeckId, cards: Vec<CardSpec> },
    /// These cards have a new name, text or attributes.
    CardsChanged { cards: Vec<CardSpec> },
    /// A piece came onto the table.
    Placed {
        piece: PieceId,
        #[serde(flatten)]
        #[schema(inline)]
        spec: Piece,
    },
    /// A piece moved.
    Moved { piece: PieceId, from: AreaId, to: AreaId },
    /// A piece changed. An attribute of `null` is removed.
    Changed {
        piece: PieceId,
        kind: Option<Id>,
        owner: Option<SeatId>,
        count: Option<u32>,
        #[serde(default, skip_serializing_if = "is_default")]
        #[schema(value_type = BTreeMap<Id, AttributeOrNull>)]
        attributes: BTreeMap<Id, Option<Attribute>>,
    },
    /// All of a piece's secret attributes, as they now are.
    SecretsSet { piece: PieceId, secrets: BTreeMap<Id, Attribute> },
    /// A secret piece, or a piece's secret attributes, came into the open.
    Revealed {
        piece: PieceId,
        #[serde(flatten)]
        #[schema(inline)]
        spec: Piece,
    },
    /// A piece left the table.
    Removed { piece: PieceId },
    /// Under fog or with held orders: all that one entry did to the pieces, for the moderator alone.
    PiecesChanged {
        #[serde(flatten)]
        #[schema(inline)]
        update: Update,
    },
    /// Under fog or with held orders: what a side, or a seat that sees alone, now learns. With no `side`, it is what
    /// everyone does.
    Reported {
        side: Option<Id>,
        #[serde(flatten)]
        #[schema(inline)]
        update: Update,
        /// Those that are new or have changed.
        #[serde(default, skip_serializing_if = "is_default")]
        sightings: BTreeMap<Id, Sighting>,
        /// The sightings that leave the map.
        #[serde(default, skip_serializing_if = "is_default")]
        forgotten: Vec<Id>,
    },
    /// The moderator told the story of a turn, in Markdown. Turn 0 is the opening.
    Published {
        turn: u32,
        text: Option<String>,
        /// The SHA-256 of each picture that goes with it.
        #[serde(default, skip_serializing_if = "is_default")]
        pictures: Vec<Digest>,
    },
    /// The scenario changed, by this JSON Merge Patch (RFC 7396).
    Revised {
        #[schema(value_type = Object)]
        changes: Value,
    },
    /// A player holds an area, and only their side knows.
    ClaimedInSecret { area: AreaId, owner: SeatId },
    /// An area's owner is now this one, or nobody.
    Claimed {
        area: AreaId,
        #[serialize_always]
        owner: Option<SeatId>,
    },
    /// An area's terrain or attributes changed. An attribute of `null` is removed.
    Marked {
        area: AreaId,
        terrain: Option<Id>,
        #[serde(default, skip_serializing_if = "is_default")]
        #[schema(value_type = BTreeMap<Id, AttributeOrNull>)]
        attributes: BTreeMap<Id, Option<Attribute>>,
    },
    /// A track changed `by` an amount, `to` this value. A shared track has no `player`.
    Adjusted { track: Id, player: Option<SeatId>, by: i64, to: i64, label: Option<String> },
    /// There is a new track, or a track has new terms.
    TrackAdded { track: Id, spec: Track },
    /// A player sealed orders for a round. `sealed_text` follows with the orders themselves.
    Sealed { round: Id, player: SeatId },
    /// The orders just sealed.
    SealedText { round: Id, player: SeatId, text: String },
    /// A round takes orders, though nobody has sealed any yet.
    RoundBegan { round: Id },
    /// A round's orders came into the open.
    Unsealed { round: Id, texts: BTreeMap<SeatId, String> },
    /// Time ran out on a round, at a table with secret pieces. Its orders stay secret, for the moderator to carry out.
    RoundClosed { round: Id },
    /// A battle is over. It changes nothing: other events tell what became of the pieces and the place.
    BattleFought(#[schema(inline)] BattleFought),
    /// A phase began.
    PhaseBegan { phase: Id, turn: u32 },
    /// The players now act in this order.
    OrderSet { players: Vec<SeatId> },
    /// The game now waits for these players.
    Awaited { players: Vec<SeatId> },
    /// Time ran out for these players, and their standing orders act.
    TimedOut { players: Vec<SeatId> },
    /// A player gave up. Their standing orders play out whatever is asked of them.
    Resigned { player: SeatId },
    /// The script failed after a die or a card, and play is paused. The event comes twice: the secret one says why.
    ScriptFailed { detail: Option<String> },
    /// A rule is now read in this way. The option `script` is the text of the house rules.
    OptionSet { option: Id, value: Value },
    /// The game is over. In a draw, `winners` lists all who share it.
    Ended { winners: Vec<SeatId> },
}

impl Kind for TableEventKind {
    type Body = TableEvent;
}

impl TableEvent {
    /// Whether it changes one piece.
    pub(super) fn is_of_a_piece(&self) -> bool {
        use TableEventKind::{Changed, Moved, Placed, Removed, Revealed, SecretsSet};
        matches!(self.into(), Placed | Moved | Changed | SecretsSet | Revealed | Removed)
    }
}

/// What deciding a command of the game gives. A ruleset's own event has been applied in its own type already.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
#[expect(clippy::large_enum_variant, reason = "most events are the table's, and would each need a box")]
pub enum GameEvent {
    Table(TableEvent),
    Ruleset(Value),
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Rolled {
    /// Notation that gives `total` from `faces`.
    pub dice: String,
    /// Every die rolled, in order, the dropped and rerolled ones too.
    pub faces: Vec<i64>,
    pub total: i64,
    /// What the roll was for.
    pub label: Option<String>,
    /// Whose roll it was.
    pub player: Option<SeatId>,
    /// The name of the symbol die.
    pub die: Option<Id>,
    /// The symbol on each face.
    #[serde(default, skip_serializing_if = "is_default")]
    pub symbols: Vec<Id>,
    /// The number needed.
    pub target: Option<i64>,
    /// Each bonus or penalty within `total`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub modifiers: Vec<Modifier>,
    /// The result table consulted.
    pub table: Option<Id>,
    /// The table's column, after any shifts.
    pub column: Option<Id>,
    /// How that column was arrived at, if it was not simply named.
    pub workings: Option<String>,
    /// What the roll meant: a table's row, or the thing chosen.
    pub result: Option<String>,
    /// The numbered rule that called for the roll.
    pub rule: Option<String>,
}

/// A side is a seat, or one that nobody plays, such as `the peasants`.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BattleFought {
    /// Left out for a battle that is fought nowhere on the map.
    pub place: Option<AreaId>,
    pub attacker: SeatId,
    pub defender: SeatId,
    /// Left out if neither side won.
    pub winner: Option<SeatId>,
    /// In what the game counts its troops by, such as units, figures or stands.
    pub attacker_losses: u32,
    pub defender_losses: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Modifier {
    pub name: String,
    pub value: i64,
}
