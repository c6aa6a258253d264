//! Two services hold the same campaign, but for Ann's secrets. On every route of the OpenAPI document, others
//! must get the same from both, but for digests, hashes, salts and times. A new route is covered once it is documented.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::console::Tab;
use crate::console::secrecy::campaign_routes;
use crate::support::{Game, Server, wait_until};

const OTHERS: [&str; 4] = ["bo", "observer", "reader", "nobody"];

struct Secrets {
    /// Goes into every secret name and text.
    word: &'static str,
    cards: [&'static str; 3],
    number: u32,
}

const ONE: Secrets = Secrets { word: "aardvark", cards: ["comet", "flood", "plague"], number: 2 };
const OTHER: Secrets = Secrets { word: "zebra", cards: ["plague", "truce", "comet"], number: 5 };

struct World {
    server: Server,
    game: Game,
    last: u64,
}

impl World {
    fn new(secrets: &Secrets) -> World {
        let Secrets { word, cards, number } = secrets;
        let deck = ["comet", "flood", "plague", "truce", "wolf"].map(|id| json!({"id": id}));
        let scenario = json!({
            "decks": {"omens": {"cards": deck}, "cards": {"preset": "standard-52"}},
            "tracks": {"gold": {"start": 10}},
            "pieces": {
                "a1": {"kind": "army", "owner": "ann", "at": "acre", "secrets": {"plan": word}},
                format!("mole-{word}"): {"kind": word, "owner": "ann", "at": word, "secret": true},
            },
        });
        let server = Server::start();
        let game = server
            .create(json!({"id": "acre", "public": true, "supplied_chance": true, "scenario": scenario}))
            .with_reader(&server);
        let mut world = World { server, game, last: 0 };

        let slip = world.play("bo", json!({"type": "adjust", "track": "gold", "by": 1}));
        world.play("moderator", json!({"type": "await", "players": ["ann", "bo"]}));
        let drawn = world.supply("ann", json!({"type": "draw", "deck": "omens", "count": 2}), json!(cards[..2]));
        world.supply("bo", json!({"type": "draw", "deck": "omens"}), json!(["wolf"]));
        world.supply("ann", json!({"type": "peek", "deck": "omens"}), json!(cards[2..]));
        world.play("ann", json!({"type": "draw", "deck": "cards", "count": 3}));
        world.supply("bo", json!({"type": "roll", "dice": "2d6"}), json!([3, 4]));
        world.play("ann", json!({"type": "roll", "dice": format!("{number}d20"), "label": word, "secret": true}));
        let spy = json!({"type": "place", "piece": word, "kind": word, "at": word, "count": number, "secret": true});
        world.play("ann", spy);
        let sneaked = world.play("ann", json!({"type": "move", "piece": format!("ann:{word}"), "to": cards[0]}));
        world.play("ann", json!({"type": "change", "piece": "a1", "secrets": {"strength": number}}));
        world.play("ann", json!({"type": "move", "piece": "a1", "to": "tyre"}));
        world.play("ann", json!({"type": "seal", "round": "1191", "text": word}));
        world.play("ann", json!({"type": "say", "text": word, "to": ["ann"]}));
        world.server.show_picture(&world.game, "ann", *number as u8, json!(["moderator"]));
        world.server.show_picture(&world.game, "bo", 0, Value::Null);
        let dispute = world.play("bo", json!({"type": "dispute", "seq": drawn, "reason": "out of turn"}));
        world.play("bo", json!({"type": "dispute", "seq": sneaked, "reason": "what was that?"}));
        let detour = json!({"type": "move", "piece": format!("ann:{word}"), "to": cards[1]});
        let amendment = json!({"type": "amend", "seq": sneaked, "command": detour, "reason": "a slip"});
        world.play("ann", json!({"type": "propose", "remedy": amendment}));
        world.play("moderator", amendment);
        world.play("moderator", json!({"type": "strike", "seq": slip, "reason": "too early", "dispute": dispute}));
        world
    }

