//! The game's things as they lie on the table. Nothing here judges an order.
//!
//! Units are stacks: one piece for each owner, fief and kind, with a `count`. A castle is a piece with no owner of its
//! own, which belongs to whoever owns its fief. A captive warlord is a `prisoner` piece that keeps his owner. Pieces of
//! any other kind, and secret ones, are the moderator's own business and are ignored.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;

use crate::model::{Force, Terrain, Unit};
use crate::{Turn, WarlordsOfEurope};

pub(crate) const GOLD: &str = "gold";
pub(crate) const PRISONER: &str = "prisoner";
pub(crate) const CASTLE: &str = "castle";
/// The attribute that stands for a construction token.
pub(super) const UNFINISHED: &str = "unfinished";

/// The position in the game's own terms. Each rule adds the questions that it asks of it.
#[derive(derive_more::Deref)]
pub(crate) struct Board<'a>(Position<'a, WarlordsOfEurope>);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Castle {
    Unfinished,
    Finished,
}

impl<'a> Board<'a> {
    pub(crate) fn of(turn: &'a Turn) -> Self {
        Board(turn.position())
    }

    pub(crate) fn seen(position: &Position<'a, WarlordsOfEurope>) -> Self {
        Board(*position)
    }

    pub(crate) fn is_in(&self, seat: &SeatId) -> bool {
        !self.state.out.contains(seat)
    }

    /// The players still in, in seat order.
    pub(crate) fn players(&self) -> impl Iterator<Item = &SeatId> {
        self.table.seats.iter().filter(|seat| self.is_in(seat))
    }

    pub(crate) fn gold(&self, seat: &SeatId) -> i64 {
        self.table.track(GOLD, seat)
    }

    pub(crate) fn owns(&self, seat: &SeatId, fief: &AreaId) -> bool {
        self.table.owner_of(fief) == Some(seat)
    }

    pub(crate) fn fiefs(&self, seat: &SeatId) -> Vec<AreaId> {
        self.map.ids().filter(|fief| self.owns(seat, fief)).cloned().collect()
    }

    pub(crate) fn kingdom(&self, fief: &AreaId) -> Option<&Id> {
        self.map.region(fief)
    }

    pub(crate) fn fiefs_in(&self, kingdom: &Id) -> Vec<AreaId> {
        self.map.ids().filter(|fief| self.kingdom(fief) == Some(kingdom)).cloned().collect()
    }

    /// The terrain that a moderator has marked, if the scenario knows it, or else the map's.
    pub(crate) fn terrain_name(&self, fief: &AreaId) -> Option<&Id> {
        let marked = self.table.marks.get(fief).and_then(|mark| mark.terrain.as_ref());
        marked.filter(|name| self.rules.terrain.contains_key(*name)).or(self.map.areas().get(fief)?.terrain.as_ref())
    }

    pub(crate) fn terrain(&self, fief: &AreaId) -> Terrain {
        self.terrain_name(fief).and_then(|name| self.rules.terrain.get(name)).copied().unwrap_or_default()
    }

    pub(crate) fn force(&self, seat: &SeatId, fief: &AreaId) -> Force {
        let here = self.table.open_pieces().filter(|(_, piece)| piece.at == *fief && piece.is_owned_by(seat));
        here.filter_map(|(_, piece)| Some((Unit::of_kind(&piece.kind)?, piece.count))).collect()
    }

    /// A seat's units in each fief where it has any.
    pub(crate) fn forces(&self, seat: &SeatId) -> BTreeMap<AreaId, Force> {
        let mut forces: BTreeMap<AreaId, Force> = BTreeMap::new();
        for (_, piece) in self.table.open_pieces().filter(|(_, piece)| piece.is_owned_by(seat)) {
            if let Some(unit) = Unit::of_kind(&piece.kind) {
                let count = &mut forces.entry(piece.at.clone()).or_default()[unit];
                *count = count.saturating_add(piece.count);
            }
        }
        forces
    }

    /// All of a seat's units on the map. Prisoners are not among them.
    pub(crate) fn army(&self, seat: &SeatId) -> Force {
        self.forces(seat).into_values().flat_map(Force::iter).collect()
    }

    /// How many of these units count towards a fief's limit (WE-34).
    pub(super) fn soldiers(&self, force: Force) -> u32 {
        force.only(|unit| unit != Unit::Warlord || self.readings.warlord_is_soldier).total()
    }

    /// WE-34: the most soldiers that a fief holds. A castle lifts the limit.
    pub(crate) fn limit(&self, fief: &AreaId) -> Option<u32> {
        self.terrain(fief).limit.filter(|_| self.castle(fief).is_none())
    }

    pub(crate) fn castles(&self) -> BTreeMap<AreaId, Castle> {
        let castles = self.table.open_pieces().filter(|(_, piece)| piece.kind == CASTLE);
        let state = |piece: &Piece| if piece.is(UNFINISHED) { Castle::Unfinished } else { Castle::Finished };
        castles.map(|(_, piece)| (piece.at.clone(), state(piece))).collect()
    }

    pub(crate) fn castle(&self, fief: &AreaId) -> Option<Castle> {
        self.castles().get(fief).copied()
    }

    /// A seat's castle fiefs, from the one that it has owned longest.
    pub(crate) fn castles_of(&self, seat: &SeatId) -> Vec<AreaId> {
        let mut owned: Vec<AreaId> = self.castles().into_keys().filter(|fief| self.owns(seat, fief)).collect();
        let tenure = &self.state.castles_by_tenure;
        owned.sort_by_key(|fief| tenure.iter().position(|other| other == fief).unwrap_or(usize::MAX));
        owned
    }

    /// The castle wished for if the seat owns it, or else the one that it has owned longest.
    pub(crate) fn castle_for(&self, seat: &SeatId, wish: Option<&AreaId>) -> Option<AreaId> {
        let owned = self.castles_of(seat);
        wish.filter(|wish| owned.contains(wish)).or(owned.first()).cloned()
    }

    pub(super) fn check_fiefs<'f>(&self, fiefs: impl IntoIterator<Item = &'f AreaId>, field: &str) -> Verdict {
        match fiefs.into_iter().find(|fief| !self.map.contains(fief)) {
            Some(fief) => {
                Err(Rejection::unknown("unknown_area", "fief", fief, self.map.ids().map(|id| self.map.name(id)))
                    .at(field))
            }
            None => Ok(()),
        }
    }
}
