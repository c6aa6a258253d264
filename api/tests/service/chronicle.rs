//! A campaign as one HTML file, and as a frame in another site.

use serde_json::{Value, json};

use crate::console::Tab;
use crate::filters::two_turns;
use crate::support::{ADMIN, Game, Server, fixture, picture};

fn chronicle(server: &Server, game: &Game, who: &str, query: &str) -> String {
    server.read(game, who, &format!("/chronicle.html?{query}")).expect(200).text()
}

/// The entries that a part of the page tells, in order.
fn told(part: &str) -> Vec<u64> {
    part.split("<li value=\"").skip(1).map(|rest| rest.split('"').next().unwrap().parse().unwrap()).collect()
}

fn turn(page: &str, number: u32) -> &str {
    page.split(&format!("<section id=\"turn-{number}\">")).nth(1).unwrap().split("</section>").next().unwrap()
}

#[test]
fn each_turn_has_the_play_that_stands_and_the_map_as_it_left_it() {
    let server = Server::start();
    let (game, [said, out, rolled, next, _]) = two_turns(&server);
    let talk = server.played(&game, "bo", json!({"type": "say", "text": "<script>alert(1)</script>"}));
    let ruling = server.played(&game, "moderator", json!({"type": "strike", "seq": rolled, "reason": "A slip."}));
    let page = chronicle(&server, &game, "observer", "");
    assert_eq!(told(turn(&page, 1)), [said, out, ruling + 1]);
    assert_eq!(told(turn(&page, 2)), [ruling + 2, talk, ruling]);
    for (number, last) in [(1, ruling + 1), (2, ruling + 2)] {
        assert!(turn(&page, number).contains(&format!("<desc>After entry {last}.")), "turn {number}");
    }
    assert!(!page.contains("<script") && page.contains("&lt;script&gt;alert(1)"));
    assert_eq!(told(&chronicle(&server, &game, "observer", &format!("from={said}&to={next}"))), [said, out]);
    server.read(&game, "bo", "/chronicle.html?from=3&to=2").problem(400, "invalid_parameter");
    server.read(&game, "bo", "/chronicle.html?to=99").problem(404, "unknown_entry");
}

#[test]
fn the_end_opens_secrets_and_no_copy_to_publish_has_a_private_message() {
    let (server, game) = Server::start().and_game(json!({"id": "acre"}));
    server.play(&game, "ann", json!({"type": "roll", "dice": "d6", "label": "ambush", "secret": true}));
    server.play(&game, "ann", json!({"type": "say", "text": "whisper", "to": ["bo"]}));
    let holds = |page: String| ["ambush", "whisper", "own copy"].map(|word| page.contains(word));
    let copies = || {
        let saved = Tab::with(&server, &[game.token("ann")]).get("/c/acre/chronicle?as=observer");
        assert_eq!(saved.header("content-disposition"), "inline; filename=\"acre-observer.html\"");
        assert_eq!(saved.text(), chronicle(&server, &game, "ann", "as=observer"));
        ["ann", "bo", "observer"]
            .map(|who| holds(chronicle(&server, &game, who, "")))
            .into_iter()
            .chain([holds(saved.text())])
    };
    assert_eq!(copies().collect::<Vec<_>>(), [[true; 3], [false, true, true], [false; 3], [false; 3]]);
    server.play(&game, "moderator", json!({"type": "end", "winners": ["ann"]}));
    assert_eq!(copies().collect::<Vec<_>>(), [[true; 3], [true; 3], [true, false, false], [true, false, false]]);
}

