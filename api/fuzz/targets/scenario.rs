//! Scenarios in JSON and TOML, and decks in CSV. What is accepted makes a campaign that can be viewed, drawn, played,
//! replayed and audited.
//!
//! An input is a byte for the ruleset or for a deck, one for the number of players, and then the file.

#![no_main]

use ledger_domain::CATALOGUE;
use ledger_engine::decide::NewCampaign;
use ledger_engine::input::{Syntax, decode_text, parse_document};
use ledger_engine::ruleset::{BotRng, Rulebook};
use ledger_engine::table::read_deck;
use ledger_fuzz::{case, check_playable, check_readable, fixtures, mutate_json, readers, rewrite, start};
use ledger_present::stats::stats;
use ledger_testkit::{MemoryCampaign, check_export, check_record};
use serde_json::{Value, json};

const SEATS: [&str; 8] = ["ann", "bo", "cy", "di", "ed", "flo", "gus", "hal"];
const COMMANDS_PLAYED: usize = 8;

libfuzzer_sys::fuzz_target!(init: start(seeds), |data: &[u8]| case(data, check));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    rewrite((data, size, max_size, seed), 2, |text, rng| {
        let mut document = parse_document(text, Syntax::of(text)).ok()?;
        mutate_json(&mut document, rng).map(|()| document.to_string())
    })
});

fn seeds() -> Vec<Vec<u8>> {
    let seed = |kind: usize, players: usize, file: &[u8]| [&[kind as u8, players as u8], file].concat();
    let mut seeds: Vec<_> = fixtures("decks", &["csv"]).iter().map(|file| seed(CATALOGUE.len(), 0, file)).collect();
    for (kind, book) in CATALOGUE.iter().enumerate() {
        seeds.extend(book.about.scenarios.iter().map(|(_, text)| seed(kind, 0, text.as_bytes())));
    }
    for file in fixtures("scenarios", &["json", "toml"]) {
        let text = decode_text(&file);
        let request = parse_document(&text, Syntax::of(&text)).unwrap();
        let kind = CATALOGUE.iter().position(|book| request["ruleset"] == book.about.id).unwrap();
        let players = request["players"].as_array().unwrap();
        let mut scenario = request["scenario"].to_string();
        for (player, seat) in players.iter().zip(SEATS) {
            scenario = scenario.replace(&player["id"].to_string(), &json!(seat).to_string());
        }
        seeds.push(seed(kind, players.len() - CATALOGUE[kind].about.players.start(), scenario.as_bytes()));
    }
    seeds
}

fn check(data: &[u8]) {
    let [kind, players, file @ ..] = data else { return };
    match CATALOGUE.get(usize::from(*kind) % (CATALOGUE.len() + 1)) {
        Some(book) => check_scenario(book, *players, decode_text(file).into()),
        None => check_deck(file),
    }
}

fn check_deck(file: &[u8]) {
    let Ok(cards) = read_deck(file) else { return };
    assert!(!cards.is_empty() && cards.iter().all(|card| card.copies > 0), "a deck or a card is empty");
    for (index, card) in cards.iter().enumerate() {
        assert!(cards[..index].iter().all(|other| other.id != card.id), "`{}` is there twice", card.id);
    }
    check_scenario(&CATALOGUE[0], 0, json!({"decks": {"deck": {"cards": cards}}}));
}

fn check_scenario(book: &Rulebook, players: u8, scenario: Value) {
    let (least, most) = book.about.players.clone().into_inner();
    let seats = &SEATS[..least + usize::from(players) % (most.min(SEATS.len()) + 1 - least)];
    let mut game = match MemoryCampaign::create(
        &CATALOGUE,
        &NewCampaign::new("F", &book.about.id, seats).with_scenario(scenario),
        1,
    ) {
        Ok(game) => game,
        Err(refusal) => return assert!(!refusal.detail.is_empty()),
    };
    let mut rng = BotRng::new(players.into());
    for _ in 0..COMMANDS_PLAYED {
        let seat = game.campaign().awaiting().first().cloned().unwrap_or(seats[0].into());
        let Some(command) = game.campaign().bot_order(&seat, &mut rng) else { break };
        if game.send(&seat, command).is_err() {
            break;
        }
    }
    let (campaign, history) = (game.campaign(), game.history());
    let readers = readers(campaign);
    let reader = &readers[usize::from(campaign.hash().0[0]) % readers.len()];
    check_readable(campaign, reader, 1, history);
    check_playable(campaign, reader, history);
    stats(campaign, reader, history).expect("the figures can be counted");
    check_record(&game).unwrap();
    check_export(&game).unwrap();
}
