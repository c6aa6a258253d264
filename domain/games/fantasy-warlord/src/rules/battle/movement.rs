//! How units move, flee and evade (FW-62 to FW-68).

use ledger_engine::prelude::*;

use crate::model::{Battle, Cell, Code, Facing, Move, Pace, Unit, word};

/// One unit's move, step by step.
pub(super) struct Walk<'b> {
    battle: &'b Battle,
    /// The unit where it now stands.
    pub unit: Unit,
    points: u32,
    through: Vec<u32>,
}

fn refuse<T>(rule: &'static str, code: &'static str, detail: String) -> Verdict<T> {
    Err(Rejection::rule(rule, code, detail))
}

pub(super) fn check_free_to_move(battle: &Battle, unit: &Unit) -> Verdict {
    let (rule, code, why) = if unit.stance.moved {
        ("FW-61", "already_moved", "has moved in this turn")
    } else if battle.in_contact(unit) {
        ("FW-62", "in_contact", "is in contact, and stays until its opponents are gone")
    } else if unit.stance.passed {
        ("FW-68", "passed_through", "must stay still in this turn, since a friend has passed through it")
    } else if unit.stance.held {
        ("G-4", "held", "is held by a spell for this turn")
    } else {
        return Ok(());
    };
    refuse(rule, code, format!("{unit} {why}; move another"))
}

impl<'b> Walk<'b> {
    pub fn new(battle: &'b Battle, unit: &Unit) -> Walk<'b> {
        Walk { battle, unit: unit.clone(), points: unit.code.speed(), through: Vec::new() }
    }

    /// Whoever else is in a hex.
    pub fn occupant(&self, cell: Cell) -> Option<&'b Unit> {
        self.battle.at(cell).filter(|other| other.side != self.unit.side || other.number != self.unit.number)
    }

    fn check_not_in_contact(&self) -> Verdict {
        match self.battle.in_contact(&self.unit) {
            true => refuse("FW-62", "in_contact", format!("the move ends on contact; stop at {}", self.unit.at)),
            false => Ok(()),
        }
    }

    fn cost(&self, to: Cell) -> Verdict<u32> {
        let (unit, forward) = (&self.unit, self.unit.side.forward());
        match unit.at.bearing(unit.facing, to) {
            _ if unit.at.distance(to) != 1 => refuse(
                "FW-63",
                "not_adjacent",
                format!("{to} is not next to {}; list each hex entered, joined by `-`", unit.at),
            ),
            _ if unit.stance.skirmish => Ok(1),
            (1, 0) => Ok(1),
            _ if unit.facing != forward => {
                let detail =
                    format!("after a flank turn a unit only steps forward; `face` {} to turn back", word(forward));
                refuse("FW-65", "bad_step", detail)
            }
            // A unit of speed 1 may still sidestep, as its whole move.
            (0, 1) => Ok(unit.code.speed().min(2)),
            (-1, 0) if unit.code.is_leader() || unit.code == Code::HA => Ok(1),
            (-1, 0) => {
                let detail = format!("{unit} cannot step back; to flee for good, `face` {}", word(forward.reversed()));
                refuse("FW-64", "bad_step", detail)
            }
            _ => refuse("FW-63", "bad_step", format!("from {}, step forward or sideways along the row", unit.at)),
        }
    }

    /// Takes one step, or changes nothing.
    pub fn step(&mut self, to: Cell) -> Verdict {
        self.check_not_in_contact()?;
        let (cost, unit) = (self.cost(to)?, &self.unit);
        if cost > self.points {
            let detail = format!("{unit} has {} points, and a sidestep costs 2; stop before {to}", unit.code.speed());
            return refuse("FW-63", "too_far", detail);
        }
        let faces_it = |enemy: &Unit| !enemy.code.is_light() && enemy.front() == to;
        if unit.stance.skirmish && self.battle.units_of(unit.side.enemy()).any(faces_it) {
            let detail = format!("skirmishers keep out of {to}, the front of close-order troops; go for a flank");
            return refuse("FW-66", "frontal_skirmish", detail);
        }
        match self.occupant(to) {
            Some(other) if other.side != unit.side => {
                return refuse("FW-63", "hex_taken", format!("an enemy fills {to}; stop before it"));
            }
            Some(friend)
                if friend.stance.moved
                    || friend.stance.fleeing
                    || !unit.code.is_light() && !friend.stance.shieldwall =>
            {
                let detail = format!(
                    "{friend} fills {to}; light troops pass only through friends who stay still, and close order only \
                     through a shieldwall"
                );
                return refuse("FW-68", "hex_taken", detail);
            }
            friend => self.through.extend(friend.map(|friend| friend.number)),
        }
        (self.unit.at, self.points) = (to, self.points - cost);
        Ok(())
    }

    /// FW-65.
    fn turn_to_flank(&mut self, facing: Facing) -> Verdict {
        self.check_not_in_contact()?;
        let is_that_way = |enemy: &Unit| matches!(self.unit.at.bearing(facing, enemy.at), (1.., 0));
        if !self.battle.units_of(self.unit.side.enemy()).any(is_that_way) {
            let detail =
                format!("no enemy lies {} of {} in its row; draw level with one first", word(facing), self.unit.at);
            return refuse("FW-65", "no_flank", detail);
        }
        self.unit.facing = facing;
        Ok(())
    }

