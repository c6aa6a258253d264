//! Each player's dice, against what fair dice would give.

use std::collections::BTreeMap;

use ledger_engine::chance::Dice;
use ledger_engine::prelude::*;

use super::symbols::SymbolRolls;

/// A larger die's faces are not counted one by one.
const MAX_LISTED_SIDES: u32 = 100;

/// All that one player rolled with one size of die, dropped and rerolled dice too. A dF counts as a d3.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct DiceTally {
    /// Dice that were no player's are the `moderator`'s, the `admin`'s or the `ledger`'s.
    pub player: Actor,
    pub sides: u32,
    /// How many dice were rolled.
    pub count: u64,
    /// How often each face came up, from 1. Empty for a die of over 100 sides.
    pub faces: Vec<u64>,
    /// How often a fair die shows each face, on average, in `count` rolls.
    pub expected_per_face: f64,
    pub mean: f64,
    pub expected_mean: f64,
    /// How far `mean` is from `expected_mean`, in standard errors. Fair dice are within ±2 about 19 times in 20.
    pub z_score: f64,
}

#[derive(Default)]
pub(super) struct Rolls {
    pub all: BySize,
    pub numbered: BySize,
    pub symbols: SymbolRolls,
}

#[derive(Default)]
pub(super) struct BySize(BTreeMap<(Actor, u32), Counted>);

#[derive(Default)]
struct Counted {
    count: u64,
    sum: u64,
    faces: Vec<u64>,
}

impl Rolls {
    pub fn count(&mut self, entry: &Entry, events: &[TableEvent]) -> Verdict {
        for event in events {
            let TableEvent::Rolled(roll) = event else { continue };
            let (picks, _) = Dice::recorded(&roll.dice)?
                .explain(&roll.faces)
                .ok_or_else(|| Rejection::damaged("a roll's faces do not fit its dice"))?;
            let host = || if entry.sender().moderates() { entry.actor.clone() } else { Actor::Ledger };
            let player = roll.player.clone().map_or_else(host, Actor::from);
            self.all.count(&player, &picks);
            match &roll.die {
                Some(die) => self.symbols.count(&player, die, roll, &picks),
                None => self.numbered.count(&player, &picks),
            }
        }
        Ok(())
    }
}

impl BySize {
    fn count(&mut self, player: &Actor, picks: &[(u32, u32)]) {
        for (sides, pick) in picks {
            self.0.entry((player.clone(), *sides)).or_default().add(*sides, *pick);
        }
    }

    pub fn tallies(&self) -> Vec<DiceTally> {
        self.0.iter().map(|((player, sides), counted)| counted.tally(player.clone(), *sides)).collect()
    }
}

impl Counted {
    fn add(&mut self, sides: u32, pick: u32) {
        self.count += 1;
        self.sum += u64::from(pick);
        if sides <= MAX_LISTED_SIDES {
            self.faces.resize(sides as usize, 0);
            self.faces[pick as usize - 1] += 1;
        }
    }

    fn tally(&self, player: Actor, sides: u32) -> DiceTally {
        let (rolls, size) = (self.count as f64, f64::from(sides));
        let (mean, expected_mean) = (self.sum as f64 / rolls, (size + 1.0) / 2.0);
        let standard_error = ((size * size - 1.0) / 12.0 / rolls).sqrt();
        DiceTally {
            player,
            sides,
            count: self.count,
            faces: self.faces.clone(),
            expected_per_face: rounded(rolls / size),
            mean: rounded(mean),
            expected_mean,
            z_score: if sides == 1 { 0.0 } else { rounded((mean - expected_mean) / standard_error) },
        }
    }
}

pub(super) fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}
