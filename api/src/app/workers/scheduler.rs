//! The worker that keeps every campaign's time: it reminds, gives time back after an outage, and sends `time_out`.
//!
//! A timer is brought up to date from the entries and their own times, so it does not matter when the worker looks.

use ledger_engine::campaign::Request;
use ledger_engine::table::TableCommand;

use crate::app::App;
use crate::deadlines::{
    AGREED, Alarm, ChangeKind, Gap, Jump, TIMERS, Timer, UNATTENDED, gap, note_change, read_agreed, timer_of,
};
use crate::mail::{remind, tell_moderator_of, untold_seats};
use crate::news::announce;
use crate::prelude::*;

/// When the scheduler was last known to be at work, and under `jump` the last jump in time.
const HEARTBEAT: Keyspace = Keyspace("deadlines-pulse");
const HEARTBEAT_EVERY: TimeDelta = TimeDelta::minutes(1);
/// Orders may be waiting in a mailbox that cannot be read. A deadline waits so long for it.
const MAILBOX_TIMEOUT: TimeDelta = TimeDelta::days(3);
/// After so many time-outs with nobody else acting, the campaign is taken to be abandoned and its clock is stopped.
const MAX_TIME_OUTS_IN_A_ROW: u64 = 20;

#[derive(Default)]
pub struct Scheduler {
    last_step: Option<DateTime<Utc>>,
    last_heartbeat: Option<DateTime<Utc>>,
    jump: Option<Jump>,
}

impl Scheduler {
    /// Lets a test turn the clock far ahead without that counting as an outage.
    #[cfg(test)]
    pub fn has_not_slept(&mut self, now: DateTime<Utc>) {
        self.last_step = Some(now);
    }

    /// Does all that is due now. The first step after a start, or after a long gap, ends an outage.
    pub async fn step(&mut self, app: &App) -> Result<(), Error> {
        let (ledger, now) = (&app.ledger, app.ledger.now());
        let mut jump = self.jump;
        let gap = match self.last_step {
            Some(last) => gap(&mut jump, last, now),
            None => {
                jump = ledger.get::<Option<Jump>>(HEARTBEAT, "jump")?.flatten();
                let heartbeat = ledger.get(HEARTBEAT, "")?;
                let gap = heartbeat.map(|last| gap(&mut jump, last, now)).unwrap_or_default();
                // However short, a stop was an outage.
                Gap {
                    down_since: gap.down_since.or(heartbeat.filter(|last| *last < now && gap.wrong.is_none())),
                    ..gap
                }
            }
        };
        for (key, text) in ledger.scan::<String>(AGREED, "", usize::MAX)? {
            match set_agreed(app, &String::from_utf8_lossy(&key), &text).await {
                Err(error @ Error::Storage(_)) => return Err(error),
                Err(error) => tracing::error!(%error, "an agreed deadline cannot be set"),
                Ok(()) => {}
            }
        }
        for (id, ()) in ledger.scan(UNATTENDED, "", usize::MAX)? {
            let id = String::from_utf8_lossy(&id);
            match play_on(app, &id).await {
                Err(error @ Error::Storage(_)) => return Err(error),
                Err(error) => {
                    tracing::error!(campaign = %id, %error, "the game cannot play on");
                    let mut writes = WriteBatch::default();
                    writes.delete(UNATTENDED, &*id);
                    app.store.write(writes).await?;
                }
                Ok(()) => {}
            }
        }
        let timers: Vec<(Vec<u8>, Timer)> = ledger.scan(TIMERS, "", usize::MAX)?;
        for (id, timer) in &timers {
            let id = String::from_utf8_lossy(id);
            match tend(app, &id, timer, &gap).await {
                Err(error @ Error::Storage(_)) => return Err(error),
                Err(error) => tracing::error!(campaign = %id, %error, "a deadline cannot be kept"),
                Ok(()) => {}
            }
        }
        (self.last_step, self.jump) = (Some(now), jump);
        if !timers.is_empty() && self.last_heartbeat.is_none_or(|last| (now - last).abs() >= HEARTBEAT_EVERY) {
            let mut heartbeat = WriteBatch::default();
            heartbeat.put(HEARTBEAT, "", &now);
            heartbeat.put(HEARTBEAT, "jump", &jump);
            app.store.write(heartbeat).await?;
            self.last_heartbeat = Some(now);
        }
        Ok(())
    }
}

