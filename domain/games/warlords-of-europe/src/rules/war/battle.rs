//! A battle from its first card to its outcome (WE-12 to WE-24).
//!
//! It is fought a stage at a time, so that it can stop wherever a player has asked to be asked.

use std::cmp::Reverse;

use ledger_engine::prelude::*;
use ledger_engine::table::BattleFought;

use super::capture;
use crate::model::{ArcherFire, Battle, Clash, DefendCards, Die, Event, Force, Orders, Outcome, Phase, Unit};
use crate::rules::board::Castle;
use crate::rules::cards::{self, Effect};
use crate::rules::{flow, pieces};
use crate::{Board, Turn};

/// The most dice in one roll. A larger stack rolls this many.
const MAX_DICE: u32 = 1000;
/// No fair fight lasts this long. It bounds one between stacks that a moderator has made enormous.
const MAX_ROUNDS: u32 = 200;

/// The side that defends a fief with no units. No seat's id has a space in it.
const PEASANTS: &str = "the peasants";

/// What a battle needs next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    DefenceCards,
    Roll(Clash),
    DefenderCasualties,
    AttackerCasualties,
    RetreatOrNot,
    Over,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Attack,
    Defence,
}

impl Board<'_> {
    /// The fiefs in which a seat has units and that it does not own: its battles, in the order of their ids.
    pub(crate) fn battles(&self, seat: &SeatId) -> Vec<AreaId> {
        self.forces(seat).into_keys().filter(|fief| !self.owns(seat, fief)).collect()
    }

    /// A fief's owner and their units, unless it has none there.
    pub(crate) fn garrison(&self, fief: &AreaId) -> Option<(SeatId, Force)> {
        let owner = self.table.owner_of(fief)?;
        Some((owner.clone(), self.force(owner, fief))).filter(|(_, force)| !force.is_empty())
    }

    /// WE-18, WE-G6: the larger of the terrain's die and the castle's.
    pub(crate) fn defence_die(&self, fief: &AreaId) -> Die {
        let castle = self.castle(fief).map(|castle| match castle {
            Castle::Unfinished => self.rules.battle.unfinished_castle_die,
            Castle::Finished => self.rules.battle.finished_castle_die,
        });
        self.terrain(fief).defence_die.max(castle.unwrap_or_default())
    }

    /// WE-12, and WE-15 for archers at a castle.
    fn hit_number(&self, unit: Unit, side: Side, fief: &AreaId) -> (u32, &'static str) {
        match (unit == Unit::Archer && self.castle(fief).is_some(), side) {
            (true, Side::Attack) => (self.rules.battle.archers_attacking_castle_hit_on, "WE-15"),
            (true, Side::Defence) => (self.rules.battle.archers_defending_castle_hit_on, "WE-15"),
            (false, _) => (self.rules.unit(unit).hits_on, "WE-12"),
        }
    }

    /// WE-22: the fiefs from which the attack entered, from the one that most units came by.
    pub(crate) fn lines_of_retreat(&self, seat: &SeatId, fief: &AreaId) -> Vec<AreaId> {
        let entered = self.state.this_turn.entered.get(fief).into_iter().flatten();
        let mut lines: Vec<(&AreaId, &u32)> = entered.filter(|(from, _)| self.owns(seat, from)).collect();
        lines.sort_by_key(|(_, units)| Reverse(**units));
        lines.into_iter().map(|(from, _)| from.clone()).collect()
    }
}

impl Battle {
    fn player(&self, side: Side) -> Option<&SeatId> {
        if side == Side::Attack { Some(&self.attacker) } else { self.defender.as_ref() }
    }

    pub(crate) fn force(&self, board: &Board, side: Side) -> Force {
        self.player(side).map(|seat| board.force(seat, &self.fief)).unwrap_or_default()
    }

    fn stands(&self, board: &Board, side: Side) -> bool {
        side == Side::Defence && self.peasants > 0 || !self.force(board, side).is_empty()
    }

