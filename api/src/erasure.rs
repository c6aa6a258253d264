//! Working on a campaign that may be erased at any moment, and whose id may then go to another.
//!
//! Erasing holds the campaign's lock, and deletes from every shelf each key that is its id or starts with its id and a
//! zero byte. So all that is shelved for a campaign has such a key, and is written under its lock.

use std::sync::Arc;

use ledger_store::{Change, Error, Folio, Ledger};

/// A shelf's key for something of a campaign's. With no campaign, it starts with the zero byte, as no id does.
pub fn key(campaign: &str, rest: &str) -> String {
    format!("{campaign}\0{rest}")
}

pub fn is_erased(error: &Error) -> bool {
    matches!(error, Error::Rejected(rejection) if rejection.code == "unknown_campaign")
}

/// Whether this is still the campaign that the ledger keeps under its id.
pub async fn is_kept(ledger: &Ledger, folio: &Arc<Folio>) -> bool {
    ledger.campaign(&folio.head().setup().id).await.is_ok_and(|kept| Arc::ptr_eq(&kept, folio))
}

/// Begins a change, unless the campaign has been erased. It cannot be erased while the change lives.
pub async fn hold(ledger: &Ledger, folio: &Arc<Folio>) -> Option<Change> {
    let change = ledger.change(folio).await;
    is_kept(ledger, folio).await.then_some(change)
}
