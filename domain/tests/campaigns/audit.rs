//! The audit, against a careless forger and against a host who signs a forgery.

use ledger_domain::CATALOGUE;
use ledger_engine::audit::{Audit, Broken, Expected, Findings, ParsedLine, audit_text};
use ledger_engine::chance::ChanceEventKind;
use ledger_engine::record::{Digest, Entry, Receipt, Signer};
use serde_json::{Value, json};

use crate::support::Game;

const HOST: [u8; 32] = [9; 32];

/// 2 roll, 3 draw, 4 secret roll, 5 adjust, 6 symbol dice, 7 strike of 5, 8 replay of 6, 9 supplied roll, 10 override.
fn played() -> Game {
    let mut game = Game::new();
    game.play("ann", json!({"type": "roll", "dice": "2d1000+1"}));
    game.play("bo", json!({"type": "draw", "deck": "spells", "count": 2}));
    game.play("cy", json!({"type": "roll", "dice": "1d1000", "secret": true}));
    game.adjust("ann", 5);
    game.play("bo", json!({"type": "roll", "dice": "2 battle"}));
    game.rule(json!({"type": "strike", "seq": 5}));
    game.supply("ann", json!({"type": "roll", "dice": "1d6"}), json!([6]));
    game.play("moderator", json!({"type": "adjust", "track": "gold", "player": "cy", "by": 1}));
    game
}

fn entries(game: &Game) -> Vec<Value> {
    game.0.entries().iter().map(|entry| json!(entry)).collect()
}

fn text(header: Value, entries: &[Value]) -> String {
    std::iter::once(&header).chain(entries).map(|line| format!("{line}\n")).collect()
}

/// What a dishonest host would do: chain the entries anew, and sign them.
fn signed(mut entries: Vec<Value>) -> String {
    let mut prev = Digest::ZERO;
    for entry in &mut entries {
        entry["prev"] = json!(prev);
        prev = Entry::from_export(&entry.to_string()).unwrap().computed_hash();
        entry["hash"] = json!(prev);
    }
    text(json!(Signer::new(&HOST).export_header(&"trial".into(), entries.len() as u64, prev)), &entries)
}

fn audit(export: &str) -> Result<Findings, Broken> {
    audit_text(&CATALOGUE, export, Expected::default())
}

fn in_event<'a>(entries: &'a mut [Value], seq: usize, kind: &str) -> &'a mut Value {
    entries[seq - 1]["events"].as_array_mut().unwrap().iter_mut().find(|event| event["type"] == kind).unwrap()
}

/// Another face of a die with this many sides.
fn next_face(face: &mut Value, sides: i64) {
    *face = json!(face.as_i64().unwrap() % sides + 1);
}

#[test]
fn a_sound_export_is_counted() {
    let game = played();
    let all = audit(&game.export("moderator")).unwrap();
    assert_eq!([all.entries, all.dice, all.cards, all.supplied_dice, all.overrides, all.rulings], [10, 5, 2, 1, 1, 1]);
    assert_eq!(
        ([all.void_rolls, all.void_dice, all.commitments, all.hidden], all.rules_run, all.differences.len()),
        ([1, 0, 0, 0], true, 0)
    );
    let public = audit(&game.export("observer")).unwrap();
    assert_eq!((public.dice, public.cards, public.hidden, public.rules_run), (4, 0, 5, false));
    assert!(public.to_string().contains("5 secrets are hidden in this copy"), "{public}");
}

#[test]
fn after_the_end_a_player_can_check_everything_despite_private_messages() {
    let mut game = played();
    game.play("ann", json!({"type": "say", "text": "psst", "to": ["bo"]}));
    game.play("bo", json!({"type": "draw", "deck": "spells"}));
    game.rule(json!({"type": "strike", "seq": 10}));
    game.play("moderator", json!({"type": "end", "winners": []}));
    let findings = audit(&game.export("cy")).unwrap();
    assert_eq!((findings.hidden, findings.cards, findings.rules_run, findings.differences), (2, 3, true, vec![]));
}

#[test]
fn an_edited_file_names_the_first_bad_entry() {
    let game = played();
    let header: Value = serde_json::from_str(game.export("moderator").lines().next().unwrap()).unwrap();
    type Edit = fn(&mut Vec<Value>);
    let edits: [(Edit, u64, &str); 6] = [
        (|all| next_face(&mut in_event(all, 2, "rolled")["faces"][0], 1000), 2, "has been changed"),
        (|all| in_event(all, 3, "dealt")["cards"][0] = json!("comet"), 3, "has been changed"),
        (|all| drop(all.remove(3)), 4, "missing or out of order"),
        (|all| all.swap(4, 5), 5, "missing or out of order"),
        (|all| all.truncate(8), 9, "cut short"),
        (|all| all[5] = json!("garbage"), 6, "garbled"),
    ];
    for (edit, seq, words) in edits {
        let mut all = entries(&game);
        edit(&mut all);
        let broken = audit(&text(header.clone(), &all)).unwrap_err();
        assert_eq!((broken.seq, broken.why.contains(words)), (Some(seq), true), "{broken}");
    }
}

