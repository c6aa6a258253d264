//! What a command is decided on: a setting that never changes, and a game that does.
//!
//! Each has a part that belongs to the ruleset. The table carries those parts, and never looks inside them.

use std::any::Any;
use std::sync::Arc;

use super::{Map, Scenario, Table};

/// A value of a type that only its ruleset knows.
pub(crate) type Erased = Arc<dyn Any + Send + Sync>;

/// A campaign's scenario, read once for play.
pub struct Setting {
    pub scenario: Scenario,
    pub map: Map,
    /// The scenario's `rules` section.
    pub(crate) rules: Erased,
}

/// The part of a campaign that a ruling can take back.
#[derive(Clone)]
pub(crate) struct Game {
    pub table: Table,
    pub own: Own,
}

/// A ruleset's own state, shared until it changes.
#[derive(Clone)]
pub(crate) struct Own(pub Erased);

impl Setting {
    pub(crate) fn new(scenario: Scenario, rules: Erased) -> Setting {
        Setting { map: Map::new(&scenario.map), scenario, rules }
    }
}
