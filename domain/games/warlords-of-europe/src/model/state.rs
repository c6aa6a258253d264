//! What the game must remember beyond the table, and how each event changes it.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::Lapses;

use super::{Command, Die, Event, Force, March, Muster, Orders, Outcome, Question, Unit};

/// In the order of play. `positions` also opens the set-up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Kingdoms,
    Castles,
    Deployment,
    Attacks,
    Battles,
    Reserves,
    Pope,
    Income,
    Buying,
    Placing,
    Initiative,
    Positions,
    Merchant,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct State {
    pub step: Option<Step>,
    /// The choice that the game waits for, if a player asked to be asked.
    pub asked: Option<Question>,
    pub this_turn: ThisTurn,
    pub battle: Option<Battle>,
    pub capture: Option<Capture>,
    pub censure: Option<Censure>,
    /// Warlords taken in battle who are not yet in a prison.
    pub captives: Vec<Captive>,
    /// The owner of each warlord who is on his way home.
    pub returning: Vec<SeatId>,
    /// The kingdom that each player started in.
    pub kingdoms: BTreeMap<SeatId, Id>,
    /// The fief of each player's first warlord.
    pub camps: BTreeMap<SeatId, AreaId>,
    /// The fiefs in which each player has built a castle, their first included.
    pub built: BTreeMap<SeatId, Vec<AreaId>>,
    /// The castle fiefs, from the one that has had its owner longest.
    pub castles_by_tenure: Vec<AreaId>,
    /// The bonus spearmen that each player has yet to place this round, by kingdom.
    pub bonus_spearmen: BTreeMap<SeatId, BTreeMap<Id, u32>>,
    /// The initiative dice paid for this round.
    pub initiative_dice: BTreeMap<SeatId, Die>,
    /// The players from the highest initiative roll down.
    pub ranking: Vec<SeatId>,
    /// The places picked since that roll.
    pub positions: BTreeMap<SeatId, u32>,
    /// Each player who claims victory, with the players who have had a turn since.
    pub claims: BTreeMap<SeatId, Vec<SeatId>>,
    /// The players who have left the game.
    pub out: Vec<SeatId>,
    /// The last round in which each player's time ran out, unless they have sent an order since.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lapses: Lapses,
}

