//! The table as `/state` shows it.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Mark, Options, Piece, Side, Sighting, Table};
use crate::record::Reader;
use crate::schema::is_default;
use crate::{Actor, AreaId, CardId, DeckId, Id, PieceId, SeatId};

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct TableView {
    pub phase: Option<Id>,
    pub turn: u32,
    /// The turn order, if one has been set.
    pub order: Vec<SeatId>,
    pub awaiting: Vec<SeatId>,
    /// In a draw, all who share it.
    pub winners: Vec<SeatId>,
    pub players: BTreeMap<SeatId, HolderView>,
    /// The cards that the moderator holds, if any.
    #[serde(skip_serializing_if = "is_default")]
    pub moderator: Option<HolderView>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sides: BTreeMap<Id, Side>,
    /// Under fog, those of the reader's own side, and any that have been revealed.
    pub pieces: BTreeMap<PieceId, Piece>,
    /// Under fog: what the reader has seen of other pieces, by ids that tell nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub sightings: Option<BTreeMap<Id, Sighting>>,
    /// The areas that have an owner, or that play has changed.
    pub areas: BTreeMap<AreaId, Mark>,
    pub decks: BTreeMap<DeckId, DeckView>,
    /// The shared tracks.
    pub tracks: BTreeMap<Id, i64>,
    pub rounds: BTreeMap<Id, RoundView>,
    #[schema(value_type = Object)]
    pub options: Options,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct HolderView {
    pub tracks: BTreeMap<Id, i64>,
    pub hand_size: u32,
    /// Left out for a reader who may not see it.
    #[serde(skip_serializing_if = "is_default")]
    pub hand: Option<Vec<CardId>>,
    /// Cards that lie face up in front of the player.
    #[serde(default, skip_serializing_if = "is_default")]
    pub face_up: Vec<CardId>,
    /// Cards that lie face down. Each is `null` for a reader who may not see it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub face_down: Vec<Option<CardId>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub resigned: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct DeckView {
    pub remaining: u32,
    /// Oldest first.
    pub discards: Vec<CardId>,
    /// Cards that have left the game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: Vec<CardId>,
    /// For a moderator: the cards that a peek has pinned on top.
    #[serde(default, skip_serializing_if = "is_default")]
    pub top: Vec<CardId>,
}

#[serde_with::apply(bool => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct RoundView {
    pub sealed: Vec<SeatId>,
    /// Only the texts that the reader may see.
    pub texts: BTreeMap<SeatId, String>,
    pub unsealed: bool,
    /// Time ran out, and the texts stay secret until the moderator unseals them.
    pub closed: bool,
}

impl Table {
    /// Shows a table that has been concealed for `reader`.
    pub fn view(&self, reader: &Reader) -> TableView {
        let tracks = |seat: Option<&SeatId>| {
            let ids = self.tracks.iter().filter(|(_, track)| track.shared == seat.is_none()).map(|(id, _)| id);
            let ids = ids.filter(|id| reader.is_in(&self.track_audience(id, seat)));
            ids.map(|id| (id.clone(), self.track(id, &Actor::or_moderator(seat)))).collect::<BTreeMap<_, _>>()
        };
        let holder = |name: &str, tracks| {
            let hand = self.cards.hand(name);
            let cards = reader.knows(name).then(|| hand.cards.clone());
            let (face_down, resigned) =
                (hand.face_down.iter().map(|it| it.card.clone()).collect(), self.resigned.contains(name));
            HolderView { tracks, hand_size: hand.size, hand: cards, face_up: hand.face_up.clone(), face_down, resigned }
        };
        let decks = self.cards.decks().iter().map(|(id, deck)| {
            let (discards, removed, top) = (deck.discards.clone(), deck.removed.clone(), deck.top.clone());
            (id.clone(), DeckView { remaining: deck.remaining, discards, removed, top })
        });
        let rounds = self.rounds.iter().map(|(id, round)| {
            let sealed = round.sealed.iter().cloned().collect();
            (
                id.clone(),
                RoundView { sealed, texts: round.texts.clone(), unsealed: round.unsealed, closed: round.closed },
            )
        });
        TableView {
            phase: self.phase.clone(),
            turn: self.turn,
            order: self.order.clone(),
            awaiting: self.awaiting.clone(),
            winners: self.winners.clone().unwrap_or_default(),
            players: self.seats.iter().map(|seat| (seat.clone(), holder(seat, tracks(Some(seat))))).collect(),
            moderator: (!is_default(self.cards.hand(&Actor::Moderator)))
                .then(|| holder(&Actor::Moderator, BTreeMap::new())),
            sides: self.sides.all.clone(),
            sightings: self.sides.has_fog.then(|| self.sightings(reader).into_iter().collect()),
            pieces: self.pieces.clone().into_iter().collect(),
            areas: self.marks.clone().into_iter().collect(),
            decks: decks.collect(),
            tracks: tracks(None),
            rounds: rounds.collect(),
            options: Options::clone(&self.options),
        }
    }
}
