//! The functions by which a script changes the game. Most give a command of the table's, with a moderator's powers.

use ledger_engine::campaign::SCHEMAS;
use ledger_engine::prelude::*;
use ledger_engine::record::{Sender, only};
use ledger_engine::table::TableCommand;
use serde_json::{Value, json};

use super::library::{Call, FINISHED, Function, function};
use super::sandbox::failure;
use super::{REFUSED, questions, reading};
use crate::plain::plainly;
use crate::{Event, Step};

const MAX_SENTENCE_CHARS: usize = 4000;
const MAX_KEYS: usize = 1000;
const MAX_MEMORY_BYTES: usize = 16 << 10;
/// So many dice or cards count as one act.
const DICE_IN_AN_ACT: usize = 10;
/// Refusals that rest on nothing secret.
const PLAIN_REFUSALS: [&str; 10] = [
    "unknown_track",
    "unknown_area",
    "unknown_table",
    "unknown_column",
    "unknown_modifier",
    "unknown_deck",
    "unknown_player",
    "shared_track",
    "invalid_dice",
    "no_player",
];

pub const FUNCTIONS: &[Function] = &[
    function("refuse(text)", "Refuses the order with this text, and undoes all that it has done", |call| {
        Err(Rejection::refused(REFUSED, sentence(call, "text")?))
    }),
    function("tell(text)", "Puts a sentence on record, for everyone", tell),
    function("tell(seats, text)", "The same, for those seats and the moderator", tell),
    function(
        "adjust(seat, track, by)",
        "Raises or lowers a track. To pass its bound refuses the order, or else fails.",
        adjust,
    ),
    function("adjust(seat, track, by, label)", "The same, and says why", adjust),
    function("adjust(track, by)", "The same, for a shared track", adjust),
    function("set_track(seat, track, to)", "Puts a track at a number, or in a named box", adjust),
    function("set_track(track, to)", "The same, for a shared track", adjust),
    function(
        "roll(dice)",
        "Rolls in public, and gives the total. Symbol dice give the list of their symbols.",
        |call| roll(call, false),
    ),
    function("roll(dice, label)", "The same, and says what for", |call| roll(call, false)),
    function("secret_roll(dice, label)", "The same, for the moderator's eyes alone", |call| roll(call, true)),
    function("consult(table)", "Rolls on a result table, and gives the result", consult),
    function(
        "consult(table, fields)",
        "The same, with the order's other fields: `#{ attack: 7, defence: 3 }`",
        consult,
    ),
    function("draw(seat, deck, count)", "Deals to a hand, and gives the list of the cards", |call| {
        let (seat, command) =
            (call.seat()?, json!({"type": "draw", "deck": call.value("deck"), "count": call.value("count")}));
        if command["count"] == 0 {
            return Ok(json!([]));
        }
        let events = give(call, Some(seat.clone()), &command)?;
        call.learn(&only([seat]))?;
        let dealt = events
            .into_iter()
            .filter_map(|it| if let TableEvent::Dealt { cards, .. } = it { Some(cards) } else { None });
        Ok(json!(Vec::from_iter(dealt.flatten())))
    }),
    function("discard(seat, card)", "Discards a card of that seat's, face up", |call| {
        done(call, Some(call.seat()?), json!({"type": "discard", "card": call.id::<CardId>("card")?}))
    }),
    function(
        "place(seat, kind, area)",
        "Puts a new piece on the table, and gives its id. With `()` it is nobody's.",
        place,
    ),
    function(
        "place(seat, kind, area, fields)",
        "The same, with a `count` or attributes: `#{ count: 3, morale: 2 }`",
        place,
    ),
    function("move(piece, area)", "Moves a piece, to anywhere", |call| {
        let command = json!({"type": "move", "piece": reading::piece(call)?, "to": call.area("area")?});
        done(call, None, command)
    }),
    function(
        "change(piece, fields)",
        "Sets its `count`, `kind`, `owner` or attributes. A count of 0 removes it, and `()` an attribute.",
        |call| {
            let piece = reading::piece(call)?;
            let is_gone = call.value("fields")["count"].as_i64().is_some_and(|count| count <= 0);
            let command = match is_gone {
                true => json!({"type": "remove", "piece": piece}),
                false => with_fields(
                    call,
                    json!({"type": "change", "piece": piece}),
                    &["count", "kind", "owner", "secrets"],
                )?,
            };
            done(call, None, command)
        },
    ),
    function("flip(piece)", "Turns a piece to its reduced side, or back", |call| {
        let piece = reading::piece(call)?;
        call.begin_act()?;
        call.turn.as_sender(Sender::new(Actor::Ledger), |turn| turn.flip(&piece)).map(|()| Value::Null)
    }),
    function("remove(piece)", "Takes a piece off the table", |call| {
        let command = json!({"type": "remove", "piece": reading::piece(call)?});
        done(call, None, command)
    }),
    function("claim(seat, area)", "Gives a place to a seat or, with `()`, to nobody", |call| {
        done(call, None, json!({"type": "claim", "area": call.area("area")?, "owner": call.value("seat")}))
    }),
    function("mark(area, fields)", "Sets a place's `terrain` or attributes", |call| {
        done(call, None, with_fields(call, json!({"type": "mark", "area": call.area("area")?}), &["terrain"])?)
    }),
    function(
        "act(command)",
        "Gives any of the table's commands, as in its JSON: `#{ type: \"reshuffle\", deck: \"events\" }`",
        act,
    ),
    function("act(seat, command)", "The same, for a seat", act),
    function("remember(key, value)", "Keeps a value, which everyone can read in `/state`. `()` forgets it.", remember),
    function(
        "remember(seats, key, value)",
        "The same, in secret, for each of those seats. With `[]`, for the moderator alone.",
        remember,
    ),
    function(
        "ask(seat, topic, question, options)",
        "Has the game wait until the seat answers `choose OPTION`, from a list of texts, and then calls `on_choice`. If time runs out, the first is chosen. `done` and `next_phase` wait for the answer.",
        |call| {
            let (seat, topic, text) = (call.seat()?, call.get("topic")?, sentence(call, "question")?);
            let options: Vec<Value> = call.get("options")?;
            call.begin_act()?;
            questions::ask(&mut call.turn, seat, topic, text, &options).map(|()| Value::Null)
        },
    ),
    function("wait_for(seats)", "Says whom the table waits for", |call| {
        let mut seats = call.seats()?;
        seats.retain(|seat| !call.turn.table().resigned.contains(seat));
        call.begin_act()?;
        call.outcome.has_taken_over = true;
        call.turn.wait_for(seats);
        Ok(Value::Null)
    }),
    function("done(seat)", "Finishes the seat's turn, as its own `done` would, once the hook has returned", |call| {
        defer(call, Step::Done { player: call.seat()? })
    }),
    function("begin_round(round)", "Begins a round of sealed orders, which `seal:` then means", |call| {
        let round: Id = call.get("round")?;
        call.begin_act()?;
        if !call.turn.table().rounds.contains_key(&round) {
            call.turn.emit(TableEvent::RoundBegan { round });
        }
        Ok(Value::Null)
    }),
    function("next_phase()", "Begins the next phase, once the hook has returned", next_phase),
    function("next_phase(phase)", "The same, for the phase named", next_phase),
    function("end_game(seats)", "Ends the game with these winners, and stops the script", |call| {
        give(call, None, &json!({"type": "end", "winners": call.seats()?})).map(|_| Value::Null)
    }),
];

