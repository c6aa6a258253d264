//! Orders left in secret, to be given within an opponent's entry, so that the game need not wait.
//!
//! A preview is decided without the others' conditional orders, and does not stop for them: either would show them.

use ledger_engine::campaign::SCHEMAS;
use ledger_engine::prelude::*;
use ledger_engine::record::{Sender, only};
use ledger_engine::table::{Card, Consultation, TableCommand};
use serde_json::Value;

use crate::permits::check_step;
use crate::{Conditional, Event, OpenTable, Reaction, Turn, house_rules};

const MAX_CONDITIONALS: usize = 20;
/// What a conditional order may be. None of these waits for anyone, or ends anything.
const ORDERS: [&str; 14] = [
    "play", "turn_up", "discard", "show", "draw", "roll", "consult", "move", "change", "reveal", "remove", "claim",
    "adjust", "set",
];
const EFFECTS: [&str; 2] = ["modifier", "shift"];
/// A card's value is read within this bound, so that it cannot make a roll too large.
const MAX_EFFECT: i64 = 100;

/// What an opponent has done.
pub enum Trigger<'a> {
    Attack(&'a AreaId),
    Play(&'a CardId),
}

pub fn leave(
    turn: &mut Turn,
    seat: &SeatId,
    attacked_at: Option<AreaId>,
    played: Option<CardId>,
    then: Value,
) -> Verdict {
    turn.keep_secret([]);
    if turn.table().sides.is_screened {
        return Err(Rejection::refused("screened", "with fog or held orders, tell the umpire with `seal: TEXT`"));
    }
    if attacked_at.is_some() && played.is_some() {
        return Err(Rejection::malformed("invalid_field", "give one condition: `attacked_at` or `played`"));
    }
    attacked_at.iter().try_for_each(|at| turn.map.place(at).map(drop)).map_err(|error| error.at("attacked_at"))?;
    let cards = &turn.table().cards;
    if let Some(card) = played.as_ref().filter(|card| cards.card(card).is_none() && !cards.kinds().contains_key(*card))
    {
        return Err(Rejection::unknown("unknown_card", "card", card, cards.kinds().keys()).at("played"));
    }
    if !then["type"].as_str().is_some_and(|kind| ORDERS.contains(&kind)) {
        let detail = format!("a conditional order is one of {}", ORDERS.map(words).join(", "));
        return Err(Rejection::refused("not_conditional", detail).at("then"));
    }
    let order: TableCommand = SCHEMAS.table_command.read(&then).map_err(|error| error.at("then"))?;
    turn.check(|turn| turn.as_sender(Sender::new(seat.clone()), |turn| turn.table_command(order)))
        .map_err(|error| error.at("then"))?;
    if turn.private(seat)?.conditionals.len() >= MAX_CONDITIONALS {
        let detail = format!("you have {MAX_CONDITIONALS} conditional orders; `cancel conditionals` first");
        return Err(Rejection::refused("too_many_conditionals", detail));
    }
    turn.emit_private(
        seat,
        Event::ConditionalLeft { player: seat.clone(), conditional: Conditional { attacked_at, played, then } },
    );
    Ok(())
}

pub fn cancel(turn: &mut Turn, seat: &SeatId) {
    turn.keep_secret([]);
    turn.emit_private(seat, Event::ConditionalsCancelled { player: seat.clone() });
}

/// Gives each opponent's orders that wait for this, and returns the cards that they played. One that can no longer be
/// given stays as it is, since dropping it would take an event that could be counted.
pub fn set_off(turn: &mut Turn, trigger: &Trigger) -> Verdict<Vec<CardId>> {
    let (Some(mover), mut played) = (turn.sender.seat().cloned(), Vec::new()) else { return Ok(Vec::new()) };
    let sides = turn.table().sides.clone();
    let opponents =
        turn.table().playing().filter(|seat| sides.side_of(seat) != sides.side_of(&mover) && turn.knows(seat));
    for seat in opponents.cloned().collect::<Vec<_>>() {
        for conditional in turn.private(&seat)?.conditionals {
            let Ok(order) = SCHEMAS.table_command.read::<TableCommand>(&conditional.then) else { continue };
            if !is_met(&turn.position(), &seat, &conditional, trigger) {
                continue;
            }
            let card = if let TableCommand::Play { card, face_down: false, .. } | TableCommand::TurnUp { card } = &order
            {
                Some(card.clone())
            } else {
                None
            };
            let index = turn.private(&seat)?.conditionals.iter().position(|it| *it == conditional).unwrap_or_default();
            let given = turn.attempt(|turn| {
                turn.emit_own(Event::ConditionMet { player: seat.clone(), index: index as u32 });
                let give = |turn: &mut Turn| check_step(turn, &order).and_then(|()| turn.table_command(order.clone()));
                turn.as_sender(Sender::new(seat.clone()), |turn| {
                    house_rules::governed(turn, || conditional.then.clone(), give)
                })
            });
            // Until the entry is on record, the mover must not learn of it from a script's refusal.
            if !matches!(given, Ok(Err(_))) {
                turn.tell_script(&only([&seat]))?;
            }
            let given = given?;
            played.extend(card.filter(|_| given.is_ok()));
        }
    }
    Ok(played)
}

/// A card that answers a move, and that has a say in rolls, is kept in mind for the battle.
pub fn move_in(turn: &mut Turn, at: &AreaId) -> Verdict {
    let (mut cards, table) = (set_off(turn, &Trigger::Attack(at))?, turn.table());
    let counts = |card: &Card| EFFECTS.iter().any(|name| card.attributes.contains_key(*name));
    cards.retain(|card| table.cards.kinds().get(table.cards.kind(card)).is_some_and(counts));
    if let Some(attacker) = turn.sender.seat().cloned().filter(|_| !cards.is_empty()) {
        let reaction = Reaction { attacker, at: at.clone(), turn: table.turn, cards };
        turn.emit_own(Event::Reacted { reaction: Some(reaction) });
    }
    Ok(())
}

fn is_met(position: &Position<OpenTable>, seat: &SeatId, conditional: &Conditional, trigger: &Trigger) -> bool {
    let table = position.table;
    match (trigger, &conditional.attacked_at, &conditional.played) {
        (Trigger::Play(card), _, Some(awaited)) => table.cards.kind(card) == table.cards.kind(awaited),
        (Trigger::Attack(at), Some(guarded), _) => *at == guarded,
        (Trigger::Attack(at), None, None) => {
            table.owner_of(at) == Some(seat) || table.pieces_at(at).any(|(_, piece)| piece.is_owned_by(seat))
        }
        _ => false,
    }
}

/// A card that is played against a roll on a table counts in it, by its attributes `modifier` and `shift`.
pub fn count_against(turn: &mut Turn, consultation: &mut Consultation, at: Option<&AreaId>) -> Verdict {
    let is_for_this = |it: &Reaction| {
        turn.sender.seat() == Some(&it.attacker) && it.turn == turn.table().turn && at.is_none_or(|at| *at == it.at)
    };
    let mut played = turn.state().reaction.clone().filter(is_for_this).map(|it| it.cards).unwrap_or_default();
    if !played.is_empty() {
        turn.emit_own(Event::Reacted { reaction: None });
    }
    played.extend(at.map(|at| set_off(turn, &Trigger::Attack(at))).transpose()?.into_iter().flatten());
    let table = turn.table();
    for card in played.iter().filter_map(|card| table.cards.kinds().get(table.cards.kind(card))) {
        let [modifier, shift] = EFFECTS.map(|name| card.attributes.get(name).and_then(|it| it.number()).unwrap_or(0));
        consultation.add(&card.name, modifier.clamp(-MAX_EFFECT, MAX_EFFECT), shift.clamp(-MAX_EFFECT, MAX_EFFECT));
    }
    Ok(())
}

impl Conditional {
    pub fn in_words(&self, names: &Names) -> String {
        let when = match (&self.attacked_at, &self.played) {
            (Some(at), _) => format!("if attacked at {}", names.area(at)),
            (_, Some(card)) => format!("if {} is played", names.card(card)),
            _ => "if attacked".into(),
        };
        let name = |field: &str, value: &Value| match value {
            Value::Bool(_) => words(field),
            Value::String(id) if field == "card" => names.card(id).into(),
            Value::String(id) if ["piece", "dice", "track", "table", "deck"].contains(&field) => id.clone(),
            other => format!(
                "{} {}",
                words(field),
                other.as_str().map_or_else(|| other.to_string(), |id| names.area(id).into())
            ),
        };
        let fields = self.then.as_object().into_iter().flatten().filter(|(field, _)| *field != "type");
        let fields: Vec<String> = fields.map(|(field, value)| name(field, value)).collect();
        format!("{when}, {} {}", words(self.then["type"].as_str().unwrap_or_default()), fields.join(" "))
    }
}
