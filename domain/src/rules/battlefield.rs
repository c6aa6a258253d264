//! A battle on a field of its own, as a ruleset describes it for a picture.

use crate::Id;
use crate::table::{Grid, Hex};

#[derive(Debug, Clone)]
pub(crate) struct Battlefield {
    /// Such as "Battle at 0304, turn 2".
    pub title: String,
    pub grid: Grid,
    /// The hexes whose terrain is not the grid's.
    pub terrain: Vec<(Hex, Id)>,
    pub units: Vec<FieldUnit>,
}

#[derive(Debug, Clone)]
pub(crate) struct FieldUnit {
    /// What orders call it.
    pub name: Id,
    pub owner: Id,
    pub kind: Id,
    pub count: u32,
    pub at: Hex,
    /// Degrees clockwise from north.
    pub facing: Option<u16>,
}
