use super::*;

#[test]
fn sh_g7_a_path_is_of_adjacent_hexes_and_no_longer_than_the_move() {
    let mut game = game();
    game.has(H, &["peasants C5"]);
    game.forbids("SH-G7", H, march("peasants-1", &["E5"]));
    game.forbids("SH-G7", H, march("peasants-1", &["D5", "E5", "F5"]));
    game.forbids("SH-G7", H, march("peasants-1", &[]));
    let moved = game.when(H, march("peasants-1", &["D5", "E5"]));
    assert_eq!(*moved.one("moved"), json!({"type": "moved", "piece": "peasants-1", "from": "C5", "to": "E5"}));
}

#[test]
fn sh_g5_a_unit_moves_once_and_only_for_its_owner() {
    let mut game = game();
    game.has(H, &["knights C5"]).has(D, &["miners J5"]);
    game.forbids("SH-G5", H, march("miners-1", &["I5"]));
    game.when(H, march("knights-1", &["D5"]));
    game.forbids("SH-G5", H, march("knights-1", &["E5"]));
}

#[test]
fn sh_g7_enemy_units_block_and_buildings_do_not() {
    let mut game = game();
    game.has(H, &["knights C5"]).has(D, &["miners D5", "farm C4"]);
    game.forbids("SH-G7", H, march("knights-1", &["D5", "E5"]));
    game.when(H, march("knights-1", &["C4", "D4", "E5"]));
}

#[test]
fn sh_g6_a_full_hex_may_be_crossed_but_not_joined() {
    let mut game = game();
    game.has(H, &["knights C5", "peasants D5", "peasants D5", "peasants D5"]);
    game.forbids("SH-G6", H, march("knights-1", &["D5"]));
    game.when(H, march("knights-1", &["D5", "E5"]));
}

/// SH-2: terrain is in the map, and no tile stands for it.
#[test]
fn sh_g3_forest_ends_a_move_and_a_lake_cannot_be_entered() {
    let mut game = game_with(json!({}), |scenario| {
        scenario["map"]["areas"] = json!({"D5": {"terrain": "forest"}, "C4": {"terrain": "lake"}});
    });
    assert!(game.at("D5").is_empty());
    game.has(H, &["knights C5", "knights D5"]);
    game.forbids("SH-G3", H, march("knights-1", &["C4"]));
    game.forbids("SH-G3", H, march("knights-1", &["D5", "E5"]));
    game.when(H, march("knights-1", &["D5"]));
    game.when(H, march("knights-2", &["E5", "F5"]));
}

#[test]
fn a_destination_is_enough_and_the_way_goes_round_what_blocks() {
    let mut game = game();
    game.has(H, &["knights C5", "peasants C5"]).terrain("D5", "lake").terrain("C4", "forest");
    let refusal = game.refused(H, json!({"type": "move", "unit": "peasants-1", "to": "E5"}));
    assert!(refusal.rule.as_deref() == Some("SH-G7") && refusal.detail.contains("it can reach A4, A5, "), "{refusal}");
    let moved = game.when(H, json!({"type": "move", "unit": "Knights 1", "to": "e5"}));
    assert_eq!(moved.one("marched")["path"], json!(["C6", "D6", "E5"]));
}

#[test]
fn a_hex_names_a_unit_that_stands_there_alone() {
    let mut game = game();
    game.has(H, &["knights C5", "peasants C5"]);
    assert_eq!(
        game.refused(H, march("C5", &["D5"])).detail,
        "`C5` could be several units; say which: knights-1 at C5, peasants-1 at C5"
    );
    game.when(H, march("knights-1", &["D5"]));
    assert_eq!(game.when(H, march("c5", &["C4"])).one("moved")["piece"], "peasants-1");
}

#[test]
fn sh_1_sh_5_a_building_is_no_unit_and_never_moves() {
    assert_eq!(game().refused(H, march("farm-1", &["A4"])).code, "unknown_unit");
}

#[test]
fn a_moderators_secret_piece_neither_blocks_nor_shows() {
    let mut game = game();
    game.has(H, &["peasants C5"]);
    let ambush = json!({"type": "place", "piece": "x", "kind": "miners", "owner": D, "at": "D5", "secret": true});
    game.when("moderator", ambush);
    assert_eq!(game.refused(H, attack("peasants-1", "D5")).code, "unknown_unit");
    game.when(H, march("peasants-1", &["D5"]));
}
