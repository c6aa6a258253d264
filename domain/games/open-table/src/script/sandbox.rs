//! Runs one function of a script in Rhai, which is built with no floats, clock or modules.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use ledger_engine::prelude::*;
use ledger_engine::schema::MAX_NUMBER;
use ledger_engine::table::{DecisionContext, Script};
use ledger_engine::text::shortened;
use rhai::packages::{self, Package};
use rhai::{AST, Array, CallFnOptions, Dynamic, Engine, EvalAltResult, EvalContext, ImmutableString, Scope};
use scoped_tls_hkt::scoped_thread_local;
use serde_json::Value;

use super::library::{self, Call, Function, Outcome};
use super::limits::Meter;
use crate::Turn;

const MAX_CALL_DEPTH: usize = 200;
const MAX_TEXT_BYTES: usize = 256 << 10;
const MAX_ITEMS: usize = 50_000;
const MAX_FIELDS: usize = 250_000;
const MAX_VALUE_DEPTH: usize = 12;
/// Address space, of which only what is used takes memory. A list within lists is copied and dropped by recursion.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 256 << 20 } else { 96 << 20 };
/// Rhai does not measure a list when one of its items is assigned, so every so many reads of a variable do.
const MEASURE_EVERY: u32 = 13;

type Evaluated<T> = Result<T, Box<EvalAltResult>>;

struct Run {
    meter: Meter,
    outcome: Outcome,
    constants: BTreeMap<String, Dynamic>,
    reads: u32,
    /// Once it is set, every operation fails, so nothing in the script can catch it.
    stop: Option<(Rejection, rhai::Position)>,
}

scoped_thread_local!(static mut CONTEXT: DecisionContext);
scoped_thread_local!(static mut RUN: Run);

pub static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = parser();
    packages::CorePackage::new().register_into_engine(&mut engine);
    packages::LogicPackage::new().register_into_engine(&mut engine);
    packages::BasicMathPackage::new().register_into_engine(&mut engine);
    packages::BasicArrayPackage::new().register_into_engine(&mut engine);
    packages::BasicMapPackage::new().register_into_engine(&mut engine);
    packages::MoreStringPackage::new().register_into_engine(&mut engine);
    engine.set_max_call_levels(MAX_CALL_DEPTH).set_max_array_size(MAX_ITEMS).set_max_map_size(MAX_FIELDS);
    engine.on_progress(|_| RUN.with(Run::tick).err().map(|_| Dynamic::UNIT));
    engine.on_var(read_variable);
    replace_unbounded(&mut engine);
    for function in library::all() {
        let types = vec![TypeId::of::<Dynamic>(); function.parameters().count()];
        engine.register_raw_fn(function.name(), types, move |call, arguments| {
            RUN.with(|run| run.call(function, arguments, call.call_position()))
        });
    }
    engine
});

/// An engine with the language's syntax, and no functions.
pub fn parser() -> Engine {
    let mut engine = Engine::new_raw();
    engine.set_max_expr_depths(100, 100).set_max_string_size(MAX_TEXT_BYTES);
    // The first runs text that nobody has checked, and the second nests values where no limit sees them.
    engine.disable_symbol("eval").disable_symbol("curry");
    engine
}

/// These of Rhai's own could wait, or fill the memory, within one operation.
fn replace_unbounded(engine: &mut Engine) {
    let [text, number, list] = [TypeId::of::<ImmutableString>(), TypeId::of::<i64>(), TypeId::of::<Array>()];
    let barred: [(&str, &[TypeId]); 4] = [
        ("sleep", &[number]),
        ("parse_json", &[text]),
        ("pad", &[list, number, TypeId::of::<Dynamic>()]),
        ("pad", &[text, number, text]),
    ];
    for (name, types) in barred {
        engine
            .register_raw_fn(name, types, move |_, _| -> Evaluated<()> { Err(format!("there is no `{name}`").into()) });
    }
    fn replace(text: &mut ImmutableString, old: &str, new: &str) -> Evaluated<()> {
        if text.matches(old).count().saturating_mul(new.len()) > MAX_TEXT_BYTES {
            return Err(EvalAltResult::ErrorDataTooLarge(String::new(), rhai::Position::NONE).into());
        }
        *text = text.replace(old, new).into();
        Ok(())
    }
    engine.register_fn("replace", replace);
    engine.register_fn("replace", |text: &mut ImmutableString, old: char, new: &str| {
        replace(text, &old.to_string(), new)
    });
}

