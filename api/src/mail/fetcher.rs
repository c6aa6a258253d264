//! The worker that reads the IMAP mailbox, and connects again when it must.

use chrono::{DateTime, TimeDelta, Utc};
use ledger_store::{Shelf, Shelved};

use super::imap::{Bookmark, Fetched, ImapError, Inbox};
use super::journal::Outcome;
use super::receive::{receive, set_aside_missing, set_aside_too_large};
use super::server::{Authorities, Server};
use crate::erasure::key;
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
    /// The message that the server last failed to produce, and how often it has.
    missed: Option<(Bookmark, u32)>,
}

impl Fetcher {
    pub fn new(service: &Service, server: Server, authorities: Authorities) -> Fetcher {
        service.post.servers().has_mailbox = true;
        Fetcher { server, authorities, inbox: None, missed: None }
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
        'connection: loop {
            let mut inbox = match self.inbox.take() {
                Some(inbox) => inbox,
                None => Inbox::open(&self.server, &self.authorities).await?,
            };
            let read: Option<Bookmark> = service.ledger.shelved(BOOKMARK, key("", ""))?;
            for message in inbox.unread(read.as_ref(), now).await? {
                let received = match inbox.fetch(message.uid).await {
                    Ok(Fetched::Whole(raw)) => Ok(receive(service, raw).await?),
                    Ok(Fetched::Head(head)) => Ok(set_aside_too_large(service, head).await?),
                    Ok(Fetched::Gone) => Err("the server lists a message, but does not produce it".into()),
                    Err(error @ ImapError::Unavailable(_)) => return Err(error.into()),
                    Err(error) => Err(error.to_string()),
                };
                if let Err(why) = &received {
                    if self.miss(&message) <= MAX_MISSES {
                        return Err(why.as_str().into());
                    }
                    set_aside_missing(service, why).await?;
                }
                let mut writes = Shelved::default();
                writes.put(BOOKMARK, key("", ""), &message);
                service.ledger.shelve(writes).await?;
                match received.map(|received| received.outcome) {
                    Ok(Outcome::Accepted | Outcome::Duplicate) => inbox.mark_seen(message.uid).await?,
                    // It stays unread, for the mailbox's owner to see.
                    Ok(_) => {}
                    // The connection may be broken, or in the middle of an answer.
                    Err(_) => continue 'connection,
                }
            }
            self.inbox = Some(inbox);
            return Ok(());
        }
    }

    /// Counts a failure to produce this message, and says how many there have been.
    fn miss(&mut self, message: &Bookmark) -> u32 {
        let earlier = self.missed.take().filter(|(missed, _)| missed == message).map_or(0, |(_, count)| count);
        self.missed.insert((message.clone(), earlier + 1)).1
    }
}
