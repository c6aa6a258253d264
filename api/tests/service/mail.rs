//! Mail and deadlines over HTTP, with the real workers and the Maildir.

use serde_json::{Value, json};

use crate::support::{ADMIN, Game, Reply, Server, fixture, printed, program, run, wait_until};

fn start() -> (Server, Game) {
    Server::with(&["--rate-limit", "0", "--mail-address", "ledger@example.org", "--mail-delay", "0s"])
        .and_game(json!({}))
}

fn post(server: &Server, raw: impl AsRef<[u8]>) -> Value {
    server.call("POST", "/v1/mail", ADMIN, &[("content-type", "message/rfc822")], raw).expect(200).json()
}

fn message(from: &str, to: &Value, id: &str, body: &str) -> String {
    format!("From: {from}\r\nTo: {}\r\nMessage-ID: <{id}@example.org>\r\n\r\n{body}\r\n", to.as_str().unwrap())
}

fn call(server: &Server, game: &Game, who: &str, method: &str, route: &str, body: Value) -> Reply {
    server.call(method, &format!("{}{route}", game.path), game.token(who), &[], body.to_string())
}

/// The letters in the Maildir that hold `text`.
fn letters_with(server: &Server, text: &str) -> usize {
    let files = std::fs::read_dir(server.data().join("outbox/new")).into_iter().flatten();
    files.filter(|file| std::fs::read_to_string(file.as_ref().unwrap().path()).unwrap().contains(text)).count()
}

/// Some cases are not UTF-8, so the addresses go in byte by byte.
fn addressed(case: &[u8], to: &str) -> Vec<u8> {
    let text: String = case.iter().map(|byte| char::from(*byte)).collect();
    text.replace("{{FROM}}", "ann@example.org").replace("{{TO}}", to).chars().map(|c| c as u8).collect()
}

#[test]
fn every_case_runs_its_orders_and_is_answered_or_not() {
    let (server, game) = start();
    let cases: Value = serde_json::from_slice(&std::fs::read(fixture("mail/expected.json")).unwrap()).unwrap();
    let cases = cases.as_object().unwrap();
    for (name, case) in cases {
        let raw = addressed(
            &std::fs::read(fixture("mail").join(name)).unwrap(),
            game.created["mail"]["ann"].as_str().unwrap(),
        );
        let answer = post(&server, &raw);
        let commands = answer["entries"].as_array().unwrap().iter().map(|entry| &entry["command"]);
        let labels: Vec<&Value> = commands.filter(|it| it["type"] != "seal").map(|it| &it["label"]).collect();
        assert_eq!(json!(labels), case["labels"], "{name}: {answer}");
        assert_eq!(answer["outcome"] == "accepted", case["reply"], "{name}");
    }
    wait_until(|| server.read(&game, "moderator", "/mail").json()["outbox"] == 0);
    assert_eq!(letters_with(&server, "In-Reply-To:"), cases.values().filter(|case| case["reply"] == true).count());
    let set_aside = server.read(&game, "moderator", "/mail?trouble=true").json();
    let outcomes: Vec<&Value> =
        set_aside["messages"].as_array().unwrap().iter().map(|record| &record["outcome"]).collect();
    assert_eq!(json!(outcomes), json!(["bounce", "auto_reply", "bounce", "auto_reply"]));
}

#[test]
fn a_message_runs_once_across_a_crash_and_is_kept_for_the_moderator() {
    let (mut server, game) = start();
    let raw = message("ann@example.org", &game.created["mail"]["ann"], "one", "roll 1d6");
    let seq = post(&server, &raw)["entries"][0]["seq"].clone();
    server.restart();
    let again = post(&server, &raw);
    assert_eq!(
        (&again["outcome"], &again["entries"], &again["problems"]),
        (&json!("duplicate"), &json!([]), &json!([]))
    );
    wait_until(|| letters_with(&server, "In-Reply-To: <one@example.org>") == 1);

    let listed = server.read(&game, "moderator", &format!("/mail?entry={seq}")).json();
    let kept = format!("/mail/{}", listed["messages"][0]["id"].as_str().unwrap());
    assert_eq!(server.read(&game, "moderator", &kept).expect(200).text(), raw);
    for route in ["/mail", &kept] {
        server.read(&game, "bo", route).problem(403, "moderator_only");
    }
    server.call("POST", "/v1/mail", game.token("moderator"), &[], &raw).problem(403, "admin_only");

    call(&server, &game, "ann", "DELETE", "/contacts/ann", Value::Null).expect(204);
    server.read(&game, "moderator", &kept).problem(404, "unknown_message");
    assert!(["/mail", "/contacts"].iter().all(|route| !server.read(&game, "moderator", route).text().contains("ann@")));
}

