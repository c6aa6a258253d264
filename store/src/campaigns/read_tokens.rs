//! Tokens that read several campaigns, or all, as an observer.

use std::collections::BTreeSet;
use std::sync::Arc;

use chrono::SecondsFormat;
use itertools::Itertools;
use ledger_engine::record::Digest;
use ledger_engine::{Id, Rejection};
use serde::{Deserialize, Serialize};

use super::registry::Registry;
use crate::identity::{new_token, token_id};
use crate::kv::{Write, keys, to_json};
use crate::{Error, IssuedReadToken, Ledger, ReadGrant, Store, WriteBatch};

/// It names campaigns by their numbers, so it does not reach one that takes the id of another that was erased.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredReadGrant {
    name: Id,
    numbers: Option<Vec<u64>>,
    issued_at: String,
}

impl Registry {
    pub(super) fn grant_reading(&mut self, digest: Digest, stored: StoredReadGrant) {
        let grant = self.read_grant(digest, &stored);
        self.read_grants.insert(digest, Arc::new(grant));
    }

    fn read_grant(&self, digest: Digest, stored: &StoredReadGrant) -> ReadGrant {
        let ids = |numbers: &Vec<u64>| numbers.iter().filter_map(|number| self.ids.get(number).cloned()).collect();
        let (name, campaigns) = (stored.name.clone(), stored.numbers.as_ref().map(ids));
        ReadGrant { id: token_id(&digest), name, campaigns, issued_at: stored.issued_at.clone(), digest }
    }

    /// Takes an erased campaign out of every token.
    pub(super) fn end_reading(&mut self, id: &Id) {
        let names_it = |grant: &&mut Arc<ReadGrant>| grant.campaigns.as_ref().is_some_and(|ids| ids.contains(id));
        for grant in self.read_grants.values_mut().filter(names_it) {
            Arc::make_mut(grant).campaigns.iter_mut().for_each(|ids| _ = ids.remove(id));
        }
    }
}

impl Ledger {
    /// What each read-only token grants, oldest first.
    pub fn read_grants(&self) -> Vec<ReadGrant> {
        let grants = self.0.registry.read().read_grants.values().map(|grant| ReadGrant::clone(grant)).collect_vec();
        grants.into_iter().sorted_by_key(|grant| (grant.issued_at.clone(), grant.id.clone())).collect()
    }
}

impl Store {
    /// With no `campaigns`, it reads all that there are or will be. `with` gives more to write in the same commit.
    pub async fn issue_read_token(
        &self,
        name: Id,
        campaigns: Option<BTreeSet<Id>>,
        with: impl FnOnce(&IssuedReadToken) -> WriteBatch,
    ) -> Result<IssuedReadToken, Error> {
        let (token, issued_at) = (new_token(), self.now().to_rfc3339_opts(SecondsFormat::Millis, true));
        let digest = Digest::of(&token);
        let (grant, stored) = {
            let registry = self.0.registry.read();
            let number = |id: &Id| {
                let unknown = || Rejection::unknown("unknown_campaign", "campaign", id, registry.campaigns.keys());
                registry.campaigns.get(id).map(|listed| listed.row.number).ok_or_else(|| unknown().at("campaigns"))
            };
            let numbers = campaigns.map(|ids| ids.iter().map(number).collect::<Result<_, _>>()).transpose()?;
            let stored = StoredReadGrant { name, numbers, issued_at };
            (registry.read_grant(digest, &stored), stored)
        };
        let (issued, registry) = (IssuedReadToken { token, grant }, self.0.registry.clone());
        let WriteBatch(mut writes) = with(&issued);
        writes.push(Write::Append(keys::read_token(&digest), to_json(&stored)));
        let publish = move || registry.write().grant_reading(digest, stored);
        self.0.writer.queue(writes, None, publish).durable().await.map(|()| issued)
    }

    /// `with` is written in the same commit.
    pub async fn revoke_read_token(&self, id: &str, WriteBatch(mut with): WriteBatch) -> Result<(), Error> {
        let registry = self.0.registry.clone();
        let found = registry.read().read_grants.values().find(|grant| grant.id == id).map(|grant| grant.digest);
        let digest = found.ok_or_else(|| Rejection::missing("unknown_token", "no read-only token has that id"))?;
        with.push(Write::Delete(keys::read_token(&digest)));
        self.0.writer.queue(with, None, move || _ = registry.write().read_grants.remove(&digest)).durable().await
    }
}
