//! The order of a round, initiative, orders filed early, and what stays secret.

use super::*;

fn rich() -> TestGame {
    let mut game = game();
    SEATS.into_iter().for_each(|seat| _ = game.funded(seat, 10));
    game
}

#[test]
fn we_6_we_7_turns_and_then_group_phases_run_in_initiative_order() {
    let mut game = game_reading(json!({"waits": "by_step"}));
    SEATS.into_iter().for_each(|seat| _ = game.funded(seat, 10));
    game.dealt("red", "toll").dealt("blue", "toll").dealt("green", "toll").begin(Phase::Attacks);
    for phase in ["attacks", "income", "buying", "initiative"] {
        for seat in SEATS {
            game.awaits(seat, phase);
            game.plays("moderator", order("time_out"));
        }
    }
    for seat in game.table().order.clone() {
        game.awaits(&seat, "merchant");
        game.when(&seat, order("skip_merchant"));
    }
    assert_eq!(game.table().turn, 2);
}

#[test]
fn a_line_left_over_from_a_round_is_not_filed_for_the_next() {
    let mut game = rich();
    game.begin(Phase::Merchant).when("red", order("skip_merchant"));
    game.when("blue", order("skip_merchant"));
    let before = game.game.campaign().clone();
    let is_held = |game: &TestGame, kind| {
        let (rules, now) = (&before.setup().rulebook.rules, game.game.campaign().unfiltered_game());
        rules.overtaken(before.unfiltered_game(), now, &"green".into(), &order(kind)).is_some()
    };
    assert!(!is_held(&game, "buy_merchant"));
    game.when("green", order("skip_merchant"));
    assert!(is_held(&game, "buy_merchant") && is_held(&game, "initiative") && !is_held(&game, "muster"));
    game.when("green", order("muster"));
    assert!(!is_held(&game, "buy_merchant"));
}

#[test]
fn we_x14_we_57_we_58_larger_dice_are_paid_for_and_set_the_new_order() {
    let die = |die, gold, cards: &[&str]| json!({"type": "initiative", "die": die, "gold": gold, "cards": cards});
    let mut game = rich();
    game.dealt("red", "sap").dealt("blue", "toll").begin(Phase::Initiative);
    game.when("red", die("d12", 2, &["sap"]));
    game.when("blue", die("d10", 0, &["toll"]));
    game.forbids("WE-58", "green", die("d12", 3, &[]));
    let rolled = game.dice([6, 9, 7]).when("green", order("initiative"));
    assert_eq!(dice_of(&rolled), ["1d12", "1d10", "1d8"]);
    assert_eq!(game.table().order, ["blue", "green", "red"]);
    assert_eq!(SEATS.map(|seat| (game.gold(seat), game.hand(seat).len())), [(8, 0), (10, 0), (10, 0)]);
    game.awaits("blue", "merchant");
}

#[test]
fn we_58_we_g4_gold_pays_what_cards_do_not_and_places_are_picked_by_standing_order() {
    let mut game = rich();
    game.dealt("blue", "sap toll")
        .standing("red", json!({"position": 3}))
        .standing("blue", json!({"ask": ["position"]}));
    game.begin(Phase::Initiative).when("red", json!({"type": "initiative", "die": "d12"}));
    game.when("blue", json!({"type": "initiative", "die": "d12", "cards": ["sap", "toll"]}));
    game.dice([12, 11, 1]).when("green", json!({"type": "initiative", "die": "d10"}));
    game.when("blue", json!({"type": "choose_position", "position": 2}));
    assert_eq!(game.table().order, ["green", "blue", "red"]);
    assert_eq!(SEATS.map(|seat| game.gold(seat)), [6, 10, 8]);
}

#[test]
fn a_filed_order_is_judged_when_its_step_comes_and_a_later_one_replaces_it() {
    let mut game = rich();
    game.begin(Phase::Buying).when("blue", muster(&[("1 Sp", "B1")]));
    game.when("blue", muster(&[("6 Sp", "B1")]));
    game.when("red", json!({"type": "give", "player": "blue", "gold": 2}));
    game.when("red", order("muster"));
    game.awaits("green", "buying");
    game.when("green", order("muster"));
    game.has("blue", "B1", "7 Sp");
}

