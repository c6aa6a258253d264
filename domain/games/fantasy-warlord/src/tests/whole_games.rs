//! Whole games between automatic players.

use std::collections::BTreeSet;

use ledger_engine::input::{Syntax, parse_document};
use ledger_engine::prelude::*;
use ledger_testkit::{MemoryCampaign, Simulation, check_record};

use super::*;
use crate::model::Tactic;

/// The starter scenario, cut to a number of years.
fn short_game(players: usize, seed: u64, years: u32) -> Simulation {
    let mut simulation = Simulation::of::<FantasyWarlord>(players, seed);
    simulation.campaign.scenario = parse_document(&FantasyWarlord::about().scenarios[0].1, Syntax::Toml).unwrap();
    simulation.campaign.scenario["rules"]["years"] = years.into();
    Simulation { check_one_in: 30, ..simulation }
}

fn played(simulation: &Simulation) -> MemoryCampaign {
    simulation.run().unwrap_or_else(|failure| panic!("{failure}"))
}

fn events(game: &MemoryCampaign) -> Vec<Value> {
    game.entries().iter().flat_map(|entry| &entry.events).map(|event| event.body()).collect()
}

/// The values of one field, over the events of one type.
fn seen(events: &[Value], kind: &str, field: &str) -> BTreeSet<String> {
    events.iter().filter(|event| event["type"] == kind).map(|event| event[field].to_string()).collect()
}

#[test]
fn games_of_every_size_reach_a_result_and_survive_a_meddling_moderator() {
    for players in 2..=8 {
        let meddle_one_in = if players % 2 == 0 { 8 } else { 0 };
        let simulation = short_game(players, players as u64, if players < 3 { 2 } else { 1 });
        let game = played(&Simulation { meddle_one_in, ..simulation });
        assert!(!game.campaign().unfiltered_game().table.winners.as_ref().unwrap().is_empty());
    }
}

/// One card of each kind, as what it does, its rank and its suit.
const KINDS: &str = "misfortune joker none, vikings A diamonds, wizard A spades, hero A clubs, tactic K clubs, \
    crusade 10 clubs, tax 9 clubs, new_city 9 spades, mercenaries 8 clubs, harvest 8 hearts, city_plague 7 diamonds, \
    bandits 7 hearts, barbarians 7 clubs, strengthen 6 clubs, plague 4 clubs, winter_retreat 3 clubs, \
    tribute 2 hearts, discovery 2 clubs, treachery 5 clubs";

/// Stacks the event deck with these kinds in turn, one card for each player.
fn with_deck(mut simulation: Simulation, kinds: &[&str]) -> Simulation {
    let card = |(index, kind): (usize, &&str)| {
        let words: Vec<&str> = kind.split(' ').collect();
        json!({"id": format!("card{index}"), "attributes": {"rank": words[1], "suit": words[2]}})
    };
    let cards: Vec<Value> =
        kinds.iter().cycle().take(simulation.campaign.players.len()).enumerate().map(card).collect();
    simulation.campaign.scenario["decks"]["events"] = json!({"cards": cards});
    Simulation { check_one_in: 0, ..simulation }
}

/// Each game is dealt the cards that no game before it has played, so that a few short ones are enough.
#[test]
fn automatic_players_play_every_event_card_and_meet_sieges_storms_and_raids() {
    let (mut unplayed, mut told): (Vec<&str>, _) = (KINDS.split(", ").collect(), Vec::new());
    let has_raid = |told: &[Value]| seen(told, "pillaged", "player").iter().any(|by| by.contains("barbarians"));
    for seed in 0..8 {
        if !unplayed.is_empty() {
            told.extend(events(&played(&with_deck(short_game(6, seed, if seed < 3 { 1 } else { 2 }), &unplayed))));
            let mut played = seen(&told, "card_resolved", "card");
            if !has_raid(&told) {
                played.remove("\"barbarians\"");
            }
            unplayed.retain(|kind| !played.contains(&json!(kind.split(' ').next()).to_string()));
        }
    }
    assert!(unplayed.is_empty(), "{unplayed:?}");
    assert!(seen(&told, "rolled", "rule").contains("\"FW-86\""), "a siege");
    assert!(seen(&told, "weather_found", "storm").contains("true"), "a storm");
    assert!(has_raid(&told), "a barbarian raid");
}

/// Every card is a King, and each player is steered through one school of tactics. All else is automatic.
#[test]
fn a_game_in_which_every_tactic_is_learned_is_played_to_its_end() {
    use Tactic::*;
    let schools = [
        [Siegecraft, SuperiorSiegecraft, Strengthen, MassiveEngines],
        [Skirmishing, Slingers, CompositeBows, Longbow],
        [FlankTurn, Shieldwall, Lances, Pikes],
        [Militia, WallEngines, Skirmishing, Slingers],
    ];
    let (mut game, mut rng) = (with_deck(short_game(4, 1, 4), &["tactic K clubs"]).begin().unwrap(), BotRng::new(1));
    while let Some(seat) = game.campaign().awaiting().first().cloned() {
        let table = &game.campaign().unfiltered_game().table;
        let lesson = schools[table.seats.iter().position(|it| *it == seat).unwrap()][table.turn as usize - 1];
        let command = game.campaign().bot_order(&seat, &mut rng).unwrap();
        let command = match command["type"].as_str().unwrap() {
            "play" => json!({"type": "play", "tactic": lesson}),
            "enter" => json!({"type": "enter"}),
            "quest" if table.phase.as_deref() == Some("winter") => done(),
            _ => command,
        };
        game.send(&seat, command).unwrap();
    }
    assert_eq!(seen(&events(&game), "tactic_learned", "tactic").len(), Tactic::ALL.len());
    assert_eq!(check_record(&game), Ok(()));
}

#[test]
fn by_letter_a_season_waits_once_for_each_player_and_an_absent_one_costs_one_deadline() {
    let seasons = |absent| {
        Simulation::of::<FantasyWarlord>(3, 1).by_letter(10, absent, |table| (table.turn, table.phase.clone()))
    };
    let costs = seasons(None);
    // Winter waits for entries, cards and purchases, and perhaps for a vote or a discovery.
    for year in costs.chunks(5) {
        assert!((3..=5).contains(&year[0].waits) && year[1..].iter().all(|season| season.waits == 3), "{costs:?}");
    }
    assert!(seasons(Some("blue")).iter().all(|season| season.deadlines == 1));
}
