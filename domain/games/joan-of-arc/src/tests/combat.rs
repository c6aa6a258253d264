use super::*;

/// JA-X4.
pub(super) fn foix(game: TestGame) -> TestGame {
    let game = game.holds("england", "toulouse").holds("navarre", "foix").walled("foix", Walls::Castle);
    game.has("england", "y6 y4").has("navarre", "y3").turn_of("england")
}

/// JA-X3, with Burgundy's standing orders adding its 1 influence.
pub(super) fn x3(game: TestGame) -> TestGame {
    reims(game.ordering("burgundy", json!({"defend_influence": 1})))
}

pub(super) fn x3_attack() -> Value {
    attack("paris", "reims", "y5 y4", 2)
}

/// JA-G9, JA-G10, JA-G18: one message, and the log shows how each total came about.
#[test]
fn x3_france_takes_reims() {
    let mut game = x3(scene());
    let outcome = game.dice([3, 5]).when("france", x3_attack());
    assert_eq!(totals(&outcome), [(14, 12)]);
    let defence = outcome.all("rolled")[1];
    assert_eq!((&defence["player"], &defence["target"]), (&json!("burgundy"), &json!(14)));
    let parts =
        json!([{"name": "Y4", "value": 4}, {"name": "garrison", "value": 2}, {"name": "influence", "value": 1}]);
    assert_eq!(defence["modifiers"], parts);
    assert_eq!((game.owner("reims"), &*game.discards()), ("france", "y4 y4 y5"));
    assert_eq!(["france", "burgundy"].map(|seat| game.table().track(INFLUENCE, seat)), [4, 5]);
    assert_eq!(game.awaited(), ["france"]);
}

/// JA-G9.
#[test]
fn x4_a_tie_holds_a_mountain_castle() {
    let mut game = foix(scene());
    assert_eq!(totals(&game.dice([2, 4]).when("england", attack("toulouse", "foix", "y6 y4", 0))), [(12, 12)]);
    assert_eq!(game.owner("foix"), "navarre");
}

/// JA-7, under `split` and `single`.
#[test]
fn x5_both_cards_come_from_the_attack_hand() {
    let x5 = |game: TestGame| {
        let game = game.holds("france", "paris").holds("burgundy", "reims").has("burgundy", "y4");
        game.has("france", "y6").guards_with("france", "y5 y5").turn_of("france")
    };
    x5(scene()).forbids("JA-7", "france", attack("paris", "reims", "y6 y5", 0));
    let outcome = x5(scene_under("hands", "single")).dice([1, 1]).when("france", attack("paris", "reims", "Y6 Y5", 0));
    assert_eq!(totals(&outcome), [(12, 7)]);
}

/// JA-7.
#[test]
fn an_attack_plays_exactly_two_yellow_cards_that_are_held() {
    let mut game = reims(scene().has("france", "y3 engineer"));
    for cards in ["y5", "y5 engineer", "y5 y4 y3", "y5 y5", "y6 y4"] {
        game.forbids("JA-7", "france", attack("paris", "reims", cards, 0));
    }
}

/// JA-6, JA-G4, JA-G8.
#[test]
fn x6_war_has_no_limit_on_attacks_and_peace_allows_one() {
    let x6 = |stance| {
        let mut game = x3(scene().at(stance).holds("burgundy", "troyes").has("france", "y3 y3").has("burgundy", "y6"));
        game.dice([3, 5]).when("france", x3_attack());
        game
    };
    let onward = attack("reims", "troyes", "y3 y3", 0);
    assert_eq!(totals(&x6(Stance::War).dice([1, 1]).when("france", onward.clone())), [(7, 10)]);
    x6(Stance::Peace).forbids("JA-G4", "france", onward);
}

/// France, with six Y3 in Paris, has failed once against Reims. Burgundy also holds Rouen.
fn repulsed(game: TestGame) -> TestGame {
    let game = game.holds("france", "paris troyes").holds("burgundy", "reims rouen");
    let mut game = game.has("france", "y3 y3 y3 y3 y3 y3").has("burgundy", "y6 y6 y6").turn_of("france");
    game.dice([1, 6]).when("france", attack("paris", "reims", "y3 y3", 0));
    game
}

/// JA-6: during War a player may make unlimited attacks, for as long as he can play two yellow cards.
#[test]
fn ja_6_in_war_one_town_attacks_again_and_again_and_so_is_one_town_attacked() {
    let mut game = repulsed(scene());
    game.dice([1, 6]).when("france", attack("paris", "rouen", "y3 y3", 0));
    game.dice([6, 1]).when("france", attack("paris", "reims", "y3 y3", 0));
    assert_eq!([game.owner("rouen"), game.owner("reims")], ["burgundy", "france"]);
    game.forbids("JA-8", "france", attack("paris", "rouen", "y3 y3", 0));

    let mut game = repulsed(scene_under("attacks", "once_per_town"));
    assert_eq!(game.refused("france", attack("paris", "rouen", "y3 y3", 0)).code, "town_has_attacked");
    game.forbids("JA-G8", "france", attack("troyes", "reims", "y3 y3", 0));
}

