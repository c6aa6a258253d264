//! What a replacement scenario may and may not be.

use super::*;

#[test]
fn every_fault_is_reported_with_its_place() {
    let faults = [
        ("/rules/homes/0", json!("north")),
        ("/rules/seas/1", json!("0101")),
        ("/rules/eastern_edge", json!([])),
        ("/rules/cities/0307", json!(0)),
        ("/rules/prices/MI", json!(0)),
        ("/rules/start/tactic", json!("slingers")),
        ("/rules/wilderness/J/terrain", json!("unknown")),
        ("/rules/battle/melee/2/3", json!("7-6")),
        ("/rules/battle/missile/0", json!(["6"])),
        ("/map/areas/0101/terrain", json!("lava")),
        ("/tracks/money", json!({"start": 0})),
        ("/decks/events", json!({"cards": [{"id": "comet"}]})),
    ];
    let spoil =
        |scenario: &mut Value| faults.iter().for_each(|(at, value)| *scenario.pointer_mut(at).unwrap() = value.clone());
    let rejection = TestGame::try_with(&["ann", "bo"], json!({}), spoil).err().unwrap();
    for (at, _) in &faults {
        assert!(rejection.faults.iter().any(|fault| fault.pointer == format!("/scenario{at}")), "{at}: {rejection:#?}");
    }
}

#[test]
fn prices_and_homes_are_data() {
    let mut game = TestGame::with(&["ann", "bo"], json!({}), |scenario| {
        (scenario["rules"]["prices"]["HC"], scenario["rules"]["homes"]) = (json!(5), json!(["0507"]));
    });
    game.set_up();
    game.when("ann", json!({"type": "enter", "force": {"HC": 50}}));
    game.when("bo", json!({"type": "enter"}));
    assert_eq!((game.force("ann", "0507"), game.slots()["bo"]), ("50 HC".into(), 6));
}

#[test]
fn a_bay_is_entered_neither_on_foot_nor_by_ship_and_holds_no_city() {
    let with_bay = |scenario: &mut Value| {
        straight_coast(scenario);
        scenario["map"]["areas"]["0407"]["terrain"] = "sea".into();
    };
    let mut game = TestGame::with(&["ann", "bo"], json!({}), with_bay);
    game.set_up();
    ["ann", "bo"].iter().for_each(|seat| _ = game.when(seat, json!({"type": "enter"})));
    game.troops("ann", "0307", "5 ship").summer();
    assert_eq!(game.refused("ann", march("hero-1", &["0407"])).code, "not_land");
    let landing = json!({"type": "sail", "leaders": ["hero-1"], "land": "0407", "stands": {"MI": 1}});
    assert_eq!(game.refused("ann", landing).code, "not_land");

    let refusal = TestGame::try_with(&["ann", "bo"], json!({}), |scenario| {
        with_bay(scenario);
        scenario["rules"]["cities"]["0407"] = 1.into();
    });
    assert_eq!(refusal.err().unwrap().pointer.as_deref(), Some("/scenario/rules/cities/0407"));
}
