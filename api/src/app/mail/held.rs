//! Mail that holds a seat's secret, and must wait for somebody's word before it runs.
//!
//! From an unknown address, it waits for a reply to the question that is sent to the registered one. That reply is known
//! by the question's serial, and so may come from anywhere. From before a restore, it waits for the moderator.

use std::collections::BTreeSet;

use super::receive::{Delay, release};
use crate::address_book::{AddressBook, Question, name_of};
use crate::app::{App, Received};
use crate::mail::inbound::consent;
use crate::mail::{Addressee, Headers, MailLog, MailOutcome, MailRecord, author, notify, on_the_wire, one_line};
use crate::prelude::*;

/// Whoever knows a seat's secret can make it be asked, so there is a limit.
const MAX_QUESTIONS: usize = 10;
const QUESTION_LASTS: TimeDelta = TimeDelta::days(14);
const MAX_OTHER_ADDRESSES: usize = 10;
const MAX_LINES_SHOWN: usize = 40;

pub(super) struct Arrival<'a> {
    pub seat: &'a Addressee,
    pub headers: &'a Headers,
    pub raw: &'a [u8],
    pub record: MailRecord,
    /// What its sender wrote.
    pub typed: &'a str,
    pub has_orders: bool,
}

pub(super) enum Screened {
    /// It may run, in this transaction.
    Clear(Box<Transaction>),
    Dealt(Box<Received>),
}

pub(super) async fn screen(app: &App, mut tx: Transaction, arrival: Arrival<'_>) -> Result<Screened, Error> {
    let (ledger, Arrival { seat, headers, .. }) = (&app.ledger, &arrival);
    let (log, mut book) = (MailLog { ledger, campaign: &seat.campaign }, AddressBook::of(ledger, tx.campaign())?);
    let sender = on_the_wire(headers.sender.as_deref().unwrap_or_default());
    let questions = &mut book.entry(&seat.who).questions;
    questions.retain(|question| ledger.now() - question.at < QUESTION_LASTS);
    let is_answered = |question: &&Question| headers.letters.first().is_some_and(|it| it.serial == question.serial);
    let answered = questions.iter().find(is_answered).map(|question| question.address.clone());
    let is_theirs = author(&app.mailer, std::slice::from_ref(*seat), &sender).await?.is_some();
    let is_old = is_from_before_a_restore(app, &seat.campaign, headers.arrived_at);
    if answered.is_none() && is_theirs && !is_old {
        return Ok(Screened::Clear(Box::new(tx)));
    }
    let (held, rival) = (log.held()?, ledger.seats_by_email(&sender).into_iter().find(|(id, _)| *id == seat.campaign));
    let has_room = questions.len() < MAX_QUESTIONS;
    let (outcome, reason) = match answered {
        _ if held.iter().any(|it| it.message_id == arrival.record.message_id && it.player == arrival.record.player) => {
            return Ok(Screened::Dealt(Box::new(Received::not_run(MailOutcome::Duplicate, "it is held already"))));
        }
        Some(address) if !is_old => {
            return settle(app, tx, book, &arrival, &address).await.map(|it| Screened::Dealt(Box::new(it)));
        }
        _ if !is_theirs && let Some((_, rival)) = rival => {
            if arrival.has_orders {
                explain_missing_secret(app, &mut tx, &rival, &headers.subject)?;
            }
            (MailOutcome::Stranger, "it holds one seat's secret, and comes from another's address")
        }
        _ if is_old && (is_theirs || held.len() < MAX_QUESTIONS) => {
            tell_of_restore(app, &mut tx, &seat.who, held.is_empty(), &headers.subject)?;
            (
                MailOutcome::Held,
                "it came before the campaign was restored, so it may have run once already, with other dice",
            )
        }
        _ if has_room && let Some(serial) = ask(app, &mut tx, &arrival, &sender)? => {
            let (at, message) = (ledger.now(), arrival.record.id.clone());
            book.entry(&seat.who).questions.push(Question { serial, at, address: sender, message });
            book.save(&mut tx);
            (
                MailOutcome::Held,
                "it does not come from the seat's registered address, where the player has been asked about it",
            )
        }
        _ => (MailOutcome::Stranger, "it does not come from the seat's registered address"),
    };
    let record = MailRecord { outcome, reason: Some(reason.into()), ..arrival.record };
    log.set_aside(&mut tx.batch, &record, arrival.raw)?;
    tx.commit().await.map(|()| Screened::Dealt(Box::new(Received::not_run(outcome, reason))))
}

