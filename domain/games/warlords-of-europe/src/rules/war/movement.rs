//! Attack moves (WE-8 to WE-10) and reserve moves (WE-33).

use ledger_engine::prelude::*;

use crate::model::{Event, Force, Garrison, March, Phase, ReserveMove, Unit};
use crate::rules::{flow, pieces};
use crate::{Board, Turn};

impl Board<'_> {
    /// Those of a seat's units in a fief that have not had their move this turn.
    pub(crate) fn unmoved(&self, fief: &AreaId, present: Force) -> Force {
        present - self.state.this_turn.moved.get(fief).copied().unwrap_or_default()
    }

    /// How many links these units may move together in a phase.
    pub(crate) fn range(&self, units: Force, phase: Phase) -> u32 {
        if phase == Phase::Reserves && self.readings.reserve_move == ReserveMove::Unlimited {
            u32::MAX
        } else if units.warlord > 0 || units.iter().all(|(unit, _)| unit.is_mounted()) {
            // WE-9 and WE-10: knights and warlords ride, and a warlord carries anyone.
            2
        } else {
            1
        }
    }

    /// Each fief within `links` of `from` by way of the seat's own fiefs, with the fiefs entered to reach it.
    pub(crate) fn routes(&self, seat: &SeatId, from: &AreaId, links: u32) -> Vec<(AreaId, Vec<AreaId>)> {
        self.map.paths(from, links, |here, _| self.owns(seat, here)).into_iter().collect()
    }
}

/// WE-8: an attack move ends in a fief that is not friendly.
pub(crate) fn attack(turn: &mut Turn, seat: &SeatId, march: March) -> Verdict {
    let board = Board::of(turn);
    flow::check_turn(&board, seat)?;
    if board.phase_of(seat) != Some(Phase::Attacks) {
        return Err(board.not_now("WE-6", "attacks come before battles and reserve moves"));
    }
    if board.owns(seat, &march.to) {
        let detail = format!("{} is yours; attack another fief, or move there with `reserve` afterwards", march.to);
        return Err(Rejection::rule("WE-8", "friendly_fief", detail).at("to"));
    }
    let march = judge(&board, seat, march, Phase::Attacks)?;

    turn.emit_own(Event::Attacked { player: seat.clone(), march: march.clone() });
    carry_out(turn, seat, &march);
    Ok(())
}

/// WE-33: after the battles, units that did not attack may move among friendly fiefs.
pub(crate) fn reserve(turn: &mut Turn, seat: &SeatId, march: March) -> Verdict {
    let board = Board::of(turn);
    flow::check_turn(&board, seat)?;
    let battles = board.battles(seat);
    if !battles.is_empty() {
        let detail = format!("reserves move after the battles; first send `fight` for {}", listed(battles));
        return Err(Rejection::rule("WE-6", "battles_unfought", detail));
    }
    let march = judge(&board, seat, march, Phase::Reserves)?;
    if !board.owns(seat, &march.to) {
        let detail = format!("{} is not yours; reserves move to one of {}", march.to, listed(board.fiefs(seat)));
        return Err(Rejection::rule("WE-G5", "not_friendly", detail).at("to"));
    }

    flow::reach(turn, Phase::Reserves, seat);
    turn.emit_own(Event::ReservesMoved { player: seat.clone(), march: march.clone() });
    carry_out(turn, seat, &march);
    Ok(())
}

fn carry_out(turn: &mut Turn, seat: &SeatId, march: &March) {
    pieces::move_units(turn, seat, &march.from, &march.to, march.units);
    if let Some(middle) = march.via.first() {
        pieces::move_units(turn, seat, middle, &march.to, march.collect);
    }
}

