//! A slip never tells a secret or spends a move.

use ledger_domain::CATALOGUE;
use ledger_engine::decide::NewCampaign;
use ledger_testkit::MemoryCampaign;
use serde_json::{Value, json};

use super::{reader, running, table};
use crate::orders::{Mode, language};

const ALL_MODES: [Mode; 3] = [Mode::Strict, Mode::Mail, Mode::UnwrappedMail];

/// Each text must give these commands or, for a string, nothing but a problem that says so.
#[track_caller]
fn check(game: &MemoryCampaign, who: &str, modes: &[Mode], cases: &[(&str, Value)]) {
    let (language, mut wrong) = (language(game.campaign(), &reader(who)), Vec::new());
    for ((text, expected), mode) in cases.iter().flat_map(|case| modes.iter().map(move |mode| (case, mode))) {
        let script = language.read(text, *mode).unwrap();
        let is_right = match expected.as_str() {
            Some(words) => script.problems.iter().any(|problem| problem.detail.contains(words)),
            None => script.problems.is_empty() && json!(running(&script)) == *expected,
        };
        wrong.extend(
            (!is_right).then(|| format!("{mode:?} {text:?}: {} {:?}", json!(running(&script)), script.problems)),
        );
    }
    assert_eq!(wrong.join("\n"), "");
}

fn seal(round: &str, text: &str) -> Value {
    json!({"type": "seal", "round": round, "text": text})
}

fn done() -> Value {
    json!({"type": "done"})
}

fn roll() -> Value {
    json!({"type": "roll", "dice": "2d6"})
}

#[test]
fn lines_under_a_seal_never_run() {
    let cases = [
        (
            "seal Spring 1901:\nmove a1 to reims\nroll 2d6\nend",
            json!([seal("Spring 1901", "move a1 to reims\nroll 2d6")]),
        ),
        ("Seal orders for Turn 3, night:\n\nmove a1 to reims", json!([seal("Turn 3, night", "move a1 to reims")])),
        (
            "seal Fall 1901: a2 holds\nmove a1 to reims\nend\ndone",
            json!([seal("Fall 1901", "a2 holds\nmove a1 to reims"), done()]),
        ),
        (
            "seal 1901: my orders are these:\nmove a1 to reims",
            json!([seal("1901", "my orders are these:\nmove a1 to reims")]),
        ),
        ("seal 1901: a1 holds\ndone", json!([seal("1901", "a1 holds"), done()])),
        ("seal 1901: a1 holds\n\nroll 2d6", json!([seal("1901", "a1 holds"), roll()])),
        ("seal 1901: a2 holds\nmove a1 to reims", json!("to seal it too, put `end`")),
        ("seal 1901: a2 holds\n\nmove a1 to reims\nend", json!("may belong to the text above")),
        ("seal Spring 1901\n\nmove a1 to reims", json!("`seal")),
        ("seal 1901 spring\n\nmove a1 to reims", json!("to seal it too")),
        ("seal 1901:\nhold\nend\nmove a1 to reims\nend", json!("keep one `end`")),
        ("seal a1 to Reims: at once", json!("everyone reads a round's name")),
    ];
    check(&table(), "ann", &ALL_MODES, &cases);
    let headings = ["Sealed orders for spring:", "sael 1901:", "Please seal these for me.", "SECRET ORDERS"];
    let texts = headings.map(|heading| format!("{heading}\n\nmove a1 to reims\nend"));
    check(&table(), "ann", &[Mode::Mail], &texts.each_ref().map(|text| (text.as_str(), json!("would run in public"))));
}

