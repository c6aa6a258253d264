//! Holds each command to the house rules, and says what becomes of it when their script refuses or fails.

use ledger_engine::prelude::*;
use ledger_engine::record::only;
use ledger_engine::table::Script;
use serde_json::{Value, json};

use crate::flow::hooks;
use crate::permits::not_awaited;
use crate::script::{self, REFUSED, failure, orders, questions};
use crate::{Event, Turn};

/// Decides one whole command. A failure after a die or a card cannot be a refusal, which would be a second try at
/// chance, so it is recorded with all that came before it.
pub fn entry(turn: &mut Turn, decide: impl FnOnce(&mut Turn) -> Verdict) -> Verdict {
    if turn.scenario.script.is_empty() && turn.state().asked.is_empty() {
        return decide(turn);
    }
    match decide(turn).and_then(|()| turn.go_on()) {
        Err(error) if error.is_beyond_the_rules() || !turn.script.has_run => return Err(error),
        Err(error) if turn.has_cast() => {
            if turn.has_unrecorded_pieces() {
                script::report_pieces(turn)?;
            }
            let readers = only(turn.sender.seat().filter(|_| !rests_on_secrets(turn)));
            let why = if error.code == Script::FAILED { "" } else { "the order was refused after its dice or cards: " };
            turn.emit(TableEvent::ScriptFailed { detail: None });
            turn.emit_to(readers, TableEvent::ScriptFailed { detail: Some(format!("{why}{error}")) });
        }
        Err(error) => return Err(for_the_sender(turn, error)),
        Ok(()) => {}
    }
    let has_moved =
        turn.table_events(0).any(|it| matches!(it, TableEvent::PhaseBegan { .. } | TableEvent::OrderSet { .. }));
    questions::suspend(turn, has_moved);
    Ok(())
}

/// Whether the script has read what the order's sender does not know, or could have read what the order brought out.
fn rests_on_secrets(turn: &Turn) -> bool {
    use TableEvent as E;
    let Some(seat) = turn.sender.seat() else { return false };
    let brings_out = |event: &E| match event {
        E::Played { player, .. } | E::Discarded { player, .. } | E::Dealt { player, .. } => *player != *seat,
        E::Unsealed { .. } | E::TurnedUp { .. } | E::Revealed { .. } | E::Passed { .. } | E::Found { .. } => true,
        E::CardRemoved { player, .. } | E::PutBack { player, .. } => player.as_ref().is_some_and(|it| *it != *seat),
        E::Published { .. } => true,
        _ => false,
    };
    !Reader::Seat(seat.clone()).is_in(&turn.script.privy) || turn.table_events(0).any(brings_out)
}

fn for_the_sender(turn: &Turn, error: Rejection) -> Rejection {
    let is_secret = !turn.sender.moderates() && rests_on_secrets(turn);
    match &*error.code {
        REFUSED if is_secret => {
            Rejection::refused(REFUSED, "the house rules refuse this, for a reason that rests on a secret")
        }
        Script::FAILED if !matches!(turn.sender.actor, Actor::Moderator | Actor::Admin) => {
            let cause = if is_secret { "the house rules failed" } else { error.detail.trim_end_matches(['.', '?']) };
            let cure =
                if turn.table().is_unmoderated { "agree on a change to them" } else { "the moderator has been told" };
            let told =
                if turn.sender.seat().is_some() { format!("{cause}. Nothing was done; {cure}") } else { cause.into() };
            failure(told).telling_the_moderator(error.detail.clone())
        }
        _ => error,
    }
}

/// Has `carry_out` carry out a player's order, between the hooks `before` and `after`.
pub fn governed(turn: &mut Turn, order: impl FnOnce() -> Value, carry_out: impl Fn(&mut Turn) -> Verdict) -> Verdict {
    let is_plain = turn.scenario.script.is_empty() && turn.state().asked.is_empty();
    let Some(seat) = turn.sender.seat().filter(|_| !is_plain).cloned() else { return carry_out(turn) };
    let mut order = order();
    match order["type"].as_str().unwrap_or_default() {
        "resign" => return hooks::answer_all(turn, &seat).and_then(|_| carry_out(turn)),
        "roll" => {}
        _ => questions::check_none(turn)?,
    }
    [&order, &order["then"]]
        .into_iter()
        .filter_map(|it| it["type"].as_str())
        .try_for_each(|kind| check_allowed(turn, kind))?;
    complete(&mut order, turn.setting().script());
    let arguments = [json!(seat), order];
    if script::defines(turn, "before") {
        turn.check(&carry_out)?;
        hooks::call(turn, "before", &arguments)?;
    }
    if turn.table().has_ended() {
        return Ok(());
    }
    carry_out(turn).and_then(|()| hooks::call(turn, "after", &arguments).map(drop))
}

fn check_allowed(turn: &Turn, kind: &str) -> Verdict {
    let script = turn.setting().script();
    let Some((_, allowed)) = script.allowed.as_ref().filter(|_| !script.allows(kind)) else { return Ok(()) };
    let all = script.orders.iter().map(|order| order.verb().to_owned()).chain(allowed.iter().map(|name| words(name)));
    let detail = format!("the house rules have no `{}`; the orders are {}", words(kind), Names::join(all));
    Err(Rejection::refused(REFUSED, detail))
}

/// Writes out what an order leaves to be understood, so that no rule is passed by a shorter spelling.
fn complete(order: &mut Value, script: &Script) {
    match order["type"].as_str().unwrap_or_default() {
        kind if script.schema.has(kind) => {}
        "move" => {
            order["pieces"] =
                [&order["piece"]].into_iter().chain(order["with"].as_array().into_iter().flatten()).cloned().collect()
        }
        "draw" | "deal" | "take" | "peek" | "place" | "discard_at_random"
            if order["count"].is_null() && order["up_to"].is_null() =>
        {
            order["count"] = 1.into();
        }
        _ => {}
    }
}

/// An order that the script declares.
pub fn declared(turn: &mut Turn, seat: &SeatId, command: &Value) -> Verdict {
    let (setting, mut command) = (turn.setting().clone(), command.clone());
    let order =
        setting.script().order(command["type"].as_str().unwrap_or_default()).expect("it was judged as declared");
    if !orders::is_due(order, turn.table(), seat) && !turn.sender.moderates() {
        return Err(not_awaited(turn));
    }
    orders::check(turn, seat, order, &mut command)?;
    let carry_out = |turn: &mut Turn| {
        let event = Event::Ordered { player: seat.clone(), order: command.clone(), form: order.form.clone() };
        if order.is_secret || turn.table().sides.is_screened || command.to_string().contains(&format!("\"{seat}:")) {
            turn.keep_secret([]);
            turn.emit_private(seat, event);
        } else {
            turn.emit_own(event);
        }
        hooks::run(turn, std::slice::from_ref(&order.name), &[json!(seat), command.clone()], true).map(drop)
    };
    governed(turn, || command.clone(), carry_out)
}
