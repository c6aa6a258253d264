//! The starter scenario, and those that an owner of the game brings.

use super::*;

#[test]
fn we_g2_the_starter_has_twenty_four_fiefs_and_thirty_six_links() {
    let game = game();
    let map = &game.game.campaign().setting().map;
    let links: usize = map.ids().map(|fief| map.neighbours(fief).len()).sum();
    assert_eq!((map.ids().count(), links / 2), (24, 36));
    assert_eq!(map.neighbours("D4"), ["A2", "D1", "D3"]);
    assert_eq!(map.neighbours("M1"), ["A5", "M2", "M4"]);
}

#[test]
fn every_fault_of_a_scenario_is_reported_with_its_place() {
    let faulty = TestGame::try_with(&SEATS, json!({}), |it| {
        it["map"]["areas"]["A1"]["terrain"] = "forrest".into();
        it["map"]["areas"]["M1"].as_object_mut().unwrap().remove("region");
        it["rules"]["start"] =
            json!({"kingdoms": ["Britain", "Z"], "short_names": {"P": "Polland"}, "army": {"spearman": 5}});
        it["rules"]["units"]["knight"]["hits_on"] = 9.into();
        it["decks"]["conquest"]["cards"][0]["attributes"]["effect"] = "serge".into();
        it["decks"]["merchant"]["cards"][0]["attributes"]["gold"] = "lots".into();
        it["decks"].as_object_mut().unwrap().remove("pope");
        it["tracks"] = json!({});
    });
    let refusal = faulty.err().unwrap();
    let mut places: Vec<&str> = refusal.faults.iter().map(|fault| &fault.pointer["/scenario".len()..]).collect();
    places.sort();
    let expected = [
        "/decks/conquest/cards/0/attributes/effect",
        "/decks/merchant/cards/0/attributes/gold",
        "/decks/pope",
        "/map/areas/A1/terrain",
        "/map/areas/M1/region",
        "/rules/start/army",
        "/rules/start/kingdoms",
        "/rules/start/kingdoms/1",
        "/rules/start/short_names/P",
        "/rules/units/knight/hits_on",
        "/tracks/gold",
    ];
    assert_eq!(places, expected);
}

#[test]
fn prices_hit_numbers_and_cards_come_from_the_scenario() {
    let mut game = seated(TestGame::with(&SEATS, json!({}), |it| {
        it["rules"]["units"]["spearman"] = json!({"hits_on": 3, "price": 7});
        let timber = json!({"id": "timber", "attributes": {"effect": "taxation", "gold": 9, "per": "forest"}});
        it["decks"]["merchant"]["cards"] = json!([timber]);
    }));
    game.dealt("red", "timber").begin(Phase::Income).when("red", json!({"type": "tax", "cards": ["timber"]}));
    game.when("red", muster(&[("2 Sp", "A1")]));
    assert_eq!(game.gold("red"), 9 + 8 - 14);
    assert_eq!(dice_of(&game.attacking("1 Sp", "A1-A3").dice([3, 1]).fights())[0], "1d8>=3");
}
