//! Orders as players write them, and combats as they read them.

use ledger_engine::prelude::*;
use ledger_present::orders::{Ask, Mode};
use ledger_present::sentences::{narrate, show};

use super::combat::{x3, x3_attack};
use super::*;
use crate::Board;
use crate::text::report;

#[test]
fn orders_are_read_as_players_write_them() {
    let cases = [
        ("vote war", json!({"type": "vote", "stance": "war"})),
        ("vote for peace", json!({"type": "vote", "stance": "peace"})),
        (
            "buy a castle at Tours and a fortress at Paris",
            json!({"type": "buy", "castle": "tours", "fortresses": ["paris"]}),
        ),
        ("buy nothing", json!({"type": "buy"})),
        ("buy 1 card", json!({"type": "buy", "cards": 1})),
        ("buy 2 cards, castle at Orléans", json!({"type": "buy", "cards": 2, "castle": "orleans"})),
        ("buy fortress at Paris and Tours", json!({"type": "buy", "fortresses": ["paris", "tours"]})),
        ("arrange discard Y3 defence Y5 Y4", json!({"type": "arrange", "discard": ["y3"], "defence": ["y5", "y4"]})),
        ("expand to Orleans and Reims", expand("orleans reims")),
        ("expand La Rochelle", expand("la-rochelle")),
        ("expand to Brest by sea from Calais", sail("calais", "brest")),
        ("expand by sea from Calais to Brest", sail("calais", "brest")),
        ("attack Reims from Paris with Y5, Y4 influence 2", x3_attack()),
        ("attack Reims from Paris with Y5, Y5 and Engineer influence 1", attack("paris", "reims", "y5 y5 engineer", 1)),
        ("end turn", end_turn()),
        ("cancel filed", json!({"type": "cancel_filed"})),
        ("defend with Y4 influence 1", json!({"type": "defend", "cards": ["y4"], "influence": 1})),
        ("commit Y5 and Sign of God", json!({"type": "commit", "cards": ["y5", "sign-of-god"]})),
        ("ally with the defence influence 2", json!({"type": "ally", "side": "defence", "influence": 2})),
        ("ally with nobody", json!({"type": "ally"})),
        ("call allies: Reims today, Dijon next", json!({"type": "call_allies", "text": "Reims today, Dijon next"})),
        ("react Sign of God", json!({"type": "react", "with": "sign_of_god"})),
        ("react retreat saving Y4", json!({"type": "react", "with": "retreat", "save": "y4"})),
        ("react pass", json!({"type": "react", "with": "pass"})),
        ("standing defend ask commit ask", standing(json!({"defend": "ask", "commit": "ask"}))),
        ("standing sign_of_god ask retreat ask", standing(json!({"sign_of_god": "ask", "retreat": "ask"}))),
        (
            "standing for Paris defend highest defend influence 3",
            standing(json!({"town": "paris", "defend": "highest", "defend_influence": 3})),
        ),
        ("standing against England ally ask", standing(json!({"against": "england", "ally": "ask"}))),
        ("standing for Paris clear", standing(json!({"town": "paris", "clear": true}))),
        ("standing seal Engineer, seal Retreat", standing(json!({"seal_engineer": true, "seal_retreat": true}))),
        (
            "pledge 2 against England",
            json!({"type": "pledge", "leaning": "against", "player": "england", "influence": 2}),
        ),
        (
            "pledge 3 for foreign at Rouen",
            json!({"type": "pledge", "leaning": "for", "player": "foreign", "influence": 3, "town": "rouen"}),
        ),
    ];
    let game = reims(scene());
    let language = ledger_present::orders::language(game.game.campaign(), &Reader::Seat("france".into()));
    let misread: Vec<String> = cases.iter().filter_map(|(text, command)| {
        let script = language.read(text, Mode::Strict).unwrap();
        let is_right = matches!(&script.orders[..], [order] if matches!(&order.ask, Ask::Command { command: read, .. } if read == command));
        (!is_right).then(|| format!("{text}: {script:?}"))
    }).collect();
    assert!(misread.is_empty(), "{misread:#?}");
}

#[test]
fn a_bystander_reads_a_whole_combat_and_no_secret() {
    let mut game = x3(scene().has("burgundy", "y6"));
    game.dice([3, 5]).when("france", x3_attack());
    let (campaign, last) = (game.game.campaign(), game.game.entries().last().unwrap());
    let text = narrate(campaign, &show(campaign, last.clone(), &Reader::Observer)).into_lines().join("\n");
    for told in
        ["attacked burgundy in Reims from Paris", "Attack: Y5, Y4 and 2 influence", "france took Reims from burgundy"]
    {
        assert!(text.contains(told), "{text}");
    }
    assert!(!text.contains("sealed") && !text.contains("Y6"), "{text}");
}

#[test]
fn a_report_tells_the_walls_the_combat_and_ones_own_defence_hand() {
    let game = scene().walled("reims", Walls::Castle).guards_with("burgundy", "y6");
    let mut game = reims(game.ordering("burgundy", json!({"defend": "ask"})));
    game.when("france", x3_attack());
    let (campaign, seat) = (game.game.campaign().clone(), SeatId::from("burgundy"));
    game.given(|turn| {
        let lines = report::lines(&Board::of(turn), Some((&seat, &turn.private(&seat)?)), &campaign.names());
        let expected = [
            "Castles: Reims.",
            "It is war.",
            "With no yellow card, navarre, england, brittany and flanders cannot be attacked this turn.",
            "In the battle for Reims, france against burgundy, the piles are being laid.",
            "Your defence hand is Y6.",
        ];
        assert_eq!(lines[..expected.len()], expected);
        assert_eq!(lines.last().unwrap(), "Your standing orders: defend ask.");
        Ok(())
    });
}

#[test]
fn a_report_repeats_its_readers_standing_orders_to_nobody_else() {
    let game = scene().ordering("burgundy", json!({"defend_influence": 2, "seal_retreat": true}));
    let game = reims(game);
    let told = "Your standing orders: defend influence 2, seal retreat yes.";
    assert!(game.report("burgundy").contains(told) && !game.report("france").contains(told));
}

#[test]
fn a_report_repeats_the_standing_orders_for_a_town_and_an_opponent() {
    let mut game = reims(scene());
    game.when("burgundy", json!({"type": "standing", "town": "reims", "defend_influence": 2}));
    game.when("burgundy", json!({"type": "standing", "against": "france", "defend_influence": 1}));
    for told in ["at Reims: defend influence 2.", "against france: defend influence 1."] {
        assert!(game.report("burgundy").contains(told) && !game.report("france").contains(told), "{told}");
    }
}
