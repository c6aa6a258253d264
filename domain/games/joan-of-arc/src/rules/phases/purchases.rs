//! JA-G5: buying cards, castles and fortresses, and then dividing the hand.

use ledger_engine::prelude::*;

use crate::model::{Arranging, Event, Walls};
use crate::rules::combat::attack;
use crate::rules::flow::Phase;
use crate::rules::hand::Hand;
use crate::{Awaited, BATTLE_DECK, Board, GOLD, Turn};

const RULE: &str = "JA-G5";

pub(crate) fn buy(
    turn: &mut Turn,
    seat: &SeatId,
    cards: u32,
    castle: Option<&AreaId>,
    fortresses: &[AreaId],
) -> Verdict {
    let cost = Board::of(turn).cost(seat, cards, castle, fortresses)?;
    turn.emit_own(Event::Bought {
        player: seat.clone(),
        cards,
        castle: castle.cloned(),
        fortresses: fortresses.to_vec(),
    });
    turn.adjust(GOLD, seat, -cost, "purchases");
    castle.into_iter().for_each(|town| build(turn, town, Walls::Castle));
    fortresses.iter().for_each(|town| build(turn, town, Walls::Fortress));
    turn.draw(&BATTLE_DECK.into(), seat, cards, false).map(drop)
}

/// A fortress takes its castle's place. Neither has an owner, as they stay with the town (JA-G10).
pub(crate) fn build(turn: &mut Turn, town: &AreaId, walls: Walls) {
    let castles = Board::of(turn).built(Walls::Castle).filter(|(_, piece)| piece.at == *town);
    let replaced: Vec<PieceId> = castles.map(|(id, _)| id.clone()).collect();
    replaced.iter().for_each(|castle| turn.remove(castle));
    turn.add_piece(Piece::new(walls.name(), None, town));
}

impl Board<'_> {
    /// Judges a purchase, and gives its price.
    pub(crate) fn cost(
        &self,
        seat: &SeatId,
        cards: u32,
        castle: Option<&AreaId>,
        fortresses: &[AreaId],
    ) -> Verdict<i64> {
        castle.map(|town| self.may_build_castle(seat, town)).transpose().map_err(|error| error.at("castle"))?;
        for (index, town) in fortresses.iter().enumerate() {
            self.may_build_fortress(seat, town, &fortresses[..index])
                .map_err(|error| error.at(index).at("fortresses"))?;
        }
        let deck = self.table.cards.deck(BATTLE_DECK)?;
        let for_sale = deck.remaining as usize + deck.discards.len();
        if cards as usize > for_sale {
            let detail = format!("the deck and its discards hold {for_sale} cards; buy no more than that");
            return Err(Rejection::rule("JA-G4", "not_enough_cards", detail).at("cards"));
        }
        let prices = self.rules.prices_for(self.table.seats.len());
        let cost = i64::from(cards) * i64::from(prices.card)
            + castle.map_or(0, |_| i64::from(prices.castle))
            + fortresses.len() as i64 * i64::from(prices.fortress);
        let gold = self.table.track(GOLD, seat);
        if cost > gold.max(0) {
            let detail = format!(
                "that costs {cost} gold and you have {gold}; a card costs {}, a castle {} and a fortress {}",
                prices.card, prices.castle, prices.fortress
            );
            return Err(Rejection::rule(RULE, "not_enough_gold", detail));
        }
        Ok(cost)
    }

    fn may_build_castle(&self, seat: &SeatId, town: &AreaId) -> Verdict {
        self.own_town(seat, town, RULE)?;
        let walls = self.walls(town);
        if walls != Walls::Garrison {
            let detail = format!("{} has a {} already; choose a town without one", self.name(town), walls.name());
            return Err(Rejection::rule(RULE, "already_fortified", detail));
        }
        if self.built(Walls::Castle).chain(self.built(Walls::Fortress)).count() >= self.rules.stock.castles as usize {
            return Err(Rejection::rule(RULE, "out_of_stock", "every castle is in use; buy cards or a fortress"));
        }
        Ok(())
    }

    fn may_build_fortress(&self, seat: &SeatId, town: &AreaId, earlier: &[AreaId]) -> Verdict {
        self.own_town(seat, town, RULE)?;
        if self.walls(town) != Walls::Castle || earlier.contains(town) {
            let mut castles = self.towns_of(seat);
            castles.retain(|town| self.walls(town) == Walls::Castle && !earlier.contains(town));
            let detail = format!("a fortress needs a castle of an earlier turn; yours are: {}", self.names(castles));
            return Err(Rejection::rule(RULE, "no_castle", detail));
        }
        if self.built(Walls::Fortress).count() + earlier.len() >= self.rules.stock.fortresses as usize {
            return Err(Rejection::rule(RULE, "out_of_stock", "no fortress is left for it; buy cards or a castle"));
        }
        Ok(())
    }

    /// How many cards a player holds over the limit.
    pub(super) fn surplus(&self, seat: &SeatId) -> usize {
        self.table.cards.hand(seat).size.saturating_sub(self.rules.hand_limit) as usize
    }

    /// The lowest yellow cards go first, and then red ones alphabetically.
    pub(crate) fn usual_discards(&self, seat: &SeatId, hand: &Hand) -> Vec<CardId> {
        hand.yellow(self).into_iter().chain(hand.red.iter().cloned()).take(self.surplus(seat)).collect()
    }
}

