//! Reads a whole text: which lines are orders, which belong together, and what is wrong with them.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::Language;
use super::chat::{is_echo, is_sign_off, without_bullet};
use super::grammar::Type;
use super::grammar::Verb;
use super::parser::{Bounds, Parser, Unread};
use super::tokens::{DOUBLE_QUOTES, Kind, is_blank, key};
use super::vocabulary::{Naming, Sort};
use crate::{Rejection, SeatId, Verdict};

pub const MAX_BYTES: usize = 256 << 10;
pub const MAX_LINES: usize = 2000;
/// After this many malformed orders, the rest of a text is not read.
const MAX_PROBLEMS: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Every line is an order, a blank or a `#` comment.
    Strict,
    /// A line that starts with one of the sender's verbs is an order, and the rest is chat.
    Mail,
}

/// A text that has been read. If it has `problems`, none of its orders may run.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Script {
    pub orders: Vec<Order>,
    /// The malformed orders.
    pub problems: Vec<Remark>,
    /// Lines of a mail that only look like orders. They do not run, and do not stop the others.
    pub doubts: Vec<Remark>,
    /// The chat in a mail, each line as typed.
    pub ignored: Vec<Remark>,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Order {
    /// Its first line, counting from 1.
    pub line: usize,
    /// As typed, with any further lines.
    pub text: String,
    pub ask: Ask,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Ask {
    /// `for_seat` comes from `as ann`, and `check` asks for a dry run.
    Command {
        command: Value,
        for_seat: Option<SeatId>,
        check: bool,
    },
    Help {
        topic: Option<String>,
    },
    Status,
}

/// Something about one line of an order text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Remark {
    /// Counts from 1.
    pub line: usize,
    pub detail: String,
}

/// The lines of one order, and what they ask.
struct Passage {
    lines: usize,
    read: Result<Ask, String>,
}

impl<'a> Language<'a> {
    /// Reads a text. It is refused only for its size: every other fault is in the script, with its line.
    pub fn read(&self, text: &str, mode: Mode) -> Verdict<Script> {
        let unix = text.replace("\r\n", "\n").replace(['\r', '\u{2028}'], "\n");
        let lines: Vec<&str> = unix.lines().collect();
        if text.len() > MAX_BYTES || lines.len() > MAX_LINES {
            let detail = format!("an order text has at most {MAX_LINES} lines and 256 KiB; send it in parts");
            return Err(Rejection::refused("too_long", detail));
        }
        let (mut language, mut script, mut is_trial, mut index) = (self.clone(), Script::default(), false, 0);
        while index < lines.len() && script.problems.len() < MAX_PROBLEMS {
            let (typed, line) = (trimmed(lines[index]), index + 1);
            let first = if mode == Mode::Strict { without_bullet(typed) } else { typed };
            index += 1;
            if first.is_empty() || first.starts_with('#') || mode == Mode::Mail && is_echo(first) {
                continue;
            } else if key(first.trim_end_matches([':', '!'])) == "check" {
                is_trial = true;
            } else if mode == Mode::Mail && !language.starts_order(first) {
                match language.doubt(first) {
                    Some(detail) => script.doubts.push(Remark { line, detail }),
                    None => script.ignored.push(Remark { line, detail: first.into() }),
                }
            } else {
                let Passage { lines: length, read } = language.passage(first, &lines[index..]);
                let text = [&[typed], &lines[index..][..length - 1]].concat().join("\n");
                index += length - 1;
                if let Ok(Ask::Command { command, .. }) = &read {
                    language.vocabulary.learn(command);
                }
                match read {
                    Ok(ask) => script.orders.push(Order { line, text, ask }),
                    Err(detail) => script.problems.push(Remark { line, detail }),
                }
            }
        }
        for order in &mut script.orders {
            if let Ask::Command { check, .. } = &mut order.ask {
                *check |= is_trial;
            }
        }
        Ok(script)
    }

