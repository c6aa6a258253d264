//! The second copy of the store: a checkpoint, which is a compressed backup, and a log of every commit since.
//!
//! A commit is appended to the log before it is answered. A new checkpoint is written while play goes on, is checked
//! against the store's checksum, and only then replaces the older files. Nothing that goes wrong here refuses a commit.

mod files;
mod scan;

use std::fs::{self, File, TryLockError};
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;

use crate::backup_file::BackupParts;
use crate::folder::{Notices, new_set_aside, private_file, private_folder, sync_folder};
use crate::kv::{Backlog, Disk, Purpose, Revision, Segment, check_room};
use crate::{Error, Settings};
use files::Kind;
pub(crate) use files::names_in;
pub(crate) use scan::ReplicaScan;

const LEVEL: i32 = 3;
/// A checkpoint packs tighter than the log, so one is due when the log has this size and a quarter of the last one's.
const MIN_LOG_BYTES: u64 = 16 << 10;
/// It waits, though, for this many times as long as the last took. So it has the same small share of the machine at any
/// size of store.
const REST_FACTOR: u32 = 100;
/// Writing a checkpoint reads all of the store and replaces all of the replica, so damage to either lasts no longer.
const MAX_AGE: Duration = Duration::from_secs(24 * 60 * 60);
const RETRY_AFTER: Duration = Duration::from_secs(10);

/// How the second copy stands.
#[derive(Debug, Clone, Default)]
pub struct ReplicaStatus {
    /// Where it is. `None` while no folder has one that is up to date.
    pub folder: Option<PathBuf>,
    /// What the host should put right, in sentences.
    pub trouble: Option<String>,
}

pub(crate) struct Replica {
    disk: Arc<Disk>,
    notices: Arc<Notices>,
    data: PathBuf,
    pub folders: Vec<PathBuf>,
    /// Held while a checkpoint is written, and by whoever needs the files to stay as they are.
    pub state: Mutex<State>,
    status: Mutex<ReplicaStatus>,
    is_stopping: AtomicBool,
}

#[derive(Default)]
pub(crate) struct State {
    /// The folder that is being logged to, with its lock.
    locked: Option<(PathBuf, File)>,
    checkpoint: Option<Checkpoint>,
    /// A new checkpoint is wanted, even if only in the same folder.
    pub is_outdated: bool,
    /// Set while the last attempt has failed.
    retry_at: Option<Instant>,
    /// A folder and a timeline, whose files there hold nothing that the store does not.
    superseded: Option<(PathBuf, u64)>,
}

struct Checkpoint {
    path: PathBuf,
    bytes: u64,
    written: SystemTime,
    took: Duration,
    /// The size of the logs after it that earlier runs wrote.
    earlier_log_bytes: u64,
}

impl Checkpoint {
    fn at(path: PathBuf, took: Duration, earlier_log_bytes: u64) -> Result<Checkpoint, Error> {
        let file = path.metadata()?;
        Ok(Checkpoint { path, bytes: file.len(), written: file.modified()?, took, earlier_log_bytes })
    }

    fn will_do_with(&self, log: Backlog) -> bool {
        // The clock of another machine's disk may be ahead of ours.
        let age = self.written.elapsed().unwrap_or_else(|ahead| ahead.duration());
        let is_short = self.earlier_log_bytes + log.bytes < MIN_LOG_BYTES.max(self.bytes / 4);
        !log.erases && age < MAX_AGE && (is_short || age < self.took * REST_FACTOR)
    }
}

/// Where the replica may be: the host's choice, and the data folder, which stands in while that cannot be written.
pub(crate) fn folders(settings: &Settings) -> Vec<PathBuf> {
    let own = settings.data.join("replica");
    let is_own = |chosen: &PathBuf| {
        // Only folders that exist can be compared.
        _ = private_folder(chosen);
        chosen.canonicalize().is_ok_and(|chosen| own.canonicalize().is_ok_and(|own| own == chosen))
    };
    settings.backup_to.clone().filter(|chosen| !is_own(chosen)).into_iter().chain([own.clone()]).collect()
}

