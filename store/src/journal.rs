//! The latest batches, kept where they are cheap to sync until sled has synced them.
//!
//! The file is filled with zeros and then overwritten from its start, pass after pass, so a sync has no length or
//! blocks to record.
//!
//! | Bytes of a record | Hold |
//! |---|---|
//! | 16 | the name of its pass |
//! | 4 | the length of its batch |
//! | 4 | CRC-32 of its batch |
//! | | for each key: its length in 4 bytes, the key, the value's length in 4 bytes or `DELETED`, and the value |

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

use crate::engine::{Batch, Shared};
use crate::folder::private_file;

const CAPACITY: usize = 1 << 20;
const HEAD_BYTES: usize = 24;
const PAGE_BYTES: usize = 4 << 10;
const DELETED: u32 = u32::MAX;

/// Random, so that nothing left from an earlier pass fits, not even a user's text that is made to look like a record.
pub(crate) type Pass = [u8; 16];

pub(crate) struct Journal {
    file: File,
    pass: Pass,
    used: usize,
}

impl Journal {
    /// The changes of that pass, in order, up to any batch that is torn.
    pub fn read(path: &Path, pass: Pass) -> io::Result<Batch> {
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read?,
        };
        let mut unread = &bytes[..];
        Ok(std::iter::from_fn(|| take_record(&mut unread, pass)).flatten().collect())
    }

    /// Wipes out whatever was there.
    pub fn begin(path: &Path, pass: Pass) -> io::Result<Journal> {
        let mut file = private_file().create(true).truncate(false).open(path)?;
        // Linux may cache one large write as one large page, and write all of it back at each sync.
        (0..CAPACITY / PAGE_BYTES).try_for_each(|_| file.write_all(&[0; PAGE_BYTES]))?;
        file.sync_all()?;
        file.rewind()?;
        Ok(Journal { file, pass, used: 0 })
    }

    pub fn is_empty(&self) -> bool {
        self.used == 0
    }

    /// Makes a batch durable, or says that there is no room for it.
    pub fn keep(&mut self, batch: &Batch) -> io::Result<bool> {
        let fields = batch.iter().flat_map(|(key, value)| [Some(key), value.as_ref()]);
        let length: usize = fields.clone().map(|field| 4 + field.map_or(0, |bytes| bytes.len())).sum();
        if self.used + HEAD_BYTES + length > CAPACITY {
            return Ok(false);
        }
        let mut record = Vec::with_capacity(HEAD_BYTES + length);
        record.extend(self.pass.into_iter().chain((length as u32).to_be_bytes()).chain([0; 4]));
        for field in fields {
            record.extend(field.map_or(DELETED, |bytes| bytes.len() as u32).to_be_bytes());
            record.extend_from_slice(field.map_or(&[], |bytes| bytes));
        }
        let checksum = crc32fast::hash(&record[HEAD_BYTES..]);
        record[HEAD_BYTES - 4..HEAD_BYTES].copy_from_slice(&checksum.to_be_bytes());
        self.used += record.len();
        self.file.write_all(&record)?;
        self.file.sync_data().map(|()| true)
    }

    /// For when all that it holds is durable elsewhere.
    pub fn start_over(&mut self, pass: Pass) -> io::Result<()> {
        (self.pass, self.used) = (pass, 0);
        self.file.rewind()
    }
}

fn take_record(unread: &mut &[u8], pass: Pass) -> Option<Batch> {
    *unread = unread.strip_prefix(&pass)?;
    let (length, checksum) = (take_number(unread)?, take_number(unread)?);
    let mut fields = unread.split_off(..length as usize).filter(|fields| crc32fast::hash(fields) == checksum)?;
    let mut batch = Batch::new();
    while !fields.is_empty() {
        batch.push((take_field(&mut fields)??, take_field(&mut fields)?));
    }
    Some(batch)
}

fn take_field(unread: &mut &[u8]) -> Option<Option<Shared>> {
    match take_number(unread)? {
        DELETED => Some(None),
        length => unread.split_off(..length as usize).map(|bytes| Some(bytes.into())),
    }
}

fn take_number(unread: &mut &[u8]) -> Option<u32> {
    unread.split_off(..4)?.try_into().ok().map(u32::from_be_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: Pass = [1; 16];
    const SECOND: Pass = [2; 16];

    /// Its record takes 42 bytes more than the value: 24 for its head, and 9 for each key with its two lengths.
    fn batch(value: &str) -> Batch {
        vec![("k".into(), Some(value.into())), ("d".into(), None)]
    }

    fn holding(values: &[&str]) -> (tempfile::TempPath, Journal) {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let mut journal = Journal::begin(&path, FIRST).unwrap();
        values.iter().for_each(|value| assert!(journal.keep(&batch(value)).unwrap()));
        (path, journal)
    }

    #[test]
    fn only_the_batches_of_the_pass_asked_for_are_given_back() {
        let (path, mut journal) = holding(&["one", "", "three"]);
        assert_eq!(Journal::read(&path, FIRST).unwrap(), [batch("one"), batch(""), batch("three")].concat());
        assert_eq!(Journal::read(&path, SECOND).unwrap(), []);

        // The new record covers the first exactly, and leaves the other two whole behind it.
        journal.start_over(SECOND).unwrap();
        journal.keep(&batch("new")).unwrap();
        assert_eq!(Journal::read(&path, SECOND).unwrap(), batch("new"));
    }

    #[test]
    fn a_record_with_any_byte_wrong_is_left_out_with_all_after_it() {
        let (path, _) = holding(&["one", "two", "six"]);
        let whole = std::fs::read(&path).unwrap();
        for at in 45..2 * 45 {
            let mut torn = whole[..PAGE_BYTES].to_vec();
            torn[at] ^= 0x80;
            std::fs::write(&path, torn).unwrap();
            assert_eq!(Journal::read(&path, FIRST).unwrap(), batch("one"), "byte {at}");
        }
    }

    #[test]
    fn it_fills_to_its_last_byte_and_never_grows() {
        let ((path, mut journal), largest) = (holding(&[]), "x".repeat(CAPACITY - 42));
        assert!(!journal.keep(&batch(&format!("{largest}x"))).unwrap());
        assert!(journal.keep(&batch(&largest)).unwrap());
        assert!(!journal.keep(&Batch::new()).unwrap());
        assert!(Journal::read(&path, FIRST).unwrap() == batch(&largest));
        assert_eq!(std::fs::metadata(&path).unwrap().len(), CAPACITY as u64);
    }
}