pub(crate) fn arrange(turn: &mut Turn, seat: &SeatId, discard: &[CardId], defence: &[CardId]) -> Verdict {
    let board = Board::of(turn);
    if board.phase() != Some(Phase::Purchases) {
        let detail = "hands are divided after the vote, before the last `buy`, and then stay fixed; with \
                      `standing arrange ask`, the game waits for you to do it";
        return Err(Rejection::rule(RULE, "wrong_phase", detail));
    }
    let (limit, surplus) = (board.rules.hand_limit, board.surplus(seat));
    if discard.len() > surplus {
        let detail = format!("cards are discarded only down to {limit}; discard at most {surplus}");
        return Err(Rejection::rule(RULE, "too_many_discards", detail).at("discard"));
    }
    let mut held = Hand::of(turn, seat)?.attack_first();
    let discards = board.pick(discard, &held, RULE).map_err(|error| error.at("discard"))?;
    held.retain(|card| !discards.contains(card));
    let defence = board.pick(defence, &board.yellow_among(&held), RULE).map_err(|error| error.at("defence"))?;
    discards.iter().for_each(|card| turn.discard(seat, card));
    divide(turn, seat, defence);
    Ok(())
}

/// The lowest yellow card that is kept forms the defence hand.
pub(crate) fn arrange_as_usual(turn: &mut Turn, seat: &SeatId) -> Verdict {
    discard_surplus(turn, seat)?;
    let lowest = Hand::of(turn, seat)?.yellow(&Board::of(turn)).into_iter().take(1).collect();
    divide(turn, seat, lowest);
    Ok(())
}

fn discard_surplus(turn: &mut Turn, seat: &SeatId) -> Verdict {
    let discards = Board::of(turn).usual_discards(seat, &Hand::of(turn, seat)?);
    discards.iter().for_each(|card| turn.discard(seat, card));
    Ok(())
}

fn divide(turn: &mut Turn, seat: &SeatId, defence: Vec<CardId>) {
    turn.seal(
        seat,
        Event::Arranged { player: seat.clone() },
        Event::DefenceChosen { player: seat.clone(), cards: defence },
    );
}

/// Once all have bought: waits for those who asked to arrange their own hands, and arranges the rest.
pub(crate) fn close(turn: &mut Turn) -> Awaited {
    let (order, arranged) = (turn.table().order.clone(), turn.state().this_turn.arranged.clone());
    let mut asked = Vec::new();
    for seat in order.iter().filter(|seat| !arranged.contains(*seat)) {
        if turn.private(seat)?.standing.general().arrange == Some(Arranging::Ask) {
            asked.push(seat.clone());
        }
    }
    if asked.is_empty() {
        for seat in &order {
            if arranged.contains(seat) { discard_surplus(turn, seat)? } else { arrange_as_usual(turn, seat)? }
        }
        Phase::PlayerOrder.begin(turn);
        attack::review_protection(turn)?;
    }
    Ok(asked)
}
