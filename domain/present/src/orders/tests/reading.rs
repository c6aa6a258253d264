//! Orders as people type them.

use ledger_domain::CATALOGUE;
use serde_json::{Value, json};

use super::{commands, reader, script, table};
use crate::orders::grammar::Type;
use crate::orders::parser::Parser;
use crate::orders::vocabulary::Naming;
use crate::orders::{Ask, MAX_LINES, Mode, language};

#[track_caller]
fn all_read(who: &str, cases: &[(&str, Value)]) {
    let game = table();
    let language = language(game.campaign(), &reader(who));
    let wrong = cases.iter().filter_map(|(text, command)| {
        let script = language.read(text, Mode::Strict).unwrap();
        (!script.problems.is_empty() || commands(&script) != [command.clone()]).then(|| format!("{text}: {script:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn a_roll_keeps_its_label_as_typed() {
    let roll = |dice: &str, label: &str| json!({"type": "roll", "dice": dice, "label": label});
    all_read(
        "ann",
        &[
            ("roll 2d6+1 # siege", roll("2d6+1", "siege")),
            ("Roll\u{a0}2d6\u{a0}–\u{a0}1 #\u{a0}d’Erlon’s advance\u{a0}", roll("2d6 - 1", "d’Erlon’s advance")),
            (
                "ROLL\t(2d6+1)*2#“Grand Battery” opens fire, at last.",
                roll("(2d6+1)*2", "“Grand Battery” opens fire, at last."),
            ),
            ("roll 6d6>=5 # 2nd volley # left", roll("6d6>=5", "2nd volley # left")),
            ("roll 3 battle dice # charge", roll("3 battle dice", "charge")),
            ("roll 3d6!.", json!({"type": "roll", "dice": "3d6!"})),
            ("roll d6 #", json!({"type": "roll", "dice": "d6"})),
            ("roll d6 secretly", json!({"type": "roll", "dice": "d6", "secret": true})),
            ("secret roll d6", json!({"type": "roll", "dice": "d6", "secret": true})),
        ],
    );
}

#[test]
fn names_are_found_by_any_spelling() {
    let to = |piece: &str, to: &str| json!({"type": "move", "piece": piece, "to": to});
    all_read(
        "ann",
        &[
            ("Move A1 to ORLEANS.", to("a1", "orléans")),
            ("move old guard to saint malo # at last", to("Old Guard", "stm")),
            ("move “Old Guard” → the North Sea", to("Old Guard", "nth")),
            ("move a1 Saint–Malo", to("a1", "stm")),
            ("move to=paris, piece=a1", to("a1", "paris")),
            ("2. move a1 -> nowhere", to("a1", "nowhere")),
            ("play halley's comet", json!({"type": "play", "card": "comet"})),
            ("discard A♠", json!({"type": "discard", "card": "AS"})),
            ("give ten of hearts to Cyrille de Vitre", json!({"type": "give", "card": "10H", "to": "cy"})),
        ],
    );
}

#[test]
fn a_secret_name_is_known_only_to_its_owner() {
    all_read("bo", &[("reveal MOLE", json!({"type": "reveal", "piece": "Mole"}))]);
    all_read("ann", &[("reveal MOLE", json!({"type": "reveal", "piece": "MOLE"}))]);
}

#[test]
fn a_name_made_on_one_line_is_known_on_the_next() {
    let read = script("ann", "place \"1st\u{a0}Corps\" army at paris\nmove 1ST CORPS to stm", Mode::Strict);
    assert_eq!(commands(&read)[1], json!({"type": "move", "piece": "1st Corps", "to": "stm"}));
}

#[test]
fn fields_come_by_form_by_position_or_by_name() {
    let draw = json!({"type": "draw", "deck": "events", "count": 2});
    all_read(
        "ann",
        &[
            ("draw 2 cards from events", draw.clone()),
            ("draw events 2", draw.clone()),
            ("draw count: 2, deck: Events", draw),
            ("draw omens face up", json!({"type": "draw", "deck": "omens", "face_up": true})),
            ("adjust gold −3 # bribe", json!({"type": "adjust", "track": "gold", "by": -3, "label": "bribe"})),
            ("adjust Gold by + 3 for Bo", json!({"type": "adjust", "track": "gold", "by": 3, "player": "bo"})),
            ("consult weather -1", json!({"type": "consult", "table": "weather", "modifier": -1})),
            (
                "show AS, 2h and comet to bo cy",
                json!({"type": "show", "cards": ["AS", "2H", "comet"], "to": ["bo", "cy"]}),
            ),
            ("Take back", json!({"type": "take_back"})),
            (
                "place f1 as a fleet at North Sea count 3 attributes guns=74, flagship=yes secret",
                json!({"type": "place", "piece": "f1", "kind": "fleet", "at": "nth", "count": 3, "secret": true,
                   "attributes": {"guns": 74, "flagship": true}}),
            ),
            (
                "change a1 attributes morale none, banner \"12\"",
                json!({"type": "change", "piece": "a1", "attributes": {"morale": null, "banner": "12"}}),
            ),
            (r#"{"type": "done"}"#, json!({"type": "done"})),
        ],
    );
}

#[test]
fn free_text_runs_to_the_end_of_the_line_or_of_its_block() {
    let seal = |text: &str| json!({"type": "seal", "round": "1425", "text": text});
    all_read(
        "ann",
        &[
            ("say We’re #1, to be sure.", json!({"type": "say", "text": "We’re #1, to be sure."})),
            ("say to Bo and Cy: at dawn", json!({"type": "say", "to": ["bo", "cy"], "text": "at dawn"})),
            ("say to bo cy is lying", json!({"type": "say", "to": ["bo"], "text": "cy is lying"})),
            ("say “at dawn” to bo", json!({"type": "say", "to": ["bo"], "text": "at dawn"})),
            ("say:\r\nOne.\r\n\r\nTwo.\r\nEND", json!({"type": "say", "text": "One.\n\nTwo."})),
            ("seal 1425 a1 holds", seal("a1 holds")),
            ("seal 1425:\nmove a1 to stm\n\nroll d6\nend", seal("move a1 to stm\n\nroll d6")),
            ("seal 1425\nmove a1 to stm\n\nroll d6\n", seal("move a1 to stm\n\nroll d6")),
            ("seal 1425 \"a1 holds\nmove a2 to stm\"", seal("a1 holds\nmove a2 to stm")),
        ],
    );
}

#[test]
fn rulings_hold_other_orders() {
    let amend =
        json!({"type": "amend", "seq": 7, "command": {"type": "move", "piece": "a1", "to": "stm"}, "reason": "a slip"});
    all_read(
        "moderator",
        &[
            ("amend 7 to move a1 to Saint-Malo because a slip", amend.clone()),
            ("amend #7 (move a1 to stm): a slip", amend.clone()),
            ("propose amend entry 7 to move a1 to stm because a slip", json!({"type": "propose", "remedy": amend})),
            (
                "amend 7 to roll 2d6 # siege because a slip",
                json!({"type": "amend", "seq": 7, "command": {"type": "roll", "dice": "2d6", "label": "siege"}, "reason": "a slip"}),
            ),
            (
                "strike 7 reroll because cocked",
                json!({"type": "strike", "seq": 7, "chance": "reroll", "reason": "cocked"}),
            ),
            ("strike 7 reroll was unfair", json!({"type": "strike", "seq": 7, "reason": "reroll was unfair"})),
            ("rewind to 3 dispute 9 # misread", json!({"type": "rewind", "to": 3, "dispute": 9, "reason": "misread"})),
            (
                "reinterpret Empty Deck as Reshuffle from 4 because agreed",
                json!({"type": "reinterpret", "option": "empty_deck", "value": "reshuffle", "from": 4, "reason": "agreed"}),
            ),
            ("dispute 12 pause: too far", json!({"type": "dispute", "seq": 12, "pause": true, "reason": "too far"})),
            ("end winners ann, bo", json!({"type": "end", "winners": ["ann", "bo"]})),
        ],
    );
}

#[test]
fn a_list_may_take_several_lines() {
    let cards = json!({"type": "add_cards", "deck": "omens", "cards": [{"id": "flood", "copies": 2}, {"id": "fire"}]});
    all_read(
        "moderator",
        &[
            ("add cards omens flood copies 2, fire", cards.clone()),
            ("add cards omens flood copies 2,\n  fire", cards.clone()),
            ("add cards omens:\n- flood, copies 2\n- fire # new\nend", cards),
        ],
    );
}

#[test]
fn a_path_is_split_at_its_dashes_but_a_name_is_not() {
    let game = table();
    let language = language(game.campaign(), &reader("ann"));
    let path = Type::List(Box::new(Type::Name(Naming::Any)));
    for typed in ["Paris-Saint-Malo–orleans", "paris > saint malo -> Orléans", "paris, stm then orleans"] {
        let read = Parser::new(&language, typed).value(&path, "path", &Default::default());
        assert_eq!(read, Some(json!(["paris", "stm", "orléans"])), "{typed}");
    }
}

#[test]
fn counts_take_plurals_and_short_names() {
    let game = table();
    let language = language(game.campaign(), &reader("ann"));
    let kinds = Type::Choice(["spearman", "swordsman", "knight", "warlord"].map(String::from).into());
    let counts = Type::Map(Box::new(kinds), Box::new(Type::Integer));
    for typed in ["2 Sp, 1 kn, 1 wl", "2 spearmen, a knight and warlord", "spearman=2 knights 1, 1x warlord"] {
        let read = Parser::new(&language, typed).value(&counts, "units", &Default::default());
        assert_eq!(read, Some(json!({"spearman": 2, "knight": 1, "warlord": 1})), "{typed}");
    }
}

#[test]
fn an_error_gives_the_line_and_a_cure() {
    let cases = [
        ("mvoe a1 to paris", "did you mean `move a1 to paris`?"),
        ("move a1", "write `move PIECE to PLACE ["),
        ("move a1 to Saint Mallo", "did you mean `Saint-Malo`?"),
        ("roll 2d6 siege of Acre", "did you mean `roll 2d6 # siege of Acre`?"),
        ("2d6+1", "did you mean `roll 2d6+1`?"),
        ("draw events cuont 2", "did you mean `count`?"),
        ("draw events count 0", "from 1 to"),
        ("adjust gold by lots", "a whole number, but found `lots`"),
        ("say to anne attack at dawn", "did you mean `ann`?"),
        ("say to bo, cy is lying", "a `:` between"),
        ("say:\nhello\nseal 1 secret plan", "put `end`"),
        ("seal 1 \"never closed", "the quote that closes"),
        ("dispute 12", "the reason is missing"),
        ("end", "write `end winners WINNERS`"),
    ];
    let wrong = cases.into_iter().filter_map(|(text, cure)| {
        let problems = script("ann", &format!("# mine\n\n{text}"), Mode::Strict).problems;
        let is_right = matches!(&problems[..], [only] if only.line == 3 && only.detail.contains(cure));
        (!is_right).then(|| format!("{text}: {problems:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn questions_and_trials_are_not_commands() {
    let asks =
        |text| script("moderator", text, Mode::Strict).orders.into_iter().map(|order| order.ask).collect::<Vec<_>>();
    let done =
        |check| Ask::Command { command: json!({"type": "done"}), for_seat: Some("ann".into()), check, supplied: None };
    assert_eq!(asks("HELP move\nStatus"), [Ask::Help { topic: Some("move".into()) }, Ask::Status]);
    assert_eq!(asks("check as Ann done\nas ann: done"), [done(true), done(false)]);
    assert_eq!(asks("as ann done\ncheck"), [done(true)]);
}

#[test]
fn help_lists_only_what_the_sender_may_order() {
    let game = table();
    let help = |who, topic| language(game.campaign(), &reader(who)).help(topic);
    assert!(
        help("ann", None).contains("roll DICE [secret] [times TIMES] [# LABEL]\n")
            && !help("ann", None).contains("rewind")
    );
    assert!(help("moderator", None).contains("rewind to ENTRY [dispute DISPUTE] because REASON\n"));
    assert!(help("ann", Some("Place")).contains("owner: Left out, the sender's seat."));
}

#[test]
fn a_text_has_a_limit() {
    let game = table();
    let read = |lines| language(game.campaign(), &reader("ann")).read(&"done\n".repeat(lines), Mode::Strict);
    assert_eq!(read(MAX_LINES).unwrap().orders.len(), MAX_LINES);
    assert_eq!(read(MAX_LINES + 1).unwrap_err().code, "too_long");
}

#[test]
fn counts_cannot_make_a_short_line_stand_for_a_vast_command() {
    let game = ledger_testkit::Simulation::new(&CATALOGUE, "warlords-of-europe", 2, 1).begin().unwrap();
    let read = |text| language(game.campaign(), &reader("red")).read(text, Mode::Strict).unwrap();
    let most = commands(&read("standing casualties 150 archers, 50 knights"));
    assert_eq!(most[0]["casualties"].as_array().unwrap().len(), 200);
    for text in ["standing casualties 150 archers, 51 knights", "standing casualties 150 archers casualties 51 knights"]
    {
        assert!(read(text).problems[0].detail.contains("at most 200"), "{text}: {:?}", read(text).problems);
    }
}

/// Each as a player of that game wrote it, with the order that it is taken for.
#[test]
fn the_games_orders_are_read_as_their_players_write_them() {
    let cases = [
        (
            "warlords-of-europe",
            "deploy 8 spearmen, 2 knights and 1 swordsman in B2",
            "deploy 8 spearmen in Pomerania, 2 knights in Pomerania, swordsman in Pomerania",
        ),
        ("warlords-of-europe", "muster archer in B2, two knights", "muster archer in Pomerania, 2 knights"),
        (
            "warlords-of-europe",
            "muster start B4, knight in C3, 2 spearmen in C3",
            "muster knight in Macedonia, 2 spearmen in Macedonia start Carpathia",
        ),
        ("warlords-of-europe", "buy 2 knights and 1 archer in B3", "muster 2 knights in Mazovia, archer in Mazovia"),
        ("warlords-of-europe", "place castle in A3, warlord in A4", "place start castle Mercia warlord Scotland"),
        (
            "warlords-of-europe",
            "attack A2 from A1 with 2 knights and my warlord",
            "attack Wessex from Ireland with 2 knights, 1 warlord",
        ),
        ("warlords-of-europe", "No merchant", "skip merchant"),
        ("joan-of-arc", "buy a card", "buy 1 card"),
        ("joan-of-arc", "Buy two cards.", "buy 2 cards"),
        (
            "joan-of-arc",
            "attack Reims from Troyes with Y5, Y4 and an Engineer",
            "attack reims from troyes with y5, y4, engineer",
        ),
        (
            "joan-of-arc",
            "attack Reims from Troyes with Y6 Y5 and 2 influence",
            "attack reims from troyes with y6, y5 influence 2",
        ),
        ("joan-of-arc", "end my turn", "end turn"),
        ("napoleonic", "Council: Wellington, and artillery general level 1", "council army wellington artillery 1"),
        ("strongholds", "move Peasants 2 to c6", "move peasants-2 to C6"),
        ("strongholds", "recruit 1 spearmen", "recruit spearmen"),
        ("fantasy-warlord", "Buy 10 medium infantry at 301", "buy 10 MI at 0301"),
        ("fantasy-warlord", "Move unit 1 to 1205", "move 1 to 1205"),
    ];
    for (ruleset, typed, meant) in cases {
        let seats = &["ann", "bo", "cy"][..if ruleset == "napoleonic" { 2 } else { 3 }];
        let game = ledger_testkit::MemoryCampaign::create(
            &super::CATALOGUE,
            &super::NewCampaign::new("Trial", ruleset, seats),
            1,
        )
        .unwrap();
        let language = crate::orders::language(game.campaign(), &super::reader("ann"));
        let script = language.read(typed, Mode::Mail).unwrap();
        let read: Vec<String> = super::running(&script).iter().map(|command| language.write(command)).collect();
        assert_eq!(read, [meant], "{typed}: {script:?}");
    }
}
