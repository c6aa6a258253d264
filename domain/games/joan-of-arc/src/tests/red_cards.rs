use super::combat::{foix, x3, x3_attack};
use super::*;

fn x9(game: TestGame) -> TestGame {
    reims(game.walled("reims", Walls::Fortress).has("france", "y5 engineer"))
}

fn siege() -> Value {
    attack("paris", "reims", "y5 y5 engineer", 0)
}

fn react(with: &str) -> Value {
    json!({"type": "react", "with": with})
}

/// JA-16, JA-17, JA-G10, JA-G12.
#[test]
fn x9_an_engineer_weakens_a_fortress_unless_answered() {
    let mut game = x9(scene());
    let outcome = game.dice([3, 3]).when("france", siege());
    assert_eq!((totals(&outcome), &outcome.one("combat_began")["engineer"]), (vec![(13, 11)], &json!(true)));
    assert_eq!((game.owner("reims"), game.table().pieces["fortress-1"].at.as_str()), ("france", "reims"));

    let mut game = x9(scene().has("burgundy", "engineer"));
    assert_eq!(totals(&game.dice([3, 3]).when("france", siege())), [(13, 13)]);
    assert_eq!((game.owner("reims"), &*game.discards()), ("burgundy", "engineer engineer y4 y5 y5"));
}

/// JA-17, JA-G12.
#[test]
fn a_defenders_engineer_only_answers_one_that_is_shown() {
    let defend = json!({"type": "defend", "cards": ["y4", "engineer"]});
    let mut game = x9(scene().has("burgundy", "engineer").ordering("burgundy", json!({"defend": "ask"})));
    game.when("france", x3_attack());
    game.forbids("JA-17", "burgundy", defend.clone());

    let game = scene().has("burgundy", "engineer").has("france", "engineer");
    let mut game = x9(game.ordering("burgundy", json!({"counter_engineer": "ask"})));
    game.forbids("JA-G12", "france", attack("paris", "reims", "y5 y5 engineer engineer", 0));
    game.when("france", siege());
    assert_eq!(totals(&game.dice([3, 3]).when("burgundy", defend)), [(13, 13)]);

    let mut game = x9(scene().has("burgundy", "engineer").ordering("burgundy", json!({"counter_engineer": "no"})));
    assert_eq!(totals(&game.dice([3, 3]).when("france", siege())), [(13, 11)]);
}

/// JA-16.
#[test]
fn under_face_down_the_defender_must_seal_an_engineer_unprompted() {
    let face_down = || scene_under("engineer", "face_down").has("burgundy", "engineer");
    let sealing = || x9(face_down().ordering("burgundy", json!({"seal_engineer": true})));
    let outcome = x9(face_down()).dice([3, 3]).when("france", siege());
    assert_eq!((totals(&outcome), &outcome.one("combat_began")["engineer"]), (vec![(13, 11)], &Value::Null));
    assert_eq!(totals(&sealing().dice([3, 3]).when("france", siege())), [(13, 13)]);
    let mut game = sealing();
    game.dice([3, 3]).when("france", x3_attack());
    assert_eq!(game.held("burgundy"), "");
}

/// JA-18, JA-19.
#[test]
fn x10_a_sign_of_god_turns_the_battle() {
    let mut game = x3(scene().has("burgundy", "sign-of-god"));
    assert_eq!(totals(&game.dice([3, 5, 1, 6]).when("france", x3_attack())), [(14, 12), (12, 13)]);
    assert_eq!((game.owner("reims"), &*game.held("burgundy")), ("burgundy", ""));
    assert_eq!(["france", "burgundy"].map(|seat| game.table().track(INFLUENCE, seat)), [4, 5]);
}

#[test]
fn by_default_a_sign_of_god_is_played_only_within_three() {
    let x10 = || x3(scene().has("burgundy", "sign-of-god"));
    assert_eq!(totals(&x10().dice([3, 4, 6, 1]).when("france", x3_attack())), [(14, 11), (17, 8)]);
    assert_eq!(totals(&x10().dice([3, 3]).when("france", x3_attack())), [(14, 10)]);
}

