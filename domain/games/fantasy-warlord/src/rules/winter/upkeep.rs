//! What winter costs an army: attrition and maintenance (FW-19, FW-20).

use std::collections::BTreeMap;

use ledger_engine::prelude::*;

use crate::model::{Cause, Force, Kind, MONEY};
use crate::rules::pieces;
use crate::{Board, Turn};

pub(crate) const ATTRITION_PERCENT: u32 = 20;

/// The hexes where a player has stands outside his cities and castles.
pub(crate) fn camps(board: &Board, seat: &SeatId) -> Vec<AreaId> {
    board.hexes_where(|hex| board.stands(seat, hex) > 0 && !board.is_quarters(seat, hex))
}

/// The stands that attrition would take now, by hex.
pub(crate) fn losses(board: &Board, seat: &SeatId) -> Vec<(AreaId, u32)> {
    let loss = |hex: AreaId| (hex.clone(), pieces::share(board.stands(seat, &hex), ATTRITION_PERCENT));
    camps(board, seat).into_iter().map(loss).filter(|(_, lost)| *lost > 0).collect()
}

pub(super) fn attrition(turn: &mut Turn) -> Verdict {
    let board = Board::of(turn);
    for seat in &board.state.by_slot() {
        for hex in camps(&board, seat) {
            pieces::lose_share(turn, seat, &hex, ATTRITION_PERCENT, Cause::Attrition)?;
        }
    }
    Ok(())
}

pub(crate) fn disband(turn: &mut Turn, seat: &SeatId, hex: &AreaId, pieces: Force) -> Verdict {
    turn.map.area(hex).map_err(|error| error.at("hex"))?;
    let present = Board::of(turn).party(seat, hex).force.clone();
    if pieces.is_empty() || !present.covers(&pieces) {
        let detail = format!("name some of what you have at {hex}, which is {present}");
        return Err(Rejection::rule("FW-20", "stands_not_there", detail).at("pieces"));
    }
    pieces::lose_force(turn, seat, hex, pieces.iter().collect(), Cause::Disbanded);
    Ok(())
}

/// What a player owes for all that he has on the mainland.
pub(crate) fn due(board: &Board, seat: &SeatId) -> i64 {
    let forces = board.parties_of(seat).filter(|(place, _)| board.is_land(place));
    forces
        .flat_map(|(_, party)| party.force.iter())
        .map(|(kind, count)| board.rules.upkeep(kind) * i64::from(count))
        .sum()
}

/// A player who is short disbands until he can pay: in his order of loss, the lowest hex first, and ships last.
pub(crate) fn pay(turn: &mut Turn, seat: &SeatId) -> Verdict {
    let board = Board::of(turn);
    let (mut due, money) = (due(&board, seat), board.money(seat));
    let mut unpaid: BTreeMap<&AreaId, Force> = BTreeMap::new();
    if due > money {
        let order = turn.private(seat)?.standing.general.losses().into_iter().chain(Kind::SHIPS);
        for (kind, cost) in order.map(|kind| (kind, board.rules.upkeep(kind))).filter(|(_, cost)| *cost > 0) {
            for (hex, party) in board.parties_of(seat).filter(|(place, _)| board.is_land(place)) {
                let count = (((due - money).max(0) + cost - 1) / cost).min(party.force.get(kind).into());
                unpaid.entry(hex).or_default().add(kind, count as u32);
                due -= count * cost;
            }
        }
    }
    unpaid.into_iter().for_each(|(hex, force)| pieces::lose_force(turn, seat, hex, force, Cause::Unpaid));
    turn.adjust(MONEY, seat, -due, "maintenance");
    Ok(())
}
