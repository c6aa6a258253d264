//! The form for a new campaign, with the examples that the manual gives.

use serde_json::{Value, json};

use super::{Tab, between};
use crate::support::{ADMIN, Reply, Server, fixture};

/// A file is a field whose name goes on to give its own.
fn file(field: &str, name: &str) -> String {
    format!("{field}\"; filename=\"{name}")
}

/// Each player is a name, an email and a short name.
pub fn create(server: &Server, fields: &[(&str, &str)], players: &[[&str; 3]]) -> Reply {
    let admin = Tab::with(server, &[ADMIN]);
    let key = admin.form_key();
    let usual = [("form_key", &*key), ("ruleset", "open-table"), ("json/movement", "\"anywhere\"")];
    let usual = &usual[..if fields.iter().any(|field| field.0 == "ruleset") { 1 } else { 3 }];
    let rows = players.iter().flat_map(|row| ["player", "email", "seat"].into_iter().zip(*row));
    admin.upload("/new", fields.iter().chain(usual).copied().chain(rows))
}

fn read(path: &str) -> String {
    std::fs::read_to_string(fixture(path)).unwrap()
}

fn players(server: &Server, id: &str) -> Value {
    let listed = server.get(&format!("/v1/campaigns/{id}"), ADMIN).expect(200).json();
    listed["players"].as_array().unwrap().iter().map(|seat| json!([seat["id"], seat["name"]])).collect()
}

#[test]
fn every_example_file_is_enough_by_itself() {
    let server = Server::start();
    for found in std::fs::read_dir(fixture("scenarios")).unwrap() {
        let name = found.unwrap().file_name().into_string().unwrap();
        create(&server, &[(&file("scenario", &name), &read(&format!("scenarios/{name}")))], &[["", "", ""]])
            .expect(201);
    }
    assert_eq!(players(&server, "skirmish-at-the-ford"), json!([["red", "red"], ["blue", "blue"]]));
    assert_eq!(server.get("/v1/campaigns/the-river-war/state", ADMIN).json()["options"]["movement"], "adjacent");
}

#[test]
fn the_players_of_the_form_take_the_seats_of_the_file() {
    let (server, upload, text) =
        (Server::start(), file("scenario", "river-war.toml"), read("scenarios/river-war.toml"));
    for (id, rows, seats) in [
        ("in-order", &[["Ann", "", ""], ["Bo", "", ""]][..], json!([["north", "Ann"], ["south", "Bo"]])),
        ("by-name", &[["Ann", "", ""], ["Bo", "", "North"]], json!([["north", "Bo"], ["south", "Ann"]])),
        ("fewer", &[["Ann", "", "south"]], json!([["north", "The Northern League"], ["south", "Ann"]])),
        (
            "more",
            &[["Ann", "", ""], ["Bo", "", ""], ["Cy", "", ""]],
            json!([["north", "Ann"], ["south", "Bo"], ["cy", "Cy"]]),
        ),
    ] {
        create(&server, &[("name", id), (&upload, &text)], rows).expect(201);
        assert_eq!(players(&server, id), seats, "{id}");
    }
}

#[test]
fn the_manuals_examples_and_every_games_own_file_are_taken() {
    let (server, upload) = (Server::start(), file("scenario", "example.toml"));
    let rows = ["Ann", "Cy", "Bo", "Di", "Ed", "Flo"].map(|name| [name, "", ""]);
    for (page, ruleset) in [("moderators/umpiring.md", "open-table"), ("games/strongholds.md", "strongholds")] {
        let page = read(&format!("../docs/{page}"));
        let example = between(&page, "```toml\n", "```").next().unwrap();
        create(&server, &[("name", ruleset), ("ruleset", ruleset), (&upload, example)], &rows[..2]).expect(201);
    }
    let first = server.get("/v1/campaigns/strongholds/entries/1", ADMIN).json();
    assert_eq!(first["events"][0]["scenario"]["rules"]["units"]["wardens"]["race"], "elf");
    for book in ledger_domain::CATALOGUE.iter() {
        for (_, text) in &book.about.scenarios {
            let fields = [("name", "Own file"), ("ruleset", &*book.about.id), (&upload, text)];
            create(&server, &fields, &rows[..*book.about.players.start()]).expect(201);
        }
    }
}

#[test]
fn a_file_does_not_overrule_the_form_unseen() {
    let (server, upload, text) = (Server::start(), file("scenario", "war.toml"), read("scenarios/river-war.toml"));
    let other_game = create(&server, &[("ruleset", "joan-of-arc"), (&upload, &text)], &[]).expect(422).text();
    assert!(other_game.contains("choose that game"), "{other_game}");
    let public = format!("public = true\n{text}");
    assert!(create(&server, &[(&upload, &public)], &[]).expect(422).text().contains("Anyone may look on"));
    create(&server, &[(&upload, &public), ("public", "true")], &[]).expect(201);
    server.get("/v1/campaigns/the-river-war", "").expect(200);
}

#[test]
fn a_refusal_names_the_player_the_deck_or_the_place_in_the_file() {
    let (server, game) = Server::with_game();
    let (scenario, deck) = (file("scenario", "acre.toml"), file("decks", "Omens.json"));
    let (ann, secret) = (["Ann", "", ""], game.created["mail"]["ann"].as_str().unwrap());
    for (field, second, words) in [
        (("", ""), ["Bo", "bo.example.org", ""], &["Bo’s email: give one"][..]),
        (("", ""), ["Bo", secret, ""], &["Bo’s email: that is a secret"]),
        (("", ""), ["Bo", "bo", "b o"], &["Bo’s short name: ", "Bo’s email: "]),
        (("moderator", "me"), ["Bo", "", ""], &["The moderator’s email: "]),
        (("name", " "), ["Bo", "", ""], &["The campaign’s name: "]),
        (
            (&deck, r#"["comet", {"id": "flood", "copies": 0}]"#),
            ann,
            &["Card 2 of the deck <code>omens</code>, in <code>Omens.json</code>"],
        ),
        (
            (&scenario, "[decks.fate]\ndeal = 2\ncards = ['a']"),
            ann,
            &["The deck <code>fate</code>, in <code>acre.toml</code>"],
        ),
        (
            (&scenario, "[pieces.a1]\nkind = 'army'\nat = 'x'\nowner = 'zed'"),
            ann,
            &["<code>pieces.a1.owner</code>", "short name"],
        ),
    ] {
        let answer = create(&server, &[field, ("name", "Tyre")], &[ann, second]).expect(422).text();
        assert!(
            words.iter().all(|words| answer.contains(words)) && !answer.contains("/players/"),
            "{words:?}: {answer}"
        );
    }
}

#[test]
fn friends_bring_their_combat_table_and_no_moderator() {
    let (server, upload) = (Server::start(), file("tables", "CRT.csv"));
    let fields = [("name", "Acre"), ("unmoderated", "true"), (&upload, "1d6,1-1,2-1\n1-3,A,X\n4-6,X,D")];
    create(&server, &fields, &[["Ann", "", ""], ["Bo", "", ""]]).expect(201);
    assert_eq!(server.get("/v1/campaigns/acre", ADMIN).json()["moderated"], false);
    let first = server.get("/v1/campaigns/acre/entries/1", ADMIN).json();
    assert_eq!(first["events"][0]["scenario"]["tables"]["crt"]["columns"], json!(["1-1", "2-1"]));
}
