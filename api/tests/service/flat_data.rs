//! `events.csv`. `openapi/dashboard/recipes.py` loads it in pandas and DuckDB.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::filters::two_turns;
use crate::support::{Game, Server};

/// These columns of each row, with `|` between.
fn table(server: &Server, game: &Game, who: &str, query: &str, columns: &[&str]) -> Vec<String> {
    let reply = server.read(game, who, &format!("/events.csv?{query}")).expect(200);
    assert!(reply.text().starts_with("campaign,seq,"));
    let rows = csv::Reader::from_reader(&reply.body[..]).into_deserialize::<BTreeMap<String, String>>();
    rows.map(Result::unwrap).map(|row| columns.iter().map(|it| &*row[*it]).collect::<Vec<_>>().join("|")).collect()
}

#[test]
fn each_event_has_a_row_and_a_secret_one_tells_nothing() {
    let (server, game) = Server::with_game();
    server.play(&game, "ann", json!({"type": "draw", "deck": "cards"}));
    for who in ["ann", "bo"] {
        let entries = server.read(&game, who, "/entries").json()["entries"].take();
        let events = entries.as_array().unwrap().iter().flat_map(|entry| {
            let events = entry["events"].as_array().unwrap().iter().zip(1..);
            events.map(|(event, number)| format!("{}|{number}|{}", entry["seq"], event["type"].as_str().unwrap()))
        });
        assert_eq!(table(&server, &game, who, "", &["seq", "event_number", "type"]), events.collect::<Vec<_>>());
    }
    let drew =
        table(&server, &game, "bo", "after=1", &["details"]).into_iter().find(|it| it.contains("count")).unwrap();
    assert_eq!(drew.parse::<Value>().unwrap(), json!({"count": 1, "deck": "cards", "player": "ann"}));
    assert_eq!(["ann", "bo"].map(|who| table(&server, &game, who, "event=dealt", &["cards"]).len()), [1, 0]);
}

#[test]
fn one_type_has_a_column_for_each_field_with_what_was_left_out_filled_in() {
    let (server, game) = Server::start().and_game(json!({"supplied_chance": true}));
    let command = json!({"type": "roll", "dice": "2d6-9", "label": "=siege()"});
    server
        .send(&game, "moderator", "/commands", json!({"command": command, "as": "ann", "supplied": [2, 3]}))
        .expect(201);
    let columns = ["actor", "for_seat", "dice", "faces", "total", "label", "target", "modifiers"];
    assert_eq!(table(&server, &game, "bo", "event=rolled", &columns), ["moderator|ann|2d6-9|[2,3]|-4|'=siege()||[]"]);

    server.play(&game, "ann", json!({"type": "place", "piece": "a1", "kind": "army", "at": "acre"}));
    server.play(&game, "ann", json!({"type": "place", "piece": "a2", "kind": "army", "at": "tyre", "count": 7}));
    let columns = ["piece", "at", "count", "secret"];
    assert_eq!(table(&server, &game, "bo", "event=placed", &columns), ["a1|acre|1|false", "a2|tyre|7|false"]);
    let both = table(&server, &game, "bo", "event=placed,rolled&order=desc", &["type", "count", "total"]);
    assert_eq!(both, ["placed|7|", "placed|1|", "rolled||-4"]);
    assert_eq!(table(&server, &game, "bo", "event=created", &["moderated"]), ["true"]);
}

#[test]
fn a_row_tells_its_turn_and_whether_it_stands() {
    let server = Server::start();
    let (game, [_, out, rolled, _, back]) = two_turns(&server);
    let ruling = server.played(&game, "moderator", json!({"type": "strike", "seq": rolled, "reason": "A slip."}));
    let columns = ["seq", "turn", "to", "in_effect", "voided_by", "replays"];
    let [first, void, stand_in] = [
        format!("{out}|1|tyre|true||"),
        format!("{back}|2|acre|false|{ruling}|"),
        format!("{}|2|acre|true||{back}", ruling + 2),
    ];
    assert_eq!(table(&server, &game, "bo", "event=moved", &columns), [&*first, &void, &stand_in]);
    assert_eq!(table(&server, &game, "bo", "event=moved&effective=true", &columns), [first, stand_in]);
    assert_eq!(
        table(&server, &game, "bo", "event=phase_began&effective=true", &["turn", "event_turn"]),
        ["1|1", "2|2"]
    );
}
