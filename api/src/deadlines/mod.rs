//! Deadlines that run themselves. They are kept beside the record: only the `time_out` that they send is in it.

mod calendar;
mod span;
#[cfg(test)]
mod tests;
pub mod timer;

pub use calendar::{Weekly, Zone};
pub use span::Span;
