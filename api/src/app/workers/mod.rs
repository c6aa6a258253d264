//! Runs the background workers. Each has a thread of its own, so a slow mail server holds up nothing else.
//!
//! They keep all that matters in the store, and so need no warning when the process ends.

pub mod bots;
pub mod mail_fetcher;
pub mod mail_sender;
pub mod notifier;
pub mod scheduler;

use std::time::Duration;

use super::App;
use crate::mail::MailSettings;
use crate::prelude::*;
use mail_fetcher::MailFetcher;
use mail_sender::MailSender;
use notifier::{Notifier, announce_restores};
use scheduler::Scheduler;

const QUICK: Duration = Duration::from_millis(200);
const SECOND: Duration = Duration::from_secs(1);
/// The rest after a failure, which keeps the log readable.
const RETRY_DELAY: Duration = Duration::from_secs(30);

pub fn start_workers(app: &Arc<App>) -> Result<(), Box<dyn std::error::Error>> {
    let settings = app.mailer.settings();
    let (mut known, mut sender) = (settings.clone(), MailSender::new(settings.transport(app.ledger.data_folder())?));
    repeat("mail-sender", app, QUICK, async move |app| {
        if let Some(settings) = changed(app, &known) {
            let transport = settings.transport(app.ledger.data_folder());
            sender = MailSender::new(transport.map_err(|why| Rejection::refused("invalid_mailbox", why))?);
            // A step that was under way at the change may have noted the former server's trouble since.
            (app.mailer.servers.lock().sending_trouble, known) = (None, settings);
        }
        sender.step(app).await
    })?;
    let (notifier, mut has_begun) = (Notifier { delay: settings.delay }, false);
    repeat("notifier", app, QUICK, async move |app| {
        if !has_begun {
            announce_restores(app).await?;
            has_begun = true;
        }
        notifier.step(app).await.map(|()| false)
    })?;
    let (mut known, mut fetcher) = (settings.clone(), fetcher_for(app, &settings));
    repeat("mail-fetcher", app, settings.poll.0.to_std()?.max(QUICK), async move |app| {
        if let Some(settings) = changed(app, &known) {
            (fetcher, known) = (fetcher_for(app, &settings), settings);
        }
        if let Some(fetcher) = &mut fetcher {
            fetcher.step(app).await;
        }
        Ok(false)
    })?;
    repeat("bots", app, QUICK, bots::step)?;
    let mut scheduler = Scheduler::default();
    Ok(repeat("scheduler", app, SECOND, async move |app| scheduler.step(app).await.map(|()| false))?)
}

/// The mail settings, if they are no longer those `known`.
fn changed(app: &App, known: &Arc<MailSettings>) -> Option<Arc<MailSettings>> {
    Some(app.mailer.settings()).filter(|settings| !Arc::ptr_eq(settings, known))
}

/// Begins afresh, whatever the last step on a former mailbox has noted.
fn fetcher_for(app: &App, settings: &MailSettings) -> Option<MailFetcher> {
    app.mailer.servers.lock().forget_reading(settings.imap.is_some());
    settings.imap.clone().map(|server| MailFetcher::new(app, server, settings.authorities.clone()))
}

/// Takes steps for as long as the process lives, and rests after each that returns `false`: nothing more to do.
fn repeat(
    name: &'static str,
    app: &Arc<App>,
    rest: Duration,
    mut step: impl AsyncFnMut(&App) -> Result<bool, Error> + Send + 'static,
) -> std::io::Result<()> {
    let (app, runtime) = (app.clone(), tokio::runtime::Builder::new_current_thread().enable_all().build()?);
    let work = move || {
        loop {
            let stepped = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| runtime.block_on(step(&app))));
            match stepped.unwrap_or(Err(Error::Panicked)) {
                Ok(true) => {}
                Ok(false) => std::thread::sleep(rest),
                Err(error) => {
                    tracing::error!(worker = name, %error, "a worker failed, and will try again");
                    std::thread::sleep(RETRY_DELAY);
                }
            }
        }
    };
    std::thread::Builder::new().name(name.into()).spawn(work).map(drop)
}
