//! What the games of single units on a hex map share: naming a unit, moving it, and checking the scenario.

mod check;
mod forces;
mod ground;
mod march;

pub(super) use check::{check_counter, check_grid, check_kind};
pub(super) use forces::{Forces, Tile, kind_named};
pub(super) use ground::{ground, hex_named};
pub(super) use march::{Footing, March, impassable, move_action, move_ends};
