//! What the store knows of every campaign without loading it: its row, its tokens and its mail addresses.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, PoisonError};

use ledger_domain::record::Digest;
use ledger_domain::{Id, SeatId};
use tokio::sync::OnceCell;

use crate::disk::Disk;
use crate::folio::Row;
use crate::shelf::from_json;
use crate::{Error, Folio, Grant, keys};

#[derive(Default)]
pub(crate) struct Registry {
    pub campaigns: BTreeMap<Id, Listed>,
    pub grants: HashMap<Digest, Arc<Grant>>,
    /// The campaign and seat of each secret address.
    pub mail: HashMap<String, (Id, SeatId)>,
    /// Ids of campaigns that are being created or imported.
    pub reserved: HashSet<Id>,
    pub last_number: u64,
}

pub(crate) struct Listed {
    pub row: Arc<Row>,
    pub tokens: Vec<Digest>,
    /// Loaded when first asked for.
    pub folio: Arc<OnceCell<Arc<Folio>>>,
}

impl Registry {
    pub fn read(disk: &Disk) -> Result<Registry, Error> {
        let mut registry = Registry::default();
        for found in disk.with_prefix(keys::CAMPAIGNS) {
            registry.list(Arc::new(from_json(&found?.1)?));
        }
        for found in disk.with_prefix(keys::TOKENS) {
            let (key, bytes) = found?;
            registry.grant(Digest(key.last_chunk().copied().unwrap_or_default()), from_json(&bytes)?);
        }
        Ok(registry)
    }

    /// Takes in a commit that has become durable.
    pub fn update(
        &mut self,
        folio: &Arc<Folio>,
        row: Option<Arc<Row>>,
        granted: Vec<(Digest, Grant)>,
        revoked: &[Digest],
    ) {
        if let Some(row) = row {
            *folio.row.write().unwrap_or_else(PoisonError::into_inner) = row.clone();
            _ = self.list(row).folio.set(folio.clone());
        }
        granted.into_iter().for_each(|(digest, grant)| self.grant(digest, grant));
        for digest in revoked {
            if let Some(listed) = self.grants.remove(digest).and_then(|grant| self.campaigns.get_mut(&grant.campaign)) {
                listed.tokens.retain(|token| token != digest);
            }
        }
    }

    fn list(&mut self, row: Arc<Row>) -> &Listed {
        let new = || Listed { row: row.clone(), tokens: Vec::new(), folio: Arc::default() };
        let listed = self.campaigns.entry(row.id.clone()).or_insert_with(new);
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
