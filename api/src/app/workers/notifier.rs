//! The worker that writes a campaign's letters once it has gone quiet, so that a burst of entries makes one message.

use crate::address_book::{AddressBook, ScriptFailure, correspondents};
use crate::app::App;
use crate::deadlines::timer_of;
use crate::erasure::is_erased;
use crate::mail::{LetterBuilder, letter_reasons, notify};
use crate::news::{MARKS, announce};
use crate::prelude::*;
use crate::time::Span;

/// A campaign that never goes quiet is reported on this often.
const LONGEST_DELAY: TimeDelta = TimeDelta::minutes(10);

pub struct Notifier {
    pub delay: Span,
}

impl Notifier {
    /// Queues the letters of every campaign that has gone quiet.
    pub async fn step(&self, app: &App) -> Result<(), Error> {
        for (id, detail) in app.ledger.take_script_failures() {
            tell_of_failure(app, &id, detail)
                .await
                .or_else(|error| if is_erased(&error) { Ok(()) } else { Err(error) })?;
        }
        for (id, marked_at) in app.ledger.scan(MARKS, "", usize::MAX)? {
            let id = String::from_utf8_lossy(&id);
            match self.tell(app, &id, marked_at).await {
                Err(error @ Error::Storage(_)) => return Err(error),
                Err(error) if is_erased(&error) => {}
                Err(error) => {
                    tracing::error!(campaign = %id, %error, "its news cannot be mailed");
                    let mut writes = WriteBatch::default();
                    writes.delete(MARKS, &*id);
                    app.store.write(writes).await?;
                }
                Ok(()) => {}
            }
        }
        Ok(())
    }

    async fn tell(&self, app: &App, id: &str, marked_at: DateTime<Utc>) -> Result<(), Error> {
        let (ledger, now) = (&app.ledger, app.ledger.now());
        let handle = ledger.campaign(id).await?;
        let head = handle.head();
        if (TimeDelta::zero()..self.delay.0).contains(&(now - marked_at)) {
            let unseen = AddressBook::of(ledger, &head)?.seen + 1;
            let first = handle.history().entries(unseen..=head.seq().min(unseen))?;
            let has_waited = |entry: &Entry| {
                entry.at.parse().is_ok_and(|at: DateTime<Utc>| now - at >= LONGEST_DELAY.max(self.delay.0))
            };
            if !first.iter().any(has_waited) {
                return Ok(());
            }
        }
        let mut tx = app.store.begin(&handle).await;
        let campaign = tx.campaign().clone();
        let (mut book, timer) = (AddressBook::of(ledger, &campaign)?, timer_of(ledger, &campaign, tx.history())?);
        let mut addressed = correspondents(&campaign);
        addressed.retain(|who| tx.has_email(who));
        let reasons = letter_reasons(&tx, &mut book, &addressed, timer.as_ref(), now)?;
        let mut builder = LetterBuilder { mailer: &app.mailer, tx: &mut tx, timer: timer.as_ref() };
        for (who, reason) in addressed.iter().zip(reasons) {
            reason.map(|reason| builder.report(who, book.entry(who), reason)).transpose()?;
        }
        book.seen = campaign.seq();
        book.save(&mut tx);
        tx.batch.delete(MARKS, id);
        tx.commit().await
    }
}

/// The console shows the latest failure. A letter goes once a day for each version of the script.
async fn tell_of_failure(app: &App, id: &str, detail: String) -> Result<(), Error> {
    let mut tx = app.store.begin(&app.ledger.campaign(id).await?).await;
    let (script, now) = (Digest::of(&tx.campaign().setting().scenario.script), app.ledger.now());
    let mut book = AddressBook::of(&app.ledger, tx.campaign())?;
    let told =
        book.script_failure.take().filter(|last| last.script == script && now - last.told_at < TimeDelta::days(1));
    if told.is_none() && tx.campaign().has_moderator() {
        let text =
            format!("An order was refused, because {detail}\n\nYou can mend the script on the console's Rules page.");
        notify(&app.mailer, &mut tx, &Actor::Moderator, "The house rules failed", &text)?;
    }
    book.script_failure = Some(ScriptFailure { script, detail, told_at: told.map_or(now, |last| last.told_at) });
    book.save(&mut tx);
    tx.commit().await
}

/// A restore is made before anything watches the store, so its players are thought of here.
pub async fn announce_restores(app: &App) -> Result<(), Error> {
    let ledger = &app.ledger;
    for id in ledger.campaign_ids(None, usize::MAX, |_| true) {
        let Some(restored) = ledger.last_restore(&id) else { continue };
        if AddressBook::named(ledger, &id)?.seen < restored.seq
            && let Ok(handle) = ledger.campaign(&id).await
        {
            let mut tx = app.store.begin(&handle).await;
            announce(&mut tx.batch, &handle.head(), ledger.now());
            tx.commit().await?;
        }
    }
    Ok(())
}
