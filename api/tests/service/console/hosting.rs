//! What the admin does for the whole service, and the files and addresses that belong to no page.

use serde_json::json;

use super::{Tab, between};
use crate::support::{ADMIN, Server, printed, program};

#[test]
fn only_the_admin_downloads_a_backup_and_it_restores() {
    let (server, game) = Server::with_game();
    Tab::with(&server, &[game.token("moderator")]).get("/backup").expect(401);
    let file = server.folder.path().join("saved");
    std::fs::write(&file, Tab::with(&server, &[ADMIN]).get("/backup").expect(200).body).unwrap();
    let restored = Server::on(|data| {
        let output = program().arg("restore").arg(&file).arg("--data").arg(data).output().unwrap();
        assert!(output.status.success(), "{}", printed(&output));
    });
    restored.read(&game, "ann", "/state").expect(200);
}

#[test]
fn only_the_admins_own_form_imports_a_campaign() {
    let (old, new) = (Server::start(), Server::start());
    let game = old.create(json!({"id": "acre"}));
    old.play(&game, "ann", json!({"type": "draw", "deck": "cards"}));
    let (admin, stranger) = (Tab::with(&new, &[ADMIN]), Tab::with(&new, &[new.create(json!({})).token("moderator")]));
    let import = |tab: &Tab, key: &str, who| {
        let headers = [("cookie", &*tab.cookies[0]), ("form-key", key)];
        new.call("POST", "/import", "", &headers, old.read(&game, who, "/export").body)
    };
    import(&stranger, &stranger.form_key(), "moderator").expect(401);
    import(&admin, &stranger.form_key(), "moderator").expect(403);
    import(&admin, &admin.form_key(), "bo").expect(422);
    let answer = import(&admin, &admin.form_key(), "moderator").expect(201).text();
    let ann = Tab::with(&new, &[between(&answer, "/join#", "\"").next().unwrap()]);
    assert!(ann.get("/c/acre/board").expect(200).text().contains("Your hand"));
}

#[test]
fn the_admin_alone_is_told_of_a_recovery_until_they_dismiss_it() {
    let (mut server, game) = Server::with_game();
    server.restart_after(|data| std::fs::write(data.join("ledger/db"), "").unwrap());
    let (admin, moderator) = (Tab::with(&server, &[ADMIN]), Tab::with(&server, &[game.token("moderator")]));
    let front_page = |tab: &Tab| tab.get("/").expect(200).text();
    assert!(front_page(&admin).contains("rebuilt from the second copy") && !front_page(&moderator).contains("rebuilt"));
    let headers = [("cookie", &*admin.cookies[0]), ("content-type", "application/x-www-form-urlencoded")];
    server.call("POST", "/notices", "", &headers, format!("form_key={}", admin.form_key())).expect(303);
    let page = front_page(&admin);
    assert!(!page.contains("rebuilt") && page.contains("Erasing a campaign does not reach them"), "{page}");
}

#[test]
fn the_admin_archives_a_campaign_brings_it_back_and_erases_it_by_its_id() {
    let (server, game) = Server::start().and_game(json!({"id": "acre"}));
    let admin = Tab::with(&server, &[ADMIN]);
    let roll = || server.send(&game, "ann", "/commands", json!({"command": {"type": "roll", "dice": "1d6"}}));
    assert!(["/", "/c/acre/desk"].iter().all(|page| admin.get(page).text().contains("href=\"/retire/acre\"")));
    admin.submit("/retire/acre", &[("do", "archive")]).expect(303);
    roll().problem(409, "campaign_archived");
    assert!(admin.get("/").text().contains("<h2>Archived</h2>"));
    assert!(Tab::with(&server, &[game.token("ann")]).get("/c/acre/desk").text().contains("is archived"));
    admin.submit("/retire/acre", &[("do", "bring_back")]).expect(303);

    admin.submit("/retire/acre", &[("do", "erase"), ("id", "tyre")]).expect(422);
    admin.post("/retire/acre", &[("do", "erase"), ("id", "acre")]).expect(403);
    roll().expect(201);
    admin.submit("/retire/acre", &[("do", "erase"), ("id", "acre")]).expect(303);
    server.get("/v1/campaigns/acre", ADMIN).expect(404);
    admin.get("/retire/acre").expect(404);
}

#[test]
fn an_export_is_named_for_its_reader() {
    let (server, game) = Server::start().and_game(json!({"id": "acre"}));
    let moderator = Tab::with(&server, &[game.token("moderator")]);
    for (reply, name) in [
        (moderator.get("/c/acre/export"), "acre-moderator.jsonl"),
        (moderator.get("/c/acre/export.zip"), "acre-moderator.zip"),
        (moderator.get("/c/acre/export?as=bo"), "acre-bo.jsonl"),
        (server.read(&game, "ann", "/export"), "acre-ann.jsonl"),
        (server.read(&game, "observer", "/export"), "acre-observer.jsonl"),
    ] {
        assert_eq!(reply.header("content-disposition"), format!("attachment; filename=\"{name}\""));
    }
}

#[test]
fn a_mistyped_address_is_a_page_for_a_browser_outside_the_api() {
    let server = Server::start();
    let browse = |path| server.call("GET", path, "", &[("accept", "text/html,application/xhtml+xml,*/*;q=0.8")], "");
    for (path, status) in [
        ("/nwe", 404),
        ("/new/", 404),
        ("/c", 404),
        ("/c/", 404),
        ("/c/acre/dsek", 404),
        ("/v1x", 404),
        ("/leave", 405),
    ] {
        let reply = browse(path).expect(status);
        assert!(
            reply.header("content-type").starts_with("text/html") && reply.text().contains("Your campaigns"),
            "{path}"
        );
    }
    browse("/v1/nwe").problem(404, "unknown_route");
    server.get("/nwe", "").problem(404, "unknown_route");
    assert_eq!(browse("/health").expect(200).header("content-type"), "application/json");
}