/// A message's time is known only to the second.
fn is_from_before_a_restore(app: &App, campaign: &str, arrived_at: Option<DateTime<Utc>>) -> bool {
    let restored = app.ledger.last_restore(campaign);
    restored.zip(arrived_at).is_some_and(|(restored, arrived_at)| arrived_at.timestamp() < restored.at.timestamp())
}

fn tell_of_restore(app: &App, tx: &mut Transaction, who: &Actor, is_first: bool, subject: &str) -> Result<(), Error> {
    let text = format!(
        "The campaign has been restored from a copy, and its latest play may be lost. Your message “{subject}” came before \
         that, so it is held in case it has run once already. The moderator can run it, or you can reply to this letter with \
         your orders. A deadline waits up to three days for that."
    );
    notify(&app.mailer, tx, who, "Your message is held", &text)?;
    let text = format!(
        "The campaign has been restored from a copy. A message from {} came before that, and may have run once already, with \
         other dice. It is held, as any others are. On your desk, under Mail, you can read each and run it.",
        name_of(tx.campaign(), who)
    );
    if is_first && *who != Actor::Moderator {
        notify(&app.mailer, tx, &Actor::Moderator, "Mail is held for you", &text)?;
    }
    Ok(())
}

fn ask(app: &App, tx: &mut Transaction, arrival: &Arrival, sender: &str) -> Result<Option<String>, Error> {
    let lines: Vec<&str> = arrival.typed.lines().filter(|line| !line.trim().is_empty()).collect();
    let shown: String = lines.iter().take(MAX_LINES_SHOWN).map(|line| format!("\n    {}", one_line(line))).collect();
    let more = if lines.len() > MAX_LINES_SHOWN {
        format!("\n    … and {} more lines", lines.len() - MAX_LINES_SHOWN)
    } else {
        String::new()
    };
    let text = format!(
        "A message for your seat came from {sender}, which is not your registered address. Nothing in it has run:{shown}{more}\n\n\
         If it is yours, reply “yes” to this letter. Then it runs, and so will your later mail from that address. A deadline does not wait for your answer.\n\n\
         If it is not, reply “no”."
    );
    notify(&app.mailer, tx, &arrival.seat.who, "Are these orders yours?", &text)
}

/// Acts on the answer to a question. Each step may be taken twice, in case the service stops between two of them.
async fn settle(
    app: &App,
    mut tx: Transaction,
    mut book: AddressBook,
    answer: &Arrival<'_>,
    address: &str,
) -> Result<Received, Error> {
    let (ledger, seat) = (&app.ledger, answer.seat);
    let (log, handle) = (MailLog { ledger, campaign: &seat.campaign }, ledger.campaign(&seat.campaign).await?);
    let Some(is_denied) = consent::of(answer.typed, answer.has_orders).map(|is_yes| !is_yes) else {
        return ask_again(app, tx, book, answer, address).await;
    };

    let recipient = book.entry(&seat.who);
    let asked: Vec<String> =
        recipient.questions.iter().filter(|it| it.address == address).map(|it| it.message.clone()).collect();
    recipient.also_from.retain(|other| other != address);
    recipient.also_from.extend((!is_denied).then(|| address.to_owned()));
    recipient.also_from.drain(..recipient.also_from.len().saturating_sub(MAX_OTHER_ADDRESSES));
    book.save(&mut tx);
    tx.commit().await?;
    let mut received = Received::not_run(MailOutcome::Accepted, "it says that the held message is not the player's");
    for id in asked.iter().filter(|_| !is_denied) {
        received = Box::pin(run(app, &seat.campaign, id, false)).await?.unwrap_or(received);
        received.reason = Some(format!("it confirmed {address}, and the mail that was held has been read"));
    }

    let mut tx = app.store.begin(&handle).await;
    let mut book = AddressBook::of(ledger, tx.campaign())?;
    book.entry(&seat.who).questions.retain(|question| question.address != address);
    book.save(&mut tx);
    for record in log.held()?.into_iter().filter(|record| is_denied && asked.contains(&record.id)) {
        let reason = Some("the player says that it is not theirs, so somebody else knows their secret".into());
        log.set_aside(&mut tx.batch, &MailRecord { outcome: MailOutcome::Stranger, reason, ..record }, &[])?;
    }
    if is_denied {
        let name = name_of(tx.campaign(), &seat.who).to_owned();
        let text = format!(
            "{name} says that the mail from {address} is not theirs, so it has not run. Its sender has seen one of their \
             letters. To change their secret, the moderator erases their address on the desk, and enters it again."
        );
        for who in BTreeSet::from([seat.who.clone(), Actor::Moderator]) {
            notify(&app.mailer, &mut tx, &who, "Somebody else has sent orders", &text)?;
        }
    } else if answer.has_orders {
        let text = "Your reply was taken as your answer, and the orders in it have not run, in case they are a second copy. \
                    If they are new, reply to this letter with them.";
        notify(&app.mailer, &mut tx, &seat.who, "Your answer is noted", text)?;
    }
    let record =
        MailRecord { outcome: MailOutcome::Accepted, reason: received.reason.clone(), ..answer.record.clone() };
    log.accept(&mut tx.batch, &seat.who, &record, answer.raw)?;
    tx.commit().await.map(|()| received)
}

