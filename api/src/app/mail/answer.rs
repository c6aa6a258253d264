//! Runs what a player wrote, and queues their receipt in the same transaction.

use ledger_engine::Grounds;
use ledger_engine::campaign::is_play;
use ledger_engine::text::listed;
use ledger_present::orders::{MAX_LINES, echo};
use ledger_present::picture::Picture;
use ledger_present::report::Figure;
use ledger_present::sentences::summary;

use super::pictures::Pictures;
use crate::address_book::{AddressBook, Correspondent};
use crate::app::orders::{self, Fate, Hold, OrderOptions, OrderProblem};
use crate::app::{Received, materials};
use crate::deadlines::{DeadlineAction, Setting, Timer, timer_of};
use crate::images::{self, Image};
use crate::mail::inbound::{directives, late};
use crate::mail::{
    Directive, LetterBuilder, LetterReason, MailOutcome, Mailer, Unreadable, Written, has_room, letter, letter_reasons,
    queue,
};
use crate::prelude::*;
use crate::time::Zone;

const ONLY_LOAD: &str = "send a spreadsheet with `load` and no other order";
/// A report tells of any more again.
const MAX_RECEIPTED: usize = 300;

pub(super) struct MessageContext<'a> {
    pub who: &'a Actor,
    pub id: &'a str,
    pub subject: &'a str,
    pub thread: &'a [String],
    /// The last entry known to the letter that it replies to.
    pub told: Option<u64>,
    /// When it arrived, if it has been kept from running.
    pub delayed_since: Option<DateTime<Utc>>,
}

/// What a receipt says besides the fate of each order.
struct Notes {
    lines: Vec<String>,
    wants_report: bool,
    /// The message held something other than orders, so the receipt does not say that it found none.
    has_other_business: bool,
}

pub(super) async fn run(
    mailer: &Mailer,
    tx: &mut Transaction,
    message: &MessageContext<'_>,
    written: Result<Written, Unreadable>,
    mut pictures: Pictures,
) -> Result<Received, Error> {
    let (ledger, who, now) = (&mailer.ledger, message.who, mailer.ledger.now());
    let (mut written, mut reason) =
        written.map_or_else(|fault| (Written::default(), Some(fault.to_string())), |written| (written, None));
    let (typed, first, moderates) = (written.text.clone(), tx.campaign().seq(), *who == Actor::Moderator);
    if written.text.lines().count() > MAX_LINES {
        let mut lines: Vec<&str> = typed.lines().collect();
        lines.dedup_by(|line, above| line.is_empty() && above.is_empty());
        written.text = lines.join("\n");
    }
    // A signature or a stray quote may hold the sender's secret address, which a message would pass on.
    if let Some(contact) = tx.contact(who) {
        written.text = written.text.replace(&contact.mail_secret, "…");
    }
    let mut book = AddressBook::of(ledger, tx.campaign())?;
    let arrival = message.delayed_since.unwrap_or(now);
    let lateness = match book.entry(who).last_orders_at {
        Some(later) if later > arrival && message.delayed_since.is_some() => {
            Some("this message was delayed, and a later one of yours has run meanwhile".into())
        }
        _ => late::reason(tx, who, message.told, book.entry(who).repeats(&typed))?,
    };
    match images::check_room(ledger, tx.id(), who, &pictures.images) {
        Err(Error::Rejected(refusal)) if !pictures.images.is_empty() => {
            pictures = Pictures { notes: vec![format!("No picture was passed on: {refusal}.")], ..Pictures::default() };
        }
        checked => checked?,
    }
    let has_sheets = moderates && !written.sheets.is_empty();
    let options = OrderOptions {
        pictures: (!pictures.images.is_empty())
            .then(|| (pictures.place, pictures.images.iter().map(Image::digest).collect())),
        luck: message.id.into(),
        is_aside: directives::recogniser(moderates),
        hold: written.doubt.or(has_sheets.then_some(ONLY_LOAD)).map(Hold::InDoubt).or(lateness.map(Hold::Late)),
        ..OrderOptions::new(Sender::new(who.clone()), written.mode())
    };
    let mut outcome = match orders::run(ledger, tx, &written.text, &options).await {
        Err(Error::Rejected(refusal)) if refusal.grounds != Grounds::Damaged && tx.campaign().seq() == first => {
            reason = Some(refusal.to_string());
            orders::OrdersOutcome::default()
        }
        outcome => outcome?,
    };

    if outcome.entries.iter().any(|entry| !entry.pictures().is_empty()) {
        pictures.images.into_iter().for_each(|image| images::keep(tx, who, image));
    }
    if !outcome.entries.is_empty() {
        book.entry(who).last_orders_at = book.entry(who).last_orders_at.max(Some(arrival));
    }
    let campaign = tx.campaign().clone();
    let (mut timer, asides) = (timer_of(ledger, &campaign, tx.history())?, std::mem::take(&mut outcome.left_to_caller));
    let wants_report = outcome.problems.iter().any(|problem| problem.code == orders::LATE);
    let has_other_business = !asides.is_empty() || reason.is_some();
    let mut notes = Notes { lines: pictures.notes, wants_report, has_other_business };
    let may_act = !outcome.is_trial && outcome.problems.iter().all(|problem| problem.code != "malformed_order");
    for (line, directive) in
        asides.iter().filter_map(|typed| Some((typed.line, directives::directive(&typed.detail, moderates)?)))
    {
        let not_run = || Err(Rejection::refused("not_run", "not run; send it again in a message that runs").into());
        let done = match directive {
            Directive::Load if (may_act || outcome.is_trial) && outcome.orders.is_empty() => {
                load(ledger, tx, &mut written, outcome.is_trial).await
            }
            Directive::Load => not_run(),
            _ if may_act => carry_out(ledger, directive, tx, book.entry(who), &mut timer, &mut notes),
            _ => not_run(),
        };
        match done {
            Ok(done) => outcome.asides.push((line, done)),
            Err(Error::Rejected(refusal)) => outcome.problems.push(OrderProblem::refusal(line, &refusal)),
            Err(error) => return Err(error),
        }
    }
    notes.explain(&written, &outcome, reason.as_deref());

    let mut fate = if reason.is_some() { MailOutcome::Unreadable } else { MailOutcome::Accepted };
    if !book.entry(who).deserves_answer(&typed, !outcome.entries.is_empty(), now) {
        (fate, reason) =
            (MailOutcome::Unanswered, Some("it looks like part of a mail loop, so it was not answered".into()));
    } else if has_room(mailer, tx, who)? {
        receipt(&mut LetterBuilder { mailer, tx, timer: timer.as_ref() }, &mut book, message, &outcome, notes)?;
    } else {
        book.entry(who).is_owed = true;
        (fate, reason) =
            (MailOutcome::Unanswered, Some("too many letters wait for its sender; a report follows them".into()));
    }
    book.save(tx);
    Ok(Received { outcome: fate, reason, orders: outcome })
}

