//! The backup of the whole service.

use actix_web::http::header::{self, ContentDisposition};
use actix_web::web::{Bytes, Data};
use actix_web::{HttpResponse, get};
use futures_util::stream;
use ledger_store::Error;
use utoipa_actix_web::service_config::ServiceConfig;

use super::access::Admin;
use super::input::{NoParams, Params};
use super::{Problem, blocking};
use crate::service::Service;

pub fn routes(config: &mut ServiceConfig) {
    config.service(get_backup);
}

/// Download a backup of the whole service. Admin only.
///
/// It shows one moment, and play goes on meanwhile. It holds every secret, the signing key and the seeds, so keep it
/// private. `campaign-ledger backup` saves and checks one, and `restore` makes a data folder from it.
#[utoipa::path(tag = "service", responses(
    (status = OK, description = "The backup", content_type = "application/octet-stream", body = String),
    (status = CONFLICT, description = "Another backup is being taken", content_type = "application/problem+json", body = super::problem::Document),
))]
#[get("/v1/backup")]
async fn get_backup(service: Data<Service>, _: Admin, _: Params<NoParams>) -> Result<HttpResponse, Problem> {
    download(&service).await
}

pub async fn download(service: &Service) -> Result<HttpResponse, Problem> {
    let ledger = service.ledger.clone();
    let backup = blocking(move || ledger.backup()).await?;
    let parts = stream::try_unfold(backup, |mut backup| {
        blocking(move || Ok::<_, Error>(backup.next().transpose()?.map(|part| (Bytes::from(part), backup))))
    });
    Ok(HttpResponse::Ok()
        .content_type("application/octet-stream")
        .insert_header(ContentDisposition::attachment("campaign-ledger.backup"))
        .insert_header((header::CACHE_CONTROL, "no-store"))
        .streaming(parts))
}
