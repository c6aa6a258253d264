//! What every game shares: a map, pieces, cards, tracks, sealed rounds and whose turn it is.
//!
//! A [`Table`] changes only by applying a [`TableEvent`]. A `DecisionContext` is where commands and rulesets produce them.
//! Nothing here knows of a ruleset or a campaign.

mod cards;
mod command;
mod context;
mod deck;
mod deck_file;
mod event;
mod game;
mod grid;
mod interner;
mod knowledge;
mod map;
mod materials;
mod play;
mod result_table;
mod roll;
mod saving;
mod scenario;
mod scenario_check;
mod script;
mod sides;
mod stacks;
mod state;
mod umpiring;
mod view;

pub use cards::{Card, Cards, FaceDown, Hand};
pub use command::{Consult, TableCommand, TableCommandKind};
pub(crate) use context::{Decided, PieceNames};
pub use context::{DecisionContext, Replay};
pub(crate) use deck::Pool;
pub use deck::{Deck, Depth};
pub use deck_file::read_deck;
use deck_file::tidy_card;
pub use event::{BattleFought, GameEvent, Modifier, Rolled, TableEvent, TableEventKind};
pub use game::{Erased, Game, RulesetState, Setting};
pub use grid::{Grid, Hex, Labels, Shift};
pub use knowledge::{Knowledge, Marches, Pieces, Sighting, Update};
pub use map::{Graph, Map};
pub use materials::Materials;
pub(crate) use materials::read_materials;
pub use materials::read_tables;
pub use play::{Amount, Consultation};
pub use result_table::{ResultRow, ResultTable};
pub use roll::Roll;
pub use scenario::{
    Acts, Area, Attribute, Attributes, CardSpec, DeckSpec, MapImage, MapSpec, Phase, PieceSpec, Pixel, Preset,
    Scenario, SymbolDie, Track,
};
pub use script::{DeclaredField, DeclaredOrder, FieldType, Script, ScriptUse};
pub use sides::{Party, Side, Sides};
pub use stacks::Troops;
pub use state::{Mark, Options, Piece, Round, Table};
pub use umpiring::{Couriers, Fog, Handling, OnContact, Talk, Terrain};
pub use view::{DeckView, HolderView, RoundView, TableView};

/// An attribute's new value, or `null` to remove it.
#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "utoipa cannot describe a map of options without a named type for them")]
struct AttributeOrNull(Option<Attribute>);

pub fn one() -> u32 {
    1
}

fn is_one(count: &u32) -> bool {
    *count == 1
}
