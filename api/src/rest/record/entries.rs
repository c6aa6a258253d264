//! Reading the record: a page of entries, one entry, the whole export, or each entry as it comes.

use actix_web::http::header::ContentType;

use crate::app::{PART_BYTES, STRIDE};
use crate::rest::prelude::*;
use crate::web::{EntryFilter, EntryQuery, export_file, follow, page_size};

/// A page ends early, with a `next`, once it holds this much or has looked at this many entries.
pub const MAX_PAGE_BYTES: usize = 4 << 20;
const MAX_SCANNED: u64 = 100_000;
const USUAL_ENTRY_BYTES: usize = 640;

#[derive(Serialize, ToSchema)]
pub struct EntryPage {
    entries: Vec<Entry>,
    /// The `after` for the next page, or `null` at the end.
    #[schema(required)]
    next: Option<u64>,
}

impl Access {
    fn page(&self, query: &EntryFilter) -> Verdict<EntryPage> {
        let (limit, Access { campaign, reader, .. }) = (page_size(query.limit)?, self);
        let mut unread = query.order.rest(query.after, campaign.seq());
        let (mut entries, mut bytes, mut scanned, mut last) = (Vec::new(), 0, 0, None);
        while !unread.is_empty() && scanned < MAX_SCANNED {
            let count = if scanned == 0 { STRIDE.min(limit as u64) } else { STRIDE };
            let mut part = self.read_on(&mut unread, query.order, count)?.into_iter();
            while let Some(entry) = part.next() {
                (scanned, last) = (scanned + 1, Some(entry.seq));
                if query.wants(campaign, &entry) {
                    bytes += entry.bytes();
                    entries.push(show(campaign, entry, reader));
                }
                if entries.len() == limit || bytes > MAX_PAGE_BYTES {
                    return Ok(EntryPage { entries, next: last.filter(|_| part.len() > 0 || !unread.is_empty()) });
                }
            }
        }
        Ok(EntryPage { entries, next: last.filter(|_| !unread.is_empty()) })
    }

    /// The JSON of a [`page`](Self::page) with no filter, put together from the stored text.
    fn whole_page(&self, after: Option<u64>, limit: usize, most_bytes: usize) -> Verdict<Vec<u8>> {
        let head = self.campaign.seq();
        let (start, mut json) = (after.unwrap_or(0).min(head), Vec::with_capacity(limit * USUAL_ENTRY_BYTES));
        json.extend_from_slice(br#"{"entries":["#);
        let seen = start + self.append(start + 1..=head.min(start + limit as u64), b',', most_bytes, &mut json)?;
        json.pop_if(|last| *last == b',');
        json.extend(format!(r#"],"next":{}}}"#, json!((seen < head).then_some(seen))).bytes());
        Ok(json)
    }
}

/// List entries, oldest first unless `order` says otherwise.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/entries", tag = "record", params(EntryQuery),
    responses((status = OK, description = "One page", body = EntryPage)))]
pub async fn list_entries(request: HttpRequest, access: Access, Params(query): Params<EntryQuery>) -> Response {
    let (query, tag) = (query.checked(&access.campaign)?, access.etag(&request));
    let (limit, is_whole) = (page_size(query.limit)?, query.wants_all());
    // The usual page is too little work to hand to another thread.
    let quick = (is_whole && limit <= STRIDE as usize).then(|| access.whole_page(query.after, limit, PART_BYTES));
    let json = match quick.transpose()?.filter(|json| json.len() < PART_BYTES) {
        Some(json) => json,
        None if is_whole => blocking(move || access.whole_page(query.after, limit, MAX_PAGE_BYTES)).await?,
        None => serde_json::to_vec(&blocking(move || access.page(&query)).await?).expect("entries are plain JSON"),
    };
    Ok(HttpResponse::Ok().content_type(ContentType::json()).insert_header(tag).body(json))
}

/// Read one entry.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/entries/{seq}", tag = "record",
    responses((status = OK, description = "The entry", body = Entry)))]
pub async fn get_entry(access: Access, path: Path<(String, u64)>) -> Result<Json<Entry>, Problem> {
    access.campaign.check_seq(path.1)?;
    Ok(Json(show(&access.campaign, access.handle.history().entry(path.1)?, &access.reader)))
}

/// Export the record.
///
/// JSON Lines: a header with the receipt for the last entry, then every entry as you may see it. `campaign-ledger
/// verify` checks it offline, and another host can import a moderator's.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/export", tag = "record", operation_id = "export_campaign",
    responses((status = OK, description = "An `ExportHeader`, then one `Entry` a line",
        content_type = "application/x-ndjson", body = String)))]
pub async fn export(app: Data<App>, request: HttpRequest, access: Access) -> HttpResponse {
    export_file(&app, &request, access)
}

/// Follow the record live.
///
/// Server-sent events, one for each entry: `id` is its `seq`, and `data` is the `Entry`. The stream starts after
/// `Last-Event-ID`, or else after `after`, or else with entry 1. It ends when its token is revoked or its campaign
/// erased, or after `limit` entries. A ruling passes every filter. A browser's `EventSource` gives its token as
/// `?access_token=`.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/stream", tag = "dashboards",
    params(EntryQuery, ("Last-Event-ID" = Option<u64>, Header, description = "The last `seq` received")),
    responses((status = OK, description = "The stream", content_type = "text/event-stream", body = String)))]
pub async fn stream_entries(
    app: Data<App>,
    request: HttpRequest,
    access: Access,
    Params(query): Params<EntryQuery>,
) -> Response {
    follow(&app, &request, access, query)
}
