//! Unless a test says otherwise, all hexes are plain, the Humans (`h`) have a Stronghold at B5 and the Dwarves (`d`)
//! one at L5, each has one Farm, and Income is done.

mod building;
mod combat;
mod flow;
mod movement;
mod recruiting;
mod scenario;
mod whole_games;
mod words;

use ledger_engine::prelude::*;
use serde_json::{Value, json};

use crate::model::Event;
use crate::{ACTIONS, RP, Strongholds};

type TestGame = ledger_testkit::TestGame<Strongholds>;

const H: &str = "h";
const D: &str = "d";

fn game() -> TestGame {
    reading(json!({}))
}

fn reading(options: Value) -> TestGame {
    game_with(options, |_| {})
}

fn game_with(options: Value, change: impl FnOnce(&mut Value)) -> TestGame {
    let mut game = TestGame::with(&[H, D], options, |scenario| {
        scenario["map"]["areas"] = json!({});
        scenario["rules"]["armies"][0]["tiles"] = json!({"stronghold": ["B5"], "farm": ["A5"]});
        scenario["rules"]["armies"][1]["tiles"] = json!({"stronghold": ["L5"], "farm": ["M5"]});
        (0..2).for_each(|army| scenario["rules"]["armies"][army]["extra_rp"] = 0.into());
        change(scenario);
    });
    game.set_up();
    game
}

/// Arranging and reading a position.
trait Scene {
    /// Places tiles, each written as `kind hex`.
    fn has(&mut self, seat: &str, tiles: &[&str]) -> &mut Self;
    /// Places buildings on free hexes far from the middle rows.
    fn has_many(&mut self, seat: &str, kind: &str, count: usize) -> &mut Self;
    fn holds(&mut self, seat: &str, rp: i64) -> &mut Self;
    /// Makes it this seat's Actions phase, with no Income.
    fn turn_of(&mut self, seat: &str) -> &mut Self;
    fn terrain(&mut self, hex: &str, terrain: &str) -> &mut Self;
    fn rp(&self, seat: &str) -> i64;
    /// The kinds of the tiles in a hex, in order of id.
    fn at(&self, hex: &str) -> Vec<String>;
}

impl Scene for TestGame {
    fn has(&mut self, seat: &str, tiles: &[&str]) -> &mut Self {
        self.arrange(|turn| {
            for (kind, hex) in tiles.iter().map(|tile| tile.split_once(' ').unwrap()) {
                turn.add_piece(Piece::new(kind, Some(&seat.into()), &hex.into()));
            }
        })
    }

    fn has_many(&mut self, seat: &str, kind: &str, count: usize) -> &mut Self {
        let far =
            [1, 2, 3, 7, 8, 9].into_iter().flat_map(|row| ('A'..='L').map(move |column| format!("{column}{row}")));
        let free = far.filter(|hex| self.at(hex).is_empty());
        let tiles: Vec<String> = free.take(count).map(|hex| format!("{kind} {hex}")).collect();
        self.has(seat, &tiles.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn holds(&mut self, seat: &str, rp: i64) -> &mut Self {
        let by = rp - self.rp(seat);
        self.when("moderator", json!({"type": "adjust", "track": RP, "player": seat, "by": by}));
        self
    }

    fn turn_of(&mut self, seat: &str) -> &mut Self {
        self.arrange(|turn| {
            turn.emit_own(Event::TurnBegan { player: seat.into(), round: 1 });
            turn.begin_phase(ACTIONS, 1);
            turn.wait_for([seat.into()]);
        })
    }

    fn terrain(&mut self, hex: &str, terrain: &str) -> &mut Self {
        self.when("moderator", json!({"type": "mark", "area": hex, "terrain": terrain}));
        self
    }

    fn rp(&self, seat: &str) -> i64 {
        self.table().track(RP, seat)
    }

    fn at(&self, hex: &str) -> Vec<String> {
        self.table().pieces_at(hex).map(|(_, piece)| piece.kind.to_string()).collect()
    }
}

fn march(unit: &str, path: &[&str]) -> Value {
    json!({"type": "move", "unit": unit, "path": path})
}

fn attack(unit: &str, target: &str) -> Value {
    json!({"type": "attack", "unit": unit, "target": target})
}

fn build(unit: &str, building: &str) -> Value {
    json!({"type": "build", "unit": unit, "building": building})
}

fn destroy(unit: &str) -> Value {
    json!({"type": "destroy", "unit": unit})
}

fn recruit(kind: &str, source: &str) -> Value {
    json!({"type": "recruit", "kind": kind, "source": source})
}

fn end() -> Value {
    json!({"type": "end"})
}

fn remove(piece: &str) -> Value {
    json!({"type": "remove", "piece": piece})
}
