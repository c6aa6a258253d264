//! The record, the table and the rules of Campaign Ledger. Nothing here does I/O or reads a clock.
//!
//! A [`campaign::Campaign`] decides a command into entries, and changes only by applying entries.

pub mod audit;
pub mod campaign;
pub mod chance;
mod id;
pub mod input;
pub mod orders;
pub mod picture;
pub mod record;
mod rejection;
pub mod report;
pub mod rules;
pub mod rulings;
mod sentences;
pub mod simulate;
pub mod stats;
pub mod table;
#[cfg(test)]
mod trial;

pub use id::{AreaId, CardId, DeckId, Id, PieceId, SeatId};
pub use rejection::{Fault, Grounds, Halt, Reasons, Rejection, Verdict};
