//! The Campaign Ledger service. Everything here translates: HTTP and the command line become requests to the store.

pub mod cli;
mod console;
pub mod deadlines;
mod demo;
mod http;
pub mod mail;
pub mod orders;
pub mod retry;
mod service;
mod streams;
mod webhooks;

pub use http::openapi_document;
