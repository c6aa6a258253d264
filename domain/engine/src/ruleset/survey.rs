//! What a ruleset knows of the pieces and the land, for the position in words and for the map.

use std::collections::{BTreeMap, BTreeSet};

use crate::{AreaId, Id, PieceId, SeatId};

/// Whatever it leaves out is told as the table has it.
#[derive(Debug, Default)]
pub struct Survey {
    /// Such as "6 spearmen", with its id if orders need that. An empty one is left to its area's facts.
    pub pieces: BTreeMap<PieceId, String>,
    /// The kinds that a picture adds up in a crowded hex, each with the kind that they then make.
    pub pooled: BTreeMap<Id, Id>,
    /// A state that a picture tags a piece with, such as `besieged`.
    pub flags: BTreeMap<PieceId, Id>,
    /// Such as "forest" and "castle".
    pub areas: BTreeMap<AreaId, Vec<String>>,
    /// The areas that are out of the game, which a report passes over.
    pub closed: BTreeSet<AreaId>,
    /// What each terrain of a hex map does.
    pub terrain: BTreeMap<Id, String>,
    /// Lines about a hex map, in place of the list of its terrain.
    pub land: Option<Vec<String>>,
    /// The rules in brief, with this scenario's figures: what a player with no manual needs.
    pub key: Vec<String>,
}

/// A move or an attack, as the map shows it.
#[derive(Debug, Clone, PartialEq)]
pub struct Arrow {
    pub from: AreaId,
    pub to: AreaId,
    pub owner: SeatId,
}

impl Arrow {
    pub fn new(owner: &SeatId, from: &AreaId, to: &AreaId) -> Arrow {
        Arrow { from: from.clone(), to: to.clone(), owner: owner.clone() }
    }
}
