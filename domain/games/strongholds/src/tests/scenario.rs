use super::*;

/// Elves, whose Grove yields, gives a bonus, has a limit, and both allows and creates their archers.
pub(super) fn add_elves(scenario: &mut Value) {
    let rules = &mut scenario["rules"];
    rules["units"]["wardens"] = json!({"race": "elf", "move": 3, "attack": 0, "defense": 0, "builds_all": true});
    rules["units"]["archers"] =
        json!({"race": "elf", "move": 2, "attack": 2, "defense": 0, "traits": ["bows"], "needs": ["grove"]});
    rules["buildings"]["grove"] = json!({
        "cost": 2, "yields": 2, "limit": 2,
        "bonuses": [{"roll": "attack", "per": 2, "max": 1, "units": {"traits": ["bows"]}}],
        "recruits": {"cost": 1, "units": {"kinds": ["archers"]}},
    });
    rules["armies"] = json!([
        {"race": "human", "tiles": {"stronghold": ["B5"], "farm": ["A5"]}},
        {"race": "dwarf", "tiles": {"stronghold": ["L5"], "farm": ["M5"]}},
        {"race": "elf", "tiles": {"stronghold": ["G1"], "farm": ["F1"], "wardens": ["H1", "I1", "E1"]}},
    ]);
}

#[test]
fn a_third_race_and_a_new_building_need_only_the_scenario() {
    const E: &str = "e";
    let mut game = TestGame::with(&[H, D, E], json!({}), add_elves);
    game.set_up();
    game.when(H, end());
    game.when(D, end());
    game.forbids("SH-27", E, recruit("spearmen", "G1"));
    game.forbids("SH-29", E, recruit("archers", "G1"));
    game.when(E, build("wardens-1", "grove"));
    game.when(E, build("wardens-2", "grove"));
    assert_eq!(game.refused(E, build("wardens-3", "grove")).code, "building_limit");
    game.when(E, recruit("archers", "H1"));
    assert_eq!(game.rp(E), 5 + 1 - 2 - 2 - 1);
    [E, H, D].into_iter().for_each(|seat| _ = game.when(seat, end()));
    assert_eq!(game.rp(E), 1 + 1 + 2 * 2);

    let fight = game.has(H, &["spearmen H2"]).dice([1, 2]).when(E, attack("archers-1", "spearmen-1"));
    assert_eq!(fight.all("rolled")[0]["modifiers"][1], json!({"name": "grove ×2 (SH-6)", "value": 1}));
    assert_eq!(fight.one("fought")["outcome"], "target_removed");
}

#[test]
fn every_fault_is_reported_with_its_place() {
    let changes = [
        ("/map/areas/G3/terrain", json!("swamp")),
        ("/tracks/rp", json!({"shared": true})),
        ("/rules/units/crusaders/needs/0", json!("chruch")),
        ("/rules/buildings/armory/bonuses/0/per", json!(0)),
        ("/rules/buildings/armory/needed_for/traits/0", json!("armour")),
        ("/rules/buildings/stronghold/limit", json!(2)),
        ("/rules/armies/0/tiles/farm/0", json!("Z9")),
        ("/rules/armies/0/tiles/farm/1", json!("A1")),
        ("/rules/armies/1/tiles/farm/0", json!("G5")),
        ("/rules/armies/1/tiles/miners/0", json!("B5")),
        ("/rules/armies/1/tiles/stronghold", json!(["L5", "K5", "K4"])),
        ("/rules/armies/0/race", json!("humans")),
    ];
    let refusal = TestGame::try_with(&[H, D], json!({}), |scenario| {
        changes.iter().for_each(|(at, value)| *scenario.pointer_mut(at).unwrap() = value.clone());
    });
    let faults = refusal.err().unwrap().faults.clone();
    for (changed, _) in &changes {
        let at = format!("/scenario{changed}");
        assert!(faults.iter().any(|fault| fault.pointer == at), "{at} is not in {faults:#?}");
    }
}

#[test]
fn sh_1_no_kind_is_both_a_unit_and_a_building() {
    let refusal = TestGame::try_with(&[H, D], json!({}), |scenario| {
        scenario["rules"]["buildings"]["knights"] = json!({"cost": 1});
    });
    assert_eq!(refusal.err().unwrap().pointer.as_deref(), Some("/scenario/rules/units/knights"));
}

#[test]
fn each_player_needs_an_army() {
    let refusal = TestGame::try_with(&[H, D], json!({}), |scenario| {
        scenario["rules"]["armies"].as_array_mut().unwrap().truncate(1);
    });
    assert_eq!(refusal.err().unwrap().pointer.as_deref(), Some("/scenario/rules/armies"));
}

#[test]
fn the_armies_start_with_at_most_two_thousand_tiles() {
    let with_tiles = |tiles: usize| {
        TestGame::try_with(&[H, D], json!({}), |scenario| {
            scenario["rules"]["armies"] = json!([
                {"race": "human", "tiles": {"stronghold": ["B5"]}},
                {"race": "dwarf", "tiles": {"stronghold": ["L5"]}},
                {"race": "human", "tiles": {"farm": vec!["G1"; tiles - 2]}},
            ]);
        })
    };
    assert_eq!(with_tiles(2000).err(), None);
    let refusal = with_tiles(2001).err().unwrap();
    assert_eq!(refusal.pointer.as_deref(), Some("/scenario/rules/armies"));
    assert!(refusal.detail.contains("at most 2000 tiles"), "{refusal}");
}

#[test]
fn the_players_take_the_armies_for_their_number_with_any_extra_resource_points() {
    let game = game_with(json!({}), |scenario| {
        scenario["rules"]["armies"] = json!([
            {"players": [3], "race": "dwarf", "tiles": {"stronghold": ["G1"]}},
            {"players": [2, 3], "race": "human", "tiles": {"stronghold": ["B5"]}},
            {"race": "dwarf", "extra_rp": 4, "tiles": {"stronghold": ["L5"]}},
        ]);
    });
    assert_eq!(["G1", "B5", "L5"].map(|hex| game.at(hex).len()), [0, 1, 1]);
    assert_eq!([game.rp(H), game.rp(D)], [5, 5 + 4]);
}
