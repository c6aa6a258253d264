//! Held orders: routes, contacts, publishing, couriers, and rulings on them.

use ledger_present::orders::{Mode, language};
use ledger_testkit::{check_export, check_record};
use serde_json::{Value, json};

use crate::support::{Game, reader};

/// A road of seven places, `a` to `g`, with a wood off `c` that leads to `e`. Ann and Cy are the north, and Bo the south.
pub fn scenario(pieces: Value) -> Value {
    json!({
        "map": {"areas": {
            "a": {"links": "b"}, "b": {"links": "c"}, "c": {"links": ["d", "wood"]}, "d": {"links": "e"},
            "e": {"links": ["f", "wood"]}, "f": {"links": "g"}, "g": {"links": "lake"},
            "wood": {"terrain": "forest"}, "lake": {"terrain": "water"},
        }},
        "terrain": {"forest": {"cost": 2, "hides": true}, "water": {"impassable": true, "costs": {"boat": 1}}},
        "sides": {"north": {"name": "The North", "players": ["ann", "cy"], "commander": "ann"}, "south": {"players": "bo"}},
        "fog": {"reveals": "kind"},
        "phases": [{"id": "orders", "orders": "umpire"}],
        "pieces": pieces,
    })
}

pub fn piece(owner: &str, at: &str, moves: u32) -> Value {
    json!({"kind": "foot", "owner": owner, "at": at, "count": 1000, "attributes": {"move": moves}})
}

pub fn umpired(pieces: Value, change: impl FnOnce(&mut Value)) -> Game {
    let mut scenario = scenario(pieces);
    change(&mut scenario);
    Game::of(scenario, json!({}), 1)
}

/// Ann's guard and Bo's rebels, each with a place and an allowance.
pub fn duel(guard: (&str, u32), rebels: (&str, u32)) -> Game {
    umpired(json!({"guard": piece("ann", guard.0, guard.1), "rebels": piece("bo", rebels.0, rebels.1)}), |_| {})
}

impl Game {
    pub fn turn(&mut self) {
        self.write("moderator", "resolve\npublish");
    }

    pub fn place_of(&self, piece: &str) -> String {
        self.state("moderator")["pieces"][piece]["at"].as_str().unwrap_or("gone").into()
    }

    fn contacts(&self) -> Vec<Value> {
        let contacts = self.state("moderator")["game"]["private"]["moderator"]["resolution"]["contacts"].take();
        contacts.as_array().into_iter().flatten().map(|contact| contact["places"].clone()).collect()
    }

    #[track_caller]
    pub fn check(&self) {
        check_record(&self.0).and_then(|()| check_export(&self.0)).unwrap();
    }
}

#[test]
fn a_route_is_the_cheapest_and_takes_as_many_turns_as_it_needs() {
    let mut game = duel(("a", 2), ("g", 1));
    game.write("ann", "move guard to f");
    assert!(game.letter("ann", 2).contains("march to f by b, c, d and e. That takes 3 turns."));
    assert_eq!(game.place_of("guard"), "a");
    for place in ["c", "e", "f", "f"] {
        game.turn();
        assert_eq!(game.place_of("guard"), place);
    }
    assert_eq!(game.state("ann")["game"], json!({}));
    game.check();
}

#[test]
fn all_of_a_players_pieces_move_by_one_order_for_each_place() {
    let pieces = json!({"guard": piece("ann", "a", 1), "horse": piece("ann", "a", 1), "rebels": piece("bo", "g", 1)});
    let mut game = umpired(pieces, |_| {});
    game.write("ann", "move all to c");
    game.turn();
    assert_eq!([game.place_of("guard"), game.place_of("horse")], ["b", "b"]);
    game.write("ann", "move all in b to e via wood on contact attack");
    let orders = game.state("ann")["game"]["private"]["ann"]["orders"].take();
    assert_eq!([&orders["guard"]["on_contact"], &orders["horse"]["via"][0]], ["attack", "wood"]);
    for words in ["on contact retreat", "fall back on contact"] {
        game.write("ann", &format!("move guard to e {words}"));
        assert_eq!(game.state("ann")["game"]["private"]["ann"]["orders"]["guard"]["on_contact"], "withdraw");
    }
    game.write("ann", "halt guard");
    game.turn();
    let refusal = game.try_write("ann", "move all my pieces to e").unwrap_err();
    assert!(refusal.contains("your pieces are in b, c") && refusal.contains("`move all in b to e`"), "{refusal}");
    game.check();
}

