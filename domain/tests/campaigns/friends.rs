//! Campaigns with no moderator, and the example game for them.

use ledger_domain::CATALOGUE;
use ledger_engine::decide::NewCampaign;
use ledger_engine::input::{Syntax, parse_document};
use ledger_engine::prelude::*;
use ledger_present::orders::{Mode, language};
use ledger_testkit::{MemoryCampaign, check_export, check_record};
use serde_json::{Value, json};

use crate::support::{Game, event, fixture, reader};

/// Without its house rules, so that anything can be tried at any time.
fn two_crowns(seed: u64) -> Game {
    let mut new = parse_document(&fixture("scenarios/two-crowns.toml"), Syntax::Toml).unwrap();
    new["scenario"]["script"] = "".into();
    Game(MemoryCampaign::create(&CATALOGUE, &serde_json::from_value(new).unwrap(), seed).unwrap())
}

/// In the phase `actions`, in Red's turn, where Blue holds an Ambush.
fn at_war() -> Game {
    let has_ambush = |game: &Game| game.state("blue")["players"]["blue"]["hand"].to_string().contains("ambush");
    let mut game = (1..).map(two_crowns).find(has_ambush).unwrap();
    ["red", "blue"].iter().for_each(|seat| game.write(seat, "done"));
    game
}

impl Game {
    #[track_caller]
    fn agree_on(&mut self, maker: &str, others: &[&str], order: &str) {
        self.write(maker, &format!("propose {order}"));
        let proposal = self.seq();
        others.iter().for_each(|other| self.write(other, &format!("agree {proposal}")));
    }

    fn last_roll(&self) -> Value {
        event(&self.entry(self.seq(), "observer"), "rolled")
    }
}

#[test]
fn two_crowns_is_played_from_the_headline_to_an_agreed_end() {
    let mut game = two_crowns(1);
    for seat in ["red", "blue"] {
        let card = game.state(seat)["players"][seat]["hand"][0].clone();
        game.write(seat, &format!("play {} face down\ndone", card.as_str().unwrap()));
    }
    assert_eq!(game.state("red")["players"]["blue"]["face_up"].as_array().unwrap().len(), 1);
    game.write("red", "move all in Millford to Stonebridge\nmove crown to Ashby\nset vp 12");
    let slip = game.seq();
    game.write("red", "shuffle late into early\nset era to late\nflip red-foot");
    game.agree_on("blue", &["red"], &format!("strike {slip}: it was 2"));
    let state = game.state("blue");
    assert_eq!([&state["players"]["red"]["tracks"]["vp"], &state["decks"]["early"]["remaining"]], [1, 14 - 8 + 6]);
    let foot = &state["pieces"]["red-foot"];
    assert_eq!((&foot["at"], &foot["attributes"]["strength"]), (&json!("stonebridge"), &json!(2)));
    game.agree_on("blue", &["red"], "a draw");
    assert_eq!(game.state("observer")["winners"], json!(["red", "blue"]));
    assert_eq!((check_record(&game.0), check_export(&game.0)), (Ok(()), Ok(())));
}

#[test]
fn odds_round_down_and_shifts_stop_at_the_edge() {
    let mut game = at_war();
    for (order, column) in [
        ("column 3-1 shift -1", "2-1"),
        ("column 3:1", "3-1"),
        ("7 against 4", "1-1"),
        ("8 vs 4", "2-1"),
        ("20 against 1", "3-1"),
        ("1 against 9", "1-2"),
        ("9 against 3 with hills, walls", "1-1"),
        ("column 1-1 shift -3", "1-2"),
    ] {
        game.write("red", &format!("consult crt {order}"));
        assert_eq!(game.last_roll()["column"], column, "{order}");
    }
    game.write("red", "consult crt column 3-1 with flank modifier 5");
    assert_eq!(game.last_roll()["result"], "DR");
    let refusal = game.refused("red", json!({"type": "consult", "table": "crt", "column": "4-1"}), "unknown_column");
    assert!(refusal.detail.contains("`4-1`") && refusal.detail.contains("3-1"), "{refusal}");
}

