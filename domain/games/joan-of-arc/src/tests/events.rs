use super::*;
use crate::{EVENT_DECK, PRESTIGE};

/// At war, with only these tiles.
fn with_tiles(options: Value, tiles: &[(&str, u32)]) -> TestGame {
    scene_of(&SIX, options, |scenario| {
        let cards = scenario["decks"]["events"]["cards"].as_array_mut().unwrap();
        cards.retain_mut(|card| {
            let copies = tiles.iter().find(|(id, _)| card["id"] == *id).map(|(_, copies)| *copies);
            card["copies"] = json!(copies);
            copies.is_some()
        });
    })
}

fn one_tile(tile: &str) -> TestGame {
    with_tiles(json!({}), &[(tile, 1)])
}

/// JA-2, JA-28, JA-30, JA-31, JA-G13, JA-G17.
#[test]
fn x13_paris_rises_and_rouen_becomes_foreign() {
    let x13 = |die| {
        let game = one_tile("insurrection").holds("england", "bordeaux calais").holds("france", "paris");
        let mut game = game.walled("paris", Walls::Castle);
        game.cards(["insurrection"]).dice([3, die, 2]).play_from(Phase::Events);
        game
    };
    let game = x13(5);
    assert_eq!([game.owner("paris"), game.owner("rouen")], ["nobody", "foreign"]);
    assert_eq!(game.table().pieces["castle-1"].at, "paris");
    assert_eq!(
        game.view("observer")["decks"]["events"],
        json!({"remaining": 0, "discards": [], "removed": ["insurrection"]})
    );
    assert_eq!(x13(4).owner("paris"), "france");
}

/// JA-29, and JA-G17: a mountain is no help, and with no town held nothing rises.
#[test]
fn an_event_occurs_once_for_each_of_its_tiles() {
    let mut game = with_tiles(json!({}), &[("insurrection", 2)]).holds("navarre", "foix pau");
    game.cards(["insurrection"]).dice([1, 3]).cards(["insurrection"]).dice([3, 1]).play_from(Phase::Events);
    assert_eq!([game.owner("foix"), game.owner("pau")], ["nobody"; 2]);
    let mut game = one_tile("insurrection");
    game.cards(["insurrection"]).dice([1]).play_from(Phase::Events);
    assert_eq!(game.awaited(), ["navarre"]);
}

/// JA-28.
#[test]
fn recycled_tiles_come_round_again() {
    let mut game = with_tiles(json!({"event_tiles": "recycled"}), &[("truce", 1)]);
    game.cards(["truce", "truce"]).dice([1]).play_from(Phase::Events);
    assert_eq!(game.view("observer")["game"]["this_turn"]["tiles_played"], 2);
    assert_eq!(game.table().cards.deck(EVENT_DECK).unwrap().discards, ["truce"]);
}

/// JA-2, JA-25, JA-G13.
#[test]
fn intervention_takes_any_town_but_a_closed_one() {
    let intervene = |town_die| {
        let game = scene_of(&FOUR[..3], json!({}), |_| {}).at(Stance::Peace);
        let mut game = game.holds("france", "lyon");
        game.cards(["truce"]).dice([town_die]).play_from(Phase::Events);
        game
    };
    assert_eq!(intervene(4).owner("lyon"), "foreign");
    assert_eq!(intervene(6).owner("brest"), "closed");
}

/// JA-G17.
#[test]
fn a_truce_makes_the_next_turn_peace_without_a_vote() {
    let mut game = one_tile("truce");
    game.cards(["truce"]).dice([1]).play_from(Phase::Events);
    game.any_chance().play_from(Phase::Scoring);
    let seen = game.view("observer");
    assert_eq!((&seen["phase"], &seen["game"]["this_turn"]["stance"]), (&json!("purchases"), &json!("peace")));
    assert_eq!((&seen["players"]["france"]["hand_size"], &seen["game"]["truce"]), (&json!(4), &json!(false)));
}

