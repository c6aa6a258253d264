//! Server-sent events.
//!
//! A stream keeps only its place in the record, and reads on from the store when its reader has taken what came
//! before. So it has no gap or repeat, holds no queue, and is never waited for by a writer.

use std::time::Duration;

use actix_web::http::{StatusCode, header};
use actix_web::web::Bytes;
use actix_web::{HttpRequest, HttpResponse};
use futures_util::{Stream, StreamExt, stream};
use ledger_engine::campaign::RecordEventKind;
use ledger_store::Caller;
use tokio::sync::watch;

use super::{EntryFilter, EntryQuery, Problem, StreamSlot, blocking, peer, state_of};
use crate::app::{Access, App, Order};
use crate::erasure::is_kept;
use crate::prelude::*;

/// A comment after this much silence keeps proxies from hanging up, and finds out readers who have gone.
const HEARTBEAT: Duration = Duration::from_secs(15);
/// A stream reads ahead until it has this much to send, or has looked at so many entries. So a reader who stalls
/// costs this, and one entry more.
const MAX_AHEAD_BYTES: usize = 32 << 10;
const MAX_AHEAD_ENTRIES: u64 = 128;

/// Streams a campaign to a reader, however that reader was authenticated.
pub fn follow(app: &App, request: &HttpRequest, access: Access, query: EntryQuery) -> Result<HttpResponse, Problem> {
    let filter = query.checked(&access.campaign)?;
    refuse_backwards(filter.order)?;
    let seen = last_event_id(request)?.or(filter.after).unwrap_or(0);
    access.campaign.check_seq(seen.max(1))?;
    let (caller, heads) = (access.caller.clone(), access.handle.subscribe());
    let follower = Follower { ledger: app.ledger.clone(), heads, access, seen, left: filter.most(), filter };
    let events = stream::try_unfold(follower, Follower::next_events);
    event_stream(request, caller.as_ref(), events)
}

pub fn refuse_backwards(order: Order) -> Verdict {
    let refusal = || Rejection::malformed("invalid_parameter", "a stream goes forward; leave out `order`").at("order");
    (order == Order::Asc).then_some(()).ok_or_else(refusal)
}

struct Follower {
    ledger: Ledger,
    heads: watch::Receiver<Arc<Campaign>>,
    access: Access,
    filter: EntryFilter,
    /// The last entry that has been sent or passed over.
    seen: u64,
    /// How many more may be sent.
    left: usize,
}

impl Follower {
    /// Waits for entries that the reader wants. `None` ends the stream.
    async fn next_events(mut self) -> Result<Option<(Bytes, Follower)>, Problem> {
        loop {
            // The head is taken before the token is checked, so nothing that came after a revocation is sent.
            self.access.campaign = self.heads.borrow_and_update().clone();
            let is_current = self.access.caller.as_ref().is_none_or(|caller| self.ledger.is_current(caller));
            if self.left == 0 || !is_current || !is_kept(&self.ledger, &self.access.handle).await {
                return Ok(None);
            }
            if self.seen >= self.access.campaign.seq() {
                self.heads.changed().await.expect("the handle that sends is held here");
                continue;
            }
            let ahead;
            (ahead, self) = blocking(move || self.read_ahead().map(|ahead| (ahead, self))).await?;
            if !ahead.is_empty() {
                return Ok(Some((ahead.into(), self)));
            }
        }
    }

    fn read_ahead(&mut self) -> Verdict<Vec<u8>> {
        let Access { handle, campaign, reader, .. } = &self.access;
        let (mut ahead, last) = (Vec::new(), campaign.seq().min(self.seen + MAX_AHEAD_ENTRIES));
        while self.seen < last && self.left > 0 && ahead.len() < MAX_AHEAD_BYTES {
            self.seen += 1;
            let entry = show(campaign, handle.history().entry(self.seen)?, reader);
            // An entry is sent once, so only the ruling can tell its reader that it has become void.
            if self.filter.wants(campaign, &entry) || entry.has_event(RecordEventKind::Ruled) {
                ahead.extend_from_slice(&events([(entry.seq, &entry)].into_iter()));
                self.left -= 1;
            }
        }
        Ok(ahead)
    }
}

/// One event for each entry, with its id. JSON has no raw line break, so an entry cannot forge a field.
pub fn events<'a>(entries: impl Iterator<Item = (u64, &'a Entry)>) -> Bytes {
    let json = |entry| serde_json::to_string(entry).expect("entries are plain JSON");
    entries.map(|(id, entry)| format!("id: {id}\ndata: {}\n\n", json(entry))).collect::<String>().into()
}

pub fn last_event_id(request: &HttpRequest) -> Verdict<Option<u64>> {
    let sent = request.headers().get("last-event-id").filter(|value| !value.is_empty());
    let detail = "`Last-Event-ID` is the `id` of the last event that you received, which is a whole number";
    sent.map(|value| value.to_str().ok().and_then(|text| text.trim().parse().ok()))
        .map(|id| id.ok_or_else(|| Rejection::malformed("invalid_header", detail)))
        .transpose()
}

/// Gives the events a place among the open streams and a heartbeat, and ends them when the service stops.
///
/// No blank line follows a comment. By the standard, one that comes before a connection's first `id` empties the
/// reader's last event id, and its next connection would start from the beginning.
pub fn event_stream(
    request: &HttpRequest,
    caller: Option<&Caller>,
    events: impl Stream<Item = Result<Bytes, Problem>> + 'static,
) -> Result<HttpResponse, Problem> {
    let holder = match caller {
        Some(Caller::Admin) => "admin".into(),
        Some(Caller::Member(grant)) => grant.id.clone(),
        Some(Caller::ReadOnly(grant)) => grant.id.clone(),
        None => peer(request),
    };
    let streams = state_of(request).streams.clone();
    let permit = streams.admit(holder).ok_or_else(|| {
        let detail = "too many streams are open; close one, poll `/entries`, or have the host raise `--max-streams`";
        Problem::new(StatusCode::TOO_MANY_REQUESTS, "too_many_streams", detail).with_header(header::RETRY_AFTER, "30")
    })?;
    // The connection closes after a stream, so it has only one. `HEAD` never opens it.
    let StreamSlot(slot) = request.conn_data::<StreamSlot>().expect("every connection has a slot").clone();
    let open = stream::once(async move {
        _ = slot.set(permit);
        Ok(Bytes::from_static(b": open\n"))
    });
    let live = stream::unfold((Box::pin(events), streams), async |(mut events, streams)| {
        let next = tokio::select! {
            biased;
            () = streams.stopping() => None,
            next = events.next() => next,
            () = tokio::time::sleep(HEARTBEAT) => Some(Ok(Bytes::from_static(b":\n"))),
        };
        next.map(|next| (next, (events, streams)))
    });
    Ok(HttpResponse::Ok()
        .content_type("text/event-stream")
        .insert_header((header::CACHE_CONTROL, "no-store"))
        // nginx would otherwise hold events back.
        .insert_header(("X-Accel-Buffering", "no"))
        .force_close()
        .streaming(open.chain(live)))
}
