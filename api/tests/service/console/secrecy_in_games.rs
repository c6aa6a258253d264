//! Under each ruleset, two services hold the same game but for Ann's secrets: her cards, her secret moves and her
//! standing orders. Every route, page and letter must then be the same in both, to all who may not know them.

use ledger_domain::CATALOGUE;
use ledger_engine::campaign::Request;
use ledger_engine::decide::NewCampaign;
use ledger_engine::record::{Reader, Sender};
use ledger_engine::ruleset::BotRng;
use ledger_present::sentences::show;
use ledger_testkit::MemoryCampaign;
use serde_json::{Value, json};

use super::Tab;
use super::invitations::letter_to;
use super::secrecy::{campaign_routes, levelled};
use crate::secrecy::{addresses, less_chance_and_time};
use crate::support::{ADMIN, Game, Server};

const MOST_COMMANDS: u32 = 40;
const LAST_ENTRIES_READ: u64 = 2;

/// Sends each world its request, if Bo could not tell the two apart.
fn send_both(worlds: &mut [MemoryCampaign; 2], requests: [Request; 2]) -> bool {
    let [one, other] = [0, 1].map(|at| {
        let decision = worlds[at].dry_run(&requests[at]).ok()?;
        let shown = decision.entries.into_iter().map(|it| show(&decision.campaign, it, &Reader::Seat("bo".into())));
        Some(less_chance_and_time(&json!(shown.collect::<Vec<_>>()).to_string()))
    });
    let is_alike = one.is_some() && one == other;
    (0..2).filter(|_| is_alike).for_each(|at| _ = worlds[at].submit(&requests[at]).unwrap());
    is_alike
}

/// Automatic players play both games. Wherever only Ann would know, her choice and her luck differ.
fn play(ruleset: &str, seats: &[&str], seed: u64) -> [MemoryCampaign; 2] {
    let mut worlds =
        [(); 2].map(|()| MemoryCampaign::create(&CATALOGUE, &NewCampaign::new("Acre", ruleset, seats), seed).unwrap());
    let mut rng = BotRng::new(seed);
    for _ in 0..MOST_COMMANDS {
        let awaited = worlds[0].campaign().awaiting().to_vec();
        let seat = rng.among(&awaited).cloned().unwrap_or_else(|| (*rng.among(seats).unwrap()).into());
        let [one, other] = [0, 1].map(|at| {
            let command = worlds[at].campaign().bot_order(&seat, &mut rng).unwrap_or_default();
            Request::new(Sender::new(seat.clone()), command)
        });
        let lucky = |request: &Request| request.clone().with_luck("another");
        let tries = [[one.clone(), lucky(&other)], [one.clone(), lucky(&one)], [one.clone(), one]];
        if !tries.into_iter().skip(if seat == "ann" { 0 } else { 2 }).any(|pair| send_both(&mut worlds, pair)) {
            break;
        }
    }
    // Where the rules have no other secret, there are standing orders.
    let recruits = ["peasants", "spearmen"].map(|kind| json!({"type": "standing", "auto_recruit": kind}));
    send_both(&mut worlds, recruits.map(|command| Request::new(Sender::new("ann"), command)));
    for _ in 0..MOST_COMMANDS {
        let commands = [0, 1].map(|at| worlds[at].campaign().bot_order(&"ann".into(), &mut rng).unwrap_or_default());
        if commands.iter().any(|command| command["type"] == "standing") {
            send_both(&mut worlds, commands.map(|command| Request::new(Sender::new("ann"), command)));
        }
    }
    worlds
}

/// Two games in which Ann's own state differs, and which end with a private message, disputed by her.
fn worlds(ruleset: &str, seats: &[&str]) -> [MemoryCampaign; 2] {
    let own = |world: &MemoryCampaign| json!(world.campaign().view(&Reader::Seat("ann".into())));
    let found = (0..50).map(|seed| play(ruleset, seats, seed)).find(|[one, other]| own(one) != own(other));
    let mut worlds = found.unwrap_or_else(|| panic!("Ann never had a secret in {ruleset}"));
    for (world, word) in worlds.iter_mut().zip(["aardvark", "zebra"]) {
        let seq = world.send("ann", json!({"type": "say", "text": word, "to": []})).unwrap().entries[0].seq;
        world.send("ann", json!({"type": "dispute", "seq": seq, "reason": word})).unwrap();
    }
    worlds
}

/// Everything that `who` can read, with where they read it.
fn readable(server: &Server, game: &Game, who: &str, last: u64) -> Vec<(String, String)> {
    let (first, document) = (last.saturating_sub(LAST_ENTRIES_READ).max(1), server.get("/openapi.json", "").json());
    let paths = document["paths"].as_object().unwrap().iter().filter(|(path, _)| path.contains("{campaign}"));
    let routes = paths.filter_map(|(path, item)| Some(addresses(path, item.get("get")?, first, last))).flatten();
    let mut read: Vec<_> = routes.map(|address| (server.get(&address, game.token(who)).text(), address)).collect();

    let tab = Tab::with(server, &[game.token(who)]);
    for route in campaign_routes("get").filter(|route| *route != "/live") {
        for seq in first..=last {
            let route = ["{seq}", "{dispute}", "{proposal}"]
                .iter()
                .fold(route.to_owned(), |it, id| it.replace(id, &seq.to_string()));
            let page = format!("/c/acre{route}?at={seq}");
            read.push((levelled(&tab.get(&page).text(), "acre"), page));
        }
    }
    if who == "observer" {
        let frame = server.get(&format!("/embed/acre?access_token={}", game.token(who)), "").expect(200);
        read.push((frame.text(), "the frame".into()));
    } else {
        let email = format!("{who}@example.org");
        let body = json!({"email": email}).to_string();
        server.call("PATCH", &format!("{}/contacts/{who}", game.path), game.token(who), &[], body).expect(200);
        read.push((letter_to(server, &email), "the letter".into()));
    }
    let contacts = server.read(game, "moderator", "/contacts").json();
    let own = contacts["contacts"].as_array().unwrap().iter().find(|contact| contact["player"] == who);
    let address = own.map_or(&Value::Null, |contact| &contact["mail"]).as_str().unwrap_or("no address");
    read.into_iter().map(|(text, place)| (place, less_chance_and_time(&text.replace(address, "")))).collect()
}

#[test]
fn in_no_game_does_a_route_a_page_or_a_letter_tell_a_secret() {
    for book in CATALOGUE.iter() {
        let seats = &["ann", "bo", "cy", "di"][..2.max(*book.about.players.start())];
        let [one, other] = worlds(&book.about.id, seats).map(|world| {
            let server = Server::with(&["--rate-limit", "0", "--mail-delay", "0s"]);
            let imported = server.call("POST", "/v1/campaigns/import", ADMIN, &[], world.export(&Reader::Moderator));
            let game = Game::from(imported.expect(201).json());
            ["bo", "observer", "ann"].map(|who| readable(&server, &game, who, world.campaign().seq()))
        });
        for (seen, seen_otherwise) in one[..2].iter().flatten().zip(other[..2].iter().flatten()) {
            assert_eq!(seen, seen_otherwise, "{}", book.about.id);
        }
        // The comparison does see a secret where one is shown.
        let telling_ann: Vec<_> = one[2].iter().zip(&other[2]).filter(|(a, b)| a != b).map(|(it, _)| &it.0).collect();
        for place in ["/v1/campaigns/acre/state", "/c/acre?at=", "the letter"] {
            assert!(telling_ann.iter().any(|it| it.starts_with(place)), "{}: {place}", book.about.id);
        }
    }
}
