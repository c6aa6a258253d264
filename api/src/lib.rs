//! The Campaign Ledger service. Everything here translates: HTTP and the command line become requests to the store.

pub mod cli;
mod http;
mod service;

pub use http::openapi_document;
