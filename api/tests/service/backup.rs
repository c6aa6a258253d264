//! `backup` and `restore`.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::console::invitations::letter_to;
use crate::support::{ADMIN, Server, program, run};

fn backup(server: &Server, file: &Path, token: &str) -> (bool, String) {
    run(program().args(["backup", "--url", &server.url, "--out"]).arg(file).env("LEDGER_ADMIN_TOKEN", token))
}

pub fn restore(file: &Path, data: &Path) -> (bool, String) {
    run(program().arg("restore").arg(file).arg("--data").arg(data))
}

#[test]
fn a_backup_taken_under_load_restores_every_entry_it_covers_with_fresh_seeds_and_old_tokens() {
    let (server, folder, done) = (Server::start(), tempfile::tempdir().unwrap(), AtomicBool::new(false));
    let (file, games) = (folder.path().join("ledger.backup"), [0, 1, 2].map(|_| server.create(json!({}))));
    for game in &games {
        (0..8).for_each(|_| _ = server.play(game, "ann", json!({"type": "say", "text": "x".repeat(50_000)})));
    }
    std::thread::scope(|scope| {
        for game in &games {
            let rolls = (0..2000).take_while(|_| !done.load(Ordering::Relaxed));
            scope.spawn(|| rolls.for_each(|_| _ = server.play(game, "bo", json!({"type": "roll", "dice": "2d6"}))));
        }
        let (saved, said) = backup(&server, &file, ADMIN);
        done.store(true, Ordering::Relaxed);
        assert!(saved && said.contains("Campaigns: 3"), "{said}");
    });

    let restored = Server::on(|data| assert!(restore(&file, data).0));
    assert_eq!(restored.get("/health", "").json()["public_key"], server.get("/health", "").json()["public_key"]);
    for game in &games {
        let entries = |server: &Server| -> Vec<Value> {
            let export = server.read(game, "moderator", "/export").expect(200).text();
            export.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
        };
        let (old, mut new) = (entries(&server), entries(&restored));
        let arrival = new.pop().unwrap();
        assert!(new.len() >= 9 && old.starts_with(&new));
        assert_eq!(
            json!([0, 1, 2].map(|index| &arrival["events"][index]["type"])),
            json!(["restored", "committed", "committed"])
        );
        restored.play(game, "bo", json!({"type": "roll", "dice": "2d6"}));
        assert_eq!(restored.audit(game, Default::default()).commitments, 2);
    }
}

#[test]
fn a_restore_never_overwrites_and_refuses_a_bad_file_by_name() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let (file, data, game) =
        (folder.path().join("ledger.backup"), folder.path().join("data"), server.create(json!({})));
    let (saved, said) = backup(&server, &file, game.token("moderator"));
    assert!(!saved && said.contains("admin's token") && !file.exists(), "{said}");
    assert!(backup(&server, &file, ADMIN).0);
    assert!(restore(&file, &server.data()).1.contains("never overwrites"));

    let whole = std::fs::read(&file).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    let newer = format!("campaign-ledger backup {}\n", ledger_store::FORMAT + 1).into_bytes();
    for (bytes, words) in [
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (flipped, "backup is"),
        (newer, "newer"),
        (b"{}".to_vec(), "not a"),
    ] {
        std::fs::write(&file, bytes).unwrap();
        let (restored, said) = restore(&file, &data);
        assert!(!restored && said.contains(words) && std::fs::read_dir(&data).unwrap().count() == 0, "{said}");
    }
}

/// A backup whose one entry with that text was already damaged in the store.
fn with_entry_damaged(mut backup: Vec<u8>, text: &str) -> Vec<u8> {
    let at = backup.windows(text.len()).position(|window| window == text.as_bytes()).unwrap();
    backup[at] ^= 1;
    backup.truncate(backup.len() - 36);
    [&backup[..], &[0; 4], &ledger_engine::record::Digest::of(&backup).0].concat()
}

