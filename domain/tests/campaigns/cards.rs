//! The cards of a card-driven game.

use std::collections::BTreeSet;

use ledger_engine::prelude::*;
use ledger_testkit::{check_export, check_record};
use serde_json::{Value, json};

use crate::random::{self, one_of, seeds};
use crate::support::{Game, SEATS, event, request};

const EARLY: [&str; 8] = ["ambush", "bribe", "comet", "drought", "envoy", "flood", "gale", "heresy"];
const LATE: [&str; 3] = ["siege", "treaty", "uprising"];
const RESERVE: [&str; 2] = ["volunteers", "winter"];

pub fn table(seed: u64) -> Game {
    let decks = json!({
        "early": {"cards": EARLY, "hand_size": 3},
        "late": {"cards": LATE},
        "reserve": {"cards": RESERVE, "owner": "ann"},
    });
    Game::of(json!({"decks": decks}), json!({}), seed)
}

/// Each of these has searched the deck for the card.
pub fn holding(seed: u64, hands: &[(&str, &str)]) -> Game {
    let mut game = table(seed);
    hands.iter().for_each(|(who, card)| game.write(who, &format!("search early for {card}")));
    game
}

fn hand(game: &Game, who: &str) -> Value {
    game.state(who)["players"][who]["hand"].clone()
}

#[test]
fn hands_are_filled_up_to_a_number_and_never_past_the_hand_size() {
    let mut game = holding(1, &[("ann", "comet")]);
    game.write("ann", "draw up to 2 from early");
    let sizes = |game: &Game| SEATS.map(|seat| game.game()["players"][seat]["hand_size"].as_u64().unwrap());
    assert_eq!(sizes(&game), [2, 0, 0]);
    game.refused("ann", json!({"type": "draw", "deck": "early", "count": 2}), "hand_full");
    game.write("bo", "deal 2 from early");
    assert_eq!(sizes(&game), [3, 2, 2]);
}

#[test]
fn face_down_cards_turn_up_together_or_when_their_owner_says() {
    let mut game = holding(1, &[("ann", "comet"), ("ann", "gale"), ("bo", "flood"), ("cy", "envoy")]);
    game.write("ann", "play comet face down\nplay gale face down keep");
    game.write("bo", "play flood face down");
    assert_eq!(game.state("cy")["players"]["ann"]["face_down"], json!([null, null]));
    game.write("cy", "play envoy face down");
    let seen = game.state("observer");
    assert_eq!(
        SEATS.map(|seat| &seen["players"][seat]["face_up"]),
        [&json!(["comet"]), &json!(["flood"]), &json!(["envoy"])]
    );
    game.write("ann", "turn up gale\nplay comet for event\nplay gale remove");
    let early = &game.state("bo")["decks"]["early"];
    assert_eq!((&early["discards"], &early["removed"]), (&json!(["comet"]), &json!(["gale"])));
}

#[test]
fn a_returned_card_is_drawn_from_where_it_was_put() {
    let mut seen = [const { BTreeSet::new() }; 4];
    for (seed, index) in (0..60).flat_map(|seed| (0..4).map(move |index| (seed, index))) {
        let mut game = holding(seed, &[("ann", "comet")]);
        let place = ["top of ", "bottom of ", "lower half of ", ""][index];
        game.write("ann", &format!("return comet to {place}early"));
        let drawn = game.play("moderator", json!({"type": "draw", "deck": "early", "count": 8}));
        seen[index].extend(event(&drawn, "dealt")["cards"].as_array().unwrap().iter().position(|it| it == "comet"));
    }
    assert_eq!(seen, [(0..1).collect(), (7..8).collect(), (4..8).collect(), (0..8).collect()]);
}

#[test]
fn an_eras_cards_join_the_deck_and_come_back_to_it() {
    let mut game = table(1);
    game.write("bo", "shuffle late into early\nsearch early for siege\ndiscard at random");
    let decks = &game.state("cy")["decks"];
    assert_eq!([&decks["early"]["remaining"], &decks["late"]["remaining"]], [10, 0]);
    assert_eq!((&decks["early"]["discards"], hand(&game, "bo")), (&json!(["siege"]), json!([])));
}

#[test]
fn a_refusal_names_the_card_or_deck_and_is_the_same_wherever_the_card_is() {
    for command in
        [json!({"type": "play", "card": "comet", "face_down": true}), json!({"type": "return", "card": "comet"})]
    {
        let [held, in_deck] =
            ["comet", "gale"].map(|card| holding(1, &[("ann", card)]).refused("bo", command.clone(), "card_not_held"));
        assert!(held == in_deck && held.detail.contains("comet"), "{held} {in_deck}");
    }
    for command in ["draw", "search", "deal", "peek", "reshuffle"] {
        let refusal = table(1).refused("bo", json!({"type": command, "deck": "reserve"}), "not_yours");
        assert!(refusal.detail.contains("`reserve`"), "{refusal}");
    }
    table(1).refused("bo", json!({"type": "shuffle", "deck": "reserve", "into": "early"}), "not_yours");
}

