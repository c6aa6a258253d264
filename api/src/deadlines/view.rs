//! What everyone may read of a deadline.

use ledger_engine::campaign::{History, Status};

use super::{DeadlineChange, Setting, Timer, timer_of};
use crate::address_book::AddressBook;
use crate::prelude::*;
use crate::time::{Span, Zone};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = DeadlineStatus)]
pub enum ClockStatus {
    /// No deadline is set, or a single one has been used.
    None,
    /// One is set, but no time is running.
    Idle,
    Running,
    /// The deadline has passed, and the ledger has not yet acted.
    Grace,
    Paused,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Deadline {
    pub status: ClockStatus,
    #[schema(value_type = Option<String>, format = DateTime, required)]
    pub due: Option<DateTime<Utc>>,
    /// When the ledger will act for those who are still awaited: `due`, with the grace.
    #[schema(value_type = Option<String>, format = DateTime, required)]
    pub closes: Option<DateTime<Utc>>,
    /// The same in words, in the reader's own time zone.
    #[schema(required)]
    pub text: Option<String>,
    pub awaiting: Vec<SeatId>,
    #[schema(required)]
    pub setting: Option<Setting>,
    /// Who changed it and when: the latest 200 changes, oldest first.
    pub changes: Vec<DeadlineChange>,
}

impl Deadline {
    pub fn of(ledger: &Ledger, campaign: &Campaign, history: &dyn History, reader: &Reader) -> Result<Deadline, Error> {
        let timer = timer_of(ledger, campaign, history)?;
        let zone = if timer.is_some() { AddressBook::of(ledger, campaign)?.zone_of(reader) } else { None };
        let changes = DeadlineChange::list(ledger, campaign)?;
        Ok(Deadline { changes, ..Deadline::shown(timer.as_ref(), campaign, zone, ledger.now()) })
    }

    /// For a report.
    pub fn sentence(&self) -> Option<String> {
        self.text.as_ref().map(|text| format!("Deadline: {text}."))
    }

    /// Without its `changes`. `zone` is the reader's own, if they have named one.
    pub fn shown(timer: Option<&Timer>, campaign: &Campaign, zone: Option<Zone>, now: DateTime<Utc>) -> Deadline {
        let timer = timer.filter(|timer| !timer.is_spent());
        let step = timer
            .filter(|timer| !timer.is_stopped() && campaign.status() != Status::Ended)
            .and_then(|timer| timer.upcoming(now));
        let zone = zone.or(timer.map(|timer| timer.schedule.zone)).unwrap_or_default();
        let (status, text) = match (timer, step) {
            (None, _) => (ClockStatus::None, None),
            (Some(timer), _) if timer.is_stopped() => {
                (ClockStatus::Paused, Some("none while the clock is stopped".into()))
            }
            (_, None) => (ClockStatus::Idle, None),
            (Some(timer), Some(step)) if now >= step.closes && !timer.untold.is_empty() => {
                let who = campaign.names().seats(&timer.untold);
                (ClockStatus::Grace, Some(format!("passed, but the game waits, because mail is held up for {who}")))
            }
            (_, Some(step)) if now >= step.closes => {
                (ClockStatus::Grace, Some("passed, and the game goes on as soon as the mailbox has been read".into()))
            }
            (_, Some(step)) if now >= step.due => {
                (ClockStatus::Grace, Some(format!("passed, but orders are taken until {}", zone.show(step.closes))))
            }
            (_, Some(step)) if step.closes == step.due => (ClockStatus::Running, Some(zone.show(step.due))),
            (_, Some(step)) => {
                let grace = Span::roughly(step.closes - step.due);
                (ClockStatus::Running, Some(format!("{}, with {grace} of grace", zone.show(step.due))))
            }
        };
        let away = timer.map(Timer::held_for).filter(|away| !away.is_empty() && status == ClockStatus::Running);
        let why = away.map(|away| format!(", put off for the absence of {}", campaign.names().seats(&away)));
        let text = text.map(|text| text + &*why.unwrap_or_default());
        let (due, closes) = step.map(|step| (step.due, step.closes)).unzip();
        let setting = timer.map(|timer| Setting::of(&timer.schedule));
        Deadline { status, due, closes, text, awaiting: campaign.awaiting().to_vec(), setting, changes: Vec::new() }
    }
}
