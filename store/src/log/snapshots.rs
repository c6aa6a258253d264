//! When snapshots are taken, and how they are stored and found.
//!
//! A snapshot has two parts. The game is all that an earlier state or a ruling needs. The state of the record grows
//! with every ruling, so it is saved less often as it grows, and looking back costs the same at any age.

use ledger_engine::campaign::{Campaign, GameCheckpoint};
use ledger_engine::record::Digest;

use crate::kv::{Disk, Key, Write, keys};

/// Only the version that wrote a snapshot reads it. Raise the number when the state's shape changes.
const TAG: &str = concat!(env!("CARGO_PKG_VERSION"), " 5");
/// That of the example campaigns' snapshots under this tag.
#[cfg(test)]
pub(super) const TAG_DIGEST: &str = "7a749bee98f59b33";
const MIN_BYTES_BETWEEN: usize = 32 << 10;

/// When the next snapshot is due. Each part waits for four times its own size in entries, so it takes a fifth of the
/// disk at most, and replay from the nearest costs a few times as much as reading it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct SnapshotSchedule {
    game: Part,
    record: Part,
}

#[derive(Debug, Clone, Copy, Default)]
struct Part {
    bytes_since: usize,
    size: usize,
}

/// The parts that are due.
pub(crate) struct Snapshot {
    pub game: Option<Write>,
    pub record: Option<Write>,
}

impl Snapshot {
    pub fn writes(self) -> impl Iterator<Item = Write> {
        self.game.into_iter().chain(self.record)
    }
}

impl Part {
    fn is_due(&self) -> bool {
        self.bytes_since >= MIN_BYTES_BETWEEN.max(4 * self.size)
    }

    fn save(&mut self, key: Key, state: &[u8]) -> Write {
        *self = Part { bytes_since: 0, size: state.len() };
        let value = [header(&key, state).as_bytes(), state].concat();
        Write::Put(key, value)
    }
}

impl SnapshotSchedule {
    /// Counts the entries that led to `campaign`, each by its number and size, and returns the parts of its snapshot that
    /// are due.
    ///
    /// The game is saved after each ruling too. Else looking back could follow one ruling to the next, to the start.
    pub fn after(
        &mut self,
        entries: impl IntoIterator<Item = (u64, usize)>,
        number: u64,
        campaign: &Campaign,
    ) -> Snapshot {
        for (seq, bytes) in entries {
            // Entry 1 is read whenever a campaign is, so it serves as the first snapshot.
            if seq == 1 {
                self.game.size = bytes;
            } else {
                self.game.bytes_since += bytes;
                self.record.bytes_since += bytes;
            }
        }
        let (seq, game_is_due) = (campaign.seq(), self.game.is_due() || campaign.has_just_ruled());
        let game = game_is_due.then(|| self.game.save(keys::game(number, seq), &campaign.game_snapshot()));
        let record = (game_is_due && self.record.is_due())
            .then(|| self.record.save(keys::record(number, seq), &campaign.record_snapshot()));
        Snapshot { game, record }
    }

    /// The size of the last snapshot, if there is one.
    pub fn state_bytes(&self) -> Option<usize> {
        (self.record.size > 0).then_some(self.game.size + self.record.size)
    }
}

/// One campaign's snapshots.
pub(crate) struct Snapshots<'a> {
    pub disk: &'a Disk,
    pub number: u64,
    /// The campaign just after entry 1, which stands in when there is no good snapshot.
    pub first: &'a Campaign,
}

impl Snapshots<'_> {
    /// The campaign at its last whole snapshot up to `seq`.
    pub fn campaign(&self, seq: u64) -> (Campaign, SnapshotSchedule) {
        let mut found = self.disk.range(keys::record(self.number, 0)..=keys::record(self.number, seq)).backwards();
        let nearest = found.find_map(|found| {
            let (key, record) = found.ok()?;
            let game_key = keys::game(self.number, keys::last_number(&key));
            let game = self.disk.get(&game_key).ok()??;
            let campaign = self.first.restored(sound(&game_key, &game)?, sound(&key, &record)?)?;
            let [game, record] = [game.len(), record.len()].map(|size| Part { bytes_since: 0, size });
            Some((campaign, SnapshotSchedule { game, record }))
        });
        nearest.unwrap_or_else(|| (self.first.clone(), SnapshotSchedule::default()))
    }

    /// The game at its last snapshot up to `seq`.
    pub fn game_checkpoint(&self, seq: u64) -> GameCheckpoint {
        let found = self.disk.range(keys::game(self.number, 0)..=keys::game(self.number, seq)).backwards();
        let nearest = found.flatten().find_map(|(key, game)| self.first.restored_game(sound(&key, &game)?));
        nearest.unwrap_or_else(|| self.first.clone().into())
    }
}

/// A snapshot's first line. One from another version, or a damaged one, has another.
fn header(key: &[u8], state: &[u8]) -> String {
    format!("{TAG} {} {}\n", keys::last_number(key), Digest::of(state))
}

fn sound<'a>(key: &[u8], value: &'a [u8]) -> Option<&'a [u8]> {
    let (first_line, state) = value.split_at(value.iter().position(|byte| *byte == b'\n')? + 1);
    (first_line == header(key, state).as_bytes()).then_some(state)
}