impl Replica {
    /// Goes on with the replica that was `found`, if it is up to date. Otherwise there is none until it is renewed.
    pub fn new(disk: Arc<Disk>, settings: &Settings, notices: Arc<Notices>, found: Option<ReplicaScan>) -> Replica {
        let (data, folders, (state, status, is_stopping)) =
            (settings.data.clone(), folders(settings), Default::default());
        let replica = Replica { disk, notices, data, folders, state, status, is_stopping };
        if let Some(found) = found.filter(|found| found.is_whole) {
            let mut state = replica.state.lock();
            state.superseded = Some((found.folder.clone(), found.revision.timeline));
            if found.revision == replica.disk.revision() && replica.start_log(&mut state, &found.folder).is_ok() {
                replica.disk.close_view(Purpose::Checkpoint);
                let path = found.checkpoint.path_in(&found.folder);
                state.checkpoint = Checkpoint::at(path, Duration::ZERO, found.backlog.bytes).ok();
                state.is_outdated = found.backlog.erases;
                replica.set_folder(Some(found.folder));
            }
        }
        replica
    }

    pub fn status(&self) -> ReplicaStatus {
        self.status.lock().clone()
    }

    /// Ends a checkpoint in hand, and begins no more.
    pub fn stop(&self) {
        self.is_stopping.store(true, Ordering::Relaxed);
    }

    /// Does `work` with the folder of a replica that is up to date, unless there is none or it is being renewed.
    pub fn if_at_rest<T>(&self, work: impl FnOnce(&Path) -> T) -> Option<T> {
        let _state = self.state.try_lock()?;
        self.status().folder.as_deref().map(work)
    }

    /// Whether to renew it now.
    pub fn is_due(&self) -> bool {
        let Some(mut state) = self.state.try_lock() else { return false };
        let is_there = state.checkpoint.as_ref().is_none_or(|checkpoint| checkpoint.path.exists());
        let log = self.disk.check_replica_log().filter(|_| is_there);
        if log.is_none() && self.status().folder.is_some() {
            (state.locked, state.retry_at) = (None, None);
            self.set_folder(None);
            self.notices.add("The second copy could not be written, or lost a file. It is made anew from the store.");
        }
        state.is_outdated |= !state.checkpoint.as_ref().zip(log).is_some_and(|(it, log)| it.will_do_with(log));
        state.retry_at.map_or(state.is_outdated, |retry_at| retry_at <= Instant::now())
    }

    /// Writes a checkpoint in the first folder that takes one, unless it comes to one that needs none.
    pub fn renew(&self, state: &mut State) {
        let (began, mut troubles) = (Instant::now(), Vec::new());
        for folder in self.folders.iter().take_while(|_| self.data.exists()) {
            if !state.is_outdated && self.status().folder.as_ref() == Some(folder) {
                break;
            }
            match self.write_checkpoint(state, folder) {
                Ok(()) => break,
                Err(_) if self.is_stopping.load(Ordering::Relaxed) => return,
                Err(error) => troubles.push(format!("{} ({})", folder.display(), error.cause())),
            }
            if self.status().folder.as_ref() == Some(folder) {
                break;
            }
        }
        state.retry_at =
            (!troubles.is_empty()).then(|| Instant::now() + RETRY_AFTER.max(began.elapsed() * REST_FACTOR));
        let mut status = self.status.lock();
        let meanwhile = match &status.folder {
            Some(folder) => format!("Meanwhile every commit is still copied to {}", folder.display()),
            None => "Until then there is no second copy".into(),
        };
        let trouble = (!troubles.is_empty()).then(|| {
            format!(
                "The second copy cannot be renewed in {}, so any campaign that you erase may remain there. That is tried again by \
                 itself. {meanwhile}.",
                troubles.join(" or in ")
            )
        });
        trouble.iter().filter(|_| trouble != status.trouble).for_each(|trouble| tracing::error!("{trouble}"));
        status.trouble = trouble;
    }

