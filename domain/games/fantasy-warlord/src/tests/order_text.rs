//! Orders as players write them.

use ledger_engine::prelude::*;
use ledger_present::orders::{Ask, Mode};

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
