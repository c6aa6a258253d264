//! Setting up.

use super::*;

/// Blue, Green and Red, in that order.
fn rolled() -> TestGame {
    let mut game = TestGame::new(&SEATS);
    game.dice([5, 7, 5, 2, 6]).set_up();
    game.when("blue", position(1));
    game.when("green", position(2));
    game
}

fn position(place: u32) -> Value {
    json!({"type": "choose_position", "position": place})
}

fn kingdom(name: &str) -> Value {
    json!({"type": "choose_kingdom", "kingdom": name})
}

fn start(castle: &str, warlord: &str) -> Value {
    json!({"type": "place_start", "castle": castle, "warlord": warlord})
}

fn deploy(lists: &[(&str, &str)]) -> Value {
    json!({"type": "deploy", "units": levies(lists)})
}

fn with_kingdoms() -> TestGame {
    let mut game = rolled();
    for (seat, name) in [("blue", "A"), ("green", "B"), ("red", "C")] {
        game.when(seat, kingdom(name));
    }
    game
}

fn with_castles() -> TestGame {
    let mut game = with_kingdoms();
    for (seat, castle, warlord) in [("blue", "A1", "A2"), ("green", "B1", "B2"), ("red", "C1", "C2")] {
        game.when(seat, start(castle, warlord));
    }
    game
}

#[test]
fn we_x1_we_2_we_g4_the_highest_roll_picks_first_and_only_ties_roll_again() {
    let game = rolled();
    assert_eq!(game.table().order, ["blue", "green", "red"]);
    game.awaits("blue", "kingdoms");
}

#[test]
fn a_scenario_without_ask_positions_puts_the_highest_roll_first() {
    let mut game = TestGame::with(&SEATS, json!({}), |it| it["rules"]["start"]["ask_positions"] = false.into());
    game.dice([4, 8, 2]).set_up();
    assert_eq!(game.table().order, ["blue", "red", "green"]);
}

#[test]
fn a_player_who_names_a_kingdom_and_no_place_takes_the_first_that_is_free() {
    let mut game = TestGame::new(&SEATS);
    game.dice([4, 8, 2]).set_up();
    for (seat, name) in [("blue", "B"), ("red", "iberia"), ("green", "Britain")] {
        assert_eq!(game.awaited(), [seat]);
        game.when(seat, kingdom(name));
    }
    assert_eq!(game.table().order, ["blue", "red", "green"]);
    assert_eq!(game.view("red")["game"]["kingdoms"], json!({"blue": "Poland", "red": "Iberia", "green": "Britain"}));
}

#[test]
fn a_kingdom_and_a_fief_are_typed_by_name_or_by_letter() {
    let mut game = rolled();
    let orders = [
        ("choose kingdom Byzantium", kingdom("Byzantium")),
        ("choose kingdom A", kingdom("A")),
        ("prefer B, A, C", json!({"type": "prefer", "kingdoms": ["B", "A", "C"]})),
        ("place start castle Ireland warlord wessex", start("A1", "A2")),
    ];
    game.reads("blue", &orders);
    game.when("blue", kingdom("c"));
    assert_eq!(game.view("red")["game"]["kingdoms"], json!({"blue": "Byzantium"}));
}

/// WE-2: each player rolls a d8 and chooses an initiative card, the highest roller first.
#[test]
fn we_2_in_the_starter_the_highest_roller_chooses_a_place_first() {
    let mut game = TestGame::new(&SEATS);
    game.dice([8, 4, 2]).set_up();
    game.awaits("red", "positions");
    game.forbids("WE-6", "blue", position(1));
    game.when("red", json!({"type": "choose_position", "position": 3}));
    game.forbids("WE-2", "blue", json!({"type": "choose_position", "position": 3}));
    game.when("blue", json!({"type": "choose_position", "position": 2}));
    assert_eq!(game.table().order, ["green", "blue", "red"]);
}

#[test]
fn we_3_we_g2_each_picks_a_free_home_kingdom_in_initiative_order() {
    let mut game = rolled();
    game.forbids("WE-3", "blue", kingdom("M"));
    game.when("blue", kingdom("A"));
    game.forbids("WE-3", "green", kingdom("A"));
    game.awaits("green", "kingdoms");
}

#[test]
fn we_x1_we_4_the_castle_and_a_warlord_start_in_two_fiefs_of_the_kingdom() {
    let mut game = with_kingdoms();
    game.forbids("WE-4", "blue", start("A1", "A1"));
    game.forbids("WE-4", "blue", start("A1", "B2"));
    game.when("blue", start("A1", "A2"));
    assert_eq!((game.castle("A1"), game.owner("A1")), (Some(Castle::Finished), Some("blue")));
    game.has("blue", "A2", "1 Wl");
}

#[test]
fn we_x1_we_1_we_5_the_other_nineteen_units_are_divided_between_those_fiefs() {
    let mut game = with_castles();
    game.forbids("WE-5", "blue", deploy(&[("1 Sp", "A3")]));
    game.forbids("WE-5", "blue", json!({"type": "deploy", "units": [{"unit": "spearman", "count": 6}]}));
    game.forbids("WE-1", "blue", deploy(&[("13 Sp", "A2")]));
    game.forbids("WE-G2", "blue", deploy(&[("12 Sp, 2 Sw, 2 Ar, 2 Kn, 1 Wl", "A2")]));
    game.when("blue", deploy(&[("5 Sp, 1 Kn", "A2")]));
    game.has("blue", "A1", "7 Sp, 2 Sw, 2 Ar, 1 Kn, 1 Wl");
    game.has("blue", "A2", "5 Sp, 1 Kn, 1 Wl");
    assert_eq!((game.gold("blue"), game.hand("blue").len()), (0, 0));
}

#[test]
fn we_3_to_we_5_the_whole_set_up_may_be_filed_with_a_list_of_preferences() {
    let mut game = rolled();
    game.when("green", json!({"type": "prefer", "kingdoms": ["A", "C"]}));
    for order in [start("C1", "C3"), start("A1", "A2"), deploy(&[("5 Sp", "C3")]), deploy(&[("6 Sp", "A2")])] {
        game.when("green", order);
    }
    assert_eq!(game.view("blue")["game"]["private"], Value::Null);
    game.forbids("WE-3", "red", json!({"type": "prefer", "kingdoms": ["M"]}));
    for (seat, name) in [("blue", "A"), ("red", "B")] {
        game.awaits(seat, "kingdoms");
        for order in [kingdom(name), start(&format!("{name}1"), &format!("{name}2")), deploy(&[])] {
            game.when(seat, order);
        }
    }
    game.has("green", "C3", "5 Sp, 1 Wl");
    game.awaits("blue", "attacks");
    assert!(!game.report("green").contains("cannot be carried out"));
}

#[test]
fn a_player_who_is_to_choose_is_told_what_each_kingdom_holds_and_borders() {
    let told = "Britain, worth 8 gold a round if you conquer it all: Ireland (forest), Wessex (farmland), Mercia (plains), Scotland (mountain), Kent (plains). It borders Francia, Iberia and Poland.";
    assert!(rolled().report("blue").contains(told));
}

#[test]
fn a_late_player_gets_the_first_free_kingdom_with_the_army_in_its_first_fief() {
    let mut game = rolled();
    game.idles_until_round(1);
    game.has("green", "B1", "12 Sp, 2 Sw, 2 Ar, 2 Kn, 1 Wl");
    game.has("green", "B2", "1 Wl");
    game.awaits("blue", "attacks");
}
