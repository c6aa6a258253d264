//! What REST and the console share of HTTP: extractors, limits, middleware, and errors as problem documents.

mod auth;
mod body;
mod body_limiter;
mod caching;
mod connections;
mod downloads;
mod filter;
mod idempotency;
mod metrics;
mod middleware;
mod params;
mod places;
mod policy;
mod problem;
mod sse;
mod state;
mod streams;

use actix_web::web;

pub use auth::{MaybeCaller, TOKEN_PARAMETER};
pub use body::{Body, COMMAND_BYTES, DOCUMENT_BYTES, IMPORT_BYTES};
pub use body_limiter::BodyLimiter;
pub use caching::not_modified;
pub use connections::{Capacity, close_if_unread, head_timeout, listen};
pub use downloads::{INERT, archive_file, backup_file, chronicle_file, export_file, set_up_file};
pub use filter::{EntryFilter, EntryQuery, read_times};
pub use idempotency::{play_key, respond_json};
pub use middleware::{cors, serve_request};
pub use params::{MAX_PAGE, Params, page_size, params_besides, query_pairs, read_leniently, schema_of};
pub use policy::Policy;
pub use problem::{Document, Problem, Response};
pub use sse::{event_stream, events, follow, last_event_id, refuse_backwards};
pub use state::{HttpState, app_of, peer, state_of};
pub use streams::{StreamSlot, Streams};

/// As [`blocking`], for an answer that may be long enough to be slow to write out as well.
pub async fn blocking_json<T: serde::Serialize, E: Into<Problem> + Send + 'static>(
    work: impl FnOnce() -> Result<T, E> + Send + 'static,
) -> Response {
    let json = blocking(move || work().map(|answer| crate::app::to_json(&answer))).await?;
    Ok(respond_json(actix_web::http::StatusCode::OK, json, false))
}

/// Runs work that may replay history off the thread that serves requests.
pub async fn blocking<T: Send + 'static, E: Into<Problem> + Send + 'static>(
    work: impl FnOnce() -> Result<T, E> + Send + 'static,
) -> Result<T, Problem> {
    web::block(work).await.map_err(|_| ledger_store::Error::Panicked)?.map_err(Into::into)
}