fn sentence(call: &Call, name: &str) -> Verdict<String> {
    let text = call.value(name).as_str().map_or_else(|| call.value(name).to_string(), String::from);
    match text.chars().count() {
        ..=MAX_SENTENCE_CHARS => Ok(text),
        _ => Err(failure(format!("a text has at most {MAX_SENTENCE_CHARS} characters"))),
    }
}

fn tell(call: &mut Call) -> Verdict<Value> {
    let event = Event::Told { text: sentence(call, "text")? };
    call.begin_act()?;
    match call.arguments.len() {
        1 => call.turn.emit_own(event),
        _ => call.seats().map(|seats| call.turn.emit_among(&seats, event))?,
    }
    Ok(Value::Null)
}

fn adjust(call: &mut Call) -> Verdict<Value> {
    let (track, table) = (call.get::<Id>("track")?, call.turn.table());
    let is_shared = table.tracks.get(&track).is_some_and(|track| track.shared);
    let player = call.get::<Option<SeatId>>("seat")?.filter(|_| !is_shared);
    let mut command = json!({"type": "adjust", "track": track, "player": player, "label": call.value("label")});
    let (audience, was) =
        (table.track_audience(&track, player.as_ref()), table.track(&track, player.as_deref().unwrap_or_default()));
    let is_no_change = if call.function.name() == "adjust" {
        command["by"] = call.get::<i64>("by")?.into();
        command["by"] == 0
    } else {
        (command["type"], command["to"]) = ("set".into(), call.value("to").clone());
        command["to"] == was
    };
    // Whether a secret track changed is a secret too.
    if is_no_change && audience.is_none() && table.tracks.contains_key(&track) {
        return Ok(Value::Null);
    }
    done(call, None, command)
}

