//! Undoing a ruling after more play.
//!
//! The game becomes what it would be had that ruling never been made. Later commands are played again, and so are
//! later rulings: each is an edit to the list of commands, and is made again to the list as it now is.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::plan::{InForce, Plan, Planner};
use crate::Verdict;
use crate::campaign::{RecordState, RemedyKind, Ruling};
use crate::chance::ChanceEventKind;
use crate::record::Entry;

/// A stretch of the history that still counts.
enum Stretch<'a> {
    Play(RangeInclusive<u64>),
    Ruling(&'a Ruling),
}

pub(super) fn plan(planner: &Planner, ruling: u64) -> Verdict<Plan> {
    let (start, stretches) = walk_back(planner, ruling);
    let later: BTreeSet<u64> =
        stretches.iter().filter_map(|it| if let Stretch::Ruling(it) = it { Some(it.seq) } else { None }).collect();
    let first = later.iter().map(|seq| reach(planner.record, &planner.record.rulings[seq])).fold(start + 1, u64::min);
    let void = planner.void_at(start);
    let before = planner.play_among(first.max(2)..=start, |seq| !void.contains(&seq))?;
    let mut script = before.clone();
    for stretch in stretches {
        match stretch {
            Stretch::Play(seqs) => script.extend(planner.play_among(seqs, |_| true)?),
            Stretch::Ruling(ruling) => edit(planner, &mut script, ruling)?,
        }
    }
    let unchanged = before.iter().zip(&script).take_while(|(was, is)| was.seq == is.seq).count();
    let base = match before.get(unchanged) {
        Some(first) => planner.record.played_on(first.seq),
        None => start,
    };
    planner.going_back(base, &InForce { as_at: start, later }, script.split_off(unchanged))
}

/// No entry before this one carries a command that the ruling edits.
fn reach(record: &RecordState, ruling: &Ruling) -> u64 {
    let ruled = &ruling.ruled;
    let cut = record.rulings.range(..=ruled.base).next_back().filter(|_| ruled.remedy == RemedyKind::Rewind);
    let lost = cut.into_iter().flat_map(|(_, cut)| ruled.base + 1..=cut.end());
    let edited = (ruling.seq + 1..=ruling.end()).chain(ruled.dropped.iter().copied()).chain(ruled.target).chain(lost);
    edited.map(|seq| record.origin(seq)).fold(ruling.seq, u64::min)
}

/// Goes back from the last entry, over what rewinds threw away and past every ruling that is struck. Returns the entry
/// before the earliest of those, and what counts after it, oldest first.
fn walk_back<'a>(planner: &'a Planner, undone: u64) -> (u64, Vec<Stretch<'a>>) {
    let rulings = &planner.record.rulings;
    let (mut last, mut struck, mut stretches) = (planner.campaign.seq(), BTreeSet::from([undone]), Vec::new());
    while struck.first().is_some_and(|earliest| *earliest <= last)
        && let Some((_, ruling)) = rulings.range(..=last).next_back()
    {
        stretches.push(Stretch::Play(ruling.end() + 1..=last));
        last = ruling.seq - 1;
        if struck.remove(&ruling.seq) {
            continue;
        }
        stretches.push(Stretch::Ruling(ruling));
        match ruling.ruled.remedy {
            RemedyKind::Rewind => last = last.min(ruling.ruled.base),
            RemedyKind::Strike => struck.extend(ruling.ruled.target.filter(|target| rulings.contains_key(target))),
            RemedyKind::Amend | RemedyKind::Reinterpret => {}
        }
    }
    stretches.reverse();
    (last, stretches)
}

fn edit(planner: &Planner, script: &mut Vec<Entry>, ruling: &Ruling) -> Verdict {
    let (ruled, origin) = (&ruling.ruled, |entry: &Entry| planner.record.origin(entry.seq));
    match ruled.remedy {
        RemedyKind::Strike => script.retain(|entry| Some(origin(entry)) != ruled.target),
        RemedyKind::Reinterpret => {
            script.insert(planner.first_from(script, ruled.target), planner.history.entry(ruling.seq)?)
        }
        RemedyKind::Rewind => cut_short(planner, script, ruled.base),
        RemedyKind::Amend => {}
    }
    // A command that fell stays fallen: nobody who has played on since expects it back.
    script.retain(|entry| ruled.dropped.iter().all(|fallen| planner.record.origin(*fallen) != origin(entry)));
    // What this ruling amended, rolled or drew stands. What it only carried over from the undone ruling does not.
    for replay in planner.history.entries(ruling.seq + 1..=ruling.end())? {
        let Some(entry) = script.iter_mut().find(|entry| origin(entry) == origin(&replay)) else { continue };
        let is_amended = ruled.remedy == RemedyKind::Amend && ruled.target == Some(origin(&replay));
        let took_chance = replay.has_any(&[ChanceEventKind::Chance, ChanceEventKind::Supplied]);
        if is_amended
            || replay.replays == Some(entry.seq)
            || took_chance && entry.command.body() == replay.command.body()
        {
            *entry = replay;
        }
    }
    Ok(())
}

/// A rewind to the middle of a ruling keeps that ruling, and throws away the rest of what it played again.
fn cut_short(planner: &Planner, script: &mut Vec<Entry>, base: u64) {
    let record = planner.record;
    let Some((_, ruling)) = record.rulings.range(..=base).next_back() else { return };
    let lost: BTreeSet<u64> = (base + 1..=ruling.end()).map(|seq| record.origin(seq)).collect();
    if let Some(first) = script.iter().position(|entry| lost.contains(&record.origin(entry.seq))) {
        script.truncate(first);
    }
}
