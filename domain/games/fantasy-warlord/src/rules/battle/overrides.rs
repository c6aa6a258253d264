//! A moderator's hand on the battlefield, whose units are not pieces of the table.

use ledger_engine::prelude::*;

use crate::model::{Battle, Cell, Command, Event, Side, Unit, UnitOverride};
use crate::{Board, Turn};

pub(crate) fn carry_out(turn: &mut Turn, order: &UnitOverride) -> Verdict {
    let Some(battle) = turn.state().battle.clone().filter(|battle| battle.turn > 0) else {
        let detail = "no armies are on the battlefield; on the map, use `move`, `change` or `remove`";
        return Err(Rejection::refused("no_battle", detail));
    };
    let unit = battle.unit(order.side, order.unit).map_err(|error| error.at("unit"))?;
    if order.hex.is_none() && order.face.is_none() && order.stands.is_none() {
        return Err(Rejection::malformed("invalid_field", "say what to change: `hex`, `face` or `stands`"));
    }
    let at = order.hex.as_ref().map_or(Ok(unit.at), |hex| hex.parse::<Cell>()).map_err(|error| error.at("hex"))?;
    if let Some(other) = battle.at(at).filter(|other| *other != unit) {
        return Err(Rejection::rule("FW-60", "hex_taken", format!("{other} fills {at}; choose another hex")).at("hex"));
    }
    let (strength, most) = (order.stands.unwrap_or(unit.strength), most_strength(turn, &battle, unit));
    if strength > most {
        let detail =
            format!("{unit} can have at most {most}: a unit has three ranks, and regains only what its army has lost");
        return Err(Rejection::rule("FW-60", "bad_unit", detail).at("stands"));
    }
    let (player, facing) = (battle.owner(unit.side).clone(), order.face.unwrap_or(unit.facing));
    turn.emit_own(Event::UnitOverridden { player, side: unit.side, unit: unit.number, at, facing, strength });
    turn.go_on()
}

fn most_strength(turn: &Turn, battle: &Battle, unit: &Unit) -> u32 {
    match unit.kind {
        Some(kind) => (unit.strength + battle.army(unit.side).lost.force.get(kind)).min(3 * turn.rules.battle.rank),
        // FW-90: a triple hero must be killed twice.
        None => 1 + u32::from(unit.prowess == 3),
    }
}

/// One for each side, while there are units on the field.
pub(crate) fn actions(board: &Board) -> Vec<Action> {
    let offer = |battle: &Battle, side: Side| {
        let unit = battle.units_of(side).next()?;
        let example = UnitOverride { side, unit: unit.number, hex: None, face: None, stands: Some(unit.strength) };
        let action = Action::new(&Command::OverrideUnit(example), format!("Change a unit of {}", battle.owner(side)));
        Some(action.choice("side", [side]).choice("unit", battle.numbers(side)).omit(&["hex"]).optional())
    };
    board.state.battle.iter().flat_map(|battle| Side::BOTH.map(|side| offer(battle, side))).flatten().collect()
}
