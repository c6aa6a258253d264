//! Marching, and what happens where a move ends (FW-26 to FW-30).

use std::collections::{BTreeMap, BTreeSet};

use ledger_engine::prelude::*;

use super::{bids, cities, sea, wilderness};
use crate::model::{AtCastle, Event, Force, ForestMove, Kind, March, Party, Terrain, Way};
use crate::rules::board::{CAME_FROM, MINE, REVOLTED};
use crate::rules::{battle, pieces, standing};
use crate::{Board, Turn};

/// Leaders and stands that may set out together, and what their supplies cost.
pub(crate) struct Group {
    pub at: AreaId,
    pub party: Party,
    pub cost: i64,
}

/// FW-25 and FW-26, for a march or a voyage.
pub(crate) fn group(board: &Board, seat: &SeatId, leaders: &[PieceId], stands: Option<&Force>) -> Verdict<Group> {
    let refuse = |code, field, detail: String| Err(Rejection::rule("FW-26", code, detail).at(field));
    let cost = bids::supplies(board, seat, leaders.len())?;
    let Some(first) = leaders.first() else {
        return refuse("no_leader", "leaders", "stands and ships move only with a leader; name one".into());
    };
    let at = board.leader(seat, first).map_err(|error| error.at("leaders"))?.at.clone();
    Ok(Group { party: ready_at(board, seat, &at, leaders, stands, "stands")?, at, cost })
}

/// FW-26 and FW-85: these leaders and stands, if they may leave a place. `field` is the one that names the stands.
pub(super) fn ready_at(
    board: &Board,
    seat: &SeatId,
    at: &AreaId,
    leaders: &[PieceId],
    stands: Option<&Force>,
    field: &str,
) -> Verdict<Party> {
    let refuse = |code, field: &str, detail: String| Err(Rejection::rule("FW-26", code, detail).at(field));
    for (index, leader) in leaders.iter().enumerate() {
        if board.leader(seat, leader).map_err(|error| error.at("leaders"))?.at != *at {
            return refuse("leaders_apart", "leaders", format!("{leader} is not at {at}; move him on his own"));
        } else if leaders[..index].contains(leader) {
            return refuse("repeated_leader", "leaders", format!("{leader} is named twice; name him once"));
        } else if board.state.this_season.moved_leaders.contains(leader) {
            return refuse("already_moved", "leaders", format!("{leader} has moved; he may move again next season"));
        }
    }
    let ready = board.unmoved(seat, at).only(Kind::is_stand);
    let force = stands.map_or_else(|| ready.clone(), |stands| stands.iter().collect());
    if !ready.covers(&force) {
        return refuse("stands_not_there", field, format!("the stands that can still move from {at} are {ready}"));
    }
    if board.holds_castle(seat, at) && board.besieger(at).is_some() {
        return Err(Rejection::rule("FW-85", "besieged", format!("{at} is besieged; its garrison can only `sally`")));
    }
    Ok(Party { leaders: leaders.to_vec(), force })
}

pub(crate) fn judge(board: &Board, seat: &SeatId, order: &March) -> Verdict<Group> {
    let mut group = group(board, seat, &order.leaders, order.stands.as_ref())?;
    if order.except.is_some() && order.stands.is_some() {
        let detail = "`except` takes one kind and nothing more; or else name those that go, as in `with 10 MI, 4 LC`";
        return Err(Rejection::rule("FW-26", "stands_and_except", detail).at("except"));
    }
    group.party.force = group.party.force.only(|kind| Some(kind) != order.except);
    let refuse = |rule, code, detail: String| Err(Rejection::rule(rule, code, detail).at("path"));
    if board.is_sea(&group.at) {
        return refuse("FW-31", "at_sea", "the group is at sea; `sail` it to a coast".into());
    }
    let Some(first) = order.path.first() else {
        return refuse("FW-27", "no_path", "name each hex that the group enters".into());
    };
    for (index, (from, to)) in std::iter::once(&group.at).chain(&order.path).zip(&order.path).enumerate() {
        check_step(board, seat, from, to).map_err(|error| error.at(index).at("path"))?;
    }
    let by_road = board.is_road(&group.at) && order.path.iter().all(|hex| board.is_road(hex));
    let force = &group.party.force;
    if order.path.len() > force.speed(by_road) as usize {
        let (hexes, off_road, on_road) = (order.path.len(), force.speed(false), force.speed(true));
        let detail = format!(
            "the path has {hexes} hexes, and this group moves {off_road}, or {on_road} wholly by road; shorten it or \
             leave the slowest stands behind"
        );
        return refuse("FW-27", "too_far", detail);
    }
    if order.path.len() > 1 && is_bogged(board, &group.at, first) {
        let ground = board.terrain(&group.at).name();
        return refuse(
            "FW-29",
            "too_far",
            format!("out of a {ground} a group moves one hex, unless by road; stop at {first}"),
        );
    }
    if let Some(way_out) = way_out(board, &group.party, &group.at).filter(|way_out| way_out != first) {
        return refuse("FW-35", "impassable", format!("{} cannot be crossed; go back to {way_out}", group.at));
    }
    Ok(group)
}

