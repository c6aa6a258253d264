//! The league's pages, and the forms that give handles and tokens.

use serde_json::json;

use super::{Tab, between};
use crate::league::{duel, end, listed};
use crate::support::{ADMIN, Server};

#[test]
fn the_pages_count_only_what_their_browser_may_read() {
    let server = Server::start();
    let private = duel(&server, "acre", ["Ann", "<b>Bo/2"], json!({"name": "Acre"}));
    end(&server, &private, "north");
    end(&server, &duel(&server, "tyre", ["Ann", "Cy"], json!({"name": "Tyre", "public": true})), "north");
    duel(&server, "jaffa", ["ann", "Di"], json!({"name": "Jaffa"}));
    let (visitor, admin) = (Tab::with(&server, &[]), Tab::with(&server, &[ADMIN]));
    let club = Tab::with(&server, &[&server.read_token(json!(["acre"]))]);
    let ranked = |tab: &Tab| {
        let page = tab.get("/league").expect(200).text();
        between(&page, "<th scope=\"row\"><a href=\"/league/", "\"").map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(ranked(&visitor), ["Ann", "Cy"]);
    assert_eq!(ranked(&club), ["Ann", "%3Cb%3EBo%2F2"]);
    assert_eq!(ranked(&Tab::with(&server, &[private.token("south")])), ["Ann", "Cy", "%3Cb%3EBo%2F2"]);

    let games =
        |tab: &Tab| ["Acre", "Tyre", "Jaffa"].map(|name| tab.get("/league/ANN").expect(200).text().contains(name));
    assert_eq!([games(&visitor), games(&club), games(&admin)], [[false, true, false], [true, false, false], [true; 3]]);
    assert!(club.get("/league/%3Cb%3EBo%2F2").expect(200).text().contains("<h1>&lt;b&gt;Bo/2</h1>"));
    assert_eq!([visitor.get("/league/Di").status, admin.get("/league/Di").status], [404, 200]);
}

#[test]
fn a_host_gives_handles_and_tokens_from_the_console() {
    let server = Server::start();
    let admin = Tab::with(&server, &[ADMIN]);
    let campaign =
        [("form_key", &*admin.form_key()), ("name", "Acre"), ("ruleset", "open-table"), ("unmoderated", "true")];
    let row = |name, handle| [("player", name), ("email", ""), ("seat", ""), ("handle", handle)];
    admin.upload("/new", campaign.into_iter().chain(row("Ann", "Lionheart")).chain(row("Bo", ""))).expect(201);
    assert!(admin.get("/c/acre/share").text().contains("The handle of Bo"));
    admin.submit("/c/acre/share/handle", &[("who", "bo"), ("handle", "Saladin")]).expect(201);

    server.create(json!({"id": "tyre"}));
    admin.submit("/tokens", &[("name", "Wall"), ("campaigns", ",")]).expect(422);
    let made = admin.submit("/tokens", &[("name", "Wall"), ("campaigns", " acre, ")]).expect(201).text();
    let token = between(&made, "readonly value=\"", "\"").next().unwrap();
    assert_eq!(
        ["", "handle=lionheart", "handle=saladin"].map(|it| listed(&server, token, it)),
        [(); 3].map(|()| json!(["acre"]))
    );
    let page = admin.get("/tokens").text();
    admin
        .submit("/tokens", &[("revoke", between(&page, "name=\"revoke\" value=\"", "\"").next().unwrap())])
        .expect(303);
    server.get("/v1/standings", token).expect(401);
}
