//! Fantasy Warlord: an umpired campaign of winters and marching seasons, with battles on a field of their own.
//!
//! Comments and refusals cite the numbered rules as `FW-n`, and the values that we supplied as `G-n`.

mod bot;
mod model;
mod rules;
#[cfg(test)]
mod tests;
mod text;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{
    About, Account, Action, Arrow, Attendance, Battlefield, BotRng, Names, Position, Privates, Ruleset, Summary,
    Survey, Waits, for_players_only,
};

use model::{Command, Event, Private, Readings, Rules, State};
use rules::battle::overrides;
use rules::board::Board;
use rules::{actions, flow, scenario_check, victory};
use text::{report, sentences, summary, survey};

pub struct FantasyWarlord;

type Turn<'a> = ledger_engine::ruleset::Turn<'a, FantasyWarlord>;

impl Ruleset for FantasyWarlord {
    fn about() -> About {
        About {
            id: "fantasy-warlord".into(),
            name: "Fantasy Warlord".into(),
            credit: "Fantasy Warlord was first run at Portland's Adventure Game Fest in October 1996, and its rules appeared \
                     in MWAN no. 86. The prices, siege results, spells, victory points and starter map are ours.".into(),
            version: 2,
            players: 2..=8,
            late_seats: true,
            is_freeform: false,
            scenarios: vec![("five-harbours".into(), include_str!("starter.toml").into())],
            revealing: ["plays_revealed", "bids_revealed", "bought", "deployed", "explored"].map(String::from).into(),
        }
    }