#[test]
fn only_its_maker_shows_a_secret_roll() {
    let mut game = table(1);
    let rolled = game.play("ann", json!({"type": "roll", "dice": "1d1000000", "secret": true}));
    let total = event(&rolled, "rolled")["total"].to_string();
    assert!(
        game.try_write("bo", &format!("show roll {}", rolled.seq)).is_err() && !game.letter("bo", 0).contains(&total)
    );
    game.write("ann", &format!("show roll {}", rolled.seq));
    assert!(game.letter("bo", rolled.seq).contains(&total));
}

fn card_command(game: &Game, rng: &mut BotRng) -> (&'static str, Value) {
    let (who, other) = (one_of(rng, &SEATS), one_of(rng, &SEATS));
    let (state, deck) = (game.state(who), one_of(rng, &["early", "early", "late", "reserve"]));
    let (own, piles) = (&state["players"][who], &state["decks"][deck]);
    let near = [&own["hand"], &own["face_up"], &own["face_down"], &piles["discards"]];
    let near: Vec<&Value> = near.into_iter().filter_map(Value::as_array).flatten().collect();
    let card = rng.among(&near).map_or(json!("comet"), |it| (*it).clone());
    let commands = [
        json!({"type": one_of(rng, &["draw", "deal"]), "deck": deck}),
        json!({"type": one_of(rng, &["draw", "deal"]), "deck": deck, "up_to": 2}),
        json!({"type": "play", "card": card, "face_down": true, "keep": rng.one_in(3)}),
        json!({"type": "play", "card": card, "remove": rng.one_in(4)}),
        json!({"type": one_of(rng, &["turn_up", "discard", "retrieve"]), "card": card}),
        json!({"type": "return", "card": card, "place": one_of(rng, &["top", "bottom", "lower", "shuffled"])}),
        json!({"type": "return", "card": card, "place": one_of(rng, &["top", "bottom", "lower"])}),
        json!({"type": "search", "deck": deck, "card": one_of(rng, &EARLY)}),
        json!({"type": "shuffle", "deck": one_of(rng, &["late", "reserve"]), "into": deck}),
        json!({"type": one_of(rng, &["discard_at_random", "take"]), "from": other}),
        json!({"type": one_of(rng, &["peek", "reshuffle"]), "deck": deck}),
        json!({"type": "give", "card": card, "to": other}),
        json!({"type": "conditional", "played": one_of(rng, &EARLY), "then": {"type": "play", "card": card}}),
    ];
    (who, rng.among(&commands).unwrap().clone())
}

/// Wherever they lie. Each public count is checked against the cards that it counts.
fn every_card(game: &Game) -> Vec<String> {
    let (table, mut all) = (game.0.campaign().table_for(&Reader::Moderator), Vec::new());
    for deck in table.cards.decks().values() {
        assert_eq!(deck.contents().len(), deck.remaining as usize);
        all.extend([deck.contents(), deck.discards.clone(), deck.removed.clone()].concat());
    }
    for hand in SEATS.map(|seat| table.cards.hand(seat)) {
        assert_eq!(hand.cards.len(), hand.size as usize);
        all.extend(hand.cards.iter().chain(&hand.face_up).cloned());
        all.extend(hand.face_down.iter().map(|it| it.card.clone().unwrap()));
    }
    all.sort();
    all.iter().map(ToString::to_string).collect()
}

#[test]
fn no_card_is_ever_lost_or_doubled_whatever_is_played_or_ruled() {
    let (all, mut accepted) = ([&EARLY[..], &LATE, &RESERVE].concat(), BTreeSet::new());
    for seed in seeds() {
        let (mut game, mut rng) = (table(seed), BotRng::new(seed));
        for _ in 0..150 {
            let (mut who, mut command) = card_command(&game, &mut rng);
            if rng.one_in(6) {
                let mut remedy = random::remedy(&game, &mut rng);
                remedy.get_mut("command").into_iter().for_each(|amended| *amended = command.clone());
                (who, command) = ("moderator", remedy);
            }
            if game.0.submit(&request(who, command.clone())).is_ok() {
                accepted.insert(command["type"].to_string());
                assert_eq!(every_card(&game), all, "seed {seed}, entry {}", game.seq());
            }
        }
        assert_eq!((check_record(&game.0), check_export(&game.0)), (Ok(()), Ok(())), "seed {seed}");
    }
    // The 15 commands, and the four remedies.
    assert_eq!(accepted.len(), 19, "{accepted:?}");
}
