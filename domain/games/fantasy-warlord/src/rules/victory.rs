//! How the game ends (G-10).

use std::collections::BTreeMap;

use ledger_engine::prelude::*;

use super::board::MINE;
use crate::model::Event;
use crate::{Board, Turn};

pub(crate) fn scores(board: &Board) -> BTreeMap<SeatId, i64> {
    let victory = &board.rules.victory;
    let worth = |hex: &AreaId| {
        let buildings = board.city(hex).filter(|city| !city.revolted).map_or(0, |city| city.buildings);
        let (castles, mines) = (u32::from(board.castle(hex).is_some()), u32::from(board.has(hex, MINE)));
        i64::from(victory.castle * castles + victory.mine * mines + victory.building * buildings)
    };
    let mut scores: BTreeMap<_, _> = board.state.players.keys().map(|seat| (seat.clone(), 0)).collect();
    for (holder, hex) in board.hexes().filter_map(|hex| Some((board.holder(hex)?, hex))) {
        *scores.entry(holder.clone()).or_default() += worth(hex);
    }
    scores
}

pub(crate) fn holds_enough_homes(board: &Board, seat: &SeatId) -> bool {
    let held = board.rules.homes.iter().filter(|home| board.holds_castle(seat, home));
    held.count() >= board.rules.victory.home_castles as usize
}

/// Ends the game, if this fall does.
pub(super) fn ends_the_game(turn: &mut Turn) -> bool {
    let (board, rules) = (Board::of(turn), turn.rules);
    let mut winners = board.state.by_slot();
    if winners.iter().any(|seat| holds_enough_homes(&board, seat)) {
        winners.retain(|seat| holds_enough_homes(&board, seat));
    } else if board.state.year < rules.years {
        return false;
    }
    let scores = scores(&board);
    let winners = foremost(&winners, |seat| (scores[seat], board.money(seat)));
    turn.emit_own(Event::Scored { scores });
    turn.end(winners);
    true
}
