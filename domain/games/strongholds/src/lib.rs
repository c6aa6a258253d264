//! Strongholds: building, recruiting and bonuses on a hex map.
//!
//! SH-1 to SH-34 are the rule text's. SH-G1 to SH-G14 are the frame that this project supplies to make a game of them.
//! No race, unit or building is named in the rules here: all are scenario data, and `citation` alone knows their ids.

mod bot;
mod model;
mod rules;
#[cfg(test)]
mod tests;
mod text;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::hexes::Forces;
use ledger_engine::ruleset::{Account, Summary, Survey};

use model::{Command, Event, Private, Readings, Rules, State};
use rules::board::Board;
use rules::{actions, building, combat, flow, movement, recruiting, scenario_check};
use text::{report, sentences, summary, survey};

/// The track of resource points.
const RP: &str = "rp";
const ACTIONS: &str = "actions";
const RECRUIT: &str = "recruit";

pub struct Strongholds;

type Turn<'a> = ledger_engine::ruleset::Turn<'a, Strongholds>;

impl Ruleset for Strongholds {
    fn about() -> About {
        About {
            id: "strongholds".into(),
            name: "Strongholds".into(),
            credit:
                "The tiles follow an unsigned rule text for an unnamed fantasy game. The name, the turn, movement, \
                     combat, victory, the roster, the building costs and the map are Campaign Ledger's own."
                    .into(),
            version: 1,
            players: 2..=6,
            late_seats: false,
            is_freeform: false,
            scenarios: vec![("two-valleys".into(), include_str!("starter.toml").into())],
            revealing: Vec::new(),
        }
    }

    const ORDER_FORMS: &'static [&'static str] = &[
        "move {unit} to {to} [via {path}]",
        "move {unit} via {path} [to {to}]",
        "move {unit} {path}",
        "attack {target} with {unit}",
        "build {building} with {unit}",
        "build a {building} with {unit}",
        "destroy with {unit}",
        "recruit {kind} [at {source}]",
        "recruit {kind} from {source}",
        "recruit 1 {kind} [at {source}]",
        "recruit a {kind} [at {source}]",
        "recruit {kind} {source}",
        "end [my] [of] [turn]",
        "standing recruit {auto_recruit}",
    ];

    const TURN_ENDING: &'static str = "end";

    const SCORE: Option<&'static str> = Some("buildings");

    type Rules = Rules;
    type Readings = Readings;
    type Command = Command;
    type Event = Event;
    type State = State;
    type Private = Private;

    fn check(scenario: &Scenario, rules: &Rules, seats: &[SeatId], faults: &mut Faults) {
        scenario_check::scenario(scenario, rules, seats, faults);
    }

    fn set_up(turn: &mut Turn) -> Verdict {
        flow::set_up(turn);
        Ok(())
    }

    fn decide(turn: &mut Turn, seat: &SeatId, command: Command) -> Verdict {
        match command {
            Command::Move { unit, path, to } => movement::march(turn, seat, &unit, &path, to.as_ref()),
            Command::Attack { unit, target } => combat::attack(turn, seat, &unit, &target),
            Command::Build { unit, building } => building::build(turn, seat, &unit, &building),
            Command::Destroy { unit } => building::destroy(turn, seat, &unit),
            Command::Recruit { kind, source, place } => {
                recruiting::recruit(turn, seat, &kind, source.as_ref(), place.as_ref())
            }
            Command::End {} => flow::end_turn(turn, seat),
            Command::Standing { auto_recruit } => recruiting::set_standing(turn, seat, auto_recruit),
        }
    }

    fn advance(turn: &mut Turn) -> Verdict {
        flow::advance(turn);
        Ok(())
    }

    fn absent(turn: &mut Turn, seat: &SeatId) -> Verdict {
        flow::end_turn(turn, seat)
    }

    fn apply(state: &mut State, private: &mut Privates<Private>, event: &Event) {
        event.apply(state, private);
    }

    fn is_secret(command: &Command) -> bool {
        matches!(command, Command::Standing { .. })
    }

    fn referents(position: &Position<Self>, _: &SeatId, command: &serde_json::Value) -> Vec<String> {
        Forces::named_by_hex(position.table, &position.rules.units, command)
    }

    fn actions(position: &Position<Self>, seat: &SeatId, private: &Private) -> Vec<Action> {
        actions::list(&Board::seen(position), seat, private)
    }

    fn automatic(position: &Position<Self>, seat: &SeatId, private: &Private, rng: &mut BotRng) -> Option<Command> {
        Some(bot::choose(&Board::seen(position), seat, private, rng))
    }

    fn scores(position: &Position<Self>, seats: &[SeatId]) -> Vec<i64> {
        let board = Board::seen(position);
        seats.iter().map(|seat| board.score(seat).into()).collect()
    }

    fn faction(position: &Position<Self>, seat: &SeatId) -> Option<String> {
        position.state.races.get(seat).map(Id::to_string)
    }

    fn ending(position: &Position<Self>) -> Option<String> {
        let remaining = position.table.seats.len().saturating_sub(position.state.out.len());
        Some(if remaining < 2 { "conquest" } else { "the last round" }.into())
    }

    fn sentence(event: &Event, names: &Names) -> Option<String> {
        sentences::of(event, names)
    }

    fn position_lines(position: &Position<Self>, own: Option<(&SeatId, &Private)>, names: &Names) -> Vec<String> {
        report::lines(&Board::seen(position), own, names)
    }

    fn summary(account: &Account<Self>) -> Option<Summary> {
        Some(summary::of(account))
    }

    fn survey(position: &Position<Self>, _: &Names) -> Survey {
        survey::of(&Board::seen(position))
    }

    fn is_worth_telling(event: &TableEvent) -> bool {
        !matches!(event, TableEvent::Placed { .. } | TableEvent::Removed { .. } | TableEvent::PhaseBegan { .. })
    }
}
