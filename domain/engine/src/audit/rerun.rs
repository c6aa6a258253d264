//! Decides an entry's command again by today's rules, with the entry's own dice and cards.

use std::panic::{AssertUnwindSafe, catch_unwind};

use chrono::DateTime;
use serde_json::Value;

use crate::Verdict;
use crate::campaign::{Campaign, CommitBuilder, Event, History, Host, Original, RecordEventKind, Request, is_play};
use crate::chance::ChanceEventKind;
use crate::record::{Digest, Entry, Item, Pending, Reader};
use crate::table::TableEventKind;

/// How today's rules would decide the entry, if not as it was decided.
pub(super) fn differs(entry: &Entry, before: &Campaign, history: &dyn History) -> Option<String> {
    let is_the_hosts = entry.has_event(RecordEventKind::Imported) || entry.has_event(RecordEventKind::Restored);
    if is_the_hosts || entry.replays.is_some() && entry.has_event(TableEventKind::OptionSet) {
        return None;
    }
    let Ok(decided) = catch_unwind(AssertUnwindSafe(|| decide(entry, before, history))) else {
        return Some("they cannot decide it".into());
    };
    let (mut today, is_whole) = match decided {
        Ok(decided) => decided,
        Err(refusal) => return Some(format!("they would refuse it: {refusal}")),
    };
    // What an agreed order draws is in an entry of its own.
    if !is_whole && !entry.has_any(&[RecordEventKind::Ruled, RecordEventKind::ProposalClosed]) {
        return Some("they would need dice or cards that it does not have".into());
    }
    // What only explains may have been added since the entry was made.
    let commentary = before.setup.rulebook.rules.commentary();
    let explains = |event: &Item| event.is(TableEventKind::BattleFought) || commentary.contains(&event.kind());
    today.retain(|event| !explains(event) || entry.events.iter().any(|then| then.kind() == event.kind()));
    if compared(&entry.events).eq(compared(&today)) {
        return None;
    }
    let (then, today) = (comparable(&entry.events, is_whole), comparable(&today, is_whole));
    let index = (0..then.len().max(today.len())).find(|index| then.get(*index) != today.get(*index))?;
    let show = |event: Option<&Pending<Value>>| event.map_or("nothing".into(), |event| event.body.to_string());
    Some(format!("it has {} where they give {}", show(then.get(index)), show(today.get(index))))
}

/// Today's events, and whether they could be decided to the end.
fn decide(entry: &Entry, before: &Campaign, history: &dyn History) -> Verdict<(Vec<Item>, bool)> {
    let request = Request { reader: Reader::Moderator, ..Request::new(entry.sender(), entry.command.body()) };
    let mut host = Host { now: DateTime::UNIX_EPOCH, entropy: Digest::ZERO, seeds: None, history };
    if is_play(entry) && !entry.has_event(RecordEventKind::Ruled) {
        if entry.replays.is_none() {
            before.check_not_paused(&request.sender)?;
        }
        let mut builder = CommitBuilder::new(before, &request, &mut host);
        let draft = builder.play(&request.sender, &request.command, Some(Original::unchanged(entry)))?;
        let events = draft.events.iter().filter(|event| !matches!(event.body, Event::Chance(_)));
        let events = events.map(|event| Item::new(event, Default::default)).collect::<Verdict<_>>()?;
        return Ok((events, builder.stopped.is_none()));
    }
    let decision = before.decide(&request, &mut host)?;
    Ok((decision.entries[0].events.clone(), decision.stopped.is_none()))
}

/// Without the accounts of chance and the wording of refusals.
fn compared(events: &[Item]) -> impl Iterator<Item = &Item> {
    events.iter().filter(|it| it.kind_of::<ChanceEventKind>().is_none() && !it.is(RecordEventKind::Fell))
}

/// Without their salts. A ruling that needed fresh chance is followed only so far, so what it dropped after that is not
/// known.
fn comparable(events: &[Item], is_whole: bool) -> Vec<Pending<Value>> {
    let unsalted = |event: &Item| {
        let mut body = event.body();
        if !is_whole && event.is(RecordEventKind::Ruled) {
            (body["replayed"], body["dropped"]) = (Value::Null, Value::Null);
        }
        Pending { body, audience: event.audience().clone() }
    };
    compared(events).map(unsalted).collect()
}
