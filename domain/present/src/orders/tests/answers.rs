//! What players type in answer to a built-in game's letters.

use ledger_domain::CATALOGUE;
use ledger_testkit::{MemoryCampaign, Simulation};
use serde_json::json;

use super::{reader, running};
use crate::orders::{Mode, Script, language};

/// How the seat that is first asked for an order of this type has its mail read.
fn asked_for(ruleset: &str, kind: &str) -> impl Fn(&str) -> Script + use<> {
    let asked = |game: &MemoryCampaign| {
        let is_asked = |seat: &&_| game.campaign().game_actions(seat).iter().any(|it| it.kind == kind && !it.optional);
        game.campaign().awaiting().iter().find(is_asked).cloned()
    };
    let players = 3.min(*CATALOGUE.find(ruleset).unwrap().about.players.end());
    let simulation = Simulation { check_one_in: 0, ..Simulation::new(&CATALOGUE, ruleset, players, 1) };
    let mut game = simulation.begin().unwrap();
    simulation.play_until(&mut game, |game| asked(game).is_some()).unwrap();
    let seat = reader(&asked(&game).unwrap());
    move |text| language(game.campaign(), &seat).read(text, Mode::Mail).unwrap()
}

fn remarks(script: &Script) -> String {
    script.problems.iter().chain(&script.doubts).map(|remark| format!("{}\n", remark.detail)).collect()
}

#[test]
fn a_bare_answer_is_offered_the_order_that_takes_it() {
    let read = asked_for("joan-of-arc", "vote");
    assert_eq!(remarks(&read("Peace.")), "not run; did you mean `vote Peace`?\n");
    assert_eq!(remarks(&read("vote peace\n\nThanks\nRed")), "");
}

#[test]
fn another_games_word_for_ending_a_turn_is_not_taken_for_chat() {
    let read = asked_for("warlords-of-europe", "end_turn");
    for text in ["end", "Done", "Done, thanks"] {
        assert_eq!(remarks(&read(text)), "not run; to end your turn, write `end turn`\n", "{text}");
    }
    assert_eq!(remarks(&read("end turn\nend")), "");
}

#[test]
fn a_place_in_the_order_may_be_an_ordinal() {
    let read = asked_for("warlords-of-europe", "end_turn");
    for text in ["choose position 2", "Choose position 2nd", "position 2", "Choose 2nd", "choose second"] {
        assert_eq!(running(&read(text)), [json!({"type": "choose_position", "position": 2})], "{text}");
    }
}

#[test]
fn joan_takes_in_for_at_and_wants_all_expansions_on_one_line() {
    let read = asked_for("joan-of-arc", "vote");
    assert_eq!(running(&read("buy a castle in Paris")), running(&read("buy a castle at Paris")));
    assert_eq!(running(&read("buy a castle in Paris"))[0]["castle"], "paris");
    assert!(remarks(&read("expand to Bayonne\nexpand to Poitiers")).contains("put it all in one line"));
}

#[test]
fn an_attacker_and_its_target_never_change_places() {
    let read = asked_for("napoleonic", "play");
    let attack = json!({"type": "attack", "target": "militia-2", "unit": "hussars-1"});
    for text in ["Attack militia 2 with hussars 1", "attack militia-2 with hussars-1", "attack hussars-1 militia-2"] {
        assert_eq!(running(&read(text)), std::slice::from_ref(&attack), "{text}");
    }
}

#[test]
fn a_move_may_say_where_it_starts() {
    let read = asked_for("napoleonic", "play");
    assert_eq!(running(&read("Move line 2 from G7 to G6")), [json!({"type": "move", "unit": "line-2", "to": "G6"})]);
}

#[test]
fn cards_may_be_counted() {
    let read = asked_for("joan-of-arc", "vote");
    let cards = ["y3", "y3", "engineer"];
    let attack = [json!({"type": "attack", "to": "bayonne", "from": "bordeaux", "cards": cards, "influence": 3})];
    for pile in ["two Y3 and engineer influence 3", "2 Y3 and an Engineer, plus 3 influence"] {
        assert_eq!(running(&read(&format!("attack Bayonne from Bordeaux with {pile}"))), attack, "{pile}");
    }
}

#[test]
fn thanks_after_an_order_is_only_manners() {
    let read = asked_for("fantasy-warlord", "bid");
    for text in ["Done, thanks!", "Done thanks", "done - thank you", "Done. Cheers!"] {
        assert_eq!(running(&read(text)), [json!({"type": "done"})], "{text}");
    }
    assert_eq!(running(&read("Bid 3, thanks.")), [json!({"type": "bid", "number": 3})]);
    assert_eq!(running(&read("Discard it, thanks")), [json!({"type": "discard"})]);
    assert!(running(&read("Leave, thanks")).is_empty());
}

#[test]
fn a_leader_may_be_told_to_move_and_a_numbered_unit_still_moves_on_the_field() {
    let read = asked_for("fantasy-warlord", "bid");
    assert_eq!(
        running(&read("Move hero-1 to 0407")),
        [json!({"type": "march", "leaders": ["hero-1"], "path": ["0407"]})]
    );
    assert_eq!(running(&read("move 2 to 0407")), [json!({"type": "move", "unit": 2, "path": ["0407"]})]);
}

