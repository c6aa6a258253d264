//! JA-32: the rules that groups read in more than one way. Each default follows the published interpretations.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::Waits;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Readings {
    /// JA-5. `when_blocked`: a player expands by sea only if none of their towns has a road to a free town.
    /// `port_blocked`: only the port of departure need be blocked. `any_time`: there is no condition.
    pub sea_expansion: SeaExpansion,
    /// JA-6. `unlimited`: in War a player attacks for as long as their cards last. `once_per_town`: each town launches
    /// one attack in a turn, and is attacked once by each player.
    #[serde(default = "Attacks::unrecorded")]
    pub attacks: Attacks,
    /// JA-7. `split`: only the attack hand attacks. `single`: any yellow card may attack.
    pub hands: Hands,
    /// JA-10. `immune`: a player with no yellow card cannot be attacked. `attackable`: the town defends without one.
    pub no_yellow_defender: NoYellowDefender,
    /// JA-11, JA-12. `three_each`: anyone adds at most 3 influence. `three_allied_total`: each side's allies add 3
    /// between them, counted in player order. `five_principal`: the attacker and the defender may add 5.
    pub influence_cap: InfluenceCap,
    /// JA-16. `face_up`: the attacker shows an Engineer, and the defender may answer it. `face_down`: it is sealed in
    /// the pile, so the defender must seal one unprompted.
    pub engineer: Engineer,
    /// JA-18. `after_result`: Sign of God and Retreat are played from the hand once the dice are rolled. `in_pile`:
    /// they work only if sealed in the pile, and are discarded even if unused.
    pub reaction_timing: ReactionTiming,
    /// JA-27, with three or four players. `closed_only`: only provinces with a closed town score nothing. `all_five`:
    /// Flanders scores nothing with four players either.
    pub barred_provinces: BarredProvinces,
    /// JA-28. `removed`: a played tile leaves the game. `recycled`: played tiles are shuffled back when none is left.
    pub event_tiles: EventTiles,
    /// `by_round`: one lapse covers a player for the rest of the turn. `by_step`: the game waits for them at each step.
    #[serde(default = "Waits::unrecorded")]
    pub waits: Waits,
}

choices! {
    SeaExpansion: WhenBlocked, PortBlocked, AnyTime;
    Attacks: Unlimited, OncePerTown;
    Hands: Split, Single;
    NoYellowDefender: Immune, Attackable;
    InfluenceCap: ThreeEach, ThreeAlliedTotal, FivePrincipal;
    Engineer: FaceUp, FaceDown;
    ReactionTiming: AfterResult, InPile;
    BarredProvinces: ClosedOnly, AllFive;
    EventTiles: Removed, Recycled;
}

impl Attacks {
    /// The reading of a campaign whose record does not have this option.
    fn unrecorded() -> Attacks {
        Attacks::OncePerTown
    }
}
