//! The position in the game's own terms, and the guards that several orders share.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::hexes::{Forces, Tile, ground};

use crate::model::{BuildingType, Readings, Rules, State, Terrain, UnitType};
use crate::{RECRUIT, RP, Strongholds, Turn};

pub(crate) type Unit<'a> = Tile<'a, UnitType>;
pub(super) type Building<'a> = Tile<'a, BuildingType>;

/// SH-1: every tile is a unit or a building.
pub(crate) struct Board<'a> {
    pub table: &'a Table,
    pub map: &'a Map,
    pub rules: &'a Rules,
    pub readings: Readings,
    pub state: &'a State,
    pub units: Forces<'a, UnitType>,
    pub buildings: Forces<'a, BuildingType>,
}

impl<'a> Board<'a> {
    pub fn of(turn: &'a Turn) -> Self {
        Board::seen(&turn.position())
    }

    pub fn seen(position: &Position<'a, Strongholds>) -> Self {
        let Position { table, map, rules, readings, state, .. } = *position;
        let (units, buildings) = (Forces::new(table, &rules.units), Forces::new(table, &rules.buildings));
        Board { table, map, rules, readings, state, units, buildings }
    }

    /// SH-2: terrain belongs to the hex. One that the scenario does not describe has no effect.
    pub fn terrain(&self, hex: &str) -> (&'a str, Terrain) {
        ground(self.map, self.table, hex, &self.rules.terrain)
    }

    /// How many buildings of a kind a player has. SH-G12: those of a player who is out have no effect.
    pub fn count(&self, seat: &SeatId, kind: &Id) -> u32 {
        if self.is_out(seat) { 0 } else { self.buildings.of(seat).filter(|it| it.kind == *kind).count() as u32 }
    }

    /// SH-G12: the buildings that count for a player after the last round.
    pub fn score(&self, seat: &SeatId) -> u32 {
        if self.is_out(seat) { 0 } else { self.buildings.of(seat).count() as u32 }
    }

    pub fn capital(&self, seat: &SeatId) -> Option<Building<'a>> {
        self.buildings.of(seat).find(|building| building.spec.capital)
    }

    pub fn is_out(&self, seat: &SeatId) -> bool {
        self.state.out.contains(seat)
    }

    /// The types of unit of a player's race.
    pub fn roster(&self, seat: &SeatId) -> impl Iterator<Item = (&'a Id, &'a UnitType)> {
        let race = self.state.races.get(seat);
        self.rules.units.iter().filter(move |(_, unit)| Some(&unit.race) == race)
    }

    pub fn rp(&self, seat: &SeatId) -> i64 {
        self.table.track(RP, seat)
    }

    /// SH-18, SH-22.
    pub fn income(&self, seat: &SeatId) -> i64 {
        self.buildings.of(seat).map(|building| i64::from(building.spec.yields)).sum()
    }

    /// SH-G1: players take turns.
    pub fn check_turn(&self, seat: &SeatId) -> Verdict {
        if self.is_out(seat) {
            return Err(Rejection::rule("SH-G12", "player_out", "you are out of the game, and give no more orders"));
        }
        match &self.state.player {
            Some(player) if player == seat => Ok(()),
            player => {
                let player = player.as_deref().unwrap_or("nobody");
                let detail = format!("it is {player}'s turn; until yours, you can only change your `standing` order");
                Err(Rejection::rule("SH-G1", "not_your_turn", detail))
            }
        }
    }

    /// SH-G4, SH-G5: the player's own unit, in their Actions phase, before it has taken its action.
    pub fn ready_unit(&self, seat: &SeatId, name: &str) -> Verdict<Unit<'a>> {
        self.check_turn(seat)?;
        if self.table.is_in_phase(RECRUIT) {
            let detail = "recruiting has ended your Actions; you can `recruit` more, or `end` the turn";
            return Err(Rejection::rule("SH-G4", "actions_over", detail));
        }
        let unit = self.units.own(seat, name, "SH-G5").map_err(|error| error.at("unit"))?;
        if self.state.acted.contains(unit.id) {
            let detail = format!("{} has taken its action, and can move or act again next turn", unit.id);
            return Err(Rejection::rule("SH-G5", "already_acted", detail).at("unit"));
        }
        Ok(unit)
    }

    /// The player's units that may still be given an order this turn.
    pub fn ready_units(&self, seat: &SeatId) -> Vec<Unit<'a>> {
        let is_open = self.check_turn(seat).is_ok() && !self.table.is_in_phase(RECRUIT);
        self.units.of(seat).filter(|unit| is_open && !self.state.acted.contains(unit.id)).collect()
    }

    /// SH-G4: resource points never go below 0.
    pub fn check_funds(&self, seat: &SeatId, what: &str, cost: u32, rule: &'static str) -> Verdict {
        match self.rp(seat) {
            rp if rp >= cost.into() => Ok(()),
            rp => {
                Err(Rejection::rule(rule, "not_enough_rp", format!("{what} would cost {cost} RP, and you have {rp}")))
            }
        }
    }

    /// SH-G6: a hex holds a few units, all of one player. `arriving` is not counted if it is there already.
    pub fn check_room(&self, seat: &SeatId, hex: &AreaId, arriving: Option<Unit>) -> Verdict {
        let others = || self.units.at(hex).iter().filter(|unit| arriving.is_none_or(|it| it.id != unit.id));
        let detail = if let Some(enemy) = others().find(|unit| !unit.is_owned_by(seat)) {
            format!("{hex} is held by {}, and a hex holds only one player's units", enemy.id)
        } else if others().count() >= self.rules.stacking as usize {
            format!("{hex} is full: a hex holds at most {} units, so one must leave first", self.rules.stacking)
        } else {
            return Ok(());
        };
        Err(Rejection::rule("SH-G6", "no_room", detail))
    }
}
