//! Puts pieces on the table, moves them and takes them off. A side has one piece for each kind in each place.

use std::collections::BTreeMap;
use std::sync::Arc;

use ledger_engine::prelude::*;
use ledger_engine::table::Troops;

use super::board::{CAME_FROM, CITY, MAX_COUNT};
use super::standing;
use crate::model::{Cause, Event, Force, HERO, Kind, Party, Spell, Terrain, WIZARD, Way, word};
use crate::{Board, Turn};

/// The sum of some six-sided dice, rolled for a side under a rule.
pub(super) fn roll(
    turn: &mut Turn,
    dice: u32,
    label: impl Into<String>,
    side: Option<&SeatId>,
    rule: &str,
) -> Verdict<u32> {
    let roll = Roll::new(dice, 6, label).rule(rule);
    Ok(turn.roll(side.into_iter().fold(roll, Roll::by))?.total as u32)
}

fn troops(side: &str, kind: Kind) -> Troops<'_> {
    Troops { owner: side, kind: kind.name(), max_count: MAX_COUNT }
}

pub(crate) fn raise(turn: &mut Turn, side: &SeatId, at: &AreaId, force: &Force) {
    force.iter().for_each(|(kind, count)| turn.add_troops(troops(side, kind), at, count));
}

/// Gives a player a leader, a force or both, and says so.
pub(super) fn muster(turn: &mut Turn, seat: &SeatId, at: &AreaId, leader: Option<PieceId>, force: Force) {
    raise(turn, seat, at, &force);
    let party = Party { leaders: leader.into_iter().collect(), force };
    turn.emit_own(Event::Mustered { player: seat.clone(), at: at.clone(), party });
}

pub(crate) fn raise_hero(turn: &mut Turn, side: &SeatId, at: &AreaId) -> PieceId {
    turn.add_piece(Piece::new(HERO, Some(side), at))
}

pub(crate) fn raise_wizard(turn: &mut Turn, side: &SeatId, at: &AreaId, spells: &[Spell]) -> PieceId {
    let known = if spells.is_empty() { &Spell::USUAL } else { spells };
    let attributes = Arc::new(known.iter().map(|spell| (word(spell).into(), true.into())).collect());
    turn.add_piece(Piece { attributes, ..Piece::new(WIZARD, Some(side), at) })
}

/// A hero or, with `spells`, a wizard joins a player.
pub(super) fn muster_leader(turn: &mut Turn, seat: &SeatId, at: &AreaId, spells: Option<&[Spell]>, force: Force) {
    let leader = match spells {
        Some(spells) => raise_wizard(turn, seat, at, spells),
        None => raise_hero(turn, seat, at),
    };
    muster(turn, seat, at, Some(leader), force);
}

/// FW-6: a wizard has two spells. Naming none gives the usual ones.
pub(super) fn check_spells(spells: &[Spell]) -> Verdict {
    match spells {
        [] => Ok(()),
        [one, other] if one != other => Ok(()),
        _ => {
            let detail = "a wizard knows two different spells; choose from fireball, ward, hold and mist";
            Err(Rejection::rule("FW-6", "two_spells", detail).at("spells"))
        }
    }
}

pub(crate) fn found_city(turn: &mut Turn, hex: &AreaId, buildings: u32, holder: Option<&SeatId>) {
    turn.add_piece(Piece { count: buildings, ..Piece::new(CITY, None, hex) });
    turn.claim(hex, holder);
}

pub(crate) fn mark(turn: &mut Turn, hex: &AreaId, feature: &str, is_there: bool) {
    let attributes = BTreeMap::from([(feature.into(), Some(is_there.into()))]);
    turn.emit(TableEvent::Marked { area: hex.clone(), terrain: None, attributes });
}

/// Takes pieces off the table, as far as they are there.
pub(crate) fn take_off(turn: &mut Turn, side: &str, at: &str, party: &Party) {
    party.leaders.iter().for_each(|leader| turn.remove(leader));
    party.force.iter().for_each(|(kind, count)| turn.remove_troops(troops(side, kind), at, count));
}

pub(super) fn lose(turn: &mut Turn, side: &SeatId, at: &AreaId, party: Party, cause: Cause) {
    if party != Party::default() {
        turn.emit_own(Event::Lost { player: side.clone(), at: at.clone(), party: party.clone(), cause });
        take_off(turn, side, at, &party);
    }
}

pub(super) fn lose_force(turn: &mut Turn, side: &SeatId, at: &AreaId, force: Force, cause: Cause) {
    lose(turn, side, at, Party { force, leaders: Vec::new() }, cause);
}

/// FW-4: loses `count` of a force's stands in their owner's order of loss, and returns what is left.
pub(super) fn lose_stands(
    turn: &mut Turn,
    side: &SeatId,
    at: &AreaId,
    of: &Force,
    count: u32,
    cause: Cause,
) -> Verdict<Force> {
    if count == 0 {
        return Ok(of.clone());
    }
    let lost = of.first(count, &standing::orders(turn, side, at)?.losses());
    let left = of.minus(&lost);
    lose_force(turn, side, at, lost, cause);
    Ok(left)
}

/// FW-4: a percentage of some stands, rounded to the nearest with halves up.
pub(super) fn share(stands: u32, percent: u32) -> u32 {
    ((u64::from(stands) * u64::from(percent) + 50) / 100) as u32
}

/// Loses a [`share`] of a side's stands in one hex.
pub(super) fn lose_share(turn: &mut Turn, side: &SeatId, at: &AreaId, percent: u32, cause: Cause) -> Verdict {
    let force = Board::of(turn).party(side, at).force.clone();
    lose_stands(turn, side, at, &force, share(force.stands(), percent), cause).map(drop)
}

/// Moves a group along a path, and tells how it went.
pub(super) fn travel(turn: &mut Turn, side: &SeatId, party: &Party, from: &AreaId, path: &[AreaId], way: Way) {
    let Some(to) = path.last().filter(|_| *party != Party::default()) else { return };
    let (player, told) = (side.clone(), party.clone());
    turn.emit_own(Event::Travelled { player, party: told, from: from.clone(), path: path.to_vec(), way });
    if to == from {
        return;
    }
    party.leaders.iter().for_each(|leader| turn.move_piece(leader, to));
    party.force.iter().for_each(|(kind, count)| turn.move_troops(troops(side, kind), from, to, count));
    note_way_out(turn, &party.leaders, path.iter().rev().nth(1).unwrap_or(from), to);
}

/// FW-35: leaders in impassable mountains remember the hex that they came from.
pub(super) fn note_way_out(turn: &mut Turn, leaders: &[PieceId], from: &AreaId, at: &AreaId) {
    let way_out = (Board::of(turn).terrain(at) == Terrain::Impassable).then(|| from.as_str().into());
    for leader in leaders {
        if turn.table().pieces.get(leader).is_some_and(|piece| piece.attributes.get(CAME_FROM) != way_out.as_ref()) {
            turn.set_attribute(leader, CAME_FROM, way_out.clone());
        }
    }
}

/// Removes everything that a side owns.
pub(super) fn clear_side(turn: &mut Turn, side: &SeatId) {
    for (place, party) in Board::of(turn).parties_of(side) {
        take_off(turn, side, place, party);
    }
}
