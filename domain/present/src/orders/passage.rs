//! Finds the lines of one order: a block of text, a list, or a line that was wrapped. Where it is not clear whether the
//! next line belongs to an order, the sender is asked.

use ledger_engine::text::shortened;
use serde_json::Value;

use super::chat::{Word, closing_text};
use super::echo::is_echo;
use super::english::{CONDITIONS, CONNECTIVES, PRIVACY, ends_sentence, is_sign_off, starts_small, words};
use super::hints::without_bullet;
use super::lines::{Lines, trimmed};
use super::parser::{Parser, Unread};
use super::tokens::{DOUBLE_QUOTES, is_blank, key};
use super::vocabulary::NameKind;
use super::{Ask, Language};

/// An order with no free text is looked for in so many wrapped lines.
const MAX_WRAPPED: usize = 16;
const SEAL_CURE: &str = "to seal it too, put `end` on a line after the last of the sealed text; to give it openly, \
    put it above the `seal`";

/// The lines of one order, and what they ask.
pub(super) struct Passage {
    pub last: usize,
    /// The order as one line, without any block.
    pub line: String,
    pub read: Result<Ask, String>,
}

pub(super) struct Passages<'r, 't> {
    pub language: &'r Language<'r>,
    pub lines: &'r Lines<'t>,
}

pub fn is_end_of_block(line: &str) -> bool {
    let line = trimmed(line);
    line.len() < 16 && ["end", "endseal", "endsay", "endtext", "endpress", "."].contains(&key(line).as_str())
}

/// Whether a line has marks that the end of a wrapped sentence would not.
pub(super) fn has_order_marks(line: &str) -> bool {
    line.contains(['#', '=', '{']) || line.split(is_blank).take(6).any(|word| word.ends_with(':'))
}

/// Lines of free text, with no blank ones at either end.
fn block_of<'t>(lines: impl IntoIterator<Item = &'t str>) -> String {
    let lines: Vec<&str> = lines.into_iter().map(|line| line.trim_end_matches(is_blank)).collect();
    trimmed(&lines.join("\n")).to_owned()
}

/// One line of a list, without its bullet, comment or closing comma.
fn item_of(line: &str) -> &str {
    let item = without_bullet(trimmed(line));
    trimmed(item.split_once(" #").map_or(item, |(item, _)| item)).trim_end_matches([',', ';'])
}

fn is_seal(line: &str) -> bool {
    words(line).take(4).any(|word| word == "seal")
}

fn leads_with_connective(line: &str) -> bool {
    starts_small(line) && words(line).next().is_some_and(|word| CONNECTIVES.has(&word))
}

impl Passages<'_, '_> {
    /// Reads the order that starts with `first`, which is line `at`.
    pub fn starting(&self, at: usize, first: &str) -> Passage {
        match self.language.ask(first, None) {
            Ok(ask) => self.continued(at, first.into(), ask),
            Err(unread) => self.incomplete(at, first, unread),
        }
    }

    fn read(&self, last: usize, line: &str, block: Option<&str>) -> Passage {
        let read = self.language.ask(line, block.filter(|block| !block.is_empty())).map_err(|unread| unread.detail);
        Passage { last, line: line.into(), read }
    }

    fn incomplete(&self, at: usize, first: &str, unread: Unread) -> Passage {
        let rest = self.lines.after(at);
        if unread.wants_text && (first.ends_with(':') || is_seal(first) && !first.contains(DOUBLE_QUOTES)) {
            return self.block(at, first, "");
        }
        let closing = || rest.iter().position(|line| trimmed(line).ends_with(DOUBLE_QUOTES));
        let opening = first.rsplit_once(DOUBLE_QUOTES).filter(|_| unread.wants_text && !first.ends_with(DOUBLE_QUOTES));
        if let Some(((_, opening), end)) = opening.and_then(|opening| Some((opening, closing()?))) {
            let block = block_of([opening].into_iter().chain(rest[..=end].iter().copied()));
            return self.read(at + end + 1, first, block.strip_suffix(DOUBLE_QUOTES));
        }
        if first.ends_with(':') && self.lines.under(at).is_some_and(|next| !is_end_of_block(next)) {
            let is_item = |line: &&&str| !trimmed(line).is_empty() && !is_end_of_block(line);
            let items: Vec<&str> = rest.iter().take_while(is_item).map(|line| item_of(line)).collect();
            let has_end = rest.get(items.len()).is_some_and(|line| is_end_of_block(line));
            let line = format!("{} {};", first.trim_end_matches(':'), items.join("; "));
            return self.read(at + items.len() + usize::from(has_end), &line, None);
        }
        match self.longest(at, first) {
            Some((last, line, ask)) => self.continued(last, line, ask),
            None => Passage { last: at, line: first.into(), read: Err(unread.detail) },
        }
    }

