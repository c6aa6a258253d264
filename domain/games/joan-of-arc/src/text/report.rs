//! What a report says about the position, beyond what the table shows.

use ledger_engine::prelude::*;

use super::sentences::filed;
use crate::Board;
use crate::model::{Combat, Private, Stance, Step, Walls};
use crate::rules::combat::reactions::USUAL_MARGIN;
use crate::rules::hand::Hand;

pub(crate) fn lines(board: &Board, own: Option<(&SeatId, &Private)>, names: &Names) -> Vec<String> {
    let mut lines = Vec::new();
    for (walls, heading) in [(Walls::Castle, "Castles"), (Walls::Fortress, "Fortresses")] {
        let towns = Names::join(board.built(walls).map(|(_, piece)| names.area(&piece.at)));
        lines.extend((!towns.is_empty()).then(|| format!("{heading}: {towns}.")));
    }
    if board.table.has_ended() {
        return lines;
    }
    let now = &board.state.this_turn;
    lines.extend(now.stance.map(|stance| format!("It is {}.", if stance == Stance::War { "war" } else { "peace" })));
    lines.extend(board.state.truce.then(|| "A truce makes the next turn peace.".to_owned()));
    let protected = now.protected.iter().filter(|seats| !seats.is_empty());
    lines.extend(
        protected.map(|seats| format!("With no yellow card, {} cannot be attacked this turn.", names.seats(seats))),
    );
    lines.extend(board.state.combat.iter().map(|combat| in_progress(board, combat, names)));
    if let Some((seat, private)) = own {
        let defence = Names::join(Hand::seen(board, seat, private).defence.iter().map(|card| names.card(card)));
        lines.extend((!defence.is_empty()).then(|| format!("Your defence hand is {defence}.")));
        lines.push(unasked(board, private));
        lines.extend(private.standing.lines(names));
        lines
            .extend((!private.filed.is_empty()).then(|| format!("You have on file {}.", filed(&private.filed, names))));
    }
    lines
}

/// The game never waits for a defence or an ally unless it is told to, which a new player would not guess.
fn unasked(board: &Board, private: &Private) -> String {
    let lead = if is_default(&private.standing) && private.pledges.is_empty() {
        "Your"
    } else {
        "Unless your orders say otherwise, your"
    };
    let margin = if board.reacts_from_hand() { format!(" by {USUAL_MARGIN} or less") } else { String::new() };
    format!(
        "{lead} towns defend themselves with your defence hand, and you join no other player’s battle. An Engineer \
         of yours answers the attacker’s. When you lose, Retreat is played for you, and Sign of God if you lose{margin}. \
         `standing defend ask` has you asked for each card, `standing defend influence 1` adds 1 to each defence, and a \
         pledge makes you an ally."
    )
}

fn in_progress(board: &Board, combat: &Combat, names: &Names) -> String {
    let step = match combat.step {
        Step::Piles => "the piles are being laid",
        Step::Appeal => "the appeal for allies is open",
        Step::SignOfGod => "the loser may play Sign of God",
        Step::Retreat => "the loser may play Retreat",
    };
    let (attacker, defender) = (names.seat(&combat.attacker), names.seat(&combat.defender));
    let totals = combat
        .totals
        .as_ref()
        .map(|it| format!(" The totals are {} for {attacker} and {} for {defender}.", it.attack, it.defence));
    format!("In {}, {attacker} against {defender}, {step}.{}", board.title(combat), totals.unwrap_or_default())
}
