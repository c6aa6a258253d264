//! ATTACK, and the bonuses that buildings give.

use ledger_engine::prelude::*;
use ledger_engine::table::BattleFought;

use super::board::Unit;
use super::citation;
use crate::model::{BonusStacking, CombatRoll, Event, Outcome};
use crate::{Board, Turn};

/// The side of a unit that a moderator has placed for nobody. No seat's id has a space in it.
const UNOWNED: &str = "no player";

/// SH-G11: each side rolls one die, the attacker first.
pub(crate) fn attack(turn: &mut Turn, seat: &SeatId, unit: &str, target: &str) -> Verdict {
    let board = Board::of(turn);
    let unit = board.ready_unit(seat, unit)?;
    let target = board.units.enemy(seat, target, "SH-G11").map_err(|error| error.at("target"))?;
    if !board.map.are_adjacent(&unit.at, &target.at) {
        let cure = match &board.targets(seat, &unit.at)[..] {
            [] => "move next to it first".into(),
            near => format!("from there it can attack {}", listed(near.iter().map(|enemy| enemy.id))),
        };
        let detail = format!("{} at {} is not next to {} at {}; {cure}", unit.id, unit.at, target.id, target.at);
        return Err(Rejection::rule("SH-G11", "not_adjacent", detail).at("target"));
    }

    let attack = board.roll(unit, CombatRoll::Attack, format!("{} attacking {}", unit.id, target.id));
    let defense = board.roll(target, CombatRoll::Defense, format!("{} defending", target.id));
    let (place, defender) = (target.at.clone(), target.owner.clone().unwrap_or(UNOWNED.into()));
    let (unit, target) = (unit.id.clone(), target.id.clone());
    let attack = turn.roll(attack)?.total;
    let defense = turn.roll(defense.needing(attack))?.total;
    let (outcome, fallen) = match attack - defense {
        1.. => (Outcome::TargetRemoved, Some(target.clone())),
        margin if -margin >= turn.rules.rout_margin.into() => (Outcome::AttackerRemoved, Some(unit.clone())),
        _ => (Outcome::NoEffect, None),
    };
    turn.emit_own(Event::Fought { unit, target, attack, defense, outcome });
    fallen.iter().for_each(|unit| turn.remove(unit));
    turn.emit(TableEvent::BattleFought(BattleFought {
        place: Some(place),
        winner: match outcome {
            Outcome::TargetRemoved => Some(seat.clone()),
            Outcome::AttackerRemoved => Some(defender.clone()),
            Outcome::NoEffect => None,
        },
        attacker: seat.clone(),
        defender,
        attacker_losses: (outcome == Outcome::AttackerRemoved).into(),
        defender_losses: (outcome == Outcome::TargetRemoved).into(),
    }));
    Ok(())
}

impl<'a> Board<'a> {
    /// The enemy units next to a hex.
    pub fn targets(&self, seat: &SeatId, hex: &AreaId) -> Vec<Unit<'a>> {
        let near = self.map.neighbours(hex).iter().flat_map(|next| self.units.at(next));
        near.filter(|unit| !unit.is_owned_by(seat)).copied().collect()
    }

    /// All that a unit adds to its die.
    pub fn strength(&self, unit: Unit, roll: CombatRoll) -> i64 {
        total(&self.modifiers(unit, roll))
    }

    fn roll(&self, unit: Unit, roll: CombatRoll, label: String) -> Roll {
        let die = unit.owner.iter().fold(Roll::new(1, self.rules.die, label).rule("SH-G11"), Roll::by);
        self.modifiers(unit, roll).into_iter().fold(die, |die, modifier| die.plus(modifier.name, modifier.value))
    }

    fn modifiers(&self, unit: Unit, roll: CombatRoll) -> Vec<Modifier> {
        let value = if roll == CombatRoll::Attack { unit.spec.attack } else { unit.spec.defense };
        let mut modifiers = vec![Modifier { name: roll.name().into(), value: value.into() }];
        modifiers.extend(self.bonuses(unit, roll));
        if roll == CombatRoll::Defense {
            let (name, terrain) = self.terrain(&unit.at);
            modifiers.push(Modifier { name: format!("{name} (SH-G3)"), value: terrain.defense.into() });
        }
        modifiers
    }

    /// SH-7, SH-8, SH-10, SH-11, SH-14, SH-15, SH-33, SH-34.
    fn bonuses(&self, unit: Unit, roll: CombatRoll) -> Vec<Modifier> {
        let (mut added, mut alone) = (Vec::new(), Vec::new());
        for (kind, building) in &self.rules.buildings {
            for bonus in
                building.bonuses.iter().filter(|it| it.roll == roll && it.units.includes(&unit.kind, unit.spec))
            {
                let count = unit.owner.as_ref().map_or(0, |owner| self.count(owner, kind));
                let name = format!("{kind} ×{count} ({})", citation::bonus(kind));
                let is_alone = bonus.does_not_stack && self.readings.bonus_stacking == BonusStacking::None;
                let modifier = Modifier { name, value: bonus.with(count).into() };
                if is_alone { alone.push(modifier) } else { added.push(modifier) }
            }
        }
        match alone.into_iter().max_by_key(|modifier| modifier.value) {
            Some(best) if best.value > total(&added) => vec![best],
            _ => added,
        }
    }
}

fn total(modifiers: &[Modifier]) -> i64 {
    modifiers.iter().map(|modifier| modifier.value).sum()
}
