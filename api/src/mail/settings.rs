//! How mail is set up: by flags, and where those say nothing by the mailbox that the admin has connected.

use std::path::{Path, PathBuf};

use clap::Args;
use ledger_engine::decide::check_email;

use super::addresses::has_plus_addresses;
use super::outbound::Transport;
use super::server::{Protocol, parse_authorities, read_authorities};
use super::{Account, Authorities, Server};
use crate::time::Span;

const NO_ADDRESS: &str = "ledger@localhost";

// The URLs are read after the command line is, because clap's errors would repeat their passwords.
#[derive(Args)]
#[command(next_help_heading = "Mail")]
pub struct MailFlags {
    /// The service's own email address.
    #[arg(long, env = "LEDGER_MAIL_ADDRESS", default_value = NO_ADDRESS, value_name = "ADDRESS", value_parser = check_email)]
    mail_address: String,
    /// Whether the mailbox gets mail to NAME+ANYTHING@. Left out, yes, but for providers that are known not to.
    #[arg(long, env = "LEDGER_MAIL_PLUS", value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    mail_plus: Option<bool>,
    /// The server that sends mail: smtps://USER:PASSWORD@HOST. Without it, mail goes to the Maildir DATA/outbox.
    #[arg(long, env = "LEDGER_SMTP_URL", hide_env_values = true, value_name = "URL")]
    smtp_url: Option<String>,
    /// The mailbox in which orders arrive: imaps://USER:PASSWORD@HOST, perhaps with /FOLDER.
    #[arg(long, env = "LEDGER_IMAP_URL", hide_env_values = true, value_name = "URL")]
    imap_url: Option<String>,
    /// A PEM file of authorities to trust besides the system's, or of a server's own self-signed certificate.
    #[arg(long, env = "LEDGER_MAIL_CA", value_name = "FILE")]
    mail_ca: Option<PathBuf>,
    /// How often to look in the mailbox.
    #[arg(long, env = "LEDGER_IMAP_POLL", default_value = "10s", value_name = "TIME")]
    imap_poll: Span,
    /// How long a campaign must be quiet before its news is mailed, so that a burst of entries makes one message.
    #[arg(long, env = "LEDGER_MAIL_DELAY", default_value = "5s", value_name = "TIME")]
    mail_delay: Span,
}

#[derive(Clone, Default)]
pub struct MailSettings {
    /// The service's own address, such as `ledger@example.org`.
    pub address: String,
    pub smtp: Option<Server>,
    pub imap: Option<Server>,
    pub authorities: Authorities,
    /// Whether mail to `ledger+SECRET@` arrives, if the host has said.
    pub plus: Option<bool>,
    pub poll: Span,
    pub delay: Span,
}

impl MailFlags {
    pub fn read(&self) -> Result<MailSettings, String> {
        let server = |url: &Option<String>, protocol, name| {
            let given = url.as_deref().filter(|url| !url.trim().is_empty());
            let parsed = given.map(|url| Server::parse(url, protocol)).transpose();
            parsed.map_err(|why| format!("{name} cannot be used: {why}"))
        };
        let smtp = server(&self.smtp_url, Protocol::Smtp, "LEDGER_SMTP_URL (--smtp-url)")?;
        let imap = server(&self.imap_url, Protocol::Imap, "LEDGER_IMAP_URL (--imap-url)")?;
        let authorities = self.mail_ca.as_deref().map(read_authorities).transpose()?.unwrap_or_default();
        let (address, plus) = (self.mail_address.clone(), self.mail_plus);
        Ok(MailSettings { address, smtp, imap, authorities, plus, poll: self.imap_poll, delay: self.mail_delay })
    }
}

impl MailSettings {
    /// Whether replies may be sent to a seat's secret address.
    pub fn has_plus_addresses(&self) -> bool {
        self.plus.unwrap_or_else(|| has_plus_addresses(&self.address))
    }

    pub fn names_a_server(&self) -> bool {
        self.smtp.is_some() || self.imap.is_some()
    }

    pub fn given_address(&self) -> Option<&str> {
        Some(&*self.address).filter(|address| *address != NO_ADDRESS)
    }

    /// These flags, with an account where they say nothing. If they name either server, they are all there is.
    pub fn with(&self, account: Option<&Account>) -> Result<MailSettings, String> {
        let Some(account) = account.filter(|_| !self.names_a_server()) else { return Ok(self.clone()) };
        let trusted = account.certificate.as_deref().map(parse_authorities).transpose()?.unwrap_or_default();
        Ok(MailSettings {
            address: self.given_address().unwrap_or(&account.address).into(),
            smtp: Some(account.server(&account.smtp)?),
            imap: Some(account.server(&account.imap)?),
            authorities: [self.authorities.clone(), trusted].concat(),
            plus: self.plus.or(account.has_plus_addresses),
            ..*self
        })
    }

    pub fn transport(&self, data: &Path) -> Result<Transport, String> {
        match &self.smtp {
            Some(server) => Transport::smtp(server, &self.authorities),
            None => Ok(Transport::Maildir(data.join("outbox"))),
        }
    }
}
