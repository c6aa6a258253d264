//! One token for many campaigns: what it lists, what it follows, and when it stops.

use serde_json::{Value, json};

use crate::league::{duel, end, listed, standings};
use crate::stream::{Events, roll};
use crate::support::{ADMIN, Game, Server};

/// `acre` and `jaffa` are private, and `tyre` is public.
fn three(server: &Server) -> [Game; 3] {
    [("acre", ["Ann", "Bo"]), ("jaffa", ["Cy", "Di"]), ("tyre", ["Ed", "Flo"])]
        .map(|(id, handles)| duel(server, id, handles, json!({"public": id == "tyre"})))
}

/// Every entry of the feed, read in pages of two.
fn feed(server: &Server, token: &str, query: &str) -> Vec<Value> {
    let (mut entries, mut after) = (Vec::new(), String::new());
    loop {
        let page = server.get(&format!("/v1/feed?limit=2&{query}{after}"), token).expect(200).json();
        entries.extend(page["entries"].as_array().unwrap().clone());
        match page["next"].as_u64() {
            Some(next) => after = format!("&after={next}"),
            None => return entries,
        }
    }
}

fn places(entries: &[Value]) -> Vec<String> {
    entries.iter().map(|entry| format!("{} {}", entry["campaign"].as_str().unwrap(), entry["seq"])).collect()
}

#[test]
fn the_list_the_feed_and_the_standings_cover_the_same_campaigns() {
    let mut server = Server::start();
    let all = server.read_token(Value::Null);
    three(&server).iter().for_each(|game| _ = end(&server, game, "north"));
    let chosen = server.read_token(json!(["acre"]));
    server.restart();
    for (token, ids, winners) in
        [(&*all, vec!["acre", "jaffa", "tyre"], "Ann Cy Ed"), (&chosen, vec!["acre"], "Ann"), ("", vec!["tyre"], "Ed")]
    {
        assert_eq!(listed(&server, token, ""), json!(ids));
        let entries = [1, 2].into_iter().flat_map(|seq| ids.iter().map(move |id| format!("{id} {seq}")));
        assert_eq!(places(&feed(&server, token, "")), entries.collect::<Vec<_>>());
        let table = standings(&server, token, "");
        let won = table.as_array().unwrap().iter().filter(|row| row[2] == 1).map(|row| row[0].as_str().unwrap());
        assert_eq!(won.collect::<Vec<_>>().join(" "), winners);
    }
    assert_eq!(listed(&server, &chosen, "handle=Cy"), json!([]));
}

#[test]
fn the_feed_is_an_observers_view_by_types_and_in_either_order() {
    let server = Server::start();
    let ([acre, jaffa, _], token) = (three(&server), server.read_token(json!(["acre"])));
    server.play(&acre, "north", json!({"type": "roll", "dice": "d6", "secret": true}));
    (0..40).for_each(|_| _ = roll(&server, &jaffa, "north"));
    roll(&server, &acre, "south");
    server.play(&acre, "north", json!({"type": "say", "text": "Hold."}));
    let mut forward = feed(&server, &token, "");
    assert_eq!(json!(forward), server.read(&acre, "observer", "/entries").json()["entries"]);
    forward.reverse();
    assert_eq!(feed(&server, &token, "order=desc"), forward);
    assert_eq!(places(&feed(&server, &token, "event=rolled,said&order=desc")), ["acre 4", "acre 3"]);
    assert_eq!(feed(&server, ADMIN, "event=rolled").len(), 42);
    server.get("/v1/feed?event=roled", &token).problem(400, "unknown_event");
    server.get("/v1/feed/stream?order=desc", &token).problem(400, "invalid_parameter");
}

#[test]
fn a_stream_follows_its_own_campaigns_and_ends_when_its_token_is_revoked() {
    let server = Server::start();
    let ([acre, jaffa, _], token) = (three(&server), server.read_token(json!(["acre"])));
    let mut all = Events::open(&server, &format!("/v1/feed/stream?event=rolled&access_token={token}"), &[]);
    roll(&server, &jaffa, "north");
    let seq = roll(&server, &acre, "north");
    server.play(&acre, "moderator", json!({"type": "strike", "seq": seq, "reason": "A slip."}));
    let mut own = Events::open(&server, &format!("{}/stream?after=3&access_token={token}", acre.path), &[]);
    let (cursors, entries): (Vec<u64>, Vec<Value>) = all.by_ref().take(2).unzip();
    assert_eq!((cursors, places(&entries)), (vec![5, 6], vec!["acre 2".into(), "acre 3".into()]));

    let id = server.get("/v1/tokens", ADMIN).json()["tokens"][0]["id"].take();
    server.call("DELETE", &format!("/v1/tokens/{}", id.as_str().unwrap()), ADMIN, &[], "").expect(204);
    assert_eq!(all.next(), None);
    roll(&server, &acre, "north");
    assert_eq!(own.next(), None);
}

#[test]
fn a_token_does_not_reach_a_campaign_that_takes_an_erased_ones_id() {
    let mut server = Server::start();
    let ([acre, jaffa, _], token) = (three(&server), server.read_token(json!(["acre", "jaffa"])));
    let mut live = Events::open(&server, &format!("/v1/feed/stream?after=3&access_token={token}"), &[]);
    server.delete(&acre, "admin", "").expect(204);
    let backup = server.get("/v1/backup", ADMIN).text();
    assert!(!backup.contains(r#""acre""#) && !backup.contains(&token));
    server.create(json!({"id": "acre"}));
    roll(&server, &jaffa, "north");
    assert_eq!(places(&[live.next().unwrap().1]), ["jaffa 2"]);
    for _ in 0..2 {
        server.get("/v1/campaigns/acre/state", &token).problem(403, "other_campaign");
        assert_eq!(server.get("/v1/tokens", ADMIN).json()["tokens"][0]["campaigns"], json!(["jaffa"]));
        server.restart();
    }
}

#[test]
fn a_slip_in_the_list_of_campaigns_issues_nothing() {
    let server = Server::start();
    three(&server);
    let issue = |campaigns| server.post("/v1/tokens", ADMIN, &json!({"name": "wall", "campaigns": campaigns}));
    issue(json!([])).problem(422, "no_campaigns");
    let problem = issue(json!(["acre", "jafa"])).problem(422, "unknown_campaign");
    assert_eq!(problem["detail"], "there is no campaign `jafa`; did you mean `jaffa`?");
    assert_eq!(server.get("/v1/tokens", ADMIN).json(), json!({"tokens": []}));
}
