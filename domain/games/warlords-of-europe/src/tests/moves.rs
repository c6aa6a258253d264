//! Attack moves, reserve moves and the end of a turn.

use super::*;

fn ready(options: Value) -> TestGame {
    let mut game = game_reading(options);
    game.holding("red", "A1", "1 Wl, 1 Kn, 3 Sp").holding("red", "A3", "2 Sw").begin(Phase::Attacks);
    game
}

#[test]
fn we_x2_we_8_units_on_foot_attack_one_link_away() {
    let mut game = ready(json!({}));
    game.forbids("WE-8", "red", attack("1 Sp", "A1-A3-A5"));
    game.forbids("WE-8", "red", attack("1 Sp, 1 Kn", "A1-A3-A5"));
    game.forbids("WE-8", "red", attack("1 Sp", "A1-A3"));
    game.forbids("WE-8", "red", attack("1 Sp", "A1-D5"));
    game.when("red", attack("1 Sp", "A1-A2"));
    game.has("red", "A2", "1 Sp");
    assert_eq!(game.owner("A2"), None);
}

#[test]
fn we_x2_we_9_knights_ride_two_links_and_stop_in_the_first_fief_that_is_not_friendly() {
    let mut game = ready(json!({}));
    game.forbids("WE-9", "red", attack("1 Kn", "A1-A4-B2"));
    game.forbids("WE-9", "red", attack("1 Kn", "A1-A3-A5-M1"));
    assert_eq!(game.when("red", attack("1 Kn", "A1-A5")).one("attacked")["march"]["via"], json!(["A3"]));
    game.has("red", "A5", "1 Kn");
}

#[test]
fn we_x2_we_10_a_warlord_carries_and_collects() {
    let mut game = ready(json!({}));
    game.forbids("WE-10", "red", with(attack("1 Kn", "A1-A3-A5"), "collect", units("1 Sw")));
    game.when("red", with(attack("1 Wl, 2 Sp", "A1-A3-A5"), "collect", units("1 Sw")));
    game.has("red", "A5", "1 Wl, 2 Sp, 1 Sw");
    game.has("red", "A1", "1 Kn, 1 Sp");
    game.has("red", "A3", "1 Sw");
}

#[test]
fn we_g5_a_unit_moves_once_and_reserves_keep_to_friendly_fiefs() {
    let mut game = ready(json!({}));
    game.forbids("WE-G5", "red", attack("4 Sp", "A1-A2"));
    game.forbids("WE-G5", "red", reserve("1 Sp", "A1-A2"));
    game.forbids("WE-G5", "red", reserve("1 Kn", "A1-A2-A3"));
    game.when("red", reserve("1 Sp", "A1-A3"));
    game.forbids("WE-33", "red", reserve("1 Sp", "A3-A1"));
    game.when("red", reserve("1 Sw", "A3-A1"));
}

#[test]
fn we_6_we_33_reserves_follow_the_battles_and_may_enter_a_conquest() {
    let mut game = ready(json!({}));
    game.forbids("WE-6", "blue", attack("1 Sp", "B1-B2"));
    game.when("red", attack("1 Sw", "A3-A5"));
    game.forbids("WE-6", "red", reserve("1 Sp", "A1-A3"));
    game.dice([5, 1]).fights();
    game.forbids("WE-6", "red", attack("1 Sp", "A1-A2"));
    game.forbids("WE-33", "red", reserve("1 Sw", "A5-A3"));
    game.when("red", reserve("1 Kn", "A1-A3-A5"));
    game.has("red", "A5", "1 Sw, 1 Kn");
}

#[test]
fn reserve_move_is_as_far_as_an_attack_or_unlimited() {
    let far = |reading| {
        let mut game = ready(json!({"reserve_move": reading}));
        game.owning("red", "A5 M1");
        game
    };
    far("normal").forbids("WE-8", "red", reserve("1 Sp", "A1-M1"));
    let mut game = far("unlimited");
    game.forbids("WE-8", "red", attack("1 Sp", "A1-M2"));
    game.when("red", reserve("1 Sp", "A1-M1"));
    game.has("red", "M1", "2 Sp");
}

#[test]
fn we_11_a_fief_may_stand_empty_until_the_turn_ends() {
    let mut game = ready(json!({}));
    game.when("red", reserve("2 Sw", "A3-A1"));
    assert_eq!(game.owner("A3"), Some("red"));
    game.when("red", reserve("1 Sp", "A1-A3"));
    game.when("red", order("end_turn"));
    assert_eq!(game.owner("A3"), Some("red"));
}

fn crowded(mut game: TestGame, arriving: &str) -> TestGame {
    game.holding("red", "A4", "14 Sp").holding("red", "A3", arriving).begin(Phase::Attacks);
    game.when("red", reserve(arriving, "A3-A4"));
    game.when("red", order("end_turn"));
    game
}

#[test]
fn we_x9_we_11_we_34_we_g13_a_mountain_holds_fifteen_unless_it_has_a_castle() {
    let open = crowded(game(), "2 Sp, 1 Kn");
    open.has("red", "A4", "14 Sp, 1 Kn");
    assert_eq!(open.owner("A3"), None);

    let mut walled = game();
    walled.built("red", "A4", Castle::Unfinished);
    crowded(walled, "2 Sp, 1 Kn").has("red", "A4", "16 Sp, 1 Kn");
}

#[test]
fn warlord_is_soldier_decides_whether_he_crowds_a_mountain_and_he_is_never_the_one_removed() {
    for (reading, left) in [(true, "14 Sp, 1 Wl"), (false, "15 Sp, 1 Wl")] {
        let mut game = game_reading(json!({"warlord_is_soldier": reading}));
        game.standing("red", json!({"casualties": ["warlord"]}));
        crowded(game, "1 Sp, 1 Wl").has("red", "A4", left);
    }
}

#[test]
fn we_12_we_35_battles_left_unordered_follow_by_fief_and_any_conquests_earn_one_card() {
    let mut game = ready(json!({}));
    game.when("red", attack("1 Sw", "A3-A5"));
    game.when("red", attack("1 Kn", "A1-A4"));
    let turn = game.dice([4, 1, 5, 1]).cards(["sap"]).when("red", order("end_turn"));
    assert_eq!(dice_of(&turn), ["1d8>=4", "1d12>=7", "1d8>=5", "1d8>=7"]);
    assert_eq!((game.owner("A4"), game.owner("A5"), game.hand("red")), (Some("red"), Some("red"), vec!["sap"]));
    game.awaits("blue", "attacks");
}

#[test]
fn all_but_moves_whoever_has_not_moved_and_leaves_the_cheapest() {
    let all_but =
        |to: &str, garrison| json!({"type": "attack", "from": "A1", "to": to, "units": {}, "all_but": garrison});
    let mut game = ready(json!({}));
    game.forbids("WE-8", "red", all_but("A2", json!(5)));
    game.forbids("WE-G5", "red", all_but("A2", json!(units("1 Ar"))));
    game.forbids("WE-8", "red", with(all_but("A2", json!(1)), "units", units("1 Kn")));
    game.when("red", all_but("A2", json!(units("1 Kn, 2 Sp"))));
    game.has("red", "A2", "1 Wl, 1 Sp");
    game.when("red", all_but("A4", json!(1)));
    game.has("red", "A4", "1 Kn, 1 Sp");
    game.has("red", "A1", "1 Sp");
}
