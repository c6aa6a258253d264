//! Text in, and words, maps and figures out. Each is a function of a campaign, and is made from what its reader may see.

pub mod chronicle;
pub mod markdown;
pub mod orders;
pub mod picture;
pub mod report;
pub mod sentences;
pub mod stats;
