//! `simulate`: whole games between automatic players, each checked as it is played.

use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use clap::Args;
use itertools::Itertools;
use ledger_domain::CATALOGUE;
use ledger_engine::record::Reader;
use ledger_testkit::{Failure, MAX_SEATS, Played, Simulation, check_export, tally};

use super::{CliResult, check, progress_bar};

#[derive(Args)]
pub struct Simulate {
    /// Such as warlords-of-europe.
    #[arg(long, value_name = "R")]
    ruleset: String,
    #[arg(long, default_value_t = 10, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// The first game's seed. Each later game's is one more.
    #[arg(long, default_value_t = 1, value_name = "S")]
    seed: u64,
    /// Write each game here, as an export named for its id.
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Left out, the games take turns through every number that the ruleset and scenario allow.
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// A scenario file in JSON or TOML. Unless it lists its players, they are red, blue, green, gold, black, white, purple
    /// and orange.
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// A reading, such as archer_fire=first_round. May be repeated.
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<String>,
    /// Have a moderator override and rule at random, as a test of the rules. Not with --unchecked.
    #[arg(long)]
    meddle: bool,
    /// Only play, and check nothing. It is many times faster, for figures over hundreds of games.
    #[arg(long, conflicts_with = "meddle")]
    unchecked: bool,
}

impl Simulate {
    pub fn run(self) -> CliResult {
        let tables = self.tables()?;
        if let Some(folder) = &self.out {
            std::fs::create_dir_all(folder)
                .map_err(|error| format!("cannot make the folder {}: {error}", folder.display()))?;
        }
        let (bar, next) = (progress_bar(self.games, "{pos} of {len} games"), AtomicU64::new(0));
        let worker = || {
            let mine =
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|game| *game < self.games);
            mine.map(|game| self.play(&tables, self.seed.wrapping_add(game)))
                .inspect(|_| bar.inc(1))
                .collect::<Vec<_>>()
        };
        let results: Vec<Result<Played, String>> = std::thread::scope(|scope| {
            let threads = std::thread::available_parallelism().map_or(1, usize::from);
            let workers: Vec<_> = (0..threads).map(|_| scope.spawn(worker)).collect();
            workers.into_iter().flat_map(|worker| worker.join().unwrap_or_default()).collect()
        });
        bar.finish_and_clear();
        results.iter().filter_map(|result| result.as_ref().err()).for_each(|failure| eprintln!("{failure}"));
        let played: Vec<Played> = results.into_iter().flatten().collect();
        print!("{}: {} played to a result\n{}", self.ruleset, played.len(), tally(&played));
        match self.games - played.len() as u64 {
            0 => Ok(()),
            failed => {
                Err(format!("{failed} of {} games failed; --games 1 --seed S plays one again", self.games).into())
            }
        }
    }

    /// A game to copy for each number of players.
    fn tables(&self) -> Result<Vec<Simulation>, Box<dyn std::error::Error>> {
        let about = &CATALOGUE.find(&self.ruleset)?.about;
        let text = self.scenario.as_deref().map(check::read).transpose()?;
        let (least, most) = (*about.players.start(), MAX_SEATS.min(*about.players.end()));
        let counts = match self.players {
            Some(count) if (least..=most).contains(&count) => count..=count,
            Some(_) => return Err(format!("--players is {least} to {most} for {}", about.name).into()),
            None => least.max(2)..=most,
        };
        let option =
            |given: &String| given.split_once('=').map(|(name, value)| (name.trim().into(), value.trim().into()));
        let options: Option<serde_json::Map<_, _>> = self.option.iter().map(option).collect();
        let options = options.ok_or("write --option as NAME=VALUE")?;
        let tables = counts.map(|players| {
            let mut table = Simulation {
                meddle_one_in: if self.meddle { 25 } else { 0 },
                ..Simulation::new(&CATALOGUE, &self.ruleset, players, 0)
            };
            if let Some(text) = &text {
                table.campaign = check::campaign_in(text, table.campaign)?;
            }
            table.campaign.options.extend(options.clone());
            table.check().map(|()| table)
        });
        let (tables, refusals): (Vec<_>, Vec<_>) = tables.partition_result();
        match refusals.first().filter(|_| tables.is_empty()) {
            None => Ok(tables),
            Some(refusal) if refusal.faults.is_empty() => Err(refusal.to_string().into()),
            Some(refusal) => {
                let faults = refusal.faults.iter().map(|fault| format!("\n  {}: {}", fault.pointer, fault.detail));
                Err(format!("the game cannot begin:{}", faults.collect::<String>()).into())
            }
        }
    }

    fn play(&self, tables: &[Simulation], seed: u64) -> Result<Played, String> {
        let mut simulation = Simulation { seed, ..tables[(seed % tables.len() as u64) as usize].clone() };
        simulation.campaign.name = format!("{} {seed}", self.ruleset);
        let run = if self.unchecked { Simulation::run_unchecked } else { Simulation::run };
        let ran =
            std::panic::catch_unwind(AssertUnwindSafe(|| run(&simulation).map_err(|failure| failure.to_string())));
        let game = ran.unwrap_or_else(|_| Err(format!("seed {seed}: the rules panicked")))?;
        let campaign = game.campaign();
        if !self.unchecked {
            check_export(&game).map_err(|what| Failure { seed, seq: campaign.seq(), what }.to_string())?;
        }
        if let Some(path) = self.out.as_ref().map(|folder| folder.join(format!("{}.jsonl", campaign.setup().id))) {
            std::fs::write(&path, game.export(&Reader::Moderator))
                .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
        Ok(Played::of(campaign, game.entries()))
    }
}
