//! Shooting and spells (FW-69 to FW-72, FW-80, G-4).

use ledger_engine::prelude::*;

use super::combat::{self, Attack, Odds};
use crate::Turn;
use crate::model::{Aim, Battle, BattleRules, Code, Event, MissileHeroRow, Readings, Side, Spell, Unit, word};
use crate::rules::battle;

const LEADERS_ROW: usize = 4;
pub(crate) const BOWMEN_ROW: usize = 1;

/// Judges shots and spells on one field.
#[derive(Clone, Copy)]
pub(crate) struct Range<'b> {
    pub battle: &'b Battle,
    pub rules: &'b BattleRules,
    pub readings: Readings,
}

fn refuse<T>(rule: &'static str, code: &'static str, detail: String) -> Verdict<T> {
    Err(Rejection::rule(rule, code, detail).at("target"))
}

impl<'b> Range<'b> {
    /// A unit's row of the missile table, and how far it shoots.
    fn weapon(&self, unit: &Unit, spell: Option<Spell>) -> Option<(usize, u32)> {
        let leaders = Some((LEADERS_ROW, self.rules.leader_range));
        match (unit.code, self.readings.missile_hero_row) {
            _ if spell.is_some() => leaders,
            (Code::SL, _) => Some((0, 2)),
            (Code::BW, _) => Some((BOWMEN_ROW, 8)),
            (Code::LB, _) => Some((2, u32::MAX)),
            (Code::HA, _) => Some((3, 5)),
            (Code::Wizard, MissileHeroRow::Wizard | MissileHeroRow::Both) => leaders,
            (Code::Hero, MissileHeroRow::Hero | MissileHeroRow::Both) => leaders,
            _ => None,
        }
    }

    /// The target of a legal shot or spell, and the dice that it rolls, if any.
    pub fn judge(&self, side: Side, aim: Aim) -> Verdict<(&'b Unit, Option<Attack>)> {
        let unit = self.battle.unit(side, aim.unit).map_err(|error| error.at("unit"))?;
        if let Some(spell) = aim.spell.filter(|spell| *spell == Spell::Mist || !unit.spells.contains(spell)) {
            let detail = match spell {
                Spell::Mist => "mist needs no order: it covers your `retreat`".into(),
                _ => format!("{unit} does not know {}, or has cast it in this battle", word(spell)),
            };
            return Err(Rejection::rule("G-4", "no_spell", detail).at("spell"));
        }
        let Some((row, range)) = self.weapon(unit, aim.spell) else {
            return refuse("FW-69", "cannot_shoot", format!("{unit} has no missiles; shoot with another"));
        };
        if unit.stance.fleeing || self.battle.in_contact(unit) {
            return refuse("FW-69", "cannot_shoot", format!("{unit} is in contact or fleeing; shoot with another"));
        }
        let target_side = if aim.spell == Some(Spell::Ward) { side } else { side.enemy() };
        let target = self.battle.unit(target_side, aim.target).map_err(|error| error.at("target"))?;
        let distance = unit.at.distance(target.at);
        if distance > range {
            return refuse("FW-69", "out_of_range", format!("{target} is {distance} hexes away; the range is {range}"));
        }
        if matches!(aim.spell, Some(Spell::Ward | Spell::Hold)) {
            return Ok((target, None));
        }
        self.check_clear_shot(unit, target)?;
        match self.attack(unit, target, row, aim.spell).filter(|attack| attack.dice > 0) {
            None => refuse("FW-72", "too_few", format!("{unit} has too few stands to roll a die against {target}")),
            attack => Ok((target, attack)),
        }
    }

    fn check_clear_shot(&self, unit: &Unit, target: &Unit) -> Verdict {
        if self.battle.in_contact(target) {
            return refuse("FW-69", "in_contact", format!("{target} is in contact; shoot at one that is not"));
        } else if target.stance.warded {
            return refuse("G-4", "warded", format!("{target} is warded for this turn; shoot at another"));
        }
        let (ahead, aside) = unit.at.bearing(unit.facing, target.at);
        if matches!(unit.code, Code::BW | Code::LB) && (ahead < 1 || aside > ahead) {
            let detail = format!("bows shoot forward, at a target no further to the side than ahead; {target} is not");
            return refuse("FW-70", "out_of_arc", detail);
        }
        let mut friends_allowed = u32::from(matches!(unit.code, Code::BW | Code::LB | Code::HA));
        for between in unit.at.line_to(target.at).filter_map(|cell| self.battle.at(cell)) {
            if between.side != unit.side || friends_allowed == 0 {
                let detail = format!(
                    "the unit at {} is in the way; only bows shoot over others, and over one friend",
                    between.at
                );
                return refuse("FW-71", "no_line", detail);
            }
            friends_allowed -= 1;
        }
        Ok(())
    }

    /// FW-72 and FW-76.
    fn attack(&self, unit: &Unit, target: &Unit, row: usize, spell: Option<Spell>) -> Option<Attack> {
        let odds = Odds::of(&self.rules.missile, row, target.code.column())?;
        if unit.code.is_leader() {
            return Some(Attack { dice: spell.map_or(1, |_| self.rules.fireball_dice), odds, is_blunted: false });
        }
        let ranks = if unit.code == Code::SL && unit.stance.skirmish { 1 } else { 2 };
        let dice = unit.strength.min(ranks * self.rules.rank) / if odds.in_threes { 3 } else { 2 };
        let attack = Attack { dice, odds, is_blunted: false };
        let is_walled = target.stance.shieldwall && target.at.bearing(target.facing, unit.at).0 > 0;
        Some(if is_walled { attack.against_wall(self.readings) } else { attack })
    }

    /// FW-84, step 7: the nearest legal target, with a fireball if the unit has one.
    pub fn best_aim(&self, unit: &Unit) -> Option<Aim> {
        let spell = unit.spells.contains(&Spell::Fireball).then_some(Spell::Fireball);
        let (_, range) = self.weapon(unit, spell)?;
        let enemies = self.battle.units_of(unit.side.enemy()).map(|enemy| (unit.at.distance(enemy.at), enemy.number));
        let mut targets: Vec<(u32, u32)> = enemies.filter(|(distance, _)| *distance <= range).collect();
        targets.sort_unstable();
        let mut aims = targets.into_iter().map(|(_, target)| Aim { unit: unit.number, target, spell });
        aims.find(|aim| self.judge(unit.side, *aim).is_ok())
    }
}

/// FW-61: the acting side shoots, in order of number. A listed shot that has become illegal is skipped.
pub(super) fn shoot_all(turn: &mut Turn) -> Verdict {
    battle::for_each_unit(turn, |turn, battle, unit| {
        let range = Range { battle, rules: &turn.rules.battle, readings: turn.readings };
        let listed = battle.aims.iter().find(|aim| aim.unit == unit.number).copied();
        let planned = || (!battle.army(unit.side).manual).then(|| range.best_aim(unit)).flatten();
        let Some(aim) = listed.or_else(planned) else { return Ok(()) };
        let Ok((target, attack)) = range.judge(unit.side, aim) else { return Ok(()) };
        if let Some(spell) = aim.spell {
            turn.emit_own(Event::SpellCast {
                player: battle.owner(unit.side).clone(),
                spell,
                target: Some(aim.target),
            });
        }
        attack.map_or(Ok(()), |attack| combat::strike(turn, battle, unit, target, attack, ("shooting at", "FW-80")))
    })
}
