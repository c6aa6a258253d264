//! One message in, from the mailbox or from `POST /v1/mail`: it runs once, or is set aside with its reason.

use ledger_present::orders::language;

use super::answer::{self, MessageContext};
use super::held::{self, Screened};
use super::pictures::{self, Pictures};
use crate::address_book::AddressBook;
use crate::app::{App, orders};
use crate::erasure::is_erased;
use crate::mail::outbound::reach;
use crate::mail::{
    Addressee, Automatic, Headers, Incoming, LetterId, MailLog, MailOutcome, MailRecord, SEARCHED_BYTES, Unreadable,
    Written, author, concerned, one_line, read_headers,
};
use crate::prelude::*;

/// What became of a message.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = MailAnswer)]
pub struct Received {
    pub outcome: MailOutcome,
    /// Why it did not run, or was not answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// As the sender may see them.
    #[serde(flatten)]
    #[schema(inline)]
    pub orders: orders::OrdersOutcome,
}

/// How a message has been kept from running, if it has.
#[derive(Clone, Copy, Default)]
pub struct Delay<'a> {
    /// Its record, if it was held.
    pub released: Option<&'a MailRecord>,
    /// It must not undo orders that came after this time.
    pub since: Option<DateTime<Utc>>,
}

impl Received {
    pub fn not_run(outcome: MailOutcome, reason: &str) -> Received {
        Received { outcome, reason: Some(reason.into()), orders: orders::OrdersOutcome::default() }
    }
}

/// Fails only if storage does. Then nothing has been recorded, and the message may be given again.
pub async fn receive(app: &App, raw: Vec<u8>) -> Result<Received, Error> {
    take(app, raw, None, Delay::default()).await
}

/// For a message that has been in the mailbox, and could not be fetched, since then.
pub async fn receive_delayed(app: &App, raw: Vec<u8>, since: DateTime<Utc>) -> Result<Received, Error> {
    take(app, raw, None, Delay { released: None, since: Some(since) }).await
}

/// For a message of which only the start, or nothing, is at hand.
pub async fn set_aside_too_large(app: &App, head: Vec<u8>) -> Result<Received, Error> {
    take(app, head, Some(Unreadable::TooLarge), Delay::default()).await
}

/// Lists for the admin a message that the mailbox has, and does not produce.
pub async fn set_aside_missing(app: &App, why: &str) -> Result<Received, Error> {
    let reason = format!("a message in the mailbox could not be fetched for 30 days, and was passed over: {why}");
    Triage { app, raw: &[], headers: &Headers::default() }.set_aside(MailOutcome::Unreadable, &reason).await
}

/// Whether a message holds a seat's secret, or comes from a player. Other spam is nobody's business.
pub async fn is_for_a_seat(app: &App, raw: &[u8]) -> bool {
    let headers = read_headers(raw.into()).await.0;
    !headers.addressees(&app.mailer).is_empty() || concerned(&app.mailer, raw, headers.sender.as_deref()).is_some()
}

/// Runs a message that was held, now that somebody has vouched for it.
pub async fn release(app: &App, seat: &Addressee, raw: Vec<u8>, delay: Delay<'_>) -> Result<Received, Error> {
    let raw: Arc<[u8]> = raw.into();
    let (headers, fault) = read_headers(raw.clone()).await;
    accept(app, seat, &headers, &raw, fault, delay).await
}

async fn take(app: &App, raw: Vec<u8>, fault: Option<Unreadable>, delay: Delay<'_>) -> Result<Received, Error> {
    let raw: Arc<[u8]> = raw.into();
    let (headers, found) = read_headers(raw.clone()).await;
    let (fault, addressees) = (fault.or(found), headers.addressees(&app.mailer));
    let triage = Triage { app, raw: &raw, headers: &headers };
    let taken = async {
        let author = author(&app.mailer, &addressees, headers.sender.as_deref().unwrap_or_default()).await?;
        match (headers.automatic, author, fault, addressees.first()) {
            (Some(Automatic::Bounce), ..) => {
                triage.set_aside(MailOutcome::Bounce, "a mail server's report that a letter may not have arrived; open it to see why, and check the address").await
            }
            (Some(Automatic::AutoReply), ..) | (Some(Automatic::Away), None, ..) => {
                triage.set_aside(MailOutcome::AutoReply, "an automatic reply").await
            }
            (Some(Automatic::Loop), ..) => {
                triage.set_aside(MailOutcome::Loop, "a ledger's own mail, or mail that is going in circles").await
            }
            (None | Some(Automatic::Away), Some(author), fault, _) => {
                accept(app, &author, &headers, &raw, fault, delay).await
            }
            (None, None, Some(fault), _) => triage.set_aside(MailOutcome::Unreadable, &fault.to_string()).await,
            (None, None, None, Some(seat)) => accept(app, seat, &headers, &raw, None, delay).await,
            (None, None, None, None) => {
                let reason = "it holds no seat's secret: it is no reply to a letter, or its seat or campaign has gone";
                triage.set_aside(MailOutcome::Stranger, reason).await
            }
        }
    };
    match taken.await {
        Err(error) if is_erased(&error) => {
            triage.set_aside(MailOutcome::Stranger, "its campaign has been erased").await
        }
        Err(error @ (Error::Rejected(_) | Error::Panicked)) => {
            triage.set_aside(MailOutcome::Unreadable, &error.to_string()).await
        }
        taken => taken,
    }
}

