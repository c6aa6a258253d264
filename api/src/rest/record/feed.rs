//! The admin's feed: the entries of every campaign, under one cursor.

use std::collections::HashMap;

use actix_web::web::Bytes;
use futures_util::{TryStreamExt, stream};
use ledger_engine::Grounds;
use ledger_store::Caller;

use super::entries::MAX_PAGE_BYTES;
use crate::app::STRIDE;
use crate::rest::prelude::*;
use crate::web::{event_stream, events, last_event_id, page_size};

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct FeedQuery {
    /// Start after this cursor. Left out, from the beginning.
    after: Option<u64>,
    /// At most this many entries. A page has 100 unless this is given, and never over 1,000.
    limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct FeedPage {
    /// In the order in which they were committed. Each names its `campaign`.
    entries: Vec<Entry>,
    /// The `after` for the next page, or `null` at the end.
    #[schema(required)]
    next: Option<u64>,
    /// The `after` with which to read on, also at the end, once there is more.
    cursor: u64,
    /// Entries up to `cursor` that are not here, because their campaign is damaged. Left out if there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<Skipped>,
}

/// Entries of a damaged campaign, from `first` to `last`.
#[derive(Serialize, ToSchema)]
#[schema(as = FeedSkipped)]
pub struct Skipped {
    campaign: Id,
    first: u64,
    last: u64,
    reason: String,
}

#[derive(Default)]
pub struct Read {
    /// Each with its cursor.
    entries: Vec<(u64, Entry)>,
    skipped: Vec<Skipped>,
    /// The cursor with which to read on.
    cursor: u64,
}

/// Read the entries of all campaigns. Admin only.
#[utoipa::path(get, path = "/v1/feed", tag = "dashboards", params(FeedQuery),
    responses((status = OK, description = "One page", body = FeedPage)))]
pub async fn get_feed(app: Data<App>, _: Admin, Params(query): Params<FeedQuery>) -> Result<Json<FeedPage>, Problem> {
    let after = check_cursor(&app.ledger, query.after)?;
    let Read { entries, skipped, cursor } = read(&app.ledger, after, page_size(query.limit)? as u64).await?;
    let entries = entries.into_iter().map(|(_, entry)| entry).collect();
    Ok(Json(FeedPage { entries, next: (cursor < *app.ledger.feed_end().borrow()).then_some(cursor), cursor, skipped }))
}

/// Follow all campaigns live. Admin only.
///
/// Server-sent events, one for each entry, whose `id` is the feed's cursor. A comment names the entries of a damaged
/// campaign that are skipped.
#[utoipa::path(get, path = "/v1/feed/stream", tag = "dashboards",
    params(FeedQuery, ("Last-Event-ID" = Option<u64>, Header, description = "The last cursor received")),
    responses((status = OK, description = "The stream", content_type = "text/event-stream", body = String)))]
pub async fn stream_feed(app: Data<App>, request: HttpRequest, _: Admin, Params(query): Params<FeedQuery>) -> Response {
    let start = check_cursor(&app.ledger, last_event_id(&request)?.or(query.after))?;
    let most = query.limit.map_or(u64::MAX, u64::from);
    let all = stream::try_unfold((app.ledger.clone(), start, most), |(ledger, seen, left)| async move {
        if left == 0 || ledger.feed_end().wait_for(|end| *end > seen).await.is_err() {
            return Ok(None);
        }
        let Read { entries, skipped, cursor } = read(&ledger, seen, STRIDE.min(left)).await?;
        let comment = |Skipped { campaign, first, last, .. }| format!(": skipped {campaign} {first} to {last}\n");
        let mut text = skipped.into_iter().map(comment).collect::<String>().into_bytes();
        text.extend(events(entries.iter().map(|(cursor, entry)| (*cursor, entry))));
        Ok(Some((Bytes::from(text), (ledger, cursor, left - entries.len() as u64))))
    });
    let all = all.try_filter(|text| std::future::ready(!text.is_empty()));
    event_stream(&request, Some(&Caller::Admin), all)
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

/// Up to `limit` entries. They stop early if they are large, and in front of one that cannot be read just now.
async fn read(ledger: &Ledger, after: u64, limit: u64) -> Result<Read, Problem> {
    let (its_ledger, mut handles) = (ledger.clone(), HashMap::new());
    let (runs, reached) = blocking(move || its_ledger.feed(after, limit)).await?;
    for run in &runs {
        if !handles.contains_key(&run.campaign) {
            handles.insert(run.campaign.clone(), ledger.campaign(&run.campaign).await);
        }
    }
    blocking(move || {
        let (mut read, mut bytes) = (Read::default(), 0);
        for run in runs {
            for (cursor, seq) in (run.position..).zip(run.seqs) {
                let show = |handle: Arc<CampaignHandle>| {
                    let campaign = handle.head();
                    Ok(show(&campaign, handle.history().entry(seq)?, &campaign.allowed(Reader::Moderator)))
                };
                match handles[&run.campaign].clone().and_then(show) {
                    Ok(entry) => {
                        bytes += entry.bytes();
                        read.entries.push((cursor, entry));
                    }
                    Err(Error::Rejected(erased)) if erased.grounds == Grounds::Missing => {}
                    Err(Error::Rejected(damage)) => read.skip(run.campaign.clone(), seq, &damage),
                    Err(_) if !read.entries.is_empty() => return Ok(Read { cursor: cursor - 1, ..read }),
                    Err(error) => return Err(error),
                }
                if bytes > MAX_PAGE_BYTES {
                    return Ok(Read { cursor, ..read });
                }
            }
        }
        Ok(Read { cursor: reached, ..read })
    })
    .await
}

impl Read {
    fn skip(&mut self, campaign: Id, seq: u64, damage: &Rejection) {
        match self.skipped.iter_mut().rfind(|run| run.campaign == campaign && run.last + 1 == seq) {
            Some(run) => run.last = seq,
            None => self.skipped.push(Skipped { campaign, first: seq, last: seq, reason: damage.to_string() }),
        }
    }
}
