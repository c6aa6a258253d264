//! What lists and standings know of a campaign without loading it. It is written in the same commit as whatever
//! changes it, so it follows every ruling.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use ledger_engine::campaign::{Campaign, Status};
use ledger_engine::decide::PlayerHandle;
use ledger_engine::text::fold;
use ledger_engine::{Id, SeatId, Verdict};
use serde::{Deserialize, Serialize};

use super::CampaignRow;
use crate::kv::{Write, keys, to_json};
use crate::{CampaignHandle, CampaignInfo, Error, Ledger, Store, Transaction};

const ROWS_AT_A_TIME: usize = 256;

/// Public facts only. All but the handles follow from the record.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub id: Id,
    pub name: String,
    pub ruleset: String,
    pub status: Status,
    pub created_at: String,
    pub ended_at: Option<String>,
    pub players: Vec<ListedPlayer>,
    pub winners: Vec<SeatId>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListedPlayer {
    pub id: SeatId,
    pub name: String,
    pub side: Option<Id>,
    pub handle: Option<PlayerHandle>,
}

impl Listing {
    /// With the handles of the `former` one.
    fn of(campaign: &Campaign, former: Option<&Listing>) -> Listing {
        let (setup, sides) = (campaign.setup(), &campaign.unfiltered_game().table.sides);
        // Seats keep their places.
        let handles = former.iter().flat_map(|former| &former.players).map(|player| player.handle.clone());
        let players = campaign.seats().iter().zip(handles.chain(std::iter::repeat(None))).map(|(seat, handle)| {
            let side = Some(sides.side_of(&seat.id)).filter(|side| seat.id != *side).map(Id::from);
            ListedPlayer { id: seat.id.clone(), name: seat.name.clone(), side, handle }
        });
        Listing {
            id: setup.id.clone(),
            name: setup.name.clone(),
            ruleset: setup.rulebook.about.id.clone(),
            status: campaign.status(),
            created_at: setup.created_at.clone(),
            ended_at: campaign.ended_at().map(str::to_owned),
            players: players.collect(),
            winners: campaign.winners().to_vec(),
        }
    }

    pub fn player_with(&self, handle: &PlayerHandle) -> Option<&ListedPlayer> {
        self.players.iter().find(|player| player.handle.as_ref().is_some_and(|own| own.key() == handle.key()))
    }
}

impl CampaignHandle {
    pub fn listing(&self) -> Listing {
        Listing::of(&self.head(), self.row().listing.as_deref())
    }
}

impl Transaction {
    /// With what has been decided so far.
    pub fn listing(&self) -> Listing {
        Listing::of(self.campaign(), self.row.listing.as_deref())
    }

    /// Gives a seat a handle, or with `None` takes its own away.
    pub fn set_handle(&mut self, seat: &str, handle: Option<PlayerHandle>) -> Verdict {
        self.campaign().check_seat(seat)?;
        let mut listing = self.listing();
        let others = listing.players.iter().filter(|player| player.id != seat).flat_map(|player| &player.handle);
        handle.as_ref().map_or(Ok(()), |handle| handle.check_free(others))?;
        listing.players.iter_mut().filter(|player| player.id == seat).for_each(|it| it.handle.clone_from(&handle));
        self.list(listing);
        Ok(())
    }

    /// The row is written only if this changes it.
    pub(super) fn list(&mut self, listing: Listing) {
        if self.row.listing.as_deref() != Some(&listing) {
            Arc::make_mut(&mut self.row).listing = Some(Arc::new(listing));
        }
    }
}

impl Ledger {
    /// Those that are `wanted`, in order of id.
    pub fn listings(&self, wanted: impl Fn(CampaignInfo) -> bool) -> Vec<Arc<Listing>> {
        let registry = self.0.registry.read();
        let rows = registry.campaigns.values().map(|listed| &listed.row).filter(|row| wanted(row.info()));
        rows.filter_map(|row| row.listing.clone()).collect()
    }

