//! The console's pages and forms. A browser whose cookie holds a wrong token is one with no token.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use ledger_engine::record::Digest;

use super::stage::{Fixture, Stage, Who};
use super::{For, Row, assert_same_routes};
use crate::support::{Reply, fixture};

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("GET /", For::All, 200, ""),
    ("GET /join", For::All, 200, ""),
    ("GET /verify", For::All, 200, ""),
    ("GET /console.css", For::All, 200, ""),
    ("GET /scripts/{script}", For::All, 200, ""),
    ("GET /icon.svg", For::All, 200, ""),
    ("POST /join", For::TokenHolders, 303, "link={token}"),
    ("POST /leave", For::TokenHolders, 303, ""),
    ("GET /new", For::Admin, 200, ""),
    ("POST /new", For::Admin, 201, "name=Tyre&ruleset=open-table&player=Cy&email=&seat="),
    ("GET /league", For::All, 200, ""),
    ("GET /league/{handle}", For::All, 200, ""),
    ("GET /tokens", For::Admin, 200, ""),
    ("POST /tokens", For::Admin, 201, "name=Wall"),
    ("POST /solo", For::Admin, 303, "ruleset=strongholds"),
    ("GET /backup", For::Admin, 200, ""),
    ("GET /mail", For::Admin, 200, ""),
    ("GET /mailbox", For::Admin, 200, ""),
    ("POST /mailbox", For::Admin, 303, "do=disconnect"),
    ("GET /retire/{campaign}", For::Admin, 200, ""),
    ("POST /retire/{campaign}", For::Admin, 303, "do=bring_back"),
    ("POST /notices", For::Admin, 303, ""),
    ("GET /import", For::Admin, 200, ""),
    ("POST /import", For::Admin, 201, ""),
    ("GET ~", For::Readers, 200, ""),
    ("GET ~/live", For::Readers, 200, ""),
    ("GET ~/map.svg", For::Readers, 200, ""),
    ("GET ~/board", For::Readers, 200, ""),
    ("POST ~/board", For::Players, 200, "orders=roll 2d6"),
    ("GET ~/export", For::Readers, 200, ""),
    ("GET ~/export.zip", For::Moderators, 200, ""),
    ("GET ~/images/{image}", For::Readers, 200, ""),
    ("GET ~/set-up", For::Moderators, 200, ""),
    ("GET ~/set-up.zip", For::Moderators, 200, ""),
    ("POST ~/set-up/files", For::Moderators, 400, "check=yes"),
    ("POST ~/set-up/picture", For::Moderators, 400, "of=army"),
    ("POST ~/set-up/change", For::Moderators, 201, "part=sides&side_ann=North"),
    ("GET ~/umpire", For::Moderators, 200, ""),
    ("POST ~/umpire/results", For::Moderators, 400, "piece=a1&count=&at="),
    ("POST ~/umpire/publish", For::Moderators, 422, "text=Rain."),
    ("GET ~/chronicle", For::Readers, 200, ""),
    ("GET ~/share", For::Readers, 200, ""),
    ("POST ~/share/frame", For::Moderators, 201, ""),
    ("POST ~/share/handle", For::Moderators, 201, "who=bo&handle=Bo"),
    ("GET ~/help", For::Readers, 200, ""),
    ("GET ~/rules", For::Readers, 200, ""),
    ("POST ~/rules", For::Moderators, 200, "do=try"),
    ("GET ~/charts", For::Readers, 200, ""),
    ("GET ~/entries/{seq}", For::Readers, 200, ""),
    ("GET ~/entries/{seq}/pictures/{number}", For::Readers, 200, ""),
    ("GET ~/disputes", For::Readers, 200, ""),
    ("GET ~/disputes/{dispute}", For::Readers, 200, ""),
    ("GET ~/proposals/{proposal}", For::Readers, 200, ""),
    ("GET ~/desk", For::Players, 200, ""),
    ("POST ~/orders", For::Players, 201, "orders=roll 2d6"),
    ("POST ~/command", For::Players, 201, "text/type=roll&text/dice=2d6"),
    ("POST ~/remedy", For::Players, 200, "text/type=strike&seq={seq}&text/reason=Dropped."),
    ("POST ~/desk/contact", For::Ann, 201, "who=ann&email=new@example.org"),
    ("POST ~/desk/revoke", For::Ann, 201, "id={token_id}"),
    ("POST ~/desk/seats", For::Moderators, 201, "name=Cy"),
    ("POST ~/desk/handover", For::Moderators, 201, "who=ann&name=Cy"),
    ("POST ~/desk/deadline", For::Moderators, 201, "do=set&within=3 days"),
    ("POST ~/desk/links", For::Moderators, 201, "for=ann"),
    ("GET ~/desk/mail", For::Moderators, 200, ""),
    ("GET ~/desk/mail/{message}", For::Moderators, 200, ""),
    ("POST ~/desk/mail", For::Moderators, 404, "id={message}"),
    ("POST ~/desk/webhooks", For::Moderators, 201, "do=delete&id={webhook}"),
];

