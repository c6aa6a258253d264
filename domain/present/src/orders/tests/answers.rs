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
    let simulation = Simulation { check_one_in: 0, ..Simulation::new(&CATALOGUE, ruleset, 3, 1) };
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
    for text in ["end", "Done"] {
        assert_eq!(remarks(&read(text)), "not run; to end your turn, write `end turn`\n", "{text}");
    }
    assert_eq!(remarks(&read("end turn\nend")), "");
}

#[test]
fn a_place_in_the_order_may_be_an_ordinal() {
    let read = asked_for("warlords-of-europe", "end_turn");
    for text in ["choose position 2", "Choose position 2nd", "position 2"] {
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
