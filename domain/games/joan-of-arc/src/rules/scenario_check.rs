//! Finds what would keep a scenario from being played. Pointers start at the scenario.

use std::collections::BTreeSet;

use ledger_engine::prelude::*;
use ledger_engine::schema::escape_pointer;

use super::hand::{Red, VALUES, yellow_value};
use crate::model::{Happening, Rules};
use crate::{BATTLE_DECK, CLOSED, EVENT_DECK, FOREIGN, GOLD, INFLUENCE, PRESTIGE};

const MAX_INTERVENTIONS: usize = 1000;

pub(crate) fn scenario(scenario: &Scenario, rules: &Rules, seats: &[SeatId], faults: &mut Faults) {
    let map = Map::new(&scenario.map);
    faults.require(!map.is_empty(), "/map", "give the towns as `areas`, with their roads as `links`");
    for track in [GOLD, INFLUENCE, PRESTIGE] {
        let is_each_players = scenario.tracks.get(track).is_some_and(|track| !track.shared);
        faults.require(is_each_players, format!("/tracks/{track}"), format!("give each player a track `{track}`"));
    }
    decks(scenario, faults);
    factions(&map, rules, faults);
    seating(rules, seats, faults);
    provinces(&map, rules, faults);
    intervention(&map, &rules.intervention, "/rules/intervention", faults);
    smaller_games(&map, rules, faults);
}

fn decks(scenario: &Scenario, faults: &mut Faults) {
    let cards = |deck: &str| scenario.decks.get(deck).into_iter().flat_map(|deck| &deck.cards).enumerate();
    for deck in [BATTLE_DECK, EVENT_DECK] {
        faults.require(scenario.decks.contains_key(deck), format!("/decks/{deck}"), format!("give a deck `{deck}`"));
    }
    for (index, card) in cards(BATTLE_DECK) {
        let is_known = yellow_value(&card.attributes).is_some() || Red::of(&card.id).is_some();
        let (least, most, red) = (VALUES.start(), VALUES.end(), listed(Red::ALL.map(Red::id)));
        let detail = format!("give a yellow card a `value` from {least} to {most}; a red card's id is one of {red}");
        faults.require(is_known, format!("/decks/{BATTLE_DECK}/cards/{index}"), detail);
    }
    for (index, tile) in cards(EVENT_DECK) {
        faults.require(
            Happening::of(&tile.attributes).is_some(),
            format!("/decks/{EVENT_DECK}/cards/{index}/attributes/event"),
            "give the tile an `event`: uprising, big_battle, naval_engagement or truce",
        );
    }
}

fn factions(map: &Map, rules: &Rules, faults: &mut Faults) {
    let (mut ids, mut taken) = (BTreeSet::new(), BTreeSet::new());
    for (index, faction) in rules.factions.iter().enumerate() {
        let at = format!("/rules/factions/{index}");
        faults.require(ids.insert(&faction.id), format!("{at}/id"), format!("`{}` is listed twice", faction.id));
        towns(map, &faction.towns, &format!("{at}/towns"), faults);
        for (place, town) in faction.towns.iter().enumerate() {
            let detail = format!("`{town}` is a start town already; give each town to one faction");
            faults.require(taken.insert(town), format!("{at}/towns/{place}"), detail);
        }
    }
}

fn seating(rules: &Rules, seats: &[SeatId], faults: &mut Faults) {
    let (played, players) = (rules.factions_for(seats.len()), seats.len());
    let detail = format!("{players} players need {players} factions in play, and there are {}", played.len());
    faults.require(played.len() >= players, "/rules/factions", detail);
    for seat in seats {
        let detail = format!("`{seat}` marks towns that no player holds; give that seat another id");
        faults.require(seat != FOREIGN && seat != CLOSED, "/rules/factions", detail);
        if let Some(index) = rules.factions.iter().position(|faction| faction.id == seat.as_str()) {
            let choices = listed(played.iter().map(|faction| &faction.id));
            let detail = format!("`{seat}` is not played with {players} players; name that seat for one of {choices}");
            faults.require(played.iter().any(|it| it.id == seat.as_str()), format!("/rules/factions/{index}"), detail);
        }
    }
}

fn provinces(map: &Map, rules: &Rules, faults: &mut Faults) {
    let known: BTreeSet<&Id> = map.areas().values().filter_map(|town| town.region.as_ref()).collect();
    for province in rules.prestige.provinces.keys() {
        let at = format!("/rules/prestige/provinces/{}", escape_pointer(province));
        faults.require_one_of(&at, "province", province, known.iter().copied());
    }
    for (index, smaller) in rules.smaller_games.iter().enumerate() {
        let at = format!("/rules/smaller_games/{index}/barred");
        faults.require_known(&at, "province", &smaller.barred, known.iter().copied());
    }
}

fn smaller_games(map: &Map, rules: &Rules, faults: &mut Faults) {
    let factions: Vec<&Id> = rules.factions.iter().map(|faction| &faction.id).collect();
    let mut sizes = BTreeSet::new();
    for (index, smaller) in rules.smaller_games.iter().enumerate() {
        let at = format!("/rules/smaller_games/{index}");
        let detail = format!("there is already a game for {} players", smaller.players);
        faults.require(sizes.insert(smaller.players), format!("{at}/players"), detail);
        faults.require_known(&format!("{at}/without"), "faction", &smaller.without, factions.iter().copied());
        towns(map, &smaller.closed, &format!("{at}/closed"), faults);
        smaller.intervention.iter().for_each(|table| intervention(map, table, &format!("{at}/intervention"), faults));
        let played = rules.factions_for(smaller.players as usize);
        for (place, town) in smaller.closed.iter().enumerate() {
            if let Some(faction) = played.iter().find(|faction| faction.towns.contains(town)) {
                let detail = format!("{} starts in `{town}`; leave the town open, or the faction out", faction.name);
                faults.add(format!("{at}/closed/{place}"), detail);
            }
        }
    }
}

fn intervention(map: &Map, table: &[AreaId], at: &str, faults: &mut Faults) {
    towns(map, table, at, faults);
    faults.require(table.len() <= MAX_INTERVENTIONS, at, format!("list at most {MAX_INTERVENTIONS} towns"));
}

fn towns(map: &Map, towns: &[AreaId], at: &str, faults: &mut Faults) {
    for (index, town) in towns.iter().enumerate() {
        if !map.contains(town) && !faults.is_full() {
            faults.add(format!("{at}/{index}"), no_such("town", town, map.ids()));
        }
    }
}
