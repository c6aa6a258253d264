//! Warlords of Europe: two to four players fight for castles, round after round.
//!
//! Rules are cited as `WE-12`, and the procedures that we supplied as `WE-G6`; `docs/games/warlords-of-europe.md` lists
//! them. In the order of play:
//!
//! | Rules | In `rules` |
//! |---|---|
//! | WE-1 to 5 | `set_up` |
//! | WE-6, 7, 11, 34, 35 | `flow`, with `filing` for orders sent early |
//! | WE-8 to 10, 33 | `war::movement` |
//! | WE-12 to 24 | `war::battle`, `war::casualties` |
//! | WE-25 to 27 | `war::prisoners` |
//! | WE-28 to 32, 61 | `war::capture` |
//! | WE-36 to 38, 59 | `cards` |
//! | WE-39, 40, 60 | `victory` |
//! | WE-41 to 45 | `economy::income` |
//! | WE-46 to 56 | `economy::muster`, `economy::placing` |
//! | WE-57, 58 | `initiative` |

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

use model::{Command, Event, Phase, Private, Readings, Rules, State};
use rules::board::Board;
use rules::war::{battle, capture, movement, prisoners};
use rules::{actions, cards, filing, flow, questions, scenario_check, set_up, standing, victory};
use text::{report, sentences, summary, survey};

pub struct WarlordsOfEurope;

type Turn<'a> = ledger_engine::ruleset::Turn<'a, WarlordsOfEurope>;

impl Ruleset for WarlordsOfEurope {
    fn about() -> About {
        About {
            id: "warlords-of-europe".into(),
            name: "Warlords of Europe".into(),
            credit:
                "A game by Conquest Gaming, played here from S R McDougall's rules summary (v1.1, 2010). The starter \
                     map, hit numbers, unit prices, counter mix and cards are ours and not the publisher's."
                    .into(),
            version: 2,
            players: 2..=4,
            late_seats: false,
            is_freeform: false,
            scenarios: vec![("five-kingdoms".into(), include_str!("starter.toml").into())],
            revealing: ["recruits_placed"].map(String::from).into(),
        }
    }

