//! What a report says of the battle, beyond the units, the cards and the tracks.

use std::collections::BTreeSet;

use ledger_engine::prelude::*;

use super::sentences::seated;
use crate::model::{Private, at_level};
use crate::rules::board::Unit;
use crate::rules::combat::attack::check_guns;
use crate::{Board, TACTICAL_DECK};

pub(crate) fn lines(board: &Board, own: Option<(&SeatId, &Private)>, names: &Names) -> Vec<String> {
    let mut lines = vec![format!("Banners to win: {}. The last turn is {}.", board.rules.banners, board.rules.turns)];
    for seat in board.table.seats.iter() {
        let council = board.state.councils.get(seat).map(|council| format!(", with {}", seated(council)));
        lines.push(format!("{} is {:?}{}.", names.seat(seat), board.edge(seat), council.unwrap_or_default()));
    }
    if let Some(now) = board.state.turn.as_ref().filter(|now| !now.ordered.is_empty()) {
        lines.push(format!("Ordered this turn: {}.", Names::join(&now.ordered)));
    }
    if let Some((seat, private)) = own {
        lines.extend(private.council.iter().map(|council| format!("You have chosen {}.", seated(council))));
        lines.extend(tactics(board, seat, names));
        lines.extend(reach(board, seat));
        lines.extend(standing_orders(board, private));
    }
    lines
}

/// Before a command card, when the form cannot yet offer each unit's orders.
fn reach(board: &Board, seat: &SeatId) -> Vec<String> {
    let is_due = board.own_turn(seat).is_ok() && board.must_play(seat) && !board.table.has_ended();
    let line = |unit: Unit| {
        let (hexes, targets) = (board.destinations(unit), board.targets(seat, unit, &unit.at));
        let moves = if hexes.is_empty() { "cannot move".into() } else { format!("can move to {}", hexes.join(", ")) };
        let may_fire = !targets.is_empty() && check_guns(unit, false).is_ok();
        let attacks = may_fire
            .then(|| format!(". From {} it can attack {}", unit.at, Names::join(targets.iter().map(|it| it.id))));
        format!("If ordered, {} {moves}{}.", unit.id, attacks.unwrap_or_default())
    };
    board.units.of(seat).filter(|_| is_due).map(line).collect()
}

/// What each tactical card in hand costs and does, under the player's own council.
fn tactics(board: &Board, seat: &SeatId, names: &Names) -> BTreeSet<String> {
    let priced = board.held(seat, TACTICAL_DECK).into_iter().filter_map(|card| {
        let spec = board.rules.tactical_cards.get(board.table.cards.kind(card))?;
        let level = board.state.councils.get(seat)?.level(spec.arm.post());
        let (cost, strength) = (board.tactic_cost(spec, level), at_level(&spec.strength, level.max(1)));
        Some(format!("Your {} costs {cost} lore, and has strength {strength}.", names.card(card)))
    });
    priced.collect()
}

fn standing_orders(board: &Board, Private { standing, .. }: &Private) -> Vec<String> {
    let units = standing.special.iter().filter(|(unit, _)| board.units.get(unit).is_some());
    let units = units.map(|(unit, orders)| (format!("for {unit}"), orders));
    Standing::lines([("for the army".into(), &standing.general)].into_iter().chain(units))
}
