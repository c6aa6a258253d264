//! Voyages, storms and harbours.

use super::*;

fn fleet(season: Season) -> TestGame {
    let mut game = realm();
    game.troops("ann", "0307", "hero, 25 MI, 3 ship").season(season);
    game
}

fn sail(mut order: Value) -> Value {
    (order["type"], order["leaders"]) = (json!("sail"), json!(["hero-1"]));
    order
}

#[test]
fn fw_31_a_fleet_loads_crosses_two_seas_and_unloads() {
    let mut game = fleet(Season::LateSummer);
    game.forbids("FW-31", "ann", sail(json!({"seas": ["west"]})));
    game.forbids("FW-31", "ann", sail(json!({"seas": ["north", "south"]})));
    game.forbids("FW-31", "ann", sail(json!({"seas": ["north", "west", "south", "west"]})));
    game.forbids("FW-31", "ann", sail(json!({"seas": ["north"], "land": "0501"})));
    game.forbids("FW-31", "ann", sail(json!({"land": "0505"})));
    game.forbids("G-7", "ann", sail(json!({"land": "0501", "ships": 2})));
    game.when("ann", sail(json!({"land": "0501"})));
    assert_eq!((game.force("ann", "0501"), game.holder("0501")), ("25 MI and 3 ships".into(), Some("ann")));
    game.forbids("FW-26", "ann", march("hero-1", &["0601"]));
}

/// FW-32 and FW-33.
#[test]
fn fw_e9_ships_that_ride_out_a_storm_sink_on_four_to_six() {
    let mut game = fleet(Season::Fall);
    game.standing("ann", json!({"storm": "ride"})).dice([4, 1, 4, 3]).when("ann", sail(json!({"seas": ["north"]})));
    assert_eq!(game.force("ann", "north"), "20 MI and 2 ships");
}

#[test]
fn fw_32_each_sea_is_rolled_for_once_in_a_season() {
    let mut game = fleet(Season::Spring);
    game.troops("ann", "0307", "hero, 1 ship")
        .dice([4, 4])
        .when("ann", sail(json!({"seas": ["north", "west"], "ships": 3})));
    game.when("ann", json!({"type": "sail", "leaders": ["hero-2"], "seas": ["north"]}));
    assert_eq!(game.force("ann", "west"), "25 MI and 3 ships");
    // In the fall the fleets are at sea already, so the weather follows the bids: north, then west.
    game.season(Season::Fall).step(Step::Bids).dice([3, 4, 1, 1, 1]).close();
    assert_eq!([game.force("ann", "north"), game.force("ann", "0102")], ["1 ship", "25 MI and 3 ships"]);
}

#[test]
fn fw_33_beaching_sinks_on_a_six_and_ends_the_move() {
    let mut game = fleet(Season::Spring);
    game.standing("ann", json!({"beach": "0607"})).dice([5, 5, 6, 4]).when("ann", sail(json!({"land": "0501"})));
    assert_eq!(game.force("ann", "0607"), "20 MI and 2 ships");
    game.forbids("FW-26", "ann", march("hero-1", &["0507"]));
}

#[test]
fn fw_33_leaders_drown_with_the_last_ship() {
    let mut game = fleet(Season::Spring);
    game.dice([6, 6, 6, 6]).when("ann", sail(json!({"land": "0507"})));
    assert_eq!(game.table().pieces_of("ann").count(), 0);
}

#[test]
fn fw_34_unguarded_ships_are_destroyed_without_a_battle() {
    let mut game = realm();
    game.troops("ann", "0201", "hero").troops("ann", "0307", "hero").troops("bo", "0407", "2 ship");
    game.troops("bo", "0301", "1 ship").summer().when("ann", march("hero-2", &["0407"]));
    game.when("ann", march("hero-1", &["0301"]));
    assert_eq!([game.force("bo", "0407"), game.force("bo", "0301")], ["nothing", "1 ship"]);
}