#[test]
fn the_umpire_reads_once_what_allies_are_each_told() {
    let mut game = duel(("c", 1), ("d", 1));
    game.write("ann", "move guard to d");
    game.write("moderator", "resolve");
    let after = game.0.campaign().seq();
    game.write("moderator", "publish");
    for who in ["moderator", "ann", "cy"] {
        assert_eq!(game.letter(who, after).matches("guard met south").count(), 1, "{}", game.letter(who, after));
    }
}

#[test]
fn points_left_over_are_lost_but_one_step_is_always_allowed() {
    for (allowance, places) in [(2, ["c", "wood", "e"]), (1, ["c", "wood", "e"]), (3, ["wood", "e", "e"])] {
        let mut game = duel(("b", allowance), ("g", 1));
        game.write("ann", "move guard to e via wood");
        assert_eq!(places.map(|_| (game.turn(), game.place_of("guard")).1), places, "with {allowance}");
    }
}

#[test]
fn a_road_costs_the_same_in_any_terrain_and_only_some_kinds_cross_water() {
    let mut game = umpired(json!({"guard": piece("ann", "c", 2), "rebels": piece("bo", "g", 1)}), |scenario| {
        scenario["map"]["areas"]["c"]["roads"] = "wood".into();
        scenario["pieces"]["ferry"] = json!({"kind": "boat", "owner": "bo", "at": "g"});
    });
    game.write("ann", "move guard to e via wood");
    assert!(game.try_write("bo", "move rebels to lake").unwrap_err().contains("no way"));
    game.write("bo", "move ferry to lake");
    game.turn();
    assert_eq!([game.place_of("guard"), game.place_of("ferry")], ["e", "lake"]);
}

#[test]
fn a_group_keeps_the_pace_of_its_slowest_until_it_splits() {
    let mut game = umpired(json!({"guard": piece("ann", "a", 1), "horse": piece("ann", "a", 3)}), |_| {});
    game.write("ann", "move guard and horse to g");
    game.turn();
    assert_eq!([game.place_of("guard"), game.place_of("horse")], ["b", "b"]);
    game.write("ann", "move horse to g\nsplit guard count 400 as rear\nmove rear to a");
    game.turn();
    assert_eq!(["guard", "horse", "ann:rear"].map(|piece| game.place_of(piece)), ["c", "e", "a"]);
    assert!(game.try_write("ann", "merge rear into guard").unwrap_err().contains("different places"));
    game.write("moderator", "move rear to c");
    game.write("ann", "merge rear into guard");
    assert_eq!(game.state("ann")["pieces"]["guard"]["count"], 1000);
    game.check();
}

#[test]
fn enemies_halt_where_they_meet_or_would_pass_through_each_other() {
    let cases = [
        // At one pace, with one place between them, and with none.
        (("b", 4), ("f", 4), ["d", "d"], json!(["d"])),
        (("b", 4), ("e", 4), ["c", "d"], json!(["c", "d"])),
        // The faster finds the slower still at home.
        (("b", 4), ("e", 1), ["e", "e"], json!(["e"])),
    ];
    for (guard, rebels, ends, contact) in cases {
        let mut game = duel(guard, rebels);
        game.write("ann", "move guard to g");
        game.write("bo", "move rebels to a");
        game.write("moderator", "resolve");
        assert_eq!(
            ([game.place_of("guard"), game.place_of("rebels")], game.contacts()),
            (ends.map(String::from), vec![contact])
        );
        game.write("moderator", "publish");
        // Their routes stand, and still do not take them past each other.
        game.turn();
        assert_eq!([game.place_of("guard"), game.place_of("rebels")], ends);
    }
}

#[test]
fn one_that_follows_at_the_same_pace_never_catches_up_and_a_new_order_breaks_off() {
    let mut game = duel(("a", 2), ("b", 2));
    game.write("ann", "move guard to g");
    game.write("bo", "move rebels to d");
    game.turn();
    assert_eq!([game.place_of("guard"), game.place_of("rebels")], ["c", "d"]);
    game.turn();
    game.write("bo", "move rebels to f");
    game.turn();
    assert_eq!([game.place_of("guard"), game.place_of("rebels")], ["d", "f"]);
}

#[test]
fn a_piece_that_is_to_withdraw_steps_back_and_gives_up_its_route() {
    let mut game = duel(("a", 4), ("d", 1));
    game.write("ann", "move guard to hex g, withdraw on contact");
    game.turn();
    assert!(game.letter("ann", 3).contains("guard went as far as d, and fell back to c."));
    game.turn();
    assert_eq!(game.place_of("guard"), "c");
}

