//! A battle as it stands, and how each event changes it. The campaign's pieces change only when it ends.

mod field;
mod unit;

use ledger_engine::prelude::*;

use super::{Event, Force, Party, Spell};
pub(crate) use field::{COLUMNS, Cell, FIELD, Facing, ROWS};
pub(crate) use unit::{Code, Side, Stance, Unit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Battle {
    pub hex: AreaId,
    /// Where the attacker came from.
    pub from: Option<AreaId>,
    pub attacker: Army,
    pub defender: Army,
    /// The battle turn, or 0 while the sides deploy.
    pub turn: u32,
    pub acting: Side,
    /// Those still on the field: the attacker's and then the defender's, each by number.
    pub units: Vec<Unit>,
    /// Whether any unit has moved in this turn.
    pub has_moved: bool,
    /// The shots and spells listed in this turn.
    pub aims: Vec<Aim>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Army {
    /// A seat, or a non-player army.
    pub owner: SeatId,
    /// All that it brought.
    pub party: Party,
    /// Its player is asked for each turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub manual: bool,
    /// Its player has finished deploying.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sealed: bool,
    /// The stands that it deployed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deployed: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lost: Party,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Aim {
    pub unit: u32,
    pub target: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spell: Option<Spell>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Move {
    pub side: Side,
    pub unit: u32,
    /// With none, it has fled the field.
    pub to: Option<Cell>,
    pub facing: Facing,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pace: Pace,
    /// The friends that it passed through.
    #[serde(default, skip_serializing_if = "is_default")]
    pub through: Vec<u32>,
}

choices! {
    Pace: Ordered, Evading, Fleeing;
}

/// What one unit's dice did to an enemy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Blow {
    pub unit: u32,
    pub target: u32,
    pub target_code: Code,
    pub kills: u32,
    /// The target's strength afterwards.
    pub left: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub breaks_wall: bool,
}

/// The loser declared a `retreat`, had his side of the field `cleared`, ran `out_of_time`, or was `gone` from the map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Retreat,
    Cleared,
    OutOfTime,
    Gone,
}

impl Army {
    pub fn new(owner: &SeatId, party: Party, manual: bool) -> Army {
        Army { owner: owner.clone(), party, manual, sealed: false, deployed: 0, lost: Party::default() }
    }
}

impl Battle {
    pub fn new(hex: &AreaId, from: Option<&AreaId>, attacker: &Army, defender: &Army) -> Battle {
        let (hex, from, attacker, defender) = (hex.clone(), from.cloned(), attacker.clone(), defender.clone());
        let (turn, has_moved, units, aims) = Default::default();
        Battle { hex, from, attacker, defender, turn, acting: Side::Attacker, units, has_moved, aims }
    }

    pub fn army(&self, side: Side) -> &Army {
        if side == Side::Attacker { &self.attacker } else { &self.defender }
    }

    fn army_mut(&mut self, side: Side) -> &mut Army {
        if side == Side::Attacker { &mut self.attacker } else { &mut self.defender }
    }

    pub fn owner(&self, side: Side) -> &SeatId {
        &self.army(side).owner
    }

    pub fn side_of(&self, owner: &SeatId) -> Side {
        if self.attacker.owner == *owner { Side::Attacker } else { Side::Defender }
    }

    pub fn units_of(&self, side: Side) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(move |unit| unit.side == side)
    }

    pub fn numbers(&self, side: Side) -> Vec<u32> {
        self.units_of(side).map(|unit| unit.number).collect()
    }

    pub fn find(&self, side: Side, number: u32) -> Option<&Unit> {
        self.units_of(side).find(|unit| unit.number == number)
    }

    /// What each unit is that a command names by its number. A deployment that changes numbers the units anew.
    pub fn named_by_number(&self, owner: &SeatId, command: &serde_json::Value) -> Vec<String> {
        let own = self.side_of(owner);
        let targeted = if command["spell"] == "ward" { own } else { own.enemy() };
        let named = [(own, &command["unit"]), (targeted, &command["target"])].into_iter();
        let units = named.filter_map(|(side, number)| self.find(side, number.as_u64()?.try_into().ok()?));
        units.map(|unit| format!("{:?} {:?} at {}", unit.code, unit.leader, self.hex)).collect()
    }

    pub fn unit(&self, side: Side, number: u32) -> Verdict<&Unit> {
        self.find(side, number).ok_or_else(|| {
            let (owner, numbers) = (self.owner(side), listed(self.numbers(side).iter().map(u32::to_string)));
            Rejection::rule("FW-60", "unknown_unit", format!("{owner} has no unit {number}; choose from {numbers}"))
        })
    }

    pub fn at(&self, cell: Cell) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.at == cell)
    }

    pub fn in_contact(&self, unit: &Unit) -> bool {
        self.units.iter().any(|other| unit.touches(other))
    }

    fn change(&mut self, side: Side, number: u32, change: impl FnOnce(&mut Unit)) {
        self.units.iter_mut().find(|unit| unit.side == side && unit.number == number).map(change);
    }

    fn take_off(&mut self, side: Side, number: u32) {
        self.units.retain(|unit| unit.side != side || unit.number != number);
    }

    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::DeploymentSealed { player } => self.army_mut(self.side_of(player)).sealed = true,
            Event::PlanTookOver { player } => self.army_mut(self.side_of(player)).manual = false,
            Event::Deployed { player, units } => {
                let side = self.side_of(player);
                self.army_mut(side).deployed = units.iter().map(Unit::stands).fold(0, u32::saturating_add);
                self.units.extend(units.iter().cloned());
                self.turn = u32::from(side == Side::Defender);
            }
            Event::UnitsMoved { moves, .. } => moves.iter().for_each(|made| self.make(made)),
            Event::Aimed { aim, .. } => {
                self.aims.retain(|earlier| earlier.unit != aim.unit);
                self.aims.push(*aim);
            }
            Event::SpellCast { player, spell, target } => self.cast(self.side_of(player), *spell, *target),
            Event::Struck { player, blow } => self.suffer(self.side_of(player).enemy(), blow),
            Event::Pursued { player, killed, .. } => {
                let lost = &mut self.army_mut(self.side_of(player).enemy()).lost;
                lost.force = lost.force.plus(killed);
            }
            Event::UnitOverridden { side, unit, at, facing, strength, .. } => {
                self.change(*side, *unit, |unit| (unit.at, unit.facing) = (*at, *facing));
                self.set_strength(*side, *unit, *strength);
            }
            Event::BattleTurnEnded { .. } => self.end_turn(),
            _ => {}
        }
    }

    /// FW-68, FW-75 and FW-77: moving ends a unit's own shieldwall and stakes, and close order ends those it crosses.
    pub fn make(&mut self, made: &Move) {
        self.has_moved = true;
        let is_light = self.find(made.side, made.unit).is_some_and(|unit| unit.code.is_light());
        for friend in &made.through {
            self.change(made.side, *friend, |friend| {
                friend.stance.passed = true;
                friend.stance.shieldwall &= is_light;
            });
        }
        let Some(to) = made.to else { return self.take_off(made.side, made.unit) };
        self.change(made.side, made.unit, |unit| {
            (unit.at, unit.facing) = (to, made.facing);
            (unit.stance.moved, unit.stance.shieldwall, unit.stance.stakes) = (true, false, false);
            unit.stance.fleeing |= made.pace == Pace::Fleeing;
        });
    }

    fn cast(&mut self, side: Side, spell: Spell, target: Option<u32>) {
        self.units.iter_mut().filter(|unit| unit.side == side).for_each(|unit| unit.spells.retain(|it| *it != spell));
        match (spell, target) {
            (Spell::Ward, Some(friend)) => self.change(side, friend, |unit| unit.stance.warded = true),
            (Spell::Hold, Some(enemy)) => self.change(side.enemy(), enemy, |unit| unit.stance.held = true),
            _ => {}
        }
    }

    fn suffer(&mut self, side: Side, blow: &Blow) {
        let Some(Unit { kind, leader, .. }) = self.find(side, blow.target).cloned() else { return };
        let lost = &mut self.army_mut(side).lost;
        kind.into_iter().for_each(|kind| lost.force.add(kind, blow.kills));
        if blow.left == 0 {
            lost.leaders.extend(leader);
            return self.take_off(side, blow.target);
        }
        self.change(side, blow.target, |unit| {
            unit.strength = blow.left;
            unit.stance.shieldwall &= !blow.breaks_wall;
        });
    }

    /// The difference joins the army's losses, or comes back from them.
    fn set_strength(&mut self, side: Side, number: u32, strength: u32) {
        let Some(Unit { kind, leader, strength: was, .. }) = self.find(side, number).cloned() else { return };
        let lost = &mut self.army_mut(side).lost;
        if let Some(kind) = kind {
            lost.force = lost.force.plus(&Force::of(kind, was)).minus(&Force::of(kind, strength));
        }
        if strength == 0 {
            lost.leaders.extend(leader);
            return self.take_off(side, number);
        }
        self.change(side, number, |unit| unit.strength = strength);
    }

    fn end_turn(&mut self) {
        for unit in &mut self.units {
            (unit.stance.moved, unit.stance.passed) = (false, false);
            *if unit.side == self.acting { &mut unit.stance.held } else { &mut unit.stance.warded } = false;
        }
        self.turn = self.turn.saturating_add(u32::from(self.acting == Side::Defender));
        (self.acting, self.has_moved) = (self.acting.enemy(), false);
        self.aims.clear();
    }
}
