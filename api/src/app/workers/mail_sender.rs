//! The worker that sends the letters in the outbox.
//!
//! A letter leaves the outbox only after a server has taken it. If the process dies in between, it is sent again under
//! the same Message-ID. It is addressed when it is sent, so a corrected address gets it and a replaced player does not.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ledger_present::picture::Picture;
use ledger_present::report::Figure;
use parking_lot::Mutex;

use crate::address_book::{AddressBook, name_of};
use crate::app::App;
use crate::erasure::is_erased;
use crate::images::{self, Image};
use crate::mail::outbound::{outbox, reach};
use crate::mail::{
    Envelope, Heading, MailLog, MailOutcome, MailRecord, Mailbox, QueuedLetter, Transport, Undelivered, compose,
    on_the_wire, one_line,
};
use crate::news::announce;
use crate::prelude::*;
use crate::retry::{Backoff, Retry};

const SERVER_BACKOFF: Backoff = Backoff { first: TimeDelta::seconds(2), longest: TimeDelta::minutes(10) };
const LETTER_BACKOFF: Backoff = Backoff { first: TimeDelta::minutes(1), longest: TimeDelta::hours(2) };
/// RFC 5321 asks that a deferred message be tried for four to five days.
const GIVE_UP_AFTER: TimeDelta = TimeDelta::days(5);

pub struct MailSender {
    transport: Transport,
    queue: Mutex<SendQueue>,
}

impl MailSender {
    pub fn new(transport: Transport) -> MailSender {
        MailSender { transport, queue: Mutex::default() }
    }

    /// Tries one letter, and says whether there was one to try. It blocks while the server answers.
    pub async fn step(&self, app: &App) -> Result<bool, Error> {
        let ledger = &app.ledger;
        let trouble = app.mailer.servers.lock().sending_trouble.clone();
        if !Retry::is_due(trouble.as_ref(), ledger.now()) {
            return Ok(false);
        }
        let Some(envelope) = self.queue.lock().next_due(ledger)? else {
            self.transport.hang_up();
            return Ok(false);
        };
        // A letter that cannot be struck off would be sent over and over.
        ledger.health()?;
        let (handle, mut writes) = (ledger.campaign(&envelope.campaign).await, WriteBatch::default());
        let (handle, queued) = match (handle, envelope.letter(ledger)?) {
            (Ok(handle), Some(queued)) => (handle, queued),
            (Err(error @ Error::Storage(_)), _) => return Err(error),
            // A damaged campaign may be mended, so its letters are put off like any other.
            (Err(damage), Some(queued)) if !is_erased(&damage) => {
                settle(app, &mut writes, envelope, queued, Err(Undelivered::Deferred(damage.to_string())))?;
                return app.store.write(writes).await.map(|()| true);
            }
            _ => {
                envelope.remove(&mut writes);
                return app.store.write(writes).await.map(|()| true);
            }
        };
        let sent = self.send(app, &handle, &envelope, &queued);
        let sent = self.queue.lock().judge(&envelope, sent);
        if let Err(Undelivered::Unavailable(reason) | Undelivered::Barred(reason)) = &sent {
            tracing::warn!(reason, "mail cannot be sent just now; it is kept, and will be tried again");
            app.mailer.servers.lock().sending_trouble =
                Some(SERVER_BACKOFF.failed(trouble.as_ref(), ledger.now(), reason));
            self.queue.lock().put_back(envelope, matches!(sent, Err(Undelivered::Barred(_))));
            return Ok(true);
        }
        app.mailer.servers.lock().sending_trouble = None;

        let mut tx = app.store.begin(&handle).await;
        if !envelope.is_waiting(ledger)? {
            return Ok(true);
        }
        let campaign = tx.campaign().clone();
        if AddressBook::of(ledger, &campaign)?.entry(&envelope.to).is_owed {
            // The news is old, so it need not wait for the campaign to go quiet.
            announce(&mut tx.batch, &campaign, DateTime::UNIX_EPOCH);
        }
        let (to, told, written_at, is_sent) = (envelope.to.clone(), queued.told, queued.at, sent.is_ok());
        let is_theirs = tx.contact(&to).is_some_and(|it| it.mail_secret == queued.mail_secret && it.email.is_some());
        match settle(app, &mut tx.batch, envelope, queued, sent)? {
            true if is_theirs && is_sent => reach::delivered(ledger, &mut tx, &to, told.1, written_at)?,
            true if is_theirs => reach::missed(ledger, &mut tx, &to, told)?,
            _ => {}
        }
        match tx.commit().await {
            Err(error) if is_erased(&error) => Ok(false),
            struck_off => struck_off.map(|()| true),
        }
    }

