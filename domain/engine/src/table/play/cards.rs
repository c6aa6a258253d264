//! Playing, passing and showing cards.

use crate::chance::Pile;
use crate::record::only;
use crate::table::{DecisionContext, Pool, TableEvent};
use crate::text::{listed, no_such};
use crate::{Actor, CardId, Id, Rejection, SeatId, Verdict};

impl DecisionContext {
    pub(super) fn play_held(&mut self, card: &CardId, purpose: Option<Id>, keep: bool, remove: bool) -> Verdict {
        if keep && remove {
            return Err(Rejection::malformed(
                "invalid_field",
                "a card cannot both stay and leave; give `keep` or `remove`",
            ));
        }
        let (player, card) = self.held(card)?;
        self.emit(TableEvent::Played { player, card: card.clone(), keep, on: None, purpose });
        if remove {
            self.emit(TableEvent::CardRemoved { player: None, card });
        }
        Ok(())
    }

    pub(super) fn play_face_down(&mut self, name: &CardId, keep: bool) -> Verdict {
        self.keep_secret([]);
        let player = self.holder();
        let hand = self.hand(&player)?;
        let card =
            self.table().cards.find(name, &hand.cards).ok_or_else(|| not_held(name, &hand.cards).at("card"))?.clone();
        self.emit(TableEvent::PlayedFaceDown { player: player.clone(), keep });
        self.emit_to(only([&player]), TableEvent::Laid { player, card });
        self.turn_up_together()
    }

    /// Once every player has a card face down that waits for the others, all those are turned up.
    pub fn turn_up_together(&mut self) -> Verdict {
        let waiting =
            |table: &crate::table::Table, seat: &str| table.cards.hand(seat).face_down.iter().position(|it| !it.keep);
        let seats: Vec<SeatId> = self.table().playing().cloned().collect();
        if seats.iter().all(|seat| waiting(self.table(), seat).is_some()) {
            seats.iter().try_for_each(|seat| self.look_at(seat))?;
            for seat in &seats {
                while let Some(index) = waiting(self.table(), seat) {
                    self.turn_up(&seat.into(), index);
                }
            }
        }
        Ok(())
    }

    pub(super) fn turn_up_own(&mut self, name: &CardId) -> Verdict {
        let player = self.holder();
        let laid: Vec<CardId> = self.hand(&player)?.face_down.iter().filter_map(|it| it.card.clone()).collect();
        let found = self.table().cards.find(name, &laid).and_then(|card| laid.iter().position(|it| it == card));
        let detail = || format!("among your face-down cards {}", no_such("card", name, &laid));
        let index = found.ok_or_else(|| Rejection::refused("card_not_held", detail()).at("card"))?;
        self.turn_up(&player, index);
        Ok(())
    }

    fn turn_up(&mut self, player: &Actor, index: usize) {
        let card =
            self.table().cards.hand(player).face_down[index].card.clone().expect("its owner's secrets are known");
        self.emit(TableEvent::TurnedUp { player: player.clone(), card, index: index as u32 });
    }

    pub(super) fn discard_at_random(&mut self, count: u32, from: Option<SeatId>) -> Verdict {
        from.iter().try_for_each(|seat| self.table().seat(seat).map(drop)).map_err(|error| error.at("from"))?;
        let player = from.map_or_else(|| self.holder(), |seat| Actor::from(&seat));
        let size = self.table().cards.hand(&player).size;
        if count > size {
            let detail = format!("{player} has {size} in hand; discard no more than that");
            return Err(Rejection::refused("not_enough_cards", detail).at("count"));
        }
        let hand = Pool::of(self.hand(&player)?.cards.clone());
        let cards = self.pick(&Pile::Hand(player.clone()), &player, hand, count as usize, &None)?;
        self.emit(TableEvent::DiscardedAtRandom { player, cards });
        Ok(())
    }

    pub(super) fn remove_card(&mut self, name: &CardId) -> Verdict {
        let (player, card) = match (self.held(name), self.discarded(name)) {
            (Ok((holder, card)), _) => (Some(holder), card),
            (Err(_), Ok(card)) if self.sender.moderates() => (None, card),
            (Err(error), _) => return Err(error),
        };
        self.emit(TableEvent::CardRemoved { player, card });
        Ok(())
    }

    pub(super) fn retrieve(&mut self, name: &CardId) -> Verdict {
        let card = self.discarded(name)?;
        self.may_use(&self.deck_of(&card), "card")?;
        self.emit(TableEvent::Retrieved { player: self.holder(), card });
        Ok(())
    }

