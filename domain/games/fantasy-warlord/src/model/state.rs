//! What the campaign remembers beyond the table, and how each event changes it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::Lapses;

use super::{
    Battle, Event, EventCard, Force, Harm, LAST_MAINLAND_SLOT, Levy, Orders, Party, Play, Posting, Purchase, Tactic,
};

choices! {
    Season: Winter, Spring, EarlySummer, LateSummer, Fall;
    Step: Entries, Cards, Events, Vote, Discovery, Purchases, Bids, Moves, Raids;
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct State {
    pub year: u32,
    pub season: Season,
    pub step: Step,
    /// Those who have finished their part of the step.
    pub answered: BTreeSet<SeatId>,
    /// The seats that are in play.
    pub players: BTreeMap<SeatId, Player>,
    /// The seats that have left, and not come back.
    pub former: BTreeSet<SeatId>,
    /// How many times anyone has entered the game.
    pub entries: u32,
    /// The non-player armies, oldest first.
    pub hordes: Vec<Horde>,
    /// How many there have ever been.
    pub hordes_raised: u32,
    pub this_year: ThisYear,
    pub this_season: ThisSeason,
    /// The fleets in a storm whose players have yet to answer, in the order in which they are asked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_storms: Vec<Fleet>,
    /// The battle being fought.
    pub battle: Option<Arc<Battle>>,
    /// The field as the last battle left it.
    pub last_battle: Option<Arc<Battle>>,
    /// The last round in which each player's time ran out, unless they have sent an order since.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lapses: Lapses,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Player {
    pub slot: u32,
    /// The year in which he entered.
    pub since: u32,
    /// His place among all who have entered; the lowest has been longest in play.
    pub seniority: u32,
    pub tactics: BTreeSet<Tactic>,
    /// His Vikings' worth in points as spring opened.
    pub vikings: i64,
}

/// A barbarian or bandit army. Its pieces are owned by its `name`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Horde {
    pub name: SeatId,
    /// An outlaw's bandits stay through winter.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outlaws: bool,
    /// Set until it crosses the eastern edge.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gathering: Option<Gathering>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Gathering {
    pub hex: AreaId,
    pub force: Force,
}

/// Ships at sea, and all aboard.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Fleet {
    pub player: SeatId,
    pub sea: AreaId,
    pub party: Party,
    /// What is left of its move. With none, it has not begun one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub voyage: Option<Voyage>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Voyage {
    /// The seas that are yet to be entered.
    pub seas: Vec<AreaId>,
    /// The seas whose storm it has had.
    pub weathered: Vec<AreaId>,
    pub fetch: Option<Cargo>,
    pub land: Option<AreaId>,
}

/// Those who wait on a coast to be loaded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Cargo {
    pub at: AreaId,
    pub party: Party,
}

/// What is forgotten when the next winter opens.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ThisYear {
    /// The slots entered this winter.
    pub entered: Vec<u32>,
    /// The heroes who quest instead of their owners' cards.
    pub quests: BTreeMap<SeatId, PieceId>,
    /// The event cards played, in the order in which they resolve.
    pub plays: Vec<Played>,
    /// How many of them have been resolved.
    pub resolved: u32,
    /// Whether anyone has refused the crusade being voted on.
    pub crusade_refused: bool,
    pub crusade: bool,
    /// Cities that do not grow this winter.
    pub plagued: BTreeSet<AreaId>,
    /// Cities that do not pay this winter.
    pub robbed: BTreeSet<AreaId>,
    pub blockaded: BTreeSet<AreaId>,
    pub income_cuts: BTreeMap<SeatId, i64>,
    /// The list price of the mercenaries that each player has hired.
    pub mercenaries: BTreeMap<SeatId, i64>,
    /// Who took each city that has changed hands.
    pub taken: BTreeMap<AreaId, SeatId>,
    /// Cities that have had a building destroyed.
    pub destroyed: BTreeSet<AreaId>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ThisSeason {
    pub bids: BTreeMap<SeatId, u32>,
    /// Whether there is a storm, for each sea that has been rolled for.
    pub storms: BTreeMap<AreaId, bool>,
    pub moved_leaders: BTreeSet<PieceId>,
    /// The stands and ships that have moved, by owner and by where they stopped.
    pub moved: BTreeMap<SeatId, BTreeMap<AreaId, Force>>,
    /// The heroes who have quested.
    pub quested: BTreeSet<PieceId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Played {
    pub player: SeatId,
    pub card: EventCard,
    pub play: Play,
}

/// An order that waits for the end of winter's purchases.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum WinterOrder {
    Buy(Purchase),
    Militia(Levy),
}

