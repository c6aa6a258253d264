//! What a player may lay down in standing orders.

use ledger_engine::prelude::*;

use super::Kind;

/// The default ranking of wilderness cards, best first.
pub(crate) const RANKS: [&str; 14] = ["A", "K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2", "joker"];

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Orders {
    /// Limits these orders to one hex or sea.
    pub at: Option<AreaId>,
    /// Your bid if time runs out. The default is 0.
    pub bid: Option<u32>,
    /// The stands to lose first. The default is LI, MI, BW, HI, LC, HC.
    pub loss_order: Option<Vec<Kind>>,
    /// In a storm: `beach` (the default), `ride` it out, or `ask` you.
    pub storm: Option<InStorm>,
    /// How many ships ride out a storm while the others beach. The default is 0.
    pub riders: Option<u32>,
    /// The hex to beach on, if it is free.
    pub beach: Option<AreaId>,
    /// When an enemy comes to your castle: `shelter` (the default) or `fight`.
    pub castle: Option<AtCastle>,
    /// Your vote on a crusade if time runs out. The default is no.
    pub crusade: Option<bool>,
    /// Card ranks, best first, for a discovery if time runs out. The default is A, K, Q down to 2, then joker.
    pub discovery: Option<Vec<Id>>,
    /// Dollars offered to barbarians who are about to attack you. The default is 0.
    pub bribe: Option<u32>,
    /// Buildings to turn into MI when a city is attacked. The default is 0.
    pub militia: Option<u32>,
    /// What to do to a city as you take its castle: `spare` (the default), `pillage`, or pillage and `destroy`.
    pub sack: Option<Sack>,
    /// Fight battles by the standing `plan` (the default), or be asked for each turn (`manual`).
    pub battle: Option<InBattle>,
    /// The plan retreats when less than this percentage of your stands is left. The default is 50.
    #[schema(maximum = 100)]
    pub retreat_below: Option<u32>,
    /// The battle turn in which the plan starts to advance. The default is 1 in attack and 12 in defence.
    #[schema(minimum = 1)]
    pub advance_from: Option<u32>,
    /// Whether the plan sends leaders forward. The default is no.
    pub leaders_fight: Option<bool>,
    /// Whether skirmishers evade. The default is yes.
    pub evade: Option<bool>,
    /// What a pursuit kills first: `cavalry` (the default) or `foot`.
    pub pursuit: Option<Quarry>,
}

choices! {
    InStorm: Beach, Ride, Ask;
    AtCastle: Shelter, Fight;
    Sack: Spare, Pillage, Destroy;
    InBattle: Plan, Manual;
    Quarry: Cavalry, Foot;
}

impl Orders {
    /// FW-4: every kind of stand, those named first. Unless named, Vikings follow the player's own MI.
    pub fn losses(&self) -> Vec<Kind> {
        let named = self.loss_order.as_deref().unwrap_or_default();
        let mut order = Vec::new();
        for kind in named.iter().copied().chain(Kind::STANDS) {
            if kind.is_stand() && !order.contains(&kind) {
                order.push(kind);
                order.extend((kind == Kind::MI && !named.contains(&Kind::VK)).then_some(Kind::VK));
            }
        }
        order
    }

    /// Those that are given, as a player would write them.
    pub fn in_words(&self) -> String {
        Standing::in_words(&Orders { at: None, ..self.clone() })
    }

    /// A rank's place in the ranking for a discovery; the lowest is the best.
    pub fn preference(&self, rank: &str) -> usize {
        let mut ranking = self.discovery.iter().flatten().map(Id::as_str).chain(RANKS);
        ranking.position(|named| fold(named) == fold(rank)).unwrap_or(usize::MAX)
    }
}
