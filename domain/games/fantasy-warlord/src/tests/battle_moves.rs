//! Deployment and movement on the battlefield.

use super::*;

/// An enemy that is out of the way.
const FAR: &str = "1 HI 0116";

fn go(unit: u32, path: &[&str]) -> Value {
    json!({"type": "move", "unit": unit, "path": path})
}

fn go_facing(unit: u32, path: &[&str], face: &str) -> Value {
    json!({"type": "move", "unit": unit, "path": path, "face": face})
}

fn deploy(stands: u32, code: &str, hex: &str, stance: &str) -> Value {
    let (skirmish, shieldwall) = (stance == "skirmish", stance == "wall");
    json!({"type": "deploy", "code": code, "stands": stands, "hex": hex, "skirmish": skirmish, "shieldwall": shieldwall})
}

fn next_turn(game: &mut TestGame) {
    ["ann", "bo"].iter().for_each(|seat| _ = game.when(seat, done()));
}

/// Ann attacks Bo's 9 MI, and both are asked to deploy.
fn deploying(troops: &str, readings: Value) -> TestGame {
    let mut game = realm_of(&[("ann", 1), ("bo", 2)], readings);
    game.troops("ann", "0307", troops).troops("bo", FIELD_HEX, "9 MI");
    ["ann", "bo"].iter().for_each(|seat| _ = game.standing(seat, json!({"battle": "manual"})));
    game.summer().when("ann", march("hero-1", &[FIELD_HEX]));
    game
}

#[test]
fn fw_59_fw_60_deployments_are_sealed_units_in_a_sides_own_rows() {
    let mut game = deploying("hero, 14 MI, 2 VK", json!({}));
    game.forbids("FW-59", "ann", deploy(4, "MI", "1204", ""));
    game.forbids("FW-59", "ann", deploy(4, "MI", "2503", ""));
    game.forbids("FW-59", "bo", deploy(4, "MI", "1213", ""));
    game.forbids("FW-60", "ann", deploy(13, "MI", "0103", ""));
    game.when("ann", deploy(12, "MI", "0103", ""));
    game.forbids("FW-60", "ann", deploy(2, "MI", "0103", ""));
    game.forbids("FW-60", "ann", deploy(3, "MI", "0203", ""));
    game.when("ann", done());
    assert!(!game.view("bo").to_string().contains("0103"));
    game.when("bo", done());
    assert_eq!(game.units("ann"), ["12 MI 0103", "2 MI 1203", "2 VK 1303", "hero-1 1201"]);
    assert_eq!(game.units("bo"), ["8 MI 1214", "1 MI 1314"]);
}

#[test]
fn fw_56_fw_57_fw_75_roles_and_stances_need_their_tactics() {
    let mut game = deploying("hero, 9 LI, 20 MI, 20 HI, 1 LC, 1 HC", json!({}));
    let roles = [
        ("FW-56", "skirmishing", deploy(1, "LI", "0103", "skirmish")),
        ("FW-56", "slingers", deploy(1, "SL", "0203", "")),
        ("FW-56", "composite_bows", deploy(1, "HA", "0303", "")),
        ("FW-56", "longbow", deploy(1, "LB", "0403", "")),
        ("FW-57", "lances", deploy(1, "KN", "0503", "")),
        ("FW-57", "pikes", deploy(1, "PK", "0603", "")),
        ("FW-75", "shieldwall", deploy(8, "HI", "0703", "wall")),
    ];
    for (rule, tactic, order) in roles {
        game.forbids(rule, "ann", order.clone());
        game.knows("ann", tactic).when("ann", order);
    }
    game.forbids("FW-56", "ann", deploy(1, "MI", "0803", "skirmish"));
    game.forbids("FW-75", "ann", deploy(7, "MI", "0803", "wall"));
    game.forbids("FW-75", "ann", deploy(8, "PK", "0803", "wall"));
}

#[test]
fn fw_28_longbowmen_come_from_heavy_infantry_or_from_bowmen() {
    for (reading, units) in [("heavy", ["2 BW 1203", "3 LB 1303"]), ("bowmen", ["3 HI 1203", "2 LB 1303"])] {
        let mut game = deploying("hero, 2 BW, 3 HI", json!({"longbow_base": reading}));
        next_turn(game.knows("ann", "longbow"));
        assert_eq!(game.units("ann")[..2], units);
    }
}