    /// WE-14, WE-16, WE-20, WE-21 and WE-G7 give the order.
    pub(crate) fn stage(&self, board: &Board) -> Stage {
        let has_archers = |side| self.force(board, side).iter().any(|(unit, _)| unit.regular() == Unit::Archer);
        match self.rolled {
            _ if self.dice.is_none() => Stage::DefenceCards,
            _ if self.hits_on_defender > 0 => Stage::DefenderCasualties,
            _ if self.hits_on_attacker > 0 => Stage::AttackerCasualties,
            _ if !self.stands(board, Side::Attack) || !self.stands(board, Side::Defence) => Stage::Over,
            _ if self.round > MAX_ROUNDS => Stage::Over,
            None if self.has_archer_step(board) && (has_archers(Side::Attack) || has_archers(Side::Defence)) => {
                Stage::Roll(Clash::Archers)
            }
            None | Some(Clash::Archers) => Stage::Roll(Clash::Melee),
            Some(Clash::Melee) => Stage::RetreatOrNot,
        }
    }

    fn has_archer_step(&self, board: &Board) -> bool {
        self.round == 1 || board.readings.archer_fire == ArcherFire::EveryRound
    }

    /// 1 if the attacker played a card of this effect, or else 0.
    fn played(&self, board: &Board, effect: Effect) -> i32 {
        self.cards.iter().any(|card| board.effect(card) == Some(effect)).into()
    }
}

/// The `fight` order. WE-12: battles are fought one at a time.
pub(crate) fn order(turn: &mut Turn, seat: &SeatId, fief: Option<AreaId>, cards: &[CardId], orders: Orders) -> Verdict {
    let board = Board::of(turn);
    flow::check_turn(&board, seat)?;
    let battles = board.battles(seat);
    let Some(first) = battles.iter().find(|battle| fief.as_ref().is_none_or(|fief| fief == *battle)) else {
        let detail = match &battles[..] {
            [] => "you have no battle to fight; `attack` first, or go on to `reserve` or `end_turn`".into(),
            _ => format!("you have no battle there; yours are in {}", listed(&battles)),
        };
        return Err(Rejection::rule("WE-12", "no_battle", detail));
    };
    orders.check(&board)?;
    orders.check_local()?;
    let suits_another =
        |to: &AreaId| fief.is_none() && battles.iter().any(|it| board.lines_of_retreat(seat, it).contains(to));
    if let Some(to) = orders.retreat_to.as_ref().filter(|to| !suits_another(to)) {
        check_retreat(&board, seat, first, to).map_err(|error| error.at("retreat_to"))?;
    }
    let cards = cards::for_battle(turn, seat, cards, &[Effect::Surge, Effect::Sap])?;

    turn.emit_private(seat, Event::TacticsSet { player: seat.clone(), fief: fief.clone(), orders });
    if fief.is_none() && battles.len() > 1 {
        turn.emit_own(Event::BattlesOrdered { player: seat.clone(), then_end_turn: false });
    }
    begin(turn, seat, first, cards);
    Ok(())
}

pub(crate) fn begin(turn: &mut Turn, seat: &SeatId, fief: &AreaId, cards: Vec<CardId>) {
    flow::reach(turn, Phase::Battles, seat);
    let board = Board::of(turn);
    let (defender, defenders) = board.garrison(fief).unzip();
    turn.emit_own(Event::BattleBegan {
        fief: fief.clone(),
        attacker: seat.clone(),
        attackers: board.force(seat, fief),
        // WE-13: a fief without units has a peasant for each city.
        peasants: if defender.is_none() { board.terrain(fief).cities } else { 0 },
        defender,
        defenders: defenders.unwrap_or_default(),
        cards: cards.clone(),
    });
    cards.iter().for_each(|card| turn.play(seat, card));
}

/// Plays a stage in which no player has a say.
pub(crate) fn proceed(turn: &mut Turn, battle: &Battle) -> Verdict {
    match battle.stage(&Board::of(turn)) {
        Stage::DefenceCards => set_dice(turn, battle, false),
        Stage::Roll(step) => return clash(turn, battle, step),
        Stage::DefenderCasualties => {
            let count = battle.hits_on_defender.min(battle.peasants);
            turn.emit_own(Event::PeasantsFell { fief: battle.fief.clone(), count });
        }
        Stage::AttackerCasualties | Stage::RetreatOrNot | Stage::Over => end(turn, battle),
    }
    Ok(())
}

