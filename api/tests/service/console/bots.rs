//! Games against bots, from the front page, the form and the desk.

use serde_json::{Value, json};

use super::creating::create;
use super::{Tab, between};
use crate::support::{ADMIN, Server, wait_until};

const GAMES: [&str; 5] = ["fantasy-warlord", "joan-of-arc", "napoleonic", "strongholds", "warlords-of-europe"];

fn read(server: &Server, id: &str, route: &str) -> Value {
    server.get(&format!("/v1/campaigns/{id}{route}"), ADMIN).expect(200).json()
}

/// The seats for which a bot has given an order.
fn bots_that_moved(server: &Server, id: &str) -> Vec<String> {
    let log = read(server, id, "/entries");
    let orders = log["entries"].as_array().unwrap().iter().filter(|entry| entry["actor"] == "ledger");
    let mut seats: Vec<String> = orders.filter_map(|entry| entry["as"].as_str().map(String::from)).collect();
    seats.sort();
    seats.dedup();
    seats
}

#[test]
fn one_click_on_the_front_page_starts_each_game_and_the_bots_play_until_it_is_your_move() {
    let server = Server::start();
    let admin = Tab::with(&server, &[ADMIN]);
    let front = admin.get("/").text();
    let mut offered: Vec<&str> = between(&front, r#"<button name="ruleset" value=""#, "\"").collect();
    offered.sort_unstable();
    assert_eq!(offered, GAMES);
    for ruleset in GAMES {
        let reply = admin.submit("/solo", &[("ruleset", ruleset)]).expect(303);
        let cookie = reply.header("set-cookie").split(';').next().unwrap();
        Tab { server: &server, cookies: vec![cookie.into()] }.get(reply.header("location")).expect(200);
        let id = reply.header("location").split(['/', '?']).nth(2).unwrap();
        wait_until(|| read(&server, id, "/state")["awaiting"] == json!(["player"]));
        let campaign = read(&server, id, "");
        let bots = campaign["players"].as_array().unwrap().iter().filter(|seat| seat["bot"] == true).count();
        assert_eq!((&campaign["ruleset"], bots), (&json!(ruleset), if ruleset == "napoleonic" { 1 } else { 2 }));
    }
}

#[test]
fn only_the_host_starts_a_game_against_bots() {
    let (server, game) = Server::with_game();
    let reply = Tab::with(&server, &[game.token("ann")]).submit("/solo", &[("ruleset", "strongholds")]);
    assert!([401, 403].contains(&reply.status), "{}", reply.status);
    let refused = Tab::with(&server, &[ADMIN]).submit("/solo", &[("ruleset", "open-table")]).text();
    assert!(refused.contains("A bot plays only a game whose rules"), "{refused}");
}

#[test]
fn the_form_adds_bots_under_names_that_no_player_has() {
    let server = Server::start();
    let form = |name, bots| [("name", name), ("ruleset", "joan-of-arc"), ("bots", bots)];
    create(&server, &form("reims", " 2 "), &[["Aldric", "", ""]]).expect(201);
    wait_until(|| bots_that_moved(&server, "reims") == ["berta", "conrad"]);
    let refused = create(&server, &form("rouen", "two"), &[["Ann", "", ""]]).text();
    assert!(refused.contains("the bots as a number"), "{refused}");
}

#[test]
fn a_game_survives_a_drop_out_and_a_restart() {
    let mut server = Server::start();
    let game = server.create(json!({"id": "ford", "ruleset": "strongholds", "scenario": null}));
    let desk = Tab::with(&server, &[game.token("moderator")]);
    assert!(desk.get("/c/ford/desk").text().contains("Let a bot play for bo"));
    desk.submit("/c/ford/command", &[("text/type", "seat_bot"), ("text/player", "bo")]).expect(201);
    assert!(desk.get("/c/ford/desk").text().contains("Take bo’s seat back from the bot"));

    server.play(&game, "ann", json!({"type": "end"}));
    server.kill();
    server.restart();
    wait_until(|| server.state(&game, "ann")["awaiting"] == json!(["ann"]));
    assert_eq!(bots_that_moved(&server, "ford"), ["bo"]);
    assert!(server.audit(&game, Default::default()).by_bots > 0);
}
