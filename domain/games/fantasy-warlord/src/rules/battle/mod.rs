//! A battle on its own field, fought by the players turn by turn or by the standing plan (FW-59 to FW-84).

mod aftermath;
mod combat;
mod deployment;
mod missiles;
mod movement;
pub(crate) mod overrides;
mod plan;

use ledger_engine::prelude::*;

use super::{flow, standing};
use crate::model::{Aim, Army, Battle, Cell, Code, Command, Ending, Event, InBattle, Party, Side, Tactic, Unit};
use crate::{Board, Turn};
pub(crate) use aftermath::FOOT_PER_POINT;
pub(crate) use combat::Odds;
pub(crate) use deployment::Deployment;
pub(crate) use missiles::BOWMEN_ROW;
pub(crate) use missiles::Range;
pub(crate) use movement::ordered;
pub(crate) use plan::Plan;

pub(crate) fn begin(
    turn: &mut Turn,
    attacker: &SeatId,
    party: Party,
    from: Option<&AreaId>,
    hex: &AreaId,
    defender: &SeatId,
) -> Verdict {
    let army = |owner: &SeatId, party| {
        let asks = standing::orders(turn, owner, hex)?.battle == Some(InBattle::Manual);
        Ok(Army::new(owner, party, asks && turn.state().players.contains_key(owner)))
    };
    let (attacker, defender) = (army(attacker, party)?, army(defender, Board::of(turn).party(defender, hex).ashore())?);
    turn.emit_own(Event::BattleBegan { hex: hex.clone(), from: from.cloned(), attacker, defender });
    Ok(())
}

fn plan_of(turn: &Turn, battle: &Battle, side: Side) -> Verdict<Plan> {
    Ok(Plan::new(&standing::orders(turn, battle.owner(side), &battle.hex)?, side))
}

/// Fights on until a player is awaited, and returns who that is, or until the battle is over.
pub(super) fn carry_on(turn: &mut Turn) -> Verdict<Vec<SeatId>> {
    let board = Board::of(turn);
    while let Some(battle) = turn.state().battle.clone() {
        let has_gone = |side: &Side| {
            let army = battle.army(*side);
            !board.party(&army.owner, &battle.hex).can_fight()
                || army.manual && !board.state.players.contains_key(&army.owner)
        };
        let is_cleared = |side: &Side| battle.units_of(*side).next().is_none();
        if let Some(side) = Side::BOTH.into_iter().find(has_gone) {
            aftermath::end(turn, side, Ending::Gone)?;
        } else if battle.turn == 0 {
            let unready = [&battle.attacker, &battle.defender].into_iter().filter(|army| army.manual && !army.sealed);
            let awaited: Vec<SeatId> = unready.map(|army| army.owner.clone()).collect();
            if !awaited.is_empty() {
                return Ok(awaited);
            }
            deploy(turn, &board, &battle)?;
        } else if let Some(side) = Side::BOTH.into_iter().find(is_cleared) {
            aftermath::end(turn, side, Ending::Cleared)?;
        } else if battle.turn > turn.rules.battle.max_turns {
            aftermath::end(turn, Side::Attacker, Ending::OutOfTime)?;
        } else if battle.army(battle.acting).manual {
            return Ok(vec![battle.owner(battle.acting).clone()]);
        } else {
            play_planned_turn(turn, &battle)?;
        }
    }
    Ok(Vec::new())
}

fn deploy(turn: &mut Turn, board: &Board, battle: &Battle) -> Verdict {
    let deployed = |side: Side| {
        let owner = battle.owner(side);
        let postings =
            if board.state.players.contains_key(owner) { turn.private(owner)?.deployment } else { Vec::new() };
        let units = Deployment::new(board, battle, side, &postings).complete(&plan_of(turn, battle, side)?);
        Ok(Event::Deployed { player: owner.clone(), units })
    };
    [deployed(Side::Attacker)?, deployed(Side::Defender)?].into_iter().for_each(|event| turn.emit_own(event));
    Ok(())
}

fn play_planned_turn(turn: &mut Turn, battle: &Battle) -> Verdict {
    let plan = plan_of(turn, battle, battle.acting)?;
    if may_retreat(battle) && plan.retreats(battle, battle.acting) {
        return aftermath::retreat(turn, battle, battle.acting);
    }
    finish_turn(turn, battle, Some(&plan))
}

/// FW-81: only at the start of a turn.
pub(crate) fn may_retreat(battle: &Battle) -> bool {
    battle.aims.is_empty() && !battle.has_moved
}

