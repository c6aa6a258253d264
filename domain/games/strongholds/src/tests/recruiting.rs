use super::*;

fn recruit_at(kind: &str, source: &str, place: &str) -> Value {
    json!({"type": "recruit", "kind": kind, "source": source, "place": place})
}

fn standing(kind: &str) -> Value {
    json!({"type": "standing", "auto_recruit": kind})
}

/// SH-3, SH-25, SH-26, SH-27, SH-28, SH-G4.
#[test]
fn sh_e5_the_stronghold_creates_one_unit_of_the_armys_race_at_the_end_of_the_turn() {
    let mut game = game();
    game.holds(H, 10).has(H, &["peasants C5"]);
    game.forbids("SH-27", H, recruit("miners", "B5"));
    game.forbids("SH-28", H, recruit("2", "spearmen"));
    game.when(H, recruit("spearmen", "B5"));
    assert_eq!((game.at("B5"), game.rp(H)), (vec!["spearmen".into(), "stronghold".into()], 7));
    game.forbids("SH-28", H, recruit("peasants", "B5"));
    game.forbids("SH-G4", H, march("peasants-1", &["D5"]));
}

#[test]
fn sh_25_a_unit_costs_three_and_comes_from_the_stronghold_unless_told_otherwise() {
    let (mut game, order) = (game(), json!({"type": "recruit", "kind": "Spearmen"}));
    game.holds(H, 2).forbids("SH-25", H, order.clone());
    game.holds(H, 3).forbids("SH-6", H, recruit("spearmen", "A5"));
    game.forbids("SH-6", H, recruit("spearmen", "L5"));
    assert_eq!(game.when(H, order).one("recruited")["at"], "B5");
}

#[test]
fn sh_e6_sh_19_no_farm_means_no_unit_anywhere() {
    let mut game = game();
    game.when("moderator", remove("farm-2"));
    game.holds(D, 9).has(D, &["brewery K5"]).has_many(D, "marketplace", 2).turn_of(D);
    game.forbids("SH-19", D, recruit("miners", "L5"));
    game.forbids("SH-19", D, recruit("warriors", "K5"));
    assert_eq!(game.rp(D), 9);
}

/// SH-9, SH-30, SH-31.
#[test]
fn sh_e7_knights_need_an_armory_and_stables() {
    game().holds(H, 3).has(H, &["stables D5"]).forbids("SH-9", H, recruit("knights", "B5"));
    game().holds(H, 3).has(H, &["armory A1"]).forbids("SH-30", H, recruit("knights", "B5"));
    let mut game = game();
    game.holds(H, 3).has(H, &["stables D5", "armory A1"]).when(H, recruit_at("knights", "B5", "D5"));
    assert_eq!((game.at("D5"), game.rp(H)), (vec!["knights".into(), "stables".into()], 0));
}

#[test]
fn sh_26_sh_31_only_cavalry_appears_at_stables_and_only_at_its_owners() {
    let mut game = game();
    game.has(H, &["stables D5", "armory A1"]).has(D, &["stables E5"]);
    game.forbids("SH-26", H, recruit_at("spearmen", "B5", "D5"));
    game.forbids("SH-31", H, recruit_at("knights", "B5", "E5"));
}

/// SH-12, SH-13.
#[test]
fn sh_e8_each_brewery_creates_one_warrior_a_turn() {
    let mut game = game();
    game.holds(D, 15).has(D, &["brewery K5", "brewery K4"]).turn_of(D);
    game.forbids("SH-12", D, recruit("miners", "K5"));
    game.when(D, recruit("warriors", "K5"));
    game.forbids("SH-13", D, recruit("warriors", "K5"));
    game.when(D, recruit("warriors", "K4"));
    game.when(D, recruit("warriors", "L5"));
    assert_eq!(["K5", "K4", "L5"].map(|hex| game.at(hex)[1..].concat()), ["warriors"; 3]);
    assert_eq!(game.rp(D), 4);
}

/// SH-12, SH-16, SH-17.
#[test]
fn sh_e9_humans_recruit_at_a_church_and_not_at_a_brewery() {
    let mut game = game();
    game.holds(H, 12).has(H, &["church C5", "brewery D5"]);
    game.forbids("SH-12", H, recruit("warriors", "D5"));
    game.when(H, recruit("fanatics", "C5"));
    assert_eq!((game.at("C5"), game.rp(H)), (vec!["church".into(), "fanatics".into()], 8));
    game.forbids("SH-17", H, recruit("fanatics", "C5"));
    game.has(D, &["church K5"]).turn_of(D).forbids("SH-16", D, recruit("fanatics", "K5"));
}

