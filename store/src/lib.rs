//! Keeps campaigns on disk, and is the one path that writes them: load, decide, commit, publish.
//!
//! Nothing is answered, or shown to a reader, before it has been synced.

mod backup;
mod change;
mod disk;
mod error;
mod export_file;
mod feed;
mod folder;
mod folio;
mod found;
mod frozen;
mod import;
mod keys;
mod ledger;
mod registry;
mod restore;
mod shelf;
mod submit;
#[cfg(test)]
mod tests;
mod tokens;
mod writer;

pub use backup::{Backup, BackupError, check_backup};
pub use change::{Change, Commit, Rehearsal, Watcher};
pub use error::{Error, OpenError};
pub use export_file::ExportFile;
pub use feed::Run;
pub use folder::FORMAT;
pub use folio::{Contact, Folio};
pub use found::Founded;
pub use import::Upload;
pub use ledger::{Clock, Ledger, Settings};
pub use restore::{Restored, restore};
pub use shelf::{Shelf, Shelved};
pub use submit::{Answer, Answered, Idempotency, Submission};
pub use tokens::{Caller, Grant, Issued, Role, Tokens};
