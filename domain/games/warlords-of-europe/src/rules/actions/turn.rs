//! The form of a player's own turn.

use std::collections::BTreeSet;

use ledger_engine::prelude::*;

use super::numbers;
use super::treasury::reinforcement;
use crate::Board;
use crate::model::{Command, Force, March, Orders, Phase, Unit};
use crate::rules::cards::Effect;

/// The standing orders that belong to no battle.
const GENERAL_ORDERS: [&str; 3] = ["home", "disfavour", "position"];

pub(super) fn moves(board: &Board, seat: &SeatId, phase: Phase) -> Vec<Action> {
    let battles = board.battles(seat);
    let mut actions = opening_cards(board, seat);
    if phase == Phase::Attacks {
        actions.extend(marches(board, seat, Phase::Attacks));
    }
    if let Some(first) = battles.first() {
        let example = Command::Fight { fief: Some(first.clone()), cards: Vec::new(), orders: Orders::default() };
        let cards = [board.held(seat, Effect::Surge), board.held(seat, Effect::Sap)].concat();
        let fight = Action::new(&example, "Fight a battle").term("`fight` alone fights them all.");
        let fight = fight.choice("fief", &battles).choice("cards", cards).omit(&GENERAL_ORDERS).subject("fief");
        let may_attack = actions.iter().any(|action| action.kind == "attack");
        let fight = fight.forfeits(may_attack.then_some("Once you fight, you can make no more attacks this turn."));
        actions.push(fight.term("Add `with CARD` to play a card, or `retreat at 2` to stop with 2 units left."));
    } else {
        if let Some(attack) = actions.iter_mut().find(|it| it.kind == "attack") {
            attack.terms.push("To break off with 3 units left, follow your attacks with `fight retreat at 3`.".into());
        }
        let card = [Effect::Surge, Effect::Sap].into_iter().find_map(|effect| board.held(seat, effect).pop());
        if let Some((attack, card)) = actions.iter_mut().find(|it| it.kind == "attack").zip(card) {
            attack.terms.push(format!(
                "To play a card in one battle, follow your attacks with `fight FIEF with {}`.",
                board.table.cards.kind(&card)
            ));
        }
        let mut moves = marches(board, seat, Phase::Reserves);
        if let Some(first) = moves.first_mut().filter(|_| phase == Phase::Attacks) {
            first.terms.push("Moves come after all attacks: if you attack, put `fight` between them.".into());
        }
        let may_attack = actions.iter().any(|action| action.kind == "attack");
        let warning = may_attack.then_some("Once you move, you can make no more attacks this turn.");
        actions.extend(moves.into_iter().map(|action| action.forfeits(warning)));
    }
    if board.may_reinforce(seat) {
        actions.push(reinforcement(board, seat).optional());
    }
    actions
}

pub(super) fn end(board: &Board, seat: &SeatId) -> Action {
    let summary = if board.battles(seat).is_empty() { "End your turn" } else { "Fight your battles and end your turn" };
    Action::new(&Command::EndTurn {}, summary)
        .term("Send it last. It fights any battles that are left, and a fief left empty is lost.")
}

fn opening_cards(board: &Board, seat: &SeatId) -> Vec<Action> {
    let playable = [
        (Effect::Escape, !board.captives_of(seat).is_empty(), "Free one of your warlords", Vec::new()),
        (Effect::Absolution, !board.disfavours(seat).is_empty(), "Discard a Disfavour", Vec::new()),
        (Effect::Disfavour, true, "Play this card, for a rival to pay or bear Disfavour", board.rivals(seat)),
    ];
    let action = |(effect, has_use, summary, targets): (Effect, bool, &str, Vec<SeatId>)| {
        let kinds = board.held(seat, effect).into_iter().map(|card| CardId::from(board.table.cards.kind(&card)));
        let cards: BTreeSet<CardId> = kinds.collect();
        let card = cards.first().filter(|_| has_use && board.is_before_moving(seat))?.clone();
        let action = Action::new(&Command::Play { card, target: targets.first().cloned() }, summary);
        Some(
            if targets.is_empty() { action } else { action.choice("target", targets) }
                .choice("card", cards)
                .subject("card"),
        )
    };
    playable.into_iter().filter_map(action).collect()
}

