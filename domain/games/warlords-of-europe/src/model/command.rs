//! What a player can order. The doc comments here are what players read as help.

use ledger_engine::prelude::*;
use ledger_engine::table::one;

use super::{Die, Force, Orders, Phase, Unit};

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// At set-up, pick the kingdom that you start in.
    ChooseKingdom { kingdom: Id },
    /// At set-up, list kingdoms from the best down. You get the first that is free when your step comes.
    Prefer { kingdoms: Vec<Id> },
    /// At set-up, put your castle in one fief of your kingdom and a warlord in another.
    PlaceStart { castle: AreaId, warlord: AreaId },
    /// At set-up, divide your army between your two fiefs. Whatever you do not list goes to the castle.
    Deploy {
        #[serde(default, skip_serializing_if = "is_default")]
        units: Vec<Levy>,
    },
    /// In your turn, before you move, play an escape, an absolution or a Papal Disfavour.
    Play {
        card: CardId,
        /// The rival on whom a Disfavour falls, or from whom a warlord escapes.
        target: Option<SeatId>,
    },
    /// Move units into a fief that is not yours. The battle waits for `fight` or `end_turn`.
    Attack(#[schema(inline)] March),
    /// Fight one battle or, with no `fief`, all of them. Any standing order given here holds for these battles only.
    Fight {
        fief: Option<AreaId>,
        /// Conquest cards to play. With no `fief`, they are played in the first battle.
        #[serde(default, skip_serializing_if = "is_default")]
        cards: Vec<CardId>,
        #[serde(flatten)]
        #[schema(inline)]
        orders: Orders,
    },
    /// Buy units for your castles straight after taking a castle. Sent beforehand, it waits for a capture this turn.
    Reinforce {
        #[serde(default, skip_serializing_if = "is_default")]
        units: Vec<Levy>,
    },
    /// After your battles, move units that did not attack to another of your fiefs.
    Reserve(#[schema(inline)] March),
    /// Fight any battles that are left, and end your turn.
    EndTurn {},
    /// Play Taxation cards, or none, and take your income. May be filed early.
    Tax {
        #[serde(default, skip_serializing_if = "is_default")]
        cards: Vec<CardId>,
    },
    /// Pay your mercenaries, buy units and castles, and say where they go. May be filed early.
    Muster(#[schema(inline)] Muster),
    /// Choose your initiative die. Each size above a d8 costs gold or a card. May be filed early.
    Initiative {
        #[serde(default, skip_serializing_if = "is_default")]
        die: Die,
        /// Left out, whatever the cards do not pay for.
        gold: Option<u32>,
        #[serde(default, skip_serializing_if = "is_default")]
        cards: Vec<CardId>,
    },
    /// Buy a Merchant card. May be filed early.
    BuyMerchant {},
    /// Buy no Merchant card this round. May be filed early.
    SkipMerchant {},
    /// Let a warlord whom you hold go home.
    Release {
        /// The player whose warlord it is.
        prisoner: SeatId,
    },
    /// Give gold to another player, as a ransom or for any other reason.
    Give {
        player: SeatId,
        #[schema(minimum = 1)]
        gold: u32,
    },
    /// Leave the game, if you own no castle. Your pieces stay on the map.
    Resign {},
    /// Set standing orders, which make your choices while you are away. Those that you leave out stay as they are.
    Standing {
        /// The one fief for which these orders hold. Left out, they hold everywhere.
        fief: Option<AreaId>,
        /// First forget the orders for this `fief` or, with none, all your standing orders.
        #[serde(default, skip_serializing_if = "is_default")]
        reset: bool,
        #[serde(flatten)]
        #[schema(inline)]
        orders: Orders,
    },
    /// When asked, play cards in defence of a fief, or none.
    Defend {
        #[serde(default, skip_serializing_if = "is_default")]
        cards: Vec<CardId>,
    },
    /// When asked, choose your casualties.
    Lose { units: Force },
    /// When asked, break off the battle.
    Retreat {
        /// A fief from which you entered. Left out, your standing order chooses.
        to: Option<AreaId>,
    },
    /// When asked, fight another round.
    FightOn {},
    /// When asked, choose the castle for a prisoner or a returning warlord.
    ChooseCastle { fief: AreaId },
    /// When asked, pay for the units of the player whose last castle you took, and make them yours.
    Vassalise {},
    /// When asked, take no vassals.
    Spare {},
    /// When asked, pay what a Papal Disfavour demands.
    Obey {},
    /// When asked, leave a Papal Disfavour face up before you.
    Ignore {},
    /// When asked, pick your place in the initiative order.
    ChoosePosition {
        /// 1 is first.
        #[schema(minimum = 1)]
        position: u32,
    },
}

/// Units that move together.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct March {
    pub units: Force,
    pub from: AreaId,
    pub to: AreaId,
    /// The fiefs between. Left out, the shortest way through your own fiefs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub via: Vec<AreaId>,
    /// Units that a warlord picks up in the first fief on the way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub collect: Force,
    /// With no `units`: all there that have not moved, but for these.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all_but: Option<Garrison>,
}

/// Those who stay behind: so many of the cheapest, or these.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum Garrison {
    Cheapest(u32),
    Named(Force),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Muster {
    /// Units to buy or hire.
    #[serde(skip_serializing_if = "is_default")]
    pub units: Vec<Levy>,
    /// Fiefs in which to start a castle.
    #[serde(skip_serializing_if = "is_default")]
    pub start: Vec<AreaId>,
    /// Fiefs whose castle to finish.
    #[serde(skip_serializing_if = "is_default")]
    pub finish: Vec<AreaId>,
    /// Where the spearmen of your whole kingdoms go. The rest go to each kingdom's first fief with room.
    #[serde(skip_serializing_if = "is_default")]
    pub bonus: Vec<Bonus>,
    /// Mercenaries to let go unpaid.
    #[serde(skip_serializing_if = "is_default")]
    pub dismiss: Vec<Levy>,
}

/// Units of one kind in one fief.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Levy {
    #[serde(default = "one")]
    #[schema(minimum = 1, maximum = 1000)]
    pub count: u32,
    pub unit: Unit,
    /// Left out, the castle just taken, or else your home castle.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fief: Option<AreaId>,
}

