//! What the game is made of: its orders, scenario and readings, its events, and the state that they change.

mod command;
mod event;
mod readings;
mod scenario;
mod state;
mod uses;

pub(crate) use command::*;
pub(crate) use event::*;
pub(crate) use readings::*;
pub(crate) use scenario::*;
pub(crate) use state::*;
pub(crate) use uses::{units, uses};
