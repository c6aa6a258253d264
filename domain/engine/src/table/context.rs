//! Where one command is decided. Each event takes effect as it is emitted, so later steps see it.
//!
//! These operations do as they are asked; judging is the caller's job, and comes before any die or card.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use imbl::OrdMap;

use super::{
    Attribute, Game, GameEvent, Hand, Marches, Piece, Pieces, Pool, ScriptUse, Setting, Table, TableEvent, Update,
};
use crate::chance::{Chance, Pile};
use crate::record::{Audience, Pending, Reader, Sender, only};
use crate::{Actor, AreaId, CardId, DeckId, Halt, Id, PieceId, Rejection, SeatId, Verdict};

/// Every piece id that the record has ever held, void entries included, with that piece's kind and owner.
pub(crate) type PieceNames = OrdMap<PieceId, (Id, Option<SeatId>)>;

pub struct DecisionContext {
    pub sender: Sender,
    /// A preview for anyone but a moderator is decided on a game that holds only what they may see.
    pub(crate) viewer: Reader,
    /// Set if the command was accepted once, and is being played again unchanged.
    pub replay: Option<Replay>,
    /// The decks in which anyone can tell that each card on record is still there.
    pub(crate) undisturbed: Arc<BTreeSet<DeckId>>,
    /// The pieces that the original placed, when an entry is played again.
    pub(crate) own_names: Vec<PieceId>,
    pub(crate) decided: Decided,
    pub script: ScriptUse,
}

/// What a time-out did when it was first played, which is all that it may do again.
#[derive(Default)]
pub struct Replay {
    /// Those whose time ran out, and who are still awaited for the same step.
    pub late: Vec<SeatId>,
    pub unsealed: Vec<Id>,
    pub closed: Vec<Id>,
}

/// What deciding has produced so far.
#[derive(Clone)]
pub(crate) struct Decided {
    pub game: Game,
    pub events: Vec<Pending<GameEvent>>,
    pub chance: Chance,
    pub names: PieceNames,
    pub command_audience: Audience,
    /// On a screened table, the pieces as they were before the changes that are yet to be recorded.
    pub unrecorded: Option<Pieces>,
}

impl DecisionContext {
    pub fn table(&self) -> &Table {
        &self.decided.game.table
    }

    pub fn setting(&self) -> &Arc<Setting> {
        &self.decided.game.setting
    }

    /// Emits an event in public.
    pub fn emit(&mut self, event: TableEvent) {
        self.emit_to(None, event);
    }

    /// On a screened table, a change to a piece takes effect, and waits for [`record_pieces`](Self::record_pieces).
    pub fn emit_to(&mut self, audience: Audience, event: TableEvent) {
        let Decided { game, events, unrecorded, .. } = &mut self.decided;
        let is_kept_back = game.table.sides.is_screened && event.is_of_a_piece();
        if is_kept_back {
            unrecorded.get_or_insert_with(|| game.table.pieces.clone());
        }
        game.apply_event(&event).expect("a revision is checked before it is emitted");
        events.extend((!is_kept_back).then(|| Pending::new(GameEvent::Table(event), audience)));
    }

    /// Records every change to the pieces of a screened table in one event, even if there is none, so that counting
    /// events tells nothing.
    pub fn record_pieces(&mut self, marches: &Marches) {
        let before = self.decided.unrecorded.take().unwrap_or_else(|| self.table().pieces.clone());
        let update = Update::between(&before, &self.table().pieces, marches);
        self.emit_to(only([Actor::Moderator]), TableEvent::PiecesChanged { update });
    }

    /// Whether this is decided on a game that holds the secrets of `holder`.
    pub fn knows(&self, holder: &str) -> bool {
        self.viewer.knows(holder)
    }

    /// Comes before any step that depends on a secret of `holder`. A preview for someone else stops here.
    pub fn look_at(&self, holder: &str) -> Verdict {
        if self.knows(holder) { Ok(()) } else { Err(Rejection::halted(Halt::Secret)) }
    }

    /// Comes before a script is given what only `audience` knows. A preview for anyone else stops here.
    pub fn tell_script(&mut self, audience: &Audience) -> Verdict {
        if let Some(seats) = audience {
            self.script.privy.get_or_insert_with(|| seats.clone()).retain(|seat| seats.contains(seat));
        }
        if self.viewer.is_in(audience) { Ok(()) } else { Err(Rejection::halted(Halt::Secret)) }
    }

    pub fn check_script_is_on(&self) -> Verdict {
        if self.script.is_off { Err(Rejection::halted(Halt::Secret)) } else { Ok(()) }
    }

    /// Whether a die or a card has been served, even one that was on record.
    pub fn has_cast(&self) -> bool {
        self.decided.chance.has_served()
    }

    pub fn has_unrecorded_pieces(&self) -> bool {
        self.decided.unrecorded.is_some()
    }

