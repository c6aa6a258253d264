//! The moderator's desk.

use serde_json::json;

use super::{Tab, between};
use crate::support::{ADMIN, Server};

#[test]
fn a_deadline_that_the_moderator_sets_is_shown_to_players() {
    let (server, game) = Server::start().and_game(json!({"id": "acre", "scenario": {"phases": ["spring"]}}));
    let [moderator, ann] = ["moderator", "ann"].map(|who| Tab::with(&server, &[game.token(who)]));
    let setting = [("do", "set"), ("at", "2099-01-10T18:00"), ("zone", "Europe/Paris"), ("grace", "")];
    ann.submit("/c/acre/desk/deadline", &setting).expect(403);
    moderator.submit("/c/acre/desk/deadline", &setting).expect(201);
    moderator.submit("/c/acre/desk/deadline", &[("do", "extend"), ("by", "2 days")]).expect(201);
    assert!(ann.get("/c/acre").text().contains(r#"Due <time datetime="2099-01-12T17:00:00+00:00">"#));
    moderator.submit("/c/acre/desk/deadline", &[("do", "clear")]).expect(201);
    assert!(!ann.get("/c/acre").text().contains("Due <time"));
}

#[test]
fn a_player_changes_only_their_own_address_and_only_the_moderator_hands_a_seat_over() {
    let (server, game) = Server::start().and_game(json!({"id": "acre"}));
    let [moderator, bo] = ["moderator", "bo"].map(|who| Tab::with(&server, &[game.token(who)]));
    bo.submit("/c/acre/desk/contact", &[("who", "ann"), ("email", "bo@example.org")]).expect(403);
    bo.submit("/c/acre/desk/contact", &[("who", "bo"), ("email", "bo@example.org")]).expect(201);
    assert!(moderator.get("/c/acre/desk").text().contains("bo@example.org"));

    let handover = [("who", "bo"), ("name", "Cy")];
    bo.submit("/c/acre/desk/handover", &handover).expect(403);
    let answer = moderator.submit("/c/acre/desk/handover", &handover).expect(201).text();
    bo.get("/c/acre").expect(401);
    assert!(
        Tab::with(&server, &[between(&answer, "/join#", "\"").next().unwrap()]).get("/").text().contains("Play as Cy")
    );
}

#[test]
fn mail_that_was_set_aside_is_listed_as_text_for_the_moderator_alone() {
    let (server, game) = Server::start().and_game(json!({"id": "acre"}));
    let to = game.created["mail"]["ann"].as_str().unwrap();
    let message = format!("From: eve@example.org\r\nTo: {to}\r\nSubject: <b>Orders</b>\r\n\r\nroll 1d6\r\n");
    server.call("POST", "/v1/mail", ADMIN, &[], message).expect(200);
    let [moderators, anns] =
        ["moderator", "ann"].map(|who| Tab::with(&server, &[game.token(who)]).get("/c/acre/desk").text());
    assert!(moderators.contains("Held") && moderators.contains("&lt;b&gt;Orders"));
    assert!(!anns.contains("eve@example.org"));

    let (tab, page) = (Tab::with(&server, &[game.token("moderator")]), "/c/acre/desk/mail");
    let id = between(&moderators, "/desk/mail/", "\"").next().unwrap();
    assert!(tab.get(&format!("{page}/{id}")).expect(200).text().contains("roll 1d6"));
    assert!(tab.submit(page, &[("id", id)]).expect(201).text().contains("1 order done"));
    let slip = format!("From: ann@example.org\r\nTo: {to}\r\n\r\nplay comet\r\n");
    server.call("POST", "/v1/mail", ADMIN, &[], slip).expect(200);
    assert!(tab.get(page).text().contains("Line 1: "));
}

#[test]
fn only_the_moderator_adds_and_deletes_a_webhook() {
    let (server, game) = Server::with(&["--webhook-allow", "127.0.0.1"]).and_game(json!({"id": "acre"}));
    let [moderator, ann] = ["moderator", "ann"].map(|who| Tab::with(&server, &[game.token(who)]));
    let listed = || server.read(&game, "moderator", "/webhooks").json()["webhooks"].take();
    let new = [("do", "add"), ("text/url", &*server.url), ("text/view", "ann")];
    ann.submit("/c/acre/desk/webhooks", &new).expect(403);
    assert!(moderator.submit("/c/acre/desk/webhooks", &new).expect(201).text().contains("whsec_"));
    assert_eq!(listed()[0]["view"], "ann");

    let id = listed()[0]["id"].as_str().unwrap().to_owned();
    assert!(moderator.get("/c/acre/desk").text().contains(&id) && !ann.get("/c/acre/desk").text().contains(&id));
    moderator.submit("/c/acre/desk/webhooks", &[("do", "delete"), ("id", &id)]).expect(201);
    assert_eq!(listed(), json!([]));
}

#[test]
fn a_field_that_is_emptied_is_saved_as_empty() {
    let (server, game) = Server::start().and_game(json!({"id": "acre"}));
    let moderator = Tab::with(&server, &[game.token("moderator")]);
    let save =
        |email, zone| moderator.submit("/c/acre/desk/contact", &[("who", "ann"), ("email", email), ("zone", zone)]);
    for (zone, kept) in [("Paris", json!("Europe/Paris")), (" ", json!(null))] {
        save("ann@example.org", zone).expect(201);
        assert_eq!(server.read(&game, "ann", "/contacts").json()["contacts"][0]["zone"], kept);
    }
    assert!(save("", "").expect(422).text().contains("Ann: give an address, or use Erase"));

    for (zone, allowance, kept) in
        [("Europe/Paris", "3 days", ["Europe/Paris", "3 days"]), ("", "", ["UTC", "14 days"])]
    {
        let setting = [("do", "set"), ("every", "Sunday 18:00"), ("zone", zone), ("allowance", allowance)];
        moderator.submit("/c/acre/desk/deadline", &setting).expect(201);
        let setting = server.read(&game, "ann", "/deadline").json()["setting"].take();
        assert_eq!([&setting["zone"], &setting["allowance"]], kept);
    }
}

#[test]
fn whoever_revokes_their_own_link_stays_signed_in_with_a_new_one() {
    let (server, game) = Server::start().and_game(json!({"id": "acre"}));
    let tokens = server.read(&game, "admin", "/tokens").json();
    for (who, field) in [("moderator", "role"), ("ann", "player")] {
        let own = tokens["tokens"].as_array().unwrap().iter().find(|grant| grant[field] == who).unwrap();
        let tab = Tab::with(&server, &[game.token(who)]);
        let answer = tab.submit("/c/acre/desk/revoke", &[("id", own["id"].as_str().unwrap())]).expect(201);
        tab.get("/c/acre/desk").expect(401);
        let cookies = vec![answer.header("set-cookie").split(';').next().unwrap().into()];
        for tab in [
            Tab { server: &server, cookies },
            Tab::with(&server, &[between(&answer.text(), "/join#", "\"").next().unwrap()]),
        ] {
            assert_eq!(tab.get("/c/acre/desk").expect(200).text().contains("Moderator’s desk"), who == "moderator");
        }
    }
}

#[test]
fn a_message_is_no_longer_said_to_be_held_once_it_has_been_run() {
    let (server, game) = Server::start().and_game(json!({"id": "acre"}));
    let tab = Tab::with(&server, &[game.token("moderator")]);
    let anns = game.created["mail"]["ann"].as_str().unwrap();
    let hold = |dice| {
        let message =
            format!("From: eve@example.org\r\nTo: {anns}\r\nMessage-ID: <{dice}@example.org>\r\n\r\nroll {dice}\r\n");
        assert_eq!(server.call("POST", "/v1/mail", ADMIN, &[], message).json()["outcome"], "held");
        server.read(&game, "moderator", "/mail").json()["messages"][0]["id"].as_str().unwrap().to_owned()
    };
    let (first, second) = (hold("1d6"), hold("2d6"));
    tab.submit("/c/acre/desk/mail", &[("id", &first)]).expect(201);
    let page = tab.get(&format!("/c/acre/desk/mail/{first}")).expect(200).text();
    assert!(page.contains(">Read<") && page.contains("roll 1d6") && !page.contains(">Held<"), "{page}");

    tab.submit("/c/acre/desk/handover", &[("who", "ann"), ("name", "Cy")]).expect(201);
    assert!(tab.submit("/c/acre/desk/mail", &[("id", &second)]).expect(201).text().contains("changed hands"));
    assert!(!tab.get("/c/acre/desk").text().contains(">Held<"));
}
