//! Request bodies, read within their route's limit.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::web::{Bytes, BytesMut};
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use futures_util::StreamExt;
use ledger_engine::input::{Syntax, decode_text, parse_document};
use ledger_store::Upload;
use serde::de::DeserializeOwned;

use super::idempotency::note_body;
use super::{Policy, Problem, blocking, schema_of, state_of};
use crate::prelude::*;

pub const COMMAND_BYTES: u64 = 256 << 10;
pub const DOCUMENT_BYTES: u64 = 8 << 20;
pub const IMPORT_BYTES: u64 = 1 << 30;
const LONG_BYTES: usize = 8 << 10;

/// A body that has not been read. A handler reads it once it knows that the caller may write.
pub struct Body {
    request: HttpRequest,
    payload: Payload,
    declared_bytes: Option<u64>,
}

impl FromRequest for Body {
    type Error = Problem;
    type Future = Ready<Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let declared_bytes =
            request.headers().get(header::CONTENT_LENGTH).and_then(|value| value.to_str().ok()?.parse().ok());
        ready(Ok(Body { request: request.clone(), payload: payload.take(), declared_bytes }))
    }
}

impl Body {
    /// Hands over each part as it arrives.
    async fn each(mut self, mut take: impl AsyncFnMut(Bytes) -> Result<(), Problem>) -> Result<(), Problem> {
        let limit_bytes = self.limit_bytes()?;
        let (mut read_timeout, mut received) = (state_of(&self.request).bodies.read_timeout(), 0);
        while let Some(part) = read_timeout.wait_for(self.payload.next()).await? {
            let part = part.map_err(|error| {
                Rejection::malformed("broken_body", format!("the body did not arrive whole: {error}"))
            })?;
            read_timeout.received(part.len());
            received += part.len() as u64;
            if received > limit_bytes {
                return Err(Problem::too_large(limit_bytes));
            }
            note_body(&self.request, &part);
            take(part).await?;
        }
        Ok(())
    }

    /// The route's limit, unless the request says that it is over it.
    fn limit_bytes(&self) -> Result<u64, Problem> {
        let limit_bytes = Policy::of(&self.request).body_bytes;
        if self.declared_bytes > Some(limit_bytes) { Err(Problem::too_large(limit_bytes)) } else { Ok(limit_bytes) }
    }

    /// The whole body. It counts against the service's [`BodyLimiter`](super::BodyLimiter) until its request is
    /// answered.
    pub async fn bytes(self) -> Result<Bytes, Problem> {
        let limit_bytes = self.limit_bytes()?;
        let request = self.request.clone();
        let limiter = &state_of(&request).bodies;
        let lane = limiter.lane(limit_bytes);
        let _room = limiter.room(lane, self.declared_bytes.unwrap_or(limit_bytes)).await?;
        let mut bytes = BytesMut::with_capacity(self.declared_bytes.unwrap_or(0) as usize);
        let gather = async |part: Bytes| {
            bytes.extend_from_slice(&part);
            Ok(())
        };
        self.each(gather).await?;
        if let Some(turn) = lane.turn(bytes.len() as u64).await {
            request.extensions_mut().insert(turn);
        }
        Ok(bytes.freeze())
    }

    /// Puts the whole body on disk.
    pub async fn spool(self, mut upload: Upload) -> Result<Upload, Problem> {
        self.each(async |part| Ok(upload.add(&part)?)).await.map(|()| upload)
    }

    /// JSON, whatever the `Content-Type`, since `curl -d` sends the wrong one.
    pub async fn json<T: ToSchema + DeserializeOwned + Send + 'static>(self) -> Result<T, Problem> {
        self.json_with(|_| ()).await.map(|(read, ())| read)
    }

    /// With something else that is made of the document. A long one is read on another thread.
    pub async fn json_with<T: ToSchema + DeserializeOwned + Send + 'static, U: Send + 'static>(
        self,
        also: impl FnOnce(&Value) -> U + Send + 'static,
    ) -> Result<(T, U), Problem> {
        let bytes = self.bytes().await?;
        if bytes.is_empty() {
            return Err(Rejection::malformed("invalid_json", "there is no body; send a JSON object").into());
        }
        let is_long = bytes.len() > LONG_BYTES;
        let read = move || {
            let document = parse_document(&decode_text(&bytes), Syntax::Json)?;
            Verdict::Ok((schema_of::<T>().read(&document)?, also(&document)))
        };
        if is_long { blocking(read).await } else { Ok(read()?) }
    }
}
