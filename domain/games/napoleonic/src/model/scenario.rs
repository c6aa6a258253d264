//! The scenario's `rules` section.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;

/// The `region`s of the map that make up each section. A hex with none is in the centre.
pub(crate) const WEST: &[&str] = &["west", "west_and_centre"];
pub(crate) const CENTRE: &[&str] = &["centre", "west_and_centre", "centre_and_east"];
pub(crate) const EAST: &[&str] = &["east", "centre_and_east"];

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// How many banners win.
    #[schema(minimum = 1)]
    pub banners: u32,
    /// The last turn, counting each player's singly.
    #[schema(minimum = 1, maximum = 2000)]
    pub turns: u32,
    /// A unit next to this many friends is bold.
    #[schema(minimum = 1)]
    pub friends_for_bold: u32,
    /// Lore gained at the end of each own turn.
    pub lore_income: u32,
    /// The lore that buys a tactical card.
    pub tactic_price: u32,
    /// The limit of the tactical hand is this, plus the army general's level.
    #[schema(maximum = 100)]
    pub tactical_hand: u32,
    pub council: CouncilRules,
    /// The historical generals whom a council may name.
    #[serde(default)]
    pub leaders: BTreeMap<Id, Leader>,
    pub terrain: BTreeMap<Id, Terrain>,
    /// What each card of the `command` deck does.
    pub command_cards: BTreeMap<CardId, CommandCard>,
    /// What each card of the `tactical` deck does.
    pub tactical_cards: BTreeMap<CardId, TacticalCard>,
    /// The army cards.
    pub units: BTreeMap<Id, ArmyCard>,
    /// Two. The first is the first player's, and moves first.
    pub armies: Vec<Army>,
}

/// Each list has a value for each level, from 1.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CouncilRules {
    /// The most levels in a council.
    #[schema(minimum = 1)]
    pub levels: u32,
    /// The most PV in a council.
    pub points: u32,
    pub army_points: Vec<u32>,
    pub branch_points: Vec<u32>,
    /// The command hand, by the army general's level.
    pub command_hand: Vec<u32>,
    /// The extra lore for a tactical card whose branch has no general.
    pub empty_post_surcharge: u32,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Leader {
    pub post: CouncilPost,
    #[schema(minimum = 1)]
    pub level: u32,
    pub points: u32,
    /// Added to the command hand.
    #[serde(default)]
    #[schema(maximum = 100)]
    pub command_cards: u32,
    /// Added to the lore income.
    #[serde(default)]
    pub lore_income: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Post)]
pub enum CouncilPost {
    Army,
    Cavalry,
    Infantry,
    Artillery,
}

#[derive(Debug, Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Terrain {
    pub impassable: bool,
    /// A unit that enters takes no further step that turn, unless it retreats.
    pub ends_move: bool,
    pub blocks_sight: bool,
    /// The most base dice in a roll into or out of it.
    #[schema(minimum = 1)]
    pub max_dice: Option<u32>,
}

#[derive(Debug, Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CommandCard {
    pub section: Section,
    /// The most units that it orders.
    pub units: u32,
}

/// As its player sees the board.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Left,
    Centre,
    Right,
    #[default]
    Any,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TacticalCard {
    pub arm: Arm,
    pub effect: Effect,
    /// In lore, for each level of that arm's general.
    pub cost: Vec<u32>,
    /// The dice added, or the further flags ignored, for each level.
    pub strength: Vec<u32>,
}

/// `dice` adds to a unit's first attack. `stand_firm` makes an attacked unit bold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Dice,
    StandFirm,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ArmyCard {
    pub arm: Arm,
    /// For artillery, and only for artillery.
    pub guns: Option<Guns>,
    /// The face of the die that hits it.
    pub banner: Id,
    #[schema(minimum = 1, maximum = 50)]
    pub dice: u32,
    #[schema(minimum = 1, maximum = 1000)]
    pub figures: u32,
    /// Hexes a turn.
    #[serde(rename = "move")]
    #[schema(maximum = 100)]
    pub steps: u32,
    #[schema(minimum = 1, maximum = 100)]
    pub range: u32,
    /// Its shields are flags, and it fires as well after moving.
    #[serde(default)]
    pub light: bool,
    /// What its shields always count as.
    pub shields: Option<Shield>,
    /// Added when it charges.
    #[serde(default)]
    #[schema(maximum = 50)]
    pub charge_dice: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Arm {
    Infantry,
    Cavalry,
    Artillery,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Guns {
    Light,
    Medium,
    Heavy,
    Mounted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shield {
    Hit,
    Flag,
    Miss,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Army {
    pub edge: Edge,
    /// For each army card, the hex of each such unit.
    pub units: BTreeMap<Id, Vec<AreaId>>,
}

/// The edge of the board towards which an army retreats.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Edge {
    #[default]
    South,
    North,
}

impl CouncilPost {
    pub const ALL: [CouncilPost; 4] =
        [CouncilPost::Army, CouncilPost::Cavalry, CouncilPost::Infantry, CouncilPost::Artillery];

    pub fn name(self) -> &'static str {
        match self {
            CouncilPost::Army => "army",
            CouncilPost::Cavalry => "cavalry",
            CouncilPost::Infantry => "infantry",
            CouncilPost::Artillery => "artillery",
        }
    }
}

impl Arm {
    pub fn post(self) -> CouncilPost {
        match self {
            Arm::Infantry => CouncilPost::Infantry,
            Arm::Cavalry => CouncilPost::Cavalry,
            Arm::Artillery => CouncilPost::Artillery,
        }
    }
}

impl CouncilRules {
    /// The PV of each level of a post.
    pub fn prices(&self, post: CouncilPost) -> &[u32] {
        if post == CouncilPost::Army { &self.army_points } else { &self.branch_points }
    }
}

/// The value for a level, from a list that starts at level 1.
pub(crate) fn at_level(values: &[u32], level: u32) -> u32 {
    level.checked_sub(1).and_then(|index| values.get(index as usize)).copied().unwrap_or(0)
}