#[test]
fn fw_61_the_sides_take_turns_and_a_unit_moves_once() {
    let mut game = field(&["4 LC 1203"], &[FAR]);
    game.forbids("FW-61", "bo", go(1, &["0115"]));
    game.when("ann", go(1, &["1204"]));
    game.forbids("FW-61", "ann", go(1, &["1205"]));
    next_turn(&mut game);
    game.when("ann", go(1, &["1205"]));
    assert_eq!(game.battle().turn, 2);
}

#[test]
fn fw_62_contact_ends_a_move_and_holds_both_units() {
    let mut game = field(&["1 LC 1206"], &["4 HI 1209"]);
    game.forbids("FW-62", "ann", go(1, &["1207", "1208", "1308"]));
    game.when("ann", go(1, &["1207", "1208"]));
    game.dice([1]).when("ann", done());
    game.forbids("FW-62", "bo", go(1, &["1309"]));
}

/// FW-63 and FW-64.
#[test]
fn fw_e19_close_order_steps_forward_or_sidesteps_at_half_speed() {
    let mut game = field(&["8 MI 1203", "8 HI 0503"], &[FAR]);
    game.forbids("FW-63", "ann", go(1, &["1303", "1304"]));
    game.forbids("FW-64", "ann", go(1, &["1202"]));
    game.forbids("FW-63", "ann", go(1, &["1304"]));
    game.forbids("FW-63", "ann", go(2, &["0603", "0604"]));
    [go(1, &["1303"]), go(2, &["0603"])].into_iter().for_each(|order| _ = game.when("ann", order));
    assert_eq!(game.units("ann"), ["8 MI 1303", "8 HI 0603"]);
}

#[test]
fn fw_64_a_unit_turned_to_the_rear_runs_until_it_has_fled_and_survives() {
    let mut game = field(&["8 MI 1204"], &["1 HI 0116"]);
    game.when("ann", go_facing(1, &[], "south"));
    assert_eq!(game.units("ann"), ["8 MI 1202"]);
    next_turn(&mut game);
    game.forbids("FW-64", "ann", go_facing(1, &[], "north"));
    assert_eq!(game.when("ann", done()).one("battle_ended")["ending"], "cleared");
    assert_eq!(game.force("ann", "0307"), "8 MI");
}

#[test]
fn fw_64_leaders_and_horse_archers_step_back_freely() {
    let mut game = field(&["1 hero 0505", "4 HA 0705", "1 wizard 0905"], &[FAR]);
    (1..).zip(["0504", "0704", "0904"]).for_each(|(unit, hex)| _ = game.when("ann", go(unit, &[hex])));
    assert!(game.battle().units.iter().all(|unit| !unit.stance.fleeing));
}

#[test]
fn fw_65_a_flank_turn_needs_its_tactic_and_an_enemy_in_the_row() {
    let mut game = field(&["4 HC 0808"], &["4 MI 1209"]);
    let wheel = go_facing(1, &["0809", "0909", "1009"], "east");
    game.forbids("FW-65", "ann", wheel.clone());
    game.knows("ann", "flank_turn").forbids("FW-65", "ann", go_facing(1, &["0908"], "east"));
    game.when("ann", wheel);
    next_turn(&mut game);
    game.forbids("FW-65", "ann", go(1, &["1010"]));
    game.when("ann", go_facing(1, &["1010"], "north"));
    assert_eq!(game.units("ann"), ["4 HC 1010"]);
}

#[test]
fn fw_66_skirmishers_go_anywhere_but_the_front_of_close_order() {
    let mut game = field(&["4 LI 1207 skirmish", "4 LI 0505 skirmish"], &["4 MI 1209"]);
    game.forbids("FW-66", "ann", go(1, &["1208"]));
    game.when("ann", go_facing(1, &["1308", "1309"], "west"));
    game.when("ann", go_facing(2, &["0504", "0403", "0303"], "south"));
    assert!(!game.battle().units[1].stance.fleeing);
    game.dice([5, 6, 1, 1]).when("ann", done());
    assert_eq!(game.units("bo"), ["2 MI 1209"]);
}

