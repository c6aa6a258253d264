//! Finds what would keep a scenario from being played.

use ledger_engine::prelude::*;
use ledger_engine::schema::escape_pointer;

use super::battle::Odds;
use super::board::{BAY, is_land};
use crate::model::*;

const MAX_PRICE: u32 = 1_000_000;
const MAX_HEXES: u32 = 2_500;

pub(crate) fn scenario(scenario: &Scenario, rules: &Rules, seats: &[SeatId], faults: &mut Faults) {
    let map = Map::new(&scenario.map);
    check_grid(&map, faults);
    check_places(&map, rules, faults);
    check_table(scenario, faults);
    check_prices(rules, faults);
    check_combat("melee", &rules.battle.melee, 11, faults);
    check_combat("missile", &rules.battle.missile, 5, faults);
    let slots = rules.homes.len() + rules.homelands.len();
    let detail = format!("there are {slots} homes and homelands for {} players; add more", seats.len());
    faults.require(seats.len() <= slots, "/rules/homes", detail);
    for (rank, find) in &rules.wilderness {
        let pointer = format!("/rules/wilderness/{}/terrain", escape_pointer(rank));
        faults.require(find.terrain != Terrain::Unknown, pointer, "a card must make its hex known; give a terrain");
    }
    let SiegeTable { besiegers_suffer_up_to: low, garrison_suffers_from: middle, falls_from: high, .. } = rules.siege;
    let detail = "the results must rise: `besiegers_suffer_up_to`, then `garrison_suffers_from`, then `falls_from`";
    faults.require(low < middle && middle <= high, "/rules/siege", detail);
}

fn check_grid(map: &Map, faults: &mut Faults) {
    let Some(grid) = map.grid() else { return faults.add("/map/hexes", "the mainland is a hex grid; give one") };
    let detail = "the mainland's hexes lie in columns, with row 1 in the south; shift columns and set `from_south`";
    faults.require(!grid.is_pointed() && grid.from_south, "/map/hexes", detail);
    let detail = format!("the mainland has at most {MAX_HEXES} hexes");
    faults.require(grid.columns * grid.rows <= MAX_HEXES, "/map/hexes", detail);
    let detail = format!("a hex's terrain is one of {}, or `{BAY}` for a bay", Terrain::NAMES.join(", "));
    let is_known = |terrain: &Option<Id>| terrain.as_ref().is_none_or(|name| Terrain::named(name).is_some());
    faults.require(is_known(&grid.terrain), "/map/hexes/terrain", &*detail);
    for (id, area) in map.areas().iter().filter(|(id, area)| is_land(map, id) && area.terrain != grid.terrain) {
        faults.require(is_known(&area.terrain), format!("/map/areas/{}/terrain", escape_pointer(id)), &*detail);
    }
}

fn check_places(map: &Map, rules: &Rules, faults: &mut Faults) {
    let lists = [
        ("homes", &rules.homes, true, 1..=5),
        ("eastern_edge", &rules.eastern_edge, true, 1..=1000),
        ("homelands", &rules.homelands, false, 0..=3),
        ("seas", &rules.seas, false, 0..=20),
    ];
    for (field, places, are_hexes, lengths) in lists {
        for (index, place) in places.iter().enumerate() {
            let pointer = format!("/rules/{field}/{index}");
            faults.keep(&pointer, map.area(place));
            let detail = if are_hexes { "give a land hex of the grid" } else { "give an area that is not a hex" };
            faults.require(if are_hexes { is_land(map, place) } else { map.hex(place).is_none() }, &*pointer, detail);
            let is_repeated = places[..index].contains(place) || field == "seas" && rules.homelands.contains(place);
            faults.require(!is_repeated, pointer, format!("`{place}` is listed twice; keep one"));
        }
        let detail = format!("list from {} to {} places", lengths.start(), lengths.end());
        faults.require(lengths.contains(&places.len()), format!("/rules/{field}"), detail);
    }
    for (index, homeland) in rules.homelands.iter().enumerate() {
        let by_sea = index == 2;
        let leads_out = |next: &AreaId| if by_sea { rules.seas.contains(next) } else { is_land(map, next) };
        let detail = format!("link `{homeland}` to {}", if by_sea { "a sea" } else { "a hex" });
        faults.require(map.neighbours(homeland).iter().any(leads_out), format!("/rules/homelands/{index}"), detail);
    }
    for (hex, buildings) in &rules.cities {
        let pointer = format!("/rules/cities/{}", escape_pointer(hex));
        faults.require(is_land(map, hex), &*pointer, "give a land hex of the grid");
        faults.require((1..=8).contains(buildings), pointer, "a city has from 1 to 8 buildings");
    }
}

