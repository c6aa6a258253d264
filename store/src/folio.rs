//! One campaign in the store: its durable head in memory, and its history on disk.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use ledger_domain::campaign::{Campaign, History};
use ledger_domain::chance::Seeds;
use ledger_domain::record::{Digest, Entry};
use ledger_domain::{Id, Rejection, SeatId, Verdict};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::disk::{Disk, Write};
use crate::{Error, keys};

/// A snapshot is a cache that only the version which wrote it reads. Raise the number when the state's shape changes.
const SNAPSHOT_TAG: &str = concat!(env!("CARGO_PKG_VERSION"), " 1");
const MIN_BYTES_BETWEEN_SNAPSHOTS: usize = 32 << 10;

/// What is kept about a campaign beside its record.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Row {
    pub id: Id,
    /// Its entries are kept under this number.
    pub number: u64,
    pub public: bool,
    /// Its seed chains derive from this.
    pub seed_secret: Digest,
    pub contacts: BTreeMap<SeatId, Contact>,
}

/// How a seat is reached by mail.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    pub email: Option<String>,
    /// The part after the `+` in the seat's own address at this service.
    pub mail_secret: String,
}

impl Contact {
    /// With a new secret address. It is in lower case, since mail programs do not all keep letter case.
    pub fn new(email: Option<String>) -> Contact {
        Contact { email, mail_secret: hex::encode(rand::random::<[u8; 12]>()) }
    }
}

/// When the next snapshot is due. Each waits for four times its own size in entries, so snapshots take a fifth of the
/// disk at most, and replay from the nearest costs a few times as much as reading it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Spacing {
    since_last: usize,
    last_size: usize,
}

impl Spacing {
    /// Counts `bytes` of entries that led to `campaign`, and returns its snapshot if one is due.
    pub fn after(&mut self, bytes: usize, number: u64, campaign: &Campaign) -> Option<Write> {
        self.since_last += bytes;
        (self.since_last >= MIN_BYTES_BETWEEN_SNAPSHOTS.max(4 * self.last_size)).then(|| {
            let state = campaign.snapshot();
            let snapshot = [snapshot_header(&state).as_bytes(), &state].concat();
            *self = Spacing { since_last: 0, last_size: snapshot.len() };
            Write::Put(keys::snapshot(number, campaign.seq()), snapshot)
        })
    }
}

pub struct Folio {
    pub(crate) log: Log,
    pub(crate) row: RwLock<Arc<Row>>,
    pub(crate) head: watch::Sender<Arc<Campaign>>,
    pub(crate) seeds: Mutex<Seeds>,
    /// Held from deciding until the commit is published, so a campaign's commands run one at a time.
    pub(crate) turn: Arc<tokio::sync::Mutex<Spacing>>,
}

/// A campaign's entries and snapshots on disk.
pub(crate) struct Log {
    disk: Arc<Disk>,
    pub number: u64,
    /// The campaign just after entry 1.
    first: Campaign,
}

impl Folio {
    pub(crate) fn new(log: Log, row: Arc<Row>, head: Campaign, spacing: Spacing) -> Folio {
        let (seeds, head) = (Mutex::new(Seeds::new(row.seed_secret)), watch::Sender::new(Arc::new(head)));
        Folio { log, row: RwLock::new(row), head, seeds, turn: Arc::new(spacing.into()) }
    }

    /// Replays a campaign from its last good snapshot. Snapshots that were missing on the way go to `rebuilt`.
    pub(crate) fn load(disk: &Arc<Disk>, row: Arc<Row>, mut rebuilt: impl FnMut(Write)) -> Result<Folio, Error> {
        let log = Log::open(disk, row.number)?;
        let last =
            disk.range(keys::entry(row.number, 1)..=keys::entry(row.number, u64::MAX)).next_back().transpose()?;
        let last = last.map_or(1, |(key, _)| keys::last_number(&key));
        let (mut campaign, mut spacing) = (log.checkpoint(last)?, Spacing::default());
        log.each(campaign.seq() + 1..=last, &mut |entry| {
            campaign.apply(&entry, &log)?;
            spacing
                .after(entry.items().map(|item| item.text().len()).sum::<usize>() + 256, row.number, &campaign)
                .map(&mut rebuilt);
            Ok(())
        })?;
        Ok(Folio::new(log, row, campaign, spacing))
    }

