//! Drawing from decks, looking into them, and putting cards into them.

use std::collections::BTreeSet;

use crate::record::only;
use crate::table::{CardSpec, Cards, DecisionContext, Depth, TableEvent};
use crate::{Actor, CardId, DeckId, Id, Rejection, Verdict};

impl DecisionContext {
    /// Draws all of `count` or nothing. With `reshuffling`, the discards count as cards to be had.
    pub fn draw_exactly(
        &mut self,
        deck: &DeckId,
        count: u32,
        up_to: Option<u32>,
        face_up: bool,
        reshuffling: bool,
    ) -> Verdict {
        self.may_use(deck, "deck")?;
        let count = up_to.map_or(Ok(count), |target| self.short_of(target, deck, &self.holder()))?;
        self.check_room(deck, if face_up { 0 } else { count })?;
        self.has_cards(deck, count, reshuffling)?;
        self.draw(deck, self.holder(), count, face_up).map(drop)
    }

    pub(super) fn peek(&mut self, deck: &DeckId, count: u32) -> Verdict {
        self.may_use(deck, "deck")?;
        self.has_cards(deck, count, false)?;
        let player = self.holder();
        let cards = self.top_of(deck, &player, count, &only([&player]))?;
        self.emit(TableEvent::Peeked { deck: deck.clone(), player: player.clone(), count });
        self.emit_to(only([&player]), TableEvent::Pinned { deck: deck.clone(), player, cards });
        Ok(())
    }

    fn has_cards(&self, id: &DeckId, count: u32, reshuffling: bool) -> Verdict {
        let deck = self.table().cards.deck(id).map_err(|error| error.at("deck"))?;
        let (left, discards) = (deck.remaining, deck.discards.len() as u32);
        if count > left + if reshuffling { discards } else { 0 } {
            let detail =
                format!("`{id}` has {left} left, and {discards} in its discards; ask for fewer, or `reshuffle`");
            return Err(Rejection::refused("not_enough_cards", detail).at("count"));
        }
        Ok(())
    }

    pub(super) fn reshuffle(&mut self, deck: DeckId) -> Verdict {
        self.may_use(&deck, "deck")?;
        self.emit(TableEvent::Reshuffled { deck });
        Ok(())
    }

    pub(super) fn add_cards(&mut self, deck: DeckId, cards: Vec<CardSpec>) -> Verdict {
        let known = &self.table().cards;
        if cards.is_empty() {
            return Err(Rejection::malformed("invalid_field", "give at least one card").at("cards"));
        }
        if known.count() + cards.iter().map(|card| card.copies as usize).sum::<usize>() > Cards::MAX {
            let detail = format!("a campaign has at most {} cards", Cards::MAX);
            return Err(Rejection::refused("too_many_cards", detail).at("cards"));
        }
        let mut added = BTreeSet::new();
        for (index, card) in cards.iter().enumerate() {
            let at = |error: Rejection| error.at("id").at(index).at("cards");
            for id in card.ids().into_iter().chain((card.copies > 1).then(|| card.id.clone())) {
                Id::parse(&id).map_err(|detail| at(Rejection::malformed("invalid_field", detail)))?;
                if known.card(&id).is_some() || known.kinds().contains_key(&id) || !added.insert(id.clone()) {
                    return Err(at(Rejection::conflict(
                        "card_taken",
                        format!("there is already a card `{id}`; choose another id"),
                    )));
                }
            }
        }
        self.emit(TableEvent::CardsAdded { deck, cards });
        Ok(())
    }

