//! Following a campaign live.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{ADMIN, Game, Server};

/// An open stream. It speaks HTTP/1.0, so that the events are not cut into chunks.
pub struct Events(BufReader<TcpStream>);

impl Events {
    #[track_caller]
    pub fn open(server: &Server, path: &str, headers: &[(&str, &str)]) -> Events {
        let mut socket = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        socket.write_all(format!("GET {path} HTTP/1.0\r\n{headers}\r\n").as_bytes()).unwrap();
        let mut reader = BufReader::new(socket);
        let head: Vec<String> = (&mut reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        assert!(head[0].contains(" 200 ") && head.contains(&"content-type: text/event-stream".into()), "{head:?}");
        Events(reader)
    }

    fn of(server: &Server, game: &Game, who: &str, more: &str) -> Events {
        Events::open(server, &format!("{}/stream?access_token={}{more}", game.path, game.token(who)), &[])
    }
}

/// Each event's id and data.
impl Iterator for Events {
    type Item = (u64, Value);

    fn next(&mut self) -> Option<(u64, Value)> {
        let mut lines = (&mut self.0).lines().map(Result::unwrap);
        let id = lines.find_map(|line| line.strip_prefix("id: ")?.parse().ok())?;
        Some((id, serde_json::from_str(lines.next()?.strip_prefix("data: ").unwrap()).unwrap()))
    }
}

pub fn roll(server: &Server, game: &Game, who: &str) -> u64 {
    server.play(game, who, json!({"type": "roll", "dice": "2d6"}))["entries"][0]["seq"].as_u64().unwrap()
}

#[test]
fn a_reader_who_keeps_reconnecting_during_play_gets_each_entry_once() {
    let (server, game) = Server::with_game();
    let last = roll(&server, &game, "ann") + 150;
    let path = format!("{}/stream?after=0&access_token={}", game.path, game.token("observer"));
    let mut ids = Vec::new();
    std::thread::scope(|scope| {
        for seat in ["ann", "bo", "moderator"] {
            scope.spawn(|| (0..50).for_each(|_| _ = roll(&server, &game, seat)));
        }
        while (ids.len() as u64) < last {
            let events = Events::open(&server, &path, &[("Last-Event-ID", &ids.last().unwrap_or(&0).to_string())]);
            let some = events.take(17.min(last as usize - ids.len()));
            ids.extend(some.inspect(|(id, entry)| assert_eq!(entry["seq"], *id)).map(|(id, _)| id));
        }
    });
    assert_eq!(ids, (1..=last).collect::<Vec<_>>());
}

#[test]
fn a_stream_holds_what_its_reader_may_see_and_says_what_a_ruling_voided() {
    let (server, game) = Server::with_game();
    let after = format!("&after={}", roll(&server, &game, "ann"));
    let mut streams = ["ann", "bo"].map(|seat| (seat, Events::of(&server, &game, seat, &after)));
    let drawn = server.play(&game, "ann", json!({"type": "draw", "deck": "cards"}))["entries"][0]["seq"].clone();
    for (seat, events) in &mut streams {
        let entry = events.next().unwrap().1;
        assert_eq!(entry, server.read(&game, seat, &format!("/entries/{drawn}")).json());
        assert_eq!(entry.to_string().contains("dealt"), *seat == "ann");
    }
    server.play(&game, "moderator", json!({"type": "strike", "seq": drawn, "reason": "out of turn\n\nid: 99"}));
    let rulings: Vec<_> = Events::of(&server, &game, "observer", "&event=ruled&limit=1").collect();
    assert_eq!((rulings.len(), &rulings[0].1["events"][0]["voids"]), (1, &json!([drawn])));
}

#[test]
fn a_stream_ends_when_its_token_is_revoked() {
    let (server, game) = Server::with_game();
    let issued = server.send(&game, "moderator", "/tokens", json!({"role": "observer", "name": "wall"})).json();
    let token = issued["token"].as_str().unwrap();
    let path = format!("{}/stream?after={}&access_token={token}", game.path, roll(&server, &game, "ann"));
    let (mut revoked, mut other) = (Events::open(&server, &path, &[]), Events::of(&server, &game, "bo", ""));
    server.delete(&game, "admin", &format!("/tokens/{}", issued["id"].as_str().unwrap())).expect(204);
    assert_eq!(revoked.next(), None);
    server.get(&path, "").problem(401, "no_valid_token");
    let later = roll(&server, &game, "ann");
    assert!(other.any(|(id, _)| id == later));
    assert!(!server.log().contains(token));
}

#[test]
fn a_bad_request_for_a_stream_is_refused() {
    let (server, game) = Server::with_game();
    let path = format!("{}/stream", game.path);
    server.get(&path, "").problem(401, "no_valid_token");
    server.get(&format!("{path}?access_token={ADMIN}"), "").problem(403, "admin_token_in_url");
    server.get(&format!("{}/tokens?access_token={}", game.path, game.token("ann")), "").problem(401, "no_valid_token");
    server.call("GET", &path, ADMIN, &[("last-event-id", "soon")], "").problem(400, "invalid_header");
    server.call("GET", &path, ADMIN, &[("last-event-id", "900")], "").problem(404, "unknown_entry");
}

#[test]
fn streams_are_bounded_for_each_token_and_in_all() {
    let (server, game) = Server::with(&["--max-streams", "4"]).and_game(json!({}));
    let ending = Events::of(&server, &game, "ann", "&event=rolled&limit=1");
    server.read(&game, "ann", "/stream").problem(429, "too_many_streams");
    let _others = ["bo", "observer", "moderator"].map(|who| Events::of(&server, &game, who, ""));
    server.read(&game, "admin", "/stream").problem(429, "too_many_streams");
    roll(&server, &game, "bo");
    assert_eq!(ending.count(), 1);
    // The place is free once the connection has closed, which is just after the last event.
    let mut tries = (0..100).map(|_| server.read(&game, "admin", "/stream?limit=1").status);
    assert!(tries.any(|status| status == 200));
}

#[test]
fn a_stalled_reader_holds_up_neither_writers_nor_a_stop() {
    let (mut server, game) = Server::with_game();
    let _stalled = Events::of(&server, &game, "observer", "");
    let waiting = Events::of(&server, &game, "bo", "&event=ended");
    // 8 MB of entries, which is more than the sockets between the two can hold.
    let cards = |deck| (0..100).map(|n| json!({"id": format!("{deck}-c{n}"), "text": "x".repeat(2000)})).collect();
    for deck in 0..20 {
        let cards: Vec<Value> = cards(deck);
        server.play(&game, "moderator", json!({"type": "add_cards", "deck": "more", "cards": cards}));
    }
    server.terminate();
    assert_eq!(waiting.count(), 0);
    assert!(server.wait().success());
    assert!(server.log().contains("streams whose readers had stalled were cut off"), "{}", server.log());
}

/// By the standard, a blank line before a connection's first `id` makes its reader forget `Last-Event-ID`.
#[test]
fn no_blank_line_comes_before_the_first_id() {
    let (server, game) = Server::with_game();
    let text = server.read(&game, "ann", "/stream?limit=1").text();
    assert_eq!(text.lines().find(|line| !line.starts_with(':')), Some("id: 1"));
}

#[test]
fn a_stream_ends_when_its_campaign_is_erased() {
    let (server, game) = Server::start().and_game(json!({"public": true}));
    let path = format!("{}/stream?after={}", game.path, roll(&server, &game, "ann"));
    let streams = [&[("authorization", &*format!("Bearer {ADMIN}"))][..], &[]]
        .map(|headers| Events::open(&server, &path, headers));
    server.call("DELETE", &game.path, ADMIN, &[], "").expect(204);
    assert_eq!(streams.map(Iterator::count), [0, 0]);
}

/// Each chunk of the answer is what the stream held at one time.
#[test]
fn a_stream_holds_little_more_than_one_large_entry_at_a_time() {
    let (server, game) = Server::with_game();
    let after = roll(&server, &game, "ann");
    for deck in 0..5 {
        let cards: Vec<_> = (0..10).map(|n| json!({"id": format!("{deck}-c{n}"), "text": "x".repeat(2000)})).collect();
        server.play(&game, "moderator", json!({"type": "add_cards", "deck": "more", "cards": cards}));
    }
    let mut socket = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let path = format!("{}/stream?after={after}&limit=5&access_token={}", game.path, game.token("moderator"));
    socket.write_all(format!("GET {path} HTTP/1.1\r\nhost: localhost\r\n\r\n").as_bytes()).unwrap();
    let answer = std::io::read_to_string(socket).unwrap();
    let held: Vec<usize> = answer.split("\r\n").map(|chunk| chunk.matches("\ndata: ").count()).collect();
    assert!(held.iter().sum::<usize>() == 5 && held.iter().all(|entries| *entries <= 2), "{held:?}");
}

#[test]
fn a_ruling_passes_every_filter() {
    let (server, game) = Server::with_game();
    let struck = roll(&server, &game, "ann");
    server.play(&game, "moderator", json!({"type": "strike", "seq": struck, "reason": "Cocked."}));
    let last = roll(&server, &game, "ann");
    for filter in ["event=rolled", "actor=ann"] {
        let events = Events::of(&server, &game, "bo", &format!("&{filter}")).map(|(id, _)| id);
        assert_eq!(events.take_while(|id| *id < last).collect::<Vec<_>>(), [struck, struck + 1], "{filter}");
    }
    assert_eq!(Events::of(&server, &game, "bo", "&piece=none&until=2000-01-01").next().unwrap().0, struck + 1);
}