/// One player's part in one phase.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Step {
    pub phase: Phase,
    pub player: SeatId,
    /// In a group phase: any filed order has been tried, and the game waits for a new one.
    pub order_awaited: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct ThisTurn {
    /// The units in each fief that have had their move.
    pub moved: BTreeMap<AreaId, Force>,
    /// For each fief attacked, how many units entered it from each neighbour.
    pub entered: BTreeMap<AreaId, BTreeMap<AreaId, u32>>,
    pub has_conquered: bool,
    /// The battles that are left are fought without another order.
    pub fights_all: bool,
    /// The turn ends after them.
    pub is_ending: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Battle {
    pub fief: AreaId,
    pub attacker: SeatId,
    /// With none, peasants defend.
    pub defender: Option<SeatId>,
    pub peasants: u32,
    /// The cards that the attacker played.
    pub cards: Vec<CardId>,
    /// Set once the defender has had the chance to play cards.
    pub dice: Option<BattleDice>,
    pub round: u32,
    /// The last step rolled in this round.
    pub rolled: Option<Clash>,
    /// Hits for which casualties have yet to be removed.
    pub hits_on_attacker: u32,
    pub hits_on_defender: u32,
    /// The units lost so far. Peasants count, and so do warlords who are taken.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attacker_losses: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub defender_losses: u32,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
pub struct BattleDice {
    pub attack: Die,
    pub defence: Die,
}

/// The steps of a battle round.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Clash {
    Archers,
    Melee,
}

/// The castle just taken, and how far its capture has gone (WE-G11).
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Capture {
    pub fief: AreaId,
    pub player: SeatId,
    pub loser: Option<SeatId>,
    pub next: CaptureStep,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CaptureStep {
    Spoils,
    Vassals,
    Purchases,
    /// The captor may still `reinforce`, until their next battle or move.
    Done,
}

/// A Papal Disfavour that its target has yet to answer.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Censure {
    pub target: SeatId,
    pub card: CardId,
    pub gold: i64,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Captive {
    pub owner: SeatId,
    pub captor: SeatId,
    /// Where he was taken.
    pub fief: AreaId,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Private {
    pub standing: Standing<Orders>,
    /// The orders given with `fight`, which hold until the turn ends.
    pub tactics: Standing<Orders>,
    /// Orders filed early: one for a phase, or several ways to set up.
    pub filed: Vec<Command>,
    /// Purchases that are paid for and not yet placed.
    pub mustered: Muster,
}

/// Bounds the warlords that one event can set on the road, whatever a moderator has put on the table.
const MAX_WARLORDS: u32 = 100;

impl State {
    pub(crate) fn apply(&mut self, private: &mut Privates<Private>, event: &Event) {
        use Event as E;
        if event.is_answer() {
            self.asked = None;
        }
        match event.clone() {
            E::StepBegan { phase, player } => self.begin_step(phase, player),
            E::OrderAwaited { .. } => self.step.iter_mut().for_each(|step| step.order_awaited = true),
            E::Asked(question) => self.asked = Some(question),
            E::Ranked { players } => {
                (self.ranking, self.positions, self.initiative_dice) = (players, BTreeMap::new(), BTreeMap::new());
            }
            E::PositionChosen { player, position } => _ = self.positions.insert(player, position),
            E::KingdomChosen { player, kingdom } => _ = self.kingdoms.insert(player, kingdom),
            E::StartPlaced { player, castle, warlord } => {
                self.camps.insert(player.clone(), warlord);
                self.build(player, castle);
            }
            E::Censured { target, card, gold, .. } => self.censure = Some(Censure { target, card, gold }),
            E::CensureAnswered { .. } => self.censure = None,
            E::Attacked { march, .. } => self.enter(&march),
            E::ReservesMoved { march, .. } => {
                self.capture = None;
                self.spend(march.to, march.units + march.collect);
            }
            E::BattlesOrdered { then_end_turn, .. } => {
                (self.this_turn.fights_all, self.this_turn.is_ending) = (true, then_end_turn);
            }
            E::BattleBegan { fief, attacker, defender, peasants, cards, .. } => {
                self.capture = None;
                self.battle = Some(Battle {
                    fief,
                    attacker,
                    defender,
                    peasants,
                    cards,
                    dice: None,
                    round: 1,
                    rolled: None,
                    hits_on_attacker: 0,
                    hits_on_defender: 0,
                    attacker_losses: 0,
                    defender_losses: 0,
                });
            }
            E::DiceSet { attack_die: attack, defence_die: defence, .. } => {
                self.in_battle(|battle| battle.dice = Some(BattleDice { attack, defence }));
            }
            E::Clashed { step, attacker_hits, defender_hits, .. } => self.in_battle(|battle| {
                battle.rolled = Some(step);
                (battle.hits_on_defender, battle.hits_on_attacker) = (attacker_hits, defender_hits);
            }),
            E::CasualtiesTaken { player, units, .. } => self.take_casualties(player, units),
            E::PeasantsFell { count, .. } => self.in_battle(|battle| {
                (battle.peasants, battle.hits_on_defender) = (battle.peasants.saturating_sub(count), 0);
                battle.defender_losses = battle.defender_losses.saturating_add(count);
            }),
            E::FoughtOn { .. } => {
                self.in_battle(|battle| (battle.round, battle.rolled) = (battle.round.saturating_add(1), None));
            }
            E::Retreated { units, to, .. } => self.spend(to, units),
            E::BattleEnded { fief, outcome, survivors, .. } => {
                self.battle = None;
                self.this_turn.has_conquered |= outcome == Outcome::Conquered;
                self.this_turn.entered.remove(&fief);
                self.this_turn.moved.insert(fief, survivors);
            }
            E::WarlordImprisoned { player, fief, .. } => {
                self.captives.drain(..self.captives.len().min(1));
                self.returning.extend(fief.is_none().then_some(player));
            }
            E::WarlordFreed { player, .. } => self.returning.push(player),
            E::WarlordRescued { player, fief } => self.arrive(&player, Some(fief)),
            E::WarlordReturned { player, fief } => {
                self.returning.drain(..self.returning.len().min(1));
                self.arrive(&player, fief);
            }
            E::CastleTaken { fief, player, loser } => {
                self.begin_tenure(fief.clone());
                self.capture = Some(Capture { fief, player, loser, next: CaptureStep::Spoils });
            }
            E::SpoilsTaken { last_castle: true, .. } => self.capture_goes_to(CaptureStep::Vassals),
            E::SpoilsTaken { .. } | E::VassalsTaken { .. } | E::LoserSpared { .. } => {
                self.capture_goes_to(CaptureStep::Purchases);
            }
            E::Reinforced { .. } => self.capture_goes_to(CaptureStep::Done),
            E::TurnEnded { player } => {
                (self.this_turn, self.capture) = Default::default();
                let private = private.of(&player);
                private.tactics = Standing::default();
                private.unfile(Some(Phase::Battles));
            }
            E::KingdomHeld { player, kingdom, spearmen } => {
                self.bonus_spearmen.entry(player).or_default().insert(kingdom, spearmen);
            }
            E::CastleStarted { player, fief } => self.build(player, fief),
            E::RecruitsPlaced { player, .. } => {
                self.bonus_spearmen.remove(&player);
                private.of(&player).mustered = Muster::default();
            }
            E::DieChosen { player, die } => _ = self.initiative_dice.insert(player, die),
            E::VictoryClaimed { player } => _ = self.claims.insert(player, Vec::new()),
            E::ClaimLapsed { player } => _ = self.claims.remove(&player),
            E::PlayerLeft { player, .. } => {
                self.claims.remove(&player);
                self.out.push(player);
            }
            E::StandingSet { player, fief, reset, orders } => private.of(&player).set_standing(fief, reset, &orders),
            E::TacticsSet { player, fief, orders } => private.of(&player).tactics.set(fief.as_deref(), &orders),
            E::OrderFiled { player, order } => private.of(&player).file(order),
            E::LapseNoted(lapse) => self.lapses.apply(&lapse),
            E::FiledOrderDue { player, phase, .. } => private.of(&player).unfile(Some(phase)),
            E::Mustered { player, muster } => private.of(&player).mustered = muster,
            E::Deployed { .. }
            | E::Overcrowded { .. }
            | E::MercenariesLeft { .. }
            | E::Purchased { .. }
            | E::CastleFinished { .. }
            | E::GameDecided { .. } => {}
        }
    }

    fn begin_step(&mut self, phase: Phase, player: SeatId) {
        if phase == Phase::Attacks {
            let unanswered = self.claims.values_mut().filter(|since| !since.contains(&player));
            unanswered.for_each(|since| since.push(player.clone()));
        }
        self.step = Some(Step { phase, player, order_awaited: false });
    }

    fn enter(&mut self, march: &March) {
        let (units, from) = (march.units + march.collect, march.via.last().unwrap_or(&march.from));
        let entered = self.this_turn.entered.entry(march.to.clone()).or_default().entry(from.clone()).or_default();
        *entered = entered.saturating_add(units.total());
        self.spend(march.to.clone(), units);
    }

    /// Notes that these units have had their move.
    fn spend(&mut self, fief: AreaId, units: Force) {
        *self.this_turn.moved.entry(fief).or_default() += units;
    }

    /// A warlord who comes back by way of his own player's battle does not move again that turn (WE-33, WE-G9).
    fn arrive(&mut self, player: &SeatId, fief: Option<AreaId>) {
        let by_battle = self.step.as_ref().is_some_and(|step| step.phase == Phase::Battles && step.player == *player);
        if let Some(fief) = fief.filter(|_| by_battle) {
            self.spend(fief, Force::of(Unit::Warlord, 1));
        }
    }

    /// A fallen warlord is the other player's captive (WE-26), or goes home from a battle with peasants (WE-25).
    fn take_casualties(&mut self, owner: SeatId, units: Force) {
        let Some(battle) = &mut self.battle else { return };
        let (hits, losses, captor) = match owner == battle.attacker {
            true => (&mut battle.hits_on_attacker, &mut battle.attacker_losses, battle.defender.clone()),
            false => (&mut battle.hits_on_defender, &mut battle.defender_losses, Some(battle.attacker.clone())),
        };
        (*hits, *losses) = (0, losses.saturating_add(units.total()));
        for _ in 0..units.warlord.min(MAX_WARLORDS) {
            match captor.clone() {
                Some(captor) => self.captives.push(Captive { owner: owner.clone(), captor, fief: battle.fief.clone() }),
                None => self.returning.push(owner.clone()),
            }
        }
    }

    fn in_battle(&mut self, change: impl FnOnce(&mut Battle)) {
        self.battle.as_mut().map(change);
    }

    fn capture_goes_to(&mut self, next: CaptureStep) {
        self.capture.iter_mut().for_each(|capture| capture.next = next);
    }

    fn build(&mut self, player: SeatId, fief: AreaId) {
        self.built.entry(player).or_default().push(fief.clone());
        self.begin_tenure(fief);
    }

    fn begin_tenure(&mut self, fief: AreaId) {
        self.castles_by_tenure.retain(|other| *other != fief);
        self.castles_by_tenure.push(fief);
    }
}

impl Event {
    /// Whether it settles a choice that a player can ask to be asked about.
    fn is_answer(&self) -> bool {
        use Event as E;
        matches!(self, E::DiceSet { .. } | E::CasualtiesTaken { .. } | E::FoughtOn { .. } | E::BattleEnded { .. })
            || matches!(self, E::WarlordImprisoned { .. } | E::WarlordReturned { .. } | E::Reinforced { .. })
            || matches!(self, E::VassalsTaken { .. } | E::LoserSpared { .. })
            || matches!(self, E::CensureAnswered { .. } | E::PositionChosen { .. })
    }
}

impl Private {
    pub fn filed_for(&self, phase: Phase) -> Option<&Command> {
        self.filed.iter().find(|order| order.filed_for() == Some(phase))
    }

    /// A castle and an army may be placed in several ways, for whichever kingdom is free. The latest is tried first.
    fn file(&mut self, order: Command) {
        if matches!(order, Command::PlaceStart { .. } | Command::Deploy { .. }) {
            self.filed.retain(|filed| *filed != order);
            self.filed.insert(0, order);
        } else {
            self.unfile(order.filed_for());
            self.filed.push(order);
        }
    }

    fn unfile(&mut self, phase: Option<Phase>) {
        self.filed.retain(|order| order.filed_for() != phase);
    }
}