fn admits(callers: For, who: Who, public: bool) -> bool {
    callers.admits(if who.has_wrong_token() { Who::Nobody } else { who }, public)
}

/// A form carries the key that goes with the caller's token, so that only the role can be the reason for a refusal.
fn call(stage: &Stage, who: Who, &(route, _, _, fields): &Row) -> Reply {
    let ((method, path), token) = (route.split_once(' ').unwrap(), stage.token(who));
    let cookie =
        if token.is_empty() { String::new() } else { format!("ledger_a={}", BASE64_URL_SAFE_NO_PAD.encode(token)) };
    let key = Digest::of(format!("form {token}")).to_string();
    let fields = format!("{}&form_key={key}", stage.filled(fields).replace("{token}", token));
    let (kind, body) = if ["/new", "/files", "/picture", "/publish"].iter().any(|end| path.ends_with(end)) {
        let part =
            |(name, value)| format!("--part\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n");
        let parts: String = fields.split('&').filter_map(|field| field.split_once('=')).map(part).collect();
        ("multipart/form-data; boundary=part", parts + "--part--\r\n")
    } else if path == "/import" && who == Who::Admin {
        ("application/x-ndjson", std::fs::read_to_string(fixture("campaigns/open-table.jsonl")).unwrap())
    } else {
        ("application/x-www-form-urlencoded", fields)
    };
    let path = stage.filled(&path.replace('~', "/c/{campaign}").replace("/live", "/live?limit=1&as=ann"));
    stage.setup.server.call(method, &path, "", &[("cookie", &cookie), ("content-type", kind), ("form-key", &key)], body)
}

/// The routes that the console's source registers. It has no document to list them.
fn registered() -> Vec<String> {
    let sources = [
        include_str!("../../../src/console/mod.rs"),
        include_str!("../../../src/console/desk/mod.rs"),
        include_str!("../../../src/console/set_up/mod.rs"),
        include_str!("../../../src/console/umpire/mod.rs"),
    ];
    let mut routes = Vec::new();
    for line in sources.iter().flat_map(|source| source.lines()) {
        let Some(path) = line.split('"').nth(1) else { continue };
        let scope = if line.contains(".route(") { "~" } else { "" };
        let methods = ["get", "post"].into_iter().filter(|method| line.contains(&format!("{method}().to(")));
        routes.extend(methods.map(|method| format!("{} {scope}{path}", method.to_uppercase())));
    }
    routes
}

#[test]
fn every_page_and_form_has_a_row() {
    assert_same_routes(registered(), ROWS);
}

#[test]
fn every_page_and_form_refuses_those_it_is_not_for_and_writes_nothing() {
    let setup = Fixture::open();
    for public in [false, true] {
        let (stage, before) = (setup.stage(public), setup.stored());
        for row @ (route, callers, ..) in ROWS {
            for who in Who::ALL.into_iter().filter(|who| !admits(*callers, *who, public)) {
                let reply = call(&stage, who, row);
                // A player is not told whether another's link exists.
                let allowed: &[u16] = if route.ends_with("/revoke") && who == Who::Bo { &[404] } else { &[401, 403] };
                assert!(allowed.contains(&reply.status), "{who:?}, public {public}, {route}: {}", reply.status);
                assert_eq!(reply.header("set-cookie"), "");
            }
        }
        assert!(setup.stored() == before, "a refused request wrote something");
    }
}

#[test]
fn every_page_and_form_serves_those_it_is_for() {
    for public in [false, true] {
        let setup = Fixture::open();
        let shared = setup.stage(public);
        for row @ (route, callers, status, _) in ROWS {
            for who in Who::ALL.into_iter().filter(|who| admits(*callers, *who, public)) {
                let own = route.starts_with("POST ~").then(|| setup.stage(public));
                let reply = call(own.as_ref().unwrap_or(&shared), who, row);
                assert_eq!(reply.status, *status, "{who:?}, public {public}, {route}: {}", reply.text());
            }
        }
    }
}

#[test]
fn the_frame_is_for_onlookers_by_the_token_in_its_address_and_takes_no_cookie() {
    let setup = Fixture::open();
    for public in [false, true] {
        let stage = setup.stage(public);
        for who in Who::ALL {
            let with_cookie = call(&stage, who, &("GET /embed/{campaign}", For::All, 200, ""));
            assert_eq!(with_cookie.status, if public { 200 } else { 401 }, "{who:?}");
            let query = if who == Who::Nobody { String::new() } else { format!("?access_token={}", stage.token(who)) };
            let reply = setup.server.get(&(stage.filled("/embed/{campaign}") + &*query), "");
            let status = match who {
                _ if For::Readers.admits(who, public) && !For::Players.admits(who, public) => 200,
                _ if who == Who::Nobody || who.has_wrong_token() => 401,
                _ => 403,
            };
            assert_eq!((reply.status, reply.header("set-cookie")), (status, ""), "{who:?}, public {public}");
            assert!(reply.header("content-security-policy").ends_with("frame-ancestors *"));
        }
    }
}
