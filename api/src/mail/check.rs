//! Tries the mail settings as the service would use them, and says what to change.

use std::time::{Duration, Instant};

use chrono::Utc;
use ledger_store::Contact;
use mail_builder::MessageBuilder;
use mail_builder::headers::raw::Raw;

use super::{
    Automatic, Bookmark, Fetched, Heading, ImapError, Inbox, Incoming, Letter, LetterId, MailSettings, Mailbox,
    OWN_HEADER, Server, Transport, compose, on_the_wire, secret_address,
};
use crate::time::Span;

const LOGIN_CURE: &str = "check the user and the password; most providers want an app password, not the account's own";
const PLACE_CURE: &str = "check the host and the port, and that this machine may reach them";

/// What to change, in the words of the place where the settings are made.
pub struct Cures {
    pub address: &'static str,
    pub smtp: &'static str,
    pub imap: &'static str,
    pub tls: &'static str,
    pub folder: &'static str,
    pub plus: &'static str,
}

impl Cures {
    pub const BY_FLAGS: Cures = Cures {
        address: "set LEDGER_MAIL_ADDRESS to the mailbox's address",
        smtp: "set LEDGER_SMTP_URL; without it, mail only goes to the folder DATA/outbox",
        imap: "set LEDGER_IMAP_URL; without it, orders arrive only by POST /v1/mail",
        tls: "check that the port suits the scheme; for a server with its own certificate, give that certificate's PEM file with --mail-ca",
        folder: "check the folder's name at the end of the URL",
        plus: "set LEDGER_MAIL_PLUS=no",
    };
    pub const ON_THE_PAGE: Cures = Cures {
        address: "give the mailbox's own address",
        smtp: "connect a mailbox; without one, mail only goes to a folder on the host",
        imap: "connect a mailbox; without one, no orders arrive by mail",
        tls: "check that the port suits the encryption; for a server with its own certificate, paste that under “Less usual settings”",
        folder: "check that IMAP is turned on for this mailbox",
        plus: "say so under “Less usual settings”",
    };
}

/// One part of a check: what it found, or what to change.
pub struct Step {
    pub name: &'static str,
    pub outcome: Result<String, String>,
}

/// What a step made for those after it, and what it has to tell.
type Found<T> = Result<(T, String), String>;

pub struct Check<'a> {
    pub settings: &'a MailSettings,
    pub cures: &'a Cures,
    /// How long each test message may take to arrive.
    pub wait: Span,
}

impl Check<'_> {
    /// Tells of each step as it ends, and says whether all passed. It blocks, so it needs a thread outside any runtime.
    pub fn run(&self, mut tell: impl FnMut(Step)) -> std::io::Result<bool> {
        let address = &self.settings.address;
        let is_set =
            if address.ends_with("@localhost") { Err(self.cures.address.into()) } else { Ok(((), address.clone())) };
        let has_address = told(&mut tell, "Address", is_set).is_some();
        let transport = told(&mut tell, "Sending", self.sending());
        Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            match (transport, told(&mut tell, "Reading", self.reading().await)) {
                (Some(transport), Some(inbox)) if has_address => {
                    told(&mut tell, "Round trip", self.reply(&transport, inbox).await).is_some()
                }
                _ => false,
            }
        }))
    }

    fn sending(&self) -> Found<Transport> {
        let server = self.settings.smtp.as_ref().ok_or(self.cures.smtp)?;
        let transport = Transport::smtp(server, &self.settings.authorities)?;
        transport.check().map_err(|error| {
            let said = error.to_string().to_lowercase();
            let cure = match () {
                () if said.contains("auth") || said.contains("(535)") => LOGIN_CURE,
                () if ["tls", "certificate", "corrupt message"].iter().any(|word| said.contains(word)) => {
                    self.cures.tls
                }
                () => PLACE_CURE,
            };
            format!("{server}: {error}; {cure}")
        })?;
        Ok((transport, reached(server)))
    }

    async fn reading(&self) -> Found<Inbox> {
        let server = self.settings.imap.as_ref().ok_or(self.cures.imap)?;
        let inbox = Inbox::open(server, &self.settings.authorities).await.map_err(|error| {
            let cure = match error {
                ImapError::Login(_) => LOGIN_CURE,
                ImapError::Tls(_) | ImapError::Timeout(_) => self.cures.tls,
                ImapError::Folder(..) => self.cures.folder,
                ImapError::Unavailable(_) => "try again later",
                _ => PLACE_CURE,
            };
            format!("{server}: {error}; {cure}")
        })?;
        let junk = inbox.folders.get(1).map(|(_, name)| format!("; {name} is read too")).unwrap_or_default();
        let found = format!("{}; messages in {}: {}{junk}", reached(server), server.folder, inbox.message_count);
        Ok((inbox, found))
    }

    /// Sends the mailbox a letter for a made-up seat, answers it as a mail program would, and sees whether the service
    /// would know whose that reply is.
    async fn reply(&self, transport: &Transport, inbox: Inbox) -> Found<()> {
        let (own, contact) = (on_the_wire(&self.settings.address), Contact::new(None));
        let (mailbox, secret) =
            (|address: &str| Mailbox { name: "Campaign Ledger".into(), address: address.into() }, &contact.mail_secret);
        let id = LetterId { serial: secret.clone(), told: (0, 0), secret: secret.clone() };
        let reply_to = self.settings.has_plus_addresses().then(|| mailbox(&secret_address(&own, &contact)));
        let heading =
            Heading { kind: "check", id: &id, date: Utc::now(), from: mailbox(&own), reply_to, to: mailbox(&own) };
        // The subject is how each of the two is found, and must not be how the seat is.
        let subject = format!("Campaign Ledger mail check {:08x}", rand::random::<u32>());
        let text = "This message tested the mail settings. You may delete it.".into();
        let letter = compose(&heading, &Letter { subject: subject.clone(), text, ..Letter::default() }, &[]);
        let mut trip = RoundTrip::begin(transport, inbox, &own, self.wait).await.map_err(|error| error.to_string())?;
        let letter = trip.send(&own, &letter, &subject).await?;

        let letter = Incoming::parse(&letter).map_err(|error| error.to_string())?;
        let (to, subject) = (letter.reply_to().unwrap_or(own.clone()), format!("Re: {subject}"));
        let quote: String = letter.text().lines().map(|line| format!("> {line}\n")).collect();
        let reply = MessageBuilder::new().from(&*own).to(&*to).subject(&subject).in_reply_to(letter.id());
        let reply =
            reply.header(OWN_HEADER, Raw::new("check")).text_body(quote).write_to_vec().map_err(|it| it.to_string())?;
        let cure = if to.contains(secret) {
            format!("; if the provider has no `+` addresses, {}", self.cures.plus)
        } else {
            String::new()
        };
        let reply = trip.send(&to, &reply, &subject).await.map_err(|why| format!("{why}{cure}"))?;

        let reply = Incoming::parse(&reply).map_err(|error| error.to_string())?;
        if reply.recipients().iter().any(|address| address.contains(secret)) || reply.letters().contains(&id) {
            Ok(((), format!("a reply to {to} arrived, and was recognised")))
        } else {
            Err("a reply arrived with no trace of the letter that it answers; use another provider".into())
        }
    }
}

