//! Reading the record: a page of entries, one entry, the whole export, or each entry as it comes.

use actix_web::http::header::ContentType;

use crate::app::{PART_BYTES, STRIDE};
use crate::rest::prelude::*;
use crate::web::{EntryFilter, EntryQuery, export_file, follow, not_modified, page_size};

/// A page ends early, with a `next`, once it holds this much or has looked at this many entries.
pub const MAX_PAGE_BYTES: usize = 4 << 20;
const MAX_SCANNED: u64 = 100_000;
const USUAL_ENTRY_BYTES: usize = 2048;

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes what `PageText` writes")]
pub struct EntryPage {
    entries: Vec<Entry>,
    /// The `after` for the next page, or `null` at the end.
    #[schema(required)]
    next: Option<u64>,
}

/// The JSON of an [`EntryPage`], put together from the stored text.
struct PageText {
    json: Vec<u8>,
}

impl PageText {
    fn new(limit: usize) -> PageText {
        let mut json = Vec::with_capacity(limit * USUAL_ENTRY_BYTES);
        json.extend_from_slice(br#"{"entries":["#);
        PageText { json }
    }

    fn finish(mut self, next: Option<u64>) -> Vec<u8> {
        self.json.pop_if(|last| *last == b',');
        self.json.extend(format!(r#"],"next":{}}}"#, json!(next)).bytes());
        self.json
    }
}

impl Access {
    /// `matches` says whether an entry passes the part of the filter that needs reading.
    fn filtered_page(
        &self,
        filter: &EntryFilter,
        limit: usize,
        matches: &mut dyn FnMut(u64) -> Verdict<bool>,
    ) -> Verdict<Vec<u8>> {
        let (mut page, mut unread) = (PageText::new(limit), filter.order.rest(filter.after, self.campaign.seq()));
        let (mut count, mut scanned, mut last) = (0, 0, None);
        while !unread.is_empty() && scanned < MAX_SCANNED && count < limit as u64 && page.json.len() < MAX_PAGE_BYTES {
            let seq = *filter.order.take(&mut unread, 1).start();
            (scanned, last) = (scanned + 1, Some(seq));
            if filter.admits(&self.campaign, seq) && matches(seq)? {
                count += self.append(seq..=seq, b',', MAX_PAGE_BYTES, &mut page.json)?;
            }
        }
        Ok(page.finish(last.filter(|_| !unread.is_empty())))
    }

    /// Fills a page with no filter from the entry after `seen`, until it has `most` bytes. Returns the last that it has.
    fn fill(&self, page: &mut PageText, seen: u64, last: u64, most: usize) -> Verdict<u64> {
        Ok(seen + self.append(seen + 1..=last, b',', most, &mut page.json)?)
    }

    async fn whole_page(self, after: Option<u64>, limit: usize) -> Result<Vec<u8>, Problem> {
        let head = self.campaign.seq();
        let (mut page, mut seen) = (PageText::new(limit), after.unwrap_or(0).min(head));
        let last = head.min(seen + limit as u64);
        // The usual page is too little work to hand to another thread.
        seen = self.fill(&mut page, seen, last.min(seen + STRIDE), PART_BYTES)?;
        if seen < last && page.json.len() < MAX_PAGE_BYTES {
            (seen, page) =
                blocking(move || self.fill(&mut page, seen, last, MAX_PAGE_BYTES).map(|seen| (seen, page))).await?;
        }
        Ok(page.finish((seen < head).then_some(seen)))
    }
}

/// List entries, oldest first unless `order` says otherwise.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/entries", tag = "record", params(EntryQuery),
    responses((status = OK, description = "One page", body = EntryPage)))]
pub async fn list_entries(
    app: Data<App>,
    request: HttpRequest,
    access: Access,
    Params(query): Params<EntryQuery>,
) -> Response {
    let (filter, tag) = (query.checked(&access.campaign)?, access.etag(&request));
    let limit = page_size(filter.limit)?;
    if let Some(response) = not_modified(&request, &tag) {
        return Ok(response);
    }
    let json = if filter.wants_all() {
        access.whole_page(filter.after, limit).await?
    } else {
        blocking(move || {
            let page = |matches: &mut dyn FnMut(u64) -> Verdict<bool>| access.filtered_page(&filter, limit, matches);
            match filter.digest() {
                Some(digest) => {
                    app.projections.search(&access, digest, |it| filter.matches(&access.campaign, it), page)
                }
                None => page(&mut |_| Ok(true)),
            }
        })
        .await?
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