    /// Checks that there is such a deck, and that it is not another's.
    pub(super) fn may_use(&self, deck: &DeckId, field: &str) -> Verdict {
        self.table().cards.deck(deck).map_err(|error| error.at(field))?;
        let scenario = &self.setting().scenario;
        match scenario.decks.get(deck).and_then(|deck| deck.owner.as_ref()) {
            Some(owner) if self.sender.seat().is_some_and(|seat| !scenario.may_use(deck, seat)) => {
                Err(Rejection::forbidden("not_yours", format!("the deck `{deck}` is {owner}'s")).at(field))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn deck_of(&self, card: &CardId) -> DeckId {
        self.table().cards.card(card).expect("a card that lies somewhere has a deck").deck.clone()
    }

    fn hand_size(&self, deck: &DeckId) -> Option<u32> {
        self.setting().scenario.decks.get(deck)?.hand_size
    }

    /// How many of a deck's cards a hand needs to have `target` of them.
    fn short_of(&self, target: u32, deck: &DeckId, holder: &str) -> Verdict<u32> {
        let held = self.hand(holder)?.cards.iter().filter(|card| self.deck_of(card) == *deck);
        Ok(target.saturating_sub(held.count() as u32))
    }

    fn check_room(&self, deck: &DeckId, count: u32) -> Verdict {
        let Some((most, seat)) = self.hand_size(deck).zip(self.sender.seat()) else { return Ok(()) };
        match self.short_of(most, deck, seat)? {
            room if count <= room => Ok(()),
            room => {
                let detail = format!("a hand holds at most {most} cards of `{deck}`, so you have room for {room}");
                Err(Rejection::refused("hand_full", detail))
            }
        }
    }

    /// Nobody is dealt past the deck's hand size.
    pub fn deal(&mut self, deck: &DeckId, count: u32, up_to: Option<u32>, reshuffling: bool) -> Verdict {
        self.may_use(deck, "deck")?;
        let mut shares = Vec::new();
        for seat in self.table().playing().filter(|seat| self.setting().scenario.may_use(deck, seat)) {
            let room = up_to.into_iter().chain(self.hand_size(deck)).min().map(|most| self.short_of(most, deck, seat));
            shares.push((seat.clone(), room.transpose()?.unwrap_or(count).min(up_to.unwrap_or(count))));
        }
        self.has_cards(deck, shares.iter().fold(0, |sum: u32, (_, share)| sum.saturating_add(*share)), reshuffling)?;
        shares.iter().try_for_each(|(seat, share)| self.draw(deck, seat, *share, false).map(drop))
    }

    pub(super) fn return_card(
        &mut self,
        name: &CardId,
        named: Option<DeckId>,
        place: Depth,
        among: Option<u32>,
    ) -> Verdict {
        let (player, card) = match (self.held(name), self.discarded(name)) {
            (Ok((holder, card)), _) => (Some(holder), card),
            (Err(error), Ok(card)) if error.halt().is_none() => (None, card),
            (Err(error), _) => return Err(error),
        };
        let deck = self.deck_of(&card);
        if let Some(named) = named.filter(|named| *named != deck) {
            self.table().cards.deck(&named).map_err(|error| error.at("deck"))?;
            let detail = format!("`{name}` belongs to the deck `{deck}`, and goes back to no other");
            return Err(Rejection::refused("other_deck", detail).at("deck"));
        }
        if player.is_none() {
            self.may_use(&deck, "card")?;
        }
        let pile = self.table().cards.deck(&deck)?;
        let unpinned = pile.remaining - pile.pinned + 1;
        let place = if among.is_some() { Depth::Lower } else { place };
        let among =
            (place == Depth::Lower).then(|| among.unwrap_or((pile.remaining + 1).div_ceil(2)).clamp(1, unpinned));
        let is_open = player.as_ref().is_none_or(|it| self.table().cards.hand(it).face_up.contains(&card));
        if !is_open {
            self.keep_secret(player.iter().filter_map(Actor::seat));
        }
        let shown = is_open.then(|| card.clone());
        self.emit(TableEvent::Returned { deck: deck.clone(), player: player.clone(), card: shown, place, among });
        self.emit_to(only(&player).filter(|_| !is_open), TableEvent::PutBack { deck, player, card, place, among });
        Ok(())
    }

    /// Whether the card is there is a secret, so a search is on record either way.
    pub(super) fn search(&mut self, deck: &DeckId, wanted: Option<CardId>) -> Verdict {
        self.may_use(deck, "deck")?;
        self.keep_secret([]);
        let known = &self.table().cards;
        if let Some(name) =
            wanted.as_ref().filter(|it| known.card(it).or(known.kinds().get(*it)).is_none_or(|it| it.deck != *deck))
        {
            let own = known.kinds().values().filter(|card| card.deck == *deck).map(|card| &card.kind);
            return Err(Rejection::unknown("unknown_card", "card of that deck", name, own).at("card"));
        }
        self.check_room(deck, wanted.is_some().into())?;
        self.look_at(&Actor::Moderator)?;
        let (player, cards) = (self.holder(), known.deck(deck)?.contents());
        let card = wanted.and_then(|name| known.find(&name, &cards).cloned());
        self.emit(TableEvent::Searched { deck: deck.clone(), player: player.clone(), took: card.is_some() });
        self.emit_to(only([&player]), TableEvent::Found { deck: deck.clone(), player, cards, card });
        Ok(())
    }

    pub(super) fn shuffle_in(&mut self, deck: DeckId, into: DeckId) -> Verdict {
        self.may_use(&deck, "deck")?;
        self.may_use(&into, "into")?;
        if deck == into {
            return Err(Rejection::refused(
                "same_deck",
                format!("to shuffle its own discards back, write `reshuffle {deck}`"),
            )
            .at("into"));
        }
        if self.table().cards.kinds().values().all(|card| card.deck != deck) {
            return Err(Rejection::refused(
                "empty_deck",
                format!("`{deck}` has been shuffled into another deck already"),
            )
            .at("deck"));
        }
        self.emit(TableEvent::ShuffledIn { deck, into });
        Ok(())
    }
}
