//! Letters waiting to be sent, and the worker that sends them.
//!
//! A letter leaves the outbox only after a server has taken it. If the process dies in between, it is sent again under
//! the same Message-ID. It is addressed when it is sent, so a corrected address gets it and a replaced player does not.

use chrono::{DateTime, TimeDelta, Utc};
use ledger_domain::Id;
use ledger_store::{Change, Error, Shelf, Shelved};
use serde::{Deserialize, Serialize};

use super::book::name_of;
use super::compose::{Heading, Letter, Mailbox, compose};
use super::journal::{Journal, Outcome, Record};
use super::transport::{Transport, Undelivered};
use crate::retry::{Backoff, Retry};
use crate::service::Service;

/// By serial, so the oldest comes first.
const OUTBOX: Shelf = Shelf("mail-outbox");
/// Letters that a server has put off, by the time of their next try. They hold up no others.
const DEFERRED: Shelf = Shelf("mail-deferred");
const SERVER_BACKOFF: Backoff = Backoff { first: TimeDelta::seconds(2), longest: TimeDelta::minutes(10) };
const LETTER_BACKOFF: Backoff = Backoff { first: TimeDelta::minutes(1), longest: TimeDelta::hours(2) };
/// RFC 5321 asks that a deferred message be tried for four to five days.
const GIVE_UP_AFTER: TimeDelta = TimeDelta::days(5);

#[derive(Serialize, Deserialize)]
struct Queued {
    serial: String,
    at: DateTime<Utc>,
    campaign: Id,
    to: Id,
    /// Whose turn at the seat it was written for.
    mail_secret: String,
    kind: String,
    letter: Letter,
    retry: Option<Retry>,
}

/// Adds a letter to a commit. `kind` goes in a header, for people's filters.
pub(super) fn queue(service: &Service, change: &mut Change, to: &Id, kind: &str, letter: Letter) {
    let Some(mail_secret) = change.contact(to).map(|contact| contact.mail_secret.clone()) else { return };
    let (at, campaign) = (service.ledger.now(), change.campaign().setup().id.clone());
    let (serial, to, kind) = (service.post.serial(at), to.clone(), kind.to_owned());
    let queued = Queued { serial, at, campaign, to, mail_secret, kind, letter, retry: None };
    change.shelved.put(OUTBOX, &queued.serial, &queued);
}

/// How many letters wait, for one campaign or for all.
pub fn waiting(service: &Service, campaign: Option<&str>) -> Result<usize, Error> {
    #[derive(Deserialize)]
    struct Label {
        campaign: Id,
    }
    let mut labels: Vec<(Vec<u8>, Label)> = service.ledger.shelved_under(OUTBOX, "", usize::MAX)?;
    labels.extend(service.ledger.shelved_under(DEFERRED, "", usize::MAX)?);
    Ok(labels.iter().filter(|(_, label)| campaign.is_none_or(|id| label.campaign == id)).count())
}

pub struct Courier(pub Transport);

impl Courier {
    /// Tries one letter, and says whether there was one to try. It blocks while the server answers.
    pub async fn step(&self, service: &Service) -> Result<bool, Error> {
        let (ledger, now) = (&service.ledger, service.ledger.now());
        let trouble = service.post.servers().sending_trouble.clone();
        if !Retry::is_due(trouble.as_ref(), now) {
            return Ok(false);
        }
        let Some((shelf, key, queued)) = next_due(service)? else { return Ok(false) };
        // A letter that cannot be struck off would be sent over and over.
        ledger.health()?;
        let mut writes = Shelved::default();
        writes.delete(shelf, key);
        match self.send(service, &queued).await? {
            Ok(()) => {}
            Err(Undelivered::Unavailable(reason)) => {
                tracing::warn!(reason, "mail cannot be sent just now; it is kept, and will be tried again");
                service.post.servers().sending_trouble =
                    Some(SERVER_BACKOFF.failed(trouble.as_ref(), ledger.now(), reason));
                return Ok(true);
            }
            Err(Undelivered::Deferred(reason))
                if queued.retry.as_ref().is_none_or(|retry| now - retry.first_failed_at < GIVE_UP_AFTER) =>
            {
                let retry = LETTER_BACKOFF.failed(queued.retry.as_ref(), now, reason);
                let key = format!("{:016x} {}", retry.next_try_at.timestamp(), queued.serial);
                writes.put(DEFERRED, key, &Queued { retry: Some(retry), ..queued });
            }
            Err(failure) => give_up(service, &mut writes, queued, &failure)?,
        }
        service.post.servers().sending_trouble = None;
        ledger.shelve(writes).await.map(|()| true)
    }

    async fn send(&self, service: &Service, queued: &Queued) -> Result<Result<(), Undelivered>, Error> {
        let folio = match service.ledger.campaign(&queued.campaign).await {
            Err(Error::Rejected(gone)) => return Ok(Err(Undelivered::Refused(gone.to_string()))),
            folio => folio?,
        };
        let contact = folio.contact(&queued.to).filter(|contact| contact.mail_secret == queued.mail_secret);
        let Some((email, contact)) = contact.and_then(|contact| Some((contact.email.clone()?, contact))) else {
            return Ok(Ok(()));
        };
        let campaign = folio.head();
        let ours = |address: String| Mailbox { name: campaign.setup().name.clone(), address };
        let domain = service.mail_address.rsplit('@').next().unwrap_or_default();
        let heading = Heading {
            kind: &queued.kind,
            id: &format!("{}@{domain}", queued.serial),
            date: queued.at,
            // Most providers send only from the account's own address.
            from: ours(service.mail_address.clone()),
            reply_to: ours(service.address_of(&contact)),
            to: Mailbox { name: name_of(&campaign, &queued.to).into(), address: email.clone() },
        };
        let name = format!("{}.{}.campaign-ledger", queued.at.timestamp(), queued.serial);
        Ok(self.0.send(&name, &service.mail_address, &email, &compose(&heading, &queued.letter)))
    }
}

fn next_due(service: &Service) -> Result<Option<(Shelf, Vec<u8>, Queued)>, Error> {
    for shelf in [DEFERRED, OUTBOX] {
        let first = service.ledger.shelved_under::<Queued>(shelf, "", 1)?.pop();
        if let Some((key, queued)) =
            first.filter(|(_, queued)| Retry::is_due(queued.retry.as_ref(), service.ledger.now()))
        {
            return Ok(Some((shelf, key, queued)));
        }
    }
    Ok(None)
}

fn give_up(service: &Service, writes: &mut Shelved, queued: Queued, failure: &Undelivered) -> Result<(), Error> {
    tracing::warn!(campaign = %queued.campaign, player = %queued.to, "a letter was refused; the campaign's mail list says why");
    let reason = Some(format!("{failure}; check the address, then send the report again"));
    let (player, subject) = (Some(queued.to), Some(queued.letter.subject));
    let record = Record { reason, player, subject, ..Record::new(service, Outcome::Undelivered) };
    Journal { ledger: &service.ledger, campaign: &queued.campaign }.set_aside(writes, &record, &[])
}
