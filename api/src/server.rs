//! Everything that is served over HTTP: the REST layer, its documentation and the console.

use actix_web::body::MessageBody;
use actix_web::dev::{ServiceFactory, ServiceRequest, ServiceResponse};
use actix_web::middleware::from_fn;
use actix_web::web::{self, Data};

use crate::app::App;
use crate::console;
use crate::rest::{self, no_route};
use crate::web::{HttpState, close_if_unread, cors, serve_request};

pub fn server(
    app: Data<App>,
    state: Data<HttpState>,
) -> actix_web::App<
    impl ServiceFactory<
        ServiceRequest,
        Config = (),
        Response = ServiceResponse<impl MessageBody>,
        Error = actix_web::Error,
        InitError = (),
    >,
> {
    actix_web::App::new()
        .app_data(app)
        .app_data(state)
        .app_data(web::PathConfig::default().error_handler(|_, request| no_route(request).into()))
        .configure(rest::configure)
        .configure(console::configure)
        .default_service(web::to(|request| async move { Err::<String, _>(no_route(&request)) }))
        .wrap(cors())
        .wrap(from_fn(serve_request))
        .wrap_fn(close_if_unread)
}
