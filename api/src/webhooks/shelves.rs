//! What is stored for webhooks: each one's queue, and its log of deliveries.

use chrono::{DateTime, Utc};
use ledger_store::{Error, Ledger, Shelf, Shelved};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Webhook;
use crate::retry::Retry;

/// By id.
pub(super) const HOOKS: Shelf = Shelf("webhooks");
/// By id, then `seq`.
const QUEUE: Shelf = Shelf("webhook-queue");
/// By id, then a number that counts down, so that the newest comes first.
const LOG: Shelf = Shelf("webhook-log");
const LOGGED_ATTEMPTS: u64 = 100;
const KEYS_AT_A_TIME: usize = 1024;

/// An entry that has not been delivered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WebhookWaiting)]
pub struct Waiting {
    pub seq: u64,
    /// Left out until an attempt has failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry: Option<Retry>,
    /// Nothing more is tried until a moderator asks for it.
    pub stopped: bool,
}

/// One attempt to deliver an entry. The receiver's answer is not kept, beyond its status.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WebhookDelivery)]
pub struct Delivery {
    pub seq: u64,
    #[schema(value_type = String, format = DateTime)]
    pub at: DateTime<Utc>,
    pub outcome: Outcome,
    /// The receiver's HTTP status, if it answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// What went wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = WebhookOutcome)]
pub enum Outcome {
    Delivered,
    /// It will be tried again.
    Retrying,
    /// The receiver will never take this entry, so the next follows.
    Skipped,
    /// The receiver is gone, or has failed for days.
    Stopped,
}

fn key(webhook: &Webhook, number: u64) -> Vec<u8> {
    [webhook.id.as_bytes(), &number.to_be_bytes()].concat()
}

impl Waiting {
    pub(super) fn new(seq: u64) -> Waiting {
        Waiting { seq, retry: None, stopped: false }
    }

    pub(super) fn first(ledger: &Ledger, webhook: &Webhook) -> Result<Option<Waiting>, Error> {
        Ok(ledger.shelved_under(QUEUE, &webhook.id, 1)?.pop().map(|(_, waiting)| waiting))
    }

    pub(super) fn put(&self, webhook: &Webhook, shelved: &mut Shelved) {
        shelved.put(QUEUE, key(webhook, self.seq), self);
    }

    pub(super) fn delete(&self, webhook: &Webhook, shelved: &mut Shelved) {
        shelved.delete(QUEUE, key(webhook, self.seq));
    }
}

impl Delivery {
    pub(super) fn latest(ledger: &Ledger, webhook: &Webhook) -> Result<Vec<Delivery>, Error> {
        let logged = ledger.shelved_under(LOG, &webhook.id, LOGGED_ATTEMPTS as usize)?;
        Ok(logged.into_iter().map(|(_, delivery)| delivery).collect())
    }

    /// Adds this to the log, in place of the oldest once the log is full.
    pub(super) fn log(&self, ledger: &Ledger, webhook: &Webhook, shelved: &mut Shelved) -> Result<(), Error> {
        let newest = ledger.shelved_under::<IgnoredAny>(LOG, &webhook.id, 1)?.pop();
        let number =
            newest.and_then(|(key, _)| key.last_chunk().copied()).map_or(u64::MAX, |it| u64::from_be_bytes(it) - 1);
        shelved.put(LOG, key(webhook, number), self);
        if let Some(oldest) = number.checked_add(LOGGED_ATTEMPTS) {
            shelved.delete(LOG, key(webhook, oldest));
        }
        Ok(())
    }
}

/// Deletes a webhook's queue and log.
pub(super) async fn clear(ledger: &Ledger, webhook: &Webhook) -> Result<(), Error> {
    for shelf in [QUEUE, LOG] {
        while let found @ [_, ..] = &ledger.shelved_under::<IgnoredAny>(shelf, &webhook.id, KEYS_AT_A_TIME)?[..] {
            let mut deletes = Shelved::default();
            found.iter().for_each(|(key, _)| deletes.delete(shelf, key));
            ledger.shelve(deletes).await?;
        }
    }
    Ok(())
}
