use super::*;

fn winners(game: &TestGame) -> Value {
    game.view("observer")["winners"].clone()
}

/// SH-G1, SH-G2.
#[test]
fn sh_g14_two_valleys() {
    let mut game = TestGame::new(&[H, D]);
    game.set_up();
    assert_eq!(game.at("B5"), ["peasants", "peasants", "stronghold"]);
    assert_eq!(game.at("L5"), ["miners", "miners", "stronghold"]);
    assert_eq!(["A5", "B4", "M5", "K6"].map(|hex| game.at(hex).concat()), ["farm"; 4]);
    assert_eq!((game.table().pieces.len(), game.rp(H), game.rp(D)), (10, 5 + 2, 5 + 5));
    assert_eq!(game.view(D)["game"]["races"], json!({H: "human", D: "dwarf"}));
    game.forbids("SH-G1", D, end());
    game.forbids("SH-G1", D, march("miners-1", &["K5"]));
    game.forbids("SH-G1", D, recruit("miners", "L5"));
}

/// SH-6, SH-18, SH-22.
#[test]
fn sh_e1_farms_and_marketplaces_yield() {
    let mut game = game();
    game.holds(H, 1).has_many(H, "farm", 4).has_many(H, "marketplace", 2).has_many(H, "armory", 1);
    let begun = game.turn_of(D).when(D, end());
    assert_eq!((game.rp(H), &begun.one("adjusted")["label"]), (8, &json!("income from farm ×5, marketplace ×2")));
}

fn sh_e14(rebuild: &str) -> TestGame {
    let mut game = reading(json!({"stronghold_rebuild": rebuild}));
    game.has(H, &["spearmen L5"]).has(D, &["miners J5"]).holds(D, 7).when(H, destroy("spearmen-1"));
    game
}

/// SH-24, SH-G12.
#[test]
fn sh_e14_a_lost_stronghold_must_be_rebuilt_at_once() {
    let mut game = sh_e14("allowed");
    game.when(H, end());
    assert_eq!(game.rp(D), 8);
    game.when(D, build("miners-1", "stronghold"));
    game.when(D, end());
    assert_eq!((game.at("J5")[1].as_str(), game.rp(D), game.table().has_ended()), ("stronghold", 0, false));

    let mut game = sh_e14("allowed");
    game.when(H, end());
    game.when(D, end());
    assert_eq!((winners(&game), game.at("J5"), game.at("M5")), (json!([H]), vec![], vec!["farm".into()]));
}

#[test]
fn sh_e14_where_rebuilding_is_forbidden_the_loss_ends_the_game() {
    assert_eq!(winners(&sh_e14("forbidden")), json!([H]));
    let mut game = reading(json!({"stronghold_rebuild": "forbidden"}));
    game.holds(H, 8).has(H, &["peasants C5"]).when("moderator", remove("stronghold-1"));
    game.forbids("SH-24", H, build("peasants-1", "stronghold"));
}

#[test]
fn sh_g12_play_goes_on_without_a_player_who_is_out() {
    let mut game = TestGame::with(&[H, D, "third"], json!({"stronghold_rebuild": "forbidden"}), |_| {});
    game.set_up();
    game.when(H, destroy("peasants-1"));
    game.forbids("SH-G12", H, end());
    game.when(D, end());
    game.when("third", end());
    assert_eq!((&game.table().awaiting[..], game.table().turn), (&[D.into()][..], 2));
}

#[test]
fn sh_g12_after_round_40_buildings_decide_and_then_resource_points() {
    for (armories, rp, expected) in
        [(1, 0, json!([H])), (0, 49, json!([D])), (0, 50, json!([H, D])), (0, 51, json!([H]))]
    {
        let mut game = game();
        game.has_many(H, "armory", armories).turn_of(D).arrange(|turn| turn.begin_phase(ACTIONS, 39));
        game.when(D, end());
        game.when(H, end());
        assert!(!game.table().has_ended());
        game.holds(H, rp).holds(D, 50).when(D, end());
        assert_eq!(winners(&game), expected);
    }
}

#[test]
fn a_missed_deadline_ends_the_turn_and_follows_the_standing_order() {
    let mut game = game();
    game.when(H, json!({"type": "standing", "auto_recruit": "spearmen"}));
    game.when("moderator", json!({"type": "time_out"}));
    assert_eq!((game.at("B5").len(), &game.table().awaiting[..]), (2, &[D.into()][..]));
}