#[test]
fn several_orders_on_a_line_each_keep_only_their_own_words() {
    let read = asked_for("fantasy-warlord", "bid");
    let apart = running(&read("buy 10 MI\nbuy 2 ships\ndone"));
    assert_eq!(apart.len(), 3);
    for text in ["buy 10 MI and 2 ships, then done", "Buy 10 MI, 2 ships. Done.", "buy 10 MI; buy 2 ships and done"] {
        assert_eq!(running(&read(text)), apart, "{text}");
    }
    let texts: Vec<String> = read("bid 3 and done").orders.into_iter().map(|order| order.text).collect();
    assert_eq!(texts, ["bid 3", "done"]);
    for unclear in
        ["buy 10 MI and 5 HC at 0407", "buy 10 MI and 5 HC\nat 0407", "bid 3 and leave", "bid 3 and done if Bo passes"]
    {
        let script = read(unclear);
        assert!(running(&script).is_empty() && !remarks(&script).is_empty(), "{unclear}");
    }
}

#[test]
fn an_attack_may_name_who_stays_behind() {
    let read = asked_for("warlords-of-europe", "end_turn");
    let cases =
        [("everything but 1", json!(1)), ("all but two spearmen", json!({"spearman": 2})), ("everything", json!(0))];
    for (units, all_but) in cases {
        let attack = json!({"type": "attack", "from": "A1", "to": "A2", "units": {}, "all_but": all_but});
        assert_eq!(running(&read(&format!("attack A2 from A1 with {units}"))), [attack], "{units}");
    }
}

#[test]
fn a_greeting_is_no_answer_even_if_it_spells_a_kind_of_troops() {
    let script = asked_for("fantasy-warlord", "enter")("Hi\n\nenter slot 1");
    assert_eq!((running(&script).len(), remarks(&script)), (1, String::new()));
}

#[test]
fn half_an_offered_order_is_not_dropped_as_chat() {
    assert!(remarks(&asked_for("fantasy-warlord", "bid")("Bid")).contains("did you mean `bid "));
    let read = asked_for("warlords-of-europe", "choose_position");
    assert!(remarks(&read("I'll go first please")).contains("did you mean `go first`?"));
    assert!(remarks(&read("undo")).contains("`take back`"));
    let read = asked_for("warlords-of-europe", "place_start");
    assert!(remarks(&read("castle in Mercia, warlord in Kent")).contains("`place castle in Mercia, warlord in Kent`"));
}

#[test]
fn a_command_card_is_not_spent_on_nobody_above_a_move() {
    let read = asked_for("napoleonic", "play");
    assert!(remarks(&read("Play left 3\nmove line-2 to G6")).contains("the card above orders no unit"));
    assert_eq!(running(&read("play left 3\nEnd turn, thanks")).len(), 2);
}

#[test]
fn what_follows_with_is_never_taken_for_the_town_of_an_attack() {
    let script = asked_for("joan-of-arc", "vote")("attack Toulouse with two Y6");
    assert!(running(&script).is_empty() && remarks(&script).contains("`from`"), "{script:?}");
}

#[test]
fn passing_is_answered_with_the_order_that_does_it() {
    let read = asked_for("joan-of-arc", "end_turn");
    for text in ["pass", "No thanks", "I pass."] {
        assert_eq!(remarks(&read(text)), "not run; to do nothing here, write `end turn`\n", "{text}");
    }
    let read = asked_for("joan-of-arc", "vote");
    assert!(remarks(&read("pass")).contains("such as `vote for war`"));
    assert!(remarks(&read("War please. No cards for me")).contains("did you mean `vote War`?"));
    assert!(remarks(&read("I vote WAR and buy a card")).contains("did you mean `vote WAR and buy a card`?"));
}

#[test]
fn one_of_a_kind_may_be_asked_for_in_the_singular() {
    let read = asked_for("strongholds", "end");
    assert_eq!(running(&read("Recruit a miner")), [json!({"type": "recruit", "kind": "miners"})]);
    let at_the_brewery = json!({"type": "recruit", "kind": "spearmen", "source": "brewery"});
    assert_eq!(running(&read("recruit a spearman at the brewery")), [at_the_brewery]);
}

#[test]
fn a_numbered_unit_may_start_its_line_and_may_fire() {
    let read = asked_for("napoleonic", "play");
    assert!(remarks(&read("line 2 to G6")).contains("did you mean `move line-2 to G6`?"));
    assert_eq!(running(&read("fire at line-1 with line-4")), running(&read("attack line-1 with line-4")));
    assert_eq!(running(&read("fire at line-1 with line-4")).len(), 1);
}

#[test]
fn a_second_muster_is_refused_unless_it_is_only_checked() {
    let read = asked_for("warlords-of-europe", "end_turn");
    assert!(remarks(&read("muster 1 knight\nmuster 2 archers")).contains("one `muster` a round"));
    assert_eq!(remarks(&read("check muster 1 knight\nmuster 2 archers")), "");
}
