//! Opening a data folder after whatever has happened to it.
//!
//! Two questions are answered before any order is taken. Is the store sound, and as far on as its replica and its
//! journal? If not, it is rebuilt, and its files are set aside. And can it be proved to hold every commit that was ever
//! answered? If not, players may have seen the seeds that it would use next, so the start counts as a restore.

mod format_1;
pub mod rebuild;
mod run;

use std::fs::{self, File};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use crate::folder::{Folder, Format, if_found, ledger_in, new_set_aside, private_folder, sync_folder};
use crate::kv::{Batch, Disk, Journal, JournalState, Revision, Sled, journal_in, keys, sled_engine};
use crate::log::feed;
use crate::replica::{self, ReplicaScan, names_in};
use crate::{Error, Settings};
pub(crate) use rebuild::Rebuilt;
pub(crate) use run::RunRecord;

/// Reading the whole store would fill sled's cache with what nobody has asked for, so it is examined with a small one.
const EXAMINING_CACHE_BYTES: u64 = 1 << 20;

/// A store that is sound.
pub(crate) struct Recovered {
    pub disk: Disk,
    /// A replica that holds nothing that the store does not.
    pub replica: Option<ReplicaScan>,
    pub is_restore: bool,
}

/// What is in `ledger/`.
enum StoreState {
    Sound(Revision, JournalState),
    /// With the store, if it opens at all.
    Damaged(String, Option<Box<Disk>>),
}

struct Recovery<'a> {
    folder: &'a Folder,
    settings: &'a Settings,
    ledger: PathBuf,
    /// The one that is furthest on.
    replica: Option<ReplicaScan>,
    /// The timeline and number of the last revision that a replica's file is named for, readable or not.
    last_named: Option<(u64, u64)>,
    journal: Vec<Batch>,
}

pub(crate) fn recover(folder: &Folder, settings: &Settings) -> Result<Recovered, Error> {
    let (ledger, folders) = (ledger_in(&folder.path), replica::folders(settings));
    sled_engine::wait_until_closed(&ledger)?;
    let names = folders.iter().flat_map(|folder| names_in(folder)).flatten();
    let last_named = names.map(|name| (name.timeline, name.number)).max();
    let replica = folders.iter().rev().filter_map(|folder| ReplicaScan::of(folder)).max_by_key(|it| it.revision);
    let journal = Journal::last_generation(&journal_in(&ledger)).unwrap_or_default();
    Recovery { folder, settings, ledger, replica, last_named, journal }.run()
}