    /// Free text that starts with `opening`, and runs from the line under `at` to an `end`, or to the end of the text.
    fn block(&self, at: usize, head: &str, opening: &str) -> Passage {
        let (rest, end) = (self.lines.after(at), self.end_after(at));
        let (lines, last) = (&rest[..end.map_or(rest.len(), |end| end - at - 1)], end.unwrap_or(at + rest.len()));
        let refused = |detail: String| Passage { last, line: head.into(), read: Err(detail) };
        // Sealed orders may well look like orders. In other text, one is more likely a forgotten `end`.
        if end.is_none() && !is_seal(head) && lines.iter().any(|line| self.language.is_order(trimmed(line))) {
            return refused("the text that starts here runs into an order; put `end` on a line after the text".into());
        }
        if end.is_none() && self.lines.is_mail() && lines.iter().any(|line| line.len() < 16 && key(line) == "done") {
            return refused(
                "`done` would be sealed with the text that starts here; put `end` on a line above it".into(),
            );
        }
        if let Some(second) = end.and_then(|end| self.stray_end_after(end)).filter(|_| is_seal(head)) {
            let (first, second) = (last + 1, second + 1);
            return refused(format!("the sealed text could end at line {first} or at line {second}; keep one `end`"));
        }
        let is_private = |line: &&&str| {
            let (line, language) = (trimmed(line), self.language);
            let is_addressed = || words(line).take(2).eq(["say", "to"]) && has_order_marks(line);
            language.opens_block(line)
                || is_addressed()
                || !is_seal(head)
                    && language.is_order(line)
                    && !language.is_open_order(line)
                    && words(line).nth(1).is_some()
        };
        if let Some(inner) = lines.iter().find(is_private).filter(|_| end.is_some()) {
            let inner = shortened(trimmed(inner));
            return refused(format!(
                "`{inner}` would be part of the text that starts here; put `end` on a line above it"
            ));
        }
        self.read(last, head, Some(&block_of([opening].into_iter().chain(lines.iter().copied()))))
    }

    /// The first `end` that is not the last word of a wrapped sentence.
    fn end_after(&self, at: usize) -> Option<usize> {
        let is_wrapped = |index: usize| {
            self.lines.breaks_off(index - 1) || self.lines.is_open(index - 1) && self.lines.at(index) == "end."
        };
        (at + 1..self.lines.len()).find(|index| is_end_of_block(self.lines.at(*index)) && !is_wrapped(*index))
    }

    /// An `end` that closes nothing which begins after line `at`, and is not an order of this game.
    fn stray_end_after(&self, at: usize) -> Option<usize> {
        let may_open = |line: &str| is_seal(line) || line.ends_with(':') && self.language.starts_with_verb(line);
        let first = (at + 1..self.lines.len())
            .find(|at| is_end_of_block(self.lines.at(*at)) || may_open(self.lines.at(*at)))?;
        let is_stray = self.end_after(first - 1) == Some(first) && !self.language.is_order(self.lines.at(first));
        is_stray.then_some(first)
    }

    /// An `end` straight under several lines of a message closes it, also in a game where `end` is an order.
    fn end_of_paragraph(&self, at: usize) -> Option<usize> {
        let below = (at + 1..).take_while(|index| self.lines.under(index - 1).is_some());
        let end = below
            .take_while(|index| *index == at + 1 || !self.language.is_order(self.lines.at(index - 1)))
            .find(|index| is_end_of_block(self.lines.at(*index)))?;
        (end > at + 1 && !self.language.is_order(self.lines.at(at + 1)) && self.end_after(at) == Some(end))
            .then_some(end)
    }