/// WE-19: the defender may answer the attacker's cards.
pub(crate) fn defend(turn: &mut Turn, battle: &Battle, seat: &SeatId, cards: &[CardId]) -> Verdict {
    let cards = cards::for_battle(turn, seat, cards, &[Effect::Stand])?;
    cards.iter().for_each(|card| turn.play(seat, card));
    set_dice(turn, battle, !cards.is_empty());
    Ok(())
}

/// The card that a defender's standing order plays, if it would raise the die.
pub(crate) fn standing_defence(turn: &Turn, battle: &Battle, seat: &SeatId, orders: &Orders) -> Verdict<Vec<CardId>> {
    let board = Board::of(turn);
    let is_wanted = match orders.defend_cards.unwrap_or_default() {
        DefendCards::Castles => board.castle(&battle.fief).is_some(),
        DefendCards::Always => true,
        DefendCards::Never => false,
    };
    if !is_wanted || !board.is_in(seat) || defence_die(&board, battle, true) == defence_die(&board, battle, false) {
        return Ok(Vec::new());
    }
    turn.look_at(seat)?;
    Ok(board.held(seat, Effect::Stand).into_iter().take(1).collect())
}

fn defence_die(board: &Board, battle: &Battle, stands: bool) -> Die {
    board.defence_die(&battle.fief).resized(i32::from(stands) - battle.played(board, Effect::Sap))
}

/// WE-17 to WE-19.
fn set_dice(turn: &mut Turn, battle: &Battle, stands: bool) {
    let board = Board::of(turn);
    let attack_die = board.rules.battle.attack_die.resized(battle.played(&board, Effect::Surge));
    let defence_die = defence_die(&board, battle, stands);
    turn.emit_own(Event::DiceSet { fief: battle.fief.clone(), attack_die, defence_die });
}

/// WE-G6: the attacker rolls, and then the defender, before either removes casualties.
fn clash(turn: &mut Turn, battle: &Battle, step: Clash) -> Verdict {
    let attacker_hits = roll(turn, battle, step, Side::Attack)?;
    let defender_hits = roll(turn, battle, step, Side::Defence)?;
    turn.emit_own(Event::Clashed {
        fief: battle.fief.clone(),
        round: battle.round,
        step,
        attacker_hits,
        defender_hits,
    });
    Ok(())
}

/// WE-12: each unit rolls one die. WE-14, WE-16: archers in their own step, and all others in melee.
fn roll(turn: &mut Turn, battle: &Battle, step: Clash, side: Side) -> Verdict<u32> {
    let (board, dice) = (Board::of(turn), battle.dice.unwrap_or_default());
    let (die, verb) = if side == Side::Attack { (dice.attack, "attacking") } else { (dice.defence, "defending") };
    let pool = |count: u32, who: String, (target, rule): (u32, &str)| {
        let label = format!("{who} {verb} {}, round {}", battle.fief, battle.round);
        Roll::new(count.min(MAX_DICE), die.sides(), label).hitting_on(target.into()).rule(rule)
    };
    let rolls_now = |kind: &Unit| (*kind == Unit::Archer && battle.has_archer_step(&board)) == (step == Clash::Archers);
    let force = battle.force(&board, side);
    let mut rolls = Vec::new();
    for kind in Unit::REGULAR.into_iter().filter(rolls_now) {
        if let (count @ 1.., Some(seat)) = (force.only(|unit| unit.regular() == kind).total(), battle.player(side)) {
            rolls.push(pool(count, kind.counted(count), board.hit_number(kind, side, &battle.fief)).by(seat));
        }
    }
    if (side, step) == (Side::Defence, Clash::Melee) && battle.peasants > 0 {
        rolls.push(pool(
            battle.peasants,
            counted(battle.peasants, "peasant"),
            (board.rules.battle.peasants_hit_on, "WE-13"),
        ));
    }
    rolls.into_iter().map(|roll| Ok(turn.roll(roll)?.total as u32)).sum()
}