    const ORDER_FORMS: &'static [&'static str] = &[
        "enter [as {leader}] [with {force}]",
        "enter [at] [in] [slot {slot}] [as {leader}] [with {force}] [with spells {spells}]",
        "enter [at] [in] [slot {slot}] with [a] {leader} [and {force}] [with spells {spells}]",
        "restart [as {leader}] [with {force}]",
        "quest [with] {hero}",
        "play [on {hex}]",
        "play for {tactic}",
        "play [my] [the] card",
        "play it",
        "play [my] [the] {card} [card] [on {hex}] [for {tactic}]",
        "discard [my] [the] [card]",
        "discard it",
        "vote yes {yes=true}",
        "vote no {yes=false}",
        "done",
        "done: end [my] turn",
        "done: end of turn",
        "disband {pieces} at {hex}",
        "buy [{number}] [{mercenary}] {item} [at {hex}]",
        "buy [a] {item} [at {hex}] with spells {spells}",
        "buy: build [a] {item} [at {hex}]",
        "buy: found [a] {item} [at {hex}]",
        "buy [a] {item} {hex}",
        "militia {buildings} at {city} [for {stands}]",
        "march {leaders} to {path} [with {stands}]",
        "march {leaders} with {stands} to {path}",
        "march {leaders} back to {path} [with {stands}]",
        "march {leaders} via {path} to {path} [with {stands}]",
        "march {leaders} to {path} with everything [except {except}] [but {except}]",
        "march {leaders} to {path} with all [my] [the] [stands] [troops] [except {except}] [but {except}]",
        "march {leaders} with everything [except {except}] [but {except}] to {path}",
        "march: move {leaders} to {path} [with {stands}]",
        "march: move {leaders} to {path} with everything [except {except}] [but {except}]",
        "march: move {leaders} with {stands} to {path}",
        "sail {leaders} [via {seas}] [to {land}] [with {stands}] [fetching {cargo} from {fetch}]",
        "override_unit: override {side} unit {unit}",
        "sally [from] {castle}",
        "deploy [{stands}] {code} at {hex}",
        "move [unit] {unit} [to {path}]",
        "shoot {target} with {unit}",
        "cast {spell} on [unit] {target}",
        "standing [at {at}]",
    ];

    const SYNONYMS: &'static [(&'static str, &'static str)] = &[
        ("light infantry", "LI"),
        ("medium infantry", "MI"),
        ("Viking infantry", "VK"),
        ("bowmen", "BW"),
        ("heavy infantry", "HI"),
        ("light cavalry", "LC"),
        ("heavy cavalry", "HC"),
        ("heroes", "hero"),
        ("Viking alliance", "vikings"),
        ("new tactic", "tactic"),
        ("call to crusade", "crusade"),
        ("plentiful harvest", "harvest"),
        ("stronger home castle", "strengthen"),
    ];

    const SCORE: Option<&'static str> = Some("points");

    const COMMENTARY: &'static [&'static str] = &["held_back"];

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
        flow::decide(turn, seat, command)
    }

    fn advance(turn: &mut Turn) -> Verdict {
        flow::advance(turn)
    }

    fn absent(turn: &mut Turn, seat: &SeatId) -> Verdict {
        flow::absent(turn, seat)
    }

    fn attendance(position: &Position<Self>) -> Option<Attendance<Self>> {
        let (round, lapses) = (position.state.round(), position.state.lapses.clone());
        (position.readings.waits == Waits::ByRound).then_some(Attendance { round, lapses, event: Event::LapseNoted })
    }

    fn has_left(position: &Position<Self>, seat: &SeatId) -> bool {
        position.state.former.contains(seat)
    }

    fn moderate(turn: &mut Turn, command: Command) -> Verdict {
        match command {
            Command::OverrideUnit(order) => overrides::carry_out(turn, &order),
            _ => Err(for_players_only(&command)),
        }
    }

    fn moderators_actions(position: &Position<Self>, _: &Privates<Private>) -> Vec<Action> {
        overrides::actions(&Board::seen(position))
    }

    fn apply(state: &mut State, private: &mut Privates<Private>, event: &Event) {
        state.apply(private, event);
    }

    fn is_secret(command: &Command) -> bool {
        use Command as C;
        matches!(command, C::Play(_) | C::Discard {} | C::Buy(_) | C::Militia(_) | C::Cancel {})
            || matches!(command, C::Bid { .. } | C::Deploy(_) | C::Standing(_))
    }

    fn referents(position: &Position<Self>, seat: &SeatId, command: &serde_json::Value) -> Vec<String> {
        position.state.battle.as_ref().map(|battle| battle.named_by_number(seat, command)).unwrap_or_default()
    }

    /// `done` ends a turn, and also a deployment. After a march, it was written for the turn.
    fn overtaken(
        before: &Position<Self>,
        now: &Position<Self>,
        private: &Private,
        command: &Command,
    ) -> Option<&'static str> {
        let has_begun = before.state.battle.is_none() && now.state.battle.is_some() && private.deployment.is_empty();
        (has_begun && matches!(command, Command::Done {}))
            .then_some("a battle has begun, so your turn goes on. Deploy for it now, and end your turn when it is over")
    }

    fn actions(position: &Position<Self>, seat: &SeatId, private: &Private) -> Vec<Action> {
        actions::list(&Board::seen(position), seat, private)
    }

    fn automatic(position: &Position<Self>, seat: &SeatId, private: &Private, rng: &mut BotRng) -> Option<Command> {
        bot::choose(&Board::seen(position), seat, private, rng)
    }

    fn scores(position: &Position<Self>, seats: &[SeatId]) -> Vec<i64> {
        let scores = victory::scores(&Board::seen(position));
        seats.iter().map(|seat| scores.get(seat).copied().unwrap_or(0)).collect()
    }

    fn ending(position: &Position<Self>) -> Option<String> {
        let board = Board::seen(position);
        let is_sudden = board.state.players.keys().any(|seat| victory::holds_enough_homes(&board, seat));
        Some(if is_sudden { "home castles" } else { "the last year" }.into())
    }

    fn sentence(event: &Event, names: &Names) -> Option<String> {
        sentences::of(event, names)
    }

    fn summary(account: &Account<Self>) -> Option<Summary> {
        Some(summary::of(account))
    }

    fn survey(position: &Position<Self>, _: &Names) -> Survey {
        survey::of(&Board::seen(position))
    }

    fn arrow(event: &Event) -> Option<Arrow> {
        match event {
            Event::Travelled { player, from, path, .. } => Some(Arrow::new(player, from, path.last()?)),
            _ => None,
        }
    }

    fn is_worth_telling(event: &TableEvent) -> bool {
        sentences::is_worth_telling(event)
    }

    fn position_lines(position: &Position<Self>, own: Option<(&SeatId, &Private)>, names: &Names) -> Vec<String> {
        report::lines(&Board::seen(position), own, names)
    }

    fn battlefield(position: &Position<Self>, own: Option<(&SeatId, &Private)>, names: &Names) -> Option<Battlefield> {
        report::battlefield(&Board::seen(position), own, names)
    }
}
