//! Scripts: their hooks, their orders, their secrets, their failures, and rulings on them.

use ledger_domain::CATALOGUE;
use ledger_engine::decide::NewCampaign;
use ledger_open_table::script::{Metered, SHELF, reference};
use ledger_present::orders::language;
use ledger_testkit::{MemoryCampaign, check_export, check_record};
use serde_json::{Value, json};

use crate::support::{Game, SEATS, event, events, fixture, reader, request};

#[global_allocator]
static ALLOCATOR: Metered<std::alloc::System> = Metered(std::alloc::System);

const INCOME: &str = r#"
const RATE = 2;
fn on_phase(phase) {
    if phase == "income" { for seat in players() { adjust(seat, "gold", RATE * areas_of(seat).len()); } }
}"#;

fn scenario(script: &str) -> Value {
    let army = |owner: &str, at: &str| json!({"kind": "army", "owner": owner, "at": at, "count": 100});
    json!({
        "script": script,
        "phases": ["orders", "income"],
        "map": {"areas": {
            "paris": {"owner": "ann", "links": ["rouen"]},
            "rouen": {"owner": "ann", "links": ["calais"]},
            "calais": {"terrain": "marsh", "links": ["dover"]},
            "dover": {"owner": "bo"},
        }},
        "pieces": {"a1": army("ann", "paris"), "a2": army("ann", "dover"), "b1": army("bo", "calais")},
        "decks": {"omens": {"cards": [{"id": "comet", "copies": 9}], "deal": 1}},
        "tracks": {"gold": {"start": 10, "min": 0}, "vp": {}, "plot": {"start": 77, "secret": true}},
    })
}

fn with(script: &str) -> Game {
    Game::of(scenario(script), json!({}), 1)
}

fn mistakes(script: &str) -> String {
    let new = NewCampaign::new("Trial", "open-table", &SEATS).with_scenario(scenario(script));
    let refusal = MemoryCampaign::create(&CATALOGUE, &new, 1).err().unwrap_or_else(|| panic!("accepted: {script}"));
    refusal.faults.iter().map(|fault| format!("{}\n", fault.detail)).collect::<String>() + &*refusal.detail
}

fn script_ruling(script: &str, from: Option<u64>) -> Value {
    json!({"type": "reinterpret", "option": "script", "value": script, "from": from, "reason": "Fairer"})
}

#[track_caller]
fn is_sound(game: &Game) {
    assert_eq!((check_record(&game.0), check_export(&game.0)), (Ok(()), Ok(())));
}

#[test]
fn a_hook_runs_in_the_entry_that_begins_its_phase_and_verify_runs_it_again() {
    let mut game = with(INCOME);
    SEATS.iter().for_each(|seat| game.write(seat, "done"));
    assert_eq!(SEATS.map(|seat| game.gold(seat)), [14, 12, 10]);
    assert_eq!(events(&game.entry(game.seq(), "observer"), "adjusted").len(), 2);
    is_sound(&game);
}

