//! What a player may lay down in standing orders.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;

use super::{Combat, CombatKind};

/// What is left out stays as it was.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Orders {
    /// The yellow card for a town. `usual`: the highest of the defence hand, or else the lowest of the attack hand.
    pub defend: Option<CardChoice>,
    /// The influence for a town, or as much of it as is left. At first 0.
    pub defend_influence: Option<u32>,
    /// The yellow card for a Big Battle or Naval Engagement. At first `usual`.
    pub commit: Option<CardChoice>,
    /// The influence for a Big Battle or Naval Engagement. At first 0.
    pub commit_influence: Option<u32>,
    /// Whether to seal an Engineer in each pile, under the reading `face_down`. At first no.
    pub seal_engineer: Option<bool>,
    /// Whether to seal a Sign of God in each pile, under the reading `in_pile`. At first no.
    pub seal_sign_of_god: Option<bool>,
    /// Whether to seal a Retreat in each pile, under the reading `in_pile`. At first no.
    pub seal_retreat: Option<bool>,
    /// Whether to answer a face-up Engineer with your own. At first `yes`.
    pub counter_engineer: Option<Answer>,
    /// Whether to help in the combats of others, as you have set down with `pledge`. At first `yes`.
    pub ally: Option<Answer>,
    /// Whether to play Sign of God when losing within `sign_margin`. At first `yes`.
    pub sign_of_god: Option<Answer>,
    /// The widest loss that is worth a Sign of God. At first 3, or any loss under the reading `in_pile`.
    pub sign_margin: Option<u32>,
    /// Whether to play Retreat, saving the highest card. At first `yes`.
    pub retreat: Option<Answer>,
    /// `usual`: discard the lowest cards, and keep the lowest yellow card that is left as the defence hand.
    pub arrange: Option<Arranging>,
}

choices! {
    CardChoice: Usual, Highest, Lowest, Ask;
    Answer: Yes, No, Ask;
    Arranging: Usual, Ask;
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Leaning {
    For,
    Against,
}

/// Influence promised, in secret, for or against a principal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Pledge {
    pub leaning: Leaning,
    pub player: SeatId,
    pub influence: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub town: Option<AreaId>,
}

/// Orders for a town come before those against an opponent, and those before the general ones.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StandingOrders {
    general: Orders,
    towns: BTreeMap<AreaId, Orders>,
    opponents: BTreeMap<SeatId, Orders>,
}

impl StandingOrders {
    pub(crate) fn general(&self) -> &Orders {
        &self.general
    }

    pub(crate) fn lines(&self, names: &Names) -> Vec<String> {
        let towns = self.towns.iter().map(|(town, orders)| (format!("at {}", names.area(town)), orders));
        let opponents = self.opponents.iter().map(|(seat, orders)| (format!("against {}", names.seat(seat)), orders));
        Standing::lines([(String::new(), &self.general)].into_iter().chain(towns).chain(opponents))
    }

    pub(crate) fn set(&mut self, town: Option<&AreaId>, against: Option<&SeatId>, clear: bool, orders: &Orders) {
        let slot = match (town, against) {
            (Some(town), _) => self.towns.entry(town.clone()).or_default(),
            (None, Some(opponent)) => self.opponents.entry(opponent.clone()).or_default(),
            (None, None) => &mut self.general,
        };
        *slot = if clear { orders.clone() } else { Standing::overlaid(slot, orders) };
        self.towns.retain(|_, orders| !is_default(orders));
        self.opponents.retain(|_, orders| !is_default(orders));
    }

    /// To an outsider, both principals count as opponents.
    pub(crate) fn in_combat(&self, combat: &Combat, seat: &SeatId) -> Orders {
        let others = [&combat.defender, &combat.attacker].into_iter().filter(|principal| *principal != seat);
        let for_town = combat.town.as_ref().and_then(|town| self.towns.get(town));
        let special = others.filter_map(|other| self.opponents.get(other)).chain(for_town);
        special.fold(self.general.clone(), |orders, special| Standing::overlaid(&orders, special))
    }
}

impl Orders {
    /// The yellow card and the influence for this kind of combat.
    pub(crate) fn for_pile(&self, combat: &Combat) -> (CardChoice, u32) {
        let (card, influence) = match combat.kind {
            CombatKind::Attack => (self.defend, self.defend_influence),
            CombatKind::BigBattle | CombatKind::NavalEngagement => (self.commit, self.commit_influence),
        };
        (card.unwrap_or_default(), influence.unwrap_or(0))
    }
}
