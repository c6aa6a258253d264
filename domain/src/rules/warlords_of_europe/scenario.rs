//! The scenario's `rules` section, and what a scenario needs for the game to be playable.

use std::collections::BTreeMap;

use serde::Deserialize;
use utoipa::ToSchema;

use super::board::GOLD;
use super::cards::{self, Effect};
use super::units::{Die, Force, Unit};
use crate::Id;
use crate::input::hint::no_such;
use crate::input::{Faults, escape_pointer as key};
use crate::table::{CardSpec, Map, Scenario};

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rules {
    /// If nobody has won by this round's victory check, the player with most castles does.
    #[schema(minimum = 1, maximum = 1000)]
    pub last_round: u32,
    pub start: StartRules,
    pub units: UnitTable,
    pub battle: BattleRules,
    /// Each terrain that the map uses.
    pub terrain: BTreeMap<Id, Terrain>,
    pub prices: Prices,
    pub rewards: Rewards,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StartRules {
    /// The regions of the map in which a player may start.
    pub kingdoms: Vec<Id>,
    /// What each player starts with, beside a castle.
    pub army: Force,
    /// Wait for each player to pick a place in the first initiative order. Otherwise the highest roll goes first.
    #[serde(default)]
    pub ask_positions: bool,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct UnitTable {
    spearman: UnitRules,
    swordsman: UnitRules,
    archer: UnitRules,
    knight: UnitRules,
    warlord: UnitRules,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct UnitRules {
    /// The lowest face that hits.
    #[schema(minimum = 1, maximum = 8)]
    pub hits_on: u32,
    #[schema(minimum = 1, maximum = 1000)]
    pub price: u32,
    /// How many counters each player has. Left out, there is no limit.
    #[serde(default)]
    pub mix: Option<u32>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BattleRules {
    pub attack_die: Die,
    pub unfinished_castle_die: Die,
    pub finished_castle_die: Die,
    #[schema(minimum = 1, maximum = 12)]
    pub peasants_hit_on: u32,
    #[schema(minimum = 1, maximum = 8)]
    pub archers_attacking_castle_hit_on: u32,
    #[schema(minimum = 1, maximum = 8)]
    pub archers_defending_castle_hit_on: u32,
}

#[derive(Debug, Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Terrain {
    /// Both the gold that such a fief pays, and the peasants who defend it.
    #[schema(maximum = 100)]
    pub cities: u32,
    pub defence_die: Die,
    /// The most soldiers that it holds without a castle. Left out, there is no limit.
    #[serde(default)]
    #[schema(minimum = 1)]
    pub limit: Option<u32>,
}

/// In gold.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Prices {
    pub start_castle: u32,
    pub finish_castle: u32,
    /// What a mercenary costs above the regular unit.
    #[schema(maximum = 1000)]
    pub mercenary_premium: u32,
    /// For each size by which the initiative die grows.
    pub larger_die: u32,
    pub merchant_card: u32,
}

/// In gold, but for the spearmen.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rewards {
    pub castle_taken: u32,
    pub last_castle_taken: u32,
    /// For a finished castle in a kingdom that is wholly owned.
    pub whole_kingdom: u32,
    /// For any castle in a kingdom where its owner has most fiefs.
    pub most_of_kingdom: u32,
    /// For each kingdom that is wholly owned.
    #[schema(maximum = 100)]
    pub bonus_spearmen: u32,
}

impl Rules {
    pub fn unit(&self, unit: Unit) -> &UnitRules {
        match unit {
            Unit::Spearman | Unit::MercenarySpearman => &self.units.spearman,
            Unit::Swordsman | Unit::MercenarySwordsman => &self.units.swordsman,
            Unit::Archer | Unit::MercenaryArcher => &self.units.archer,
            Unit::Knight | Unit::MercenaryKnight => &self.units.knight,
            Unit::Warlord => &self.units.warlord,
        }
    }

    /// WE-49: a mercenary costs more than the regular unit.
    pub fn price(&self, unit: Unit) -> i64 {
        i64::from(self.unit(unit).price + if unit.is_mercenary() { self.prices.mercenary_premium } else { 0 })
    }

    pub fn cost(&self, force: Force) -> i64 {
        force.iter().map(|(unit, count)| self.price(unit) * i64::from(count)).sum()
    }

    pub(super) fn check(&self, scenario: &Scenario, players: usize, faults: &mut Faults) {
        let map = Map::new(&scenario.map);
        self.check_map(&map, faults);
        self.check_start(&map, players, faults);
        let has_gold = scenario.tracks.get(GOLD).is_some_and(|gold| !gold.shared && gold.min == Some(0));
        faults.require(has_gold, "/tracks/gold", "give a track `gold` with `min` 0 that is not `shared`");
        for deck in cards::DECKS {
            faults.require(
                scenario.decks.contains_key(deck),
                format!("/decks/{deck}"),
                format!("give a deck `{deck}`"),
            );
        }
        for (id, deck) in &scenario.decks {
            for (index, card) in deck.cards.iter().enumerate() {
                self.check_card(card, &format!("/decks/{}/cards/{index}/attributes", key(id)), faults);
            }
        }
    }

    fn check_map(&self, map: &Map, faults: &mut Faults) {
        faults.require(!map.is_empty(), "/map", "give a map of fiefs, each with a `terrain` and a `region`");
        for (id, fief) in map.areas() {
            let at = format!("/map/areas/{}", key(id));
            faults.require(fief.region.is_some(), format!("{at}/region"), "give the fief's kingdom as its `region`");
            match &fief.terrain {
                Some(terrain) => self.check_terrain(terrain, format!("{at}/terrain"), faults),
                None => faults.add(format!("{at}/terrain"), "give the fief a `terrain` from `rules.terrain`"),
            }
        }
    }

    fn check_terrain(&self, terrain: &str, at: String, faults: &mut Faults) {
        if !self.terrain.contains_key(terrain) {
            faults.add(at, no_such("terrain", terrain, self.terrain.keys()));
        }
    }

    fn check_start(&self, map: &Map, players: usize, faults: &mut Faults) {
        let StartRules { kingdoms, army, .. } = &self.start;
        for (index, kingdom) in kingdoms.iter().enumerate() {
            let at = format!("/rules/start/kingdoms/{index}");
            let fiefs = map.areas().values().filter(|fief| fief.region.as_ref() == Some(kingdom)).count();
            faults.require(fiefs >= 2, &at, format!("a start needs 2 fiefs of `region` {kingdom}, which has {fiefs}"));
            faults.require(!kingdoms[..index].contains(kingdom), &at, format!("{kingdom} is listed twice"));
        }
        let detail = format!("{players} players need {players} kingdoms to start in");
        faults.require(kingdoms.len() >= players, "/rules/start/kingdoms", detail);
        let fits = army.warlord >= 1 && (2..=1000).contains(&army.total());
        faults.require(fits, "/rules/start/army", "give 2 to 1000 units, with at least one warlord");
    }

    fn check_card(&self, card: &CardSpec, at: &str, faults: &mut Faults) {
        let Some(name) = card.attributes.get("effect").map(ToString::to_string) else { return };
        match Effect::named(&name) {
            None => faults.add(format!("{at}/effect"), no_such("effect", &name, Effect::ALL.map(|(name, _)| name))),
            Some(effect @ (Effect::Immediately | Effect::Disfavour | Effect::Taxation)) => {
                let least = if effect == Effect::Immediately { -1000 } else { 0 };
                let gold = card.attributes.get("gold").and_then(|gold| gold.number());
                let fits = gold.is_some_and(|gold| (least..=1000).contains(&gold));
                faults.require(fits, format!("{at}/gold"), format!("give `gold`, a whole number from {least} to 1000"));
            }
            Some(_) => {}
        }
        if let Some(terrain) = card.attributes.get("per") {
            self.check_terrain(&terrain.to_string(), format!("{at}/per"), faults);
        }
    }
}
