//! Voyages and harbours (FW-14, FW-31, FW-34).

use std::slice::from_ref;

use ledger_engine::prelude::*;

use super::march::{self, Group};
use super::{bids, storms, wilderness};
use crate::model::{Cargo, Cause, Fleet, Force, Kind, Party, Sail, ShipActions, Terrain, Voyage, Way, WinterAtSea};
use crate::rules::pieces;
use crate::{Board, Turn};

/// FW-31: the seas that a fleet may cross into in a season, after the one that it loads in.
const REACH: u32 = 2;

pub(crate) fn capacity(board: &Board, force: &Force) -> u32 {
    force.ships().saturating_mul(board.rules.ship_capacity)
}

/// The group that would sail, and its voyage.
pub(crate) fn judge(board: &Board, seat: &SeatId, order: &Sail) -> Verdict<(Group, Voyage)> {
    let is_fetched = |leader: &PieceId| board.leader(seat, leader).is_ok_and(|it| Some(&it.at) == order.fetch.as_ref());
    let (fetched, sailors): (Vec<_>, Vec<_>) = order.leaders.iter().cloned().partition(is_fetched);
    if sailors.is_empty() && !fetched.is_empty() {
        let detail = "name a leader who is with the ships; `fetch` is another coast than the one that they leave";
        return Err(Rejection::rule("FW-26", "no_leader", detail).at("leaders"));
    }
    let mut group = march::group(board, seat, &sailors, order.stands.as_ref())?;
    group.cost = bids::supplies(board, seat, order.leaders.len())?;
    if order.fetch.is_some() && order.land.is_some() && !board.is_sea(&group.at) {
        if order.stands.as_ref().is_some_and(|stands| !stands.is_empty()) {
            let detail =
                "loading here, loading at `fetch` and landing are three actions, and ships have two; leave one out";
            return Err(Rejection::rule("FW-31", "too_many_actions", detail).at("stands"));
        }
        group.party.force = Force::default();
    }
    let refuse = |rule, code, field, detail: String| Err(Rejection::rule(rule, code, detail).at(field));
    let (at, ready) = (group.at.clone(), board.unmoved(seat, &group.at));
    let ships = order.ships.unwrap_or(ready.ships());
    if ships == 0 || ships > ready.ships() {
        let detail =
            format!("a voyage needs a ship, and the ships that can still move from {at} number {}", ready.ships());
        return refuse("FW-31", "no_ships", "ships", detail);
    }
    let fleet = group.party.force.plus(&ready.first(ships, &Kind::SHIPS));
    if fleet.stands() > capacity(board, &fleet) {
        let detail =
            format!("these ships carry {} stands, not {}; take fewer", capacity(board, &fleet), fleet.stands());
        return refuse("G-7", "overloaded", "stands", detail);
    }
    let present = board.party(seat, &at);
    let rest = present.force.minus(&fleet);
    let strands_leaders = rest.ships() == 0 && present.leaders.len() > sailors.len();
    if board.is_sea(&at) && (rest.stands() > capacity(board, &rest) || strands_leaders) {
        return refuse("G-7", "left_adrift", "ships", "those who stay at sea need ships; leave them enough".into());
    }
    group.party.force = fleet;
    if let Some(land) = &order.land {
        board.map.area(land).and_then(|_| march::check_entry(board, seat, land)).map_err(|error| error.at("land"))?;
    }
    let fetch = cargo(board, seat, order, fetched, &group.party.force)?;
    // A storm strikes each fleet once, and one that began at sea has had that sea's.
    let voyage = Voyage { seas: route(board, &at, order)?, weathered: vec![at], fetch, land: order.land.clone() };
    Ok((group, voyage))
}

