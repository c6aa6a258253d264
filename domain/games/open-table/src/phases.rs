//! Phases, turn order and who is awaited first.
//!
//! A scenario's phases run in a cycle. With no phases, a turn order passes the turn round and round. With neither, the
//! table waits only for those who have yet to seal.

use ledger_engine::prelude::*;
use ledger_engine::table::Acts;

use crate::{Event, Stage, Turn};

/// How players are awaited now, or `None` if play is free.
pub(super) fn acts(turn: &Turn) -> Option<Acts> {
    let phase = turn.scenario.phases.iter().find(|phase| Some(&phase.id) == turn.table().phase.as_ref());
    phase.map(|phase| phase.acts).or((!turn.table().order.is_empty()).then_some(Acts::InTurn))
}

pub(super) fn order(table: &Table) -> Vec<SeatId> {
    if table.order.is_empty() { table.seats.to_vec() } else { table.order.clone() }
}

pub(super) fn begin_next_phase(turn: &mut Turn, named: Option<Id>) -> Verdict {
    begin_stage(turn, Stage::Open);
    let (phases, number) = (&turn.scenario.phases, turn.table().turn);
    if phases.is_empty() {
        let named =
            named.ok_or_else(|| Rejection::refused("no_phases", "the scenario has no phases; name the `phase`"))?;
        turn.begin_phase(&named, number + 1);
        return Ok(());
    }
    let index_of = |id: &Id| phases.iter().position(|phase| phase.id == *id);
    let now = turn.table().phase.as_ref().and_then(index_of);
    let next = match named {
        Some(id) => index_of(&id).ok_or_else(|| {
            Rejection::unknown("unknown_phase", "phase", &id, phases.iter().map(|phase| &phase.id)).at("phase")
        })?,
        None => now.map_or(0, |now| (now + 1) % phases.len()),
    };
    turn.begin_phase(&phases[next].id, number + u32::from(now.is_none_or(|now| next <= now)));
    start(turn);
    Ok(())
}

pub(super) fn set_order(turn: &mut Turn, players: Vec<SeatId>, random: bool) -> Verdict {
    turn.seats_named(&players, "players")?;
    let seats = if players.is_empty() { turn.table().seats.to_vec() } else { players };
    let players = if random { turn.shuffle(seats, |_| "turn order".into())? } else { seats };
    turn.emit(TableEvent::OrderSet { players });
    if acts(turn) == Some(Acts::InTurn) {
        start(turn);
    }
    Ok(())
}

/// Awaits those who act first.
pub(super) fn start(turn: &mut Turn) {
    let count = match acts(turn) {
        Some(Acts::Together) => usize::MAX,
        Some(Acts::InTurn) => 1,
        Some(Acts::Moderator) | None => 0,
    };
    let mut order = order(turn.table());
    order.retain(|seat| !turn.table().resigned.contains(seat));
    turn.wait_for(order.into_iter().take(count));
}

pub(super) fn begin_stage(turn: &mut Turn, stage: Stage) {
    if turn.state().stage != stage {
        turn.emit_own(Event::StageBegan { stage });
    }
}