#[test]
fn a_host_cannot_sign_its_way_out_of_the_seeds() {
    let game = played();
    assert!(audit(&signed(entries(&game))).is_ok());
    type Edit = fn(&mut Vec<Value>);
    let edits: [(Edit, u64, &str); 12] = [
        (|all| next_face(&mut in_event(all, 2, "rolled")["faces"][0], 1000), 2, "face is not the one"),
        (|all| next_face(&mut in_event(all, 2, "chance")["picks"][0][1], 1000), 2, "does not follow from its seed"),
        (|all| in_event(all, 2, "chance")["luck"] = json!("other"), 2, "does not follow from its seed"),
        (|all| in_event(all, 2, "chance")["seed"] = json!(Digest::ZERO), 2, "seed is not the one"),
        (|all| in_event(all, 2, "rolled")["total"] = json!(1), 2, "total"),
        (|all| in_event(all, 3, "dealt")["cards"].as_array_mut().unwrap().reverse(), 3, "card is not the one"),
        (|all| next_face(&mut in_event(all, 4, "rolled")["faces"][0], 1000), 4, "face is not the one"),
        (|all| in_event(all, 6, "rolled")["symbols"][0] = json!("crown"), 6, "symbol"),
        (|all| next_face(&mut in_event(all, 8, "kept")["picks"][0][1], 4), 8, "accounts for"),
        (|all| all[7]["command"]["label"] = json!("forged"), 8, "not the one that it claims"),
        (|all| all[8]["actor"] = json!("ann"), 9, "a player supplied"),
        (|all| all[4]["events"] = json!([all[0]["events"][1]]), 5, "before that has run out"),
    ];
    for (edit, seq, words) in edits {
        let mut all = entries(&game);
        edit(&mut all);
        let broken = audit(&signed(all)).unwrap_err();
        assert_eq!((broken.seq, broken.why.contains(words)), (Some(seq), true), "{broken}");
    }
}

#[test]
fn a_kept_receipt_exposes_a_history_that_was_rewritten_and_signed_again() {
    let game = played();
    let honest = signed(entries(&game));
    let receipt = |seq: u64| -> Receipt {
        Signer::new(&HOST).receipt(&"trial".into(), seq, game.0.entries()[seq as usize - 1].hash)
    };
    let holding =
        |export: &str, seq| audit_text(&CATALOGUE, export, Expected { key: None, receipts: vec![receipt(seq)] });
    assert_eq!(holding(&honest, 6).unwrap().receipts, [6]);

    let mut all = entries(&game);
    (all[4]["command"]["by"], in_event(&mut all, 5, "adjusted")["by"], in_event(&mut all, 5, "adjusted")["to"]) =
        (json!(6), json!(6), json!(16));
    let rewritten = signed(all);
    assert!(audit(&rewritten).is_ok() && holding(&rewritten, 4).is_ok());
    let broken = holding(&rewritten, 6).unwrap_err();
    assert_eq!((broken.seq, broken.why.contains("rewritten")), (Some(6), true));

    let unchecked = |findings: Result<Findings, Broken>| findings.unwrap().unchecked.join("");
    assert!(unchecked(holding(&signed(entries(&game)[..4].to_vec()), 6)).contains("newer than this export"));
    assert!(unchecked(holding(&game.export("moderator"), 6)).contains("not signed by this export's key"));
    let damaged = Receipt { hash: receipt(5).hash, ..receipt(6) };
    assert!(
        unchecked(audit_text(&CATALOGUE, &honest, Expected { key: None, receipts: vec![damaged] })).contains("damaged")
    );
}

#[test]
fn a_pinned_key_refuses_any_other() {
    let expected = || Expected { key: Some(Signer::new(&HOST).public_key()), receipts: vec![] };
    assert!(audit_text(&CATALOGUE, &signed(entries(&played())), expected()).unwrap().key_pinned);
    assert!(
        audit_text(&CATALOGUE, &played().export("ann"), expected()).unwrap_err().why.contains("is signed by the key")
    );
}

