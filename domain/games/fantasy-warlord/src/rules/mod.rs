//! The rules, by subject. They judge orders and emit events, and may call each other.

pub(super) mod actions;
pub(super) mod battle;
pub(super) mod board;
pub(super) mod entry;
pub(super) mod flow;
pub(super) mod pieces;
pub(super) mod scenario_check;
pub(super) mod seasons;
mod standing;
pub(super) mod victory;
pub(super) mod winter;