/// Lets functions read the script's constants. It also makes a closure capture copies, since values that are shared
/// can come to hold themselves, and would then never be freed.
fn read_variable(name: &str, _: usize, mut context: EvalContext) -> Evaluated<Option<Dynamic>> {
    RUN.with(|run| {
        let scope = context.scope_mut();
        let Some(value) = scope.get_mut(name) else {
            return Ok(run.constants.get(name).filter(|_| !scope.contains(name)).cloned());
        };
        if value.is_shared() {
            *value = value.take().flatten();
        }
        run.reads += 1;
        if run.reads.is_multiple_of(MEASURE_EVERY) {
            ENGINE.ensure_data_size_within_limits(value)?;
        }
        Ok(None)
    })
}

pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(STACK_BYTES, work)
}

pub fn failure(detail: impl Into<String>) -> Rejection {
    Rejection::refused(Script::FAILED, detail)
}

/// `outcome` is added to, whether or not the function fails.
pub fn run(turn: &mut Turn, ast: &AST, function: &str, arguments: &[Value], outcome: &mut Outcome) -> Verdict {
    let engine = LazyLock::force(&ENGINE);
    let (meter, constants) = (Meter::start(turn), BTreeMap::new());
    let mut run = Run { meter, outcome: std::mem::take(outcome), constants, reads: 0, stop: None };
    let evaluate = || {
        let mut scope = Scope::new();
        engine.run_ast_with_scope(&mut scope, ast)?;
        let constants = scope.iter().map(|(name, _, value)| (name.to_owned(), value)).collect();
        RUN.with(|run| run.constants = constants);
        let (options, arguments) =
            (CallFnOptions::new().eval_ast(false), Vec::from_iter(arguments.iter().map(to_rhai)));
        engine.call_fn_with_options::<Dynamic>(options, &mut Scope::new(), ast, function, arguments).map(drop)
    };
    let fault = with_stack(|| {
        let evaluated = CONTEXT.set(turn, || RUN.set(&mut run, || catch_unwind(AssertUnwindSafe(evaluate))));
        run.constants.clear();
        match evaluated {
            Ok(evaluated) => evaluated.err().map(|error| explain(&error)),
            Err(_) => Some((failure("Rhai cannot run it"), rhai::Position::NONE)),
        }
    });
    *outcome = run.outcome;
    run.meter.stop(turn);
    let line = run.stop.iter().chain(&fault).find_map(|(_, position)| position.line());
    match run.stop.or(fault) {
        Some((stop, _)) if stop.code == library::FINISHED => Ok(()),
        Some((stop, _)) if stop.code == Script::FAILED => {
            let place = line.map_or(format!("in `{function}`"), |line| format!("at line {line}"));
            Err(stop.introduced(&format!("the house rules failed {place}")))
        }
        Some((stop, _)) => Err(stop),
        None => Ok(()),
    }
}

impl Run {
    fn tick(&mut self) -> Result<(), ()> {
        if self.stop.is_none() {
            self.stop = self.meter.operation().err().map(|why| (failure(why), rhai::Position::NONE));
        }
        self.stop.as_ref().map_or(Ok(()), |_| Err(()))
    }

    fn call(&mut self, function: &Function, given: &[&mut Dynamic], at: rhai::Position) -> Evaluated<Dynamic> {
        let mut room = MAX_TEXT_BYTES;
        let arguments: Verdict<Vec<Value>> = given.iter().map(|it| from_rhai(it, 0, &mut room)).collect();
        let answer = arguments.and_then(|arguments| {
            CONTEXT.with(|context| {
                let setting = context.setting().clone();
                let (turn, bytes) = (Turn::new(context, &setting), MAX_TEXT_BYTES - room);
                let Run { meter, outcome, .. } = self;
                function.call(&mut Call { turn, function, arguments, bytes, meter, outcome })
            })
        });
        answer.map(|value| to_rhai(&value)).map_err(|stop| {
            self.stop.get_or_insert((stop, at));
            EvalAltResult::ErrorTerminated(Dynamic::UNIT, at).into()
        })
    }
}

