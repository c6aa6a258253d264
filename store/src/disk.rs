//! Values of any size under ordered keys, written all or nothing.

use std::ops::{Deref, Range, RangeInclusive};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ledger_domain::Rejection;

use crate::Error;
use crate::engine::{Batch, Engine, Order, Shared};
use crate::frozen::{Frozen, Page};
use crate::guarded::Guarded;
use crate::keys::{self, Key};

/// sled cannot open on a full disk, so writes are refused while there is still this much room.
const FREE_FLOOR_BYTES: u64 = 64 << 20;
/// A larger value is stored in parts of this size.
const CHUNK_BYTES: usize = 32 << 10;
/// A stored value starts with one of these. After `CHUNKED` comes the number of chunks.
const WHOLE: u8 = 0;
const CHUNKED: u8 = 1;
const MAX_KEYS_AT_A_TIME: usize = 256;

pub(crate) enum Write {
    /// A key that has never been written.
    Append(Key, Vec<u8>),
    Put(Key, Vec<u8>),
    Delete(Key),
}

pub(crate) enum Bytes {
    Whole(Shared),
    Joined(Vec<u8>),
}

pub(crate) struct Disk {
    engine: Guarded,
    /// While a backup is being taken.
    frozen: Mutex<Option<Frozen>>,
}

/// The keys of a range with their values, read a few at a time. It ends after an error.
pub(crate) struct Scan<'a> {
    disk: &'a Disk,
    /// `None` once the engine has no more.
    unread: Option<Range<Key>>,
    order: Order,
    at_a_time: usize,
    found: std::vec::IntoIter<Result<(Shared, Shared), Error>>,
}

impl Write {
    fn key(&self) -> &Key {
        let (Write::Append(key, _) | Write::Put(key, _) | Write::Delete(key)) = self;
        key
    }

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

impl Scan<'_> {
    pub fn backwards(self) -> Self {
        Scan { order: Order::Descending, ..self }
    }

    /// For a caller who knows how many keys it will take.
    pub fn expecting(self, count: usize) -> Self {
        Scan { at_a_time: count.clamp(1, MAX_KEYS_AT_A_TIME), ..self }
    }

    pub fn keys(mut self) -> impl Iterator<Item = Result<Shared, Error>> {
        std::iter::from_fn(move || Some(self.next_stored()?.map(|(key, _)| key)))
    }

    fn next_stored(&mut self) -> Option<Result<(Shared, Shared), Error>> {
        if self.found.len() == 0 {
            let unread = self.unread.take().filter(|unread| !unread.is_empty())?;
            let found = self.disk.engine.scan(&unread, self.order, self.at_a_time);
            if let Some(Ok((last, _))) = found.get(self.at_a_time - 1) {
                self.unread = Some(match self.order {
                    Order::Ascending => keys::after(last)..unread.end,
                    Order::Descending => unread.start..last.to_vec(),
                });
            }
            (self.found, self.at_a_time) = (found.into_iter(), MAX_KEYS_AT_A_TIME.min(4 * self.at_a_time));
        }
        self.found.next()
    }
}

impl Iterator for Scan<'_> {
    type Item = Result<(Shared, Bytes), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_stored()?.and_then(|(key, stored)| self.disk.join(&key, stored).map(|bytes| (key, bytes))))
    }
}

impl Disk {
    pub fn new(engine: impl Engine + 'static) -> Disk {
        Disk { engine: Guarded::new(Box::new(engine)), frozen: Mutex::default() }
    }

    pub fn get(&self, key: &[u8]) -> Result<Option<Bytes>, Error> {
        self.engine.get(key)?.map(|stored| self.join(key, stored)).transpose()
    }

