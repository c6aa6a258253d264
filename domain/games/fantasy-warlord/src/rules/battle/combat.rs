//! Melee, and how dice become kills (FW-73 to FW-79).

use ledger_engine::prelude::*;

use crate::Turn;
use crate::model::{
    Battle, BattleRules, Blow, CaughtSkirmishers, Code, Event, Readings, Restraint, ShieldwallEffect, StakesEffect,
    Unit,
};
use crate::rules::battle;

/// A cell of a combat table (FW-78).
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Odds {
    /// The least that a die must show.
    pub needs: u32,
    /// The least that a second die must then show.
    pub confirmed_on: Option<u32>,
    pub kills: u32,
    /// `6#`: a die takes three shooters, not two.
    pub in_threes: bool,
}

/// One unit's roll against another.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Attack {
    pub dice: u32,
    pub odds: Odds,
    /// It takes two kills to remove a stand.
    pub is_blunted: bool,
}

impl Odds {
    pub fn parse(cell: &str) -> Option<Odds> {
        let six = Odds { needs: 6, confirmed_on: None, kills: 1, in_threes: false };
        match cell {
            "6" => Some(six),
            "6*" => Some(Odds { confirmed_on: Some(4), ..six }),
            "6**" => Some(Odds { confirmed_on: Some(6), ..six }),
            "6#" => Some(Odds { in_threes: true, ..six }),
            _ => {
                let (faces, kills) = cell.split_once('/').unwrap_or((cell, "1"));
                let needs = faces.strip_suffix("-6")?.parse().ok().filter(|needs| (1..=6).contains(needs))?;
                Some(Odds { needs, kills: kills.parse().ok().filter(|kills| (1..=12).contains(kills))?, ..six })
            }
        }
    }

    pub fn of(table: &[Vec<String>], row: usize, column: usize) -> Option<Odds> {
        Odds::parse(table.get(row)?.get(column)?)
    }
}

impl Attack {
    /// FW-76: twice the effort, in dice or in kills.
    pub fn against_wall(self, readings: Readings) -> Attack {
        match readings.shieldwall_effect {
            ShieldwallEffect::HalfDice => Attack { dice: self.dice / 2, ..self },
            ShieldwallEffect::DoubleHits => Attack { is_blunted: true, ..self },
        }
    }
}

/// Why a unit does not attack the enemy in its front hex.
fn restraint(battle: &Battle, unit: &Unit, target: &Unit, readings: Readings) -> Option<Restraint> {
    let flanks_it = |enemy: &Unit| enemy.front() == unit.at && enemy.at != unit.front();
    let is_caught = unit.stance.skirmish && !target.code.is_light() && target.front() == unit.at;
    if battle.units_of(target.side).any(flanks_it) {
        return Some(Restraint::Flanked);
    }
    (is_caught && readings.caught_skirmishers == CaughtSkirmishers::NeverAttack).then_some(Restraint::Skirmishing)
}

/// A unit's attack on the enemy in its front hex.
fn melee(unit: &Unit, target: &Unit, rules: &BattleRules, readings: Readings) -> Option<Attack> {
    let is_frontal = target.front() == unit.at && !unit.code.is_leader();
    let is_charging = unit.code == Code::KN && unit.stance.moved;
    let stakes = (is_frontal && target.stance.stakes && unit.code.is_cavalry()).then_some(readings.stakes_effect);
    let column = if stakes.is_some_and(|effect| effect != StakesEffect::Shieldwall) { Code::HI } else { target.code };
    let is_walled = is_frontal && target.stance.shieldwall && !is_charging
        || stakes.is_some_and(|effect| effect != StakesEffect::HeavyColumn);
    let dice = match unit.code {
        Code::Hero | Code::Wizard => unit.prowess,
        Code::PK => unit.strength,
        _ => unit.strength.min(rules.rank),
    };
    let attack =
        Attack { dice, odds: Odds::of(&rules.melee, unit.code.melee_row(), column.column())?, is_blunted: false };
    Some(if is_walled { attack.against_wall(readings) } else { attack })
}

/// FW-61: the acting side fights every melee, in order of number.
pub(super) fn fight_all(turn: &mut Turn) -> Verdict {
    battle::for_each_unit(turn, |turn, battle, unit| {
        let Some(target) = battle.at(unit.front()).filter(|other| other.side != unit.side) else {
            // An enemy that touches it from anywhere else is on its flank or its rear.
            return hold_back(turn, battle, unit, battle.in_contact(unit).then_some(Restraint::Flanked));
        };
        match (restraint(battle, unit, target, turn.readings), melee(unit, target, &turn.rules.battle, turn.readings)) {
            (None, Some(attack)) => strike(turn, battle, unit, target, attack, ("fighting", "FW-79")),
            (why, _) => hold_back(turn, battle, unit, why),
        }
    })
}

fn hold_back(turn: &mut Turn, battle: &Battle, unit: &Unit, why: Option<Restraint>) -> Verdict {
    if let Some(why) = why {
        turn.emit_own(Event::HeldBack { player: battle.owner(unit.side).clone(), unit: unit.number, why });
    }
    Ok(())
}

/// Rolls an attack, and takes the losses off at once. `told` is a verb for the roll's label, and its table's rule.
pub(super) fn strike(
    turn: &mut Turn,
    battle: &Battle,
    unit: &Unit,
    target: &Unit,
    attack: Attack,
    told: (&str, &str),
) -> Verdict {
    let (owner, Attack { dice, odds, is_blunted }, (verb, rule)) = (battle.owner(unit.side), attack, told);
    let mut hits = |dice: u32, needs: u32, label: String, rule: &str| match dice {
        0 => Ok(0),
        _ => {
            turn.roll(Roll::new(dice, 6, label).by(owner).rule(rule).hitting_on(needs.into())).map(|it| it.total as u32)
        }
    };
    let mut kills = hits(dice, odds.needs, format!("{unit} {verb} enemy {target}"), rule)?;
    if let Some(needs) = odds.confirmed_on {
        kills = hits(kills, needs, "a second die for each 6".into(), "FW-78")?;
    }
    let kills = (kills * odds.kills / if is_blunted { 2 } else { 1 }).min(target.strength);
    if kills > 0 {
        let left = target.strength - kills;
        // FW-75: a wall needs a second rank.
        let breaks_wall = target.stance.shieldwall && left <= turn.rules.battle.rank;
        let blow =
            Blow { unit: unit.number, target: target.number, target_code: target.code, kills, left, breaks_wall };
        turn.emit_own(Event::Struck { player: owner.clone(), blow });
    }
    Ok(())
}
