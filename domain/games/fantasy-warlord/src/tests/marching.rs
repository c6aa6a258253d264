//! Bids, marches and the wilderness.

use super::*;

fn bid(number: u32) -> Value {
    json!({"type": "bid", "number": number})
}

fn army(troops: &str) -> TestGame {
    let mut game = realm();
    game.troops("ann", "0307", troops).summer();
    game
}

/// FW-23, FW-24 and FW-25.
#[test]
fn fw_e5_bids_set_the_order_and_the_price_of_each_leaders_move() {
    let mut game = realm_of(&[("ann", 1), ("bo", 2), ("cy", 3), ("di", 4)], json!({}));
    game.troops("bo", "0301", "hero, hero").troops("di", "0701", "hero").treasury("bo", 10).summer().step(Step::Bids);
    game.forbids("FW-24", "ann", bid(7));
    [("ann", 4), ("bo", 6), ("cy", 4)].iter().for_each(|(seat, number)| _ = game.when(seat, bid(*number)));
    assert_eq!(game.view("di")["game"]["this_season"]["bids"]["bo"], 1, "the new bids are still sealed");
    game.dice([2, 5]).when("di", bid(0));
    assert_eq!(json!(game.table().order), json!(["bo", "cy", "ann", "di"]));
    game.forbids("FW-23", "ann", done());
    game.forbids("FW-25", "bo", json!({"type": "march", "leaders": ["hero-1", "hero-2"], "path": ["0401"]}));
    game.when("bo", march("hero-1", &["0401"]));
    game.forbids("FW-25", "bo", march("hero-2", &["0201"]));
    ["bo", "cy", "ann"].iter().for_each(|seat| _ = game.when(seat, done()));
    game.forbids("FW-24", "di", march("hero-3", &["0801"]));
    assert_eq!((game.money("bo"), game.money("ann")), (4, 100));
}

#[test]
fn fw_24_many_dice_allow_any_bid_and_ties_are_rolled_until_broken() {
    let mut game = realm_of(&[("ann", 1), ("bo", 2)], json!({"bid_range": "many_dice"}));
    game.summer().step(Step::Bids).when("ann", bid(20));
    game.dice([3, 3, 1, 2]).when("bo", bid(20));
    assert_eq!(game.awaited(), ["bo"]);
}

#[test]
fn fw_3_a_path_follows_adjacent_hexes() {
    let mut game = army("hero");
    game.land(&["0406", "0506"], "clear").forbids("FW-3", "ann", march("hero-1", &["0406", "0505"]));
    game.when("ann", march("hero-1", &["0406", "0506"]));
    assert_eq!(game.place_of("hero-1"), Some("0506"));
}

#[test]
fn fw_5_a_homeland_is_one_step_from_the_eastern_edge_and_closed_to_others() {
    let mut game = realm_of(&[("ann", 6), ("bo", 7)], json!({}));
    game.troops("ann", "homeland-6", "hero, 5 HI")
        .troops("ann", "1101", "hero")
        .troops("bo", "homeland-7", "hero")
        .summer();
    game.forbids("FW-5", "ann", march("hero-2", &["homeland-7"]));
    game.when("ann", march("hero-1", &["1107"]));
    assert_eq!(game.force("ann", "1107"), "5 HI");
}

#[test]
fn fw_26_stands_move_once_and_only_with_a_leader() {
    let mut game = army("hero, 10 MI");
    game.troops("ann", "0407", "hero, 1 LC");
    game.forbids("FW-26", "ann", json!({"type": "march", "leaders": [], "path": ["0407"]}));
    game.when("ann", json!({"type": "march", "leaders": ["hero-1"], "path": ["0407"], "stands": {"MI": 6}}));
    game.forbids("FW-26", "ann", march("hero-1", &["0507"]));
    game.forbids(
        "FW-26",
        "ann",
        json!({"type": "march", "leaders": ["hero-2"], "path": ["0507"], "stands": {"MI": 1}}),
    );
    game.when("ann", march("hero-2", &["0507"]));
    assert_eq!(["0307", "0407", "0507"].map(|hex| game.force("ann", hex)), ["4 MI", "6 MI", "1 LC"]);
}

/// FW-27.
#[test]
fn fw_e6_road_speed_needs_a_road_all_the_way() {
    let mut game = army("hero, 10 MI, 2 HI");
    game.city("0507", 1, Some("ann")).forbids("FW-27", "ann", march("hero-1", &["0407", "0507"]));
    game.land(&["0407"], "clear road").when("ann", march("hero-1", &["0407", "0507"]));
    assert_eq!(game.force("ann", "0507"), "10 MI and 2 HI");
}

#[test]
fn fw_28_each_type_has_its_speeds() {
    let path = ["0306", "0305", "0304", "0303", "0403", "0503"];
    let speeds = [("LI", 3, 3), ("MI", 2, 3), ("BW", 2, 3), ("HI", 1, 2), ("LC", 5, 5), ("HC", 3, 3)];
    for (kind, off_road, on_road) in speeds {
        for (ground, speed) in [("clear", off_road), ("clear road", on_road)] {
            let mut game = army(&format!("hero, 1 {kind}"));
            game.land(&path, ground).forbids("FW-27", "ann", march("hero-1", &path[..=speed]));
            game.when("ann", march("hero-1", &path[..speed]));
        }
    }
}

#[test]
fn fw_29_rough_ground_ends_a_move_unless_a_road_leads_through() {
    let grounds = ["forest", "swamp", "pass", "mountain mine", "forest road", "pass road", "mountain mine road"];
    for ground in grounds {
        let mut game = army("hero");
        game.land(&["0306"], ground).land(&["0305"], "clear").when("ann", march("hero-1", &["0306", "0305"]));
        assert_eq!(game.place_of("hero-1"), Some(if ground.ends_with("road") { "0305" } else { "0306" }), "{ground}");
        assert_eq!(game.holder("0306").is_some(), ground == "mountain mine", "a mine is taken by stopping in it");
    }
}