/// What the sender wrote, as this seat would mean it, whether any of it is an order, and its pictures.
async fn read(
    app: &App,
    seat: &Addressee,
    raw: Arc<[u8]>,
    fault: Option<Unreadable>,
) -> Result<(Result<Written, Unreadable>, bool, Pictures), Error> {
    let (campaign, reader) = (app.ledger.campaign(&seat.campaign).await?.head(), Reader::from(&seat.who));
    let work = move || {
        let language = language(&campaign, &reader);
        let mut written = fault.map_or_else(|| Ok(Incoming::parse(&raw)?.written(&language)), Err);
        let script = written.as_ref().ok().and_then(|it| language.read(&it.text, it.mode()).ok());
        let pictures = written.as_mut().ok().zip(script.as_ref()).map(|(it, script)| pictures::choose(it, script));
        let has_orders =
            script.is_some_and(|it| !(it.orders.is_empty() && it.problems.is_empty() && it.doubts.is_empty()));
        Ok((written, has_orders, pictures.unwrap_or_default()))
    };
    ledger_store::blocking(work).await
}

/// The entries, the Message-ID, the raw message and the receipt are one commit.
async fn accept(
    app: &App,
    seat: &Addressee,
    headers: &Headers,
    raw: &Arc<[u8]>,
    fault: Option<Unreadable>,
    Delay { released, since }: Delay<'_>,
) -> Result<Received, Error> {
    let (ledger, who, triage) = (&app.ledger, &seat.who, Triage { app, raw, headers });
    let (written, has_orders, pictures) = read(app, seat, raw.clone(), fault).await?;
    if headers.automatic == Some(Automatic::Away) && !has_orders {
        return triage.set_aside(MailOutcome::AutoReply, "an automatic reply").await;
    }
    let mut tx = app.store.begin(&ledger.campaign(&seat.campaign).await?).await;
    let log = MailLog { ledger, campaign: &seat.campaign };
    // The seat may have changed hands while this waited for the lock.
    if !headers.addressees(&app.mailer).contains(seat) {
        drop(tx);
        return triage.set_aside(MailOutcome::Stranger, "the seat has changed hands").await;
    }
    let typed = written.as_ref().map_or("", |written| &written.text);
    let mut book = AddressBook::of(ledger, tx.campaign())?;
    released.iter().for_each(|record| log.forget(&mut tx.batch, &record.id));
    if log.has_run(who, &headers.id)? || released.is_some_and(|it| book.entry(who).has_said_since(typed, it.at)) {
        if released.is_some() {
            tx.commit().await?;
        }
        return Ok(Received::not_run(MailOutcome::Duplicate, "this message has been run already"));
    }
    if released.is_none() {
        let record = triage.record(MailOutcome::Held, None, Some(seat));
        match held::screen(app, tx, held::Arrival { seat, headers, raw, record, typed, has_orders }).await? {
            Screened::Clear(unchanged) => tx = *unchanged,
            Screened::Dealt(received) => return Ok(*received),
        }
    }
    let secret = tx.contact(who).map(|contact| contact.mail_secret.clone());
    let answered = headers.letters.iter().find(|letter| Some(&letter.secret) == secret.as_ref());
    let told = answered.map(|letter| letter.told.1);
    let Headers { id, subject, thread, .. } = headers;
    let message = MessageContext { who, id, subject, thread, told, delayed_since: since };
    log.note_run(&mut tx.batch, who, &headers.id);
    let received = answer::run(&app.mailer, &mut tx, &message, written, pictures).await?;
    let entries = received.orders.entries.iter().map(|entry| entry.seq).collect();
    let reason = received.reason.clone().or_else(|| received.orders.shortfall());
    let mut record = MailRecord { entries, ..triage.record(received.outcome, reason, Some(seat)) };
    // A message that was held keeps its place in the list, and its address.
    if let Some(held) = released {
        (record.id, record.at) = (held.id.clone(), held.at);
    }
    log.accept(&mut tx.batch, who, &record, raw)?;
    tx.commit().await.map(|()| received)
}