    /// The most lines from `at` on that make one order with `start`, if that takes more than `start`.
    fn longest(&self, at: usize, start: &str) -> Option<(usize, String, Ask)> {
        let (mut line, mut best, mut tries) = (start.to_owned(), None, 0);
        for index in at.. {
            let is_listing = self.lines.at(index).ends_with(',');
            let Some(next) = self.lines.under(index).filter(|_| tries < MAX_WRAPPED) else { break };
            let is_own_order = self.language.is_order(next) && !self.holds_an_order(start);
            let is_cut = self.lines.is_full(index)
                || self.lines.dangles(index)
                || self.names_a_field(start, next)
                || leads_with_connective(next);
            if !is_listing && (!is_cut || is_own_order || self.is_signature(next) || is_end_of_block(next)) {
                break;
            }
            line = format!("{line} {next}");
            if next.ends_with(',') && self.lines.under(index + 1).is_some() {
                continue;
            }
            tries += 1;
            let Ok(ask) = self.language.ask(&line, None) else { continue };
            let text = closing_text(&line, ask.as_command()).map_or("", |(_, text)| text);
            let added = Parser::new(self.language, &next[..next.len().saturating_sub(text.len())]).before_remark();
            let unknown = self.language.unknown_names(ask.as_command());
            let is_new = |word: String| unknown.iter().any(|name| key(name) == word);
            let is_named_modifier = ask.as_command()["dice"].is_string() && !next.starts_with(char::is_uppercase);
            let is_plain = ask.as_command()["dice"].is_null() && !words(added).any(is_new) || is_named_modifier;
            let is_marked = added.contains(['=', '"', '“', '”']) || self.names_a_field(start, next);
            if best.is_none() && self.language.ask(start, None).is_err() || is_plain || is_marked || is_listing {
                let has_text = !text.is_empty() || added.len() < next.len();
                best = Some((index + 1, line.clone(), ask));
                if has_text {
                    break;
                }
            }
        }
        best
    }

    /// Whether the order that starts so has another inside it, which may have been wrapped to a line of its own.
    fn holds_an_order(&self, start: &str) -> bool {
        let is_outer = words(start).next().is_some_and(|verb| ["amend", "propose", "as"].contains(&&*verb));
        is_outer && self.language.ask(start, None).is_err()
    }

    /// Whether `next` starts with the name of a field of the order that `start` begins.
    fn names_a_field(&self, start: &str, next: &str) -> bool {
        let mut parser = Parser::new(self.language, start);
        parser.preamble();
        let (verbs, runs) = (parser.heads(&self.language.own_verbs()), Parser::new(self.language, next).runs());
        let mut fields = verbs.iter().flat_map(|(_, verb, _)| &verb.object.fields).filter(|field| !field.is_prose());
        fields.any(|field| runs.iter().any(|run| run.strip_suffix("ly").unwrap_or(run) == field.key))
    }

    fn is_signature(&self, line: &str) -> bool {
        let own = self.language.seat.as_deref().unwrap_or("moderator");
        let line = line.trim_start_matches(['-', '–', '—', ' ']);
        is_sign_off(line) || line.len() < 64 && self.language.vocabulary.is_called(NameKind::Seat, own, &key(line))
    }

    /// An order that is whole at line `at`, with whatever of the lines below belongs to it.
    fn continued(&self, at: usize, line: String, ask: Ask) -> Passage {
        let command = ask.as_command();
        let has_remark = || Parser::new(self.language, &line).before_remark().len() < line.len();
        if command.is_null() || line.ends_with('}') {
            return Passage { last: at, line, read: Ok(ask) };
        } else if let Some((field, text)) = closing_text(&line, command) {
            return self.with_text(at, &line, &ask, (field != "label").then_some(text));
        } else if has_remark() {
            return self.with_text(at, &line, &ask, None);
        } else if let Some((last, line, ask)) = self.longest(at, &line) {
            return self.continued(last, line, ask);
        }
        let after_a_gap = || {
            let next = (at + 2..self.lines.len().min(at + 3)).map(|index| self.lines.at(index)).next()?;
            let joined = || {
                self.language
                    .ask(&format!("{line} {next}"), None)
                    .is_ok_and(|ask| self.language.unknown_names(ask.as_command()).is_empty())
            };
            (self.lines.at(at + 1).is_empty() && leads_with_connective(next) && joined()).then_some(next)
        };
        let read = match self
            .lines
            .under(at)
            .filter(|next| self.may_qualify(at, &line, command, next))
            .or_else(after_a_gap)
        {
            Some(next) => Err(format!(
                "`{}` may belong to this order, and is not understood; write the order on one line, with a blank line \
                 before any chat",
                shortened(next)
            )),
            None => Ok(ask),
        };
        Passage { last: at, line, read }
    }

