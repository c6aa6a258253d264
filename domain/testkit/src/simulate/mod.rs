//! Whole games between automatic players, checked as they go. A seed reproduces a game exactly.

mod checks;
mod forecasts;
mod meddling;
mod scripted;
mod touches;
mod wording;

use ledger_engine::campaign::{Request, Status};
use ledger_engine::decide::NewCampaign;
use ledger_engine::record::Sender;
use ledger_engine::ruleset::{BotRng, Catalogue, Rulebook, Ruleset};
use ledger_engine::{Actor, Verdict};
use serde_json::{Value, json};

use crate::MemoryCampaign;
pub use checks::{check_export, check_record};
pub use forecasts::check_forecasts;
pub use scripted::play_at_random;
pub(crate) use wording::{check_headlines, check_order_text};

/// A game that takes more commands than this is stuck.
const MAX_COMMANDS: u32 = 50_000;
/// The open table has no end of its own, so the moderator calls one after this many commands.
const OPEN_TABLE_COMMANDS: u32 = 150;
pub const MAX_SEATS: usize = 8;
const SEATS: [&str; MAX_SEATS] = ["red", "blue", "green", "gold", "black", "white", "purple", "orange"];

#[derive(Clone)]
pub struct Simulation {
    pub catalogue: Catalogue,
    pub campaign: NewCampaign,
    pub seed: u64,
    /// Before one command in this many, every offered example is tried and the secrets are checked. 0 is never.
    pub check_one_in: u32,
    /// Before one command in this many, the moderator overrides, rules or lets time run out. 0 is never.
    pub meddle_one_in: u32,
}

/// What went wrong in a simulated game.
#[derive(Debug, thiserror::Error)]
#[error("seed {seed}, after entry {seq}: {what}")]
pub struct Failure {
    pub seed: u64,
    pub seq: u64,
    pub what: String,
}

impl Simulation {
    /// A game of the starter scenario, under an id of its own, with up to eight players.
    pub fn new(catalogue: &Catalogue, ruleset: &str, players: usize, seed: u64) -> Simulation {
        let campaign = NewCampaign::new(&format!("{ruleset} {seed}"), ruleset, &SEATS[..players.min(MAX_SEATS)]);
        Simulation { catalogue: catalogue.clone(), campaign, seed, check_one_in: 10, meddle_one_in: 0 }
    }

    /// The same for a game that is in no catalogue.
    pub fn of<R: Ruleset>(players: usize, seed: u64) -> Simulation {
        Simulation::new(&Catalogue::new([Rulebook::of::<R>()]), &R::about().id, players, seed)
    }

    /// Plays to the end, and checks the finished record.
    pub fn run(&self) -> Result<MemoryCampaign, Failure> {
        let mut game = self.begin()?;
        self.play_until(&mut game, |_| false)?;
        Ok(game)
    }

    /// Plays to the end and checks nothing, for figures over many games.
    pub fn run_unchecked(&self) -> Result<MemoryCampaign, Failure> {
        let (mut game, mut rng) = (self.begin()?, BotRng::new(self.seed));
        let mut play = || {
            if !game.campaign().setting().scenario.script.is_empty() {
                return scripted::play_out(&mut game, &mut rng, 0);
            }
            for commands in 0..MAX_COMMANDS {
                if game.campaign().status() == Status::Ended {
                    return Ok(());
                }
                let request = next_request(&game, &mut rng, commands)?;
                checks::submit(&mut game, &request, false)?;
            }
            Err(format!("the game has not ended after {MAX_COMMANDS} commands"))
        };
        play().map_err(|what| Failure { seed: self.seed, seq: game.campaign().seq(), what })?;
        Ok(game)
    }

    /// Whether the game can begin with these seats, this scenario and these options.
    pub fn check(&self) -> Verdict {
        MemoryCampaign::create(&self.catalogue, &self.campaign, self.seed).map(drop)
    }

    pub fn begin(&self) -> Result<MemoryCampaign, Failure> {
        MemoryCampaign::create(&self.catalogue, &self.campaign, self.seed).map_err(|error| Failure {
            seed: self.seed,
            seq: 0,
            what: format!("{error:?}"),
        })
    }

    /// Plays on until the game ends or `enough`, and checks the record.
    pub fn play_until(
        &self,
        game: &mut MemoryCampaign,
        enough: impl Fn(&MemoryCampaign) -> bool,
    ) -> Result<(), Failure> {
        let mut rng = BotRng::new(self.seed ^ game.campaign().seq() << 32);
        let mut play = || {
            if !game.campaign().setting().scenario.script.is_empty() {
                return scripted::play_out(game, &mut rng, self.check_one_in);
            }
            let mut meddles_left = meddling::MAX_MEDDLES;
            for commands in 0..MAX_COMMANDS {
                if game.campaign().status() == Status::Ended || enough(game) {
                    return check_record(game).and_then(|()| check_headlines(game));
                }
                if rng.one_in(self.check_one_in) {
                    checks::check_actions(game)?;
                }
                if meddles_left > 0 && rng.one_in(self.meddle_one_in) {
                    meddles_left -= 1;
                    meddling::meddle(game, &mut rng)?;
                } else {
                    let request = next_request(game, &mut rng, commands)?;
                    checks::submit(game, &request, rng.one_in(self.check_one_in))?;
                }
            }
            Err(format!("the game has not ended after {MAX_COMMANDS} commands"))
        };
        play().map_err(|what| Failure { seed: self.seed, seq: game.campaign().seq(), what })
    }
}

fn next_request(game: &MemoryCampaign, rng: &mut BotRng, commands: u32) -> Result<Request, String> {
    let campaign = game.campaign();
    let from = |actor: &str, command: Value| Ok(Request::new(Sender::new(actor), command));
    let is_open = campaign.setup().rulebook.about.is_freeform;
    let seats = if is_open { &campaign.unfiltered_game().table.seats[..] } else { campaign.awaiting() };
    let seat = rng.among(seats).ok_or("the game has not ended, and nobody is awaited")?;
    if is_open && commands >= OPEN_TABLE_COMMANDS {
        return from(&Actor::Moderator, json!({"type": "end", "winners": [seat]}));
    }
    from(seat, campaign.bot_order(seat, rng).ok_or_else(|| format!("{seat} is awaited, and has nothing to do"))?)
}
