//! The example games that are scripts.

use ledger_domain::CATALOGUE;
use ledger_engine::decide::NewCampaign;
use ledger_engine::input::{Syntax, parse_document};
use ledger_testkit::{MemoryCampaign, Simulation, check_export, check_record};
use serde_json::{Value, json};

use crate::support::{Game, fixture};

fn request(name: &str) -> NewCampaign {
    serde_json::from_value(parse_document(&fixture(&format!("scenarios/{name}.toml")), Syntax::Toml).unwrap()).unwrap()
}

fn begin(new: &NewCampaign) -> Game {
    Game(MemoryCampaign::create(&CATALOGUE, new, 1).unwrap())
}

fn first_card(game: &Game, seat: &str) -> String {
    game.state(seat)["players"][seat]["hand"][0].as_str().unwrap().into()
}

#[test]
fn two_crowns_keeps_its_turn_order_and_names_its_winner() {
    let mut game = begin(&request("two-crowns"));
    for turn in 1..=4 {
        for slip in [format!("play {}", first_card(&game, "red")), "done".into(), "set vp 9".into()] {
            assert!(game.try_write("red", &slip).is_err(), "{slip}");
        }
        for seat in ["red", "blue"] {
            game.write(seat, &format!("play {} face down", first_card(&game, seat)));
        }
        let [first, second] = [0, 1].map(|at| game.state("red")["order"][at].as_str().unwrap().to_owned());
        assert!(game.try_write(&second, "claim Ashby").unwrap_err().contains("rival's turn"));
        for seat in [first, second] {
            game.write(&seat, if seat == "red" && turn == 1 { "claim Stonebridge\ndone" } else { "done" });
        }
        assert_eq!(game.state("red")["tracks"]["era"], i64::from(turn >= 2));
    }
    // Redkeep, and Stonebridge twice for the crown.
    let state = game.state("observer");
    assert_eq!((&state["winners"], &state["players"]["red"]["tracks"]["vp"]), (&json!(["red"]), &json!(3)));
    assert_eq!((check_record(&game.0), check_export(&game.0)), (Ok(()), Ok(())));
}

#[test]
fn two_crowns_stands_random_play_and_keeps_its_secrets() {
    let campaign = NewCampaign { moderated: true, ..request("two-crowns") };
    let game =
        Simulation { campaign, check_one_in: 2, ..Simulation::new(&CATALOGUE, "open-table", 2, 1) }.run().unwrap();
    assert_eq!((game.campaign().turn(), check_export(&game)), (4, Ok(())));
}

fn round(game: &mut Game, name: &str, orders: &[(&str, &str)]) {
    orders.iter().for_each(|(seat, text)| game.write(seat, &format!("seal:\n{text}\nend")));
    game.write("moderator", &format!("unseal {name}"));
}

fn units(game: &Game, seat: &str) -> Vec<String> {
    let state = game.state("observer");
    let own = state["pieces"].as_object().unwrap().values().filter(|it| it["owner"] == seat);
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut all: Vec<_> = own.map(|it| text(&it["at"]) + &*text(&it["attributes"]["coast"])).collect();
    all.sort();
    all
}

#[test]
fn a_year_of_diplomacy_has_a_convoy_a_standoff_a_retreat_and_builds() {
    let mut game = begin(&request("diplomacy"));
    let spring = [
        ("england", "F London - North Sea\nA lvp->yor"),
        ("france", "F bre-mid; A par-bur\nA mar S A par-bur"),
        ("germany", "A mun-bur"),
        ("italy", "A ven-tyr\nA rom-ven"),
        ("russia", "F sev-bla"),
        ("turkey", "F ank-bla"),
    ];
    round(&mut game, "spring-1901", &spring);
    assert_eq!(units(&game, "russia"), ["mos", "sev", "stpsc", "war"]);
    let fall = [
        ("england", "A yor-nwy\nF nth C A yor-nwy"),
        ("france", "F mid-spa (sc)"),
        ("italy", "A tyr-tri\nA ven S A tyr-tri"),
    ];
    round(&mut game, "fall-1901", &fall);
    assert_eq!(game.state("observer")["awaiting"], json!(["austria"]));
    assert!(game.letter("austria", 0).contains("may retreat to Adriatic Sea, Albania"));
    round(&mut game, "fall-1901-retreats", &[("austria", "F tri-alb")]);
    round(&mut game, "winter-1901", &[("england", "build F lon\nbuild A lvp"), ("italy", "Build army Rome")]);
    assert_eq!(units(&game, "england"), ["edi", "lon", "nth", "nwy"]);
    assert_eq!(units(&game, "france"), ["bur", "mar", "spasc"]);
    assert_eq!(units(&game, "italy"), ["nap", "rom", "tri", "ven"]);
    // Austria gave no order, and loses the unit that is furthest from home.
    assert_eq!(units(&game, "austria"), ["bud", "vie"]);
    assert_eq!(game.state("observer")["rounds"]["spring-1902"]["sealed"], json!([]));
    assert_eq!((check_record(&game.0), check_export(&game.0)), (Ok(()), Ok(())));
    assert!(request("diplomacy").scenario["script"].as_str().unwrap().lines().count() <= 800);
}

#[test]
fn with_no_moderator_a_round_of_diplomacy_opens_when_those_who_are_due_have_sealed() {
    let mut new = NewCampaign { moderated: false, ..request("diplomacy") };
    new.scenario["pieces"] = json!({"a": {"kind": "army", "owner": "italy", "at": "rom"}});
    let mut game = begin(&new);
    game.write("italy", "seal: A rom-ven");
    assert_eq!((units(&game, "italy"), game.state("italy")["phase"].clone()), (vec!["ven".into()], json!("fall")));
}
