//! Asking for entries by type, turn and place, in either order, and what their notes say of when they were played.

use serde_json::{Value, json};

use crate::dashboards::seqs;
use crate::stream::roll;
use crate::support::{Game, Server};

/// Each turn is one spring. Returns the entries that talk, march out, roll, begin turn 2, and march back.
pub fn two_turns(server: &Server) -> (Game, [u64; 5]) {
    let areas = json!({"acre": {"links": ["tyre"]}, "tyre": {"name": "Sûr"}, "jaffa": {}});
    let pieces = json!({"a1": {"kind": "jaffa", "owner": "ann", "at": "acre"}});
    let game = server.create(json!({"scenario": {"phases": ["spring"], "map": {"areas": areas}, "pieces": pieces}}));
    let march = |to| server.played(&game, "ann", json!({"type": "move", "piece": "a1", "to": to}));
    let next = || server.played(&game, "moderator", json!({"type": "next_phase"}));
    let seqs = [
        server.played(&game, "bo", json!({"type": "say", "text": "tyre"})),
        march("tyre"),
        roll(server, &game, "bo"),
        next(),
        march("acre"),
    ];
    (game, seqs)
}

#[test]
fn entries_are_found_by_types_turn_and_place() {
    let server = Server::start();
    let (game, [_, out, rolled, next, back]) = two_turns(&server);
    let placed = server.played(&game, "bo", json!({"type": "place", "piece": "b1", "kind": "jaffa", "at": "acre"}));
    for (query, found) in [
        ("event=moved,rolled", vec![out, rolled, back]),
        ("event=Rolled,+MOVED,&order=DESC", vec![back, rolled, out]),
        ("event=moved,rolled,placed&turn=2", vec![back, placed]),
        ("event=moved,phase_began&turn=1", vec![out, next]),
        ("turn=3", vec![]),
        ("place=tyre", vec![out, back]),
        ("place=sur", vec![out, back]),
        ("place=Acre&actor=BO", vec![placed]),
        ("place=jaffa", vec![]),
        ("actor=newcomer", vec![]),
        // Another game has this type.
        ("event=castle_taken", vec![]),
    ] {
        assert_eq!(seqs(&server, &game, "observer", query), found, "{query}");
    }
    for route in ["/entries", "/entries.csv", "/events.csv", "/stream"] {
        for (query, code, meant) in [
            ("event=moved,roled", "unknown_event", "rolled"),
            ("place=jafa", "unknown_area", "jaffa"),
            ("actor=anm", "unknown_player", "ann"),
        ] {
            let problem = server.read(&game, "bo", &format!("{route}?{query}")).problem(400, code);
            assert!(problem["detail"].as_str().unwrap().ends_with(&format!("did you mean `{meant}`?")), "{problem}");
        }
    }
    server.read(&game, "bo", "/stream?order=desc").problem(400, "invalid_parameter");
}

#[test]
fn pages_of_the_newest_first_hold_each_entry_once() {
    let (server, game) = Server::with_game();
    server.call("POST", &format!("{}/orders", game.path), game.token("ann"), &[], "roll d6\n".repeat(299)).expect(200);
    for (filter, first) in [("", 1), ("&event=rolled", 2)] {
        let (mut found, mut after) = (Vec::new(), Some(String::new()));
        while let Some(from) = after {
            let page = server.read(&game, "bo", &format!("/entries?order=desc&limit=140{filter}{from}")).json();
            found.extend(page["entries"].as_array().unwrap().iter().map(|entry| entry["seq"].as_u64().unwrap()));
            after = page["next"].as_u64().map(|next| format!("&after={next}"));
        }
        assert_eq!(found, (first..=300).rev().collect::<Vec<_>>());
    }
    assert_eq!(seqs(&server, &game, "bo", "order=desc&after=999&limit=1"), [300]);
    assert_eq!([0, 1].map(|after| seqs(&server, &game, "bo", &format!("order=desc&after={after}")).len()), [0, 0]);
}

#[test]
fn a_stand_in_keeps_the_turn_and_the_time_at_which_it_was_first_played() {
    let mut server = Server::start();
    let (game, [said, out, rolled, next, back]) = two_turns(&server);
    let entry = |server: &Server, seq: u64| server.read(&game, "bo", &format!("/entries/{seq}")).json();
    let when = |entry: &Value| json!(["turn", "phase", "played_at"].map(|field| &entry["notes"][field]));
    assert_eq!(when(&entry(&server, 1)), json!([0, null, entry(&server, 1)["at"]]));
    let first = [(next, 1), (back, 2)].map(|(seq, turn)| json!([turn, "spring", entry(&server, seq)["at"]]));
    assert_eq!([next, back].map(|seq| when(&entry(&server, seq))), first);

    let strike = |seq| server.played(&game, "moderator", json!({"type": "strike", "seq": seq, "reason": "A slip."}));
    // The second ruling plays the first one's stand-ins again.
    strike(rolled);
    let again = json!({"type": "move", "piece": "a1", "to": "tyre"});
    let ruling =
        server.played(&game, "moderator", json!({"type": "amend", "seq": out, "command": again, "reason": "So."}));
    for _ in 0..2 {
        let page = server.read(&game, "bo", &format!("/entries?after={ruling}")).json()["entries"].take();
        assert_eq!([when(&page[1]), when(&page[2])], first);
        assert_eq!(page[2], entry(&server, ruling + 3));
        assert!(page[2]["at"] != page[2]["notes"]["played_at"]);
        server.restart();
    }
    server.play(&game, "moderator", json!({"type": "rewind", "to": said, "reason": "Again."}));
    let seq = roll(&server, &game, "bo");
    assert_eq!(entry(&server, seq)["notes"]["turn"], 1);
}
