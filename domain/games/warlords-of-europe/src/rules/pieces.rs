//! Puts units, prisoners and castles on the table, moves them and takes them off. Nothing here judges an order.

use std::sync::Arc;

use ledger_engine::prelude::*;
use ledger_engine::table::Troops;

use super::board::{CASTLE, Castle, PRISONER, UNFINISHED};
use crate::model::{Force, Levy};
use crate::{Board, Turn};

fn troops<'a>(owner: &'a str, kind: &'a str) -> Troops<'a> {
    Troops { owner, kind, max_count: u32::MAX }
}

pub(crate) fn add_prisoner(turn: &mut Turn, seat: &SeatId, fief: &AreaId) {
    turn.add_troops(troops(seat, PRISONER), fief, 1);
}

pub(super) fn remove_prisoner(turn: &mut Turn, seat: &SeatId, fief: &AreaId) {
    turn.remove_troops(troops(seat, PRISONER), fief, 1);
}

pub(crate) fn add_units(turn: &mut Turn, seat: &SeatId, fief: &AreaId, units: Force) {
    units.iter().for_each(|(unit, count)| turn.add_troops(troops(seat, unit.kind()), fief, count));
}

pub(crate) fn remove_units(turn: &mut Turn, seat: &SeatId, fief: &AreaId, units: Force) {
    units.iter().for_each(|(unit, count)| turn.remove_troops(troops(seat, unit.kind()), fief, count));
}

pub(super) fn move_units(turn: &mut Turn, seat: &SeatId, from: &AreaId, to: &AreaId, units: Force) {
    units.iter().for_each(|(unit, count)| turn.move_troops(troops(seat, unit.kind()), from, to, count));
}

/// Puts a castle in a fief, or brings the one that is there to this state.
pub(crate) fn set_castle(turn: &mut Turn, fief: &AreaId, castle: Castle) {
    let token = (castle == Castle::Unfinished).then(|| true.into());
    let board = Board::of(turn);
    let here = board.table.open_pieces().filter(|(_, piece)| piece.kind == CASTLE && piece.at == *fief).last();
    match here.map(|(id, piece)| (id.clone(), piece.is(UNFINISHED))) {
        Some((_, has_token)) if has_token == token.is_some() => {}
        Some((id, _)) => turn.set_attribute(&id, UNFINISHED, token),
        None => {
            let attributes = Arc::new(token.into_iter().map(|token| (UNFINISHED.into(), token)).collect());
            turn.add_piece(Piece { attributes, ..Piece::new(CASTLE, None, fief) });
        }
    }
}

pub(super) fn add_levies(turn: &mut Turn, seat: &SeatId, levies: &[Levy]) {
    for levy in levies {
        levy.fief.iter().for_each(|fief| add_units(turn, seat, fief, levy.force()));
    }
}
