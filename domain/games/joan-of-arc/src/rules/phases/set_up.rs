//! JA-G1 and JA-22 to JA-25: who plays which faction, and which towns are held or closed at the start.

use ledger_engine::prelude::*;

use crate::model::Event;
use crate::rules::flow;
use crate::{CLOSED, Turn};

pub(crate) fn lay_out(turn: &mut Turn) {
    let (rules, seats) = (turn.rules, turn.table().seats.clone());
    let factions = rules.factions_for(seats.len());
    let mut unnamed = seats.iter().filter(|seat| factions.iter().all(|faction| faction.id != seat.as_str()));
    let mut order = Vec::new();
    for faction in &factions {
        let Some(seat) = seats.iter().find(|seat| faction.id == seat.as_str()).or_else(|| unnamed.next()) else {
            continue;
        };
        let (player, name, towns) = (seat.clone(), faction.name.clone(), faction.towns.clone());
        turn.emit_own(Event::FactionTaken { player, faction: faction.id.clone(), name, towns });
        faction.towns.iter().for_each(|town| turn.claim(town, Some(seat)));
        order.push(seat.clone());
    }
    if let Some(smaller) = rules.smaller_game(seats.len()).filter(|smaller| !smaller.closed.is_empty()) {
        turn.emit_own(Event::TownsClosed { towns: smaller.closed.clone() });
        smaller.closed.iter().for_each(|town| turn.claim(town, Some(&CLOSED.into())));
    }
    turn.emit(TableEvent::OrderSet { players: order });
    flow::open_turn(turn);
}