#[test]
fn a_player_manages_only_their_own_contact() {
    let (server, game) = start();
    let change = json!({"email": "Bo <bo@example.org>", "zone": "oslo"});
    call(&server, &game, "ann", "PATCH", "/contacts/bo", change.clone()).problem(403, "moderator_only");
    call(&server, &game, "bo", "POST", "/contacts/bo/report", Value::Null).problem(409, "no_email");
    call(&server, &game, "bo", "PATCH", "/contacts/bo", json!({"email": "bo@example.org\r\nBcc: x@example.org"}))
        .problem(422, "invalid_email");
    call(&server, &game, "bo", "PATCH", "/contacts/bo", change).expect(200);
    let own =
        json!({"player": "bo", "email": "bo@example.org", "mail": game.created["mail"]["bo"], "zone": "Europe/Oslo"});
    assert_eq!(server.read(&game, "bo", "/contacts").json(), json!({"contacts": [own]}));
    server.read(&game, "observer", "/contacts").problem(403, "read_only");
    wait_until(|| letters_with(&server, "<bo@example.org>") == 1);
    call(&server, &game, "bo", "POST", "/contacts/bo/report", Value::Null).expect(202);
    wait_until(|| letters_with(&server, "<bo@example.org>") == 2);
}

#[test]
fn replacing_a_player_ends_the_old_token_and_address() {
    let (server, game) = start();
    let newcomer = json!({"name": "Cy", "email": "cy@example.org"});
    server.send(&game, "ann", "/seats/ann/replace", newcomer.clone()).problem(403, "moderator_only");
    server.send(&game, "moderator", "/seats/moderator/replace", newcomer.clone()).problem(404, "unknown_player");
    let replaced = server.send(&game, "moderator", "/seats/ann/replace", newcomer).expect(201).json();
    server.read(&game, "ann", "/state").problem(401, "no_valid_token");
    assert_eq!(
        server.get(&game.path, replaced["token"].as_str().unwrap()).expect(200).json()["players"][0]["name"],
        "Cy"
    );
    assert_eq!(
        post(&server, message("ann@example.org", &game.created["mail"]["ann"], "old", "roll 1d6"))["outcome"],
        "stranger"
    );
    assert_eq!(
        post(&server, message("cy@example.org", &replaced["mail"], "new", "roll 1d6"))["entries"][0]["actor"],
        "ann"
    );
}

#[test]
fn a_deadline_is_set_shown_and_kept() {
    let (server, game) = start();
    let put = |who, setting| call(&server, &game, who, "PUT", "/deadline", setting);
    server.play(&game, "ann", json!({"type": "seal", "round": "1", "text": "hold"}));
    put("ann", json!({"within": "1s"})).problem(403, "moderator_only");
    assert_eq!(put("moderator", json!({"at": "2001-01-01 12:00"})).problem(422, "invalid_deadline")["pointer"], "/at");
    server.send(&game, "moderator", "/deadline/extend", json!({"by": "1h"})).problem(409, "no_deadline");

    put("moderator", json!({"at": "2090-07-01 18:00", "zone": "Tokyo"})).expect(200);
    assert_eq!(
        server.send(&game, "moderator", "/deadline/extend", json!({"by": "1h"})).json()["due"],
        "2090-07-01T10:00:00Z"
    );
    assert!(server.read(&game, "bo", "/report").text().contains("Deadline: Saturday 1 July 2090, 19:00 JST"));
    assert_eq!(server.send(&game, "moderator", "/deadline/pause", Value::Null).json()["status"], "paused");
    assert_eq!(server.send(&game, "moderator", "/deadline/resume", Value::Null).json()["status"], "running");
    assert_eq!(call(&server, &game, "moderator", "DELETE", "/deadline", Value::Null).json()["status"], "none");

    put("moderator", json!({"within": "1s"})).expect(200);
    wait_until(|| server.state(&game, "bo")["rounds"]["1"]["texts"]["ann"] == "hold");
    assert_eq!(server.read(&game, "observer", "/deadline").json()["status"], "idle");
}

