//! A request that writes takes effect once, whether its caller hangs up or sends it again.

use std::io::Write;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use socket2::{Domain, Socket, Type};

use crate::support::{ADMIN, Server};

#[test]
fn a_caller_who_resets_the_connection_cannot_undo_a_draw() {
    let (server, game) = Server::start().and_game(json!({"id": "acre"}));
    let orders = format!("draw 1 from cards\n{}", "roll 2d6\n".repeat(1500));
    let address: std::net::SocketAddr = server.url.trim_start_matches("http://").parse().unwrap();
    let mut socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.connect(&address.into()).unwrap();
    let head = format!("POST {}/orders HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {}", game.path, game.token("ann"));
    write!(socket, "{head}\r\nIdempotency-Key: k\r\nContent-Length: {}\r\n\r\n{orders}", orders.len()).unwrap();
    std::thread::sleep(Duration::from_millis(100));
    socket.set_linger(Some(Duration::ZERO)).unwrap();
    drop(socket);

    let give_up = Instant::now() + Duration::from_secs(120);
    while server.state(&game, "ann")["seq"] == 1 {
        assert!(Instant::now() < give_up, "the draw was never recorded");
        std::thread::sleep(Duration::from_millis(50));
    }
    assert_eq!(server.state(&game, "ann")["seq"], 1502);
    let again =
        server.call("POST", "/v1/campaigns/acre/orders", game.token("ann"), &[("idempotency-key", "k")], orders);
    assert_eq!(again.header("idempotent-replayed"), "true");
}

#[test]
fn a_text_stops_once_it_has_made_too_much() {
    let server = Server::start();
    let cards: Vec<Value> =
        (0..2000).map(|number| json!({"id": format!("a-card-with-a-long-name-{number}")})).collect();
    let game = server.create(json!({"id": "acre", "scenario": {"decks": {"omens": {"cards": cards}}}}));
    server.play(&game, "ann", json!({"type": "draw", "deck": "omens", "count": 1000}));
    let answer = server.call("POST", "/v1/campaigns/acre/orders", game.token("ann"), &[], "show to bo\n".repeat(2000));
    assert_eq!(answer.json()["problems"][0]["code"], "too_much_at_once");
    assert!(answer.body.len() < 16 << 20);
}

