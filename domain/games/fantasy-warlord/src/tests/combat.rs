//! Missiles and melee.

use super::*;

fn shoot(unit: u32, target: u32) -> Value {
    json!({"type": "shoot", "unit": unit, "target": target})
}

fn read_as(option: &str, value: &str) -> TestGame {
    realm_of(&[("ann", 1), ("bo", 2)], json!({option: value}))
}

/// Ends Ann's turn with exactly these dice, and returns what is left of Bo's first unit.
fn left_after(game: &mut TestGame, dice: &[i64]) -> u32 {
    game.dice(dice.iter().copied()).when("ann", done());
    game.battle().find(Side::Defender, 1).map_or(0, |unit| unit.strength)
}

fn volley(game: &mut TestGame, dice: &[i64]) -> u32 {
    game.when("ann", shoot(1, 1));
    left_after(game, dice)
}

/// FW-61, FW-73 and FW-78.
#[test]
fn fw_e15_the_first_rank_fights_and_only_in_its_own_turn() {
    let mut game = field(&["8 HC 1208"], &["8 MI 1209"]);
    assert_eq!(left_after(&mut game, &[3, 4, 6, 1]), 6);
    game.dice([5, 2, 2, 6]).when("bo", done());
    assert_eq!(game.units("ann"), ["6 HC 1208"]);
}

/// FW-76.
#[test]
fn fw_e16_a_shieldwall_halves_the_dice_of_all_but_charging_knights() {
    assert_eq!(left_after(&mut field(&["8 HI 1208"], &["8 MI 1209 wall"]), &[4, 3]), 7);
    let mut game = field(&["4 KN 1207"], &["12 MI 1209 wall"]);
    game.when("ann", json!({"type": "move", "unit": 1, "path": ["1208"]}));
    assert_eq!(left_after(&mut game, &[3, 2, 5, 6]), 9);
    game.dice([1; 4]).when("bo", done());
    assert_eq!(left_after(&mut game, &[3, 3]), 7, "the charge is over");
}

#[test]
fn fw_76_a_shieldwall_guards_only_its_front_and_not_against_leaders() {
    assert_eq!(left_after(&mut field(&["8 HI 1109 east"], &["8 MI 1209 wall"]), &[4, 4, 4, 1]), 5);
    assert_eq!(left_after(&mut field(&["1 hero 1208"], &["8 MI 1209 wall"]), &[1]), 6);
    assert_eq!(volley(&mut field(&["8 BW 1203"], &["8 MI 1209 wall"]), &[6, 6]), 6);
    assert_eq!(volley(&mut field(&["8 HA 1009"], &["8 MI 1209 wall"]), &[6, 6, 6, 1]), 5);
    let mut game = read_as("shieldwall_effect", "double_hits");
    assert_eq!(left_after(game.stage(&["8 HI 1208"], &["8 MI 1209 wall"]), &[4, 5, 6, 1]), 7);
}

#[test]
fn fw_75_a_shieldwall_ends_below_five_stands() {
    for (dice, stands) in [([4, 1], true), ([4, 4], false)] {
        let mut game = field(&["8 HI 1208"], &["6 MI 1209 wall"]);
        left_after(&mut game, &dice);
        assert_eq!(game.battle().units[1].stance.shieldwall, stands);
    }
}

#[test]
fn fw_77_stakes_under_each_reading_stop_only_cavalry_from_the_front() {
    for (reading, dice, left) in
        [("both", &[4, 3][..], 7), ("heavy_column", &[4, 3, 4, 3], 6), ("shieldwall", &[1, 1], 6)]
    {
        let mut game = read_as("stakes_effect", reading);
        game.stage(&["4 KN 1207"], &["8 LB 1209"]).when("ann", json!({"type": "move", "unit": 1, "path": ["1208"]}));
        assert_eq!(left_after(&mut game, dice), left, "{reading}");
    }
    assert_eq!(left_after(&mut field(&["4 MI 1208"], &["8 LB 1209"]), &[1; 4]), 4);
    assert_eq!(left_after(&mut field(&["4 HC 1309 west"], &["8 LB 1209"]), &[1; 4]), 4);
}

/// FW-70, FW-72 and FW-80.
#[test]
fn fw_e17_two_ranks_shoot_three_to_a_die_at_knights() {
    assert_eq!(volley(&mut field(&["10 BW 1203"], &["4 KN 1210"]), &[6, 5]), 3);
    field(&["10 BW 1203"], &["4 KN 1212"]).forbids("FW-69", "ann", shoot(1, 1));
}

