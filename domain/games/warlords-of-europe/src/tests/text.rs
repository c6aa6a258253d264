//! Orders as players type them, and results as they read them.

use ledger_engine::prelude::*;

use super::*;
use crate::text::report;

#[test]
fn orders_read_as_a_player_would_write_them() {
    let mut game = game();
    let march = |kind| json!({"type": kind, "units": {"spearman": 2, "warlord": 1}, "from": "A1", "to": "A5"});
    let collecting = |kind| with(with(march(kind), "via", ["A3"]), "collect", json!({"swordsman": 1}));
    let bought = muster(&[("2 Sp", "A1"), ("3 mAr", "A2")]);
    game.begin(Phase::Attacks).reads(
        "red",
        &[
            ("choose kingdom a", json!({"type": "choose_kingdom", "kingdom": "A"})),
            ("place start castle A1 warlord A2", json!({"type": "place_start", "castle": "A1", "warlord": "A2"})),
            ("deploy 5 spearmen to A2", json!({"type": "deploy", "units": levies(&[("5 Sp", "A2")])})),
            ("play Censure on blue", json!({"type": "play", "card": "censure", "target": "blue"})),
            ("attack a5 from a1 with 2 spearmen and 1 warlord", march("attack")),
            ("attack A5 with 1 warlord, 2 spearmen from A1 via A3 collecting 1 swordsman", collecting("attack")),
            ("move 2 spearmen, 1 warlord from A1 to A5", march("reserve")),
            ("attack A5 from A1 with 2 sp, 1 wl", march("attack")),
            ("fight", order("fight")),
            (
                "fight B2 with surge, retreat at 2, retreat to B3",
                json!({"type": "fight", "fief": "B2", "cards": ["surge"], "retreat_at": 2, "retreat_to": "B3"}),
            ),
            ("fight on", order("fight_on")),
            ("reinforce 4 spearmen", json!({"type": "reinforce", "units": [{"count": 4, "unit": "spearman"}]})),
            ("end turn", order("end_turn")),
            ("tax toll, harvest", json!({"type": "tax", "cards": ["toll", "harvest"]})),
            ("muster 2 spearmen in A1, 3 mercenary archers in A2, start M1", with(bought, "start", ["M1"])),
            ("muster finish M1", json!({"type": "muster", "finish": ["M1"]})),
            ("muster bonus 4 in A2", json!({"type": "muster", "bonus": [{"count": 4, "fief": "A2"}]})),
            ("initiative d12 cards sap", json!({"type": "initiative", "die": "d12", "cards": ["sap"]})),
            ("give 5 gold to blue", json!({"type": "give", "player": "blue", "gold": 5})),
            (
                "standing for B2 ask casualties, retreat",
                json!({"type": "standing", "fief": "B2", "ask": ["casualties", "retreat"]}),
            ),
            (
                "standing ask home, prison and vassalise",
                json!({"type": "standing", "ask": ["home", "prison", "vassalise"]}),
            ),
            ("standing ask retreat, home A1", json!({"type": "standing", "ask": ["retreat"], "home": "A1"})),
            ("standing ask none", json!({"type": "standing", "ask": []})),
            ("lose 1 knight", json!({"type": "lose", "units": {"knight": 1}})),
            ("retreat to B3", json!({"type": "retreat", "to": "B3"})),
        ],
    );
}

#[test]
fn a_battle_can_be_checked_from_its_sentences() {
    let mut game = game();
    game.holding("red", "A1", "3 Sp").attacking("2 Sp", "A1-A3").dice([6, 2, 7]).fights();
    let told = game.told("blue").join("\n");
    for words in
        ["2 spearmen against 1 peasant", "2d8>=6", "6, 2", "1 peasant falls", "loses 1 spearman", "conquers Mercia"]
    {
        assert!(told.contains(words), "no `{words}` in:\n{told}");
    }
}

