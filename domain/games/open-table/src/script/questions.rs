//! A script's questions. While there is one, the table waits only for answers, and then goes on where it was.

use ledger_engine::prelude::*;
use serde_json::Value;

use super::sandbox::failure;
use crate::{Command, Event, Private, Question, State, Turn};

const MAX_OPTIONS: usize = 200;
const MAX_QUESTIONS: usize = 200;

pub fn ask(turn: &mut Turn, player: SeatId, topic: String, text: String, options: &[Value]) -> Verdict {
    let options = options.iter().map(|it| Id::parse(&it.as_str().map_or_else(|| it.to_string(), String::from)));
    let options: Vec<Id> = options.collect::<Result<_, _>>().map_err(failure)?;
    if !(1..=MAX_OPTIONS).contains(&options.len()) || turn.state().asked.len() >= MAX_QUESTIONS {
        return Err(failure(format!(
            "give 1 to {MAX_OPTIONS} options, and leave at most {MAX_QUESTIONS} questions open"
        )));
    } else if turn.table().resigned.contains(&player) {
        return Err(failure(format!("{player} has resigned")));
    }
    turn.emit_own(Event::Asked { player: player.clone() });
    turn.emit_private(
        &player,
        Event::QuestionPut { player: player.clone(), question: Question { topic, text, options } },
    );
    Ok(())
}

fn askees(state: &State) -> Vec<SeatId> {
    let firsts = state.asked.iter().enumerate().filter(|(index, seat)| !state.asked[..*index].contains(seat));
    firsts.map(|(_, seat)| seat.clone()).collect()
}

/// Ends each entry. If the table was waiting for answers already, it keeps what it was to go back to, unless the turn
/// `has_moved` on since.
pub fn suspend(turn: &mut Turn, has_moved: bool) {
    let (asked, awaiting) = (askees(turn.state()), turn.table().awaiting.clone());
    if asked.is_empty() || turn.table().has_ended() {
        return;
    }
    if turn.state().suspended.is_none() || has_moved {
        turn.emit_own(Event::Suspended { awaiting: Some(awaiting) });
    }
    turn.wait_for(asked);
}

pub fn check_none(turn: &Turn) -> Verdict {
    match &askees(turn.state())[..] {
        [] => Ok(()),
        asked => Err(Rejection::refused("not_awaited", format!("the game waits for {} to `choose`", listed(asked)))),
    }
}

/// Answers a seat's oldest question, and returns its topic and the answer. With no `option`, the first is chosen.
pub fn answer(turn: &mut Turn, seat: &SeatId, option: Option<&Id>) -> Verdict<(String, Id)> {
    let nothing = || Rejection::refused("nothing_asked", "you have not been asked anything");
    let Question { topic, options, .. } = turn.private(seat)?.questions.into_iter().next().ok_or_else(nothing)?;
    let exact = options.iter().find(|it| option.is_none_or(|option| *it == option));
    let chosen = exact.or_else(|| options.iter().find(|it| option.is_some_and(|option| fold(it) == fold(option))));
    let unknown =
        || Rejection::unknown("unknown_option", "option", option.map_or("", Id::as_str), &options).at("option");
    let option = chosen.ok_or_else(unknown)?.clone();
    turn.emit_own(Event::Answered { player: seat.clone() });
    turn.emit_private(seat, Event::Chose { player: seat.clone(), option: option.clone() });
    match (askees(turn.state()), turn.state().suspended.clone()) {
        (asked, Some(mut awaiting)) if asked.is_empty() => {
            awaiting.retain(|seat| !turn.table().resigned.contains(seat));
            turn.emit_own(Event::Suspended { awaiting: None });
            turn.wait_for(awaiting);
        }
        (asked, Some(_)) => turn.wait_for(asked),
        _ => {}
    }
    turn.tell_script(&ledger_engine::record::only([seat])).map(|()| (topic, option))
}

pub fn action(private: &Private) -> Option<Action> {
    let Question { text, options, .. } = private.questions.first()?;
    let action = Action::new(&Command::Choose { option: options[0].clone() }, text.trim_end_matches([':', '.']));
    let choices = options.iter().map(|it| Choice::new(it).label(it.as_str()));
    Some(action.choice("option", options).options("option", choices).label("option", "Your choice"))
}
