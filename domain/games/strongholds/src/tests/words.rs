//! Orders as players write them, and results as they read them.

use super::*;

#[test]
fn the_manuals_orders_are_read() {
    let mut game = game();
    game.has(H, &["peasants C5", "spearmen F5"]).has(D, &["ram_riders G5"]).reads(
        H,
        &[
            ("move peasants-1 to E5", json!({"type": "move", "unit": "peasants-1", "to": "E5"})),
            ("move peasants-1 to e5 via d5", json!({"type": "move", "unit": "peasants-1", "to": "E5", "path": ["D5"]})),
            ("move peasants-1 D5 E5", march("peasants-1", &["D5", "E5"])),
            ("MOVE C5 D5-E5", march("C5", &["D5", "E5"])),
            ("attack ram_riders-1 with spearmen-1", attack("spearmen-1", "ram_riders-1")),
            ("attack F5 G5", attack("F5", "G5")),
            ("build a Farm with peasants-1", build("peasants-1", "farm")),
            ("build armory with C5", build("C5", "armory")),
            ("build peasants-1 farm", build("peasants-1", "farm")),
            ("destroy with spearmen-1", destroy("spearmen-1")),
            ("recruit spearmen", json!({"type": "recruit", "kind": "spearmen"})),
            ("recruit ram riders at L5", recruit("ram_riders", "L5")),
            ("recruit fanatics C5", recruit("fanatics", "C5")),
            ("recruit knights place D5", json!({"type": "recruit", "kind": "knights", "place": "D5"})),
            ("end", end()),
            ("End turn", end()),
            ("standing recruit spearmen", json!({"type": "standing", "auto_recruit": "spearmen"})),
            ("standing recruit none", json!({"type": "standing", "auto_recruit": "none"})),
            ("standing auto_recruit spearmen", json!({"type": "standing", "auto_recruit": "spearmen"})),
        ],
    );
}

#[test]
fn a_report_gives_each_realm_and_only_its_readers_standing_order() {
    let mut game = game();
    game.has_many(H, "weaponsmith", 3).has_many(H, "brewery", 1);
    game.when(H, json!({"type": "standing", "auto_recruit": "spearmen"}));
    let realm = "h: human army, buildings 6, income 1 RP, Attack +1 for weapons units from weaponsmith.";
    assert!(game.report(D).contains(realm) && !game.report(D).contains("spearmen"), "{}", game.report(D));
    assert!(game.report(H).contains("Your standing order: recruit spearmen."));
}

#[test]
fn a_fight_is_told_so_that_it_can_be_checked() {
    let mut game = game();
    game.has(H, &["spearmen F5"]).has(D, &["miners G5"]).has_many(H, "weaponsmith", 3);
    game.dice([4, 4]).when(H, attack("F5", "G5"));
    let told = game.told(D);
    assert!(told.iter().any(|sentence| sentence.contains("Attack +1, weaponsmith ×3 (SH-33) +1")), "{told:?}");
    assert_eq!(told.last().unwrap(), "spearmen-1 attacked miners-1, 6 against 5: miners-1 fell.");
}
