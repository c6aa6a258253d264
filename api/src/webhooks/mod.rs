//! Webhooks: a campaign's entries, posted to other people's addresses.
//!
//! An entry is queued for a webhook in the commit that records it. Each webhook then has a courier, which delivers
//! its queue in order, at least once.

mod courier;
mod guard;
mod message;
mod post;
mod shelves;

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};

use ledger_domain::campaign::Campaign;
use ledger_domain::record::{Entry, Reader};
use ledger_domain::{Id, Rejection};
use ledger_store::{Commit, Error, Folio, Ledger, Shelved, Watcher};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use guard::Guard;
pub use message::new_secret;
pub use shelves::{Delivery, Waiting};

use courier::{Courier, Line};
use post::Post;
use shelves::HOOKS;

const MAX_PER_CAMPAIGN: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = WebhookFormat)]
pub enum Format {
    /// The entry as JSON, in a Standard Webhooks envelope.
    Standard,
    /// The entry's sentences as a Discord message that pings nobody.
    Discord,
}

/// Where a campaign's entries are posted, and which of them.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Webhook {
    pub id: String,
    pub campaign: Id,
    pub url: String,
    pub format: Format,
    /// Whose view is posted: `observer`, `moderator` or a seat.
    pub view: Id,
    /// Only entries with an event of one of these types. If empty, all.
    pub events: Vec<Id>,
}

/// A webhook as it is stored. Signing needs the secret itself, so a hash will not do.
#[derive(Serialize, Deserialize)]
struct Signed {
    webhook: Webhook,
    secret: String,
}

impl Webhook {
    pub const OBSERVER: &str = "observer";
    pub const MODERATOR: &str = "moderator";

    fn reader(&self) -> Reader {
        match self.view.as_str() {
            Self::OBSERVER => Reader::Observer,
            Self::MODERATOR => Reader::Moderator,
            _ => Reader::Seat(self.view.clone()),
        }
    }

    /// Only an event that the view shows can match. A chat hears of a ruling, but not of all that it plays again.
    fn wants(&self, entry: &Entry) -> bool {
        let reader = self.reader();
        let mut seen = entry.events.iter().filter(|event| reader.is_in(event.audience()));
        (self.events.is_empty() || seen.any(|event| self.events.iter().any(|kind| *kind == event.kind())))
            && (self.format != Format::Discord || entry.replays.is_none())
    }
}

/// Every webhook, by campaign.
#[derive(Default)]
struct Lines(RwLock<HashMap<Id, Vec<Arc<Line>>>>);

impl Lines {
    fn of(&self, campaign: &str) -> Vec<Arc<Line>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(campaign).cloned().unwrap_or_default()
    }

    fn edit<T>(&self, campaign: &Id, edit: impl FnOnce(&mut Vec<Arc<Line>>) -> T) -> T {
        edit(self.0.write().unwrap_or_else(PoisonError::into_inner).entry(campaign.clone()).or_default())
    }

    fn insert(&self, line: &Arc<Line>) {
        self.edit(&line.webhook().campaign, |lines| lines.push(line.clone()));
    }

    fn remove(&self, line: &Arc<Line>) {
        self.edit(&line.webhook().campaign, |lines| lines.retain(|other| !Arc::ptr_eq(other, line)));
    }
}

impl Watcher for Lines {
    fn before_commit(&self, commit: &Commit, shelved: &mut Shelved) {
        for line in self.of(&commit.after.setup().id) {
            let wanted = commit.entries.iter().filter(|entry| line.webhook().wants(entry));
            wanted.for_each(|entry| Waiting::new(entry.seq).put(line.webhook(), shelved));
        }
    }

    fn after_commit(&self, campaign: &Campaign) {
        self.of(&campaign.setup().id).iter().for_each(|line| line.wake());
    }
}

pub struct Webhooks {
    ledger: Ledger,
    lines: Arc<Lines>,
    post: Arc<Post>,
    couriers: tokio::runtime::Handle,
}