    fn send(
        &self,
        app: &App,
        handle: &CampaignHandle,
        envelope: &Envelope,
        queued: &QueuedLetter,
    ) -> Result<(), Undelivered> {
        let contact = handle.contact(&envelope.to).filter(|contact| contact.mail_secret == queued.mail_secret);
        let Some((email, contact)) = contact.and_then(|contact| Some((contact.email.clone()?, contact))) else {
            return Ok(());
        };
        let settings = app.mailer.settings();
        let (campaign, own, email) = (handle.head(), on_the_wire(&settings.address), on_the_wire(&email));
        let ours = |address: String| Mailbox { name: campaign.setup().name.clone(), address };
        let heading = Heading {
            kind: &queued.kind,
            id: &envelope.id(queued),
            date: queued.at,
            // Most providers send only from the account's own address.
            from: ours(own.clone()),
            reply_to: settings.has_plus_addresses().then(|| ours(on_the_wire(&app.mailer.address_of(&contact)))),
            to: Mailbox { name: name_of(&campaign, &envelope.to).into(), address: email.clone() },
        };
        let name = format!("{}.{}.campaign-ledger", queued.at.timestamp(), envelope.serial);
        self.transport.send(
            &name,
            &own,
            &email,
            &compose(&heading, &queued.letter, &pictures(&app.ledger, handle, &envelope.to, queued)),
        )
    }
}

/// The reader's own view, as the game stood when the letter was written. A letter goes without what cannot be drawn.
fn pictures(ledger: &Ledger, handle: &CampaignHandle, to: &Actor, queued: &QueuedLetter) -> Vec<(Figure, Image)> {
    let (now, reader, history, (after, seq)) = (handle.head(), Reader::from(to), handle.history(), queued.told);
    let draw = |subject| {
        let then = now.at(seq, history).ok()?;
        let images = &images::inline(ledger, &now);
        let picture =
            Picture { after: (after < seq).then_some(after), images, ..Picture::new(&now, &then, &reader, history) };
        Some(Image { bytes: catch_unwind(AssertUnwindSafe(|| picture.png(subject))).ok()?.ok()? })
    };
    let image = |figure: Figure| match figure {
        Figure::Drawn(subject) => draw(subject),
        Figure::Sent { seq, number } => images::of_entry(ledger, &now, history, &reader, (seq, number)).ok(),
    };
    queued.letter.figures.iter().filter_map(|figure| Some((*figure, image(*figure)?))).collect()
}

/// The letters that are tried next.
#[derive(Default)]
struct SendQueue {
    /// From the last backwards.
    envelopes: Vec<Envelope>,
    /// The serials of letters that met a refusal of the whole account, and whether another has got through since.
    barred: BTreeMap<String, bool>,
}

impl SendQueue {
    /// The outbox is sorted once for each round of letters, not for each letter.
    fn next_due(&mut self, ledger: &Ledger) -> Result<Option<Envelope>, Error> {
        // While letters are barred, new ones must get their try too.
        if self.envelopes.iter().all(|envelope| self.barred.contains_key(&envelope.serial)) {
            let mut due = outbox::due(ledger)?;
            due.sort_by_key(|envelope| self.barred.get(&envelope.serial) != Some(&false));
            self.envelopes = due;
        }
        Ok(self.envelopes.pop())
    }

    /// A refusal that meets one letter again, after others have gone, is about that letter and must not hold them up.
    fn judge(&mut self, envelope: &Envelope, sent: Result<(), Undelivered>) -> Result<(), Undelivered> {
        match sent {
            Ok(()) => {
                self.barred.remove(&envelope.serial);
                self.barred.values_mut().for_each(|is_alone| *is_alone = true);
                Ok(())
            }
            Err(Undelivered::Barred(reason)) if *self.barred.entry(envelope.serial.clone()).or_default() => {
                Err(Undelivered::Deferred(reason))
            }
            failed => failed,
        }
    }

    /// It is tried again first or, to see whether another reader fares better, after theirs.
    fn put_back(&mut self, envelope: Envelope, after_others: bool) {
        let reader = (envelope.campaign.clone(), envelope.to.clone());
        self.envelopes.push(envelope);
        if after_others {
            self.envelopes.sort_by_key(|other| (&other.campaign, &other.to) != (&reader.0, &reader.1));
        }
    }
}

/// Strikes a letter off, puts it off, or lists it as undelivered. Says whether it has left the outbox.
fn settle(
    app: &App,
    writes: &mut WriteBatch,
    envelope: Envelope,
    queued: QueuedLetter,
    sent: Result<(), Undelivered>,
) -> Result<bool, Error> {
    let now = app.ledger.now();
    let may_retry = envelope.retry.as_ref().is_none_or(|retry| now - retry.first_failed_at < GIVE_UP_AFTER);
    match sent {
        Ok(()) => envelope.remove(writes),
        Err(Undelivered::Deferred(reason)) if may_retry => {
            Envelope { retry: Some(LETTER_BACKOFF.failed(envelope.retry.as_ref(), now, reason)), ..envelope }
                .put(writes);
            return Ok(false);
        }
        Err(failure) => {
            tracing::warn!(campaign = %envelope.campaign, player = %envelope.to, "a letter was refused; the campaign's mail list says why");
            envelope.remove(writes);
            let reason = format!("{}; check the address, then send the report again", one_line(&failure.to_string()));
            let (reason, player, subject) = (Some(reason), Some(envelope.to), Some(queued.letter.subject));
            let record =
                MailRecord { reason, player, subject, ..MailRecord::new(&app.mailer, MailOutcome::Undelivered) };
            MailLog { ledger: &app.ledger, campaign: &envelope.campaign }.set_aside(writes, &record, &[])?;
        }
    }
    Ok(true)
}
