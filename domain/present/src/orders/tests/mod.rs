mod answers;
mod corpus;
mod mail;
mod reading;
mod round_trip;
mod slips;

use ledger_domain::CATALOGUE;
use ledger_engine::decide::NewCampaign;
use ledger_engine::record::Reader;
use ledger_testkit::MemoryCampaign;
use serde_json::{Value, json};

use super::{Ask, Mode, Script};
use crate::orders::language;

/// An open table with a map, pieces, cards and a secret of Bo's.
fn table() -> MemoryCampaign {
    let mut new = NewCampaign::new("Trial", "open-table", &["ann", "bo", "cy"]);
    new.players[2].name = Some("Cyrille de Vitré".into());
    new.scenario = json!({
        "map": {"areas": {"paris": {}, "orléans": {}, "stm": {"name": "Saint-Malo"}, "nth": {"name": "North Sea"}, "reims": {}, "rouen": {}}},
        "pieces": {
            "a1": {"kind": "army", "at": "paris", "owner": "ann"},
            "a2": {"kind": "army", "at": "reims", "owner": "ann"},
            "Old Guard": {"kind": "army", "at": "paris", "owner": "ann"},
            "Mole": {"kind": "spy", "at": "paris", "owner": "bo", "secret": true},
        },
        "decks": {"events": {"preset": "standard-52"}, "omens": {"cards": [{"id": "comet", "name": "Halley’s Comet"}, "flood", "plague"]}},
        "tracks": {"gold": {"start": 10}},
        "dice": {"battle": {"faces": ["hit", "miss"]}},
        "tables": {"weather": {"dice": "1d2", "rows": [{"from": 1, "to": 2, "result": "rain"}]}},
    });
    MemoryCampaign::create(&CATALOGUE, &new, 1).unwrap()
}

fn reader(who: &str) -> Reader {
    if who == "moderator" { Reader::Moderator } else { Reader::Seat(who.into()) }
}

fn script(who: &str, text: &str, mode: Mode) -> Script {
    language(table().campaign(), &reader(who)).read(text, mode).unwrap()
}

fn commands(script: &Script) -> Vec<Value> {
    let commands = script.orders.iter().filter_map(|order| match &order.ask {
        Ask::Command { command, .. } => Some(command.clone()),
        _ => None,
    });
    commands.collect()
}

/// The commands that would be sent to the rules.
fn running(script: &Script) -> Vec<Value> {
    let orders = script.orders.iter().filter(|order| !order.is_held && script.problems.is_empty());
    orders
        .filter_map(|order| if let Ask::Command { command, .. } = &order.ask { Some(command.clone()) } else { None })
        .collect()
}
