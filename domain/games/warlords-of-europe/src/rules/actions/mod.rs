//! What a seat may do now, each with an example that would be accepted and the values that its fields may take.

mod set_up;
mod treasury;
mod turn;

use ledger_engine::prelude::*;

use super::cards::Effect;
use super::war::casualties::Toll;
use super::{filing, questions};
use crate::Board;
use crate::model::{Command, Force, Orders, Private, Question, Topic, Unit};
pub(crate) use treasury::gold_to_spend;
use treasury::reinforcement;

/// In the order in which one message would send them.
pub(crate) fn list(board: &Board, seat: &SeatId, private: &Private) -> Vec<Action> {
    if !board.is_in(seat) {
        return Vec::new();
    }
    let (mut actions, last) = match (questions::pending(board), board.phase_of(seat)) {
        (Some(question), _) if question.player == *seat => (replies(board, &question), None),
        (None, Some(phase)) if phase.is_in_turn() => (turn::moves(board, seat, phase), Some(turn::end(board, seat))),
        _ => (Vec::new(), None),
    };
    if board.is_setting_up() {
        actions.extend(set_up::list(board, seat, private));
    } else {
        for phase in filing::PHASES.into_iter().filter(|phase| !board.has_passed(seat, *phase)) {
            let is_due = board.awaits_order(seat, phase) && board.table.awaits(seat);
            let orders = treasury::list(board, seat, private, phase, is_due).into_iter();
            actions.extend(orders.map(|action| if is_due { action } else { early(action, private.filed_for(phase)) }));
        }
    }
    actions.extend(last);
    actions.extend(at_any_time(board, seat).into_iter().map(Action::optional));
    actions
}

/// A number for each kind of unit in `most`.
fn numbers(most: Force, usual: Force) -> impl Iterator<Item = Choice> {
    most.iter().map(move |(unit, count)| Choice::new(unit).count(usual[unit], count))
}

/// The game will not wait for an order that is on file already.
fn early(action: Action, filed: Option<&Command>) -> Action {
    let action = Action { summary: format!("File early: {}", action.summary), ..action };
    if filed.is_some() { action.optional() } else { action.early() }
}

fn replies(board: &Board, Question { player: seat, about, amount, .. }: &Question) -> Vec<Action> {
    let offer = |command: Command, summary: &str| Action::new(&command, summary);
    match (about, &board.state.battle) {
        (Topic::DefendCards, _) => {
            let cards = board.held(seat, Effect::Stand);
            let example = Command::Defend { cards: cards.iter().take(1).cloned().collect() };
            vec![
                offer(example, "Play a card in defence, or none")
                    .term("`defend` alone plays none.")
                    .choice("cards", cards),
            ]
        }
        (Topic::Casualties, Some(battle)) => {
            let toll = Toll::of(board, battle, seat);
            let starting_with = |first: Unit| {
                toll.in_order([first].into_iter().chain(Unit::ALL.into_iter().filter(move |unit| *unit != first)))
            };
            let mut ways: Vec<Force> = toll.exposed.iter().map(|(unit, _)| starting_with(unit)).collect();
            ways.dedup();
            let summary = format!("Lose {amount} of your {}", toll.exposed);
            vec![
                offer(Command::Lose { units: toll.in_order(Unit::ALL) }, &summary)
                    .counts("units", Counting::Map, numbers(toll.exposed, toll.in_order(Unit::ALL)))
                    .between("units", toll.count, toll.count)
                    .choice("units", ways)
                    .unlisted(&["units"]),
            ]
        }
        (Topic::Retreat, Some(battle)) => {
            let lines = board.lines_of_retreat(seat, &battle.fief);
            let retreat =
                offer(Command::Retreat { to: lines.first().cloned() }, "Retreat").choice("to", lines).target("to");
            vec![offer(Command::FightOn {}, "Fight another round"), retreat]
        }
        (Topic::Casualties | Topic::Retreat, None) => Vec::new(),
        (Topic::Home | Topic::Prison, _) => {
            let (castles, whom) = (board.castles_of(seat), if *about == Topic::Home { "warlord" } else { "prisoner" });
            let summary = format!("Choose the castle for your {whom}");
            let choose = |fief: &AreaId| offer(Command::ChooseCastle { fief: fief.clone() }, &summary);
            castles.first().map(|fief| choose(fief).choice("fief", &castles).subject("fief")).into_iter().collect()
        }
        (Topic::Disfavour, _) => vec![
            offer(Command::Obey {}, &format!("Pay the Pope {amount} gold")),
            offer(Command::Ignore {}, "Keep the Disfavour"),
        ],
        (Topic::Vassalise, _) => vec![
            offer(Command::Vassalise {}, &format!("Take the loser's units and fiefs for {amount} gold")),
            offer(Command::Spare {}, "Take no vassals"),
        ],
        (Topic::Reinforce, _) => vec![reinforcement(board, seat)],
        (Topic::Position, _) => {
            let free = board.free_positions();
            let example = Command::ChoosePosition { position: free.first().copied().unwrap_or(1) };
            vec![offer(example, "Pick your place in the initiative order").choice("position", free)]
        }
    }
}

fn at_any_time(board: &Board, seat: &SeatId) -> Vec<Action> {
    let orders = Orders { retreat_at: Some(2), ..Orders::default() };
    let standing = Action::new(
        &Command::Standing { fief: None, reset: false, orders },
        "Say what your units do unasked, such as retreat when 2 are left; else they fight to the last",
    )
    .term("`help standing` has it all.")
    .blank()
    .label("casualties", "Lose first, in this order")
    .label("retreat_at", "Retreat with this many left")
    .label("ask", "Stop and ask me about");
    let (castles, rivals) = (board.castles_of(seat), board.rivals(seat));
    let mut actions = vec![standing.choice("ask", Topic::ALL).choice("home", &castles).choice("prison", &castles)];
    let owners: Vec<SeatId> = board.held_by(seat).into_iter().map(|prisoner| prisoner.owner).collect();
    if let Some(prisoner) = owners.first().cloned() {
        actions.push(Action::new(&Command::Release { prisoner }, "Release a warlord").choice("prisoner", owners));
    }
    if let Some(player) = rivals.first().filter(|_| board.gold(seat) > 0).cloned() {
        actions.push(Action::new(&Command::Give { player, gold: 1 }, "Give gold").choice("player", rivals));
    }
    if castles.is_empty() && !board.is_setting_up() {
        actions.push(Action::new(&Command::Resign {}, "Resign").ending("You leave the game for good."));
    }
    actions
}
