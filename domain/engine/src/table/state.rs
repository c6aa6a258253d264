//! The table as it stands, and how each event changes it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use imbl::{OrdMap, OrdSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{
    Attribute, Attributes, Cards, Knowledge, Pieces, Scenario, Sides, Sighting, TableEvent, Track, is_one, one,
};
use crate::record::{Audience, Reader};
use crate::schema::is_default;
use crate::{Actor, AreaId, Id, PieceId, Rejection, SeatId, Verdict};

/// The reading in force for each of a ruleset's options.
pub type Options = serde_json::Map<String, Value>;

#[serde_with::apply(BTreeMap => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Piece {
    pub kind: Id,
    /// A seat or, under a ruleset, a side that nobody plays.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<SeatId>,
    pub at: AreaId,
    /// Left out when it is 1.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub count: u32,
    // The scenario, the table and every view of it share these.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attributes: Arc<BTreeMap<Id, Attribute>>,
    /// Attributes that only the owner sees.
    pub secrets: BTreeMap<Id, Attribute>,
    /// Only the owner knows that the piece is there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub secret: bool,
}

/// What play has changed about an area.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Mark {
    pub owner: Option<SeatId>,
    pub terrain: Option<Id>,
    pub attributes: BTreeMap<Id, Attribute>,
    /// Who has claimed it in secret, as far as the reader may know.
    pub claims: BTreeSet<SeatId>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub sealed: BTreeSet<SeatId>,
    pub texts: BTreeMap<SeatId, String>,
    pub unsealed: bool,
    /// It takes no more orders, and has not been unsealed.
    pub closed: bool,
    /// How many rounds were begun before it.
    number: usize,
    /// It was sealed ahead of one that is now over, and players have not been awaited since.
    is_early: bool,
}

/// Cheap to clone: what grows with a campaign is shared until it changes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// In the order in which they joined.
    pub seats: Arc<Vec<SeatId>>,
    pub sides: Arc<Sides>,
    pub options: Arc<Options>,
    pub phase: Option<Id>,
    pub turn: u32,
    /// The turn order, if one has been set.
    pub order: Vec<SeatId>,
    pub awaiting: Vec<SeatId>,
    pub resigned: BTreeSet<SeatId>,
    /// The campaign was created with no moderator. A referee does not change this.
    pub is_unmoderated: bool,
    /// `Some` once the game is over.
    pub winners: Option<Vec<SeatId>>,
    pub pieces: Pieces,
    /// On a screened table, by party. What everyone knows is kept under the ledger's name.
    known: OrdMap<Id, Knowledge>,
    pub marks: OrdMap<AreaId, Mark>,
    pub cards: Arc<Cards>,
    pub tracks: Arc<BTreeMap<Id, Track>>,
    pub rounds: OrdMap<Id, Round>,
    /// By track, then by seat. A shared track's value is kept under the ledger's name.
    values: OrdMap<Id, OrdMap<Actor, i64>>,
    removed: OrdSet<PieceId>,
    /// The entry at which the present wait for each awaited seat began. It is 0 until that entry is complete.
    waits: BTreeMap<SeatId, u64>,
}

impl Piece {
    pub fn new(kind: impl Into<Id>, owner: Option<&SeatId>, at: &AreaId) -> Piece {
        let (attributes, secrets) = Default::default();
        Piece { kind: kind.into(), owner: owner.cloned(), at: at.clone(), count: 1, attributes, secrets, secret: false }
    }

    pub fn is_owned_by(&self, seat: &str) -> bool {
        self.owner.as_deref() == Some(seat)
    }

    /// A numeric attribute, or 0.
    pub fn number(&self, attribute: &str) -> i64 {
        self.attributes.get(attribute).and_then(Attribute::number).unwrap_or(0)
    }

    pub fn is(&self, attribute: &str) -> bool {
        self.attributes.get(attribute).is_some_and(Attribute::is_true)
    }
}

impl Round {
    /// Whether it takes orders.
    pub fn is_open(&self) -> bool {
        !self.unsealed && !self.closed
    }
}

