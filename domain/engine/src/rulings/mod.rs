//! Disputes, and the remedies that settle them. A ruling never changes an entry: it appends.

mod case_file;
mod disputes;
mod effects;
mod plan;
mod proposals;
mod replay;
mod targets;
mod undo;

use crate::campaign::Draft;
use crate::{Rejection, Verdict};
pub use case_file::{CaseFile, Precedent};
pub(crate) use disputes::hear;
pub(crate) use effects::Remedied;
pub use effects::{Dropped, Effects, Exposure};
pub(crate) use proposals::{agreement, check_new, check_powers, pending_remedy, player, propose};
pub(crate) use replay::rule;

/// The drafts of one commit, and what it did if it was a remedy.
pub(crate) type Drafted = Verdict<(Vec<Draft>, Option<Remedied>)>;

/// Refuses a reason or a statement that says nothing.
pub fn written(text: &str, field: &str) -> Verdict {
    if text.trim().is_empty() {
        return Err(
            Rejection::malformed("invalid_field", format!("`{field}` is empty; write something in it")).at(field)
        );
    }
    Ok(())
}
