//! Napoleonic: a battle for two on hexes, with symbol dice, guns and a war council.
//!
//! NA-1 to NA-33 are the rule text's. NA-G1 to NA-G21 are the frame around them, from BattleLore or supplied by this
//! project. A unit is a piece whose `count` is its figures.

mod bot;
mod model;
mod rules;
#[cfg(test)]
mod tests;
mod text;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::hexes::Forces;
use ledger_engine::ruleset::{Account, Summary, Survey};

use model::{Command, Event, Orders, Private, Readings, Rules, State};
use rules::board::Board;
use rules::combat::attack;
use rules::{actions, cards, council, flow, movement, scenario_check, standing};
use text::{report, sentences, summary, survey};

/// The tracks, decks and die that a scenario must have.
const LORE: &str = "lore";
const BANNERS: &str = "banners";
const COMMAND_DECK: &str = "command";
const TACTICAL_DECK: &str = "tactical";
const DIE: &str = "battle";

/// The attribute of a heavy gun that has moved and not yet set up.
const LIMBERED: &str = "limbered";

mod phase {
    pub const COUNCIL: &str = "council";
    pub const COMMAND: &str = "command";
    pub const MOVE: &str = "move";
    pub const COMBAT: &str = "combat";
}

pub struct Napoleonic;

type Turn<'a> = ledger_engine::ruleset::Turn<'a, Napoleonic>;

impl Ruleset for Napoleonic {
    fn about() -> About {
        About {
            id: "napoleonic".into(),
            name: "Napoleonic".into(),
            credit: "The advanced rules of Napoleon Wars, a fan variant (battlelorecamp.page.tl) of Richard Borg's \
                     BattleLore. The army cards, the two decks, the named generals' bonuses, the map and the details of \
                     movement and sight are Campaign Ledger's own.".into(),
            version: 2,
            players: 2..=2,
            late_seats: false,
            is_freeform: false,
            scenarios: vec![("mill-road".into(), include_str!("starter.toml").into())],
            revealing: ["council_formed"].map(String::from).into(),
        }
    }

    const ORDER_FORMS: &'static [&'static str] = &[
        "council",
        "council {army} [{cavalry} {infantry} {artillery}]",
        "council [army] [general] [level] {army} [[and] cavalry [general] [level] {cavalry}] \
         [[and] infantry [general] [level] {infantry}] [[and] artillery [general] [level] {artillery}]",
        "play {card} [on {units}]",
        "play {card} {units}",
        "move {unit} to {to} [via {path}]",
        "move {unit} via {path} [to {to}]",
        "move {unit} {path}",
        "tactic {card} on {unit}",
        "attack {target} with {unit}",
        "attack: fire at {target} with {unit}",
        "attack: charge {target} with {unit}",
        "attack {target} with {unit} [and] [then] pursue {next_target}",
        "attack {target} with {unit} [and] [then] {follow_up}",
        "end [my] [of] [turn] [and]",
        "standing [for {unit}]",
    ];

    const TURN_ENDING: &'static str = "end";

    const SCORE: Option<&'static str> = Some(BANNERS);

    type Rules = Rules;
    type Readings = Readings;
    type Command = Command;
    type Event = Event;
    type State = State;
    type Private = Private;

    fn check(scenario: &Scenario, rules: &Rules, _seats: &[SeatId], faults: &mut Faults) {
        scenario_check::scenario(scenario, rules, faults);
    }

    fn set_up(turn: &mut Turn) -> Verdict {
        flow::set_up(turn);
        Ok(())
    }

    fn decide(turn: &mut Turn, seat: &SeatId, command: Command) -> Verdict {
        match command {
            Command::Council { army, cavalry, infantry, artillery } => {
                council::seal(turn, seat, [army, cavalry, infantry, artillery])
            }
            Command::Play { card, units } => cards::play(turn, seat, &card, &units),
            Command::Move { unit, path, to } => movement::march(turn, seat, &unit, &path, to.as_ref()),
            Command::Tactic { card, unit } => cards::tactic(turn, seat, &card, &unit),
            Command::Attack { unit, target, follow_up, next_target } => {
                attack::attack(turn, seat, &unit, &target, follow_up, next_target.as_deref())
            }
            Command::End { buy, discard } => flow::end_turn(turn, seat, buy, discard.as_deref()),
            Command::Standing { ignore_flags, retreat_side, fight_back, follow_up, stand_firm, unit } => {
                let orders = Orders { ignore_flags, retreat_side, fight_back, follow_up, stand_firm };
                standing::set(turn, seat, unit.as_deref(), orders)
            }
        }
    }

    fn advance(turn: &mut Turn) -> Verdict {
        flow::advance(turn)
    }

    fn absent(turn: &mut Turn, seat: &SeatId) -> Verdict {
        flow::absent(turn, seat)
    }

    fn apply(state: &mut State, private: &mut Privates<Private>, event: &Event) {
        event.apply(state, private);
    }

    fn is_secret(command: &Command) -> bool {
        matches!(command, Command::Council { .. } | Command::Standing { .. })
    }

    fn referents(position: &Position<Self>, _: &SeatId, command: &serde_json::Value) -> Vec<String> {
        Forces::named_by_hex(position.table, &position.rules.units, command)
    }

    fn actions(position: &Position<Self>, seat: &SeatId, private: &Private) -> Vec<Action> {
        actions::list(&Board::seen(position), seat, private)
    }

    fn rules_out(first: &Command, second: &Command) -> Option<&'static str> {
        let orders_nobody = matches!(first, Command::Play { units, .. } if units.is_empty());
        (orders_nobody && matches!(second, Command::Move { .. } | Command::Attack { .. } | Command::Tactic { .. }))
            .then_some("the card above orders no unit; name them on its line, as in `play CARD on UNIT, UNIT`")
    }

    fn automatic(position: &Position<Self>, seat: &SeatId, private: &Private, rng: &mut BotRng) -> Option<Command> {
        bot::choose(&Board::seen(position), seat, private, rng)
    }

    fn scores(position: &Position<Self>, seats: &[SeatId]) -> Vec<i64> {
        seats.iter().map(|seat| position.table.track(BANNERS, seat)).collect()
    }

    fn faction(position: &Position<Self>, seat: &SeatId) -> Option<String> {
        position.state.edges.get(seat).map(|edge| format!("{edge:?}"))
    }

    fn ending(position: &Position<Self>) -> Option<String> {
        let has_won = |seat: &SeatId| position.table.track(BANNERS, seat) >= position.rules.banners.into();
        Some(if position.table.seats.iter().any(has_won) { "banners" } else { "the last turn" }.into())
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
        use TableEvent::{Changed, Moved, PhaseBegan, Placed, Removed};
        !matches!(event, Placed { .. } | Moved { .. } | Changed { .. } | Removed { .. } | PhaseBegan { .. })
    }
}
