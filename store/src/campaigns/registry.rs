//! What the store knows of every campaign without loading it, and which campaigns are loaded.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ledger_engine::record::Digest;
use ledger_engine::{Actor, Id};
use tokio::sync::OnceCell;

use super::CampaignRow;
use crate::kv::{Disk, from_json, keys};
use crate::{CampaignHandle, Error, Grant, ReadGrant};

/// How many loaded campaigns are looked at in one step of unloading, for which every request waits.
const MAX_LOOKS: usize = 64;

#[derive(Default)]
pub(crate) struct Registry {
    pub campaigns: BTreeMap<Id, RegistryEntry>,
    /// Each campaign's id, by its number.
    pub ids: HashMap<u64, Id>,
    /// The numbers of campaigns that are being erased.
    pub withdrawn: HashSet<u64>,
    pub grants: HashMap<Digest, Arc<Grant>>,
    pub read_grants: HashMap<Digest, Arc<ReadGrant>>,
    /// The campaign and seat of each secret address.
    pub mail: HashMap<String, (Id, Actor)>,
    /// Ids of campaigns that are being created or imported.
    pub reserved: HashSet<Id>,
    pub last_number: u64,
    /// The number and weight of each loaded campaign, in the order in which they will be looked at for unloading.
    loaded: VecDeque<(u64, usize)>,
    loaded_bytes: usize,
    max_loaded_bytes: usize,
}

pub(crate) struct RegistryEntry {
    pub row: Arc<CampaignRow>,
    pub tokens: Vec<Digest>,
    /// Loaded when it is asked for.
    pub handle: Arc<OnceCell<Arc<CampaignHandle>>>,
    /// Its last entry when it was unloaded.
    pub unloaded_at: Option<u64>,
}

impl Registry {
    pub fn read(disk: &Disk, max_loaded_bytes: usize) -> Result<Registry, Error> {
        let last_of = |prefix| disk.with_prefix(prefix).backwards().keys().next().transpose();
        let marked = [last_of(keys::ERASED)?, last_of(keys::UNFINISHED)?].into_iter().flatten();
        // Damage may have cost a campaign its row, and left its entries.
        let with_entries = last_of(keys::ENTRIES)?.and_then(|key| keys::campaign_of_entry(&key));
        let last_number = marked.map(|key| keys::last_number(&key)).chain(with_entries).max().unwrap_or(0);
        let mut registry = Registry { last_number, max_loaded_bytes, ..Registry::default() };
        for found in disk.with_prefix(keys::CAMPAIGNS) {
            registry.list(Arc::new(from_json(&found?.1)?));
        }
        for found in disk.with_prefix(keys::TOKENS) {
            let (key, bytes) = found?;
            registry.grant(Digest(key.last_chunk().copied().unwrap_or_default()), from_json(&bytes)?);
        }
        for found in disk.with_prefix(keys::READ_TOKENS) {
            let (key, bytes) = found?;
            registry.grant_reading(Digest(key.last_chunk().copied().unwrap_or_default()), from_json(&bytes)?);
        }
        Ok(registry)
    }

    /// Whether a campaign may be written to: it has not been erased, and is not being erased.
    pub fn is_live(&self, row: &CampaignRow) -> bool {
        self.ids.contains_key(&row.number) && !self.withdrawn.contains(&row.number)
    }

    /// Takes in a commit that has become durable.
    pub fn update(
        &mut self,
        handle: &Arc<CampaignHandle>,
        row: Option<Arc<CampaignRow>>,
        granted: Vec<(Digest, Grant)>,
        revoked: &[Digest],
    ) {
        if let Some(row) = row {
            *handle.row.write() = row.clone();
            if self.list(row).handle.set(handle.clone()).is_ok() {
                self.has_loaded(handle);
            }
        }
        granted.into_iter().for_each(|(digest, grant)| self.grant(digest, grant));
        for digest in revoked {
            if let Some(listed) = self.grants.remove(digest).and_then(|grant| self.campaigns.get_mut(&grant.campaign)) {
                listed.tokens.retain(|token| token != digest);
            }
        }
    }