impl Table {
    pub const MAX_PIECES: usize = 20_000;
    pub const MAX_TRACKS: usize = 500;

    pub(crate) fn new(scenario: &Scenario, seats: Vec<SeatId>, options: Options) -> Table {
        let mut cards = Cards::default();
        scenario.decks.keys().for_each(|deck| cards.add(deck, &scenario.cards_of(deck)));
        cards.share_faces_with_other_campaigns();
        let held = scenario.map.areas.iter().filter(|(_, area)| area.owner.is_some());
        Table {
            seats: Arc::new(seats),
            sides: Arc::new(Sides::of(scenario)),
            options: Arc::new(options),
            phase: None,
            turn: 0,
            order: Vec::new(),
            awaiting: Vec::new(),
            resigned: BTreeSet::new(),
            is_unmoderated: false,
            winners: None,
            pieces: scenario.pieces.iter().map(|(id, spec)| (id.clone(), Piece::from(spec.clone()))).collect(),
            known: OrdMap::new(),
            marks: held.map(|(id, area)| (id.clone(), Mark { owner: area.owner.clone(), ..Mark::default() })).collect(),
            cards: Arc::new(cards),
            tracks: Arc::new(scenario.tracks.clone()),
            rounds: OrdMap::new(),
            values: OrdMap::new(),
            removed: OrdSet::new(),
            waits: BTreeMap::new(),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.winners.is_some()
    }

    /// The seats that have not resigned.
    pub fn playing(&self) -> impl Iterator<Item = &SeatId> {
        self.seats.iter().filter(|seat| !self.resigned.contains(*seat))
    }

    pub fn is_in_phase(&self, phase: &str) -> bool {
        self.phase.as_deref() == Some(phase)
    }

    pub fn awaits(&self, seat: &SeatId) -> bool {
        self.awaiting.contains(seat)
    }

    /// The rounds that take orders, in the order in which they will be played.
    pub fn open_rounds(&self) -> Vec<(&Id, &Round)> {
        let mut open: Vec<_> = self.rounds.iter().filter(|(_, round)| round.is_open()).collect();
        open.sort_by_key(|(_, round)| (round.is_early, round.number));
        open
    }

    /// The one round that the table waits on, and that a deadline ends.
    pub fn current_round(&self) -> Option<(&Id, &Round)> {
        self.open_rounds().first().copied().filter(|(_, round)| !round.is_early)
    }

    /// Whether the latest round to end was closed, and so is the moderator's to carry out.
    pub fn has_closed_round(&self) -> bool {
        let ended = self.rounds.values().filter(|round| !round.is_open());
        ended.max_by_key(|round| round.number).is_some_and(|round| round.closed)
    }

    pub fn has_secret_pieces(&self) -> bool {
        self.pieces.values().any(|piece| piece.secret)
    }

    /// Checks that a name is a seat's.
    pub fn seat(&self, name: &str) -> Verdict<&SeatId> {
        let found = self.seats.iter().find(|seat| *seat == name);
        found.ok_or_else(|| Rejection::unknown("unknown_player", "player", name, self.seats.iter()))
    }

    /// Who may see what happens to a piece.
    pub(super) fn audience_of(&self, piece: &Piece) -> Audience {
        piece.secret.then(|| self.sides.audience(piece.owner.as_ref())).flatten()
    }

    /// What a party has been told or, with none, what everyone has.
    pub fn known_to(&self, party: Option<&str>) -> Knowledge {
        self.known.get(party.unwrap_or(&Actor::Ledger)).cloned().unwrap_or_default()
    }

    /// A moderator has none, and sees the pieces themselves.
    pub fn sightings(&self, reader: &Reader) -> OrdMap<Id, Sighting> {
        reader.seat().map(|seat| self.known_to(Some(self.sides.party_of(seat))).sightings).unwrap_or_default()
    }

    /// Who may see the value of a track that `player` has, or with none that of a shared one.
    pub fn track_audience(&self, track: &str, player: Option<&SeatId>) -> Audience {
        self.tracks.get(track).filter(|track| track.secret).and_then(|_| self.sides.audience(player))
    }

    /// Whether a piece of this id is on the table, or has been taken off it.
    pub fn has_had(&self, piece: &str) -> bool {
        self.pieces.contains_key(piece) || self.removed.contains(piece)
    }

    /// The pieces that everyone can see. A ruleset reads no others: a secret piece is a moderator's marker.
    pub fn open_pieces(&self) -> impl Iterator<Item = (&PieceId, &Piece)> {
        self.pieces.iter().filter(|(_, piece)| !piece.secret)
    }

    pub fn pieces_at<'a>(&'a self, area: &'a str) -> impl Iterator<Item = (&'a PieceId, &'a Piece)> {
        self.pieces.iter().filter(move |(_, piece)| piece.at == area)
    }

