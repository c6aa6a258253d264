//! The Campaign Ledger service. `app` holds the use cases; `rest`, `console`, `cli` and `demo` translate to them.

mod address_book;
mod app;
mod bots;
pub mod cli;
mod console;
mod deadlines;
mod demo;
mod erasure;
mod event_types;
mod http_client;
mod images;
mod invitations;
mod league;
mod mail;
mod news;
mod prelude;
mod rest;
mod retry;
mod server;
mod time;
mod web;
mod webhooks;

pub use rest::openapi::openapi_document;