fn x14() -> TestGame {
    let game = one_tile("big-battle").with_track("france", PRESTIGE, 5).with_track("england", PRESTIGE, 4);
    let game = game.has("france", "y5 engineer").has("england", "y6").has("navarre", "y3");
    let game = game.ordering("france", json!({"commit": "ask"})).ordering("england", json!({"commit_influence": 1}));
    let mut game = game.ordering("burgundy", json!({"ally": "ask"}));
    game.cards(["big-battle"]).play_from(Phase::Events);
    let commit = |cards, influence| json!({"type": "commit", "cards": ids(cards), "influence": influence});
    game.forbids("JA-11", "france", commit("y5", 4));
    game.forbids("JA-G17", "france", commit("y5 engineer", 0));
    game.when("france", commit("y5", 3));
    game.forbids("JA-12", "burgundy", json!({"type": "ally", "side": "defence", "influence": 4}));
    game
}

/// JA-13, JA-G17.
#[test]
fn x14_a_big_battle_is_fought_for_prestige() {
    for (dice, result, prestige) in [([4, 2], (12, 11), [6, 4]), ([4, 3], (12, 12), [5, 4]), ([4, 4], (12, 13), [5, 5])]
    {
        let mut game = x14();
        let outcome =
            game.dice(dice).dice([1]).when("burgundy", json!({"type": "ally", "side": "defence", "influence": 2}));
        assert_eq!(totals(&outcome), [result]);
        assert_eq!(["france", "england"].map(|seat| game.table().track(PRESTIGE, seat)), prestige);
        assert_eq!(outcome.one("claimed")["owner"], "foreign");
    }
}

#[test]
fn a_battles_totals_are_told_in_the_order_of_its_sides() {
    let game = one_tile("big-battle").with_track("france", PRESTIGE, 5).with_track("england", PRESTIGE, 4);
    let mut game = game.has("france", "y3").has("england", "y6");
    game.cards(["big-battle"]).dice([2, 1, 1]).play_from(Phase::Events);
    let told = game.told("navarre").join(" ");
    assert!(told.contains("france fought england, 5 to 7. england won"), "{told}");
}

/// JA-13, JA-G17: Brittany has the most ports but no yellow card, and England comes before Flanders.
#[test]
fn a_naval_engagement_is_between_those_with_most_ports() {
    let game = one_tile("naval-engagement").holds("brittany", "brest nantes cherbourg").holds("flanders", "bruges");
    let game = game.holds("england", "calais").holds("burgundy", "rouen bayonne");
    let game = ["france", "england", "burgundy", "flanders"].iter().fold(game, |game, seat| game.has(seat, "y4"));
    let mut game = game.ordering("england", json!({"commit": "ask"}));
    game.cards(["naval-engagement"]).play_from(Phase::Events);
    let combat = &game.view("observer")["game"]["combat"];
    assert_eq!((&combat["attacker"], &combat["defender"]), (&json!("burgundy"), &json!("england")));
    game.forbids("JA-11", "england", json!({"type": "commit", "cards": ["y4"], "influence": 4}));
    game.dice([2, 1, 1]).when("moderator", time_out());
    assert_eq!(game.table().track(PRESTIGE, "burgundy"), 1);
}

/// JA-G17.
#[test]
fn a_battle_needs_two_who_can_fight() {
    let mut game = one_tile("naval-engagement").holds("england", "calais").has("england", "y4").has("france", "y4");
    game.cards(["naval-engagement"]).dice([1]).play_from(Phase::Events);
    assert_eq!((&*game.discards(), game.awaited()), ("", vec!["navarre"]));
}

#[test]
fn a_smaller_game_may_have_its_own_table_of_interventions() {
    let own_table =
        |scenario: &mut Value| scenario["rules"]["smaller_games"][2]["intervention"] = json!(["foix", "tours"]);
    let mut game = scene_of(&FOUR[..3], json!({}), own_table).at(Stance::Peace);
    game.cards(["truce"]).dice([2]).play_from(Phase::Events);
    assert_eq!(game.owner("tours"), "foreign");
}
