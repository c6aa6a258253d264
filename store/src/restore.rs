//! Making a data folder from a backup. It is built aside, and takes its place only once all of it has been checked.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use ledger_domain::campaign::Arrival;
use ledger_domain::chance::Seeds;
use ledger_domain::record::Digest;
use ledger_domain::{Id, Rejection};

use crate::backup::{self, ADMIN_TOKEN, BackupError};
use crate::disk::{Disk, Write};
use crate::folder::{Folder, private_folder, sync_folder};
use crate::ledger::host;
use crate::sled_engine::Sled;
use crate::{Error, Folio, Ledger, Settings, random};

const BATCH_BYTES: usize = 4 << 20;

/// What a restore put in the folder.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Restored {
    pub campaigns: u64,
    pub entries: u64,
    /// Campaigns that were damaged before the backup was taken. They are kept as they were, and hold up no others.
    pub damaged: Vec<(Id, Error)>,
}

/// `data` must be missing or empty. `checked` is told how many campaigns have been checked, and how many there are.
pub async fn restore(file: impl Read, data: &Path, checked: impl Fn(u64, u64)) -> Result<Restored, BackupError> {
    let in_folder = |error: std::io::Error| BackupError::Other(format!("cannot use {}: {error}", data.display()));
    private_folder(data).map_err(in_folder)?;
    if fs::read_dir(data).map_err(in_folder)?.next().is_some() {
        let detail = format!("{} is not empty, and a restore never overwrites; choose a new folder", data.display());
        return Err(BackupError::Other(detail));
    }
    let aside = tempfile::Builder::new().prefix("restoring-").tempdir_in(data).map_err(in_folder)?;
    unpack(file, aside.path())?;
    let ledger = Ledger::open(Settings::new(aside.path())).map_err(|error| BackupError::Other(error.to_string()))?;
    let restored = ledger.check_and_start_anew(checked).await;
    ledger.close();
    drop(ledger);
    let restored = restored?;
    for name in ["admin-token", "format", "ledger"] {
        fs::rename(aside.path().join(name), data.join(name)).map_err(in_folder)?;
    }
    sync_folder(data).map_err(in_folder).map(|()| restored)
}

fn unpack(file: impl Read, path: &Path) -> Result<(), BackupError> {
    let folder = Folder::open(path).map_err(|error| BackupError::Other(error.to_string()))?;
    let disk = Disk::new(Sled::open(&folder.ledger_path(), Settings::DEFAULT_CACHE_BYTES)?);
    let (mut writes, mut bytes) = (Vec::new(), 0);
    backup::read(file, |key, value| {
        if key == ADMIN_TOKEN {
            return Ok(folder.admin_token(|| String::from_utf8_lossy(&value).trim().into()).map(drop)?);
        }
        bytes += key.len() + value.len();
        writes.push(Write::Append(key, value));
        if bytes > BATCH_BYTES {
            bytes = 0;
            disk.commit(writes.drain(..))?;
        }
        Ok(())
    })?;
    Ok(disk.commit(writes)?)
}

impl Ledger {
    async fn check_and_start_anew(&self, checked: impl Fn(u64, u64)) -> Result<Restored, Error> {
        let (ids, mut restored) = (self.campaign_ids(None, usize::MAX, |_| true), Restored::default());
        for (done, id) in (1..).zip(&ids) {
            match self.restore_campaign(id).await {
                Ok(entries) => {
                    (restored.campaigns, restored.entries) = (restored.campaigns + 1, restored.entries + entries)
                }
                Err(error @ Error::Storage(_)) => return Err(error),
                Err(error) => restored.damaged.push((id.clone(), error)),
            }
            checked(done, ids.len() as u64);
        }
        Ok(restored)
    }

    /// Seeds used after the backup was taken are known to players, so both chains start anew, from a new secret.
    async fn restore_campaign(&self, id: &Id) -> Result<u64, Error> {
        let folio = self.campaign(id).await?;
        let (head, secret, mut change) = (folio.head(), Digest(random()), self.change(&folio).await);
        let seeds = Some(&mut Seeds::new(secret));
        let arrival = head.arrive(Arrival::Restored, &mut host(self.now(), seeds, folio.history()))?;
        change.keep(&arrival.entries, &arrival.campaign);
        change.set_seed_secret(secret);
        change.commit().await?;
        check_chain(&folio, head.seq()).map(|()| head.seq())
    }
}

fn check_chain(folio: &Arc<Folio>, last: u64) -> Result<(), Error> {
    let mut prev = Digest::ZERO;
    Ok(folio.history().each(1..=last, &mut |entry| {
        let follows = std::mem::replace(&mut prev, entry.hash) == entry.prev && entry.hash == entry.computed_hash();
        if follows { Ok(()) } else { Err(Rejection::damaged(format!("entry {} does not fit the chain", entry.seq))) }
    })?)
}
