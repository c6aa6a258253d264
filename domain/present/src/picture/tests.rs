use std::collections::BTreeSet;

use ledger_domain::CATALOGUE;
use ledger_engine::decide::NewCampaign;
use ledger_engine::record::Reader;
use ledger_engine::ruleset::{Battlefield, FieldUnit};
use ledger_engine::table::Hex;
use ledger_testkit::{MemoryCampaign, Simulation};
use serde_json::{Value, json};

use super::layout::{CARD_WIDTH, sites};
use super::palette::Palette;
use super::scene::Scene;
use super::{Picture, Subject, drawing};

fn table(scenario: Value) -> MemoryCampaign {
    MemoryCampaign::create(
        &CATALOGUE,
        &NewCampaign { scenario, ..NewCampaign::new("<b>&", "open-table", &["ann", "bo"]) },
        1,
    )
    .unwrap()
}

fn picture(game: &MemoryCampaign, reader: &str) -> String {
    Picture::new(game.campaign(), game.campaign(), &Reader::Seat(reader.into()), game.history())
        .svg(Subject::Map)
        .unwrap()
}

/// The text and the tooltips of a picture, which must be sound XML.
#[track_caller]
fn words(svg: &str) -> Vec<String> {
    assert!(!svg.contains("NaN") && !svg.contains("inf\""));
    let document = roxmltree::Document::parse(svg).unwrap();
    document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text().map(String::from)).collect()
}

fn scene(game: &MemoryCampaign) -> Scene {
    Scene::of_table(game.campaign(), &game.campaign().table_for(&Reader::Moderator), &Reader::Moderator, Vec::new())
}

#[test]
fn every_game_has_a_picture_of_each_area() {
    for book in CATALOGUE.iter() {
        let game = Simulation::new(&CATALOGUE, &book.about.id, *book.about.players.start(), 1).begin().unwrap();
        let words = words(&picture(&game, "red"));
        for (id, area) in game.campaign().setting().map.areas() {
            let name = area.name.as_deref().unwrap_or(id);
            assert!(words.iter().any(|text| text.starts_with(name)), "{}: {id}", book.about.id);
        }
    }
}

#[test]
fn a_crowded_hex_shows_one_army_and_a_city_no_id() {
    let mut game = Simulation::new(&CATALOGUE, "fantasy-warlord", 2, 1).begin().unwrap();
    for seat in ["red", "blue"] {
        game.send(seat, json!({"type": "enter"})).unwrap();
    }
    let (campaign, mut scene) = (game.campaign(), scene(&game));
    let survey = campaign.setup().rulebook.rules.survey(campaign.unfiltered_game(), &campaign.names());
    scene.simplify(&campaign.setting().map, &survey);
    let stacks: BTreeSet<_> =
        scene.places["0307"].stacks.iter().map(|it| (&*it.kind, it.count, it.is_unnamed)).collect();
    // The starter's force is 10 LI, 20 MI, 10 BW, 5 HI, 5 LC and 4 HC.
    assert_eq!(stacks, [("army", 54, true), ("castle", 1, true), ("city", 2, true), ("hero", 1, false)].into());
}

#[test]
fn users_text_stays_text() {
    let attributes = json!({"motto": "a\u{1}\u{ffff}]]>"});
    let game = table(json!({"pieces": {"\"x\"": {"kind": "<script>", "at": "</svg>", "attributes": attributes}}}));
    let words = words(&picture(&game, "ann"));
    assert!(["<b>&", "<script>", "</svg>", "\"x\""].iter().all(|text| words.contains(&text.to_string())), "{words:?}");
}

#[test]
fn a_secret_piece_and_its_moves_change_nothing_for_others() {
    let [here, there] = ["cave", "wood"].map(|hideout| {
        let mut game = table(json!({}));
        game.send("ann", json!({"type": "place", "piece": "x", "kind": hideout, "at": "camp", "secret": true}))
            .unwrap();
        game.send("ann", json!({"type": "move", "piece": "x", "to": hideout})).unwrap();
        game
    });
    assert_eq!(picture(&here, "bo"), picture(&there, "bo"));
    assert!(words(&picture(&here, "ann")).contains(&"ann: 1 cave (ann:x; hidden)".to_owned()));
}

