//! Several orders of a built-in game on one line: `buy 10 MI and 2 ships, then done`.

use std::collections::BTreeSet;

use super::english::{CONNECTIVES, words};
use super::tokens::{Kind, Token, tokens};
use super::{Ask, Language};

/// A longer line is not taken apart.
const MAX_TOKENS: usize = 80;

fn is_joint(token: &Token) -> bool {
    matches!(token.kind, Kind::Comma | Kind::Semicolon | Kind::Stop)
        || token.kind == Kind::Word && ["and", "then"].contains(&&*token.key)
}

/// The parts of a text between those of its commas, `and`s and `then`s after which a new one `starts`.
fn parts(text: &str, starts: impl Fn(&str) -> bool) -> Vec<&str> {
    let (tokens, mut parts) = (tokens(text), Vec::<(usize, usize)>::new());
    for run in tokens.split(is_joint).filter(|run| !run.is_empty()) {
        let (start, end) = (run[0].span.start, run[run.len() - 1].span.end);
        match parts.last_mut() {
            Some(part) if !starts(&text[start..]) => part.1 = end,
            _ => parts.push((start, end)),
        }
    }
    parts.into_iter().map(|(start, end)| &text[start..end]).collect()
}

impl Language<'_> {
    /// Each order with its own words, if the line is plainly several and nothing else. `whole` is its reading as one.
    pub(super) fn chain(&self, line: &str, whole: Option<&Ask>) -> Option<Vec<(String, Ask)>> {
        if self.book.about.is_freeform || self.moderates {
            return None;
        }
        let is_one = whole.is_some_and(|ask| self.unknown_names(ask.as_command()).is_empty());
        if is_one || line.contains(['#', ':', '(', '{', '?']) || tokens(line).len() > MAX_TOKENS {
            return None;
        }
        let (line, mut orders) = (line.replace(". ", ", "), Vec::new());
        for part in parts(&line, |rest| self.starts_with_verb(rest)) {
            orders.extend(self.link(part.into()).map(|order| vec![order]).or_else(|| self.under_one_verb(part))?);
        }
        (orders.len() > 1).then_some(orders)
    }

    /// `buy 10 MI and 2 ships`. In `buy 10 MI and 5 HC at 0407` the place may be that of both, so that is not read.
    fn under_one_verb(&self, text: &str) -> Option<Vec<(String, Ask)>> {
        let (verb, rest) = text.split_once(' ')?;
        let items = parts(rest, |_| true);
        let marks = |item: &str| words(item).filter(|word| CONNECTIVES.has(word)).collect::<BTreeSet<_>>();
        let are_alike = items.windows(2).all(|pair| marks(pair[0]) == marks(pair[1]));
        items.iter().map(|item| self.link(format!("{verb} {item}")).filter(|_| are_alike)).collect()
    }

    fn link(&self, order: String) -> Option<(String, Ask)> {
        let ask = self.ask(&order, None).ok().filter(|ask| matches!(ask, Ask::Command { for_seat: None, .. }))?;
        self.is_definite(&order, &ask).then_some((order, ask))
    }
}
