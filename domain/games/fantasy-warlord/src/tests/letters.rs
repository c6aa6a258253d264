//! What a letter tells a player who has no manual.

use super::*;

#[track_caller]
fn tells(game: &TestGame, seat: &str, phrases: &[&str]) {
    let report = game.report(seat);
    for phrase in phrases {
        assert!(report.contains(phrase), "`{phrase}` is not in {report}");
    }
}

#[test]
fn fw_6_g_12_a_newcomer_is_told_what_done_would_give() {
    let mut game = TestGame::new(&["ann", "bo"]);
    game.set_up();
    let force = "with $100, a hero, 10 LI, 20 MI, 10 BW, 5 HI, 5 LC and 4 HC, and the tactic siege engines";
    tells(&game, "ann", &["`done` enters you in slot 1 at 0307", force]);
    tells(&game, "bo", &["`done` enters you in slot 2 at 0301"]);
}

#[test]
fn fw_6_fw_44_the_purchases_tell_a_wizards_spells_and_how_to_hire() {
    let mut game = realm();
    game.hand("8S").play("ann", json!({}));
    let (spells, hire) = ("knows fireball and mist", "up to $100 worth of LC, HC or HI at half price");
    tells(&game, "ann", &[spells, "`buy wizard spells ward, hold`", hire]);
    assert!(!game.report("bo").contains(hire));
}

#[test]
fn the_orders_that_the_advice_suggests_are_read() {
    let mut game = realm();
    game.troops("ann", "0307", "hero");
    let orders = [
        ("buy wizard spells ward, hold", json!({"type": "buy", "item": "wizard", "spells": ["ward", "hold"]})),
        ("play spells ward, hold", json!({"type": "play", "spells": ["ward", "hold"]})),
        ("standing leaders fight yes", json!({"type": "standing", "leaders_fight": true})),
        ("found a city at 0407", json!({"type": "buy", "item": "city", "hex": "0407"})),
        ("buy road 0407", json!({"type": "buy", "item": "road", "hex": "0407"})),
        ("play tax yes", json!({"type": "play", "tax": true})),
        (
            "enter slot 1 leader wizard spells ward, hold tactic flank turn force 20 MI, 5 HC",
            json!({
                "type": "enter", "slot": 1, "leader": "wizard", "spells": ["ward", "hold"], "tactic": "flank_turn",
                "force": {"MI": 20, "HC": 5},
            }),
        ),
        (
            "march hero-1 to 0407 except HI",
            json!({"type": "march", "leaders": ["hero-1"], "path": ["0407"], "except": "HI"}),
        ),
    ];
    game.reads("ann", &orders);
}

#[test]
fn fw_19_attrition_is_foretold_from_fall_until_it_strikes() {
    let warning = "You stand to lose 3 stands at 0407";
    let is_warned = |game: &TestGame, seat| game.report(seat).contains("You stand to lose");
    let mut game = realm();
    game.troops("ann", "0407", "13 MI").troops("ann", "0607", "2 MI").troops("bo", "0301", "20 MI").summer();
    assert!(!is_warned(&game, "ann"));
    tells(game.season(Season::Fall), "ann", &[&format!("{warning}."), "Send no bid now"]);
    assert!(!is_warned(&game, "bo"));
    tells(game.close(), "ann", &[warning]);
    assert!(!is_warned(game.income(), "ann"));
    assert_eq!([game.force("ann", "0407"), game.force("ann", "0607")], ["10 MI", "2 MI"]);

    game.arrange(|turn| turn.emit_own(Event::SeasonBegan { year: 5, season: Season::Fall }));
    assert!(!is_warned(game.season(Season::Fall), "ann"));
}

#[test]
fn fw_19_fw_86_g_3_the_rules_in_brief_tell_of_attrition_and_sieges() {
    let siege =
        ["At 4 or less the besiegers lose 20%", "from 8 the garrison", "From 10 the castle", "all inside are lost"];
    tells(&realm(), "ann", &siege);
    tells(&realm(), "ann", &["outside your cities and castles loses 20%"]);
}

#[test]
fn fw_39_to_fw_55_a_card_tells_what_it_does_even_if_it_cannot_be_played() {
    let cards: [(&str, &[&str]); 5] = [
        ("6C", &["every siege roll against it is 2 lower"]),
        ("5C", &["only on a castle that you are besieging", "there is no place to play it", "No card can be kept"]),
        ("AD", &["15 VK and 2 longships"]),
        ("AS", &["knows fireball and mist", "`play spells ward, hold`"]),
        ("9H", &["`play tax yes`", "revolts on a 6"]),
    ];
    for (card, phrases) in cards {
        tells(realm().hand(card), "ann", phrases);
    }
}

#[test]
fn a_marchs_first_steps_read_as_alternatives() {
    let mut game = realm();
    game.troops("ann", "0307", "hero, 5 MI").summer();
    tells(&game, "ann", &["0306 or ", " or 0407", "the slowest here goes 2 a season"]);
    assert!(!game.report("ann").contains("Path:"));
}

#[test]
fn fw_38_a_joker_tells_which_misfortune_it_brought() {
    let mut game = realm();
    game.hand("joker").dice([1, 1]).play("ann", json!({}));
    tells(&game, "bo", &["ann plays a misfortune at random: storms wreck roads."]);
}

#[test]
fn fw_32_a_voyage_is_warned_of_storms_in_spring_and_fall() {
    let mut game = realm();
    game.troops("ann", "0307", "hero, 5 MI, 1 ship");
    tells(game.season(Season::Spring), "ann", &["a storm on 5 or more"]);
    tells(game.season(Season::Fall), "ann", &["a storm on 4 or more"]);
    assert!(!game.summer().report("ann").contains("a storm on"));
}

#[test]
fn fw_79_the_rules_in_brief_give_each_kinds_row_of_the_melee_table() {
    tells(
        &realm(),
        "ann",
        &["It kills BW on 1, LI/LC on 4, MI/PK/HC on 5, HI/KN on 6.", "and kills BW on 4, LI on 5, MI/HI/"],
    );
}