#[test]
fn every_route_that_writes_answers_a_repeated_key_as_it_first_did() {
    let mut server = Server::with(&["--rate-limit", "0", "--mail-delay", "1h"]);
    let mut sent: Vec<(String, String, String, _, _)> = Vec::new();
    let mut send = |server: &Server, method: &str, route: &str, path: &str, token: &str, body: Vec<u8>| {
        let key = format!("{method} {route}");
        let [first, again] = [(); 2].map(|()| server.call(method, path, token, &[("idempotency-key", &key)], &body));
        assert!(first.status < 300, "{key}: {}", first.text());
        let marks = [first.header("idempotent-replayed"), again.header("idempotent-replayed")];
        assert_eq!((again.status, again.text(), marks), (first.status, first.text(), ["", "true"]), "{key}");
        assert_eq!(first.header("location"), again.header("location"));
        sent.push((key, path.into(), token.into(), body, first.body.clone()));
        serde_json::from_slice::<Value>(&first.body).unwrap_or_default()
    };
    let new = json!({"name": "Acre", "ruleset": "open-table", "players": [{"id": "ann", "email": "ann@example.org"}]});
    let made = send(&server, "POST", "/v1/campaigns", "/v1/campaigns", ADMIN, new.to_string().into());
    let moderator = made["tokens"]["moderator"].as_str().unwrap();
    let mut within = |method, route: &str, id: &str, token, body: Value| {
        let path =
            route.split('/').map(|part| if part.starts_with('{') { id } else { part }).collect::<Vec<_>>().join("/");
        let body = body.as_str().map_or(body.to_string(), String::from);
        let (route, path) = (format!("/v1/campaigns/{{campaign}}{route}"), format!("/v1/campaigns/acre{path}"));
        send(&server, method, &route, &path, token, body.into())
    };
    within("POST", "/commands", "", moderator, json!({"command": {"type": "await", "players": ["ann"]}}));
    within("POST", "/orders", "", moderator, json!("roll 2d6"));
    let set = within("PUT", "/deadline", "", moderator, json!({"within": "3 days"}));
    let extended = within("POST", "/deadline/extend", "", moderator, json!({"by": "1 day"}));
    let due = |deadline: &Value| deadline["due"].as_str().unwrap().parse::<chrono::DateTime<chrono::Utc>>().unwrap();
    assert_eq!(due(&server.get("/v1/campaigns/acre/deadline", moderator).json()), due(&set) + chrono::Days::new(1));
    assert_eq!(extended["changes"][1]["type"], "extended");
    for (method, route) in [("POST", "/deadline/pause"), ("POST", "/deadline/resume"), ("DELETE", "/deadline")] {
        within(method, route, "", moderator, json!(""));
    }
    let issued = within("POST", "/tokens", "", moderator, json!({"role": "observer"}));
    let rotated = within("POST", "/tokens/{token_id}/rotate", issued["id"].as_str().unwrap(), moderator, json!(""));
    within("DELETE", "/tokens/{token_id}", rotated["id"].as_str().unwrap(), moderator, json!(""));
    within("POST", "/seats", "", moderator, json!({"id": "bo"}));
    within("POST", "/seats/{player}/replace", "bo", moderator, json!({"name": "Cy"}));
    within("PUT", "/seats/{player}/handle", "bo", moderator, json!({"handle": "Cy"}));
    within("PATCH", "/contacts/{player}", "ann", moderator, json!({"zone": "Paris"}));
    within("POST", "/contacts/{player}/report", "ann", moderator, json!(""));
    let mail = format!("From: ann@work.example\nTo: {}\n\nroll 2d6", made["mail"]["ann"].as_str().unwrap());
    server.call("POST", "/v1/mail", ADMIN, &[], mail).expect(200);
    let held = server.get("/v1/campaigns/acre/mail", moderator).json();
    within("POST", "/mail/{message}/accept", held["messages"][0]["id"].as_str().unwrap(), moderator, json!(""));
    within("DELETE", "/contacts/{player}", "ann", moderator, json!(""));
    let hook = within("POST", "/webhooks", "", moderator, json!({"url": "https://hooks.invalid/acre"}));
    within("POST", "/webhooks/{webhook}/retry", hook["id"].as_str().unwrap(), moderator, json!(""));
    within("DELETE", "/webhooks/{webhook}", hook["id"].as_str().unwrap(), moderator, json!(""));
    within("PUT", "/archive", "", ADMIN, json!(""));
    within("DELETE", "/archive", "", ADMIN, json!(""));

    let reader = send(&server, "POST", "/v1/tokens", "/v1/tokens", ADMIN, br#"{"name": "wall"}"#.into());
    let revocation = format!("/v1/tokens/{}", reader["id"].as_str().unwrap());
    send(&server, "DELETE", "/v1/tokens/{token_id}", &revocation, ADMIN, Vec::new());

    let other = Server::start();
    let export = other.read(&other.create(json!({"id": "tyre"})), "moderator", "/export").text();
    let tyre = server.create(json!({"id": "tyre"}));
    send(&server, "DELETE", "/v1/campaigns/{campaign}", &tyre.path, ADMIN, Vec::new());
    send(
        &server,
        "POST",
        "/v1/campaigns/{campaign}/images",
        "/v1/campaigns/acre/images",
        ADMIN,
        crate::support::picture(0),
    );
    let sheet = b"name,player,place\nguard,ann,acre".to_vec();
    send(&server, "POST", "/v1/campaigns/{campaign}/materials", "/v1/campaigns/acre/materials", ADMIN, sheet);
    send(&server, "POST", "/v1/campaigns/import", "/v1/campaigns/import", ADMIN, export.into());

    server.restart();
    for (key, path, token, body, answer) in &sent {
        let again = server.call(key.split(' ').next().unwrap(), path, token, &[("idempotency-key", key)], body);
        assert_eq!((again.header("idempotent-replayed"), &again.body), ("true", answer), "{key}");
    }
    server.get("/v1/campaigns/tyre", ADMIN).expect(200);
    let key = [("idempotency-key", "POST /v1/campaigns")];
    server
        .call("POST", "/v1/campaigns", ADMIN, &key, new.to_string().replace("Acre", "Jaffa"))
        .problem(422, "idempotency_key_reused");

    for (path, item) in server.get("/openapi.json", "").json()["paths"].as_object().unwrap() {
        // A message's own Message-ID is its key.
        for method in item.as_object().unwrap().keys().filter(|method| *method != "get" && path != "/v1/mail") {
            let key = format!("{} {path}", method.to_uppercase());
            assert!(sent.iter().any(|sent| sent.0 == key), "{key} was not tried");
        }
    }
}