/// Says what the attached spreadsheets held.
async fn load(ledger: &Ledger, tx: &mut Transaction, written: &mut Written, is_trial: bool) -> Result<String, Error> {
    let sheets = std::mem::take(&mut written.sheets);
    if sheets.is_empty() {
        return Err(
            Rejection::refused("nothing_attached", "attach the spreadsheets to load, as CSV, xlsx or ods").into()
        );
    }
    written.unread.retain(|name| sheets.iter().all(|(sheet, _)| sheet != name));
    match materials::load(ledger, tx, Sender::new(Actor::Moderator), sheets, is_trial).await {
        Ok(loaded) => Ok(format!(
            "{}\n{}",
            if is_trial { "It would load:" } else { "Loaded:" },
            loaded.materials.notes.join("\n")
        )),
        Err(Error::Rejected(refusal)) if refusal.faults.len() > 1 => {
            let faults: String = refusal.faults.iter().map(|fault| format!("\n{}", fault.detail)).collect();
            Err(Rejection::refused(refusal.code.clone(), format!("nothing was loaded:{faults}")).into())
        }
        Err(error) => Err(error),
    }
}

/// Says what was done.
fn carry_out(
    ledger: &Ledger,
    directive: Directive,
    tx: &mut Transaction,
    recipient: &mut Correspondent,
    timer: &mut Option<Timer>,
    notes: &mut Notes,
) -> Result<String, Error> {
    match directive {
        Directive::Load => unreachable!("it is carried out by `load`"),
        Directive::Report => {
            notes.wants_report = true;
            Ok("Your report is below.".into())
        }
        Directive::Zone(name) => {
            let zone: Zone = name.parse().map_err(|why: String| Rejection::refused("unknown_zone", why))?;
            recipient.zone = Some(zone);
            Ok(format!("Your time zone is now {zone}."))
        }
        Directive::Deadline(control) => {
            let mut control = control?;
            if let DeadlineAction::Set(setting @ Setting { zone: None, .. }) = &mut control
                && !timer.as_ref().is_some_and(|timer| setting.amends(timer, ledger.now()))
            {
                setting.zone =
                    recipient.zone.or(timer.as_ref().map(|timer| timer.schedule.zone)).map(|zone| zone.to_string());
            }
            control.apply(ledger, &Actor::Moderator, timer, tx)?;
            Ok(timer.as_ref().map_or("There is no deadline now.".into(), |timer| {
                format!("Done. The deadline is {}.", timer.schedule)
            }))
        }
    }
}

