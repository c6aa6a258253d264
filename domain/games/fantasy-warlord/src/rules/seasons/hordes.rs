//! Barbarians and bandits, whom the ledger moves (FW-48 to FW-50).

use std::slice::from_ref;

use ledger_engine::prelude::*;

use super::{march, sea};
use crate::model::{Event, Force, Gathering, Horde, Kind, MONEY, Terrain, Way};
use crate::rules::{flow, pieces, standing};
use crate::{Board, Turn};

/// The six directions of a die, clockwise from north, in columns and half-rows.
const DIRECTIONS: [(&str, i32, i32); 6] = [
    ("north", 0, 2),
    ("north-east", 1, 1),
    ("south-east", 1, -1),
    ("south", 0, -2),
    ("south-west", -1, -1),
    ("north-west", -1, 1),
];

/// No seat's id has a space in it, so this name is nobody's.
fn next_name(turn: &Turn, people: &str) -> SeatId {
    format!("{people} {}", turn.state().hordes_raised + 1).into()
}

/// FW-48: an army that appears `at_once`, or else enters at that hex in spring.
pub(crate) fn raise_barbarians(turn: &mut Turn, hex: &AreaId, at_once: bool) -> Verdict {
    let name = next_name(turn, "barbarians");
    let mut force = Force::default();
    for (kind, dice, troops) in [(Kind::LI, 2, "slingers"), (Kind::MI, 6, "infantry"), (Kind::HC, 2, "cavalry")] {
        force.add(kind, pieces::roll(turn, dice, format!("barbarian {troops}"), None, "FW-48")?);
    }
    let gathering = (!at_once).then(|| Gathering { hex: hex.clone(), force: force.clone() });
    let horde = Horde { name: name.clone(), outlaws: false, gathering };
    turn.emit_own(Event::HordeRaised { horde, force: force.clone(), at: hex.clone() });
    if at_once {
        pieces::raise_hero(turn, &name, hex);
        pieces::raise(turn, &name, hex, &force);
    }
    Ok(())
}

pub(crate) fn raise_bandits(turn: &mut Turn, hex: &AreaId, force: Force) -> SeatId {
    let name = next_name(turn, "bandits");
    let horde = Horde { name: name.clone(), outlaws: true, gathering: None };
    turn.emit_own(Event::HordeRaised { horde, force: force.clone(), at: hex.clone() });
    pieces::raise(turn, &name, hex, &force);
    name
}

/// FW-14: barbarians go home for the winter.
pub(crate) fn send_home(turn: &mut Turn) {
    for horde in turn.state().hordes.clone().into_iter().filter(|horde| !horde.outlaws) {
        turn.emit_own(Event::HordeGone { horde: horde.name.clone() });
        pieces::clear_side(turn, &horde.name);
    }
}

pub(crate) fn forget_destroyed(turn: &mut Turn) {
    for Horde { name, gathering, .. } in turn.state().hordes.clone() {
        if gathering.is_none() && turn.table().pieces_of(&name).all(|(_, piece)| piece.secret) {
            turn.emit_own(Event::HordeGone { horde: name });
        }
    }
}

pub(crate) fn next_to_move(turn: &Turn) -> Option<Horde> {
    turn.state().hordes.iter().find(|horde| !turn.state().answered.contains(&horde.name)).cloned()
}

/// FW-49: one army's move for the season.
pub(crate) fn roam(turn: &mut Turn, horde: &Horde) -> Verdict {
    let name = &horde.name;
    flow::answer(turn, name);
    let mut gathering = horde.gathering.as_ref();
    for _ in 0..turn.rules.barbarian_steps {
        let board = Board::of(turn);
        let camp = board.parties_of(name).find(|(hex, party)| board.is_land(hex) && party.can_fight());
        let to = match (gathering, camp) {
            (Some(gathering), _) => Some(gathering.hex.clone()),
            (None, Some((hex, _))) => heading(turn, &board, name, hex)?,
            (None, None) => break,
        };
        let Some(to) = to.filter(|to| !is_barred(&board, name, to)) else { continue };
        if is_bought_off(turn, &board, name, &to)? {
            break;
        }
        let camp = camp.filter(|_| gathering.is_none());
        if let Some(Gathering { force, .. }) = gathering.take() {
            turn.emit_own(Event::HordeEntered { horde: name.clone(), at: to.clone() });
            pieces::raise_hero(turn, name, &to);
            pieces::raise(turn, name, &to, force);
        } else if let Some((from, party)) = camp {
            pieces::travel(turn, name, party, from, from_ref(&to), Way::March);
        }
        if board.city(&to).is_some() || board.has_foreign_force(name, &to) {
            let party = Board::of(turn).party(name, &to).clone();
            return march::arrive(turn, name, party, camp.map(|(from, _)| from), &to);
        }
        sea::destroy_captured_ships(turn);
    }
    Ok(())
}

/// An adjacent city worth pillaging, or else the hex in a random direction, if that is land.
fn heading(turn: &mut Turn, board: &Board, name: &SeatId, from: &AreaId) -> Verdict<Option<AreaId>> {
    let is_prey = |hex: &&AreaId| board.city(hex).is_some_and(|city| !city.pillaged) && board.castle(hex).is_none();
    if let Some(city) = board.hexes_around(from).find(is_prey) {
        return Ok(Some(city.clone()));
    }
    let (Some(grid), Some(hex)) = (board.map.grid(), board.map.hex(from)) else { return Ok(None) };
    let roll = Roll::new(1, 6, "a direction to wander").by(name).rule("FW-49");
    let face = turn.roll_and_read(roll, |roll| Some(DIRECTIONS[roll.total as usize - 1].0.into()))?.total;
    let ((_, east, north), (column, halves)) = (DIRECTIONS[face as usize - 1], grid.doubled(hex));
    let next = grid.undoubled((column + east, halves + north));
    Ok(grid.contains(next).then(|| grid.label(next)).filter(|hex| board.is_land(hex)))
}

fn is_barred(board: &Board, name: &SeatId, hex: &AreaId) -> bool {
    board.castle(hex).is_some()
        || board.terrain(hex) == Terrain::Impassable
        || board.forces_at(hex).any(|side| side != name && board.state.is_horde(side))
}

/// FW-50: the player whose force or city is threatened tries his standing offer.
fn is_bought_off(turn: &mut Turn, board: &Board, name: &SeatId, hex: &AreaId) -> Verdict<bool> {
    let Some(seat) = board.foe_outside(name, hex).or(board.city_holder(hex)) else { return Ok(false) };
    let offer = i64::from(standing::orders(turn, seat, hex)?.bribe.unwrap_or(0));
    if offer == 0 || offer > board.money(seat) {
        return Ok(false);
    }
    let pips = pieces::roll(turn, 1, format!("the price of {name}"), Some(seat), "FW-50")?;
    let is_enough = offer >= i64::from(pips) * i64::from(board.rules.bribe_per_pip);
    if is_enough {
        turn.emit_own(Event::HordeBribed { horde: name.clone(), player: seat.clone(), dollars: offer });
        turn.adjust(MONEY, seat, -offer, "a bribe");
    }
    Ok(is_enough)
}