#[test]
fn a_damaged_campaign_is_skipped_by_name_in_the_feed_and_the_others_go_on() {
    let server = Server::start();
    let [acre, tyre] = ["acre", "tyre"].map(|id| server.create(json!({"id": id})));
    server.play(&acre, "ann", json!({"type": "say", "text": "Spoil this."}));
    server.play(&tyre, "ann", json!({"type": "roll", "dice": "2d6"}));
    let file = server.folder.path().join("saved");
    std::fs::write(&file, with_entry_damaged(server.get("/v1/backup", ADMIN).body, "Spoil this.")).unwrap();
    let restored = Server::on(|data| assert!(restore(&file, data).1.contains("`acre` was damaged")));

    let page = restored.get("/v1/feed", ADMIN).expect(200).json();
    assert_eq!(page["entries"], restored.read(&tyre, "admin", "/entries").json()["entries"]);
    assert_eq!((&page["next"], &page["cursor"]), (&Value::Null, &json!(5)));
    let [skipped] = &page["skipped"].as_array().unwrap()[..] else { panic!("{page}") };
    assert_eq!(json!([skipped["campaign"], skipped["first"], skipped["last"]]), json!(["acre", 1, 2]));
    let stream = restored.get("/v1/feed/stream?limit=3", ADMIN).text();
    assert!(stream.contains(": skipped acre 1") && stream.matches("\ndata: ").count() == 3, "{stream}");
}

#[test]
fn the_folder_of_a_second_copy_restores_while_its_service_runs() {
    let elsewhere = tempfile::tempdir().unwrap();
    let (server, game) = Server::with(&["--backup-to", elsewhere.path().to_str().unwrap()]).and_game(json!({}));
    let receipt = server.play(&game, "ann", json!({"type": "roll", "dice": "2d6"}))["receipt"].take();
    let restored = Server::on(|data| assert!(restore(elsewhere.path(), data).0));
    assert_eq!(restored.read(&game, "bo", "/entries/2").expect(200).json()["hash"], receipt["hash"]);
}

#[test]
fn mail_from_before_a_restore_is_held_for_the_moderator_and_later_mail_runs() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let (file, game) = (folder.path().join("ledger.backup"), server.create(json!({})));
    assert!(backup(&server, &file, ADMIN).0);
    let mail = |server: &Server, id: u8, seconds_ago: i64| {
        let date = (chrono::Utc::now() - chrono::TimeDelta::seconds(seconds_ago)).to_rfc2822();
        let to = game.created["mail"]["ann"].as_str().unwrap();
        let raw =
            format!("From: ann@example.org\nTo: {to}\nDate: {date}\nMessage-ID: <{id}@example.org>\n\nroll {id}d6");
        server.call("POST", "/v1/mail", ADMIN, &[], raw).json()["outcome"].take()
    };
    assert_eq!(mail(&server, 1, 600), "accepted");
    let restored = Server::on(|data| assert!(restore(&file, data).0));
    assert_eq!([mail(&restored, 1, 600), mail(&restored, 2, 0)], ["held", "accepted"]);
    let listed = restored.read(&game, "moderator", "/mail?trouble=true").json();
    let accept = format!("/mail/{}/accept", listed["messages"][0]["id"].as_str().unwrap());
    assert_eq!(restored.send(&game, "moderator", &accept, json!({})).json()["outcome"], "accepted");
    assert_eq!(mail(&restored, 1, 600), "duplicate");
}

#[test]
fn after_a_restore_a_letter_says_from_when_play_may_be_lost() {
    let (server, folder) = (Server::with(&["--mail-delay", "0s"]), tempfile::tempdir().unwrap());
    let (file, game) = (folder.path().join("ledger.backup"), server.create(json!({})));
    letter_to(&server, "ann@example.org");
    let last = server.play(&game, "ann", json!({"type": "roll", "dice": "2d6"}));
    let at: chrono::DateTime<chrono::Utc> = last["entries"][0]["at"].as_str().unwrap().parse().unwrap();
    assert!(backup(&server, &file, ADMIN).0);
    let restored = Server::prepared(&["--mail-delay", "0s"], |data| assert!(restore(&file, data).0));
    let letter = letter_to(&restored, "ann@example.org").split_whitespace().collect::<Vec<_>>().join(" ");
    let told = format!("any play after {} UTC may be lost", at.format("%A %-d %B %Y, %H:%M"));
    assert!(letter.contains(&told), "{letter}");
}
