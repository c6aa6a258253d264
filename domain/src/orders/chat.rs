//! Tells chat from orders that went astray, and marks the orders in our own mail so that they can never run.
//!
//! A mail program may quote our mail with no marks of its own. So each line of ours that holds an order, or a user's
//! text, starts with [`ECHO_MARK`], and is short enough not to be wrapped again. Mail mode skips such lines.

use super::Language;
use super::grammar::Verb;
use super::parser::Parser;
use super::tokens::{is_blank, key};
use crate::chance::Dice;
use crate::input::hint::{nearest, shortened};

pub const ECHO_MARK: &str = "| ";
/// All that some mail program takes for the end of a line.
pub(crate) const LINE_BREAKS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
/// With the mark and a quoting `> `, a line stays under the 72 characters at which mail programs wrap.
const ECHO_WIDTH: usize = 66;
/// How many words may come before an order in a line that looks like one: "I would like to roll 2d6".
const MAX_LEADING_WORDS: usize = 5;

/// Text for our own mail, as lines that mail mode never reads as orders. Each ends with a line break.
pub fn echo(text: &str) -> String {
    let lines = text.trim_end().split(LINE_BREAKS).flat_map(wrapped);
    lines.map(|line| format!("{}\n", format!("{ECHO_MARK}{line}").trim_end())).collect()
}

/// Further lines are indented a little more than the first.
fn wrapped(line: &str) -> Vec<String> {
    let indent = " ".repeat(line.chars().take_while(|c| *c == ' ').count().min(ECHO_WIDTH / 4));
    let (mut lines, mut current) = (Vec::new(), indent.clone());
    for word in line.split(' ').filter(|word| !word.is_empty()) {
        let has_words = !current.trim().is_empty();
        if has_words && current.chars().count() + 1 + word.chars().count() > ECHO_WIDTH {
            lines.push(std::mem::replace(&mut current, format!("{indent}  ")));
        } else if has_words {
            current.push(' ');
        }
        current.push_str(word);
    }
    lines.push(current);
    lines
}

pub(super) fn is_echo(line: &str) -> bool {
    line.starts_with(['|', '>'])
}

/// The close of a letter, which happens to start with a verb.
pub(super) fn is_sign_off(line: &str) -> bool {
    let words: Vec<String> = line.split(|c: char| !c.is_alphanumeric()).take(3).map(key).collect();
    ["take care", "take it easy"].iter().any(|phrase| words.join(" ").starts_with(phrase))
}

/// A line without the `-`, `*`, `•` or `1.` that makes it an item of a list.
pub(super) fn without_bullet(line: &str) -> &str {
    let Some((first, rest)) = line.split_once(is_blank) else { return line };
    let is_number = first.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u16>().is_ok());
    if is_number || ["-", "–", "*", "•", "·"].contains(&first) { rest.trim_start_matches(is_blank) } else { line }
}

/// The line without its first word, without its first two, and so on.
fn later_starts(line: &str) -> impl Iterator<Item = &str> {
    line.match_indices(is_blank).take(MAX_LEADING_WORDS).map(|(at, _)| line[at..].trim_start())
}

/// The order for a line that is only dice.
fn as_roll(line: &str) -> Option<String> {
    let dice = line.split('#').next()?;
    (dice.contains(['d', 'D']) && Dice::parse(dice).is_ok()).then(|| format!("roll {line}"))
}

impl<'a> Language<'a> {
    /// What to tell the sender of a line that does not start with one of their verbs, if it looks like an order.
    pub(super) fn doubt(&self, line: &str) -> Option<String> {
        let own = self.own_verbs();
        let bare = line.trim_matches(|c: char| is_blank(c) || "*_`\"“”".contains(c)).trim_end_matches(['?', '!']);
        let later = later_starts(bare);
        let bulleted = Some(without_bullet(line)).filter(|item| *item != line && !is_sign_off(item));
        let meant = bulleted
            .filter(|item| Parser::new(self, item).command_if_any(&own).is_some())
            .map(String::from)
            .or_else(|| {
                let guesses = [bare].into_iter().chain(later).map(String::from).chain(self.respelt(bare));
                guesses.chain(as_roll(bare)).find(|guess| self.is_plainly_an_order(guess, &own))
            });
        if let Some(meant) = meant {
            return Some(format!("not run; did you mean `{}`? An order starts its line", shortened(&meant)));
        }
        let all: Vec<&Verb> = self.grammar.verbs_for(true);
        let is_moderators = !is_sign_off(line) && self.is_plainly_an_order(line, &all);
        is_moderators.then(|| format!("not run; only the moderator can order `{}`", shortened(line)))
    }

    /// Whether a line reads as an order with only known names, and is more than one short word or a piece of free text.
    fn is_plainly_an_order(&self, line: &str, verbs: &[&'a Verb]) -> bool {
        let mut parser = Parser::new(self, line);
        parser.wary = true;
        parser.command_if_any(verbs).is_some_and(|command| {
            let mut fields = command.as_object().into_iter().flatten().map(|(field, _)| field.as_str());
            let is_compound = command["type"].as_str().is_some_and(|tag| tag.contains('_'));
            is_compound && command["reason"].is_null()
                || fields.any(|field| !["type", "text", "reason"].contains(&field))
        })
    }

    /// The line with its first word corrected to the nearest verb.
    fn respelt(&self, line: &str) -> Option<String> {
        let (first, rest) = line.split_once(is_blank).unwrap_or((line, ""));
        let verbs = self.own_verbs().into_iter().map(|verb| verb.tag.as_str()).chain(["help", "status", "check"]);
        let stem = first.to_lowercase();
        let stem = ["ing", "ed"].iter().find_map(|ending| stem.strip_suffix(ending)).unwrap_or(first);
        let verb = nearest(first, verbs.clone()).or_else(|| nearest(stem, verbs))?;
        Some(format!("{} {rest}", verb.replace('_', " ")).trim_end().into())
    }

    pub(super) fn no_such_verb(&self, line: &str) -> String {
        let Some(first) = line.split(is_blank).next().filter(|first| !first.is_empty()) else {
            return "an order is missing here; put it on the same line".into();
        };
        let own = self.own_verbs();
        let later = later_starts(line).find(|guess| self.is_plainly_an_order(guess, &own)).map(String::from);
        let cure = match later.or_else(|| self.respelt(line)).or_else(|| as_roll(line)) {
            Some(meant) => format!("did you mean `{}`?", shortened(&meant)),
            None => "`help` lists the orders, and a remark starts with `#`".into(),
        };
        format!("there is no order `{}`; {cure}", shortened(first))
    }
}
