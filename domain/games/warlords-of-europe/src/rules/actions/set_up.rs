//! The form of the set-up. It offers a kingdom, a castle and an army together, so that one message serves.

use std::collections::BTreeSet;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Sample, capital};

use super::early;
use crate::Board;
use crate::model::{Command, Levy, Phase, Private, Unit};
use crate::rules::questions;

pub(super) fn list(board: &Board, seat: &SeatId, private: &Private) -> Vec<Action> {
    let free = board.free_kingdoms();
    // The examples are for the kingdom that is left if those ahead follow their own.
    let likely = free.get(picks_before(board, seat)).or(free.first());
    let Some(kingdom) = board.state.kingdoms.get(seat).or(likely) else { return Vec::new() };
    let homeland = board.fiefs_in(kingdom);
    let start = board.start_of(seat).or_else(|| homeland.first_chunk().cloned());
    let offer = |phase: Phase| {
        let is_due = board.phase_of(seat) == Some(phase) && questions::pending(board).is_none();
        let action = match phase {
            Phase::Kingdoms => kingdoms(board, &free, is_due)?,
            Phase::Castles => castle(start.clone()?, kingdom, &homeland, board.state.kingdoms.contains_key(seat)),
            _ => army(board, start.clone()?),
        };
        if is_due { Some(action) } else { board.is_ahead(seat, phase).then(|| early(action, private.filed_for(phase))) }
    };
    [Phase::Kingdoms, Phase::Castles, Phase::Deployment].into_iter().filter_map(offer).collect()
}

/// How many players are yet to pick a kingdom before the seat does, if it takes the first free position.
fn picks_before(board: &Board, seat: &SeatId) -> usize {
    let state = board.state;
    if state.step.as_ref().is_some_and(|step| step.phase == Phase::Positions) {
        return state.positions.get(seat).map_or(state.positions.len(), |position| *position as usize - 1);
    }
    board.table.order.iter().take_while(|it| *it != seat).filter(|it| !state.kingdoms.contains_key(*it)).count()
}

fn kingdoms(board: &Board, free: &[Id], is_due: bool) -> Option<Action> {
    let action = if is_due {
        Action::new(&Command::ChooseKingdom { kingdom: free.first()?.clone() }, "Pick your kingdom")
            .choice("kingdom", free)
            .options("kingdom", free.iter().map(|it| Choice::new(it).label(it.as_str())))
    } else {
        Action::new(
            &Command::Prefer { kingdoms: free.to_vec() },
            "List the kingdoms, best first, and get the first that is free",
        )
        .choice("kingdoms", free)
    };
    Some(
        action
            .unlisted(&["kingdom", "kingdoms"])
            .term("You start with two of its fiefs.")
            .terms(free.iter().map(|kingdom| about(board, kingdom))),
    )
}

/// "Britain, worth 4 gold a round if you conquer it all: Ireland (forest), Kent (plains). It borders Francia."
fn about(board: &Board, kingdom: &Id) -> String {
    let fiefs = board.fiefs_in(kingdom);
    let gold: u32 = fiefs.iter().map(|fief| board.terrain(fief).cities).sum();
    let each = fiefs
        .iter()
        .map(|fief| format!("{} ({})", board.map.name(fief), words(board.terrain_name(fief).map_or("", |it| it))));
    let beyond = fiefs.iter().flat_map(|fief| board.map.neighbours(fief)).filter_map(|fief| board.kingdom(fief));
    let borders: BTreeSet<&Id> = beyond.filter(|other| *other != kingdom).collect();
    let borders = if borders.is_empty() { "no other".into() } else { Names::join(borders) };
    format!(
        "{kingdom}, worth {gold} gold a round if you conquer it all: {}. It borders {borders}.",
        each.collect::<Vec<_>>().join(", ")
    )
}

fn castle([castle, warlord]: [AreaId; 2], kingdom: &Id, homeland: &[AreaId], is_chosen: bool) -> Action {
    let action = Action::new(&Command::PlaceStart { castle, warlord }, "Place your castle and a warlord");
    let elsewhere = |fief: &AreaId| Choice::new(fief).narrows("warlord", homeland.iter().filter(|it| *it != fief));
    let action =
        action.choice("castle", homeland).choice("warlord", homeland).options("castle", homeland.iter().map(elsewhere));
    if is_chosen {
        return action.subject("castle").target("warlord");
    }
    let advice =
        format!("Any two fiefs of your kingdom; these are for {kingdom}. You may send a line for each kingdom.");
    action.unlisted(&["castle", "warlord"]).term(advice)
}

fn army(board: &Board, [castle, camp]: [AreaId; 2]) -> Action {
    let army = board.army_to_deploy();
    let halves =
        army.iter().filter(|(_, count)| *count > 1).map(|(unit, count): (Unit, u32)| Levy::new(count / 2, unit, &camp));
    let each = army.iter().flat_map(|(unit, _)| [&camp, &castle].map(|fief| Levy::new(1, unit, fief)));
    let with_warlord = |(unit, count): (Unit, u32)| {
        Choice::new(Levy::new(1, unit, &camp)).label(capital(unit.kind())).count(count / 2, count)
    };
    Action::new(&Command::Deploy { units: halves.take(2).collect() }, format!("Divide the rest of your army: {army}"))
        .counts("units", Counting::Items, army.iter().map(with_warlord))
        .label("units", &format!("With your warlord in {}", board.map.name(&camp)))
        .between("units", 0, army.total().saturating_sub(1))
        .choice("units", each)
        .unlisted(&["units"])
        .variants([Sample::new(&Command::Deploy { units: Vec::new() }, "All in the castle")])
        .term("List those who join your warlord, and name his fief. The rest, at least one, go to the castle.")
}
