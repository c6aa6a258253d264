//! What the parser finds, in an author's words.

use std::collections::BTreeSet;

use rhai::{AST, ParseError, ParseErrorType};

use super::{Fault, MAX_FAULTS, meant, parser};

/// The parser stops at its first error. So the function that has it is emptied, and the rest are read again. Returns the
/// text that could be read, with its lines where they were.
pub fn parse_all(text: &str, found: &mut Vec<Fault>) -> Option<(AST, String)> {
    let mut text = text.to_owned();
    for _ in 0..MAX_FAULTS {
        let error = match parser().compile(&text) {
            Ok(ast) => return Some((ast, text)),
            Err(error) => error,
        };
        let fault = syntax_fault(&error, &text);
        let rest = without_function(&text, fault.0).filter(|rest| *rest != text);
        found.push(fault);
        text = rest?;
    }
    None
}

/// `None` unless a function plainly holds the line: it starts at the margin, and so does its closing brace.
fn without_function(text: &str, number: usize) -> Option<String> {
    let mut lines: Vec<&str> = text.lines().collect();
    let first = lines.get(..number)?.iter().rposition(|line| line.starts_with("fn "))?;
    let next = (first + 1..lines.len()).find(|at| lines[*at].starts_with("fn ")).unwrap_or(lines.len());
    let is_one_line = lines[first].trim_end().ends_with('}');
    let last = if is_one_line { first } else { (first..next).find(|at| lines[*at].starts_with('}'))? };
    let empty = format!("{} {{}}", &lines[first][..=lines[first].find(')').filter(|_| number <= last + 1)?]);
    lines[first..=last].fill("");
    lines[first] = &empty;
    Some(lines.iter().map(|line| format!("{line}\n")).collect())
}

pub fn syntax_fault(ParseError(kind, position): &ParseError, text: &str) -> Fault {
    let number = position.line().unwrap_or(1).min(text.lines().count().max(1));
    let line = text.lines().nth(number - 1).unwrap_or_default();
    let has_fraction =
        line.as_bytes().windows(3).any(|it| it[0].is_ascii_digit() && it[1] == b'.' && it[2].is_ascii_digit());
    let opens_with_a_key =
        |rest: &str| rest.trim_start().trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').starts_with(':');
    let has_bare_map =
        line.match_indices('{').any(|(at, _)| !line[..at].ends_with(['#', '$']) && opens_with_a_key(&line[at + 1..]));
    let words = || line.split(|c: char| !c.is_alphanumeric() && c != '_');
    let detail = match &**kind {
        ParseErrorType::VariableUndefined(name) if name == "Math" => {
            "there is no `Math`; write `min`, `max` or `abs` alone. Division rounds down by itself".into()
        }
        ParseErrorType::VariableUndefined(name) => {
            let others = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word != name);
            let cure = Some(meant(name, others.collect::<BTreeSet<_>>())).filter(|it| !it.is_empty());
            format!(
                "`{name}` has no value here{}",
                cure.unwrap_or(format!("; write `let {name} = …`, or put text in quotes"))
            )
        }
        ParseErrorType::FnDuplicatedDefinition(name, _) => {
            format!("there is a function `{name}` already; rename this one, and put `/// hook: {name}` above it")
        }
        _ if line.contains(['“', '”', '‘', '’']) => format!("{kind}; type plain quotes, `\"`"),
        ParseErrorType::BadInput(_) if line.matches('\'').count() > 1 => "put text between double quotes, `\"`".into(),
        _ if line.trim_start().starts_with("for") && (words().any(|word| word == "of") || line.contains("for (")) => {
            "write a loop as `for seat in players() { … }`, or `for n in 0..3 { … }`".into()
        }
        _ if words().any(|word| ["null", "nil", "undefined"].contains(&word)) => "write `()` for no value".into(),
        _ if line.contains("=>") && !text.contains("switch") => "write a closure as `|it| it.owner == seat`".into(),
        _ if has_bare_map => format!("{kind}; a map starts with `#{{`, as in `#{{ count: 2 }}`"),
        _ if has_fraction => "there are only whole numbers; for a half of `n`, write `n / 2`".into(),
        _ if words().any(|word| word == "with") => {
            format!("{kind}; `with` is a word of Rhai's, so write it in quotes: `order[\"with\"]`")
        }
        _ if words().any(|word| ["def", "function", "var"].contains(&word)) => {
            format!("{kind}; write `fn` for a function, and `let` for a variable")
        }
        ParseErrorType::MissingToken(token, _) if token == ";" => format!("{kind}; see the end of the line above too"),
        _ => kind.to_string(),
    };
    (number, detail)
}