    /// With no moderator. Ann searches for her cards, so that they differ as the secrets do.
    fn of_friends(secrets: &Secrets) -> World {
        let Secrets { word, cards, number } = secrets;
        let deck = ["comet", "flood", "plague", "truce", "wolf"].map(|id| json!({"id": id}));
        let scenario = json!({"decks": {"omens": {"cards": deck}}});
        let server = Server::with(&["--rate-limit", "0", "--mail-address", "ledger@example.org", "--mail-delay", "1h"]);
        let game = server.create(json!({"id": "acre", "moderated": false, "scenario": scenario})).with_reader(&server);
        let mut world = World { server, game, last: 0 };
        for card in cards {
            world.play("ann", json!({"type": "search", "deck": "omens", "card": card}));
        }
        world.play("ann", json!({"type": "play", "card": cards[0], "face_down": true}));
        world.play("ann", json!({"type": "return", "card": cards[1], "place": "bottom"}));
        world.play(
            "ann",
            json!({"type": "conditional", "attacked_at": word, "then": {"type": "play", "card": cards[2]}}),
        );
        world.play("ann", json!({"type": "roll", "dice": format!("{number}d20"), "label": word, "secret": true}));
        let spy = json!({"type": "place", "piece": word, "kind": word, "at": word, "count": number, "secret": true});
        let placed = world.play("ann", spy);
        world.play("ann", json!({"type": "seal", "round": "1191", "text": word}));
        world.play("ann", json!({"type": "say", "text": word, "to": ["ann"]}));
        world.play("bo", json!({"type": "dispute", "seq": placed, "reason": "what was that?"}));
        world.play("bo", json!({"type": "propose_order", "referee": true}));
        world.server.show_picture(&world.game, "ann", *number as u8, json!(["ann"]));
        let to = world.game.created["mail"]["ann"].as_str().unwrap();
        let letter = format!("From: ann@example.org\nTo: {to}\nMessage-ID: <1@example.org>\n\nsay to ann: {word}\n");
        world.server.call("POST", "/v1/mail", world.game.token("admin"), &[], letter).expect(200);
        // The outbox is counted for the admin, so it must be still: its receipt has gone, and no report falls due.
        wait_until(|| world.server.get("/v1/mail", world.game.token("admin")).json()["outbox"] == 0);
        world.last = world.server.state(&world.game, "bo")["seq"].as_u64().unwrap();
        world
    }

    #[track_caller]
    fn play(&mut self, who: &str, command: Value) -> u64 {
        self.send(who, json!({"command": command}))
    }

    /// Chance from a real table, so that what is public is the same in both worlds.
    #[track_caller]
    fn supply(&mut self, seat: &str, command: Value, supplied: Value) -> u64 {
        self.send("moderator", json!({"command": command, "as": seat, "supplied": supplied}))
    }

    #[track_caller]
    fn send(&mut self, who: &str, request: Value) -> u64 {
        let answer = self.server.send(&self.game, who, "/commands", request).expect(201).json();
        self.last = answer["receipt"]["seq"].as_u64().unwrap();
        answer["entries"][0]["seq"].as_u64().unwrap()
    }

    /// The status and the body, less what may differ.
    fn read(&self, who: &str, address: &str) -> (u16, String) {
        let reply = self.server.get(address, self.game.token(who));
        (reply.status, less_chance_and_time(&reply.text()))
    }
}

/// Blanks each run of 16 hex digits or more, each date and time of day, and each field of `seconds`.
pub fn less_chance_and_time(text: &str) -> String {
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | ':' | '.');
    let (mut kept, mut follows_seconds) = (String::new(), false);
    for piece in text.split_inclusive(|letter| !is_part(letter)) {
        let word = piece.strip_suffix(|letter| !is_part(letter)).unwrap_or(piece);
        let may_differ = follows_seconds
            || matches!(word.as_bytes(), [b'2', _, _, _, b'-', _, _, b'-', ..] | [b'0'..=b'2', b'0'..=b'9', b':', ..])
            || word.len() >= 16 && word.bytes().take(16).all(|byte| byte.is_ascii_hexdigit());
        kept += if may_differ { &piece[word.len()..] } else { piece };
        follows_seconds = piece == "seconds\"";
    }
    kept
}

