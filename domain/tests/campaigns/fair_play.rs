//! Nobody gains a power, a secret or another's turn by a ruling, a proposal or a deadline.

use ledger_domain::CATALOGUE;
use ledger_engine::Halt;
use ledger_engine::audit::{Expected, audit_text};
use ledger_engine::decide::NewCampaign;
use ledger_engine::record::Reader;
use ledger_present::orders::{Mode, language};
use ledger_present::report::report;
use ledger_present::sentences::narrate;
use ledger_testkit::MemoryCampaign;
use serde_json::{Value, json};

use crate::support::{Game, SEATS, event, events, reader, request};

fn proposing(mut remedy: Value) -> Value {
    remedy["reason"] = "A slip.".into();
    json!({"type": "propose", "remedy": remedy})
}

fn seal(game: &mut Game, who: &str, round: &str, text: &str) -> u64 {
    game.play(who, json!({"type": "seal", "round": round, "text": text})).seq
}

fn time_out(game: &mut Game) -> u64 {
    game.play("moderator", json!({"type": "time_out"})).seq
}

/// All that `who` can read of the record and the disputes.
fn readable(game: &Game, who: &str) -> String {
    let (campaign, reader) = (game.0.campaign(), reader(who));
    let report = report(campaign, &reader, 0, None, game.0.history()).unwrap().text();
    let cases: Vec<_> = campaign.disputes(&reader).iter().map(|it| it.id).collect();
    let cases: Vec<_> = cases
        .iter()
        .map(|id| {
            campaign.case_file(*id, &reader, game.0.history(), ledger_present::sentences::describe, |_| None).unwrap()
        })
        .collect();
    format!("{} {report} {}", game.export(who), json!([cases, campaign.precedents("", &reader)]))
}

#[test]
fn players_cannot_put_words_in_the_moderators_mouth() {
    let mut game = Game::new();
    seal(&mut game, "bo", "spring", "Storm the gate.");
    let seq = game.play("moderator", json!({"type": "roll", "dice": "1d6"})).seq;
    for command in [json!({"type": "unseal", "round": "spring"}), json!({"type": "end", "winners": ["ann"]})] {
        game.refused("ann", proposing(json!({"type": "amend", "seq": seq, "command": command})), "moderator_only");
    }
    let slip = game.adjust("ann", 5);
    let ruling = game.rule(json!({"type": "strike", "seq": slip})).entries[0].seq;
    game.refused("ann", proposing(json!({"type": "strike", "seq": ruling})), "moderator_only");
    assert!(!readable(&game, "ann").contains("Storm"));
}

#[test]
fn players_cannot_have_the_moderators_die_rolled_again() {
    let mut game = Game::new();
    let slip = game.adjust("ann", 5);
    game.play("moderator", json!({"type": "roll", "dice": "1d6", "secret": true}));
    game.refused("ann", proposing(json!({"type": "strike", "seq": slip, "chance": "reroll"})), "moderator_only");
    game.play("ann", proposing(json!({"type": "strike", "seq": slip})));
}

#[test]
fn an_entry_that_is_played_again_says_when_its_dice_are_new() {
    for (chance, is_new) in [("keep", false), ("reroll", true)] {
        let mut game = Game::new();
        let slip = game.adjust("ann", 5);
        game.play("bo", json!({"type": "roll", "dice": "1d6"}));
        game.rule(json!({"type": "strike", "seq": slip, "chance": chance}));
        let told = narrate(game.0.campaign(), &game.entry(game.seq(), "cy")).into_lines().join(" ");
        assert_eq!((told.contains("1d6"), told.contains("new dice")), (true, is_new), "{told}");
    }
}

#[test]
fn nobody_agrees_to_an_order_that_they_cannot_read() {
    let mut game = Game::new();
    let seq = seal(&mut game, "ann", "spring", "Hold.");
    let command = json!({"type": "seal", "round": "spring", "text": "Charge."});
    let id = game.play("ann", proposing(json!({"type": "amend", "seq": seq, "command": command}))).seq;
    game.refused("bo", json!({"type": "agree", "proposal": id}), "secret_proposal");
}

