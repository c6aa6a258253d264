//! Carries out an order text within a transaction, whether it came by itself or in a mail.

pub mod outcome;
mod plan;

use std::collections::BTreeSet;

use ledger_engine::campaign::{Campaign, Request, SCHEMAS};
use ledger_engine::decide::Decision;
use ledger_engine::record::{Digest, Entry, Reader, Sender, only};
use ledger_engine::{Grounds, Rejection};
use ledger_present::orders::{Ask, Language, Mode, Order, Script, echo, language, with_place_names};
use ledger_present::report::{discards, look, report, result_table};
use ledger_present::sentences::{narrate, show};
use ledger_store::{DryRun, Error, Ledger, Transaction, blocking};

use crate::deadlines::{Deadline, check_proposed};
use crate::images;
use outcome::OrderOutcome;
pub use outcome::{Fate, OrderProblem, OrdersOutcome};
use plan::Plan;

/// The code of the problem with an order that was written for an earlier step.
pub const LATE: &str = "late";
const HELD: &str = "held";

/// For `look`.
const MAX_PLACES: usize = 20;
/// In a dry run, only so many orders are told what they forfeit.
const MAX_PLANS: usize = 100;
/// Once a text has made entries of this size, no more of it runs.
const MAX_BYTES_MADE: usize = 4 << 20;

/// Who sends a text, and how it is to be taken.
pub struct OrderOptions {
    pub sender: Sender,
    /// Whom the answer is for.
    pub reader: Reader,
    pub mode: Mode,
    /// Mixed into every die that the text rolls.
    pub luck: String,
    /// Every order is only checked, and the outcome's `entries` are previews.
    pub dry_run: bool,
    /// Which lines are the caller's own to carry out. They come back in the outcome.
    pub is_aside: fn(&str) -> bool,
    pub hold: Option<Hold>,
    /// These go with the text's `say` or `publish` that has so many others before it.
    pub pictures: Option<(usize, Vec<Digest>)>,
}

/// Why orders that can be read are not to run.
pub enum Hold {
    /// They may have been written for a step that is over. Messages and disputes still run.
    Late(String),
    /// They may not be what their sender meant.
    InDoubt(&'static str),
}

impl OrderOptions {
    pub fn new(sender: Sender, mode: Mode) -> OrderOptions {
        let reader = own_eyes(&sender);
        OrderOptions {
            sender,
            reader,
            mode,
            luck: String::new(),
            dry_run: false,
            is_aside: |_| false,
            hold: None,
            pictures: None,
        }
    }
}

fn own_eyes(sender: &Sender) -> Reader {
    sender.seat().cloned().map_or(Reader::Moderator, Reader::Seat)
}

/// Adds a text's orders to `tx`, each with its own lines as its source. If any is malformed, none runs. Otherwise
/// they run in turn, up to the first that is refused.
///
/// The caller commits the transaction, and only then shows the outcome to anyone.
pub async fn run(
    ledger: &Ledger,
    tx: &mut Transaction,
    text: &str,
    options: &OrderOptions,
) -> Result<OrdersOutcome, Error> {
    let before = tx.campaign().clone();
    let (campaign, text, mode) = (before.clone(), text.to_owned(), options.mode);
    let (sender, is_aside) = (own_eyes(&options.sender), options.is_aside);
    let (script, unrun) = blocking(move || {
        let language = language(&campaign, &sender).with_asides(is_aside);
        let script = language.read(&text, mode)?;
        let unrun = read_back(&script.orders, &language);
        Ok((script, unrun))
    })
    .await?;
    let Script { orders, problems, doubts, ignored, asides, is_trial, .. } = script;
    let is_malformed = !problems.is_empty();
    let malformed = problems.into_iter().map(|remark| OrderProblem::about(remark, "malformed_order"));
    let problems = malformed.chain(doubts.into_iter().map(|remark| OrderProblem::about(remark, "not_run"))).collect();
    let outcome = OrdersOutcome { problems, ignored, left_to_caller: asides, is_trial, ..OrdersOutcome::default() };
    let mut runner = Runner {
        ledger,
        before: &before,
        tx,
        options,
        outcome,
        messages: 0,
        has_stopped: is_malformed,
        dry_run: None,
        unforeseen: None,
        bytes_made: 0,
    };
    for (order, unrun) in orders.iter().zip(unrun) {
        let done = runner.carry_out(order, unrun).await?;
        runner.outcome.orders.push(done);
        tokio::task::yield_now().await;
    }
    let Runner { tx, mut outcome, dry_run, .. } = runner;
    outcome.foreseen = dry_run.filter(|_| options.dry_run);
    if orders.iter().any(|order| !matches!(order.ask, Ask::Command { .. } | Ask::Help { .. })) {
        let (ledger, now, reader) = (ledger.clone(), tx.dry_run(), options.reader.clone());
        let answer = move || answer_questions(&ledger, &orders, &mut outcome, &now, &reader, mode).map(|()| outcome);
        outcome = blocking(answer).await?;
    }
    outcome.problems.sort_by_key(|problem| problem.line);
    outcome.receipt = (tx.campaign().seq() > before.seq()).then(|| ledger.receipt(tx.campaign()));
    Ok(outcome)
}

/// Each order as it was understood, with the answer to any `help` that has not been given above it.
fn read_back(orders: &[Order], language: &Language) -> Vec<OrderOutcome> {
    let mut answers = BTreeSet::new();
    let unrun = orders.iter().map(|order| {
        let help = if let Ask::Help { topic } = &order.ask { Some(language.help(topic.as_deref())) } else { None };
        let answer = help.filter(|help| answers.insert(help.clone())).map(|help| echo(&help));
        OrderOutcome { answer, ..OrderOutcome::new(order, language) }
    });
    unrun.collect()
}

struct Runner<'a> {
    ledger: &'a Ledger,
    /// As the text found it.
    before: &'a Campaign,
    tx: &'a mut Transaction,
    options: &'a OrderOptions,
    outcome: OrdersOutcome,
    /// How many orders so far could carry pictures.
    messages: usize,
    has_stopped: bool,
    /// The game as the checks since the last real order would leave it.
    dry_run: Option<DryRun>,
    /// The line of a check whose result could not be foreseen.
    unforeseen: Option<usize>,
    bytes_made: usize,
}