#[test]
fn a_message_that_names_a_seat_never_goes_to_all() {
    let private = [
        "say Bo: attack at dawn",
        "say privately to Bo: attack at dawn",
        "say @Bo attack at dawn",
        "say: Dear Bo, attack at dawn",
        "say (to Bo only) attack at dawn",
        "say \"Bo, attack at dawn\"",
        "say:\nBo,\nattack at dawn\nend",
        "say attack at dawn to Bo",
        "say note for Bo: attack at dawn",
    ];
    check(&table(), "ann", &ALL_MODES, &private.map(|text| (text, json!("write `say to bo: …`, or `say to all: …`"))));
    let cases = [
        ("say Cyrile: attack at dawn", json!("seems to be private")),
        ("say in private: attack at dawn", json!("seems to be private")),
        ("say to all but Bo: attack him", json!("seems to be private")),
        ("say to all: Bo is a liar", json!([{"type": "say", "text": "Bo is a liar"}])),
        ("say to @Bo: at dawn", json!([{"type": "say", "to": ["bo"], "text": "at dawn"}])),
        ("say Good luck", json!([{"type": "say", "text": "Good luck"}])),
        ("say well played, Bo!", json!([{"type": "say", "text": "well played, Bo!"}])),
    ];
    check(&table(), "ann", &ALL_MODES, &cases);
}

#[test]
fn showing_a_whole_hand_to_all_is_spelt_out() {
    let cases = [
        ("show", json!("`show my hand to all`")),
        ("Show.", json!("`show my hand to all`")),
        ("show my hand to all", json!([{"type": "show"}])),
        ("show hand to Bo", json!([{"type": "show", "to": ["bo"]}])),
        ("show AS to all", json!([{"type": "show", "cards": ["AS"]}])),
    ];
    check(&table(), "ann", &ALL_MODES, &cases);
}

#[test]
fn a_line_is_judged_with_its_paragraph() {
    let cases = [
        ("roll 2d6\n\nI have a fine hand this turn, although it is nothing that I care to\nshow.", json!([roll()])),
        ("roll 2d6\n\nI shall be very glad when this dreadful campaign is well and truly\ndone.", json!([roll()])),
        ("Whatever happens, please do not\nsay anything to him\n\nroll 2d6", json!([roll()])),
        ("If the rain holds off next week then I suppose that I will have to\nmove a1 to Reims.", json!([])),
        ("Take back what I said about your dice.\nroll 2d6", json!([roll()])),
        ("Sorry that this is so late, work has been murder all week\nroll 2d6", json!([roll()])),
        (
            "I shall be very glad when this dreadful campaign is well and truly\ndone",
            json!("may be the end of the sentence"),
        ),
        ("take back because I misread the map", json!([{"type": "take_back", "reason": "I misread the map"}])),
    ];
    check(&table(), "ann", &ALL_MODES[1..], &cases);
}

#[test]
fn a_line_in_doubt_holds_what_may_depend_on_it() {
    let draw = json!({"type": "draw", "deck": "events"});
    let cases = [
        ("draw events\nmvoe a1 to reims\nroll 2d6\ndone", json!([draw, roll()])),
        ("draw events\ndone\n\nPS please move a1 to Reims as well", json!([draw])),
        ("| move a1 to reims\ndone", json!([])),
        ("done\n\nCheers,\nDon", json!([done()])),
    ];
    check(&table(), "ann", &[Mode::Mail], &cases);
}

#[test]
fn a_wrapped_order_is_joined_or_refused() {
    let spy = json!({"type": "place", "piece": "spy", "kind": "agent", "at": "paris", "count": 3, "secret": true});
    let cases = [
        ("place spy as agent at Paris count 3\nsecret", json!([spy])),
        ("show AS\nto Bo", json!([{"type": "show", "cards": ["AS"], "to": ["bo"]}])),
    ];
    check(&table(), "ann", &ALL_MODES, &cases);
    let long = "First corps holds the mill until the evening and then falls back";
    let texts = [
        format!("seal 1901: {long}\nthrough the woods."),
        format!("say to Bo: {long}\nthrough the woods."),
        format!("say to Bo: {long}\nSecond corps waits."),
        "say to Bo: my plan for the autumn is that we both\nmove a1 to paris".into(),
    ];
    let cases = [
        (&*texts[0], json!([seal("1901", &format!("{long} through the woods."))])),
        (&texts[1], json!([{"type": "say", "to": ["bo"], "text": format!("{long} through the woods.")}])),
        (&texts[2], json!("may belong to the text above it")),
        (&texts[3], json!("may belong to the text above it")),
        ("place spy as agent at Paris\n(keep it secret please)", json!("may belong to this order")),
        ("move a1 to Reims\nif it is still empty", json!("may belong to this order")),
        (
            "roll 2d6 # the assault on the left flank at Ligny\ndone",
            json!([
            {"type": "roll", "dice": "2d6", "label": "the assault on the left flank at Ligny"}, done()]),
        ),
    ];
    check(&table(), "ann", &[Mode::Mail], &cases);
}