impl Recovery<'_> {
    fn run(self) -> Result<Recovered, Error> {
        if self.is_new() && !self.ledger.exists() {
            return Ok(Recovered { disk: self.open(self.settings.cache_bytes)?.0, replica: None, is_restore: false });
        }
        // As it opens, sled cuts off what follows any damage. With no replica, that may be the only copy.
        let untouched = self.folder.path.join("ledger.untouched");
        if untouched.exists() {
            fs::rename(&untouched, ledger_in(&new_set_aside(&self.folder.path)?))?;
        }
        if self.replica.is_none() && self.ledger.exists() {
            _ = copy_aside(&self.ledger, &untouched);
        }
        let (fault, remains) = match self.examine() {
            StoreState::Sound(revision, journal) => {
                let (disk, _) = self.open(self.settings.cache_bytes)?;
                disk.set_revision(revision);
                if_found(fs::remove_dir_all(&untouched))?;
                return self.go_on_with(disk, journal);
            }
            StoreState::Damaged(fault, remains) => (fault, remains),
        };
        let damaged = if untouched.exists() { &untouched } else { &self.ledger };
        let has_key = |disk: &Disk| matches!(disk.get(keys::SIGNING_KEY), Ok(Some(_)));
        let (data, journal) = (&self.folder.path, self.journal.clone());
        let (rebuilt, source) = match (&self.replica, remains.filter(|disk| has_key(disk))) {
            (Some(replica), _) => (
                Rebuilt::by(data, |disk| rebuild::from_replica(replica, journal, disk)),
                format!("the second copy in {}", replica.folder.display()),
            ),
            (None, Some(remains)) => (
                Rebuilt::by(data, |disk| rebuild::from_remains(&remains, disk)),
                "what could still be read of it, since there was no second copy. A backup may hold more".into(),
            ),
            (None, None) => return Err(self.give_up(&fault, &untouched)),
        };
        let cannot =
            |error: Error| Error::Storage(format!("its store {fault}, and cannot be rebuilt: {}", error.cause()));
        let aside = rebuilt.map_err(cannot)?.install(damaged)?;
        self.folder.notices.add(rebuilt_notice(&fault, &source, aside));
        self.go_on_rebuilt()
    }

    /// Whether nothing shows that a first start has ever been finished here.
    fn is_new(&self) -> bool {
        self.folder.format == Format::Unwritten && self.last_named.is_none()
    }

    fn examine(&self) -> StoreState {
        if !self.is_new() && !self.ledger.join("db").exists() {
            return StoreState::Damaged("was missing".into(), None);
        }
        let damaged = |cause: String| format!("was damaged ({cause})");
        let (disk, journal) = match surviving(|| self.open(EXAMINING_CACHE_BYTES)) {
            Ok(opened) => opened,
            Err(error) => return StoreState::Damaged(damaged(error.cause()), None),
        };
        match surviving(|| self.fault_of(&disk)) {
            Ok(None) => StoreState::Sound(disk.revision(), journal),
            Ok(Some(fault)) => StoreState::Damaged(fault, Some(disk.into())),
            Err(error) => StoreState::Damaged(damaged(error.cause()), Some(disk.into())),
        }
    }

    fn open(&self, cache_bytes: u64) -> Result<(Disk, JournalState), Error> {
        let sled = Sled::open(&self.ledger, cache_bytes)?;
        let journal = sled.journal_condition()?;
        Ok((Disk::new(sled)?, journal))
    }

    /// Reads the whole store.
    fn fault_of(&self, disk: &Disk) -> Result<Option<String>, Error> {
        let revision = disk.revision();
        if !revision.is_recorded() {
            if self.folder.format == Format::Current || !self.is_new() && disk.get(keys::SIGNING_KEY)?.is_none() {
                return Ok(Some("had lost its contents".into()));
            }
            disk.set_revision(Revision { checksum: disk.checksum_of_contents()?, ..revision });
            return Ok(format_1::loss(&self.ledger, disk)?.map(|loss| format!("was damaged ({loss})")));
        }
        let replica = self.replica.iter().map(|replica| replica.revision).filter(|it| it.timeline == revision.timeline);
        let is_behind =
            replica.chain(self.journal.iter().filter_map(Revision::after)).any(|elsewhere| elsewhere > revision);
        if is_behind || self.has_gone_on_in_a_copy(disk)? {
            return Ok(Some("was damaged or out of date, as it lacked its latest commits".into()));
        }
        disk.verify().map(|()| None)
    }

    /// Whether the replica is that of a copy of this folder, which was taken after the last play here.
    fn has_gone_on_in_a_copy(&self, disk: &Disk) -> Result<bool, Error> {
        let Some(replica) = self.replica.as_ref().filter(|it| it.revision.timeline > disk.revision().timeline) else {
            return Ok(false);
        };
        let Some(key) = feed::last_entry(disk)? else { return Ok(false) };
        Ok(disk.get(&key)?.is_some_and(|entry| replica.holds(&key, &entry)))
    }

    fn go_on_with(self, disk: Disk, journal: JournalState) -> Result<Recovered, Error> {
        let (revision, run) = (disk.revision(), RunRecord::last(&disk)?);
        let has_crashed = run.as_ref().map_or(self.folder.format != Format::Unwritten, |run| !run.stopped);
        let is_elsewhere_later = self.last_named > Some((revision.timeline, revision.number));
        let doubt = match journal {
            _ if run.as_ref().is_some_and(|run| !run.was_the_last_in(&self.folder.path)) => Some(COPIED),
            _ if is_elsewhere_later => Some("A second copy was found that is later than this data folder"),
            JournalState::Damaged if has_crashed => {
                Some("The journal was damaged or missing, with no record of a clean stop")
            }
            // A power cut tears the last record, which was never answered. Only a replica can show that this is no more.
            JournalState::Torn if has_crashed && self.replica.is_none() => Some(CRASHED),
            _ => None,
        };
        if self.folder.format == Format::Damaged || self.folder.format == Format::Unwritten && self.replica.is_some() {
            self.folder.notices.add("The file `format` was damaged or missing, and has been written again.");
        }
        if let Some(run) = &run {
            self.tell_of_replica(run, revision);
        }
        if_found(fs::remove_file(format_1::note_in(&self.ledger)))?;
        Ok(self.conclude(disk, doubt))
    }

    /// A crash leaves the replica a little behind, which is nothing to tell of.
    fn tell_of_replica(&self, run: &RunRecord, revision: Revision) {
        let is_sound = |replica: &ReplicaScan| !run.stopped || replica.is_whole && replica.revision >= revision;
        match &run.backup_to {
            former
                if *former == RunRecord::backup_to(self.settings) && !self.replica.as_ref().is_some_and(is_sound) =>
            {
                self.folder.notices.add("The second copy was damaged or missing. It is made anew from the store.");
            }
            Some(former) if run.backup_to != RunRecord::backup_to(self.settings) => self.folder.notices.add(format!(
                "The second copy in {former} is no longer kept up to date, and erasing a campaign does not reach it. \
                 Delete it, or give it as `--backup-to` again."
            )),
            _ => {}
        }
    }

    fn go_on_rebuilt(self) -> Result<Recovered, Error> {
        let (disk, _) = self.open(self.settings.cache_bytes)?;
        let doubt = match RunRecord::last(&disk)? {
            _ if self.replica.is_none() => Some("Part of the store is lost"),
            Some(run) if !run.stopped => Some(CRASHED),
            Some(run) if run.was_the_last_in(&self.folder.path) => None,
            _ => Some("Nothing shows that the second copy is the latest"),
        };
        Ok(self.conclude(disk, doubt))
    }

    fn conclude(self, disk: Disk, doubt: Option<&str>) -> Recovered {
        if let Some(doubt) = doubt {
            self.folder.notices.add(format!(
                "{doubt}. Later play may be missing, so this start counts as a restore: every campaign gets a \
                 `restored` entry and new seeds for its dice. Ask the players to check their last orders."
            ));
        }
        let replica = self.replica.filter(|replica| replica.revision.timeline == disk.revision().timeline);
        Recovered { disk, replica, is_restore: doubt.is_some() }
    }

    /// Leaves the folder as it was found.
    fn give_up(&self, fault: &str, untouched: &Path) -> Error {
        if untouched.exists() {
            _ = fs::remove_dir_all(&self.ledger).and_then(|()| fs::rename(untouched, &self.ledger));
        }
        Error::Storage(format!(
            "its store in `ledger` {fault}, and there is no second copy to rebuild it from. If the copy is in another \
             folder, name that with --backup-to. If you have a backup, run `campaign-ledger restore FILE --data \
             NEW-FOLDER`. To begin again with no campaigns, choose a new folder with --data"
        ))
    }
}