impl Webhooks {
    /// Call it before the first commit. The couriers share a thread, and keep all that matters in the store, so they
    /// need no warning when the process ends.
    pub fn start(ledger: &Ledger, guard: Guard) -> Result<Webhooks, Error> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (couriers, post) = (runtime.handle().clone(), Arc::new(Post::new(guard)));
        std::thread::Builder::new()
            .name("webhooks".into())
            .spawn(move || runtime.block_on(std::future::pending::<()>()))?;
        let webhooks = Webhooks { ledger: ledger.clone(), lines: Arc::default(), post, couriers };
        for (_, signed) in ledger.shelved_under(HOOKS, [], usize::MAX)? {
            webhooks.open(signed);
        }
        ledger.watch(webhooks.lines.clone());
        Ok(webhooks)
    }

    fn open(&self, signed: Signed) -> Arc<Line> {
        let line = Arc::new(Line::new(signed));
        self.lines.insert(&line);
        self.couriers.spawn(Courier { ledger: self.ledger.clone(), post: self.post.clone(), line: line.clone() }.run());
        line
    }

    pub fn guard(&self) -> &Guard {
        self.post.guard()
    }

    pub fn of(&self, campaign: &str) -> Vec<Webhook> {
        self.lines.of(campaign).iter().map(|line| line.webhook().clone()).collect()
    }

    /// The webhook gets every entry after this. Memory changes first, under the campaign's lock, so that it agrees
    /// with the disk even if the caller goes away during the commit.
    pub async fn add(&self, folio: &Arc<Folio>, webhook: Webhook, secret: String) -> Result<(), Error> {
        let mut change = self.ledger.change(folio).await;
        if self.lines.of(&webhook.campaign).len() >= MAX_PER_CAMPAIGN {
            let detail = format!("a campaign has at most {MAX_PER_CAMPAIGN} webhooks; delete one");
            return Err(Rejection::refused("too_many_webhooks", detail).into());
        }
        let signed = Signed { webhook, secret };
        change.shelved.put(HOOKS, &signed.webhook.id, &signed);
        let line = self.open(signed);
        change.commit().await.inspect_err(|_| {
            self.lines.remove(&line);
            line.close();
        })
    }

    /// What is still queued for it is dropped.
    pub async fn remove(&self, folio: &Arc<Folio>, id: &str) -> Result<(), Error> {
        let mut change = self.ledger.change(folio).await;
        let line = self.line(&change.campaign().setup().id, id)?;
        change.shelved.delete(HOOKS, id);
        self.lines.remove(&line);
        change.commit().await.inspect(|()| line.close()).inspect_err(|_| self.lines.insert(&line))
    }

    /// For a seat that changes hands: its view must no longer go where the player who left could read it.
    pub async fn remove_for_seat(&self, folio: &Arc<Folio>, seat: &Id) -> Result<(), Error> {
        for webhook in self.of(&folio.head().setup().id).iter().filter(|webhook| webhook.view == *seat) {
            self.remove(folio, &webhook.id).await?;
        }
        Ok(())
    }

    /// Tries the first waiting entry at once, even if the courier had given up.
    pub fn retry(&self, campaign: &str, id: &str) -> Result<(), Error> {
        self.line(campaign, id).map(|line| line.hurry())
    }

    /// The first entry that has not been delivered.
    pub fn waiting(&self, webhook: &Webhook) -> Result<Option<Waiting>, Error> {
        Waiting::first(&self.ledger, webhook)
    }

    /// The latest attempts, newest first.
    pub fn deliveries(&self, campaign: &str, id: &str) -> Result<Vec<Delivery>, Error> {
        Delivery::latest(&self.ledger, self.line(campaign, id)?.webhook())
    }

    fn line(&self, campaign: &str, id: &str) -> Result<Arc<Line>, Error> {
        let found = self.lines.of(campaign).into_iter().find(|line| line.webhook().id == id);
        let detail = "this campaign has no webhook with that id; GET its /webhooks lists them";
        Ok(found.ok_or_else(|| Rejection::missing("unknown_webhook", detail))?)
    }
}
