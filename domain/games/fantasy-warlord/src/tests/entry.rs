//! Entering, leaving, the calendar and the end of the game.

use super::*;

const EIGHT: [&str; 8] = ["ann", "bo", "cy", "di", "ed", "flo", "gus", "hal"];

fn opened(seats: &[&str]) -> TestGame {
    let mut game = TestGame::new(seats);
    game.set_up();
    game
}

fn winter_of(game: &mut TestGame, year: u32) {
    game.arrange(|turn| turn.emit_own(Event::SeasonBegan { year, season: Season::Winter })).step(Step::Entries);
}

fn add_seat(game: &mut TestGame, seat: &str) {
    game.any_chance().when("moderator", json!({"type": "add_seat", "player": seat}));
}

#[test]
fn fw_2_fw_5_fw_6_each_slot_starts_at_its_home_or_homeland() {
    let mut game = opened(&EIGHT);
    EIGHT.iter().for_each(|seat| _ = game.when(seat, json!({"type": "enter"})));
    for (seat, home) in EIGHT.iter().zip(["0307", "0301", "0707", "0701", "0104", "homeland-6", "homeland-7"]) {
        assert_eq!(game.force(seat, home), "10 LI, 20 MI, 10 BW, 5 HI, 5 LC and 4 HC");
        assert_eq!(game.money(seat), 100);
    }
    assert_eq!(game.force("hal", "homeland-8"), "10 LI, 20 MI, 5 HI, 4 HC and 4 ships");
    assert_eq!((game.place_of("hero-1"), game.holder("0307"), game.buildings("0307")), (Some("0307"), Some("ann"), 2));
    assert_eq!((game.holder("0507"), game.buildings("0507")), (None, 1));
    assert_eq!(json!(game.state().players["ann"].tactics), json!(["siege_engines"]));
}

#[test]
fn fw_1_fw_6_a_chosen_force_is_worth_at_most_250_points() {
    let mut game = opened(&["ann", "bo"]);
    game.forbids("FW-6", "ann", json!({"type": "enter", "force": {"HC": 23, "ship": 1, "LI": 1}}));
    game.forbids("FW-6", "ann", json!({"type": "enter", "force": {"VK": 1}}));
    game.forbids("FW-6", "ann", json!({"type": "enter", "slot": 6, "force": {"ship": 1}}));
    game.forbids("FW-6", "ann", json!({"type": "enter", "spells": ["ward"]}));
    game.forbids("FW-7", "ann", json!({"type": "enter", "slot": 2}));
    game.when("ann", json!({"type": "enter", "force": {"HC": 23, "ship": 1}, "spells": ["ward", "hold"]}));
    assert_eq!((game.force("ann", "0307"), game.money("ann")), ("23 HC and 1 ship".into(), 100));
    let wizard = game.piece("wizard", "0307").unwrap();
    assert!(wizard.is("ward") && wizard.is("hold") && !wizard.is("mist") && game.piece("hero", "0307").is_none());
}

#[test]
fn fw_7_a_late_seat_enters_only_in_winter_and_only_off_board() {
    let mut game = realm();
    game.summer();
    add_seat(&mut game, "cy");
    game.forbids("FW-7", "cy", json!({"type": "enter"}));
    game.forbids("FW-7", "cy", json!({"type": "bid", "number": 1}));
    winter_of(&mut game, 2);
    assert_eq!(game.awaited(), ["ann", "bo", "cy"]);
    game.forbids("FW-7", "cy", json!({"type": "enter", "slot": 3}));
    game.when("cy", json!({"type": "enter", "slot": 7}));
    assert_eq!(game.place_of("hero-1"), Some("homeland-7"));
}

/// FW-7: as slots open up, new players may enter into them during winter.
#[test]
fn fw_7_a_ninth_person_enters_when_a_slot_has_opened() {
    let mut game = opened(&EIGHT);
    EIGHT.iter().for_each(|seat| _ = game.when(seat, json!({"type": "enter"})));
    let add = |seat: &str| json!({"type": "add_seat", "player": seat});
    assert_eq!(game.refused("moderator", add("ivy")).code, "too_many_players");
    game.when("gus", json!({"type": "leave"}));
    add_seat(&mut game, "ivy");
    assert_eq!(game.refused("moderator", add("jo")).code, "too_many_players");
    winter_of(&mut game, 2);
    game.when("ivy", json!({"type": "enter"}));
    assert_eq!((game.slots()["ivy"], game.slots().len()), (7, 8));
}

#[test]
fn fw_7_a_winter_admits_two_from_the_east_and_one_by_sea() {
    let mut game = realm();
    winter_of(&mut game, 2);
    add_seat(&mut game, "cy");
    for slot in [6, 6, 8] {
        game.when("cy", json!({"type": "enter", "slot": slot}));
        game.when("cy", json!({"type": "leave"}));
    }
    game.forbids("FW-7", "cy", json!({"type": "enter"}));
    winter_of(&mut game, 3);
    game.when("cy", json!({"type": "enter"}));
    assert_eq!(game.slots()["cy"], 6);
}

#[test]
fn fw_8_a_restart_keeps_nothing() {
    let mut game = realm();
    game.troops("ann", "0307", "hero, 3 HC").knows("ann", "pikes").treasury("ann", 30).summer();
    game.forbids("FW-8", "ann", json!({"type": "restart"}));
    winter_of(&mut game, 2);
    game.when("ann", json!({"type": "restart", "force": {"LI": 1}}));
    assert_eq!((game.slots()["ann"], game.money("ann"), game.holder("0307")), (6, 100, None));
    assert_eq!((game.force("ann", "0307"), game.force("ann", "homeland-6")), ("nothing".into(), "1 LI".into()));
    assert_eq!(json!(game.state().players["ann"].tactics), json!(["siege_engines"]));
}