    /// Forgets a campaign that has been erased.
    pub fn remove(&mut self, id: &Id) -> Option<RegistryEntry> {
        let listed = self.campaigns.remove(id)?;
        self.ids.remove(&listed.row.number);
        self.end_reading(id);
        listed.tokens.iter().for_each(|digest| _ = self.grants.remove(digest));
        listed.row.contacts.values().for_each(|contact| _ = self.mail.remove(&contact.mail_secret));
        Some(listed)
    }

    /// Counts a campaign that has just been loaded.
    pub fn has_loaded(&mut self, handle: &CampaignHandle) {
        self.loaded_bytes += handle.weight;
        self.unload_to_fit(0);
        self.loaded.push_back((handle.log.number, handle.weight));
    }

    /// How many calls of [`unload_to_fit`](Self::unload_to_fit) it may take to make room for so many bytes more.
    pub fn steps_to_fit(&self, bytes: usize) -> usize {
        if self.has_room_for(bytes) { 0 } else { (2 * self.loaded.len()).div_ceil(MAX_LOOKS) }
    }

    fn has_room_for(&self, bytes: usize) -> bool {
        self.loaded_bytes + bytes <= self.max_loaded_bytes
    }

    /// Unloads a few idle campaigns, unless there is room for so many bytes more.
    pub fn unload_to_fit(&mut self, bytes: usize) {
        for _ in 0..MAX_LOOKS.min(2 * self.loaded.len()) {
            let full = !self.has_room_for(bytes);
            let Some((number, weight)) = self.loaded.pop_front_if(|_| full) else { break };
            let listed = self.ids.get(&number).and_then(|id| self.campaigns.get_mut(id));
            let kept = listed.and_then(RegistryEntry::unload_if_idle);
            self.loaded_bytes = self.loaded_bytes - weight + kept.unwrap_or(0);
            self.loaded.extend(kept.map(|weight| (number, weight)));
        }
    }

    pub fn list(&mut self, row: Arc<CampaignRow>) -> &RegistryEntry {
        let listed = self.campaigns.entry(row.id.clone()).or_insert_with(|| {
            self.ids.insert(row.number, row.id.clone());
            RegistryEntry { row: row.clone(), tokens: Vec::new(), handle: Arc::default(), unloaded_at: None }
        });
        listed.row.contacts.values().for_each(|contact| _ = self.mail.remove(&contact.mail_secret));
        self.mail.extend(
            row.contacts.iter().map(|(seat, contact)| (contact.mail_secret.clone(), (row.id.clone(), seat.clone()))),
        );
        self.last_number = self.last_number.max(row.number);
        listed.row = row;
        listed
    }

    fn grant(&mut self, digest: Digest, grant: Grant) {
        if let Some(listed) = self.campaigns.get_mut(&grant.campaign) {
            listed.tokens.push(digest);
            self.grants.insert(digest, Arc::new(grant));
        }
    }
}

impl RegistryEntry {
    /// If it stays, returns the weight that it counts for.
    ///
    /// A campaign that anyone holds must stay, since a second copy would have a second lock, and could fork its chain.
    /// It counts for nothing meanwhile, so that open streams do not crowd out the campaigns that are being played.
    fn unload_if_idle(&mut self) -> Option<usize> {
        let Some(cell) = Arc::get_mut(&mut self.handle) else { return Some(0) };
        let handle = cell.get()?;
        if Arc::strong_count(handle) > 1 {
            return Some(0);
        }
        if handle.wanted.swap(false, Ordering::Relaxed) {
            return Some(handle.weight);
        }
        self.unloaded_at = cell.take().map(|handle| handle.head().seq());
        None
    }
}
