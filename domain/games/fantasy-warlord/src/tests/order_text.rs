//! Orders as players write them.

use ledger_engine::prelude::*;
use ledger_present::orders::{Ask, Mode};
use ledger_testkit::trial::give_orders;

use super::*;

#[test]
fn natural_orders_are_read_as_their_commands() {
    let mut game = realm();
    game.troops("ann", "0307", "hero, hero");
    let orders = [
        (
            "enter as wizard with 20 MI, 5 HC spells ward, hold",
            json!({"type": "enter", "leader": "wizard", "force": {"MI": 20, "HC": 5}, "spells": ["ward", "hold"]}),
        ),
        ("quest with hero-1", json!({"type": "quest", "hero": "hero-1"})),
        ("play", json!({"type": "play"})),
        ("play for composite bows", json!({"type": "play", "tactic": "composite_bows"})),
        ("play on 0407 tax no", json!({"type": "play", "hex": "0407", "tax": false})),
        ("vote yes", json!({"type": "vote", "yes": true})),
        ("vote no", json!({"type": "vote", "yes": false})),
        ("Build a road at 0407", json!({"type": "buy", "item": "road", "hex": "0407"})),
        ("vote no", json!({"type": "vote", "yes": false})),
        ("choose KH", json!({"type": "choose", "card": "KH"})),
        ("disband 2 hi, 1 ship at 0307", json!({"type": "disband", "hex": "0307", "pieces": {"HI": 2, "ship": 1}})),
        ("buy 10 MI at 0307", json!({"type": "buy", "item": "MI", "number": 10, "hex": "0307"})),
        ("buy 2 ships", json!({"type": "buy", "item": "ship", "number": 2})),
        ("buy a hero", json!({"type": "buy", "item": "hero"})),
        ("buy 5 mercenary HC", json!({"type": "buy", "item": "HC", "number": 5, "mercenary": true})),
        ("buy road at 0306", json!({"type": "buy", "item": "road", "hex": "0306"})),
        (
            "militia 1 at 0307 for 20 LI",
            json!({"type": "militia", "city": "0307", "buildings": 1, "stands": {"LI": 20}}),
        ),
        ("bid 3", json!({"type": "bid", "number": 3})),
        ("march hero-1 to 0407-0507", march("hero-1", &["0407", "0507"])),
        (
            "march hero-1 and hero-2 with 10 MI, 4 LC to 0407",
            json!({"type": "march", "leaders": ["hero-1", "hero-2"], "path": ["0407"], "stands": {"MI": 10, "LC": 4}}),
        ),
        (
            "march hero-1 to 0407 with none",
            json!({"type": "march", "leaders": ["hero-1"], "path": ["0407"], "stands": {}}),
        ),
        (
            "sail hero-1 to 0501 with 20 MI ships 2",
            json!({"type": "sail", "leaders": ["hero-1"], "land": "0501", "stands": {"MI": 20}, "ships": 2}),
        ),
        ("sail hero-1 via north, west", json!({"type": "sail", "leaders": ["hero-1"], "seas": ["north", "west"]})),
        ("sally from 0307", json!({"type": "sally", "castle": "0307"})),
        (
            "deploy 8 MI at 1203 shieldwall",
            json!({"type": "deploy", "code": "MI", "stands": 8, "hex": "1203", "shieldwall": true}),
        ),
        ("deploy hero at 1201", json!({"type": "deploy", "code": "hero", "hex": "1201"})),
        ("move 2 to 1204-1205 face east", json!({"type": "move", "unit": 2, "path": ["1204", "1205"], "face": "east"})),
        ("shoot 3 with 5", json!({"type": "shoot", "unit": 5, "target": 3})),
        ("cast fireball on 2", json!({"type": "cast", "spell": "fireball", "target": 2})),
        (
            "standing battle manual retreat below 30",
            json!({"type": "standing", "battle": "manual", "retreat_below": 30}),
        ),
        ("standing at 0307 castle fight", json!({"type": "standing", "at": "0307", "castle": "fight"})),
    ];
    let language = ledger_present::orders::language(game.game.campaign(), &Reader::Seat("ann".into()));
    let misread: Vec<String> = orders
        .iter()
        .filter_map(|(text, expected)| {
            let script = language.read(text, Mode::Strict).unwrap();
            let read = script.orders.first().map(|order| &order.ask);
            let is_right = matches!(read, Some(Ask::Command { command, .. }) if command == expected);
            (!is_right).then(|| format!("{text}: {script:?}"))
        })
        .collect();
    assert!(misread.is_empty(), "{misread:#?}");
}

