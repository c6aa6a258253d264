//! `check-mail`: tries the mail settings as the service would use them, and says what to change.

use clap::Args;

use super::CliResult;
use crate::mail::{Check, Cures, MailFlags, Step};
use crate::time::Span;

#[derive(Args)]
pub struct CheckMail {
    /// How long to wait for the test message to arrive.
    #[arg(long, default_value = "1 minute", value_name = "TIME")]
    wait: Span,
    #[command(flatten)]
    mail: MailFlags,
}

impl CheckMail {
    pub fn run(self) -> CliResult {
        let check = Check { settings: &self.mail.read()?, cures: &Cures::BY_FLAGS, wait: self.wait };
        let passed = check.run(|Step { name, outcome }| match outcome {
            Ok(found) => println!("ok      {name:<11} {found}"),
            Err(why) => println!("FAILED  {name:<11} {why}"),
        })?;
        if passed {
            Ok(())
        } else {
            Err("mail is not ready; put the lines marked FAILED right, and check again".into())
        }
    }
}
