//! The games. A ruleset implements [`Ruleset`] in a folder of its own, and is named in [`RULEBOOKS`].

mod action;
mod fantasy_warlord;
mod joan_of_arc;
mod napoleonic;
mod open_table;
mod rulebook;
mod ruleset;
mod standing;
mod strongholds;
#[cfg(test)]
mod tests;
mod turn;
mod warlords_of_europe;

use std::sync::LazyLock;

pub use action::Action;
pub(crate) use rulebook::Own;
pub use rulebook::{Rulebook, Shapes};
pub use ruleset::{About, Names, Position, Privates, Ruleset};
pub use standing::Standing;
pub use turn::Turn;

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
