//! Where one command is decided. Each event takes effect as it is told, so later steps see it.
//!
//! These operations do as they are asked; judging is the caller's job, and comes before any die or card.

use std::collections::BTreeMap;
use std::sync::Arc;

use imbl::OrdMap;

use super::{Attribute, Hand, Modifier, Piece, Rolled, Table, TableEvent};
use crate::campaign::{Game, Setup};
use crate::chance::{Chance, Dice, Pile};
use crate::record::{Audience, Reader, Sender, Told};
use crate::{AreaId, CardId, DeckId, Halt, Id, PieceId, Rejection, SeatId, Verdict};

/// Every piece id that the record has ever held, void entries included, with that piece's kind and owner.
pub(crate) type PieceNames = OrdMap<PieceId, (Id, Option<Id>)>;

pub struct Desk {
    pub(crate) setup: Arc<Setup>,
    pub(crate) sender: Sender,
    /// A preview for anyone but a moderator is decided on a game that holds only what they may see.
    pub(crate) eyes: Reader,
    /// The pieces that the original placed, when an entry is played again.
    pub(crate) own_names: Vec<PieceId>,
    pub(crate) decided: Decided,
}

/// What deciding has produced so far.
#[derive(Clone)]
pub(crate) struct Decided {
    pub game: Game,
    pub events: Vec<Told>,
    pub chance: Chance,
    pub names: PieceNames,
    pub command_audience: Audience,
}

/// Dice that a rule calls for, with all that a player needs to check them.
#[derive(Debug, Clone)]
pub struct Roll {
    told: Rolled,
    faces: Vec<Id>,
    audience: Audience,
}

impl Roll {
    /// `count` dice of `sides` sides, added up. `label` says what they are for.
    pub fn new(count: u32, sides: u32, label: impl Into<String>) -> Roll {
        Roll::written(Roll::notation(count, sides), Some(label.into()))
    }

    /// `d66` is two dice, so a die of 66 sides is written with a leading zero.
    pub(super) fn notation(count: u32, sides: u32) -> String {
        format!("{count}d{}{sides}", if sides == 66 { "0" } else { "" })
    }

    pub fn written(dice: impl Into<String>, label: Option<String>) -> Roll {
        Roll { told: Rolled { dice: dice.into(), label, ..Rolled::default() }, faces: Vec::new(), audience: None }
    }

    /// Names the die, and gives a symbol to each of its sides.
    #[must_use]
    pub fn with_symbols(mut self, die: &Id, faces: &[Id]) -> Roll {
        (self.told.die, self.faces) = (Some(die.clone()), faces.to_vec());
        self
    }

    #[must_use]
    pub fn by(mut self, player: &Id) -> Roll {
        self.told.player = Some(player.clone());
        self
    }

    #[must_use]
    pub fn rule(mut self, rule: &str) -> Roll {
        self.told.rule = Some(rule.into());
        self
    }

    /// The total becomes the number of dice that show `target` or more.
    #[must_use]
    pub fn hitting_on(mut self, target: i64) -> Roll {
        self.told.dice += &format!(">={target}");
        self.needing(target)
    }

    /// Records the total needed.
    #[must_use]
    pub fn needing(mut self, target: i64) -> Roll {
        self.told.target = Some(target);
        self
    }

    /// Adds to the total, and says why. Nothing is recorded for 0.
    #[must_use]
    pub fn plus(mut self, name: impl Into<String>, value: i64) -> Roll {
        if value != 0 {
            self.told.dice += &format!("{value:+}");
            self.told.modifiers.push(Modifier { name: name.into(), value });
        }
        self
    }

    #[must_use]
    pub(super) fn on_table(mut self, table: &Id) -> Roll {
        self.told.table = Some(table.clone());
        self
    }

    #[must_use]
    pub(super) fn seen_by(mut self, audience: Audience) -> Roll {
        self.audience = audience;
        self
    }
}

impl Desk {
    pub fn table(&self) -> &Table {
        &self.decided.game.table
    }

    /// Tells an event in public.
    pub fn tell(&mut self, event: TableEvent) {
        self.tell_only(None, event);
    }

    pub(crate) fn tell_only(&mut self, audience: Audience, event: TableEvent) {
        self.decided.game.table.apply(&event);
        self.decided.events.push(Told::new(&event, audience));
    }

    /// Comes before any step that depends on a secret of `holder`. A preview for someone else stops here.
    pub fn look_at(&self, holder: &str) -> Verdict {
        if self.eyes.knows(holder) { Ok(()) } else { Err(Rejection::halted(Halt::Secret)) }
    }