#[test]
fn it_holds_each_picture_once_and_refers_to_nothing_outside_itself() {
    let server = Server::start();
    let (game, _) = two_turns(&server);
    let image = server.call("POST", &format!("{}/images?purpose=map", game.path), ADMIN, &[], picture(1)).json();
    server.play(&game, "moderator", json!({"type": "revise", "scenario": {"map": {"image": image}}}));
    server.play(&game, "moderator", json!({"type": "next_phase"}));
    server.show_picture(&game, "ann", 2, Value::Null);
    server.show_picture(&game, "ann", 3, json!(["bo"]));
    server.play(&game, "ann", json!({"type": "move", "piece": "a1", "to": "tyre"}));
    let page = chronicle(&server, &game, "observer", "");
    assert_eq!([page.matches("data:image/").count(), page.matches("<use href=\"#image-").count()], [2, 2]);
    let addresses = [" href=\"", " src=\""].into_iter().flat_map(|start| page.split(start).skip(1));
    assert!(addresses.into_iter().all(|rest| rest.starts_with('#') || rest.starts_with("data:")));
}

#[test]
fn an_umpires_story_leads_its_turn() {
    let (server, game) = Server::start().and_game(json!({"scenario": "umpired"}));
    let army = |owner: &str, at: &str| json!({"kind": "foot", "owner": owner, "at": at});
    let pieces = json!({"a1": army("ann", "0101"), "b1": army("bo", "0404")});
    let scenario = json!({"map": {"hexes": {"columns": 4, "rows": 4}}, "pieces": pieces});
    server.play(&game, "moderator", json!({"type": "revise", "scenario": scenario}));
    server.play(&game, "moderator", json!({"type": "publish"}));
    let talk = server.played(&game, "ann", json!({"type": "say", "text": "Forward."}));
    let done = ["ann", "bo"].map(|seat| server.played(&game, seat, json!({"type": "done"})));
    server.play(&game, "moderator", json!({"type": "resolve"}));
    let story = server.played(&game, "moderator", json!({"type": "publish", "text": "It *rained*."}));
    let page = chronicle(&server, &game, "observer", "");
    let first = told(turn(&page, 1));
    assert_eq!((&first[..2], done.map(|seq| first.contains(&seq))), (&[story, talk][..], [false; 2]));
    assert!(page.contains("It <i>rained</i>."));
}

#[test]
fn a_finished_game_of_each_ruleset_has_a_map_for_each_turn() {
    let server = Server::start();
    for book in ledger_domain::CATALOGUE.iter().filter(|book| !book.about.is_freeform) {
        let export = std::fs::read(fixture(&format!("campaigns/{}.jsonl", book.about.id))).unwrap();
        let game = Game::from(server.call("POST", "/v1/campaigns/import", ADMIN, &[], export).expect(201).json());
        let page = chronicle(&server, &game, "observer", "");
        for number in 1..server.state(&game, "observer")["turn"].as_u64().unwrap() {
            let turn = turn(&page, number as u32);
            assert!(turn.contains("<figure><svg") && !told(turn).is_empty(), "{} {number}", book.about.id);
        }
    }
}

#[test]
fn a_frame_shows_the_play_that_stands_and_only_it_may_be_framed() {
    let server = Server::start();
    let (game, [_, out, rolled, ..]) = two_turns(&server);
    server.play(&game, "moderator", json!({"type": "strike", "seq": rolled, "reason": "A slip."}));
    let (id, token) = (game.created["id"].as_str().unwrap(), game.token("observer"));
    let frame = |query: &str| server.get(&format!("/embed/{id}?access_token={token}{query}"), "");
    let parts = |query| {
        let page = frame(query).expect(200).text();
        ["data-area=\"tyre\"".into(), format!(">#{out}<"), format!(">#{rolled}<")].map(|it: String| page.contains(&it))
    };
    assert_eq!(
        ["", "&show=map", "&show=Timeline"].map(parts),
        [[true, true, false], [true, false, false], [false, true, false]]
    );
    assert!(frame("&show=mpa").expect(400).text().contains("<code>map</code>"));
    let console = Tab::with(&server, &[token]).get(&format!("/c/{id}/share")).expect(200);
    assert!(console.header("content-security-policy").ends_with("frame-ancestors 'none'"));
}
