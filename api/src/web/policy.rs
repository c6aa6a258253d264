//! How a route behaves. Each declares that where it is registered, and the extractors, the middleware and the OpenAPI
//! document all go by the declaration.

use std::pin::Pin;

use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::middleware::{Next, from_fn};
use actix_web::{HttpMessage, HttpRequest, Route};

use super::COMMAND_BYTES;
use super::caching::revalidate;
use crate::app::Permission;

#[derive(Debug, Clone, Copy)]
pub struct Policy {
    /// It looks at the token, and counts against the caller's rate limit.
    pub authenticated: bool,
    /// With none, whoever may read the campaign may call it.
    pub permission: Option<Permission>,
    /// It refuses parameters that it does not know.
    pub strict: bool,
    /// Its handler reads parameters of its own. This is taken from its description.
    pub takes_query: bool,
    /// It runs to its end even if its caller hangs up.
    pub writes: bool,
    /// It takes an `Idempotency-Key`.
    pub idempotent: bool,
    /// Its answer has an `ETag`, and may be 304.
    pub cached: bool,
    /// It answers with somebody's view of a campaign, which a moderator may choose with `?as=`.
    pub viewpoint: bool,
    /// It takes `?access_token=`, for programs that cannot send a header. All that an observer may read does.
    pub token_in_url: bool,
    pub body_bytes: u64,
}

impl Policy {
    /// A route that asks nothing of its caller. A page of the console is one, since it has cookies to go by.
    pub const OPEN: Policy = Policy {
        authenticated: false,
        permission: None,
        strict: false,
        takes_query: false,
        writes: false,
        idempotent: false,
        cached: false,
        viewpoint: false,
        token_in_url: false,
        body_bytes: COMMAND_BYTES,
    };
    pub const READ: Policy =
        Policy { authenticated: true, strict: true, cached: true, token_in_url: true, ..Policy::OPEN };
    pub const VIEW: Policy = Policy { viewpoint: true, ..Policy::READ };

    pub const fn read(needs: Permission) -> Policy {
        Policy { permission: Some(needs), token_in_url: false, ..Policy::READ }
    }

    pub const fn write(needs: Permission) -> Policy {
        Policy { writes: true, idempotent: true, cached: false, ..Policy::read(needs) }
    }

    /// That of the route which the request has reached.
    pub fn of(request: &HttpRequest) -> Policy {
        request.extensions().get().copied().unwrap_or(Policy::OPEN)
    }

    pub fn govern(self, route: Route) -> Route {
        route.wrap(from_fn(move |request, next| self.serve(request, next)))
    }

    async fn serve(self, request: ServiceRequest, next: Next<BoxBody>) -> actix_web::Result<ServiceResponse> {
        request.extensions_mut().insert(self);
        let handler = async move { next.call(request).await };
        let response = if self.writes { run_to_end(handler).await? } else { handler.await? };
        if self.cached { revalidate(response) } else { Ok(response) }
    }
}

/// The server drops a handler whose connection is reset. One that writes must go on: its time tells what the dice did.
async fn run_to_end<F: Future + 'static>(handler: F) -> F::Output {
    let mut handler = SpawnOnDrop(Some(Box::pin(handler)));
    let answer = handler.0.as_mut().expect("it was just set").await;
    handler.0 = None;
    answer
}

/// Becomes a task of its own if it is dropped unfinished.
struct SpawnOnDrop<F: Future + 'static>(Option<Pin<Box<F>>>);

impl<F: Future> Drop for SpawnOnDrop<F> {
    fn drop(&mut self) {
        if let Some(handler) = self.0.take().filter(|_| !std::thread::panicking()) {
            actix_web::rt::spawn(handler);
        }
    }
}