#[test]
fn fw_28_fw_69_each_weapon_has_its_range() {
    for (shooter, range) in [("8 SL", 2), ("8 HA", 5), ("8 BW", 8), ("1 wizard", 8)] {
        let targets = [format!("8 MI 12{:02}", 1 + range), format!("8 MI 14{:02}", 1 + range)];
        let mut game = field(&[&format!("{shooter} 1201")], &[&targets[0], &targets[1]]);
        game.forbids("FW-69", "ann", shoot(1, 2));
        game.when("ann", shoot(1, 1));
    }
    assert_eq!(volley(&mut field(&["8 LB 1201"], &["8 KN 2416"]), &[6, 6, 6, 5]), 5);
}

#[test]
fn fw_69_nobody_shoots_into_or_out_of_contact_and_a_stale_shot_is_skipped() {
    let mut game = field(&["8 BW 1005", "2 BW 1208", "8 MI 0303"], &["8 MI 1209", "8 MI 1012"]);
    [shoot(1, 1), shoot(2, 2), shoot(3, 2)].into_iter().for_each(|order| game.forbids("FW-69", "ann", order));
    let mut game = field(&["8 BW 1005", "1 MI 1207"], &["8 MI 1209"]);
    game.when("ann", shoot(1, 1));
    game.when("ann", json!({"type": "move", "unit": 2, "path": ["1208"]}));
    assert_eq!(left_after(&mut game, &[5]), 7);
}

#[test]
fn fw_70_bows_shoot_forward_and_others_all_round() {
    let mut game = field(&["8 BW 1205", "8 HA 1310"], &["8 MI 1407", "8 MI 0907"]);
    game.forbids("FW-70", "ann", shoot(1, 2));
    [shoot(1, 1), shoot(2, 1)].into_iter().for_each(|order| _ = game.when("ann", order));
}

#[test]
fn fw_71_bows_shoot_over_one_friend_and_nobody_over_an_enemy() {
    field(&["8 BW 1203", "1 MI 1204"], &["8 MI 1209"]).when("ann", shoot(1, 1));
    field(&["8 BW 1203", "1 MI 1204", "1 MI 1205"], &["8 MI 1209"]).forbids("FW-71", "ann", shoot(1, 1));
    field(&["8 BW 1203"], &["8 MI 1209", "1 MI 1207"]).forbids("FW-71", "ann", shoot(1, 1));
    // The line from 1105 to 1305 runs between 1204 and 1205, and so counts as passing through the lower.
    field(&["8 SL 1105", "1 MI 1204"], &["8 MI 1305"]).forbids("FW-71", "ann", shoot(1, 1));
    field(&["8 SL 1105", "1 MI 1205"], &["8 MI 1305"]).when("ann", shoot(1, 1));
}

#[test]
fn fw_72_skirmishing_slingers_shoot_one_rank_and_odd_stands_are_wasted() {
    assert_eq!(volley(&mut field(&["12 SL 1207 skirmish"], &["8 LI 1209"]), &[5, 4]), 7);
    assert_eq!(volley(&mut field(&["7 SL 1207"], &["8 LI 1209"]), &[5, 5, 5]), 5);
    field(&["1 SL 1207"], &["8 LI 1209"]).forbids("FW-72", "ann", shoot(1, 1));
}

#[test]
fn fw_72_fw_80_who_shoots_on_the_leaders_row() {
    for (reading, hero, wizard) in [("wizard", false, true), ("hero", true, false), ("both", true, true)] {
        for (leader, shoots) in [("1 hero 1203", hero), ("1 wizard 1203", wizard)] {
            let mut game = read_as("missile_hero_row", reading);
            game.stage(&[leader], &["8 LI 1209"]);
            match shoots {
                true => assert_eq!(volley(&mut game, &[1]), 6),
                false => game.forbids("FW-69", "ann", shoot(1, 1)),
            }
        }
    }
}

#[test]
fn g_4_a_fireball_rolls_three_dice_and_a_ward_stops_shots_for_a_turn() {
    let cast = |spell, target| json!({"type": "cast", "spell": spell, "target": target});
    let mut game = field(&["1 wizard 1203 fireball ward"], &["8 BW 1209"]);
    game.when("ann", cast("ward", 1));
    game.when("ann", done());
    game.forbids("G-4", "bo", shoot(1, 1));
    game.when("bo", done());
    game.when("ann", cast("fireball", 1));
    assert_eq!(left_after(&mut game, &[1, 2, 3]), 5);
    game.when("bo", shoot(1, 1));
}

