//! What changed between two entries, and the campaign in figures.

use actix_web::http::header::{ETAG, TryIntoHeaderValue};
use ledger_present::stats::Stats;

use crate::rest::prelude::*;
use crate::web::{blocking_json, not_modified};

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Between {
    /// The entry just after which the patch starts. Left out, the one before `to`.
    from: Option<u64>,
    /// The entry just after which it ends, which may be the earlier one. Left out, the last.
    to: Option<u64>,
}

/// Compare two states.
///
/// A JSON Patch (RFC 6902) that turns `/state?at=FROM` into `/state?at=TO`.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/diff", tag = "dashboards", params(Between),
    responses((status = OK, description = "Steps with `op`, `path` and `value`",
        content_type = "application/json-patch+json", body = Vec<Object>)))]
pub async fn get_diff(access: Access, Params(between): Params<Between>) -> Response {
    let compare = move || -> Verdict<Vec<Value>> {
        let later = access.state(between.to).map_err(|error| error.at("to"))?;
        let from = between.from.unwrap_or((later.seq - 1).max(1));
        Ok(access.state(Some(from)).map_err(|error| error.at("from"))?.changes_to(later))
    };
    Ok(HttpResponse::Ok().content_type("application/json-patch+json").json(blocking(compare).await?))
}

/// Read the campaign in figures.
///
/// Each track and holding over time, response times, and each player's dice against fair ones. Void play is counted
/// apart.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/stats", tag = "dashboards",
    responses((status = OK, description = "The figures", body = Stats)))]
pub async fn get_stats(app: Data<App>, request: HttpRequest, access: Access) -> Response {
    let tag = access.etag(&request);
    if let Some(response) = not_modified(&request, &tag) {
        return Ok(response);
    }
    let mut response = blocking_json(move || app.projections.stats(&access)).await?;
    response.headers_mut().insert(ETAG, tag.try_into_value().expect("a digest is fit for a header"));
    Ok(response)
}
