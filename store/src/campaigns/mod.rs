//! Campaigns: the handles of those that are loaded, the cache of them, and the transactions that change them.

pub mod create;
mod erase;
pub mod feed;
pub mod handle;
pub mod idempotency;
pub mod ledger;
pub mod listing;
mod open;
mod read_tokens;
mod registry;
pub mod reseed;
pub mod submit;
pub mod transaction;
mod values;

pub(crate) use create::Reservation;
pub(crate) use erase::discard;
pub(crate) use handle::CampaignRow;
pub(crate) use ledger::host;
pub(crate) use open::on_own_thread;