#[test]
fn a_dummy_stops_nobody_and_is_removed_when_it_is_met() {
    let mut game = umpired(json!({"guard": piece("ann", "a", 3), "rebels": piece("bo", "b", 1)}), |scenario| {
        scenario["pieces"]["rebels"]["attributes"]["dummy"] = true.into();
    });
    assert_eq!(game.state("ann")["sightings"]["s1"]["kind"], "foot");
    game.write("ann", "move guard to d");
    game.turn();
    assert_eq!([game.place_of("guard"), game.place_of("rebels")], ["d", "gone"]);
    assert_eq!(game.state("ann")["sightings"], json!({}));
    assert!(game.letter("ann", 3).contains("was only a dummy"));
}

#[test]
fn players_learn_nothing_until_the_turn_is_published_with_or_without_fog() {
    for fog in [json!({}), Value::Null] {
        let mut game =
            umpired(json!({"guard": piece("ann", "a", 2), "rebels": piece("bo", "c", 1)}), |it| it["fog"] = fog);
        let known = |game: &Game| {
            ["ann", "bo", "observer"].map(|who| [game.state(who)["pieces"].take(), game.state(who)["sightings"].take()])
        };
        let before = known(&game);
        game.write("ann", "move guard to c\ndone");
        game.write("moderator", "resolve\nmodify all in c by -5%\nmodify rebels by -500\nmove rebels to d");
        assert_eq!(known(&game), before);
        assert!(game.try_write("ann", "move guard to a").unwrap_err().contains("the umpire is working"));
        game.write("moderator", "note to south: Flee.\npublish: A **clash**.");
        assert_eq!(
            [&game.state("ann")["pieces"]["guard"]["count"], &game.state("bo")["pieces"]["rebels"]["count"]],
            [950, 450]
        );
        let [ann, bo] = ["ann", "bo"].map(|who| game.letter(who, 2));
        assert!(ann.contains("A **clash**.") && !ann.contains("Flee") && bo.contains("“Flee.”"), "{ann}{bo}");
        game.check();
    }
}

#[test]
fn an_order_is_its_writers_and_can_be_replaced_until_time_runs_out() {
    let mut game = umpired(json!({"guard": piece("ann", "a", 9), "scouts": piece("cy", "a", 9)}), |_| {});
    game.write("cy", "move scouts to wood\ndone\nmove scouts to b\nseal: Burn the mill.\ndone");
    assert!(!game.letter("ann", 2).contains("mill") && game.state("ann")["game"] == json!({}));
    assert!(game.letter("moderator", 2).contains("cy writes: Burn the mill."));
    assert!(game.try_write("cy", "move guard to b").unwrap_err().contains("is ann's"));
    assert!(game.try_write("cy", "place spy as foot at g").unwrap_err().contains("only the umpire"));
    game.write("ann", "move guard to g\nmove scouts to c");
    game.write("moderator", "time out\nrefuse guard because the bridge is down");
    assert!(game.try_write("ann", "move guard to b").unwrap_err().contains("time has run out"));
    game.turn();
    // The commander's order stands over the owner's.
    assert_eq!([game.place_of("guard"), game.place_of("scouts")], ["a", "c"]);
    assert!(game.letter("ann", 2).contains("“the bridge is down”"));
    assert!(game.letter("cy", 2).contains("The commander’s order for scouts stood"));
    game.check();
}

#[test]
fn with_no_umpire_the_last_done_resolves_and_publishes() {
    let mut game = umpired(json!({"guard": piece("ann", "a", 2), "rebels": piece("bo", "e", 1)}), |scenario| {
        scenario["phases"][0]["orders"] = "ledger".into();
    });
    game.write("ann", "move guard to c\ndone");
    game.write("cy", "done");
    game.write("bo", "move rebels to d\ndone");
    let state = game.state("bo");
    assert_eq!((&state["turn"], &state["sightings"]["s1"]["at"]), (&json!(2), &json!("c")));
    assert!(game.0.send("bo", json!({"type": "take_back"})).is_err());
    ["change rebels count 5000", "modify rebels by 5", "modify move of rebels by -1"]
        .iter()
        .for_each(|it| assert!(game.try_write("bo", it).is_err(), "{it}"));
    game.write("bo", "modify rebels by -5%");
    game.write("moderator", "time out");
    assert_eq!(game.state("bo")["turn"], 3);
    game.check();
}

