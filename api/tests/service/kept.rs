//! The finished campaigns in `fixtures/campaigns`, which every version must import and replay to their recorded state.

use serde_json::Value;

use crate::audit::import;
use crate::support::{Game, Server, fixture};

#[test]
fn each_ruleset_has_a_kept_campaign_that_replays_to_its_recorded_state() {
    let server = Server::start();
    for ruleset in server.get("/v1/rulesets", "").json()["rulesets"].as_array().unwrap() {
        let id = ruleset["id"].as_str().unwrap();
        let read = |ending: &str| {
            std::fs::read(fixture(&format!("campaigns/{id}.{ending}")))
                .unwrap_or_else(|_| panic!("{id} has no kept campaign"))
        };
        let game = Game::from(import(&server, read("jsonl")).expect(201).json());
        let recorded: Value = serde_json::from_slice(&read("state.json")).unwrap();
        assert_eq!(server.read(&game, "moderator", &format!("/state?at={}", recorded["seq"])).json(), recorded, "{id}");
        assert_eq!(recorded["status"], "ended", "{id}");
        let disputes = server.read(&game, "observer", "/disputes?status=upheld").json();
        assert!(!disputes["disputes"].as_array().unwrap().is_empty(), "{id}");
    }
}