    pub fn hand(&self, holder: &str) -> Verdict<&Hand> {
        self.look_at(holder)?;
        Ok(self.table().cards.hand(holder))
    }

    pub fn roll(&mut self, roll: Roll) -> Verdict<Rolled> {
        self.roll_and_read(roll, |_| None)
    }

    /// Rolls, and records what `read` makes of the dice as the roll's `result`.
    pub fn roll_and_read(&mut self, roll: Roll, read: impl FnOnce(&Rolled) -> Option<String>) -> Verdict<Rolled> {
        let Roll { mut told, faces, audience } = roll;
        let chance = &mut self.decided.chance;
        (told.faces, told.total) = Dice::recorded(&told.dice)?.roll(&mut |die| chance.die(die, &faces, &audience))?;
        told.symbols =
            told.faces.iter().filter_map(|face| faces.get(usize::try_from(face - 1).ok()?).cloned()).collect();
        told.result = read(&told);
        self.tell_only(audience, TableEvent::Rolled(told.clone()));
        Ok(told)
    }

    /// An even, public choice. With one candidate or none, no die is rolled.
    pub fn choose<T: Clone + ToString>(&mut self, label: &str, from: &[T]) -> Verdict<Option<T>> {
        if from.len() < 2 {
            return Ok(from.first().cloned());
        }
        let chosen = |roll: &Rolled| from[roll.total as usize - 1].clone();
        let roll = self.roll_and_read(Roll::new(1, from.len() as u32, label), |roll| Some(chosen(roll).to_string()))?;
        Ok(Some(chosen(&roll)))
    }

    /// The first `count` cards of a deck: those pinned on top, then picks among the rest.
    pub(super) fn top_of(
        &mut self,
        deck: &DeckId,
        seat: &SeatId,
        count: u32,
        audience: &Audience,
    ) -> Verdict<Vec<CardId>> {
        if self.eyes != Reader::Moderator {
            // Whether a card on record is still in the deck is a secret.
            return Err(Rejection::halted(if self.decided.chance.has_record() { Halt::Secret } else { Halt::Chance }));
        }
        let pile = self.table().cards.deck(deck)?;
        let (mut cards, loose) = (pile.top.clone(), pile.loose.iter().cloned().collect());
        cards.truncate(count as usize);
        cards.extend(self.pick(&Pile::Deck(deck.clone()), seat, loose, count as usize - cards.len(), audience)?);
        Ok(cards)
    }

    pub(super) fn pick(
        &mut self,
        pile: &Pile,
        seat: &SeatId,
        mut left: Vec<CardId>,
        count: usize,
        audience: &Audience,
    ) -> Verdict<Vec<CardId>> {
        left.sort();
        let picks = (0..count.min(left.len())).map(|_| {
            let card = self.decided.chance.card(pile, seat, &left, audience)?;
            left.retain(|other| *other != card);
            Ok(card)
        });
        picks.collect()
    }

    /// Draws up to `count` cards, shuffling the discards back in if the deck runs out. `player` may be the moderator.
    pub fn draw(&mut self, deck: &DeckId, player: &SeatId, count: u32, face_up: bool) -> Verdict<Vec<CardId>> {
        let mut drawn = self.draw_remaining(deck, player, count, face_up)?;
        if drawn.len() < count as usize && !self.table().cards.deck(deck)?.discards.is_empty() {
            self.tell(TableEvent::Reshuffled { deck: deck.clone() });
            drawn.extend(self.draw_remaining(deck, player, count - drawn.len() as u32, face_up)?);
        }
        Ok(drawn)
    }

    fn draw_remaining(&mut self, deck: &DeckId, player: &SeatId, count: u32, face_up: bool) -> Verdict<Vec<CardId>> {
        let count = count.min(self.table().cards.deck(deck)?.remaining);
        if count == 0 {
            return Ok(Vec::new());
        }
        let audience = only([player]).filter(|_| !face_up);
        let cards = self.top_of(deck, player, count, &audience)?;
        let (deck, player) = (deck.clone(), player.clone());
        self.tell(TableEvent::Drew { deck: deck.clone(), player: player.clone(), count, face_up });
        self.tell_only(audience, TableEvent::Dealt { deck, player, cards: cards.clone(), face_up });
        Ok(cards)
    }

    pub fn play(&mut self, player: &SeatId, card: &CardId) {
        self.tell(TableEvent::Played { player: player.clone(), card: card.clone(), keep: false, on: None });
    }

    pub fn discard(&mut self, player: &SeatId, card: &CardId) {
        self.tell(TableEvent::Discarded { player: player.clone(), card: card.clone() });
    }

