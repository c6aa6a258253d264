//! The record, for those who follow it: pages, streams, spreadsheets, figures and webhooks.

mod csv_file;
pub mod entries;
mod event_columns;
pub mod feed;
pub mod figures;
pub mod spreadsheet;
pub mod webhooks;
