//! The marching seasons: bids, moves by land and sea, and all that an army meets on its way.

pub(crate) mod bids;
pub(crate) mod cities;
pub(crate) mod hordes;
pub(crate) mod march;
pub(crate) mod quests;
pub(crate) mod sea;
pub(crate) mod siege;
pub(crate) mod storms;
pub(super) mod vikings;
pub(super) mod wilderness;
