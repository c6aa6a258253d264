//! The scenario's `rules` section.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;

use super::{Die, Force, Unit};

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Rules {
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
pub struct StartRules {
    /// The regions of the map in which a player may start.
    pub kingdoms: Vec<Id>,
    /// Short names for those kingdoms, such as `A = "Britain"`.
    #[serde(default)]
    pub short_names: BTreeMap<Id, Id>,
    /// What each player starts with, beside a castle.
    pub army: Force,
    /// Wait for each player to pick a place in the first initiative order. Otherwise the highest roll goes first.
    #[serde(default)]
    pub ask_positions: bool,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct UnitTable {
    spearman: UnitRules,
    swordsman: UnitRules,
    archer: UnitRules,
    knight: UnitRules,
    warlord: UnitRules,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct UnitRules {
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
pub struct BattleRules {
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
pub struct Terrain {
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
pub struct Prices {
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
pub struct Rewards {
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
}