#[test]
fn a_later_time_out_does_not_fall_on_another_when_an_earlier_is_struck() {
    let mut game = Game::new();
    game.play("moderator", json!({"type": "set_order", "players": SEATS}));
    let (anns, bos) = (time_out(&mut game), time_out(&mut game));
    let ruling = game.rule(json!({"type": "strike", "seq": anns}));
    assert_eq!(ruling.effects.unwrap().dropped.iter().map(|it| it.seq).collect::<Vec<_>>(), [bos]);
    assert_eq!(game.state("ann")["awaiting"], json!(["ann"]));
}

#[test]
fn a_time_out_is_not_played_again_on_an_earlier_turn_of_the_same_player() {
    let mut game = Game::new();
    game.play("moderator", json!({"type": "set_order", "players": SEATS}));
    let first = time_out(&mut game);
    ["bo", "cy"].iter().for_each(|seat| _ = game.play(seat, json!({"type": "done"})));
    time_out(&mut game);
    game.rule(json!({"type": "strike", "seq": first}));
    assert_eq!(game.state("ann")["awaiting"], json!(["ann"]));
}

#[test]
fn a_time_out_stands_when_something_else_is_struck() {
    let mut game = Game::new();
    let slip = game.adjust("cy", 5);
    game.play("moderator", json!({"type": "set_order", "players": SEATS}));
    time_out(&mut game);
    assert_eq!(game.rule(json!({"type": "strike", "seq": slip})).effects.unwrap().dropped, []);
    assert_eq!(game.state("ann")["awaiting"], json!(["bo"]));
}

#[test]
fn a_preview_that_stops_names_what_may_yet_fall_and_compares_one_moment() {
    let mut game = Game::new();
    let income = game.adjust("ann", 5);
    let roll = game.play("bo", json!({"type": "roll", "dice": "1d6"})).seq;
    let spending = game.adjust("ann", -15);
    let strike = json!({"type": "strike", "seq": income, "chance": "reroll", "reason": "No income."});
    let preview = game.0.preview(&request("moderator", strike.clone())).unwrap();
    let effects = preview.effects.unwrap();
    assert_eq!(preview.stopped.map(|stop| (stop.seq, stop.before)), Some((roll, Halt::Chance)));
    assert_eq!((effects.compared_at, effects.unchecked), (Some(income), vec![spending]));
    assert_eq!(effects.changes, [json!({"op": "replace", "path": "/players/ann/tracks/gold", "value": 10})]);
    assert_eq!(game.send("moderator", strike).effects.unwrap().dropped[0].seq, spending);
}

#[test]
fn a_players_preview_goes_past_a_die_and_a_card_of_theirs_that_are_on_record() {
    let mut game = Game::new();
    let income = game.adjust("ann", 5);
    game.play("bo", json!({"type": "roll", "dice": "1d6"}));
    game.play("ann", json!({"type": "draw", "deck": "omens"}));
    let spending = game.adjust("ann", -15);
    let strike = request("moderator", json!({"type": "strike", "seq": income, "reason": "No income."}));
    let preview = game.0.preview(&strike.read_by(reader("ann"))).unwrap();
    assert_eq!((preview.stopped, preview.effects.unwrap().dropped[0].seq), (None, spending));
}

#[test]
fn secrets_close_again_when_the_end_is_undone() {
    for kind in ["strike", "rewind"] {
        let mut game = Game::new();
        game.draw("ann", "comet");
        let end = game.play("moderator", json!({"type": "end", "winners": []})).seq;
        let remedy =
            if kind == "strike" { json!({"type": kind, "seq": end}) } else { json!({"type": kind, "to": end - 1}) };
        assert!(game.rule(remedy).effects.unwrap().secrets_were_open);
        let now = game.0.campaign();
        for seq in 1..=game.seq() {
            let state = json!(now.view_of(&now.at(seq, game.0.history()).unwrap(), &Reader::Observer));
            assert!(!state["players"].to_string().contains("comet"), "{kind}, at {seq}");
        }
        assert!(events(&game.entry(2, "observer"), "dealt").is_empty());
    }
}