#[test]
fn a_round_that_is_not_the_open_one_is_asked_about() {
    let mut game = table();
    check(&game, "ann", &ALL_MODES, &[("seal: hold", json!([seal("round-1", "hold")]))]);
    game.send("bo", seal("round-2", "hold")).unwrap();
    game.send("bo", seal("after", "hold")).unwrap();
    let cases = [
        ("seal round-3: hold", json!("the open round is `round-2`")),
        ("seal after: hold", json!("`seal ahead after: …`")),
        ("seal:\nhold\nend", json!([seal("round-2", "hold")])),
        ("seal Round 2: hold", json!([seal("round-2", "hold")])),
        ("seal ahead round-3: hold", json!([seal("round-3", "hold")])),
        ("seal: hold\nseal round-3: go", json!([seal("round-2", "hold"), seal("round-3", "go")])),
    ];
    check(&game, "ann", &ALL_MODES, &cases);
    check(&game, "bo", &ALL_MODES, &[("seal ruond-2: go", json!("the open round is `round-2`"))]);
    check(&game, "moderator", &ALL_MODES, &[("as ann seal round-3: go", json!("the open round is `round-2`"))]);
}

#[test]
fn names_that_sound_alike_stay_apart() {
    let mut new = NewCampaign::new("Trial", "open-table", &["ann", "wei"]);
    new.players[1].name = Some("张伟".into());
    let mut game = MemoryCampaign::create(&CATALOGUE, &new, 1).unwrap();
    let claims = |one: &str, other: &str| json!([{"type": "claim", "area": one}, {"type": "claim", "area": other}]);
    for area in ["山西", "Мат", "12"] {
        game.send("wei", json!({"type": "claim", "area": area})).unwrap();
    }
    let cases = [
        ("claim 陕西\nclaim 山西", claims("陕西", "山西")),
        ("claim Мать\nclaim МАТ", claims("Мать", "Мат")),
        ("claim Mat\nclaim 1-2", claims("Mat", "1-2")),
        ("say to 章薇: 你好", json!("there is no player `章薇`")),
        ("say to 张伟：你好", json!([{"type": "say", "to": ["wei"], "text": "你好"}])),
    ];
    check(&game, "ann", &ALL_MODES, &cases);
}

#[test]
fn no_word_is_skipped() {
    let cases = [
        ("draw events to 7", json!("not understood")),
        ("draw to 7 from events", json!("")),
        ("adjust gold to 5", json!("")),
        ("adjust gold -> 5", json!("")),
        ("roll 1d6 # a; roll 2d6 # b", json!("`roll 2d6 # b` would be part of the remark")),
        ("roll 1d6 # a roll 2d6 # b", json!("would be part of the remark")),
        ("move a1 to reims # at last; done", json!("`done` would be part of the remark")),
    ];
    check(&table(), "ann", &ALL_MODES, &cases);
    check(&table(), "moderator", &ALL_MODES, &[("add cards to events cards omens", json!("`omens` is a deck"))]);
}

#[test]
fn a_roll_is_read_whole_and_no_hint_changes_it() {
    let rolled = |dice: &str, times: u32| json!([{"type": "roll", "dice": dice, "times": times}]);
    let cases = [
        ("roll 2d6+1 3 times", rolled("2d6+1", 3)),
        ("roll 4 times d6", rolled("d6", 4)),
        ("roll 2d6 +1 leader, -2 terrain", json!([{"type": "roll", "dice": "2d6 +1 leader, -2 terrain"}])),
        (
            "roll 6 x d6",
            json!("for more dice write `6d6`, to multiply the total `d6*6`, and for separate rolls `roll d6 6 times`"),
        ),
        ("roll 3d6!>4", json!("write `3d6e>4`, and to explode on the top face and count those >4, `3d6!cs>4`")),
        ("roll 2 dice", json!([{"type": "roll", "dice": "2 dice"}])),
    ];
    check(&table(), "ann", &ALL_MODES, &cases);
    let game = table();
    for text in [
        "roll 2d6 drm 1",
        "roll 2d6 keep highest",
        "roll 2d6 +1 secertly",
        "don't roll 2d6",
        "roll d6 twice",
        "privately roll d6",
    ] {
        let script = language(game.campaign(), &reader("ann")).read(text, Mode::Strict).unwrap();
        assert!(!script.problems[0].detail.contains("did you mean `roll"), "{text}: {:?}", script.problems);
    }
}

