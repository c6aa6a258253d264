//! The worker that reads the IMAP mailbox, and connects again when it must.

use chrono::{DateTime, TimeDelta, Utc};
use ledger_store::{Shelf, Shelved};

use super::imap::{Bookmark, Fetched, Inbox};
use super::journal::Outcome;
use super::receive::{receive, set_aside_too_large};
use super::server::{Authorities, Server};
use crate::retry::{Backoff, Retry};
use crate::service::Service;

const BOOKMARK: Shelf = Shelf("mail-bookmark");
const BACKOFF: Backoff = Backoff { first: TimeDelta::seconds(2), longest: TimeDelta::minutes(5) };
/// A server's passing fault must not lose an order, and a message that it never produces must not block the rest.
const MAX_MISSES: u32 = 5;

pub struct Fetcher {
    server: Server,
    authorities: Authorities,
    inbox: Option<Inbox>,
    /// How often in a row the server has failed to produce the next message.
    misses: u32,
}

impl Fetcher {
    pub fn new(service: &Service, server: Server, authorities: Authorities) -> Fetcher {
        service.post.servers().has_mailbox = true;
        Fetcher { server, authorities, inbox: None, misses: 0 }
    }

    /// Reads all that has arrived. After a failure, it does nothing until the next try is due.
    pub async fn step(&mut self, service: &Service) {
        let (now, trouble) = (service.ledger.now(), service.post.servers().reading_trouble.clone());
        if !Retry::is_due(trouble.as_ref(), now) {
            return;
        }
        let read = self.read(service, now).await;
        let mut servers = service.post.servers();
        match read {
            Ok(()) => (servers.mailbox_read_at, servers.reading_trouble) = (Some(now), None),
            Err(error) => {
                tracing::warn!(%error, "the mailbox cannot be read just now; it will be tried again");
                servers.reading_trouble = Some(BACKOFF.failed(trouble.as_ref(), service.ledger.now(), error));
            }
        }
    }

    /// The bookmark moves only after a message has been dealt with. One that is read twice is known by its Message-ID.
    async fn read(&mut self, service: &Service, now: DateTime<Utc>) -> Result<(), Box<dyn std::error::Error>> {
        let mut inbox = match self.inbox.take() {
            Some(inbox) => inbox,
            None => Inbox::open(&self.server, &self.authorities).await?,
        };
        let read: Option<Bookmark> = service.ledger.shelved(BOOKMARK, "")?;
        for message in inbox.unread(read.as_ref(), now).await? {
            // A message that the server fails on every time is set aside in the end, like one that it does not produce.
            let fetched = match inbox.fetch(message.uid).await {
                Err(error) if self.misses < MAX_MISSES => {
                    self.misses += 1;
                    return Err(error.into());
                }
                fetched => fetched.unwrap_or(Fetched::Gone),
            };
            let outcome = match fetched {
                Fetched::Whole(raw) => receive(service, raw).await?.outcome,
                Fetched::Head(head) => set_aside_too_large(service, head).await?.outcome,
                Fetched::Gone if self.misses < MAX_MISSES => {
                    self.misses += 1;
                    return Err("the server lists a message, but does not produce it".into());
                }
                Fetched::Gone => receive(service, Vec::new()).await?.outcome,
            };
            self.misses = 0;
            let mut writes = Shelved::default();
            writes.put(BOOKMARK, "", &message);
            service.ledger.shelve(writes).await?;
            // All else stays unread, for the mailbox's owner to see.
            if matches!(outcome, Outcome::Accepted | Outcome::Duplicate) {
                inbox.mark_seen(message.uid).await?;
            }
        }
        self.inbox = Some(inbox);
        Ok(())
    }
}