/// One seat's standing orders, and what it has sealed in this step.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Private {
    pub standing: Standing<Orders>,
    pub play: Option<Play>,
    pub purchases: Vec<WinterOrder>,
    /// What the purchases will cost.
    pub committed: i64,
    pub bid: Option<u32>,
    /// The bid for the next season.
    #[serde(default, skip_serializing_if = "is_default")]
    pub early_bid: Option<u32>,
    pub deployment: Vec<Posting>,
}

impl Player {
    pub fn is_mainland(&self) -> bool {
        self.slot <= LAST_MAINLAND_SLOT
    }
}

impl ThisYear {
    /// The card whose vote or choice is awaited.
    pub fn resolving(&self) -> Option<&Played> {
        self.plays.get(self.resolved.checked_sub(1)? as usize)
    }

    pub fn play_of(&self, seat: &str) -> Option<&Played> {
        self.plays.iter().find(|played| played.player == seat)
    }
}

impl State {
    /// The players in play, by slot.
    pub fn by_slot(&self) -> Vec<SeatId> {
        let mut seats: Vec<SeatId> = self.players.keys().cloned().collect();
        seats.sort_by_key(|seat| self.players[seat].slot);
        seats
    }

    /// The seasons, counted from the first winter.
    pub fn round(&self) -> u32 {
        self.year.saturating_sub(1) * (Season::Fall as u32 + 1) + self.season as u32 + 1
    }

    pub fn is_horde(&self, side: &str) -> bool {
        self.hordes.iter().any(|horde| horde.name == side)
    }

    /// FW-48: barbarians have the tactics that their troops need.
    pub fn knows(&self, side: &str, tactic: Tactic) -> bool {
        match self.players.get(side) {
            Some(player) => player.tactics.contains(&tactic),
            None => matches!(tactic, Tactic::Skirmishing | Tactic::Slingers | Tactic::Shieldwall),
        }
    }

    pub fn apply(&mut self, private: &mut Privates<Private>, event: &Event) {
        if let Event::LapseNoted(lapse) = event {
            self.lapses.apply(lapse);
        }
        self.apply_to_players(event);
        self.apply_to_calendar(event);
        self.apply_to_armies(event);
        apply_to_secrets(private, event);
    }

    fn apply_to_players(&mut self, event: &Event) {
        let mut change = |seat: &SeatId, change: &dyn Fn(&mut Player)| _ = self.players.get_mut(seat).map(change);
        match event {
            Event::Promoted { player, slot } => change(player, &|player| player.slot = *slot),
            Event::TacticLearned { player, tactic } => change(player, &|player| _ = player.tactics.insert(*tactic)),
            Event::VikingsCounted { player, points } => change(player, &|player| player.vikings = *points),
            Event::Entered { player, slot } => {
                self.entries = self.entries.saturating_add(1);
                let (since, seniority, tactics) = (self.year, self.entries, BTreeSet::new());
                self.players.insert(player.clone(), Player { slot: *slot, since, seniority, tactics, vikings: 0 });
                self.former.remove(player);
                self.this_year.entered.push(*slot);
            }
            Event::Left { player, .. } => {
                self.players.remove(player);
                self.former.insert(player.clone());
                self.answered.remove(player);
                self.this_year.quests.remove(player);
            }
            _ => {}
        }
    }

