//! `check`: finds the mistakes in house rules, and tries them, with no server.

use std::path::{Path, PathBuf};

use clap::Args;
use ledger_domain::CATALOGUE;
use ledger_engine::campaign::Status;
use ledger_engine::decide::NewCampaign;
use ledger_engine::input::{Syntax, decode_text, parse_document};
use ledger_engine::ruleset::BotRng;
use ledger_testkit::{MemoryCampaign, trial};

use super::CliResult;
use crate::prelude::*;

const COMMANDS_IN_A_GAME: u32 = 300;

#[derive(Args)]
pub struct Check {
    /// A scenario or a whole campaign in TOML or JSON, or a script alone in a .rhai file.
    #[arg(required_unless_present = "reference")]
    file: Option<PathBuf>,
    /// For a script alone: the scenario to try it in. With none, it is only read.
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// The seats, unless the file lists its players.
    #[arg(long, value_delimiter = ',', default_value = "ann,bo", value_name = "A,B")]
    players: Vec<String>,
    /// Give the orders in this file, such as `as ann done`, and print what comes of each.
    #[arg(long, value_name = "FILE")]
    orders: Option<PathBuf>,
    /// With no orders, play so many games at random.
    #[arg(long, default_value_t = 3, value_name = "N")]
    games: u64,
    /// For the dice. Each later game's is one more.
    #[arg(long, default_value_t = 1, value_name = "S")]
    seed: u64,
    /// Print the hooks and functions that a script can use.
    #[arg(long, exclusive = true)]
    reference: bool,
}

impl Check {
    pub fn run(self) -> CliResult {
        let Some(file) = &self.file else {
            print!("{}", ledger_open_table::script::reference());
            return Ok(());
        };
        let (text, seats) = (read(file)?, Vec::from_iter(self.players.iter().map(|it| it.trim())));
        let is_a_script =
            file.extension().is_none_or(|it| !it.eq_ignore_ascii_case("toml") && !it.eq_ignore_ascii_case("json"));
        let document = match &self.scenario {
            _ if !is_a_script => text.clone(),
            Some(scenario) => read(scenario)?,
            None => "{}".into(),
        };
        let mut new = campaign_in(&document, NewCampaign::new("Trial", "open-table", &seats))?;
        // The lines that errors name are those of the file.
        let script = if is_a_script { Some(&*text) } else { new.scenario["script"].as_str() };
        let above = script.and_then(|script| text.find(script)).map_or(0, |at| text[..at].matches('\n').count());
        if let Some(script) = script.map(|script| format!("{}{script}", "\n".repeat(above))) {
            new.scenario["script"] = script.into();
        }
        let begin = |seed| MemoryCampaign::create(&CATALOGUE, &new, seed).map_err(|refusal| faults(file, &refusal));
        if is_a_script && self.scenario.is_none() {
            MemoryCampaign::bare(&CATALOGUE, &new, self.seed).map_err(|refusal| faults(file, &refusal))?;
            println!("No mistake was found by reading it. To play it too, give its --scenario.");
            return Ok(());
        }
        let first = begin(self.seed)?;
        if let Some(orders) = &self.orders {
            return give_orders(first, &read(orders)?);
        }
        for seed in (0..self.games).map(|game| self.seed.wrapping_add(game)) {
            let mut game = begin(seed)?;
            trial::play_at_random(&mut game, &mut BotRng::new(seed), COMMANDS_IN_A_GAME, 0)
                .map_err(|why| format!("{}: in random play with --seed {seed}, {why}", file.display()))?;
            let (campaign, table) = (game.campaign(), game.campaign().table_for(&Reader::Observer));
            let result = match campaign.status() {
                Status::Ended => campaign.names().ending(&table.winners.unwrap_or_default()),
                _ => "It has not ended.".into(),
            };
            println!("Random game {seed}: {} entries, to turn {}. {result}", campaign.seq(), table.turn);
        }
        println!("No mistake was found.");
        Ok(())
    }
}

pub fn read(path: &Path) -> Result<String, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("cannot open {}: {error}", path.display()))?;
    Ok(decode_text(&bytes).replace("\r\n", "\n"))
}

/// The campaign that a file describes, with a moderator. What it leaves out is as in `usual`.
pub fn campaign_in(text: &str, usual: NewCampaign) -> Verdict<NewCampaign> {
    let (document, mut whole) = (parse_document(text, Syntax::of(text))?, json!(usual));
    let is_whole = document.get("scenario").is_some() || document.get("ruleset").is_some();
    json_patch::merge(&mut whole, &if is_whole { document } else { json!({"scenario": document}) });
    let new: NewCampaign = ledger_engine::schema::Schema::of::<NewCampaign>().read(&whole)?;
    Ok(NewCampaign { id: None, moderated: true, ..new })
}

fn faults(file: &Path, refusal: &Rejection) -> String {
    let each = refusal.faults.iter().map(|fault| match &*fault.pointer {
        "/scenario/script" => format!("\n  {}", fault.detail),
        pointer => format!("\n  {pointer}: {}", fault.detail),
    });
    let all = if refusal.faults.is_empty() { format!(" {refusal}") } else { each.collect() };
    format!("{}:{all}", file.display())
}

/// A refusal may be just what is being tried, so it is no failure.
fn give_orders(mut game: MemoryCampaign, text: &str) -> CliResult {
    trial::story(&game, 0).iter().for_each(|sentence| println!("{sentence}"));
    for step in trial::give_orders(&mut game, text)? {
        println!(
            "\n> {}\n{}",
            step.order,
            step.outcome.map_or_else(|why| format!("Refused: {why}"), |it| it.join("\n"))
        );
    }
    Ok(())
}