/// JA-G12, JA-G18.
#[test]
fn each_side_plays_one_sign_of_god_at_most() {
    let mut game = x3(scene().has("burgundy", "sign-of-god sign-of-god").has("france", "sign-of-god"));
    let outcome = game.dice([3, 5, 1, 6, 3, 6]).when("france", x3_attack());
    assert_eq!(totals(&outcome), [(14, 12), (12, 13), (14, 13)]);
    assert_eq!((game.owner("reims"), &*game.held("burgundy")), ("france", "sign-of-god"));
}

/// JA-20, JA-21, JA-G8.
#[test]
fn x11_a_retreat_saves_a_card_for_another_attack() {
    let game = scene().has("england", "retreat y3").holds("foreign", "montpellier");
    let mut game = foix(game);
    game.dice([2, 4]).when("england", attack("toulouse", "foix", "y6 y4", 0));
    assert_eq!((&*game.held("england"), &*game.discards()), ("y3 y6", "retreat y3 y4"));
    assert_eq!(totals(&game.dice([1, 1]).when("england", attack("toulouse", "montpellier", "y6 y3", 0))), [(10, 7)]);
}

/// JA-21, JA-G12, JA-G18: JA-10 is judged only after the Retreat.
#[test]
fn a_defenders_saved_card_joins_the_attack_hand() {
    let game = scene().holds("france", "paris").holds("burgundy", "reims").has("france", "y5 y4");
    let mut game = game.has("burgundy", "retreat").guards_with("burgundy", "y4").turn_of("france");
    game.dice([6, 1]).when("france", x3_attack());
    let seen = game.view("burgundy");
    assert_eq!((&*game.held("burgundy"), &seen["game"]["private"]), ("y4", &Value::Null));
    assert!(!seen["game"]["this_turn"]["protected"].as_array().unwrap().contains(&json!("burgundy")));
}

/// JA-18, JA-20.
#[test]
fn a_loser_who_asks_chooses_after_the_result() {
    let game = scene().has("england", "retreat").ordering("england", json!({"sign_of_god": "ask", "retreat": "ask"}));
    let mut game = foix(game);
    game.forbids("JA-18", "england", attack("toulouse", "foix", "y6 y4 retreat", 0));
    game.forbids("JA-18", "england", react("retreat"));
    game.dice([2, 4]).when("england", attack("toulouse", "foix", "y6 y4", 0));
    game.forbids("JA-18", "navarre", react("pass"));
    game.forbids("JA-18", "england", react("sign_of_god"));
    game.when("england", react("pass"));
    game.forbids("JA-G12", "england", react("sign_of_god"));
    game.forbids("JA-20", "england", json!({"type": "react", "with": "retreat", "save": "y3"}));
    game.when("england", json!({"type": "react", "with": "retreat", "save": "y4"}));
    assert_eq!((&*game.held("england"), game.awaited()), ("y4", vec!["england"]));
}

/// JA-18.
#[test]
fn under_in_pile_reactions_work_only_if_sealed_and_are_lost_unused() {
    let in_pile = || scene_under("reaction_timing", "in_pile").has("burgundy", "sign-of-god retreat");
    let mut game = x3(in_pile());
    assert_eq!(totals(&game.dice([3, 5]).when("france", x3_attack())), [(14, 12)]);
    assert_eq!(game.held("burgundy"), "retreat sign-of-god");

    let sealing = || x3(in_pile().ordering("burgundy", json!({"seal_sign_of_god": true, "seal_retreat": true})));
    let mut game = sealing();
    assert_eq!(totals(&game.dice([6, 1, 3, 5]).when("france", x3_attack())), [(17, 8), (14, 12)]);
    assert_eq!(game.held("burgundy"), "y4");

    let mut game = sealing();
    game.dice([1, 6]).when("france", x3_attack());
    assert_eq!((game.owner("reims"), &*game.held("burgundy")), ("burgundy", ""));
}
