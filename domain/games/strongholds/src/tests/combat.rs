use ledger_testkit::Outcome;

use super::*;

/// The attacker stands at F5 and the target at G5.
fn fight(game: &mut TestGame, seat: &str, attacker: &str, target: &str, dice: [i64; 2]) -> Outcome {
    game.has(seat, &[&format!("{attacker} F5")]).has(if seat == H { D } else { H }, &[&format!("{target} G5")]);
    game.turn_of(seat).dice(dice).when(seat, attack("F5", "G5"))
}

fn result(fight: &Outcome) -> (i64, i64, &str) {
    let fought = fight.one("fought");
    (fought["attack"].as_i64().unwrap(), fought["defense"].as_i64().unwrap(), fought["outcome"].as_str().unwrap())
}

fn sh_e10(options: Value) -> (TestGame, Outcome) {
    let mut game = reading(options);
    game.has_many(D, "brewery", 2).has_many(D, "weaponsmith", 7).has_many(H, "armory", 5);
    let fight = fight(&mut game, D, "warriors", "crusaders", [2, 3]);
    (game, fight)
}

/// SH-6, SH-7, SH-10, SH-11, SH-33.
#[test]
fn sh_e10_each_bonus_is_itemised() {
    let (game, fight) = sh_e10(json!({"bonus_stacking": "same_kind"}));
    assert_eq!((result(&fight), game.at("G5")), ((7, 6, "target_removed"), vec![]));
    let rolls = fight.all("rolled");
    let attack = json!([
        {"name": "Attack", "value": 2},
        {"name": "brewery ×2 (SH-10)", "value": 1},
        {"name": "weaponsmith ×7 (SH-33)", "value": 2},
    ]);
    assert_eq!((&rolls[0]["modifiers"], &rolls[0]["player"]), (&attack, &json!(D)));
    let defense = json!([{"name": "Defense", "value": 2}, {"name": "armory ×5 (SH-7)", "value": 1}]);
    assert_eq!((&rolls[1]["modifiers"], &rolls[1]["target"]), (&defense, &json!(7)));
}

#[test]
fn sh_e10_without_stacking_a_unit_takes_the_larger_bonus() {
    assert_eq!(result(&sh_e10(json!({"bonus_stacking": "none"})).1), (6, 6, "no_effect"));
    let mut game = reading(json!({"bonus_stacking": "none"}));
    game.has_many(D, "brewery", 1).has_many(D, "weaponsmith", 2);
    assert_eq!(result(&fight(&mut game, D, "warriors", "peasants", [1, 6])).0, 1 + 2 + 1);
}

#[test]
fn reinterpreting_from_an_earlier_entry_fights_again_with_the_same_dice() {
    let (mut game, _) = sh_e10(json!({}));
    let from = game.game.campaign().seq();
    let ruling =
        json!({"type": "reinterpret", "option": "bonus_stacking", "value": "none", "from": from, "reason": "x"});
    let again = game.any_chance().when("moderator", ruling);
    assert_eq!((result(&again), game.at("G5")), ((6, 6, "no_effect"), vec!["crusaders".into()]));
}

/// SH-14, SH-15, SH-G3, SH-G11.
#[test]
fn sh_e11_a_church_helps_crusaders_and_not_spearmen() {
    for (attacker, expected, survivors) in
        [("spearmen", (5, 8, "attacker_removed"), 0), ("crusaders", (7, 8, "no_effect"), 1)]
    {
        let mut game = game();
        game.has_many(H, "church", 2).has_many(D, "armory", 3).terrain("G5", "forest");
        assert_eq!(result(&fight(&mut game, H, attacker, "ironguard", [4, 3])), expected);
        assert_eq!((game.at("F5").len(), game.at("G5").len()), (survivors, 1));
    }
}

/// SH-33, SH-34, and SH-7 for a unit with no armor.
#[test]
fn sh_e12_weaponsmiths_give_at_most_three_and_only_to_weapons() {
    let cases = [
        ("peasants", 6, (6, 6, "no_effect")),
        ("spearmen", 3, (7, 6, "target_removed")),
        ("spearmen", 2, (6, 6, "no_effect")),
    ];
    for (attacker, die, expected) in cases {
        let mut game = game();
        game.has_many(H, "weaponsmith", 12).has_many(D, "armory", 9);
        assert_eq!(result(&fight(&mut game, H, attacker, "miners", [die, 5])), expected);
    }
}

#[test]
fn sh_7_sh_8_armories_count_in_full_threes_up_to_nine() {
    for (armories, bonus) in [(2, 0), (3, 1), (5, 1), (6, 2), (8, 2), (9, 3), (12, 3)] {
        let mut game = game();
        game.has_many(D, "armory", armories).has_many(H, "armory", 3);
        assert_eq!(result(&fight(&mut game, H, "spearmen", "ironguard", [1, 1])).1, 1 + 3 + bonus, "{armories}");
    }
}

#[test]
fn sh_10_sh_14_a_brewery_is_for_dwarves_and_a_church_for_the_faithful() {
    for (seat, attacker, target, total) in [(H, "fanatics", "miners", 1 + 2 + 1), (D, "miners", "peasants", 1 + 1)] {
        let mut game = game();
        game.has_many(seat, "brewery", 1).has_many(seat, "church", 1);
        assert_eq!(result(&fight(&mut game, seat, attacker, target, [1, 1])).0, total);
    }
}

#[test]
fn sh_g11_a_defense_higher_by_two_does_nothing() {
    assert_eq!(result(&fight(&mut game(), H, "peasants", "miners", [1, 2])), (1, 3, "no_effect"));
}

#[test]
fn sh_g11_the_target_is_one_adjacent_enemy() {
    let mut game = game();
    game.has(H, &["spearmen F5", "peasants F4"]).has(D, &["miners H5", "miners G5", "miners G5"]);
    game.forbids("SH-G11", H, attack("spearmen-1", "miners-1"));
    game.forbids("SH-G11", H, attack("spearmen-1", "peasants-1"));
    game.dice([6, 1]).when(H, attack("spearmen-1", "miners-3"));
    assert_eq!((game.at("F5"), game.at("G5")), (vec!["spearmen".into()], vec!["miners".into()]));
    game.forbids("SH-G5", H, attack("spearmen-1", "miners-2"));
}

#[test]
fn a_target_may_be_named_by_its_kind_if_the_enemy_has_only_one() {
    let mut game = game();
    game.has(H, &["knights F5", "spearmen F6"]).has(D, &["ironguard G5"]).turn_of(H);
    assert_eq!(game.dice([1, 1]).when(H, attack("F5", "Ironguard")).one("fought")["target"], "ironguard-1");
    assert_eq!(game.has(D, &["ironguard G6"]).refused(H, attack("F6", "ironguard")).code, "ambiguous_unit");
}