    fn write_checkpoint(&self, state: &mut State, folder: &Path) -> Result<(), Error> {
        let (began, partial) = (Instant::now(), folder.join("ledger.partial"));
        let revision = self.start_log(state, folder)?;
        let parts = BackupParts::of_view(self.disk.clone(), Purpose::Checkpoint);
        let path = Kind::Checkpoint.at(revision).path_in(folder);
        self.compress(parts, &partial).inspect_err(|_| _ = fs::remove_file(&partial))?;
        fs::rename(&partial, &path)?;
        sync_folder(folder)?;
        state.checkpoint = Some(Checkpoint::at(path, began.elapsed(), 0)?);
        self.set_folder(Some(folder.into()));

        self.clear_out(state, folder, revision.timeline, revision.number)?;
        let own = self.folders.last().filter(|own| *own != folder && own.exists());
        own.map_or(Ok(()), |own| self.clear_out(state, own, revision.timeline, u64::MAX))?;
        state.is_outdated = false;
        Ok(())
    }

    /// Sends all later commits to a new file there, and opens a view for a checkpoint at the same moment.
    fn start_log(&self, state: &mut State, folder: &Path) -> Result<Revision, Error> {
        private_folder(folder)?;
        check_room(fs4::available_space(folder)?, 0)?;
        let is_moving = state.locked.as_ref().is_none_or(|(locked, _)| locked != folder);
        let lock = if is_moving { Some((folder.into(), lock(folder)?)) } else { None };
        let (revision, former) =
            self.disk.switch_replica_log(|revision| Segment::create(Kind::Log.at(revision).path_in(folder)))?;
        former.iter().filter_map(Segment::unsynced).for_each(|file| file.sync());
        let continues = sync_folder(folder).is_ok() && former.as_ref().and_then(Segment::check).is_some();
        if is_moving || !continues {
            self.set_folder(None);
        }
        state.locked = lock.or(state.locked.take());
        Ok(revision)
    }

    fn compress(&self, parts: BackupParts, path: &Path) -> Result<(), Error> {
        let mut encoder = zstd::Encoder::new(private_file().create(true).truncate(true).open(path)?, LEVEL)?;
        for part in parts {
            if self.is_stopping.load(Ordering::Relaxed) {
                return Err(Error::stopping());
            }
            let part = part?;
            check_room(fs4::available_space(path)?, part.len())?;
            encoder.write_all(&part)?;
        }
        Ok(encoder.finish()?.sync_all()?)
    }

    /// Deletes the files of this timeline from before commit `number`. Those of another may hold what nothing else does.
    fn clear_out(&self, state: &State, folder: &Path, timeline: u64, number: u64) -> Result<(), Error> {
        let (known, others): (Vec<_>, Vec<_>) = names_in(folder)?
            .into_iter()
            .partition(|name| name.timeline == timeline || state.superseded == Some((folder.into(), name.timeline)));
        if !others.is_empty() {
            let aside = new_set_aside(folder)?;
            others.iter().try_for_each(|name| fs::rename(name.path_in(folder), name.path_in(&aside)))?;
            self.notices.add(format!(
                "{} held another second copy, which this service does not go on from, and which may be older than what it \
                 serves. Its files are set aside in {aside}. If nothing is missing, leave them. Otherwise, look for it in \
                 the folder made by `campaign-ledger restore {aside} --data NEW-FOLDER`.",
                folder.display(),
                aside = aside.display()
            ));
        }
        let mut old = known.iter().filter(|name| name.timeline != timeline || name.number < number);
        old.try_for_each(|name| fs::remove_file(name.path_in(folder)))?;
        Ok(sync_folder(folder)?)
    }

    fn set_folder(&self, folder: Option<PathBuf>) {
        self.disk.set_mendable(folder.is_some());
        self.status.lock().folder = folder;
    }
}

/// A file system that has no locks is used without.
fn lock(folder: &Path) -> Result<File, Error> {
    let file = private_file().create(true).truncate(false).open(folder.join("ledger.lock"))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::Storage("another Campaign Ledger keeps its copy there".into())),
        _ => Ok(file),
    }
}