const COPIED: &str = "This data folder is a copy, or has been put back from one, or has lost its `fingerprint` folder";
const CRASHED: &str = "The damage came with no record of a clean stop";

pub(crate) fn rebuilt_notice(fault: &str, source: &str, aside: Option<PathBuf>) -> String {
    let aside = aside.map(|aside| format!(" Its old files are set aside in {}.", aside.display()));
    format!("The store {fault}, and has been rebuilt from {source}.{}", aside.unwrap_or_default())
}

/// sled panics at some kinds of damage.
fn surviving<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::damaged("its files make no sense to sled")))
}

/// The copy has its name only once it is whole.
fn copy_aside(from: &Path, to: &Path) -> io::Result<()> {
    fn copy(from: &Path, to: &Path) -> io::Result<()> {
        if from.is_file() {
            return fs::copy(from, to).and_then(|_| File::options().append(true).open(to)?.sync_all());
        }
        private_folder(to)?;
        for item in fs::read_dir(from)? {
            let name = item?.file_name();
            copy(&from.join(&name), &to.join(&name))?;
        }
        sync_folder(to)
    }
    let partial = to.with_extension("partial");
    if_found(fs::remove_dir_all(&partial))?;
    copy(from, &partial).and_then(|()| fs::rename(&partial, to)).inspect_err(|_| _ = fs::remove_dir_all(&partial))
}
