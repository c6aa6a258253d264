//! The key-value store: ordered keys, written all or nothing, and durable once acknowledged. It knows of no campaign.

pub mod batch;
pub mod commit_log;
mod disk;
mod engine;
mod journal;
pub mod keys;
pub mod keyspace;
mod read_view;
mod revision;
mod rollback;
pub mod sled_engine;
mod watchdog;

pub(crate) use commit_log::{Backlog, Segment};
pub(crate) use disk::{Disk, Write, check_room};
pub(crate) use engine::{Batch, Engine, Order, ScanResult, SharedBytes, WhileClosed};
pub(crate) use journal::{Journal, JournalState};
pub(crate) use keys::Key;
pub(crate) use keyspace::{from_json, to_json};
pub(crate) use read_view::Purpose;
pub(crate) use revision::{Checksum, Revision};
pub(crate) use sled_engine::{LONG_SCAN_KEYS, Sled, journal_in};
