//! The command line.

mod backup;
mod check;
mod check_mail;
mod serve;
mod simulate;
mod verify;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// What went wrong, in words for the person at the terminal.
type CliResult = Result<(), Box<dyn std::error::Error>>;

/// Keeps the record of tabletop war campaigns played by email. With no command, it serves.
#[derive(Parser)]
#[command(name = "campaign-ledger", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Run the service.
    Serve(serve::Serve),
    /// Check an export offline: its chain, its signature, its dice and cards, and the rules.
    Verify(verify::Verify),
    /// Play whole games with automatic players, with no server.
    Simulate(simulate::Simulate),
    /// Find the mistakes in a scenario and its house rules, and try them.
    Check(check::Check),
    /// Try the mail settings: log in to both servers, and send the mailbox a message.
    CheckMail(check_mail::CheckMail),
    /// Save a backup of a running service.
    Backup(backup::Backup),
    /// Check a backup, and make a new data folder from it.
    Restore(backup::Restore),
    /// Print a script that teaches a shell to complete these commands.
    Completions {
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

/// Runs the program with the process's own arguments.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(serve) => serve.run(),
        Command::Verify(verify) => verify.run(),
        Command::Simulate(simulate) => simulate.run(),
        Command::Check(check) => check.run(),
        Command::CheckMail(check) => check.run(),
        Command::Backup(backup) => backup.run(),
        Command::Restore(restore) => restore.run(),
        Command::Completions { shell } => print_completions(shell),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("campaign-ledger: {error}");
            ExitCode::FAILURE
        }
    }
}

fn print_completions(shell: Shell) -> CliResult {
    // The generator panics if it cannot write, as into a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "campaign-ledger", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

/// A bar on standard error, which shows only on a terminal. `counter` is an indicatif template.
fn progress_bar(length: u64, counter: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{bar:40}} {counter}, {{eta}} left"));
    ProgressBar::new(length).with_style(style.expect("the template is ours")).with_finish(ProgressFinish::AndClear)
}