/// The addresses at which to read a route: with each `seq` from `first` to `last`, and filters that aim at the secrets.
pub fn addresses(path: &str, operation: &Value, first: u64, last: u64) -> BTreeSet<String> {
    let path =
        path.replace("{campaign}", "acre").replace("{ruleset}", "open-table").replace("{scenario}", "bare-table");
    let path = path.replace("{number}", "1");
    if operation["responses"]["200"]["content"].get("text/event-stream").is_some() {
        return [format!("{path}?limit={last}")].into();
    }
    let fill = |value: &str| {
        path.split('/').map(|part| if part.starts_with('{') { value } else { part }).collect::<Vec<_>>().join("/")
    };
    let seqs = || (first..=last).map(|seq| seq.to_string());
    let paths: BTreeSet<String> = seqs().chain(["ann".into()]).map(|it| fill(&it)).collect();
    let mut queries = vec![String::new()];
    for parameter in operation["parameters"].as_array().into_iter().flatten().filter(|it| it["in"] == "query") {
        let name = parameter["name"].as_str().unwrap();
        let values: Vec<String> = match name {
            "at" | "from" | "to" => seqs().collect(),
            "event" => ["dealt", "placed", "rolled", "hidden"].map(String::from).into(),
            "piece" => ["a1", "ann:aardvark", "aardvark"].map(String::from).into(),
            "place" => ["acre", "aardvark", "comet"].map(String::from).into(),
            "as" | "actor" => vec!["ann".into()],
            _ => serde_json::from_value(parameter["schema"]["enum"].clone()).unwrap_or_default(),
        };
        queries.extend(values.iter().map(|value| format!("?{name}={value}")));
    }
    paths.iter().flat_map(|path| queries.iter().map(move |query| format!("{path}{query}"))).collect()
}

#[test]
fn changing_a_secret_changes_nothing_that_others_can_read() {
    let (one, other) = (World::new(&ONE), World::new(&OTHER));
    let document = one.server.get("/openapi.json", "").json();
    let routes =
        document["paths"].as_object().unwrap().iter().filter_map(|(path, item)| Some((path, item.get("get")?)));
    let mut telling_ann = Vec::new();
    for (path, operation) in routes {
        let addresses = addresses(path, operation, 1, one.last);
        let mut is_reached = false;
        for (who, address) in OTHERS.iter().flat_map(|who| addresses.iter().map(move |address| (who, address))) {
            let (seen, seen_otherwise) = (one.read(who, address), other.read(who, address));
            // `umpired.rs` asks for images that there are.
            is_reached |= (matches!(seen.0, 200 | 403) || path.ends_with("/{image}")) && !address.contains("as=");
            assert!(address.contains(ONE.word) || !seen.1.contains(ONE.word), "{who} reads a secret at {address}");
            assert_eq!(seen, seen_otherwise, "{who} at {address}");
        }
        assert!(is_reached, "{path} was never reached; give its parameters values in `addresses`");
        if addresses.iter().any(|address| one.read("ann", address) != other.read("ann", address)) {
            telling_ann.extend(path.strip_prefix("/v1/campaigns/{campaign}"));
        }
    }
    let frame = |world: &World| world.read("nobody", "/embed/acre");
    assert_eq!((frame(&one).0, frame(&one)), (200, frame(&other)));
    // The comparison does see a secret where one is shown.
    let pictures = ["/map.svg", "/map.png", "/entries/{seq}/pictures/{number}"];
    let others = ["/state", "/entries", "/entries/{seq}", "/entries.csv", "/export", "/stream", "/diff", "/stats"];
    for route in pictures.into_iter().chain(others).chain(["/events.csv", "/chronicle.html"]) {
        assert!(telling_ann.contains(&route), "{route} is the same for Ann in both worlds");
    }
}

