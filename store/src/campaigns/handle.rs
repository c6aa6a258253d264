//! One campaign in the store: its durable head in memory, and its history on disk.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ledger_engine::campaign::{Campaign, History};
use ledger_engine::chance::Seeds;
use ledger_engine::record::{Digest, Entry};
use ledger_engine::{Actor, Id, Verdict};
use parking_lot::{Mutex, RwLock};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::kv::keys;
use crate::log::{Log, SnapshotSchedule};
use crate::{CampaignInfo, Contact, Error, Listing, RenderOptions, Restoration};

/// A loaded campaign takes about this much memory, and `BYTES_PER_JSON_BYTE` for each byte of its scenario and state.
const BASE_BYTES: usize = 16 << 10;
const BYTES_PER_JSON_BYTE: usize = 6;

/// What is kept about a campaign beside its record.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct CampaignRow {
    pub id: Id,
    /// Its entries are kept under this number, which no other campaign ever has.
    pub number: u64,
    pub public: bool,
    pub archived: bool,
    /// Its seed chains derive from this.
    pub seed_secret: Digest,
    pub contacts: BTreeMap<Actor, Contact>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restored: Option<Restoration>,
    /// A campaign of release 1 gets one at the first start that can read it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listing: Option<Arc<Listing>>,
}

impl CampaignRow {
    pub fn info(&self) -> CampaignInfo<'_> {
        CampaignInfo { id: &self.id, public: self.public, archived: self.archived, listing: self.listing.as_deref() }
    }

    pub fn email_of(&self, seat: &str) -> Option<&str> {
        self.contacts.get(seat)?.email.as_deref()
    }
}

/// A loaded campaign. It stays loaded for as long as anyone holds it.
pub struct CampaignHandle {
    pub(crate) log: Log,
    pub(crate) row: RwLock<Arc<CampaignRow>>,
    pub(crate) head: watch::Sender<Arc<Campaign>>,
    pub(crate) seeds: Mutex<Seeds>,
    /// Held from deciding until the commit is published, so a campaign's commands run one at a time.
    pub(crate) lock: Arc<tokio::sync::Mutex<SnapshotSchedule>>,
    /// Roughly the memory that it takes.
    pub(crate) weight: usize,
    /// Whether it has been asked for since the registry last looked for campaigns to unload.
    pub(crate) wanted: AtomicBool,
}

impl CampaignHandle {
    pub(crate) fn new(log: Log, row: Arc<CampaignRow>, head: Campaign, schedule: SnapshotSchedule) -> CampaignHandle {
        let state_bytes = schedule.state_bytes().unwrap_or_else(|| head.snapshot().len());
        let weight = BASE_BYTES + BYTES_PER_JSON_BYTE * (log.first_bytes + state_bytes);
        let (seeds, head) = (Mutex::new(Seeds::new(row.seed_secret)), watch::Sender::new(Arc::new(head)));
        let (row, lock) = (RwLock::new(row), Arc::new(schedule.into()));
        CampaignHandle { log, row, head, seeds, lock, weight, wanted: true.into() }
    }

    /// The campaign after its last durable entry. Read no entry beyond it.
    pub fn head(&self) -> Arc<Campaign> {
        self.head.borrow().clone()
    }

    /// Is told of every commit, also of one that only changes tokens, and of the campaign's erasure. A slow receiver
    /// holds up nobody.
    pub fn subscribe(&self) -> watch::Receiver<Arc<Campaign>> {
        self.head.subscribe()
    }

    pub fn history(&self) -> &dyn History {
        &self.log
    }

    /// Appends the JSON of what [`Campaign::show`] gives for each of these entries, and returns how many there was
    /// room for. It is several times as fast as reading and showing them.
    pub fn show(&self, seqs: RangeInclusive<u64>, to: RenderOptions, out: &mut Vec<u8>) -> Verdict<u64> {
        self.log.show(seqs, to, out)
    }

    /// The entries from the start of the range, until they come to `most` bytes.
    pub fn entries_within(&self, seqs: RangeInclusive<u64>, most: usize) -> Verdict<Vec<Entry>> {
        self.log.entries_within(seqs, most)
    }

    /// No other campaign of this store has ever had it, even with the same id.
    pub fn number(&self) -> u64 {
        self.log.number
    }

    pub fn contact(&self, seat: &str) -> Option<Contact> {
        self.row().contacts.get(seat).cloned()
    }

    pub fn is_archived(&self) -> bool {
        self.row().archived
    }

    /// The text from which an entry was made, if it came as text.
    pub fn source(&self, seq: u64) -> Result<Option<String>, Error> {
        Ok(self.log.disk.get(&keys::source(self.log.number, seq))?.map(|bytes| String::from_utf8_lossy(&bytes).into()))
    }

    pub(crate) fn row(&self) -> Arc<CampaignRow> {
        self.row.read().clone()
    }
}
