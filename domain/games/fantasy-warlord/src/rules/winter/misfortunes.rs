//! The cards that can strike anyone: Jokers, Fours and Threes (FW-38, FW-53, FW-54).

use std::slice::from_ref;

use ledger_engine::prelude::*;

use super::upkeep;
use crate::model::{Cause, Event, Harm, Terrain, Way};
use crate::rules::board::ROAD;
use crate::rules::pieces;
use crate::rules::seasons::{cities, hordes};
use crate::{Board, Turn};

/// The label of a Joker's roll.
pub(crate) const LABEL: &str = "the Joker's misfortune";
const MISFORTUNES: [&str; 6] =
    ["storms wreck roads", "disaster strikes a city", "bandits", "barbarians", "wildmen", "a Viking raid"];

pub(super) fn joker(turn: &mut Turn) -> Verdict {
    let board = Board::of(turn);
    let roll = Roll::new(1, 6, LABEL).rule("FW-38");
    let face = turn.roll_and_read(roll, |roll| Some(MISFORTUNES[roll.total as usize - 1].into()))?.total;
    // Nothing fights in winter, so an army appears only where it would start no battle.
    let is_empty = |hex: &AreaId| board.castle(hex).is_none() && board.forces_at(hex).next().is_none();
    let places = board.hexes_where(|hex| match face {
        4 => board.rules.eastern_edge.contains(hex) && is_empty(hex),
        5 => board.terrain(hex) == Terrain::Unknown && is_empty(hex),
        6 => board.city(hex).is_some() && board.castle(hex).is_none(),
        _ => true,
    });
    let Some(place) = turn.choose("where the misfortune falls", &places)? else { return Ok(()) };
    let nearest_city = |test: &dyn Fn(&AreaId) -> bool| {
        let hex = board.nearest(&place, board.cities().map(|(hex, _)| hex.clone()).filter(test))?;
        board.city(&hex).map(|city| (hex, city))
    };
    match face {
        1 => wreck_roads(turn, &board, &place)?,
        2 => {
            if let Some((hex, city)) = nearest_city(&|hex| !board.rules.homes.contains(hex)) {
                cities::harm(turn, &hex, city, Harm::Disaster, city.buildings / 2);
            }
        }
        3 => {
            let victim = nearest_city(&|hex| board.city_holder(hex).is_some());
            if let Some(holder) = victim.and_then(|(hex, _)| board.city_holder(&hex)) {
                let dollars = pieces::roll(turn, 5, "income lost to bandits", Some(holder), "FW-38")?.into();
                turn.emit_own(Event::IncomeCut { player: holder.clone(), dollars });
            }
        }
        4 | 5 => hordes::raise_barbarians(turn, &place, true)?,
        _ => board.city(&place).into_iter().for_each(|city| cities::mark_pillaged(turn, None, &place, city)),
    }
    Ok(())
}

fn wreck_roads(turn: &mut Turn, board: &Board, centre: &AreaId) -> Verdict {
    let mut hexes = board.hexes_where(|hex| board.has(hex, ROAD));
    if !hexes.is_empty() {
        hexes.sort_by_key(|hex| board.map.distance(centre, hex));
        hexes.truncate(pieces::roll(turn, 1, "road hexes destroyed", None, "FW-38")? as usize);
        turn.emit_own(Event::RoadsDestroyed { hexes: hexes.clone() });
        hexes.iter().for_each(|hex| pieces::mark(turn, hex, ROAD, false));
    }
    Ok(())
}

/// Every player's army in the field loses a share of its stands, and goes to his nearest refuge.
pub(super) fn drive_armies_home(turn: &mut Turn, percent: u32, cause: Cause) -> Verdict {
    let board = Board::of(turn);
    for seat in &board.state.by_slot() {
        let refuges = board.hexes_where(|hex| board.is_quarters(seat, hex) && board.besieger(hex).is_none());
        for hex in upkeep::camps(&board, seat) {
            pieces::lose_share(turn, seat, &hex, percent, cause)?;
            if let Some(refuge) = board.nearest(&hex, refuges.clone()).or(board.homeland(seat).cloned()) {
                let army = Board::of(turn).party(seat, &hex).ashore();
                pieces::travel(turn, seat, &army, &hex, from_ref(&refuge), Way::Return);
            }
        }
    }
    Ok(())
}
