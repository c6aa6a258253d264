//! A note, outside sled, of how many entries have been durable.
//!
//! Each time that it opens, sled reads all that it has logged since the time before. If it meets a damaged record, it
//! silently drops the rest of that segment. So what the feed has listed since then is looked for. The note is not synced
//! as it rises, so it may fall short, but it never says too much.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use ledger_domain::Rejection;

use crate::disk::Disk;
use crate::feed::{self, Listing};
use crate::folder::private_file;
use crate::folio::Row;
use crate::shelf::from_json;
use crate::{Error, keys};

pub(crate) struct Tidemark {
    file: File,
    path: PathBuf,
    /// The feed's end when sled was last opened and found whole.
    checked: u64,
    reached: u64,
}

impl Tidemark {
    /// With no note, the store is taken as it is found.
    pub fn open(path: &Path, disk: &Disk) -> Result<Tidemark, Error> {
        let (mut file, mut note) = (private_file().read(true).create(true).truncate(false).open(path)?, Vec::new());
        file.read_to_end(&mut note)?;
        let note = String::from_utf8_lossy(&note);
        let numbers = note.trim().split_once(' ').and_then(|(one, other)| one.parse().ok().zip(other.parse().ok()));
        let (checked, reached) = numbers.map_or_else(|| feed::last_position(disk).map(|end| (end, end)), Ok)?;
        let mut tidemark = Tidemark { file, path: path.into(), checked, reached };
        tidemark.check(disk).map(|()| tidemark)
    }

    pub fn rise_to(&mut self, position: u64) {
        if position > self.reached {
            self.reached = position;
            _ = self.write();
        }
    }

    /// For when sled has just been opened. A loss is a rejection, and a disk that cannot be read is a storage error.
    pub fn check(&mut self, disk: &Disk) -> Result<(), Error> {
        let found = feed::last_position(disk)?;
        let loss = if found < self.reached {
            Some(format!("it held {} entries, and only the first {found} can be read", self.reached))
        } else {
            first_loss(disk, self.checked)?
        };
        if let Some(loss) = loss {
            let cure = format!("Restore a backup. Or, to go on with what is left, delete {}", self.path.display());
            return Err(Rejection::damaged(format!("the store is damaged: {loss}. {cure}")).into());
        }
        (self.checked, self.reached) = (found, found);
        Ok(self.write().and_then(|()| self.file.sync_data())?)
    }

    fn write(&mut self) -> io::Result<()> {
        self.file.rewind()?;
        self.file.write_all(format!("{:020} {:020}\n", self.checked, self.reached).as_bytes())
    }
}

/// A gap in the feed after position `after`, or a campaign that has lost the last entry listed there.
fn first_loss(disk: &Disk, after: u64) -> Result<Option<String>, Error> {
    let (mut reached, mut last_seqs) = (after, BTreeMap::new());
    for group in disk.range(keys::feed(after + 1)..=keys::feed(u64::MAX)) {
        let (key, bytes) = group?;
        for Listing(number, first, count) in from_json::<Vec<Listing>>(&bytes)? {
            reached += count;
            last_seqs.insert(number, first + count - 1);
        }
        if reached != keys::last_number(&key) {
            return Ok(Some("some commits are missing from the middle of it".into()));
        }
    }
    for (number, seq) in last_seqs {
        if matches!(disk.get(&keys::entry(number, seq)), Ok(None)) && disk.get(&keys::erased(number))?.is_none() {
            let mut rows = disk.with_prefix(keys::CAMPAIGNS).flatten().flat_map(|(_, row)| from_json::<Row>(&row));
            let id = rows.find(|row| row.number == number).map_or("?".into(), |row| row.id);
            return Ok(Some(format!("entry {seq} of campaign `{id}` is missing")));
        }
    }
    Ok(None)
}
