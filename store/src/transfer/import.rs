//! Importing a campaign. Its entries are written under a number that no campaign has yet, and the last commit gives
//! that number its campaign, so an import is all or nothing whatever its size.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Seek, Write as _};
use std::mem::take;
use std::thread::JoinHandle;

use ledger_engine::audit::{Broken, Expected};
use ledger_engine::campaign::Campaign;
use ledger_engine::chance::Seeds;
use ledger_engine::decide::{Arrival, Decision};
use ledger_engine::record::{Entry, ExportHeader};
use ledger_engine::{Grounds, Rejection};

use crate::campaigns::{Reservation, discard, host};
use crate::kv::{Write, keys};
use crate::log::{ENVELOPE_BYTES, Log, SnapshotSchedule, stored};
use crate::writer::PendingWrite;
use crate::{Error, ExportFile, PendingCampaign, Store, blocking};

/// Other campaigns' commits wait for a batch.
const BATCH_BYTES: usize = 1 << 20;

/// An export on its way in. It is held in a file with no name, which is gone when this is dropped.
pub struct Upload {
    file: File,
    store: Store,
    unchecked_bytes: usize,
}

impl Upload {
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Refused when the disk is nearly full, so that an upload cannot fill it.
    pub fn add(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.unchecked_bytes += bytes.len();
        if self.unchecked_bytes > BATCH_BYTES {
            self.unchecked_bytes = 0;
            self.store.health()?;
        }
        Ok(self.file.write_all(bytes)?)
    }
}

impl Store {
    pub fn upload(&self) -> Result<Upload, Error> {
        Ok(Upload { file: tempfile::tempfile_in(self.data_folder())?, store: self.clone(), unchecked_bytes: 0 })
    }

    /// What is dropped uncommitted is deleted at the next start.
    pub async fn begin_import(&self, Upload { mut file, store, .. }: Upload) -> Result<PendingCampaign, Error> {
        let (reserved, log, decision, writes) = blocking(move || {
            file.rewind()?;
            let export = ExportFile::open(&store.0.games.catalogue, file, Expected::default()).map_err(unsound)?;
            let id = export.audit.header().receipt.campaign.clone();
            Campaign::check_id(&id)?;
            // A fault in the file is the better answer than a taken id, so that is only reported once the file is checked.
            let reserved = store.reserve(id, false);
            let mut staging = Staging {
                store: &store,
                reserved: reserved.as_ref().ok(),
                entries: Vec::new(),
                writes: Vec::new(),
                bytes: 0,
                begun: false,
                packing: None,
                in_flight: None,
            };
            match staging.take(export) {
                Ok(taken) => {
                    let (writes, reserved) = (staging.writes, reserved?);
                    let (log, decision) = store.arrive(&reserved, taken)?;
                    Ok((reserved, log, decision, writes))
                }
                Err(error) => staging.abandon().and(Err(error)),
            }
        })
        .await?;
        self.stage_campaign(reserved, log, &decision.entries, &decision.campaign, BTreeMap::new(), writes).await
    }

    fn arrive(
        &self,
        reserved: &Reservation,
        CheckedExport { header, first, campaign }: CheckedExport,
    ) -> Result<(Log, Decision), Error> {
        let (log, mut seeds) =
            (Log::new(&self.0.disk, &self.0.games, reserved.number, &first)?, Seeds::new(reserved.seed_secret));
        let mut host = host(self.now(), Some(&mut seeds), &log);
        let decision =
            campaign.arrive(Arrival::Imported { public_key: header.public_key, receipt: header.receipt }, &mut host)?;
        Ok((log, decision))
    }
}

/// An export that has been checked whole: its first entry, and the campaign after its last.
struct CheckedExport {
    header: ExportHeader,
    first: Entry,
    campaign: Campaign,
}

