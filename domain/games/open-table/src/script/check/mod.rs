//! Finds a script's mistakes without running it. Each is told with its line, and with what was perhaps meant.

mod syntax;
mod variables;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use ledger_engine::campaign::SCHEMAS;
use ledger_engine::prelude::*;
use ledger_engine::schema::Schema;
use ledger_engine::table::Script;
use ledger_engine::text::nearest;
use rhai::{AST, ASTNode, Expr, FnCallExpr, Stmt};
use syntax::{parse_all, syntax_fault};
use variables::{check_closures, check_variables};

use super::sandbox::{ENGINE, parser, with_stack};
use super::{HOOKS, library};
use crate::Command;

const MAX_FAULTS: usize = 10;
/// Rhai's own, which are not among its packages' functions.
const KEYWORDS: [&str; 7] = ["Fn", "call", "curry", "type_of", "is_def_fn", "is_def_var", "is_shared"];
const ABSENT: [&str; 5] = ["print", "debug", "sleep", "parse_json", "exit"];
/// Lines of a mail that start so are no orders.
const QUESTIONS: [&str; 9] = ["help", "status", "check", "map", "look", "as", "report", "load", "deadline"];

static OWN_COMMANDS: LazyLock<Schema> = LazyLock::new(Schema::of::<Command>);
static BUILT_IN: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let names = ENGINE.collect_fn_metadata(None, |it| Some(it.metadata.name.to_string()), true).into_iter();
    names.chain(KEYWORDS.map(String::from)).filter(|name| !ABSENT.contains(&name.as_str())).collect()
});

type Fault = (usize, String);

pub fn parse(text: &str) -> Result<AST, String> {
    with_stack(|| parser().compile(text)).map_err(|error| in_words(syntax_fault(&error, text)))
}

fn in_words((line, detail): Fault) -> String {
    format!("line {line}: {detail}")
}

pub fn check(scenario: &Scenario, faults: &mut Faults) {
    let text = &scenario.script;
    if text.len() > Script::MAX_BYTES {
        return faults.add("/script", format!("a script has at most {} KiB", Script::MAX_BYTES >> 10));
    } else if text.trim().is_empty() {
        return;
    }
    let script = Script::read(text);
    let mut found = script.faults.clone();
    with_stack(|| {
        let Some((ast, readable)) = parse_all(text, &mut found) else { return };
        let called = check_calls(&ast, text, &mut found);
        check_variables(&ast, &readable, &mut found);
        check_closures(&ast, &mut found);
        // What could not be read may call any function.
        if readable == *text {
            check_functions(&ast, text, &script, &called, &mut found);
        }
    });
    check_declarations(&script, scenario, &mut found);
    check_comparisons(&script, scenario, &mut found);
    found.sort();
    found.dedup();
    faults.add_all("/script".into(), found.into_iter().take(MAX_FAULTS).map(in_words));
}

fn meant<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> String {
    nearest(typed, known).map(|it| format!("; did you mean `{}`?", it.as_ref())).unwrap_or_default()
}

/// Returns the names that are called.
fn check_calls(ast: &AST, text: &str, found: &mut Vec<Fault>) -> BTreeSet<String> {
    let own: BTreeSet<(&str, usize)> = ast.iter_functions().map(|it| (it.name, it.params.len())).collect();
    let (own_names, mut called): (BTreeSet<&str>, _) = (own.iter().map(|it| it.0).collect(), BTreeSet::new());
    let mut judge = |call: &FnCallExpr, is_method: bool| {
        let (name, count) = (call.name.as_str(), call.args.len());
        called.insert(name.to_owned());
        let ours = || library::all().filter(|it| it.name() == name);
        let fits = own.contains(&(name, count)) || ours().any(|it| it.parameters().count() == count);
        if call.op_token.is_some() || !name.starts_with(char::is_alphabetic) || fits {
            None
        } else if !(own_names.contains(name)
            || BUILT_IN.contains(name)
            || is_method && text.contains(&format!("{name}:")))
        {
            let known = library::all().map(|it| it.name()).chain(own_names.iter().copied());
            let cure = match name {
                "print" | "debug" | "say" | "log" => "; write `tell`".into(),
                "random" | "rand" => "; write `roll(\"1d6\")`".into(),
                "includes" => "; write `contains`".into(),
                "forEach" => "; write a loop, as in `for seat in players() { … }`".into(),
                "length" | "size" | "count" => "; write `len`".into(),
                _ => meant(name, known.chain(BUILT_IN.iter().map(String::as_str))),
            };
            Some(format!("there is no function `{name}`{cure}"))
        } else if is_method || name == "remove" || ours().next().is_none() && BUILT_IN.contains(name) {
            None
        } else {
            let written = ast
                .iter_functions()
                .filter(|it| it.name == name)
                .map(|it| format!("`{name}({})`", it.params.join(", ")));
            let forms: Vec<String> = ours().map(|it| format!("`{}`", it.signature)).chain(written).collect();
            Some(format!("`{name}` is given {}; write {}", counted(count as u32, "value"), forms.join(" or ")))
        }
    };
    ast.walk(&mut |path| {
        let (fault, position) = match path.last() {
            Some(ASTNode::Expr(Expr::FnCall(call, at)) | ASTNode::Stmt(Stmt::FnCall(call, at))) => {
                (judge(call, false), *at)
            }
            Some(ASTNode::Expr(Expr::MethodCall(call, at))) => (judge(call, true), *at),
            Some(ASTNode::Expr(Expr::StringConstant(text, at))) if text.contains("${") => {
                (Some("`${…}` is filled in only between backticks, and not between quotes".into()), *at)
            }
            _ => return true,
        };
        found.extend(fault.map(|detail| (position.line().unwrap_or(1), detail)));
        found.len() < MAX_FAULTS
    });
    called
}

