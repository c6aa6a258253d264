//! What is known beyond the table, in public and to each seat, and how each event changes it.

use std::collections::{BTreeMap, BTreeSet};

use ledger_engine::prelude::*;
use ledger_engine::ruleset::Lapses;

use super::{Command, Event, Happening, Pledge, StandingOrders};
use crate::FOREIGN;

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct State {
    /// The faction that each seat plays.
    pub factions: BTreeMap<SeatId, Id>,
    /// Whether the next turn is Peace, without a vote.
    pub truce: bool,
    pub this_turn: Progress,
    pub combat: Option<Combat>,
    /// The last round in which each player's time ran out, unless they have sent an order since.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lapses: Lapses,
}

/// How far the turn has come.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Progress {
    pub voted: BTreeSet<SeatId>,
    pub stance: Option<Stance>,
    pub bought: BTreeSet<SeatId>,
    pub arranged: BTreeSet<SeatId>,
    /// Those who cannot be attacked. It is `null` until the purchases end, and under the reading `attackable`.
    pub protected: Option<Vec<SeatId>>,
    pub tiles_played: u32,
    /// Those who have finished their expansion and attacks.
    pub finished: BTreeSet<SeatId>,
    /// Whether the player whose turn it is has expanded.
    pub expanded: bool,
    /// That player's attacks: each town attacked, and the town that it was last attacked from.
    pub attacks: BTreeMap<AreaId, AreaId>,
    /// How many more they have made, on towns that they had attacked already.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeated_attacks: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    War,
    Peace,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Combat {
    pub kind: CombatKind,
    pub attacker: SeatId,
    /// A seat, or `foreign`.
    pub defender: SeatId,
    pub town: Option<AreaId>,
    /// Whether the attacker shows an Engineer.
    pub engineer: bool,
    pub step: Step,
    /// The principals who have laid a pile, and the outsiders who have answered the appeal.
    pub answered: BTreeSet<SeatId>,
    pub attack: Option<Shown>,
    pub defence: Option<Shown>,
    pub totals: Option<Totals>,
    /// Those who have played a Sign of God.
    pub signs: BTreeSet<SeatId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CombatKind {
    Attack,
    BigBattle,
    NavalEngagement,
}

/// JA-G18: what a combat waits for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Piles,
    Appeal,
    SignOfGod,
    Retreat,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Attack,
    Defence,
}

/// What a principal lays face down. The cards stay in the hand until they are shown, so its size tells nothing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Pile {
    pub cards: Vec<CardId>,
    pub influence: u32,
}

/// An outsider's influence for one side.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Aid {
    pub side: Side,
    pub influence: u32,
}

