//! Letters waiting to be sent. Each correspondent has room for so many, and so cannot crowd out another's.

use serde::de::IgnoredAny;

use crate::erasure::key;
use crate::mail::{Letter, LetterId, Mailer};
use crate::prelude::*;
use crate::retry::Retry;

/// Both are by campaign, recipient and serial. Envelopes are small, so that counting and sorting read no letter.
const ENVELOPES: Keyspace = Keyspace("mail-outbox");
const LETTERS: Keyspace = Keyspace("mail-letters");
pub const MAX_WAITING_EACH: usize = 200;

#[derive(Serialize, Deserialize)]
pub struct Envelope {
    pub campaign: Id,
    pub to: Actor,
    pub serial: String,
    /// Set once a server has put the letter off.
    pub retry: Option<Retry>,
}

#[derive(Serialize, Deserialize)]
pub struct QueuedLetter {
    pub at: DateTime<Utc>,
    /// Whose turn at the seat it was written for.
    pub mail_secret: String,
    pub kind: String,
    /// See [`LetterId::told`].
    #[serde(default)]
    pub told: (u64, u64),
    pub letter: Letter,
}

fn recipient_prefix(campaign: &str, to: &str) -> String {
    key(campaign, &format!("{to}\0"))
}

impl Envelope {
    fn key(&self) -> String {
        recipient_prefix(&self.campaign, &self.to) + &*self.serial
    }

    pub fn id(&self, queued: &QueuedLetter) -> LetterId {
        LetterId { serial: self.serial.clone(), told: queued.told, secret: queued.mail_secret.clone() }
    }

    /// `None` if the letter has been taken out of the outbox.
    pub fn letter(&self, ledger: &Ledger) -> Result<Option<QueuedLetter>, Error> {
        ledger.get(LETTERS, self.key())
    }

    pub fn is_waiting(&self, ledger: &Ledger) -> Result<bool, Error> {
        Ok(ledger.get_bytes(ENVELOPES, self.key())?.is_some())
    }

    pub fn put(&self, writes: &mut WriteBatch) {
        writes.put(ENVELOPES, self.key(), self);
    }

    pub fn remove(&self, writes: &mut WriteBatch) {
        writes.delete(ENVELOPES, self.key());
        writes.delete(LETTERS, self.key());
    }
}

/// Ask before writing a letter.
pub fn has_room(mailer: &Mailer, tx: &Transaction, to: &Actor) -> Result<bool, Error> {
    let recipient_prefix = recipient_prefix(tx.id(), to);
    Ok(mailer.ledger.scan::<IgnoredAny>(ENVELOPES, recipient_prefix, MAX_WAITING_EACH)?.len() < MAX_WAITING_EACH)
}

/// Adds a letter to a commit, and returns its serial. `kind` goes in a header, for people's filters. `after` is the
/// entry from which it reports, if it holds a report.
pub fn queue(
    mailer: &Mailer,
    tx: &mut Transaction,
    to: &Actor,
    kind: &str,
    after: Option<u64>,
    letter: Letter,
) -> Option<String> {
    let mail_secret = tx.contact(to)?.mail_secret.clone();
    let (at, campaign, seq) = (mailer.ledger.now(), tx.id().clone(), tx.campaign().seq());
    let envelope = Envelope { campaign, to: to.clone(), serial: mailer.serial(at), retry: None };
    envelope.put(&mut tx.batch);
    let queued = QueuedLetter { at, mail_secret, kind: kind.into(), told: (after.unwrap_or(seq), seq), letter };
    tx.batch.put(LETTERS, envelope.key(), &queued);
    Some(envelope.serial)
}

/// The letters that wait for one correspondent or, with none, for all of a campaign's.
pub fn envelopes(ledger: &Ledger, campaign: &str, to: Option<&str>) -> Result<Vec<Envelope>, Error> {
    let prefix = to.map_or_else(|| key(campaign, ""), |to| recipient_prefix(campaign, to));
    Ok(ledger.scan(ENVELOPES, prefix, usize::MAX)?.into_iter().map(|(_, envelope)| envelope).collect())
}

/// Drops the letters that wait for somebody who has gone.
pub fn withdraw(mailer: &Mailer, tx: &mut Transaction, to: &Actor) -> Result<(), Error> {
    let envelopes = envelopes(&mailer.ledger, tx.id(), Some(to))?;
    envelopes.iter().for_each(|envelope| envelope.remove(&mut tx.batch));
    Ok(())
}

/// The letters that may be tried now, with the oldest last.
pub fn due(ledger: &Ledger) -> Result<Vec<Envelope>, Error> {
    let (all, now) = (ledger.scan::<Envelope>(ENVELOPES, "", usize::MAX)?, ledger.now());
    let mut due: Vec<Envelope> = all.into_iter().map(|(_, envelope)| envelope).collect();
    due.retain(|envelope| Retry::is_due(envelope.retry.as_ref(), now));
    due.sort_by(|one, other| other.serial.cmp(&one.serial));
    Ok(due)
}

/// The letters that wait for one correspondent.
pub struct Backlog {
    pub count: usize,
    pub oldest: Envelope,
}

/// Whose letters wait, in one campaign or in all.
pub fn backlogs(ledger: &Ledger, campaign: Option<&str>) -> Result<Vec<Backlog>, Error> {
    let prefix = campaign.map(|id| key(id, "")).unwrap_or_default();
    let mut backlogs: Vec<Backlog> = Vec::new();
    for (_, envelope) in ledger.scan::<Envelope>(ENVELOPES, prefix, usize::MAX)? {
        match backlogs.last_mut() {
            Some(last) if (&last.oldest.campaign, &last.oldest.to) == (&envelope.campaign, &envelope.to) => {
                last.count += 1
            }
            _ => backlogs.push(Backlog { count: 1, oldest: envelope }),
        }
    }
    Ok(backlogs)
}

/// How many letters wait, for one campaign or for all.
pub fn waiting(mailer: &Mailer, campaign: Option<&str>) -> Result<usize, Error> {
    let prefix = campaign.map(|id| key(id, "")).unwrap_or_default();
    Ok(mailer.ledger.scan::<IgnoredAny>(ENVELOPES, prefix, usize::MAX)?.len())
}
