//! What a player reads: the events as sentences and as a summary, and the position in a report.

pub(super) mod report;
pub(super) mod sentences;
pub(super) mod summary;
pub(super) mod survey;