impl Runner<'_> {
    async fn carry_out(&mut self, order: &Order, mut done: OrderOutcome) -> Result<OrderOutcome, Error> {
        let Ask::Command { command, for_seat, check, supplied } = &order.ask else { return Ok(done) };
        let place = images::carries_pictures(command).then_some(self.messages);
        self.messages += usize::from(place.is_some());
        if self.has_stopped || order.is_held {
            return Ok(done);
        }
        let OrderOptions { sender, reader, luck, dry_run, hold, .. } = self.options;
        let is_of_the_game = !SCHEMAS.record_command.has(command["type"].as_str().unwrap_or_default());
        let held = match hold.as_ref().filter(|_| !check) {
            Some(Hold::Late(why)) if is_of_the_game => Some((
                LATE,
                format!("held back: {why}. The position is below; to give orders for it, reply to this letter"),
            )),
            Some(Hold::InDoubt(why)) => Some((HELD, format!("held back: {why}"))),
            _ => for_seat.as_ref().or(sender.seat()).and_then(|seat| {
                let (rules, now) = (&self.before.setup().rulebook.rules, self.tx.campaign().unfiltered_game());
                Some((
                    HELD,
                    format!("held back: {}", rules.overtaken(self.before.unfiltered_game(), now, seat, command)?),
                ))
            }),
        };
        if let Some((code, detail)) = held {
            if self.outcome.problems.iter().all(|problem| problem.code != code) {
                self.outcome.problems.push(OrderProblem { line: order.line, detail, code: code.into(), rule: None });
            }
            return Ok(done);
        }
        let for_seat = for_seat.clone().or(sender.for_seat.clone()).filter(|seat| *seat != sender.actor);
        let sender = Sender { for_seat, ..sender.clone() };
        let named = images::check_named(self.ledger, self.tx.id(), &sender.actor, command)
            .and_then(|()| check_proposed(self.ledger, self.tx.campaign(), self.tx.history(), command));
        let mut request =
            Request::new(sender, command.clone()).with_luck(luck).read_by(reader.clone()).supplying(supplied.clone());
        if let Some((_, pictures)) = self.options.pictures.as_ref().filter(|(at, _)| Some(*at) == place) {
            request.command["pictures"] = serde_json::json!(pictures);
        }
        let is_check = *check || *dry_run;
        let decided = if self.bytes_made >= MAX_BYTES_MADE {
            self.has_stopped = true;
            let detail = "the orders above made as much as one text may, which is 4 MiB; send the rest in another";
            Err(Rejection::refused("too_much_at_once", detail).into())
        } else if let Err(error) = named {
            Err(error)
        } else if is_check {
            let checks = self.dry_run.get_or_insert_with(|| self.tx.dry_run());
            let own = request
                .sender
                .seat()
                .filter(|seat| *dry_run && self.outcome.orders.len() < MAX_PLANS && reader.is_in(&only([*seat])));
            if let Some((plan, forfeits)) = own.map(|seat| Plan::of(checks.campaign(), seat, command)) {
                (done.plan, done.forfeits) = (Some(plan), forfeits);
            }
            checks.decide(&request).await
        } else {
            (self.dry_run, self.unforeseen) = (None, None);
            self.tx.decide(&request, Some(&order.text)).await
        };
        match decided {
            Ok(decision) => self.note(decision, is_check, &mut done),
            Err(Error::Rejected(refusal)) if refusal.grounds != Grounds::Damaged => {
                let problem = OrderProblem::refusal(order.line, &self.qualified(refusal));
                self.outcome
                    .problems
                    .push(OrderProblem { detail: with_place_names(self.before, &problem.detail), ..problem });
                (done.fate, self.has_stopped) = (Fate::Refused, self.has_stopped || *dry_run || !*check);
            }
            // What ran before a fault stays on record, so its sender must be told of it.
            Err(error @ (Error::Panicked | Error::Rejected(_))) if !self.outcome.entries.is_empty() => {
                self.outcome.problems.push(OrderProblem::refusal(order.line, &Rejection::damaged(error.to_string())));
                (done.fate, self.has_stopped) = (Fate::Refused, true);
            }
            Err(error) => return Err(error),
        }
        Ok(done)
    }

    /// A check shows no more than its reader may see in the real campaign.
    fn note(&mut self, decision: Decision, is_check: bool, done: &mut OrderOutcome) {
        self.bytes_made += decision.entries.iter().map(Entry::bytes).sum::<usize>();
        let campaign: &Campaign = self.tx.campaign();
        let entries: Vec<_> =
            decision.entries.into_iter().map(|entry| show(campaign, entry, &self.options.reader)).collect();
        let told = entries.first().filter(|entry| decision.stopped.is_none() || !entry.events.is_empty());
        done.sentences = told.map(|entry| narrate(campaign, entry).into_brief_lines()).unwrap_or_default();
        done.seq = entries.first().map(|entry| entry.seq).filter(|_| !is_check);
        (done.fate, done.stopped) = (if is_check { Fate::Checked } else { Fate::Done }, decision.stopped);
        done.effects = decision.effects;
        self.unforeseen = self.unforeseen.or(decision.stopped.map(|_| done.line));
        if !is_check || self.options.dry_run {
            self.outcome.entries.extend(entries);
        }
    }

    fn qualified(&self, refusal: Rejection) -> Rejection {
        match self.unforeseen {
            Some(line) => refusal.introduced(&format!("without the result of line {line}, which cannot be foreseen")),
            None => refusal,
        }
    }
}

