//! Reads a whole text: which lines are orders, which are chat, and what is wrong with them.

use ledger_engine::chance::{MAX_DICE_AT_ONCE, Supplied};
use ledger_engine::text::shortened;
use ledger_engine::{AreaId, Id, Rejection, SeatId, Verdict};
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::Language;
use super::context::{Chat, Context};
use super::echo::is_echo;
use super::english::{AUXILIARIES, ends_sentence, starts_small, words};
use super::hints::{IF_CHAT, without_bullet};
use super::lines::{Lines, trimmed};
use super::passage::{Passage, Passages, has_order_marks, is_end_of_block};
use super::tokens::key;

pub const MAX_BYTES: usize = 256 << 10;
pub const MAX_LINES: usize = 2000;
/// After this many malformed orders, the rest of a text is not read.
const MAX_PROBLEMS: usize = 50;
const MAX_HINTED_BYTES: usize = 400;
const UNMARKED: &str = "this could be an order or chat; in an order, put a new name in quotes, `:` before a message, \
    and `because` before a reason";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Every line is an order, a blank or a `#` comment.
    Strict,
    /// Orders among chat, in lines that a mail program may have wrapped.
    Mail,
    /// The same, from a part of a message that keeps its lines as they were typed.
    UnwrappedMail,
}

/// A text that has been read. If it has `problems`, none of its orders may run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Script {
    pub orders: Vec<Order>,
    /// The malformed orders.
    pub problems: Vec<Remark>,
    /// Lines of a mail that only look like orders. They do not run, and the orders that may depend on them are held.
    pub doubts: Vec<Remark>,
    /// The chat in a mail, each line as typed.
    pub ignored: Vec<Remark>,
    /// The lines for the caller to carry out, as typed. See [`Language::with_asides`].
    pub asides: Vec<Remark>,
    /// A line says `check`, so nothing is to be recorded.
    pub is_trial: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Order {
    /// Its first line, counting from 1.
    pub line: usize,
    /// As typed, with any further lines.
    pub text: String,
    pub ask: Ask,
    /// It must not run, because a line that it may depend on is in doubt.
    pub is_held: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Ask {
    /// `for_seat` comes from `as ann`, `check` asks for a dry run, and `supplied` comes from `with real dice 3, 4`.
    Command {
        command: Value,
        for_seat: Option<SeatId>,
        check: bool,
        supplied: Option<Vec<Supplied>>,
    },
    Help {
        topic: Option<String>,
    },
    Status,
    Map,
    Look {
        place: AreaId,
    },
    /// `look crt`
    Table {
        table: Id,
    },
    /// `look discards`, or a deck.
    Discards,
}

impl Ask {
    /// The sender's own, to be carried out with the ledger's dice.
    pub fn command(command: Value) -> Ask {
        Ask::Command { command, for_seat: None, check: false, supplied: None }
    }

    /// Null for a question.
    pub(super) fn as_command(&self) -> &Value {
        if let Ask::Command { command, .. } = self { command } else { &Value::Null }
    }
}

/// Something about one line of an order text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Remark {
    /// Counts from 1.
    pub line: usize,
    pub detail: String,
}

