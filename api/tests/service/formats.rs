//! The data folders and backups in `fixtures/format-N`, which every version must open whole and play on.

use std::fs;
use std::net::TcpListener;
use std::path::Path;

use ledger_engine::audit::Expected;
use serde_json::{Value, json};

use crate::backup::restore;
use crate::support::{ADMIN, Game, Reply, Server, fixture, wait_until};

/// What a campaign's moderator reads, and must read the same in every later version.
const ROUTES: [&str; 7] = ["/state", "/mail", "/disputes", "/rulings", "/tokens", "/contacts", "/deadline"];

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for item in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let to = to.join(item.file_name());
        if item.path().is_dir() { copy(&item.path(), &to) } else { _ = fs::copy(item.path(), to).unwrap() }
    }
}

/// Later versions may add fields.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (_, Value::Object(fields)) => fields.iter().all(|(key, field)| holds(&now[key], field)),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

fn waiting(server: &Server) -> Value {
    server.get("/v1/mail", ADMIN).expect(200).json()["outbox"].take()
}

fn roll_once(server: &Server, game: &Game) -> Reply {
    let body = json!({"command": {"type": "roll", "dice": "2d6"}}).to_string();
    server.call("POST", &format!("{}/commands", game.path), game.token("ann"), &[("idempotency-key", "once")], body)
}

fn mail(server: &Server, game: &Game, from: &str) -> Value {
    let to = game.created["mail"]["ann"].as_str().unwrap();
    let raw = format!("From: {from}@example.org\nTo: {to}\nSubject: Orders\nMessage-ID: <1@example.org>\n\nroll 1d6\n");
    server.call("POST", "/v1/mail", ADMIN, &[("content-type", "message/rfc822")], raw).expect(200).json()
}

/// Whoever is awaited does the first thing that is asked of them.
fn play_on(server: &Server, game: &Game) {
    let seat = server.state(game, "observer")["awaiting"][0].as_str().unwrap_or("bo").to_owned();
    let actions = server.read(game, &seat, "/actions").json()["actions"].take();
    let action = actions.as_array().unwrap().iter().min_by_key(|action| action["optional"] == true).unwrap();
    server.play(game, &seat, action["example"].clone());
}

fn check(format: u32, server: &Server) {
    let kept = fs::read(fixture(&format!("format-{format}/expected.json"))).unwrap();
    let kept: Value = serde_json::from_slice(&kept).unwrap();
    assert_eq!(server.get("/health", "").json()["public_key"], kept["public_key"]);
    wait_until(|| waiting(server) == 0);
    assert!(
        fs::read_dir(server.data().join("outbox/new")).unwrap().count() as u64 >= kept["letters"].as_u64().unwrap()
    );
    for campaign in kept["campaigns"].as_array().unwrap() {
        let game = Game::from(campaign["created"].clone());
        for (route, then) in campaign["reads"].as_object().unwrap() {
            let now = server.read(&game, "moderator", route).expect(200).json();
            assert!(holds(&now, then), "{}{route} was {then}, and is {now}", game.path);
        }
        assert_eq!(roll_once(server, &game).expect(201).json()["receipt"], campaign["first_roll"]);
        assert_eq!(mail(server, &game, "ann")["outcome"], "duplicate");
        (0..3).for_each(|_| play_on(server, &game));
        server.play(&game, "bo", json!({"type": "roll", "dice": "2d6"}));
        let receipts = vec![serde_json::from_value(campaign["last_receipt"].clone()).unwrap()];
        server.audit(&game, Expected { key: None, receipts });
    }
    check_league(server, kept["campaigns"].as_array().unwrap());
}

/// These campaigns were stored with no handles. In each, `ann` and `bo` have the same addresses.
fn check_league(server: &Server, campaigns: &[Value]) {
    let listed = server.get("/v1/campaigns?handle=ann", &server.read_token(Value::Null)).expect(200).json();
    assert_eq!(listed["campaigns"].as_array().unwrap().len(), campaigns.len());
    for campaign in campaigns {
        server.play(&Game::from(campaign["created"].clone()), "moderator", json!({"type": "end", "winners": ["bo"]}));
    }
    let first = server.get("/v1/standings", ADMIN).json()["standings"][0].take();
    assert_eq!(
        json!([first["handle"], first["played"], first["won"]]),
        json!(["bo", campaigns.len(), campaigns.len()])
    );
}

#[test]
fn a_data_folder_of_each_format_opens_whole_and_plays_on() {
    for format in 1..=ledger_store::FORMAT {
        check(format, &Server::on(|data| copy(&fixture(&format!("format-{format}/data")), data)));
    }
}