    /// The handle that somebody of this name and address had in their latest campaign, if it begins with that name.
    /// Any other would give away a person who plays an anonymous game, as `France` for the second time.
    pub(super) fn last_handle_of(&self, name: &str, email: &str) -> Option<PlayerHandle> {
        let (registry, name) = (self.0.registry.read(), fold(name));
        let seats = registry.campaigns.values().flat_map(|listed| {
            let players = listed.row.listing.iter().flat_map(|listing| &listing.players);
            players.map(|player| (&listed.row, player))
        });
        let theirs = seats.filter(|(row, player)| {
            row.email_of(&player.id).is_some_and(|own| own.eq_ignore_ascii_case(email)) && fold(&player.name) == name
        });
        theirs.max_by_key(|(row, _)| row.number)?.1.handle.clone().filter(|handle| handle.key().starts_with(&name))
    }
}

impl Store {
    /// Lists the campaigns that release 1 stored, before any is loaded. One that cannot be read or written is tried
    /// again at the next start.
    pub(super) fn list_the_unlisted(&self) {
        let rows = self.0.registry.read().campaigns.values().map(|listed| listed.row.clone()).collect_vec();
        let unlisted = rows.into_iter().filter(|row| row.listing.is_none()).sorted_by_key(|row| row.number);
        let mut namesakes = Namesakes::default();
        for rows in &unlisted.chunks(ROWS_AT_A_TIME) {
            let listed = rows.filter_map(|row| {
                let failed = |error: &Error| tracing::warn!(campaign = %row.id, %error, "a campaign cannot be listed");
                let mut listing = self.load(row.clone()).inspect_err(failed).ok()?.listing();
                namesakes.give_handles(&row, &mut listing);
                Some(Arc::new(CampaignRow { listing: Some(Arc::new(listing)), ..CampaignRow::clone(&row) }))
            });
            let listed = listed.collect_vec();
            let writes = listed.iter().map(|row| Write::Put(keys::campaign(&row.id), to_json(row))).collect_vec();
            if !writes.is_empty()
                && let Err(error) = self.0.writer.write(writes)
            {
                tracing::warn!(%error, "the list of campaigns will be made again at the next start");
            }
            let mut registry = self.0.registry.write();
            listed.into_iter().for_each(|row| _ = registry.list(row));
        }
    }
}

/// Makes handles of names, which tell a campaign's readers nothing new. It holds the addresses of each name's bearers.
#[derive(Default)]
struct Namesakes(HashMap<String, Vec<String>>);

impl Namesakes {
    fn give_handles(&mut self, row: &CampaignRow, listing: &mut Listing) {
        for index in 0..listing.players.len() {
            let ListedPlayer { id, name, .. } = &listing.players[index];
            let handle = self.handle(name, row.email_of(id)).or_else(|| self.handle(id, row.email_of(id)));
            listing.players[index].handle = handle.filter(|handle| listing.player_with(handle).is_none());
        }
    }

    /// Seats of one name are one person, unless their addresses differ. Then the later ones get a number.
    fn handle(&mut self, name: &str, email: Option<&str>) -> Option<PlayerHandle> {
        let first = PlayerHandle::read(name).ok()??;
        let Some(email) = email.map(str::to_lowercase) else { return Some(first) };
        let bearers = self.0.entry(first.key().into()).or_default();
        let place = bearers.iter().position(|known| *known == email).unwrap_or_else(|| {
            bearers.push(email);
            bearers.len() - 1
        });
        if place == 0 { Some(first) } else { PlayerHandle::read(&format!("{first} {}", place + 1)).ok()? }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namesakes_are_one_person_unless_their_addresses_differ() {
        let mut namesakes = Namesakes::default();
        for (name, email, handle) in [
            ("Ann", None, Some("Ann")),
            ("Ann", Some("ann@example.org"), Some("Ann")),
            ("Ann", Some("other@example.org"), Some("Ann 2")),
            ("ann", Some("ANN@example.org"), Some("ann")),
            ("France", Some("ann@example.org"), Some("France")),
            ("ann@example.org", Some("ann@example.org"), None),
        ] {
            assert_eq!(namesakes.handle(name, email).as_ref().map(PlayerHandle::as_str), handle, "{name} {email:?}");
        }
    }
}