#[test]
fn a_courier_arrives_by_distance_or_when_the_umpire_says() {
    let pieces =
        json!({"guard": piece("ann", "a", 1), "scouts": piece("cy", "f", 1), "rebels": piece("bo", "wood", 1)});
    let mut game = umpired(pieces, |it| it["couriers"] = json!({"speed": 2, "talk": "none"}));
    assert!(game.try_write("ann", "say to north: Hello").unwrap_err().contains("courier to PLAYER"));
    game.write(
        "ann",
        "courier to north: Five steps.\ncourier to cy: Captured.\ncourier to cy: Lost.\nsay to moderator: Hello",
    );
    game.write("moderator", "deliver ann-1-2 to bo\nintercept ann-1-3");
    let has = |game: &Game, who, words| game.letter(who, 2).contains(words);
    assert_eq!([(); 3].map(|()| (game.turn(), has(&game, "cy", "Five steps.")).1), [false, false, true]);
    assert!(has(&game, "bo", "Captured.") && !has(&game, "cy", "Captured.") && !has(&game, "cy", "Lost."));
    game.check();
}

#[test]
fn an_order_of_three_turns_ago_is_amended_and_the_preview_says_who_saw_what() {
    let mut game = duel(("a", 1), ("e", 1));
    game.write("ann", "move guard to d");
    let order = game.seq();
    (0..3).for_each(|_| game.turn());
    game.write("moderator", "modify guard by -10%\nroll 1d6");
    let face = game.entry(game.seq(), "moderator").events.last().unwrap().body()["faces"].take();
    let ruling =
        game.rule(json!({"type": "amend", "seq": order, "command": {"type": "move", "piece": "guard", "to": "b"}}));
    let sightings: Vec<_> = ruling.effects.unwrap().exposed.into_iter().flat_map(|it| it.sightings).collect();
    assert!(sightings.contains(&"south saw a force of The North (foot) at d on turn 3.".into()), "{sightings:?}");
    assert_eq!((game.place_of("guard"), game.state("bo")["sightings"].take()), ("b".into(), json!({})));
    assert_eq!([&game.state("ann")["pieces"]["guard"]["count"], &game.state("ann")["turn"]], [900, 4]);
    assert_eq!(game.entry(game.seq(), "bo").events.last().unwrap().body()["faces"], face);
    game.write("moderator", "end winners north");
    assert_eq!(game.state("observer")["winners"], json!(["ann", "cy"]));
    assert_eq!(game.state("observer")["pieces"]["rebels"]["at"], "e");
    game.check();
}

#[test]
fn a_story_that_holds_what_seems_a_private_note_is_refused() {
    let mut game = duel(("a", 1), ("e", 1));
    for story in [
        "publish:\nRain.\nPS for south only - flee.\nend",
        "publish:\nRain.\nFor Bo: flee.\nend",
        "publish to north: The south is at e.",
        "publish: Bo: flee.",
    ] {
        assert!(game.try_write("moderator", story).unwrap_err().contains("note to PLAYER"), "{story}");
    }
}

#[test]
fn words_that_change_an_order_or_carry_on_a_story_are_never_dropped_as_chat() {
    let game = duel(("a", 1), ("e", 1));
    let runs = |who: &str, text: &str| {
        let script = language(game.0.campaign(), &reader(who)).read(text, Mode::UnwrappedMail).unwrap();
        script.problems.is_empty() && script.orders.iter().all(|order| !order.is_held)
    };
    let qualified = [
        "Cancel the Guard's order.\ndone",
        "If south attacks,\nmove guard to c\ndone",
        "move guard to c\n\nOnly if the road is clear, though.\ndone",
        "move guard to c\n\nActually no, scratch that.\ndone",
        "move guard to c # only if Bo attacks\ndone",
        "say: guard stays at a",
    ];
    qualified.iter().for_each(|text| assert!(!runs("ann", text), "{text}"));
    assert!(runs("ann", "Hi Tom,\nIf you have time, ring me.\n\nmove guard to c\ndone\n\nCheers"));
    assert!(!runs("moderator", "publish: Rain.\n\nThe river rose all night."));
    assert!(runs("moderator", "modify guard by -1,200\npublish: Rain.\n\nCheers"));
}

#[test]
fn a_change_to_the_map_is_taken_back_by_a_ruling_and_routes_follow_it() {
    let mut game = duel(("b", 1), ("g", 1));
    game.write("ann", "move guard to e");
    let flood = json!({"type": "revise", "scenario": {"map": {"areas": {"d": {"terrain": "water"}}}}});
    let revision = game.play("moderator", flood).seq;
    (0..2).for_each(|_| game.turn());
    assert_eq!(game.place_of("guard"), "wood");
    game.check();
    game.rule(json!({"type": "strike", "seq": revision}));
    assert_eq!(game.place_of("guard"), "d");
    let stranding = json!({"type": "revise", "scenario": {"map": {"areas": {"d": null, "c": {"links": ["wood"]}}}}});
    assert!(game.refused("moderator", stranding, "invalid_scenario").detail.contains("`guard` stands at `d`"));
    game.check();
}
