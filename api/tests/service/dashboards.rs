//! Diffs, filters, spreadsheets, figures, the feed, ETags and CORS.

use serde_json::{Value, json};

use crate::stream::{Events, roll};
use crate::support::{ADMIN, Game, Server};

pub fn seqs(server: &Server, game: &Game, who: &str, query: &str) -> Vec<u64> {
    let page = server.read(game, who, &format!("/entries?{query}")).expect(200).json();
    page["entries"].as_array().unwrap().iter().map(|entry| entry["seq"].as_u64().unwrap()).collect()
}

#[test]
fn a_diff_turns_one_state_into_another_either_way() {
    let (server, game) = Server::with_game();
    server.play(&game, "ann", json!({"type": "place", "piece": "a1", "kind": "army", "at": "acre"}));
    server.play(&game, "ann", json!({"type": "draw", "deck": "cards"}));
    let last = server.played(&game, "ann", json!({"type": "move", "piece": "a1", "to": "tyre"}));
    let moved = json!([
        {"op": "replace", "path": "/pieces/a1/at", "value": "tyre"},
        {"op": "replace", "path": "/seq", "value": last},
    ]);
    assert_eq!(server.read(&game, "bo", "/diff").json(), moved);
    for (who, from, to) in [("ann", 1, last), ("bo", 1, last), ("ann", last, 1)] {
        let state = |at: u64| server.read(&game, who, &format!("/state?at={at}")).json();
        let patch = server.read(&game, who, &format!("/diff?from={from}&to={to}")).json();
        let mut patched = state(from);
        json_patch::patch(&mut patched, &serde_json::from_value::<json_patch::Patch>(patch).unwrap()).unwrap();
        assert_eq!(patched, state(to));
    }
    assert_eq!(server.read(&game, "bo", "/diff?from=99").problem(404, "unknown_entry")["pointer"], "/from");
}

#[test]
fn entries_are_filtered_by_piece_and_time() {
    let (server, game) = Server::start()
        .and_game(json!({"scenario": {"pieces": {"a1": {"kind": "army", "at": "acre", "owner": "ann"}}}}));
    server.play(&game, "bo", json!({"type": "place", "piece": "b1", "kind": "a1", "at": "a1"}));
    let spy = json!({"type": "place", "piece": "spy", "kind": "spy", "at": "acre", "secret": true});
    let spy = server.played(&game, "bo", spy);
    std::thread::sleep(std::time::Duration::from_millis(5));
    let moved = server.played(&game, "ann", json!({"type": "move", "piece": "a1", "to": "tyre"}));
    assert_eq!(seqs(&server, &game, "bo", "piece=a1"), [1, moved]);
    assert_eq!(
        (seqs(&server, &game, "bo", "piece=bo:spy"), seqs(&server, &game, "ann", "piece=bo:spy")),
        (vec![spy], vec![])
    );

    let at = |seq| server.read(&game, "bo", &format!("/entries/{seq}")).json()["at"].as_str().unwrap().to_owned();
    assert_eq!(seqs(&server, &game, "bo", &format!("since={}", at(moved))), [moved]);
    assert_eq!(seqs(&server, &game, "bo", &format!("until={}", at(spy))).last(), Some(&spy));
    assert_eq!(seqs(&server, &game, "bo", &format!("until={}", &at(moved)[..10])).last(), Some(&moved));
    assert_eq!(server.read(&game, "bo", "/entries?since=soon").problem(400, "invalid_parameter")["pointer"], "/since");
}

#[test]
fn the_spreadsheet_has_a_row_an_entry_and_no_formula() {
    let (server, game) =
        Server::start().and_game(json!({"players": [{"id": "ann", "name": "=Ånn()"}], "supplied_chance": true}));
    let command = json!({"type": "roll", "dice": "1d6-5", "label": "a \"siege\", long"});
    server.send(&game, "moderator", "/commands", json!({"command": command, "as": "ann", "supplied": [2]})).expect(201);
    (0..130).for_each(|_| _ = server.play(&game, "ann", json!({"type": "say", "text": "one\n=two"})));
    let last = roll(&server, &game, "ann");
    let ruling = server.played(&game, "moderator", json!({"type": "strike", "seq": last, "reason": "a slip"}));

    let rows = |query: &str, separator| {
        let reply = server.get(&format!("{}/entries.csv?access_token={}{query}", game.path, game.token("ann")), "");
        assert_eq!(reply.header("content-type"), "text/csv; charset=utf-8");
        assert!(reply.text().starts_with("\u{feff}seq") && reply.text().ends_with("\r\n"));
        let mut reader = csv::ReaderBuilder::new().delimiter(separator).from_reader(&reply.body[..]);
        reader.deserialize().map(Result::unwrap).collect::<Vec<std::collections::BTreeMap<String, String>>>()
    };
    let all = rows("", b',');
    assert_eq!(all.len() as u64, ruling);
    assert!(all.iter().flat_map(|row| row.values()).all(|cell| !cell.lines().any(|line| line.starts_with('='))));
    let rolls = rows("&event=rolled&separator=semicolon", b';');
    assert_eq!(["as", "dice", "total"].map(|column| &rolls[0][column]), ["ann", "1d6-5 [2] = -3", "-3"]);
    assert!(rolls[1]["text"].starts_with("'=Ånn() rolled"), "{rolls:?}");
    assert_eq!((rolls.len(), &rolls[1]["voided_by"]), (2, &ruling.to_string()));
    assert_eq!(rows(&format!("&after={}&limit=1", last - 1), b',').len(), 1);
}