/// FW-14: all ships must be in harbour during the winter.
#[test]
fn fw_14_a_fleet_that_ends_fall_at_sea_is_lost_and_its_player_is_warned() {
    let mut game = realm();
    game.troops("ann", "north", "hero, 5 MI, 1 ship").troops("ann", "0307", "2 ship").season(Season::Fall);
    assert!(game.report("ann").contains("a fleet that is still at sea is lost"));
    game.close();
    assert_eq!([game.force("ann", "north"), game.force("ann", "0307")], ["nothing", "2 ships"]);
    assert_eq!(game.place_of("hero-1"), None);
}

/// Ann's hero has 3 ships and 5 HI at home, and 20 MI wait at 0107 with a second hero.
fn ferry(readings: Value, season: Season) -> TestGame {
    let mut game = realm_of(&[("ann", 1), ("bo", 2)], readings);
    game.troops("ann", "0307", "hero, 5 HI, 3 ship").troops("ann", "0107", "hero, 20 MI").season(season);
    game
}

/// FW-31: ships move two sea areas, and have two actions, loading and unloading troops.
#[test]
fn fw_31_a_fleet_fetches_troops_and_lands_them_in_one_season() {
    let order = json!({"type": "sail", "leaders": ["hero-1", "hero-2"], "fetch": "0107", "land": "0501"});
    let mut game = ferry(json!({}), Season::LateSummer);
    game.when("ann", order.clone());
    assert_eq!(["0501", "0107", "0307"].map(|hex| game.force("ann", hex)), ["20 MI and 3 ships", "nothing", "5 HI"]);
    assert_eq!((game.place_of("hero-2"), game.money("ann")), (Some("0501"), 100 - 2));
    ferry(json!({"ship_actions": "one_voyage"}), Season::LateSummer).forbids("FW-31", "ann", order);
}

#[test]
fn fw_31_two_loadings_leave_no_action_for_a_landing() {
    let mut game = ferry(json!({}), Season::LateSummer);
    game.forbids("FW-31", "ann", sail(json!({"stands": {"HI": 5}, "fetch": "0107", "land": "0501"})));
    game.forbids("G-7", "ann", sail(json!({"fetch": "0107", "ships": 2})));
    game.forbids("FW-31", "ann", sail(json!({"fetch": "0607"})));
    game.troops("ann", "0501", "1 LI").forbids("FW-31", "ann", sail(json!({"fetch": "0501", "land": "0607"})));
    let typed = ("sail hero-1 fetching 15 MI from 0107", sail(json!({"fetch": "0107", "cargo": {"MI": 15}})));
    game.reads("ann", std::slice::from_ref(&typed));
    game.when("ann", typed.1);
    assert_eq!([game.force("ann", "north"), game.force("ann", "0107")], ["15 MI, 5 HI and 3 ships", "5 MI"]);
}

#[test]
fn fw_31_those_for_whom_a_storm_has_left_no_room_stay_ashore() {
    let mut game = ferry(json!({}), Season::Fall);
    game.standing("ann", json!({"storm": "ride"})).dice([4, 4, 6, 3]);
    game.when("ann", sail(json!({"fetch": "0107", "land": "0507"})));
    assert_eq!([game.force("ann", "0507"), game.force("ann", "0107")], ["10 MI and 1 ship", "10 MI"]);
}

/// FW-33: each vessel may ride out the storm, and sinks on 4 to 6, or beach, and sinks on 6.
#[test]
fn fw_33_each_vessel_rides_or_beaches_when_its_player_is_asked() {
    let mut game = fleet(Season::Fall);
    game.standing("ann", json!({"storm": "ask"})).dice([4]).when("ann", sail(json!({"land": "0507"})));
    game.forbids("FW-33", "ann", done());
    let face =
        |plan: Value| json!({"type": "face_storm", "ride": plan[0], "beach": plan[1], "stands": {"MI": plan[2]}});
    for wrong in [json!([4, "0607", 0]), json!([2, "0507", 5]), json!([2, "0607", 4]), json!([2, "0607", 11])] {
        game.forbids("FW-33", "ann", face(wrong));
    }
    game.forbids("FW-33", "bo", face(json!([2, "0607", 10])));
    game.reads("ann", &[("face storm ride 2 beach 0607 stands 10 MI", face(json!([2, "0607", 10])))]);
    game.dice([4, 3, 5]).when("ann", face(json!([2, "0607", 10])));
    assert_eq!([game.force("ann", "0507"), game.force("ann", "0607")], ["10 MI and 1 ship", "10 MI and 1 ship"]);
    assert_eq!((game.place_of("hero-1"), game.awaited()), (Some("0507"), vec!["ann"]));
}

