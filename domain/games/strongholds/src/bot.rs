//! The automatic player. Builders raise an income and then the rest; soldiers march together on one rival's capital.
//!
//! It judges units and buildings by their figures, so it plays any scenario.

use ledger_engine::prelude::*;

use crate::Board;
use crate::model::{CombatRoll, Command, Private, Recruits, Selection};
use crate::rules::board::Unit;
use crate::rules::recruiting::NOTHING;

const BUILDERS_WANTED: usize = 2;
const MOST_UNITS: usize = 20;
/// Until its income is this high, it mostly builds what yields.
const INCOME_WANTED: i64 = 7;
/// An enemy this near to the capital is a threat to it.
const ALARM_HEXES: u32 = 3;

pub(super) fn choose(board: &Board, seat: &SeatId, private: &Private, rng: &mut BotRng) -> Command {
    let player = Player { board, seat, home: board.capital(seat).map(|capital| capital.at.clone()) };
    let mut units = board.ready_units(seat);
    // Builders go first, so that soldiers do not spend what a new capital needs.
    units.sort_by_key(|unit| !unit.spec.builds_all);
    (units.into_iter().find_map(|unit| player.order(unit, rng)))
        .or_else(|| player.recruit(rng))
        .or_else(|| player.standing(private, rng))
        .unwrap_or(Command::End {})
}

struct Player<'a> {
    board: &'a Board<'a>,
    seat: &'a SeatId,
    home: Option<AreaId>,
}

