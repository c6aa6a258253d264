//! Random legal play under a script. Nothing says what a script will accept, so orders are tried until one is.

use std::collections::BTreeMap;

use ledger_engine::campaign::{Request, Status};
use ledger_engine::prelude::*;
use ledger_engine::record::Sender;
use ledger_engine::ruleset::{Field, FieldKind};
use ledger_engine::table::{Script, TableEventKind};
use serde_json::{Value, json};

use super::checks::{self, Checked};
use crate::MemoryCampaign;

/// A game that has not ended by then is ended by the moderator.
const MAX_COMMANDS: u32 = 400;
const MAX_TRIES: u32 = 80;

pub(super) fn play_out(game: &mut MemoryCampaign, rng: &mut BotRng, check_one_in: u32) -> Checked {
    play_at_random(game, rng, MAX_COMMANDS, check_one_in)?;
    if game.campaign().status() != Status::Ended {
        game.send(&Actor::Moderator, json!({"type": "end", "winners": []})).map_err(|error| error.to_string())?;
    }
    checks::check_record(game)
}

/// Plays so many commands, or to the end. It stops at the first failure of the script.
pub fn play_at_random(game: &mut MemoryCampaign, rng: &mut BotRng, commands: u32, check_one_in: u32) -> Checked {
    for _ in 0..commands {
        if game.campaign().status() == Status::Ended {
            break;
        }
        let request = next_request(game, rng)?;
        checks::submit(game, &request, rng.one_in(check_one_in))?;
    }
    Ok(())
}

fn next_request(game: &mut MemoryCampaign, rng: &mut BotRng) -> Result<Request, String> {
    let campaign = game.campaign().clone();
    let table = &campaign.unfiltered_game().table;
    let is_free = table.awaiting.is_empty() && !campaign.awaits_moderator();
    let seats: Vec<SeatId> =
        if is_free || rng.one_in(8) { table.playing().cloned().collect() } else { table.awaiting.clone() };
    let mut offers = BTreeMap::new();
    for seat in (0..MAX_TRIES).filter_map(|_| rng.among(&seats)).collect::<Vec<_>>() {
        let actions = offers.entry(seat).or_insert_with(|| weighted(&campaign, seat));
        let Some(command) = rng.among(actions).map(|action| fill(action, campaign.setting().map.graph(), rng)) else {
            continue;
        };
        let request = Request::new(Sender::new(seat.clone()), command);
        if is_accepted(game, &request)? {
            return Ok(request);
        }
    }
    let round = table
        .current_round()
        .filter(|_| table.awaiting.is_empty())
        .map(|(id, _)| json!({"type": "unseal", "round": id}));
    for command in
        round.into_iter().chain(["time_out", "resolve", "publish", "next_phase"].map(|kind| json!({"type": kind})))
    {
        let request = Request::new(Sender::new(Actor::Moderator), command);
        if is_accepted(game, &request)? {
            return Ok(request);
        }
    }
    Err("no order was found that anyone may give".into())
}

fn is_accepted(game: &mut MemoryCampaign, request: &Request) -> Result<bool, String> {
    let cause = match game.dry_run(request) {
        Ok(decision) => {
            match decision.entries[0].events_of(&[TableEventKind::ScriptFailed]).unwrap_or_default().pop() {
                Some(TableEvent::ScriptFailed { detail }) => detail.unwrap_or_default(),
                _ => return Ok(true),
            }
        }
        Err(refusal) if refusal.code == Script::FAILED => refusal.for_moderator.clone().unwrap_or(refusal.to_string()),
        Err(_) => return Ok(false),
    };
    let order = ledger_present::orders::language(game.campaign(), &request.reader).write(&request.command);
    Err(format!("on `{order}` from {}, {cause}", request.sender.actor))
}

/// The script's own orders come often, and so do those that end a turn, or few turns would end.
fn weighted(campaign: &Campaign, seat: &SeatId) -> Vec<Action> {
    let actions = campaign.with_fields(campaign.game_actions(seat), &Reader::Seat(seat.clone()));
    let (script, has_round) = (campaign.setting().script(), campaign.has_sealed_round());
    let many = 1 + actions.len() / 4;
    let weight = |action: &Action| match action.kind.as_str() {
        "seal" if !has_round => usize::from(actions.len() == 1),
        "done" | "seal" | "play" | "move" => many,
        kind if script.schema.has(kind) => many + 1,
        _ => 1,
    };
    actions.iter().flat_map(|action| std::iter::repeat_n(action.clone(), weight(action))).collect()
}

fn fill(action: &Action, map: &ledger_engine::table::Graph, rng: &mut BotRng) -> Value {
    let (mut command, mut narrowed) = (action.example.clone(), BTreeMap::<String, Vec<Value>>::new());
    for Field { name, kind, required, is_list, anywhere, least, most, choices, .. } in &action.fields {
        let choice = rng.among(choices);
        let value = match (narrowed.get(name), choice) {
            _ if !required && !rng.one_in(4) || *kind == FieldKind::Counts => None,
            (Some(values), _) => rng.among(values).cloned(),
            (None, Some(choice)) => Some(choice.value.clone()),
            _ if *anywhere => rng.among(&map.ids).map(|id| json!(id)),
            _ if *kind == FieldKind::Flag => Some(true.into()),
            _ if *kind == FieldKind::Number => Some(json!(
                least.unwrap_or(1).max(-2).saturating_add(rng.below(4) as i64).min(most.unwrap_or(i64::MAX))
            )),
            _ => None,
        };
        if let Some(value) = value {
            command[name] = if *is_list { json!([value]) } else { value };
            narrowed.extend(choice.map(|it| it.narrows.clone()).unwrap_or_default());
        }
    }
    command
}
