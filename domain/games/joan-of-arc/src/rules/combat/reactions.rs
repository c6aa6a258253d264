//! What the loser may play once a combat has a result: Sign of God, and then Retreat (JA-18 to JA-21).

use ledger_engine::prelude::*;

use crate::model::{Answer, Combat, Event, Orders, Reaction, ReactionTiming, Step};
use crate::rules::combat;
use crate::rules::hand::Red;
use crate::{Awaited, BATTLE_DECK, Board, FOREIGN, Turn};

/// By default, a Sign of God is played when losing by no more than this.
pub(crate) const USUAL_MARGIN: u32 = 3;

impl Combat {
    /// The red card that the loser may play at this step.
    pub(crate) fn reaction(&self) -> Red {
        if self.step == Step::SignOfGod { Red::SignOfGod } else { Red::Retreat }
    }
}

impl Board<'_> {
    /// Whether the loser might react, as far as everyone can tell.
    fn might_react(&self, combat: &Combat, loser: &SeatId) -> bool {
        let is_sealed = combat.reaction().among(combat.cards_of(loser), &self.table.cards).is_some();
        let may_hold = self.reacts_from_hand() && self.table.cards.hand(loser).size > 0;
        let has_use = match combat.step {
            Step::SignOfGod => !combat.signs.contains(loser),
            _ => !self.savable(combat, loser).is_empty(),
        };
        loser != FOREIGN && has_use && (is_sealed || may_hold)
    }

    pub(crate) fn reacts_from_hand(&self) -> bool {
        self.readings.reaction_timing == ReactionTiming::AfterResult
    }

    /// The loser's red card: in their pile or, if the reading allows, in their hand.
    pub(crate) fn reaction_card(&self, combat: &Combat, loser: &SeatId, red: Red) -> Option<CardId> {
        let cards = &self.table.cards;
        let held = red.among(&cards.hand(loser).cards, cards).filter(|_| self.reacts_from_hand());
        red.among(combat.cards_of(loser), cards).or(held).cloned()
    }

    /// The yellow cards of the loser's pile, from the lowest to the highest. A moderator may have moved some on.
    pub(crate) fn savable(&self, combat: &Combat, loser: &SeatId) -> Vec<CardId> {
        let mut yellow = self.yellow_among(combat.cards_of(loser));
        yellow.retain(|card| self.table.cards.deck(BATTLE_DECK).is_ok_and(|deck| deck.discards.contains(card)));
        yellow.sort_by_key(|card| self.value(card));
        yellow
    }
}

pub(crate) fn step(turn: &mut Turn, combat: &Combat) -> Awaited {
    let Some(loser) = combat.loser().filter(|loser| Board::of(turn).might_react(combat, loser)) else {
        return pass(turn, combat).map(|()| Vec::new());
    };
    let orders = turn.private(loser)?.standing.in_combat(combat, loser);
    if answer_of(&orders, combat) == Some(Answer::Ask) {
        return Ok(vec![loser.clone()]);
    }
    follow_orders(turn, combat, loser, &orders).map(|()| Vec::new())
}

pub(crate) fn absent(turn: &mut Turn, combat: &Combat, loser: &SeatId) -> Verdict {
    let orders = turn.private(loser)?.standing.in_combat(combat, loser);
    turn.wait_for([]);
    follow_orders(turn, combat, loser, &orders)
}

fn answer_of(orders: &Orders, combat: &Combat) -> Option<Answer> {
    if combat.step == Step::SignOfGod { orders.sign_of_god } else { orders.retreat }
}

fn follow_orders(turn: &mut Turn, combat: &Combat, loser: &SeatId, orders: &Orders) -> Verdict {
    let board = Board::of(turn);
    let card = board.reaction_card(combat, loser, combat.reaction());
    let card = card.filter(|_| answer_of(orders, combat) != Some(Answer::No));
    let gap = combat.totals.as_ref().map_or(0, |totals| totals.attack.abs_diff(totals.defence));
    // A sealed card is lost anyway, so by default it is always played.
    let margin = orders.sign_margin.unwrap_or(if board.reacts_from_hand() { USUAL_MARGIN } else { u32::MAX });
    match (card, combat.step, board.savable(combat, loser).pop()) {
        (Some(card), Step::SignOfGod, _) if gap <= margin.into() => sign_of_god(turn, combat, loser, &card),
        (Some(card), Step::Retreat, Some(highest)) => retreat(turn, combat, loser, &card, highest),
        _ => pass(turn, combat),
    }
}

