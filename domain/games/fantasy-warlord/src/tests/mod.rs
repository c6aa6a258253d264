//! Positions are written as a player would say them: `troops("ann", "0307", "hero, 10 MI")`.

mod battle_moves;
mod battle_plan;
mod cards;
mod combat;
mod entry;
mod hordes;
mod letters;
mod marching;
mod order_text;
mod overrides;
mod report;
mod scenario;
mod sea;
mod sieges;
mod vikings;
mod whole_games;
mod winter;

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_testkit::Outcome;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::model::{
    Army, Battle, Code, Event, Force, Kind, LAST_MAINLAND_SLOT, MONEY, Season, Side, Spell, Stance, State, Step, Unit,
};
use crate::rules::{entry as entering, flow, pieces};
use crate::{Board, FantasyWarlord, Turn};

type TestGame = ledger_testkit::TestGame<FantasyWarlord>;

/// Where the staged battles are fought, next to Ann's home.
const FIELD_HEX: &str = "0407";

fn named<T: DeserializeOwned>(name: &str) -> T {
    serde_json::from_value(json!(name)).unwrap()
}

fn done() -> Value {
    json!({"type": "done"})
}

fn march(leader: &str, path: &[&str]) -> Value {
    json!({"type": "march", "leaders": [leader], "path": path})
}

/// Ann in slot 1 (0307) and Bo in slot 2 (0301), each with $100 and no pieces, as the first winter opens.
fn realm() -> TestGame {
    realm_of(&[("ann", 1), ("bo", 2)], json!({}))
}

/// The starter with no bays, with all the east open to both homelands, and with cities only at the homes and at six other places.
fn straight_coast(scenario: &mut Value) {
    let hex = |column: u32, row: u32| format!("{column:02}{row:02}");
    let areas = scenario["map"]["areas"].as_object_mut().unwrap();
    areas.retain(|id, _| id.parse::<u32>().is_err());
    for (sea, next_sea, coast) in [
        ("north", Some("west"), (1..=11).map(|column| hex(column, 7)).collect::<Vec<_>>()),
        ("west", Some("south"), (1..=7).map(|row| hex(1, row)).collect()),
        ("south", None, (1..=11).map(|column| hex(column, 1)).collect()),
    ] {
        areas[sea]["links"] = next_sea.into_iter().chain(coast.iter().map(String::as_str)).collect();
        areas.extend(coast.into_iter().map(|hex| (hex, json!({"terrain": "clear"}))));
    }
    for homeland in ["homeland-6", "homeland-7"] {
        areas[homeland]["links"] = (1..=7).map(|row| hex(11, row)).collect();
    }
    let homes = ["0307", "0301", "0707", "0701", "0104"].map(|hex| (hex, 2));
    let others = ["0101", "0107", "0501", "0507", "1001", "1007"].map(|hex| (hex, 1));
    scenario["rules"]["cities"] = homes.into_iter().chain(others).collect();
}

fn realm_of(players: &[(&str, u32)], readings: Value) -> TestGame {
    let seats: Vec<&str> = players.iter().map(|(seat, _)| *seat).collect();
    let mut game = TestGame::with(&seats, readings, straight_coast);
    game.set_up();
    game.arrange(|turn| {
        for (seat, slot) in players.iter().map(|(seat, slot)| (SeatId::from(*seat), *slot)) {
            turn.emit_own(Event::Entered { player: seat.clone(), slot });
            turn.adjust(MONEY, &seat, 100, "a start");
            if slot <= LAST_MAINLAND_SLOT {
                let home = turn.rules.base(slot).unwrap();
                turn.claim(home, Some(&seat));
            }
        }
    });
    game
}

/// A battle at its first turn, with Ann attacking and both sides asking for each turn. A unit is written as
/// `8 MI 1209`, then any of `wall`, `skirmish`, `double`, `triple` and a facing.
fn field(attackers: &[&str], defenders: &[&str]) -> TestGame {
    let mut game = realm();
    game.stage(attackers, defenders);
    game
}

fn staged_unit(turn: &mut Turn, owner: &SeatId, side: Side, number: u32, text: &str) -> Unit {
    let words: Vec<&str> = text.split(' ').collect();
    let (code, has): (Code, _) = (named(words[1]), |word: &str| words.contains(&word));
    let (kind, stands) = (code.kind(turn.readings.longbow_base), words[0].parse().unwrap());
    let leader = code.is_leader().then(|| turn.add_piece(Piece::new(words[1], Some(owner), &FIELD_HEX.into())));
    pieces::raise(turn, owner, &FIELD_HEX.into(), &kind.map(|kind| Force::of(kind, stands)).unwrap_or_default());
    Unit {
        side,
        number,
        code,
        strength: stands + u32::from(has("triple")),
        at: words[2].parse().unwrap(),
        facing: ["north", "east", "south", "west"].into_iter().find(|way| has(way)).map_or(side.forward(), named),
        kind,
        prowess: u32::from(leader.is_some()) + u32::from(has("double")) + 2 * u32::from(has("triple")),
        leader,
        spells: Spell::ALL.into_iter().filter(|spell| has(&crate::model::word(spell))).collect(),
        stance: Stance {
            skirmish: has("skirmish"),
            shieldwall: has("wall"),
            stakes: code == Code::LB,
            ..Stance::default()
        },
    }
}

