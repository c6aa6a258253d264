//! What each of a campaign's correspondents has been told. It is read and written under the campaign's lock.

use std::collections::BTreeMap;

use ledger_store::Contact;

use crate::prelude::*;
use crate::time::Zone;

const BOOKS: Keyspace = Keyspace("mail-books");
/// How many messages in a row are answered that put nothing on record, or that all say the same.
const MAX_IDLE_ANSWERS: u32 = 20;
/// A loop dies when one answer is withheld, so the count starts again after a silence.
const LOOP_IS_OVER: TimeDelta = TimeDelta::hours(6);

#[derive(Default, Serialize, Deserialize)]
pub struct AddressBook {
    /// The last entry that has been looked through for news.
    pub seen: u64,
    /// Seats, and `moderator`.
    correspondents: BTreeMap<Actor, Correspondent>,
    pub script_failure: Option<ScriptFailure>,
}

/// The last failure of a script that refused an order.
#[derive(Serialize, Deserialize)]
pub struct ScriptFailure {
    pub script: Digest,
    pub detail: String,
    /// When the moderator was last written to about this script.
    pub told_at: DateTime<Utc>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Correspondent {
    /// Their own entries since their last report, of which a receipt has told them.
    #[serde(default)]
    pub receipted: Vec<u64>,
    pub zone: Option<Zone>,
    /// Stands for the pair of addresses to which the invitation went.
    pub invited: Option<Digest>,
    pub last_report: Option<Reported>,
    /// When their last report said that time would run out.
    pub told_closes: Option<DateTime<Utc>>,
    /// A letter was not written because too many wait for them. A report makes up for it once there is room.
    #[serde(default)]
    pub is_owed: bool,
    /// The last entry known to a letter that a server took, and that has not come back.
    #[serde(default)]
    pub reached_through: u64,
    /// When a letter was refused or came back, if none has been delivered since.
    pub unreached_since: Option<DateTime<Utc>>,
    /// Other addresses from which they have confirmed that they write, in lower case.
    #[serde(default)]
    pub also_from: Vec<String>,
    #[serde(default)]
    pub questions: Vec<Question>,
    /// When the latest of their messages that made entries arrived.
    pub last_orders_at: Option<DateTime<Utc>>,
    last_heard: Option<(DateTime<Utc>, Digest)>,
    idle_answers: u32,
}

/// A letter that asked whether a message from another address is theirs.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Question {
    pub serial: String,
    pub at: DateTime<Utc>,
    pub address: String,
    /// The held message's id in the mail log.
    pub message: String,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Reported {
    /// It told of the entries after this one.
    pub after: u64,
    pub through: u64,
    pub at: DateTime<Utc>,
}

impl AddressBook {
    pub fn of(ledger: &Ledger, campaign: &Campaign) -> Result<AddressBook, Error> {
        AddressBook::named(ledger, &campaign.setup().id)
    }

    pub fn named(ledger: &Ledger, campaign: &str) -> Result<AddressBook, Error> {
        Ok(ledger.get(BOOKS, campaign)?.unwrap_or_default())
    }

    /// With what `tx` has written in it.
    pub fn during(ledger: &Ledger, tx: &Transaction) -> Result<AddressBook, Error> {
        let campaign = tx.campaign();
        tx.batch.pending(BOOKS, campaign.setup().id.as_str()).map_or_else(|| AddressBook::of(ledger, campaign), Ok)
    }

    pub fn save(&self, tx: &mut Transaction) {
        let id = tx.id().clone();
        tx.batch.put(BOOKS, id.as_str(), self);
    }

    pub fn entry(&mut self, who: &Actor) -> &mut Correspondent {
        self.correspondents.entry(who.clone()).or_default()
    }

    pub fn zone_of(&self, reader: &Reader) -> Option<Zone> {
        let who = match reader {
            Reader::Seat(seat) => seat.as_str(),
            Reader::Moderator => Actor::Moderator.as_str(),
            Reader::Observer => return None,
        };
        self.correspondents.get(who)?.zone
    }
}

impl Correspondent {
    pub fn told_through(&self) -> u64 {
        self.last_report.map_or(0, |report| report.through)
    }

    pub fn is_invited(&self, contact: &Contact) -> bool {
        self.invited == Some(fingerprint(contact))
    }

    /// Mail from them is asked about again.
    pub fn forget_other_addresses(&mut self) {
        (self.also_from, self.questions) = Default::default();
    }

    /// Whether their last message said the same.
    pub fn repeats(&self, text: &str) -> bool {
        self.last_heard.is_some_and(|(_, last)| last == Digest::of(text))
    }

    /// Whether they have said the same since then.
    pub fn has_said_since(&self, text: &str, time: DateTime<Utc>) -> bool {
        self.repeats(text) && self.last_heard.is_some_and(|(at, _)| at >= time)
    }

    /// Notes that a letter did not arrive, so that their next report tells what it told.
    pub fn missed(&mut self, (after, through): (u64, u64), now: DateTime<Utc>) {
        if let Some(last) = self.last_report.as_mut().filter(|_| after < through) {
            (last.after, last.through) = (last.after.min(after), last.through.min(after));
        }
        self.reached_through = self.reached_through.min(after);
        self.unreached_since.get_or_insert(now);
    }

    /// Notes a message from them, and says whether to answer it. A responder that does not mark its mail would
    /// otherwise answer our answers for ever.
    pub fn deserves_answer(&mut self, text: &str, made_entries: bool, now: DateTime<Utc>) -> bool {
        let text = Digest::of(text);
        let is_idle =
            self.last_heard.is_some_and(|(at, last)| now - at < LOOP_IS_OVER && (!made_entries || last == text));
        self.idle_answers = if is_idle { self.idle_answers.saturating_add(1) } else { 0 };
        self.last_heard = Some((now, text));
        self.idle_answers < MAX_IDLE_ANSWERS
    }
}

pub fn fingerprint(contact: &Contact) -> Digest {
    Digest::of(format!("{} {}", contact.mail_secret, contact.email.as_deref().unwrap_or_default().to_lowercase()))
}

/// The seats, and then the moderator.
pub fn correspondents(campaign: &Campaign) -> Vec<Actor> {
    campaign.seats().iter().map(|seat| Actor::from(&seat.id)).chain([Actor::Moderator]).collect()
}

pub fn name_of<'a>(campaign: &'a Campaign, who: &Actor) -> &'a str {
    campaign.seats().iter().find(|seat| seat.id == *who).map_or("Moderator", |seat| &seat.name)
}
