//! What every request passes through, whatever its route.

use std::time::Instant;

use actix_cors::Cors;
use actix_web::body::{BodySize, BoxBody, MessageBody, SizedStream};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::Method;
use actix_web::http::header::{HeaderValue, X_CONTENT_TYPE_OPTIONS};
use actix_web::middleware::Next;
use actix_web::web::{Bytes, Data};
use futures_util::stream;

use super::{HttpState, Problem};

const PREFLIGHT_SECONDS: usize = 2 * 60 * 60;

/// Any page may call the API with a token that it holds. Credentials are never allowed, so no page can borrow a
/// visitor's cookie.
pub fn cors() -> Cors {
    Cors::default()
        .allow_any_origin()
        .send_wildcard()
        .allow_any_method()
        .allow_any_header()
        .expose_headers(["ETag", "Retry-After", "Location", "Content-Disposition", "Idempotent-Replayed"])
        .max_age(PREFLIGHT_SECONDS)
}

/// Counts the request while it is answered, so that a stop can tell it from stalled streams, answers `HEAD` as `GET`,
/// and logs it. These share one layer, since each layer allocates for every request.
pub async fn serve_request(
    state: Data<HttpState>,
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let (started, method, _in_flight) = (Instant::now(), request.method().clone(), state.streams.request_in_flight());
    if method == Method::HEAD {
        request.head_mut().method = Method::GET;
    }
    let mut response = next.call(request).await?;
    response.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    state.metrics.answered(response.status().as_u16(), started.elapsed());
    log(&method, &response, started);
    Ok(response.map_body(|_, body| if method == Method::HEAD { unread(body) } else { body.boxed() }))
}

/// actix sends no body after `HEAD`, but would read it to its end, which a live stream never has.
fn unread(body: impl MessageBody + 'static) -> BoxBody {
    let nothing = stream::empty::<actix_web::Result<Bytes>>();
    match body.size() {
        BodySize::None => body.boxed(),
        BodySize::Sized(length) => SizedStream::new(length, nothing).boxed(),
        BodySize::Stream => actix_web::body::BodyStream::new(nothing).boxed(),
    }
}

/// One line a request. It names the route's pattern and an error's code, never what was sent, which may be secret.
fn log<B>(method: &Method, response: &ServiceResponse<B>, started: Instant) {
    let (request, status) = (response.request(), response.status().as_u16());
    let problem = response.response().error().and_then(|error| error.as_error::<Problem>());
    if let Some(problem) = problem.filter(|_| status >= 500) {
        tracing::error!(campaign = request.match_info().get("campaign"), %problem, "a request failed");
    }
    tracing::info!(
        method = method.as_str(),
        route = request.match_pattern(),
        campaign = request.match_info().get("campaign").filter(|_| status < 400 || status == 409 || status == 422),
        status,
        code = problem.map(|problem| &*problem.document.code),
        micros = started.elapsed().as_micros() as u64,
        "request"
    );
}
