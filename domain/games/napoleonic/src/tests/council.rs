use super::*;

fn council(army: impl Into<Value>, [cavalry, infantry, artillery]: [u32; 3]) -> Value {
    json!({"type": "council", "army": army.into(), "cavalry": cavalry, "infantry": infantry, "artillery": artillery})
}

fn mill_road() -> TestGame {
    let mut game = TestGame::new(&[S, N]);
    game.set_up();
    game
}

/// South's council is revealed, against a North that lets its time run out.
fn formed(council: Value) -> TestGame {
    let mut game = mill_road();
    game.when(S, council);
    game.pass(1);
    game
}

/// Command cards, tactical cards and lore.
fn resources(game: &TestGame, seat: &str) -> (usize, usize, i64) {
    let command = game.hand(seat).iter().filter(|kind| kind.ends_with(['2', '3'])).count();
    (command, game.hand(seat).len() - command, game.table().track(LORE, seat))
}

/// NA-20, NA-22, NA-23, NA-25, NA-G13, NA-G16, NA-G17.
#[test]
fn na_e12_a_council_keeps_to_six_levels_and_110_points() {
    mill_road().forbids("NA-22", S, council(1, [2, 2, 2]));
    mill_road().forbids("NA-23", S, council(3, [3, 0, 0]));
    let mut game = formed(council(2, [2, 1, 1]));
    let expected = json!({"army": 2, "cavalry": 2, "infantry": 1, "artillery": 1, "points": 90});
    assert_eq!((&game.view(N)["game"]["councils"][S], resources(&game, S)), (&expected, (5, 2, 2)));
    for _ in 0..3 {
        game.lore(S, 9).order_all(S).any_chance().when(S, json!({"type": "end", "buy": true}));
        game.pass(1);
    }
    assert_eq!(resources(&game, S).1, 4);
}

/// NA-26, NA-27, NA-29, NA-30, NA-G15.
#[test]
fn each_level_has_its_price_and_the_army_general_sets_the_hands() {
    for (army, branches, points, expected) in [
        (1, [0, 0, 0], 0, (4, 1, 1)),
        (2, [0, 0, 0], 25, (5, 2, 2)),
        (3, [0, 0, 0], 55, (6, 3, 3)),
        (1, [1, 0, 0], 15, (4, 1, 1)),
        (1, [0, 2, 0], 35, (4, 1, 2)),
        (1, [0, 2, 3], 95, (4, 1, 3)),
    ] {
        let game = formed(council(army, branches));
        assert_eq!((&game.view(N)["game"]["councils"][S]["points"], resources(&game, S)), (&json!(points), expected));
    }
}

#[test]
fn na_24_na_27_na_30_there_is_always_an_army_general_and_no_fourth_level() {
    let mut game = mill_road();
    game.forbids("NA-24", S, council(0, [1, 0, 0]));
    game.forbids("NA-27", S, council(4, [0, 0, 0]));
    game.forbids("NA-30", S, council(1, [4, 0, 0]));
    assert_eq!(game.refused(S, with(council(1, [0, 0, 0]), "wizard", 1)).code, "invalid_field");
    assert_eq!(resources(game.pass(1), N), (4, 1, 1));
}

/// NA-21, NA-28, NA-G14.
#[test]
fn named_leaders_are_level_3_with_a_bonus() {
    for (name, points, hand) in [("Napoleon", 85, 7), ("wellington", 85, 7), ("Blücher", 70, 6), ("kutusov", 70, 6)] {
        let mut game = formed(council(name, [0, 0, 1]));
        assert_eq!(game.view(N)["game"]["councils"][S]["points"], points + 15);
        assert_eq!(resources(game.pass(1), S), (hand, 3, 3 + 2 + 1));
    }
    mill_road().forbids("NA-21", S, with(council(1, [0, 0, 0]), "cavalry", "napoleon"));
}

#[test]
fn na_21_a_scenario_may_name_a_branch_general() {
    let mut game = TestGame::with(&[S, N], json!({}), |scenario| {
        scenario["rules"]["leaders"]["picton"] =
            json!({"post": "infantry", "level": 2, "points": 40, "lore_income": 1});
    });
    game.set_up();
    game.when(S, json!({"type": "council", "army": "2", "infantry": "picton"}));
    let expected = json!({"army": 2, "cavalry": 0, "infantry": 2, "artillery": 0, "leaders": ["picton"], "points": 65});
    assert_eq!(game.pass(1).view(N)["game"]["councils"][S], expected);
}

#[test]
fn na_20_a_council_is_secret_and_can_be_changed_until_both_are_chosen() {
    let (mut one, mut other) = (mill_road(), mill_road());
    one.when(S, council("napoleon", [1, 0, 0]));
    other.when(S, council(1, [0, 0, 0]));
    assert_eq!(one.view(N), other.view(N));
    one.forbids("NA-20", S, json!({"type": "end"}));
    one.when(S, council(2, [0, 0, 0]));
    assert_eq!(resources(one.pass(1), S), (5, 2, 2));
    one.forbids("NA-20", S, council(3, [0, 0, 0]));
}

/// NA-G1, NA-G20.
#[test]
fn na_g21_the_mill_road() {
    let game = formed(council(1, [0, 0, 0]));
    let figures = |seat| game.table().pieces_of(seat).map(|(_, unit)| unit.count).collect::<Vec<_>>();
    assert_eq!((figures(S).len(), figures(S).iter().sum::<u32>(), figures(S)), (12, 6 * 4 + 6 * 3, figures(N)));
    assert_eq!(["heavy_artillery-1", "heavy_artillery-2", "line-4"].map(|id| game.unit(id)), ["3 G9", "3 G1", "4 F3"]);
    assert_eq!((&game.view(N)["awaiting"], game.table().turn), (&json!([S]), 1));
}

/// NA-25: the army general's rating sets the size of the command hand, and in the end that of the tactical hand.
#[test]
fn na_25_the_army_general_sets_the_size_of_the_tactical_hand() {
    for (reading, army, cavalry, limit) in
        [("army_general", 1, 3, 3), ("army_general", 3, 1, 5), ("highest_level", 1, 3, 5)]
    {
        let options = if reading == "army_general" { json!({}) } else { json!({"tactical_hand": reading}) };
        let mut game = TestGame::with(&[S, N], options, |_| {});
        game.set_up();
        game.when(S, council(army, [cavalry, 0, 0]));
        for _ in 0..6 {
            game.pass(1).lore(S, 9).order_all(S).any_chance().when(S, json!({"type": "end", "buy": true}));
        }
        assert_eq!(resources(&game, S).1, limit, "{reading}, with an army general of level {army}");
    }
}
