//! How long each player takes to answer once the game waits for them.

use std::collections::BTreeMap;

use chrono::DateTime;
use ledger_engine::campaign::{RecordEvent, RecordEventKind};
use ledger_engine::chance::ChanceEventKind;
use ledger_engine::prelude::*;
use ledger_engine::record::Item;

use super::Apart;

/// For an estimate of memory: who was awaited, and how long they took.
const WAIT_BYTES: usize = 96;

/// From the moment that the game began to wait for a player to their first public play. Pauses are not taken off.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct ResponseTimes {
    /// How many times the player answered.
    pub count: u64,
    /// How many times a deadline passed them over.
    pub timed_out: u64,
    #[schema(required)]
    pub median_seconds: Option<u64>,
    #[schema(required)]
    pub mean_seconds: Option<u64>,
    #[schema(required)]
    pub longest_seconds: Option<u64>,
}

#[derive(Default)]
pub(super) struct Waits {
    /// Who was awaited just after each entry that changed it. A ruling goes back to one of these.
    awaited: BTreeMap<u64, Vec<SeatId>>,
    /// Since when, in Unix seconds, each player has owed an answer.
    owing: BTreeMap<SeatId, i64>,
    answers: Apart<BTreeMap<SeatId, Answers>>,
}

#[derive(Default)]
struct Answers {
    /// From the shortest to the longest.
    seconds: Vec<u64>,
    timed_out: u64,
}

impl Waits {
    pub fn follow(&mut self, entry: &Entry, events: &[TableEvent], is_void: bool) -> Verdict {
        let now = DateTime::parse_from_rfc3339(&entry.at)
            .map_err(|_| Rejection::damaged(format!("the time of entry {} cannot be read", entry.seq)))?
            .timestamp();
        if entry.replays.is_none() {
            self.note_answers(entry, events, now, is_void);
        }
        if let Some(RecordEvent::Ruled(ruled)) = entry.events_of(&[RecordEventKind::Ruled])?.pop() {
            self.owing.clear();
            self.wait_for(self.awaited_after(ruled.base), entry.seq, now, true);
        }
        for event in events {
            match event {
                TableEvent::Awaited { players } => self.wait_for(players.clone(), entry.seq, now, false),
                TableEvent::PhaseBegan { .. } => {
                    self.owing.clear();
                    self.wait_for(self.awaited_after(entry.seq), entry.seq, now, true);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn note_answers(&mut self, entry: &Entry, events: &[TableEvent], now: i64, is_void: bool) {
        let answers = self.answers.side(is_void);
        for event in events {
            let TableEvent::TimedOut { players } = event else { continue };
            for seat in players {
                self.owing.remove(seat);
                answers.entry(seat.clone()).or_default().timed_out += 1;
            }
        }
        let sender = entry.sender();
        let player = sender.seat().filter(|_| entry.events.iter().any(is_public_play));
        if let Some((seat, since)) = player.and_then(|seat| self.owing.remove_entry(seat)) {
            let (seconds, took) = (&mut answers.entry(seat).or_default().seconds, (now - since).max(0).unsigned_abs());
            seconds.insert(seconds.partition_point(|other| *other <= took), took);
        }
    }

    fn awaited_after(&self, seq: u64) -> Vec<SeatId> {
        self.awaited.range(..=seq).next_back().map(|(_, seats)| seats.clone()).unwrap_or_default()
    }

    /// Starts the clock of those who were not awaited before or, `afresh`, of them all.
    fn wait_for(&mut self, players: Vec<SeatId>, seq: u64, now: i64, afresh: bool) {
        let before = self.awaited_after(seq);
        self.owing.retain(|seat, _| players.contains(seat));
        let new = players.iter().filter(|seat| afresh || !before.contains(seat));
        self.owing.extend(new.map(|seat| (seat.clone(), now)));
        self.awaited.insert(seq, players);
    }

    pub fn times(&self) -> Apart<BTreeMap<SeatId, ResponseTimes>> {
        let times =
            |all: &BTreeMap<SeatId, Answers>| all.iter().map(|(seat, its)| (seat.clone(), its.times())).collect();
        Apart { in_effect: times(&self.answers.in_effect), voided: times(&self.answers.voided) }
    }

    pub fn bytes(&self) -> usize {
        WAIT_BYTES * self.awaited.len()
    }
}

/// Only public play counts, so that every reader gets the same times.
fn is_public_play(event: &Item) -> bool {
    let is_of_the_game = event.kind_of::<RecordEventKind>().is_none() && event.kind_of::<ChanceEventKind>().is_none();
    !event.is_hidden() && event.audience().is_none() && is_of_the_game
}

impl Answers {
    fn times(&self) -> ResponseTimes {
        let (seconds, count) = (&self.seconds, self.seconds.len());
        ResponseTimes {
            count: count as u64,
            timed_out: self.timed_out,
            median_seconds: (count > 0).then(|| seconds[(count - 1) / 2].midpoint(seconds[count / 2])),
            mean_seconds: seconds.iter().sum::<u64>().checked_div(count as u64),
            longest_seconds: seconds.last().copied(),
        }
    }
}