#[test]
fn before_refuses_a_player_in_every_spelling_and_never_the_moderator() {
    let mut game =
        with(r#"fn before(seat, order) { if order.to == "calais" { refuse(`${order.pieces[0]} would sink`); } }"#);
    for order in ["move a1 to Calais", "move all in Paris to Calais"] {
        assert_eq!(game.try_write("ann", order), Err("a1 would sink".into()));
    }
    game.write("ann", "if attacked at Dover, move a2 to Calais");
    game.write("bo", "move b1 to Dover");
    assert_eq!(game.state("bo")["pieces"]["a2"]["at"], "dover");
    game.write("moderator", "move a1 to Calais");
}

#[test]
fn players_give_only_the_orders_that_are_allowed_and_are_offered_no_other() {
    let mut game = with("/// allow: move, done");
    assert!(game.try_write("ann", "adjust gold 1000").unwrap_err().contains("the orders are move and done"));
    game.write("ann", "move all in Paris to Rouen\nsay: Hello\ndone");
    let (campaign, bo) = (game.0.campaign(), reader("bo"));
    let offered: Vec<String> = campaign.actions(&bo, game.0.history()).into_iter().map(|it| it.kind).collect();
    assert_eq!(["move", "adjust", "roll"].map(|kind| offered.iter().any(|it| it == kind)), [true, false, false]);
    assert!(!language(campaign, &bo).help(None).contains("adjust"));
}

#[test]
fn a_declared_order_has_text_help_a_form_and_checked_fields() {
    let mut game = with(
        r#"
/// Raise troops in a town.
/// order: recruit {count: 1..5} {arm: foot|horse} at {town: area} [with {card}]
/// phase: orders
fn recruit(seat, order) {
    adjust(seat, "gold", -3 * order.count);
    if order.card != () { discard(seat, order.card); }
    place(seat, order.arm, order.town, #{ count: order.count, morale: 2 });
}"#,
    );
    game.write("ann", "Recruit 2 horse at Rouen with Comet");
    let state = game.state("bo");
    assert_eq!(
        state["pieces"]["horse-1"],
        json!({"kind": "horse", "owner": "ann", "at": "rouen", "count": 2, "attributes": {"morale": 2}})
    );
    assert_eq!((game.gold("ann"), &state["players"]["ann"]["hand_size"]), (json!(4), &json!(0)));
    assert!(
        game.letter("bo", 2).contains("ann ordered “recruit 2 horse at rouen with comet”"),
        "{}",
        game.letter("bo", 2)
    );
    for (order, why) in [
        ("recruit 2 foot at Rouen", "cannot go below 0"),
        ("recruit -1 foot at Rouen", "from 1 to 5"),
        ("recruit 1 foot at Ruen", "`rouen`"),
        ("recruit 1 foot at Rouen with Comet", "no card of yours"),
    ] {
        let refusal = game.try_write("ann", order).unwrap_err();
        assert!(refusal.contains(why), "{order}: {refusal}");
    }
    game.write("cy", "done");
    assert!(game.try_write("cy", "recruit 1 foot at Dover").unwrap_err().contains("not your turn"));
    let (campaign, bo) = (game.0.campaign(), reader("bo"));
    assert!(language(campaign, &bo).help(Some("recruit")).contains("Raise troops in a town."));
    let form = &campaign.forms(&bo, game.0.history())[0];
    assert_eq!((&*form.kind, form.subject.as_deref(), form.fields.len()), ("recruit", Some("town"), 4));
    game.write("moderator", "next phase");
    assert!(game.try_write("bo", "recruit 1 foot at Dover").unwrap_err().contains("for the phase orders"));
    game.write("moderator", "amend 3 to (recruit 1 foot at Paris) because a slip");
    assert_eq!(game.gold("ann"), 7);
    is_sound(&game);
}

#[test]
fn a_question_holds_up_the_turn_until_it_is_answered_or_time_runs_out() {
    let mut game = with(
        r#"
fn after(seat, order) { if order.type == "move" { ask("bo", "battle", "Do you stand?", ["Stand", "Fall back"]); } }
fn on_choice(seat, topic, option) { remember([seat], topic, option); }"#,
    );
    game.write("cy", "done");
    for (answer, kept) in [(("bo", "choose fall back"), "Fall back"), (("moderator", "time out"), "Stand")] {
        game.write("ann", "move a1 to Calais");
        assert_eq!(game.state("cy")["awaiting"], json!(["bo"]));
        assert!(game.try_write("ann", "done").unwrap_err().contains("waits for bo"));
        assert!(game.letter("bo", 0).contains("Do you stand?") && !game.export("ann").contains("The choice was"));
        game.write(answer.0, answer.1);
        assert_eq!(game.state("bo")["game"]["private"]["bo"]["memory"]["battle"], kept);
        assert_eq!((&game.state("ann")["awaiting"], &game.state("ann")["game"]), (&json!(["ann", "bo"]), &json!({})));
    }
    is_sound(&game);
}

#[test]
fn a_declared_order_can_take_a_verb_of_the_tables_and_its_done_waits_for_an_answer() {
    let mut game = with(
        "/// order: hide {amount: 1..3}\nfn bury(seat, order) { ask(seat, \"where\", \"Where?\", [\"cove\"]); done(seat); }",
    );
    ["bo", "cy"].iter().for_each(|seat| game.write(seat, "done"));
    assert!(game.try_write("ann", "hide 5").unwrap_err().contains("from 1 to 3"));
    game.write("ann", "hide 3");
    assert_eq!(game.state("bo")["phase"], "orders");
    game.write("ann", "choose cove");
    assert_eq!(game.state("bo")["phase"], "income");
    is_sound(&game);
}

#[test]
fn no_refusal_error_or_preview_tells_a_secret() {
    for (code, line) in [
        ("house_rule", r#"refuse(`${track("bo", "plot")}`)"#),
        ("house_rule", r#"adjust("bo", "plot", -1); refuse("" + track("bo", "plot"))"#),
        ("script_failed", r#"throw `${track("bo", "plot")}`"#),
        ("script_failed", r#"area("" + track("bo", "plot"))"#),
    ] {
        let mut game = with(&format!("fn before(seat, order) {{ {line}; }}"));
        assert!(!game.refused("ann", json!({"type": "done"}), code).detail.contains("7"), "{line}");
        assert!(game.refused("bo", json!({"type": "done"}), code).detail.contains("7"), "{line}");
        assert!(game.0.preview(&request("ann", json!({"type": "done"}))).unwrap().stopped.is_some(), "{line}");
    }
    let blind =
        r#"fn before(seat, order) { try { [2, 1].sort(|a, b| roll("1d6")); } catch { } adjust(seat, "gold", 1); }"#;
    let preview = with(blind).0.preview(&request("ann", json!({"type": "done"}))).unwrap();
    assert!(preview.stopped.is_some() && events(&preview.entries[0], "adjusted").is_empty());
}

#[test]
fn a_script_that_loops_recurses_or_grows_refuses_the_order_and_the_campaign_still_reads() {
    for (body, why) in [
        ("loop { try { loop {} } catch {} }", "too long"),
        ("before(seat, order)", "without end"),
        (r#"let s = "x"; loop { s += s; }"#, "too large"),
        ("let a = [1]; loop { a += a; }", "too large"),
        (r#"let s = "x"; for i in 0..17 { s += s; } s.replace("x", s + "")"#, "too large"),
        (r#"let s = "x"; for i in 0..17 { s += s; } let m = #{}; for i in 0..9999 { m[s + i] = 1; }"#, "memory"),
        (r#"loop { tell("again"); }"#, "too much"),
        ("let a = []; a.pad(99999999999, 0)", "no `pad`"),
    ] {
        let mut game = with(&format!("fn before(seat, order) {{\n{body}\n}}"));
        let refusal = game.refused("ann", json!({"type": "done"}), "script_failed");
        assert!(refusal.detail.contains(why) && refusal.for_moderator.is_some(), "{body}: {refusal}");
        assert!(game.letter("ann", 0).contains("Finish your turn") && game.seq() == 2);
    }
    let mut game = with(r#"fn on_phase(phase) { if turn() > 1 { next_phase(); } }"#);
    game.write("moderator", "next phase");
    assert!(game.try_write("moderator", "next phase").unwrap_err().contains("never wait"));
}

#[test]
fn a_failure_after_a_die_is_recorded_and_pauses_and_the_mended_script_keeps_that_die() {
    let script = |end: &str| format!(r#"fn before(seat, order) {{ adjust(seat, "vp", roll("1d100")); {end} }}"#);
    for end in ["1 / 0;", r#"refuse("no");"#, "loop {}"] {
        let mut game = with(&script(end));
        let entry = game.play("ann", json!({"type": "seal", "round": "r1", "text": "a ruse"}));
        assert_eq!(game.state("bo")["status"], "paused");
        assert!(!game.export("bo").contains("a ruse") && game.letter("bo", 2).contains("Play is paused"));
        is_sound(&game);
        game.send("moderator", script_ruling(&script(""), Some(entry.seq)));
        game.write("moderator", "resume");
        let state = game.state("ann");
        assert_eq!(state["players"]["ann"]["tracks"]["vp"], event(&entry, "rolled")["total"]);
        assert_eq!(state["rounds"]["r1"]["texts"]["ann"], "a ruse");
    }
}

#[test]
fn a_change_of_script_is_a_ruling_that_can_be_backdated_and_undone() {
    let mut game = with("");
    game.write("moderator", "next phase");
    game.refused("moderator", json!({"type": "revise", "scenario": {"script": INCOME}}), "invalid_scenario");
    game.refused("ann", script_ruling(INCOME, None), "moderator_only");
    game.refused("moderator", script_ruling("fn on_phase(phase) { ajust(); }", None), "invalid_script");
    game.refused(
        "moderator",
        script_ruling("fn on_phase(phase) { if phase == \"income\" { 1 / 0 } }", Some(3)),
        "script_failed",
    );
    let ruling = game.play("moderator", script_ruling(INCOME, Some(3))).seq;
    assert_eq!((game.gold("ann"), &*game.0.campaign().setting().scenario.script), (json!(14), INCOME));
    game.rule(json!({"type": "strike", "seq": ruling}));
    assert_eq!((game.gold("ann"), &*game.0.campaign().setting().scenario.script), (json!(10), ""));
    is_sound(&game);
}

#[test]
fn each_mistake_is_told_with_its_line_and_a_cure() {
    for (script, expected) in [
        (
            "fn on_phase(phase) {\n  ajust(\"ann\", \"gold\", 1);\n}",
            "line 2: there is no function `ajust`; did you mean `adjust`?",
        ),
        ("fn on_phase(phase) {\n  track();\n}", "line 2: `track` is given 0 values; write `track(seat, track)`"),
        ("\nfn on_phases(phase) {}", "line 2: nothing calls `on_phases`"),
        ("fn before(order) {}", "line 1: write `fn before(seat, order)`"),
        (
            "fn on_phase(phase) {\n  let total = 1;\n  tell(totl);\n}",
            "line 3: `totl` has no value here; did you mean `total`?",
        ),
        ("fn on_phase(phase) {\n  tell(“Hi”);\n}", "type plain quotes"),
        ("fn on_phase(phase) { let x = 0.5; }", "only whole numbers"),
        ("fn on_phase(phase) { tell(\"It is ${phase}\"); }", "only between backticks"),
        ("fn on_phase(phase) {\n  for (const p of players()) {}\n}", "line 2: write a loop as"),
        ("fn on_phase(phase) { remember(\"a\", {spot: 1}); }", "a map starts with"),
        (
            "fn on_set_up() {\n  let sum = 0;\n  players().for_each(|| sum += 1);\n}",
            "line 3: a closure changes only its own copy of `sum`",
        ),
        ("fn on_set_up() { let all = #{}; players().map(|it| all.seats.push(it)); }", "its own copy of `all`"),
        ("let x = 1;", "line 1: only `const` and `fn`"),
        ("/// order: raid {at: aera}\nfn raid(seat, order) {}", "line 1: there is no type of field `aera`"),
        ("// order: raid {area}\nfn raid(seat, order) {}", "with three slashes"),
        ("/// order: draw {card}\nfn draw(seat, order) {}", "the ledger has an order `draw`"),
        ("/// allow: mvoe", "`move`"),
        ("// allow: move", "with three slashes"),
        ("fn on_phase(phase) {\n  if phase == \"incom\" {}\n}", "line 2: there is no phase `incom`"),
        ("fn before(seat, order) { if order.type == \"mvoe\" {} }", "did you mean `move`?"),
        (
            "fn on_set_up() {\n  adjust(\"ann\", \"glod\", 1);\n}",
            "failed at line 2: in `adjust(seat, track, by)`, there is no track `glod`",
        ),
        ("fn on_set_up() {\n  piece(\"a1\").morale + 1;\n}", "a value is missing"),
        ("fn on_set_up() { import \"x\"; }", "line 1"),
        ("fn on_set_up() { timestamp(); }", "there is no function `timestamp`"),
    ] {
        assert!(mistakes(script).contains(expected), "{script}: {}", mistakes(script));
    }
}

#[test]
fn one_reading_finds_the_mistakes_of_every_function() {
    let script = "fn on_set_up() {\n  let half = 0.5;\n}\nfn on_resolve() { tell('Hi there'); }\n\
                  fn on_phase(phase) {\n  tell(one);\n  tell(two);\n  ajust(\"ann\", \"gold\", 1);\n}";
    let told = mistakes(script);
    for expected in
        ["line 2: there are only whole", "line 4: put text", "line 6: `one`", "line 7: `two`", "line 8: there is no"]
    {
        assert!(told.contains(expected), "{expected}: {told}");
    }
    assert!(told.contains("the first of 5 faults"), "{told}");
}

#[test]
fn a_closure_may_change_what_is_its_own() {
    let game = with(
        r#"fn on_set_up() {
            let rate = 2;
            let sums = players().map(|it| { let sum = [1]; sum.push(rate); sum[0] += rate; sum[0] + sum[1] });
            adjust("ann", "gold", sums[0]);
        }"#,
    );
    assert_eq!(game.gold("ann"), 10 + (1 + 2) + 2);
}

#[test]
fn the_ready_rules_work_together() {
    let mut game = with("");
    let given = |name: &str| {
        [("most", "1"), ("goal", "2"), ("storm", "7"), ("steps", "3")]
            .into_iter()
            .find(|it| it.0 == name)
            .map(|it| it.1)
    };
    let script: String = SHELF.iter().map(|rule| rule.fill(game.0.campaign(), given).unwrap()).collect();
    game.send("moderator", script_ruling(&script, None));
    assert!(game.try_write("ann", "move a1 to Dover").unwrap_err().contains("at most 1 of your pieces"));
    game.write("moderator", "next phase");
    let state = game.state("cy");
    assert_eq!(SEATS.map(|seat| game.gold(seat)), [10 + 2 - 2, 10 + 1 - 1, 10]);
    // b1 is in the marsh, and cuts a2 off from Rouen.
    assert_eq!(["a1", "a2", "b1"].map(|id| state["pieces"][id]["count"].clone()), [100, 90, 95]);
    assert!(["fair", "rainy"].contains(&state["game"]["memory"]["weather"].as_str().unwrap()));
    game.write("moderator", "next phase\nnext phase");
    assert_eq!(game.state("cy")["winners"], json!(["ann"]));
    is_sound(&game);
}

#[test]
fn under_fog_a_script_tells_each_side_only_of_its_own() {
    let play = |hidden_at: &str| {
        let mut scenario = scenario(
            r#"fn on_phase(phase) { for it in pieces_at("calais") { change(it, #{ count: it.count - 7 }); } }"#,
        );
        (scenario["fog"], scenario["phases"]) = (json!({"sight": 0}), json!([{"id": "orders", "orders": "umpire"}]));
        scenario["pieces"]["b1"]["at"] = hidden_at.into();
        let mut game = Game::of(scenario, json!({}), 1);
        game.write("moderator", "resolve\npublish");
        is_sound(&game);
        let counts: Vec<usize> = game.0.entries().iter().map(|entry| entry.events.len()).collect();
        ((counts, game.state("ann")), game.state("bo")["pieces"]["b1"]["count"].clone(), game.letter("bo", 2))
    };
    let (marsh, town) = (play("calais"), play("rouen"));
    assert_eq!((marsh.0, marsh.1, town.1), (town.0, json!(86), json!(100)));
    assert!(marsh.2.split("THE POSITION").next().unwrap().contains("86"), "{}", marsh.2);
}

#[test]
fn the_manuals_reference_is_the_one_that_the_functions_give() {
    let cure = "campaign-ledger check --reference > docs/moderators/script-reference.md";
    assert!(fixture("../docs/moderators/script-reference.md") == reference(), "run `{cure}`");
}