#[test]
fn an_unfinished_castle_has_a_tag_that_the_key_explains() {
    let castle = json!({"kind": "castle", "at": "york", "attributes": {"unfinished": true, "besieged": false}});
    let mut game = table(json!({"pieces": {"keep": castle}}));
    let counts = |game: &MemoryCampaign| {
        let words = words(&picture(game, "bo"));
        ["U", "unfinished", "besieged"].map(|text| words.iter().filter(|word| *word == text).count())
    };
    // The tag is on the counter and in the key.
    assert_eq!(counts(&game), [2, 1, 0]);
    game.send("moderator", json!({"type": "change", "piece": "keep", "attributes": {"unfinished": null}})).unwrap();
    assert_eq!(counts(&game), [0, 0, 0]);
}

#[test]
fn a_move_is_drawn_until_it_is_struck() {
    let mut game = table(json!({"pieces": {"a1": {"kind": "army", "at": "paris", "owner": "ann"}}}));
    let has_arrow = |game: &MemoryCampaign| picture(game, "bo").contains("a recent move");
    game.send("ann", json!({"type": "move", "piece": "a1", "to": "reims"})).unwrap();
    assert!(has_arrow(&game));
    game.send("moderator", json!({"type": "strike", "seq": 2, "reason": "Too far"})).unwrap();
    assert!(!has_arrow(&game));
}

#[test]
fn areas_get_room_with_coordinates_that_are_missing_partial_or_the_same() {
    let ring = |place: fn(usize) -> Option<i32>| -> Value {
        let area =
            |index: usize| json!({"links": [format!("p{}", (index + 1) % 12)], "x": place(index), "y": place(index)});
        (0..12).map(|index| (format!("p{index}"), area(index))).collect()
    };
    for areas in [ring(|_| None), ring(|index| (index % 3 == 0).then_some(index as i32)), ring(|_| Some(7))] {
        let game = table(json!({"map": {"areas": areas}}));
        let scene = scene(&game);
        let sites: Vec<_> = sites(&scene, &game.campaign().setting().map).into_values().collect();
        for (index, one) in sites.iter().enumerate() {
            let gaps = sites[..index].iter().map(|other| one.centre - other.centre);
            assert!(
                gaps.into_iter().all(|gap| gap.0.abs() >= CARD_WIDTH || gap.1.abs() >= 2.0 * one.reach.1),
                "{areas}"
            );
        }
    }
}

#[test]
fn sixty_four_owners_differ_in_more_than_colour() {
    let seats: Vec<String> = (0..64).map(|number| format!("p{number}")).collect();
    let new = NewCampaign::new("Many", "open-table", &seats.iter().map(String::as_str).collect::<Vec<_>>());
    let scene = scene(&MemoryCampaign::create(&CATALOGUE, &new, 1).unwrap());
    let palette = Palette::of(&scene);
    let liveries =
        scene.sides.iter().map(|side| palette.livery(Some(&side.id))).map(|livery| (livery.colour, livery.shape));
    assert_eq!(liveries.collect::<BTreeSet<_>>().len(), 64);
    assert_eq!(palette.initials.values().collect::<BTreeSet<_>>().len(), 64);
}

#[test]
fn a_battlefield_shows_each_unit_with_its_name_and_facing() {
    let game = table(json!({"map": {"hexes": {"columns": 3, "rows": 3}}}));
    let (grid, at) = (game.campaign().setting().map.grid().unwrap().clone(), Hex { column: 2, row: 2 });
    let unit = FieldUnit { name: "A1".into(), owner: "orcs".into(), kind: "HI".into(), count: 4, at, facing: Some(90) };
    let field = Battlefield {
        title: "The ford".into(),
        is_over: false,
        grid,
        terrain: vec![(at, "woods".into())],
        units: vec![unit],
    };
    let (scene, map) = Scene::of_battle(game.campaign(), field, None);
    let svg = drawing::svg(&scene, &map);
    assert!(
        svg.contains("rotate(90)")
            && ["A1", "0202, woods", "orcs: 4 HI (A1)"].iter().all(|text| words(&svg).contains(&text.to_string()))
    );
}

#[test]
fn a_closed_town_says_so_and_a_long_region_is_whole() {
    let game = Simulation::new(&CATALOGUE, "joan-of-arc", 3, 1).begin().unwrap();
    let words = words(&picture(&game, "red"));
    for text in ["closed · Flanders", "port · Haute Normandie"] {
        assert!(words.iter().any(|word| word == text), "{text}");
    }
}
