//! A moderator's hand on the battlefield.

use ledger_present::orders::{Ask, Mode, language};

use super::*;

fn change(side: &str, unit: u32, field: &str, value: impl Into<Value>) -> Value {
    json!({"type": "override_unit", "side": side, "unit": unit, field: value.into()})
}

#[test]
fn a_moderator_moves_turns_and_weakens_a_unit_and_the_loss_reaches_the_map() {
    let mut game = field(&["8 MI 1203"], &["8 HI 1214", "1 hero 1216"]);
    game.when("moderator", change("defender", 1, "hex", "0510"));
    game.when("moderator", change("defender", 1, "face", "east"));
    game.when("moderator", change("attacker", 1, "stands", 3));
    game.when("moderator", change("attacker", 1, "stands", 5));
    assert_eq!([game.units("ann"), game.units("bo")].concat(), ["5 MI 1203", "8 HI 0510", "hero-1 1216"]);
    assert_eq!(json!(game.battle().units[1].facing), "east");

    game.when("moderator", change("defender", 2, "stands", 0));
    let end = game.when("moderator", change("defender", 1, "stands", 0));
    let told = ["winner", "attacker_losses", "defender_losses"].map(|field| end.one("battle_fought")[field].clone());
    assert_eq!(told, [json!("ann"), json!(3), json!(9)]);
    assert_eq!([game.force("ann", FIELD_HEX), game.force("bo", FIELD_HEX)], ["5 MI", "nothing"]);
    assert_eq!(game.place_of("hero-1"), None);
}

#[test]
fn an_override_is_the_moderators_and_keeps_to_the_field() {
    assert_eq!(realm().refused("moderator", change("attacker", 1, "stands", 1)).code, "no_battle");
    let mut game = field(&["8 MI 1203"], &["8 HI 1214"]);
    for (who, command, code) in [
        ("ann", change("defender", 1, "stands", 0), "moderator_only"),
        ("moderator", change("defender", 2, "stands", 0), "unknown_unit"),
        ("moderator", change("defender", 1, "hex", "1203"), "hex_taken"),
        ("moderator", change("defender", 1, "hex", "2501"), "off_field"),
        ("moderator", change("defender", 1, "stands", 9), "bad_unit"),
    ] {
        assert_eq!(game.refused(who, command).code, code);
    }
}

#[test]
fn an_override_is_order_text_too() {
    let game = field(&["8 MI 1203"], &["8 HI 1214"]);
    let script =
        language(game.game.campaign(), &Reader::Moderator).read("override defender unit 1 hex 1210", Mode::Mail);
    let asks: Vec<Ask> = script.unwrap().orders.into_iter().map(|order| order.ask).collect();
    assert_eq!(asks, [Ask::command(change("defender", 1, "hex", "1210"))]);
}