/// A shortest path to each hex in which a group's march could end, by road where that goes further.
pub(crate) fn routes(board: &Board, seat: &SeatId, group: &Group) -> Vec<Vec<AreaId>> {
    let (mut found, way_out) = (BTreeMap::new(), way_out(board, &group.party, &group.at));
    for by_road in [false, true].into_iter().filter(|by_road| !by_road || board.is_road(&group.at)) {
        let (mut frontier, mut seen) = (vec![Vec::new()], BTreeSet::from([&group.at]));
        for _ in 0..group.party.force.speed(by_road) {
            for path in std::mem::take(&mut frontier) {
                let from: &AreaId = path.last().unwrap_or(&group.at);
                for to in board.map.neighbours(from).iter().filter(|to| !by_road || board.is_road(to)) {
                    let is_open = !path.is_empty() || way_out.as_ref().is_none_or(|only| only == to);
                    if is_open && seen.insert(to) && check_step(board, seat, from, to).is_ok() {
                        let longer = [&path[..], std::slice::from_ref(to)].concat();
                        found.entry(to).or_insert_with(|| longer.clone());
                        frontier.extend((!ends_move(board, seat, from, to)).then_some(longer));
                    }
                }
            }
        }
    }
    found.into_values().collect()
}

/// FW-35: the hex by which a group entered the impassable mountains that it is in.
pub(crate) fn way_out(board: &Board, party: &Party, at: &AreaId) -> Option<AreaId> {
    let came_from = |leader: &PieceId| board.table.pieces.get(leader)?.attributes.get(CAME_FROM)?.text();
    let from = party.leaders.iter().find_map(came_from).filter(|from| board.map.are_adjacent(at, from))?;
    (board.terrain(at) == Terrain::Impassable).then(|| from.into())
}

fn check_step(board: &Board, seat: &SeatId, from: &AreaId, to: &AreaId) -> Verdict {
    board.map.area(to)?;
    if !board.map.are_adjacent(from, to) {
        let detail = format!("{to} is not next to {from}, which touches {}", listed(board.hexes_around(from)));
        return Err(Rejection::rule("FW-3", "not_adjacent", detail));
    }
    check_entry(board, seat, to)
}

/// Whether a player's group may set foot in a place at all.
pub(crate) fn check_entry(board: &Board, seat: &SeatId, place: &AreaId) -> Verdict {
    if board.is_sea(place) {
        return Err(Rejection::rule("FW-31", "not_land", format!("{place} is a sea; name a hex")));
    }
    if !board.is_land(place) && board.map.hex(place).is_some() {
        return Err(Rejection::rule("FW-31", "not_land", format!("{place} is a bay; name a hex of its shore")));
    }
    if !board.is_land(place) && board.homeland(seat) != Some(place) {
        return Err(Rejection::rule("FW-5", "foreign_homeland", format!("{place} is not your homeland; name a hex")));
    }
    match board.forces_at(place).chain(board.holder(place)).find(|other| board.in_truce(seat, other)) {
        Some(ally) => {
            let detail = format!("the crusade keeps you out of {ally}'s hex {place} until winter; go around it");
            Err(Rejection::rule("FW-41", "crusade_truce", detail))
        }
        None => Ok(()),
    }
}

/// FW-29: a forest or a swamp allows one hex a season, on the way out too. A road through a forest lifts that.
pub(crate) fn is_bogged(board: &Board, from: &AreaId, to: &AreaId) -> bool {
    let is_slow = match board.terrain(from) {
        Terrain::Forest => !(board.is_road(from) && board.is_road(to)),
        terrain => terrain == Terrain::Swamp,
    };
    is_slow && board.readings.forest_move == ForestMove::OneHex
}