impl Language<'_> {
    /// Reads a text. It is refused only for its size: every other fault is in the script, with its line.
    pub fn read(&self, text: &str, mode: Mode) -> Verdict<Script> {
        let unix = text.replace("\r\n", "\n").replace(['\r', '\u{2028}'], "\n");
        let mut lines: Vec<&str> = unix.lines().collect();
        if text.len() > MAX_BYTES || lines.len() > MAX_LINES {
            let detail = format!("an order text has at most {MAX_LINES} lines and 256 KiB; send it in parts");
            return Err(Rejection::refused("too_long", detail));
        }
        if mode != Mode::Strict {
            self.drop_bullets(&mut lines);
        }
        let mut reading = Reading {
            language: self.clone(),
            lines: Lines::new(lines, mode),
            script: Script::default(),
            pasted: Vec::new(),
            chat: Vec::new(),
        };
        let mut at = 0;
        while at < reading.lines.len() && reading.script.problems.len() < MAX_PROBLEMS {
            at = reading.take(at) + 1;
        }
        let script = reading.finish();
        self.check_dice(&script).map(|()| script)
    }

    /// Orders may come as a list. The bullets stay from the first free text on, which they may be part of.
    fn drop_bullets(&self, lines: &mut [&str]) {
        let may_open_text = |line: &str| {
            words(line).take(4).any(|word| ["say", "seal", "note", "publish", "courier"].contains(&&*word))
        };
        for line in lines {
            let item = without_bullet(trimmed(line));
            if item.len() < trimmed(line).len() && self.is_order(item) {
                *line = item;
            }
            if may_open_text(item) {
                break;
            }
        }
    }

    fn check_dice(&self, script: &Script) -> Verdict {
        let scenario = &self.campaign.setting().scenario;
        let count = |command: &serde_json::Value| {
            let roll = match command["type"].as_str()? {
                "roll" => command["dice"].as_str()?,
                "consult" => &scenario.tables.get(command["table"].as_str()?)?.dice,
                _ => return None,
            };
            let once = scenario.read_roll(roll.trim(), None).and_then(|roll| roll.dice()).ok()?.expected_count();
            Some(once.saturating_mul(command["times"].as_u64().unwrap_or(1)).min(MAX_DICE_AT_ONCE))
        };
        let counts = script.orders.iter().filter_map(|order| match &order.ask {
            Ask::Command { command, .. } => count(command),
            _ => None,
        });
        match counts.sum::<u64>() {
            ..=MAX_DICE_AT_ONCE => Ok(()),
            dice => {
                let detail = format!(
                    "these orders would cast about {dice} dice, and one text casts at most {MAX_DICE_AT_ONCE}; send them in parts"
                );
                Err(Rejection::refused("too_many_dice", detail))
            }
        }
    }
}

struct Reading<'a, 't> {
    language: Language<'a>,
    lines: Lines<'t>,
    script: Script,
    /// The lines that start with a bar, without it.
    pasted: Vec<(usize, &'t str)>,
    chat: Vec<Chat>,
}

/// What a line is to the chat just above it.
enum Sequel {
    Tail,
    Apart,
    Unclear,
}

fn is_check(line: &str) -> bool {
    line.len() < 16 && key(line.trim_end_matches([':', '!'])) == "check"
}

fn remark(at: usize, detail: impl Into<String>) -> Remark {
    Remark { line: at + 1, detail: detail.into() }
}

impl Reading<'_, '_> {
    /// Reads whatever starts at this line, and returns its last line.
    fn take(&mut self, at: usize) -> usize {
        let (typed, is_mail) = (self.lines.at(at), self.lines.is_mail());
        let first = if is_mail { typed } else { without_bullet(typed) };
        if first.is_empty() || first.starts_with('#') {
            return at;
        } else if is_mail && is_echo(first) {
            self.pasted.extend(first.strip_prefix('|').map(|line| (at, trimmed(line))));
            return at;
        } else if is_check(first) {
            self.script.is_trial = true;
            return at;
        } else if self.language.is_aside(first) {
            self.script.asides.push(remark(at, first));
            return at;
        } else if is_mail && !self.language.starts_with_verb(first) {
            return self.take_prose(at, None);
        }
        if is_mail && self.is_heading(at) {
            self.script.ignored.push(remark(at, first));
            return at;
        }
        let Passage { last, line, read } =
            Passages { language: &self.language, lines: &self.lines }.starting(at, first);
        if last == at
            && let Some(orders) = self.language.chain(first, read.as_ref().ok())
            && self.stands_alone(at)
        {
            // Each has only its own words on record, since one may be secret and the next not.
            orders.into_iter().for_each(|(text, ask)| self.keep(at, text, ask));
            return at;
        }
        match read {
            Ok(ask) if !is_mail || self.language.is_meant(&line, &ask) => {
                self.keep(at, [&[typed], &self.lines.after(at)[..last - at]].concat().join("\n"), ask);
            }
            Ok(Ask::Command { ref command, .. })
                if !self.language.book.about.is_freeform
                    && let [word, ..] = self.language.unknown_names(command)[..] =>
            {
                let usage = self.language.usages(command["type"].as_str()).into_iter().next();
                let cure = usage.map(|usage| format!("; write `{}`", usage.form)).unwrap_or_default();
                return self.take_prose(at, Some(format!("`{}` names nothing in this game{cure}", shortened(word))));
            }
            Ok(_) => return self.take_prose(at, Some(UNMARKED.into())),
            Err(detail) if !is_mail || self.language.is_surely_an_order(&line) => {
                self.script.problems.push(remark(at, detail));
            }
            Err(detail) => return self.take_prose(at, Some(detail)),
        }
        last
    }

