//! RECRUIT, and the standing order to recruit.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::hexes::{hex_named, kind_named};

use super::board::Building;
use super::citation;
use crate::model::{CavalryAtStables, Event, RecruitTiming, Recruits, SpecialUnits, UnitType};
use crate::{ACTIONS, Board, RECRUIT, RP, Turn};

/// The `auto_recruit` that cancels the standing order.
pub(crate) const NOTHING: &str = "none";

/// SH-12, SH-16, SH-25: a building creates a unit, which ends Actions (SH-G4).
pub(crate) fn recruit(
    turn: &mut Turn,
    seat: &SeatId,
    kind: &str,
    source: Option<&AreaId>,
    place: Option<&AreaId>,
) -> Verdict {
    let board = Board::of(turn);
    board.check_turn(seat)?;
    if kind.parse::<u32>().is_ok() && !turn.rules.units.contains_key(kind) {
        let detail = "an order recruits one unit, so leave the number out; for more, use another building";
        return Err(Rejection::rule("SH-28", "one_at_a_time", detail).at("kind"));
    }
    let (kind, spec) = unit_type(turn, kind).map_err(|error| error.at("kind"))?;
    let source = board.source(seat, source).map_err(|error| error.at("source"))?;
    let cost = board.price(seat, source, kind, spec)?;
    let at = board.place(seat, source, kind, spec, place).map_err(|error| error.at("place"))?;
    board.check_room(seat, &at, None)?;

    let is_special = !source.spec.capital && source.spec.recruits.is_some();
    let keeps_phase = is_special && turn.readings.special_recruit_timing == RecruitTiming::AnyTime;
    let (source, round) = (source.id.clone(), turn.table().turn);
    if !keeps_phase && turn.table().is_in_phase(ACTIONS) {
        turn.begin_phase(RECRUIT, round);
    }
    let unit = turn.add_piece(Piece::new(kind.clone(), Some(seat), &at));
    turn.emit_own(Event::Recruited { player: seat.clone(), unit: unit.clone(), kind: kind.clone(), source, at });
    turn.adjust(RP, seat, -i64::from(cost), format!("recruiting {unit}"));
    Ok(())
}

pub(crate) fn set_standing(turn: &mut Turn, seat: &SeatId, kind: Id) -> Verdict {
    let auto_recruit = if fold(&kind) == NOTHING {
        None
    } else {
        let (kind, _) = unit_type(turn, &kind).map_err(|error| error.at("auto_recruit"))?;
        Board::of(turn).check_race(seat, kind, "SH-27").map_err(|error| error.at("auto_recruit"))?;
        Some(kind.clone())
    };
    turn.emit_private(seat, Event::StandingSet { player: seat.clone(), auto_recruit });
    Ok(())
}

/// Tries the standing order at a Stronghold that has created nothing this turn.
pub(super) fn follow_standing(turn: &mut Turn, seat: &SeatId) -> Verdict {
    let board = Board::of(turn);
    if board.capital(seat).is_none_or(|capital| board.state.recruited.contains_key(capital.id)) {
        return Ok(());
    }
    let (kind, player) = (turn.private(seat)?.auto_recruit, seat.clone());
    let carry_out = |turn: &mut Turn, seat: &SeatId, kind: &Id| recruit(turn, seat, kind, None, None);
    turn.try_filed(
        seat,
        kind,
        |_| true,
        carry_out,
        |_, tried| Event::StandingTried { player, skipped: tried.refusal() },
    )?;
    Ok(())
}

fn unit_type<'a>(turn: &Turn<'a>, kind: &str) -> Verdict<(&'a Id, &'a UnitType)> {
    kind_named(&turn.rules.units, "type of unit", kind)
}

/// One way to create a unit now.
pub(crate) struct Levy<'a> {
    pub source: Building<'a>,
    pub kind: &'a Id,
    /// In resource points.
    pub cost: u32,
    /// The hexes in which it may appear, at least one. The source's own comes first.
    pub places: Vec<AreaId>,
}

impl Levy<'_> {
    /// The order's `source`, which the Stronghold does not need.
    pub fn source_hex(&self) -> Option<AreaId> {
        (!self.source.spec.capital).then(|| self.source.at.clone())
    }
}