/// Where an attacker who retreats goes if they name no fief.
pub(crate) fn standing_line(board: &Board, battle: &Battle, orders: &Orders) -> Option<AreaId> {
    let lines = board.lines_of_retreat(&battle.attacker, &battle.fief);
    orders.retreat_to.as_ref().filter(|to| lines.contains(to)).or(lines.first()).cloned()
}

/// Whether the attacker's standing orders break off the battle after this round.
pub(crate) fn has_had_enough(board: &Board, battle: &Battle, orders: &Orders) -> bool {
    battle.force(board, Side::Attack).total() <= orders.retreat_at.unwrap_or(0)
        || orders.max_rounds.is_some_and(|most| (1..=battle.round).contains(&most))
        || battle.round == MAX_ROUNDS
}

/// WE-21, WE-22: after a whole round, all the attackers may go back to one fief that they came by.
pub(crate) fn retreat(turn: &mut Turn, battle: &Battle, to: &AreaId) -> Verdict {
    let (fief, player) = (battle.fief.clone(), battle.attacker.clone());
    check_retreat(&Board::of(turn), &player, &fief, to).map_err(|error| error.at("to"))?;
    let units = battle.force(&Board::of(turn), Side::Attack);
    turn.emit_own(Event::Retreated { fief: fief.clone(), player: player.clone(), units, to: to.clone() });
    pieces::move_units(turn, &player, &fief, to, units);
    declare(turn, battle, Outcome::Retreated, Force::default());
    Ok(())
}

fn declare(turn: &mut Turn, battle: &Battle, outcome: Outcome, survivors: Force) {
    let (attacker, defender) = (battle.attacker.clone(), battle.defender.clone().unwrap_or(PEASANTS.into()));
    turn.emit_own(Event::BattleEnded { fief: battle.fief.clone(), attacker: attacker.clone(), outcome, survivors });
    turn.emit(TableEvent::BattleFought(BattleFought {
        place: Some(battle.fief.clone()),
        winner: match outcome {
            Outcome::Conquered => Some(attacker.clone()),
            Outcome::Repulsed | Outcome::Retreated | Outcome::CastleHeld => Some(defender.clone()),
            Outcome::BothDestroyed => None,
        },
        attacker,
        defender,
        attacker_losses: battle.attacker_losses,
        defender_losses: battle.defender_losses,
    }));
}

fn check_retreat(board: &Board, seat: &SeatId, fief: &AreaId, to: &AreaId) -> Verdict {
    let lines = board.lines_of_retreat(seat, fief);
    if lines.contains(to) {
        return Ok(());
    }
    let cure =
        if lines.is_empty() { "there is no retreat".into() } else { format!("retreat to {}", lines.join(" or ")) };
    Err(Rejection::rule("WE-22", "no_line_of_retreat", format!("the attack did not enter {fief} from {to}; {cure}")))
}

fn end(turn: &mut Turn, battle: &Battle) {
    let (board, fief, attacker) = (Board::of(turn), &battle.fief, &battle.attacker);
    let (attackers, is_castle) = (battle.force(&board, Side::Attack), board.castle(fief).is_some());
    let outcome = match (attackers.is_empty(), battle.stands(&board, Side::Defence)) {
        (_, true) => Outcome::Repulsed,
        (false, false) => Outcome::Conquered,
        (true, false) if is_castle && battle.defender.is_some() => Outcome::CastleHeld,
        (true, false) => Outcome::BothDestroyed,
    };
    let survivors = if outcome == Outcome::Conquered { attackers } else { Force::default() };
    declare(turn, battle, outcome, survivors);
    match (outcome, &battle.defender) {
        (Outcome::Conquered, _) if is_castle => capture::take_castle(turn, attacker, fief),
        // WE-G7: the fief falls if only attackers survive.
        (Outcome::Conquered, _) => turn.claim(fief, Some(attacker)),
        // WE-23: with both sides gone, it passes to the peasants.
        (Outcome::BothDestroyed, _) => turn.claim(fief, None),
        // WE-24: but a castle's owner gets a free spearman.
        (Outcome::CastleHeld, Some(defender)) => pieces::add_units(turn, defender, fief, Force::of(Unit::Spearman, 1)),
        _ => pieces::remove_units(turn, attacker, fief, attackers),
    }
}