    /// Whether a line is a heading of the order form, above an order of its own verb: "Roll dice:".
    fn is_heading(&self, at: usize) -> bool {
        let line = self.lines.at(at);
        let is_below = |next: &str| words(next).next() == words(line).next() && self.language.is_order(next);
        line.ends_with(':') && !self.language.opens_block(line) && self.lines.under(at).is_some_and(is_below)
    }

    /// Whether nothing under a line could be more of it.
    fn stands_alone(&self, at: usize) -> bool {
        let is_apart =
            |next: &str| self.language.starts_with_verb(next) || !starts_small(next) && !self.lines.is_full(at);
        !self.lines.dangles(at) && self.lines.under(at).is_none_or(is_apart)
    }

    fn keep(&mut self, at: usize, text: String, ask: Ask) {
        if let Ask::Command { command, for_seat, check: false, .. } = &ask {
            self.language.vocabulary.learn(command, for_seat.as_ref().or(self.language.seat.as_ref()));
        }
        let clash = self.script.orders.last().and_then(|above| self.language.clash(&above.ask, &ask));
        self.script.problems.extend(clash.map(|detail| remark(at, detail)));
        self.script.orders.push(Order { line: at + 1, text, ask, is_held: false });
    }

    /// Judges a line that is not an order, with those that it goes on in. One that starts with a verb has a `fault`.
    fn take_prose(&mut self, at: usize, fault: Option<String>) -> usize {
        let mut last = at;
        let sequel = loop {
            match self.sequel(last) {
                Sequel::Tail => last += 1,
                other => break other,
            }
        };
        let (text, language) = (self.lines.joined(at, last), &self.language);
        let hint = if text.len() < MAX_HINTED_BYTES { language.hint(&text) } else { None };
        let is_astray = hint.is_some() || language.is_nearly_an_order(&text);
        // A line in doubt holds an order of one word under it anyway.
        if matches!(sequel, Sequel::Unclear) && !(is_astray && words(self.lines.at(last + 1)).nth(1).is_none()) {
            let next = shortened(self.lines.at(last + 1));
            let cure = "if it is an order, put a blank line above it; if it is chat, leave it out";
            self.script
                .problems
                .push(remark(last + 1, format!("`{next}` may be the end of the sentence above it; {cure}")));
        } else if let Some(cure) = language.turn_ending(&text).filter(|_| self.may_end_a_turn()) {
            self.script.doubts.push(remark(at, format!("not run; {cure}")));
        } else if is_end_of_block(&text) || !is_astray {
            self.script.ignored.extend((at..=last).map(|at| remark(at, self.lines.at(at))));
        } else if let Some(fault) = fault {
            let fault = language.advice(&text).unwrap_or(fault);
            let is_sentence = ends_sentence(&text) || !starts_small(&text);
            self.script.problems.push(remark(at, if is_sentence { format!("{fault} ({IF_CHAT})") } else { fault }));
        } else {
            let unknown = || {
                format!(
                    "`{}` looks like an order, but is none that `help` lists; `status` sends those that you can give now, and {IF_CHAT}",
                    shortened(&text)
                )
            };
            self.script.doubts.push(remark(at, format!("not run; {}", hint.unwrap_or_else(unknown))));
        }
        self.chat.push(Chat { first: at + 1, last: last + 1, text, is_in_doubt: is_astray });
        last
    }

    /// Whether an `end` or a `done` here would be more than the close of a message, or of a turn that has been ended.
    fn may_end_a_turn(&self) -> bool {
        let is_closed = |order: &Order| order.is_bare() || order.ask.as_command()["text"].is_string();
        !self.language.book.about.is_freeform && !self.script.orders.last().is_some_and(is_closed)
    }

