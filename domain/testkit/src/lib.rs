//! Campaigns that are played in memory: a moment of play for a test, and whole games between automatic players.

mod correspondence;
mod memory;
mod simulate;
mod tally;
mod test_game;
pub mod trial;

pub use correspondence::Cost;
pub use memory::MemoryCampaign;
pub use simulate::{Failure, MAX_SEATS, Simulation, check_export, check_forecasts, check_record};
pub use tally::{Played, tally};
pub use test_game::{Outcome, TestGame};
