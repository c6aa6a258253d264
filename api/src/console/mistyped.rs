//! A page for a browser that asks for an address which has none. Programs still get a problem document.

use actix_web::guard::{GuardContext, fn_guard};
use actix_web::http::header;
use actix_web::middleware::from_fn;
use actix_web::web::{self, ServiceConfig};

use super::frame::{finish, no_page};
use crate::console::prelude::*;

/// It must come after every other route.
pub fn routes(config: &mut ServiceConfig) {
    config.service(web::resource("/{mistyped:.*}").guard(fn_guard(is_browsing)).to(no_page).wrap(from_fn(finish)));
}

fn is_browsing(request: &GuardContext) -> bool {
    let accepted = request.head().headers().get(header::ACCEPT).and_then(|value| value.to_str().ok());
    request.head().uri.path().split('/').nth(1) != Some("v1") && accepted.is_some_and(|it| it.contains("text/html"))
}

/// As when a form's address is opened from the history.
pub async fn wrong_method() -> Page {
    Err(Problem::new(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", "there is no page at this address"))
}