/// FW-66: skirmishers may never attack close-order troops frontally.
#[test]
fn fw_66_skirmishers_who_are_caught_do_not_attack_the_front_of_close_order() {
    let mut game = field(&["4 LI 1208 skirmish"], &["4 MI 1209"]);
    game.when("ann", done());
    assert_eq!(game.units("bo"), ["4 MI 1209"]);
    assert!(game.told("bo")[0].contains("unit 1 is skirmishing, and never attacks the front of close-order troops"));

    // Light infantry is in open order, and is killed on 4 to 6.
    let mut game = field(&["4 LI 1208 skirmish"], &["4 LI 1209"]);
    game.dice([4, 3, 1, 1]).when("ann", done());
    assert_eq!(game.units("bo"), ["3 LI 1209"]);

    let mut game = realm_of(&[("ann", 1), ("bo", 2)], json!({"caught_skirmishers": "fight"}));
    game.stage(&["4 LI 1208 skirmish"], &["4 MI 1209"]).dice([5, 4, 1, 1]).when("ann", done());
    assert_eq!(game.units("bo"), ["3 MI 1209"]);
}

#[test]
fn fw_67_skirmishers_evade_past_friends_once_in_a_turn() {
    let mut game = field(&["4 HC 1207", "4 LC 1312"], &["4 LI 1209 skirmish", "1 HI 1210"]);
    game.when("ann", go(1, &["1208"]));
    assert_eq!(game.units("bo")[0], "4 LI 1212");
    game.knows("ann", "flank_turn").when("ann", go_facing(2, &[], "west"));
    assert_eq!(game.units("bo")[0], "4 LI 1212");

    let mut game = field(&["4 HC 1207"], &["4 LI 1209 skirmish"]);
    game.standing("bo", json!({"evade": false})).when("ann", go(1, &["1208"]));
    assert_eq!(game.units("bo"), ["4 LI 1209"]);
}

#[test]
fn fw_68_light_troops_pass_through_friends_who_stay_still() {
    let mut game = field(&["4 LI 0502", "8 MI 0503 wall", "4 LI 0702", "4 MI 0703", "4 HC 0902", "4 MI 0903"], &[FAR]);
    game.forbids("FW-63", "ann", go(1, &["0503"]));
    game.when("ann", go(1, &["0503", "0504"]));
    assert!(game.battle().units[1].stance.shieldwall);
    game.forbids("FW-68", "ann", go(2, &["0403"]));
    game.when("ann", go(4, &["0704"]));
    game.forbids("FW-68", "ann", go(3, &["0703", "0704", "0705"]));
    game.forbids("FW-68", "ann", go(5, &["0903", "0904"]));
}

#[test]
fn fw_68_fw_75_fw_77_walls_and_stakes_end_when_they_move_or_close_order_crosses() {
    let mut game = field(&["4 HC 0502", "8 MI 0503 wall", "8 MI 0703 wall", "8 LB 0903"], &[FAR]);
    [go(1, &["0503", "0504"]), go(3, &["0704"]), go(4, &["0904"])].into_iter().for_each(|it| _ = game.when("ann", it));
    assert!(game.battle().units.iter().all(|unit| !unit.stance.shieldwall && !unit.stance.stakes));
}

#[test]
fn g_4_hold_stops_a_unit_for_one_turn_and_works_once() {
    let (mut game, hold) =
        (field(&["1 wizard 1205 hold"], &["4 MI 1213"]), json!({"type": "cast", "spell": "hold", "target": 1}));
    game.when("ann", hold.clone());
    game.when("ann", done());
    game.forbids("G-4", "bo", go(1, &["1212"]));
    game.when("bo", done());
    game.forbids("G-4", "ann", hold);
    game.when("ann", done());
    game.when("bo", go(1, &["1212"]));
}

#[test]
fn fw_64_fw_68_nobody_passes_through_a_friend_who_has_yet_to_flee() {
    let mut game = field(&["8 MI 1210", "4 LI 1207"], &["1 HI 0116"]);
    game.when("ann", go_facing(1, &[], "south"));
    next_turn(&mut game);
    game.forbids("FW-68", "ann", go(2, &["1208", "1209"]));
}

#[test]
fn a_done_that_was_written_before_the_battle_began_does_not_give_up_the_deployment() {
    let game = deploying("hero, 4 MI", json!({})).game;
    let (now, seat) = (game.campaign(), &game.campaign().awaiting()[0]);
    let is_held = |since: u64| {
        let (before, rules) = (now.at(since, game.history()).unwrap(), &now.setup().rulebook.rules);
        rules.overtaken(before.unfiltered_game(), now.unfiltered_game(), seat, &json!({"type": "done"})).is_some()
    };
    assert_eq!([now.seq() - 1, now.seq()].map(is_held), [true, false]);
}