#[test]
fn a_report_tells_of_castles_a_waiting_battle_and_only_the_readers_filed_orders() {
    let mut game = game();
    game.holding("red", "A1", "3 Sp").built("blue", "B1", Castle::Unfinished).razed("C1").owning("green", "C2");
    game.standing("red", json!({"ask": ["retreat"]})).attacking("2 Sp", "A1-A3").dice([1, 1, 1]).fights();
    game.when("blue", order("tax"));
    game.given(|turn| {
        let (board, seats) = (Board::of(turn), []);
        let names = Names { seats: &seats, map: board.map, table: board.table };
        let expected = [
            "red has a castle in Ireland.",
            "blue has a castle in Lithuania (unfinished).",
            "green has no castle.",
            "red claims victory, and wins if the claim stands at the first check after a turn for blue and green.",
            "The battle for Mercia is in round 1: red’s 2 spearmen against 1 peasant.",
            "red is asked whether to retreat from Mercia.",
            "You have filed an order to collect taxes.",
        ];
        assert_eq!(report::lines(&board, Some(&turn.private(&"blue".into())?), &names), expected);
        assert_eq!(report::lines(&board, None, &names), expected[..6]);
        Ok(())
    });
}

#[test]
fn a_headline_tells_who_took_what_and_who_lost_what() {
    let mut game = game();
    game.holding("red", "A1", "3 Sp").holding("blue", "A3", "1 Wl").attacking("2 Sp", "A1-A3").dice([6, 2, 7]).fights();
    let headline =
        "red took Mercia from blue. blue lost 1 unit and red lost 1 unit. blue’s warlord is a prisoner in Ireland.";
    assert_eq!(game.told("green")[0], format!("By the moderator for red: {headline}"));
}

#[test]
fn a_report_gives_fiefs_and_prices_in_words() {
    let mut game = game();
    let report = game.holding("red", "A1", "6 Sp").begin(Phase::Attacks).report("red");
    for line in [
        "Ireland [A1] (in Britain, forest, castle): 6 spearmen. Next to Wessex, Mercia and Scotland.",
        "Spearman, 2 gold: `muster spearman in Ireland`",
    ] {
        assert!(report.contains(line), "no `{line}` in {report}");
    }
    assert!(!report.contains("spearman-"));
}

#[test]
fn a_popes_card_that_acts_at_once_is_told_once_with_its_gold() {
    let mut game = game();
    game.funded("red", 5).begin(Phase::Attacks);
    for seat in ["red", "blue"] {
        game.when(seat, order("end_turn"));
    }
    game.cards(["tithe", "alms", "alms"]).when("green", order("end_turn"));
    let headline = &game.told("red")[0];
    assert!(headline.contains("The Pope dealt red Tithe: -2 gold. The Pope dealt blue Alms: +2 gold."), "{headline}");
    assert!(!headline.contains("drew Tithe"), "{headline}");
}

#[test]
fn a_filed_muster_is_told_in_full_and_a_second_is_said_to_replace_it() {
    let muster = |unit| json!({"type": "muster", "units": [{"unit": unit, "fief": "A1"}], "start": ["A2"]});
    let mut game = game();
    game.begin(Phase::Attacks).when("red", muster("knight"));
    game.when("red", muster("archer"));
    let order = "muster 1 archer in Ireland, and start a castle in Wessex";
    assert!(game.told("red")[0].contains(&format!("{order}, in place of any earlier one")), "{:?}", game.told("red"));
    assert!(game.report("red").contains(&format!("You have filed an order to {order}.")));
    assert!(!game.report("blue").contains("1 archer in Ireland"));
}

#[test]
fn the_standing_order_that_the_rules_in_brief_suggest_is_read_and_repeated() {
    let (mut game, order) = (game(), json!({"type": "standing", "defend_cards": "always"}));
    game.reads("red", &[("standing defend cards always", order.clone())]);
    game.begin(Phase::Attacks).when("red", order);
    assert!(game.report("red").contains("Your standing orders: defend cards always."));
    game.when("red", json!({"type": "standing", "fief": "B2", "retreat_at": 5}));
    let told = "Your standing orders at Pomerania: retreat at 5.";
    assert!(game.report("red").contains(told) && !game.report("blue").contains(told));
}

#[test]
fn a_gift_names_its_giver_and_the_forms_retreat_is_read() {
    let mut game = game();
    game.funded("red", 5).begin(Phase::Attacks).when("red", json!({"type": "give", "player": "blue", "gold": 2}));
    assert!(game.told("blue")[0].contains("red gave blue 2 gold."), "{:?}", game.told("blue"));
    game.reads("red", &[("fight retreat at 3", json!({"type": "fight", "retreat_at": 3}))]);
}
