//! The files that both REST and the console give out: a campaign's export, archive, set-up and chronicle, and a
//! backup of the whole service.

use std::fs::File;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};

use actix_web::http::header::{self, ContentDisposition, ContentType, DispositionType};
use actix_web::web::{Bytes, Data};
use actix_web::{HttpRequest, HttpResponse};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use ledger_engine::record::ExportHeader;
use ledger_store::Backup;

use super::{Problem, blocking, not_modified};
use crate::app::{Access, Admin, App, PART_BYTES, to_json};
use crate::prelude::*;

/// For an answer that runs no script and fetches nothing.
pub const INERT: (header::HeaderName, &str) =
    (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; img-src data:");

/// It names its reader, so that a file with every secret is not sent to a player by a slip.
fn export_name(access: &Access, extension: &str) -> String {
    let reader = match &access.reader {
        Reader::Moderator => Actor::Moderator.as_str(),
        Reader::Seat(seat) => seat,
        Reader::Observer => "observer",
    };
    format!("{}-{reader}.{extension}", access.id())
}

pub fn export_file(app: &App, request: &HttpRequest, access: Access) -> HttpResponse {
    let (id, head) = (access.campaign.setup().id.clone(), access.campaign.seq());
    let header: ExportHeader = app.ledger.signer().export_header(&id, head, access.campaign.hash());
    let (tag, header) = (access.etag(request), [to_json(&header), b"\n".into()].concat());
    let name = export_name(&access, "jsonl");
    let entries = stream::try_unfold(0, move |sent| {
        let access = access.clone();
        blocking(move || {
            let mut part = Vec::new();
            let count = access.append(sent + 1..=head, b'\n', PART_BYTES, &mut part)?;
            Verdict::Ok((count > 0).then(|| (Bytes::from(part), sent + count)))
        })
    });
    HttpResponse::Ok()
        .content_type("application/x-ndjson")
        .insert_header(ContentDisposition::attachment(name))
        .insert_header(tag)
        .streaming(stream::iter([Ok(header.into())]).chain(entries))
}

/// A browser shows it, and saves it under a name that tells whose copy it is.
pub async fn chronicle_file(
    app: Data<App>,
    request: &HttpRequest,
    access: Access,
    (from, to): (Option<u64>, Option<u64>),
) -> Result<HttpResponse, Problem> {
    let tag = access.etag(request);
    if let Some(response) = not_modified(request, &tag) {
        return Ok(response);
    }
    let name = ContentDisposition::attachment(export_name(&access, "html"));
    Ok(HttpResponse::Ok()
        .content_type(ContentType::html())
        .insert_header(ContentDisposition { disposition: DispositionType::Inline, ..name })
        .insert_header(INERT)
        .insert_header(tag)
        .body(blocking(move || app.chronicle(&access, from, to)).await?))
}

pub async fn archive_file(app: Data<App>, access: Access) -> Result<HttpResponse, Problem> {
    let name = export_name(&access, "zip");
    Ok(zip_file(name, blocking(move || app.archive_file(&access)).await?))
}

pub async fn set_up_file(app: Data<App>, access: Access) -> Result<HttpResponse, Problem> {
    let name = format!("{}-set-up.zip", access.id());
    Ok(zip_file(name, blocking(move || app.set_up_file(&access)).await?))
}

fn zip_file(name: String, file: File) -> HttpResponse {
    let parts = stream::try_unfold(file, |file| {
        blocking(move || {
            let mut part = Vec::new();
            (&file).take(PART_BYTES as u64).read_to_end(&mut part)?;
            Ok::<_, Error>((!part.is_empty()).then(|| (Bytes::from(part), file)))
        })
    });
    HttpResponse::Ok()
        .content_type("application/zip")
        .insert_header(ContentDisposition::attachment(name))
        .insert_header((header::CACHE_CONTROL, "no-store"))
        .streaming(parts)
}

pub async fn backup_file(app: &App, _: &Admin) -> Result<HttpResponse, Problem> {
    let ledger = app.ledger.clone();
    let backup = blocking(move || ledger.backup()).await?;
    // An answer that is dropped unread, as HEAD's is, must let the next backup begin at once.
    let parts = stream::once(async { on_one_thread(backup) }).try_flatten().map_err(Problem::from);
    Ok(HttpResponse::Ok()
        .content_type("application/octet-stream")
        .insert_header(ContentDisposition::attachment("campaign-ledger.backup"))
        .insert_header((header::CACHE_CONTROL, "no-store"))
        .streaming(parts))
}

/// Passed among the pool's threads, a backup would leave a share of the store's pages in the heap of each.
fn on_one_thread(backup: Backup) -> Result<impl Stream<Item = Result<Bytes, Error>>, Error> {
    let (sender, mut receiver) = tokio::sync::mpsc::channel(1);
    let send_all = move || {
        let send = |part: Result<Vec<u8>, Error>| sender.blocking_send(part.map(Bytes::from)).ok();
        catch_unwind(AssertUnwindSafe(|| backup.into_iter().try_for_each(send)))
            .unwrap_or_else(|_| send(Err(Error::Panicked)))
    };
    std::thread::Builder::new().name("backup".into()).spawn(send_all)?;
    Ok(stream::poll_fn(move |context| receiver.poll_recv(context)))
}