#[test]
fn fw_33_a_standing_order_divides_the_fleet_and_answers_when_time_runs_out() {
    let mut game = realm();
    game.troops("bo", "south", "hero, 25 MI, 3 ship").season(Season::Fall);
    game.standing("bo", json!({"storm": "ask", "riders": 1, "beach": "0601"})).step(Step::Bids).dice([4]).close();
    assert_eq!(game.awaited(), ["bo"]);
    game.dice([3, 5, 5]).when("moderator", json!({"type": "time_out"}));
    assert_eq!([game.force("bo", "south"), game.force("bo", "0601")], ["5 MI and 1 ship", "20 MI and 2 ships"]);
    assert_eq!(game.awaited(), ["ann"]);
}

#[test]
fn fw_14_ships_on_a_beach_are_lost_and_under_one_reading_those_at_sea_make_for_harbour() {
    let mut game = realm_of(&[("ann", 1), ("bo", 2), ("cy", 8)], json!({"winter_at_sea": "returns"}));
    game.city("0107", 1, Some("ann")).troops("ann", "north", "5 MI, 1 ship").troops("ann", "0407", "5 MI, 1 ship");
    game.troops("bo", "north", "hero, 5 MI, 1 ship").troops("cy", "west", "5 MI, 1 ship");
    game.season(Season::Fall).close();
    assert_eq!([game.force("ann", "0107"), game.force("ann", "0407")], ["5 MI and 1 ship", "5 MI"]);
    assert_eq!((game.table().pieces_of("bo").count(), game.force("cy", "homeland-8")), (0, "5 MI and 1 ship".into()));
}

#[test]
fn fw_83_a_beaten_landing_goes_back_to_sea() {
    let mut game = realm();
    game.troops("ann", "0307", "hero, 1 ship").troops("bo", "0607", "5 HI").summer();
    game.when("ann", sail(json!({"land": "0607"})));
    assert_eq!((game.place_of("hero-1"), game.force("ann", "north")), (Some("north"), "1 ship".into()));
}

/// G-7 and FW-4. Those who were in the hex already go back with the landing, and one ship carries ten.
#[test]
fn fw_83_a_beaten_landing_drowns_what_its_ships_cannot_carry() {
    for (first, left) in [("LI", "2 LI, 8 MI and 1 ship"), ("MI", "6 LI, 4 MI and 1 ship")] {
        let mut game = realm();
        game.troops("ann", "0307", "hero, 8 MI, 1 ship").troops("ann", "0301", "6 LI").troops("bo", "0301", "1 HI");
        game.summer().standing("bo", json!({"castle": "fight"}));
        game.standing("ann", json!({"battle": "manual", "loss_order": [first]}));
        game.when("ann", sail(json!({"land": "0301"})));
        game.when("ann", done());
        game.when("ann", json!({"type": "retreat"}));
        assert_eq!([game.force("ann", "south"), game.force("ann", "0301")], [left, "nothing"]);
    }
}

#[test]
fn fw_34_unguarded_ships_are_destroyed_in_passing() {
    let mut game = realm();
    game.troops("ann", "0307", "hero").troops("bo", "0407", "2 ship").summer();
    game.when("ann", march("hero-1", &["0407", "0507"]));
    assert_eq!((game.force("bo", "0407"), game.place_of("hero-1")), ("nothing".into(), Some("0507")));
}