#[test]
fn one_text_never_swallows_another_or_a_secret_order() {
    let cases = [
        ("say to all:\nGood luck\nsay to Bo:\nattack at dawn\nend", json!("put `end` on a line above it")),
        ("say:\nGood luck\nseal 1901: a1 holds\nend", json!("put `end` on a line above it")),
        ("say:\nGood luck\nroll 2d6 secret\nend", json!("put `end` on a line above it")),
        ("seal 1901:\na1 holds\nsay to Bo: attack at dawn\nend", json!("put `end` on a line above it")),
        ("say to all: Good luck. say to Bo: attack at dawn", json!("seems to be private")),
    ];
    check(&table(), "ann", &ALL_MODES, &cases);
}

#[test]
fn a_mark_of_privacy_anywhere_keeps_a_message_or_an_order_from_all() {
    let cases = [
        ("say: attack at dawn (Bo only)", json!("seems to be private")),
        ("say: Attack at dawn. For Bo's eyes only.", json!("seems to be private")),
        ("say everyone except Bo: attack him", json!("say to PLAYER, PLAYER")),
        ("roll 2d6 # secret", json!("does not hide")),
        ("show AS # to Bo", json!("does not hide")),
        ("play AS # face down", json!("does not hide")),
        ("roll 2d6 # secret door", json!([{"type": "roll", "dice": "2d6", "label": "secret door"}])),
        ("say: I trust that Bo has no secret", json!([{"type": "say", "text": "I trust that Bo has no secret"}])),
    ];
    check(&table(), "ann", &ALL_MODES, &cases);
    let cases = ["Private for Bo\nsay: attack at dawn", "say: attack at dawn\n(private, to Bo)"];
    check(&table(), "ann", &[Mode::Mail], &cases.map(|text| (text, json!("priva"))));
}

#[test]
fn what_stands_around_an_order_is_not_dropped() {
    let cases = [
        ("show AS\nto Bo", json!([{"type": "show", "cards": ["AS"], "to": ["bo"]}])),
        ("show AS\n\nto Bo", json!("may belong to this order")),
        ("If Bo attacks:\nmove a1 to reims\nOtherwise:\nmove a1 to rouen", json!("cannot judge a condition")),
        ("Roll dice:\nroll 2d6", json!([roll()])),
        ("say to Bo attack at dawn", json!([{"type": "say", "to": ["bo"], "text": "attack at dawn"}])),
        ("say to GM: is this legal?", json!([{"type": "say", "to": ["moderator"], "text": "is this legal?"}])),
        ("done\n\nShow some mercy, Bo\n\nTel: +44 20 7946 0000\nLondon N1 9GU", json!([done()])),
    ];
    check(&table(), "ann", &[Mode::Mail, Mode::UnwrappedMail], &cases);
}

#[test]
fn an_end_under_a_message_of_several_lines_does_not_end_the_turn() {
    let game =
        MemoryCampaign::create(&CATALOGUE, &NewCampaign::new("Trial", "strongholds", &["ann", "bo"]), 1).unwrap();
    let said = json!([{"type": "say", "to": ["bo"], "text": "A truce?\nI mean it."}]);
    check(&game, "ann", &ALL_MODES, &[("say to Bo: A truce?\nI mean it.\nend", said)]);
}

