//! The places where the rule text can be read in more than one way. The first value of each is the default.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::Waits;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Readings {
    /// FW-24. `one_die`: a bid is 0 to 6. `many_dice`: any whole number from 0.
    pub bid_range: BidRange,
    /// FW-15. `any_home`: each home castle pays whoever holds it. `own_home`: it pays only the player whose home it
    /// is. `every_castle`: all castles pay.
    pub castle_income: CastleIncome,
    /// FW-10. `promote`: the heir takes the leaver's slot, gives up his homeland and brings its pieces to the castle.
    /// `castle_only`: he gains just the castle.
    pub vacant_home: VacantHome,
    /// FW-37. `optional`: any card but a Joker may be discarded. `compulsory`: a card that can be played must be.
    pub event_play: EventPlay,
    /// FW-56. `heavy`: longbowmen are drawn from heavy infantry. `bowmen`: from bowmen.
    pub longbow_base: LongbowBase,
    /// FW-76. `half_dice`: a die against a shieldwall takes twice the stands. `double_hits`: two kills remove one stand.
    pub shieldwall_effect: ShieldwallEffect,
    /// FW-77. Against stakes, cavalry attack as if against heavy infantry (`heavy_column`), as if against a
    /// `shieldwall`, or `both`.
    pub stakes_effect: StakesEffect,
    /// FW-80. Who shoots on the missile table's last row: the `wizard`, the `hero`, or `both`.
    pub missile_hero_row: MissileHeroRow,
    /// FW-87. `cumulative`: the besieger's +1, +2 and +5 add up. `best`: only the largest counts.
    pub siegecraft_stacking: SiegecraftStacking,
    /// FW-82. Whose `pursuit` order chooses between cavalry and foot: the `victor`'s or the `loser`'s.
    pub pursuit_choice: PursuitChoice,
    /// FW-29. `one_hex`: a march that begins in a forest or a swamp goes one hex, unless by road. `entry_only`: only
    /// entering one ends a march.
    #[serde(default = "ForestMove::unrecorded")]
    pub forest_move: ForestMove,
    /// FW-31. `any_two`: a fleet may spend an action on fetching stands from a coast. `one_voyage`: it loads only where
    /// it starts.
    #[serde(default = "ShipActions::unrecorded")]
    pub ship_actions: ShipActions,
    /// FW-14. A fleet that is at sea when fall ends is `lost` with all aboard, or `returns` to a harbour on that sea.
    #[serde(default = "WinterAtSea::unrecorded")]
    pub winter_at_sea: WinterAtSea,
    /// FW-66. Skirmishers who are caught by the front of close-order troops `never_attack` them, or `fight` back.
    #[serde(default = "CaughtSkirmishers::unrecorded")]
    pub caught_skirmishers: CaughtSkirmishers,
    /// `by_round`: the next season's bid may be filed early, and one lapse covers a player for the rest of the season.
    /// `by_step`: the game waits at each step.
    #[serde(default = "Waits::unrecorded")]
    pub waits: Waits,
}

choices! {
    BidRange: OneDie, ManyDice;
    CastleIncome: AnyHome, OwnHome, EveryCastle;
    VacantHome: Promote, CastleOnly;
    EventPlay: Optional, Compulsory;
    LongbowBase: Heavy, Bowmen;
    ShieldwallEffect: HalfDice, DoubleHits;
    StakesEffect: Both, HeavyColumn, Shieldwall;
    MissileHeroRow: Wizard, Hero, Both;
    SiegecraftStacking: Cumulative, Best;
    PursuitChoice: Victor, Loser;
    ForestMove: OneHex, EntryOnly;
    ShipActions: AnyTwo, OneVoyage;
    WinterAtSea: Lost, Returns;
    CaughtSkirmishers: NeverAttack, Fight;
}

impl ForestMove {
    /// The reading of a campaign whose record does not have this option.
    fn unrecorded() -> ForestMove {
        ForestMove::EntryOnly
    }
}

impl ShipActions {
    /// The reading of a campaign whose record does not have this option.
    fn unrecorded() -> ShipActions {
        ShipActions::OneVoyage
    }
}

impl WinterAtSea {
    /// The reading of a campaign whose record does not have this option.
    fn unrecorded() -> WinterAtSea {
        WinterAtSea::Returns
    }
}

impl CaughtSkirmishers {
    /// The reading of a campaign whose record does not have this option.
    fn unrecorded() -> CaughtSkirmishers {
        CaughtSkirmishers::Fight
    }
}
