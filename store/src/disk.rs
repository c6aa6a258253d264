//! sled, used so that what it has acknowledged survives a power cut. No other module touches it.

use std::fs::{File, OpenOptions};
use std::ops::{Bound, Deref, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ledger_domain::Rejection;

use crate::Error;
use crate::folder::{private_folder, sync_folder};
use crate::frozen::{Frozen, Page};
use crate::keys::{self, Key};

/// sled moves a node of over a quarter of a segment to a blob file, which it never syncs. Large segments and small
/// values keep every node under that size. The segment size cannot be changed once a folder exists.
const SEGMENT_BYTES: usize = 8 << 20;
const CHUNK_BYTES: usize = 32 << 10;
/// A stored value starts with one of these. After `CHUNKED` comes the number of chunks.
const WHOLE: u8 = 0;
const CHUNKED: u8 = 1;

pub(crate) enum Write {
    /// A key that has never been written.
    Append(Key, Vec<u8>),
    Put(Key, Vec<u8>),
    Delete(Key),
}

pub(crate) enum Bytes {
    Whole(sled::IVec),
    Joined(Vec<u8>),
}

pub(crate) struct Disk {
    tree: sled::Db,
    file: File,
    path: PathBuf,
    /// While a backup is being taken.
    frozen: Mutex<Option<Frozen>>,
}

impl Write {
    pub fn len(&self) -> usize {
        match self {
            Write::Append(key, value) | Write::Put(key, value) => key.len() + value.len(),
            Write::Delete(key) => key.len(),
        }
    }
}

impl Deref for Bytes {
    type Target = [u8];
    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Whole(stored) => &stored[1..],
            Bytes::Joined(bytes) => bytes,
        }
    }
}

impl Disk {
    pub fn open(path: &Path, cache_bytes: u64) -> Result<Disk, Error> {
        private_folder(path)?;
        let config = sled::Config::new().path(path).segment_size(SEGMENT_BYTES).cache_capacity(cache_bytes);
        let tree = config.flush_every_ms(None).open()?;
        let writable = |name: &str| OpenOptions::new().write(true).open(path.join(name));
        let disk = Disk { tree, file: writable("db")?, path: path.into(), frozen: Mutex::default() };
        // What a killed process wrote and never synced is about to be read, so it must be durable first.
        disk.sync()?;
        writable("conf")?.sync_all()?;
        path.canonicalize()?.ancestors().take(2).try_for_each(sync_folder)?;
        // The folder above the data folder need not be ours to open.
        path.canonicalize()?.ancestors().nth(2).map(sync_folder);
        Ok(disk)
    }

    pub fn free_bytes(&self) -> Result<u64, Error> {
        Ok(fs4::available_space(&self.path)?)
    }

    pub fn get(&self, key: &[u8]) -> Result<Option<Bytes>, Error> {
        self.tree.get(key)?.map(|stored| self.join(key, stored)).transpose()
    }

    pub fn range(
        &self,
        keys: RangeInclusive<Key>,
    ) -> impl DoubleEndedIterator<Item = Result<(sled::IVec, Bytes), Error>> {
        self.joined(self.tree.range(keys))
    }

    pub fn with_prefix(
        &self,
        prefix: &[u8],
    ) -> impl DoubleEndedIterator<Item = Result<(sled::IVec, Bytes), Error>> + use<'_> {
        self.joined(self.tree.scan_prefix(prefix))
    }

    fn joined(&self, found: sled::Iter) -> impl DoubleEndedIterator<Item = Result<(sled::IVec, Bytes), Error>> {
        found.map(|pair| {
            let (key, stored) = pair?;
            self.join(&key, stored).map(|bytes| (key, bytes))
        })
    }

    fn join(&self, key: &[u8], stored: sled::IVec) -> Result<Bytes, Error> {
        if stored.first() == Some(&WHOLE) {
            return Ok(Bytes::Whole(stored));
        }
        let mut bytes = Vec::new();
        for index in 0..chunks_in(&stored) {
            let chunk = self.tree.get(keys::chunk(key, index))?;
            bytes.extend_from_slice(&chunk.ok_or_else(|| Error::Storage("part of a stored value is missing".into()))?);
        }
        Ok(Bytes::Joined(bytes))
    }

    /// Writes all or nothing, and returns once it is on the disk. Only the writer's thread calls this.
    pub fn commit(&self, writes: impl IntoIterator<Item = Write>) -> Result<(), Error> {
        let mut batch = sled::Batch::default();
        let mut frozen = self.frozen();
        for write in writes {
            if let Some(frozen) = &mut *frozen {
                let (Write::Append(key, _) | Write::Put(key, _) | Write::Delete(key)) = &write;
                frozen.before_change(key, || Ok(self.get(key)?.map(|bytes| bytes.to_vec())))?;
            }
            if let Write::Put(key, _) | Write::Delete(key) = &write {
                let chunks = self.tree.get(key)?.map_or(0, |stored| chunks_in(&stored));
                (0..chunks).for_each(|index| batch.remove(keys::chunk(key, index)));
            }
            match write {
                Write::Delete(key) => batch.remove(key),
                Write::Append(key, value) | Write::Put(key, value) if value.len() <= CHUNK_BYTES => {
                    batch.insert(key, [&[WHOLE], &value[..]].concat());
                }
                Write::Append(key, value) | Write::Put(key, value) => {
                    let count = value.len().div_ceil(CHUNK_BYTES) as u32;
                    (0..)
                        .zip(value.chunks(CHUNK_BYTES))
                        .for_each(|(index, chunk)| batch.insert(keys::chunk(&key, index), chunk));
                    batch.insert(key, [&[CHUNKED][..], &count.to_be_bytes()].concat());
                }
            }
        }
        self.tree.apply_batch(batch)?;
        self.sync()
    }

    /// Fixes the moment that [`next_frozen`](Self::next_frozen) reads. Call both between commits.
    pub fn freeze(&self) -> Result<(), Error> {
        let mut frozen = self.frozen();
        if frozen.is_some() {
            return Err(Rejection::conflict(
                "backup_running",
                "another backup is being taken; try again when it is done",
            )
            .into());
        }
        *frozen = Some(Frozen::default());
        Ok(())
    }

    pub fn next_frozen(&self) -> Result<Page, Error> {
        let Some(frozen) = &mut *self.frozen() else { return Ok(Page::new()) };
        let later = self
            .joined(self.tree.range((Bound::Excluded(frozen.reached.clone()), Bound::Excluded(keys::CHUNKS.to_vec()))));
        frozen.next_page(later.map(|pair| pair.map(|(key, value)| (key.to_vec(), value.to_vec()))))
    }

    pub fn thaw(&self) {
        *self.frozen() = None;
    }

    fn frozen(&self) -> MutexGuard<'_, Option<Frozen>> {
        self.frozen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// On Linux sled's `flush` only calls `sync_file_range`, which does not reach the disk.
    fn sync(&self) -> Result<(), Error> {
        self.tree.flush()?;
        Ok(self.file.sync_data()?)
    }
}

fn chunks_in(stored: &[u8]) -> u32 {
    match stored {
        [CHUNKED, count @ ..] => count.try_into().map_or(0, u32::from_be_bytes),
        _ => 0,
    }
}