/// One action for each fief with units that can go somewhere. The example leaves one behind, if it can, to hold it.
fn marches(board: &Board, seat: &SeatId, phase: Phase) -> Vec<Action> {
    let action = |(from, present): (AreaId, Force)| {
        let free = Some(board.unmoved(&from, present)).filter(|free| !free.is_empty() && board.owns(seat, &from))?;
        let units = if free == present && free.total() > 1 { free - free.first(1, Unit::ALL) } else { free };
        let mut routes = board.routes(seat, &from, board.range(units, phase));
        routes.retain(|(to, _)| board.owns(seat, to) == (phase == Phase::Reserves));
        let march = March::new(example_of(units), &from, &routes.first()?.0);
        let name = board.map.name(&from);
        let action = match phase {
            Phase::Attacks => Action::new(&Command::Attack(march), format!("Attack from {name} with up to {free}")),
            _ => Action::new(&Command::Reserve(march), format!("Move up to {free} from {name}")),
        };
        let mut forces = vec![units, free];
        let action = action.unlisted(&["to", "from", "units"]).terms(targets(board, seat, &from, free, phase));
        let is_guard = free == present && board.castle(&from).is_some();
        let action = action.terms(is_guard.then(|| "Leave a unit here, or you lose the castle.".into()));
        forces.dedup();
        let action = action
            .counts("units", Counting::Map, numbers(free, units))
            .between("units", 1, free.total())
            .options("to", destinations(board, seat, &from, free, phase))
            .subject("from")
            .target("to")
            .omit(&["via", "collect"]);
        Some(action.choice("to", routes.into_iter().map(|(to, _)| to)).choice("from", [from]).choice("units", forces))
    };
    board.forces(seat).into_iter().filter_map(action).collect()
}

/// Every fief that some of `free` can reach. With no warlord to carry them, only riders go the far ones.
fn destinations(board: &Board, seat: &SeatId, from: &AreaId, free: Force, phase: Phase) -> Vec<Choice> {
    let riders = free.only(Unit::is_mounted);
    let mut routes = board.routes(seat, from, board.range(if riders.is_empty() { free } else { riders }, phase));
    routes.retain(|(to, _)| board.owns(seat, to) == (phase == Phase::Reserves));
    let choice = |(to, way): (AreaId, Vec<AreaId>)| {
        let choice =
            if phase == Phase::Attacks { Choice::new(&to).label(defended(board, &to)) } else { Choice::new(&to) };
        let is_far = way.len() as u32 > board.range(free, phase);
        if is_far { choice.narrows("units", riders.iter().map(|(unit, _)| unit)) } else { choice }
    };
    routes.into_iter().map(choice).collect()
}

/// Few kinds, so that the order fits a line, and with the range of all of `units`.
fn example_of(units: Force) -> Force {
    let most = units.only(|unit| unit != Unit::Warlord).iter().rev().max_by_key(|(_, count)| *count);
    most.into_iter().chain([(Unit::Warlord, units.warlord.min(1))]).collect()
}

/// "B2 (5 units, d12)".
fn defended(board: &Board, fief: &AreaId) -> String {
    let defenders = match board.garrison(fief) {
        Some((_, force)) => counted(force.total(), "unit"),
        None => counted(board.terrain(fief).cities, "peasant"),
    };
    format!("{} ({defenders}, {})", board.map.name(fief), board.defence_die(fief))
}

/// Those next door, and those that only riders reach.
fn targets(board: &Board, seat: &SeatId, from: &AreaId, free: Force, phase: Phase) -> Vec<String> {
    let mut routes =
        board.routes(seat, from, board.range(free, phase).max(1 + u32::from(free.iter().any(|it| it.0.is_mounted()))));
    routes.retain(|(to, _)| board.owns(seat, to) == (phase == Phase::Reserves));
    let is_near = |way: &Vec<AreaId>| way.len() as u32 <= board.range(Force::of(Unit::Spearman, 1), phase);
    let line = |(heading, near): (&str, bool)| {
        let fiefs = routes.iter().filter(|(_, way)| is_near(way) == near);
        let told = |(to, _): &(AreaId, _)| {
            if phase == Phase::Attacks { defended(board, to) } else { board.map.name(to).into() }
        };
        let fiefs: Vec<String> = fiefs.map(told).collect();
        (!fiefs.is_empty()).then(|| format!("{heading}: {}", fiefs.join(", ")))
    };
    [("To", true), ("For knights, or any with a warlord", false)].into_iter().filter_map(line).collect()
}
