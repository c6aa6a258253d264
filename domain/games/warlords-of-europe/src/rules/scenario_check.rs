//! Finds what would keep a scenario from being played.

use ledger_engine::prelude::*;
use ledger_engine::schema::escape_pointer;
use ledger_engine::schema::escape_pointer as key;
use ledger_engine::table::CardSpec;

use super::board::GOLD;
use super::cards::{self, Effect};
use crate::model::{Rules, StartRules};

pub(crate) fn scenario(scenario: &Scenario, rules: &Rules, players: usize, faults: &mut Faults) {
    let map = Map::new(&scenario.map);
    check_map(rules, &map, faults);
    check_start(rules, &map, players, faults);
    let has_gold = scenario.tracks.get(GOLD).is_some_and(|gold| !gold.shared && gold.min == Some(0));
    faults.require(has_gold, "/tracks/gold", "give a track `gold` with `min` 0 that is not `shared`");
    for deck in cards::DECKS {
        faults.require(scenario.decks.contains_key(deck), format!("/decks/{deck}"), format!("give a deck `{deck}`"));
    }
    for (id, deck) in &scenario.decks {
        for (index, card) in deck.cards.iter().enumerate() {
            check_card(rules, card, &format!("/decks/{}/cards/{index}/attributes", key(id)), faults);
        }
    }
}

fn check_map(rules: &Rules, map: &Map, faults: &mut Faults) {
    faults.require(!map.is_empty(), "/map", "give a map of fiefs, each with a `terrain` and a `region`");
    for (id, fief) in map.areas() {
        let at = format!("/map/areas/{}", key(id));
        faults.require(fief.region.is_some(), format!("{at}/region"), "give the fief's kingdom as its `region`");
        match &fief.terrain {
            Some(terrain) => check_terrain(rules, terrain, format!("{at}/terrain"), faults),
            None => faults.add(format!("{at}/terrain"), "give the fief a `terrain` from `rules.terrain`"),
        }
    }
}

fn check_terrain(rules: &Rules, terrain: &str, at: String, faults: &mut Faults) {
    if !rules.terrain.contains_key(terrain) {
        faults.add(at, no_such("terrain", terrain, rules.terrain.keys()));
    }
}

fn check_start(rules: &Rules, map: &Map, players: usize, faults: &mut Faults) {
    let StartRules { kingdoms, short_names, army, .. } = &rules.start;
    for (short, kingdom) in short_names.iter().filter(|(_, kingdom)| !kingdoms.contains(kingdom)) {
        faults
            .add(format!("/rules/start/short_names/{}", escape_pointer(short)), no_such("kingdom", kingdom, kingdoms));
    }
    for (index, kingdom) in kingdoms.iter().enumerate() {
        let at = format!("/rules/start/kingdoms/{index}");
        let fiefs = map.areas().values().filter(|fief| fief.region.as_ref() == Some(kingdom)).count();
        faults.require(fiefs >= 2, &at, format!("a start needs 2 fiefs of `region` {kingdom}, which has {fiefs}"));
        faults.require(!kingdoms[..index].contains(kingdom), &at, format!("{kingdom} is listed twice"));
    }
    let detail = format!("{players} players need {players} kingdoms to start in");
    faults.require(kingdoms.len() >= players, "/rules/start/kingdoms", detail);
    let fits = army.warlord >= 1 && (2..=1000).contains(&army.total());
    faults.require(fits, "/rules/start/army", "give 2 to 1000 units, with at least one warlord");
}

fn check_card(rules: &Rules, card: &CardSpec, at: &str, faults: &mut Faults) {
    let Some(name) = card.attributes.get("effect").map(ToString::to_string) else { return };
    match Effect::named(&name) {
        None => faults.add(format!("{at}/effect"), no_such("effect", &name, Effect::ALL.map(|(name, _)| name))),
        Some(effect @ (Effect::Immediately | Effect::Disfavour | Effect::Taxation)) => {
            let least = if effect == Effect::Immediately { -1000 } else { 0 };
            let gold = card.attributes.get("gold").and_then(|gold| gold.number());
            let fits = gold.is_some_and(|gold| (least..=1000).contains(&gold));
            faults.require(fits, format!("{at}/gold"), format!("give `gold`, a whole number from {least} to 1000"));
        }
        Some(_) => {}
    }
    if let Some(terrain) = card.attributes.get("per") {
        check_terrain(rules, &terrain.to_string(), format!("{at}/per"), faults);
    }
}