/// Arranging a position, playing on, and looking.
trait Scene {
    /// Does something to the game, and lets it run on until somebody is awaited.
    fn run(&mut self, start: impl FnOnce(&mut Turn) -> Verdict) -> &mut Self;
    fn troops(&mut self, side: &str, at: &str, troops: &str) -> &mut Self;
    /// Makes hexes known, as a terrain and then any features: `mountain mine road`.
    fn land(&mut self, hexes: &[&str], what: &str) -> &mut Self;
    fn city(&mut self, hex: &str, buildings: u32, holder: Option<&str>) -> &mut Self;
    fn treasury(&mut self, seat: &str, dollars: i64) -> &mut Self;
    fn knows(&mut self, seat: &str, tactics: &str) -> &mut Self;
    fn standing(&mut self, seat: &str, orders: Value) -> &mut Self;
    /// Begins a season's moves, in order of slot, with every bid at 1.
    fn season(&mut self, season: Season) -> &mut Self;
    fn summer(&mut self) -> &mut Self;
    fn step(&mut self, step: Step) -> &mut Self;
    /// Runs income, growth and attrition, as in a winter with no cards, and opens the purchases.
    fn income(&mut self) -> &mut Self;
    /// Ends the step for everyone. Any dice given are for what follows.
    fn close(&mut self) -> &mut Self;
    /// Deals an event card to each player, by slot.
    fn deal(&mut self, cards: &[&str]) -> &mut Self;
    /// Deals Ann this card, and has Bo discard his, so that her play is the last.
    fn hand(&mut self, card: &str) -> &mut Self;
    fn play(&mut self, seat: &str, play: Value) -> Outcome;
    /// The wilderness cards for the next command.
    fn wilds(&mut self, cards: &[&str]) -> &mut Self;
    fn stage(&mut self, attackers: &[&str], defenders: &[&str]) -> &mut Self;
    fn state(&self) -> State;
    /// The battle being fought, or else the last.
    fn battle(&self) -> Battle;
    /// A side's units on the field, such as `8 MI 1203`.
    fn units(&self, seat: &str) -> Vec<String>;
    fn money(&self, seat: &str) -> i64;
    /// A side's stands and ships in a place, such as `9 MI and 5 HC`.
    fn force(&self, side: &str, at: &str) -> String;
    fn place_of(&self, piece: &str) -> Option<&str>;
    fn piece(&self, kind: &str, hex: &str) -> Option<Piece>;
    fn buildings(&self, hex: &str) -> u32;
    fn holder(&self, hex: &str) -> Option<&str>;
    fn terrain(&self, hex: &str) -> Option<&str>;
    fn has(&self, hex: &str, feature: &str) -> bool;
    fn slots(&self) -> BTreeMap<String, u32>;
}

impl Scene for TestGame {
    fn run(&mut self, start: impl FnOnce(&mut Turn) -> Verdict) -> &mut Self {
        self.given(|turn| start(turn).and_then(|()| flow::advance(turn)))
    }

    fn troops(&mut self, side: &str, at: &str, troops: &str) -> &mut Self {
        let (side, at) = (SeatId::from(side), AreaId::from(at));
        self.arrange(|turn| {
            for part in troops.split(", ") {
                match part.split_once(' ') {
                    Some((count, kind)) => {
                        pieces::raise(turn, &side, &at, &Force::of(named(kind), count.parse().unwrap()))
                    }
                    None if part == "hero" => _ = pieces::raise_hero(turn, &side, &at),
                    None => _ = pieces::raise_wizard(turn, &side, &at, &[]),
                }
            }
        })
    }

    fn land(&mut self, hexes: &[&str], what: &str) -> &mut Self {
        let words: Vec<Id> = what.split(' ').map(Id::from).collect();
        self.arrange(|turn| {
            for hex in hexes {
                let attributes = words[1..].iter().map(|feature| (feature.clone(), Some(true.into()))).collect();
                turn.emit(TableEvent::Marked { area: (*hex).into(), terrain: Some(words[0].clone()), attributes });
            }
        })
    }

    fn city(&mut self, hex: &str, buildings: u32, holder: Option<&str>) -> &mut Self {
        self.arrange(|turn| {
            Board::of(turn).city(hex).into_iter().for_each(|city| turn.remove(&city.piece));
            pieces::found_city(turn, &hex.into(), buildings, holder.map(SeatId::from).as_ref());
        })
    }

    fn treasury(&mut self, seat: &str, dollars: i64) -> &mut Self {
        let by = dollars - self.money(seat);
        self.arrange(|turn| turn.adjust(MONEY, &seat.into(), by, "a test"))
    }

    fn knows(&mut self, seat: &str, tactics: &str) -> &mut Self {
        self.arrange(|turn| tactics.split(' ').for_each(|tactic| entering::learn(turn, &seat.into(), named(tactic))))
    }

