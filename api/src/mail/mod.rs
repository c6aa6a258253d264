//! Play by email: reading replies, and sending receipts, reports and reminders.

pub mod compose;
pub mod imap;
pub mod read;
pub mod server;
pub mod transport;