/// Questions such as `status` and `look` are answered last, whatever became of the orders, and each only once.
fn answer_questions(
    ledger: &Ledger,
    orders: &[Order],
    outcome: &mut OrdersOutcome,
    now: &DryRun,
    reader: &Reader,
    mode: Mode,
) -> Result<(), Error> {
    let (campaign, mut has_status, mut places, mut answers) = (now.campaign(), false, BTreeSet::new(), BTreeSet::new());
    let mut has_discards = false;
    for (order, done) in orders.iter().zip(&mut outcome.orders) {
        done.answer = match &order.ask {
            Ask::Status if !std::mem::replace(&mut has_status, true) => {
                let deadline = Deadline::of(ledger, campaign, now.history(), reader)?.sentence();
                Some(report(campaign, reader, campaign.seq(), deadline, now.history())?.text())
            }
            Ask::Help { .. } => continue,
            Ask::Look { place } if places.len() < MAX_PLACES && places.insert(place) => {
                Some(look(campaign, reader, place))
            }
            Ask::Look { place } if !places.contains(place) => {
                Some(echo(&format!("One text may look at {MAX_PLACES} places.")))
            }
            Ask::Table { table } => Some(result_table(campaign, table)),
            Ask::Discards if !std::mem::replace(&mut has_discards, true) => Some(discards(campaign)),
            Ask::Map if mode == Mode::Strict => {
                Some(echo(&format!("It is at /v1/campaigns/{}/map.png.", campaign.setup().id)))
            }
            Ask::Map => Some(echo("The map, if this table has one, is below.")),
            _ => None,
        }
        .filter(|answer| answers.insert(answer.clone()));
    }
    Ok(())
}
