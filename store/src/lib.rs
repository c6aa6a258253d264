//! Keeps campaigns on disk, and is the one path that writes them: load, decide, commit, publish.
//!
//! Nothing is answered, or shown to a reader, before it has been synced.

mod change;
mod disk;
mod error;
mod export_file;
mod feed;
mod folder;
mod folio;
mod found;
mod import;
mod keys;
mod ledger;
mod registry;
mod shelf;
mod submit;
mod tokens;
mod writer;

pub use change::{Change, Commit, Rehearsal, Watcher};
pub use error::{Error, OpenError};
pub use export_file::ExportFile;
pub use feed::Run;
pub use folder::FORMAT;
pub use folio::{Contact, Folio};
pub use found::Founded;
pub use import::Upload;
pub use ledger::{Clock, Ledger, Settings};
pub use shelf::{Shelf, Shelved};
pub use submit::{Answer, Answered, Idempotency, Submission};
pub use tokens::{Caller, Grant, Issued, Role, Tokens};