/// One side of a combat, face up.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Shown {
    pub player: SeatId,
    pub cards: Vec<CardId>,
    pub influence: u32,
    /// The influence that each ally adds.
    pub allies: BTreeMap<SeatId, u32>,
    /// All that is added to this side's die.
    pub strength: Vec<Modifier>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Totals {
    pub attack: i64,
    pub defence: i64,
    /// A tied Big Battle or Naval Engagement has none.
    pub loser: Option<SeatId>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Private {
    pub vote: Option<Stance>,
    /// The defence hand. The other yellow cards are the attack hand.
    #[serde(skip_serializing_if = "is_default")]
    pub defence: Vec<CardId>,
    pub pile: Option<Pile>,
    pub aid: Option<Aid>,
    #[serde(skip_serializing_if = "is_default")]
    pub standing: StandingOrders,
    #[serde(skip_serializing_if = "is_default")]
    pub pledges: Vec<Pledge>,
    /// Orders sent early, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub filed: Vec<Command>,
}

impl State {
    pub(crate) fn apply(&mut self, event: &Event) {
        let now = &mut self.this_turn;
        match event {
            Event::FactionTaken { player, faction, .. } => _ = self.factions.insert(player.clone(), faction.clone()),
            Event::TurnOpened { .. } => *now = Progress::default(),
            Event::Voted { player } => _ = now.voted.insert(player.clone()),
            Event::VotesCounted { stance, .. } => now.stance = Some(*stance),
            Event::TruceKept {} => (now.stance, self.truce) = (Some(Stance::Peace), false),
            Event::Bought { player, .. } => _ = now.bought.insert(player.clone()),
            Event::Arranged { player } => _ = now.arranged.insert(player.clone()),
            Event::ProtectionChanged { players } => now.protected.clone_from(players),
            Event::TilePlayed { event, .. } => {
                now.tiles_played = now.tiles_played.saturating_add(1);
                self.truce |= *event == Some(Happening::Truce);
            }
            Event::Expanded { .. } => now.expanded = true,
            Event::TurnEnded { player } => {
                now.finished.insert(player.clone());
                (now.expanded, now.attacks, now.repeated_attacks) = Default::default();
            }
            Event::CombatBegan { kind, attacker, defender, from, town, engineer } => {
                let is_repeated = town.as_ref().is_some_and(|town| now.attacks.contains_key(town));
                now.repeated_attacks = now.repeated_attacks.saturating_add(is_repeated.into());
                now.attacks.extend(town.clone().zip(from.clone()));
                self.combat = Some(Combat {
                    kind: *kind,
                    attacker: attacker.clone(),
                    defender: defender.clone(),
                    town: town.clone(),
                    engineer: *engineer,
                    step: Step::Piles,
                    answered: BTreeSet::new(),
                    attack: None,
                    defence: None,
                    totals: None,
                    signs: BTreeSet::new(),
                });
            }
            Event::CombatEnded { .. } => self.combat = None,
            Event::LapseNoted(lapse) => self.lapses.apply(lapse),
            Event::Answered { .. }
            | Event::PilesShown { .. }
            | Event::TotalsCompared { .. }
            | Event::SignOfGodPlayed { .. }
            | Event::ResultStood {} => self.combat.iter_mut().for_each(|combat| combat.apply(event)),
            Event::TownsClosed { .. }
            | Event::BattleLapsed { .. }
            | Event::TownRose { .. }
            | Event::Intervened { .. }
            | Event::AlliesCalled { .. }
            | Event::Retreated { .. }
            | Event::VoteSealed { .. }
            | Event::DefenceChosen { .. }
            | Event::PileSealed { .. }
            | Event::AidSealed { .. }
            | Event::StandingSet { .. }
            | Event::Pledged { .. }
            | Event::OrdersFiled { .. }
            | Event::FiledOrdersRead { .. } => {}
        }
    }
}

impl Combat {
    fn apply(&mut self, event: &Event) {
        match event {
            Event::Answered { player } => {
                self.answered.insert(player.clone());
                if self.to_lay().is_empty() {
                    self.step = Step::Appeal;
                }
            }
            Event::PilesShown { attack, defence } => {
                (self.attack, self.defence) = (Some(attack.clone()), Some(defence.clone()));
            }
            Event::TotalsCompared { totals } => (self.totals, self.step) = (Some(totals.clone()), Step::SignOfGod),
            Event::SignOfGodPlayed { player } => _ = self.signs.insert(player.clone()),
            Event::ResultStood {} => self.step = Step::Retreat,
            _ => {}
        }
    }

    /// The principals who have yet to lay a pile. Foreigners lay none.
    pub(crate) fn to_lay(&self) -> Vec<SeatId> {
        let principals = [&self.attacker, &self.defender].into_iter();
        principals.filter(|seat| *seat != FOREIGN && !self.answered.contains(*seat)).cloned().collect()
    }

    pub(crate) fn is_principal(&self, seat: &SeatId) -> bool {
        self.attacker == *seat || self.defender == *seat
    }

    pub(crate) fn opponent_of(&self, principal: &SeatId) -> &SeatId {
        if self.attacker == *principal { &self.defender } else { &self.attacker }
    }

    pub(crate) fn loser(&self) -> Option<&SeatId> {
        self.totals.as_ref()?.loser.as_ref()
    }

    /// The cards of a principal's pile, once it is face up.
    pub(crate) fn cards_of(&self, principal: &SeatId) -> &[CardId] {
        let shown = if self.attacker == *principal { &self.attack } else { &self.defence };
        shown.as_ref().map_or(&[], |shown| &shown.cards)
    }
}

impl Private {
    pub(crate) fn apply(all: &mut Privates<Private>, event: &Event) {
        match event {
            Event::TurnOpened { .. } => all.all().for_each(|own| (own.defence, own.filed) = Default::default()),
            Event::VoteSealed { player, stance } => all.of(player).vote = Some(*stance),
            Event::VotesCounted { .. } => all.all().for_each(|own| own.vote = None),
            Event::DefenceChosen { player, cards } => all.of(player).defence.clone_from(cards),
            Event::PileSealed { player, pile } => all.of(player).pile = Some(pile.clone()),
            Event::AidSealed { player, aid } => all.of(player).aid = *aid,
            // JA-G12: a card leaves the defence hand for good, so one that is saved joins the attack hand.
            Event::PilesShown { attack, defence } => all.all().for_each(|own| {
                (own.pile, own.aid) = (None, None);
                own.defence.retain(|card| !attack.cards.contains(card) && !defence.cards.contains(card));
            }),
            Event::StandingSet { player, town, against, clear, orders } => {
                all.of(player).standing.set(town.as_ref(), against.as_ref(), *clear, orders);
            }
            Event::Pledged { player, pledges } => all.of(player).pledges.clone_from(pledges),
            Event::OrdersFiled { player, orders } | Event::FiledOrdersRead { player, left: orders, .. } => {
                all.of(player).filed.clone_from(orders);
            }
            _ => {}
        }
    }
}
