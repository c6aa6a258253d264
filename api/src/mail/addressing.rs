//! Whose a message is. It counts only if it was sent to a seat's secret address from that seat's registered address.

use ledger_domain::Id;
use ledger_store::{Contact, Error};

use crate::service::Service;

/// How much of a bounce is searched for the address of the letter that it returns.
const SEARCHED_BYTES: usize = 64 << 10;

/// A seat, or the moderator, of one campaign.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Addressee {
    pub campaign: Id,
    pub who: Id,
}

pub fn secret_address(own_address: &str, contact: &Contact) -> String {
    let (local, domain) = own_address.rsplit_once('@').unwrap_or((own_address, "localhost"));
    format!("{local}+{}@{domain}", contact.mail_secret)
}

/// An address with its domain in ASCII (RFC 5890), which every mail server takes.
pub fn on_the_wire(address: &str) -> String {
    let parts = address.rsplit_once('@').filter(|(_, domain)| !domain.is_ascii());
    let converted = parts.and_then(|(local, domain)| Some(format!("{local}@{}", url::Host::parse(domain).ok()?)));
    converted.unwrap_or_else(|| address.into())
}

/// The secret in an address such as `ledger+SECRET@example.org`, which must be in lower case.
pub(super) fn secret_in<'a>(own_address: &str, address: &'a str) -> Option<&'a str> {
    let (local, secret) = address.rsplit_once('@')?.0.rsplit_once('+')?;
    // A provider may deliver under another of its domains, so the domain is not compared.
    let is_ours = own_address.rsplit_once('@').is_some_and(|(own, _)| own.to_lowercase() == local);
    (is_ours && secret.len() >= 16 && secret.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(secret)
}

/// Those whose secret addresses are among the recipients.
pub(super) fn addressees(service: &Service, recipients: &[String]) -> Vec<Addressee> {
    let mut found = Vec::new();
    let secrets = recipients.iter().filter_map(|address| secret_in(&service.mail_address, address));
    for (campaign, who) in secrets.filter_map(|secret| service.ledger.seat_by_mail_secret(secret)) {
        let addressee = Addressee { campaign, who };
        if !found.contains(&addressee) {
            found.push(addressee);
        }
    }
    found
}

/// The first of them whose registered address is `sender`.
pub(super) async fn author(
    service: &Service,
    addressees: &[Addressee],
    sender: &str,
) -> Result<Option<Addressee>, Error> {
    let sender = on_the_wire(sender);
    for addressee in addressees {
        let contact = service.ledger.campaign(&addressee.campaign).await?.contact(&addressee.who);
        if contact.and_then(|contact| contact.email).is_some_and(|email| on_the_wire(&email.to_lowercase()) == sender) {
            return Ok(Some(addressee.clone()));
        }
    }
    Ok(None)
}

/// Whose moderator should see a message that went to no secret address. This is for listing it, never for running it.
pub(super) fn concerned(service: &Service, raw: &[u8], sender: Option<&str>) -> Option<Addressee> {
    let text = String::from_utf8_lossy(&raw[..raw.len().min(SEARCHED_BYTES)]).to_lowercase();
    let words = text.split(|c: char| c.is_whitespace() || "<>\"():;,".contains(c)).filter(|word| word.contains('+'));
    let quoted = addressees(service, &words.map(str::to_owned).collect::<Vec<_>>()).into_iter().next();
    // Somebody who plays in several campaigns may have meant any of them, and the message may hold secret orders.
    quoted.or_else(|| match <[_; 1]>::try_from(service.ledger.seats_by_email(sender?)) {
        Ok([(campaign, who)]) => Some(Addressee { campaign, who }),
        Err(_) => None,
    })
}
