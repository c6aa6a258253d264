//! Creating, describing and retiring campaigns, and their deadlines.

pub mod deadline;
pub mod lifecycle;
pub mod lists;
pub mod materials;
