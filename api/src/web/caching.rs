//! ETags, and answering 304 to a caller who has the answer already.

use actix_web::body::MessageBody;
use actix_web::dev::ServiceResponse;
use actix_web::http::StatusCode;
use actix_web::http::header::{self, ETag, EntityTag, HeaderValue, IfNoneMatch};
use actix_web::{HttpMessage, HttpRequest, HttpResponse};
use ledger_engine::record::Digest;

use crate::app::Access;

impl Access {
    /// The tag of an answer that follows from the record, the reader and the address alone. It is known before the
    /// answer is, which suits one that is streamed or slow to make.
    pub fn etag(&self, request: &HttpRequest) -> ETag {
        let (version, head) = (env!("CARGO_PKG_VERSION"), self.campaign.hash());
        ETag(tag_of(format!("{version} {head} {:?} {}", self.reader, request.uri())))
    }
}

/// The 304 for a caller who has the answer with this tag, so that it need not be made.
pub fn not_modified(request: &HttpRequest, tag: &ETag) -> Option<HttpResponse> {
    is_cached(request, tag).then(|| HttpResponse::NotModified().insert_header(tag.clone()).finish())
}

/// Whether the caller already has the answer with this tag.
fn is_cached(request: &HttpRequest, tag: &EntityTag) -> bool {
    match request.get_header() {
        Some(IfNoneMatch::Items(held)) => held.iter().any(|held| held.weak_eq(tag)),
        Some(IfNoneMatch::Any) => true,
        None => false,
    }
}

/// Tags an answer with the digest of its body, and answers 304 to a caller who has it already.
pub fn revalidate(response: ServiceResponse) -> actix_web::Result<ServiceResponse> {
    let (request, response) = response.into_parts();
    if !matches!(response.status(), StatusCode::OK | StatusCode::NOT_MODIFIED) {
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