    /// Moves cards from one hand to another. Others see only how many.
    pub fn give(&mut self, from: &SeatId, to: &SeatId, cards: Vec<CardId>) {
        self.pass(from, to, cards, false);
    }

    pub(super) fn pass(&mut self, from: &SeatId, to: &SeatId, cards: Vec<CardId>, at_random: bool) {
        if !cards.is_empty() {
            self.tell(TableEvent::Gave { from: from.clone(), to: to.clone(), count: cards.len() as u32, at_random });
            self.tell_only(
                only([from, to]),
                TableEvent::Passed { from: from.clone(), to: to.clone(), cards, at_random },
            );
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
        let (secrets, owner_only) = (std::mem::take(&mut spec.secrets), spec.owner_only());
        self.tell_only(spec.audience(), TableEvent::Placed { piece: piece.clone(), spec });
        if !secrets.is_empty() {
            self.tell_only(owner_only, TableEvent::SecretsSet { piece: piece.clone(), secrets });
        }
    }

    pub fn move_piece(&mut self, piece: &PieceId, to: &AreaId) {
        self.tell_of(piece, |was| TableEvent::Moved { piece: piece.clone(), from: was.at.clone(), to: to.clone() });
    }

    pub fn remove(&mut self, piece: &PieceId) {
        self.tell_of(piece, |_| TableEvent::Removed { piece: piece.clone() });
    }

    /// Sets a piece's count. At 0 the piece is removed.
    pub fn set_count(&mut self, piece: &PieceId, count: u32) {
        if count == 0 { self.remove(piece) } else { self.change(piece, None, Some(count), BTreeMap::new()) }
    }

    pub fn set_owner(&mut self, piece: &PieceId, owner: &Id) {
        self.change(piece, Some(owner.clone()), None, BTreeMap::new());
    }

    /// Sets one of a piece's attributes, or with `None` removes it.
    pub fn set_attribute(&mut self, piece: &PieceId, name: &str, value: Option<Attribute>) {
        self.change(piece, None, None, BTreeMap::from([(name.into(), value)]));
    }

    fn change(
        &mut self,
        piece: &PieceId,
        owner: Option<Id>,
        count: Option<u32>,
        attributes: BTreeMap<Id, Option<Attribute>>,
    ) {
        self.tell_of(piece, |_| TableEvent::Changed { piece: piece.clone(), kind: None, owner, count, attributes });
    }

    /// Tells an event about a piece to those who can see the piece.
    pub(super) fn tell_of(&mut self, piece: &PieceId, event: impl FnOnce(&Piece) -> TableEvent) {
        if let Some(was) = self.table().pieces.get(piece) {
            self.tell_only(was.audience(), event(was));
        }
    }

    /// Gives an area to an owner, or to nobody. Nothing is told if that is no change.
    pub fn claim(&mut self, area: &AreaId, owner: Option<&Id>) {
        if self.table().owner_of(area) != owner {
            self.tell(TableEvent::Claimed { area: area.clone(), owner: owner.cloned() });
        }
    }

    /// Changes a seat's track, stopping at its bounds, and says why. Nothing is told if that is no change.
    pub fn adjust(&mut self, track: &str, seat: &SeatId, by: i64, label: impl Into<String>) {
        let Some(spec) = self.table().tracks.get(track) else { return };
        let (was, (min, max)) = (self.table().track(track, seat), spec.bounds());
        let to = was.saturating_add(by).min(max).max(min);
        if to != was {
            let player = (!spec.shared).then(|| seat.clone());
            self.tell(TableEvent::Adjusted {
                track: track.into(),
                player,
                by: to - was,
                to,
                label: Some(label.into()),
            });
        }
    }

    pub fn begin_phase(&mut self, phase: &str, turn: u32) {
        self.tell(TableEvent::PhaseBegan { phase: phase.into(), turn });
    }

    /// Says whom the game waits for. Nothing is told if that is no change.
    pub fn wait_for(&mut self, players: impl IntoIterator<Item = SeatId>) {
        let players: Vec<SeatId> = players.into_iter().collect();
        if players != self.table().awaiting {
            self.tell(TableEvent::Awaited { players });
        }
    }

    pub fn end(&mut self, winners: Vec<SeatId>) {
        self.tell(TableEvent::Ended { winners });
    }
}

/// An audience of these holders. The moderator needs no place in it.
pub(crate) fn only<'a>(holders: impl IntoIterator<Item = &'a Id>) -> Audience {
    let mut seats: Vec<SeatId> =
        holders.into_iter().filter(|id| !Sender::RESERVED.contains(&id.as_str())).cloned().collect();
    seats.sort();
    seats.dedup();
    Some(seats)
}
