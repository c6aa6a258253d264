//! A campaign's entries and snapshots on disk.

pub mod feed;
mod read_ahead;
mod redactions;
mod snapshots;
pub mod stored;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::Arc;

use ledger_engine::campaign::{Campaign, Describe, GameCheckpoint, History};
use ledger_engine::record::{Entry, Reader};
use ledger_engine::{Id, Rejection, Verdict};

use crate::kv::{Disk, Write, keys};
use crate::{Error, Games};
pub(crate) use feed::{FeedRecord, total};
pub(crate) use snapshots::SnapshotSchedule;
use snapshots::{Snapshot, Snapshots};
pub(crate) use stored::{Packed, StoredEntry};

/// About what an entry takes besides its command and events: its hashes, time and names.
pub(crate) const ENVELOPE_BYTES: usize = 256;

pub(crate) struct Log {
    pub disk: Arc<Disk>,
    pub number: u64,
    pub describe: Describe,
    /// The campaign just after entry 1.
    first: Campaign,
    /// The size of entry 1, which holds the scenario.
    pub first_bytes: usize,
}

impl Log {
    pub fn new(disk: &Arc<Disk>, games: &Games, number: u64, first: &Entry) -> Verdict<Log> {
        let first_bytes = first.bytes();
        Ok(Log {
            disk: disk.clone(),
            number,
            describe: games.describe,
            first: Campaign::begin(&games.catalogue, first)?,
            first_bytes,
        })
    }

    pub fn open(disk: &Arc<Disk>, games: &Games, id: &Id, number: u64) -> Verdict<Log> {
        let mut first = None;
        visit(disk, id, number, 1..=1, |stored| stored.entry().map(|entry| first.replace(entry).is_none()))?;
        Log::new(disk, games, number, &first.expect("entry 1 has been read"))
    }

    /// The campaign after entry 1 and these that follow it. It shares its scenario and cards with the log.
    pub fn after(&self, entries: &[Entry]) -> Verdict<Campaign> {
        let mut campaign = self.first.clone();
        entries.iter().try_for_each(|entry| campaign.apply(entry, self)).map(|()| campaign)
    }

    /// Replays the campaign from its last good snapshot. Snapshots that were missing on the way go to `rebuilt`.
    pub fn head(&self, mut rebuilt: impl FnMut(Write)) -> Result<(Campaign, SnapshotSchedule), Error> {
        let mut backwards = self.disk.range(keys::entries(self.number, &(1..=u64::MAX))).backwards().keys();
        let last = backwards.next().transpose().map_err(|error| match error {
            Error::Rejected(damage) => {
                damage.introduced(&format!("the last entry of `{}` cannot be read", self.id())).into()
            }
            other => other,
        })?;
        let last = last.map_or(1, |key| keys::last_number(&key));
        let ((mut campaign, mut schedule), mut games) = (self.snapshots().campaign(last), Vec::new());
        self.each(campaign.seq() + 1..=last, &mut |entry| {
            campaign.apply(&entry, self).map_err(|error| error.introduced(&format!("in campaign `{}`", self.id())))?;
            let Snapshot { game, record } =
                schedule.after([(entry.seq, ENVELOPE_BYTES + entry.bytes())], self.number, &campaign);
            games.extend(game);
            // While the state of the record is not overdue, nothing is missing.
            if record.is_some() {
                games.drain(..).chain(record).for_each(&mut rebuilt);
            }
            Ok(())
        })?;
        Ok((campaign, schedule))
    }

    /// Appends entries as JSON, each followed by `after`, until `out` has `most` bytes. Returns how many it appended.
    pub fn show(&self, seqs: RangeInclusive<u64>, to: RenderOptions, out: &mut Vec<u8>) -> Verdict<u64> {
        let (mut count, mut periods) = (0, to.campaign.periods_from(*seqs.start()));
        self.visit(seqs, |stored| {
            stored.show(to.campaign, periods.next()?, to.reader, self.describe, out)?;
            out.push(to.after);
            count += 1;
            Some(out.len() < to.most)
        })?;
        Ok(count)
    }

    /// The entries from the start of the range, until they come to `most` bytes.
    pub fn entries_within(&self, seqs: RangeInclusive<u64>, most: usize) -> Verdict<Vec<Entry>> {
        let (mut entries, mut bytes) = (Vec::new(), 0);
        self.visit(seqs, |stored| {
            bytes += stored.len();
            entries.push(stored.entry()?);
            Some(bytes < most)
        })?;
        Ok(entries)
    }

    fn id(&self) -> &Id {
        &self.first.setup().id
    }

    fn visit(&self, seqs: RangeInclusive<u64>, each: impl FnMut(StoredEntry) -> Option<bool>) -> Verdict {
        visit(&self.disk, self.id(), self.number, seqs, each)
    }

    fn snapshots(&self) -> Snapshots<'_> {
        Snapshots { disk: &self.disk, number: self.number, first: &self.first }
    }
}

/// For whom entries are written out, and how.
#[derive(Clone, Copy)]
pub struct RenderOptions<'a> {
    /// The campaign as the reader knows it, which holds the entries.
    pub campaign: &'a Campaign,
    pub reader: &'a Reader,
    /// What follows each entry: a comma, or a line feed.
    pub after: u8,
    /// No more is appended once there are this many bytes.
    pub most: usize,
}

/// `each` says whether to go on, or `None` if it cannot read the entry. A damaged entry is never served as good.
fn visit(
    disk: &Disk,
    id: &Id,
    number: u64,
    seqs: RangeInclusive<u64>,
    mut each: impl FnMut(StoredEntry) -> Option<bool>,
) -> Verdict {
    let mut found = disk.range(keys::entries(number, &seqs)).expecting(seqs.size_hint().0);
    for seq in seqs {
        let fault = match found.next() {
            Some(Ok((key, bytes))) if keys::last_number(&key) == seq => {
                match StoredEntry::unpack(&key, &bytes).and_then(&mut each) {
                    Some(true) => continue,
                    Some(false) => break,
                    None => "is damaged on disk".into(),
                }
            }
            Some(Err(Error::Storage(cause))) => {
                return Err(Rejection::unreadable(format!(
                    "entry {seq} of campaign `{id}` cannot be read just now: {cause}"
                )));
            }
            Some(Err(error)) => format!("cannot be read ({error})"),
            _ => "is missing".into(),
        };
        let detail = format!("entry {seq} of campaign `{id}` {fault}; restore a backup, or import an export");
        return Err(Rejection::damaged(detail));
    }
    Ok(())
}

impl History for Log {
    fn entries(&self, seqs: RangeInclusive<u64>) -> Verdict<Vec<Entry>> {
        self.entries_within(seqs, usize::MAX)
    }

    fn each(&self, seqs: RangeInclusive<u64>, visit: &mut dyn FnMut(Entry) -> Verdict) -> Verdict {
        if seqs.size_hint().0 >= read_ahead::LONG_RUN {
            return read_ahead::each(self, seqs, visit);
        }
        let mut visited = Ok(());
        self.visit(seqs, |stored| {
            visited = visit(stored.entry()?);
            Some(visited.is_ok())
        })?;
        visited
    }

    fn checkpoint(&self, seq: u64) -> Verdict<Campaign> {
        Ok(self.snapshots().campaign(seq).0)
    }

    fn game_checkpoint(&self, seq: u64) -> Verdict<GameCheckpoint> {
        Ok(self.snapshots().game_checkpoint(seq))
    }
}
