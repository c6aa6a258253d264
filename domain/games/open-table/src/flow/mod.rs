//! Passing the turn: when players finish, seal their orders, or run out of time.

pub mod hooks;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::missed_step_is_gone;
use ledger_engine::table::{Acts, Handling, TableCommand};
use serde_json::json;

use crate::phases::{self, acts, begin_stage, order, start};
use crate::umpire::{self, publishing};
use crate::{Stage, Turn, script};

pub fn set_up(turn: &mut Turn) -> Verdict {
    for (id, deck) in &turn.scenario.decks {
        for seat in turn.table().seats.clone().iter().filter(|seat| turn.scenario.may_use(id, seat)) {
            turn.draw(id, seat, deck.deal, false)?;
        }
    }
    let is_screened = turn.table().sides.is_screened;
    if is_screened {
        turn.look_at(&Actor::Moderator)?;
    }
    hooks::call(turn, "on_set_up", &[])?;
    // With no pieces yet, the umpire has the table to prepare.
    if turn.table().has_ended() || turn.scenario.holds_orders() && turn.table().pieces.is_empty() {
        return Ok(());
    } else if is_screened {
        umpire::reports::in_full(turn)?;
    }
    if turn.scenario.phases.is_empty() || turn.table().phase.is_some() { Ok(()) } else { begin_next_phase(turn, None) }
}

fn begin_next_phase(turn: &mut Turn, named: Option<Id>) -> Verdict {
    phases::begin_next_phase(turn, named)?;
    hooks::call(turn, "on_phase", &[json!(turn.table().phase)]).map(drop)
}

pub fn publish(turn: &mut Turn, story: publishing::Story) -> Verdict {
    publishing::publish(turn, story).and_then(|()| begin_next_phase(turn, None))
}

pub fn resolve(turn: &mut Turn) -> Verdict {
    umpire::resolve(turn).and_then(|()| hooks::call(turn, "on_resolve", &[]).map(drop))
}

/// A seat's time has run out.
pub fn miss(turn: &mut Turn, seat: &SeatId) -> Verdict {
    let step = |turn: &Turn| (turn.table().turn, turn.table().phase.clone());
    let before = step(turn);
    if hooks::answer_all(turn, seat)? {
        return Ok(());
    } else if !turn.table().resigned.contains(seat) {
        hooks::call(turn, "on_timeout", &[json!(seat)])?;
    }
    if turn.table().awaits(seat) && step(turn) == before { pass(turn, seat) } else { Ok(()) }
}

pub fn next_phase(turn: &mut Turn, named: Option<Id>) -> Verdict {
    if turn.state().stage == Stage::Resolved {
        return Err(Rejection::refused("not_published", "the players have not been told of this turn; `publish` it"));
    }
    if umpire::is_withheld(turn) {
        umpire::reports::in_full(turn)?;
    }
    begin_next_phase(turn, named)
}

/// Stops waiting for a seat, and moves on if it was the last.
pub fn pass(turn: &mut Turn, seat: &SeatId) -> Verdict {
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
            resolve(turn)?;
            if !turn.table().has_ended() {
                publish(turn, publishing::Story::default())?;
            }
        }
        _ if handling == Handling::Umpire => turn.wait_for(waiting),
        // A script carries out the round, so the phase cannot end before that is opened.
        _ if waiting.is_empty()
            && let Some(round) = scripted_round(turn) =>
        {
            turn.wait_for([]);
            if turn.table().is_unmoderated
                && !hooks::opening_rounds(turn, |turn| turn.unseal_round(&round))?
                && !turn.scenario.phases.is_empty()
            {
                next_phase(turn, None)?;
            }
        }
        Some(Acts::Together | Acts::InTurn) if waiting.is_empty() && !turn.scenario.phases.is_empty() => {
            next_phase(turn, None)?
        }
        Some(Acts::InTurn) if waiting.is_empty() => start(turn),
        _ => turn.wait_for(waiting),
    }
    Ok(())
}

fn scripted_round(turn: &Turn) -> Option<Id> {
    turn.table().current_round().map(|(id, _)| id.clone()).filter(|_| script::defines(turn, "on_round"))
}

/// Whatever waited only for the one who resigns goes ahead.
pub fn resign(turn: &mut Turn) -> Verdict {
    turn.resign()?;
    let Some(seat) = turn.sender.seat().cloned().filter(|_| !turn.table().has_ended()) else { return Ok(()) };
    turn.turn_up_together()?;
    let has_moved = hooks::opening_rounds(turn, |turn| turn.open_full_rounds())?;
    if turn.table().awaits(&seat) && !has_moved { pass(turn, &seat) } else { Ok(()) }
}

fn others_awaited(turn: &Turn, seat: &SeatId) -> Vec<SeatId> {
    turn.table().awaiting.iter().filter(|other| *other != seat).cloned().collect()
}

/// `seal` or `unseal`. Orders for the current round are a seat's answer, but the phase goes on until the moderator has
/// acted on them.
pub fn sealing(turn: &mut Turn, command: TableCommand) -> Verdict {
    let sealed = if let TableCommand::Seal { round, .. } = &command { Some(round.clone()) } else { None };
    let was_current = sealed.is_some() && turn.table().current_round().map(|(id, _)| id) == sealed.as_ref();
    if hooks::opening_rounds(turn, |turn| turn.table_command(command))? {
        return Ok(());
    }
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
pub fn time_out(turn: &mut Turn, players: Vec<SeatId>) -> Verdict {
    let current = turn.table().current_round().map(|(id, _)| id.clone()).filter(|_| turn.state().asked.is_empty());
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
    turn.emit(TableEvent::TimedOut { players: late.clone() });
    late.iter().try_for_each(|seat| hooks::call(turn, "on_timeout", &[json!(seat)]).map(drop))?;
    if turn.table().has_ended()
        || hooks::opening_rounds(turn, |turn| unsealed.iter().try_for_each(|round| turn.unseal_round(round)))?
    {
        return Ok(());
    }
    closed.iter().for_each(|round| turn.emit(TableEvent::RoundClosed { round: round.clone() }));
    match acts(turn) {
        Some(Acts::InTurn) => {}
        Some(Acts::Together) if turn.table().is_unmoderated && closed.is_empty() => next_phase(turn, None)?,
        None if closed.is_empty() => await_sealers(turn),
        _ => turn.wait_for([]),
    }
    Ok(())
}
