//! What must hold in every game, under every ruleset.

use ledger_engine::audit::{Expected, audit_text};
use ledger_engine::campaign::{Campaign, RecordEventKind, Request, Status};
use ledger_engine::chance::ChanceEventKind;
use ledger_engine::decide::Decision;
use ledger_engine::record::{Entry, Reader, Sender};
use ledger_engine::ruleset::Catalogue;
use ledger_engine::table::TableEventKind;
use serde_json::{Value, json};

use crate::MemoryCampaign;

pub(super) type Checked = Result<(), String>;

fn catalogue_of(game: &MemoryCampaign) -> Catalogue {
    Catalogue::new([game.campaign().setup().rulebook.clone()])
}

pub(super) fn readers(campaign: &Campaign) -> Vec<Reader> {
    campaign.seats().iter().map(|seat| Reader::Seat(seat.id.clone())).chain([Reader::Observer]).collect()
}

/// Every example that the ruleset offers is accepted, and whoever is awaited is offered something.
pub(super) fn check_actions(game: &mut MemoryCampaign) -> Checked {
    let campaign = game.campaign().clone();
    for seat in campaign.seats().iter().map(|seat| &seat.id) {
        let actions = campaign.game_actions(seat);
        if campaign.status() == Status::Active
            && campaign.awaiting().contains(seat)
            && actions.iter().all(|it| it.optional)
        {
            return Err(format!("{seat} is awaited, and is offered no action"));
        }
        super::check_order_text(&campaign, &Reader::Seat(seat.clone()), &actions)?;
        let variants = actions.iter().flat_map(|action| &action.variants).map(|variant| &variant.example);
        for example in actions.iter().map(|action| &action.example).chain(variants) {
            let request = Request::new(Sender::new(seat.clone()), example.clone());
            match game.dry_run(&request) {
                // The open table's example name for a new piece may be one that a void entry took.
                Err(error) if error.code != "piece_taken" => {
                    return Err(format!("{seat}'s example {example} is refused: {error}"));
                }
                _ => {}
            }
        }
    }
    super::touches::check(game)
}

/// Submits a command that must be accepted. With `closely`, its preview and its secrets are checked too.
pub(super) fn submit(game: &mut MemoryCampaign, request: &Request, closely: bool) -> Checked {
    let describe = |error| format!("{} sent {}, which is refused: {error}", request.sender.actor, request.command);
    let preview = closely
        .then(|| game.preview(request))
        .transpose()
        .map_err(|error| format!("in preview, {}", describe(error)))?;
    let before = game.campaign().clone();
    let decision = game.submit(request).map_err(describe)?;
    let Some(preview) = preview else { return Ok(()) };
    check_preview(&before, &preview, &decision, &request.reader)?;
    readers(&before).iter().try_for_each(|reader| check_step(game, &before, &decision, reader))
}

/// What a preview shows is how the real thing begins, and all of it unless the preview stopped.
pub(super) fn check_preview(before: &Campaign, preview: &Decision, real: &Decision, reader: &Reader) -> Checked {
    let told = |decision: &Decision| -> Vec<Value> {
        let entries = decision.entries.iter().map(|entry| before.filter(entry.clone(), reader));
        let events = entries.flat_map(|entry| entry.events).filter(|event| !event.is_hidden());
        events
            .filter(|event| {
                event.kind_of::<ChanceEventKind>().is_none()
                    && !event.is_any(&[RecordEventKind::Ruled, RecordEventKind::Fell])
            })
            .map(|event| event.body())
            .collect()
    };
    let (shown, happened) = (told(preview), told(real));
    if preview.entries.iter().any(|entry| entry.has_event(ChanceEventKind::Chance)) {
        return Err("a preview shows fresh chance".into());
    }
    let is_faithful = if preview.stopped.is_some() || happened.iter().any(|event| event["type"] == "condition_met") {
        happened.starts_with(&shown)
    } else {
        happened == shown
    };
    if is_faithful {
        Ok(())
    } else {
        Err(format!("the preview showed {}, but then came {}", json!(shown), json!(happened)))
    }
}

/// What a reader sees of the state follows from what they saw of it before, and from the events that they may see.
fn check_step(game: &MemoryCampaign, before: &Campaign, decision: &Decision, reader: &Reader) -> Checked {
    if decision.campaign.status() == Status::Ended || before.status() == Status::Ended {
        return Ok(());
    }
    let mut known = before.with_game(before.game_for(before, reader));
    for entry in &decision.entries {
        known.apply(&before.filter(entry.clone(), reader), game.history()).map_err(|error| error.to_string())?;
    }
    same(&format!("{reader:?} sees more or less than their events tell"), &known, &decision.campaign, reader)
}

/// The audit finds the moderator's export and an observer's sound, and the rules decide every entry as before.
pub fn check_export(game: &MemoryCampaign) -> Checked {
    [Reader::Moderator, Reader::Observer].iter().try_for_each(|reader| {
        let findings = audit_text(&catalogue_of(game), &game.export(reader), Expected::default())
            .map_err(|broken| broken.to_string())?;
        findings
            .differences
            .first()
            .map_or(Ok(()), |it| Err(format!("entry {} is decided differently: {}", it.seq, it.how)))
    })
}

/// Replay from nothing equals the live state, a snapshot loses nothing, and each reader's state follows from their own
/// entries alone.
pub fn check_record(game: &MemoryCampaign) -> Checked {
    let live = game.campaign();
    let replay = |entries: &mut dyn Iterator<Item = Entry>| {
        MemoryCampaign::replay(&catalogue_of(game), entries).map_err(|error| error.to_string())
    };
    let replayed = replay(&mut game.entries().iter().cloned())?;
    same("replay differs from the live state", &replayed, live, &Reader::Moderator)?;
    if replayed.snapshot() != live.snapshot() {
        return Err("replay differs from the live state in what no reader sees".into());
    }
    let restored = live.restored(&live.game_snapshot(), &live.record_snapshot());
    if restored.is_none_or(|restored| restored.snapshot() != live.snapshot()) {
        return Err("a snapshot does not restore the state".into());
    }
    // The end opens every secret, so the last state with secrets in it is the one before.
    let Some(seq) = game
        .entries()
        .iter()
        .find(|entry| entry.has_event(TableEventKind::Ended))
        .map_or(Some(live.seq()), |end| (end.seq > 1).then(|| end.seq - 1))
    else {
        return Ok(());
    };
    let then = Campaign::replay(game.history(), seq).map_err(|error| error.to_string())?;
    readers(&then).iter().try_for_each(|reader| {
        let known = replay(&mut game.entries()[..seq as usize].iter().map(|entry| then.filter(entry.clone(), reader)))?;
        same(&format!("{reader:?} sees more or less than their entries tell"), &known, &then, reader)
    })
}

fn same(what: &str, one: &Campaign, other: &Campaign, reader: &Reader) -> Checked {
    match &one.view(reader).changes_to(other.view(reader))[..] {
        [] => Ok(()),
        changes => Err(format!("{what}: {}", json!(changes))),
    }
}
