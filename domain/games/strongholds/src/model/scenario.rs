//! The scenario's `rules` section.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::table::one;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// After this round, the player with most buildings wins.
    #[schema(minimum = 1, maximum = 1000)]
    pub rounds: u32,
    /// How many units a hex holds.
    #[schema(minimum = 1, maximum = 100)]
    pub stacking: u32,
    /// The sides of the combat die.
    #[schema(minimum = 2, maximum = 100)]
    pub die: u32,
    /// A defense total that is higher by this much removes the attacker.
    #[schema(minimum = 1)]
    pub rout_margin: u32,
    pub terrain: BTreeMap<Id, Terrain>,
    pub buildings: BTreeMap<Id, BuildingType>,
    pub units: BTreeMap<Id, UnitType>,
    /// The players take, in order, those that are for their number.
    pub armies: Vec<Army>,
}

#[derive(Debug, Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Terrain {
    pub impassable: bool,
    /// A unit that enters goes no further.
    pub ends_move: bool,
    pub no_building: bool,
    /// Added to defense rolls made here.
    #[schema(minimum = -100, maximum = 100)]
    pub defense: i32,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BuildingType {
    pub cost: u32,
    /// Resource points a turn.
    #[serde(default)]
    pub yields: u32,
    /// How many a player may have at a time.
    pub limit: Option<u32>,
    /// A player who ends a turn without one is out.
    #[serde(default)]
    pub capital: bool,
    /// Every unit can build it, unless the unit's `cannot_build` says otherwise.
    #[serde(default)]
    pub anyone_builds: bool,
    #[serde(default)]
    pub bonuses: Vec<Bonus>,
    /// The units that only a player who has this building can create.
    pub needed_for: Option<Selection>,
    /// The units that it creates.
    pub recruits: Option<Recruits>,
    /// The units that the capital may place here, and that it creates itself if `cavalry_at_stables` is `production`.
    pub musters: Option<Recruits>,
}

/// One point for each full `per` buildings of the kind, up to `max`.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Bonus {
    pub roll: CombatRoll,
    #[serde(default = "one")]
    #[schema(minimum = 1)]
    pub per: u32,
    pub max: u32,
    /// If `bonus_stacking` is `none`, it is not added to other buildings' bonuses.
    #[serde(default)]
    pub does_not_stack: bool,
    #[serde(default)]
    pub units: Selection,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CombatRoll {
    Attack,
    Defense,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Recruits {
    /// Resource points a unit.
    pub cost: u32,
    /// Units a turn, at each such building.
    #[serde(default = "one")]
    #[schema(minimum = 1, maximum = 100)]
    pub per_turn: u32,
    #[serde(default)]
    pub units: Selection,
}

/// The units that match something in each list given. With no list, all units.
#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    pub kinds: Vec<Id>,
    pub races: Vec<Id>,
    pub traits: Vec<Id>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct UnitType {
    pub race: Id,
    /// Hexes a turn.
    #[serde(rename = "move")]
    #[schema(maximum = 100)]
    pub steps: u32,
    #[schema(minimum = -100, maximum = 100)]
    pub attack: i32,
    #[schema(minimum = -100, maximum = 100)]
    pub defense: i32,
    /// Any words, such as `armor`, by which buildings pick out units.
    #[serde(default)]
    pub traits: Vec<Id>,
    /// The buildings that a player must have to create it.
    #[serde(default)]
    pub needs: Vec<Id>,
    #[serde(default)]
    pub builds: Vec<Id>,
    #[serde(default)]
    pub builds_all: bool,
    #[serde(default)]
    pub cannot_build: Vec<Id>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Army {
    /// The numbers of players with which it is used. Left out, any.
    #[serde(default)]
    pub players: Vec<u32>,
    pub race: Id,
    /// Resource points on top of the track's start, to make up for its place and its turn.
    #[serde(default)]
    #[schema(maximum = 1000)]
    pub extra_rp: u32,
    /// For each kind of building or unit, the hex of each tile that the army starts with.
    pub tiles: BTreeMap<Id, Vec<AreaId>>,
}

impl Rules {
    /// The armies of a game for this many, each with its place in the list.
    pub fn armies_for(&self, players: usize) -> impl Iterator<Item = (usize, &Army)> {
        let is_used = move |army: &Army| army.players.is_empty() || army.players.contains(&(players as u32));
        self.armies.iter().enumerate().filter(move |(_, army)| is_used(army)).take(players)
    }
}

impl Bonus {
    /// Its value to a player who has this many of the building.
    pub fn with(&self, buildings: u32) -> u32 {
        (buildings / self.per).min(self.max)
    }
}

impl CombatRoll {
    pub fn name(self) -> &'static str {
        if self == CombatRoll::Attack { "Attack" } else { "Defense" }
    }
}

impl Selection {
    pub fn includes(&self, kind: &Id, unit: &UnitType) -> bool {
        (self.kinds.is_empty() || self.kinds.contains(kind))
            && (self.races.is_empty() || self.races.contains(&unit.race))
            && (self.traits.is_empty() || self.traits.iter().any(|word| unit.traits.contains(word)))
    }
}

impl UnitType {
    /// SH-4, SH-20.
    pub fn can_build(&self, kind: &Id, building: &BuildingType) -> bool {
        !self.cannot_build.contains(kind) && (self.builds_all || building.anyone_builds || self.builds.contains(kind))
    }
}
