//! Variables that have no value, and changes to them that would be lost.

use std::collections::BTreeMap;

use rhai::{AST, ASTFlags, ASTNode, Expr, FnPtr, ParseErrorType, Scope, ScriptFuncPayload, Stmt};

use super::syntax::syntax_fault;
use super::{Fault, MAX_FAULTS, parser};

/// Methods that are called only to change a list or a map.
const CHANGING: [&str; 9] = ["push", "append", "insert", "clear", "set", "mixin", "sort", "reverse", "truncate"];

/// Only constants stand outside functions, and no variable is used before it has a value.
pub fn check_variables(ast: &AST, text: &str, found: &mut Vec<Fault>) {
    let mut constants = Scope::new();
    for statement in ast.statements() {
        match statement {
            Stmt::Var(it, flags, _) if flags.contains(ASTFlags::CONSTANT) => _ = constants.push_constant(it.0.name.as_str(), ()),
            Stmt::Noop(_) => {}
            other => found.push((
                other.position().line().unwrap_or(1),
                "only `const` and `fn` stand outside a function; put this in a hook, and keep what changes with `remember`".into(),
            )),
        }
    }
    let mut strict = parser();
    strict.set_strict_variables(true);
    for _ in 0..MAX_FAULTS {
        let Err(error) = strict.compile_with_scope(&constants, text) else { break };
        found.push(syntax_fault(&error, text));
        let ParseErrorType::VariableUndefined(name) = *error.0 else { break };
        constants.push(name, ());
    }
}

/// A closure has copies of the variables around it, so a change to one is lost with no error.
pub fn check_closures(ast: &AST, found: &mut Vec<Fault>) {
    // Rhai makes a function of each closure, and curries it with what it captures.
    let mut captures = BTreeMap::<String, Vec<String>>::new();
    ast.walk(&mut |path| {
        if let Some(ASTNode::Expr(Expr::FnCall(call, _))) = path.last()
            && let [Expr::DynamicConstant(closure, _), captured @ ..] = &call.args[..]
            && let Some(closure) = closure.read_lock::<FnPtr>().filter(|_| call.name == "curry")
        {
            captures.insert(closure.fn_name().into(), captured.iter().filter_map(root).map(String::from).collect());
        }
        true
    });
    for function in ast.iter_fn_def() {
        let (Some(captured), ScriptFuncPayload::Statements(body)) = (captures.get(&*function.name), &function.body)
        else {
            continue;
        };
        let mut judge = |path: &[ASTNode]| {
            let changed = match path.last() {
                Some(ASTNode::Stmt(Stmt::Assignment(it))) => &it.1.lhs,
                Some(ASTNode::Expr(chain @ (Expr::Dot(it, ..) | Expr::Index(it, ..)))) if ends_in_a_change(&it.rhs) => {
                    chain
                }
                _ => return true,
            };
            if let Some(name) = root(changed).filter(|name| captured.iter().any(|it| it == name)) {
                let detail = format!(
                    "a closure changes only its own copy of `{name}`; write a loop, as in `for it in list {{ … }}`"
                );
                found.push((changed.start_position().line().unwrap_or(1), detail));
            }
            found.len() < MAX_FAULTS
        };
        _ = body.statements().iter().all(|statement| statement.walk(&mut Vec::new(), &mut judge));
    }
}

/// The variable with which `a`, `a.b` or `a[b]` starts.
fn root(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Variable(it, ..) => Some(&it.1),
        Expr::Dot(it, ..) | Expr::Index(it, ..) => root(&it.lhs),
        _ => None,
    }
}

fn ends_in_a_change(chain: &Expr) -> bool {
    match chain {
        Expr::MethodCall(call, _) => CHANGING.contains(&call.name.as_str()),
        Expr::Dot(it, ..) | Expr::Index(it, ..) => ends_in_a_change(&it.rhs),
        _ => false,
    }
}