#[test]
fn a_scenarios_limit_counts_each_attack_on_one_town() {
    let mut game = repulsed(scene_of(&SIX, json!({}), |scenario| scenario["rules"]["war"]["attacks"] = 2.into()));
    game.dice([1, 6]).when("france", attack("paris", "reims", "y3 y3", 0));
    game.forbids("JA-G4", "france", attack("paris", "reims", "y3 y3", 0));
}

/// JA-8.
#[test]
fn a_spent_attack_hand_ends_the_attacks_but_not_the_turn() {
    let game = scene().holds("foreign", "troyes").has("france", "y3").guards_with("france", "y6");
    let mut game = x3(game);
    game.dice([3, 5]).when("france", x3_attack());
    game.forbids("JA-8", "france", attack("reims", "troyes", "y3 y6", 0));
    assert_eq!(game.awaited(), ["france"]);
}

/// JA-9, and JA-10 under `immune` and `attackable`.
#[test]
fn x7_a_defender_without_yellow_cards() {
    let x7 = |game: TestGame| {
        game.holds("france", "paris dijon")
            .holds("burgundy", "reims troyes")
            .has("france", "y3 y3 y3 y3")
            .turn_of("france")
    };
    let on_reims = || attack("paris", "reims", "y3 y3", 0);
    x7(scene().has("burgundy", "engineer")).forbids("JA-10", "france", on_reims());

    let mut game = x7(scene().has("burgundy", "y3"));
    assert_eq!(totals(&game.dice([1, 4]).when("france", on_reims())), [(7, 9)]);
    assert_eq!(game.owner("reims"), "burgundy");
    game.forbids("JA-10", "france", attack("dijon", "troyes", "y3 y3", 0));
    assert!(game.view("observer")["game"]["this_turn"]["protected"].as_array().unwrap().contains(&json!("burgundy")));

    let mut game = x7(scene_under("no_yellow_defender", "attackable"));
    assert_eq!(totals(&game.dice([1, 4]).when("france", on_reims())), [(7, 6)]);
    assert_eq!(game.owner("reims"), "france");
    assert_eq!(game.view("observer")["game"]["this_turn"]["protected"], Value::Null);
}

/// JA-10.
#[test]
fn protection_follows_a_new_reading_and_a_moderators_override() {
    let mut game = reims(scene());
    game.when("moderator", json!({"type": "discard", "card": game.table().cards.hand("burgundy").cards[0]}));
    game.forbids("JA-10", "france", x3_attack());

    let game = scene_under("no_yellow_defender", "attackable").holds("france", "paris").holds("burgundy", "reims");
    let mut game = game.has("france", "y5 y4").turn_of("france");
    let ruling =
        json!({"type": "reinterpret", "option": "no_yellow_defender", "value": "immune", "reason": "As written."});
    game.when("moderator", ruling);
    game.forbids("JA-10", "france", x3_attack());
}

/// JA-9, JA-G8.
#[test]
fn a_defender_must_play_one_yellow_card_from_either_hand() {
    let mut game = reims(scene().guards_with("burgundy", "y6").ordering("burgundy", json!({"defend": "ask"})));
    game.when("france", x3_attack());
    let defend = |cards| json!({"type": "defend", "cards": ids(cards)});
    for cards in ["", "y4 y6", "y5"] {
        game.forbids("JA-9", "burgundy", defend(cards));
    }
    game.forbids("JA-14", "england", defend("y4"));
    game.forbids("JA-14", "burgundy", json!({"type": "commit", "cards": ["y4"]}));
    assert_eq!(totals(&game.dice([3, 5]).when("burgundy", defend("y4"))), [(14, 11)]);
}

/// JA-G8, JA-G13.
#[test]
fn an_attack_goes_by_road_or_between_ports_and_foreigners_fight_as_a_y4() {
    let game = scene().holds("france", "calais paris").holds("foreign", "bayonne lyon").has("france", "y3 y3");
    let mut game = game.turn_of("france");
    game.forbids("JA-G8", "france", attack("calais", "lyon", "y3 y3", 0));
    game.forbids("JA-G8", "france", attack("paris", "bayonne", "y3 y3", 0));
    game.forbids("JA-G8", "france", attack("bordeaux", "bayonne", "y3 y3", 0));
    assert_eq!(totals(&game.dice([3, 2]).when("france", attack("calais", "bayonne", "y3 y3", 0))), [(9, 8)]);
    assert_eq!(game.owner("bayonne"), "france");
}

#[test]
fn a_pile_loses_what_the_moderator_takes_while_it_is_sealed() {
    let mut game = reims(scene().ordering("burgundy", json!({"defend": "ask"})));
    game.when("france", x3_attack());
    game.when("moderator", json!({"type": "discard", "card": "y5"}));
    game.when("moderator", json!({"type": "adjust", "track": "influence", "player": "france", "by": -5}));
    assert_eq!(totals(&game.dice([3, 5]).when("moderator", time_out())), [(4 + 1 + 3, 11)]);
}

#[test]
fn a_moderator_can_hand_a_town_to_the_foreigners() {
    let mut game = reims(scene());
    let claim = json!({"type": "claim", "area": "reims", "owner": "foreign"});
    assert_eq!(game.game.send("france", claim.clone()).err().unwrap().code, "moderator_only");
    game.when("moderator", claim);
    assert_eq!(game.owner("reims"), "foreign");
}
