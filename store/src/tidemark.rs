//! A note, outside sled, of how many entries have been durable.
//!
//! When sled meets a damaged record as it opens, it takes that for the torn end of its log, and silently drops what
//! follows. The note shows up such a loss. It is never synced, so it may fall short, but it never says too much.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;

use crate::Error;
use crate::folder::private_file;

pub(crate) struct Tidemark {
    file: File,
    reached: u64,
}

impl Tidemark {
    /// `found` is the feed's last position in the store as it has been opened.
    pub fn open(path: &Path, found: u64) -> Result<Tidemark, Error> {
        let (mut file, mut note) = (private_file().read(true).create(true).truncate(false).open(path)?, Vec::new());
        file.read_to_end(&mut note)?;
        let reached = String::from_utf8_lossy(&note).trim().parse().unwrap_or(0);
        if reached > found {
            return Err(Error::Storage(format!(
                "the store is damaged: it held {reached} entries, and only the first {found} can be read. Restore a \
                 backup. Or, to go on with what is left, delete {}",
                path.display()
            )));
        }
        Ok(Tidemark { file, reached })
    }

    pub fn rise_to(&mut self, position: u64) {
        let line = format!("{position:020}\n");
        if position > self.reached && self.file.rewind().and_then(|()| self.file.write_all(line.as_bytes())).is_ok() {
            self.reached = position;
        }
    }
}
