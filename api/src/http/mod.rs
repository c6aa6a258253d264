//! The REST layer. A handler only translates: extractors authenticate and parse, one call does the work, and
//! [`Problem`] alone chooses the status of an error.

pub mod access;
pub mod backup;
mod campaigns;
mod commands;
pub mod connections;
mod contacts;
mod dashboards;
pub mod deadline;
mod disputes;
pub mod entries;
mod feed;
pub mod filter;
pub mod input;
pub mod intake;
mod mail;
mod openapi;
mod orders;
mod problem;
mod queries;
mod reports;
mod retire;
mod rulesets;
mod sharing;
mod site;
mod spreadsheet;
pub mod stream;
pub mod tokens;
pub mod webhooks;

use actix_web::body::MessageBody;
use actix_web::dev::{ServiceFactory, ServiceRequest, ServiceResponse};
use actix_web::middleware::{DefaultHeaders, from_fn};
use actix_web::{App, web};
use utoipa_actix_web::AppExt;
use utoipa_actix_web::service_config::ServiceConfig;

pub use openapi::openapi_document;
pub use problem::Problem;

use crate::service::Service;

/// Every route of the OpenAPI document. The busiest come first, since they are tried in order.
fn routes(config: &mut ServiceConfig) {
    commands::routes(config);
    entries::routes(config);
    queries::routes(config);
    stream::routes(config);
    dashboards::routes(config);
    orders::routes(config);
    reports::routes(config);
    spreadsheet::routes(config);
    feed::routes(config);
    webhooks::routes(config);
    disputes::routes(config);
    tokens::routes(config);
    mail::routes(config);
    contacts::routes(config);
    deadline::routes(config);
    campaigns::routes(config);
    retire::routes(config);
    rulesets::routes(config);
    backup::routes(config);
    site::routes(config);
}

pub fn app(
    service: web::Data<Service>,
) -> App<
    impl ServiceFactory<
        ServiceRequest,
        Config = (),
        Response = ServiceResponse<impl MessageBody>,
        Error = actix_web::Error,
        InitError = (),
    >,
> {
    App::new()
        .app_data(service)
        .app_data(web::PathConfig::default().error_handler(|_, request| site::no_route(request).into()))
        .into_utoipa_app()
        .configure(routes)
        .into_app()
        .configure(site::docs)
        .configure(crate::console::routes)
        .default_service(web::to(|request| async move { Err::<String, _>(site::no_route(&request)) }))
        .wrap(DefaultHeaders::new().add(("X-Content-Type-Options", "nosniff")))
        .wrap(from_fn(sharing::revalidate))
        .wrap(sharing::cors())
        .wrap(from_fn(stream::count_in_hand))
        .wrap(from_fn(site::log))
        .wrap_fn(connections::close_if_unread)
}

/// Runs work that may replay history off the thread that serves requests.
pub async fn blocking<T, E>(work: impl FnOnce() -> Result<T, E> + Send + 'static) -> Result<T, Problem>
where
    T: Send + 'static,
    E: Into<Problem> + Send + 'static,
{
    web::block(work).await.map_err(|_| ledger_store::Error::Panicked)?.map_err(Into::into)
}