struct Staging<'a> {
    store: &'a Store,
    /// With none, the export is checked and nothing is written.
    reserved: Option<&'a Reservation>,
    /// What has been checked, and is still to be written.
    entries: Vec<Entry>,
    writes: Vec<Write>,
    bytes: usize,
    /// Whether anything is on disk.
    begun: bool,
    /// While one batch is checked, the one before it is put into words, and the one before that is written.
    packing: Option<JoinHandle<Vec<Write>>>,
    in_flight: Option<PendingWrite>,
}

impl Staging<'_> {
    fn take(&mut self, mut export: ExportFile) -> Result<CheckedExport, Error> {
        let (mut first, mut schedule) = (None, SnapshotSchedule::default());
        export.audit.skip_rules();
        while let Some(entry) = export.check_next().map_err(unsound)? {
            if entry.items().any(|item| item.is_hidden()) {
                let detail = format!(
                    "entry {} has secrets hidden, so this export is redacted; import a moderator's export",
                    entry.seq
                );
                return Err(Rejection::refused("redacted_export", detail).into());
            }
            let campaign = export.audit.campaign().expect("an entry has been checked");
            first.get_or_insert_with(|| entry.clone());
            if let Some(Reservation { number, .. }) = self.reserved {
                let bytes = ENVELOPE_BYTES + entry.bytes();
                self.writes.extend(schedule.after([(entry.seq, bytes)], *number, campaign).writes());
                self.entries.push(entry);
                self.bytes += bytes;
                self.flush_if_full(*number, campaign)?;
            }
        }
        self.write_packed()?;
        if let Some((Reservation { number, .. }, campaign)) = self.reserved.zip(export.audit.campaign()) {
            self.writes = self.batch(*number, campaign)();
        }
        self.settle()?;
        self.writes.extend(
            self.reserved.filter(|_| self.begun).map(|reserved| Write::Delete(keys::unfinished(reserved.number))),
        );
        let header = export.audit.header().clone();
        let (_, campaign) = export.audit.finish().map_err(unsound)?;
        Ok(CheckedExport { header, first: first.expect("a sound export has a first entry"), campaign })
    }

    /// Takes what has been checked, as the work of packing it.
    fn batch(&mut self, number: u64, campaign: &Campaign) -> impl FnOnce() -> Vec<Write> + use<> {
        let (entries, mut writes, campaign) = (take(&mut self.entries), take(&mut self.writes), campaign.clone());
        let describe = self.store.0.games.describe;
        move || {
            let packed = stored::pack_all(number, &entries, &campaign, describe);
            writes.extend(packed.into_iter().map(|(key, bytes)| Write::Append(key, bytes)));
            writes
        }
    }

    fn flush_if_full(&mut self, number: u64, campaign: &Campaign) -> Result<(), Error> {
        if self.bytes < BATCH_BYTES {
            return Ok(());
        }
        self.write_packed()?;
        self.writes.push(Write::Put(keys::unfinished(number), Vec::new()));
        self.packing =
            Some(std::thread::Builder::new().name("import-packer".into()).spawn(self.batch(number, campaign))?);
        self.bytes = 0;
        Ok(())
    }

    fn write_packed(&mut self) -> Result<(), Error> {
        let Some(packing) = self.packing.take() else { return Ok(()) };
        let writes = packing.join().map_err(|_| Error::Panicked)?;
        self.settle()?;
        (self.in_flight, self.begun) = (Some(self.store.0.writer.queue(writes, None, || {})), true);
        Ok(())
    }

    fn settle(&mut self) -> Result<(), Error> {
        self.in_flight.take().map_or(Ok(()), |batch| self.store.0.writer.wait_for(batch))
    }

    fn abandon(&mut self) -> Result<(), Error> {
        _ = self.settle();
        let commit = |writes| self.store.0.writer.write(writes);
        self.reserved
            .filter(|_| self.begun)
            .map_or(Ok(()), |reserved| discard(&self.store.0.disk, reserved.number, commit))
    }
}

fn unsound(broken: Broken) -> Rejection {
    let grounds = if broken.seq.is_some() { Grounds::Refused } else { Grounds::Malformed };
    Rejection::new(grounds, "unsound_export", broken.to_string())
}
