//! What became of an order text, as data and as the text of a receipt.

use itertools::Itertools;
use ledger_engine::campaign::Stopped;
use ledger_engine::record::Receipt;
use ledger_engine::rulings::Effects;
use ledger_engine::text::shortened;
use ledger_engine::{Code, Halt};
use ledger_present::orders::{Ask, Language, Order, Remark, echo};

use ledger_store::DryRun;

use super::plan::Plan;
use crate::prelude::*;

/// A receipt repeats this many of the lines that did not run.
const MAX_LINES_SHOWN: usize = 12;

/// What became of an order text.
#[derive(Debug, Default, Serialize, ToSchema)]
#[schema(as = OrdersAnswer)]
pub struct OrdersOutcome {
    /// The entries made, in order. In a dry run, those that would be.
    pub entries: Vec<Entry>,
    /// Malformed orders, the order that was refused, and lines of a mail that only look like orders.
    pub problems: Vec<OrderProblem>,
    /// Each order that could be read.
    pub orders: Vec<OrderOutcome>,
    /// The chat in a mail.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<Remark>,
    /// The lines of a mail that were done and are not orders of the game, such as a deadline, with what came of each.
    #[serde(skip)]
    pub asides: Vec<(usize, String)>,
    /// Those lines as they were typed, for the caller to carry out.
    #[serde(skip)]
    pub left_to_caller: Vec<Remark>,
    #[serde(skip)]
    pub is_trial: bool,
    /// After a dry run: the game as far as it could be foreseen.
    #[serde(skip)]
    pub foreseen: Option<DryRun>,
    /// For the last entry, if any was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<Receipt>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct OrderProblem {
    /// Counts from 1.
    pub line: usize,
    /// What is wrong, and how to put it right.
    pub detail: String,
    /// `malformed_order`, `not_run`, `late`, `held`, or the code of the refusal.
    #[schema(value_type = String)]
    pub code: Code,
    /// The numbered rule that forbids the order, such as `WE-12`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub rule: Option<Code>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize, ToSchema)]
pub struct OrderOutcome {
    pub line: usize,
    /// The order as the ledger read it.
    #[schema(examples("roll 2d6+1 # siege"))]
    pub understood: String,
    pub fate: Fate,
    /// Its entry.
    pub seq: Option<u64>,
    /// What it did, or would do.
    pub sentences: Vec<String>,
    /// Where a check stopped, if it could not go to the end.
    pub stopped: Option<Stopped>,
    /// What a remedy did, or would do.
    pub effects: Option<Effects>,
    /// The answer to `help`, `status`, `map` or `look`, as plain text.
    pub answer: Option<String>,
    /// In a dry run: what the sender would give up by this order.
    pub forfeits: Option<String>,
    #[serde(skip)]
    pub plan: Option<Plan>,
}

/// An order is `not_run` when another is malformed, an earlier one was refused, or it was held.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = OrderFate)]
pub enum Fate {
    Done,
    Checked,
    Refused,
    NotRun,
    Answered,
}

impl OrderProblem {
    pub(super) fn about(Remark { line, detail, .. }: Remark, code: &'static str) -> OrderProblem {
        OrderProblem { line, detail, code: code.into(), rule: None }
    }

    /// Whether the rules refused an order, which may be an earlier one of the same line.
    fn is_refusal(&self) -> bool {
        ![super::LATE, super::HELD, "malformed_order", "not_run"].contains(&&*self.code)
    }

    pub fn refusal(line: usize, refusal: &Rejection) -> OrderProblem {
        OrderProblem { line, detail: refusal.to_string(), code: refusal.code.clone(), rule: refusal.rule.clone() }
    }
}

impl OrderOutcome {
    /// An order that has not been run yet.
    pub(super) fn new(order: &Order, language: &Language) -> OrderOutcome {
        let (understood, fate) = match &order.ask {
            Ask::Command { command, for_seat, supplied, .. } => {
                let order = match for_seat {
                    Some(seat) => format!("as {seat} {}", language.write_for_seat(command)),
                    None => language.write(command),
                };
                let dice = supplied.as_ref().map(|values| format!(" with real dice {}", values.iter().join(", ")));
                (order + &*dice.unwrap_or_default(), Fate::NotRun)
            }
            Ask::Help { .. } => ("help".into(), Fate::Answered),
            Ask::Map => ("map".into(), Fate::Answered),
            Ask::Look { place } => (format!("look {place}"), Fate::Answered),
            Ask::Table { table } => (format!("look {table}"), Fate::Answered),
            Ask::Discards => ("look discards".into(), Fate::Answered),
            Ask::Status => ("status".into(), Fate::Answered),
        };
        let (seq, sentences, stopped, effects, answer, forfeits, plan) = Default::default();
        OrderOutcome { line: order.line, understood, fate, seq, sentences, stopped, effects, answer, forfeits, plan }
    }

