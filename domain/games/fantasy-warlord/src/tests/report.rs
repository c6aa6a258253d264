//! Reports and the picture of the battlefield.

use ledger_engine::prelude::*;
use ledger_present::picture::{Picture, Subject};

use super::*;

fn lines(game: &TestGame, seat: &str) -> Vec<String> {
    let report =
        ledger_present::report::report(game.game.campaign(), &Reader::Seat(seat.into()), 0, None, game.game.history())
            .unwrap();
    report.position.into_iter().flat_map(|section| section.lines).collect()
}

#[test]
fn a_report_tells_its_reader_alone_what_he_has_sealed_and_can_spend() {
    let mut game = realm();
    game.troops("ann", "0307", "10 MI").standing("ann", json!({"bribe": 30})).income();
    game.when("ann", json!({"type": "buy", "item": "HC", "number": 4}));
    let secrets = [
        "Maintenance will cost $10, and you have $250 left to spend",
        "You have ordered 4 HC",
        "Your standing orders: bribe 30",
    ];
    for line in secrets.map(String::from) {
        assert!(lines(&game, "ann").contains(&line) && !lines(&game, "bo").contains(&line), "{line}");
    }
}

#[test]
fn a_battle_has_its_own_lines_and_picture() {
    let picture = |game: &TestGame| {
        let campaign = game.game.campaign();
        Picture::new(campaign, campaign, &Reader::Observer, game.game.history()).svg(Subject::Battle).ok()
    };
    assert_eq!(picture(&realm()), None);
    let mut game = field(&["4 KN 1109 east"], &["8 MI 1209 wall"]);
    assert!(lines(&game, "bo").contains(&"  ann’s unit 1 (4 KN) at 1109 facing east".into()));
    assert!(picture(&game).unwrap().contains("Battle at 0407, turn 1"));
    game.when("ann", json!({"type": "retreat"}));
    assert!(picture(&game).unwrap().contains("The last battle"));
}

#[test]
fn the_field_shows_where_each_side_deploys_and_the_position_marks_a_siege() {
    let mut game = realm();
    game.knows("ann", "siege_engines").troops("ann", "0301", "20 MI").troops("bo", "0301", "hero, 5 MI").summer();
    assert!(lines(&game, "bo").iter().any(|line| line.contains("a castle (besieged)")));
    game.standing("bo", json!({"battle": "manual"})).when("ann", done());
    game.when("bo", json!({"type": "sally", "castle": "0301"}));
    let campaign = game.game.campaign();
    let field = Picture::new(campaign, campaign, &Reader::Observer, game.game.history()).svg(Subject::Battle).unwrap();
    assert!(field.contains("attacker deploys here") && field.contains("defender deploys here"));
}