#[test]
fn a_card_an_entry_and_a_whole_army_may_be_named_in_plain_words() {
    let mut game = realm();
    game.troops("ann", "0307", "hero");
    let all_but_hi = || json!({"type": "march", "leaders": ["hero-1"], "path": ["0407"], "except": "HI"});
    let wizard = || json!({"type": "enter", "slot": 1, "leader": "wizard", "spells": ["ward", "hold"]});
    let orders = [
        ("Play tribute", json!({"type": "play", "card": "tribute"})),
        ("Play the tribute card", json!({"type": "play", "card": "tribute"})),
        ("Play a stronger home castle", json!({"type": "play", "card": "strengthen"})),
        ("Play plague on 0301", json!({"type": "play", "card": "plague", "hex": "0301"})),
        ("play my card", json!({"type": "play"})),
        ("play tax", json!({"type": "play", "tax": true})),
        ("play pikes", json!({"type": "play", "tactic": "pikes"})),
        ("play for strengthen", json!({"type": "play", "tactic": "strengthen"})),
        ("march hero-1 to 0407 with everything", march("hero-1", &["0407"])),
        ("march hero-1 with everything to 0407", march("hero-1", &["0407"])),
        ("march hero-1 to 0407 with all my troops", march("hero-1", &["0407"])),
        ("march hero-1 to 0407 with everything except the HI", all_but_hi()),
        ("move hero-1 to 0407 with everything but the heavy infantry", all_but_hi()),
        ("enter at slot 1 with a wizard, spells ward, hold", wizard()),
        ("enter at slot 1 as a wizard with spells ward and hold", wizard()),
        ("buy a wizard with spells ward, hold", json!({"type": "buy", "item": "wizard", "spells": ["ward", "hold"]})),
    ];
    game.reads("ann", &orders);
}

#[test]
fn a_march_never_leaves_other_stands_than_were_meant() {
    let mut game = realm();
    game.troops("ann", "0307", "hero, 10 MI, 5 HI, 5 LC").summer();
    for stands in ["all HI", "all the HI", "everything except 1 HI", "everything except the HI and the LC"] {
        let steps = give_orders(&mut game.game, &format!("as ann march hero-1 to 0407 with {stands}")).unwrap();
        assert!(steps[0].outcome.is_err(), "{stands}");
    }
}

#[test]
fn fw_27_a_march_is_as_fast_as_the_stands_that_go() {
    let mut game = realm();
    game.troops("ann", "0307", "hero, 10 MI, 5 HI").summer();
    let mut order = march("hero-1", &["0407", "0507"]);
    game.forbids("FW-27", "ann", order.clone());
    order["except"] = "HI".into();
    let mut both = order.clone();
    both["stands"] = json!({"MI": 2});
    game.forbids("FW-26", "ann", both);
    game.when("ann", order);
    assert_eq!([game.force("ann", "0307"), game.force("ann", "0507")], ["5 HI", "10 MI"]);
}

#[test]
fn fw_37_a_card_that_is_named_must_be_the_one_held() {
    let mut game = realm();
    game.deal(&["7D", "QC"]).forbids("FW-37", "ann", json!({"type": "play", "card": "tribute"}));
    let filed = game.play("ann", json!({"card": "plague", "hex": "0301"}));
    assert_eq!(filed.one("play_filed")["play"], json!({"hex": "0301"}));
    assert_eq!(game.play("bo", json!({"card": "strengthen"})).one("tactic_learned")["tactic"], "strengthen");
}

#[test]
fn fw_89_a_pillage_of_no_city_is_told_its_choices() {
    let mut game = realm();
    game.troops("ann", "0407", "hero, 5 MI").summer();
    let answer = |game: &mut TestGame| {
        let steps = give_orders(&mut game.game, "as ann Pillage the city").unwrap();
        steps[0].outcome.clone().unwrap_err()
    };
    assert!(answer(&mut game).contains("you can pillage none now"));
    game.when("ann", march("hero-1", &["0507"]));
    assert!(answer(&mut game).contains("write `pillage 0507`, your only choice"));
}

#[test]
fn fw_23_a_bid_with_the_moves_of_fall_is_told_when_the_next_is() {
    for (year, next) in [(4, "you bid for spring with your winter purchases"), (5, "the game ends with this fall")] {
        let mut game = realm();
        game.arrange(|turn| turn.emit_own(Event::SeasonBegan { year, season: Season::Fall })).season(Season::Fall);
        for seat in ["ann", "bo"] {
            assert!(game.refused(seat, json!({"type": "bid", "number": 2})).detail.contains(next));
        }
    }
}