pub(crate) fn react(turn: &mut Turn, seat: &SeatId, with: Reaction, save: Option<&CardId>) -> Verdict {
    let Some(combat) = turn.state().combat.clone().filter(|combat| combat.loser() == Some(seat)) else {
        let detail = "only the loser reacts, once a combat has a result; to be asked, send `standing sign_of_god ask \
                      retreat ask`";
        return Err(Rejection::rule("JA-18", "no_reaction_due", detail));
    };
    turn.look_at(seat)?;
    // The attacker may be awaited next for something else, which then starts afresh.
    turn.wait_for([]);
    let board = Board::of(turn);
    let held = |red: Red| {
        let place = if board.reacts_from_hand() { "hand" } else { "pile" };
        let detail = format!("there is no `{}` in your {place}; send `react pass`", red.id());
        board
            .reaction_card(&combat, seat, red)
            .ok_or_else(|| Rejection::rule("JA-18", "card_not_held", detail).at("with"))
    };
    match with {
        Reaction::Pass => pass(turn, &combat),
        Reaction::SignOfGod if combat.step != Step::SignOfGod => {
            let detail = "the result is final, and a side plays one Sign of God at most; send `react retreat` or pass";
            Err(Rejection::rule("JA-G12", "result_is_final", detail).at("with"))
        }
        Reaction::SignOfGod => {
            let card = held(Red::SignOfGod)?;
            sign_of_god(turn, &combat, seat, &card)
        }
        Reaction::Retreat => {
            let (card, saved) = (held(Red::Retreat)?, card_to_save(&board, &combat, seat, save)?);
            retreat(turn, &combat, seat, &card, saved)
        }
    }
}

fn card_to_save(board: &Board, combat: &Combat, loser: &SeatId, named: Option<&CardId>) -> Verdict<CardId> {
    let mut savable = board.savable(combat, loser);
    let choices = board.card_names(&savable);
    if let Some(name) = named {
        savable = board.pick(std::slice::from_ref(name), &savable, "JA-20").unwrap_or_default();
    }
    let detail = format!("a Retreat saves a yellow card of your own pile: {choices}");
    savable.pop().ok_or_else(|| Rejection::rule("JA-20", "card_not_in_pile", detail).at("save"))
}

fn pass(turn: &mut Turn, combat: &Combat) -> Verdict {
    if combat.step == Step::Retreat {
        return combat::settle(turn, combat);
    }
    turn.emit_own(Event::ResultStood {});
    Ok(())
}

/// JA-19: both dice are rolled again.
fn sign_of_god(turn: &mut Turn, combat: &Combat, loser: &SeatId, card: &CardId) -> Verdict {
    spend(turn, combat, loser, card);
    turn.emit_own(Event::SignOfGodPlayed { player: loser.clone() });
    combat::roll_dice(turn)
}

/// JA-20 and JA-21: the Retreat is discarded in place of a yellow card, which returns to the hand.
fn retreat(turn: &mut Turn, combat: &Combat, loser: &SeatId, card: &CardId, saved: CardId) -> Verdict {
    spend(turn, combat, loser, card);
    turn.emit_own(Event::Retreated { player: loser.clone(), card: saved.clone() });
    turn.emit(TableEvent::Retrieved { player: loser.into(), card: saved });
    combat::settle(turn, combat)
}

/// A card that was sealed has been discarded with its pile.
fn spend(turn: &mut Turn, combat: &Combat, loser: &SeatId, card: &CardId) {
    if !combat.cards_of(loser).contains(card) {
        turn.play(loser, card);
    }
}
