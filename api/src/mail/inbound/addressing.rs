//! Whose a message is. It counts only if it holds a seat's secret, in the address that it went to or in the letter that
//! it answers, and comes from an address of that seat's.

use itertools::Itertools;

use crate::address_book::AddressBook;
use crate::mail::{LetterId, Mailer, on_the_wire, secret_in};
use crate::prelude::*;

/// How much of a bounce is searched for the address of the letter that it returns.
pub const SEARCHED_BYTES: usize = 64 << 10;

/// A seat, or the moderator, of one campaign.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Addressee {
    pub campaign: Id,
    pub who: Actor,
}

/// Those whose secrets are in these addresses, and then those whose secrets are in these letters.
pub fn addressees(mailer: &Mailer, recipients: &[String], letters: &[LetterId]) -> Vec<Addressee> {
    let settings = mailer.settings();
    let secrets = recipients.iter().filter_map(|address| secret_in(&settings.address, address));
    let secrets = secrets.chain(letters.iter().map(|letter| &*letter.secret));
    let seats = secrets.filter_map(|secret| mailer.ledger.seat_by_mail_secret(secret)).unique();
    seats.map(|(campaign, who)| Addressee { campaign, who }).collect()
}

/// The first of them whose address `sender` is: the registered one, or another that they have confirmed.
pub async fn author(mailer: &Mailer, addressees: &[Addressee], sender: &str) -> Result<Option<Addressee>, Error> {
    let sender = on_the_wire(sender);
    for addressee in addressees {
        let handle = mailer.ledger.campaign(&addressee.campaign).await?;
        let Some(email) = handle.contact(&addressee.who).and_then(|contact| contact.email) else { continue };
        let is_confirmed = || {
            AddressBook::of(&mailer.ledger, &handle.head())
                .map(|mut it| it.entry(&addressee.who).also_from.contains(&sender))
        };
        if on_the_wire(&email.to_lowercase()) == sender || is_confirmed()? {
            return Ok(Some(addressee.clone()));
        }
    }
    Ok(None)
}

/// Whose moderator should see a message that went to no secret address. This is for listing it, never for running it.
pub fn concerned(mailer: &Mailer, raw: &[u8], sender: Option<&str>) -> Option<Addressee> {
    let text = String::from_utf8_lossy(&raw[..raw.len().min(SEARCHED_BYTES)]).to_lowercase();
    let words = text.split(|c: char| c.is_whitespace() || "<>\"():;,".contains(c)).filter(|word| word.contains('+'));
    let quoted =
        addressees(mailer, &words.map(str::to_owned).collect::<Vec<_>>(), &LetterId::all_in(&text)).into_iter().next();
    // Somebody who plays in several campaigns may have meant any of them, and the message may hold secret orders.
    quoted.or_else(|| {
        let (campaign, who) = mailer.ledger.seats_by_email(sender?).into_iter().exactly_one().ok()?;
        Some(Addressee { campaign, who })
    })
}