#[test]
fn the_check_names_what_is_missing_and_never_prints_a_password() {
    let (is_ready, said) = run(program().arg("check-mail"));
    assert!(!is_ready);
    assert!(["LEDGER_MAIL_ADDRESS", "LEDGER_SMTP_URL", "LEDGER_IMAP_URL"].iter().all(|name| said.contains(name)));
    for arguments in [&["check-mail"][..], &["check-mail", "--help"]] {
        let output = program().args(arguments).env("LEDGER_IMAP_URL", "ref:hunter2@localhost").output().unwrap();
        assert!(printed(&output).contains("imaps://USER:PASSWORD@HOST") && !printed(&output).contains("hunter2"));
    }
}

#[test]
fn a_saved_letter_serves_as_a_receipt() {
    let (server, game) = start();
    post(&server, message("ann@example.org", &game.created["mail"]["ann"], "one", "roll 1d6 # siège"));
    wait_until(|| letters_with(&server, "In-Reply-To:") == 1);
    let mut letters = std::fs::read_dir(server.data().join("outbox/new")).unwrap().map(|file| file.unwrap().path());
    let receipt = letters.find(|path| std::fs::read_to_string(path).unwrap().contains("In-Reply-To:")).unwrap();
    let export = server.folder.path().join("export.jsonl");
    std::fs::write(&export, server.read(&game, "ann", "/export").expect(200).body).unwrap();
    let verified = program().arg("verify").arg(export).arg("--receipt").arg(receipt).output().unwrap();
    assert!(verified.status.success(), "{}", printed(&verified));
}

#[test]
fn the_list_of_mail_comes_in_pages() {
    let (server, game) = start();
    for (number, from) in ["ann", "eve", "ann", "eve", "eve"].iter().enumerate() {
        post(&server, message(&format!("{from}@example.org"), &game.created["mail"]["ann"], &number.to_string(), "hi"));
    }
    for (filter, expected) in [("", json!([["4", "3"], ["2", "1"], ["0"]])), ("&trouble=false", json!([["2", "0"]]))] {
        let (mut pages, mut after) = (Vec::<Vec<String>>::new(), Some(String::new()));
        while let Some(place) = after {
            let page = server.read(&game, "moderator", &format!("/mail?limit=2{filter}{place}")).expect(200).json();
            let messages = page["messages"].as_array().unwrap().iter();
            pages.push(messages.map(|it| it["message_id"].as_str().unwrap().replace("@example.org", "")).collect());
            after = page["next"].as_str().map(|next| format!("&after={next}"));
        }
        assert_eq!(json!(pages), expected);
    }
}

#[test]
fn an_order_that_is_not_understood_is_answered_with_the_form() {
    let flags = ["--mail-address", "ledger@example.org", "--mail-delay", "0s"];
    let (server, game) = Server::with(&flags).and_game(json!({"ruleset": "strongholds"}));
    wait_until(|| letters_with(&server, "WHAT YOU CAN ORDER") == 1);
    post(&server, message("ann@example.org", &game.created["mail"]["ann"], "one", "move peasants-1 to to"));
    wait_until(|| letters_with(&server, "In-Reply-To: <one@example.org>") == 1);
    assert_eq!(letters_with(&server, "WHAT YOU CAN ORDER"), 2);
}
