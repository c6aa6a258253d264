//! Joan of Arc: six factions contend for the towns of France with hidden piles of cards and each other's influence.
//!
//! A town's garrison is the claim on its area, and castles and fortresses are pieces that nobody owns. `JA-1` to
//! `JA-32` are the published interpretations, and `JA-G1` to `JA-G18` the frame around them.

mod bot;
mod model;
mod rules;
#[cfg(test)]
mod tests;
mod text;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{
    About, Account, Action, Arrow, Attendance, BotRng, Names, Position, Privates, Ruleset, Summary, Survey, Waits,
};
use ledger_engine::table::TableCommand;

use model::{Command, Event, Pledge, Private, Readings, Rules, State};
use rules::board::Board;
use rules::combat::{attack, piles, reactions};
use rules::phases::{politics, purchases, set_up};
use rules::{actions, filing, flow, scenario_check, standing};
use text::{report, sentences, summary, survey};

pub struct JoanOfArc;

type Turn<'a> = ledger_engine::ruleset::Turn<'a, JoanOfArc>;
/// Whom a step waits for. With nobody, the step is done and play goes on.
type Awaited = Verdict<Vec<SeatId>>;

const GOLD: &str = "gold";
const INFLUENCE: &str = "influence";
const PRESTIGE: &str = "prestige";
const BATTLE_DECK: &str = "battle";
const EVENT_DECK: &str = "events";
/// The owner of a town that Foreign Intervention has taken.
const FOREIGN: &str = "foreign";
/// The owner of a town that is out of the game.
const CLOSED: &str = "closed";

impl Ruleset for JoanOfArc {
    fn about() -> About {
        About {
            id: "joan-of-arc".into(),
            name: "Joan of Arc".into(),
            credit: "By Pascal Bernard (Tilsit, Clash of Arms), with the interpretations by EW in Art of War 30. The \
                     starter map, the mix of cards and tiles, and the effects of red cards and events are ours."
                .into(),
            version: 2,
            players: 3..=6,
            late_seats: false,
            is_freeform: false,
            scenarios: vec![("france-1429".into(), include_str!("starter.toml").into())],
            revealing: ["votes_counted", "piles_shown", "protection_changed", "combat_began"].map(String::from).into(),
        }
    }

