//! Bringing a campaign into the store.

use std::collections::BTreeMap;
use std::sync::Arc;

use ledger_engine::campaign::{Campaign, NoHistory};
use ledger_engine::chance::Seeds;
use ledger_engine::decide::{NewCampaign, NewSeat, PlayerHandle, check_email};
use ledger_engine::record::{Digest, Entry, Receipt};
use ledger_engine::{Actor, Id, Rejection};
use parking_lot::RwLock;

use super::registry::Registry;
use super::{CampaignRow, host};
use crate::kv::Write;
use crate::log::{Log, SnapshotSchedule};
use crate::{CampaignHandle, Contact, Error, Store, Tokens, Transaction, blocking, random};

/// A campaign that has just been created or imported.
pub struct Created {
    pub handle: Arc<CampaignHandle>,
    pub tokens: Tokens,
    pub receipt: Receipt,
}

/// A new campaign, which nobody can see until it is committed.
pub struct PendingCampaign {
    pub tx: Transaction,
    pub created: Created,
    reserved: Reservation,
}

impl PendingCampaign {
    pub async fn commit(self) -> Result<Created, Error> {
        self.tx.commit_holding(self.reserved).await.map(|()| self.created)
    }
}

/// An id and a number that no other campaign can take while this lives.
pub(crate) struct Reservation {
    pub id: Id,
    pub number: u64,
    pub seed_secret: Digest,
    registry: Arc<RwLock<Registry>>,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.registry.write().reserved.remove(&self.id);
    }
}

impl Store {
    pub async fn create(&self, new: NewCampaign) -> Result<Created, Error> {
        self.begin_create(new).await?.commit().await
    }

    pub async fn begin_create(&self, new: NewCampaign) -> Result<PendingCampaign, Error> {
        let reserved = self.reserve(new.wanted_id(), new.id.is_none()).map_err(|error| error.at("id"))?;
        let email = |seat: &NewSeat| Some((Actor::from(&seat.id), check_email(seat.email.as_deref()?).ok()?));
        let (emails, seats) = (new.players.iter().filter_map(email).collect(), new.players.clone());
        let (store, id, number, secret) = (self.clone(), reserved.id.clone(), reserved.number, reserved.seed_secret);
        let (log, entries, campaign) = blocking(move || {
            let seeds = Some(&mut Seeds::new(secret));
            let entries =
                Campaign::create(&store.0.games.catalogue, new, &id, &mut host(store.now(), seeds, &NoHistory))?
                    .entries;
            let log = Log::new(&store.0.disk, &store.0.games, number, &entries[0])?;
            let campaign = log.after(&entries[1..])?;
            Ok((log, entries, campaign))
        })
        .await?;
        let mut pending = self.stage_campaign(reserved, log, &entries, &campaign, emails, Vec::new()).await?;
        self.give_handles(&mut pending.tx, &seats)?;
        Ok(pending)
    }

    /// Those that were asked for, and then those that the others last had.
    fn give_handles(&self, tx: &mut Transaction, seats: &[NewSeat]) -> Result<(), Rejection> {
        for (seat, handle) in seats.iter().filter_map(|seat| Some((seat, seat.handle.as_deref()?))) {
            tx.set_handle(&seat.id, PlayerHandle::read(handle)?)?;
        }
        for seat in seats.iter().filter(|seat| seat.handle.is_none()) {
            let name = seat.name.as_deref().unwrap_or(&seat.id);
            let last = tx.row.email_of(&seat.id).and_then(|email| self.last_handle_of(name, email));
            if let Some(handle) = last.filter(|handle| tx.listing().player_with(handle).is_none()) {
                tx.set_handle(&seat.id, Some(handle))?;
            }
        }
        Ok(())
    }

    /// With `or_next`, a taken id gets a number after it.
    pub(crate) fn reserve(&self, wanted: Id, or_next: bool) -> Result<Reservation, Rejection> {
        let mut registry = self.0.registry.write();
        let numbered = (2_u64..).take_while(|_| or_next).map(|number| Id::from(format!("{wanted}-{number}")));
        let is_free = |id: &Id| !registry.campaigns.contains_key(id) && !registry.reserved.contains(id);
        let id = std::iter::once(wanted.clone()).chain(numbered).find(is_free);
        let id = id.ok_or_else(|| {
            Rejection::conflict("campaign_taken", format!("there is already a campaign `{wanted}` here"))
        })?;
        registry.reserved.insert(id.clone());
        registry.last_number += 1;
        let (number, seed_secret) = (registry.last_number, Digest(random()));
        Ok(Reservation { id, number, seed_secret, registry: self.0.registry.clone() })
    }

    /// Gathers a new campaign's row, tokens and last entries, with `writes`.
    pub(crate) async fn stage_campaign(
        &self,
        reserved: Reservation,
        log: Log,
        entries: &[Entry],
        campaign: &Campaign,
        mut emails: BTreeMap<Actor, String>,
        writes: Vec<Write>,
    ) -> Result<PendingCampaign, Error> {
        let contacts = campaign
            .seats()
            .iter()
            .map(|seat| (Actor::from(&seat.id), Contact::new(emails.remove(&*seat.id))))
            .collect();
        let Reservation { number, seed_secret, .. } = reserved;
        let (id, public) = (reserved.id.clone(), campaign.setup().public);
        let row =
            CampaignRow { id, number, public, archived: false, seed_secret, contacts, restored: None, listing: None };
        // A handle weighs its campaign by writing it out.
        let head = campaign.clone();
        let weigh = move || Ok(CampaignHandle::new(log, Arc::new(row), head, SnapshotSchedule::default()));
        let handle = Arc::new(blocking(weigh).await?);
        let mut tx = self.begin(&handle).await;
        tx.keep(entries, campaign).await?;
        tx.writes.extend(writes);
        let tokens = tx.mark_as_new()?;
        Ok(PendingCampaign { tx, created: Created { handle, tokens, receipt: self.receipt(campaign) }, reserved })
    }
}
