//! One campaign's deadline as time passes and play goes on. Time arrives as a value, and nothing here does I/O.
//!
//! A *step* is one wait for players. It begins when somebody new is awaited, a phase begins, a round opens, time runs
//! out or a ruling is made. Each step has its own time.

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::{Span, Weekly, Zone};

/// After an outage players get as long as it lasted, up to this, or their grace if that is longer.
const LONGEST_RELIEF: TimeDelta = TimeDelta::hours(24);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// Once, at a time that was `lead` away when it was set.
    At {
        time: DateTime<Utc>,
        lead: Span,
    },
    Every(Weekly),
    Within(Span),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    pub rule: Rule,
    pub zone: Zone,
    pub grace: Span,
    /// How long before the deadline each reminder is sent.
    pub reminders: Vec<Span>,
    /// The least time that a new step is given.
    pub notice: Span,
}

impl std::fmt::Display for Schedule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.rule {
            Rule::At { time, .. } => f.write_str(&self.zone.show(*time)),
            Rule::Every(weekly) => write!(f, "every {weekly} ({})", self.zone),
            Rule::Within(span) => write!(f, "{span} for each step"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub due: DateTime<Utc>,
    /// When the grace is over, and the ledger acts.
    pub closes: DateTime<Utc>,
    /// No reminder up to this time is still to be sent.
    reminded_through: DateTime<Utc>,
}

/// What one entry means for the clock.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Progress {
    pub seq: u64,
    pub begins_step: bool,
    /// Time ran out, a round opened or a new turn began: what a single deadline was set for is over.
    pub ends_turn: bool,
    /// A ruling took the game back to just after this entry.
    pub ruled_back_to: Option<u64>,
    /// Afterwards, whether the game waits for anything that a deadline can settle.
    pub is_waiting: bool,
    pub is_paused: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alarm {
    Remind,
    TimeOut,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timer {
    pub schedule: Schedule,
    /// The last entry taken into account.
    pub seq: u64,
    pub step: Option<Step>,
    /// The entry that used up a single deadline.
    spent_by: Option<u64>,
    is_game_paused: bool,
    /// The moderator has stopped the clock, while play goes on.
    is_held: bool,
    stopped_at: Option<DateTime<Utc>>,
}

impl Timer {
    /// The first step gets the time that the moderator named, however near.
    pub fn start(schedule: Schedule, game: Progress, now: DateTime<Utc>) -> Timer {
        let (step, spent_by, stopped_at) = (None, None, None);
        let mut timer =
            Timer { schedule, seq: game.seq, step, spent_by, is_game_paused: false, is_held: false, stopped_at };
        timer.step = game.is_waiting.then(|| timer.step_due(timer.due_from(now, TimeDelta::zero()), now));
        timer.set_stops(game.is_paused, false, now);
        timer
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped_at.is_some()
    }

    /// The deadline to announce: the step's, or a single one that is set for a step yet to begin.
    pub fn upcoming(&self, now: DateTime<Utc>) -> Option<Step> {
        match self.schedule.rule {
            Rule::At { time, .. } if self.step.is_none() && self.spent_by.is_none() && time > now => {
                Some(self.step_due(time, now))
            }
            _ => self.step,
        }
    }

    pub fn follow(&mut self, progress: Progress, at: DateTime<Utc>) {
        self.seq = progress.seq;
        self.set_stops(progress.is_paused, self.is_held, at);
        let now = self.stopped_at.unwrap_or(at);
        self.follow_single(progress, now);
        let earlier = self.step;
        if !progress.is_waiting || self.spent_by.is_some() {
            self.step = None;
        } else if progress.begins_step || progress.ruled_back_to.is_some() || earlier.is_none() {
            let notice = match self.schedule.rule {
                Rule::At { time, .. } if earlier.is_none() && time > now => TimeDelta::zero(),
                _ => self.schedule.notice.0,
            };
            // A ruling gives time, and never takes an extension away.
            let kept = earlier.filter(|_| progress.ruled_back_to.is_some()).map(|step| step.due);
            self.step = Some(self.step_due(self.due_from(now, notice).max(kept.unwrap_or(now)), now));
        }
    }

    /// Spends a single deadline, or renews it for a ruling that reopens its turn.
    fn follow_single(&mut self, progress: Progress, now: DateTime<Utc>) {
        let Rule::At { time, lead } = &mut self.schedule.rule else { return };
        match progress.ruled_back_to {
            Some(base) if self.spent_by.is_none_or(|spent| base < spent) => {
                *time = (*time).max(now + lead.0);
                self.spent_by = None;
            }
            None if progress.ends_turn && self.step.is_some() => self.spent_by = Some(progress.seq),
            _ => {}
        }
    }

    fn due_from(&self, now: DateTime<Utc>, notice: TimeDelta) -> DateTime<Utc> {
        match &self.schedule.rule {
            Rule::At { time, lead } => (*time).max(now + notice.min(lead.0)),
            Rule::Every(weekly) => weekly.after(now + notice, self.schedule.zone),
            Rule::Within(span) => now + span.0,
        }
    }

    fn step_due(&self, due: DateTime<Utc>, now: DateTime<Utc>) -> Step {
        Step { due, closes: due + self.schedule.grace.0, reminded_through: now }
    }

    /// Moves the deadline that [`upcoming`](Self::upcoming) gives.
    pub fn move_to(&mut self, due: DateTime<Utc>, now: DateTime<Utc>) {
        if let Rule::At { time, .. } = &mut self.schedule.rule {
            *time = due;
        }
        // Grace that was added after an outage moves with it.
        self.step = self.step.map(|step| Step { closes: step.closes + (due - step.due), ..self.step_due(due, now) });
    }

    /// Leaves the step at least the notice, counted in running time. Says whether that moved anything.
    pub fn give_notice(&mut self, now: DateTime<Utc>) -> bool {
        let now = self.stopped_at.unwrap_or(now);
        let earliest = now + self.schedule.notice.0;
        let is_short = self.step.is_some_and(|step| step.due < earliest);
        if is_short {
            self.move_to(earliest, now);
        }
        is_short
    }

    pub fn hold(&mut self, is_held: bool, now: DateTime<Utc>) {
        self.set_stops(self.is_game_paused, is_held, now);
    }

    /// Players keep the time that they had left. A weekly deadline moves to the first of its days that allows that.
    fn set_stops(&mut self, is_game_paused: bool, is_held: bool, now: DateTime<Utc>) {
        (self.is_game_paused, self.is_held) = (is_game_paused, is_held);
        if is_game_paused || is_held {
            self.stopped_at.get_or_insert(now);
        } else if let Some(stopped_at) = self.stopped_at.take()
            && let Some(step) = self.upcoming(stopped_at)
        {
            let lost = now - stopped_at;
            let due = match &self.schedule.rule {
                // A short pause well before the deadline does not cost a whole week.
                Rule::Every(_) if step.due - now >= self.schedule.notice.0.max(lost) => step.due,
                Rule::Every(weekly) => {
                    let left = (step.due - stopped_at).clamp(TimeDelta::zero(), self.schedule.notice.0);
                    weekly.after(now + left, self.schedule.zone).max(step.due)
                }
                _ => step.due + lost,
            };
            self.move_to(due, now);
        }
    }

    /// Gives players time after the service was down from `since` until `now`. Says whether that moved anything.
    pub fn relieve(&mut self, since: DateTime<Utc>, now: DateTime<Utc>) -> bool {
        let closes = now + self.schedule.grace.0.max((now - since).min(LONGEST_RELIEF));
        let is_running = !self.is_stopped();
        let Some(step) = self.step.as_mut().filter(|step| is_running && step.closes < closes) else { return false };
        (step.closes, step.reminded_through) = (closes, now);
        true
    }

    /// What is to be done at `now`. Reminders that have piled up make one.
    pub fn alarm(&self, now: DateTime<Utc>) -> Option<Alarm> {
        let step = self.step.filter(|_| !self.is_stopped())?;
        if now >= step.closes {
            return Some(Alarm::TimeOut);
        }
        let mut reminders = self.schedule.reminders.iter().map(|before| step.due - before.0).chain([step.due]);
        reminders.any(|time| step.reminded_through < time && time <= now).then_some(Alarm::Remind)
    }

    pub fn reminded(&mut self, now: DateTime<Utc>) {
        self.step.iter_mut().for_each(|step| step.reminded_through = now);
    }
}