impl Notes {
    fn explain(&mut self, written: &Written, outcome: &orders::OrdersOutcome, fault: Option<&str>) {
        self.lines.extend(fault.map(|fault| format!("Your message could not be read, and nothing was run: {fault}.")));
        if !written.unread.is_empty() {
            let names = listed(&written.unread);
            self.lines
                .push(format!("Attachments not used: {names}. Write orders in the message, or attach a .txt file. A picture goes with a `say`."));
        }
        let speaks_of = |words: &[&str]| {
            outcome.ignored.iter().any(|chat| words.iter().any(|it| chat.detail.to_lowercase().contains(it)))
        };
        if speaks_of(&["away until", "away till", "be away", "m away", "on holiday", "on vacation"]) {
            let how =
                "Nobody has been told that you are away. To tell them, start a line with `away until` and the date.";
            self.lines.push(how.into());
        }
        let found_none = outcome.orders.is_empty() && outcome.problems.is_empty() && !self.has_other_business;
        if !written.skipped.is_empty() {
            let why = "Not run, since quoted text and signatures never run. If you meant one of these, write it above the quote:";
            self.lines.push(why.to_owned() + &*orders::outcome::excerpt(written.skipped.iter()));
        } else if found_none && written.quotes_our_orders {
            self.lines.push(
                "Quoted text and signatures never run. Write each order on a line of your own, above the quote.".into(),
            );
        } else if found_none {
            self.lines.push("Start a line with each order. The order `help` lists them all.".into());
        }
    }
}

/// Whether a player who is still awaited has written only chat or, in a built-in game, has played on to another step or
/// sent a line that did not run.
fn needs_the_form(campaign: &Campaign, who: &Actor, outcome: &orders::OrdersOutcome) -> bool {
    let is_lost = outcome.orders.is_empty() && outcome.asides.is_empty() && !outcome.ignored.is_empty();
    let has_failed = !outcome.problems.is_empty() && !outcome.is_trial;
    let is_built_in = !campaign.setup().rulebook.about.is_freeform;
    campaign.awaits(who) && (is_lost || is_built_in && (has_failed || outcome.entries.iter().any(is_play)))
}

/// News that the sender would be mailed anyway goes in the same letter.
fn receipt(
    builder: &mut LetterBuilder,
    book: &mut AddressBook,
    message: &MessageContext,
    outcome: &orders::OrdersOutcome,
    notes: Notes,
) -> Verdict {
    let (who, campaign) = (message.who, builder.tx.campaign().clone());
    let has_status = outcome.orders.iter().any(|order| order.fate == Fate::Answered && order.understood == "status");
    let news = letter_reasons(builder.tx, book, std::slice::from_ref(who), builder.timer, builder.mailer.ledger.now())?
        .pop()
        .flatten();
    let occasion = if notes.wants_report {
        Some(LetterReason::Again { since: None })
    } else {
        let form = needs_the_form(&campaign, who, outcome).then_some(LetterReason::YourTurn);
        news.filter(|news| *news != LetterReason::Invitation).or(form).filter(|_| !has_status)
    };
    let mut draft = occasion.map(|occasion| builder.draft(who, book.entry(who), occasion)).transpose()?;

    if draft.is_none() {
        let receipted = &mut book.entry(who).receipted;
        receipted.extend(
            outcome.orders.iter().filter_map(|order| order.seq).take(MAX_RECEIPTED.saturating_sub(receipted.len())),
        );
    }

    let mut paragraphs = notes.lines;
    match &mut draft {
        Some(draft) => {
            draft.report.happened.retain(|entry| outcome.orders.iter().all(|order| order.seq != Some(entry.seq)));
            paragraphs.append(&mut draft.lead);
        }
        None if has_status => {}
        None => {
            paragraphs.push(summary(&campaign, &Reader::from(who)));
            paragraphs.extend(builder.deadline(book.entry(who)).sentence());
        }
    }
    let signed =
        outcome.receipt.iter().map(|receipt| serde_json::to_string_pretty(receipt).expect("a receipt is plain JSON"));
    paragraphs.extend(
        signed.map(|json| format!("Keep this signed receipt. It exposes any later change to the record.\n{json}")),
    );
    let has_orders = !(outcome.orders.is_empty()
        && outcome.problems.is_empty()
        && outcome.ignored.is_empty()
        && outcome.asides.is_empty()
        && notes.has_other_business);
    let account = has_orders.then(|| outcome.text()).into_iter();
    let lead: Vec<String> = account.chain((!paragraphs.is_empty()).then(|| echo(&paragraphs.join("\n\n")))).collect();

    // Some clients thread by subject, so a reply keeps the one that it answers.
    let subject = match message.subject {
        "" => format!("[{}] Receipt", campaign.setup().name),
        subject if subject.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("re:")) => subject.into(),
        subject => format!("Re: {subject}"),
    };
    let wants_map =
        has_status || outcome.orders.iter().any(|order| order.fate == Fate::Answered && order.understood == "map");
    let drawn =
        wants_map.then(|| Picture::new(&campaign, &campaign, &Reader::from(who), builder.tx.history()).subjects());
    let mut letter = letter(
        subject,
        &lead.join("\n"),
        draft.as_ref().map(|draft| &draft.report),
        drawn.into_iter().flatten().map(Figure::Drawn).collect(),
    );
    letter.thread = message.thread.into();
    queue(builder.mailer, builder.tx, who, "receipt", draft.map(|draft| draft.after), letter);
    Ok(())
}
