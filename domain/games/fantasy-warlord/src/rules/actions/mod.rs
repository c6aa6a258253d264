//! What a seat may do now. Each example has passed the same guards as a real order.

mod card_effects;
mod entering;
pub(crate) mod in_battle;
mod moves;
mod winter;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::capital;

use super::seasons::{bids, cities, storms, wilderness};
use super::winter::{cards, upkeep};
use crate::Board;
use crate::model::{
    Command, Fleet, Force, InBattle, Levy, Orders, Private, Season, Spell, Step, StormPlan, Tactic, WILDERNESS, word,
};
use entering::entries;
use moves::moves;
pub(crate) use winter::budget;
use winter::{card_plays, winter_orders};

const SPELLS: &str = "Spells, each once a battle: fireball shoots with three dice, ward shields a friend from shots, hold \
    stops an enemy moving, and mist stops a pursuit.";

const MAX_SHIPS_LISTED: u32 = 50;

pub(crate) fn list(board: &Board, seat: &SeatId, private: &Private) -> Vec<Action> {
    let state = &board.state;
    let mut actions = match (&state.battle, state.step) {
        (_, Step::Entries) => entries(board, seat),
        _ if !board.table.awaits(seat) => Vec::new(),
        (Some(battle), _) => in_battle::list(board, battle, seat, private),
        _ if !state.in_storms.is_empty() => Vec::from_iter(storms::pending(board).map(|fleet| storm(board, &fleet))),
        (_, Step::Cards) => card_plays(board, seat),
        (_, Step::Vote) => {
            let terms = "If all on the mainland vote yes, they may not fight each other this year, and buy LI and MI at half \
                         price. To refuse, write `vote no`.";
            vec![
                Action::new(&Command::Vote { yes: true }, "Vote on the crusade")
                    .choice("yes", [true, false])
                    .term(terms)
                    .unlisted(&["yes"]),
            ]
        }
        (_, Step::Discovery) => {
            let cards = cards::in_hand(&board.table, seat, WILDERNESS);
            let card = cards.first().cloned().unwrap_or_else(|| "none".into());
            let finds = cards.iter().map(|card| wilderness::foretold(board, card)).collect::<Vec<_>>();
            let action = Action::new(&Command::Choose { card }, "Choose the hex's card").terms(finds);
            vec![action.choice("card", cards).subject("card")]
        }
        (_, Step::Purchases) => winter_orders(board, seat, private),
        (_, Step::Bids) => vec![bid("Seal your bid")],
        (_, Step::Moves) => moves(board, seat),
        (_, Step::Events | Step::Raids) => Vec::new(),
    };
    if bids::may_file_early(board) && state.battle.is_none() && state.players.contains_key(seat) {
        let action = bid("File early: your bid for the next season");
        let before_done = actions.len().saturating_sub(1);
        actions.insert(before_done, if private.early_bid.is_some() { action.optional() } else { action.early() });
    }
    let orders = Orders { bid: Some(1), ..Orders::default() };
    actions.push(
        Action::new(&Command::Standing(orders), "Choose to fight battles by hand, or a bid for when you are late")
            .term("`standing battle manual` fights them by hand.")
            .blank()
            .label("bid", "Your bid, if you are late")
            .options(
                "battle",
                [
                    Choice::new(InBattle::Plan).label("By the standing plan"),
                    Choice::new(InBattle::Manual).label("By hand, on the battlefield"),
                ],
            )
            .label("battle", "Fight battles")
            .initial("bid", private.standing.general.bid)
            .initial("battle", private.standing.general.battle)
            .optional(),
    );
    if !state.former.contains(seat) {
        actions.push(
            Action::new(&Command::Leave {}, "Leave the game")
                .ending("You leave the game, and give up all that you hold.")
                .optional(),
        );
    }
    actions
}

fn storm(board: &Board, fleet: &Fleet) -> Action {
    let (ships, beaches) = (fleet.party.force.ships(), storms::beaches(board, fleet));
    let least = if beaches.is_empty() { ships } else { 0 };
    let example = Command::FaceStorm(StormPlan { ride: least, ..StormPlan::default() });
    Action::new(&example, format!("Say how many ships ride out the storm in {}", board.map.name(&fleet.sea)))
        .choice("ride", least..=ships.min(least + MAX_SHIPS_LISTED))
        .choice("beach", beaches)
        .omit(&["stands", "leaders"])
        .term(
            "A ship that rides sinks on 4 to 6, and may sail on. One that beaches sinks on a 6, and has had its move.",
        )
}