#[test]
fn an_entry_that_the_rules_would_decide_differently_is_reported_apart() {
    let mut all = entries(&played());
    in_event(&mut all, 10, "adjusted")["to"] = json!(99);
    in_event(&mut all, 7, "ruled")["reason"] = json!("Not what the command said.");
    let findings = audit(&signed(all)).unwrap();
    assert_eq!(findings.differences.iter().map(|it| it.seq).collect::<Vec<_>>(), [7, 10]);
    assert!(findings.to_string().contains("Entry 10: it has"), "{findings}");
}

#[test]
fn an_audit_that_skips_the_rules_does_not_vouch_for_them_and_still_checks_the_dice() {
    let skipping = |all: &[Value]| {
        let export = signed(all.into());
        let lines: Vec<&str> = export.lines().collect();
        let mut audit = Audit::begin(&CATALOGUE, lines[0], Expected::default())?;
        audit.skip_rules();
        let earlier = |seq: u64| Ok(Entry::from_export(lines[seq as usize]).unwrap());
        lines[1..].iter().try_for_each(|line| audit.next(ParsedLine::of(line), &earlier).map(drop))?;
        audit.finish().map(|(findings, _)| findings)
    };
    let mut all = entries(&played());
    in_event(&mut all, 10, "adjusted")["to"] = json!(99);
    let findings = skipping(&all).unwrap();
    assert_eq!((findings.rules_run, findings.differences), (false, vec![]));
    next_face(&mut in_event(&mut all, 2, "rolled")["faces"][0], 1000);
    assert_eq!(skipping(&all).unwrap_err().seq, Some(2));
}

#[test]
fn a_campaign_outruns_both_of_its_first_chains() {
    let mut game = Game::new();
    for secret in [false, true] {
        for _ in 0..1025 {
            game.play("ann", json!({"type": "roll", "dice": "1d6", "secret": secret}));
        }
    }
    let renewed: Vec<u64> = game
        .0
        .entries()
        .iter()
        .filter(|entry| entry.has_event(ChanceEventKind::Committed))
        .map(|entry| entry.seq)
        .collect();
    assert_eq!(renewed, [1, 1 + 1024, 1 + 1025 + 1024]);
    for who in ["moderator", "bo"] {
        assert_eq!(audit(&game.export(who)).unwrap().commitments, 2);
    }
}

#[test]
fn each_way_of_coming_by_a_card_is_checked() {
    let mut game = crate::cards::holding(1, &[("ann", "comet"), ("ann", "gale"), ("bo", "flood"), ("bo", "envoy")]);
    let mut seq = |who, text: &str| {
        game.write(who, text);
        game.seq() as usize
    };
    let (searched, at_random) = (seq("cy", "search early for bribe"), seq("ann", "discard at random from bo"));
    let (laid, turned) = (seq("cy", "play bribe face down keep"), seq("cy", "turn up bribe"));
    let returned = seq("ann", "return comet to bottom of early");
    let (over_it, dealt) = (seq("cy", "draw up to 1 from early"), seq("cy", "deal 1 from late"));
    let rolled = seq("bo", "roll 1d1000 secret");
    let shown = seq("bo", &format!("show roll {rolled}"));
    assert_eq!(audit(&signed(entries(&game))).unwrap().differences, []);

    let other = |card: &Value, two: [&str; 2]| json!(two[usize::from(card == two[0])]);
    type Edit<'a> = &'a dyn Fn(&mut Value);
    let edits: [(usize, &str, Edit, &str); 9] = [
        (searched, "found", &|it| it["card"] = json!("comet"), "a search found"),
        (searched, "found", &|it| _ = it["cards"].as_array_mut().unwrap().pop(), "a search found"),
        (
            at_random,
            "discarded_at_random",
            &|it| it["cards"][0] = other(&it["cards"][0], ["flood", "envoy"]),
            "not the one",
        ),
        (laid, "laid", &|it| it["card"] = json!("heresy"), "did not hold it"),
        (turned, "turned_up", &|it| it["card"] = json!("heresy"), "played face down"),
        (returned, "put_back", &|it| it["card"] = json!("heresy"), "did not hold it"),
        (over_it, "dealt", &|it| it["cards"][0] = json!("comet"), "not there to draw"),
        (dealt, "dealt", &|it| it["cards"][0] = other(&it["cards"][0], ["siege", "treaty"]), "not the one"),
        (
            shown,
            "roll_shown",
            &|it| *it = serde_json::from_str(&it.to_string().replace("1d1000", "1d999")).unwrap(),
            "roll",
        ),
    ];
    for (seq, kind, edit, words) in edits {
        let mut all = entries(&game);
        edit(in_event(&mut all, seq, kind));
        let broken = audit(&signed(all)).err().unwrap_or_else(|| panic!("a forged `{kind}` passes"));
        assert_eq!((broken.seq, broken.why.contains(words)), (Some(seq as u64), true), "{kind}: {broken}");
    }
}