    /// The verbs that begin an order in this sender's mail. "Mark" under a player's letter is a name.
    pub(super) fn own_verbs(&self) -> Vec<&'a Verb> {
        self.grammar.verbs.iter().filter(|verb| verb.for_players || self.moderates).collect()
    }

    /// Whether a line of mail starts with one of the sender's verbs, and so will run or get an error.
    pub fn starts_order(&self, line: &str) -> bool {
        let mut parser = Parser::new(self, line);
        let is_question = parser.is_at_word(&["help", "status", "check"]);
        if parser.eat_word(&["as"]) {
            let is_seat = parser.is_at_known(&SEAT);
            let is_named = parser.value(&SEAT, "player", &Bounds::default()).is_some();
            parser.eat(Kind::Colon);
            return self.moderates
                && is_named
                && (is_seat && parser.peek().is_none() || !parser.heads(&self.own_verbs()).is_empty());
        }
        is_question || line.starts_with("{\"") || !parser.heads(&self.own_verbs()).is_empty() && !is_sign_off(line)
    }

    /// Reads the order that starts at `first`, taking from `rest` only if it is incomplete.
    fn passage(&self, first: &str, rest: &[&str]) -> Passage {
        let unread = match self.ask(first, None) {
            Ok(ask) => return Passage { lines: 1, read: Ok(ask) },
            Err(unread) => unread,
        };
        let passage = |taken: usize, line: &str, block: Option<&str>| Passage {
            lines: 1 + taken,
            read: self.ask(line, block).map_err(|unread| unread.detail),
        };
        let is_seal = first.split(is_blank).take(4).any(|word| key(word) == "seal");
        if unread.wants_text && (first.ends_with(':') || is_seal && !first.contains(DOUBLE_QUOTES)) {
            let end = rest.iter().position(|line| is_end_of_block(line));
            let lines = &rest[..end.unwrap_or(rest.len())];
            // Sealed orders may well look like orders. In other text, one is more likely a forgotten `end`.
            if end.is_none() && !is_seal && lines.iter().any(|line| self.starts_order(line)) {
                let detail = "the text that starts here runs into an order; put `end` on a line after the text";
                return Passage { lines: 1 + lines.len(), read: Err(detail.into()) };
            }
            let block = block_of(lines.iter().copied());
            return passage(
                end.map_or(rest.len(), |end| end + 1),
                first,
                Some(&*block).filter(|block| !block.is_empty()),
            );
        }
        let closing = || rest.iter().position(|line| trimmed(line).ends_with(DOUBLE_QUOTES));
        if let Some((opening, end)) = first.rsplit_once(DOUBLE_QUOTES).filter(|_| unread.wants_text).zip(closing()) {
            let block = block_of([opening.1].into_iter().chain(rest[..=end].iter().copied()));
            return passage(end + 1, first, block.strip_suffix(DOUBLE_QUOTES));
        }
        if first.ends_with(':') {
            let items: Vec<&str> = rest
                .iter()
                .take_while(|line| !trimmed(line).is_empty() && !is_end_of_block(line))
                .map(|line| item_of(line))
                .collect();
            let has_end = rest.get(items.len()).is_some_and(|line| is_end_of_block(line));
            let line = format!("{} {};", first.trim_end_matches(':'), items.join("; "));
            if !items.is_empty() {
                return passage(items.len() + usize::from(has_end), &line, None);
            }
        } else if first.ends_with(',') && !rest.is_empty() {
            let more = rest.iter().position(|line| !trimmed(line).ends_with(',')).map_or(rest.len(), |last| last + 1);
            if let joined @ Passage { read: Ok(_), .. } =
                passage(more, &[&[first], &rest[..more]].concat().join(" "), None)
            {
                return joined;
            }
        }
        Passage { lines: 1, read: Err(unread.detail) }
    }

    fn ask(&self, line: &str, block: Option<&str>) -> Result<Ask, Unread> {
        let mut parser = Parser::new(self, line);
        parser.block = block;
        if parser.eat_word(&["help"]) {
            let topic = parser.rest().trim_end_matches(['.', '?', '!']);
            return Ok(Ask::Help { topic: (!topic.is_empty()).then(|| topic.into()) });
        } else if parser.eat_word(&["status"]) {
            return Ok(Ask::Status);
        }
        let mut check = parser.eat_word(&["check"]);
        parser.eat(Kind::Colon);
        let seat = parser.eat_word(&["as"]).then(|| parser.value(&SEAT, "player", &Bounds::default())).flatten();
        let for_seat = seat.as_ref().and_then(Value::as_str).map(SeatId::from);
        let _ = parser.eat(Kind::Colon) || parser.eat(Kind::Comma);
        check |= parser.eat_word(&["check"]);
        let verbs = self.grammar.verbs_for(!self.moderates || for_seat.is_some());
        if parser.heads(&verbs).is_empty() && !parser.rest().starts_with('{') {
            return Err(Unread { detail: self.no_such_verb(parser.rest()), wants_text: false });
        }
        parser.command(&verbs).map(|command| Ask::Command { command, for_seat, check })
    }
}

const SEAT: Type = Type::Name(Naming::Only(Sort::Seat));

fn trimmed(line: &str) -> &str {
    line.trim_matches(is_blank)
}

fn is_end_of_block(line: &str) -> bool {
    ["end", "endseal", "endsay", "endtext", "endpress", "."].contains(&key(trimmed(line)).as_str())
}

/// Lines of free text, with no blank ones at either end.
fn block_of<'t>(lines: impl Iterator<Item = &'t str>) -> String {
    let lines: Vec<&str> = lines.map(|line| line.trim_end_matches(is_blank)).collect();
    trimmed(&lines.join("\n")).to_owned()
}

/// One line of a list, without its bullet, comment or closing comma.
fn item_of(line: &str) -> &str {
    let item = without_bullet(trimmed(line));
    trimmed(item.split_once(" #").map_or(item, |(item, _)| item)).trim_end_matches([',', ';'])
}
