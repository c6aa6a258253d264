//! What a report and a picture show of the position, beyond the pieces on the table.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Battlefield, FieldUnit};

use super::sentences;
use crate::Board;
use crate::model::{Battle, FIELD, Posting, Private, Side, Step, Unit, WinterOrder, word};
use crate::rules::actions;
use crate::rules::battle::Deployment;
use crate::rules::winter::{cards, upkeep};

fn heading(battle: &Battle, names: &Names) -> String {
    let [attacker, defender] = Side::BOTH.map(|side| names.seat(battle.owner(side)));
    let turn = if battle.turn == 0 { "deployment".into() } else { format!("turn {}", battle.turn) };
    format!("at {}, {turn}: {attacker}, below, attacks {defender}", battle.hex)
}

/// The battle in progress. One that the plan fights is over within its entry, so otherwise this is the last one's end.
pub(crate) fn battlefield(board: &Board, own: Option<(&SeatId, &Private)>, names: &Names) -> Option<Battlefield> {
    let battle = board.state.battle.as_ref().or(board.state.last_battle.as_ref())?;
    let title = if board.state.battle.is_some() { "Battle" } else { "The last battle," };
    let shown = |unit: &Unit| FieldUnit {
        name: unit.number.to_string().into(),
        owner: battle.owner(unit.side).clone(),
        kind: word(unit.code).into(),
        count: unit.stands().max(1),
        at: unit.at.0,
        facing: Some(90 * unit.facing as u16),
    };
    // Until both sides have deployed, each sees only its own.
    let own = own.filter(|(seat, _)| {
        battle.turn == 0 && board.state.battle.is_some() && battle.owner(battle.side_of(seat)) == *seat
    });
    let posted =
        own.map(|(seat, private)| Deployment::new(board, battle, battle.side_of(seat), &private.deployment).units);
    let units = battle.units.iter().chain(posted.iter().flatten()).map(shown).collect();
    let title = format!("{title} {}", heading(battle, names));
    let is_over = board.state.battle.is_none();
    let zones = Side::BOTH.into_iter().filter(|_| battle.turn == 0 && !is_over).flat_map(|side| {
        let name = Id::from(format!("{}_deploys_here", word(side)));
        Deployment::new(board, battle, side, &[]).cells().map(move |cell| (cell.0, name.clone()))
    });
    Some(Battlefield { title, is_over, grid: FIELD.clone(), terrain: zones.collect(), units })
}

pub(crate) fn lines(board: &Board, own: Option<(&SeatId, &Private)>, names: &Names) -> Vec<String> {
    let state = &board.state;
    let mut lines = vec![format!("Year {} of {}", state.year, board.rules.years)];
    lines.extend(own.into_iter().flat_map(|(seat, private)| secrets(board, seat, private)));
    if let Some(battle) = &state.battle {
        lines.push(format!("Battle {}", heading(battle, names)));
        let unit = |unit: &Unit| format!("  {}’s {}", names.seat(battle.owner(unit.side)), sentences::posted(unit));
        lines.extend(battle.units.iter().map(unit));
    }
    for seat in state.by_slot() {
        let tactics = Names::join(state.players[&seat].tactics.iter().map(|tactic| words(&word(tactic))));
        let bid = state.this_season.bids.get(&seat).map(|bid| format!(", bid {bid}")).unwrap_or_default();
        let tactics = if tactics.is_empty() { "none".into() } else { tactics };
        lines.push(format!("{}: slot {}{bid}. Tactics: {tactics}", names.seat(&seat), board.slot(&seat)));
    }
    lines.extend(state.this_year.crusade.then(|| "A crusade keeps the peace on the mainland until winter".into()));
    let siege = |hex: &AreaId| {
        let (besieger, needed) = (names.seat(board.besieger(hex)?), board.rules.siege.falls_from);
        Some(format!("{besieger} besieges {hex}. While the army stays, it rolls 2d6 each season, needing {needed}"))
    };
    lines.extend(board.castles().filter_map(siege));
    let gathering = state.hordes.iter().filter_map(|horde| horde.gathering.as_ref());
    lines
        .extend(gathering.map(|horde| format!("Barbarians gather at the edge of {}, with {}", horde.hex, horde.force)));
    lines
}

/// What only this seat knows.
fn secrets(board: &Board, seat: &SeatId, private: &Private) -> Vec<String> {
    let card = cards::held(&board.table, seat).map(|(_, card)| card.about());
    let mut lines: Vec<String> = card.map(|(_, gives)| format!("Your card is {gives}")).into_iter().collect();
    lines.extend(private.bid.map(|bid| format!("You have bid {bid}")));
    lines.extend(private.early_bid.map(|bid| format!("You have filed a bid of {bid} for the next season")));
    lines.extend(actions::attrition(board, seat));
    if board.state.step == Step::Purchases && board.state.players.contains_key(seat) {
        let (due, left) = (upkeep::due(board, seat), actions::budget(board, seat, private));
        lines.push(match left {
            ..0 => format!("Maintenance will cost ${due}, which is ${} more than you have", -left),
            _ => format!("Maintenance will cost ${due}, and you have ${left} left to spend"),
        });
    }
    lines.extend(private.purchases.iter().map(|order| match order {
        WinterOrder::Buy(it) => format!("You have ordered {}", sentences::goods(it.item, it.number.unwrap_or(1))),
        WinterOrder::Militia(levy) => format!("You have ordered militia at {}", levy.city),
    }));
    let posted = |(number, posting): (u32, &Posting)| {
        format!("Your unit {number} will be {} at {}", word(posting.code), posting.hex)
    };
    let is_deploying = board.state.battle.as_ref().is_some_and(|battle| battle.turn == 0);
    lines.extend((1..).zip(&private.deployment).filter(|_| is_deploying).map(posted));
    let special = private.standing.special.iter().map(|(place, orders)| (format!(" at {place}"), orders));
    for (scope, orders) in [(String::new(), &private.standing.general)].into_iter().chain(special) {
        let said = orders.in_words();
        lines.extend((!said.is_empty()).then(|| format!("Your standing orders{scope}: {said}")));
    }
    lines
}
