//! The store as its readers have it: finding a campaign, and knowing a token.

use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use chrono::{DateTime, Utc};
use derive_more::Deref;
use itertools::Itertools;
use ledger_engine::campaign::{History, Host};
use ledger_engine::chance::Seeds;
use ledger_engine::record::{Digest, Signer};
use ledger_engine::{Actor, Id, Rejection};
use parking_lot::{RwLock, RwLockWriteGuard};

use super::CampaignRow;
use super::registry::Registry;
use crate::folder::{Folder, set_aside_in};
use crate::kv::Disk;
use crate::log::Log;
use crate::replica::Replica;
use crate::writer::Writer;
use crate::{
    Caller, CampaignHandle, Clock, CommitHook, Error, Games, Grant, Listing, Notice, ReplicaStatus, blocking, random,
};

const SNAPSHOT_BYTES_AT_A_TIME: usize = 1 << 20;

/// What is known of a campaign without loading it.
#[derive(Debug, Clone, Copy)]
pub struct CampaignInfo<'a> {
    pub id: &'a Id,
    pub public: bool,
    pub archived: bool,
    /// `None` for a campaign of release 1 that is too damaged to be read.
    pub listing: Option<&'a Listing>,
}

/// The half of the store that reads. Cheap to clone. The folder is released when the last clone, and the last
/// [`CampaignHandle`], are dropped.
#[derive(Clone)]
pub struct Ledger(pub(crate) Arc<Inner>);

/// The whole store: its [`Ledger`], and the right to write. Code that is given only the ledger cannot change a campaign.
#[derive(Clone, Deref)]
pub struct Store {
    pub(crate) ledger: Ledger,
}

pub(crate) struct Inner {
    pub writer: Writer,
    pub disk: Arc<Disk>,
    /// A simulation has none.
    pub replica: Option<Arc<Replica>>,
    pub registry: Arc<RwLock<Registry>>,
    pub hooks: RwLock<Arc<Vec<Arc<dyn CommitHook>>>>,
    pub games: Games,
    pub signer: Signer,
    pub admin: Digest,
    pub clock: Clock,
    pub folder: Folder,
    /// By campaign, the latest that its moderator has yet to be told of.
    pub script_failures: parking_lot::Mutex<std::collections::BTreeMap<Id, String>>,
}

impl Ledger {
    /// Finishes the writes in hand. Later ones are refused.
    pub fn close(&self) {
        self.0.writer.stop();
    }

    /// Whether ordinary commands would be taken now. Room for an empty write is not enough.
    pub fn health(&self) -> Result<(), Error> {
        self.0.disk.readiness(1 << 20)
    }

    pub fn now(&self) -> DateTime<Utc> {
        (self.0.clock)()
    }

    /// The failures of scripts that have refused players' orders since this was last asked. They made no entry.
    pub fn take_script_failures(&self) -> std::collections::BTreeMap<Id, String> {
        std::mem::take(&mut self.0.script_failures.lock())
    }

    pub fn signer(&self) -> &Signer {
        &self.0.signer
    }

    pub fn data_folder(&self) -> &Path {
        &self.0.folder.path
    }

    /// Where the admin's token is kept when the settings give none.
    pub fn admin_token_path(&self) -> PathBuf {
        self.0.folder.admin_token_path()
    }

    /// Adds a hook to every later commit. One that holds a clone of the ledger keeps it open for good.
    pub fn add_hook(&self, hook: Arc<dyn CommitHook>) {
        Arc::make_mut(&mut self.0.hooks.write()).push(hook);
    }

    /// Digests are compared, so the time taken says nothing about any token.
    pub fn authenticate(&self, token: &str) -> Option<Caller> {
        let digest = Digest::of(token);
        if digest == self.0.admin {
            return Some(Caller::Admin);
        }
        let registry = self.0.registry.read();
        let member = registry.grants.get(&digest).cloned().map(Caller::Member);
        member.or_else(|| registry.read_grants.get(&digest).cloned().map(Caller::ReadOnly))
    }

    /// A caller with the rights that their token gives now, or `None` if it has been revoked.
    pub fn current(&self, caller: &Caller) -> Option<Caller> {
        match caller {
            Caller::Admin => Some(Caller::Admin),
            Caller::Member(grant) => {
                let held = self.grants_by_digest(&grant.campaign).into_iter().find(|(_, held)| held.id == grant.id);
                held.map(|(_, grant)| Caller::Member(grant))
            }
            Caller::ReadOnly(grant) => {
                self.0.registry.read().read_grants.get(&grant.digest).cloned().map(Caller::ReadOnly)
            }
        }
    }

    /// Whether a caller's token has not been revoked since it was authenticated.
    pub fn is_current(&self, caller: &Caller) -> bool {
        self.current(caller).is_some()
    }

    /// What each of a campaign's tokens grants, oldest first.
    pub fn grants(&self, campaign: &str) -> Vec<Grant> {
        let grants = self.grants_by_digest(campaign).into_iter().map(|(_, grant)| Grant::clone(&grant));
        grants.sorted_by_key(|grant| (grant.issued_at.clone(), grant.role as u8, grant.player.clone())).collect()
    }

    pub(crate) fn grants_by_digest(&self, campaign: &str) -> Vec<(Digest, Arc<Grant>)> {
        let registry = self.0.registry.read();
        let tokens = registry.campaigns.get(campaign).into_iter().flat_map(|listed| &listed.tokens);
        tokens.filter_map(|digest| Some((*digest, registry.grants.get(digest)?.clone()))).collect()
    }

