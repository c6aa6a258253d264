//! Judges the table's own commands.

mod cards;
mod counters;
mod decks;
mod dice;
mod pieces;
mod revision;
mod strength;

use super::{DecisionContext, TableCommand, TableEvent};
use crate::record::only;
use crate::{Actor, Rejection, SeatId, Verdict};
pub use dice::Consultation;
pub use strength::Amount;

impl DecisionContext {
    pub fn table_command(&mut self, command: TableCommand) -> Verdict {
        use TableCommand as C;
        match command {
            C::Roll { dice, times, label, secret } => self.roll_written(&dice, times, label, secret),
            C::Consult(order) => self.consultation(order).and_then(|it| self.consult(it)),
            C::Draw { deck, count, up_to, face_up } => self.draw_exactly(&deck, count, up_to, face_up, false),
            C::Deal { deck, count, up_to } => self.deal(&deck, count, up_to, false),
            C::Play { card, keep, face_down: true, purpose: None, remove: false } => self.play_face_down(&card, keep),
            C::Play { face_down: true, .. } => Err(Rejection::refused(
                "face_down",
                "a face-down card is not yet used or removed; `play` it again once it lies face up",
            )),
            C::Play { card, purpose, keep, remove, .. } => self.play_held(&card, purpose, keep, remove),
            C::TurnUp { card } => self.turn_up_own(&card),
            C::DiscardAtRandom { count, from } => self.discard_at_random(count, from),
            C::Return { card, deck, place, among } => self.return_card(&card, deck, place, among),
            C::Search { deck, card } => self.search(&deck, card),
            C::Shuffle { deck, into } => self.shuffle_in(deck, into),
            C::Set { track, to, player, label } => self.set_track(track, &to, player, label),
            C::Resign {} => self.resign(),
            C::Discard { card } => self.held(&card).map(|(holder, card)| self.discard(&holder, &card)),
            C::RemoveCard { card } => self.remove_card(&card),
            C::Retrieve { card } => self.retrieve(&card),
            C::Give { card, to } => self.give_held(&card, &to),
            C::Take { from, count } => self.take_at_random(&from, count),
            C::Show { cards, to } => self.show(&cards, to),
            C::Peek { deck, count } => self.peek(&deck, count),
            C::Reshuffle { deck } => self.reshuffle(deck),
            C::AddCards { deck, cards } => self.add_cards(deck, cards),
            C::Place { piece, kind, at, owner, count, attributes, secrets, secret, neutral } => self.place_new(
                &piece,
                super::Piece { kind, owner, at, count, attributes: attributes.into(), secrets, secret },
                neutral,
            ),
            C::Move { via, on_contact, .. } if !via.is_empty() || on_contact.is_some() => Err(Rejection::refused(
                "orders_not_held",
                "this move would run at once; `via` and `on contact` are for orders that are held",
            )),
            C::Move { piece, to, with, .. } => [piece].iter().chain(&with).try_for_each(|it| self.move_own(it, &to)),
            C::Change { piece, kind, owner, count, attributes, secrets } => {
                self.change_own(&piece, pieces::PieceChange { kind, owner, count, attributes, secrets })
            }
            C::Reveal { piece } => self.reveal(&piece),
            C::Remove { piece } => self.own_piece_in_private(&piece).map(|piece| self.remove(&piece)),
            C::Claim { area, owner, secret } => self.claim_for(&area, owner, secret),
            C::Mark { area, terrain, attributes } => self.mark(area, terrain, attributes),
            C::Adjust { track, by, player, label } => self.adjust_within_bounds(track, by, player, label),
            C::AddTrack { track, start, min, max, shared, secret } => {
                self.add_track(track, super::Track { start, min, max, shared, secret, boxes: Vec::new() })
            }
            C::Seal { round, text } => self.seal_round(round, text),
            C::Unseal { round } => self.unseal_round(&round),
            C::End { winners } => self.seats_named(&winners, "winners").map(|()| self.end(winners)),
            C::NextPhase { .. } | C::SetOrder { .. } | C::Await { .. } | C::TimeOut { .. } => Err(Rejection::refused(
                "not_an_override",
                "this ruleset keeps the phases and the turn order itself; to move the game on, send `time_out`",
            )),
        }
    }

    pub fn resign(&mut self) -> Verdict {
        let player = self.sender.seat().cloned();
        let player =
            player.ok_or_else(|| Rejection::refused("no_player", "it is a player who resigns; say who with `as`"))?;
        self.emit(TableEvent::Resigned { player });
        let (table, left) = (self.table(), self.table().playing().cloned().collect::<Vec<_>>());
        if left.iter().all(|seat| table.sides.side_of(seat) == table.sides.side_of(&left[0])) {
            self.end(left);
        }
        Ok(())
    }

    /// Whose cards the sender uses: their seat's, or the moderator's own.
    fn holder(&self) -> Actor {
        Actor::or_moderator(self.sender.seat())
    }

    /// Hides the command from all but its sender and these seats.
    pub fn keep_secret<'a>(&mut self, sharing_with: impl IntoIterator<Item = &'a SeatId>) {
        self.decided.command_audience = only(sharing_with.into_iter().map(Actor::from).chain([self.holder()]));
    }

    /// The seat that a command is for: the one named, or else the sender's. Only a moderator may name another.
    fn seat_for(&self, named: Option<SeatId>, field: &str) -> Verdict<Option<SeatId>> {
        let Some(named) = named else { return Ok(self.sender.seat().cloned()) };
        self.table().seat(&named).map_err(|error| error.at(field))?;
        if !self.sender.moderates() && self.sender.seat() != Some(&named) {
            let detail = format!("only {named} or a moderator can do this for {named}; leave out `{field}`");
            return Err(Rejection::forbidden("not_yours", detail).at(field));
        }
        Ok(Some(named))
    }

    /// Checks a list of seats.
    pub fn seats_named(&self, names: &[SeatId], field: &str) -> Verdict {
        names.iter().enumerate().try_for_each(|(index, name)| {
            let at = |error: Rejection| error.at(index).at(field);
            self.table().seat(name).map_err(at)?;
            match names[..index].contains(name) {
                true => Err(at(Rejection::refused("repeated_player", format!("{name} is listed twice")))),
                false => Ok(()),
            }
        })
    }
}
