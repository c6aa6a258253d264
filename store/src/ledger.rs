//! The store as a whole: opening it, finding a campaign, and knowing a token.

use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use chrono::{DateTime, Utc};
use ledger_domain::record::{Digest, Signer};
use ledger_domain::{Id, Rejection, SeatId};

use crate::change::blocking;
use crate::disk::{Disk, Write};
use crate::folder::Folder;
use crate::registry::Registry;
use crate::tokens::new_token;
use crate::writer::Writer;
use crate::{Caller, Contact, Error, Folio, Grant, OpenError, Watcher, found, keys};

/// The time now. Tests put their own in place of the system's.
pub type Clock = Arc<dyn Fn() -> DateTime<Utc> + Send + Sync>;

#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    pub data: PathBuf,
    /// With none, the token kept in the data folder is used, and the first start makes it.
    pub admin_token: Option<String>,
    pub cache_bytes: u64,
    pub clock: Clock,
}

impl Settings {
    pub fn new(data: impl Into<PathBuf>) -> Settings {
        Settings { data: data.into(), admin_token: None, cache_bytes: 64 << 20, clock: Arc::new(Utc::now) }
    }
}

/// Cheap to clone. The folder is released when the last clone, and the last [`Folio`], are dropped.
#[derive(Clone)]
pub struct Ledger(pub(crate) Arc<Inner>);

pub(crate) struct Inner {
    pub writer: Writer,
    pub disk: Arc<Disk>,
    pub registry: Arc<RwLock<Registry>>,
    watchers: RwLock<Arc<Vec<Arc<dyn Watcher>>>>,
    signer: Signer,
    admin: Digest,
    clock: Clock,
    folder: Folder,
}

impl Ledger {
    pub fn open(settings: Settings) -> Result<Ledger, OpenError> {
        let folder = Folder::open(&settings.data)?;
        let data = settings.data.clone();
        Ledger::open_in(folder, settings)
            .map_err(|error| OpenError::Unusable { folder: data, cause: error.to_string() })
    }

    fn open_in(folder: Folder, settings: Settings) -> Result<Ledger, Error> {
        let disk = Arc::new(Disk::open(&folder.ledger_path(), settings.cache_bytes)?);
        let admin = settings.admin_token.map_or_else(|| folder.admin_token(new_token), Ok)?;
        found::discard_unfinished(&disk)?;
        Ok(Ledger(Arc::new(Inner {
            registry: Arc::new(RwLock::new(Registry::read(&disk)?)),
            signer: signer(&disk)?,
            writer: Writer::start(disk.clone())?,
            disk,
            watchers: RwLock::default(),
            admin: Digest::of(admin),
            clock: settings.clock,
            folder,
        })))
    }

    /// Finishes the writes in hand. Later ones are refused.
    pub fn close(&self) {
        self.0.writer.stop();
    }

    /// Whether a write would be taken now.
    pub fn health(&self) -> Result<(), Error> {
        self.0.writer.health()
    }

