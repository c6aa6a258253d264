//! The Campaign Ledger service. Everything here translates: HTTP and the command line become requests to the store.

mod app;
pub mod cli;
mod console;
mod deadlines;
mod demo;
mod erasure;
mod http;
mod invitations;
mod mail;
mod metrics;
mod orders;
mod outbound;
mod retry;
mod service;
#[cfg(test)]
mod simulation;
mod streams;
mod webhooks;
mod workers;

pub use http::openapi_document;