    pub fn finish(self, pace: Pace) -> Move {
        let Unit { side, number, at, facing, .. } = self.unit;
        Move { side, unit: number, to: Some(at), facing, pace, through: self.through }
    }
}

/// Judges a player's order for one unit.
pub(crate) fn ordered(
    battle: &Battle,
    unit: &Unit,
    path: &[Cell],
    face: Option<Facing>,
    may_flank: bool,
) -> Verdict<Move> {
    check_free_to_move(battle, unit).map_err(|error| error.at("unit"))?;
    let (forward, rear) = (unit.side.forward(), unit.side.forward().reversed());
    if unit.stance.fleeing || !unit.stance.skirmish && face == Some(rear) {
        if !path.is_empty() || face.is_some_and(|face| face != rear) {
            let detail =
                format!("a unit that turns to the rear goes straight for its edge; only `face` {}", word(rear));
            return Err(Rejection::rule("FW-64", "fleeing", detail).at("path"));
        }
        return Ok(flee(battle, unit));
    }
    if path.is_empty() && face.is_none_or(|face| face == unit.facing) {
        return Err(Rejection::rule("FW-63", "no_path", "name the hexes that it enters, or a new `face`").at("path"));
    }
    let mut walk = Walk::new(battle, unit);
    // A flank turn comes before the steps that lead that way at the end of the path.
    let mut flank = None;
    if let Some(face) = face.filter(|_| !unit.stance.skirmish) {
        let from = |index: usize| index.checked_sub(1).map_or(unit.at, |before| path[before]);
        let turn_at =
            (0..path.len()).rfind(|index| from(*index).toward(face) != path[*index]).map_or(0, |last| last + 1);
        if face != unit.facing || turn_at > 0 {
            walk.unit.facing = forward;
            flank = (face != forward).then_some((turn_at, face));
        }
    }
    if flank.is_some() && !may_flank {
        return Err(Rejection::rule("FW-65", "no_tactic", "a turn to the side needs the flank_turn tactic").at("face"));
    }
    for index in 0..=path.len() {
        if let Some((_, facing)) = flank.filter(|(turn_at, _)| *turn_at == index) {
            walk.turn_to_flank(facing).map_err(|error| error.at("face"))?;
        }
        path.get(index).map_or(Ok(()), |to| walk.step(*to)).map_err(|error| error.at(index).at("path"))?;
    }
    if let Some(friend) = walk.occupant(walk.unit.at) {
        let detail = format!("{friend} fills {}; end the move in an empty hex", friend.at);
        return Err(Rejection::rule("FW-63", "hex_taken", detail).at("path"));
    }
    walk.unit.facing = face.unwrap_or(walk.unit.facing);
    Ok(walk.finish(Pace::Ordered))
}

/// FW-64: at full speed for its own edge, until it is blocked or has left the field.
pub(super) fn flee(battle: &Battle, unit: &Unit) -> Move {
    let mut walk = Walk::new(battle, unit);
    walk.unit.facing = unit.side.forward().reversed();
    for _ in 0..unit.code.speed() {
        let next = walk.unit.front();
        if battle.in_contact(&walk.unit) || walk.occupant(next).is_some() {
            break;
        } else if !next.is_on_field() {
            return Move { to: None, ..walk.finish(Pace::Fleeing) };
        }
        walk.unit.at = next;
    }
    walk.finish(Pace::Fleeing)
}

/// FW-67: straight toward its own edge, to the farthest empty hex within its speed.
fn evade(battle: &Battle, unit: &Unit) -> Option<Move> {
    let rear = unit.side.forward().reversed();
    let behind = std::iter::successors(Some(unit.at.toward(rear)), |cell| Some(cell.toward(rear)));
    let is_open = |cell: &Cell| cell.is_on_field() && battle.at(*cell).is_none_or(|other| other.side == unit.side);
    let reach = behind.take(unit.code.speed() as usize).take_while(is_open);
    let to = reach.filter(|cell| battle.at(*cell).is_none()).last()?;
    Some(Move { to: Some(to), ..Walk::new(battle, unit).finish(Pace::Evading) })
}

/// Makes a move on `battle`, and returns it with the evasions that it causes. `evades` is the enemy's standing order.
pub(crate) fn make(battle: &mut Battle, made: Move, evades: impl Fn() -> Verdict<bool>) -> Verdict<Vec<Move>> {
    let (side, enemy) = (made.side, made.side.enemy());
    let is_wary = |unit: &&Unit| unit.stance.skirmish && !unit.stance.moved && !battle.in_contact(unit);
    let wary: Vec<Unit> = battle.units_of(enemy).filter(is_wary).cloned().collect();
    battle.make(&made);
    let mover = battle.find(side, made.unit).cloned();
    let mut moves = vec![made];
    for skirmisher in wary.iter().filter(|unit| mover.as_ref().is_some_and(|mover| mover.touches(unit))) {
        if let Some(evasion) = evade(battle, skirmisher)
            && evades()?
        {
            battle.make(&evasion);
            moves.push(evasion);
        }
    }
    Ok(moves)
}