impl Player<'_> {
    fn order(&self, unit: Unit, rng: &mut BotRng) -> Option<Command> {
        let Player { board, seat, .. } = *self;
        let underfoot = board.buildings.at(&unit.at).first();
        if underfoot.is_some_and(|it| it.owner.as_ref().is_some_and(|owner| owner != seat && !board.is_out(owner)))
            && board.destroyable(unit).is_ok()
        {
            return Some(Command::Destroy { unit: unit.id.clone() });
        }
        if unit.spec.builds_all {
            self.build(unit, rng).or_else(|| self.attack(unit))
        } else {
            self.storm(unit).or_else(|| self.attack(unit)).or_else(|| self.advance(unit, rng))
        }
    }

    fn build(&self, unit: Unit, rng: &mut BotRng) -> Option<Command> {
        let building = self.wanted_building(unit, rng)?;
        if self.board.check_site(&unit.at).is_ok() {
            return Some(Command::Build { unit: unit.id.clone(), building });
        }
        let home = self.home.as_ref().unwrap_or(&unit.at);
        let hexes = self.board.destinations(self.seat, unit).into_iter();
        let site = hexes.min_by_key(|hex| match self.board.check_site(hex) {
            Ok(()) => self.distance(hex, home) * 2 + rng.below(2),
            Err(_) => u32::MAX - self.distance(hex, home),
        });
        self.march(unit, site?)
    }

    fn wanted_building(&self, unit: Unit, rng: &mut BotRng) -> Option<Id> {
        let Player { board, seat, .. } = *self;
        let income = board.income(seat);
        let is_own = |terms: &&Recruits| board.roster(seat).any(|(kind, it)| terms.units.includes(kind, it));
        let sources = board.buildings.of(seat).filter_map(|building| building.spec.recruits.as_ref());
        // What it could spend on units in a turn.
        let wages: i64 = sources.filter(is_own).map(|terms| i64::from(terms.cost) * i64::from(terms.per_turn)).sum();
        let worth = |kind: &Id| {
            let (spec, count) = (&board.rules.buildings[kind], board.count(seat, kind));
            let is_used = |units: &Selection| board.roster(seat).any(|(kind, it)| units.includes(kind, it));
            let grows = spec.bonuses.iter().any(|bonus| is_used(&bonus.units) && bonus.with(count) < bonus.max);
            let opens = count == 0 && spec.needed_for.as_ref().is_some_and(is_used);
            let recruits = income > wages && spec.recruits.as_ref().is_some_and(|terms| is_used(&terms.units));
            let yields = if income < INCOME_WANTED.max(wages) { 6 } else { 2 };
            u32::from(spec.yields > 0) * yields + u32::from(grows) * 3 + u32::from(opens) * 4 + u32::from(recruits) * 5
        };
        let mut kinds = board.buildable(seat, unit).into_iter();
        match &self.home {
            None => kinds.find(|kind| board.rules.buildings[*kind].capital),
            Some(_) if self.is_saving() => None,
            Some(_) => kinds.max_by_key(|kind| worth(kind) + rng.below(4)),
        }
        .cloned()
    }

    /// With an enemy in the capital, it saves for another. With one near, it keeps enough to recruit.
    fn is_saving(&self) -> bool {
        let Some(capital) = self.board.capital(self.seat) else { return true };
        let keeps = match self.threat().map(|enemy| self.distance(&enemy, &capital.at)) {
            Some(0) => capital.spec.cost,
            Some(_) => capital.spec.recruits.as_ref().map_or(0, |terms| terms.cost),
            None => 0,
        };
        self.board.rp(self.seat) < i64::from(keeps) * 2
    }

    /// Steps into an enemy capital that has been left empty.
    fn storm(&self, unit: Unit) -> Option<Command> {
        let open = self.goals().find(|hex| self.distance(&unit.at, hex) <= unit.spec.steps)?;
        self.board.destinations(self.seat, unit).contains(&open).then(|| self.march(unit, open))?
    }

    /// Attacks the weakest enemy in reach, unless that is likelier to cost the attacker than the target.
    fn attack(&self, unit: Unit) -> Option<Command> {
        let defense = |target: &Unit| self.board.strength(*target, CombatRoll::Defense);
        let target = self.board.targets(self.seat, &unit.at).into_iter().min_by_key(defense)?;
        let edge = self.board.strength(unit, CombatRoll::Attack) - defense(&target);
        (2 * edge + i64::from(self.board.rules.rout_margin) >= 1)
            .then(|| Command::Attack { unit: unit.id.clone(), target: target.id.clone().into() })
    }

    fn advance(&self, unit: Unit, rng: &mut BotRng) -> Option<Command> {
        let threat = self.threat().filter(|enemy| self.distance(&unit.at, enemy) <= 2 * ALARM_HEXES);
        let is_last_guard = self.home.as_ref() == Some(&unit.at) && self.board.units.at(&unit.at).len() == 1;
        if is_last_guard && threat.is_some() {
            return None;
        }
        let goal = threat.or_else(|| self.quarry(&unit.at))?;
        let hexes = self.board.destinations(self.seat, unit).into_iter();
        let best = hexes.min_by_key(|hex| self.distance(hex, &goal) * 3 + rng.below(3))?;
        let (now, then) = (self.distance(&unit.at, &goal), self.distance(&best, &goal));
        (then < now || then == now && now > 1).then(|| self.march(unit, best))?
    }

    fn recruit(&self, rng: &mut BotRng) -> Option<Command> {
        let Player { board, seat, .. } = *self;
        let is_guarded = self.home.as_ref().is_none_or(|home| !board.units.at(home).is_empty());
        if board.units.of(seat).count() >= MOST_UNITS && (is_guarded || self.threat().is_none()) {
            return None;
        }
        let lacks_builders = board.units.of(seat).filter(|unit| unit.spec.builds_all).count() < BUILDERS_WANTED;
        let levy = board.levies(seat).into_iter().max_by_key(|levy| {
            let spec = &board.rules.units[levy.kind];
            let worth = if spec.builds_all && lacks_builders { 1000 } else { 2 * spec.attack + spec.defense };
            worth + rng.below(4) as i32
        })?;
        let place = if is_guarded { rng.among(&levy.places) } else { levy.places.first() };
        let place = place.filter(|place| **place != levy.source.at).cloned();
        Some(Command::Recruit { kind: levy.kind.clone(), source: levy.source_hex(), place })
    }

    /// Now and then it leaves an order against the day that it misses a deadline, or takes that order back.
    fn standing(&self, private: &Private, rng: &mut BotRng) -> Option<Command> {
        let kinds: Vec<&Id> = self.board.roster(self.seat).map(|(kind, _)| kind).collect();
        let auto_recruit = match private.auto_recruit {
            None if rng.one_in(12) => (*rng.among(&kinds)?).clone(),
            Some(_) if rng.one_in(3) => NOTHING.into(),
            _ => return None,
        };
        Some(Command::Standing { auto_recruit })
    }

    /// The hex of the enemy nearest to the capital, if that is too near.
    fn threat(&self) -> Option<AreaId> {
        let home = self.home.as_ref()?;
        let nearest = self.board.units.against(self.seat).min_by_key(|enemy| self.distance(&enemy.at, home))?;
        (self.distance(&nearest.at, home) <= ALARM_HEXES).then(|| nearest.at.clone())
    }

    /// The nearest enemy capital. Of two as near, that of the next seat, so that no seat is everyone's first choice.
    fn quarry(&self, from: &AreaId) -> Option<AreaId> {
        let seats = &self.board.table.seats;
        let rivals = seats.iter().cycle().skip_while(|seat| *seat != self.seat).skip(1).take(seats.len() - 1);
        let capitals = rivals.filter_map(|rival| self.board.capital(rival));
        capitals.min_by_key(|capital| self.distance(from, &capital.at)).map(|capital| capital.at.clone())
    }

    /// The enemy capitals.
    fn goals(&self) -> impl Iterator<Item = AreaId> {
        self.board.buildings.against(self.seat).filter(|it| it.spec.capital).map(|capital| capital.at.clone())
    }

    fn march(&self, unit: Unit, to: AreaId) -> Option<Command> {
        Some(Command::Move { unit: unit.id.clone(), path: Vec::new(), to: Some(to) })
    }

    fn distance(&self, from: &str, to: &str) -> u32 {
        self.board.map.distance(from, to).unwrap_or(u16::MAX.into())
    }
}