    /// Whether the line under an order, which is no order and no part of it, was perhaps meant as a part.
    fn may_qualify(&self, at: usize, line: &str, command: &Value, next: &str) -> bool {
        let language = self.language;
        if next.starts_with('#')
            || language.is_order(next)
            || language.is_aside(next)
            || self.is_signature(next)
            || is_end_of_block(next)
        {
            return false;
        }
        let is_orderly = || !next.starts_with(char::is_uppercase) || language.is_nearly_an_order(next);
        let is_wrapped = self.lines.is_full(at) && !ends_sentence(line) && !language.starts_with_verb(next);
        let is_open = command["secret"].is_null() && command["to"].is_null();
        let may_hide = is_open && ["roll", "consult", "place", "show"].iter().any(|verb| command["type"] == *verb);
        let names_a_reader =
            |word: &str| command["type"] == "show" && language.vocabulary.sort_of(word) == Some(NameKind::Seat);
        (is_wrapped || self.names_a_field(line, next)) && is_orderly()
            || starts_small(next) && words(next).next().is_some_and(|word| CONDITIONS.has(&word))
            || may_hide && words(next).take(5).any(|word| PRIVACY.has(&word) || word != "me" && names_a_reader(&word))
    }

    /// An order whose line ends in free text: a `message`, which is its field's whole value, or else a label or remark.
    fn with_text(&self, at: usize, line: &str, ask: &Ask, message: Option<&str>) -> Passage {
        let command = ask.as_command();
        let (is_sealed, is_private) = (command["type"] == "seal", command["to"].is_array());
        let mut last = at;
        while self.lines.under(last).is_some_and(|next| self.goes_on(last, next, is_sealed)) {
            last += 1;
        }
        let whole = if last > at { format!("{line} {}", self.lines.joined(at + 1, last)) } else { line.into() };
        let refused = |last: usize, next: usize, cure: &str| {
            let detail = format!("`{}` may belong to the text above it; {cure}", shortened(self.lines.at(next)));
            Passage { last, line: whole.clone(), read: Err(detail) }
        };
        if let Some(text) = message.filter(|_| command["text"].is_string()) {
            let (head, opening) = whole.split_at(line.len() - text.len());
            let head = format!("{}:", head.trim_end_matches([' ', ':']));
            let end = self.stray_end_after(last).or_else(|| self.end_of_paragraph(last));
            let first_order = (last + 1..end.unwrap_or(last)).find(|at| self.language.is_order(self.lines.at(*at)));
            let is_one_paragraph = || (last..end.unwrap_or(last)).all(|at| self.lines.under(at).is_some());
            match (end, first_order) {
                (None, _) if is_sealed && whole.ends_with(':') => return self.block(last, &head, opening),
                (Some(_), None) => return self.block(last, &head, opening),
                (Some(_), _) if is_sealed && is_one_paragraph() => return self.block(last, &head, opening),
                (Some(end), Some(order)) if is_sealed || is_private => {
                    return refused(
                        end,
                        order,
                        "if so, start the text on the line after the colon; if not, take out the `end`",
                    );
                }
                _ => {}
            }
            // A story cannot be added to once it is out, so it must not stop short at its first line.
            let is_long_form = ["publish", "note", "courier"].iter().any(|verb| command["type"] == *verb);
            let mut below = (last + 1..self.lines.len()).filter(|at| !self.lines.at(*at).is_empty());
            let is_more = |next: &usize| {
                let line = self.lines.at(*next);
                let is_own = self.language.starts_with_verb(line) || self.language.is_aside(line) || is_echo(line);
                !is_own && !self.is_signature(line) && !line.starts_with('#') && words(line).nth(2).is_some()
            };
            if let Some(next) = below.next().filter(is_more).filter(|_| is_long_form && self.lines.is_mail()) {
                return refused(
                    next,
                    next,
                    "if so, put `end` on a line after the text; if not, put `end` above this line",
                );
            }
            // Without a colon, `seal Spring orders` may be a heading, and its text may start after a blank line.
            let is_unmarked = !line[..line.len() - text.len()].trim_end().ends_with(':');
            if let Some(next) = self.first_exposed(last, is_unmarked).filter(|_| is_sealed) {
                return refused(next, next, SEAL_CURE);
            }
        }
        match self.lines.under(last).filter(|next| self.may_go_on(last, next, message.is_some())) {
            Some(next) if is_end_of_block(next) => {
                refused(last + 1, last + 1, "if so, leave it out; to end your turn, put a blank line above it")
            }
            Some(_) if command["text"].is_string() => refused(
                last + 1,
                last + 1,
                "if so, put `end` on a line after the text; if not, put a blank line between them",
            ),
            Some(_) => refused(
                last + 1,
                last + 1,
                "if so, shorten the text to fit its line; if not, put a blank line between them",
            ),
            None if last == at => Passage { last, line: whole, read: Ok(ask.clone()) },
            None => self.read(last, &whole, None),
        }
    }

