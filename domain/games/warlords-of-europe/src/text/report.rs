//! What a report says about the position, beyond what the table shows.

use std::collections::BTreeSet;

use ledger_engine::prelude::*;

use super::sentences;
use crate::Board;
use crate::model::{Battle, Private};
use crate::rules::board::Castle;
use crate::rules::war::battle::Side;

pub(crate) fn lines(board: &Board, own: Option<&Private>, names: &Names) -> Vec<String> {
    let mut lines: Vec<String> = board.table.seats.iter().map(|seat| standing_of(board, seat, names)).collect();
    if board.table.has_ended() {
        return lines;
    }
    lines.extend(board.state.claims.iter().map(|(seat, since)| claim(board, seat, since, names)));
    lines.extend(board.state.battle.iter().map(|battle| in_progress(board, battle, names)));
    lines.extend(board.state.asked.iter().map(|question| sentences::asked(question, names)));
    if let Some(Private { standing, .. }) = own {
        let fiefs = standing.special.iter().map(|(fief, orders)| (format!("at {}", names.area(fief)), orders));
        lines.extend(Standing::lines([(String::new(), &standing.general)].into_iter().chain(fiefs)));
    }
    let filed: BTreeSet<_> = own
        .iter()
        .flat_map(|own| &own.filed)
        .filter_map(|order| Some((order.filed_for(), sentences::filed(order, names)?)))
        .collect();
    lines.extend(filed.into_iter().map(|(_, order)| format!("You have filed an order to {order}.")));
    lines
}

/// A castle has no owner of its own on the table, so this is where a reader sees who is winning.
fn standing_of(board: &Board, seat: &SeatId, names: &Names) -> String {
    let castles = board.castles_of(seat).into_iter().map(|fief| {
        let state = if board.castle(&fief) == Some(Castle::Unfinished) { " (unfinished)" } else { "" };
        format!("{}{state}", names.area(&fief))
    });
    match &castles.collect::<Vec<_>>()[..] {
        _ if !board.is_in(seat) => format!("{} is out.", names.seat(seat)),
        [] => format!("{} has no castle.", names.seat(seat)),
        [castle] => format!("{} has a castle in {castle}.", names.seat(seat)),
        castles => format!("{} has castles in {}.", names.seat(seat), Names::join(castles)),
    }
}

fn claim(board: &Board, seat: &SeatId, since: &[SeatId], names: &Names) -> String {
    let mut to_answer = board.rivals(seat);
    to_answer.retain(|rival| !since.contains(rival));
    let check = match &to_answer[..] {
        [] => "the next check".into(),
        _ => format!("the first check after a turn for {}", names.seats(&to_answer)),
    };
    format!("{} claims victory, and wins if the claim stands at {check}.", names.seat(seat))
}

fn in_progress(board: &Board, battle: &Battle, names: &Names) -> String {
    let side = |seat: &SeatId, side| format!("{}’s {}", names.seat(seat), battle.force(board, side));
    let defence =
        battle.defender.as_ref().map_or(counted(battle.peasants, "peasant"), |seat| side(seat, Side::Defence));
    let (fief, attack) = (names.area(&battle.fief), side(&battle.attacker, Side::Attack));
    format!("The battle for {fief} is in round {}: {attack} against {defence}.", battle.round)
}
