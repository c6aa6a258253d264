//! The games. Each implements `Ruleset` in a folder of its own, and is named in [`RULEBOOKS`].
//!
//! A game uses the table and the shared files here, and never another game.

// What the games share.
mod action;
mod battlefield;
mod erased;
mod hexes;
mod ranking;
mod rulebook;
mod ruleset;
mod standing;
#[cfg(test)]
mod tests;
mod turn;
pub(crate) mod whim;
pub(crate) mod wording;

// The games.
mod fantasy_warlord;
mod joan_of_arc;
mod napoleonic;
mod open_table;
mod strongholds;
mod warlords_of_europe;

use std::sync::LazyLock;

pub use action::Action;
pub(crate) use battlefield::{Battlefield, FieldUnit};
use ranking::foremost;
pub use rulebook::{Rulebook, Shapes};
pub use ruleset::About;
pub(crate) use ruleset::Ruleset;
use ruleset::{Position, Privates};
use standing::Standing;
pub(crate) use turn::Turn;
use whim::Whim;
pub use wording::Names;

use crate::{Rejection, Verdict};

pub static RULEBOOKS: LazyLock<Vec<Rulebook>> = LazyLock::new(|| {
    vec![
        // In the order in which they are listed to users.
        Rulebook::of::<open_table::OpenTable>(),
        Rulebook::of::<warlords_of_europe::WarlordsOfEurope>(),
        Rulebook::of::<joan_of_arc::JoanOfArc>(),
        Rulebook::of::<fantasy_warlord::FantasyWarlord>(),
        Rulebook::of::<strongholds::Strongholds>(),
        Rulebook::of::<napoleonic::Napoleonic>(),
    ]
});

pub fn rulebook(id: &str) -> Verdict<&'static Rulebook> {
    let ids = RULEBOOKS.iter().map(|book| book.about.id);
    RULEBOOKS
        .iter()
        .find(|book| book.about.id == id)
        .ok_or_else(|| Rejection::unknown("unknown_ruleset", "ruleset", id, ids))
}

/// The id of the ruleset that has no rules, under which the moderator runs the game by hand.
pub(crate) const OPEN_TABLE: &str = "open-table";
