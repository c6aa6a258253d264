//! `verify`, `simulate` and import.

use serde_json::json;

use crate::support::{ADMIN, Game, Reply, Server, printed, program, run};

fn played(server: &Server) -> (Game, String) {
    let game = server.create(json!({}));
    let answer = server.play(&game, "ann", json!({"type": "roll", "dice": "2d6", "label": "Orléans"}));
    server.play(&game, "bo", json!({"type": "draw", "deck": "cards", "count": 2}));
    server.play(&game, "moderator", json!({"type": "strike", "seq": 2, "reason": "Out of turn."}));
    (game, answer.to_string())
}

/// The exit code of `verify`, and what it printed.
fn verify(export: impl AsRef<[u8]>, flags: &[&str]) -> (Option<i32>, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, export).unwrap();
    let output = program().arg("verify").arg(file.path()).args(flags).output().unwrap();
    (output.status.code(), printed(&output))
}

pub fn import(server: &Server, export: impl AsRef<[u8]>) -> Reply {
    server.call("POST", "/v1/campaigns/import", ADMIN, &[], export)
}

#[test]
fn verify_says_what_it_proved_or_names_the_first_bad_entry() {
    let server = Server::start();
    let (game, answer) = played(&server);
    let (export, key) =
        (server.read(&game, "ann", "/export").text(), server.get("/health", "").json()["public_key"].clone());
    let (code, said) = verify(&export, &["--receipt", &answer, "--key", key.as_str().unwrap()]);
    assert!(
        code == Some(0) && said.contains("up to entry 2 is the same") && said.contains("Rolls in void entries: 1"),
        "{said}"
    );

    let (code, said) = verify(export.replace("Out of turn", "Out of tune"), &[]);
    assert!(code == Some(1) && said.contains("entry 4: it has been changed"), "{said}");
    for (export, flags, words) in
        [("", &[][..], "it is empty"), (&answer, &[], "not an export"), (&export, &["--receipt", "{}"], "no receipt")]
    {
        let (code, said) = verify(export, flags);
        assert!(code == Some(1) && said.contains(words), "{said}");
    }
}

#[test]
fn an_export_as_an_editor_or_a_shell_saves_it_is_still_sound() {
    let server = Server::start();
    let export = server.read(&played(&server).0, "moderator", "/export").text();
    let windows =
        format!("\u{feff}{}\r\n", export.replace('\n', "\r\n\r\n").replace("é", "\\u00e9").replace("\":", "\": "));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = verify(&export, &[]);
    assert_eq!((clean.0, verify(&windows, &[]), verify(utf16, &[])), (Some(0), clean.clone(), clean.clone()));
}

#[test]
fn play_goes_on_after_an_import_and_the_old_hosts_receipts_still_check() {
    let (old, mut new) = (Server::start(), Server::start());
    let (game, answer) = played(&old);
    let export = old.read(&game, "moderator", "/export").text();
    let moved = Game::from(import(&new, &export).expect(201).json());
    import(&new, &export).problem(409, "campaign_taken");
    new.restart();

    assert_eq!(new.read(&moved, "bo", "/state?at=5").json(), old.state(&game, "bo"));
    let arrival = new.read(&moved, "bo", "/entries/6").json();
    assert_eq!(
        json!([0, 1, 2].map(|index| &arrival["events"][index]["type"])),
        json!(["imported", "committed", "committed"])
    );
    new.play(&moved, "ann", json!({"type": "roll", "dice": "1d6"}));
    new.play(&moved, "moderator", json!({"type": "strike", "seq": 4, "reason": "It was her turn after all."}));
    let (code, said) = verify(new.read(&moved, "moderator", "/export").body, &["--receipt", &answer]);
    assert!(
        code == Some(0) && said.contains("New commitments to seeds: 2") && said.contains("Today's rules decide every"),
        "{said}"
    );
}

#[test]
fn a_cut_edited_or_redacted_import_is_refused_and_stores_nothing() {
    let (old, mut new) = (Server::start(), Server::start());
    let (game, _) = played(&old);
    // Enough to be written in more than one batch.
    (0..24).for_each(|_| _ = old.play(&game, "ann", json!({"type": "say", "text": "x".repeat(100_000)})));
    let export = old.read(&game, "moderator", "/export").text();
    let cases = [
        (export[..export.len() - 100].to_owned(), 422, "unsound_export", "entry 29"),
        (export.replace("Orléans", "Paris"), 422, "unsound_export", "entry 2"),
        (old.read(&game, "bo", "/export").text(), 422, "redacted_export", "entry 3"),
        (export.replacen("\"format\":1", "\"format\":2", 1), 400, "unsound_export", "newer"),
    ];
    for (bad, status, code, words) in cases {
        assert!(import(&new, bad).problem(status, code)["detail"].as_str().unwrap().contains(words), "{words}");
    }
    new.restart();
    assert_eq!(new.get("/v1/campaigns", ADMIN).json()["campaigns"], json!([]));
    let moved = Game::from(import(&new, &export).expect(201).json());
    new.restart();
    assert_eq!(new.state(&moved, "ann")["seq"], 30);
}

#[test]
fn simulate_reports_wins_endings_and_waits() {
    let flags = ["simulate", "--ruleset", "joan-of-arc", "--players", "3", "--games", "2", "--unchecked"];
    let (is_done, said) = run(program().args(flags));
    assert!(is_done && said.contains("3 players, 2 played"), "{said}");
    for line in ["  Wins     red ", "  Share    red ", "  Factions burgundy ", "  Ended by the ", "  Waits "] {
        assert!(said.contains(line), "`{line}` is not in: {said}");
    }
}

#[test]
fn simulate_writes_each_game_as_an_export_that_imports() {
    let (server, out) = (Server::start(), tempfile::tempdir().unwrap());
    let flags = ["simulate", "--ruleset", "open-table", "--games", "2", "--seed", "7", "--out"];
    let (is_done, said) = run(program().args(flags).arg(out.path()));
    assert!(is_done && said.contains("2 played to a result"), "{said}");
    for id in ["open-table-7", "open-table-8"] {
        let game = Game::from(
            import(&server, std::fs::read(out.path().join(format!("{id}.jsonl"))).unwrap()).expect(201).json(),
        );
        assert_eq!((&game.created["id"], &server.state(&game, "observer")["status"]), (&json!(id), &json!("ended")));
    }
}