struct RoundTrip<'a> {
    transport: &'a Transport,
    inbox: Inbox,
    own: &'a str,
    wait: Span,
    /// How far each folder has been read.
    read: Vec<Option<Bookmark>>,
}

impl<'a> RoundTrip<'a> {
    async fn begin(transport: &'a Transport, mut inbox: Inbox, own: &'a str, wait: Span) -> Result<Self, ImapError> {
        let mut read = Vec::new();
        for folder in 0..inbox.folders.len() {
            inbox.select(folder).await?;
            read.push(inbox.unread(None, Utc::now()).await?.pop());
        }
        Ok(RoundTrip { transport, inbox, own, wait, read })
    }

    /// Returns the message as it arrives.
    async fn send(&mut self, to: &str, message: &[u8], subject: &str) -> Result<Vec<u8>, String> {
        let sent = self.transport.send(subject, self.own, to, message);
        self.transport.hang_up();
        sent.map_err(|error| format!("the server would not take a message from {} to {to}: {error}", self.own))?;
        let give_up = Instant::now() + self.wait.0.to_std().unwrap_or_default();
        loop {
            match self.find(subject).await.map_err(|error| error.to_string())? {
                Some(arrived) => return Ok(arrived),
                None if Instant::now() >= give_up => {
                    return Err(format!("a message to {to} did not arrive within {}", self.wait));
                }
                None => tokio::time::sleep(Duration::from_millis(500)).await,
            }
        }
    }

    async fn find(&mut self, subject: &str) -> Result<Option<Vec<u8>>, ImapError> {
        let is_it =
            |found: Incoming| found.subject().ends_with(subject) && found.automatic() != Some(Automatic::Bounce);
        for (folder, read) in self.read.iter_mut().enumerate() {
            self.inbox.select(folder).await?;
            for message in self.inbox.unread(read.as_ref(), Utc::now()).await? {
                let uid = read.insert(message).uid;
                if let Fetched::Whole(raw) = self.inbox.fetch(uid).await?
                    && Incoming::parse(&raw).is_ok_and(is_it)
                {
                    return self.inbox.mark_seen(uid).await.map(|()| Some(raw));
                }
            }
        }
        Ok(None)
    }
}

fn reached(server: &Server) -> String {
    server.login.as_ref().map_or_else(|| server.to_string(), |login| format!("{server}, logged in as {}", login.user))
}

/// Tells how one step went, and passes on what it made.
fn told<T>(tell: &mut impl FnMut(Step), name: &'static str, found: Found<T>) -> Option<T> {
    tell(Step { name, outcome: found.as_ref().map(|(_, words)| words.clone()).map_err(String::clone) });
    found.ok().map(|(made, _)| made)
}
