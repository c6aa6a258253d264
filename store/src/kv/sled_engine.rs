//! sled, used so that what it has acknowledged survives a power cut. No other module opens it.
//!
//! A batch is synced to the journal, and then its keys go into sled's memory one by one. sled itself is synced when it
//! is settled, and with a batch for which the journal has no room. The journal then starts a new generation.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::Write as _;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, RwLock};

use super::journal::{Generation, forget_unwritten};
use super::keys::GENERATION;
use super::watchdog::Watchdog;
use super::{Batch, Engine, Journal, JournalState, Key, Order, ScanResult, SharedBytes, WhileClosed};
use crate::folder::{private_file, private_folder, sync_folder};
use crate::{Error, random};

/// sled moves a node of over a quarter of a segment to a blob file, which it never syncs. Large segments and small
/// values keep every node under that size. The segment size cannot be changed once a folder exists.
const SEGMENT_BYTES: usize = 8 << 20;
const CLOSING_TAKES_AT_MOST: Duration = Duration::from_secs(5);
/// A disk with so much room cannot fill in so short a time, and is not asked again for each commit.
const AMPLE_BYTES: u64 = 2 << 30;
const AMPLE_FOR: Duration = Duration::from_millis(100);
/// See [`count_as_read`].
const BYTES_PER_READ: usize = 4 << 10;
/// More than a reader's usual page. Such a scan goes through pages that are not in the cache, and reads each once.
pub(crate) const LONG_SCAN_KEYS: usize = 128;

pub(crate) struct Sled {
    /// Holds the error while it cannot be reopened.
    opened: RwLock<Result<Opened, Error>>,
    path: PathBuf,
    cache_bytes: u64,
    /// When the disk last had ample room, and how much.
    ample_room: Mutex<Option<(Instant, u64)>>,
}

struct Opened {
    tree: sled::Db,
    file: File,
    journal_path: PathBuf,
    /// `None` until the first write, so that a store can be examined and its journal left as it was.
    journal: Mutex<Option<Journal>>,
    /// What the journal was like when this was opened.
    condition: JournalState,
    /// It is dropped last.
    _watchdog: Watchdog,
}

impl Sled {
    pub fn open(path: &Path, cache_bytes: u64) -> Result<Sled, Error> {
        private_folder(path)?;
        let opened = Opened::at(path, cache_bytes)?;
        path.canonicalize()?.ancestors().take(2).try_for_each(sync_folder)?;
        // The folder above the data folder need not be ours to open.
        path.canonicalize()?.ancestors().nth(2).map(sync_folder);
        Ok(Sled { opened: RwLock::new(Ok(opened)), path: path.into(), cache_bytes, ample_room: Mutex::default() })
    }

    pub fn journal_condition(&self) -> Result<JournalState, Error> {
        self.with(|opened| Ok(opened.condition))
    }

    fn with<T>(&self, work: impl FnOnce(&Opened) -> Result<T, Error>) -> Result<T, Error> {
        work(self.opened.read().as_ref().map_err(Error::clone)?)
    }
}

pub(crate) fn journal_in(path: &Path) -> PathBuf {
    path.join("journal")
}

/// sled's own threads may hold its file for a moment after it has been dropped.
pub(crate) fn wait_until_closed(path: &Path) -> Result<(), Error> {
    let (db, began) = (File::open(path.join("db")), Instant::now());
    while db.as_ref().is_ok_and(|db| matches!(db.try_lock(), Err(TryLockError::WouldBlock))) {
        if began.elapsed() > CLOSING_TAKES_AT_MOST {
            return Err(Error::Storage("another program has its store open".into()));
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    // A process that is being started may share this file, and with it the lock.
    db.iter().for_each(|db| _ = db.unlock());
    Ok(())
}

impl Opened {
    fn at(path: &Path, cache_bytes: u64) -> Result<Opened, Error> {
        let writable = |name: &str| OpenOptions::new().append(true).open(path.join(name));
        wait_until_closed(path)?;
        writable("db").iter().try_for_each(forget_unwritten)?;
        let config = sled::Config::new().path(path).segment_size(SEGMENT_BYTES).cache_capacity(cache_bytes);
        let tree = config.flush_every_ms(None).open()?;
        let (_watchdog, tree) = (Watchdog::over(&tree)?, tree);
        let (file, journal_path) = (writable("db")?, journal_in(path));
        let condition = catch_up(&tree, &journal_path)?;
        private_file().create(true).truncate(false).open(&journal_path)?;
        writable("conf")?.sync_all()?;
        sync_folder(path)?;
        Ok(Opened { tree, file, journal_path, journal: Mutex::default(), condition, _watchdog })
    }

    fn begun<'a>(&self, journal: &'a mut Option<Journal>) -> Result<&'a mut Journal, Error> {
        match journal {
            Some(journal) => Ok(journal),
            None => {
                let generation = end_generation(&self.tree, &self.file, &Batch::new())?;
                Ok(journal.insert(Journal::begin(&self.journal_path, generation)?))
            }
        }
    }

    /// Makes all that the journal holds durable in sled, and one more batch with it.
    fn settle(&self, journal: &mut Journal, batch: &Batch) -> Result<(), Error> {
        Ok(journal.start_over(end_generation(&self.tree, &self.file, batch)?)?)
    }
}