/// One that can no longer be set, such as a date that has passed, changes nothing.
async fn set_agreed(app: &App, key: &str, text: &str) -> Result<(), Error> {
    let handle = app.ledger.campaign(key.split('\0').next().unwrap_or_default()).await?;
    let mut tx = app.store.begin(&handle).await;
    let mut timer = timer_of(&app.ledger, tx.campaign(), tx.history())?;
    match read_agreed(text)
        .map_err(Error::from)
        .and_then(|it| it.apply(&app.ledger, &Actor::Ledger, &mut timer, &mut tx))
    {
        Ok(()) | Err(Error::Rejected(_)) => tx.batch.delete(AGREED, key),
        Err(error) => return Err(error),
    }
    tx.commit().await
}

async fn tend(app: &App, id: &str, stored: &Timer, gap: &Gap) -> Result<(), Error> {
    let (ledger, now) = (&app.ledger, app.ledger.now());
    let is_quiet = *gap == Gap::default() && ledger.last_seq(id) == Some(stored.seq);
    if is_quiet && alarm(app, stored, now).is_none() || ledger.is_archived(id) {
        return Ok(());
    }
    let handle = ledger.campaign(id).await?;
    let mut tx = app.store.begin(&handle).await;
    let campaign = tx.campaign().clone();
    let Some(mut timer) = timer_of(ledger, &campaign, tx.history())? else { return Ok(()) };
    let is_corrected = gap.wrong.as_ref().is_some_and(|wrong| timer.correct(wrong, now));
    let is_relieved = gap.down_since.is_some_and(|since| timer.relieve(since, now));
    if is_corrected || is_relieved {
        let kind = if is_relieved { ChangeKind::Outage } else { ChangeKind::ClockCorrected };
        tracing::info!(campaign = id, ?kind, "a deadline has moved");
        note_change(ledger, &mut tx, &Actor::Ledger, kind, Some(&timer))?;
        announce(&mut tx.batch, &campaign, now);
    }
    let alarm = alarm(app, &timer, now);
    let untold = if alarm == Some(Alarm::TimeOut) { untold_seats(ledger, &tx)? } else { Vec::new() };
    match alarm {
        Some(Alarm::Remind) => {
            timer.reminded(now);
            remind(&app.mailer, &mut tx, &timer)?;
        }
        Some(Alarm::TimeOut) if !untold.is_empty() && untold == timer.untold => {}
        Some(Alarm::TimeOut) if !untold.is_empty() => tell_moderator_of(&app.mailer, &mut tx, &untold)?,
        Some(Alarm::TimeOut) => {
            let must_stop = !time_out(&mut tx).await? || is_abandoned(&tx)?;
            if must_stop {
                timer.hold(true, now);
                note_change(ledger, &mut tx, &Actor::Ledger, ChangeKind::Paused, Some(&timer))?;
            }
        }
        None => {}
    }
    timer.untold = untold;
    if timer == *stored && tx.campaign().seq() == campaign.seq() {
        return Ok(());
    }
    tx.batch.put(TIMERS, id, &timer);
    tx.commit().await
}

/// Time runs out only once the mail that was sent before then has been read.
fn alarm(app: &App, timer: &Timer, now: DateTime<Utc>) -> Option<Alarm> {
    let closes = timer.step.and(timer.upcoming(now))?.closes;
    let may_close = || app.mailer.has_read_mailbox_since(closes) || now - closes >= MAILBOX_TIMEOUT;
    timer.alarm(now).filter(|alarm| *alarm != Alarm::TimeOut || may_close())
}

/// Time runs out at once for those who are away and have said to play on.
async fn play_on(app: &App, id: &str) -> Result<(), Error> {
    let mut tx = app.store.begin(&app.ledger.campaign(id).await?).await;
    tx.batch.delete(UNATTENDED, id);
    if tx.campaign().may_play_on(app.ledger.now().date_naive()) && !is_abandoned(&tx)? {
        time_out(&mut tx).await?;
    }
    tx.commit().await
}

/// Says whether time could run out.
async fn time_out(tx: &mut Transaction) -> Result<bool, Error> {
    let request = Request::new(Sender::new(Actor::Ledger), json!(TableCommand::TimeOut { players: Vec::new() }));
    match tx.decide(&request, None).await {
        Ok(_) => Ok(true),
        Err(error @ Error::Storage(_)) => Err(error),
        Err(error) => {
            tracing::error!(campaign = %tx.id(), %error, "time cannot run out");
            Ok(false)
        }
    }
}

/// Bots play on whoever has gone, so their orders show nothing.
fn is_abandoned(tx: &Transaction) -> Verdict<bool> {
    let mut time_outs = 0;
    for seq in (1..=tx.campaign().seq()).rev() {
        let sender = tx.history().entry(seq)?.sender();
        time_outs += u64::from(!sender.is_bot());
        if sender.actor != Actor::Ledger || time_outs == MAX_TIME_OUTS_IN_A_ROW {
            return Ok(sender.actor == Actor::Ledger);
        }
    }
    Ok(false)
}
