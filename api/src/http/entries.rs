//! Reading the record: a page of entries, one entry, or the whole export.

use actix_web::http::header::ContentDisposition;
use actix_web::web::{Bytes, Data, Json, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use futures_util::{StreamExt, stream};
use ledger_domain::Verdict;
use ledger_domain::record::{Entry, ExportHeader};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use super::access::Access;
use super::filter::{EntryFilter, EntryQuery};
use super::input::{NoParams, Params, page_size};
use super::{Problem, blocking};
use crate::service::Service;

/// A page ends early, with a `next`, once it holds this much or has looked at this many entries.
pub const MAX_PAGE_BYTES: usize = 16 << 20;
const MAX_SCANNED: u64 = 100_000;
/// How many entries are read from the store at a time.
pub const STRIDE: u64 = 128;

pub fn routes(config: &mut ServiceConfig) {
    config.service(list_entries).service(get_entry).service(export);
}

#[derive(Serialize, ToSchema)]
struct EntryPage {
    entries: Vec<Entry>,
    /// The `after` for the next page, or `null` at the end.
    #[schema(required)]
    next: Option<u64>,
}

impl Access {
    /// The entries from `first` on, a stride at most, as the reader may see them.
    pub fn stride_from(&self, first: u64) -> Verdict<Vec<Entry>> {
        self.shown(first, STRIDE)
    }

    fn shown(&self, first: u64, count: u64) -> Verdict<Vec<Entry>> {
        let entries = self.folio.history().entries(first..=self.campaign.seq().min(first + count - 1))?;
        Ok(entries.into_iter().map(|entry| self.campaign.show(entry, &self.reader)).collect())
    }

    fn page(&self, query: &EntryFilter) -> Verdict<EntryPage> {
        let (limit, head) = (page_size(query.limit)?, self.campaign.seq());
        let start = query.after.unwrap_or(0).min(head);
        let (mut entries, mut bytes, mut seen) = (Vec::new(), 0, start);
        'reading: while seen < head && seen - start < MAX_SCANNED {
            for entry in self.shown(seen + 1, if seen == start { STRIDE.min(limit as u64) } else { STRIDE })? {
                seen = entry.seq;
                if query.wants(&entry) {
                    bytes += entry.items().map(|item| item.text().len()).sum::<usize>();
                    entries.push(entry);
                }
                if entries.len() == limit || bytes > MAX_PAGE_BYTES {
                    break 'reading;
                }
            }
        }
        Ok(EntryPage { entries, next: (seen < head).then_some(seen) })
    }
}

/// List entries, oldest first.
#[utoipa::path(tag = "record", params(EntryQuery), responses((status = OK, description = "One page", body = EntryPage)))]
#[get("/v1/campaigns/{campaign}/entries")]
async fn list_entries(access: Access, Params(query): Params<EntryQuery>) -> Result<Json<EntryPage>, Problem> {
    let query = query.checked()?;
    blocking(move || access.page(&query)).await.map(Json)
}

/// Read one entry.
#[utoipa::path(tag = "record", responses((status = OK, description = "The entry", body = Entry)))]
#[get("/v1/campaigns/{campaign}/entries/{seq}")]
async fn get_entry(access: Access, path: Path<(String, u64)>, _: Params<NoParams>) -> Result<Json<Entry>, Problem> {
    access.campaign.check_seq(path.1)?;
    Ok(Json(access.campaign.show(access.folio.history().entry(path.1)?, &access.reader)))
}

/// Export the record.
///
/// JSON Lines: a header with the receipt for the last entry, then every entry as you may see it. `campaign-ledger
/// verify` checks it offline, and another host can import a moderator's.
#[utoipa::path(tag = "record", responses(
    (status = OK, description = "An `ExportHeader`, then one `Entry` a line", content_type = "application/x-ndjson", body = String),
))]
#[get("/v1/campaigns/{campaign}/export")]
async fn export(service: Data<Service>, request: HttpRequest, access: Access, _: Params<NoParams>) -> HttpResponse {
    exported(&service, &request, access)
}

pub fn exported(service: &Service, request: &HttpRequest, access: Access) -> HttpResponse {
    let (id, head) = (access.campaign.setup().id.clone(), access.campaign.seq());
    let header: ExportHeader = service.ledger.signer().export_header(&id, head, access.campaign.hash());
    let tag = access.etag(request);
    let entries = stream::iter((1..=head).step_by(STRIDE as usize)).then(move |first| {
        let access = access.clone();
        blocking(move || access.stride_from(first).map(|entries| lines(&entries)))
    });
    HttpResponse::Ok()
        .content_type("application/x-ndjson")
        .insert_header(ContentDisposition::attachment(format!("{id}.jsonl")))
        .insert_header(tag)
        .streaming(stream::iter([Ok(lines(&[header]))]).chain(entries))
}

fn lines(values: &[impl Serialize]) -> Bytes {
    let mut text = Vec::new();
    for value in values {
        serde_json::to_writer(&mut text, value).expect("entries are plain JSON");
        text.push(b'\n');
    }
    text.into()
}