    fn paragraph(&self, problems: &[OrderProblem]) -> String {
        let own = problems.iter().find(|problem| problem.line == self.line);
        let fate = match self.fate {
            Fate::Done => format!("Done, as entry {}.", self.seq.unwrap_or_default()),
            Fate::Checked => "Checked: it would be accepted. Nothing was recorded.".into(),
            Fate::Refused => format!("REFUSED: {}", own.map_or("", |problem| &problem.detail)),
            Fate::NotRun if let Some(problem) = own.filter(|it| !it.is_refusal()) => {
                format!("NOT RUN, but {}.", problem.detail)
            }
            Fate::NotRun => "Not run. Send it again once the fault is mended.".into(),
            Fate::Answered => "The answer is below.".into(),
        };
        let unforeseen = self.stopped.map(|stopped| match stopped.before {
            Halt::Chance => "What follows depends on a die or a card.".into(),
            Halt::Secret => "What follows depends on a secret.".into(),
        });
        let effects = self.effects.iter().filter(|_| self.fate == Fate::Checked).flat_map(forecast);
        let lines: Vec<String> =
            [fate].into_iter().chain(self.sentences.clone()).chain(unforeseen).chain(effects).collect();
        format!("Line {}: {}\n    {}", self.line, self.understood, lines.join("\n").replace('\n', "\n    "))
    }
}

/// What the check of a remedy adds to its sentence.
fn forecast(effects: &Effects) -> impl Iterator<Item = String> {
    let unchecked = effects.unchecked.first().zip(effects.unchecked.last()).map(|(first, last)| match first == last {
        true => format!("Entry {first} could not be checked, and may yet fall."),
        false => format!("Entries {first} to {last} could not be checked, and any of them may yet fall."),
    });
    let opened = "The game had ended, so anyone may have read its secrets.";
    unchecked.into_iter().chain(effects.secrets_were_open.then(|| opened.into()))
}

impl OrdersOutcome {
    /// One line, fit for a subject: "2 orders done, 1 refused".
    pub fn summary(&self) -> String {
        let count = |fate| self.orders.iter().filter(|order| order.fate == fate).count();
        let coded = |code| self.problems.iter().filter(|problem| problem.code == code).count();
        let counts = [
            (count(Fate::Done) + self.asides.len(), "done"),
            (count(Fate::Checked), "checked"),
            (count(Fate::Refused), "refused"),
            (coded("malformed_order"), "not understood"),
            (count(Fate::NotRun) + coded("not_run"), "not run"),
            (count(Fate::Answered), "answered"),
        ];
        let parts = counts.iter().filter(|(count, _)| *count > 0).enumerate().map(|(index, (count, fate))| {
            match (index, count) {
                (0, 1) => format!("1 order {fate}"),
                (0, _) => format!("{count} orders {fate}"),
                _ => format!("{count} {fate}"),
            }
        });
        Some(parts.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty()).unwrap_or("No orders found".into())
    }

    /// Why some of the text's orders did not run, or why it made no entry.
    pub fn shortfall(&self) -> Option<String> {
        match self.problems.first() {
            Some(first) => Some(format!("{}. Line {}: {}", self.summary(), first.line, first.detail)),
            None => (self.orders.is_empty() && self.asides.is_empty()).then(|| self.summary()),
        }
    }

    /// What was understood and what it did, line by line, in a form that runs nothing if it is quoted in a reply.
    /// The signed receipt is left to the caller.
    pub fn text(&self) -> String {
        let tells =
            |order: &OrderOutcome, line| order.line == line && matches!(order.fate, Fate::Refused | Fate::NotRun);
        let unread = self.problems.iter().filter(|problem| !self.orders.iter().any(|order| tells(order, problem.line)));
        let unread = unread.map(|problem| (problem.line, format!("Line {}: {}", problem.line, problem.detail)));
        let mut paragraphs: Vec<_> =
            self.orders.iter().map(|order| (order.line, order.paragraph(&self.problems))).chain(unread).collect();
        paragraphs.extend(self.asides.iter().map(|(line, done)| (*line, format!("Line {line}: {done}"))));
        paragraphs.sort_by_key(|(line, _)| *line);
        let mut paragraphs: Vec<String> = paragraphs.into_iter().map(|(_, paragraph)| paragraph).collect();
        if !self.ignored.is_empty() {
            let chat = excerpt(self.ignored.iter().map(|chat| &chat.detail));
            paragraphs.push(format!("Ignored as chat, and not passed on (`say` sends a message):{chat}"));
        }
        if self.problems.iter().any(|problem| problem.code == "malformed_order")
            && self.orders.iter().any(|it| it.fate == Fate::NotRun)
        {
            paragraphs
                .insert(0, "While a line is not understood, no order runs. Mend it, and send them all again.".into());
        }
        let account = (!paragraphs.is_empty()).then(|| echo(&paragraphs.join("\n\n")));
        let answers = self.orders.iter().filter_map(|order| order.answer.clone());
        [format!("{}.\n", self.summary())].into_iter().chain(account).chain(answers).collect::<Vec<_>>().join("\n")
    }
}

/// The first of these, each shortened on a line of its own.
pub fn excerpt<'a>(lines: impl ExactSizeIterator<Item = &'a String>) -> String {
    let more = if lines.len() > MAX_LINES_SHOWN { "\n    …" } else { "" };
    lines.take(MAX_LINES_SHOWN).map(|line| format!("\n    {}", shortened(line))).collect::<String>() + more
}