/// FW-19: what winter would take from the armies where they stand.
pub(crate) fn attrition(board: &Board, seat: &SeatId) -> Option<String> {
    let is_ahead = match board.state.season {
        Season::Fall => board.state.year < board.rules.years,
        season => season == Season::Winter && board.state.step != Step::Purchases,
    };
    let losses =
        upkeep::losses(board, seat).into_iter().map(|(hex, lost)| format!("{} at {hex}", counted(lost, "stand")));
    let (losses, percent) = (Names::join(losses), upkeep::ATTRITION_PERCENT);
    (is_ahead && !losses.is_empty()).then(|| {
        format!("Winter takes {percent}% of each army outside your cities and castles. You stand to lose {losses}")
    })
}

/// FW-56 to FW-58, and FW-87.
fn tactic(tactic: Tactic) -> String {
    let gives = match tactic {
        Tactic::Skirmishing => "LI and LC may skirmish, and evade a charge",
        Tactic::Slingers => "LI may shoot, as slingers",
        Tactic::CompositeBows => "LC may shoot, as horse archers",
        Tactic::Longbow => "you may field longbowmen, who shoot across the whole field",
        Tactic::FlankTurn => "units may wheel to a flank",
        Tactic::Shieldwall => "MI and HI who stand still take half the harm",
        Tactic::Lances => "HC may fight as knights, who are stronger",
        Tactic::Pikes => "HI may fight as pikemen, who are hard for cavalry to kill",
        Tactic::Militia => "you may turn a building into $40 of LI or MI",
        Tactic::SiegeEngines => "you may besiege castles, as you cannot without it",
        Tactic::Siegecraft => "+1 to your siege rolls, and -1 to those against you",
        Tactic::WallEngines => "-1 to siege rolls against you, unless you have siegecraft",
        Tactic::Strengthen => "-2 to siege rolls against your home castle",
        Tactic::SuperiorSiegecraft => "+2 to your siege rolls",
        Tactic::MassiveEngines => "+5 to your siege rolls",
    };
    format!("Tactic {}: {gives}.", words(&word(tactic)))
}

/// FW-6, for an order that brings a wizard.
fn usual_spells(order: &str) -> String {
    let usual = Names::join(Spell::USUAL.map(word));
    format!("A wizard knows {usual}, unless you name two spells: `{order} spells ward, hold`.")
}

fn bid(summary: &str) -> Action {
    Action::new(&Command::Bid { number: 1 }, summary)
        .choice("number", 0..=bids::ONE_DIE)
        .label("number", "Your bid")
        .term("The highest bid moves first. You pay it in dollars for each leader who moves; with 0, nothing moves.")
}

fn done(summary: &str) -> Action {
    Action::new(&Command::Done {}, summary)
}

/// An action whose example is the first of its choices, if it has any.
fn offer<T: Clone + serde::Serialize>(
    field: &str,
    choices: Vec<T>,
    summary: &str,
    command: impl Fn(T) -> Command,
) -> Option<Action> {
    Some(Action::new(&command(choices.first()?.clone()), summary).choice(field, choices))
}

/// A number for each kind in `force`, which starts at all of it.
fn numbers(force: &Force) -> Vec<Choice> {
    force.iter().map(|(kind, count)| Choice::new(kind).label(capital(kind.title())).count(count, count)).collect()
}

pub(crate) fn heroes(board: &Board, seat: &SeatId) -> Vec<PieceId> {
    board.leaders_of(seat).map(|(leader, _)| leader.clone()).filter(|leader| board.is_hero(leader)).collect()
}

pub(crate) fn levies(board: &Board, seat: &SeatId) -> Vec<Levy> {
    let levies = board.cities().map(|(hex, _)| Levy { city: hex.clone(), buildings: 1, stands: None });
    levies.filter(|levy| cities::judge_militia(board, seat, levy).is_ok()).collect()
}

fn militia(board: &Board, seat: &SeatId) -> Option<Action> {
    let cities = levies(board, seat).into_iter().map(|levy| levy.city).collect();
    offer("city", cities, "Raise militia", |city| Command::Militia(Levy { city, buildings: 1, stands: None }))
        .map(|it| it.subject("city"))
}
