//! What a ruleset played with units on hexes needs of the shared parts of a scenario. Pointers start at the scenario.

use super::{Scenario, Table};
use crate::Id;
use crate::input::hint::no_such;
use crate::input::{Faults, escape_pointer as key};

impl Scenario {
    /// There is a grid, and all its terrain is of the kinds that the ruleset's section describes.
    pub(crate) fn check_hexes<'a>(&self, terrains: impl Iterator<Item = &'a Id> + Clone, faults: &mut Faults) {
        let Some(grid) = &self.map.hexes else {
            return faults.add("/map/hexes", "this game is played on hexes; give the grid's `columns` and `rows`");
        };
        let special = self.map.areas.iter().map(|(id, area)| (format!("/map/areas/{}", key(id)), &area.terrain));
        for (at, terrain) in special.chain([("/map/hexes".into(), &grid.terrain)]) {
            if let Some(terrain) = terrain {
                faults.require_one_of(&format!("{at}/terrain"), "terrain", terrain, terrains.clone());
            }
        }
    }

    /// Each player has this track, and it does not start below 0.
    pub(crate) fn check_counter(&self, track: &str, holds: &str, faults: &mut Faults) {
        let is_fit = self.tracks.get(track).is_some_and(|track| !track.shared && track.start >= 0);
        let detail = format!("each player needs a track `{track}` for their {holds}, which starts at 0 or more");
        faults.require(is_fit, format!("/tracks/{track}"), detail);
    }

    /// A kind can be the first part of a piece's id.
    pub(crate) fn check_kind(kind: &Id, at: &str, faults: &mut Faults) {
        if let Err(detail) = Table::check_piece_name(kind) {
            faults.add(at, detail);
        }
    }
}

impl Faults {
    /// Notes a fault unless `name` is one of the `known` names of a `what`.
    pub(crate) fn require_one_of<'a>(
        &mut self,
        at: &str,
        what: &str,
        name: &Id,
        known: impl IntoIterator<Item = &'a Id>,
    ) {
        let known: Vec<&Id> = known.into_iter().collect();
        if !known.contains(&name) && !self.is_full() {
            self.add(at, no_such(what, name, known));
        }
    }

    /// The same for each name of the list at `at`.
    pub(crate) fn require_known<'a>(
        &mut self,
        at: &str,
        what: &str,
        names: &[Id],
        known: impl IntoIterator<Item = &'a Id> + Clone,
    ) {
        for (index, name) in names.iter().enumerate() {
            self.require_one_of(&format!("{at}/{index}"), what, name, known.clone());
        }
    }
}