    pub fn pieces_of<'a>(&'a self, owner: &'a str) -> impl Iterator<Item = (&'a PieceId, &'a Piece)> {
        self.pieces.iter().filter(move |(_, piece)| piece.is_owned_by(owner))
    }

    pub fn owner_of(&self, area: &str) -> Option<&SeatId> {
        self.marks.get(area)?.owner.as_ref()
    }

    /// A seat's value on a track. For a shared track, any name will do. An unknown track stands at 0.
    pub fn track(&self, track: &str, seat: &str) -> i64 {
        let Some(spec) = self.tracks.get(track) else { return 0 };
        let holder = if spec.shared { Actor::Ledger.as_str() } else { seat };
        self.values.get(track).and_then(|values| values.get(holder)).copied().unwrap_or(spec.start)
    }

    /// The id that a secret piece gets, so that it cannot collide with a piece of another seat.
    pub fn secret_id(owner: Option<&SeatId>, name: &str) -> PieceId {
        format!("{}:{name}", Actor::or_moderator(owner)).into()
    }

    pub fn check_piece_name(name: &str) -> Result<(), String> {
        const MAX_CHARS: usize = 80;
        if name.contains(':') {
            Err("a piece's name cannot hold `:`, which marks a secret piece".into())
        } else if name.chars().count() > MAX_CHARS {
            Err(format!("a piece's name has at most {MAX_CHARS} characters"))
        } else {
            Ok(())
        }
    }

    pub fn apply(&mut self, event: &TableEvent) {
        use TableEvent as E;
        match event {
            E::Rolled(_) | E::Showed { .. } | E::Shown { .. } | E::Published { .. } | E::BattleFought(_) => {}
            E::ScriptFailed { .. } => {}
            E::Revised { changes } => self.sides = Arc::new(self.sides.revised(changes)),
            E::TimedOut { players } => self.wait_anew(|seat| players.contains(seat)),
            E::Peeked { .. }
            | E::Drew { .. }
            | E::Dealt { .. }
            | E::Played { .. }
            | E::Discarded { .. }
            | E::CardRemoved { .. }
            | E::Retrieved { .. }
            | E::Gave { .. }
            | E::Passed { .. }
            | E::Pinned { .. }
            | E::Reshuffled { .. }
            | E::ShuffledIn { .. }
            | E::PlayedFaceDown { .. }
            | E::Laid { .. }
            | E::TurnedUp { .. }
            | E::DiscardedAtRandom { .. }
            | E::Returned { .. }
            | E::PutBack { .. }
            | E::Searched { .. }
            | E::Found { .. }
            | E::CardsChanged { .. }
            | E::CardsAdded { .. } => Arc::make_mut(&mut self.cards).apply(event),
            E::Placed { piece, spec } | E::Revealed { piece, spec } => {
                _ = self.pieces.insert(piece.clone(), spec.clone())
            }
            E::Moved { piece, to, .. } => self.change(piece, |piece| piece.at = to.clone()),
            E::Changed { piece, kind, owner, count, attributes } => self.change(piece, |piece| {
                piece.kind = kind.as_ref().unwrap_or(&piece.kind).clone();
                piece.owner = owner.clone().or(piece.owner.take());
                piece.count = count.unwrap_or(piece.count);
                merge(Arc::make_mut(&mut piece.attributes), attributes);
            }),
            E::SecretsSet { piece, secrets } => self.change(piece, |piece| piece.secrets = secrets.clone()),
            E::Removed { piece } => {
                self.pieces.remove(piece);
                self.removed.insert(piece.clone());
            }
            E::PiecesChanged { update } => {
                update.apply(&mut self.pieces);
                self.removed.extend(update.gone.iter().cloned());
            }
            E::Reported { side, update, sightings, forgotten } => {
                let known = self.known.entry(side.clone().unwrap_or(Actor::Ledger.as_str().into())).or_default();
                update.apply(&mut known.pieces);
                known.sightings.extend(sightings.clone());
                forgotten.iter().for_each(|id| _ = known.sightings.remove(id));
            }
            E::ClaimedInSecret { area, owner } => self.mark(area, |mark| _ = mark.claims.insert(owner.clone())),
            E::Claimed { area, owner } => self.mark(area, |mark| {
                mark.claims.retain(|claimant| owner.as_ref().is_some_and(|owner| owner != claimant));
                mark.owner = owner.clone();
            }),
            E::Marked { area, terrain, attributes } => self.mark(area, |mark| {
                mark.terrain = terrain.clone().or(mark.terrain.take());
                merge(&mut mark.attributes, attributes);
            }),
            E::Adjusted { track, player, to, .. } => {
                let holder = player.as_ref().map_or(Actor::Ledger, Actor::from);
                self.values.entry(track.clone()).or_default().insert(holder, *to);
            }
            E::TrackAdded { track, spec } => _ = Arc::make_mut(&mut self.tracks).insert(track.clone(), spec.clone()),
            E::RoundBegan { round } => _ = self.round(round),
            E::Sealed { round, player } => _ = self.round(round).sealed.insert(player.clone()),
            E::SealedText { round, player, text } => {
                self.rounds.entry(round.clone()).or_default().texts.insert(player.clone(), text.clone());
            }
            E::Unsealed { round, texts } => {
                let round = self.rounds.entry(round.clone()).or_default();
                (round.texts, round.unsealed) = (texts.clone(), true);
                if !std::mem::take(&mut round.closed) {
                    self.end_round();
                }
            }
            E::RoundClosed { round } => {
                self.rounds.entry(round.clone()).or_default().closed = true;
                self.end_round();
                self.mark_early_rounds(true);
            }
            E::PhaseBegan { phase, turn } => {
                (self.phase, self.turn) = (Some(phase.clone()), *turn);
                self.wait_anew(|_| true);
            }
            E::Resigned { player } => _ = self.resigned.insert(player.clone()),
            E::OrderSet { players } => self.order = players.clone(),
            E::Awaited { players } => {
                self.awaiting = players.clone();
                self.waits = players.iter().map(|seat| (seat.clone(), self.wait_began(seat).unwrap_or(0))).collect();
                if !players.is_empty() {
                    self.mark_early_rounds(false);
                }
            }
            E::OptionSet { option, value } => {
                _ = Arc::make_mut(&mut self.options).insert(option.to_string(), value.clone())
            }
            E::Ended { winners } => (self.winners, self.awaiting) = (Some(winners.clone()), Vec::new()),
        }
    }

    /// With nothing on it that `reader` may not see.
    pub fn seen_by(&self, reader: &Reader) -> Table {
        let mut seen = self.clone();
        if *reader != Reader::Moderator {
            seen.conceal(reader);
        }
        seen
    }

    pub(crate) fn conceal(&mut self, reader: &Reader) {
        Arc::make_mut(&mut self.cards).conceal(reader);
        self.conceal_pieces(reader);
        let (sides, tracks) = (self.sides.clone(), self.tracks.clone());
        for (area, _) in self.marks.clone().iter().filter(|(_, mark)| !mark.claims.is_empty()) {
            self.mark(area, |mark| mark.claims.retain(|owner| reader.is_in(&sides.audience(Some(owner)))));
        }
        for (track, values) in
            self.values.clone().iter().filter(|(track, _)| tracks.get(*track).is_some_and(|it| it.secret))
        {
            let is_known = |holder: &Actor| reader.is_in(&sides.audience(holder.seat()));
            self.values
                .insert(track.clone(), values.clone().into_iter().filter(|(holder, _)| is_known(holder)).collect());
        }
        for (id, _) in self.rounds.clone().iter().filter(|(_, round)| !round.unsealed) {
            self.rounds[id].texts.retain(|seat, _| reader.knows(seat));
        }
    }

    fn conceal_pieces(&mut self, reader: &Reader) {
        if self.sides.is_screened {
            let party = reader.seat().map(|seat| self.sides.party_of(seat));
            let own = party.and_then(|party| self.known.get_key_value(party));
            let shown = self.known.get_key_value(Actor::Ledger.as_str()).into_iter().chain(own);
            self.pieces = shown.clone().flat_map(|(_, known)| known.pieces.clone()).collect();
            self.known = shown.map(|(party, known)| (party.clone(), known.clone())).collect();
            return;
        }
        for (id, piece) in &self.pieces.clone() {
            if !reader.is_in(&self.audience_of(piece)) {
                self.pieces.remove(id);
            } else if !piece.secrets.is_empty() && !reader.is_in(&self.sides.audience(piece.owner.as_ref())) {
                self.change(id, |piece| piece.secrets.clear());
            }
        }
    }

    fn wait_anew(&mut self, is_concerned: impl Fn(&SeatId) -> bool) {
        self.waits.iter_mut().filter(|(seat, _)| is_concerned(seat)).for_each(|(_, began)| *began = 0);
    }

    /// Call it once all of an entry's events have been applied.
    pub(crate) fn complete_entry(&mut self, seq: u64) {
        self.waits.values_mut().filter(|began| **began == 0).for_each(|began| *began = seq);
    }

    /// The entry at which the present wait for a seat began, if it is awaited.
    pub(crate) fn wait_began(&self, seat: &str) -> Option<u64> {
        self.waits.get(seat).copied()
    }

    fn round(&mut self, id: &Id) -> &mut Round {
        let number = self.rounds.len();
        self.rounds.entry(id.clone()).or_insert_with(|| Round { number, ..Round::default() })
    }

    /// In free play the next round follows at once. With phases, or after a closed one, it waits for the moderator.
    fn end_round(&mut self) {
        self.wait_anew(|_| true);
        self.mark_early_rounds(self.phase.is_some());
    }

    fn mark_early_rounds(&mut self, is_early: bool) {
        let changed = self.rounds.iter().filter(|(_, round)| round.is_open() && round.is_early != is_early);
        for id in changed.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.rounds[&id].is_early = is_early;
        }
    }

    fn change(&mut self, piece: &PieceId, change: impl FnOnce(&mut Piece)) {
        self.pieces.get_mut(piece).map(change);
    }

    fn mark(&mut self, area: &AreaId, change: impl FnOnce(&mut Mark)) {
        let mut mark = self.marks.remove(area).unwrap_or_default();
        change(&mut mark);
        if !is_default(&mark) {
            self.marks.insert(area.clone(), mark);
        }
    }
}

impl From<super::PieceSpec> for Piece {
    fn from(spec: super::PieceSpec) -> Piece {
        let super::PieceSpec { kind, at, owner, count, attributes, secrets, secret } = spec;
        Piece { kind, owner, at, count, attributes, secrets, secret }
    }
}

impl From<Piece> for super::PieceSpec {
    fn from(Piece { kind, at, owner, count, attributes, secrets, secret }: Piece) -> Self {
        Self { kind, at, owner, count, attributes, secrets, secret }
    }
}

pub(super) fn merge(attributes: &mut Attributes, changes: &BTreeMap<Id, Option<Attribute>>) {
    for (name, value) in changes {
        match value {
            Some(value) => attributes.insert(name.clone(), value.clone()),
            None => attributes.remove(name),
        };
    }
}
