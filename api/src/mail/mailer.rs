//! What writing and reading mail needs of the service: its addresses, and how its two mail servers are faring.

use std::sync::atomic::{AtomicU64, Ordering};

use ledger_store::Contact;
use parking_lot::{Mutex, RwLock};

use super::{Account, MailSettings, secret_address};
use crate::prelude::*;
use crate::retry::Retry;

pub struct Mailer {
    pub ledger: Ledger,
    /// What the service was started with.
    pub flags: MailSettings,
    /// What is in force. The workers follow a change at their next step.
    settings: RwLock<Arc<MailSettings>>,
    /// Where players' browsers reach the service, if the host has said.
    pub public_url: Option<String>,
    pub servers: Mutex<Servers>,
    last_serial: AtomicU64,
}

#[derive(Debug, Clone, Default, Serialize, ToSchema)]
#[schema(as = MailServers)]
pub struct Servers {
    /// Whether the service sends through an SMTP server, and not to its Maildir.
    pub has_smtp: bool,
    /// Whether the service reads an IMAP mailbox.
    pub has_mailbox: bool,
    /// All mail that had arrived by this time has been read.
    #[schema(value_type = Option<String>, format = DateTime, required)]
    pub mailbox_read_at: Option<DateTime<Utc>>,
    /// Why the mailbox cannot be read just now, if it cannot.
    #[schema(required)]
    pub reading_trouble: Option<Retry>,
    /// Why some messages in the mailbox cannot be fetched just now, if some cannot. The others are read.
    #[schema(required)]
    pub fetching_trouble: Option<Retry>,
    /// Why no mail can be sent just now, if none can.
    #[schema(required)]
    pub sending_trouble: Option<Retry>,
}

impl Servers {
    pub fn forget_reading(&mut self, has_mailbox: bool) {
        let (has_smtp, sending_trouble) = (self.has_smtp, self.sending_trouble.take());
        *self = Servers { has_smtp, sending_trouble, has_mailbox, ..Servers::default() };
    }
}

impl Mailer {
    pub fn new(ledger: Ledger, address: String) -> Mailer {
        let (public_url, servers, last_serial) = Default::default();
        let flags = MailSettings { address, ..MailSettings::default() };
        Mailer { ledger, settings: RwLock::new(Arc::new(flags.clone())), flags, public_url, servers, last_serial }
    }

    /// Takes up the flags, and the mailbox that was connected before this start.
    pub fn start(&mut self, flags: MailSettings) -> Result<(), String> {
        let data = self.ledger.data_folder();
        let account = if flags.names_a_server() { Ok(None) } else { Account::load(data) };
        // To go on without it would time players out whose letters had gone to a folder.
        self.adopt(account.and_then(|account| flags.with(account.as_ref())).map_err(|why| {
            let path = Account::path(data);
            format!("{} cannot be used: {why}; delete it, and connect the mailbox again in the console", path.display())
        })?);
        self.flags = flags;
        Ok(())
    }

    pub fn settings(&self) -> Arc<MailSettings> {
        self.settings.read().clone()
    }

    /// Puts these in force. How the former servers fared no longer counts.
    pub fn adopt(&self, settings: MailSettings) {
        let (has_smtp, has_mailbox) = (settings.smtp.is_some(), settings.imap.is_some());
        *self.servers.lock() = Servers { has_smtp, has_mailbox, ..Servers::default() };
        *self.settings.write() = Arc::new(settings);
    }

    /// The secret address to which a seat sends its orders.
    pub fn address_of(&self, contact: &Contact) -> String {
        secret_address(&self.settings().address, contact)
    }

    pub fn has_read_mailbox_since(&self, time: DateTime<Utc>) -> bool {
        let servers = self.servers.lock();
        !servers.has_mailbox || servers.mailbox_read_at >= Some(time)
    }

    /// A name that no other message has, and that sorts after those given before it.
    pub fn serial(&self, now: DateTime<Utc>) -> String {
        self.last_serial.fetch_max(now.timestamp_micros().unsigned_abs(), Ordering::Relaxed);
        let count = self.last_serial.fetch_add(1, Ordering::Relaxed);
        format!("{count:014x}{:08x}", u32::from_be_bytes(ledger_store::random()))
    }
}
