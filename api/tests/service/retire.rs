//! Archiving and erasing.

use serde_json::{Value, json};

use crate::support::{ADMIN, Server};

fn roll() -> Value {
    json!({"type": "roll", "dice": "1d6"})
}

fn listed(server: &Server, query: &str) -> Vec<Value> {
    let page = server.get(&format!("/v1/campaigns{query}"), ADMIN).expect(200).json();
    page["campaigns"].as_array().unwrap().iter().map(|campaign| campaign["id"].clone()).collect()
}

#[test]
fn an_archived_campaign_can_only_be_read_until_it_is_brought_back() {
    let mut server = Server::start();
    let (game, _) = (server.create(json!({"id": "acre"})), server.create(json!({"id": "tyre"})));
    server.call("PUT", "/v1/campaigns/acre/deadline", ADMIN, &[], r#"{"within": "3 days"}"#).expect(200);
    assert_eq!(server.call("PUT", "/v1/campaigns/acre/archive", ADMIN, &[], "").expect(200).json()["archived"], true);
    server.restart();

    server.send(&game, "ann", "/commands", json!({"command": roll()})).problem(409, "campaign_archived");
    server.read(&game, "ann", "/export").expect(200);
    assert_eq!(server.read(&game, "ann", "/deadline").json()["status"], "paused");
    assert_eq!((listed(&server, ""), listed(&server, "?archived=true")), (vec![json!("tyre")], vec![json!("acre")]));

    server.call("DELETE", "/v1/campaigns/acre/archive", ADMIN, &[], "").expect(200);
    assert_eq!(server.play(&game, "ann", roll())["entries"][0]["seq"], 2);
}

#[test]
fn an_erased_campaign_leaves_nothing_for_one_that_takes_its_id() {
    let mut server = Server::start();
    let (old, other) = (server.create(json!({"id": "acre"})), server.create(json!({"id": "acre-2"})));
    server.play(&old, "ann", json!({"type": "say", "text": "a word to forget"}));
    server.play(&other, "ann", roll());
    server.call("PUT", "/v1/campaigns/acre/deadline", ADMIN, &[], r#"{"within": "3 days"}"#).expect(200);
    server.call("DELETE", "/v1/campaigns/acre", ADMIN, &[], "").expect(204);
    server.call("DELETE", "/v1/campaigns/acre", ADMIN, &[], "").problem(404, "unknown_campaign");
    server.read(&old, "admin", "/state").problem(404, "unknown_campaign");
    let backup = server.get("/v1/backup", ADMIN).expect(200).text();
    assert!(!backup.contains("a word to forget") && !backup.contains(r#""acre""#));

    let new = server.create(json!({"id": "acre"}));
    for _ in 0..2 {
        server.read(&old, "ann", "/state").problem(401, "no_valid_token");
        assert_eq!(server.state(&new, "ann")["seq"], 1);
        assert_eq!(server.read(&new, "ann", "/deadline").json()["setting"], Value::Null);
        // Positions 1 and 3 were the old campaign's.
        let feed = |query: &str| {
            let page = server.get(&format!("/v1/feed?{query}"), ADMIN).expect(200).json();
            let entries = page["entries"].as_array().unwrap().iter();
            json!([entries.map(|entry| [&entry["campaign"], &entry["seq"]]).collect::<Vec<_>>(), page["cursor"]])
        };
        assert_eq!(feed("limit=2"), json!([[["acre-2", 1], ["acre-2", 2]], 4]));
        assert_eq!(feed("after=4"), json!([[["acre", 1]], 5]));
        server.restart();
    }
}
