//! A campaign's deadline.

use actix_web::web::{Data, Json};
use actix_web::{delete, get, post, put};
use utoipa_actix_web::service_config::ServiceConfig;

use super::access::Access;
use super::input::{Body, NoParams, Params};
use super::{Problem, blocking};
use crate::deadlines::{Control, Deadline, Extension, Setting, timer_of};
use crate::mail::Book;
use crate::service::Service;

type Answer = Result<Json<Deadline>, Problem>;

pub fn routes(config: &mut ServiceConfig) {
    config.service(get_deadline).service(set_deadline).service(clear_deadline);
    config.service(extend_deadline).service(pause_deadline).service(resume_deadline);
}

/// Read the deadline.
#[utoipa::path(tag = "deadlines", responses((status = OK, description = "The deadline, if there is one", body = Deadline)))]
#[get("/v1/campaigns/{campaign}/deadline")]
async fn get_deadline(service: Data<Service>, access: Access, _: Params<NoParams>) -> Answer {
    blocking(move || Deadline::of(&service.ledger, &access.campaign, access.folio.history(), &access.reader).map(Json))
        .await
}

/// Set the deadline, in place of any other. Moderator only.
///
/// When it has passed, with its grace, the ledger sends `time_out`: sealed rounds open and standing orders act.
#[utoipa::path(tag = "deadlines", request_body = Setting, responses((status = OK, description = "The new deadline", body = Deadline)))]
#[put("/v1/campaigns/{campaign}/deadline")]
async fn set_deadline(service: Data<Service>, access: Access, _: Params<NoParams>, body: Body) -> Answer {
    access.moderator()?;
    control(&service, &access, Control::Set(body.json().await?)).await
}

/// Play on with no deadline. Moderator only.
#[utoipa::path(tag = "deadlines", responses((status = OK, description = "There is no deadline", body = Deadline)))]
#[delete("/v1/campaigns/{campaign}/deadline")]
async fn clear_deadline(service: Data<Service>, access: Access, _: Params<NoParams>) -> Answer {
    control(&service, &access, Control::Clear).await
}

/// Give more time, this once. Moderator only.
#[utoipa::path(tag = "deadlines", request_body = Extension, responses((status = OK, description = "The new deadline", body = Deadline)))]
#[post("/v1/campaigns/{campaign}/deadline/extend")]
async fn extend_deadline(service: Data<Service>, access: Access, _: Params<NoParams>, body: Body) -> Answer {
    access.moderator()?;
    control(&service, &access, Control::Extend(body.json().await?)).await
}

/// Stop the clock, while play goes on. Moderator only. The `pause` command stops both.
#[utoipa::path(tag = "deadlines", responses((status = OK, description = "The clock is stopped", body = Deadline)))]
#[post("/v1/campaigns/{campaign}/deadline/pause")]
async fn pause_deadline(service: Data<Service>, access: Access, _: Params<NoParams>) -> Answer {
    control(&service, &access, Control::Pause).await
}

/// Start the clock again. Moderator only.
#[utoipa::path(tag = "deadlines", responses((status = OK, description = "The new deadline", body = Deadline)))]
#[post("/v1/campaigns/{campaign}/deadline/resume")]
async fn resume_deadline(service: Data<Service>, access: Access, _: Params<NoParams>) -> Answer {
    control(&service, &access, Control::Resume).await
}

pub async fn control(service: &Service, access: &Access, control: Control) -> Answer {
    access.moderator()?;
    let mut change = service.ledger.change(&access.folio).await;
    let (campaign, now) = (change.campaign().clone(), service.ledger.now());
    let zone = Book::of(&service.ledger, &campaign)?.zone_of(&access.reader);
    let mut timer = timer_of(&service.ledger, &campaign, change.history())?;
    control.apply(&mut timer, &mut change, now)?;
    change.commit().await?;
    Ok(Json(Deadline::shown(timer.as_ref(), &campaign, zone, now)))
}
