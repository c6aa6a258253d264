//! `check-mail`: tries the mail settings as the service would use them, and says what to change.

use std::time::{Duration, Instant};

use chrono::Utc;
use clap::Args;
use ledger_store::Contact;

use super::Outcome;
use crate::deadlines::Span;
use crate::mail::compose::{Heading, Letter, Mailbox, compose};
use crate::mail::imap::{Bookmark, Fetched, ImapError, Inbox};
use crate::mail::read::Incoming;
use crate::mail::server::Server;
use crate::mail::transport::Transport;
use crate::mail::{MailFlags, MailSettings, on_the_wire, secret_address};

const LOGIN_CURE: &str = "check the user and the password; most providers want an app password, not the account's own";
const TLS_CURE: &str = "check that the port suits the scheme; for a server with its own certificate, give --mail-ca";
const PLACE_CURE: &str = "check the host and the port, and that this machine may reach them";

#[derive(Args)]
pub struct CheckMail {
    /// How long to wait for the test message to arrive.
    #[arg(long, default_value = "1 minute", value_name = "TIME")]
    wait: Span,
    #[command(flatten)]
    mail: MailFlags,
}

impl CheckMail {
    pub fn run(self) -> Outcome {
        let settings = self.mail.read()?;
        let passed = actix_web::rt::System::new().block_on(self.check(&settings));
        if passed {
            Ok(())
        } else {
            Err("mail is not ready; put the lines marked FAILED right, and check again".into())
        }
    }

    async fn check(&self, settings: &MailSettings) -> bool {
        let address = &self.mail.mail_address;
        let is_set = if address.ends_with("@localhost") {
            Err("set LEDGER_MAIL_ADDRESS to the mailbox's address".into())
        } else {
            Ok(((), address.clone()))
        };
        let has_address = tell("Address", is_set).is_some();
        let transport = tell("Sending", sending(settings));
        let inbox = tell("Reading", reading(settings).await);
        match (transport, inbox) {
            (Some(transport), Some(inbox)) if has_address => {
                tell("Round trip", self.round_trip(&transport, inbox).await).is_some()
            }
            _ => false,
        }
    }

    /// Mails a made-up secret address, to prove that the provider delivers such addresses to the mailbox.
    async fn round_trip(&self, transport: &Transport, mut inbox: Inbox) -> Result<((), String), String> {
        let (own, contact) = (&on_the_wire(&self.mail.mail_address), Contact::new(None));
        let (to, id) = (secret_address(own, &contact), &contact.mail_secret);
        let mut read: Option<Bookmark> = inbox.unread(None, Utc::now()).await.map_err(|error| error.to_string())?.pop();
        let mailbox = |address: &str| Mailbox { name: "Campaign Ledger".into(), address: address.into() };
        let heading = Heading {
            kind: "check",
            id: &to,
            date: Utc::now(),
            from: mailbox(own),
            reply_to: mailbox(own),
            to: mailbox(&to),
        };
        let text = "This message tested the mail settings. You may delete it.".into();
        let letter = Letter { subject: "Campaign Ledger mail check".into(), text, ..Letter::default() };
        let sent = transport.send(id, own, &to, &compose(&heading, &letter));
        sent.map_err(|error| format!("the server would not take a message from {own} to {to}: {error}"))?;

        let give_up = Instant::now() + self.wait.0.to_std().unwrap_or_default();
        while !has_arrived(&mut inbox, &mut read, &to).await.map_err(|error| error.to_string())? {
            if Instant::now() >= give_up {
                let cure = "look for it among the spam, and check that the provider delivers addresses with a `+`";
                return Err(format!("a message to {to} did not arrive within {}; {cure}", self.wait));
            }
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
        Ok(((), format!("a message to {to} arrived")))
    }
}

async fn has_arrived(inbox: &mut Inbox, read: &mut Option<Bookmark>, to: &str) -> Result<bool, ImapError> {
    for message in inbox.unread(read.as_ref(), Utc::now()).await? {
        if let Fetched::Whole(raw) = inbox.fetch(message.uid).await?
            && Incoming::parse(&raw).is_ok_and(|found| found.recipients().contains(&to.to_lowercase()))
        {
            return inbox.mark_seen(message.uid).await.map(|()| true);
        }
        *read = Some(message);
    }
    Ok(false)
}

fn sending(settings: &MailSettings) -> Result<(Transport, String), String> {
    let server =
        settings.smtp.as_ref().ok_or("set LEDGER_SMTP_URL; without it, mail only goes to the folder DATA/outbox")?;
    let transport = Transport::smtp(server, &settings.authorities)?;
    transport.check().map_err(|error| {
        let said = error.to_string().to_lowercase();
        let cure = match () {
            () if said.contains("auth") || said.contains("(535)") => LOGIN_CURE,
            () if ["tls", "certificate", "corrupt message"].iter().any(|word| said.contains(word)) => TLS_CURE,
            () => PLACE_CURE,
        };
        format!("{server}: {error}; {cure}")
    })?;
    Ok((transport, reached(server)))
}

async fn reading(settings: &MailSettings) -> Result<(Inbox, String), String> {
    let server =
        settings.imap.as_ref().ok_or("set LEDGER_IMAP_URL; without it, orders arrive only by POST /v1/mail")?;
    let inbox = Inbox::open(server, &settings.authorities).await.map_err(|error| {
        let cure = match error {
            ImapError::Login(_) => LOGIN_CURE,
            ImapError::Tls(_) | ImapError::Timeout(_) => TLS_CURE,
            ImapError::Folder(..) => "check the folder's name at the end of the URL",
            ImapError::Unavailable(_) => "try again later",
            _ => PLACE_CURE,
        };
        format!("{server}: {error}; {cure}")
    })?;
    let found = format!("{}; messages in {}: {}", reached(server), server.folder, inbox.message_count);
    Ok((inbox, found))
}

fn reached(server: &Server) -> String {
    server.login.as_ref().map_or_else(|| server.to_string(), |login| format!("{server}, logged in as {}", login.user))
}

/// Prints how one check went, and passes on what it made.
fn tell<T>(name: &str, checked: Result<(T, String), String>) -> Option<T> {
    match &checked {
        Ok((_, found)) => println!("ok      {name:<11} {found}"),
        Err(why) => println!("FAILED  {name:<11} {why}"),
    }
    checked.ok().map(|(made, _)| made)
}
