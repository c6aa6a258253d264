//! Set-up, the order of turns, income and victory.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;

use super::recruiting;
use crate::model::Event;
use crate::{ACTIONS, Board, RP, Turn};

/// SH-G1, SH-G14: each player takes the next army.
pub(crate) fn set_up(turn: &mut Turn) {
    let seats = turn.table().seats.clone();
    for (seat, (_, army)) in seats.iter().zip(turn.rules.armies_for(seats.len())) {
        turn.emit_own(Event::ArmyRaised { player: seat.clone(), race: army.race.clone() });
        turn.adjust(RP, seat, army.extra_rp.into(), "a head start");
        for (kind, hex) in army.tiles.iter().flat_map(|(kind, hexes)| hexes.iter().map(move |hex| (kind, hex))) {
            turn.add_piece(Piece::new(kind.clone(), Some(seat), hex));
        }
    }
}

pub(crate) fn end_turn(turn: &mut Turn, seat: &SeatId) -> Verdict {
    Board::of(turn).check_turn(seat)?;
    recruiting::follow_standing(turn, seat)?;
    turn.emit_own(Event::TurnEnded { player: seat.clone() });
    eliminate_if_without_capital(turn, seat);
    Ok(())
}

/// SH-G12: the player's units are removed, and their buildings stay.
pub(super) fn eliminate_if_without_capital(turn: &mut Turn, seat: &SeatId) {
    let board = Board::of(turn);
    if board.capital(seat).is_some() || board.is_out(seat) {
        return;
    }
    let units: Vec<PieceId> = board.units.of(seat).map(|unit| unit.id.clone()).collect();
    turn.emit_own(Event::Eliminated { player: seat.clone() });
    units.iter().for_each(|unit| turn.remove(unit));
}

pub(crate) fn advance(turn: &mut Turn) {
    let (seats, state, round) = (turn.table().seats.clone(), turn.state(), turn.table().turn);
    let remaining: Vec<SeatId> = seats.iter().filter(|seat| !state.out.contains(seat)).cloned().collect();
    if remaining.len() < 2 {
        return turn.end(remaining);
    }
    if state.in_progress {
        return;
    }
    let mut later = seats.iter().skip_while(|seat| Some(*seat) != state.player.as_ref()).skip(1);
    match later.find(|seat| remaining.contains(seat)) {
        Some(seat) => begin_turn(turn, seat, round),
        None if round >= turn.rules.rounds => score(turn, &remaining),
        None => begin_turn(turn, &remaining[0], round + 1),
    }
}

/// SH-G4: Income (SH-18, SH-22), and then Actions.
fn begin_turn(turn: &mut Turn, seat: &SeatId, round: u32) {
    turn.emit_own(Event::TurnBegan { player: seat.clone(), round });
    let board = Board::of(turn);
    let yielding = turn.rules.buildings.iter().filter(|(_, spec)| spec.yields > 0);
    let counted = yielding.map(|(kind, _)| (kind, board.count(seat, kind))).filter(|(_, count)| *count > 0);
    let sources: Vec<String> = counted.map(|(kind, count)| format!("{kind} ×{count}")).collect();
    let income = board.income(seat);
    turn.adjust(RP, seat, income, format!("income from {}", sources.join(", ")));
    turn.begin_phase(ACTIONS, round);
    turn.wait_for([seat.clone()]);
}

/// SH-G12: most buildings win, then most resource points. Those still level draw.
fn score(turn: &mut Turn, remaining: &[SeatId]) {
    let board = Board::of(turn);
    let buildings: BTreeMap<SeatId, u32> = remaining.iter().map(|seat| (seat.clone(), board.score(seat))).collect();
    let rp: BTreeMap<SeatId, i64> = remaining.iter().map(|seat| (seat.clone(), board.rp(seat))).collect();
    let winners = foremost(remaining, |seat| (buildings[seat], rp[seat]));
    turn.emit_own(Event::Scored { buildings, rp });
    turn.end(winners);
}
