//! Checks and runs a scenario's script. What it does goes on record as events, so replay never runs it.

mod acting;
mod check;
mod heap;
mod library;
mod limits;
pub(crate) mod orders;
pub(crate) mod questions;
mod reading;
mod sandbox;
mod shelf;

use std::sync::Arc;

use ledger_engine::prelude::*;
use ledger_engine::table::{Marches, Setting};
use serde_json::Value;

pub(crate) use check::check;
pub use heap::Metered;
pub(crate) use library::Outcome;
pub use library::reference;
pub(crate) use sandbox::failure;
pub use shelf::{HouseRule, SHELF, Term};

use crate::umpire::{self, reports};
use crate::{Event, Turn};

/// The code of a refusal by the script.
pub(crate) const REFUSED: &str = "house_rule";
const HOOKS: [(&str, &str); 8] = [
    ("on_set_up()", "Once, after the opening deal and before the first phase"),
    ("on_phase(phase)", "As a phase begins"),
    (
        "before(seat, order)",
        "Before a player's order that the table would take. `order` is a map, as in its JSON. A move also has `pieces`: all that go.",
    ),
    ("after(seat, order)", "After it, when it can still be refused"),
    (
        "on_round(round, orders)",
        "When a sealed round is opened. `orders` is a map from each seat that sealed to its text.",
    ),
    ("on_resolve()", "When held orders have been carried out, before the turn is published"),
    ("on_timeout(seat)", "For each seat that misses a deadline, before the game moves on"),
    ("on_choice(seat, topic, option)", "When a seat answers an `ask`"),
];

/// The script, parsed once for each scenario. A stored one is never held to [`check`], which may have grown stricter.
fn program(setting: &Setting) -> &Result<rhai::AST, String> {
    let parsed = setting.script().compiled.get_or_init(|| Arc::new(check::parse(&setting.scenario.script)));
    parsed.downcast_ref().expect("only this fills the slot")
}

/// The function of the hook's own name, and then those that are declared for it.
pub(crate) fn functions(setting: &Setting, hook: &str) -> Vec<String> {
    if !setting.scenario.script.contains(hook) {
        return Vec::new();
    }
    let is_defined = program(setting).as_ref().ok().is_none_or(|ast| ast.iter_functions().any(|it| it.name == hook));
    let declared = setting.script().hooks.iter().filter(|it| it.hook == hook && it.function != hook);
    is_defined.then(|| hook.to_owned()).into_iter().chain(declared.map(|it| it.function.clone())).collect()
}

pub(crate) fn defines(turn: &Turn, hook: &str) -> bool {
    !functions(turn.setting(), hook).is_empty()
}

pub(crate) fn run(
    turn: &mut Turn,
    functions: &[String],
    arguments: &[Value],
    is_for_an_order: bool,
) -> Verdict<Outcome> {
    turn.check_script_is_on()?;
    let (setting, mut outcome) = (turn.setting().clone(), Outcome { is_for_an_order, ..Outcome::default() });
    turn.script.has_run = true;
    let ast = program(&setting).as_ref().map_err(|detail| failure(format!("the house rules failed at {detail}")))?;
    for function in functions {
        if !turn.table().has_ended() {
            sandbox::run(turn, ast, function, arguments, &mut outcome)?;
        }
    }
    // What depends on a secret leaves the same events whether or not it did anything.
    if outcome.has_read_secrets && !outcome.has_acted {
        turn.emit_own(Event::ScriptRan {});
    }
    if turn.table().sides.is_screened && (outcome.has_read_secrets || turn.has_unrecorded_pieces()) {
        report_pieces(turn)?;
    }
    Ok(outcome)
}

pub(crate) fn report_pieces(turn: &mut Turn) -> Verdict {
    turn.record_pieces(&Marches::new());
    match turn.scenario.holds_orders() {
        _ if umpire::is_withheld(turn) => Ok(()),
        true => reports::of_pieces(turn),
        false => reports::in_full(turn),
    }
}
