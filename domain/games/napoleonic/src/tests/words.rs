//! Orders as players write them, and results as they read them.

use super::*;

#[test]
fn the_manuals_orders_are_read() {
    let council = json!({"type": "council", "army": 2, "cavalry": 2, "infantry": 1, "artillery": 1});
    let charge = attack("hussars-1", "line-2");
    battle(&["line G7", "hussars G6"], &["line G4", "line G3"]).begin().reads(
        S,
        &[
            ("council army 2 cavalry 2 infantry 1 artillery 1", council.clone()),
            ("council 2 2 1 1", council),
            ("council Napoleon artillery 1", json!({"type": "council", "army": "napoleon", "artillery": 1})),
            (
                "play centre 2 on line-1 and hussars-1",
                json!({"type": "play", "card": "centre_2", "units": ["line-1", "hussars-1"]}),
            ),
            ("PLAY any_2 G7, G6", json!({"type": "play", "card": "any_2", "units": ["G7", "G6"]})),
            ("play left 2", json!({"type": "play", "card": "left_2"})),
            ("move hussars-1 to G5", json!({"type": "move", "unit": "hussars-1", "to": "G5"})),
            ("move G6 H5 G5", march("G6", &["H5", "G5"])),
            ("tactic sabres on hussars-1", json!({"type": "tactic", "card": "sabres", "unit": "hussars-1"})),
            ("attack G4 with G5", attack("G5", "G4")),
            ("attack hussars-1 line-2", charge.clone()),
            ("attack line-2 with hussars-1 and hold", with(charge.clone(), "follow_up", "hold")),
            ("attack line-2 with hussars-1 and pursue", with(charge.clone(), "follow_up", "pursue")),
            ("attack line-2 with hussars-1 then pursue line-3", with(charge, "next_target", "line-3")),
            ("end", json!({"type": "end"})),
            ("end turn and buy", json!({"type": "end", "buy": true})),
            ("end buy discard volley", json!({"type": "end", "buy": true, "discard": "volley"})),
            ("standing stand firm melee", standing("stand_firm", "melee")),
            ("standing retreat side east fight back no", with(standing("retreat_side", "east"), "fight_back", false)),
            ("standing for line-1 ignore flags none", with(standing("ignore_flags", "none"), "unit", "line-1")),
        ],
    );
}

#[test]
fn each_die_is_told_with_what_it_counted_as_and_its_rule() {
    let mut game = battle(&["line G6"], &["line G3"]).begin();
    game.when(S, march("G6", &["G5"]));
    game.rolls(S, attack("G5", "G3"), "blue shield flag");
    let told = game.told(N);
    let expected = [
        "Die by die: blue hits (NA-2), shield misses (NA-3), flag drives back (NA-G9).",
        "line-2 lost 1 figure, and has 3 left.",
        "line-2 retreated to F2.",
    ];
    assert_eq!(told[told.len() - 3..], expected);
}

#[test]
fn a_report_prices_its_readers_cards_and_keeps_their_standing_orders_from_the_enemy() {
    let mut game = battle(&["line G7"], &["line G3"]).general(S, "infantry", 2).begin();
    game.when(S, with(standing("retreat_side", "east"), "unit", "G7"));
    for line in ["Your Volley costs 3 lore, and has strength 2.", "Your standing orders for line-1: retreat side east."]
    {
        assert!(game.report(S).contains(line), "{}", game.report(S));
    }
    assert!(!game.report(N).contains("Your Volley") && !game.report(N).contains("side east"));
}

#[test]
fn an_attack_has_no_effect_only_once_its_dice_have_missed() {
    let mut game = battle(&["line G6"], &["line G3"]).begin();
    game.when(S, march("G6", &["G5"]));
    assert!(game.foretold(S, attack("G5", "G3")).ends_with("attacked line-2."));
    game.rolls(S, attack("G5", "G3"), "green green green");
    assert!(game.told(N)[0].contains("attacked line-2, to no effect."));
}

#[test]
fn na_1_the_rules_in_brief_tell_of_a_unit_whose_shields_miss() {
    let report = battle(&["militia G7"], &["line G3"]).begin().report(S);
    assert_eq!(report.matches("its shields always miss").count(), 1, "{report}");
}