    const ORDER_FORMS: &'static [&'static str] = &[
        "vote for {stance}",
        "buy 1 card {cards=1}",
        "buy {cards} cards [[and] [a] castle at {castle}] [[and] [a] fortress at {fortresses}]",
        "buy {cards} card [[and] [a] castle at {castle}] [[and] [a] fortress at {fortresses}]",
        "buy [a] castle at {castle} [[and] [a] fortress at {fortresses}]",
        "buy [a] fortress at {fortresses}",
        "buy a card {cards=1} [[and] [a] castle at {castle}] [[and] [a] fortress at {fortresses}]",
        "buy nothing",
        "buy no cards",
        "end turn",
        "end_turn: end my turn",
        "end_turn: end of turn",
        "expand to {towns} [by sea from {from}]",
        "expand: take {towns}",
        "expand by sea from {from} to {towns}",
        "attack {to} from {from} with {cards}",
        "defend with {cards}",
        "ally with [the] {side}",
        "ally with nobody",
        "react {with} [saving {save}]",
        "standing for {town}",
        "pledge {influence} [influence] {leaning} {player} [at {town}]",
    ];

    const TURN_ENDING: &'static str = "end_turn";

    const SCORE: Option<&'static str> = Some(PRESTIGE);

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
        set_up::lay_out(turn);
        Ok(())
    }

    fn decide(turn: &mut Turn, seat: &SeatId, command: Command) -> Verdict {
        match command {
            Command::Vote { stance } => politics::vote(turn, seat, stance),
            Command::Arrange { discard, defence } => purchases::arrange(turn, seat, &discard, &defence),
            Command::Buy { .. } | Command::Expand { .. } | Command::Attack { .. } | Command::EndTurn {} => {
                filing::submit(turn, seat, command)
            }
            Command::CancelFiled {} => filing::cancel(turn, seat),
            Command::Defend { cards, influence } => piles::answer(turn, seat, true, &cards, influence),
            Command::Commit { cards, influence } => piles::answer(turn, seat, false, &cards, influence),
            Command::Ally { side, influence } => piles::ally(turn, seat, side, influence),
            Command::CallAllies { text } => piles::call_allies(turn, seat, text),
            Command::React { with, save } => reactions::react(turn, seat, with, save.as_ref()),
            Command::Standing { town, against, clear, orders } => {
                standing::set(turn, seat, town, against.as_ref(), clear, orders)
            }
            Command::Pledge { leaning, player, influence, town } => {
                standing::pledge(turn, seat, Pledge { leaning, player, influence, town })
            }
        }
    }

    /// A moderator may also `claim` a town for `foreign` or `closed`. An override may change whom JA-10 protects.
    fn table_command(turn: &mut Turn, command: TableCommand) -> Verdict {
        match command {
            TableCommand::Claim { area, owner: Some(owner), secret: false }
                if turn.sender.moderates() && (owner == FOREIGN || owner == CLOSED) =>
            {
                Board::of(turn).town(&area).map_err(|error| error.at("area"))?;
                turn.claim(&area, Some(&owner));
                turn.go_on()
            }
            TableCommand::Roll { .. } => turn.as_override(command),
            _ => turn.as_override(command).and_then(|()| attack::review_protection(turn)),
        }
    }

    fn advance(turn: &mut Turn) -> Verdict {
        flow::advance(turn)
    }

    fn absent(turn: &mut Turn, seat: &SeatId) -> Verdict {
        flow::absent(turn, seat)
    }

    fn attendance(position: &Position<Self>) -> Option<Attendance<Self>> {
        let (round, lapses) = (position.table.turn, position.state.lapses.clone());
        (position.readings.waits == Waits::ByRound).then_some(Attendance { round, lapses, event: Event::LapseNoted })
    }

    fn apply(state: &mut State, private: &mut Privates<Private>, event: &Event) {
        state.apply(event);
        Private::apply(private, event);
    }

    /// An order that is filed early is secret too.
    fn is_secret(command: &Command) -> bool {
        use Command as C;
        !matches!(command, C::Buy { .. } | C::Expand { .. } | C::EndTurn {} | C::CallAllies { .. } | C::React { .. })
    }

    fn rules_out(first: &Command, second: &Command) -> Option<&'static str> {
        matches!((first, second), (Command::Buy { .. }, Command::Buy { .. }) | (Command::Expand { .. }, Command::Expand { .. }))
            .then_some("a turn has one order of this kind, and the order above is one; put it all in one line, with commas between")
    }

    fn actions(position: &Position<Self>, seat: &SeatId, private: &Private) -> Vec<Action> {
        actions::list(&Board::seen(position), seat, private)
    }

    fn automatic(position: &Position<Self>, seat: &SeatId, private: &Private, rng: &mut BotRng) -> Option<Command> {
        bot::choose(&Board::seen(position), seat, private, rng)
    }

    fn scores(position: &Position<Self>, seats: &[SeatId]) -> Vec<i64> {
        seats.iter().map(|seat| position.table.track(PRESTIGE, seat)).collect()
    }

    fn faction(position: &Position<Self>, seat: &SeatId) -> Option<String> {
        position.state.factions.get(seat).map(Id::to_string)
    }

    fn ending(position: &Position<Self>) -> Option<String> {
        Some(if position.table.turn < position.rules.last_turn { "the die" } else { "the last turn" }.into())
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
            Event::CombatBegan { attacker, from: Some(from), town: Some(town), .. } => {
                Some(Arrow::new(attacker, from, town))
            }
            Event::Expanded { player, towns, from: Some(from) } => Some(Arrow::new(player, from, towns.first()?)),
            _ => None,
        }
    }

    fn is_worth_telling(event: &TableEvent) -> bool {
        sentences::is_worth_telling(event)
    }

    fn position_lines(position: &Position<Self>, own: Option<(&SeatId, &Private)>, names: &Names) -> Vec<String> {
        report::lines(&Board::seen(position), own, names)
    }
}
