//! The commands of the table itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{EnumDiscriminants, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::{Attribute, AttributeOrNull, CardSpec, Depth, OnContact, is_one, one};
use crate::record::Kind;
use crate::schema::is_default;
use crate::{AreaId, CardId, DeckId, Id, PieceId, SeatId};

/// On the open table, players use these on their own things. Under any other ruleset they are the moderator's
/// overrides, except `roll`, which is open to all. A `card` is a card's id, or the id that its copies share.
#[serde_with::apply(u32 => #[serde(default = "one", skip_serializing_if = "is_one")])]
#[serde_with::skip_serializing_none]
#[serde_with::apply(bool => #[serde(default, skip_serializing_if = "is_default")])]
#[serde_with::apply(BTreeMap => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, EnumDiscriminants)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum_discriminants(name(TableCommandKind), derive(EnumString, IntoStaticStr), strum(serialize_all = "snake_case"))]
pub enum TableCommand {
    /// Roll dice.
    Roll {
        /// Notation such as `2d6+1`, or a number of the scenario's symbol dice, such as `3 battle`.
        #[schema(examples("2d6+1"))]
        dice: String,
        /// Makes the same roll so many times, each with its own total.
        #[schema(minimum = 1, maximum = 100)]
        times: u32,
        #[schema(examples("siege"))]
        label: Option<String>,
        /// Only you and the moderator see the roll.
        secret: bool,
    },
    /// Roll on one of the scenario's result tables.
    Consult(#[schema(inline)] Consult),
    /// Draw cards into your hand, or face up in front of you.
    Draw {
        deck: DeckId,
        #[schema(minimum = 1)]
        count: u32,
        /// Instead of a `count`: as many as bring your cards of this deck to this number.
        up_to: Option<u32>,
        face_up: bool,
    },
    /// Deal cards to every player who may use the deck.
    Deal {
        deck: DeckId,
        #[schema(minimum = 1)]
        count: u32,
        /// Instead of a `count`: as many as bring each one's cards of this deck to this number.
        up_to: Option<u32>,
    },
    /// Play a card. It goes to the discards or, with `keep`, stays face up in front of you.
    Play {
        card: CardId,
        /// What it is played for, such as `event`.
        #[serde(rename = "for")]
        purpose: Option<Id>,
        keep: bool,
        /// It leaves the game.
        remove: bool,
        /// Nobody sees it until every player has played one. With `keep`, until you turn it up.
        face_down: bool,
    },
    /// Turn up a card that you played face down.
    TurnUp { card: CardId },
    /// Discard cards that chance chooses from your hand, or from another player's.
    DiscardAtRandom {
        #[schema(minimum = 1)]
        count: u32,
        from: Option<SeatId>,
    },
    /// Put one of your cards, or a discard, back into its deck.
    Return {
        card: CardId,
        deck: Option<DeckId>,
        #[serde(default, skip_serializing_if = "is_default")]
        place: Depth,
        /// For the `lower` part: among how many cards at the bottom. Left out, half of the deck.
        among: Option<u32>,
    },
    /// Look through a deck, take the `card` if it is there, and shuffle.
    Search { deck: DeckId, card: Option<CardId> },
    /// Shuffle one deck into another. Its cards then belong to that one.
    Shuffle { deck: DeckId, into: DeckId },
    /// Discard a card, face up.
    Discard { card: CardId },
    /// Remove one of your cards from the game. A moderator may also remove a discard.
    RemoveCard { card: CardId },
    /// Take a card from the discards into your hand.
    Retrieve { card: CardId },
    /// Give a card to another player. Only the two of you see which.
    Give { card: CardId, to: SeatId },
    /// Take cards at random from another player's hand.
    Take {
        from: SeatId,
        #[schema(minimum = 1)]
        count: u32,
    },
    /// Show cards from your hand, or with no `cards` all of it, to some seats, or with no `to` to everyone.
    Show {
        #[serde(default, skip_serializing_if = "is_default")]
        cards: Vec<CardId>,
        to: Option<Vec<SeatId>>,
    },
    /// Look at the top of a deck. Those cards are drawn first, until a reshuffle.
    Peek {
        deck: DeckId,
        #[schema(minimum = 1)]
        count: u32,
    },
    /// Shuffle a deck's discards back into it.
    Reshuffle { deck: DeckId },
    /// Shuffle new cards into a deck, or make a new deck of them. Moderator only.
    AddCards { deck: DeckId, cards: Vec<CardSpec> },
    /// Put a new piece on the table. A secret piece's id becomes `owner:piece`, and its owner may go on using `piece`.
    Place {
        piece: PieceId,
        kind: Id,
        /// An area or hex of the map. With no map, any name.
        at: AreaId,
        /// Left out, the sender's seat.
        owner: Option<SeatId>,
        #[schema(minimum = 1)]
        count: u32,
        attributes: BTreeMap<Id, Attribute>,
        /// Attributes that only the owner sees.
        secrets: BTreeMap<Id, Attribute>,
        secret: bool,
        /// It is nobody's. A player may place one only where there is no moderator.
        neutral: bool,
    },
    /// Move a piece. Where orders are held, it takes the cheapest route, over as many turns as that needs.
    Move {
        piece: PieceId,
        to: AreaId,
        /// Other pieces that go with it. On a route, all keep the pace of the slowest.
        #[serde(default, skip_serializing_if = "is_default")]
        with: Vec<PieceId>,
        /// For a held order: the places to pass through, in order.
        #[serde(default, skip_serializing_if = "is_default")]
        via: Vec<AreaId>,
        /// For a held order: what to do on meeting the enemy.
        on_contact: Option<OnContact>,
    },
    /// Change a piece. An attribute of `null` is removed.
    Change {
        piece: PieceId,
        kind: Option<Id>,
        owner: Option<SeatId>,
        #[schema(minimum = 1)]
        count: Option<u32>,
        #[schema(value_type = BTreeMap<Id, AttributeOrNull>)]
        attributes: BTreeMap<Id, Option<Attribute>>,
        #[schema(value_type = BTreeMap<Id, AttributeOrNull>)]
        secrets: BTreeMap<Id, Option<Attribute>>,
    },
    /// Bring a secret piece, or a piece's secret attributes, into the open.
    Reveal { piece: PieceId },
    /// Take a piece off the table. Its id is not used again.
    Remove { piece: PieceId },
    /// Take an area. A moderator names its `owner`, or leaves it to nobody.
    Claim {
        area: AreaId,
        owner: Option<SeatId>,
        /// Only the owner's side knows.
        secret: bool,
    },
    /// Change an area's terrain or attributes. Where there is a moderator, only they do this.
    Mark {
        area: AreaId,
        terrain: Option<Id>,
        #[schema(value_type = BTreeMap<Id, AttributeOrNull>)]
        attributes: BTreeMap<Id, Option<Attribute>>,
    },
    /// Raise or lower a track. Refused if it would pass the track's bound.
    Adjust {
        track: Id,
        by: i64,
        /// Left out, the sender's seat.
        player: Option<SeatId>,
        label: Option<String>,
    },
    /// Put a track at a number, or in a named box.
    Set {
        track: Id,
        to: Attribute,
        /// Left out, the sender's seat.
        player: Option<SeatId>,
        label: Option<String>,
    },
    /// Add a track. Moderator only.
    AddTrack {
        track: Id,
        #[serde(default, skip_serializing_if = "is_default")]
        start: i64,
        min: Option<i64>,
        max: Option<i64>,
        shared: bool,
        secret: bool,
    },
    /// Hand in secret orders for a round. The moderator reads them at once, and everyone when the round is unsealed.
    /// Sealing again replaces them.
    Seal { round: Id, text: String },
    /// Open a round's orders to everyone. Moderator only.
    Unseal { round: Id },
    /// Begin the next phase of the open table, or the one named. Moderator only.
    NextPhase { phase: Option<Id> },
    /// Set the open table's turn order: as listed or, with `random`, by dice. Moderator only.
    SetOrder {
        /// Left out, every seat.
        #[serde(default, skip_serializing_if = "is_default")]
        players: Vec<SeatId>,
        random: bool,
    },
    /// Say whom the open table waits for. Moderator only.
    Await { players: Vec<SeatId> },
    /// Stop waiting: standing orders act for those who are awaited, or the current round ends. Moderator or deadline.
    TimeOut {
        /// Left out, all who are awaited.
        #[serde(default, skip_serializing_if = "is_default")]
        players: Vec<SeatId>,
    },
    /// Give up, for good. The last player left wins.
    Resign {},
    /// End the game, and open every secret but private messages. Moderator only.
    End { winners: Vec<SeatId> },
}

#[serde_with::skip_serializing_none]
#[serde_with::apply(i32 => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Consult {
    pub table: Id,
    /// For a table with columns, unless `attack` and `defence` give the odds.
    pub column: Option<Id>,
    pub attack: Option<u32>,
    pub defence: Option<u32>,
    /// Columns to the right or, below 0, to the left.
    pub shift: i32,
    /// What is added to the roll.
    pub modifier: i32,
    /// The table's named modifiers and shifts that apply.
    #[serde(default, skip_serializing_if = "is_default")]
    pub with: Vec<Id>,
    /// The place that is attacked.
    pub at: Option<AreaId>,
    pub label: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub secret: bool,
}

impl Kind for TableCommandKind {
    type Body = TableCommand;
}

impl TableCommand {
    /// Its list of seats, in which a side may stand.
    fn seats_mut(&mut self) -> Option<&mut Vec<SeatId>> {
        use TableCommand as C;
        match self {
            C::Show { to, .. } => to.as_mut(),
            C::SetOrder { players, .. } | C::Await { players } | C::TimeOut { players } => Some(players),
            C::End { winners } => Some(winners),
            _ => None,
        }
    }

    pub(crate) fn with_sides_expanded(mut self, sides: &super::Sides) -> TableCommand {
        self.seats_mut().into_iter().for_each(|seats| *seats = sides.expand(seats));
        self
    }

    pub fn is_moderators_only(&self, table: &super::Table) -> bool {
        use TableCommand as C;
        matches!(self, C::AddCards { .. } | C::AddTrack { .. } | C::Unseal { .. } | C::End { .. })
            || matches!(self, C::Mark { .. } | C::Place { neutral: true, .. }) && !table.is_unmoderated
            || matches!(self, C::NextPhase { .. } | C::SetOrder { .. } | C::Await { .. } | C::TimeOut { .. })
    }
}