    /// The campaign and seat whose secret address has this part after its `+`.
    pub fn seat_by_mail_secret(&self, secret: &str) -> Option<(Id, Actor)> {
        self.0.registry.read().mail.get(secret).cloned()
    }

    /// The campaigns and seats that have registered this email address, in any letter case.
    pub fn seats_by_email(&self, email: &str) -> Vec<(Id, Actor)> {
        let registry = self.0.registry.read();
        let rows = registry.campaigns.values().map(|listed| &listed.row);
        let contacts = rows.flat_map(|row| row.contacts.iter().map(|(seat, contact)| (&row.id, seat, &contact.email)));
        let found = contacts.filter(|(.., own)| own.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(email)));
        found.map(|(id, seat, _)| (id.clone(), seat.clone())).collect()
    }

    /// `None` if there is no such campaign.
    pub fn is_public(&self, campaign: &str) -> Option<bool> {
        self.0.registry.read().campaigns.get(campaign).map(|listed| listed.row.public)
    }

    /// Whether there is such a campaign, and it is archived.
    pub fn is_archived(&self, campaign: &str) -> bool {
        self.0.registry.read().campaigns.get(campaign).is_some_and(|listed| listed.row.archived)
    }

    /// A campaign's last entry, if that is known without loading it.
    pub fn last_seq(&self, campaign: &str) -> Option<u64> {
        let registry = self.0.registry.read();
        let listed = registry.campaigns.get(campaign)?;
        listed.handle.get().map(|handle| handle.head().seq()).or(listed.unloaded_at)
    }

    /// The first `limit` ids after `after` that are `wanted`.
    pub fn campaign_ids(&self, after: Option<&str>, limit: usize, wanted: impl Fn(CampaignInfo) -> bool) -> Vec<Id> {
        let registry = self.0.registry.read();
        let later =
            registry.campaigns.range::<str, _>((after.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded));
        let is_wanted = |row: &&CampaignRow| wanted(row.info());
        later.map(|(_, listed)| &*listed.row).filter(is_wanted).map(|row| row.id.clone()).take(limit).collect()
    }

    /// Finds a campaign, and replays it if it is not loaded.
    pub async fn campaign(&self, id: &str) -> Result<Arc<CampaignHandle>, Error> {
        let (row, cell) = {
            let registry = self.0.registry.read();
            let listed = registry.campaigns.get(id).ok_or_else(|| unknown_campaign(id))?;
            if let Some(handle) = listed.handle.get() {
                handle.wanted.store(true, Ordering::Relaxed);
                return Ok(handle.clone());
            }
            (listed.row.clone(), listed.handle.clone())
        };
        let load = async || {
            let ledger = self.clone();
            let handle = blocking(move || ledger.load(row)).await?;
            self.0.registry.write().has_loaded(&handle);
            Ok(Arc::new(handle))
        };
        cell.get_or_try_init(load).await.cloned()
    }

    /// Unloads idle campaigns ahead of work that will take about this much memory.
    pub fn make_room(&self, bytes: usize) {
        let steps = self.0.registry.read().steps_to_fit(bytes);
        for _ in 0..steps {
            let mut registry = self.0.registry.write();
            registry.unload_to_fit(bytes);
            RwLockWriteGuard::unlock_fair(registry);
        }
    }

    /// Snapshots are a cache, so those that cannot be written are done without.
    pub(super) fn load(&self, row: Arc<CampaignRow>) -> Result<CampaignHandle, Error> {
        let (log, mut rebuilt, mut bytes) =
            (Log::open(&self.0.disk, &self.0.games, &row.id, row.number)?, Vec::new(), 0);
        let (head, schedule) = log.head(|snapshot| {
            bytes += snapshot.len();
            rebuilt.push(snapshot);
            if bytes > SNAPSHOT_BYTES_AT_A_TIME {
                (_, bytes) = (self.0.writer.write(std::mem::take(&mut rebuilt)), 0);
            }
        })?;
        if !rebuilt.is_empty() {
            _ = self.0.writer.write(rebuilt);
        }
        Ok(CampaignHandle::new(log, row, head, schedule))
    }
}

/// What the host is told of the second copy, and of what the store has put right by itself.
impl Ledger {
    pub fn replica_status(&self) -> ReplicaStatus {
        self.0.replica.as_ref().map(|replica| replica.status()).unwrap_or_default()
    }

    /// The folders of files that have been set aside. Erasing a campaign does not reach them.
    pub fn set_aside(&self) -> Vec<PathBuf> {
        let replicas = self.0.replica.iter().flat_map(|replica| &replica.folders);
        [&self.0.folder.path].into_iter().chain(replicas).flat_map(|parent| set_aside_in(parent)).collect()
    }

    /// Oldest first.
    pub fn notices(&self) -> Vec<Notice> {
        self.0.folder.notices.list()
    }

    pub fn dismiss_notices(&self) -> Result<(), Error> {
        Ok(self.0.folder.notices.dismiss()?)
    }
}

pub(crate) fn unknown_campaign(id: &str) -> Rejection {
    let id = ledger_engine::text::shortened(id);
    Rejection::missing("unknown_campaign", format!("there is no campaign `{id}`; GET /v1/campaigns lists yours"))
}

/// What one decision needs from outside.
pub(crate) fn host<'a>(now: DateTime<Utc>, seeds: Option<&'a mut Seeds>, history: &'a dyn History) -> Host<'a> {
    Host { now, entropy: Digest(random()), seeds, history }
}