#[test]
fn with_no_moderator_neither_the_admin_nor_a_referee_to_be_reads_a_secret() {
    let (one, other) = (World::of_friends(&ONE), World::of_friends(&OTHER));
    let document = one.server.get("/openapi.json", "").json();
    let routes =
        document["paths"].as_object().unwrap().iter().filter_map(|(path, item)| Some((path, item.get("get")?)));
    // A backup is the data folder by another way, and the counters differ from run to run.
    let routes = routes.filter(|(path, _)| !["/v1/backup", "/metrics", "/health"].contains(&path.as_str()));
    let mut all: Vec<String> = routes.flat_map(|(path, it)| addresses(path, it, 1, one.last)).collect();
    all.extend(["state", "export", "entries", "report"].map(|it| format!("{}/{it}?as=moderator", one.game.path)));
    for (who, address) in
        ["admin", "moderator", "reader", "bo"].iter().flat_map(|who| all.iter().map(move |it| (who, it)))
    {
        let (seen, seen_otherwise) = (one.read(who, address), other.read(who, address));
        assert!(address.contains(ONE.word) || !seen.1.contains(ONE.word), "{who} reads a secret at {address}");
        // A zip file and a PNG hold the time, compressed.
        assert!(seen == seen_otherwise || address.contains(".zip"), "{who} at {address}: {seen:?} {seen_otherwise:?}");
    }
    for who in ["admin", "moderator"] {
        for (route, body) in [
            ("/tokens", json!({"role": "player", "player": "ann"})),
            ("/commands", json!({"command": {"type": "unseal", "round": "1191"}})),
            ("/commands", json!({"as": "ann", "command": {"type": "show"}})),
            ("/commands", json!({"as": "ann", "command": {"type": "agree", "proposal": one.last - 2}})),
            ("/webhooks", json!({"url": "https://example.org/hook"})),
        ] {
            assert_eq!(one.server.send(&one.game, who, route, body.clone()).status, 403, "{who} {route} {body}");
        }
        let to_self = json!({"email": "host@example.org"}).to_string();
        let contact = format!("{}/contacts/ann", one.game.path);
        assert_eq!(one.server.call("PATCH", &contact, one.game.token(who), &[], to_self).status, 403, "{who}");
        let tab = Tab::with(&one.server, &[one.game.token(who)]);
        for route in campaign_routes("get") {
            for (seq, view) in (1..=one.last).flat_map(|seq| ["ann", "moderator"].map(|view| (seq, view))) {
                let parts =
                    route.split('/').map(|part| if part.starts_with('{') { seq.to_string() } else { part.into() });
                let page = format!("/c/acre{}?as={view}&limit=1", parts.collect::<Vec<_>>().join("/"));
                assert!(!tab.get(&page).text().contains(ONE.word), "{who} reads a secret at {page}");
            }
        }
    }
    let frame =
        |world: &World| world.read("nobody", &format!("/embed/acre?access_token={}", world.game.token("reader")));
    assert_eq!((frame(&one).0, frame(&one)), (200, frame(&other)));
    // The players' consent opens the secrets to a referee.
    assert!(one.server.read(&one.game, "ann", "/export").text().contains(ONE.word));
    one.server.play(&one.game, "ann", json!({"type": "agree", "proposal": one.last - 2}));
    assert!(one.server.read(&one.game, "moderator", "/state").text().contains(ONE.word));
}

/// What to send to a route that writes: commands and orders that aim at Ann's secrets, and otherwise nothing much.
fn probes(path: &str) -> Vec<String> {
    let commands = [
        json!({"type": "play", "card": "comet"}),
        json!({"type": "retrieve", "card": "flood"}),
        json!({"type": "move", "piece": "aardvark", "to": "acre"}),
        json!({"type": "reveal", "piece": "ann:aardvark"}),
        json!({"type": "reveal", "piece": "a1"}),
        json!({"type": "place", "piece": "mole-aardvark", "kind": "spy", "at": "tyre", "secret": true}),
        json!({"type": "seal", "round": "1191", "text": "hold"}),
        json!({"type": "take_back"}),
        json!({"type": "propose", "remedy": {"type": "rewind", "to": 1, "reason": "start again"}}),
    ];
    let orders = [
        "play comet",
        "move aardvark to acre",
        "check draw omens",
        "check take 1 from ann",
        "status",
        "help",
        "look aardvark",
        "look acre",
        "as ann done",
    ];
    match path.rsplit('/').next() {
        Some("commands") => commands.iter().map(|command| json!({"command": command}).to_string()).collect(),
        Some("orders") => orders.map(String::from).into(),
        _ => vec!["{}".into()],
    }
}

#[test]
fn changing_a_secret_changes_no_answer_to_what_others_send() {
    let (one, other) = (World::new(&ONE), World::new(&OTHER));
    let (document, mut statuses) = (one.server.get("/openapi.json", "").json(), BTreeSet::new());
    for (path, item) in document["paths"].as_object().unwrap() {
        let address = path.replace("{campaign}", "acre");
        let address: Vec<&str> =
            address.split('/').map(|part| if part.starts_with('{') { "ann" } else { part }).collect();
        for method in item.as_object().unwrap().keys().filter(|method| *method != "get") {
            for (who, query) in OTHERS.iter().flat_map(|who| [(who, "?dry_run=true"), (who, "")]) {
                for body in probes(path) {
                    let [answer, answer_otherwise] = [&one, &other].map(|world| {
                        let (address, token) = (address.join("/") + query, world.game.token(who));
                        let reply = world.server.call(&method.to_uppercase(), &address, token, &[], &body);
                        (reply.status, less_chance_and_time(&reply.text()))
                    });
                    assert_eq!(answer, answer_otherwise, "{who} sent {body} to {method} {path}{query}");
                    statuses.insert(answer.0);
                }
            }
        }
    }
    assert!([200, 201, 401, 403, 422].iter().all(|status| statuses.contains(status)), "{statuses:?}");
}
