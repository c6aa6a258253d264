//! Bounds on connections, on clients that stall, and on what a campaign's moderator can pile up.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::json;

use crate::stream::Events;
use crate::support::{ADMIN, Server, printed, program};

const IMPATIENT: [&str; 2] = ["--client-timeout", "2"];
const HEALTH: &str = "GET /health HTTP/1.0\r\n\r\n";

/// A connection on which this has been sent, and nothing more.
fn sent(server: &Server, text: &str) -> TcpStream {
    let mut socket = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    socket.write_all(text.as_bytes()).unwrap();
    socket
}

/// All that comes before the service hangs up.
#[track_caller]
fn heard(mut socket: TcpStream) -> String {
    let mut text = String::new();
    socket.set_read_timeout(Some(Duration::from_secs(50))).unwrap();
    socket.read_to_string(&mut text).expect("the service hangs up");
    text
}

fn as_admin(path: &str, rest: &str) -> String {
    format!("POST {path} HTTP/1.1\r\nHost: ledger\r\nAuthorization: Bearer {ADMIN}\r\n{rest}")
}

#[test]
fn a_body_that_stops_coming_gets_408_and_its_connection_is_closed() {
    let server = Server::with(&IMPATIENT);
    let halves = ["Content-Length: 100\r\n\r\n{", "Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n"];
    let paths = ["/v1/campaigns", "/v1/campaigns/import", "/v1/mail"];
    for socket in paths.map(|path| halves.map(|half| sent(&server, &as_admin(path, half)))).into_iter().flatten() {
        let answer = heard(socket);
        assert!(answer.starts_with("HTTP/1.1 408 "), "{answer}");
        assert!(answer.contains("application/problem+json") && answer.contains(r#""code":"too_slow""#), "{answer}");
    }
}

#[test]
fn a_body_that_nobody_reads_does_not_keep_its_connection_open() {
    let server = Server::start();
    let preflight = "OPTIONS /v1/mail HTTP/1.1\r\nOrigin: http://club.example\r\nAccess-Control-Request-Method: POST";
    let requests = [("POST /v1/mail HTTP/1.1", 401), ("GET /health HTTP/1.1", 200), (preflight, 200)];
    let open = |(head, status)| {
        ["Content-Length: 100", "Transfer-Encoding: chunked"]
            .map(|framing| (sent(&server, &format!("{head}\r\nHost: ledger\r\n{framing}\r\n\r\n")), status))
    };
    for (socket, status) in requests.map(open).into_iter().flatten() {
        let answer = heard(socket);
        assert!(answer.starts_with(&format!("HTTP/1.1 {status} ")), "{answer}");
    }
}

#[test]
fn a_chunked_body_that_is_whole_leaves_its_connection_open_for_the_next_request() {
    let (server, game) = Server::with_game();
    let orders = "Transfer-Encoding: chunked\r\n\r\n5\r\nroll \r\n3\r\n2d6\r\n0\r\n\r\n";
    let answers = heard(sent(&server, &(as_admin(&format!("{}/orders", game.path), orders) + HEALTH)));
    assert!(answers.contains(r#""dice":"2d6""#) && answers.contains(r#""status":"ok""#), "{answers}");
}

#[test]
fn headers_that_stop_coming_get_408_on_a_new_connection_and_on_a_kept_one() {
    let server = Server::with(&IMPATIENT);
    let half = "GET /health HTTP/1.1\r\nHost: ledger\r\n";
    let [silent, new, kept] = ["", half, &format!("{half}\r\n{half}")].map(|text| sent(&server, text)).map(heard);
    assert!(silent.starts_with("HTTP/1.1 408 ") && new.starts_with("HTTP/1.1 408 "), "{silent} {new}");
    assert!(kept.starts_with("HTTP/1.1 200 ") && kept.contains("HTTP/1.1 408 "), "{kept}");
}

#[test]
fn a_connection_over_the_cap_waits_until_another_closes() {
    let server = Server::with(&["--max-streams", "1", "--max-connections", "2"]);
    let _stream = Events::open(&server, "/v1/feed/stream", &[("Authorization", &format!("Bearer {ADMIN}"))]);
    let unfinished = sent(&server, &as_admin("/v1/mail", "Content-Length: 100\r\n\r\n"));
    let mut waiting = sent(&server, HEALTH);
    waiting.set_read_timeout(Some(Duration::from_millis(500))).unwrap();
    assert!(matches!(waiting.read(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut));
    drop(unfinished);
    assert!(heard(waiting).contains(r#""status":"ok""#));
}

#[test]
fn streams_may_not_take_every_connection() {
    let folder = tempfile::tempdir().unwrap();
    let flags = ["serve", "--listen", "127.0.0.1:0", "--max-connections", "512"];
    let output = program().args(flags).current_dir(folder.path()).output().unwrap();
    assert!(!output.status.success() && printed(&output).contains("lower --max-streams"), "{}", printed(&output));
}

#[cfg(target_os = "linux")]
#[test]
fn a_client_that_stops_reading_loses_its_connection() {
    let server = Server::with(&[&IMPATIENT[..], &["--max-streams", "0", "--max-connections", "1"]].concat());
    // Tens of megabytes, which is more than the sockets between the two can hold.
    let _stalled = sent(&server, &"GET /openapi.json HTTP/1.1\r\nHost: ledger\r\n\r\n".repeat(100));
    assert!(heard(sent(&server, HEALTH)).contains(r#""status":"ok""#));
}

#[test]
fn more_large_bodies_than_there_is_room_for_wait_and_are_all_answered() {
    let server = Server::start();
    let request = json!({"name": "Acre", "ruleset": "open-table", "players": [{"id": "ann"}]}).to_string();
    let body = request + &*" ".repeat(7 << 20);
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| server.call("POST", "/v1/campaigns", ADMIN, &[], &body).expect(201));
        }
    });
}

#[test]
fn a_moderator_issues_tokens_until_the_campaign_has_a_thousand() {
    let (server, game) = Server::with_game();
    let issue = || server.send(&game, "moderator", "/tokens", json!({"role": "observer"}));
    // It began with four.
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..249).for_each(|_| _ = issue().expect(201)));
        }
    });
    issue().problem(422, "too_many_tokens");
    let own = server.read(&game, "ann", "/tokens").json()["tokens"][0]["id"].as_str().unwrap().to_owned();
    let rotated = server.send(&game, "ann", &format!("/tokens/{own}/rotate"), json!({})).expect(201).json();
    server.delete(&game, "admin", &format!("/tokens/{}", rotated["id"].as_str().unwrap())).expect(204);
    issue().expect(201);
}
