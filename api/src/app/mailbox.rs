//! Connecting, checking and disconnecting the service's mailbox while it runs.

use ledger_store::blocking;
use tokio::sync::MutexGuard;

use super::{Admin, App};
use crate::mail::{Account, Check, Cures, MailSettings, Step};
use crate::prelude::*;
use crate::time::Span;

/// How long each of a check's two messages may take to arrive.
const WAIT: Span = Span(TimeDelta::minutes(1));

pub struct MailCheck {
    pub steps: Vec<Step>,
    pub has_passed: bool,
}

impl App {
    /// Checks an account and, only if it passes, keeps it and puts it in force.
    pub async fn connect_mailbox(&self, _: &Admin, account: Account) -> Result<MailCheck, Error> {
        if self.mailer.flags.names_a_server() {
            let detail = "the service was started with its mail servers, and those win; start it without them first";
            return Err(Rejection::conflict("mailbox_by_flags", detail).into());
        }
        let _alone = self.lock_mailbox()?;
        let settings =
            self.mailer.flags.with(Some(&account)).map_err(|why| Rejection::refused("invalid_mailbox", why))?;
        let checked = check(Arc::new(settings.clone()), &Cures::ON_THE_PAGE).await?;
        if checked.has_passed {
            let ledger = self.ledger.clone();
            blocking(move || Ok(account.save(ledger.data_folder())?)).await?;
            self.mailer.adopt(settings);
        }
        Ok(checked)
    }

    /// Checks the settings that are in force.
    pub async fn check_mailbox(&self, _: &Admin) -> Result<MailCheck, Error> {
        let _alone = self.lock_mailbox()?;
        let cures = if self.mailer.flags.names_a_server() { &Cures::BY_FLAGS } else { &Cures::ON_THE_PAGE };
        check(self.mailer.settings(), cures).await
    }

    /// Forgets the account. What the flags set up stays.
    pub async fn disconnect_mailbox(&self, _: &Admin) -> Result<(), Error> {
        let (_alone, ledger) = (self.lock_mailbox()?, self.ledger.clone());
        blocking(move || Ok(Account::forget(ledger.data_folder())?)).await?;
        if !self.mailer.flags.names_a_server() {
            self.mailer.adopt(self.mailer.flags.clone());
        }
        Ok(())
    }

    fn lock_mailbox(&self) -> Verdict<MutexGuard<'_, ()>> {
        let detail = "a check of the mailbox is still running; reload this page in a minute or two";
        self.mailbox.try_lock().map_err(|_| Rejection::conflict("check_under_way", detail))
    }
}

async fn check(settings: Arc<MailSettings>, cures: &'static Cures) -> Result<MailCheck, Error> {
    blocking(move || {
        let mut steps = Vec::new();
        let has_passed = Check { settings: &settings, cures, wait: WAIT }.run(|step| steps.push(step))?;
        Ok(MailCheck { steps, has_passed })
    })
    .await
}