fn apply(tree: &sled::Db, (key, value): &(SharedBytes, Option<SharedBytes>)) -> sled::Result<()> {
    value.as_ref().map_or_else(|| tree.remove(key), |value| tree.insert(key, value)).map(drop)
}

/// sled evicts from each of its cache's 256 shards only at every 64th read there, so 16,384 pages that were each read once
/// may stay in memory, whatever their size and the cache's. Reading a key again for every few KiB keeps that to 64 MiB.
fn count_as_read(tree: &sled::Db, key: &[u8], uncounted_bytes: &mut usize) {
    (0..*uncounted_bytes / BYTES_PER_READ).for_each(|_| _ = tree.get(key));
    *uncounted_bytes %= BYTES_PER_READ;
}

/// Makes the changes of the journal's last generation again. sled may have kept any number of them, from the first on.
fn catch_up(tree: &sled::Db, journal: &Path) -> Result<JournalState, Error> {
    let Some(generation) = tree.get(GENERATION)?.and_then(|generation| generation.first_chunk().copied()) else {
        return Ok(JournalState::Whole);
    };
    let (batches, condition) = Journal::read(journal, generation)?;
    for update in batches.iter().flatten() {
        match apply(tree, update) {
            // Checking the store finds that page, and the others may still be needed.
            Ok(()) | Err(sled::Error::Corruption { .. }) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(condition)
}

/// Syncs all that sled has been given. Only then may it have the name of the journal's next generation, which puts an
/// end to this one. That is written all or nothing with `batch`, and synced too.
fn end_generation(tree: &sled::Db, file: &File, batch: &Batch) -> Result<Generation, Error> {
    sync(tree, file)?;
    let (mut own, generation): (_, Generation) = (sled::Batch::default(), random());
    for (key, value) in batch {
        match value {
            Some(value) => own.insert(key, value),
            None => own.remove(key),
        }
    }
    own.insert(GENERATION, &generation);
    tree.apply_batch(own)?;
    sync(tree, file).map(|()| generation)
}

/// On Linux sled's `flush` only calls `sync_file_range`, which does not reach the disk.
fn sync(tree: &sled::Db, file: &File) -> Result<(), Error> {
    tree.flush()?;
    Ok(file.sync_data()?)
}

impl Engine for Sled {
    fn get(&self, key: &[u8]) -> Result<Option<SharedBytes>, Error> {
        self.with(|Opened { tree, .. }| Ok(tree.get(key)?.inspect(|value| count_as_read(tree, key, &mut value.len()))))
    }

    fn scan(&self, keys: &Range<Key>, order: Order, limit: usize) -> ScanResult {
        let (mut found, mut uncounted_bytes) = (Vec::with_capacity(limit), 0);
        let scanned = self.with(|opened| {
            let mut pairs = opened.tree.range(&keys.start[..]..&keys.end[..]);
            let next = || if order == Order::Ascending { pairs.next() } else { pairs.next_back() };
            for pair in std::iter::from_fn(next).take(limit) {
                let (key, value) = pair?;
                if limit >= LONG_SCAN_KEYS {
                    uncounted_bytes += value.len();
                    count_as_read(&opened.tree, &key, &mut uncounted_bytes);
                }
                found.push(Ok((key, value)));
            }
            Ok(())
        });
        found.extend(scanned.err().map(Err));
        found
    }

    fn write(&self, batch: &Batch) -> Result<(), Error> {
        self.with(|opened| {
            let mut journal = opened.journal.lock();
            let journal = opened.begun(&mut journal)?;
            if journal.keep(batch)? {
                batch.iter().try_for_each(|update| Ok(apply(&opened.tree, update)?))
            } else {
                opened.settle(journal, batch)
            }
        })
    }

    fn settle(&self) -> Result<(), Error> {
        self.with(|opened| {
            let mut journal = opened.journal.lock();
            journal.as_mut().filter(|it| !it.is_empty()).map_or(Ok(()), |journal| opened.settle(journal, &Batch::new()))
        })
    }

    /// Opening writes, and reads stop if it fails. So sled is closed only once the disk has taken a trial write.
    fn reopen(&self, while_closed: WhileClosed) -> Result<(), Error> {
        let mut trial = tempfile::tempfile_in(self.path.parent().unwrap_or(&self.path))?;
        #[cfg(unix)]
        std::os::unix::fs::FileExt::write_all_at(&trial, &[0; 4096], 4096)?;
        trial.write_all(&[0; 4096])?;
        trial.sync_data()?;
        let mut opened = self.opened.write();
        *opened = Err(Error::Storage("the store is being opened again".into()));
        while_closed()?;
        *opened = Opened::at(&self.path, self.cache_bytes);
        opened.as_ref().map(drop).map_err(Error::clone)
    }

    fn free_bytes(&self) -> Result<u64, Error> {
        let mut ample = self.ample_room.lock();
        if let Some((_, free)) = ample.filter(|(asked, _)| asked.elapsed() < AMPLE_FOR) {
            return Ok(free);
        }
        let free = fs4::available_space(&self.path)?;
        *ample = (free >= AMPLE_BYTES).then(|| (Instant::now(), free));
        Ok(free)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CACHE_BYTES: u64 = 1 << 20;

    fn update(key: &str, value: Option<&str>) -> (SharedBytes, Option<SharedBytes>) {
        (key.into(), value.map(SharedBytes::from))
    }

    /// What `a` and `b` hold once a process that dies now is started again.
    fn after_a_kill(engine: &Sled, with_journal: bool) -> [Option<SharedBytes>; 2] {
        let copy = tempfile::tempdir().unwrap();
        for file in std::fs::read_dir(&engine.path).unwrap().map(Result::unwrap) {
            if file.path().is_file() && (with_journal || file.file_name() != "journal") {
                std::fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
            }
        }
        let again = Sled::open(copy.path(), CACHE_BYTES).unwrap();
        [b"a", b"b"].map(|key| again.get(key).unwrap())
    }

    #[test]
    fn what_sled_has_yet_to_write_comes_back_from_the_journal() {
        let folder = tempfile::tempdir().unwrap();
        let engine = Sled::open(folder.path(), CACHE_BYTES).unwrap();
        engine.write(&vec![update("a", Some("1")), update("b", Some("1"))]).unwrap();
        engine.settle().unwrap();
        engine.write(&vec![update("a", Some("2"))]).unwrap();
        engine.write(&vec![update("a", Some("3")), update("b", None)]).unwrap();
        assert_eq!(after_a_kill(&engine, false), [Some("1".into()), Some("1".into())]);
        assert_eq!(after_a_kill(&engine, true), [Some("3".into()), None]);
        engine.settle().unwrap();
        assert_eq!(after_a_kill(&engine, false), [Some("3".into()), None]);
    }

    #[test]
    fn a_batch_that_sled_has_in_part_is_made_whole() {
        let folder = tempfile::tempdir().unwrap();
        let engine = Sled::open(folder.path(), CACHE_BYTES).unwrap();
        let batch = vec![update("a", Some("1")), update("b", Some("2"))];
        let cut_short = |opened: &Opened| {
            opened.begun(&mut opened.journal.lock())?.keep(&batch)?;
            apply(&opened.tree, &batch[0])?;
            sync(&opened.tree, &opened.file)
        };
        engine.with(cut_short).unwrap();
        assert_eq!(after_a_kill(&engine, false), [Some("1".into()), None]);
        assert_eq!(after_a_kill(&engine, true), [Some("1".into()), Some("2".into())]);
    }

    #[test]
    fn the_journal_does_not_take_back_a_later_batch_that_was_too_large_for_it() {
        let folder = tempfile::tempdir().unwrap();
        let engine = Sled::open(folder.path(), CACHE_BYTES).unwrap();
        engine.write(&vec![update("a", Some("old")), update("b", Some("old"))]).unwrap();
        let filling = (0..40).map(|index| update(&format!("c{index}"), Some(&"x".repeat(32 << 10))));
        engine.write(&filling.chain([update("a", Some("new"))]).collect()).unwrap();
        assert_eq!(after_a_kill(&engine, true), [Some("new".into()), Some("old".into())]);
    }
}