/// FW-29 and FW-30: whether this step is the last of a move.
pub(super) fn ends_move(board: &Board, seat: &SeatId, from: &AreaId, to: &AreaId) -> bool {
    let is_rough = match board.terrain(to) {
        Terrain::Clear | Terrain::Unknown => false,
        Terrain::Forest | Terrain::Pass | Terrain::Mountain => !(board.is_road(from) && board.is_road(to)),
        Terrain::Swamp | Terrain::Impassable => true,
    };
    is_rough
        || is_bogged(board, from, to)
        || board.has_foreign_force(seat, to)
        || board.is_settled(to) && !board.is_quarters(seat, to)
}

pub(crate) fn march(turn: &mut Turn, seat: &SeatId, order: &March) -> Verdict {
    let mut board = Board::of(turn);
    let Group { at, mut party, cost } = judge(&board, seat, order)?;
    bids::pay(turn, seat, cost);
    // The pieces are moved in one go, as far as the next unknown hex or the end.
    let (mut start, mut leg) = (at, Vec::new());
    for (index, to) in order.path.iter().enumerate() {
        let from = leg.last().unwrap_or(&start).clone();
        leg.push(to.clone());
        if board.terrain(to) == Terrain::Unknown {
            pieces::travel(turn, seat, &party, &start, &std::mem::take(&mut leg), Way::March);
            party = wilderness::discover(turn, seat, party, &from, to)?;
            (start, board) = (to.clone(), Board::of(turn));
        } else if board.parties_at(to).any(|(side, other)| side != seat && !other.can_fight()) {
            // FW-34: unguarded ships are destroyed in passing.
            pieces::travel(turn, seat, &party, &start, &std::mem::take(&mut leg), Way::March);
            sea::destroy_captured_ships(turn);
            start = to.clone();
        }
        if index + 1 == order.path.len() || party.leaders.is_empty() || ends_move(&board, seat, &from, to) {
            pieces::travel(turn, seat, &party, &start, &leg, Way::March);
            return arrive(turn, seat, party, Some(&from), to);
        }
    }
    Ok(())
}

/// FW-30 and FW-85: a move has ended, in a battle or in possession of the hex.
pub(crate) fn arrive(turn: &mut Turn, side: &SeatId, party: Party, from: Option<&AreaId>, hex: &AreaId) -> Verdict {
    if party.can_fight() && turn.map.hex(hex).is_some() {
        cities::call_militia(turn, side, hex)?;
        let board = Board::of(turn);
        let mut foe = board.foe_outside(side, hex);
        let garrison = board.holder(hex).filter(|holder| *holder != side && board.party(holder, hex).can_fight());
        if let (None, Some(holder)) = (foe, garrison) {
            foe = (standing::orders(turn, holder, hex)?.castle == Some(AtCastle::Fight)).then_some(holder);
        }
        if let Some(foe) = foe {
            // A relieving force fights without the garrison.
            let attackers = if board.holds_castle(side, hex) { &party } else { board.party(side, hex) };
            return battle::begin(turn, side, attackers.clone(), from, hex, foe);
        }
        occupy(turn, side, hex);
    }
    halt(turn, side, hex, party);
    Ok(())
}

/// FW-26: each piece moves once in a season.
pub(crate) fn halt(turn: &mut Turn, side: &SeatId, at: &AreaId, party: Party) {
    if party != Party::default() && turn.state().players.contains_key(side) {
        turn.emit_own(Event::Halted { player: side.clone(), at: at.clone(), party });
    }
}

/// A player takes an undefended city or mine (FW-30). A non-player army pillages the city instead (FW-49).
pub(crate) fn occupy(turn: &mut Turn, side: &SeatId, hex: &AreaId) {
    let board = Board::of(turn);
    if board.has_foreign_force(side, hex) || board.has_foreign_castle(side, hex) || !board.party(side, hex).can_fight()
    {
        return;
    }
    let city = board.city(hex);
    if !board.state.players.contains_key(side) {
        city.filter(|city| !city.pillaged)
            .into_iter()
            .for_each(|city| cities::mark_pillaged(turn, Some(side), hex, city));
    } else if city.is_some() && !board.holds_city(side, hex) || board.has(hex, MINE) && !board.holds(side, hex) {
        turn.emit_own(Event::Captured { player: side.clone(), hex: hex.clone() });
        take_over(turn, side, hex);
    }
}

/// Gives a player all that there is to hold in a hex.
pub(super) fn take_over(turn: &mut Turn, seat: &SeatId, hex: &AreaId) {
    turn.claim(hex, Some(seat));
    if let Some(city) = Board::of(turn).city(hex).filter(|city| city.revolted) {
        turn.set_attribute(&city.piece, REVOLTED, None);
    }
}
