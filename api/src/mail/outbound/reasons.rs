//! Who is to be told of what.

use ledger_engine::campaign::{History, RecordEventKind as Record};
use ledger_engine::table::TableEventKind as Table;

use crate::address_book::{AddressBook, correspondents};
use crate::deadlines::Timer;
use crate::mail::{LetterBuilder, LetterReason, Mailer};
use crate::prelude::*;

/// Events of which everyone who may see them is told.
pub(super) const NEWS: [Record; 12] = {
    use Record::{AppealWithdrawn, Paused, ProposalClosed, Proposed, Resumed, Said, SeatAdded, Settled, Testified};
    use Record::{CameBack, WentAway};
    [
        Said,
        Record::RollShown,
        Testified,
        Settled,
        AppealWithdrawn,
        Proposed,
        ProposalClosed,
        Paused,
        Resumed,
        SeatAdded,
        WentAway,
        CameBack,
    ]
};

/// Adds a reminder for each awaited seat to a transaction.
pub fn remind(mailer: &Mailer, tx: &mut Transaction, timer: &Timer) -> Result<(), Error> {
    let campaign = tx.campaign().clone();
    let mut book = AddressBook::of(&mailer.ledger, &campaign)?;
    for who in correspondents(&campaign).iter().filter(|who| is_to_play(&campaign, who)) {
        LetterBuilder { mailer, tx, timer: Some(timer) }.report(who, book.entry(who), LetterReason::Reminder)?;
    }
    book.save(tx);
    Ok(())
}

/// For each of `readers`, the weightiest reason to write to them now, if there is any.
pub fn letter_reasons(
    tx: &Transaction,
    book: &mut AddressBook,
    readers: &[Actor],
    timer: Option<&Timer>,
    now: DateTime<Utc>,
) -> Verdict<Vec<Option<LetterReason>>> {
    let (campaign, seen) = (tx.campaign(), book.seen);
    let closes =
        timer.filter(|timer| !timer.is_stopped()).and_then(|timer| timer.upcoming(now)).map(|step| step.closes);
    let (mut found, mut told) = (Vec::new(), Vec::new());
    for who in readers {
        let recipient = book.entry(who);
        let is_new = tx.contact(who).is_some_and(|contact| !recipient.is_invited(contact));
        let is_bound = campaign.awaits(who) || recipient.told_closes.is_some() && campaign.awaiting().is_empty();
        let has_moved = closes.is_some() && closes != recipient.told_closes && (is_bound || !is_under_way(timer));
        let owed = recipient
            .is_owed
            .then(|| if is_awaited(campaign, who) { LetterReason::YourTurn } else { LetterReason::Report });
        found.push(if is_new {
            Some(LetterReason::Invitation)
        } else {
            owed.or(has_moved.then_some(LetterReason::Deadline))
        });
        told.push(if is_new { campaign.seq() } else { recipient.told_through().max(seen) });
    }
    look_through(campaign, tx.history(), readers, &told, &mut found)?;
    Ok(found)
}

/// A single deadline may be set before anyone is awaited. Then it concerns everyone.
fn is_under_way(timer: Option<&Timer>) -> bool {
    timer.is_some_and(|timer| timer.step.is_some())
}

fn look_through(
    campaign: &Campaign,
    history: &dyn History,
    readers: &[Actor],
    told: &[u64],
    found: &mut [Option<LetterReason>],
) -> Verdict {
    let from = told.iter().copied().min().unwrap_or(campaign.seq());
    campaign.retrace(from, history, &mut |before, entry, after| {
        for (index, who) in readers.iter().enumerate().filter(|(index, _)| entry.seq > told[*index]) {
            let is_stale = |reason: &LetterReason| *reason == LetterReason::YourTurn && !is_awaited(campaign, who);
            found[index] = found[index].max(reason_for(before, entry, after, who).filter(|reason| !is_stale(reason)));
        }
    })
}

/// For themself, or as a deputy.
fn is_to_play(campaign: &Campaign, who: &Actor) -> bool {
    campaign.awaits(who) || campaign.principals_of(who).iter().any(|seat| campaign.awaits(seat))
}

fn is_awaited(campaign: &Campaign, who: &Actor) -> bool {
    is_to_play(campaign, who) || Reader::from(who) == Reader::Moderator && campaign.awaits_moderator()
}

/// Whether a letter is sent depends only on what its reader may see.
fn reason_for(before: &Campaign, entry: &Entry, after: &Campaign, who: &Actor) -> Option<LetterReason> {
    let reader = Reader::from(who);
    let seen = || entry.events.iter().filter(|event| reader.is_in(event.audience()));
    let in_record = |kinds: &[Record]| seen().any(|event| event.is_any(kinds));
    let on_table = |kinds: &[Table]| seen().any(|event| event.is_any(kinds));
    let is_newly_deputy = || after.principals_of(who).iter().any(|seat| after.awaits(seat) && !before.awaits(seat));
    let is_anothers = entry.actor != *who;
    // With no turns to wait for, each public move is news, as it is from a dice server.
    let is_free_play = before.awaiting().is_empty() && after.turn() == 0 && reader != Reader::Moderator;
    // A roll on a table is a battle, whose losses the other side may have to take out of turn.
    let is_battle = || seen().any(|event| event.is(Table::Rolled) && event.body()["column"].is_string());
    if in_record(&[Record::Restored]) {
        Some(LetterReason::Restored)
    } else if in_record(&[Record::Ruled]) {
        Some(LetterReason::Ruling)
    } else if on_table(&[Table::Ended]) {
        Some(LetterReason::End)
    } else if is_awaited(after, who)
        && (!is_awaited(before, who) || is_newly_deputy() || on_table(&[Table::PhaseBegan, Table::TimedOut]))
    {
        Some(LetterReason::YourTurn)
    } else if is_anothers && in_record(&[Record::Disputed, Record::Appealed]) {
        Some(LetterReason::Dispute)
    } else if on_table(&[Table::Unsealed, Table::RoundClosed, Table::TimedOut, Table::Resigned, Table::ScriptFailed])
        || is_anothers && (on_table(&[Table::TurnedUp]) || is_battle())
        || after.turn() > before.turn()
    {
        Some(LetterReason::Report)
    } else {
        let is_news = in_record(&NEWS) || is_free_play && entry.command.audience().is_none();
        (is_anothers && is_news).then_some(LetterReason::News)
    }
}