/// FW-61: fleeing units run and the plan, if it is in charge, moves the rest. Then come the shots and the melees.
fn finish_turn(turn: &mut Turn, battle: &Battle, plan: Option<&Plan>) -> Verdict {
    let (side, mut field, mut moves) = (battle.acting, battle.clone(), Vec::new());
    for number in battle.numbers(side) {
        let range = Range { battle: &field, rules: &turn.rules.battle, readings: turn.readings };
        let made = match field.find(side, number) {
            Some(unit) if unit.stance.fleeing => ordered(&field, unit, &[], None, false).ok(),
            unit => unit.zip(plan).and_then(|(unit, plan)| plan.advance(range, unit)).map(|(_, made)| made),
        };
        if let Some(made) = made {
            moves.extend(movement::make(&mut field, made, || enemy_evades(turn, battle))?);
        }
    }
    let player = battle.owner(side).clone();
    if !moves.is_empty() {
        turn.emit_own(Event::UnitsMoved { player: player.clone(), moves });
    }
    missiles::shoot_all(turn)?;
    combat::fight_all(turn)?;
    turn.emit_own(Event::BattleTurnEnded { player, turn: battle.turn });
    Ok(())
}

fn enemy_evades(turn: &Turn, battle: &Battle) -> Verdict<bool> {
    Ok(standing::orders(turn, battle.owner(battle.acting.enemy()), &battle.hex)?.evade.unwrap_or(true))
}

/// Lets each of the acting side's units act in order of number, each on the field as the one before left it.
fn for_each_unit(turn: &mut Turn, act: impl Fn(&mut Turn, &Battle, &Unit) -> Verdict) -> Verdict {
    let numbers = turn.state().battle.as_ref().map(|battle| battle.numbers(battle.acting));
    for number in numbers.into_iter().flatten() {
        if let Some(battle) = turn.state().battle.clone() {
            battle.find(battle.acting, number).map_or(Ok(()), |unit| act(turn, &battle, unit))?;
        }
    }
    Ok(())
}

pub(crate) fn decide(turn: &mut Turn, seat: &SeatId, command: Command) -> Verdict {
    use Command as C;
    let Some(battle) = turn.state().battle.clone() else { return Ok(()) };
    let (side, player) = (battle.side_of(seat), seat.clone());
    let commands_here = battle.owner(side) == seat && battle.army(side).manual;
    match (command, battle.turn) {
        (C::Plan {}, _) if commands_here => turn.emit_own(Event::PlanTookOver { player }),
        _ if !turn.table().awaits(seat) => {
            let detail = format!("the battle at {} must finish first, and it is not waiting for you", battle.hex);
            return Err(Rejection::rule(if commands_here { "FW-61" } else { "FW-23" }, "not_your_turn", detail));
        }
        (C::Deploy(posting), 0) => {
            Deployment::new(&Board::of(turn), &battle, side, &turn.private(seat)?.deployment).post(&posting)?;
            turn.emit_private(seat, Event::UnitFiled { player, posting });
        }
        (C::Cancel {}, 0) => flow::cancel(turn, seat)?,
        (C::Done {}, 0) => turn.emit_own(Event::DeploymentSealed { player }),
        (_, 0) => {
            return Err(Rejection::rule(
                "FW-59",
                "wrong_step",
                "the armies are deploying; send `deploy`, `done` or `plan`",
            ));
        }
        (C::Move { unit, path, face }, _) => {
            let unit = battle.unit(side, unit).map_err(|error| error.at("unit"))?;
            let path: Vec<Cell> =
                path.iter().map(|hex| hex.parse::<Cell>()).collect::<Verdict<_>>().map_err(|it| it.at("path"))?;
            let made = ordered(&battle, unit, &path, face, turn.state().knows(seat, Tactic::FlankTurn))?;
            let moves = movement::make(&mut Battle::clone(&battle), made, || enemy_evades(turn, &battle))?;
            turn.emit_own(Event::UnitsMoved { player, moves });
        }
        (C::Shoot { unit, target }, _) => list(turn, &battle, Aim { unit, target, spell: None })?,
        (C::Cast { spell, target }, _) => {
            let wizard = battle.units_of(side).find(|unit| unit.code == Code::Wizard);
            let wizard =
                wizard.ok_or_else(|| Rejection::rule("G-4", "no_wizard", "you have no wizard on the field"))?;
            list(turn, &battle, Aim { unit: wizard.number, target, spell: Some(spell) })?;
        }
        (C::Retreat {}, _) if may_retreat(&battle) => aftermath::retreat(turn, &battle, side)?,
        (C::Retreat {}, _) => {
            let detail = "a retreat comes at the start of a turn; send `done`, and retreat in your next";
            return Err(Rejection::rule("FW-81", "turn_begun", detail));
        }
        (C::Done {}, _) => finish_turn(turn, &battle, None)?,
        _ => {
            let detail = "it is your battle turn; `move` a unit by its number, as in `move 1 to HEX-HEX`, or send `shoot`, \
                `cast`, `done`, `retreat` or `plan`";
            return Err(Rejection::rule("FW-61", "wrong_step", detail));
        }
    }
    Ok(())
}

/// A unit shoots once in a turn, so a second aim replaces its first.
fn list(turn: &mut Turn, battle: &Battle, aim: Aim) -> Verdict {
    Range { battle, rules: &turn.rules.battle, readings: turn.readings }.judge(battle.acting, aim)?;
    turn.emit_own(Event::Aimed { player: battle.owner(battle.acting).clone(), aim });
    Ok(())
}
