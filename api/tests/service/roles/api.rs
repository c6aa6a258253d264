//! The routes of the OpenAPI document.

use serde_json::{Value, json};

use super::stage::{Fixture, Stage, Who};
use super::{For, Row, assert_same_routes};
use crate::support::{ADMIN, Reply, Server, fixture};

/// What `~` stands for.
const CAMPAIGN: &str = "/v1/campaigns/{campaign}";
const DEADLINE: &str = r#"{"within": "3 days"}"#;

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("GET /health", For::All, 200, ""),
    ("GET /openapi.json", For::All, 200, ""),
    ("GET /metrics", For::Admin, 200, ""),
    ("GET /v1/backup", For::Admin, 200, ""),
    ("GET /v1/feed", For::Followers, 200, ""),
    ("GET /v1/feed/stream", For::Followers, 200, ""),
    ("GET /v1/standings", For::Visitors, 200, ""),
    ("GET /v1/tokens", For::Admin, 200, ""),
    ("POST /v1/tokens", For::Admin, 201, r#"{"name": "club wall"}"#),
    ("DELETE /v1/tokens/{token_id}", For::Admin, 204, ""),
    ("GET /v1/mail", For::Admin, 200, ""),
    ("POST /v1/mail", For::Admin, 200, "From: eve@example.org\r\n\r\nhello"),
    ("GET /v1/rulesets", For::Visitors, 200, ""),
    ("GET /v1/rulesets/{ruleset}/scenarios/{scenario}", For::Visitors, 200, ""),
    ("GET /v1/campaigns", For::Visitors, 200, ""),
    ("POST /v1/campaigns", For::Admin, 201, r#"{"name": "Tyre", "ruleset": "open-table", "players": [{"id": "cy"}]}"#),
    ("POST /v1/campaigns/import", For::Admin, 201, "{export}"),
    ("DELETE ~", For::Admin, 204, ""),
    ("PUT ~/archive", For::Admin, 200, ""),
    ("DELETE ~/archive", For::Admin, 200, ""),
    ("GET ~", For::Readers, 200, ""),
    ("GET ~/actions", For::Readers, 200, ""),
    ("GET ~/cards", For::Readers, 200, ""),
    ("GET ~/chronicle.html", For::Readers, 200, ""),
    ("GET ~/deadline", For::Readers, 200, ""),
    ("GET ~/diff", For::Readers, 200, ""),
    ("GET ~/disputes", For::Readers, 200, ""),
    ("GET ~/disputes/{dispute}", For::Readers, 200, ""),
    ("GET ~/entries", For::Readers, 200, ""),
    ("GET ~/entries.csv", For::Readers, 200, ""),
    ("GET ~/entries/{seq}", For::Readers, 200, ""),
    ("GET ~/entries/{seq}/pictures/{number}", For::Readers, 200, ""),
    ("GET ~/events.csv", For::Readers, 200, ""),
    ("POST ~/images", For::Players, 201, ""),
    ("GET ~/images/{image}", For::Readers, 200, ""),
    ("POST ~/materials", For::Moderators, 200, "name,player,place\nguard,ann,acre"),
    ("GET ~/set-up.zip", For::Moderators, 200, ""),
    ("GET ~/export.zip", For::Moderators, 200, ""),
    ("GET ~/export", For::Readers, 200, ""),
    ("GET ~/map.svg", For::Readers, 200, ""),
    ("GET ~/map.png", For::Readers, 200, ""),
    ("GET ~/proposals", For::Readers, 200, ""),
    ("GET ~/proposals/{proposal}", For::Readers, 200, ""),
    ("GET ~/report", For::Readers, 200, ""),
    ("GET ~/rulings", For::Readers, 200, ""),
    ("GET ~/scenario", For::Readers, 200, ""),
    ("GET ~/state", For::Readers, 200, ""),
    ("GET ~/stats", For::Readers, 200, ""),
    ("GET ~/stream", For::Readers, 200, ""),
    ("POST ~/commands", For::Players, 201, r#"{"command": {"type": "roll", "dice": "2d6"}}"#),
    ("POST ~/orders", For::Players, 200, "roll 2d6"),
    ("GET ~/contacts", For::Players, 200, ""),
    ("GET ~/tokens", For::Players, 200, ""),
    ("PATCH ~/contacts/{player}", For::Ann, 200, r#"{"email": "new@example.org"}"#),
    ("DELETE ~/contacts/{player}", For::Ann, 204, ""),
    ("POST ~/contacts/{player}/report", For::Ann, 202, ""),
    ("DELETE ~/tokens/{token_id}", For::Ann, 204, ""),
    ("POST ~/tokens/{token_id}/rotate", For::Ann, 201, ""),
    ("POST ~/tokens", For::Moderators, 201, r#"{"role": "player", "player": "ann"}"#),
    ("POST ~/seats", For::Moderators, 201, r#"{"id": "cy"}"#),
    ("POST ~/seats/{player}/replace", For::Moderators, 201, "{}"),
    ("PUT ~/seats/{player}/handle", For::Moderators, 200, r#"{"handle": "Annie"}"#),
    ("PUT ~/deadline", For::Moderators, 200, DEADLINE),
    ("DELETE ~/deadline", For::Moderators, 200, ""),
    ("POST ~/deadline/extend", For::Moderators, 200, r#"{"by": "1 day"}"#),
    ("POST ~/deadline/pause", For::Moderators, 200, ""),
    ("POST ~/deadline/resume", For::Moderators, 200, ""),
    ("GET ~/mail", For::Moderators, 200, ""),
    ("GET ~/mail/{message}", For::Moderators, 200, ""),
    ("POST ~/mail/{message}/accept", For::Moderators, 404, ""),
    ("GET ~/webhooks", For::Moderators, 200, ""),
    ("POST ~/webhooks", For::Moderators, 201, r#"{"url": "{receiver}"}"#),
    ("DELETE ~/webhooks/{webhook}", For::Moderators, 204, ""),
    ("GET ~/webhooks/{webhook}/deliveries", For::Moderators, 200, ""),
    ("POST ~/webhooks/{webhook}/retry", For::Moderators, 202, ""),
];

/// A row's method, and its path as the document writes it.
fn parts(route: &str) -> (&str, String) {
    let (method, path) = route.split_once(' ').unwrap();
    (method, path.replace('~', CAMPAIGN))
}

fn call(stage: &Stage, who: Who, &(route, _, _, body): &Row) -> Reply {
    let (method, path) = parts(route);
    let until = if path.ends_with("/stream") { "?limit=1" } else { "" };
    let body = if path.ends_with("/images") { crate::support::picture(0) } else { stage.filled(body).into() };
    stage.setup.server.call(method, &stage.filled(&(path + until)), stage.token(who), &[], body)
}

/// Makes what a route needs in order to succeed, and the stage lacks.
fn prepare(stage: &Stage, route: &str) {
    let needs = |route, body| _ = call(stage, Who::Admin, &(route, For::Admin, 200, body)).expect(200);
    if route.contains("/contacts/") {
        needs("PATCH ~/contacts/ann", r#"{"email": "ann@example.org"}"#);
    }
    if route.contains("/deadline") {
        needs("PUT ~/deadline", DEADLINE);
        // Its time runs only while somebody is awaited.
        stage.setup.server.play(&stage.game, "moderator", json!({"type": "await", "players": ["bo"]}));
    }
    if route.ends_with("/deadline/resume") {
        needs("POST ~/deadline/pause", "");
    }
}

#[track_caller]
fn assert_refused(reply: &Reply, who: Who, what: &str) {
    let status = if who == Who::Nobody || who.has_wrong_token() { 401 } else { 403 };
    let kind = reply.header("content-type");
    assert_eq!((reply.status, kind), (status, "application/problem+json"), "{who:?}, {what}: {}", reply.text());
}

#[test]
fn every_route_has_a_row_and_the_document_says_whether_it_needs_a_token() {
    let document = Server::start().get("/openapi.json", "").json();
    let routes = |(path, item): (&String, &Value)| -> Vec<String> {
        let methods = item.as_object().unwrap().keys();
        methods.map(|method| format!("{} {}", method.to_uppercase(), path.replace(CAMPAIGN, "~"))).collect()
    };
    assert_same_routes(document["paths"].as_object().unwrap().iter().flat_map(routes).collect(), ROWS);
    for (route, callers, status, _) in ROWS {
        let (method, path) = parts(route);
        let operation = &document["paths"][path][method.to_lowercase()];
        let needs_none = operation["security"].as_array().is_none_or(|ways| ways.contains(&json!({})));
        assert_eq!(needs_none, callers.admits(Who::Nobody, true), "{route}");
        assert!(operation["responses"][status.to_string()].is_object(), "{route}");
    }
}

#[test]
fn every_route_refuses_those_it_is_not_for_and_writes_nothing() {
    let setup = Fixture::open();
    for public in [false, true] {
        let (stage, before) = (setup.stage(public), setup.stored());
        for row in ROWS {
            for who in Who::ALL.into_iter().filter(|who| !row.1.admits(*who, public)) {
                assert_refused(&call(&stage, who, row), who, &format!("public {public}, {}", row.0));
            }
        }
        assert!(setup.stored() == before, "a refused request wrote something");
    }
}

#[test]
fn every_route_serves_those_it_is_for() {
    let setup = Fixture::open();
    for (public, export) in [(false, "open-table"), (true, "strongholds")] {
        let shared = setup.stage(public);
        for row @ (route, callers, status, _) in ROWS {
            for who in Who::ALL.into_iter().filter(|who| callers.admits(*who, public)) {
                let own = (!route.starts_with("GET")).then(|| setup.stage(public));
                own.iter().for_each(|stage| prepare(stage, route));
                let reply = if route.ends_with("/import") {
                    let export = std::fs::read(fixture(&format!("campaigns/{export}.jsonl"))).unwrap();
                    setup.server.call("POST", "/v1/campaigns/import", ADMIN, &[], export)
                } else {
                    call(own.as_ref().unwrap_or(&shared), who, row)
                };
                assert_eq!(reply.status, *status, "{who:?}, public {public}, {route}: {}", reply.text());
            }
        }
    }
}

#[test]
fn a_token_in_the_address_has_the_same_rights_and_the_admins_has_none() {
    let setup = Fixture::open();
    for public in [false, true] {
        let stage = setup.stage(public);
        for (route, callers, ..) in ROWS.iter().filter(|row| row.0.starts_with("GET") && row.1 != For::All) {
            let path = stage.filled(&parts(route).1);
            let is_an_observers = matches!(callers, For::Visitors | For::Followers | For::Readers);
            for who in Who::ALL.into_iter().filter(|who| *who != Who::Nobody) {
                let until = if path.ends_with("/stream") { "&limit=1" } else { "" };
                let reply = setup.server.get(&format!("{path}?access_token={}{until}", stage.token(who)), "");
                match is_an_observers {
                    true if callers.admits(who, public) && who != Who::Admin => _ = reply.expect(200),
                    true => assert_refused(&reply, who, route),
                    false => assert!(matches!(reply.status, 400 | 401), "{who:?}, {route}: {}", reply.status),
                }
            }
        }
    }
}

#[test]
fn a_moderator_cannot_reach_another_campaigns_things_through_their_own() {
    let setup = Fixture::open();
    let (stage, before) = (setup.stage(true), setup.stored());
    for (route, ..) in
        ROWS.iter().filter(|row| ["~/tokens/{token_id}", "{webhook}", "{message}"].iter().any(|it| row.0.contains(it)))
    {
        let (method, path) = parts(route);
        let path = stage.filled(&path.replace(CAMPAIGN, &setup.other.path));
        assert_eq!(setup.server.call(method, &path, stage.token(Who::OtherModerator), &[], "").status, 404, "{route}");
    }
    assert!(setup.stored() == before, "a refused request wrote something");
}