impl<'a> Board<'a> {
    pub fn levies(&self, seat: &SeatId) -> Vec<Levy<'a>> {
        // Only a moderator can make two capitals, or two buildings in a hex. An order then means the one found first.
        let is_found = |it: &Building| {
            self.source(seat, (!it.spec.capital).then_some(&it.at)).is_ok_and(|found| found.id == it.id)
        };
        let mut levies = Vec::new();
        for source in self.buildings.of(seat).filter(|it| self.terms(*it).is_some()).filter(is_found) {
            for (kind, spec) in self.roster(seat) {
                let Ok(cost) = self.price(seat, source, kind, spec) else { continue };
                let mut places = self.places(seat, source, kind, spec);
                places.retain(|hex| self.check_room(seat, hex, None).is_ok());
                levies.extend((!places.is_empty()).then_some(Levy { source, kind, cost, places }));
            }
        }
        levies
    }

    /// What a building creates, under the readings in force.
    fn terms(&self, building: Building<'a>) -> Option<&'a Recruits> {
        let is_producing = self.readings.cavalry_at_stables == CavalryAtStables::Production;
        building.spec.recruits.as_ref().or(building.spec.musters.as_ref().filter(|_| is_producing))
    }

    fn source(&self, seat: &SeatId, hex: Option<&AreaId>) -> Verdict<Building<'a>> {
        let of_kind: Vec<_> = self.buildings.of(seat).filter(|it| hex.is_some_and(|name| it.kind == **name)).collect();
        match of_kind[..] {
            [] => {}
            [only] => return Ok(only),
            _ => return Err(self.no_source(seat, "SH-6", "you have several of those, so give the hex")),
        }
        let hex = hex.map(|hex| hex_named(self.map, hex)).transpose()?;
        let found = match &hex {
            Some(hex) => self.buildings.at(hex).iter().find(|building| building.is_owned_by(seat)).copied(),
            None => self.capital(seat),
        };
        found.ok_or_else(|| match hex {
            Some(hex) => self.no_source(seat, "SH-6", &format!("you have no building at {hex}")),
            None => self.no_source(seat, "SH-25", "you have no Stronghold"),
        })
    }

    fn no_source(&self, seat: &SeatId, rule: &'static str, fault: &str) -> Rejection {
        let sources = self.buildings.of(seat).filter(|building| self.terms(*building).is_some());
        let detail = match listed(sources.map(|building| format!("{} ({})", building.at, building.kind))) {
            sources if sources.is_empty() => format!("{fault}, and none of your buildings creates units"),
            sources => format!("{fault}; your units can come from {sources}"),
        };
        Rejection::rule(rule, "no_source", detail)
    }

    /// What this building charges for such a unit, if it may create one now.
    fn price(&self, seat: &SeatId, source: Building<'a>, kind: &Id, spec: &UnitType) -> Verdict<u32> {
        let cited = citation::recruiting(&source.kind);
        let Some(terms) = self.terms(source) else {
            let is_stables = source.spec.musters.is_some();
            let hint = if is_stables {
                format!(", but the Stronghold's can appear there with `place {}`", source.at)
            } else {
                String::new()
            };
            return Err(self
                .no_source(seat, cited.units, &format!("{} creates no units{hint}", source.id))
                .at("source"));
        };
        self.check_race(seat, kind, cited.units).map_err(|error| error.at("kind"))?;
        if !terms.units.includes(kind, spec) {
            let made = self.roster(seat).filter(|(kind, spec)| terms.units.includes(kind, spec));
            let detail = match listed(made.map(|(kind, _)| kind)) {
                made if made.is_empty() => format!("{} creates no unit of your army's race", source.id),
                made => format!("{} creates only {made}", source.id),
            };
            return Err(Rejection::rule(cited.units, "not_created_here", detail).at("kind"));
        }
        if self.state.recruited.get(source.id).is_some_and(|made| *made >= terms.per_turn) {
            let detail =
                format!("{} has created its {} for this turn; it can again next turn", source.id, terms.per_turn);
            return Err(Rejection::rule(cited.rate, "already_recruited", detail));
        }
        self.check_needs(seat, source, kind, spec)?;
        self.check_funds(seat, kind, terms.cost, cited.price)?;
        Ok(terms.cost)
    }

    /// SH-3, SH-27: a unit has one race, which must be the army's.
    fn check_race(&self, seat: &SeatId, kind: &Id, rule: &'static str) -> Verdict {
        if self.roster(seat).any(|(own, _)| own == kind) {
            return Ok(());
        }
        let own = listed(self.roster(seat).map(|(kind, _)| kind));
        Err(Rejection::rule(rule, "wrong_race", format!("{kind} are not of your army's race; choose from {own}")))
    }

    /// SH-9, SH-19, SH-29, SH-30: the buildings without which the unit cannot be created.
    fn check_needs(&self, seat: &SeatId, source: Building, kind: &Id, spec: &UnitType) -> Verdict {
        for (needed, building) in &self.rules.buildings {
            let by_type = spec.needs.contains(needed);
            // A special unit is one that comes from the very building that it needs.
            let is_special = by_type && building.recruits.as_ref().is_some_and(|it| it.units.includes(kind, spec));
            let reading = (is_special && source.spec.capital && !building.capital)
                .then_some(self.readings.special_units_at_stronghold);
            if reading == Some(SpecialUnits::Never) {
                let detail = format!("in this campaign only a {needed} creates {kind}; give its hex as the `source`");
                return Err(Rejection::rule("SH-29", "not_created_here", detail));
            }
            let is_needed = by_type && reading != Some(SpecialUnits::Always)
                || building.needed_for.as_ref().is_some_and(|units| units.includes(kind, spec));
            if is_needed && self.count(seat, needed) == 0 {
                let detail = format!("you have no {needed}, and {kind} cannot be created without one; build it first");
                return Err(Rejection::rule(citation::need(needed), "building_needed", detail));
            }
        }
        Ok(())
    }

    /// SH-26, SH-31: a unit appears where it is created, but the Stronghold's cavalry may appear at a Stables.
    fn places(&self, seat: &SeatId, source: Building, kind: &Id, spec: &UnitType) -> Vec<AreaId> {
        let takes = |it: &Building| it.spec.musters.as_ref().is_some_and(|terms| terms.units.includes(kind, spec));
        let stables = self.buildings.of(seat).filter(|building| source.spec.capital && takes(building));
        [source.at.clone()].into_iter().chain(stables.map(|building| building.at.clone())).collect()
    }

    fn place(
        &self,
        seat: &SeatId,
        source: Building,
        kind: &Id,
        spec: &UnitType,
        hex: Option<&AreaId>,
    ) -> Verdict<AreaId> {
        let (hex, places) = (hex_named(self.map, hex.unwrap_or(&source.at))?, self.places(seat, source, kind, spec));
        if places.contains(&hex) {
            return Ok(hex);
        }
        let rule = if places.len() > 1 { "SH-31" } else { citation::recruiting(&source.kind).place };
        let detail = format!("{kind} from {} cannot appear at {hex}, only at {}", source.id, listed(places));
        Err(Rejection::rule(rule, "wrong_place", detail))
    }
}
