//! What every game shares: a map, pieces, cards, tracks, sealed rounds and whose turn it is.
//!
//! A [`Table`] changes only by applying a [`TableEvent`]. A [`Desk`] is where commands and rulesets produce them.

mod cards;
mod command;
mod desk;
mod event;
mod forces;
mod grid;
mod map;
mod march;
mod play;
mod scenario;
mod scenario_check;
mod scenario_needs;
mod sight;
mod state;
mod view;

pub use cards::{Card, Cards, Deck, Hand};
pub use command::TableCommand;
pub(crate) use desk::{Decided, PieceNames, only};
pub use desk::{Desk, Roll};
pub use event::{Modifier, Rolled, TableEvent};
pub(crate) use forces::{Forces, Tile, kind_named};
pub use grid::{Grid, Hex, Labels, Shift};
pub use map::Map;
pub(crate) use march::{Footing, March};
pub use scenario::{
    Acts, Area, Attribute, Attributes, CardSpec, DeckSpec, MapSpec, Phase, PieceSpec, Preset, ResultRow, ResultTable,
    Scenario, SymbolDie, Track,
};
pub use state::{Mark, Options, Piece, Round, Table};
pub use view::{DeckView, HolderView, RoundView, TableView};

use crate::SeatId;

/// For `skip_serializing_if`: a field at its default is left out.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The seats that share the highest rank.
pub(crate) fn foremost<R: Ord>(seats: &[SeatId], rank: impl Fn(&SeatId) -> R) -> Vec<SeatId> {
    let best = seats.iter().map(&rank).max();
    seats.iter().filter(|seat| Some(rank(seat)) == best).cloned().collect()
}

/// An attribute's new value, or `null` to remove it.
#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "utoipa cannot describe a map of options without a named type for them")]
struct AttributeOrNull(Option<Attribute>);

pub(crate) fn one() -> u32 {
    1
}

fn is_one(count: &u32) -> bool {
    *count == 1
}
