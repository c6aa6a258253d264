//! Giving every campaign new seeds after a restore.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use ledger_engine::Id;
use ledger_engine::chance::Seeds;
use ledger_engine::decide::Arrival;
use ledger_engine::record::Digest;
use serde::{Deserialize, Serialize};

use super::host;
use crate::kv::{Write, keys};
use crate::{Error, Ledger, Store, random};

/// A campaign's last restore. Whatever was played between its two times may be missing from the record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Restoration {
    /// The `restored` entry.
    pub seq: u64,
    /// The time of the last entry before it that is not another restore's.
    pub intact_until: DateTime<Utc>,
    pub at: DateTime<Utc>,
}

impl Ledger {
    /// `None` if there is no such campaign, or if no restore of it is known. It does not load the campaign.
    pub fn last_restore(&self, campaign: &str) -> Option<Restoration> {
        self.0.registry.read().campaigns.get(campaign)?.row.restored
    }
}

impl Store {
    /// If a restore has begun, gives every campaign its `restored` entry. One that is too damaged to be loaded takes no
    /// orders either.
    pub(crate) fn finish_restore(&self) -> Result<(), Error> {
        if self.0.disk.get(keys::RESTORING)?.is_none() {
            return Ok(());
        }
        let runtime = tokio::runtime::Builder::new_current_thread().build()?;
        for id in self.campaign_ids(None, usize::MAX, |_| true) {
            if let Err(error @ Error::Storage(_)) = runtime.block_on(self.reseed(&id)) {
                return Err(error);
            }
        }
        self.0.writer.write(vec![Write::Delete(keys::RESTORING.into())])
    }

    /// Seeds used in play that is missing are known to players, so both chains start anew, from a new secret.
    async fn reseed(&self, id: &Id) -> Result<(), Error> {
        let handle = self.campaign(id).await?;
        let (head, secret, at, mut tx) = (handle.head(), Digest(random()), self.now(), self.begin(&handle).await);
        let mut seeds = Seeds::new(secret);
        let arrival = head.arrive(Arrival::Restored, &mut host(at, Some(&mut seeds), handle.history()))?;
        let intact_until = match self.last_restore(id) {
            Some(last) if last.seq == head.seq() => last.intact_until,
            _ => head.updated_at().parse().unwrap_or_default(),
        };
        tx.keep(&arrival.entries, &arrival.campaign).await?;
        let row = Arc::make_mut(&mut tx.row);
        (row.seed_secret, row.restored) = (secret, Some(Restoration { seq: arrival.campaign.seq(), intact_until, at }));
        tx.commit().await?;
        *handle.seeds.lock() = seeds;
        Ok(())
    }
}