    pub fn now(&self) -> DateTime<Utc> {
        (self.0.clock)()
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

    /// Adds a watcher to every later commit. One that holds a clone of the ledger keeps it open for good.
    pub fn watch(&self, watcher: Arc<dyn Watcher>) {
        Arc::make_mut(&mut self.0.watchers.write().unwrap_or_else(PoisonError::into_inner)).push(watcher);
    }

    pub(crate) fn watchers(&self) -> Arc<Vec<Arc<dyn Watcher>>> {
        self.0.watchers.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn registry(&self) -> RwLockReadGuard<'_, Registry> {
        self.0.registry.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Digests are compared, so the time taken says nothing about any token.
    pub fn authenticate(&self, token: &str) -> Option<Caller> {
        let digest = Digest::of(token);
        if digest == self.0.admin {
            Some(Caller::Admin)
        } else {
            self.registry().grants.get(&digest).cloned().map(Caller::Member)
        }
    }

    /// Whether a caller's token has not been revoked since it was authenticated.
    pub fn is_current(&self, caller: &Caller) -> bool {
        let Caller::Member(grant) = caller else { return true };
        self.grants_by_digest(&grant.campaign).iter().any(|(_, held)| held.id == grant.id)
    }

    /// What each of a campaign's tokens grants, oldest first.
    pub fn grants(&self, campaign: &str) -> Vec<Grant> {
        let mut grants: Vec<Grant> =
            self.grants_by_digest(campaign).iter().map(|(_, grant)| Grant::clone(grant)).collect();
        grants.sort_by_key(|grant| (grant.issued_at.clone(), grant.role as u8, grant.player.clone()));
        grants
    }

    pub(crate) fn grants_by_digest(&self, campaign: &str) -> Vec<(Digest, Arc<Grant>)> {
        let registry = self.registry();
        let tokens = registry.campaigns.get(campaign).into_iter().flat_map(|listed| &listed.tokens);
        tokens.filter_map(|digest| Some((*digest, registry.grants.get(digest)?.clone()))).collect()
    }

    /// The campaign and seat whose secret address has this part after its `+`.
    pub fn seat_by_mail_secret(&self, secret: &str) -> Option<(Id, SeatId)> {
        self.registry().mail.get(secret).cloned()
    }

    /// The campaigns and seats that have registered this email address, in any letter case.
    pub fn seats_by_email(&self, email: &str) -> Vec<(Id, SeatId)> {
        let (registry, mut found) = (self.registry(), Vec::new());
        for (id, listed) in &registry.campaigns {
            let has_it = |contact: &Contact| contact.email.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(email));
            found.extend(
                listed
                    .row
                    .contacts
                    .iter()
                    .filter(|(_, contact)| has_it(contact))
                    .map(|(seat, _)| (id.clone(), seat.clone())),
            );
        }
        found
    }

    /// `None` if there is no such campaign.
    pub fn is_public(&self, campaign: &str) -> Option<bool> {
        self.registry().campaigns.get(campaign).map(|listed| listed.row.public)
    }

    /// The first `limit` ids after `after` for which `wanted(id, is_public)` holds.
    pub fn campaign_ids(&self, after: Option<&str>, limit: usize, wanted: impl Fn(&Id, bool) -> bool) -> Vec<Id> {
        let registry = self.registry();
        let later =
            registry.campaigns.range::<str, _>((after.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded));
        later.filter(|(id, listed)| wanted(id, listed.row.public)).map(|(id, _)| id.clone()).take(limit).collect()
    }

    /// Finds a campaign, and replays it if this is the first time since the start.
    pub async fn campaign(&self, id: &str) -> Result<Arc<Folio>, Error> {
        let listed = self.registry().campaigns.get(id).map(|listed| (listed.row.clone(), listed.folio.clone()));
        let detail = || {
            format!(
                "there is no campaign `{}`; GET /v1/campaigns lists yours",
                ledger_domain::input::hint::shortened(id)
            )
        };
        let (row, folio) = listed.ok_or_else(|| Rejection::missing("unknown_campaign", detail()))?;
        let load = || {
            let ledger = self.clone();
            let rebuilt = |ledger: &Ledger, snapshot: Write| _ = ledger.0.writer.queue(vec![snapshot], || {}).wait();
            blocking(move || Folio::load(&ledger.0.disk, row, |snapshot| rebuilt(&ledger, snapshot)).map(Arc::new))
        };
        folio.get_or_try_init(load).await.cloned()
    }
}

fn signer(disk: &Disk) -> Result<Signer, Error> {
    if let Some(stored) = disk.get(keys::SIGNING_KEY)? {
        return stored
            .first_chunk()
            .map(Signer::new)
            .ok_or_else(|| Error::Storage("the signing key is damaged".into()));
    }
    let secret: [u8; 32] = rand::random();
    disk.commit([Write::Append(keys::SIGNING_KEY.into(), secret.into())])?;
    Ok(Signer::new(&secret))
}
