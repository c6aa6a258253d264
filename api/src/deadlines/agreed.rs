//! A deadline that players with no moderator have agreed on. The record holds its words, and the scheduler sets it.

use ledger_engine::campaign::{History, RecordEvent, RecordEventKind};
use ledger_store::{Commit, CommitHook};

use super::text::{FORMS, control};
use super::{DeadlineAction, timer_of};
use crate::erasure::key;
use crate::prelude::*;

/// By campaign and entry, the words of each that has yet to be set.
pub const AGREED: Keyspace = Keyspace("deadlines-agreed");

/// Queues such a deadline in the same commit as its entry.
pub struct AgreedHook;

impl CommitHook for AgreedHook {
    fn before_commit(&self, commit: &Commit, batch: &mut WriteBatch) {
        for entry in commit.entries {
            if let Some(RecordEvent::DeadlineAgreed { text }) =
                entry.events_of(&[RecordEventKind::DeadlineAgreed]).unwrap_or_default().pop()
            {
                batch.put(AGREED, key(&entry.campaign, &format!("{:020}", entry.seq)), &text);
            }
        }
    }
}

pub fn read_agreed(text: &str) -> Verdict<DeadlineAction> {
    control(text.trim_end_matches('.')).unwrap_or_else(|| Err(Rejection::refused("invalid_deadline", FORMS)))
}

/// Refuses a proposal of a deadline that could not be set now. Any other command passes.
pub fn check_proposed(
    ledger: &Ledger,
    campaign: &Campaign,
    history: &dyn History,
    command: &Value,
) -> Result<(), Error> {
    let Some(text) = command["deadline"].as_str().filter(|_| command["type"] == "propose_order") else { return Ok(()) };
    let (now, timer) = (ledger.now(), timer_of(ledger, campaign, history)?.filter(|timer| !timer.is_spent()));
    Ok(match (read_agreed(text)?, timer) {
        (DeadlineAction::Set(setting), timer) => setting.read(timer.as_ref(), now).map(drop),
        (_, None) => Err(Rejection::conflict("no_deadline", "this campaign has no deadline; propose one first")),
        (DeadlineAction::Extend(extension), Some(mut timer)) => extension.apply(&mut timer, now),
        _ => Ok(()),
    }?)
}
