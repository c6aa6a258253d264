//! Finds what would keep a scenario from being played.

use std::collections::{BTreeMap, BTreeSet};

use ledger_engine::prelude::*;
use ledger_engine::ruleset::hexes::{check_counter, check_grid, check_kind};
use ledger_engine::schema::escape_pointer as key;

use super::recruiting::NOTHING;
use crate::RP;
use crate::model::{Army, BuildingType, Rules, Selection};

/// Tiles that all the armies start with.
const MAX_TILES: usize = 2000;

pub(crate) fn scenario(scenario: &Scenario, rules: &Rules, seats: &[SeatId], faults: &mut Faults) {
    check_grid(scenario, rules.terrain.keys(), faults);
    check_counter(scenario, RP, "resource points", faults);
    check_units(rules, faults);
    for (kind, building) in &rules.buildings {
        check_building(rules, kind, building, faults);
    }
    let capitals = rules.buildings.values().filter(|building| building.capital).count();
    faults.require(capitals == 1, "/rules/buildings", "exactly one building must have `capital = true`");

    let armies = rules.armies_for(seats.len()).count();
    let detail = format!("there are {armies} armies for {} players; add one for each", seats.len());
    faults.require(armies == seats.len(), "/rules/armies", detail);
    let tiles: usize = rules.armies.iter().flat_map(|army| army.tiles.values()).map(Vec::len).sum();
    let detail = format!("the armies start with at most {MAX_TILES} tiles in all, and these have {tiles}");
    faults.require(tiles <= MAX_TILES, "/rules/armies", detail);
    let mut deployment =
        Deployment { map: Map::new(&scenario.map), rules, buildings: BTreeSet::new(), units: BTreeMap::new() };
    for (index, army) in rules.armies_for(seats.len()) {
        deployment.check_army(index, army, faults);
    }
}

fn check_units(rules: &Rules, faults: &mut Faults) {
    for (kind, unit) in &rules.units {
        let at = format!("/rules/units/{}", key(kind));
        check_kind(kind, &at, faults);
        faults.require(fold(kind) != NOTHING, &at, "`none` cancels a standing order; give the unit another name");
        let detail = format!("`{kind}` is also a building, and a tile is one or the other (SH-1); rename it");
        faults.require(!rules.buildings.contains_key(kind), &at, detail);
        for (field, kinds) in [("needs", &unit.needs), ("builds", &unit.builds), ("cannot_build", &unit.cannot_build)] {
            faults.require_known(&format!("{at}/{field}"), "building", kinds, rules.buildings.keys());
        }
    }
}

fn check_building(rules: &Rules, kind: &Id, building: &BuildingType, faults: &mut Faults) {
    let at = format!("/rules/buildings/{}", key(kind));
    check_kind(kind, &at, faults);
    let is_single = !building.capital || building.limit == Some(1);
    faults.require(is_single, format!("{at}/limit"), "a player has one capital (SH-24); give `limit = 1`");
    let bonuses = building.bonuses.iter().enumerate().map(|(index, it)| (format!("bonuses/{index}/units"), &it.units));
    let selections = bonuses
        .chain(building.needed_for.iter().map(|units| ("needed_for".into(), units)))
        .chain(building.recruits.iter().map(|terms| ("recruits/units".into(), &terms.units)))
        .chain(building.musters.iter().map(|terms| ("musters/units".into(), &terms.units)));
    for (field, Selection { kinds, races: named, traits }) in selections {
        let known_traits: BTreeSet<&Id> = rules.units.values().flat_map(|unit| &unit.traits).collect();
        faults.require_known(&format!("{at}/{field}/kinds"), "unit", kinds, rules.units.keys());
        faults.require_known(&format!("{at}/{field}/races"), "race", named, races(rules));
        faults.require_known(&format!("{at}/{field}/traits"), "trait", traits, known_traits);
    }
}

fn races(rules: &Rules) -> BTreeSet<&Id> {
    rules.units.values().map(|unit| &unit.race).collect()
}

/// The map, filling up with the armies' first tiles.
struct Deployment<'a> {
    map: Map,
    rules: &'a Rules,
    buildings: BTreeSet<&'a AreaId>,
    /// The army of each unit in a hex.
    units: BTreeMap<&'a AreaId, Vec<usize>>,
}

impl<'a> Deployment<'a> {
    fn check_army(&mut self, index: usize, army: &'a Army, faults: &mut Faults) {
        let (rules, at) = (self.rules, format!("/rules/armies/{index}"));
        faults.require_one_of(&format!("{at}/race"), "race", &army.race, races(rules));
        for (kind, hexes) in &army.tiles {
            let at = format!("{at}/tiles/{}", key(kind));
            faults.require_one_of(&at, "unit or building", kind, rules.units.keys().chain(rules.buildings.keys()));
            let is_foreign = rules.units.get(kind).is_some_and(|unit| unit.race != army.race);
            faults.require(!is_foreign, &at, format!("{kind} are not of the race `{}`", army.race));
            if let Some(limit) = rules.buildings.get(kind).and_then(|building| building.limit) {
                faults.require(hexes.len() <= limit as usize, &at, format!("a player has at most {limit} of these"));
            }
            for (tile, hex) in hexes.iter().enumerate() {
                if let Err(detail) = self.take(index, kind, hex) {
                    faults.add(format!("{at}/{tile}"), detail);
                }
            }
        }
        let is_capital = |kind| rules.buildings.get(kind).is_some_and(|building| building.capital);
        let has_capital = army.tiles.iter().any(|(kind, hexes)| is_capital(kind) && !hexes.is_empty());
        faults.require(has_capital, format!("{at}/tiles"), "an army without its capital is out at once; give it one");
    }

    /// SH-G3, SH-G6.
    fn take(&mut self, army: usize, kind: &Id, hex: &'a AreaId) -> Result<(), String> {
        let terrain = self.map.area(hex).map_err(|error| error.detail.clone())?.terrain.as_ref();
        let terrain = terrain.and_then(|name| self.rules.terrain.get(name));
        if terrain.is_some_and(|terrain| terrain.impassable) {
            return Err(format!("{hex} cannot be entered; choose another hex"));
        }
        if terrain.is_some_and(|terrain| terrain.no_building) && self.rules.buildings.contains_key(kind) {
            return Err(format!("nothing is built at {hex}; choose another hex"));
        }
        let fits = if self.rules.buildings.contains_key(kind) {
            self.buildings.insert(hex)
        } else {
            let stack = self.units.entry(hex).or_default();
            stack.push(army);
            stack.len() <= self.rules.stacking as usize && stack[0] == army
        };
        if fits {
            Ok(())
        } else {
            Err(format!("a hex holds one building, and {} units of one army; {hex} has more", self.rules.stacking))
        }
    }
}