    fn apply_to_calendar(&mut self, event: &Event) {
        let (year, season) = (&mut self.this_year, &mut self.this_season);
        match event {
            Event::SeasonBegan { year: number, season: name } => {
                (self.year, self.season, *season) = (*number, *name, ThisSeason::default());
                if *name == Season::Winter {
                    *year = ThisYear::default();
                }
            }
            Event::StepBegan { step } => (self.step, self.answered) = (*step, BTreeSet::new()),
            Event::Answered { player } => _ = self.answered.insert(player.clone()),
            Event::QuestAsked { player, hero } => _ = year.quests.insert(player.clone(), hero.clone()),
            Event::PlaysRevealed { plays } => year.plays.clone_from(plays),
            Event::CardResolved { .. } => year.resolved = year.resolved.saturating_add(1),
            Event::Voted { player, yes } => {
                self.answered.insert(player.clone());
                year.crusade_refused |= !yes;
            }
            Event::CrusadeDecided { formed } => (year.crusade, year.crusade_refused) = (*formed, false),
            Event::CityHarmed { city, harm: Harm::Plague, .. } => _ = year.plagued.insert(city.clone()),
            Event::CityHarmed { city, harm: Harm::Bandits, .. } => _ = year.robbed.insert(city.clone()),
            Event::CityHarmed { city, harm: Harm::Destruction, .. } => _ = year.destroyed.insert(city.clone()),
            Event::IncomeCut { player, dollars } => add(&mut year.income_cuts, player, *dollars),
            Event::Blockaded { castles } => year.blockaded.extend(castles.iter().cloned()),
            Event::Bought { player, mercenary_points: points @ 1.., .. } => add(&mut year.mercenaries, player, *points),
            Event::Captured { player, hex } | Event::CastleFell { player, castle: hex, .. } => {
                year.taken.insert(hex.clone(), player.clone());
            }
            Event::BidsRevealed { bids } => season.bids.clone_from(bids),
            Event::WeatherFound { sea, storm } => _ = season.storms.insert(sea.clone(), *storm),
            Event::Quested { hero, .. } => _ = season.quested.insert(hero.clone()),
            Event::Halted { player, at, party } => {
                season.moved_leaders.extend(party.leaders.iter().cloned());
                let moved = season.moved.entry(player.clone()).or_default().entry(at.clone()).or_default();
                *moved = moved.plus(&party.force);
            }
            _ => {}
        }
    }

    fn apply_to_armies(&mut self, event: &Event) {
        match event {
            Event::HordeRaised { horde, .. } => {
                self.hordes_raised = self.hordes_raised.saturating_add(1);
                self.hordes.push(horde.clone());
            }
            Event::HordeEntered { horde: name, .. } => {
                self.hordes.iter_mut().filter(|horde| horde.name == *name).for_each(|horde| horde.gathering = None);
            }
            Event::HordeGone { horde: name } => self.hordes.retain(|horde| horde.name != *name),
            Event::StormMet { fleet } => self.in_storms.push(fleet.clone()),
            Event::StormFaced { .. } => _ = self.in_storms.drain(..self.in_storms.len().min(1)),
            Event::BattleBegan { hex, from, attacker, defender } => {
                self.battle = Some(Arc::new(Battle::new(hex, from.as_ref(), attacker, defender)));
            }
            Event::BattleEnded { .. } => self.last_battle = self.battle.take(),
            _ => _ = self.battle.as_mut().map(|battle| Arc::make_mut(battle).apply(event)),
        }
    }
}

fn add(sums: &mut BTreeMap<SeatId, i64>, seat: &SeatId, amount: i64) {
    let sum = sums.entry(seat.clone()).or_default();
    *sum = sum.saturating_add(amount);
}

fn apply_to_secrets(private: &mut Privates<Private>, event: &Event) {
    let unseal = |own: &mut Private| {
        *own = Private { standing: std::mem::take(&mut own.standing), early_bid: own.early_bid, ..Private::default() }
    };
    match event {
        Event::StandingSet { player, orders } => {
            private.of(player).standing.set(orders.at.as_deref(), &Orders { at: None, ..orders.clone() });
        }
        Event::PlayFiled { player, play } => private.of(player).play.clone_from(play),
        Event::PurchaseFiled { player, order, cost } => {
            let own = private.of(player);
            own.purchases.push(order.clone());
            own.committed = own.committed.saturating_add(*cost);
        }
        Event::BidFiled { player, bid } => private.of(player).bid = Some(*bid),
        Event::EarlyBidFiled { player, bid } => private.of(player).early_bid = Some(*bid),
        Event::EarlyBidRead { player, bid } => {
            let own = private.of(player);
            (own.bid, own.early_bid) = (*bid, None);
        }
        Event::UnitFiled { player, posting } => private.of(player).deployment.push(posting.clone()),
        Event::Cancelled { player } => unseal(private.of(player)),
        Event::StepBegan { .. } | Event::BattleEnded { .. } => private.all().for_each(unseal),
        _ => {}
    }
}
