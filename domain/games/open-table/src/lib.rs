//! The open table: it keeps the record of any game, and enforces only that players use their own things and any
//! house rules.

mod actions;
mod command;
mod conditionals;
mod flow;
mod house_rules;
mod judge;
mod permits;
mod phases;
mod pieces;
mod plain;
pub mod script;
mod state;
mod umpire;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::Survey;
use ledger_engine::table::TableCommand;
use serde_json::{Value, json};

pub use command::Command;
pub use state::{
    Conditional, Contact, Delivery, Dispatch, Encounter, Engaged, Event, Order, Private, Question, Reaction,
    Resolution, Stage, State, Step,
};
pub use umpire::orders::in_force;

pub struct OpenTable;

type Turn<'a> = ledger_engine::ruleset::Turn<'a, OpenTable>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Readings {
    /// `refuse`: a draw needs enough cards in the deck. `reshuffle`: the discards go back in when it runs out.
    empty_deck: EmptyDeck,
    /// `anywhere`: a player moves a piece to any area. `adjacent`: only to one next to it.
    movement: Movement,
    /// `advisory`: players may act at any time. `enforced`: while anyone is awaited, the others may only roll and seal.
    turns: Turns,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum EmptyDeck {
    #[default]
    Refuse,
    Reshuffle,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Movement {
    #[default]
    Anywhere,
    Adjacent,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Turns {
    #[default]
    Advisory,
    Enforced,
}

impl Ruleset for OpenTable {
    fn about() -> About {
        About {
            id: "open-table".into(),
            name: "The open table".into(),
            credit: "Dice, cards, pieces, counters and sealed orders for any game.".into(),
            version: 1,
            players: 1..=64,
            late_seats: true,
            is_freeform: true,
            scenarios: vec![
                ("bare-table".into(), include_str!("starter.toml").into()),
                ("umpired".into(), include_str!("umpired.toml").into()),
            ],
            revealing: Vec::new(),
        }
    }

    const ORDER_FORMS: &'static [&'static str] = command::ORDER_FORMS;
    const SYNONYMS: &'static [(&'static str, &'static str)] =
        &[("retreat", "withdraw"), ("fall back", "withdraw"), ("stop", "halt")];

    type Rules = Nothing;
    type Readings = Readings;
    type Command = Command;
    type Event = Event;
    type State = State;
    type Private = Private;

    fn check(scenario: &Scenario, _: &Nothing, _: &[SeatId], faults: &mut Faults) {
        script::check(scenario, faults);
    }

    fn needs_set_up(scenario: &Scenario) -> bool {
        scenario.fog.is_some()
            || !scenario.phases.is_empty()
            || scenario.decks.values().any(|deck| deck.deal > 0)
            || scenario.script.contains("on_set_up")
    }

    fn set_up(turn: &mut Turn) -> Verdict {
        house_rules::entry(turn, flow::set_up)
    }

    fn decide(turn: &mut Turn, seat: &SeatId, command: Command) -> Verdict {
        house_rules::entry(turn, |turn| match &command {
            Command::MoveStack { from, to, via, on_contact } => {
                table_order(turn, &pieces::stack_move(turn, from.clone(), to.clone(), via.clone(), *on_contact)?)
            }
            Command::Choose { .. } => judge::players_command(turn, seat, command),
            _ => house_rules::governed(
                turn,
                || json!(command),
                |turn| judge::players_command(turn, seat, command.clone()),
            ),
        })
    }

    fn decide_declared(turn: &mut Turn, seat: &SeatId, command: &Value) -> Verdict {
        house_rules::entry(turn, |turn| house_rules::declared(turn, seat, command))
    }

    fn moderate(turn: &mut Turn, command: Command) -> Verdict {
        house_rules::entry(turn, |turn| judge::moderators_command(turn, command))
    }

    fn table_command(turn: &mut Turn, command: TableCommand) -> Verdict {
        house_rules::entry(turn, |turn| table_order(turn, &command))
    }

    fn advance(_: &mut Turn) -> Verdict {
        Ok(())
    }

    fn absent(turn: &mut Turn, seat: &SeatId) -> Verdict {
        flow::miss(turn, seat)
    }

    fn apply(state: &mut State, private: &mut Privates<Private>, event: &Event) {
        state::apply(state, private, event);
    }

    fn is_secret(_: &Command) -> bool {
        false
    }

    fn actions(position: &Position<Self>, seat: &SeatId, private: &Private) -> Vec<Action> {
        actions::list(position, seat, private)
    }

    fn automatic(_: &Position<Self>, _: &SeatId, _: &Private, _: &mut BotRng) -> Option<Command> {
        None
    }

    fn sentence(event: &Event, names: &Names) -> Option<String> {
        umpire::text::sentence(event, names)
    }

    fn survey(position: &Position<Self>, _: &Names) -> Survey {
        umpire::text::survey(position)
    }

    fn position_lines(position: &Position<Self>, own: Option<(&SeatId, &Private)>, names: &Names) -> Vec<String> {
        own.map(|(_, own)| umpire::text::own_lines(position, own, names)).unwrap_or_default()
    }

    fn moderators_lines(position: &Position<Self>, private: &Privates<Private>, names: &Names) -> Vec<String> {
        umpire::text::umpires_lines(position, private, names)
    }

    fn moderators_actions(position: &Position<Self>, private: &Privates<Private>) -> Vec<Action> {
        umpire::actions::of_the_umpire(position, private)
    }

    fn is_in_use(scenario: &Scenario, command: &str) -> bool {
        let needs_held_orders =
            ["halt", "hide", "courier", "resolve", "publish", "note", "refuse", "deliver", "intercept"];
        match command {
            "choose" => scenario.script.contains("ask("),
            "conditional" | "cancel_conditionals" => !scenario.holds_orders() && scenario.fog.is_none(),
            _ => scenario.holds_orders() || !needs_held_orders.contains(&command),
        }
    }
}

fn table_order(turn: &mut Turn, command: &TableCommand) -> Verdict {
    house_rules::governed(turn, || json!(command), |turn| judge::table_command(turn, command.clone()))
}
