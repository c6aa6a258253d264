//! Handles, the list of campaigns, and the standings. Between two newcomers a win is worth 158 points.

use serde_json::{Value, json};

use crate::support::{ADMIN, Game, Reply, Server};

/// Its seats are `north` and `south`.
pub fn duel(server: &Server, id: &str, [north, south]: [&str; 2], more: Value) -> Game {
    let mut request =
        json!({"id": id, "players": [{"id": "north", "handle": north}, {"id": "south", "handle": south}]});
    json_patch::merge(&mut request, &more);
    server.create(request)
}

pub fn end(server: &Server, game: &Game, winner: &str) -> u64 {
    server.played(game, "moderator", json!({"type": "end", "winners": [winner]}))
}

/// Each row as `[handle, played, won, rating]`.
pub fn standings(server: &Server, token: &str, query: &str) -> Value {
    let table = server.get(&format!("/v1/standings?{query}"), token).expect(200).json();
    table["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["handle"], it["played"], it["won"], it["rating"]]))
        .collect()
}

pub fn listed(server: &Server, token: &str, query: &str) -> Value {
    let page = server.get(&format!("/v1/campaigns?{query}"), token).expect(200).json();
    page["campaigns"].as_array().unwrap().iter().map(|it| it["id"].clone()).collect()
}

fn handles(server: &Server, game: &Game) -> Value {
    server.read(game, "observer", "").json()["players"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["handle"].clone())
        .collect()
}

fn put_handle(server: &Server, game: &Game, who: &str, seat: &str, handle: Value) -> Reply {
    let body = json!({"handle": handle}).to_string();
    server.call("PUT", &format!("{}/seats/{seat}/handle", game.path), game.token(who), &[], body)
}

#[test]
fn the_standings_follow_every_ruling_that_changes_a_result() {
    let mut server = Server::start();
    let game = duel(&server, "acre", ["Ann", "Bo"], json!({}));
    let (ann_won, bo_won) =
        (json!([["Ann", 1, 1, 1658], ["Bo", 1, 0, 1342]]), json!([["Bo", 1, 1, 1658], ["Ann", 1, 0, 1342]]));
    assert_eq!(standings(&server, ADMIN, ""), json!([]));
    let ended = end(&server, &game, "north");
    assert_eq!(standings(&server, ADMIN, ""), ann_won);

    let strike = |seq| server.played(&game, "moderator", json!({"type": "strike", "seq": seq, "reason": "A slip."}));
    let struck = strike(ended);
    assert_eq!((standings(&server, ADMIN, ""), listed(&server, ADMIN, "status=active")), (json!([]), json!(["acre"])));
    assert_eq!(server.read(&game, "north", "").json()["ended_at"], Value::Null);
    let results =
        |query| server.get(&format!("/v1/feed?event=ended{query}"), ADMIN).expect(200).json()["entries"].take();
    assert_eq!((&results("")[0]["seq"], results("&effective=true")), (&json!(ended), json!([])));
    strike(struck);
    assert_eq!(standings(&server, ADMIN, ""), ann_won);

    let other_way = json!({"type": "end", "winners": ["south"]});
    server.play(&game, "moderator", json!({"type": "amend", "seq": ended, "command": other_way, "reason": "A slip."}));
    for _ in 0..2 {
        assert_eq!(standings(&server, ADMIN, ""), bo_won);
        let item = server.get("/v1/campaigns?status=ended", ADMIN).json()["campaigns"][0].take();
        assert_eq!(item["winners"], json!(["south"]));
        assert_eq!(item["ended_at"], server.read(&game, "north", &format!("/entries/{ended}")).json()["at"]);
        server.restart();
    }
    server.delete(&game, "admin", "").expect(204);
    assert_eq!(standings(&server, ADMIN, ""), json!([]));
}

#[test]
fn one_call_gives_all_of_a_players_games_however_the_handle_is_typed() {
    let server = Server::start();
    end(&server, &duel(&server, "acre", ["Zoë Ng", "Bo"], json!({})), "north");
    server.call("PUT", "/v1/campaigns/acre/archive", ADMIN, &[], "").expect(200);
    duel(&server, "jaffa", ["Cy", " @zoe_ng"], json!({"ruleset": "napoleonic"}));
    end(&server, &duel(&server, "tyre", ["Cy", "Di"], json!({})), "south");
    for (query, ids) in [
        ("", json!(["jaffa", "tyre"])),
        ("handle=ZOE+NG", json!(["acre", "jaffa"])),
        ("handle=zoe-ng&archived=false", json!(["jaffa"])),
        ("handle=nobody", json!([])),
        ("status=Ended", json!(["acre", "tyre"])),
        ("status=ended&handle=cy", json!(["tyre"])),
        ("status=ended&limit=1&after=acre", json!(["tyre"])),
        ("ruleset=Napoleonic", json!(["jaffa"])),
    ] {
        assert_eq!(listed(&server, ADMIN, query), ids, "{query}");
    }
    for (query, cure) in
        [("ruleset=napoleonik", "`napoleonic`"), ("status=endd", "`ended`"), ("handle=a@b.org", "email")]
    {
        let problem = server.get(&format!("/v1/campaigns?{query}"), ADMIN).problem(400, "invalid_parameter");
        assert!(problem["detail"].as_str().unwrap().contains(cure), "{problem}");
    }
    let all = json!([["Di", 1, 1, 1658], ["Zoë Ng", 1, 1, 1658], ["Bo", 1, 0, 1342], ["Cy", 1, 0, 1342]]);
    assert_eq!(standings(&server, ADMIN, "ruleset=open-table&since=2020-01-01"), all);
    for query in ["ruleset=napoleonic", "until=2020-01-01"] {
        assert_eq!(standings(&server, ADMIN, query), json!([]), "{query}");
    }
}

#[test]
fn a_handle_is_never_an_address_nor_two_seats_of_one_campaign() {
    let server = Server::start();
    let players =
        json!([{"id": "a", "handle": "ann@example.org"}, {"id": "b", "handle": "Bo"}, {"id": "c", "handle": "BO"}]);
    let request = json!({"name": "Acre", "ruleset": "open-table", "players": players});
    let faults = server.post("/v1/campaigns", ADMIN, &request).problem(422, "invalid_campaign")["faults"].take();
    assert_eq!([&faults[0]["pointer"], &faults[1]["pointer"]], ["/players/0/handle", "/players/2/handle"]);

    let game = duel(&server, "acre", ["Ann", "Bo"], json!({}));
    put_handle(&server, &game, "moderator", "north", json!("ann@example.org")).problem(422, "invalid_handle");
    put_handle(&server, &game, "moderator", "north", json!("bo")).problem(409, "handle_taken");
    put_handle(&server, &game, "moderator", "east", json!("Cy")).problem(404, "unknown_player");
    server.send(&game, "moderator", "/seats", json!({"id": "east", "handle": "bo"})).problem(409, "handle_taken");
    assert_eq!(handles(&server, &game), json!(["Ann", "Bo"]));
}

#[test]
fn a_handle_follows_a_name_and_address_and_gives_away_nobody_who_plays_under_another_name() {
    let server = Server::start();
    let with = |player: Value| handles(&server, &server.create(json!({"players": [player]})))[0].take();
    let email = "ann@example.org";
    assert_eq!(with(json!({"id": "red", "name": "Ann", "email": email})), Value::Null);
    assert_eq!(with(json!({"id": "red", "name": "Ann", "email": email, "handle": "Ann Lee"})), "Ann Lee");
    assert_eq!(with(json!({"id": "france", "email": email, "handle": "Ann Lee"})), "Ann Lee");
    assert_eq!(with(json!({"id": "france", "email": email})), Value::Null);
    assert_eq!(with(json!({"id": "red", "name": "Ann", "email": "other@example.org"})), Value::Null);
    assert_eq!(with(json!({"id": "ann", "email": "Ann <ANN@example.org>"})), "Ann Lee");
    assert_eq!(with(json!({"id": "ann", "email": email, "handle": ""})), Value::Null);
}

#[test]
fn a_result_is_that_of_whoever_held_the_seat_at_the_end() {
    let server = Server::start();
    let game = duel(&server, "acre", ["Ann", "Bo"], json!({}));
    server.send(&game, "moderator", "/seats", json!({"id": "east", "handle": "Cy"})).expect(201);
    server.send(&game, "moderator", "/seats/north/replace", json!({"handle": "Di"})).expect(201);
    server.send(&game, "moderator", "/seats/south/replace", json!({})).expect(201);
    end(&server, &game, "north");
    server.send(&game, "moderator", "/seats/north/replace", json!({})).expect(201);
    assert_eq!(standings(&server, ADMIN, ""), json!([["Di", 1, 1, 1658], ["Cy", 1, 0, 1342]]));

    server.call("PUT", "/v1/campaigns/acre/archive", ADMIN, &[], "").expect(200);
    put_handle(&server, &game, "moderator", "east", Value::Null).expect(200);
    assert_eq!(
        put_handle(&server, &game, "admin", "south", json!("Ed")).expect(200).json()["players"][1]["handle"],
        "Ed"
    );
    assert_eq!(standings(&server, ADMIN, ""), json!([["Di", 1, 1, 1658], ["Ed", 1, 0, 1342]]));
}

#[test]
fn with_no_moderator_only_the_admin_changes_a_handle() {
    let server = Server::start();
    let game = duel(&server, "acre", ["Ann", "Bo"], json!({"moderated": false}));
    for who in ["moderator", "north", "south"] {
        put_handle(&server, &game, who, "north", json!("Cy")).expect(403);
    }
    put_handle(&server, &game, "admin", "north", json!("Cy")).expect(200);
    assert_eq!(handles(&server, &game), json!(["Cy", "Bo"]));
}

#[test]
fn an_archive_takes_the_handles_to_another_host_and_the_record_holds_none() {
    let (old, new) = (Server::start(), Server::start());
    let game = duel(&old, "acre", ["Lionheart", "Saladin"], json!({}));
    end(&old, &game, "south");
    assert!(!old.read(&game, "moderator", "/export").text().contains("Lionheart"));
    new.call("POST", "/v1/campaigns/import", ADMIN, &[], old.read(&game, "moderator", "/export.zip").body).expect(201);
    assert_eq!(standings(&new, ADMIN, ""), json!([["Saladin", 1, 1, 1658], ["Lionheart", 1, 0, 1342]]));
}