/// Each hook and order has its function, and no function that is meant as one is passed over.
fn check_functions(ast: &AST, text: &str, script: &Script, called: &BTreeSet<String>, found: &mut Vec<Fault>) {
    let hook_names = || HOOKS.iter().map(|(signature, _)| signature.split('(').next().unwrap_or_default());
    for function in ast.iter_functions().filter(|it| !it.name.contains('$')) {
        let (name, declared) = (function.name, script.hooks.iter().find(|it| it.function == function.name));
        let hook = declared.map_or(name, |it| &it.hook);
        let signature = hook_names().position(|it| it == hook).map(|index| HOOKS[index].0);
        let wanted = signature.map(|it| &it[hook.len()..]).or(script.order(name).map(|_| "(seat, order)"));
        let detail = match wanted {
            Some(wanted)
                if wanted.matches([',', '(']).count() - usize::from(wanted == "()") == function.params.len() =>
            {
                continue;
            }
            Some(wanted) => format!("write `fn {name}{wanted}`"),
            None if declared.is_some() => no_such("hook", hook, hook_names()),
            None if called.contains(name) => continue,
            None if name.starts_with("on_") || nearest(name, hook_names()).is_some() => {
                format!("nothing calls `{name}`, since {}", no_such("hook", name, hook_names()))
            }
            None if function.params == ["seat", "order"] || function.params == ["phase"] => {
                format!("nothing calls `{name}`; put `/// order: …` or `/// hook: …` above it, with three slashes")
            }
            None => continue,
        };
        let line = text.lines().position(|line| line.contains(&format!("fn {name}"))).unwrap_or(0) + 1;
        found.push((line, detail));
        if found.len() >= MAX_FAULTS {
            return;
        }
    }
}

fn commands(script: &Script) -> impl Iterator<Item = &String> {
    [&*OWN_COMMANDS, &SCHEMAS.table_command, &script.schema].into_iter().flat_map(|schema| schema.variants().keys())
}

/// A phase or an order that is compared with a misspelt name is never that, and nothing else would show it.
fn check_comparisons(script: &Script, scenario: &Scenario, found: &mut Vec<Fault>) {
    let phases = || scenario.phases.iter().map(|phase| &phase.id);
    for (line, number) in scenario.script.lines().zip(1..).filter(|(line, _)| !line.trim_start().starts_with("//")) {
        let parts: Vec<&str> = line.split('"').collect();
        for (code, name) in parts.chunks_exact(2).map(|pair| (pair[0].trim_end(), pair[1])) {
            let Some(left) = code.strip_suffix("==").or(code.strip_suffix("!=")) else { continue };
            let left = left.trim_end().trim_end_matches("()");
            let fault = match left.rsplit(|c: char| !c.is_alphanumeric() && c != '_' && c != '.').next() {
                Some("phase") if phases().next().is_some() && phases().all(|it| *it != name) => {
                    no_such("phase", name, phases())
                }
                Some("order.type") if commands(script).all(|it| it != name) => no_such("order", name, commands(script)),
                _ => continue,
            };
            found.push((number, fault));
            if found.len() >= MAX_FAULTS {
                return;
            }
        }
    }
}

fn check_declarations(script: &Script, scenario: &Scenario, found: &mut Vec<Fault>) {
    let known = || commands(script);
    let is_of_the_record = |name: &str| SCHEMAS.record_command.has(name) || SCHEMAS.remedy.has(name);
    if let Some((line, names)) = &script.allowed {
        let unknown = names.iter().filter(|name| !is_of_the_record(name) && known().all(|it| it != *name));
        found.extend(unknown.take(MAX_FAULTS).map(|name| (*line, no_such("order", name, known()))));
    }
    for order in &script.orders {
        let (name, verb) = (order.name.as_str(), order.form.split_whitespace().next().unwrap_or_default());
        if OWN_COMMANDS.has(name) || SCHEMAS.table_command.has(name) || is_of_the_record(name) || name == "set_up" {
            found.push((
                order.line,
                format!("the ledger has an order `{name}`; rename the function, or rule on that order in `before`"),
            ));
        } else if library::all().any(|it| it.name() == name && it.parameters().count() == 2) {
            found.push((order.line, format!("`{name}` would hide the table's function of that name; rename it")));
        } else if QUESTIONS.contains(&verb) {
            found.push((order.line, format!("`{verb}` has a meaning already; start the order with another word")));
        }
        let phases = || scenario.phases.iter().map(|phase| &phase.id);
        let unknown =
            order.phases.iter().filter(|name| !scenario.phases.is_empty() && phases().all(|it| *it != name.as_str()));
        found.extend(unknown.take(MAX_FAULTS).map(|name| (order.line, no_such("phase", name, phases()))));
    }
}