fn to_rhai(value: &Value) -> Dynamic {
    match value {
        Value::Null => Dynamic::UNIT,
        Value::Bool(truth) => Dynamic::from_bool(*truth),
        Value::Number(number) => number.as_i64().map_or(Dynamic::UNIT, Dynamic::from_int),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => Dynamic::from_array(items.iter().map(to_rhai).collect()),
        Value::Object(fields) => Dynamic::from_map(fields.iter().map(|(key, it)| (key.into(), to_rhai(it))).collect()),
    }
}

/// `room` is the bytes that are left.
fn from_rhai(value: &Dynamic, depth: usize, room: &mut usize) -> Verdict<Value> {
    let too_large = || failure("this value is too large, or too deeply nested, for the table");
    let spend = |room: &mut usize, bytes: usize| room.checked_sub(bytes).map(|left| *room = left).ok_or_else(too_large);
    spend(room, if depth > MAX_VALUE_DEPTH { usize::MAX } else { 4 })?;
    Ok(if let Ok(text) = value.as_immutable_string_ref() {
        spend(room, text.len())?;
        text.as_str().into()
    } else if let Ok(items) = value.as_array_ref() {
        items.iter().map(|item| from_rhai(item, depth + 1, room)).collect::<Verdict<_>>()?
    } else if let Ok(fields) = value.as_map_ref() {
        let field = |(key, it): (&rhai::Identifier, _)| {
            spend(room, key.len())?;
            Ok((key.to_string(), from_rhai(it, depth + 1, room)?))
        };
        Value::Object(fields.iter().map(field).collect::<Verdict<_>>()?)
    } else if let Ok(number) = value.as_int() {
        Some(number).filter(|it| (-MAX_NUMBER..=MAX_NUMBER).contains(it)).ok_or_else(too_large)?.into()
    } else if let Ok(truth) = value.as_bool() {
        truth.into()
    } else if let Ok(letter) = value.as_char() {
        letter.to_string().into()
    } else if value.is_unit() {
        Value::Null
    } else {
        return Err(failure("the table takes only numbers, text, true or false, lists and maps"));
    })
}

/// Rhai's error in an author's words.
fn explain(error: &EvalAltResult) -> (Rejection, rhai::Position) {
    use EvalAltResult as E;
    let (mut inner, mut position) = (error, error.position());
    while let E::ErrorInFunctionCall(_, _, cause, _) = inner {
        (inner, position) = (cause, Some(cause.position()).filter(|it| !it.is_none()).unwrap_or(position));
    }
    const MISSING: &str =
        "a value is missing; a misspelt or absent field gives `()`, and `piece.morale ?? 0` a default";
    let detail = match inner {
        E::ErrorFunctionNotFound(call, _) if call.contains("()") => format!("in `{call}`, {MISSING}"),
        E::ErrorFunctionNotFound(call, _) => format!("`{}` does not work on values of these types", shortened(call)),
        E::ErrorDotExpr(detail, _) if detail.contains("'length'") => "write `.len()` for the length".into(),
        E::ErrorMismatchDataType(wanted, ..) if wanted == "bool" => {
            "a condition must be true or false; compare the value, as in `order.card != ()` or `it.hidden == true`"
                .into()
        }
        E::ErrorDotExpr(detail, _) if detail.contains("'()'") => MISSING.into(),
        E::ErrorDotExpr(detail, _) if detail.contains("'string'") => {
            format!(
                "{detail}; it is text. If it is an id, look it up first, as in `area(id)`, `piece(id)` or `card(id)`"
            )
        }
        E::ErrorMismatchDataType(_, found, _) if found == "()" => MISSING.into(),
        E::ErrorMismatchDataType(wanted, found, _) => format!("this needs a value of type {wanted}, and got {found}"),
        E::ErrorStackOverflow(_) => "its functions call each other without end".into(),
        E::ErrorDataTooLarge(..) => "a list or a text has grown too large".into(),
        E::ErrorRuntime(thrown, _) => match thrown.as_immutable_string_ref() {
            Ok(text) => text.chars().take(300).collect(),
            Err(_) => "it threw an error".into(),
        },
        other => other.to_string().split(" (line ").next().unwrap_or_default().chars().take(300).collect(),
    };
    (failure(detail), position)
}