async fn ask_again(
    app: &App,
    mut tx: Transaction,
    mut book: AddressBook,
    answer: &Arrival<'_>,
    address: &str,
) -> Result<Received, Error> {
    let (who, reason) = (&answer.seat.who, "it does not say whether the held message is the player's");
    let questions = &mut book.entry(who).questions;
    let text = format!("Your answer was not understood. Is the mail from {address} yours? Reply “yes” or “no”.");
    if let Some(first) = questions.iter().find(|it| it.address == address).filter(|_| questions.len() < MAX_QUESTIONS)
        && let Some(serial) = notify(&app.mailer, &mut tx, who, "Are these orders yours?", &text)?
    {
        questions.push(Question { serial, ..first.clone() });
    }
    book.save(&mut tx);
    let record = MailRecord { outcome: MailOutcome::Accepted, reason: Some(reason.into()), ..answer.record.clone() };
    MailLog { ledger: &app.ledger, campaign: &answer.seat.campaign }.accept(&mut tx.batch, who, &record, answer.raw)?;
    tx.commit().await.map(|()| Received::not_run(MailOutcome::Accepted, reason))
}

/// `None` if no such message is held.
async fn run(app: &App, campaign: &Id, id: &str, by_moderator: bool) -> Result<Option<Received>, Error> {
    let log = MailLog { ledger: &app.ledger, campaign };
    let record = log.record(id)?.filter(|record| record.outcome == MailOutcome::Held);
    let (Some(record @ MailRecord { player: Some(who), .. }), Some(raw)) = (&record, log.raw(id)?) else {
        return Ok(None);
    };
    let delay = Delay { released: Some(record), since: Some(record.at).filter(|_| !by_moderator) };
    let received = release(app, &Addressee { campaign: campaign.clone(), who: who.clone() }, raw, delay).await?;
    // One that could not run after all, as when its seat has changed hands, has been listed anew with the reason.
    if log.record(id)?.is_some_and(|record| record.outcome == MailOutcome::Held) {
        let mut tx = app.store.begin(&app.ledger.campaign(campaign).await?).await;
        log.forget(&mut tx.batch, id);
        tx.commit().await?;
    }
    Ok(Some(received))
}

/// Runs a held message on the moderator's word.
pub async fn accept(app: &App, campaign: &Id, id: &str) -> Result<Received, Error> {
    let missing =
        || Rejection::missing("not_held", "no message with that id is held; it may have been run already").into();
    run(app, campaign, id, true).await?.ok_or_else(missing)
}

/// Answers a player whose orders hold no secret. Anyone could have sent those, so no word makes them run.
pub(super) fn explain_missing_secret(app: &App, tx: &mut Transaction, who: &Actor, subject: &str) -> Result<(), Error> {
    let mut book = AddressBook::of(&app.ledger, tx.campaign())?;
    if book.entry(who).deserves_answer("", false, app.ledger.now()) {
        let text = format!(
            "Your message “{subject}” does not hold the key of a letter of yours, so nothing shows that it is from you, and it has \
             not run. Reply to this letter with your orders, and leave its text quoted below them."
        );
        notify(&app.mailer, tx, who, "Your orders have not run", &text)?;
    }
    book.save(tx);
    Ok(())
}
