//! The orders that a script declares: what their fields may name, and how they are offered.

use ledger_engine::prelude::*;
use ledger_engine::record::only;
use ledger_engine::ruleset::capital;
use ledger_engine::table::{DeclaredField, DeclaredOrder, FieldType};
use serde_json::{Value, json};

use crate::{OpenTable, Turn};

fn is_in_season(order: &DeclaredOrder, table: &Table) -> bool {
    order.phases.is_empty() || order.phases.iter().any(|phase| table.is_in_phase(phase))
}

/// In free play, it is everyone's move.
pub fn is_due(order: &DeclaredOrder, table: &Table, seat: &SeatId) -> bool {
    order.is_for_any_turn || table.awaits(seat) || table.awaiting.is_empty() && table.phase.is_none()
}

/// Checks the phase and each field, and gives each piece and card its exact id.
pub fn check(turn: &mut Turn, seat: &SeatId, order: &DeclaredOrder, command: &mut Value) -> Verdict {
    if order.is_secret {
        turn.keep_secret([]);
        turn.tell_script(&only([seat]))?;
    }
    if !is_in_season(order, turn.table()) {
        let detail = format!("`{}` is for the phase {}", words(&order.name), order.phases.join(" or "));
        return Err(Rejection::refused("wrong_phase", detail));
    }
    let seen = turn.table().seen_by(&Reader::Seat(seat.clone()));
    for DeclaredField { name, takes, .. } in &order.fields {
        let Some(given) = command.get_mut(name) else { continue };
        let values = match given {
            Value::Array(items) => &mut items[..],
            one => std::slice::from_mut(one),
        };
        for index in 0..values.len() {
            let Some(typed) = values[index].as_str() else { continue };
            let taken = |id: &str| values[..index].iter().any(|it| it == id);
            let id = exact(turn, &seen, seat, takes, typed, taken).map_err(|error| error.at(name))?;
            if taken(&id) {
                return Err(Rejection::refused("repeated", format!("`{id}` is listed twice")).at(name));
            }
            values[index] = id.into();
        }
    }
    Ok(())
}

fn exact(
    turn: &Turn,
    seen: &Table,
    seat: &SeatId,
    takes: &FieldType,
    typed: &str,
    taken: impl Fn(&str) -> bool,
) -> Verdict<String> {
    let (code, what) = match takes {
        FieldType::Area => return turn.map.place(typed).map(|()| typed.into()),
        FieldType::Player => return seen.seat(typed).map(|seat| seat.to_string()),
        FieldType::Piece => ("unknown_piece", "piece of yours"),
        FieldType::Enemy => ("unknown_piece", "piece of another's"),
        FieldType::Card => ("unknown_card", "card of yours"),
        _ => return Ok(typed.into()),
    };
    let (known, secret) = (candidates(seen, seat, takes), Table::secret_id(Some(seat), typed));
    let is_alias = |id: &&String| secret == id.as_str() || seen.cards.kind(id) == typed && !taken(id);
    let found = known.iter().find(|id| *id == typed).or_else(|| known.iter().find(is_alias));
    found.cloned().ok_or_else(|| Rejection::unknown(code, what, typed, &known))
}

/// `seen` holds only what the seat may see.
fn candidates(seen: &Table, seat: &SeatId, takes: &FieldType) -> Vec<String> {
    let pieces = |is_own: bool| {
        let all = seen.pieces.iter().filter(|(_, piece)| seen.sides.commands(seat, piece.owner.as_ref()) == is_own);
        all.map(|(id, _)| id.to_string()).collect()
    };
    let hand = seen.cards.hand(seat);
    match takes {
        FieldType::Piece => pieces(true),
        FieldType::Enemy => pieces(false),
        FieldType::Card => hand.cards.iter().chain(&hand.face_up).map(ToString::to_string).collect(),
        FieldType::Player => seen.playing().filter(|other| *other != seat).map(ToString::to_string).collect(),
        FieldType::Choice(words) => words.clone(),
        _ => Vec::new(),
    }
}

/// Its first piece, card or place is touched first, and the next is its target. The script may yet refuse any of them.
pub fn action(position: &Position<OpenTable>, seat: &SeatId, order: &DeclaredOrder) -> Option<Action> {
    let (mut example, mut choices, mut touched) = (json!({"type": order.name}), Vec::new(), Vec::new());
    for DeclaredField { name, takes, is_list, is_required } in &order.fields {
        let values = match takes {
            FieldType::Area => position.map.ids().map(ToString::to_string).collect(),
            _ => candidates(position.table, seat, takes),
        };
        let first = match takes {
            FieldType::Number(least, most) => Some(json!(1.clamp(*least, *most))),
            FieldType::Text => Some("your words".into()),
            FieldType::Area if values.is_empty() => Some("camp".into()),
            _ => values.first().map(|first| json!(first)),
        };
        if *is_required {
            example[name] = if *is_list { json!([first?]) } else { first? };
            let is_on_board = matches!(takes, FieldType::Piece | FieldType::Enemy | FieldType::Area | FieldType::Card);
            touched.extend((is_on_board && !values.is_empty()).then(|| name.clone()));
        }
        choices.extend((!values.is_empty()).then_some((name, values)));
    }
    let summary = Some(order.help.split(". ").next()?.trim_end_matches('.')).filter(|it| !it.is_empty());
    let mut action = Action::new(&example, summary.map_or_else(|| capital(&order.name), String::from));
    action
        .terms
        .extend(order.fields.iter().filter_map(|it| Some(format!("{}: {}", capital(&it.name), it.takes.range()?))));
    action.note = order.help.split_once(". ").map(|(_, more)| more.into());
    (action.subject, action.target) = (touched.first().cloned(), touched.get(1).cloned());
    let action = choices.into_iter().fold(action, |action, (name, values)| action.choice(name, values));
    is_in_season(order, position.table).then_some(action)
}
