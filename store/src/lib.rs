//! Keeps campaigns on disk, and is the one path that writes them: load, decide, commit, publish.
//!
//! Nothing is answered, or shown to a reader, before it has been synced.

mod backup_file;
mod campaigns;
mod error;
mod folder;
mod identity;
mod kv;
mod log;
mod recovery;
mod replica;
mod runtime;
mod settings;
#[doc(hidden)]
pub mod simulation;
#[cfg(test)]
mod tests;
mod transfer;
mod writer;

pub use backup_file::BackupError;
pub use campaigns::create::{Created, PendingCampaign};
pub use campaigns::feed::FeedRange;
pub use campaigns::handle::CampaignHandle;
pub use campaigns::idempotency::Idempotency;
pub use campaigns::ledger::{CampaignInfo, Ledger, Store};
pub use campaigns::listing::{ListedPlayer, Listing};
pub use campaigns::reseed::Restoration;
pub use campaigns::submit::{Answer, Answered, Submission};
pub use campaigns::transaction::{Commit, CommitHook, DryRun, Transaction};
pub use error::Error;
pub use folder::notices::Notice;
pub use folder::{FORMAT, OpenError};
pub use identity::Contact;
pub use identity::tokens::{Caller, Grant, Issued, IssuedReadToken, ReadGrant, Role, Tokens};
pub use kv::keyspace::{Keyspace, WriteBatch};
pub use log::RenderOptions;
pub use replica::ReplicaStatus;

#[doc(hidden)]
pub use runtime::{blocking, random};
pub use settings::{Clock, Games, Settings};
pub use transfer::backup::{Backup, Inventory, check_backup};
pub use transfer::export_file::ExportFile;
pub use transfer::import::Upload;
pub use transfer::restore::{Restored, restore, restore_replica};