    fn standing(&mut self, seat: &str, mut orders: Value) -> &mut Self {
        orders["type"] = "standing".into();
        self.when(seat, orders);
        self
    }

    fn season(&mut self, season: Season) -> &mut Self {
        self.run(|turn| {
            let players = turn.state().by_slot();
            turn.emit_own(Event::SeasonBegan { year: turn.state().year, season });
            turn.emit_own(Event::BidsRevealed { bids: players.iter().map(|seat| (seat.clone(), 1)).collect() });
            turn.emit(TableEvent::OrderSet { players });
            flow::begin_step(turn, Step::Moves);
            Ok(())
        })
    }

    fn summer(&mut self) -> &mut Self {
        self.season(Season::EarlySummer)
    }

    fn step(&mut self, step: Step) -> &mut Self {
        self.run(|turn| {
            flow::begin_step(turn, step);
            Ok(())
        })
    }

    fn income(&mut self) -> &mut Self {
        self.step(Step::Events)
    }

    fn close(&mut self) -> &mut Self {
        self.run(|turn| {
            turn.state().by_slot().iter().for_each(|seat| flow::answer(turn, seat));
            Ok(())
        })
    }

    fn deal(&mut self, cards: &[&str]) -> &mut Self {
        let cards: Vec<String> = cards.iter().map(|card| format!("events-{card}")).collect();
        self.cards(cards.iter().map(String::as_str)).run(crate::rules::winter::cards::deal)
    }

    fn hand(&mut self, card: &str) -> &mut Self {
        self.deal(&[card, "QC"]).when("bo", json!({"type": "discard"}));
        self
    }

    fn play(&mut self, seat: &str, mut play: Value) -> Outcome {
        play["type"] = "play".into();
        self.when(seat, play)
    }

    fn wilds(&mut self, cards: &[&str]) -> &mut Self {
        let cards: Vec<String> = cards.iter().map(|card| format!("wilderness-{card}")).collect();
        self.cards(cards.iter().map(String::as_str))
    }

    fn stage(&mut self, attackers: &[&str], defenders: &[&str]) -> &mut Self {
        self.summer().run(|turn| {
            let sides =
                [("ann", Side::Attacker, attackers), ("bo", Side::Defender, defenders)].map(|(owner, side, texts)| {
                    let owner = SeatId::from(owner);
                    let units: Vec<Unit> =
                        (1..).zip(texts).map(|(n, text)| staged_unit(turn, &owner, side, n, text)).collect();
                    (Army::new(&owner, Board::of(turn).party(&owner, FIELD_HEX).clone(), true), units)
                });
            let (attacker, defender) = (sides[0].0.clone(), sides[1].0.clone());
            turn.emit_own(Event::BattleBegan { hex: FIELD_HEX.into(), from: Some("0307".into()), attacker, defender });
            sides.into_iter().for_each(|(army, units)| turn.emit_own(Event::Deployed { player: army.owner, units }));
            Ok(())
        })
    }

    fn state(&self) -> State {
        serde_json::from_value(self.view("observer")["game"].clone()).unwrap()
    }

    fn battle(&self) -> Battle {
        let state = self.state();
        Battle::clone(&state.battle.or(state.last_battle).unwrap())
    }

    fn units(&self, seat: &str) -> Vec<String> {
        let battle = self.battle();
        battle.units_of(battle.side_of(&seat.into())).map(|unit| format!("{} {}", unit.troops(), unit.at)).collect()
    }

    fn money(&self, seat: &str) -> i64 {
        self.table().track(MONEY, seat)
    }

    fn force(&self, side: &str, at: &str) -> String {
        let own = self.table().pieces_at(at).filter(|(_, piece)| piece.is_owned_by(side));
        own.filter_map(|(_, piece)| Some((Kind::named(&piece.kind)?, piece.count))).collect::<Force>().to_string()
    }

    fn place_of(&self, piece: &str) -> Option<&str> {
        self.table().pieces.get(piece).map(|piece| piece.at.as_str())
    }

    fn piece(&self, kind: &str, hex: &str) -> Option<Piece> {
        self.table().pieces_at(hex).find(|(_, piece)| piece.kind == kind).map(|(_, piece)| piece.clone())
    }

    fn buildings(&self, hex: &str) -> u32 {
        self.piece("city", hex).map_or(0, |city| city.count)
    }

    fn holder(&self, hex: &str) -> Option<&str> {
        self.table().owner_of(hex).map(SeatId::as_str)
    }

    fn terrain(&self, hex: &str) -> Option<&str> {
        self.table().marks.get(hex)?.terrain.as_deref()
    }

    fn has(&self, hex: &str, feature: &str) -> bool {
        self.table().marks.get(hex).and_then(|mark| mark.attributes.get(feature)).is_some_and(|it| it.is_true())
    }

    fn slots(&self) -> BTreeMap<String, u32> {
        self.state().players.iter().map(|(seat, player)| (seat.to_string(), player.slot)).collect()
    }
}
