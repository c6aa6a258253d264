//! The places where the rule text can be read in two ways.

use ledger_engine::prelude::*;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Readings {
    /// A light unit's shields when it fights back against cavalry. `miss`: like all infantry's. `flag`: as always.
    pub light_fight_back: LightFightBack,
    /// Mounted artillery's shields. `miss_if_moved`: they are flags if it has not moved. `always_miss`.
    pub mounted_artillery_shields: MountedShields,
    /// `yes`: a pursuit's bonus attack can be a charge like any other. `no`: not on a unit already attacked this turn.
    pub charge_in_pursuit: ChargeInPursuit,
    /// When two units that have met in melee can charge each other again. `after_break`: once two turns have passed
    /// without a melee between them. `never`.
    pub charge_renewal: ChargeRenewal,
    /// Whether limbered heavy artillery fights back: `no` or `yes`.
    pub limbered_fight_back: LimberedFightBack,
    /// `by_level`: a tactical card is cheaper under a better general. `flat`: every level pays the level 1 cost.
    pub tactic_cost: TacticCost,
    /// Whose level sets the limit of the tactical hand: the `army_general`'s, or the `highest_level` in the council.
    #[serde(default = "TacticalHand::unrecorded")]
    pub tactical_hand: TacticalHand,
}

choices! {
    LightFightBack: Miss, Flag;
    MountedShields: MissIfMoved, AlwaysMiss;
    ChargeInPursuit: Yes, No;
    ChargeRenewal: AfterBreak, Never;
    LimberedFightBack: No, Yes;
    TacticCost: ByLevel, Flat;
    TacticalHand: ArmyGeneral, HighestLevel;
}

impl TacticalHand {
    /// The reading of a campaign whose record does not have this option.
    fn unrecorded() -> TacticalHand {
        TacticalHand::HighestLevel
    }
}
