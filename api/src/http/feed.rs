//! The admin's feed: the entries of every campaign, under one cursor.

use std::sync::Arc;

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, get};
use futures_util::{TryStreamExt, stream};
use ledger_domain::record::{Entry, Reader};
use ledger_domain::{Grounds, Rejection, Verdict};
use ledger_store::{Caller, Error, Folio, Ledger};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

use super::access::Admin;
use super::entries::{MAX_PAGE_BYTES, STRIDE};
use super::input::{Params, page_size};
use super::stream::{events, last_event_id, respond};
use super::{Problem, blocking};
use crate::service::Service;

pub fn routes(config: &mut ServiceConfig) {
    config.service(get_feed).service(stream_feed);
}

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct FeedQuery {
    /// Start after this cursor. Left out, from the beginning.
    after: Option<u64>,
    /// At most this many entries. A page has 100 unless this is given, and never over 1,000.
    limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
struct FeedPage {
    /// In the order in which they were committed. Each names its `campaign`.
    entries: Vec<Entry>,
    /// The `after` for the next page, or `null` at the end.
    #[schema(required)]
    next: Option<u64>,
    /// The `after` with which to read on, also at the end, once there is more.
    cursor: u64,
}

/// Read the entries of all campaigns. Admin only.
#[utoipa::path(tag = "dashboards", params(FeedQuery), responses((status = OK, description = "One page", body = FeedPage)))]
#[get("/v1/feed")]
async fn get_feed(
    service: Data<Service>,
    _: Admin,
    Params(query): Params<FeedQuery>,
) -> Result<Json<FeedPage>, Problem> {
    let after = check_cursor(&service.ledger, query.after)?;
    let (entries, cursor) = read(&service.ledger, after, page_size(query.limit)? as u64).await?;
    let entries = entries.into_iter().map(|(_, entry)| entry).collect();
    Ok(Json(FeedPage { entries, next: (cursor < *service.ledger.feed_end().borrow()).then_some(cursor), cursor }))
}

/// Follow all campaigns live. Admin only.
///
/// Server-sent events, one for each entry, whose `id` is the feed's cursor.
#[utoipa::path(
    tag = "dashboards",
    params(FeedQuery, ("Last-Event-ID" = Option<u64>, Header, description = "The last cursor received")),
    responses((status = OK, description = "The stream", content_type = "text/event-stream", body = String)),
)]
#[get("/v1/feed/stream")]
async fn stream_feed(
    service: Data<Service>,
    request: HttpRequest,
    _: Admin,
    Params(query): Params<FeedQuery>,
) -> Result<HttpResponse, Problem> {
    let start = check_cursor(&service.ledger, last_event_id(&request)?.or(query.after))?;
    let most = query.limit.map_or(u64::MAX, u64::from);
    let all = stream::try_unfold((service.ledger.clone(), start, most), |(ledger, seen, left)| async move {
        if left == 0 || ledger.feed_end().wait_for(|end| *end > seen).await.is_err() {
            return Ok(None);
        }
        let (entries, reached) = read(&ledger, seen, STRIDE.min(left)).await?;
        let text = events(entries.iter().map(|(cursor, entry)| (*cursor, entry)));
        Ok(Some((text, (ledger, reached, left - entries.len() as u64))))
    });
    let all = all.try_filter(|text| std::future::ready(!text.is_empty()));
    respond(&service, &request, Some(&Caller::Admin), all)
}

fn check_cursor(ledger: &Ledger, cursor: Option<u64>) -> Verdict<u64> {
    match (cursor.unwrap_or(0), *ledger.feed_end().borrow()) {
        (cursor, end) if cursor <= end => Ok(cursor),
        (_, end) => {
            let detail =
                format!("this feed ends at {end}; a cursor from another service or a later backup does not fit");
            Err(Rejection::missing("unknown_cursor", detail).at("after"))
        }
    }
}

/// Up to `limit` entries with their cursors, and the cursor with which to read on. They stop early if they are large, and
/// in front of one that cannot be read.
async fn read(ledger: &Ledger, after: u64, limit: u64) -> Result<(Vec<(u64, Entry)>, u64), Problem> {
    let (its_ledger, mut loaded) = (ledger.clone(), Vec::new());
    let (runs, reached) = blocking(move || its_ledger.feed(after, limit)).await?;
    for run in runs {
        match ledger.campaign(&run.campaign).await {
            Err(Error::Rejected(erased)) if erased.grounds == Grounds::Missing => {}
            folio => loaded.push((folio, run)),
        }
    }
    blocking(move || {
        let (mut entries, mut bytes) = (Vec::new(), 0);
        for (folio, run) in loaded {
            for (cursor, seq) in (run.position..).zip(run.seqs) {
                let show = |folio: Arc<Folio>| Ok(folio.head().show(folio.history().entry(seq)?, &Reader::Moderator));
                let entry: Entry = match folio.clone().and_then(show) {
                    Ok(entry) => entry,
                    Err(_) if !entries.is_empty() => return Ok((entries, cursor - 1)),
                    Err(Error::Rejected(damage)) => {
                        return Err(damage
                            .introduced(&format!("to go on without this entry, read after {cursor}"))
                            .into());
                    }
                    Err(error) => return Err(error),
                };
                bytes += entry.bytes();
                entries.push((cursor, entry));
                if bytes > MAX_PAGE_BYTES {
                    return Ok((entries, cursor));
                }
            }
        }
        Ok((entries, reached))
    })
    .await
}