#[test]
fn fw_8_a_restart_is_refused_when_no_slot_would_be_open() {
    let mut game = realm_of(&[("ann", 1), ("bo", 6), ("cy", 7), ("di", 8)], json!({"vacant_home": "castle_only"}));
    game.troops("bo", "homeland-6", "hero").troops("cy", "homeland-7", "hero").troops("di", "homeland-8", "hero");
    winter_of(&mut game, 2);
    game.forbids("FW-8", "ann", json!({"type": "restart"}));
    assert_eq!(game.holder("0307"), Some("ann"));
}

/// FW-9, FW-10 and both values of `vacant_home`.
#[test]
fn fw_e24_a_leavers_home_goes_to_the_off_board_player() {
    for (reading, slot, troops_at) in [("promote", 2, "0301"), ("castle_only", 7, "homeland-7")] {
        let mut game = realm_of(&[("ann", 1), ("bo", 2), ("cy", 7)], json!({"vacant_home": reading}));
        game.treasury("bo", 80).city("0501", 1, Some("bo")).troops("bo", "0501", "hero, 3 MI");
        game.troops("cy", "homeland-7", "5 LC").when("bo", json!({"type": "leave"}));
        assert_eq!((game.table().track("quest-pool", ""), game.money("bo")), (80, 0));
        assert_eq!((game.holder("0501"), game.holder("0301"), game.place_of("hero-1")), (None, Some("cy"), None));
        assert_eq!((game.slots()["cy"], game.force("cy", troops_at)), (slot, "5 LC".into()));
    }
}

#[test]
fn fw_10_the_heir_is_the_longest_in_play_and_with_none_the_home_turns_neutral() {
    let mut game = realm_of(&[("ann", 1), ("bo", 2), ("cy", 8), ("di", 6)], json!({}));
    game.troops("cy", "homeland-8", "hero").troops("di", "homeland-6", "hero").when("ann", json!({"type": "leave"}));
    assert_eq!(game.holder("0307"), Some("cy"));
    game.when("di", json!({"type": "leave"}));
    game.when("bo", json!({"type": "leave"}));
    assert_eq!(game.holder("0301"), None);
}

#[test]
fn g_9_a_player_with_nothing_left_is_out() {
    let mut game = realm();
    game.summer().when("moderator", json!({"type": "claim", "area": "0301"}));
    assert_eq!((game.slots().len(), game.table().track("quest-pool", "")), (1, 100));
}

#[test]
fn fw_12_fw_13_fw_23_time_outs_carry_a_whole_year_by_the_defaults() {
    let mut game = TestGame::with(&["ann", "bo"], json!({"waits": "by_step"}), |_| {});
    game.set_up();
    game.standing("bo", json!({"bid": 2}));
    let mut steps = Vec::new();
    game.cards(["events-KC", "events-6H"]);
    while game.state().year == 1 {
        steps.push(format!("{} {}", game.table().phase.clone().unwrap(), game.awaited().join("+")));
        game.when("moderator", json!({"type": "time_out"}));
    }
    let season = |name| ["ann+bo", "bo", "ann"].map(|who| format!("{name} {who}"));
    let seasons = ["spring", "early_summer", "late_summer", "fall"].map(season).concat();
    assert_eq!(steps, [vec!["winter ann+bo".to_owned(); 3], seasons].concat());
    assert_eq!(json!(game.state().players["ann"].tactics), json!(["skirmishing", "siege_engines"]));
    assert!(game.piece("castle", "0301").unwrap().is("strengthened"));
    // $100, with $150 for the castle and $50 for two buildings, less $72 of maintenance.
    assert_eq!(game.money("ann"), 228);
    game.forbids("FW-13", "ann", march("hero-1", &["0407"]));
}

fn end_fall(game: &mut TestGame, year: u32) -> Value {
    game.arrange(|turn| turn.emit_own(Event::SeasonBegan { year, season: Season::Fall })).step(Step::Raids);
    json!(game.table().winners)
}

#[test]
fn g_10_the_best_score_wins_and_then_the_larger_treasury() {
    assert_eq!(end_fall(&mut realm(), 4), json!(null));
    assert_eq!(end_fall(&mut realm(), 5), json!(["ann", "bo"]));
    assert_eq!(end_fall(realm().treasury("bo", 101), 5), json!(["bo"]));
    let mut game = realm();
    game.land(&["0305"], "mountain mine").arrange(|turn| turn.claim(&"0305".into(), Some(&"ann".into())));
    assert_eq!(end_fall(game.city("0501", 2, Some("bo")).treasury("bo", 500), 5), json!(["ann"]));
}

#[test]
fn g_10_four_home_castles_win_at_once() {
    let mut game = realm();
    game.city("0707", 1, Some("bo")).city("0701", 1, Some("bo"));
    assert_eq!(end_fall(&mut game, 1), json!(null));
    assert_eq!(end_fall(game.city("0104", 1, Some("bo")), 2), json!(["bo"]));
}

#[test]
fn fw_7_fw_8_a_restart_in_the_first_winter_does_not_shut_a_seat_out_of_its_slot() {
    let mut game = TestGame::new(&["a", "b", "c", "d", "e", "sixth", "seventh"]);
    game.set_up();
    game.when("sixth", json!({"type": "enter"}));
    game.when("sixth", json!({"type": "restart"}));
    game.when("seventh", json!({"type": "enter"}));
    assert_eq!(game.slots()["seventh"], 7);
}
