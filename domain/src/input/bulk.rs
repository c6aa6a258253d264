//! Refuses a document that would take too much memory, before it is parsed.
//!
//! The eight bytes of `{"a":0},` become over six hundred, so a limit on bytes is not enough.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::Syntax;
use crate::{Rejection, Verdict};

/// Room for the most pieces, cards and areas, each with attributes.
const MAX_CONTAINERS: usize = 120_000;
const MAX_VALUES: usize = 500_000;
/// The TOML parser keeps every token, spaces and line ends too.
const MAX_TOML_TOKENS: usize = 1_500_000;

pub(super) fn check_bulk(text: &str, syntax: Syntax) -> Verdict {
    check_within(text, syntax, MAX_CONTAINERS, MAX_VALUES)
}

/// For a line of an export. The record spells a scenario out, and so may hold more than was sent.
pub(crate) fn check_recorded_bulk(line: &str) -> Verdict {
    check_within(line, Syntax::Json, 2 * MAX_CONTAINERS, 3 * MAX_VALUES)
}

/// JSON's strings, brackets and commas are also TOML's, so one lexer counts both. It errs on the high side.
fn check_within(text: &str, syntax: Syntax, most_containers: usize, most_values: usize) -> Verdict {
    if text.len() <= most_containers {
        return Ok(());
    }
    let (is_toml, mut containers, mut commas) = (syntax == Syntax::Toml, 0, 0);
    for (tokens, token) in Source::new(text).lex().enumerate() {
        match token.kind() {
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => containers += 1,
            TokenKind::Dot if is_toml => containers += 1,
            TokenKind::Comma => commas += 1,
            _ => {}
        }
        let excess = if containers > most_containers {
            format!("{most_containers} objects and lists; leave some out")
        } else if containers + commas > most_values {
            format!("{most_values} values; leave some out")
        } else if is_toml && tokens > MAX_TOML_TOKENS {
            format!("{MAX_TOML_TOKENS} words, marks and spaces of TOML; send it as JSON")
        } else {
            continue;
        };
        return Err(Rejection::refused("too_many_values", format!("this document has over {excess}")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_taken(text: &str) -> bool {
        check_bulk(text, Syntax::of(text)).is_ok()
    }

    /// Two containers, and `count` items within them.
    fn list_of(item: &str, count: usize) -> String {
        format!("{{\"a\":[{}]}}", vec![item; count].join(","))
    }

    #[test]
    fn containers_and_values_are_counted_to_their_limits() {
        assert!(is_taken(&list_of("{}", 119_998)) && !is_taken(&list_of("[]", 119_999)));
        assert!(is_taken(&list_of("0", 499_999)) && !is_taken(&list_of("0", 500_000)));
    }

    #[test]
    fn marks_within_text_are_not_counted() {
        assert!(is_taken(&list_of(r#""\"{[ it's # \\""#, 120_000)));
        assert!(!is_taken(&list_of(r#""it's # \\",{"":""}"#, 120_000)));
        assert!(is_taken(&format!("about = '''\n{}'''", "Go [on].\n".repeat(120_000))));
    }

    #[test]
    fn toml_is_charged_for_dotted_keys_and_empty_lines() {
        assert!(!is_taken(&"a.b = 1\n".repeat(120_001)));
        assert!(!is_taken(&"\n".repeat(1_500_001)));
    }
}