    fn sequel(&self, at: usize) -> Sequel {
        let Some(next) = self.lines.under(at).filter(|next| !next.starts_with('#')) else { return Sequel::Apart };
        let (language, dangles, is_lone) = (&self.language, self.lines.dangles(at), words(next).nth(1).is_none());
        let is_order = language.is_order(next) || language.is_aside(next) || is_check(next);
        if ["help", "status"].contains(&next) && !dangles {
            return Sequel::Apart;
        }
        if !self.lines.is_open(at) {
            let is_own_sentence = is_order && is_lone && ends_sentence(next) && ends_sentence(self.lines.at(at));
            let is_unfinished =
                self.lines.at(at).ends_with(char::is_alphabetic) && words(self.lines.at(at)).nth(2).is_some();
            let wants_a_verb = words(self.lines.at(at)).next_back().is_some_and(|word| AUXILIARIES.has(&word));
            let is_last_word = is_order && is_lone && is_unfinished && (wants_a_verb || words(next).eq(["resign"]));
            let is_unclear = is_last_word || is_own_sentence && self.lines.is_full(at);
            return if is_unclear { Sequel::Unclear } else { Sequel::Apart };
        }
        let goes_on = |later: &str| self.lines.is_open(at + 1) && !language.is_order(later) && !has_order_marks(next);
        let (ends, goes_on) =
            (ends_sentence(next) && !has_order_marks(next), self.lines.under(at + 1).is_some_and(goes_on));
        if !is_order {
            let is_astray = || language.is_surely_an_order(next) || language.is_nearly_an_order(next);
            let is_tail = ends && (dangles || starts_small(next)) || goes_on && dangles;
            return if is_tail || !is_astray() { Sequel::Tail } else { Sequel::Apart };
        }
        match (ends && starts_small(next) || goes_on && self.lines.breaks_off(at), dangles || is_lone || ends) {
            (true, _) => Sequel::Tail,
            (false, true) => Sequel::Unclear,
            (false, false) => Sequel::Apart,
        }
    }

    /// Lines that start with a bar never run. If most are orders, they were copied from an order form to be given.
    fn note_pasted(&mut self) {
        let (orders, others): (Vec<_>, Vec<_>) = self.pasted.iter().partition(|(_, line)| self.language.is_order(line));
        if others.len() <= orders.len() + 1 {
            let cure = |order| format!("not run; to give `{}`, write it without the bar before it", shortened(order));
            self.script.doubts.extend(orders.iter().map(|(at, order)| remark(*at, cure(order))));
            self.script.doubts.sort_by_key(|doubt| doubt.line);
        }
    }

    /// A doubt holds the first order after it that is more than dice or talk, and all from there on. It also holds an
    /// order of one word above it, since that is how a turn is ended.
    fn finish(mut self) -> Script {
        self.note_pasted();
        let context = Context { language: &self.language, orders: &self.script.orders, chat: &self.chat };
        let mut problems = context.problems();
        // A line that is malformed has been answered.
        problems.retain(|problem| self.script.problems.iter().all(|earlier| earlier.line != problem.line));
        self.script.problems.extend(problems.into_iter().take(MAX_PROBLEMS));
        self.script.problems.sort_by_key(|problem| problem.line);
        let Script { orders, doubts, is_trial, .. } = &mut self.script;
        let is_afterthought = |doubt: &Remark| words(self.lines.at(doubt.line - 1)).nth(1).is_some();
        let (first, has_afterthought) = (doubts.first().map(|doubt| doubt.line), doubts.iter().any(is_afterthought));
        let mut is_holding = false;
        for order in orders {
            let is_bare = order.is_bare();
            let Ask::Command { command, check, .. } = &mut order.ask else { continue };
            *check |= *is_trial;
            let is_in_doubt = first.is_some_and(|first| first < order.line) || is_bare && has_afterthought;
            is_holding |= is_in_doubt && command["type"] != "roll" && command["type"] != "say";
            order.is_held = is_holding;
        }
        self.script
    }
}
