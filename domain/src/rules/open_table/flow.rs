//! Phases, turn order and who is awaited.
//!
//! A scenario's phases run in a cycle. With no phases, a turn order passes the turn round and round. With neither, the
//! table waits only for those who have yet to seal.

use super::OpenTable;
use crate::rules::Turn;
use crate::table::{Acts, Table, TableCommand, TableEvent};
use crate::{Id, Rejection, SeatId, Verdict};

type Open<'a> = Turn<'a, OpenTable>;

/// How players are awaited now, or `None` if play is free.
fn acts(turn: &Open) -> Option<Acts> {
    let phase = turn.scenario.phases.iter().find(|phase| Some(&phase.id) == turn.table().phase.as_ref());
    phase.map(|phase| phase.acts).or((!turn.table().order.is_empty()).then_some(Acts::InTurn))
}

fn order(table: &Table) -> Vec<SeatId> {
    if table.order.is_empty() { table.seats.to_vec() } else { table.order.clone() }
}

pub(super) fn next_phase(turn: &mut Open, named: Option<Id>) -> Verdict {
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

/// Awaits those who act first.
fn start(turn: &mut Open) {
    let count = match acts(turn) {
        Some(Acts::Together) => usize::MAX,
        Some(Acts::InTurn) => 1,
        Some(Acts::Moderator) | None => 0,
    };
    let order = order(turn.table());
    turn.wait_for(order.into_iter().take(count));
}

pub(super) fn set_order(turn: &mut Open, players: Vec<SeatId>, random: bool) -> Verdict {
    turn.seats_named(&players, "players")?;
    let seats = if players.is_empty() { turn.table().seats.to_vec() } else { players };
    let players = if random { turn.shuffle(seats, |_| "turn order".into())? } else { seats };
    turn.tell(TableEvent::OrderSet { players });
    if acts(turn) == Some(Acts::InTurn) {
        start(turn);
    }
    Ok(())
}

/// Stops waiting for a seat, and moves on if it was the last.
pub(super) fn pass(turn: &mut Open, seat: &SeatId) -> Verdict {
    let mut waiting = others_awaited(turn, seat);
    if waiting.is_empty() && acts(turn) == Some(Acts::InTurn) {
        waiting.extend(order(turn.table()).into_iter().skip_while(|other| other != seat).nth(1));
    }
    match acts(turn) {
        Some(Acts::Together | Acts::InTurn) if waiting.is_empty() && !turn.scenario.phases.is_empty() => {
            next_phase(turn, None)?
        }
        Some(Acts::InTurn) if waiting.is_empty() => start(turn),
        _ => turn.wait_for(waiting),
    }
    Ok(())
}

fn others_awaited(turn: &Open, seat: &SeatId) -> Vec<SeatId> {
    turn.table().awaiting.iter().filter(|other| *other != seat).cloned().collect()
}

/// `seal` or `unseal`. Sealed orders are a seat's answer, but the phase goes on until the moderator has acted on them.
pub(super) fn sealing(turn: &mut Open, command: TableCommand) -> Verdict {
    let sealer = turn.sender.seat().cloned().filter(|_| matches!(command, TableCommand::Seal { .. }));
    turn.table_command(command)?;
    match (acts(turn), sealer) {
        (None, _) => await_sealers(turn),
        (Some(Acts::Together), Some(seat)) => {
            let waiting = others_awaited(turn, &seat);
            turn.wait_for(waiting);
        }
        _ => {}
    }
    Ok(())
}

fn await_sealers(turn: &mut Open) {
    let table = turn.table();
    let open: Vec<_> = table.rounds.values().filter(|round| !round.unsealed).collect();
    let late: Vec<SeatId> =
        table.seats.iter().filter(|seat| open.iter().any(|round| !round.sealed.contains(*seat))).cloned().collect();
    turn.wait_for(late);
}

/// With rounds sealed, they open, and the moderator takes it from there. Otherwise those who are late are passed over.
pub(super) fn time_out(turn: &mut Open, players: Vec<SeatId>) -> Verdict {
    let rounds = turn.table().rounds.iter();
    let open: Vec<Id> = rounds.filter(|(_, round)| !round.unsealed).map(|(id, _)| id.clone()).collect();
    if open.is_empty() {
        return turn.time_out(players);
    }
    turn.seats_named(&players, "players")?;
    let players = turn.table().awaiting.clone();
    turn.tell(TableEvent::TimedOut { players });
    open.iter().try_for_each(|round| turn.unseal(round))?;
    if acts(turn) != Some(Acts::InTurn) {
        turn.wait_for([]);
    }
    Ok(())
}