    /// The first line under a sealed text that would be lost, or told to others, if it were more of that text.
    fn first_exposed(&self, at: usize, past_blank_lines: bool) -> Option<usize> {
        let mut below = (at + 1..self.lines.len()).skip_while(|at| past_blank_lines && self.lines.at(*at).is_empty());
        let next = below.next().filter(|next| self.lines.under(next - 1).is_some())?;
        let line = self.lines.at(next);
        let tells_nothing = match self.language.ask(line, None) {
            _ if is_seal(line) || line.starts_with('#') || self.is_signature(line) || self.language.is_aside(line) => {
                true
            }
            Ok(Ask::Command { command, .. }) if self.language.is_order(line) => {
                // Where orders are held, a move is as secret as the text.
                let is_held =
                    self.language.campaign.setting().scenario.holds_orders() && !self.language.is_open_order(line);
                command["type"] == "done" || command["type"] == "say" && command["to"].is_array() || is_held
            }
            Ok(ask) if self.language.is_meant(line, &ask) => true,
            _ => next > at + 1 && ends_sentence(line) && !self.language.is_nearly_an_order(line),
        };
        (!tells_nothing).then_some(next)
    }

    /// Whether free text surely goes on in the line under `at`.
    fn goes_on(&self, at: usize, next: &str, is_sealed: bool) -> bool {
        let is_prose = || {
            let is_a_tail = ends_sentence(next) || self.lines.is_surely_full(at + 1);
            !self.language.is_order(next)
                && !is_end_of_block(next)
                && (is_a_tail || !self.language.is_nearly_an_order(next))
        };
        let ends_with_a_name =
            || self.lines.dangles(at) && ends_sentence(next) && self.language.classes(next) == [Word::Thing];
        let is_full = if is_sealed { self.lines.is_full(at) } else { self.lines.is_surely_full(at) };
        self.lines.is_full(at) && self.lines.breaks_off(at) && !has_order_marks(next)
            || is_full
                && self.lines.is_open(at)
                && (starts_small(next) || ends_with_a_name())
                && !self.is_signature(next)
                && is_prose()
    }

    /// Whether free text might go on in the line under `at`. A label is seldom a sentence, and a message often is.
    fn may_go_on(&self, at: usize, next: &str, is_message: bool) -> bool {
        let (line, is_order) = (self.lines.at(at), self.language.is_order(next) || self.language.is_aside(next));
        let leads_on = is_message && self.lines.is_mail() && line.ends_with([',', ':']) || self.lines.dangles(at);
        if next.starts_with('#') || is_order && has_order_marks(next) || is_end_of_block(next) && !is_order {
            return false;
        } else if !self.lines.is_full(at) {
            return leads_on && is_message;
        }
        let is_sentence = ends_sentence(next);
        match (is_order, is_message) {
            _ if leads_on => true,
            (true, true) => !ends_sentence(line) || is_sentence,
            (true, false) => is_sentence || self.lines.is_surely_full(at) && words(next).count() == 1,
            (false, true) => !self.is_signature(next),
            (false, false) => !self.is_signature(next) && !ends_sentence(line),
        }
    }
}