    pub fn event_count(&self) -> usize {
        self.decided.events.len()
    }

    /// The table's events so far, secret ones too, less the `first` so many of any kind.
    pub fn table_events(&self, first: usize) -> impl Iterator<Item = &TableEvent> {
        let bodies = self.decided.events[first..].iter().map(|event| &event.body);
        bodies.filter_map(|body| if let GameEvent::Table(event) = body { Some(event) } else { None })
    }

    pub fn hand(&self, holder: &str) -> Verdict<&Hand> {
        self.look_at(holder)?;
        Ok(self.table().cards.hand(holder))
    }

    /// The first `count` cards of a deck: those pinned on top, then picks among the rest.
    pub(super) fn top_of(
        &mut self,
        deck: &DeckId,
        seat: &Actor,
        count: u32,
        audience: &Audience,
    ) -> Verdict<Vec<CardId>> {
        let pile = self.table().cards.deck(deck)?;
        if self.viewer != Reader::Moderator {
            let (is_plain, chance) = (pile.pinned == 0 && self.undisturbed.contains(deck), &mut self.decided.chance);
            if is_plain && self.viewer.is_in(audience) {
                return (0..count)
                    .map(|_| chance.card_seen(&Pile::Deck(deck.clone()), seat, audience, &self.viewer))
                    .collect();
            }
            // The card on record is a secret, or whether it is still in the deck is.
            return Err(Rejection::halted(if chance.has_record() { Halt::Secret } else { Halt::Chance }));
        }
        let (mut cards, pool) = (pile.top.clone(), pile.pool());
        cards.truncate(count as usize);
        cards.extend(self.pick(&Pile::Deck(deck.clone()), seat, pool, count as usize - cards.len(), audience)?);
        Ok(cards)
    }

    pub(super) fn pick(
        &mut self,
        pile: &Pile,
        seat: &Actor,
        mut left: Pool,
        count: usize,
        audience: &Audience,
    ) -> Verdict<Vec<CardId>> {
        let picks = (0..count.min(left.len())).map(|_| {
            let card = self.decided.chance.card(pile, seat, &left.candidates(), audience)?;
            left.take(&card);
            Ok(card)
        });
        picks.collect()
    }

    /// Draws up to `count` cards, shuffling the discards back in if the deck runs out. `player` may be the moderator.
    pub fn draw(&mut self, deck: &DeckId, player: impl Into<Actor>, count: u32, face_up: bool) -> Verdict<Vec<CardId>> {
        let player = &player.into();
        let mut drawn = self.draw_remaining(deck, player, count, face_up)?;
        if drawn.len() < count as usize && !self.table().cards.deck(deck)?.discards.is_empty() {
            self.emit(TableEvent::Reshuffled { deck: deck.clone() });
            drawn.extend(self.draw_remaining(deck, player, count - drawn.len() as u32, face_up)?);
        }
        Ok(drawn)
    }

    fn draw_remaining(&mut self, deck: &DeckId, player: &Actor, count: u32, face_up: bool) -> Verdict<Vec<CardId>> {
        let count = count.min(self.table().cards.deck(deck)?.remaining);
        if count == 0 {
            return Ok(Vec::new());
        }
        let audience = only([player]).filter(|_| !face_up);
        let cards = self.top_of(deck, player, count, &audience)?;
        let (deck, player) = (deck.clone(), player.clone());
        self.emit(TableEvent::Drew { deck: deck.clone(), player: player.clone(), count, face_up });
        self.emit_to(audience, TableEvent::Dealt { deck, player, cards: cards.clone(), face_up });
        Ok(cards)
    }

    pub fn play(&mut self, player: impl Into<Actor>, card: &CardId) {
        self.emit(TableEvent::Played {
            player: player.into(),
            card: card.clone(),
            keep: false,
            on: None,
            purpose: None,
        });
    }

    pub fn discard(&mut self, player: impl Into<Actor>, card: &CardId) {
        self.emit(TableEvent::Discarded { player: player.into(), card: card.clone() });
    }

    /// Moves cards from one hand to another. Others see only how many.
    pub fn give(&mut self, from: impl Into<Actor>, to: impl Into<Actor>, cards: Vec<CardId>) {
        self.pass(&from.into(), &to.into(), cards, false);
    }

    pub(super) fn pass(&mut self, from: &Actor, to: &Actor, cards: Vec<CardId>, at_random: bool) {
        if !cards.is_empty() {
            self.emit(TableEvent::Gave { from: from.clone(), to: to.clone(), count: cards.len() as u32, at_random });
            self.emit_to(only([from, to]), TableEvent::Passed { from: from.clone(), to: to.clone(), cards, at_random });
        }
    }

