//! What a report says of the game, beyond the tiles and the resource points.

use ledger_engine::prelude::*;

use crate::Board;
use crate::model::{Private, units};

pub(crate) fn lines(board: &Board, own: Option<(&SeatId, &Private)>, names: &Names) -> Vec<String> {
    let mut lines = vec![format!("Round {} of {}.", board.table.turn, board.rules.rounds)];
    lines.extend(board.table.seats.iter().map(|seat| format!("{}: {}.", names.seat(seat), realm(board, seat))));
    if let Some(kind) = own.and_then(|(_, private)| private.auto_recruit.as_ref()) {
        lines.push(format!("Your standing order: recruit {kind}."));
    }
    lines
}

/// "dwarf army, buildings 9, income 4 RP, Attack +1 for dwarf units from brewery".
fn realm(board: &Board, seat: &SeatId) -> String {
    if board.is_out(seat) {
        return "out of the game".into();
    }
    let mut facts = Vec::from_iter(board.state.races.get(seat).map(|race| format!("{race} army")));
    facts.push(format!("buildings {}, income {} RP", board.buildings.of(seat).count(), board.income(seat)));
    for (kind, building) in &board.rules.buildings {
        for bonus in &building.bonuses {
            let value = bonus.with(board.count(seat, kind));
            if value > 0 && board.roster(seat).any(|(unit, spec)| bonus.units.includes(unit, spec)) {
                facts.push(format!("{} +{value} for {} from {kind}", bonus.roll.name(), units(&bonus.units)));
            }
        }
    }
    facts.extend(board.capital(seat).is_none().then(|| "no Stronghold, and out unless one is built (SH-G12)".into()));
    facts.join(", ")
}