#[test]
fn a_filed_order_that_fails_costs_nothing_and_only_its_player_learns_of_it() {
    let after = |filed: Value| {
        let mut game = rich();
        game.holding("blue", "B1", "1 mSp").begin(Phase::Buying).when("blue", filed);
        let events = game.when("red", order("muster")).0.len();
        game.awaits("blue", "buying");
        assert_eq!(game.gold("blue"), 10);
        ((events, game.view("red"), game.told("red")), game.told("blue").concat())
    };
    let (failed, none) = (after(muster(&[("6 Sp", "B1")])), after(order("skip_merchant")));
    assert_eq!(failed.0, none.0);
    assert!(failed.1.contains("(WE-46)") && !none.1.contains("(WE-46)"), "{}", failed.1);
}

#[test]
fn where_purchases_go_is_secret_until_they_are_placed() {
    let seen = |fief| {
        let mut game = rich();
        game.owning("red", "A2").begin(Phase::Buying).when("red", muster(&[("1 Sw", fief)]));
        (game.view("blue"), game.told("blue"))
    };
    assert_eq!(seen("A1"), seen("A2"));
}

#[test]
fn an_empty_order_for_a_step_that_needed_none_is_let_through() {
    let mut game = rich();
    game.begin(Phase::Income).awaits("red", "buying");
    assert!(game.when("red", order("tax")).0.is_empty());
}

#[test]
fn a_filed_muster_needs_no_tax_and_spends_no_card() {
    let mut game = rich();
    game.dealt("red", "toll").dealt("blue", "toll").begin(Phase::Income).when("blue", muster(&[("1 Sp", "B1")]));
    game.when("red", order("tax"));
    game.awaits("red", "buying");
    assert_eq!(game.hand("blue"), ["toll"]);
}

#[test]
fn one_lapse_covers_the_round_unless_the_player_sends_an_order() {
    for (is_back, awaited) in [(false, "blue"), (true, "red")] {
        let mut game = rich();
        game.begin(Phase::Attacks).when("moderator", order("time_out"));
        if is_back {
            game.when("red", json!({"type": "standing", "retreat_at": 2}));
        }
        game.when("blue", order("end_turn"));
        game.cards(["alms"; 3]).when("green", order("end_turn"));
        game.awaits(awaited, "buying");
    }
}

#[test]
fn standing_orders_add_up_and_can_be_reset() {
    let mut game = game();
    game.begin(Phase::Attacks).when("blue", json!({"type": "standing", "retreat_at": 2}));
    game.when("blue", json!({"type": "standing", "disfavour": "ignore"}));
    game.when("blue", json!({"type": "standing", "fief": "B2", "retreat_at": 5}));
    let expected = json!({"general": {"retreat_at": 2, "disfavour": "ignore"}, "special": {"B2": {"retreat_at": 5}}});
    assert_eq!(game.view("blue")["game"]["private"]["blue"]["standing"], expected);
    assert_eq!(game.view("red")["game"]["private"], Value::Null);
    game.when("blue", json!({"type": "standing", "reset": true}));
    assert_eq!(game.view("blue")["game"]["private"], Value::Null);
}

#[test]
fn a_reading_changed_from_an_earlier_entry_pays_the_income_again() {
    let mut game = game();
    game.owning("red", "A2 A3 A4 A5").dealt("red", "toll").begin(Phase::Income).when("red", order("tax"));
    let from = game.game.campaign().seq();
    game.when("red", muster(&[("2 Sp", "A1")]));
    assert_eq!(game.gold("red"), 20 - 4);
    let ruling = json!({"option": "castle_bonus", "value": "cumulative", "from": from, "reason": "They add up."});
    game.plays("moderator", with(ruling, "type", "reinterpret"));
    assert_eq!(game.gold("red"), 26 - 4);
    game.awaits("blue", "buying");
}

#[test]
fn actions_offer_each_fiefs_real_targets() {
    let mut game = game();
    game.holding("red", "A1", "1 Kn, 1 Sp").owning("red", "A3").begin(Phase::Attacks);
    let actions = game.game.campaign().game_actions(&"red".into());
    let targets = |kind: &str| -> Value {
        actions.iter().filter(|action| action.kind == kind).map(|action| json!(action.choices["to"])).collect()
    };
    assert_eq!(targets("attack"), json!([["A2", "A4", "A5"], ["A2", "A4", "A5"]]));
    assert_eq!(targets("reserve"), json!([["A3"], ["A1"]]));
    assert!(game.game.campaign().game_actions(&"blue".into()).iter().all(|action| action.optional));
}