fn rolled(call: &mut Call, command: &Value) -> Verdict<ledger_engine::table::Rolled> {
    let seat = call.turn.sender.seat().filter(|_| call.outcome.is_for_an_order && command["secret"] != true).cloned();
    let events = give(call, seat, command)?;
    call.learn(&only([Actor::Moderator]).filter(|_| command["secret"] == true))?;
    Ok(events
        .into_iter()
        .find_map(|it| if let TableEvent::Rolled(roll) = it { Some(roll) } else { None })
        .unwrap_or_default())
}

fn roll(call: &mut Call, secret: bool) -> Verdict<Value> {
    let command = json!({"type": "roll", "dice": call.value("dice"), "label": call.value("label"), "secret": secret});
    rolled(call, &command).map(|roll| if roll.die.is_some() { json!(roll.symbols) } else { roll.total.into() })
}

fn consult(call: &mut Call) -> Verdict<Value> {
    let mut command = Value::Object(call.get::<Option<_>>("fields")?.unwrap_or_default());
    (command["type"], command["table"]) = ("consult".into(), call.value("table").clone());
    rolled(call, &command).map(|roll| json!(roll.result))
}

fn place(call: &mut Call) -> Verdict<Value> {
    let owner = (!call.value("seat").is_null()).then(|| call.seat()).transpose()?;
    let command = json!({"type": "place", "piece": "new", "kind": call.value("kind"), "at": call.area("area")?});
    let command = SCHEMAS.table_command.read(&with_fields(call, command, &["count", "secret", "secrets"])?)?;
    let TableCommand::Place { kind, at, count, attributes, secrets, secret, .. } = command else {
        unreachable!("it is one")
    };
    Table::check_piece_name(&kind).map_err(failure)?;
    if call.turn.table().pieces.len() >= Table::MAX_PIECES {
        return Err(failure(format!("the table holds at most {} pieces", Table::MAX_PIECES)));
    }
    call.begin_act()?;
    // Each seat's secret pieces are numbered apart, so that an id tells nothing of another's.
    let secret = secret || call.turn.table().sides.has_fog;
    let id = call.turn.new_piece_id(&if secret {
        Table::secret_id(owner.as_ref(), &kind).to_string()
    } else {
        kind.to_string()
    });
    call.learn(&call.turn.table().sides.audience(owner.as_ref()).filter(|_| secret))?;
    call.turn.place(&id, Piece { kind, owner, at, count, attributes: attributes.into(), secrets, secret });
    Ok(json!(id))
}

/// Adds the argument `fields` to a command: its `own` as they are, and the others as attributes.
fn with_fields(call: &Call, mut command: Value, own: &[&str]) -> Verdict<Value> {
    for (name, value) in call.get::<Option<serde_json::Map<String, Value>>>("fields")?.into_iter().flatten() {
        *if own.contains(&name.as_str()) { &mut command[name] } else { &mut command["attributes"][name] } = value;
    }
    Ok(command)
}

fn act(call: &mut Call) -> Verdict<Value> {
    let seat = (call.arguments.len() > 1).then(|| call.seat()).transpose()?;
    let (command, kinds) = (call.value("command").clone(), SCHEMAS.table_command.variants().keys());
    let kind = command["type"].as_str().unwrap_or_default();
    let is_open = |kind: &str| SCHEMAS.table_command.has(kind) && !["seal", "time_out", "resign"].contains(&kind);
    if !is_open(kind) {
        return Err(Rejection::unknown("unknown_command", "`type` of command", kind, kinds.filter(|it| is_open(it))));
    }
    if ["next_phase", "unseal"].contains(&kind) {
        SCHEMAS.table_command.read::<TableCommand>(&command)?;
        return defer(call, Step::deserialize(&command).map_err(|error| failure(error.to_string()))?);
    }
    call.outcome.has_taken_over |= ["await", "set_order"].contains(&kind);
    done(call, seat, command)
}

