//! Seats that bots play: who may seat one, what it may do, and how the record shows it.

use ledger_domain::CATALOGUE;
use ledger_engine::campaign::Request;
use ledger_engine::decide::NewCampaign;
use ledger_engine::record::Sender;
use ledger_engine::ruleset::BotRng;
use ledger_testkit::{MemoryCampaign, check_export, check_record};
use serde_json::json;

use crate::support::{Game, SEATS, event};

/// For Ann, Bo and Cy, of whom `bots` are bots from the start.
fn game(ruleset: &str, bots: &[&str]) -> Game {
    let most = *CATALOGUE.find(ruleset).unwrap().about.players.end();
    let mut new = NewCampaign::new("Trial", ruleset, &SEATS[..most.min(3)]);
    new.players.iter_mut().for_each(|seat| seat.bot = bots.contains(&seat.id.as_str()));
    Game(MemoryCampaign::create(&CATALOGUE, &new, 1).unwrap())
}

impl Game {
    fn bots(&self) -> Vec<&str> {
        SEATS.into_iter().filter(|seat| self.0.campaign().has_bot(seat)).collect()
    }

    /// Gives the bots' orders, at most so many, until the game waits for none.
    fn let_bots_play(&mut self, most: usize) {
        let mut rng = BotRng::new(self.seq());
        for _ in 0..most {
            let Some(seat) = self.0.campaign().awaited_bot().cloned() else { return };
            let order = self.0.campaign().bot_order(&seat, &mut rng).unwrap();
            self.0.submit(&Request::new(Sender::bot(&seat), order)).unwrap();
        }
    }

    fn refuses_bot(&mut self, seat: &str, order: serde_json::Value) -> String {
        self.0.submit(&Request::new(Sender::bot(&seat.into()), order)).err().unwrap().code.to_string()
    }
}

#[test]
fn bots_play_every_game_and_the_record_marks_each_of_their_orders() {
    for book in CATALOGUE.iter().filter(|book| !book.about.is_freeform) {
        let mut game = game(&book.about.id, &SEATS);
        let first = game.seq() + 1;
        game.let_bots_play(40);
        let entries = (first..=game.seq()).map(|seq| json!(game.entry(seq, "observer")));
        let orders: Vec<_> = entries.filter(|entry| entry["as"].is_string()).collect();
        assert_eq!(orders.len(), 40, "{}", book.about.id);
        for order in orders {
            assert_eq!(order["actor"], "ledger");
            let headline = order["notes"]["headline"].as_str().unwrap();
            assert!(headline.starts_with("Bot: ") || headline.contains("(by a bot)"), "{headline}");
        }
        check_record(&game.0).unwrap();
        check_export(&game.0).unwrap();
    }
}

#[test]
fn a_player_hands_over_only_their_own_seat_and_a_moderator_any() {
    let mut game = game("strongholds", &[]);
    game.refused("bo", json!({"type": "seat_bot", "player": "ann"}), "moderator_only");
    game.refused("moderator", json!({"type": "seat_bot"}), "needs_a_seat");
    game.refused("bo", json!({"type": "unseat_bot"}), "no_bot");
    game.write("bo", "seat bot");
    assert_eq!(event(&game.entry(game.seq(), "observer"), "bot_seated")["player"], "bo");
    game.refused("bo", json!({"type": "seat_bot"}), "bot_seated");
    game.write("moderator", "seat bot for Ann");
    assert_eq!(game.bots(), ["ann", "bo"]);

    game.let_bots_play(200);
    assert_eq!(game.0.campaign().awaiting(), ["cy"]);
    game.refused("cy", json!({"type": "unseat_bot", "player": "ann"}), "moderator_only");
    game.write("ann", "unseat bot");
    game.write("cy", "end");
    assert_eq!((game.bots(), game.0.campaign().awaited_bot()), (vec!["bo"], None));
}

#[test]
fn a_bot_has_the_powers_of_its_seat_and_no_more() {
    let mut game = game("strongholds", &["ann"]);
    assert_eq!(game.refuses_bot("bo", json!({"type": "standing", "recruit": "miners"})), "no_bot");
    assert_eq!(game.refuses_bot("ann", json!({"type": "pause", "reason": "Tea."})), "moderator_only");
    assert_eq!(game.refuses_bot("ann", json!({"type": "seat_bot", "player": "bo"})), "moderator_only");
}

#[test]
fn a_bots_sealed_order_is_as_secret_as_a_players() {
    let mut game = game("napoleonic", &["bo"]);
    game.let_bots_play(1);
    let seen_by = |who: &str| json!(game.entry(game.seq(), who)).to_string().contains("infantry");
    assert_eq!(["bo", "moderator", "ann", "observer"].map(seen_by), [true, true, false, false]);
}

#[test]
fn what_a_bot_orders_does_not_depend_on_a_rivals_secret() {
    let orders = ["council army 3 infantry 2", "council Napoleon artillery 1"].map(|council| {
        let mut game = game("napoleonic", &["bo"]);
        game.write("ann", council);
        (0..20).map(|seed| game.0.campaign().bot_order(&"bo".into(), &mut BotRng::new(seed)).unwrap()).collect()
    });
    let [one, other]: [Vec<_>; 2] = orders;
    assert_eq!(one, other);
}

#[test]
fn bots_rest_while_the_game_is_paused() {
    let mut game = game("strongholds", &["ann"]);
    game.play("moderator", json!({"type": "pause", "reason": "Holidays."}));
    assert_eq!(game.0.campaign().awaited_bot(), None);
    game.play("moderator", json!({"type": "resume"}));
    assert_eq!(game.0.campaign().awaited_bot(), Some(&"ann".into()));
}

#[test]
fn a_proposal_waits_for_a_player_whose_seat_a_bot_minds_but_not_for_a_seat_that_was_always_a_bots() {
    let mut game = game("strongholds", &["cy"]);
    game.write("bo", "seat bot");
    game.write("ann", "recruit spearmen");
    let recruited = game.seq();
    game.write("ann", &format!("propose strike {recruited}: I meant peasants"));
    let proposal = game.seq();
    assert_eq!(game.0.campaign().voided_by(recruited), None);
    game.write("bo", &format!("agree {proposal}"));
    assert!(game.0.campaign().voided_by(recruited).is_some());
}

#[test]
fn the_open_table_has_no_bots() {
    Game::new().refused("ann", json!({"type": "seat_bot"}), "no_bots");
    let mut new = NewCampaign::new("Trial", "open-table", &SEATS);
    new.players[1].bot = true;
    let refusal = MemoryCampaign::create(&CATALOGUE, &new, 1).err().unwrap();
    assert!(format!("{refusal:?}").contains("/players/1/bot"), "{refusal:?}");
}
