//! Passing the turn: when players finish, seal their orders, or run out of time.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::missed_step_is_gone;
use ledger_engine::table::{Acts, Handling, TableCommand};

use crate::phases::{acts, begin_next_phase, begin_stage, order, start};
use crate::umpire::{self, publishing};
use crate::{Stage, Turn};

pub(super) fn next_phase(turn: &mut Turn, named: Option<Id>) -> Verdict {
    if turn.state().stage == Stage::Resolved {
        return Err(Rejection::refused("not_published", "the players have not been told of this turn; `publish` it"));
    }
    if umpire::is_withheld(turn) {
        umpire::reports::in_full(turn)?;
    }
    begin_next_phase(turn, named)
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

/// Stops waiting for a seat, and moves on if it was the last.
pub(super) fn pass(turn: &mut Turn, seat: &SeatId) -> Verdict {
    let mut waiting = others_awaited(turn, seat);
    if waiting.is_empty() && acts(turn) == Some(Acts::InTurn) {
        waiting.extend(
            order(turn.table())
                .into_iter()
                .skip_while(|other| other != seat)
                .skip(1)
                .find(|next| !turn.table().resigned.contains(next)),
        );
    }
    let handling = umpire::handling(turn.scenario, turn.table());
    match acts(turn) {
        _ if waiting.is_empty() && handling == Handling::Ledger => {
            umpire::resolve(turn)?;
            publishing::publish(turn, publishing::Story::default())?;
        }
        _ if handling == Handling::Umpire => turn.wait_for(waiting),
        Some(Acts::Together | Acts::InTurn) if waiting.is_empty() && !turn.scenario.phases.is_empty() => {
            next_phase(turn, None)?
        }
        Some(Acts::InTurn) if waiting.is_empty() => start(turn),
        _ => turn.wait_for(waiting),
    }
    Ok(())
}

/// Whatever waited only for the one who resigns goes ahead.
pub(super) fn resign(turn: &mut Turn) -> Verdict {
    turn.resign()?;
    let Some(seat) = turn.sender.seat().cloned().filter(|_| !turn.table().has_ended()) else { return Ok(()) };
    turn.turn_up_together()?;
    turn.open_full_rounds()?;
    if turn.table().awaits(&seat) { pass(turn, &seat) } else { Ok(()) }
}

fn others_awaited(turn: &Turn, seat: &SeatId) -> Vec<SeatId> {
    turn.table().awaiting.iter().filter(|other| *other != seat).cloned().collect()
}

/// `seal` or `unseal`. Orders for the current round are a seat's answer, but the phase goes on until the moderator has
/// acted on them.
pub(super) fn sealing(turn: &mut Turn, command: TableCommand) -> Verdict {
    let sealed = if let TableCommand::Seal { round, .. } = &command { Some(round.clone()) } else { None };
    let was_current = sealed.is_some() && turn.table().current_round().map(|(id, _)| id) == sealed.as_ref();
    turn.table_command(command)?;
    let is_current =
        was_current || sealed.is_some() && turn.table().current_round().map(|(id, _)| id) == sealed.as_ref();
    match (acts(turn), turn.sender.seat().filter(|_| is_current)) {
        (None, _) => await_sealers(turn),
        // With no moderator to act on them, the last orders end the phase.
        (Some(Acts::Together), Some(seat)) if turn.table().is_unmoderated && turn.table().awaits(seat) => {
            return pass(turn, &seat.clone());
        }
        (Some(Acts::Together), Some(seat)) => {
            let waiting = others_awaited(turn, seat);
            turn.wait_for(waiting);
        }
        _ => {}
    }
    Ok(())
}

fn await_sealers(turn: &mut Turn) {
    let table = turn.table();
    let is_late = |seat: &&SeatId| table.open_rounds().first().is_some_and(|(_, round)| !round.sealed.contains(*seat));
    let late: Vec<SeatId> = table.playing().filter(is_late).cloned().collect();
    turn.wait_for(late);
}

/// The current round ends, and the moderator takes it from there. With none, those who are late are passed over.
///
/// Orders for secret pieces would tell where those are, so at such a table the round is closed, and not unsealed.
pub(super) fn time_out(turn: &mut Turn, players: Vec<SeatId>) -> Verdict {
    let current = turn.table().current_round().map(|(id, _)| id.clone());
    let (unsealed, closed) = match (&turn.replay, current) {
        (Some(replay), _) => (replay.unsealed.clone(), replay.closed.clone()),
        (None, None) => (Vec::new(), Vec::new()),
        (None, Some(round)) => {
            turn.look_at(&Actor::Moderator)?;
            if turn.table().has_secret_pieces() { (Vec::new(), vec![round]) } else { (vec![round], Vec::new()) }
        }
    };
    let rounds: Option<Vec<_>> =
        unsealed.iter().chain(&closed).map(|id| turn.table().rounds.get(id).filter(|round| round.is_open())).collect();
    let rounds = rounds.ok_or_else(missed_step_is_gone)?;
    if rounds.is_empty() {
        turn.time_out(players)?;
        if umpire::handling(turn.scenario, turn.table()) == Handling::Umpire && turn.table().awaiting.is_empty() {
            begin_stage(turn, Stage::Closed);
        }
        return Ok(());
    }
    turn.seats_named(&players, "players")?;
    let mut late = turn.table().awaiting.clone();
    late.retain(|seat| rounds.iter().any(|round| !round.sealed.contains(seat)));
    if turn.replay.as_ref().is_some_and(|replay| late.iter().any(|seat| !replay.late.contains(seat))) {
        return Err(missed_step_is_gone());
    }
    turn.emit(TableEvent::TimedOut { players: late });
    unsealed.iter().try_for_each(|round| turn.unseal_round(round))?;
    closed.iter().for_each(|round| turn.emit(TableEvent::RoundClosed { round: round.clone() }));
    match acts(turn) {
        Some(Acts::InTurn) => {}
        Some(Acts::Together) if turn.table().is_unmoderated && closed.is_empty() => next_phase(turn, None)?,
        None if closed.is_empty() => await_sealers(turn),
        _ => turn.wait_for([]),
    }
    Ok(())
}
