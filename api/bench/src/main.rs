//! The parts of the benchmark that are timed inside a process. `run` calls these, and each prints JSON.

use std::error::Error;
use std::hint::black_box;
use std::ops::RangeInclusive;
use std::time::Instant;

use ledger_domain::CATALOGUE;
use ledger_engine::Verdict;
use ledger_engine::campaign::{Campaign, GameCheckpoint, History, Status};
use ledger_engine::input::{Syntax, parse_document};
use ledger_engine::record::{Entry, Reader};
use ledger_engine::ruleset::BotRng;
use ledger_present::sentences::describe;
use ledger_store::{Games, Settings, Store};
use ledger_testkit::{MemoryCampaign, Simulation};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const WARLORDS: &str = "warlords-of-europe";
const MAX_GAMES_TRIED: u64 = 50;
const COMMANDS_AFTER_THE_STRUCK: usize = 1000;

type Outcome = Result<Value, Box<dyn Error>>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let figures = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["replay", data, campaign] => replay(data, campaign),
        ["warlords", export] => warlords(export),
        _ => Err("usage: ledger-probes replay DATA CAMPAIGN | warlords EXPORT".into()),
    };
    println!("{}", figures?);
    Ok(())
}

/// A history whose only checkpoint is its first entry.
struct WithoutSnapshots<'a>(&'a dyn History);

impl History for WithoutSnapshots<'_> {
    fn entries(&self, seqs: RangeInclusive<u64>) -> Verdict<Vec<Entry>> {
        self.0.entries(seqs)
    }

    fn each(&self, seqs: RangeInclusive<u64>, visit: &mut dyn FnMut(Entry) -> Verdict) -> Verdict {
        self.0.each(seqs, visit)
    }

    fn checkpoint(&self, _: u64) -> Verdict<Campaign> {
        self.0.checkpoint(1)
    }

    fn game_checkpoint(&self, _: u64) -> Verdict<GameCheckpoint> {
        self.0.game_checkpoint(1)
    }
}

/// Replays a campaign twice, and then decodes the same entries from memory. Opening the store drops its file from the
/// system's cache, so the first replay reads the disk.
fn replay(data: &str, id: &str) -> Outcome {
    let store = Store::open(Settings::new(data, Games { catalogue: CATALOGUE.clone(), describe }))?;
    let handle = tokio::runtime::Builder::new_current_thread().build()?.block_on(store.campaign(id))?;
    let head = handle.head();
    let replay = || -> Verdict<f64> {
        let started = Instant::now();
        let replayed = Campaign::replay(&WithoutSnapshots(handle.history()), head.seq())?;
        let took = started.elapsed().as_secs_f64();
        assert!(replayed.snapshot() == head.snapshot(), "replay gave another state");
        Ok(took)
    };
    let (cold, again) = (replay()?, replay()?);

    let entries = handle.history().entries(1..=head.seq())?;
    let lines = entries.iter().map(serde_json::to_vec).collect::<Result<Vec<_>, _>>()?;
    let (values, typed) = (decode::<Value>(&lines)?, decode::<Entry>(&lines)?);
    Ok(json!({"entries": head.seq(), "cold": cold, "again": again, "values": values, "typed": typed}))
}

fn decode<T: DeserializeOwned>(lines: &[Vec<u8>]) -> serde_json::Result<f64> {
    let started = Instant::now();
    lines.iter().try_for_each(|line| serde_json::from_slice::<T>(line).map(|decoded| drop(black_box(decoded))))?;
    Ok(started.elapsed().as_secs_f64())
}

/// Writes the export of a game in which 1,000 commands follow a harmless roll, and times deciding them in memory.
fn warlords(export: &str) -> Outcome {
    for seed in 0..MAX_GAMES_TRIED {
        let (mut game, mut rng, mut commands) = (begin(seed)?, BotRng::new(seed), Vec::new());
        let struck = game.campaign().seq();
        while commands.len() < COMMANDS_AFTER_THE_STRUCK && game.campaign().status() != Status::Ended {
            let (sender, command) = next_command(game.campaign(), &mut rng).ok_or("nobody has anything to do")?;
            game.send(&sender, command.clone())?;
            commands.push((sender, command));
        }
        if commands.len() == COMMANDS_AFTER_THE_STRUCK {
            std::fs::write(export, game.export(&Reader::Moderator))?;
            let (mut again, started) = (begin(seed)?, Instant::now());
            for (sender, command) in commands {
                again.send(&sender, command)?;
            }
            let decide = started.elapsed().as_secs_f64();
            return Ok(json!({"campaign": game.campaign().setup().id, "struck": struck, "decide": decide}));
        }
    }
    Err("no game lasted for 1,000 commands".into())
}

/// The starter with no last round, and a roll that changes nothing.
fn begin(seed: u64) -> Result<MemoryCampaign, Box<dyn Error>> {
    let mut simulation = Simulation::new(&CATALOGUE, WARLORDS, 4, seed);
    let starter = &CATALOGUE.find(WARLORDS)?.about.scenarios[0].1;
    simulation.campaign.scenario = parse_document(starter, Syntax::Toml)?;
    simulation.campaign.scenario["rules"]["last_round"] = 1000.into();
    let mut game = simulation.begin()?;
    game.send("red", json!({"type": "roll", "dice": "1d6"}))?;
    Ok(game)
}

/// Automatic players win in some 200 commands. So whoever owns over a third of the land lets their time run out.
fn next_command(campaign: &Campaign, rng: &mut BotRng) -> Option<(String, Value)> {
    let (seat, state) = (rng.among(campaign.awaiting())?, json!(campaign.view(&Reader::Moderator)));
    let areas = state["areas"].as_object()?;
    if 3 * areas.values().filter(|area| area["owner"] == seat.as_str()).count() > areas.len() {
        return Some(("moderator".into(), json!({"type": "time_out"})));
    }
    Some((seat.to_string(), campaign.bot_order(seat, rng)?))
}
