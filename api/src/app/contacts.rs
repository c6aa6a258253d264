//! How each seat is reached by mail: changing or erasing an address, and sending a report again.

use ledger_engine::decide::check_email;
use ledger_store::Contact;

use super::idempotency::Replied;
use super::{Access, App, Permission};
use crate::address_book::{AddressBook, Correspondent, correspondents};
use crate::deadlines::timer_of;
use crate::mail::{LetterBuilder, LetterReason, MAX_WAITING_EACH, MailLog, Mailer, has_room, secret_in, withdraw};
use crate::news::announce;
use crate::prelude::*;

/// How a seat, or the moderator, is reached by mail.
#[derive(Serialize, ToSchema)]
#[schema(as = Contact)]
pub struct ContactView {
    /// A seat, or `moderator`.
    pub player: Actor,
    /// Where its mail goes, and from where its orders must come.
    #[schema(required)]
    pub email: Option<String>,
    /// The secret address to which it mails its orders. A moderator has one once they have an `email`.
    #[schema(required)]
    pub mail: Option<String>,
    /// The time zone in which it is told of deadlines.
    #[schema(required)]
    pub zone: Option<String>,
    /// Other addresses from which its orders are taken.
    #[serde(skip)]
    pub also_from: Vec<String>,
}

/// What is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"email": "ann@example.org", "zone": "Europe/Paris"})))]
pub struct ContactChange {
    pub email: Option<String>,
    pub zone: Option<String>,
    /// With no `zone`, forget the one that is set.
    #[serde(skip)]
    pub forgets_zone: bool,
    /// Mail a report too, in the same commit.
    #[serde(skip)]
    pub with_report: bool,
}

impl App {
    /// Everyone's for a moderator, and otherwise the reader's own.
    pub fn contacts(&self, access: &Access) -> Result<Vec<ContactView>, Error> {
        access.authorize(Permission::Play)?;
        let mut book = AddressBook::of(&self.ledger, &access.campaign)?;
        let known = correspondents(&access.campaign).into_iter().filter(|who| access.reader.knows(who));
        Ok(known.map(|who| self.view(&mut book, access.handle.contact(&who), who)).collect())
    }

    pub async fn change_contact(&self, access: &Access, who: &str, change: ContactChange) -> Replied<ContactView> {
        let (mailer, who, zone) =
            (&self.mailer, managed(access, who)?, change.zone.map(|zone| zone.parse()).transpose());
        let zone = zone.map_err(|why: String| Rejection::refused("unknown_zone", why).at("zone"))?;
        let work = async |tx: &mut Transaction| {
            change.email.map(|email| set_email(mailer, tx, &who, &email)).transpose()?;
            if zone.is_some() || change.forgets_zone {
                edit(mailer, tx, &who, |entry| entry.zone = zone)?;
            }
            change.with_report.then(|| send_report(mailer, tx, &who, None)).transpose()?;
            Ok(self.view(&mut AddressBook::during(&self.ledger, tx)?, tx.contact(&who).cloned(), who))
        };
        self.transact(access, work).await
    }

    /// Forgets an address, its time zone and the messages that came from it. The secret address changes too.
    pub async fn erase_contact(&self, access: &Access, who: &str) -> Replied<()> {
        let who = managed(access, who)?;
        let work = async |tx: &mut Transaction| {
            MailLog { ledger: &self.ledger, campaign: access.id() }.erase(&mut tx.batch, &who)?;
            reset(&self.mailer, tx, &who, None)
        };
        self.transact(access, work).await
    }

    pub async fn forget_other_addresses(&self, access: &Access, who: &str) -> Replied<()> {
        let who = managed(access, who)?;
        let work = async |tx: &mut Transaction| edit(&self.mailer, tx, &who, Correspondent::forget_other_addresses);
        self.transact(access, work).await
    }

    pub async fn send_report(&self, access: &Access, who: &str, since: Option<u64>) -> Replied<()> {
        let who = managed(access, who)?;
        self.transact(access, async |tx| send_report(&self.mailer, tx, &who, since)).await
    }