#[test]
fn a_dispute_about_a_secret_is_for_those_who_know_it() {
    let mut game = Game::new();
    let seq = seal(&mut game, "ann", "spring", "March on Rouen.");
    let id = game.play("ann", json!({"type": "dispute", "seq": seq, "reason": "I meant Zanzibar."})).seq;
    game.play("moderator", json!({"type": "testify", "dispute": id, "text": "Zanzibar is far."}));
    game.refused("bo", json!({"type": "testify", "dispute": id, "text": "What?"}), "private_dispute");
    game.play("moderator", json!({"type": "dismiss", "dispute": id, "reason": "No ship for Zanzibar."}));
    game.play("ann", json!({"type": "appeal", "dispute": id, "reason": "Zanzibar has a port."}));
    game.play("moderator", json!({"type": "strike", "seq": seq, "dispute": id, "reason": "Zanzibar it is."}));
    for who in ["bo", "observer"] {
        assert!(!readable(&game, who).contains("Zanzibar"), "{who}");
        assert_eq!(json!(game.0.campaign().disputes(&reader(who)))[0]["status"], "upheld");
    }
    let own = json!(game.0.campaign().disputes(&reader("ann")));
    assert!(own[0]["statements"].as_array().unwrap().iter().all(|said| said["text"].to_string().contains("Zanzibar")));
}

#[test]
fn with_no_moderator_an_appeal_can_be_withdrawn_and_a_proposal_is_its_makers() {
    let mut game = Game::new();
    let seq = game.adjust("ann", 5);
    let id = game.play("bo", json!({"type": "dispute", "seq": seq, "reason": "It is 3."})).seq;
    let proposal = game.play("bo", proposing(json!({"type": "strike", "seq": seq, "dispute": id}))).seq;
    ["ann", "cy"].iter().for_each(|seat| _ = game.play(seat, json!({"type": "agree", "proposal": proposal})));
    let case = |game: &Game| json!(game.0.campaign().disputes(&Reader::Observer))[0].take();
    assert_eq!(
        json!([case(&game)["statements"][1]["by"], case(&game)["statements"][1]["proposal"]]),
        json!(["bo", proposal])
    );
    assert_eq!(game.0.campaign().precedents("", &Reader::Observer)[0].by, "bo");

    game.play("ann", json!({"type": "appeal", "dispute": id, "reason": "On second thoughts."}));
    game.refused("bo", json!({"type": "withdraw", "dispute": id}), "under_appeal");
    game.play("ann", json!({"type": "withdraw", "dispute": id}));
    assert_eq!(case(&game)["status"], "upheld");
}

#[test]
fn one_dispute_is_not_raised_twice() {
    let mut game = Game::new();
    let dispute = json!({"type": "dispute", "seq": game.adjust("ann", 5), "reason": "It is 3."});
    game.play("bo", dispute.clone());
    game.refused("bo", dispute, "already_disputed");
}

#[test]
fn a_deadline_opens_only_the_current_round_and_times_out_only_those_late_for_it() {
    let mut game = Game::new();
    seal(&mut game, "ann", "spring", "Hold.");
    seal(&mut game, "ann", "autumn", "Invade Zanzibar.");
    seal(&mut game, "bo", "spring", "Dig in.");
    let seq = time_out(&mut game);
    let entry = game.entry(seq, "observer");
    assert_eq!(event(&entry, "timed_out")["players"], json!(["cy"]));
    assert_eq!(events(&entry, "unsealed").iter().map(|it| &it["round"]).collect::<Vec<_>>(), ["spring"]);
    assert!(!readable(&game, "bo").contains("Zanzibar"));
    assert_eq!(game.state("bo")["awaiting"], json!(["bo", "cy"]));
}

#[test]
fn with_secret_pieces_a_deadline_closes_the_round_and_opens_nothing() {
    let mut game = Game::new();
    let note = |game: &Game| {
        let actions = game.0.campaign().actions(&reader("ann"), game.0.history());
        actions.into_iter().find(|action| action.kind == "seal").unwrap().note.unwrap()
    };
    assert!(note(&game).contains("Then everyone does"));
    game.play("ann", json!({"type": "place", "piece": "spy", "kind": "spy", "at": "paris", "secret": true}));
    assert!(note(&game).contains("only if the moderator unseals"));
    seal(&mut game, "ann", "spring", "The spy goes to Zanzibar.");
    time_out(&mut game);
    assert!(!readable(&game, "bo").contains("Zanzibar") && game.0.campaign().awaits_moderator());
    assert!(game.0.send("bo", json!({"type": "seal", "round": "spring", "text": "Late."})).is_err());
    game.play("moderator", json!({"type": "unseal", "round": "spring"}));
    assert!(readable(&game, "bo").contains("Zanzibar"));
}