/// FW-31: those whom a fleet would load on its way.
fn cargo(board: &Board, seat: &SeatId, order: &Sail, leaders: Vec<PieceId>, fleet: &Force) -> Verdict<Option<Cargo>> {
    let refuse = |rule, code, field, detail: String| Err(Rejection::rule(rule, code, detail).at(field));
    let at = match (&order.fetch, &order.cargo) {
        (Some(at), _) => at,
        (None, None) => return Ok(None),
        (None, Some(_)) => return refuse("FW-31", "no_course", "fetch", "name the coast to `fetch` them from".into()),
    };
    if board.readings.ship_actions == ShipActions::OneVoyage {
        let detail = "in this campaign a fleet loads only where it starts; leave out `fetch`";
        return refuse("FW-31", "too_many_actions", "fetch", detail.into());
    }
    board.map.area(at).and_then(|_| march::check_entry(board, seat, at)).map_err(|error| error.at("fetch"))?;
    let party = march::ready_at(board, seat, at, &leaders, order.cargo.as_ref(), "cargo")?;
    let room = capacity(board, fleet).saturating_sub(fleet.stands());
    if !party.can_fight() {
        return refuse("FW-31", "nothing_to_fetch", "fetch", format!("none of your stands can still move from {at}"));
    } else if party.force.stands() > room {
        let detail =
            format!("these ships have room for {room} stands, not {}; name a smaller `cargo`", party.force.stands());
        return refuse("G-7", "overloaded", "cargo", detail);
    }
    Ok(Some(Cargo { at: at.clone(), party }))
}

/// The fewest seas that lead from a place past each of these coasts in turn.
fn shortest_way(board: &Board, from: &AreaId, coasts: &[&AreaId], most: u32) -> Option<Vec<AreaId>> {
    let Some((coast, later)) = coasts.split_first() else { return Some(Vec::new()) };
    let staying = board.is_sea(from).then(|| (from.clone(), Vec::new()));
    let ways = staying.into_iter().chain(board.map.paths(from, most, |_, next| board.is_sea(next)));
    let onward = |(sea, way): (AreaId, Vec<AreaId>)| {
        shortest_way(board, &sea, later, most - way.len() as u32).map(|rest| [way, rest].concat())
    };
    ways.filter(|(sea, _)| board.map.are_adjacent(sea, coast)).filter_map(onward).min_by_key(Vec::len)
}

fn route(board: &Board, at: &AreaId, order: &Sail) -> Verdict<Vec<AreaId>> {
    let refuse = |code, field, detail: String| Err(Rejection::rule("FW-31", code, detail).at(field));
    let most = REACH + u32::from(!board.is_sea(at));
    let coasts: Vec<&AreaId> = order.fetch.iter().chain(&order.land).collect();
    let seas = match (&coasts[..], order.seas.is_empty()) {
        ([], true) => return refuse("no_course", "seas", "name the `seas` to enter, or where to `land`".into()),
        (_, true) => match shortest_way(board, at, &coasts, most) {
            Some(way) => way,
            None => {
                let (field, coasts) =
                    (if order.land.is_some() { "land" } else { "fetch" }, coasts.iter().map(|it| it.as_str()));
                let detail = format!(
                    "no sea within reach borders {}; name a coast",
                    coasts.collect::<Vec<_>>().join(" and then ")
                );
                return refuse("no_course", field, detail);
            }
        },
        _ => order.seas.clone(),
    };
    for (from, sea) in std::iter::once(at).chain(&seas).zip(&seas) {
        if !board.is_sea(sea) || !board.map.are_adjacent(from, sea) {
            let touching = listed(board.map.neighbours(from).iter().filter(|next| board.is_sea(next)));
            return refuse("no_course", "seas", format!("{sea} is not a sea next to {from}, which has: {touching}"));
        }
    }
    if seas.len() > most as usize {
        return refuse("too_far", "seas", format!("ships move up to {REACH} seas in a season; shorten the voyage"));
    }
    let passes = |coast: &AreaId| {
        std::iter::once(at).chain(&seas).any(|sea| board.is_sea(sea) && board.map.are_adjacent(sea, coast))
    };
    if let Some(coast) = order.fetch.as_ref().filter(|coast| *coast == at || !passes(coast)) {
        return refuse(
            "no_course",
            "fetch",
            format!("{coast} is not a further coast on this course; name one that is"),
        );
    }
    let last = seas.last().unwrap_or(at);
    match &order.land {
        Some(land) if !board.map.are_adjacent(last, land) => {
            refuse("no_course", "land", format!("{land} is not on the coast of {last}; land on that coast"))
        }
        _ => Ok(seas),
    }
}

pub(crate) fn sail(turn: &mut Turn, seat: &SeatId, order: &Sail) -> Verdict {
    let (Group { at, party, cost }, voyage) = judge(&Board::of(turn), seat, order)?;
    bids::pay(turn, seat, cost);
    sail_on(turn, seat, party, at, voyage)
}