    pub fn scan(&self, keys: Range<Key>) -> Scan<'_> {
        Scan { disk: self, unread: Some(keys), order: Order::Ascending, at_a_time: 1, found: Vec::new().into_iter() }
    }

    pub fn range(&self, keys: RangeInclusive<Key>) -> Scan<'_> {
        let (first, last) = keys.into_inner();
        self.scan(first..keys::after(&last))
    }

    pub fn with_prefix(&self, prefix: &[u8]) -> Scan<'_> {
        self.scan(prefix.into()..keys::beyond(prefix))
    }

    fn join(&self, key: &[u8], stored: Shared) -> Result<Bytes, Error> {
        if stored.first() == Some(&WHOLE) {
            return Ok(Bytes::Whole(stored));
        }
        let mut bytes = Vec::new();
        for index in 0..chunks_in(&stored) {
            let chunk = self.engine.get(&keys::chunk(key, index))?;
            bytes.extend_from_slice(&chunk.ok_or_else(|| Rejection::damaged("part of a stored value is missing"))?);
        }
        Ok(Bytes::Joined(bytes))
    }

    /// Whether a write of so many bytes would be taken now.
    pub fn readiness(&self, bytes: usize) -> Result<(), Error> {
        self.check_room(bytes).and_then(|()| self.engine.soundness())
    }

    fn check_room(&self, bytes: usize) -> Result<(), Error> {
        if self.engine.free_bytes()? < FREE_FLOOR_BYTES + 2 * bytes as u64 {
            return Err(Error::Storage("the disk is nearly full; writing resumes when there is room".into()));
        }
        Ok(())
    }

    pub fn has_failed(&self) -> bool {
        self.engine.soundness().is_err()
    }

    /// Has the engine do the writing that it has put off. Only the writer calls this.
    pub fn settle(&self) {
        self.engine.settle();
    }

    /// Tries to put right a write that failed. Only the writer calls this.
    pub fn mend(&self, check: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
        self.check_room(0).and_then(|()| self.engine.mend(check))
    }

    /// Reads each place to which these would write. If sled meets a damaged page in a batch, it keeps the part of the
    /// batch that it has done, so such writes must be refused before they get that far.
    pub fn probe(&self, writes: &[Write]) -> Result<(), Error> {
        for write in writes {
            self.engine.get(write.key())?;
            if write.len() > CHUNK_BYTES {
                self.engine.get(&keys::chunk(write.key(), 0))?;
            }
        }
        Ok(())
    }

    /// Writes all or nothing, and returns once it is on the disk. Only the writer calls this.
    pub fn commit(&self, writes: impl IntoIterator<Item = Write>) -> Result<(), Error> {
        let (mut batch, mut replaced, mut frozen) = (Batch::new(), Batch::new(), self.frozen());
        for write in writes {
            if let Some(frozen) = &mut *frozen {
                frozen.before_change(write.key(), || Ok(self.get(write.key())?.map(|bytes| bytes.to_vec())))?;
            }
            if let Write::Put(key, _) | Write::Delete(key) = &write
                && let Some(stored) = self.engine.get(key)?
            {
                for chunk in (0..chunks_in(&stored)).map(|index| Shared::from(keys::chunk(key, index))) {
                    replaced.push((chunk.clone(), self.engine.get(&chunk)?));
                    batch.push((chunk, None));
                }
                replaced.push((key[..].into(), Some(stored)));
            }
            match write {
                Write::Delete(key) => batch.push((key.into(), None)),
                Write::Append(key, value) | Write::Put(key, value) if value.len() <= CHUNK_BYTES => {
                    batch.push((key.into(), Some([&[WHOLE], &value[..]].concat().into())));
                }
                Write::Append(key, value) | Write::Put(key, value) => {
                    let (count, chunks) =
                        (value.len().div_ceil(CHUNK_BYTES) as u32, (0..).zip(value.chunks(CHUNK_BYTES)));
                    batch.extend(chunks.map(|(index, chunk)| (keys::chunk(&key, index).into(), Some(chunk.into()))));
                    batch.push((key.into(), Some([&[CHUNKED][..], &count.to_be_bytes()].concat().into())));
                }
            }
        }
        self.engine.write(batch, replaced)
    }

    /// Fixes the moment that [`next_frozen`](Self::next_frozen) reads. Call both between commits.
    pub fn freeze(&self) -> Result<(), Error> {
        let mut frozen = self.frozen();
        if frozen.is_some() {
            let detail = "another backup is being taken; try again when it is done";
            return Err(Rejection::conflict("backup_running", detail).into());
        }
        *frozen = Some(Frozen::default());
        Ok(())
    }

    pub fn next_frozen(&self) -> Result<Page, Error> {
        let Some(frozen) = &mut *self.frozen() else { return Ok(Page::new()) };
        let later = self.scan(keys::after(&frozen.reached)..keys::CHUNKS.into());
        frozen.next_page(later.map(|pair| pair.map(|(key, value)| (key.to_vec(), value.to_vec()))))
    }

    pub fn thaw(&self) {
        *self.frozen() = None;
    }

    fn frozen(&self) -> MutexGuard<'_, Option<Frozen>> {
        self.frozen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn chunks_in(stored: &[u8]) -> u32 {
    match stored {
        [CHUNKED, count @ ..] => count.try_into().map_or(0, u32::from_be_bytes),
        _ => 0,
    }
}