    const ORDER_FORMS: &'static [&'static str] = &[
        "place_start: place start castle {castle} warlord {warlord}",
        "place_start: place [a] [my] castle [in] [at] {castle} [and] [a] [my] warlord [in] [at] {warlord}",
        "prefer {kingdoms}",
        "choose kingdom {kingdom}",
        "choose_kingdom: choose {kingdom}",
        "choose position {position}",
        "choose_position: position {position}",
        "choose_position: choose {position}",
        "choose_position: go first {position=1}",
        "choose_position: go second {position=2}",
        "deploy {units}",
        "play {card} [on {target}]",
        "attack {to} from {from} with {units} [via {via}] [collecting {collect}]",
        "attack {to} from {from} via {via} with {units} [collecting {collect}]",
        "attack {to} with {units} from {from} [via {via}] [collecting {collect}]",
        "attack {to} from {from} with all [my] [units] {all_but=0} {units={}}",
        "attack {to} from {from} with everything {all_but=0} {units={}}",
        "attack {to} from {from} with all but {all_but} {units={}}",
        "attack {to} from {from} with everything but {all_but} {units={}}",
        "attack {to} with all [my] [units] from {from} {all_but=0} {units={}}",
        "attack {to} with everything from {from} {all_but=0} {units={}}",
        "attack {to} with all but {all_but} from {from} {units={}}",
        "attack {to} with everything but {all_but} from {from} {units={}}",
        "fight [{fief}] [with {cards}]",
        "reinforce {units}",
        "reinforce with {units}",
        "reserve {units} from {from} to {to} [via {via}] [collecting {collect}]",
        "reserve: move {units} from {from} to {to} [via {via}] [collecting {collect}]",
        "reserve: move all [my] [units] from {from} to {to} {all_but=0} {units={}}",
        "reserve: move everything from {from} to {to} {all_but=0} {units={}}",
        "reserve: move all but {all_but} from {from} to {to} {units={}}",
        "reserve: move everything but {all_but} from {from} to {to} {units={}}",
        "tax {cards}",
        "tax",
        "tax: collect taxes",
        "tax: collect income",
        "muster {units}",
        "muster",
        "muster start {start} [and] {units}",
        "muster finish {finish} [and] {units}",
        "muster [a] castle in {start} [[and] {units}]",
        "muster: buy {units}",
        "muster: recruit {units}",
        "buy merchant [card]",
        "buy_merchant: buy a merchant [card]",
        "skip merchant [card]",
        "skip_merchant: buy no merchant [card]",
        "skip_merchant: no merchant [card]",
        "end turn",
        "end_turn: end my turn",
        "end_turn: end of turn",
        "initiative {die}",
        "give {gold} gold to {player}",
        "give {gold} to {player}",
        "standing for {fief}",
        "defend with {cards}",
        "Levy: [{count}] {unit} [in {fief}]",
        "Bonus: [{count}] in {fief}",
    ];

    const TURN_ENDING: &'static str = "end_turn";

    const SCORE: Option<&'static str> = Some("castles");

    type Rules = Rules;
    type Readings = Readings;
    type Command = Command;
    type Event = Event;
    type State = State;
    type Private = Private;

    fn check(scenario: &Scenario, rules: &Rules, seats: &[SeatId], faults: &mut Faults) {
        scenario_check::scenario(scenario, rules, seats.len(), faults);
    }

    fn set_up(turn: &mut Turn) -> Verdict {
        set_up::begin(turn)
    }

    fn decide(turn: &mut Turn, seat: &SeatId, command: Command) -> Verdict {
        use Command as C;
        victory::check_still_in(&Board::of(turn), seat)?;
        match command {
            C::ChooseKingdom { .. } | C::Prefer { .. } => set_up::send(turn, seat, Phase::Kingdoms, command),
            C::PlaceStart { .. } => set_up::send(turn, seat, Phase::Castles, command),
            C::Deploy { .. } => set_up::send(turn, seat, Phase::Deployment, command),
            C::Play { card, target } => cards::play(turn, seat, &card, target),
            C::Attack(march) => movement::attack(turn, seat, march),
            C::Fight { fief, cards, orders } => battle::order(turn, seat, fief, &cards, orders),
            C::Reinforce { ref units } if Board::of(turn).may_reinforce(seat) => capture::reinforce(turn, seat, units),
            C::Reinforce { .. } => filing::file(turn, seat, command),
            C::Reserve(march) => movement::reserve(turn, seat, march),
            C::EndTurn {} => flow::check_turn(&Board::of(turn), seat).and_then(|()| flow::end_turn(turn, seat)),
            C::Tax { .. } => filing::send(turn, seat, Phase::Income, command),
            C::Muster(_) => filing::send(turn, seat, Phase::Buying, command),
            C::Initiative { .. } => filing::send(turn, seat, Phase::Initiative, command),
            C::BuyMerchant {} | C::SkipMerchant {} => filing::send(turn, seat, Phase::Merchant, command),
            C::Release { prisoner } => prisoners::release(turn, seat, &prisoner),
            C::Give { player, gold } => prisoners::pay_ransom(turn, seat, &player, gold),
            C::Resign {} => victory::resign(turn, seat),
            C::Standing { fief, reset, orders } => standing::set(turn, seat, fief, reset, orders),
            C::Defend { .. }
            | C::Lose { .. }
            | C::Retreat { .. }
            | C::FightOn {}
            | C::ChooseCastle { .. }
            | C::Vassalise {}
            | C::Spare {}
            | C::Obey {}
            | C::Ignore {}
            | C::ChoosePosition { .. } => questions::reply(turn, seat, command),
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
        state.apply(private, event);
    }

    /// Whatever may be filed early, or holds standing orders. Its results are told in public when it takes effect.
    fn is_secret(command: &Command) -> bool {
        command.filed_for().is_some_and(|phase| !phase.is_set_up())
            || matches!(command, Command::Prefer { .. } | Command::Standing { .. } | Command::Fight { .. })
    }

    fn rules_out(first: &Command, second: &Command) -> Option<&'static str> {
        matches!((first, second), (Command::Muster(_), Command::Muster(_))).then_some(
            "there is one `muster` a round, and the order above is one; put it all in one line, with commas between",
        )
    }

    /// A round may end before the last lines of its form, if they leave the player no choice.
    fn overtaken(
        before: &Position<Self>,
        now: &Position<Self>,
        private: &Private,
        command: &Command,
    ) -> Option<&'static str> {
        let has_ended = !Board::seen(before).is_setting_up() && before.table.turn < now.table.turn;
        let is_left_over = private.filed.is_empty() && now.state.this_turn.moved.is_empty();
        (has_ended && is_left_over && matches!(command.filed_for(), Some(Phase::Initiative | Phase::Merchant)))
            .then_some("the round ended before this line, with nothing left for you to choose. If it is for the new round, send it again")
    }

    fn actions(position: &Position<Self>, seat: &SeatId, private: &Private) -> Vec<Action> {
        actions::list(&Board::seen(position), seat, private)
    }

    fn automatic(position: &Position<Self>, seat: &SeatId, private: &Private, rng: &mut BotRng) -> Option<Command> {
        bot::choose(&Board::seen(position), seat, private, rng)
    }

    fn scores(position: &Position<Self>, seats: &[SeatId]) -> Vec<i64> {
        let board = Board::seen(position);
        let castles = board.castles();
        seats.iter().map(|seat| castles.keys().filter(|fief| board.owns(seat, fief)).count() as i64).collect()
    }

    fn faction(position: &Position<Self>, seat: &SeatId) -> Option<String> {
        position.state.kingdoms.get(seat).map(Id::to_string)
    }

    fn ending(position: &Position<Self>) -> Option<String> {
        Some(victory::ending(&Board::seen(position)).into())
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
            Event::Attacked { player, march } | Event::ReservesMoved { player, march } => {
                Some(Arrow::new(player, &march.from, &march.to))
            }
            Event::Retreated { player, fief, to, .. } => Some(Arrow::new(player, fief, to)),
            _ => None,
        }
    }

    fn is_worth_telling(event: &TableEvent) -> bool {
        sentences::is_worth_telling(event)
    }

    fn position_lines(position: &Position<Self>, own: Option<(&SeatId, &Private)>, names: &Names) -> Vec<String> {
        report::lines(&Board::seen(position), own.map(|(_, private)| private), names)
    }
}