#[test]
fn chat_that_asks_for_privacy_anywhere_in_a_mail_stops_what_all_would_see() {
    let asking = [
        "For the GM only please",
        "For the GM only:",
        "Please don't show these to the others.",
        "Please keep these hidden until Bo has moved.",
        "I'd rather Cy didn't see this.",
        "Keep this under your hat.",
        "Bo must not know about it!",
        "(confidential)",
    ];
    for chat in asking {
        let mut texts = vec![format!("Hello,\n\n{chat}\n\nmove a1 to reims\nplay comet\ndone")];
        texts.extend((!chat.ends_with(':')).then(|| format!("move a1 to reims\ndone\n\n{chat}\n\nAnn")));
        let cases: Vec<_> = texts.iter().map(|text| (text.as_str(), json!("would run in public"))).collect();
        check(&table(), "ann", &ALL_MODES[1..], &cases);
    }
    let private = [
        "This next bit is just for Bo.\n\nsay: attack at dawn",
        "Bo, this is between you and me.\n\nsay: attack at dawn",
        "Hi Bo,\n\nsay: attack at dawn",
        "say: attack at dawn\n\n(that one is just for Bo)",
        "say: Cyrilly, attack at dawn",
        "say: I have the comet. Don't tell Cy.",
    ];
    check(&table(), "ann", &ALL_MODES[1..], &private.map(|text| (text, json!("`say to all: …`"))));
    let moved = json!({"type": "move", "piece": "a1", "to": "reims"});
    let cases = [
        ("Here are my orders, no secrets this time:\nmove a1 to reims", json!([moved])),
        ("Is this Thursday at 8 pm all right?\n\nmove a1 to reims", json!([moved])),
        ("Don't tell me that you rolled a six again.\n\nmove a1 to reims", json!([moved])),
        ("move a1 to reims\n\nFor the GM only:\nseal 1901: a2 holds", json!([moved, seal("1901", "a2 holds")])),
        ("say to all: Don't tell Cy.", json!([{"type": "say", "text": "Don't tell Cy."}])),
    ];
    check(&table(), "ann", &ALL_MODES[1..], &cases);
}

#[test]
fn no_line_of_a_private_letter_runs() {
    let letters = [
        "say to Bo: Here is my plan.\nMove a1 to Reims\nThen you come in from the north.",
        "say to Bo: Here is my plan.\nPlay comet",
        "say to Bo: Hello Bo,\n\nI have been thinking it over.\n\nMove a1 to Rouen.\n\nAre you in?",
        "say to Bo: Hello Bo,\n\nI have been thinking it over.",
    ];
    check(&table(), "ann", &ALL_MODES[1..], &letters.map(|text| (text, json!("may belong to the text above"))));
    let said = json!({"type": "say", "to": ["bo"], "text": "Truce?"});
    let cases = [
        ("say to Bo: Truce?\nroll 2d6\ndone\n\nSee you all at the club.", json!([said, roll(), done()])),
        ("say to Bo - Truce?\n\nAnd now for my orders:\nroll 2d6", json!([said, roll()])),
        ("seal:\na1 holds\ndone\n\nAnn", json!("put `end` on a line above it")),
    ];
    check(&table(), "ann", &ALL_MODES[1..], &cases);
}

#[test]
fn an_order_that_is_only_spoken_of_does_not_run() {
    let cases = [
        ("If this goes badly I may as well\nresign", json!("may be the end of the sentence")),
        ("If this goes badly I may as well\nresign.\n\nAnn", json!("may be the end of the sentence")),
        ("I think that I am\ndone", json!("may be the end of the sentence")),
        ("Finally got the kitchen painted.\nDone!", json!("may be chat")),
        ("Done.\n\nOrders to follow tomorrow.", json!("may be chat")),
        ("What I should have done last turn:\n\nmove a1 to Rouen\n\nOh well.", json!("is meant")),
        ("Option B, which I decided against:\n\nplay comet", json!("is meant")),
        ("Nothing to do this turn\ndone", json!([done()])),
        ("Sorry that I could not write sooner, here is what I would like:\nroll 2d6", json!([roll()])),
        ("Nice move to Rouen, Bo. That comet card is a menace.\n\ndone", json!([done()])),
        ("darw\ndone", json!([])),
        ("roll 2d6\nand draw\ndone", json!([roll()])),
        ("plya it\ndone", json!([])),
        ("roll for the siege\ndone", json!("expected a number")),
    ];
    check(&table(), "ann", &ALL_MODES[1..], &cases);
}