/// Takes a fleet on its way, as far as a storm that stops it or that its player must answer.
pub(super) fn sail_on(turn: &mut Turn, seat: &SeatId, mut party: Party, mut at: AreaId, mut voyage: Voyage) -> Verdict {
    loop {
        let is_off_the_coast =
            |cargo: &mut Cargo| turn.rules.seas.contains(&at) && turn.map.are_adjacent(&at, &cargo.at);
        if let Some(cargo) = voyage.fetch.take_if(is_off_the_coast) {
            load(turn, seat, &mut party, &at, &cargo);
        }
        if voyage.seas.is_empty() {
            break;
        }
        let sea = voyage.seas.remove(0);
        pieces::travel(turn, seat, &party, &at, from_ref(&sea), Way::Sail);
        at = sea;
        if !voyage.weathered.contains(&at) {
            voyage.weathered.push(at.clone());
            if storms::is_stormy(turn, &at)? {
                return storms::strike(turn, Fleet { player: seat.clone(), sea: at, party, voyage: Some(voyage) });
            }
        }
    }
    let Some(land) = &voyage.land else {
        march::halt(turn, seat, &at, party);
        return Ok(());
    };
    pieces::travel(turn, seat, &party, &at, from_ref(land), Way::Land);
    if Board::of(turn).terrain(land) == Terrain::Unknown {
        party = wilderness::discover(turn, seat, party, &at, land)?;
    }
    march::arrive(turn, seat, party, Some(&at), land)
}

/// Those for whom a storm has left no room stay ashore.
fn load(turn: &mut Turn, seat: &SeatId, fleet: &mut Party, sea: &AreaId, cargo: &Cargo) {
    let board = Board::of(turn);
    let Party { leaders, force } = cargo.party.within(board.party(seat, &cargo.at));
    let room = capacity(&board, &fleet.force).saturating_sub(fleet.force.stands());
    let aboard = Party { leaders, force: force.first(room, &Kind::STANDS) };
    pieces::travel(turn, seat, &aboard, &cargo.at, from_ref(sea), Way::Embark);
    fleet.force = fleet.force.plus(&aboard.force);
    fleet.leaders.extend(aboard.leaders);
}

/// FW-34: ships fall to a foreign force when their owner has no force or castle left beside them.
pub(crate) fn destroy_captured_ships(turn: &mut Turn) {
    let board = Board::of(turn);
    let is_guarded = |hex: &AreaId, side: &SeatId, party: &Party| party.can_fight() || board.holds_castle(side, hex);
    for (hex, side, party) in board.parties().filter(|(hex, side, party)| !is_guarded(hex, side, party)) {
        if board.is_land(hex) && board.forces_at(hex).any(|other| other != side && !board.in_truce(side, other)) {
            pieces::lose(turn, side, hex, party.clone(), Cause::ShipsTaken);
        }
    }
}

/// FW-14: all ships must be in harbour. Those on a beach are lost, and those at sea with all aboard.
pub(crate) fn lay_up(turn: &mut Turn) {
    let board = Board::of(turn);
    for seat in board.state.by_slot() {
        for (place, party) in board.parties_of(&seat).filter(|(place, _)| !board.is_harbour(&seat, place)) {
            if !board.is_sea(place) {
                pieces::lose_force(turn, &seat, place, party.force.only(Kind::is_ship), Cause::NoHarbour);
                continue;
            }
            let mut ports = board.hexes_around(place).chain(board.homeland(&seat));
            let may_return = board.readings.winter_at_sea == WinterAtSea::Returns;
            match ports.find(|port| may_return && board.is_harbour(&seat, port)) {
                Some(port) => pieces::travel(turn, &seat, party, place, from_ref(port), Way::Return),
                None => pieces::lose(turn, &seat, place, party.clone(), Cause::NoHarbour),
            }
        }
    }
}

/// FW-33's limits hold too when Vikings take their ships home, or a beaten landing force crowds back on board.
pub(crate) fn drown_the_shipless(turn: &mut Turn, seat: &SeatId) -> Verdict {
    let board = Board::of(turn);
    for (sea, party) in board.parties_of(seat).filter(|(place, _)| board.is_sea(place)) {
        if party.force.ships() == 0 {
            pieces::lose(turn, seat, sea, party.clone(), Cause::Drowned);
        } else {
            let surplus = party.force.stands().saturating_sub(capacity(&board, &party.force));
            pieces::lose_stands(turn, seat, sea, &party.force, surplus, Cause::Drowned)?;
        }
    }
    Ok(())
}