    /// The campaign after its last durable entry. Read no entry beyond it.
    pub fn head(&self) -> Arc<Campaign> {
        self.head.borrow().clone()
    }

    /// Is told of every commit, also of one that only changes tokens. A slow receiver holds up nobody.
    pub fn subscribe(&self) -> watch::Receiver<Arc<Campaign>> {
        self.head.subscribe()
    }

    pub fn history(&self) -> &dyn History {
        &self.log
    }

    pub fn contact(&self, seat: &str) -> Option<Contact> {
        self.row().contacts.get(seat).cloned()
    }

    /// The text from which an entry was made, if it came as text.
    pub fn source(&self, seq: u64) -> Result<Option<String>, Error> {
        Ok(self.log.disk.get(&keys::source(self.log.number, seq))?.map(|bytes| String::from_utf8_lossy(&bytes).into()))
    }

    pub(crate) fn row(&self) -> Arc<Row> {
        self.row.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Log {
    pub fn new(disk: &Arc<Disk>, number: u64, first: Campaign) -> Log {
        Log { disk: disk.clone(), number, first }
    }

    fn open(disk: &Arc<Disk>, number: u64) -> Result<Log, Error> {
        let bytes = disk.get(&keys::entry(number, 1))?.ok_or_else(|| Rejection::damaged("entry 1 is missing"))?;
        Ok(Log::new(disk, number, Campaign::begin(&decode(1, &bytes)?)?))
    }
}

impl History for Log {
    fn entries(&self, seqs: RangeInclusive<u64>) -> Verdict<Vec<Entry>> {
        if seqs.is_empty() {
            return Ok(Vec::new());
        }
        let mut stored =
            self.disk.range(keys::entry(self.number, *seqs.start())..=keys::entry(self.number, *seqs.end()));
        let read = |seq| match stored.next() {
            Some(Ok((key, bytes))) if keys::last_number(&key) == seq => decode(seq, &bytes),
            Some(Err(error)) => Err(Rejection::damaged(format!("entry {seq} cannot be read: {error}"))),
            _ => Err(Rejection::damaged(format!("entry {seq} is missing"))),
        };
        seqs.map(read).collect()
    }

    fn checkpoint(&self, seq: u64) -> Verdict<Campaign> {
        let mut snapshots = self.disk.range(keys::snapshot(self.number, 0)..=keys::snapshot(self.number, seq)).rev();
        let nearest = snapshots.find_map(|found| {
            let (key, bytes) = found.ok()?;
            let (header, state) = bytes.split_at(bytes.iter().position(|byte| *byte == b'\n')? + 1);
            let campaign = (header == snapshot_header(state).as_bytes()).then(|| self.first.restored(state))??;
            (campaign.seq() == keys::last_number(&key)).then_some(campaign)
        });
        Ok(nearest.unwrap_or_else(|| self.first.clone()))
    }
}

/// A snapshot's first line. One from another version, or a damaged one, has another.
fn snapshot_header(state: &[u8]) -> String {
    format!("{SNAPSHOT_TAG} {}\n", Digest::of(state))
}

/// An entry that no longer gives its own hash is never served as good.
fn decode(seq: u64, bytes: &[u8]) -> Verdict<Entry> {
    let entry = serde_json::from_slice::<Entry>(bytes).ok();
    let sound = entry.filter(|entry| entry.seq == seq && entry.hash == entry.computed_hash());
    sound.ok_or_else(|| {
        Rejection::damaged(format!("entry {seq} is damaged on disk; restore a backup, or import an export"))
    })
}