#[test]
fn a_backup_of_each_format_restores_whole_and_plays_on() {
    for format in 1..=ledger_store::FORMAT {
        let file = fixture(&format!("format-{format}/ledger.backup"));
        check(format, &Server::on(|data| assert!(restore(&file, data).0)));
    }
}

#[test]
fn a_second_copy_of_each_format_restores_whole_and_plays_on() {
    for format in 2..=ledger_store::FORMAT {
        let folder = fixture(&format!("format-{format}/data/replica"));
        check(format, &Server::on(|data| assert!(restore(&folder, data).0)));
    }
}

/// A campaign with play, a secret, a dispute, a ruling, mail, a deadline and a webhook. Returns what to expect of it.
fn stage(server: &Server, ruleset: &Value, deadline: &Value, webhook: &str) -> Value {
    let seats = ["ann", "bo", "cy"].iter().take(2.max(ruleset["players"]["min"].as_u64().unwrap() as usize));
    let players: Vec<Value> = seats.map(|id| json!({"id": id, "email": format!("{id}@example.org")})).collect();
    let game = server.create(json!({"id": ruleset["id"], "ruleset": ruleset["id"], "players": players}));
    let first_roll = roll_once(server, &game).expect(201).json()["receipt"].take();
    (0..3).for_each(|_| play_on(server, &game));
    server.play(&game, "bo", json!({"type": "say", "text": "Between us.", "to": ["ann"]}));
    let dispute = json!({"type": "dispute", "seq": first_roll["seq"], "reason": "Nobody asked for that roll."});
    let dispute = server.play(&game, "bo", dispute)["receipt"]["seq"].take();
    let hook =
        server.send(&game, "moderator", "/webhooks", json!({"url": webhook, "events": ["ruled"]})).expect(201).json();
    let strike = json!({"type": "strike", "seq": first_roll["seq"], "reason": "Quite so.", "dispute": dispute});
    server.play(&game, "moderator", strike);
    server.call("PUT", &format!("{}/deadline", game.path), ADMIN, &[], deadline.to_string()).expect(200);
    server.call("POST", &format!("{}/deadline/pause", game.path), ADMIN, &[], "").expect(200);
    mail(server, &game, "stranger");
    let last_receipt = mail(server, &game, "ann")["receipt"].take();

    let at_last = format!("/state?at={}", last_receipt["seq"]);
    let routes = ROUTES.map(|route| if route == "/state" { &at_last } else { route });
    let mut reads: Value = routes.iter().map(|route| (*route, server.read(&game, "moderator", route).json())).collect();
    reads["/deadline"] = json!({"setting": reads["/deadline"]["setting"]});
    reads["/mail"] = json!({"messages": reads["/mail"]["messages"]});
    reads["/webhooks"] = json!({"webhooks": [{"id": hook["id"], "url": webhook}]});
    json!({"created": game.created, "first_roll": first_roll, "last_receipt": last_receipt, "reads": reads})
}

#[test]
#[ignore = "writes fixtures/format-N; run it once, when a new format is released"]
fn keep_the_format_of_this_version() {
    let folder = fixture(&format!("format-{}", ledger_store::FORMAT));
    fs::create_dir(&folder).expect("a format that has been kept is never written again");
    // It stands for a mail server and a webhook's receiver that never answer, so all that is sent stays queued.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap();
    let mut server = Server::with(&[
        "--smtp-url",
        &format!("smtp://{address}"),
        "--webhook-allow",
        "127.0.0.1",
        "--public-url",
        "ledger.example.org",
        "--mail-delay",
        "0s",
    ]);
    let rulesets = server.get("/v1/rulesets", "").json()["rulesets"].take();
    let deadlines = [
        json!({"at": "2999-01-01 18:00", "zone": "Europe/Paris"}),
        json!({"every": "Mon, Thu 8pm", "grace": "90 minutes"}),
        json!({"within": "3 days", "reminders": ["1 day", "2 hours"]}),
    ];
    let stage = |(ruleset, deadline)| stage(&server, ruleset, deadline, &format!("http://{address}/hook"));
    let campaigns: Vec<Value> = rulesets.as_array().unwrap().iter().zip(deadlines.iter().cycle()).map(stage).collect();
    let (letters, public_key) = (waiting(&server), server.get("/health", "").json()["public_key"].take());
    assert!(letters.as_u64() >= Some(campaigns.len() as u64));
    fs::write(folder.join("ledger.backup"), server.get("/v1/backup", ADMIN).expect(200).body).unwrap();
    let expected = json!({"public_key": public_key, "letters": letters, "campaigns": campaigns});
    fs::write(folder.join("expected.json"), format!("{expected}\n")).unwrap();
    server.kill();
    copy(&server.data(), &folder.join("data"));
}