fn check_table(scenario: &Scenario, faults: &mut Faults) {
    for deck in [EVENTS, WILDERNESS] {
        let cards = scenario.cards_of(&deck.into());
        let is_sound = !cards.is_empty() && cards.iter().all(|card| card.attributes.contains_key("rank"));
        let detail = format!("give a deck `{deck}` of playing cards: a `preset`, or cards with a `rank` and a `suit`");
        faults.require(is_sound, format!("/decks/{deck}"), detail);
    }
    for (name, shared) in [(MONEY, false), (QUEST_POOL, true)] {
        let track = scenario.tracks.get(name);
        let is_sound = track.is_some_and(|track| track.shared == shared && track.min == Some(0));
        let detail = format!("give a track `{name}` with `min = 0` and `shared = {shared}`");
        faults.require(is_sound, format!("/tracks/{name}"), detail);
    }
}

fn check_prices(rules: &Rules, faults: &mut Faults) {
    let mut are_sound = true;
    for item in Item::ALL {
        let is_priced = rules.prices.get(&item).is_some_and(|price| (1..=MAX_PRICE).contains(price));
        let detail = format!("give a price from 1 to {MAX_PRICE}");
        faults.require(is_priced, format!("/rules/prices/{}", word(item)), detail);
        are_sound &= is_priced;
        let (is_kept, pointer) = (item.kind().is_some(), format!("/rules/maintenance/{}", word(item)));
        match rules.maintenance.get(&item) {
            Some(cost) if !is_kept => faults.require(*cost == 0, pointer, "only stands and ships cost maintenance"),
            cost => {
                let is_sound = cost.map_or(!is_kept, |cost| *cost <= MAX_PRICE);
                faults.require(is_sound, pointer, format!("give a cost from 0 to {MAX_PRICE}"));
            }
        }
    }
    let start = &rules.start;
    let is_affordable = |force: &Force| !are_sound || rules.points(force) <= start.points.into();
    for (field, force) in [("force", &start.force), ("seaborne_force", &start.seaborne_force)] {
        let pointer = format!("/rules/start/{field}");
        faults.require(force.count(Kind::is_viking) == 0, &*pointer, "Vikings come only by their card");
        faults.require(is_affordable(force), pointer, format!("this costs more than the {} `points`", start.points));
    }
    let detail = "ships belong in `seaborne_force`, since an eastern homeland has no harbour";
    faults.require(start.force.ships() == 0, "/rules/start/force", detail);
    let is_basic = start.tactic.is_none_or(|tactic| tactic.needs().is_empty());
    faults.require(is_basic, "/rules/start/tactic", "give a tactic that needs no other");
}

fn check_combat(name: &str, table: &[Vec<String>], rows: usize, faults: &mut Faults) {
    faults.require(table.len() == rows, format!("/rules/battle/{name}"), format!("the {name} table has {rows} rows"));
    for (row, cells) in table.iter().enumerate() {
        faults.require(cells.len() == 10, format!("/rules/battle/{name}/{row}"), "a row has 10 cells");
        for (column, cell) in cells.iter().enumerate() {
            let detail = "write a cell as `4-6`, `6`, `6*`, `6**`, `6#` or `1-6/2`";
            faults.require(Odds::parse(cell).is_some(), format!("/rules/battle/{name}/{row}/{column}"), detail);
        }
    }
}
