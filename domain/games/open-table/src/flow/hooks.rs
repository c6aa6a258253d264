//! Calls a script's hooks, and then takes the steps that they have asked for.

use ledger_engine::prelude::*;
use serde_json::{Value, json};

use super::{next_phase, pass};
use crate::script::{self, failure, questions};
use crate::{Event, Step, Turn};

/// How many a script can have taken in one entry.
const MAX_STEPS: usize = 200;

/// Says whether the hook has moved the game on, so that the table must not.
pub fn call(turn: &mut Turn, hook: &str, arguments: &[Value]) -> Verdict<bool> {
    match script::functions(turn.setting(), hook) {
        functions if functions.is_empty() => Ok(false),
        functions => run(turn, &functions, arguments, ["before", "after", "on_choice"].contains(&hook)),
    }
}

pub fn run(turn: &mut Turn, functions: &[String], arguments: &[Value], is_for_an_order: bool) -> Verdict<bool> {
    let outcome = script::run(turn, functions, arguments, is_for_an_order)?;
    let has_taken_over = outcome.has_taken_over || !outcome.steps.is_empty();
    take(turn, outcome.steps).map(|()| has_taken_over || turn.table().has_ended())
}

/// Steps wait while a question is open.
fn take(turn: &mut Turn, steps: Vec<Step>) -> Verdict {
    for step in steps {
        turn.script.steps += if matches!(step, Step::Done { .. }) { 1 } else { 5 };
        match step {
            _ if turn.table().has_ended() => {}
            _ if turn.script.steps > MAX_STEPS || turn.state().postponed.len() > MAX_STEPS => {
                return Err(failure("the house rules failed: they go from phase to phase, and never wait for anyone"));
            }
            _ if !turn.state().asked.is_empty() => turn.emit_own(Event::Postponed { step: Some(step) }),
            Step::Done { player } if turn.table().awaits(&player) => pass(turn, &player)?,
            Step::Done { .. } => {}
            Step::NextPhase { phase } => next_phase(turn, phase)?,
            Step::Unseal { round } => opening_rounds(turn, |turn| turn.unseal_round(&round)).map(drop)?,
        }
    }
    Ok(())
}

/// With no `option`, the first is chosen.
pub fn answer(turn: &mut Turn, seat: &SeatId, option: Option<&Id>) -> Verdict {
    let (topic, option) = questions::answer(turn, seat, option)?;
    call(turn, "on_choice", &[json!(seat), json!(topic), json!(option)])?;
    let postponed = turn.state().postponed.clone();
    if postponed.is_empty() || !turn.state().asked.is_empty() {
        return Ok(());
    }
    turn.emit_own(Event::Postponed { step: None });
    take(turn, postponed)
}

/// For a seat that is late, or is leaving. Says whether it had been asked anything.
pub fn answer_all(turn: &mut Turn, seat: &SeatId) -> Verdict<bool> {
    let open = turn.state().asked.iter().filter(|it| *it == seat).count();
    (0..open).try_for_each(|_| answer(turn, seat, None)).map(|()| open > 0)
}

/// Takes a step that may open rounds, and calls `on_round` for each. Says whether that has moved the game on.
pub fn opening_rounds(turn: &mut Turn, step: impl FnOnce(&mut Turn) -> Verdict) -> Verdict<bool> {
    let before = turn.event_count();
    step(turn)?;
    let opened =
        turn.table_events(before).filter(|_| !turn.scenario.script.is_empty()).filter_map(|event| match event {
            TableEvent::Unsealed { round, texts } => Some([json!(round), json!(texts)]),
            _ => None,
        });
    opened
        .collect::<Vec<_>>()
        .iter()
        .try_fold(false, |has_moved, arguments| Ok(call(turn, "on_round", arguments)? | has_moved))
}
