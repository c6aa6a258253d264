//! sled, used so that what it has acknowledged survives a power cut. No other module opens it.

use std::fs::{File, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write as _};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use crate::Error;
use crate::engine::{Batch, Engine, Found, Order, Shared};
use crate::folder::{private_folder, sync_folder};
use crate::keys::Key;
use crate::watchdog::Watchdog;

/// sled moves a node of over a quarter of a segment to a blob file, which it never syncs. Large segments and small
/// values keep every node under that size. The segment size cannot be changed once a folder exists.
const SEGMENT_BYTES: usize = 8 << 20;
/// Room is made ahead of the log only for small batches, whose cost is all in the sync.
const SMALL_BATCH_BYTES: usize = 4 << 10;
const ROOM_AHEAD_BYTES: usize = 256 << 10;

pub(crate) struct Sled {
    /// Holds the error while it cannot be reopened.
    opened: RwLock<Result<Opened, Error>>,
    path: PathBuf,
    cache_bytes: u64,
}

struct Opened {
    tree: sled::Db,
    file: File,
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
        Ok(Sled { opened: RwLock::new(Ok(opened)), path: path.into(), cache_bytes })
    }

    fn with<T>(&self, work: impl FnOnce(&Opened) -> Result<T, Error>) -> Result<T, Error> {
        work(self.opened.read().unwrap_or_else(PoisonError::into_inner).as_ref().map_err(Error::clone)?)
    }
}

impl Opened {
    fn at(path: &Path, cache_bytes: u64) -> Result<Opened, Error> {
        let writable = |name: &str| OpenOptions::new().append(true).open(path.join(name));
        if let Ok(file) = writable("db") {
            forget_unwritten(&file)?;
        }
        let config = sled::Config::new().path(path).segment_size(SEGMENT_BYTES).cache_capacity(cache_bytes);
        let tree = config.flush_every_ms(None).open()?;
        let opened = Opened { _watchdog: Watchdog::over(&tree)?, tree, file: writable("db")? };
        opened.sync()?;
        writable("conf")?.sync_all()?;
        sync_folder(path)?;
        Ok(opened)
    }

    /// On Linux sled's `flush` only calls `sync_file_range`, which does not reach the disk.
    fn sync(&self) -> Result<(), Error> {
        self.tree.flush()?;
        Ok(self.file.sync_data()?)
    }

    /// A sync that makes a file longer must also write the file system's journal, which doubles its cost. So zeros are
    /// written ahead of the log, to the end of its segment at most. Appending cannot overwrite anything of sled's.
    fn make_room_ahead(&self) -> io::Result<()> {
        let in_segment = |offset: u64| (offset % SEGMENT_BYTES as u64) as usize;
        let file_end = in_segment((&self.file).seek(SeekFrom::End(0))?);
        let log_end = in_segment(self.tree.context.pagecache.log.stable_offset().max(0) as u64);
        if file_end > 0 && (log_end..log_end + 4 * SMALL_BATCH_BYTES).contains(&file_end) {
            (&self.file).write_all(&vec![0; ROOM_AHEAD_BYTES.min(SEGMENT_BYTES - file_end)])?;
        }
        Ok(())
    }
}

/// What a killed process never synced is about to be read, so it is made durable first. And after a failed sync Linux
/// keeps the lost pages in its cache as if they had been written, so the cache is dropped.
fn forget_unwritten(file: &File) -> io::Result<()> {
    file.sync_data()?;
    #[cfg(target_os = "linux")]
    rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::DontNeed)?;
    Ok(())
}

impl Engine for Sled {
    fn get(&self, key: &[u8]) -> Result<Option<Shared>, Error> {
        self.with(|opened| Ok(opened.tree.get(key)?))
    }

    fn scan(&self, keys: &Range<Key>, order: Order, limit: usize) -> Found {
        let mut found = Vec::with_capacity(limit);
        let scanned = self.with(|opened| {
            let mut pairs = opened.tree.range(&keys.start[..]..&keys.end[..]);
            let next = || if order == Order::Ascending { pairs.next() } else { pairs.next_back() };
            std::iter::from_fn(next).take(limit).try_for_each(|pair| pair.map(|pair| found.push(Ok(pair))))?;
            Ok(())
        });
        found.extend(scanned.err().map(Err));
        found
    }

    fn write(&self, batch: &Batch) -> Result<(), Error> {
        let mut own = sled::Batch::default();
        for (key, value) in batch {
            match value {
                Some(value) => own.insert(key, value),
                None => own.remove(key),
            }
        }
        let bytes: usize = batch.iter().filter_map(|(_, value)| value.as_ref()).map(|value| value.len()).sum();
        self.with(|opened| {
            if bytes <= SMALL_BATCH_BYTES {
                opened.make_room_ahead()?;
            }
            opened.tree.apply_batch(own)?;
            opened.sync()
        })
    }

    /// Opening writes, and reads stop if it fails. So sled is closed only once the disk has taken a trial write.
    fn reopen(&self) -> Result<(), Error> {
        let mut trial = tempfile::tempfile_in(&self.path)?;
        #[cfg(unix)]
        std::os::unix::fs::FileExt::write_all_at(&trial, &[0; 4096], 4096)?;
        trial.write_all(&[0; 4096])?;
        trial.sync_data()?;
        let mut opened = self.opened.write().unwrap_or_else(PoisonError::into_inner);
        *opened = Err(Error::Storage("the store is being opened again".into()));
        *opened = Opened::at(&self.path, self.cache_bytes);
        opened.as_ref().map(drop).map_err(Error::clone)
    }

    fn free_bytes(&self) -> Result<u64, Error> {
        Ok(fs4::available_space(&self.path)?)
    }
}
