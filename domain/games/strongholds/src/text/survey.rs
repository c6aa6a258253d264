//! The buildings, the units and the ground in words.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Survey, capital};

use crate::Board;
use crate::model::{BuildingType, Terrain, uses};

pub(crate) fn of(board: &Board) -> Survey {
    let rules = board.rules;
    let buildings = board.table.open_pieces().filter(|(_, piece)| rules.buildings.contains_key(&piece.kind));
    let units = rules.units.iter().filter(|(_, unit)| board.state.races.values().any(|race| *race == unit.race));
    let units = units.map(|(kind, unit)| {
        let needs = (!unit.needs.is_empty()).then(|| format!(", needs {}", words(&Names::join(&unit.needs))));
        let (name, needs) = (capital(kind), needs.unwrap_or_default());
        format!(
            "{name} ({}): moves {}, attack {:+}, defense {:+}{needs}.",
            words(&[std::slice::from_ref(&unit.race), &unit.traits].concat().join(", ")),
            unit.steps,
            unit.attack,
            unit.defense
        )
    });
    let aim = format!("A player with no Stronghold is out. After round {}, most buildings wins.", rules.rounds);
    let play = [
        "Each unit may move, and then attack a unit next to it, build or destroy: one order a line. Recruit last, and \
         `end`. RP are the resource points with which you pay. A poorer place or a later turn starts with more."
            .into(),
        format!(
            "In an attack each side rolls a d{} and adds its attack or defense. A higher attack removes the target, and a defense \
             higher by {} removes the attacker.",
            rules.die, rules.rout_margin
        ),
        "No building is captured. A unit that starts its turn in one, a Stronghold too, can `destroy` it.".into(),
    ];
    let key = [aim]
        .into_iter()
        .chain(play)
        .chain(units)
        .chain(rules.buildings.iter().map(|(kind, spec)| building(kind, spec)));
    Survey {
        pieces: buildings.map(|(id, piece)| (id.clone(), words(&piece.kind))).collect(),
        terrain: rules.terrain.iter().map(|(name, terrain)| (name.clone(), effects(terrain))).collect(),
        key: key.collect(),
        ..Survey::default()
    }
}

fn building(kind: &Id, spec: &BuildingType) -> String {
    format!("{}, {} RP: {}.", capital(kind), spec.cost, uses(spec))
}

fn effects(terrain: &Terrain) -> String {
    let effects =
        [(terrain.impassable, "impassable"), (terrain.ends_move, "ends a move"), (terrain.no_building, "no building")];
    let effects = effects.into_iter().filter(|(holds, _)| *holds).map(|(_, effect)| effect.to_owned());
    effects
        .chain((terrain.defense != 0).then(|| format!("defense {:+}", terrain.defense)))
        .collect::<Vec<_>>()
        .join(", ")
}
