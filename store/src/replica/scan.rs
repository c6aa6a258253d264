//! Reading a replica: its newest sound checkpoint, and the commits that follow it with no gap.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::files::{Kind, Name};
use super::names_in;
use crate::kv::{Backlog, Batch, Revision, commit_log, keys};
use crate::{BackupError, Error, backup_file};

/// A file takes at least this much of a disk.
const BLOCK_BYTES: u64 = 4 << 10;

/// What a folder's replica was found to hold.
pub(crate) struct ReplicaScan {
    pub folder: PathBuf,
    /// The last revision that can be read from it.
    pub revision: Revision,
    /// Whether no file of it holds anything beyond that.
    pub is_whole: bool,
    pub(super) checkpoint: Name,
    pub(super) backlog: Backlog,
}

impl ReplicaScan {
    /// Reads and checks all of it. `None` if the folder has no sound checkpoint.
    pub fn of(folder: &Path) -> Option<ReplicaScan> {
        let names = names_in(folder).ok()?;
        names.iter().rev().filter(|name| name.kind == Kind::Checkpoint).find_map(|&checkpoint| {
            let (revision, is_whole, mut backlog, mut start): (_, _, Backlog, _) = Default::default();
            let survey = ReplicaScan { folder: folder.into(), revision, is_whole, checkpoint, backlog };
            let note = |key: keys::Key, value: Vec<u8>| {
                start = if key == keys::REVISION { Revision::from_bytes(&value) } else { start };
                Ok(())
            };
            backup_file::read(survey.checkpoint().ok()?, note).ok()?;
            let note = |batch| {
                backlog.note(&batch);
                Ok(())
            };
            let (revision, is_whole) = survey.replay(start?, note).ok()?;
            let logs = names.iter().filter(|name| **name > checkpoint).flat_map(|name| name.path_in(folder).metadata());
            backlog.bytes = logs.map(|file| file.len().max(BLOCK_BYTES)).sum();
            Some(ReplicaScan { revision, is_whole, backlog, ..survey })
        })
    }

    /// Whether its checkpoint has this very value under this key.
    pub fn holds(&self, key: &[u8], value: &[u8]) -> bool {
        let mut is_found = false;
        let look = |own_key: keys::Key, own_value: Vec<u8>| {
            is_found |= own_key == key && own_value == value;
            Ok(())
        };
        self.checkpoint().and_then(|file| backup_file::read(file, look)).is_ok() && is_found
    }

    /// A backup, compressed.
    pub fn checkpoint(&self) -> Result<impl Read + use<>, BackupError> {
        Ok(File::open(self.checkpoint.path_in(&self.folder))?)
    }

    /// Hands over each commit after `start`. Returns the revision reached, and whether that is the end of all the files.
    pub fn replay(
        &self,
        start: Revision,
        mut each: impl FnMut(Batch) -> Result<(), Error>,
    ) -> Result<(Revision, bool), Error> {
        let (mut reached, mut is_whole) = (start, true);
        for name in names_in(&self.folder)?.into_iter().filter(|name| *name > self.checkpoint) {
            let batches = (name == Kind::Log.at(reached)).then(|| commit_log::read(&name.path_in(&self.folder)));
            is_whole &= matches!(batches, Some(Ok(_)));
            for batch in batches.into_iter().flatten().flatten() {
                let next = batch.ok().and_then(|batch| Some((Revision::after(&batch)?, batch)));
                let Some((revision, batch)) = next.filter(|(revision, _)| revision.follows(&reached)) else {
                    is_whole = false;
                    break;
                };
                each(batch)?;
                reached = revision;
            }
        }
        Ok((reached, is_whole))
    }
}
