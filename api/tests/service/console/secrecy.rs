//! Two campaigns differ only in Ann's secrets. Every page must then be the same in both, to all who may not know them.

use serde_json::{Value, json};

use super::{Tab, between};
use crate::support::{Game, Server};

const ROUTES: [&str; 2] =
    [include_str!("../../../src/console/mod.rs"), include_str!("../../../src/console/desk/mod.rs")];
const DISPUTE: u64 = 9;
const PROPOSAL: u64 = 10;
const LAST: u64 = 11;

/// The routes under a campaign, from the console's own list, so that a new page cannot be forgotten.
pub fn campaign_routes(method: &'static str) -> impl Iterator<Item = &'static str> {
    let routes = ROUTES.into_iter().flat_map(|source| between(source, ".route(\"", "()"));
    routes.filter_map(move |route| route.strip_suffix(method)?.strip_suffix("\", "))
}

fn world(server: &Server, id: &str, secret: &str, face: u64) -> Game {
    let scenario = json!({
        "decks": {"omens": {"cards": ["comet", "flood"]}},
        "map": {"areas": {"comet": {"x": 0, "y": 0, "links": ["flood"]}, "flood": {"x": 9, "y": 0}}},
    });
    let players = json!([{"id": "ann", "email": format!("{secret}@example.org")}, {"id": "bo"}]);
    let game = server
        .create(json!({"id": id, "scenario": scenario, "players": players, "public": true, "supplied_chance": true}));
    let from_a_table = |command: Value, supplied: Value| {
        let body = json!({"as": "ann", "command": command, "supplied": [supplied]});
        server.send(&game, "moderator", "/commands", body).expect(201)
    };
    from_a_table(json!({"type": "draw", "deck": "omens"}), json!(secret));
    from_a_table(json!({"type": "roll", "dice": "1d6", "secret": true}), json!(face));
    let orders = format!("place spy kind spy at {secret} secret\nseal r1: {secret}\nsay to moderator: {secret}");
    let answer = server.call("POST", &format!("{}/orders", game.path), game.token("ann"), &[], orders).json();
    assert_eq!(answer["problems"], json!([]));
    server.play(
        &game,
        "ann",
        json!({"type": "place", "piece": "a1", "kind": "army", "at": "comet", "secrets": {"plan": secret}}),
    );
    server.play(&game, "ann", json!({"type": "move", "piece": "spy", "to": if face == 1 { "flood" } else { "comet" }}));
    server.play(&game, "bo", json!({"type": "dispute", "seq": 5, "reason": "Late"}));
    server.play(&game, "ann", json!({"type": "propose", "remedy": {"type": "strike", "seq": 2, "reason": "A slip"}}));
    server.show_picture(&game, "ann", face as u8, json!(["moderator"]));
    assert_eq!(server.state(&game, "bo")["seq"], LAST);
    game
}

fn pages() -> Vec<String> {
    let routes = campaign_routes("get").flat_map(|route| match route {
        "" | "/map.svg" => (1..=LAST).map(|at| format!("{route}?at={at}&")).collect(),
        "/entries/{seq}" => (1..=LAST).map(|seq| format!("/entries/{seq}?")).collect(),
        "/entries/{seq}/pictures/{number}" => vec![format!("/entries/{LAST}/pictures/1?")],
        // `umpired.rs` asks for images that there are.
        "/images/{image}" => Vec::new(),
        "/live" => vec![format!("/live?limit={LAST}&")],
        _ => vec![format!(
            "{}?",
            route.replace("{dispute}", &DISPUTE.to_string()).replace("{proposal}", &PROPOSAL.to_string())
        )],
    });
    routes.collect()
}

/// Without what differs between any two campaigns: the id, times, digests and keys.
pub fn levelled(text: &str, id: &str) -> String {
    let text = text.replace(id, "ID");
    let words = text.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && !"-:.".contains(c));
    let is_digest = |word: &str| word.split(|c: char| !c.is_ascii_hexdigit()).any(|run| run.len() >= 8);
    let is_time = |word: &str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains(':');
    words.filter(|word| !is_digest(word) && !is_time(word)).collect()
}

/// What `who` is shown in one world, when they ask for the view of `viewpoint`.
fn seen(server: &Server, game: &Game, who: &str, viewpoint: &str) -> Vec<(String, String)> {
    let (tab, id) = (Tab::with(server, &[game.token(who)]), game.created["id"].as_str().unwrap());
    let pages = pages().into_iter().map(|page| (tab.get(&format!("/c/{id}{page}as={viewpoint}")), page));
    let checks = ["play comet", "move spy to comet", "take from ann", "status"].map(|order| {
        (tab.submit(&format!("/c/{id}/orders?as={viewpoint}"), &[("orders", order), ("check", "yes")]), order.into())
    });
    let replies = pages
        .chain(checks)
        .inspect(|(reply, page)| assert!(matches!(reply.status, 200 | 403) || page.contains("/pictures/"), "{page}"));
    replies.map(|(reply, page)| (page, levelled(&reply.text(), id))).collect()
}

fn pages_that_differ(who: &str, viewpoint: &str) -> Vec<String> {
    let server = Server::start();
    let worlds = [world(&server, "world-one", "comet", 1), world(&server, "world-two", "flood", 6)];
    let [one, two] = worlds.map(|game| seen(&server, &game, who, viewpoint));
    one.into_iter().zip(two).filter(|(one, two)| one != two).map(|((page, _), _)| page).collect()
}

#[test]
fn a_rival_learns_nothing_even_by_asking_for_her_view() {
    assert_eq!(pages_that_differ("bo", "ann"), [""; 0]);
}

#[test]
fn the_public_learns_nothing() {
    assert_eq!(pages_that_differ("nobody", "moderator"), [""; 0]);
}

#[test]
fn a_moderator_who_looks_as_the_rival_sees_only_that() {
    assert_eq!(pages_that_differ("moderator", "bo"), [""; 0]);
}

#[test]
fn the_pages_outside_a_campaign_hold_no_secret() {
    let server = Server::start();
    let game = world(&server, "world-one", "comet", 1);
    let rival = Tab::with(&server, &[game.token("bo")]);
    assert!(rival.get("/").text().contains("world-one"));
    for page in ["/", "/join", "/new", "/verify", "/league"] {
        assert!(!rival.get(page).text().contains("comet"), "{page}");
    }
}

#[test]
fn the_owner_of_the_secrets_does_see_them() {
    let differing = pages_that_differ("ann", "ann");
    for page in ["?at=10&", "/map.svg?at=4&", "/entries/3?", "/disputes/9?", "/charts?", "/export?", "play comet"] {
        assert!(differing.iter().any(|it| it == page), "{page} is not among {differing:?}");
    }
}