#[test]
fn a_conditional_order_shows_nothing_until_it_fires_in_the_opponents_entry() {
    let (mut trapped, mut decoyed) = (at_war(), at_war());
    trapped.write("blue", "if attacked at Highmoor, play Ambush");
    decoyed.write("blue", "cancel conditionals");
    assert_eq!(trapped.state("red"), decoyed.state("red"));
    assert_eq!(trapped.letter("red", 0).split("Receipt").next(), decoyed.letter("red", 0).split("Receipt").next());

    trapped.write("red", "consult crt 6 against 2 at Fenwick");
    assert_eq!(trapped.last_roll()["column"], "3-1");
    trapped.write("red", "consult crt 6 against 2 at Highmoor");
    let battle = trapped.seq();
    assert_eq!(
        (event(&trapped.entry(battle, "red"), "played")["player"].clone(), trapped.last_roll()["column"].clone()),
        (json!("blue"), json!("2-1"))
    );
    // Striking the battle gives the card back, and the order waits again.
    trapped.agree_on("red", &["blue"], &format!("strike {battle}: wrong town"));
    assert_eq!(trapped.state("red")["players"]["blue"]["hand_size"], 4);
    trapped.write("red", "move red-foot to Highmoor");
    assert_eq!(trapped.state("red")["players"]["blue"]["hand_size"], 3);
    // The card that answered the move counts in the roll that follows, and in no other.
    for column in ["2-1", "3-1"] {
        trapped.write("red", "consult crt 6 against 2");
        assert_eq!(trapped.last_roll()["column"], column);
    }
}

#[test]
fn a_headline_is_never_shown_or_passed_over_by_a_slip() {
    let mut game = two_crowns(1);
    let card = game.state("red")["players"]["red"]["hand"][0].as_str().unwrap().to_owned();
    assert!(game.try_write("red", &format!("play {card} as my headline")).unwrap_err().contains("face down"));
    for slip in ["play royal favor face down", "propose end winer blue"] {
        let text = format!("{slip}\ndone");
        let read = language(game.0.campaign(), &reader("red")).read(&text, Mode::UnwrappedMail).unwrap();
        assert!(read.ignored.is_empty(), "{slip}: {read:?}");
    }
}

#[test]
fn a_round_opens_on_its_last_seal() {
    let mut game = two_crowns(1);
    game.write("red", "seal bids: seven");
    assert!(!game.export("blue").contains("seven"));
    game.write("blue", "seal bids: five");
    assert!(game.export("blue").contains("seven") && game.export("red").contains("five"));
}

#[test]
fn a_moderators_order_takes_everyones_consent() {
    let mut game = two_crowns(1);
    assert!(game.try_write("red", "next phase").is_err());
    game.write("red", "propose next phase");
    assert_eq!(game.state("red")["phase"], "headline");
    game.write("blue", &format!("agree {}", game.seq()));
    assert_eq!(game.state("red")["phase"], "actions");
    game.agree_on("red", &["blue"], "pause: holidays");
    assert!(game.try_write("red", "done").is_err());
    game.agree_on("blue", &["red"], "resume");
    game.write("red", "mark Ashby terrain burnt");
    game.agree_on("blue", &["red"], "end winners red");
    assert_eq!(game.state("observer")["winners"], json!(["red"]));
}

#[test]
fn every_game_is_played_with_no_moderator_and_the_last_player_left_wins() {
    for book in CATALOGUE.iter() {
        let seats = &["ann", "bo", "cy"][..3.min(*book.about.players.end())];
        let new = NewCampaign { moderated: false, ..NewCampaign::new("Trial", &book.about.id, seats) };
        let (mut game, mut rng) = (Game(MemoryCampaign::create(&CATALOGUE, &new, 1).unwrap()), BotRng::new(1));
        for leaver in &seats[1..] {
            for _ in 0..25 {
                let Some(seat) = game.0.campaign().awaiting().first().cloned() else { break };
                assert!(game.state("observer")["players"][seat.as_str()]["resigned"].is_null(), "{}", book.about.id);
                game.send(&seat, game.0.campaign().bot_order(&seat, &mut rng).unwrap());
            }
            game.write(leaver, "resign");
        }
        assert_eq!(game.state("observer")["winners"], json!(["ann"]), "{}", book.about.id);
        assert_eq!((check_record(&game.0), check_export(&game.0)), (Ok(()), Ok(())), "{}", book.about.id);
    }
}
