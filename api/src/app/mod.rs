//! The application layer: each use case, written once. REST, the console, mail and the demo translate to these.
//!
//! Only a [`Store`] can write, and [`App`] keeps its own private. So the compiler lets no other module open a
//! transaction. The background workers are here for that reason, but for the webhooks' senders, which are given it.

mod access;
mod campaigns;
mod chronicle;
mod contacts;
mod deadlines;
mod idempotency;
mod images;
mod listing;
mod mail;
mod mailbox;
mod materials;
mod orders;
mod play;
mod projections;
mod read_tokens;
mod reading;
mod seats;
#[cfg(test)]
mod tests;
mod tokens;
mod webhooks;
mod workers;

use std::sync::Arc;

use ledger_store::{Error, Ledger, Store};
use tokio::sync::Mutex;

use crate::bots::BotHook;
use crate::deadlines::{AgreedHook, PlayOnHook};
use crate::mail::Mailer;
use crate::news::NewsHook;
use crate::webhooks::{AddressFilter, Webhooks};
pub use access::{Access, Admin, NO_TOKEN, NO_VALID_TOKEN, Permission};
pub use campaigns::{CreatedCampaign, Summary};
pub use contacts::{ContactChange, ContactView};
pub use idempotency::{Reply, RequestKey, to_json};
pub use images::UploadedImage;
pub use listing::{Selection, is_listed_for};
pub use mail::receive::{Received, receive, set_aside_too_large};
pub use mailbox::MailCheck;
pub use materials::Loaded;
pub use orders::outcome::{Fate, OrderOutcome, OrdersOutcome};
pub use play::{CommandRequest, OrderText};
pub use projections::Projections;
pub use read_tokens::NewReadToken;
pub use reading::{Order, PART_BYTES, STRIDE};
pub use seats::{HandleChange, Replaced, Replacement, SeatAnswer};
pub use tokens::NewToken;
pub use webhooks::{AddedWebhook, ListedWebhook};
pub use workers::start_workers;

pub struct App {
    /// For reading.
    pub ledger: Ledger,
    pub mailer: Mailer,
    pub projections: Projections,
    store: Store,
    webhooks: Webhooks,
    /// Held by a request that no campaign's lock keeps apart from its repeat: one that makes or erases a campaign, or a
    /// read-only token.
    keyed_request: Mutex<()>,
    /// Imports are checked one at a time.
    import: Mutex<()>,
    /// So is the mailbox, which does not change meanwhile.
    mailbox: Mutex<()>,
}

impl App {
    /// Call it before the first commit. `address` is the service's own, and `filter` says where webhooks may post.
    pub fn new(store: Store, address: String, filter: AddressFilter) -> Result<App, Error> {
        store.add_hook(Arc::new(NewsHook));
        store.add_hook(Arc::new(PlayOnHook));
        store.add_hook(Arc::new(AgreedHook));
        store.add_hook(Arc::new(BotHook));
        let (ledger, webhooks) = (Ledger::clone(&store), Webhooks::start(&store, filter)?);
        let (mailer, (keyed_request, import, mailbox)) = (Mailer::new(ledger.clone(), address), Default::default());
        Ok(App { ledger, mailer, projections: Projections::default(), store, webhooks, keyed_request, import, mailbox })
    }
}