#[test]
fn second_thoughts_and_conditions_are_never_dropped() {
    let cases = [
        ("move a1 to reims\nActually no, scratch that.", json!("may take back `move a1 to reims`")),
        ("retreat if I am down to 1 man\ndone", json!([])),
        ("say to Bo: A truce?\nI will come at her through Reims, so be ready", json!("may belong to the text above")),
        ("roll on the weather table", json!("`consult weather table`")),
        ("roll 2d6, please.\nsay: more dice please", json!([roll(), {"type": "say", "text": "more dice please"}])),
    ];
    check(&table(), "ann", &ALL_MODES[1..], &cases);
    let game = MemoryCampaign::create(&CATALOGUE, &NewCampaign::new("Trial", "warlords-of-europe", &["ann", "bo"]), 1);
    check(&game.unwrap(), "ann", &ALL_MODES, &[("muster 4 spearmen\nmuster 1 archer", json!("one `muster` a round"))]);
}

#[test]
fn a_card_that_all_have_seen_is_played_before_its_twin_in_hand() {
    let mut new = NewCampaign::new("Trial", "open-table", &["ann", "bo"]);
    new.scenario = json!({"decks": {"events": {"cards": [{"id": "levy", "copies": 2}]}}});
    let mut game = MemoryCampaign::create(&CATALOGUE, &new, 1).unwrap();
    game.send("ann", json!({"type": "draw", "deck": "events", "count": 2})).unwrap();
    game.send("ann", json!({"type": "play", "card": "levy-2", "keep": true})).unwrap();
    let played = json!([{"type": "play", "card": "levy-2"}, {"type": "play", "card": "levy"}]);
    check(&game, "ann", &ALL_MODES, &[("play levy\nplay levy", played)]);
}

#[test]
fn a_seasons_slips_are_asked_about_and_its_habits_are_read() {
    let moved = |piece: &str| json!({"type": "move", "piece": piece, "to": "rouen"});
    let footer =
        "This email is confidential.\nIf you are not the intended recipient, tell us.\nDo not copy it to anyone else.";
    let signed = format!("move a1 to Rouen\ndone\n\n{footer}");
    let wrapped = "a1 waits until Cy commits his army, and the fleet sails for";
    let sealed = format!("seal 1901: {wrapped}\nRouen.");
    let cases = [
        ("place spy as agent at Reims # hidden, GM only", json!("does not hide")),
        ("move a1 to Reims # GM only", json!("does not hide")),
        ("roll d20 # secret, for the GM", json!("does not hide")),
        ("Hi Bo,\n\nI could do\n\nmove a1 to Rouen\n\nand then you take Paris.", json!("is meant")),
        ("Not my orders yet. Would this be legal?\n\nmove a1 to Rouen", json!("is meant")),
        ("There is a mistake. Last turn I sent\n\nmove a1 to Rouen", json!("is meant")),
        ("play comet\ndone\n\nPS I'll hang on to the Comet for now.", json!("may take back `play comet`")),
        ("move a1 to Reims\n*Rouen\ndone", json!("may take back")),
        ("move a1 to Reims\noops I mean\nmove a1 to Rouen", json!("may take back")),
        ("move a1 to Rouen\na2 too\ndone", json!([moved("a1")])),
        ("Okay Comet\nDone", json!("may be an order")),
        ("move a1 from Paris to Rouen\ndone", json!([moved("a1"), done()])),
        (
            "My orders for this turn:\n\n1. move a1 to Rouen\n2. move a2 to Rouen\n3. done",
            json!([moved("a1"), moved("a2"), done()]),
        ),
        ("seal 1901:\n- move a1 to Rouen\nend", json!([seal("1901", "- move a1 to Rouen")])),
        (&signed, json!([moved("a1"), done()])),
        (&sealed, json!([seal("1901", &format!("{wrapped} Rouen."))])),
    ];
    check(&table(), "ann", &ALL_MODES[1..], &cases);
}
