//! What the table's script is given: actions with their fields, and a draft with what would come of it.

use ledger_domain::CATALOGUE;
use ledger_engine::record::Reader;
use ledger_testkit::{MemoryCampaign, Simulation};
use serde_json::{Value, json};

use super::{Tab, between};
use crate::support::{ADMIN, Game, Server};

/// A game at the first point at which a seat is offered all these actions, with that seat.
fn offering(server: &Server, ruleset: &str, kinds: &[&str]) -> (Game, &'static str) {
    let simulation = Simulation { check_one_in: 0, ..Simulation::new(&CATALOGUE, ruleset, 3, 1) };
    let offered_to = |game: &MemoryCampaign| {
        let has = |seat: &str, kind: &&str| {
            game.campaign().game_actions(&seat.into()).iter().any(|it| it.kind == *kind && !it.optional)
        };
        ["red", "blue", "green"].into_iter().find(|seat| kinds.iter().all(|kind| has(seat, kind)))
    };
    let mut played = simulation.begin().unwrap();
    simulation.play_until(&mut played, |game| offered_to(game).is_some()).unwrap();
    let imported = server.call("POST", "/v1/campaigns/import", ADMIN, &[], played.export(&Reader::Moderator));
    (Game::from(imported.expect(201).json()), offered_to(&played).unwrap())
}

fn board_of(game: &Game) -> String {
    game.path.replace("/v1/campaigns", "/c") + "/board"
}

fn find<'a>(list: &'a Value, key: &str, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|it| it[key] == name).unwrap_or_else(|| panic!("no {name} in {list}"))
}

#[test]
fn a_purchase_has_a_number_and_a_price_for_each_unit() {
    let server = Server::start();
    let (game, seat) = offering(&server, "warlords-of-europe", &["muster"]);
    let actions = server.read(&game, seat, "/actions").json();
    let muster = find(&actions["actions"], "type", "muster");
    let units = find(&muster["fields"], "name", "units");
    assert_eq!([&units["kind"], &units["counting"], &muster["budget"]["unit"]], ["counts", "items", "gold"]);
    assert_eq!(find(&units["choices"], "label", "Spearman")["price"], 2);
}

#[test]
fn an_order_that_forfeits_others_says_so_in_the_draft() {
    for (ruleset, [first, lost]) in
        [("warlords-of-europe", ["reserve", "attack"]), ("joan-of-arc", ["attack", "expand"])]
    {
        let server = Server::start();
        let (game, seat) = offering(&server, ruleset, &[first, lost]);
        let tab = Tab::with(&server, &[game.token(seat)]);
        let offers = tab.get(&board_of(&game)).json()["turn"]["offers"].take();
        let warning = |kind| {
            let add = json!([find(&offers, "type", kind)["example"]]).to_string();
            tab.submit(&board_of(&game), &[("add", &add)]).json()["turn"]["draft"]["warning"].to_string()
        };
        assert!(warning(first).contains("Once you") && !warning(lost).contains("Once you"), "{ruleset}");
    }
}

fn three_towns(server: &Server) -> Game {
    let areas = json!({"acre": {"links": ["tyre"]}, "tyre": {"links": ["sidon"]}, "sidon": {}});
    let scenario = json!({"map": {"areas": areas}, "pieces": {"a1": {"kind": "army", "owner": "ann", "at": "acre"}}});
    server.create(json!({"id": "acre", "scenario": scenario, "options": {"movement": "adjacent"}}))
}

#[test]
fn a_draft_moves_the_piece_and_its_targets_and_records_nothing() {
    let server = Server::start();
    let game = three_towns(&server);
    let (ann, seq) = (Tab::with(&server, &[game.token("ann")]), server.state(&game, "ann")["seq"].take());
    let add = |text, to| {
        let command = json!([{"type": "move", "piece": "a1", "to": to}]).to_string();
        ann.submit("/c/acre/board", &[("orders", text), ("add", &command)]).expect(200).json()
    };
    let view = add("roll 1d6", "tyre");
    assert_eq!(view["turn"]["draft"]["text"], "roll 1d6\nmove a1 to tyre\n");
    assert_eq!(view["boards"][0]["stacks"]["tyre"][0]["piece"], "a1");
    let piece = &find(&find(&view["turn"]["offers"], "type", "move")["fields"], "name", "piece")["choices"][0];
    assert_eq!((&piece["touch"], &piece["narrows"]), (&json!({"piece": "a1"}), &json!({"to": ["acre", "sidon"]})));

    let refused = add("roll 1d6", "sidon")["turn"]["draft"].take();
    assert!(refused["text"] == "roll 1d6" && refused["refusal"].as_str().unwrap().contains("sidon"), "{refused}");
    assert_eq!(server.state(&game, "ann")["seq"], seq);
}

#[test]
fn a_refused_line_and_those_after_it_go_back_into_the_box() {
    let server = Server::start();
    let ann = Tab::with(&server, &[three_towns(&server).token("ann")]);
    let answer =
        ann.submit("/c/acre/orders", &[("orders", "roll 1d6\nmove a1 to sidon\n\nroll 2d6")]).expect(201).text();
    assert_eq!(between(&answer, r#"name="unsent" value=""#, "\"").next(), Some("move a1 to sidon\n\nroll 2d6\n"));
}

#[test]
fn the_last_page_of_the_timeline_follows_the_game() {
    let server = Server::start();
    let game = three_towns(&server);
    let ann = Tab::with(&server, &[game.token("ann")]);
    ann.submit("/c/acre/orders", &[("orders", &"roll 1d6\n".repeat(25))]).expect(201);
    assert!(ann.get("/c/acre?at=10").text().contains(r#"href="/c/acre#timeline">Later"#));
}
