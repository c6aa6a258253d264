//! Opening the store, and putting its parts together.

use std::panic::resume_unwind;
use std::sync::Arc;

use ledger_engine::record::{Digest, Signer};
use parking_lot::RwLock;

use super::erase;
use super::ledger::Inner;
use super::registry::Registry;
use crate::folder::Folder;
use crate::identity::admin_token;
use crate::kv::{Disk, Write, keys};
use crate::recovery::{Recovered, RunRecord, recover};
use crate::replica::Replica;
use crate::writer::{Maintenance, Writer};
use crate::{Error, Ledger, OpenError, Settings, Store, random};

impl Store {
    /// Mends what it finds damaged, and treats a folder that may not be the latest as a restore. Its
    /// [notices](Self::notices) say what it did.
    pub fn open(settings: Settings) -> Result<Store, OpenError> {
        let (folder, data) = (Folder::open(&settings)?, settings.data.clone());
        on_own_thread(|| Store::start(recover(&folder, &settings)?, folder, settings))
            .map_err(|error| OpenError::Unusable { folder: data, cause: error.cause() })
    }

    pub(crate) fn start(recovered: Recovered, mut folder: Folder, settings: Settings) -> Result<Store, Error> {
        let (Recovered { disk, replica, is_restore }, notices) = (recovered, folder.notices.clone());
        let disk = Arc::new(disk);
        if is_restore || !disk.revision().is_recorded() {
            disk.set_revision(disk.revision().branched());
        }
        let replica = Arc::new(Replica::new(disk.clone(), &settings, notices.clone(), replica));
        let mark = is_restore.then(|| Write::Put(keys::RESTORING.into(), Vec::new()));
        RunRecord::record(&disk, &settings, false, mark.into_iter().collect())?;
        folder.record_format()?;
        let store = Store::open_on(disk.clone(), Some(replica.clone()), folder, &settings)?;
        replica.renew(&mut replica.state.lock());
        store.0.writer.start(Maintenance::new(disk, replica, notices, settings))?;
        store.list_the_unlisted();
        store.finish_restore().map(|()| store)
    }

    /// Its writer has yet to be started.
    pub(crate) fn open_on(
        disk: Arc<Disk>,
        replica: Option<Arc<Replica>>,
        folder: Folder,
        settings: &Settings,
    ) -> Result<Store, Error> {
        let admin = Digest::of(admin_token::establish(settings.admin_token.clone(), &folder, &disk)?);
        if let Err(error) = disk.readiness(0).and_then(|()| erase::discard_unfinished(&disk)) {
            tracing::warn!(%error, "the store opens without tidying up");
        }
        let registry = Arc::new(RwLock::new(Registry::read(&disk, settings.loaded_bytes)?));
        let (signer, writer, clock) = (signer(&disk)?, Writer::new(disk.clone())?, settings.clock.clone());
        let (hooks, games) = (RwLock::default(), settings.games.clone());
        let inner = Inner {
            writer,
            disk,
            replica,
            registry,
            hooks,
            games,
            signer,
            admin,
            clock,
            folder,
            script_failures: Default::default(),
        };
        Ok(Store { ledger: Ledger(Arc::new(inner)) })
    }
}

/// For opening the store. The memory that sled frees after its recovery is of use to other threads only once this one
/// has ended, and the caller's may be running a runtime, which must not be blocked in.
pub(crate) fn on_own_thread<T: Send>(open: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(open).join()).unwrap_or_else(|panic| resume_unwind(panic))
}

fn signer(disk: &Disk) -> Result<Signer, Error> {
    if let Some(stored) = disk.get(keys::SIGNING_KEY)? {
        let damaged = || Error::Storage("the signing key is damaged".into());
        return stored.first_chunk().map(Signer::new).ok_or_else(damaged);
    }
    let secret: [u8; 32] = random();
    disk.commit([Write::Append(keys::SIGNING_KEY.into(), secret.into())])?;
    Ok(Signer::new(&secret))
}