fn next_phase(call: &mut Call) -> Verdict<Value> {
    let (phase, phases) = (call.get::<Option<Id>>("phase")?, &call.turn.scenario.phases);
    if let Some(name) = phase.as_ref().filter(|name| !phases.is_empty() && phases.iter().all(|it| it.id != **name)) {
        return Err(Rejection::unknown("unknown_phase", "phase", name, phases.iter().map(|it| &it.id)));
    }
    defer(call, Step::NextPhase { phase })
}

fn defer(call: &mut Call, step: Step) -> Verdict<Value> {
    call.begin_act()?;
    call.outcome.steps.push(step);
    Ok(Value::Null)
}

fn remember(call: &mut Call) -> Verdict<Value> {
    let (key, value) = (call.get::<Id>("key")?.to_string(), call.value("value").clone());
    let mut players = (call.arguments.len() > 2).then(|| call.seats()).transpose()?;
    players.iter_mut().filter(|seats| seats.is_empty()).for_each(|seats| seats.push(crate::state::moderator()));
    let kept = match &players {
        None if *call.turn.state().memory.get(&key).unwrap_or(&Value::Null) == value => return Ok(Value::Null),
        None => call.turn.state().memory.len(),
        Some(seats) => {
            seats.iter().filter_map(|it| call.turn.private(it).ok()).map(|it| it.memory.len()).max().unwrap_or(0)
        }
    };
    if call.bytes > MAX_MEMORY_BYTES || kept >= MAX_KEYS && !value.is_null() {
        return Err(failure(format!("a script keeps under {MAX_KEYS} values, of {} KiB each", MAX_MEMORY_BYTES >> 10)));
    }
    call.begin_act()?;
    let readers =
        players.clone().map(|seats| Vec::from_iter(seats.into_iter().filter(|it| *it != Actor::Moderator.as_str())));
    let event = Event::Remembered { key, value, players: players.unwrap_or_default() };
    match readers {
        Some(seats) => call.turn.emit_among(&seats, event),
        None => call.turn.emit_own(event),
    }
    Ok(Value::Null)
}

fn done(call: &mut Call, seat: Option<SeatId>, command: Value) -> Verdict<Value> {
    give(call, seat, &command).map(|_| Value::Null)
}

/// Gives a command as the ledger, and returns its events.
fn give(call: &mut Call, seat: Option<SeatId>, command: &Value) -> Verdict<Vec<TableEvent>> {
    let command: TableCommand = SCHEMAS.table_command.read(command)?;
    let table = call.turn.table();
    // The ledger sees everything, so its refusals may tell what the order's sender must not know.
    let privy = match &command {
        TableCommand::Adjust { track, player, .. } | TableCommand::Set { track, player, .. } => {
            table.track_audience(track, player.as_ref().or(seat.as_ref()))
        }
        TableCommand::Roll { .. } | TableCommand::Consult(_) => None,
        _ => only(&seat),
    };
    call.begin_act()?;
    let (sender, before) = (Sender { actor: Actor::Ledger, for_seat: seat }, call.turn.event_count());
    if let Err(refusal) = call.turn.as_sender(sender, |turn| plainly(turn, command)) {
        call.learn(&privy.filter(|_| !PLAIN_REFUSALS.contains(&&*refusal.code)))?;
        return Err(refusal);
    }
    let events: Vec<TableEvent> = call.turn.table_events(before).cloned().collect();
    let size = |event: &TableEvent| match event {
        TableEvent::Rolled(roll) => 1 + roll.faces.len() / DICE_IN_AN_ACT,
        TableEvent::Dealt { cards, .. } | TableEvent::Pinned { cards, .. } | TableEvent::Found { cards, .. } => {
            1 + cards.len() / DICE_IN_AN_ACT
        }
        _ => 1,
    };
    call.meter.acts(events.iter().map(size).sum::<usize>().saturating_sub(1), 0).map_err(failure)?;
    if call.turn.table().has_ended() { Err(Rejection::refused(FINISHED, "the game is over")) } else { Ok(events) }
}