    fn view(&self, book: &mut AddressBook, contact: Option<Contact>, player: Actor) -> ContactView {
        let (entry, mail) = (book.entry(&player), contact.as_ref().map(|contact| self.mailer.address_of(contact)));
        let (zone, also_from) = (entry.zone.map(|zone| zone.to_string()), entry.also_from.clone());
        ContactView { player, email: contact.and_then(|contact| contact.email), mail, zone, also_from }
    }
}

/// Whoever has this id, if they are the caller or the caller moderates.
fn managed(access: &Access, id: &str) -> Verdict<Actor> {
    if access.authorize(Permission::Play)?.actor != id {
        access.authorize(Permission::Moderate)?;
    }
    correspondent(&access.campaign, id)
}

/// A seat, or `moderator`, by its id.
pub(super) fn correspondent(campaign: &Campaign, id: &str) -> Verdict<Actor> {
    let all = correspondents(campaign);
    let unknown = || Rejection::missing("unknown_player", ledger_engine::text::no_such("player", id, &all));
    all.iter().find(|who| **who == id).cloned().ok_or_else(unknown)
}

/// A new address is sent an invitation. The secret address stays, so that replies to earlier mail still arrive.
pub(super) fn set_email(mailer: &Mailer, tx: &mut Transaction, who: &Actor, email: &str) -> Result<(), Error> {
    let email = Some(checked(mailer, email)?);
    let mut contact = tx.contact(who).cloned().unwrap_or_else(|| Contact::new(None));
    if contact.email != email {
        edit(mailer, tx, who, Correspondent::forget_other_addresses)?;
    }
    contact.email = email;
    tx.set_contact(who, contact)?;
    let campaign = tx.campaign().clone();
    announce(&mut tx.batch, &campaign, mailer.ledger.now());
    Ok(())
}

/// Queues a report of all that came after entry `since`, or else the last report again, brought up to date.
pub(super) fn send_report(mailer: &Mailer, tx: &mut Transaction, who: &Actor, since: Option<u64>) -> Result<(), Error> {
    if !tx.has_email(who) {
        return Err(Rejection::conflict("no_email", format!("`{who}` has no email address; set one first")).into());
    }
    if !has_room(mailer, tx, who)? {
        let detail = format!("{MAX_WAITING_EACH} letters wait for `{who}` already; the campaign's mail list says why");
        return Err(Rejection::refused("outbox_full", detail).into());
    }
    let campaign = tx.campaign().clone();
    let checked = since.filter(|since| *since > 0).map(|since| campaign.check_seq(since));
    checked.transpose().map_err(|error| error.at("after"))?;
    let (mut book, timer) =
        (AddressBook::during(&mailer.ledger, tx)?, timer_of(&mailer.ledger, &campaign, tx.history())?);
    LetterBuilder { mailer, tx, timer: timer.as_ref() }.report(who, book.entry(who), LetterReason::Again { since })?;
    book.save(tx);
    Ok(())
}

/// Gives somebody a new secret address, and forgets what they have been told and the letters that wait for them.
pub(super) fn reset(mailer: &Mailer, tx: &mut Transaction, who: &Actor, email: Option<String>) -> Result<(), Error> {
    tx.set_contact(who, Contact::new(email))?;
    withdraw(mailer, tx, who)?;
    edit(mailer, tx, who, |entry| *entry = Correspondent::default())
}

/// An address as it is kept.
pub(super) fn checked(mailer: &Mailer, email: &str) -> Verdict<String> {
    let email = check_email(email).and_then(|email| check_not_secret(mailer, &email).map(|()| email));
    email.map_err(|error| error.at("email"))
}

/// Letters to a secret address would come back to the service as somebody's orders.
pub(super) fn check_not_secret(mailer: &Mailer, email: &str) -> Verdict {
    match secret_in(&mailer.settings().address, &email.to_lowercase()) {
        Some(_) => {
            Err(Rejection::refused("invalid_email", "that is a secret address of this service; give the player's own"))
        }
        None => Ok(()),
    }
}

fn edit(
    mailer: &Mailer,
    tx: &mut Transaction,
    who: &Actor,
    edit: impl FnOnce(&mut Correspondent),
) -> Result<(), Error> {
    let mut book = AddressBook::during(&mailer.ledger, tx)?;
    edit(book.entry(who));
    book.save(tx);
    Ok(())
}