/// Free spearmen for one fief.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Bonus {
    #[serde(default = "one")]
    #[schema(minimum = 1, maximum = 1000)]
    pub count: u32,
    pub fief: AreaId,
}

impl Command {
    /// The phase that the command waits for, if it may be filed early.
    pub fn filed_for(&self) -> Option<Phase> {
        match self {
            Command::ChooseKingdom { .. } | Command::Prefer { .. } => Some(Phase::Kingdoms),
            Command::PlaceStart { .. } => Some(Phase::Castles),
            Command::Deploy { .. } => Some(Phase::Deployment),
            Command::Reinforce { .. } => Some(Phase::Battles),
            Command::Tax { .. } => Some(Phase::Income),
            Command::Muster(_) => Some(Phase::Buying),
            Command::Initiative { .. } => Some(Phase::Initiative),
            Command::BuyMerchant {} | Command::SkipMerchant {} => Some(Phase::Merchant),
            _ => None,
        }
    }
}

impl March {
    pub fn new(units: Force, from: &AreaId, to: &AreaId) -> March {
        March { units, from: from.clone(), to: to.clone(), via: Vec::new(), collect: Force::default(), all_but: None }
    }
}

impl Levy {
    pub fn new(count: u32, unit: Unit, fief: &AreaId) -> Levy {
        Levy { count, unit, fief: Some(fief.clone()) }
    }

    pub fn force(&self) -> Force {
        Force::of(self.unit, self.count)
    }

    pub fn total(levies: &[Levy]) -> Force {
        levies.iter().map(|levy| (levy.unit, levy.count)).collect()
    }
}
