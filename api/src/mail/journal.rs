//! What became of each message, for the moderator to read. A message that counted is kept whole, for disputes.

use chrono::{DateTime, Utc};
use ledger_domain::Id;
use ledger_domain::record::Digest;
use ledger_store::{Error, Ledger, Shelf, Shelved};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::service::Service;

/// Keys start with a campaign's id, which is empty for mail that belongs to none.
const ACCEPTED: Shelf = Shelf("mail-accepted");
const SET_ASIDE: Shelf = Shelf("mail-set-aside");
const RAW: Shelf = Shelf("mail-raw");
/// The Message-IDs that have been run.
const SEEN: Shelf = Shelf("mail-seen");
/// Anyone can fill this list, so it forgets its oldest and keeps only the start of each message.
const MAX_SET_ASIDE: usize = 500;
const MAX_SET_ASIDE_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = MailOutcome)]
pub enum Outcome {
    /// It was read for orders, and answered.
    Accepted,
    /// It was read for orders, but not answered, to cut off a loop.
    Unanswered,
    /// Its Message-ID has been run before.
    Duplicate,
    /// It did not come from a seat's registered address to that seat's secret address.
    Stranger,
    AutoReply,
    Bounce,
    /// It is a ledger's own mail.
    Loop,
    /// It is malformed or too large.
    Unreadable,
    /// It is ours, and could not be sent.
    Undelivered,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = MailRecord)]
pub struct Record {
    /// Later messages have greater ids.
    pub id: String,
    #[schema(value_type = String, format = DateTime)]
    pub at: DateTime<Utc>,
    pub outcome: Outcome,
    /// Why it was set aside or not answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The seat, or `moderator`, whom it concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<Id>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message_id: Option<String>,
    /// The entries that it made.
    pub entries: Vec<u64>,
}

impl Record {
    pub fn new(service: &Service, outcome: Outcome) -> Record {
        let at = service.ledger.now();
        let (reason, player, from, subject, message_id, entries) = Default::default();
        Record { id: service.post.serial(at), at, outcome, reason, player, from, subject, message_id, entries }
    }
}

pub struct Journal<'a> {
    pub ledger: &'a Ledger,
    /// Empty for mail that belongs to no campaign.
    pub campaign: &'a str,
}

impl Journal<'_> {
    fn key(&self, rest: &str) -> String {
        format!("{}\0{rest}", self.campaign)
    }

    fn seen_key(&self, who: &str, message_id: &str) -> String {
        self.key(&format!("{who}\0{}", Digest::of(message_id)))
    }

    fn on(&self, shelf: Shelf) -> Result<Vec<Record>, Error> {
        Ok(self.ledger.shelved_under(shelf, self.key(""), usize::MAX)?.into_iter().map(|(_, record)| record).collect())
    }

    pub fn has_run(&self, who: &str, message_id: &str) -> Result<bool, Error> {
        Ok(self.ledger.shelved_bytes(SEEN, self.seen_key(who, message_id))?.is_some())
    }

    /// `writes` must be the commit that holds the message's entries: then it runs once, whenever the process dies.
    pub fn accept(&self, writes: &mut Shelved, record: &Record, raw: &[u8]) {
        if let (Some(who), Some(message_id)) = (&record.player, &record.message_id) {
            writes.put(SEEN, self.seen_key(who, message_id), &record.id);
        }
        writes.put(ACCEPTED, self.key(&record.id), record);
        writes.put_bytes(RAW, self.key(&record.id), raw.into());
    }

    pub fn set_aside(&self, writes: &mut Shelved, record: &Record, raw: &[u8]) -> Result<(), Error> {
        for old in self.on(SET_ASIDE)?.iter().rev().skip(MAX_SET_ASIDE - 1) {
            writes.delete(SET_ASIDE, self.key(&old.id));
            writes.delete(RAW, self.key(&old.id));
        }
        writes.put(SET_ASIDE, self.key(&record.id), record);
        if !raw.is_empty() {
            writes.put_bytes(RAW, self.key(&record.id), raw[..raw.len().min(MAX_SET_ASIDE_BYTES)].into());
        }
        Ok(())
    }

    /// Newest first.
    pub fn records(&self) -> Result<Vec<Record>, Error> {
        let mut records = [self.on(ACCEPTED)?, self.on(SET_ASIDE)?].concat();
        records.sort_by(|one, other| other.id.cmp(&one.id));
        Ok(records)
    }

    pub fn raw(&self, id: &str) -> Result<Option<Vec<u8>>, Error> {
        self.ledger.shelved_bytes(RAW, self.key(id))
    }

    /// Forgets the messages that concern `who`, but not that they came or what entries they made.
    pub fn erase(&self, writes: &mut Shelved, who: &Id) -> Result<(), Error> {
        for shelf in [ACCEPTED, SET_ASIDE] {
            for record in self.on(shelf)?.into_iter().filter(|record| record.player.as_ref() == Some(who)) {
                let key = self.key(&record.id);
                writes.delete(RAW, &key);
                writes.put(shelf, key, &Record { reason: None, from: None, subject: None, message_id: None, ..record });
            }
        }
        Ok(())
    }
}