    pub(super) fn give_held(&mut self, card: &CardId, to: &SeatId) -> Verdict {
        self.table().seat(to).map_err(|error| error.at("to"))?;
        let (from, card) = self.held(card)?;
        if from == *to {
            return Err(Rejection::refused(
                "same_player",
                format!("{to} holds that card already; name another player"),
            )
            .at("to"));
        }
        if self.table().cards.hand(&from).face_up.contains(&card) {
            self.emit(TableEvent::Passed { from, to: to.into(), cards: vec![card], at_random: false });
        } else {
            self.keep_secret(from.seat().into_iter().chain([to]));
            self.give(&from, to, vec![card]);
        }
        Ok(())
    }

    pub(super) fn take_at_random(&mut self, from: &SeatId, count: u32) -> Verdict {
        self.table().seat(from).map_err(|error| error.at("from"))?;
        let (to, size) = (self.holder(), self.table().cards.hand(from).size);
        if to == *from {
            return Err(Rejection::refused("same_player", "name another player to take from").at("from"));
        }
        if count > size {
            let detail = format!("{from} has {size} in hand; take no more than that");
            return Err(Rejection::refused("not_enough_cards", detail).at("count"));
        }
        let (hand, from) = (self.hand(from)?.cards.clone(), &Actor::from(from));
        let cards = self.pick(&Pile::Hand(from.clone()), &to, Pool::of(hand), count as usize, &only([from, &to]))?;
        self.pass(from, &to, cards, true);
        Ok(())
    }

    pub(super) fn show(&mut self, names: &[CardId], to: Option<Vec<SeatId>>) -> Verdict {
        let player = self.holder();
        if let Some(seats) = &to {
            self.seats_named(seats, "to")?;
            self.keep_secret(seats);
        }
        let mut hand = self.hand(&player)?.cards.clone();
        let mut cards = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let card = self
                .table()
                .cards
                .find(name, &hand)
                .ok_or_else(|| not_held(name, &hand).at(index).at("cards"))?
                .clone();
            hand.retain(|other| *other != card);
            cards.push(card);
        }
        let cards = if names.is_empty() { hand } else { cards };
        if cards.is_empty() {
            return Err(Rejection::refused("card_not_held", "there are no cards in this hand to show"));
        }
        let to = to.unwrap_or_else(|| self.table().seats.iter().filter(|seat| player != **seat).cloned().collect());
        self.emit(TableEvent::Showed { player: player.clone(), to, count: cards.len() as u32 });
        self.emit_to(self.decided.command_audience.clone(), TableEvent::Shown { player, cards });
        Ok(())
    }

    /// A card in the sender's hand or face up before them, with its holder. A moderator may name anyone's.
    pub(super) fn held(&self, name: &CardId) -> Verdict<(Actor, CardId)> {
        let (cards, holder) = (&self.table().cards, self.holder());
        let all_of = |holder: &str| Ok([&self.hand(holder)?.cards[..], &cards.hand(holder).face_up[..]].concat());
        let own: Vec<CardId> = all_of(&holder)?;
        if let Some(card) = cards.find(name, &own) {
            return Ok((holder, card.clone()));
        }
        if self.sender.seat().is_some() {
            return Err(not_held(name, &own).at("card"));
        }
        let mut found = Vec::new();
        for holder in self.table().seats.iter() {
            found.extend(cards.find(name, &all_of(holder)?).map(|card| (Actor::from(holder), card.clone())));
        }
        let detail = match found.len() {
            1 => return Ok(found.remove(0)),
            0 => format!("nobody holds a card `{name}`"),
            _ => format!("{} each hold a `{name}`; say whose with `as`", listed(found.iter().map(|found| &found.0))),
        };
        Err(Rejection::refused("card_not_held", detail).at("card"))
    }

    pub(super) fn discarded(&self, name: &CardId) -> Verdict<CardId> {
        let cards = &self.table().cards;
        let discards: Vec<CardId> = cards.decks().values().flat_map(|deck| deck.discards.iter().cloned()).collect();
        let found = cards.find(name, &discards).cloned();
        found.ok_or_else(|| Rejection::unknown("card_not_discarded", "discarded card", name, &discards).at("card"))
    }
}

/// The same words whether the card is in a deck, in another hand or in no game at all.
fn not_held(name: &str, held: &[CardId]) -> Rejection {
    Rejection::refused("card_not_held", format!("among your cards {}", no_such("card", name, held)))
}
