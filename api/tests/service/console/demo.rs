//! `serve --demo`.

use ledger_domain::CATALOGUE;

use super::Tab;
use crate::support::Server;

fn printed_tokens(server: &mut Server) -> Vec<String> {
    server.greeting().iter().filter_map(|line| Some(line.split_once("/join#")?.1.to_owned())).collect()
}

#[test]
fn every_game_is_in_progress_with_an_open_dispute_and_a_second_start_adds_nothing() {
    let mut server = Server::with(&["--demo"]);
    let (first_tokens, campaigns) = (printed_tokens(&mut server), server.get("/v1/campaigns", "").json());
    server.restart();
    let tokens = printed_tokens(&mut server);
    assert_eq!(server.get("/v1/campaigns", "").json(), campaigns);
    assert_eq!(tokens.len(), 2 * (CATALOGUE.len() + 1));
    let red = Tab::with(&server, &[&first_tokens[tokens.len()]]).get("/c/demo-two-crowns").expect(200).text();
    assert!(red.contains("Your move") && red.contains("Face down before Blue"), "{red}");
    let umpires = Tab::with(&server, &[&tokens[2 * CATALOGUE.len()]]).get("/c/demo-umpired/umpire").expect(200).text();
    assert!(umpires.contains("Turn 3") && umpires.contains("Not done yet: Amber Bot and Saffron Bot"), "{umpires}");
    let umpire = &tokens[2 * CATALOGUE.len()];
    server.call("POST", "/v1/campaigns/demo-umpired/orders", umpire, &[], "resolve\nmove militia to C7\npublish");
    // Saffron has the rangers in a town, and 3,600 men to pay. The militia stands in the marsh.
    let state = server.get("/v1/campaigns/demo-umpired/state", umpire).json();
    assert_eq!(
        [&state["players"]["saffron"]["tracks"]["gold"], &state["pieces"]["militia"]["count"]],
        [10 + 2 + 3 - 3, 2850]
    );

    for ((book, first), second) in CATALOGUE.iter().zip(first_tokens.chunks(2)).zip(tokens.chunks(2)) {
        let id = format!("demo-{}", book.about.id);
        assert_eq!(server.get(&format!("/v1/campaigns/{id}"), "").json()["status"], "active", "{id}");
        let (moderator, player) = (Tab::with(&server, &[&first[0]]), Tab::with(&server, &[&second[1]]));
        assert!(moderator.get(&format!("/c/{id}/desk")).expect(200).text().contains("Moderator’s desk"));
        let page = player.get(&format!("/c/{id}")).expect(200).text();
        assert!(page.contains("Your move") && page.contains("Open the case"), "{id}");
    }
}
