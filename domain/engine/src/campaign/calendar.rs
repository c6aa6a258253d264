//! When each entry was played: its turn, its phase, and the time at which its command was first given.
//!
//! It is part of the state of the record, so an entry's notes need no replay. All that it holds is public.

use imbl::OrdMap;
use serde::{Deserialize, Serialize};

use super::Campaign;
use crate::schema::is_default;
use crate::{Id, SeatId};

/// Where the game stood for a run of entries.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Period {
    /// Counts from 1. It is 0 before the first turn, and in a game that has none.
    pub turn: u32,
    pub phase: Option<Id>,
    /// When the game ended, if it is over.
    pub ended_at: Option<String>,
}

static OPENING: Period = Period { turn: 0, phase: None, ended_at: None };

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calendar {
    /// Each entry that began a period.
    periods: OrdMap<u64, Period>,
    /// The time of each entry whose command a ruling has played again.
    first_played: OrdMap<u64, String>,
}

impl Calendar {
    pub fn after(&self, seq: u64) -> &Period {
        self.periods.get_prev(&seq).map_or(&OPENING, |(_, period)| period)
    }

    /// Notes what entry `seq` has made of the period.
    pub fn change(&mut self, seq: u64, period: Period) {
        if period != *self.after(seq) {
            self.periods.insert(seq, period);
        }
    }

    /// The time of the entry `origin`, if it has been played again.
    pub fn first_played(&self, origin: u64) -> Option<&str> {
        self.first_played.get(&origin).map(String::as_str)
    }

    /// Only the first time that is given counts, since a later one is a stand-in's.
    pub fn date(&mut self, origin: u64, at: String) {
        self.first_played.entry(origin).or_insert(at);
    }
}

impl Campaign {
    /// The period in which an entry was played. One that begins a turn belongs to the turn that it ends.
    pub fn period_of(&self, seq: u64) -> &Period {
        self.record.calendar.after(seq.saturating_sub(1))
    }

    /// The period of each entry from `first` on, with one search in all.
    pub fn periods_from(&self, first: u64) -> impl Iterator<Item = &Period> {
        let (mut period, mut later) = (self.period_of(first), self.record.calendar.periods.range(first..).peekable());
        (first..).map(move |seq| {
            period = later.next_if(|(began, _)| **began < seq).map_or(period, |(_, next)| next);
            period
        })
    }

    /// For a stand-in, the time of the entry in which its command was first played.
    pub fn first_played(&self, seq: u64) -> Option<&str> {
        self.record.calendar.first_played(self.origin(seq))
    }

    /// If the game is over, when the command that ended it was first played.
    pub fn ended_at(&self) -> Option<&str> {
        self.record.calendar.after(self.seq()).ended_at.as_deref()
    }

    /// Empty while the game goes on, and if nobody won.
    pub fn winners(&self) -> &[SeatId] {
        self.game.table.winners.as_deref().unwrap_or_default()
    }
}
