use super::*;
use crate::GOLD;

fn begun(seats: &[&str]) -> TestGame {
    let mut game = TestGame::new(seats);
    game.set_up();
    game
}

fn towns_of(game: &TestGame, owner: &str) -> String {
    let towns = game.table().marks.keys().filter(|town| game.owner(town) == owner);
    towns.map(AreaId::as_str).collect::<Vec<_>>().join(" ")
}

/// JA-G1, JA-G11, JA-G16.
#[test]
fn six_factions_start_in_two_towns_each() {
    let game = begun(&["ann", "bo", "cy", "di", "ed", "flo"]);
    let starts = ["caen pampelune", "clermont paris", "bordeaux calais", "nantes rennes", "autun dijon", "gand reims"];
    assert_eq!(game.table().order.iter().map(|seat| towns_of(&game, seat)).collect::<Vec<_>>(), starts);
    assert_eq!((game.table().track(GOLD, "ann"), game.table().track(INFLUENCE, "ann")), (2, 6));
    assert_eq!(game.awaited().len(), 6);
    let (map, decks) = (&game.game.campaign().setting().map, &game.view("observer")["decks"]);
    assert_eq!((map.ids().count(), map.ids().map(|town| map.neighbours(town).len()).sum::<usize>()), (30, 2 * 42));
    assert_eq!((&decks["battle"]["remaining"], &decks["events"]["remaining"]), (&json!(74), &json!(12)));
}

/// JA-22.
#[test]
fn five_play_without_navarre() {
    let game = begun(&["ann", "bo", "cy", "di", "ed"]);
    assert_eq!([game.owner("paris"), game.owner("caen"), game.owner("pampelune")], ["ann", "nobody", "nobody"]);
    assert_eq!(towns_of(&game, CLOSED), "");
}

/// JA-23.
#[test]
fn four_play_without_navarre_and_brittany() {
    let game = begun(&["ann", "bo", "cy", "di"]);
    assert_eq!(towns_of(&game, CLOSED), "brest caen nantes pampelune pau rennes");
    assert_eq!(game.owner("gand"), "di");
}

/// JA-24.
#[test]
fn three_play_without_flanders_too() {
    let game = begun(&["ann", "bo", "france"]);
    assert_eq!(towns_of(&game, CLOSED), "brest bruges brussels caen gand nantes pampelune pau rennes");
    assert_eq!(
        game.view("observer")["game"]["factions"],
        json!({"france": "france", "ann": "england", "bo": "burgundy"})
    );
}

#[test]
fn every_fault_of_a_scenario_is_named_with_its_place() {
    let refusal = TestGame::try_with(&["navarre", "bo", "cy"], json!({}), |scenario| {
        scenario["tracks"].as_object_mut().unwrap().remove("gold");
        scenario["decks"]["battle"]["cards"][0]["attributes"]["value"] = 0.into();
        scenario["decks"]["events"]["cards"][3]["attributes"]["event"] = "plague".into();
        let rules = &mut scenario["rules"];
        rules["factions"][1]["towns"] = json!(["parsi", "calais"]);
        rules["prestige"]["provinces"] = json!({"Provence": 2});
        rules["intervention"][5] = "london".into();
        rules["smaller_games"][0]["without"] = json!(["spain"]);
        rules["smaller_games"][1]["closed"] = json!(["dijon"]);
    });
    let refusal = refusal.err().unwrap();
    let places: Vec<&str> = refusal.faults.iter().map(|fault| fault.pointer.trim_start_matches("/scenario")).collect();
    let expected = [
        "/tracks/gold",
        "/decks/battle/cards/0",
        "/decks/events/cards/3/attributes/event",
        "/rules/factions/1/towns/0",
        "/rules/factions/2/towns/1",
        "/rules/factions/0",
        "/rules/prestige/provinces/Provence",
        "/rules/intervention/5",
        "/rules/smaller_games/0/without/0",
        "/rules/smaller_games/1/closed/0",
    ];
    assert_eq!(places, expected);
}

#[test]
fn no_seat_may_pass_for_the_foreigners() {
    let refusal = TestGame::try_with(&["foreign", "bo", "cy"], json!({}), |_| {}).err().unwrap();
    assert!(refusal.detail.contains("give that seat another id"), "{refusal}");
}