#[test]
fn an_answer_that_has_not_changed_is_not_sent_again() {
    let (server, game) = Server::with_game();
    for route in ["/state", "/entries", "/diff", "/stats", "/entries.csv", "/events.csv", "/chronicle.html", "/export"]
    {
        server.play(&game, "ann", json!({"type": "draw", "deck": "cards"}));
        let tag = server.read(&game, "ann", route).expect(200).header("etag").to_owned();
        let again =
            |who| server.call("GET", &format!("{}{route}", game.path), game.token(who), &[("if-none-match", &tag)], "");
        let unchanged = again("ann").expect(304);
        assert_eq!((unchanged.header("etag"), unchanged.body.len()), (&*tag, 0), "{route}");
        assert_eq!(unchanged.header("cache-control"), "private, no-cache");
        again("bo").expect(200);
        again("nobody").expect(401);
        roll(&server, &game, "bo");
        again("ann").expect(200);
    }
}

#[test]
fn any_page_may_call_with_a_token_and_none_with_a_cookie() {
    let server = Server::start();
    let path = format!("{}/commands", server.create(json!({})).path);
    let origin = ("origin", "https://dashboard.example");
    let asks = [origin, ("access-control-request-method", "POST"), ("access-control-request-headers", "authorization")];
    let preflight = server.call("OPTIONS", &path, "", &asks, "").expect(200);
    assert_eq!(preflight.header("access-control-allow-headers"), "authorization");
    let refusal = server.call("POST", &path, "", &[origin], "{}").expect(401);
    assert!(refusal.header("access-control-expose-headers").contains("etag"));
    for reply in [preflight, refusal] {
        assert_eq!(reply.header("access-control-allow-origin"), "*");
        assert_eq!(reply.header("access-control-allow-credentials"), "");
    }
}

#[test]
fn the_feed_has_every_entry_of_every_campaign_once_under_one_cursor() {
    let mut server = Server::start();
    let games = ["acre", "tyre", "jaffa"].map(|id| server.create(json!({"id": id})));
    std::thread::scope(|scope| {
        for game in &games {
            scope.spawn(|| {
                let rolls: Vec<u64> = (0..10).map(|_| roll(&server, game, "ann")).collect();
                server.play(game, "moderator", json!({"type": "strike", "seq": rolls[0], "reason": "a slip"}));
            });
        }
    });
    let (mut entries, mut page) = (Vec::new(), json!({"next": 0}));
    while !page["next"].is_null() {
        page = server.get(&format!("/v1/feed?limit=4&after={}", page["next"]), ADMIN).expect(200).json();
        entries.extend(page["entries"].as_array().unwrap().clone());
    }
    for game in &games {
        let own: Vec<&Value> = entries.iter().filter(|entry| entry["campaign"] == game.created["id"]).collect();
        assert_eq!(json!(own), server.read(game, "admin", "/entries").json()["entries"]);
    }

    server.restart();
    assert_eq!(server.get("/v1/feed?limit=1000", ADMIN).json()["entries"], json!(entries));
    let (bearer, cursor) = (format!("Bearer {ADMIN}"), entries.len() as u64);
    let headers = [("Authorization", &*bearer), ("Last-Event-ID", &cursor.to_string())];
    let mut live = Events::open(&server, "/v1/feed/stream", &headers);
    let seq = roll(&server, &games[1], "bo");
    let (id, entry) = live.next().unwrap();
    assert_eq!((id, &entry["campaign"], &entry["seq"]), (cursor + 1, &json!("tyre"), &json!(seq)));
    server.get("/v1/feed", games[0].token("moderator")).problem(403, "admin_only");
    server.get("/v1/feed?after=9999", ADMIN).problem(404, "unknown_cursor");
}

#[test]
fn an_imported_campaign_joins_the_feed_whole() {
    let (old, new) = (Server::start(), Server::start());
    let game = old.create(json!({}));
    let last = roll(&old, &game, "ann");
    new.call("POST", "/v1/campaigns/import", ADMIN, &[], old.read(&game, "moderator", "/export").body).expect(201);
    let feed = new.get("/v1/feed", ADMIN).json();
    assert_eq!(
        (&feed["cursor"], &feed["entries"]),
        (&json!(last + 1), &new.read(&game, "admin", "/entries").json()["entries"])
    );
}