    /// An id such as `knights-3` that the record has never held. An entry played again gets the ids it first had.
    pub fn new_piece_id(&mut self, prefix: &str) -> PieceId {
        let numbered = |id: &str| id.strip_prefix(prefix)?.strip_prefix('-')?.parse::<u32>().ok();
        let pieces = &self.decided.game.table.pieces;
        if let Some(index) = self.own_names.iter().position(|id| numbered(id).is_some() && !pieces.contains_key(id)) {
            return self.own_names.remove(index);
        }
        let named = self.decided.names.range(PieceId::from(prefix)..).map(|(id, _)| id);
        let last = named.take_while(|id| id.starts_with(prefix)).filter_map(|id| numbered(id)).max().unwrap_or(0);
        let id = PieceId::from(format!("{prefix}-{}", u64::from(last) + 1));
        self.decided.names.insert(id.clone(), (prefix.into(), None));
        id
    }

    pub fn place(&mut self, piece: &PieceId, mut spec: Piece) {
        self.decided.names.insert(piece.clone(), (spec.kind.clone(), spec.owner.clone()));
        let (secrets, owner_only) =
            (std::mem::take(&mut spec.secrets), self.table().sides.audience(spec.owner.as_ref()));
        self.emit_to(self.table().audience_of(&spec), TableEvent::Placed { piece: piece.clone(), spec });
        if !secrets.is_empty() {
            self.emit_to(owner_only, TableEvent::SecretsSet { piece: piece.clone(), secrets });
        }
    }

    /// Places a piece under a new id, which is its kind and a number.
    pub fn add_piece(&mut self, spec: Piece) -> PieceId {
        let id = self.new_piece_id(&spec.kind);
        self.place(&id, spec);
        id
    }

    pub fn move_piece(&mut self, piece: &PieceId, to: &AreaId) {
        self.emit_about(piece, |was| TableEvent::Moved { piece: piece.clone(), from: was.at.clone(), to: to.clone() });
    }

    pub fn remove(&mut self, piece: &PieceId) {
        self.emit_about(piece, |_| TableEvent::Removed { piece: piece.clone() });
    }

    /// Sets a piece's count. At 0 the piece is removed.
    pub fn set_count(&mut self, piece: &PieceId, count: u32) {
        if count == 0 { self.remove(piece) } else { self.change(piece, None, Some(count), BTreeMap::new()) }
    }

    pub fn set_owner(&mut self, piece: &PieceId, owner: &SeatId) {
        self.change(piece, Some(owner.clone()), None, BTreeMap::new());
    }

    /// Sets one of a piece's attributes, or with `None` removes it.
    pub fn set_attribute(&mut self, piece: &PieceId, name: &str, value: Option<Attribute>) {
        self.change(piece, None, None, BTreeMap::from([(name.into(), value)]));
    }

    fn change(
        &mut self,
        piece: &PieceId,
        owner: Option<SeatId>,
        count: Option<u32>,
        attributes: BTreeMap<Id, Option<Attribute>>,
    ) {
        self.emit_about(piece, |_| TableEvent::Changed { piece: piece.clone(), kind: None, owner, count, attributes });
    }

    /// Emits an event about a piece to those who can see the piece.
    pub(super) fn emit_about(&mut self, piece: &PieceId, event: impl FnOnce(&Piece) -> TableEvent) {
        if let Some(was) = self.table().pieces.get(piece) {
            self.emit_to(self.table().audience_of(was), event(was));
        }
    }

    /// Gives an area to an owner, or to nobody. Nothing is emitted if that is no change.
    pub fn claim(&mut self, area: &AreaId, owner: Option<&SeatId>) {
        if self.table().owner_of(area) != owner {
            self.emit(TableEvent::Claimed { area: area.clone(), owner: owner.cloned() });
        }
    }

    /// Changes a seat's track, stopping at its bounds, and says why. Nothing is emitted if that is no change.
    pub fn adjust(&mut self, track: &str, seat: &SeatId, by: i64, label: impl Into<String>) {
        let Some(spec) = self.table().tracks.get(track) else { return };
        let (was, (min, max)) = (self.table().track(track, seat), spec.bounds());
        let to = was.saturating_add(by).min(max).max(min);
        if to != was {
            let player = (!spec.shared).then(|| seat.clone());
            self.emit(TableEvent::Adjusted {
                track: track.into(),
                player,
                by: to - was,
                to,
                label: Some(label.into()),
            });
        }
    }

    pub fn begin_phase(&mut self, phase: &str, turn: u32) {
        self.emit(TableEvent::PhaseBegan { phase: phase.into(), turn });
    }

    /// Says whom the game waits for. Nothing is emitted if that is no change.
    pub fn wait_for(&mut self, players: impl IntoIterator<Item = SeatId>) {
        let players: Vec<SeatId> = players.into_iter().collect();
        if players != self.table().awaiting {
            self.emit(TableEvent::Awaited { players });
        }
    }

    pub fn end(&mut self, winners: Vec<SeatId>) {
        self.emit(TableEvent::Ended { winners });
    }
}