#[test]
fn sh_29_special_units_at_the_stronghold_follow_the_reading() {
    for (value, without_church, with_church) in
        [("with_building", false, true), ("always", true, true), ("never", false, false)]
    {
        for (tiles, is_legal) in [(&["armory A1"][..], without_church), (&["church C5"], with_church)] {
            let mut game = reading(json!({"special_units_at_stronghold": value}));
            game.holds(H, 7).has(H, tiles);
            if is_legal {
                game.when(H, recruit("fanatics", "B5"));
                assert_eq!(game.rp(H), 4);
            } else {
                game.forbids("SH-29", H, recruit("fanatics", "B5"));
            }
        }
        let mut game = reading(json!({"special_units_at_stronghold": value}));
        game.holds(H, 7).has(H, &["armory A1"]).forbids("SH-29", H, recruit("crusaders", "B5"));
        game.has(H, &["church C5"]).when(H, recruit("crusaders", "B5"));
        game.when(H, recruit("fanatics", "C5"));
    }
}

#[test]
fn sh_31_stables_create_cavalry_only_under_production() {
    let mut game = reading(json!({"cavalry_at_stables": "placement"}));
    game.has(H, &["stables D5", "armory A1"]).forbids("SH-31", H, recruit("knights", "D5"));

    let mut game = reading(json!({"cavalry_at_stables": "production"}));
    game.holds(H, 9).has(H, &["stables D5", "armory A1"]).forbids("SH-31", H, recruit("spearmen", "D5"));
    game.when(H, recruit("knights", "D5"));
    game.forbids("SH-31", H, recruit("knights", "D5"));
    game.when(H, recruit_at("knights", "B5", "D5"));
    assert_eq!((game.at("D5").len(), game.rp(H)), (3, 3));
}

#[test]
fn a_churchs_unit_acts_at_once_only_under_any_time() {
    let mut game = reading(json!({"special_recruit_timing": "end_of_turn"}));
    game.has(H, &["church C5"]).when(H, recruit("fanatics", "C5"));
    game.forbids("SH-G4", H, march("fanatics-1", &["D5"]));

    let mut game = reading(json!({"special_recruit_timing": "any_time"}));
    game.holds(H, 7).has(H, &["church C5"]).when(H, recruit("fanatics", "C5"));
    game.when(H, march("fanatics-1", &["D5"]));
    game.when(H, recruit("spearmen", "B5"));
    game.forbids("SH-G4", H, march("spearmen-1", &["C5"]));
}

#[test]
fn sh_g6_no_unit_is_created_under_an_enemy() {
    game().has(D, &["miners B5"]).forbids("SH-G6", H, recruit("spearmen", "B5"));
}

#[test]
fn sh_e15_the_standing_order_recruits_if_there_is_room() {
    for (garrison, rp) in [(2, 0), (3, 3)] {
        let mut game = game();
        game.holds(H, 3).has(H, &["peasants B5"; 3][..garrison]).when(H, standing("spearmen"));
        let ended = game.when(H, end());
        assert_eq!((game.at("B5").contains(&"spearmen".into()), game.rp(H)), (rp == 0, rp));
        assert_eq!(ended.one("standing_tried")["skipped"].as_str().is_some_and(|why| why.contains("SH-G6")), rp == 3);
    }
}

#[test]
fn the_standing_order_yields_to_an_order_and_can_be_cancelled() {
    let mut game = game();
    game.holds(H, 9).forbids("SH-27", H, standing("miners"));
    game.when(H, standing("spearmen"));
    game.when(H, recruit("peasants", "B5"));
    game.when(H, end());
    game.when(H, standing("None"));
    game.when(D, end());
    game.when(H, end());
    assert_eq!(game.at("B5"), ["peasants", "stronghold"]);
}

#[test]
fn a_standing_order_that_fails_looks_to_others_like_none() {
    let seen_by_dwarves = |kind| {
        let mut game = game();
        game.when(H, standing(kind));
        (game.when(H, end()).0.len(), game.view(D))
    };
    assert_eq!(seen_by_dwarves("knights"), seen_by_dwarves("none"));
}

#[test]
fn a_source_may_be_named_by_its_kind_if_there_is_only_one() {
    let mut game = game();
    game.holds(D, 9).has(D, &["brewery K5"]).turn_of(D);
    assert_eq!(game.when(D, recruit("warriors", "brewery")).one("recruited")["at"], "K5");
    game.has(D, &["brewery J5"]).forbids("SH-6", D, recruit("warriors", "brewery"));
}