/// FW-29: a forest or a swamp allows at most one hex a turn, and units move normally along roads in a forest.
#[test]
fn fw_29_cavalry_leaves_a_forest_or_a_swamp_by_one_hex() {
    let starting_in = |ground: &str, beyond: &str, readings: Value| {
        let mut game = realm_of(&[("ann", 1), ("bo", 2)], readings);
        game.land(&["0306"], ground).land(&["0305", "0304"], beyond).troops("ann", "0306", "hero, 4 LC").summer();
        game
    };
    let gallop = march("hero-1", &["0305", "0304"]);
    for ground in ["forest", "swamp", "forest road"] {
        let mut game = starting_in(ground, "clear", json!({}));
        game.forbids("FW-29", "ann", gallop.clone());
        game.when("ann", march("hero-1", &["0305"]));
        assert_eq!(game.force("ann", "0305"), "4 LC");
    }
    let by_road = starting_in("forest road", "clear road", json!({}));
    for mut game in [by_road, starting_in("forest", "clear", json!({"forest_move": "entry_only"}))] {
        game.when("ann", gallop.clone());
        assert_eq!(game.force("ann", "0304"), "4 LC");
    }
}

#[test]
fn fw_30_a_foreign_city_castle_or_force_ends_a_move() {
    let mut game = army("hero, hero");
    game.troops("ann", "0607", "hero").troops("bo", "0207", "hero");
    game.when("ann", march("hero-1", &["0407", "0507", "0607"]));
    assert_eq!((game.place_of("hero-1"), game.holder("0507")), (Some("0507"), Some("ann")));
    game.when("ann", march("hero-3", &["0707", "0807"]));
    assert_eq!((game.place_of("hero-3"), game.holder("0707")), (Some("0707"), None));
    let outcome = game.when("ann", march("hero-2", &["0207", "0107"]));
    assert_eq!((&outcome.one("battle_began")["attacker"]["owner"], game.holder("0107")), (&json!("ann"), None));
}

/// FW-35.
#[test]
fn fw_e7_a_march_reveals_hexes_until_one_stops_it() {
    let mut game = army("hero, 6 LC");
    game.wilds(&["6C", "9D"]).dice([1, 3]).when("ann", march("hero-1", &["0306", "0305", "0304"]));
    assert_eq!(["0306", "0305", "0304"].map(|hex| game.terrain(hex)), [Some("clear"), Some("forest"), None]);
    assert_eq!(game.force("ann", "0305"), "2 LC");
}

#[test]
fn fw_35_each_card_has_its_terrain_and_effect() {
    let rows = [("A", "mountain"), ("K", "clear"), ("Q", "clear"), ("J", "forest"), ("10", "swamp"), ("8", "clear")];
    let more = [("7", "forest"), ("5", "clear"), ("4", "impassable"), ("3", "pass"), ("2", "clear")];
    for (rank, terrain) in rows.into_iter().chain(more) {
        let mut game = army("hero, 10 MI");
        let dice = vec![2; 3 * usize::from(rank == "8") + 6 * usize::from(rank == "7")];
        game.wilds(&[&format!("{rank}H")]).dice(dice).when("ann", march("hero-1", &["0306"]));
        assert_eq!((game.terrain("0306"), game.buildings("0306")), (Some(terrain), u32::from(rank == "Q")));
        assert_eq!((game.has("0306", "mine"), game.has("0306", "rich_soil")), (rank == "A", rank == "K"));
        assert_eq!(game.force("ann", "0306"), if rank == "8" { "4 MI" } else { "10 MI" });
        assert_eq!(game.money("ann"), if rank == "7" { 111 } else { 99 });
    }
}

#[test]
fn fw_35_impassable_mountains_are_left_the_way_they_were_entered() {
    let mut game = army("hero");
    game.wilds(&["4C"]).when("ann", march("hero-1", &["0306", "0305"]));
    game.summer().forbids("FW-35", "ann", march("hero-1", &["0305"]));
    game.when("ann", march("hero-1", &["0307", "0407"]));
    assert_eq!(game.place_of("hero-1"), Some("0407"));
}

/// FW-35, FW-36 and FW-90.
#[test]
fn fw_e8_a_joker_adds_ruins_where_a_hero_quests_once_a_season() {
    let (mut game, quest) = (army("hero"), json!({"type": "quest", "hero": "hero-1"}));
    game.forbids("FW-36", "ann", quest.clone());
    game.wilds(&["joker", "QS"]).dice([2]).when("ann", march("hero-1", &["0306"]));
    assert!(game.has("0306", "ruins") && game.terrain("0306") == Some("clear"));
    assert_eq!((game.holder("0306"), game.buildings("0306")), (Some("ann"), 1));
    assert_eq!(game.piece("hero", "0306").unwrap().number("prowess"), 3);
    game.forbids("FW-36", "ann", quest.clone());
    game.summer().dice([6]).when("ann", quest);
    game.forbids("FW-36", "ann", json!({"type": "quest", "hero": "wizard-1"}));
}

#[test]
fn fw_35_fw_36_a_second_joker_adds_nothing_and_a_wizard_does_not_quest() {
    let mut game = army("wizard");
    game.wilds(&["joker", "joker", "JS"]).when("ann", march("wizard-1", &["0306"]));
    assert!(game.has("0306", "ruins") && game.terrain("0306") == Some("forest"));
}