struct Triage<'a> {
    app: &'a App,
    raw: &'a [u8],
    headers: &'a Headers,
}

impl Triage<'_> {
    fn record(&self, outcome: MailOutcome, reason: Option<String>, addressee: Option<&Addressee>) -> MailRecord {
        let given = |text: &str| Some(one_line(text)).filter(|text| !text.is_empty());
        MailRecord {
            reason,
            player: addressee.map(|addressee| addressee.who.clone()),
            from: self.headers.sender.as_deref().and_then(given),
            subject: given(&self.headers.subject),
            message_id: Some(self.headers.id.clone()).filter(|id| !id.is_empty()),
            ..MailRecord::new(&self.app.mailer, outcome)
        }
    }

    /// Whom the message concerns, and whether it holds their secret.
    fn concerned(&self) -> (Option<Addressee>, bool) {
        match self.headers.addressees(&self.app.mailer).into_iter().next() {
            Some(addressee) => (Some(addressee), true),
            None => (concerned(&self.app.mailer, self.raw, self.headers.sender.as_deref()), false),
        }
    }

    /// A letter that came back for good has told its reader nothing.
    fn note_bounce(&self, tx: &mut Transaction, who: &Actor) -> Result<(), Error> {
        let text = String::from_utf8_lossy(&self.raw[..self.raw.len().min(SEARCHED_BYTES)]);
        let is_theirs = |letter: &LetterId| tx.contact(who).is_some_and(|it| it.mail_secret == letter.secret);
        // RFC 3464, section 2.3.3.
        let is_final = !["action: delayed", "action: delivered", "action: relayed"]
            .iter()
            .any(|it| text.to_lowercase().contains(it));
        let letter = LetterId::all_in(&text).into_iter().find(is_theirs).filter(|_| is_final);
        letter.map_or(Ok(()), |letter| reach::missed(&self.app.ledger, tx, who, letter.told))
    }

    /// Lists the message for the moderator whom it concerns, or else for the admin.
    async fn set_aside(&self, outcome: MailOutcome, reason: &str) -> Result<Received, Error> {
        let (ledger, (first, _)) = (&self.app.ledger, self.concerned());
        let handle = match &first {
            Some(first) => ledger.campaign(&first.campaign).await.ok(),
            None => None,
        };
        // The campaign may have been erased while it was being found, and its id given to another.
        let (concerned, is_addressed) = Some(self.concerned()).filter(|(still, _)| *still == first).unwrap_or_default();
        let record = self.record(outcome, Some(reason.into()), concerned.as_ref());
        let log = MailLog { ledger, campaign: concerned.as_ref().map_or("", |concerned| &concerned.campaign) };
        // The mailbox may be somebody's own. What was not meant for a campaign is not copied out of it.
        let is_for_campaign = is_addressed || concerned.is_some() && outcome == MailOutcome::Bounce;
        let raw = if is_for_campaign { self.raw } else { &[] };
        if let Some((handle, seat)) = handle.zip(concerned.as_ref()) {
            let is_from_a_player = outcome == MailOutcome::Stranger && !is_addressed;
            let has_orders = is_from_a_player && read(self.app, seat, self.raw.into(), None).await?.1;
            let mut tx = self.app.store.begin(&handle).await;
            if outcome == MailOutcome::Bounce {
                self.note_bounce(&mut tx, &seat.who)?;
            } else if has_orders {
                held::explain_missing_secret(self.app, &mut tx, &seat.who, &self.headers.subject)?;
            }
            log.set_aside(&mut tx.batch, &record, raw)?;
            tx.commit().await.or_else(|error| if is_erased(&error) { Ok(()) } else { Err(error) })?;
        } else {
            // It belongs to no campaign, or to one that is too damaged to be changed.
            let mut writes = WriteBatch::default();
            log.set_aside(&mut writes, &record, raw)?;
            self.app.store.write(writes).await?;
        }
        Ok(Received { outcome, reason: record.reason, orders: orders::OrdersOutcome::default() })
    }
}
