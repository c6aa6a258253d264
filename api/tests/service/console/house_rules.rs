//! The Rules page, and `check`.

use serde_json::json;

use super::{Tab, between};
use crate::support::{Game, Server, fixture, program, run, wait_until};

const PAGE: &str = "/c/acre/rules";

fn acre(script: &str) -> (Server, Game) {
    let map = json!({"areas": {"acre": {"owner": "ann"}}});
    let scenario = json!({"script": script, "phases": ["orders", "income"], "tracks": {"gold": {}}, "map": map});
    Server::start().and_game(json!({"id": "acre", "scenario": scenario}))
}

/// Previews a change, and confirms it.
fn rule(tab: &Tab, fields: &[(&str, &str)]) {
    let preview = tab.submit(PAGE, fields).expect(200).text();
    let value = |name: &str| {
        let start = format!("name=\"{name}\" value=\"");
        let text = between(&preview, &start, "\"").next().unwrap();
        text.replace("&quot;", "\"").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    };
    tab.submit("/c/acre/remedy", &[("json/", &value("json/")), ("previewed", &value("previewed"))]).expect(303);
}

#[test]
fn a_moderator_adds_rules_from_forms_and_a_player_reads_them() {
    let (server, game) = acre("");
    let (moderator, ann) = (Tab::with(&server, &[game.token("moderator")]), Tab::with(&server, &[game.token("ann")]));
    rule(&moderator, &[("rule", "income"), ("rate", " 3"), ("track", "Gold")]);
    rule(&moderator, &[("rule", "allow"), ("allow_done", "on")]);
    moderator.submit(PAGE, &[("rule", "income")]).expect(409);
    assert!(moderator.submit(PAGE, &[("rule", "victory")]).expect(422).text().contains("no track"));
    server
        .send(&game, "ann", "/commands", json!({"command": {"type": "adjust", "track": "gold", "by": 1000}}))
        .problem(422, "house_rule");
    server.play(&game, "moderator", json!({"type": "next_phase"}));
    assert_eq!(server.state(&game, "ann")["players"]["ann"]["tracks"]["gold"], 3);
    let page = ann.get(PAGE).expect(200).text();
    assert!(page.contains("let rate = 3;") && !page.contains("Write your own"));
    ann.submit(PAGE, &[("script", ""), ("do", "try")]).expect(403);
}

#[test]
fn a_trial_records_nothing_and_a_failure_in_earnest_reaches_the_moderator() {
    let script = "fn before(seat, order) {\r\n  if seat == \"bo\" { 1 / 0; }\r\n  tell(\"<b>\");\r\n}";
    let (server, game) = acre(script);
    let (tab, seq) = (Tab::with(&server, &[game.token("moderator")]), server.state(&game, "bo")["seq"].clone());
    let tried = tab
        .submit(PAGE, &[("script", script), ("do", "try"), ("orders", "as ann done\nas bo done")])
        .expect(200)
        .text();
    assert!(tried.contains("&lt;b&gt;") && tried.contains("failed at line 2"), "{tried}");
    assert!(tab.submit(PAGE, &[("script", script), ("do", "random")]).expect(200).text().contains("failed at line 2"));
    assert!(
        tab.submit(PAGE, &[("script", "fn after(a, b) { tel(); }"), ("do", "try")])
            .expect(422)
            .text()
            .contains("did you mean")
    );
    assert!(!tab.get(PAGE).text().contains("An order was refused") && server.state(&game, "bo")["seq"] == seq);

    server.call(
        "PATCH",
        "/v1/campaigns/acre/contacts/moderator",
        game.token("moderator"),
        &[],
        r#"{"email": "gm@example.org"}"#,
    );
    server.send(&game, "bo", "/commands", json!({"command": {"type": "done"}})).problem(422, "script_failed");
    wait_until(|| tab.get(PAGE).text().contains("An order was refused"));
    let letters = || std::fs::read_dir(server.data().join("outbox/new")).into_iter().flatten().flatten();
    wait_until(|| {
        letters().any(|file| std::fs::read_to_string(file.path()).unwrap().contains("The house rules failed"))
    });
}

#[test]
fn check_names_the_line_of_the_file_and_plays_what_is_sound() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.toml");
    std::fs::write(
        &file,
        "\u{feff}name = \"Mine\"\r\nscript = '''\r\nfn on_phase(phase) {\r\n  rol(\"d6\");\r\n}\r\n'''\r\n",
    )
    .unwrap();
    let (is_sound, printed) = run(program().arg("check").arg(&file));
    assert!(!is_sound && printed.contains("line 4: there is no function `rol`; did you mean `roll`?"), "{printed}");
    let (is_sound, printed) = run(program().args(["check", "--games", "1"]).arg(fixture("scenarios/two-crowns.toml")));
    assert!(is_sound && printed.contains("No mistake was found."), "{printed}");
}