#[test]
fn a_text_that_would_cast_too_many_dice_is_refused_before_any() {
    let game = Game::new();
    let read = |line: &str, times| language(game.0.campaign(), &reader("ann")).read(&line.repeat(times), Mode::Strict);
    // Each of these casts 1,000 dice, and rerolls to the limit of 1,000 more.
    assert!(read("roll 1000d1000000r<999999\n", 25).is_ok());
    assert_eq!(read("roll 1000d1000000r<999999\n", 26).unwrap_err().code, "too_many_dice");
    assert!(read("roll 20d6!\n", 2000).is_ok());
}

#[test]
fn a_round_that_was_sealed_ahead_does_not_fall_due_while_the_one_before_is_with_the_moderator() {
    let mut game = Game::new();
    game.play("ann", json!({"type": "place", "piece": "spy", "kind": "spy", "at": "paris", "secret": true}));
    ["spring", "autumn"].iter().for_each(|round| _ = seal(&mut game, "ann", round, "Hold."));
    time_out(&mut game);
    assert!(!game.0.campaign().has_sealed_round());
    seal(&mut game, "bo", "autumn", "March.");
    assert_eq!((game.0.campaign().has_sealed_round(), &game.state("bo")["awaiting"]), (true, &json!(["cy"])));
}

#[test]
fn the_end_opens_a_dispute_about_a_secret_but_not_one_about_a_private_message() {
    let mut game = Game::new();
    let sealed = seal(&mut game, "ann", "spring", "Hold.");
    let said = game.play("ann", json!({"type": "say", "text": "Let us betray Cy.", "to": ["bo"]})).seq;
    game.play("ann", json!({"type": "dispute", "seq": sealed, "reason": "I meant Zanzibar."}));
    let id = game.play("ann", json!({"type": "dispute", "seq": said, "reason": "I did not mean betray."})).seq;
    game.play("moderator", json!({"type": "dismiss", "dispute": id, "reason": "You said betray."}));
    game.play("moderator", json!({"type": "end", "winners": []}));
    assert!(readable(&game, "cy").contains("Zanzibar") && !readable(&game, "cy").contains("betray"));
    assert!(audit_text(&CATALOGUE, &game.export("cy"), Expected::default()).unwrap().rules_run);
}

#[test]
fn a_proposal_says_when_it_would_reroll_or_show_a_whole_hand() {
    let mut game = Game::new();
    game.draw("bo", "comet");
    let seq = game.adjust("bo", 1);
    let remedy = json!({"type": "amend", "seq": seq, "command": {"type": "show", "to": ["ann"]}, "chance": "reroll"});
    let id = game.play("ann", proposing(remedy)).seq;
    let told = narrate(game.0.campaign(), &game.entry(id, "bo")).into_lines().join(" ");
    assert!(told.contains("roll and draw afresh") && told.contains("the whole hand"), "{told}");
}

#[test]
fn a_lone_player_cannot_make_the_moderators_entry_fall() {
    let new = NewCampaign::new("Solo", "open-table", &["ann"]).with_scenario(json!({"tracks": {"gold": {"min": 0}}}));
    let mut game = Game(MemoryCampaign::create(&CATALOGUE, &new, 1).unwrap());
    let seq = game.adjust("ann", 5);
    game.play("moderator", json!({"type": "adjust", "track": "gold", "player": "ann", "by": -5}));
    game.refused("ann", proposing(json!({"type": "strike", "seq": seq})), "moderator_only");
}

#[test]
fn an_order_that_names_a_unit_by_its_hex_does_not_find_another_there() {
    let mut game =
        Game(MemoryCampaign::create(&CATALOGUE, &NewCampaign::new("Trial", "strongholds", &["ann", "bo"]), 1).unwrap());
    let seat = game.0.campaign().awaiting()[0].to_string();
    let place =
        |piece: &str, kind: &str| json!({"type": "place", "piece": piece, "kind": kind, "owner": seat, "at": "G1"});
    let seq = game.play("moderator", place("first", "peasants")).seq;
    let moved = game.play(&seat, json!({"type": "move", "unit": "G1", "to": "H1"})).seq;
    let ruling = game.rule(json!({"type": "amend", "seq": seq, "command": place("second", "peasants")}));
    assert_eq!(ruling.effects.unwrap().dropped.iter().map(|it| it.seq).collect::<Vec<_>>(), [moved]);
}
