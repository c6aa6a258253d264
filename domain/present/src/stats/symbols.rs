//! Each player's symbol dice. Their faces have no order, so they have no mean.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::table::Rolled;

use super::dice::rounded;

/// All that one player rolled with one symbol die.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct SymbolTally {
    pub player: Actor,
    /// The die's name in the scenario.
    pub die: Id,
    /// How many dice were rolled.
    pub count: u64,
    /// In alphabetical order.
    pub symbols: Vec<SymbolCount>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct SymbolCount {
    pub symbol: Id,
    pub count: u64,
    /// How often a fair die shows it, on average. Left out if the rolls do not fit the die as the scenario now has it.
    pub expected: Option<f64>,
}

/// For each player and die, how often each face came up, by the die's sides, the face's number and its symbol.
#[derive(Default)]
pub(super) struct SymbolRolls(BTreeMap<(Actor, Id), Faces>);

type Faces = BTreeMap<(u32, u32, Id), u64>;

impl SymbolRolls {
    /// `picks` are the roll's dice: the sides of each, and its face.
    pub fn count(&mut self, player: &Actor, die: &Id, roll: &Rolled, picks: &[(u32, u32)]) {
        let faces = self.0.entry((player.clone(), die.clone())).or_default();
        for ((sides, face), symbol) in picks.iter().zip(&roll.symbols) {
            *faces.entry((*sides, *face, symbol.clone())).or_default() += 1;
        }
    }

    pub fn tallies(&self, scenario: &Scenario) -> Vec<SymbolTally> {
        let rolled = self.0.iter().filter(|(_, faces)| !faces.is_empty());
        rolled.map(|((player, die), faces)| tally(player.clone(), die.clone(), faces, scenario)).collect()
    }
}

fn tally(player: Actor, die: Id, rolled: &Faces, scenario: &Scenario) -> SymbolTally {
    let fits = |faces: &&Vec<Id>| {
        rolled
            .keys()
            .all(|(sides, face, symbol)| faces.len() == *sides as usize && faces[*face as usize - 1] == *symbol)
    };
    let faces = scenario.dice.get(&die).map(|die| &die.faces).filter(fits);
    let mut counts: BTreeMap<&Id, u64> = faces.into_iter().flatten().map(|symbol| (symbol, 0)).collect();
    rolled.iter().for_each(|((.., symbol), times)| *counts.entry(symbol).or_default() += times);
    let count: u64 = rolled.values().sum();
    let symbols = counts.into_iter().map(|(symbol, times)| {
        let share = |faces: &Vec<Id>| faces.iter().filter(|face| *face == symbol).count() as f64 / faces.len() as f64;
        let expected = faces.map(|faces| rounded(count as f64 * share(faces)));
        SymbolCount { symbol: symbol.clone(), count: times, expected }
    });
    SymbolTally { player, die, count, symbols: symbols.collect() }
}
