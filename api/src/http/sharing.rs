//! What lets other people's pages and caches read the API: CORS and ETags.

use actix_cors::Cors;
use actix_web::body::{BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{self, ETag, EntityTag, HeaderValue, IfNoneMatch};
use actix_web::http::{Method, StatusCode};
use actix_web::middleware::Next;
use actix_web::{HttpMessage, HttpRequest};
use ledger_domain::record::Digest;

use super::access::Access;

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

impl Access {
    /// The tag of an answer that follows from the record, the reader and the address alone. It is known before the
    /// answer is, which suits one that is streamed or slow to make.
    pub fn etag(&self, request: &HttpRequest) -> ETag {
        let (version, head) = (env!("CARGO_PKG_VERSION"), self.campaign.hash());
        ETag(tag_of(format!("{version} {head} {:?} {}", self.reader, request.uri())))
    }
}

/// Whether the caller already has the answer with this tag.
pub fn is_cached(request: &HttpRequest, tag: &EntityTag) -> bool {
    match request.get_header() {
        Some(IfNoneMatch::Items(held)) => held.iter().any(|held| held.weak_eq(tag)),
        Some(IfNoneMatch::Any) => true,
        None => false,
    }
}

/// Tags each answer to a `GET` with the digest of its body, and answers 304 to a caller who has it already.
pub async fn revalidate(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let is_read = request.method() == Method::GET && request.path().starts_with("/v1/");
    let (request, response) = next.call(request).await?.map_into_boxed_body().into_parts();
    if !is_read || !matches!(response.status(), StatusCode::OK | StatusCode::NOT_MODIFIED) {
        return Ok(ServiceResponse::new(request, response));
    }
    let (mut head, body) = response.into_parts();
    let own_tag = head.headers().get(header::ETAG).and_then(|tag| tag.to_str().ok()?.parse().ok());
    let (tag, mut body) = match body.try_into_bytes() {
        Ok(bytes) => (own_tag.or_else(|| Some(tag_of(&bytes))), bytes.boxed()),
        Err(stream) => (own_tag, stream),
    };
    if let Some(tag) = tag {
        head.headers_mut().insert(header::ETAG, HeaderValue::from_str(&tag.to_string())?);
        if !head.headers().contains_key(header::CACHE_CONTROL) {
            head.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("private, no-cache"));
        }
        if is_cached(&request, &tag) {
            (*head.status_mut(), body) = (StatusCode::NOT_MODIFIED, actix_web::body::None::new().boxed());
        }
    }
    Ok(ServiceResponse::new(request, head.set_body(body)))
}

fn tag_of(content: impl AsRef<[u8]>) -> EntityTag {
    EntityTag::new_strong(Digest::of(content).to_string()[..32].into())
}
