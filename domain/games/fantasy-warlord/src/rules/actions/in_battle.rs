//! What a seat may do on the battlefield.

use std::collections::{BTreeSet, VecDeque};

use ledger_engine::prelude::*;

use super::{done, offer};
use crate::Board;
use crate::model::{Aim, Battle, Cell, Code, Command, Posting, Private, Spell, Tactic, Unit, word};
use crate::rules::battle::{self, Deployment, Plan, Range};

/// The next unit that the standing plan would deploy.
pub(crate) fn next_posting(board: &Board, battle: &Battle, seat: &SeatId, private: &Private) -> Option<Posting> {
    let side = battle.side_of(seat);
    let deployment = Deployment::new(board, battle, side, &private.deployment);
    let posted = deployment.units.len();
    let unit = deployment.complete(&Plan::new(&private.standing.at(&battle.hex), side)).into_iter().nth(posted)?;
    let (stands, hex) = (unit.kind.map(|_| unit.strength), unit.at.to_string().into());
    let (skirmish, shieldwall) = (unit.stance.skirmish, unit.stance.shieldwall);
    Some(Posting { code: unit.code, hex, stands, leader: unit.leader, skirmish, shieldwall })
}

/// A legal shot or spell as a command.
pub(crate) fn aimed(aim: Aim) -> Command {
    match aim.spell {
        Some(spell) => Command::Cast { spell, target: aim.target },
        None => Command::Shoot { unit: aim.unit, target: aim.target },
    }
}

pub(super) fn list(board: &Board, battle: &Battle, seat: &SeatId, private: &Private) -> Vec<Action> {
    let hand_over = Action::new(&Command::Plan {}, "Let the standing plan fight the rest of the battle");
    if battle.turn == 0 {
        let deploy = next_posting(board, battle, seat, private).map(|it| {
            let deployment = Deployment::new(board, battle, battle.side_of(seat), &private.deployment);
            let rows = Names::join(deployment.rows().iter().map(i32::to_string));
            let free = deployment.cells().filter(|cell| deployment.units.iter().all(|unit| unit.at != *cell));
            let codes = deployment.available().into_iter().map(|(code, most, left)| {
                let label = if code.is_leader() { word(code) } else { format!("{}, {left} stands left", word(code)) };
                Choice::new(code).label(label).narrows("stands", 1..=most)
            });
            let most = 3 * board.rules.battle.rank;
            Action::new(&Command::Deploy(it), "Deploy a unit")
                .options("code", codes)
                .label("code", "Troops")
                .options("stands", (1..=most).map(Choice::new))
                .options("hex", free.map(|cell| Choice::new(cell.to_string())))
                .target("hex")
                .on_battlefield()
                .blank()
                .term(format!(
                "Give each unit a line. A unit is 1 to 12 stands of one kind, in rows {rows}. A leader stands alone: `deploy \
                 hero at HEX`, `deploy wizard at HEX`. A hex is its column and then its row. A tactic counts only if you \
                 write its code, such as KN for HC with lances."
            ))
        });
        return deploy.into_iter().chain([done("Deploy the rest by the standing plan"), hand_over]).collect();
    }
    let (side, range) = (battle.acting, Range { battle, rules: &board.rules.battle, readings: board.readings });
    let (mut actions, may_flank) = (Vec::new(), board.state.knows(seat, Tactic::FlankTurn));
    let wizard = battle.units_of(side).find(|unit| unit.code == Code::Wizard);
    for unit in battle.units_of(side) {
        let around = std::iter::once(unit.front()).chain(unit.at.around().filter(|cell| *cell != unit.front()));
        let steps =
            around.filter(|to| to.is_on_field() && battle::ordered(battle, unit, &[*to], None, may_flank).is_ok());
        let step = |to: String| Command::Move { unit: unit.number, path: vec![to.into()], face: None };
        actions.extend(
            offer(
                "path",
                steps.map(|cell| cell.to_string()).collect(),
                &format!("Move {unit} from {}, up to {} points", unit.at, unit.code.speed()),
                step,
            )
            .map(|action| {
                let routes = routes(battle, unit, may_flank)
                    .into_iter()
                    .map(|path| Choice::new(&path).at(&path[path.len() - 1]));
                of_unit(action, "unit", unit)
                    .options("path", routes)
                    .label("path", "To")
                    .target("path")
                    .term("List each hex, joined by `-`.")
            }),
        );
        let spells = unit.spells.iter().filter(|_| wizard == Some(unit)).copied().map(Some);
        for spell in std::iter::once(None).chain(spells) {
            let aim = |target| Aim { unit: unit.number, target, spell };
            let mut targets = battle.numbers(if spell == Some(Spell::Ward) { side } else { side.enemy() });
            targets.retain(|target| range.judge(side, aim(*target)).is_ok());
            let summary = spell.map_or_else(|| format!("Shoot with {unit}"), |spell| format!("Cast {}", word(spell)));
            let aimed_at = battle.units_of(if spell == Some(Spell::Ward) { side } else { side.enemy() });
            let aimed_at = aimed_at.filter(|it| targets.contains(&it.number));
            let options: Vec<Choice> =
                aimed_at.map(|it| Choice::new(it.number).at(&it.at.to_string()).label(it.to_string())).collect();
            actions.extend(offer("target", targets, &summary, |target| aimed(aim(target))).map(|action| {
                of_unit(action, if spell.is_some() { "spell" } else { "unit" }, unit)
                    .options("target", options)
                    .target("target")
            }));
        }
    }
    actions.push(done("Shoot, fight and end your battle turn"));
    actions.extend(battle::may_retreat(battle).then(|| {
        Action::new(&Command::Retreat {}, "Retreat, and lose stands to the pursuit of their cavalry and heroes")
    }));
    actions.push(hand_over);
    actions
}

/// Both sides number their units from 1, so a unit is touched by its hex.
fn of_unit(action: Action, field: &str, unit: &Unit) -> Action {
    let choice = Choice::new(&action.example[field]).at(&unit.at.to_string()).label(unit.to_string());
    action.options(field, [choice]).subject(field).on_battlefield()
}

/// A way to each hex in which a unit can stop. Steps straight ahead cost least, and are tried first.
fn routes(battle: &Battle, unit: &Unit, may_flank: bool) -> Vec<Vec<String>> {
    let (mut found, mut seen, mut queue) =
        (Vec::new(), BTreeSet::from([unit.at.to_string()]), VecDeque::from([Vec::new()]));
    while let Some(path) = queue.pop_front() {
        let here: Cell = path.last().copied().unwrap_or(unit.at);
        for to in [here.toward(unit.facing)].into_iter().chain(here.around()).filter(|to| to.is_on_field()) {
            let longer = [&path[..], &[to]].concat();
            if !seen.contains(&to.to_string()) && battle::ordered(battle, unit, &longer, None, may_flank).is_ok() {
                seen.insert(to.to_string());
                found.push(longer.iter().map(Cell::to_string).collect());
                queue.push_back(longer);
            }
        }
    }
    found
}
