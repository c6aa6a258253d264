//! Delivers one webhook's queue in order, and decides what a failure means.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use ledger_store::{Error, Ledger, Shelved};
use tokio::sync::Notify;

use super::message::Message;
use super::post::{Post, Reply};
use super::shelves::{self, Delivery, Outcome, Waiting};
use super::{Format, Signed, Webhook};
use crate::retry::{Backoff, Retry};

const BACKOFF: Backoff = Backoff { first: TimeDelta::seconds(1), longest: TimeDelta::hours(1) };
const PATIENCE: TimeDelta = TimeDelta::days(3);
/// The rest after a failure of the store.
const SETBACK: Duration = Duration::from_secs(30);

/// A webhook, and the signals to its courier.
pub(super) struct Line {
    signed: Signed,
    wake: Notify,
    hurried: AtomicBool,
    closed: AtomicBool,
}

impl Line {
    pub fn new(signed: Signed) -> Line {
        Line { signed, wake: Notify::new(), hurried: false.into(), closed: false.into() }
    }

    pub fn webhook(&self) -> &Webhook {
        &self.signed.webhook
    }

    pub fn wake(&self) {
        self.wake.notify_one();
    }

    pub fn hurry(&self) {
        self.hurried.store(true, Ordering::SeqCst);
        self.wake();
    }

    pub fn close(&self) {
        self.closed.store(true, Ordering::SeqCst);
        self.wake();
    }
}

pub(super) struct Courier {
    pub ledger: Ledger,
    pub post: Arc<Post>,
    pub line: Arc<Line>,
}

impl Courier {
    pub async fn run(self) {
        let id = &self.line.webhook().id;
        while !self.line.closed.load(Ordering::SeqCst) {
            if let Err(error) = self.step().await {
                tracing::error!(webhook = id, %error, "a webhook's courier failed, and will try again");
                tokio::time::sleep(SETBACK).await;
            }
        }
        if let Err(error) = shelves::clear(&self.ledger, self.line.webhook()).await {
            tracing::warn!(webhook = id, %error, "a deleted webhook's queue could not be cleared");
        }
    }

    /// Makes one attempt, or waits until there may be one to make.
    async fn step(&self) -> Result<(), Error> {
        let hurried = self.line.hurried.swap(false, Ordering::SeqCst);
        match Waiting::first(&self.ledger, self.line.webhook())? {
            Some(waiting) if hurried => self.attempt(Waiting::new(waiting.seq)).await?,
            None | Some(Waiting { stopped: true, .. }) => self.line.wake.notified().await,
            Some(Waiting { retry: Some(retry), .. }) if !Retry::is_due(Some(&retry), self.ledger.now()) => {
                let rest = (retry.next_try_at - self.ledger.now()).to_std().unwrap_or_default();
                _ = tokio::time::timeout(rest, self.line.wake.notified()).await;
            }
            Some(waiting) => self.attempt(waiting).await?,
        }
        Ok(())
    }

    async fn attempt(&self, waiting: Waiting) -> Result<(), Error> {
        let (webhook, mut writes) = (self.line.webhook(), Shelved::default());
        let folio = self.ledger.campaign(&webhook.campaign).await?;
        // The queue can be read a moment before its entries are published.
        let head = folio.subscribe().wait_for(|head| head.seq() >= waiting.seq).await.map(|head| head.clone());
        let head = head.expect("the folio that sends is held here");
        let entry = head.show(folio.history().entry(waiting.seq)?, &webhook.reader());
        let message = Message::new(&self.line.signed, &head.setup().name, &entry, self.ledger.now());
        let reply = self.post.send(&webhook.url, message).await;

        let (delivery, still_waiting) = judge(&waiting, webhook.format, reply, self.ledger.now());
        if delivery.outcome == Outcome::Stopped {
            tracing::warn!(campaign = %webhook.campaign, webhook = webhook.id, "a webhook has stopped");
        }
        match still_waiting {
            Some(waiting) => waiting.put(webhook, &mut writes),
            None => waiting.delete(webhook, &mut writes),
        }
        delivery.log(&self.ledger, webhook, &mut writes)?;
        self.ledger.shelve(writes).await
    }
}

/// The log's line for an attempt, and what stays in the queue after it.
fn judge(
    waiting: &Waiting,
    format: Format,
    reply: Result<Reply, String>,
    now: DateTime<Utc>,
) -> (Delivery, Option<Waiting>) {
    let (seq, status) = (waiting.seq, reply.as_ref().ok().map(|reply| reply.status));
    let logged = |outcome, error| Delivery { seq, at: now, outcome, status, error };
    let (error, asked_to_wait) = match reply {
        Ok(Reply { status: 200..300, .. }) => return (logged(Outcome::Delivered, None), None),
        Ok(Reply { status: 300..400, .. }) => ("the receiver redirects; register the final address".into(), None),
        Ok(Reply { status, retry_after }) => (format!("the receiver answered {status}"), retry_after),
        Err(error) => (error, None),
    };
    // Discord answers 400 to a message that it will never take, and 401 or 404 once the webhook is deleted there.
    let is_discord = format == Format::Discord;
    if status == Some(413) || is_discord && status == Some(400) {
        return (logged(Outcome::Skipped, Some(error)), None);
    }
    let is_gone = status == Some(410) || is_discord && matches!(status, Some(401 | 404));
    let mut retry = BACKOFF.failed(waiting.retry.as_ref(), now, &error);
    retry.next_try_at = retry.next_try_at.max(now + asked_to_wait.unwrap_or_default().min(BACKOFF.longest));
    let stopped = is_gone || now - retry.first_failed_at >= PATIENCE;
    let outcome = if stopped { Outcome::Stopped } else { Outcome::Retrying };
    (logged(outcome, Some(error)), Some(Waiting { seq, retry: Some(retry), stopped }))
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: DateTime<Utc> = DateTime::UNIX_EPOCH;

    #[test]
    fn a_status_delivers_retries_skips_or_stops() {
        use Outcome::*;
        for (status, standard, discord) in [
            (204, Delivered, Delivered),
            (302, Retrying, Retrying),
            (400, Retrying, Skipped),
            (404, Retrying, Stopped),
            (410, Stopped, Stopped),
            (413, Skipped, Skipped),
            (500, Retrying, Retrying),
        ] {
            for (format, outcome) in [(Format::Standard, standard), (Format::Discord, discord)] {
                let (logged, left) = judge(&Waiting::new(7), format, Ok(Reply { status, retry_after: None }), START);
                assert_eq!(
                    (logged.outcome, left.is_some()),
                    (outcome, matches!(outcome, Retrying | Stopped)),
                    "{status}"
                );
            }
        }
    }

    #[test]
    fn a_receiver_may_ask_for_a_wait_of_up_to_an_hour() {
        for (asked, waited) in [(90, 90), (1_000_000, 3600)] {
            let reply = Reply { status: 429, retry_after: Some(TimeDelta::seconds(asked)) };
            let retry = judge(&Waiting::new(7), Format::Standard, Ok(reply), START).1.unwrap().retry.unwrap();
            assert_eq!((retry.next_try_at - START).num_seconds(), waited);
        }
    }

    #[test]
    fn three_days_of_failure_stop_the_webhook_and_keep_the_entry() {
        let fail = |waiting: &Waiting, now| judge(waiting, Format::Standard, Err("down".into()), now).1.unwrap();
        let first = fail(&Waiting::new(7), START);
        assert!(!fail(&first, START + TimeDelta::hours(71)).stopped);
        assert!(fail(&first, START + TimeDelta::hours(72)).stopped);
    }
}