/// Checks what attack and reserve moves share, and returns the march with its way filled in.
fn judge(board: &Board, seat: &SeatId, mut march: March, phase: Phase) -> Verdict<March> {
    board.check_fiefs([&march.from], "from")?;
    board.check_fiefs([&march.to], "to")?;
    board.check_fiefs(&march.via, "via")?;
    if let Some(garrison) = march.all_but.take() {
        march.units = all_but(board, seat, &march, garrison, phase).map_err(|error| error.at("all_but"))?;
    }
    if march.units.is_empty() {
        return Err(Rejection::rule("WE-8", "no_units", "name at least one unit to move").at("units"));
    }
    check_unmoved(board, seat, &march.from, march.units, phase).map_err(|error| error.at("units"))?;
    if march.via.is_empty() {
        let route = board.routes(seat, &march.from, u32::MAX).into_iter().find(|(to, _)| *to == march.to);
        march.via = route.map(|(_, entered)| entered).unwrap_or_default();
        march.via.pop();
    }
    check_way(board, seat, &march, phase)?;
    check_collected(board, seat, &march, phase).map_err(|error| error.at("collect"))?;
    Ok(march)
}

fn all_but(board: &Board, seat: &SeatId, march: &March, garrison: Garrison, phase: Phase) -> Verdict<Force> {
    let from = &march.from;
    let free = board.unmoved(from, board.force(seat, from));
    let staying = match garrison {
        Garrison::Cheapest(count) => free.first(count, Unit::ALL),
        Garrison::Named(units) => units,
    };
    check_unmoved(board, seat, from, staying, phase)?;
    if !march.units.is_empty() {
        return Err(Rejection::rule("WE-8", "no_units", "name the units that move or those that stay, and not both"));
    } else if free == staying {
        let detail = format!("that leaves no unit to move from {from}; leave fewer behind, or choose another fief");
        return Err(Rejection::rule("WE-8", "no_units", detail));
    }
    Ok(free - staying)
}

fn check_way(board: &Board, seat: &SeatId, march: &March, phase: Phase) -> Verdict {
    let way: Vec<&AreaId> = [&march.from].into_iter().chain(&march.via).chain([&march.to]).collect();
    let range = board.range(march.units, phase);
    let rule = if range == 1 { "WE-8" } else { "WE-9" };
    if let Some(link) = way.windows(2).find(|link| !board.map.are_adjacent(link[0], link[1])) {
        let (here, next) = (link[0], link[1]);
        let detail = format!("{next} is not next to {here}, which borders {}", listed(board.map.neighbours(here)));
        return Err(Rejection::rule(rule, "not_adjacent", detail).at("to"));
    }
    if march.via.len() >= range as usize {
        let limit = match range {
            1 => "units on foot move one link, or two with a warlord",
            _ => "knights and warlords move two links at most",
        };
        let detail = format!("{} is {} links from {}; {limit}", march.to, way.len() - 1, march.from);
        return Err(Rejection::rule(rule, "too_far", detail).at("to"));
    }
    if let Some(fief) = march.via.iter().find(|fief| !board.owns(seat, fief)) {
        let (rule, cure) = match phase {
            Phase::Attacks => ("WE-9", "the move must stop there"),
            _ => ("WE-G5", "reserves keep to your own fiefs"),
        };
        return Err(Rejection::rule(rule, "way_blocked", format!("{fief} is not yours, and {cure}")).at("via"));
    }
    Ok(())
}

/// WE-10: a moving warlord may collect other units.
fn check_collected(board: &Board, seat: &SeatId, march: &March, phase: Phase) -> Verdict {
    match march.via.first() {
        _ if march.collect.is_empty() => Ok(()),
        Some(middle) if march.units.warlord > 0 => check_unmoved(board, seat, middle, march.collect, phase),
        _ => {
            let detail = "only a warlord collects units, in a fief that he passes through; move them on their own";
            Err(Rejection::rule("WE-10", "cannot_collect", detail))
        }
    }
}

/// WE-G5: a unit moves once a turn.
fn check_unmoved(board: &Board, seat: &SeatId, fief: &AreaId, units: Force, phase: Phase) -> Verdict {
    let present = board.force(seat, fief);
    let free = if board.owns(seat, fief) { board.unmoved(fief, present) } else { Force::default() };
    if !present.contains(units) {
        Err(Rejection::rule("WE-G5", "not_enough_units", format!("you have {present} in {fief}; move no more")))
    } else if !free.contains(units) {
        let detail = format!("a unit attacks or moves once a turn, which leaves {free} to move from {fief}");
        Err(Rejection::rule(if phase == Phase::Reserves { "WE-33" } else { "WE-G5" }, "already_moved", detail))
    } else {
        Ok(())
    }
}