/// FW-73, FW-78 and FW-90.
#[test]
fn fw_e18_a_six_must_be_confirmed_against_a_hero() {
    let dice = [6, 2, 6, 1, 3, 5, 3, 4];
    let mut game = field(&["6 PK 1208"], &["1 hero 1209"]);
    assert_eq!((left_after(&mut game, &dice), game.place_of("hero-1")), (0, None));
    assert_eq!(left_after(&mut field(&["6 PK 1208"], &["1 hero 1209 triple"]), &dice), 1);
    assert_eq!(left_after(&mut field(&["2 BW 1208"], &["1 hero 1209"]), &[6, 6, 5, 4]), 1, "6** needs another 6");
}

#[test]
fn fw_73_fw_90_pikes_fight_three_deep_and_great_heroes_roll_more_dice() {
    assert_eq!(left_after(&mut field(&["12 PK 1208"], &["12 HI 1209"]), &[6, 6, 6, 6, 6, 1, 1, 1, 1, 1, 1, 5]), 7);
    assert_eq!(left_after(&mut field(&["1 hero 1208 double"], &["12 LI 1209"]), &[1, 1]), 6);
    assert_eq!(left_after(&mut field(&["1 hero 1208 triple"], &["12 MI 1209"]), &[1, 1, 1]), 6);
}

#[test]
fn fw_74_a_flanked_unit_does_not_fight_back() {
    assert_eq!(left_after(&mut field(&["8 HC 1208"], &["8 MI 1209", "1 LI 1108 east"]), &[]), 8);
}

/// FW-74: flanked troops cannot fight back.
#[test]
fn fw_74_the_log_says_why_a_flanked_unit_rolled_no_dice() {
    for defenders in [&["8 MI 1209", "1 LI 1108 east"][..], &["1 LI 1108 east"]] {
        let mut game = field(&["8 HC 1208"], defenders);
        game.when("ann", done());
        assert!(game.told("ann")[0].contains("ann’s unit 1 is flanked, and cannot fight back (FW-74)."));
    }
    assert!(field(&["8 HC 1208"], &["1 LI 1110"]).when("ann", done()).all("held_back").is_empty());
}

const TARGETS: [&str; 10] = ["BW", "LI", "MI", "HI", "PK", "LC", "HA", "HC", "KN", "hero"];

/// Checks a table against the rulebook's, where a digit is the least face that kills, `a` is `6*`, `b` is `6**`,
/// `#` is `6#`, and `D` and `T` are `1-6/2` and `1-6/3`.
fn check_table(table: &[Vec<String>], rows: &[(usize, &str)]) {
    for (row, cells) in rows {
        for (target, cell) in TARGETS.into_iter().zip(cells.chars()) {
            let odds = crate::rules::battle::Odds::of(table, *row, named::<Code>(target).column()).unwrap();
            let expected = match cell {
                'a' => (6, Some(4), 1, false),
                'b' => (6, Some(6), 1, false),
                '#' => (6, None, 1, true),
                'D' => (1, None, 2, false),
                'T' => (1, None, 3, false),
                digit => (digit.to_digit(10).unwrap(), None, 1, false),
            };
            assert_eq!(
                (odds.needs, odds.confirmed_on, odds.kills, odds.in_threes),
                expected,
                "row {row} against {target}"
            );
        }
    }
}

#[test]
fn fw_79_fw_80_both_tables_cell_for_cell() {
    let melee = [
        ("LI", "34566546aa"),
        ("wizard", "34566546aa"),
        ("SL", "456aa65abb"),
        ("MI", "145654356a"),
        ("HI", "134553456a"),
        ("PK", "145653455a"),
        ("BW", "456663356b"),
        ("LB", "456663356b"),
        ("LC", "1456a4356a"),
        ("HA", "1456a5456a"),
        ("HC", "1345a32456"),
        ("KN", "1234a21346"),
        ("hero", "TTD14DD115"),
    ];
    let missile = [(0, "45666666#b"), (1, "45666666#b"), (2, "456666666b"), (3, "45666666#b"), (4, "1D1114444b")];
    realm().arrange(|turn| {
        check_table(&turn.rules.battle.melee, &melee.map(|(code, cells)| (named::<Code>(code).melee_row(), cells)));
        check_table(&turn.rules.battle.missile, &missile);
    });
    assert_eq!([Code::SL, Code::LB, Code::Wizard, Code::VK].map(Code::column), [0, 0, 1, 2]);
}
