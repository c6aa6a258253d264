//! The game for eyes: a report in words, the map as a picture, and a chronicle with both.

use actix_web::http::header::{self, Accept, ContentType, Header};
use ledger_present::picture::{Picture, Subject};
use ledger_present::report::{Report, report};

use crate::rest::prelude::*;
use crate::web::{INERT, chronicle_file};

/// How many entries a report tells when it is not told where to start.
const RECENT_ENTRIES: u64 = 20;

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ReportQuery {
    /// Tell the entries after this one, 300 at most. Left out, the last 20.
    after: Option<u64>,
    /// Left out, as the `Accept` header asks, or else `text`.
    #[param(inline)]
    format: Option<ReportFormat>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReportFormat {
    Text,
    Html,
    Json,
}

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct MapQuery {
    /// The entry just after which to look. Left out, the last.
    at: Option<u64>,
    /// Draw the field of the battle in progress instead, in a game that has such fields.
    battle: Option<bool>,
}

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ChronicleQuery {
    /// The first entry to tell. Left out, entry 1.
    from: Option<u64>,
    /// The last entry to tell. Left out, the latest.
    to: Option<u64>,
}

fn accepted(http: &HttpRequest) -> Option<ReportFormat> {
    Accept::parse(http).ok()?.ranked().iter().find_map(|kind| match kind.essence_str() {
        "text/plain" => Some(ReportFormat::Text),
        "text/html" => Some(ReportFormat::Html),
        "application/json" => Some(ReportFormat::Json),
        _ => None,
    })
}

/// Read your report.
///
/// What has happened in plain sentences, the position, who is awaited, the deadline, and an order form.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/report", tag = "play", params(ReportQuery),
    responses((status = OK, description = "The report", content((String = "text/plain"), (String = "text/html"),
        (Report = "application/json")))))]
pub async fn get_report(
    app: Data<App>,
    http: HttpRequest,
    access: Access,
    Params(query): Params<ReportQuery>,
) -> Response {
    let after = query.after.unwrap_or(access.campaign.seq().saturating_sub(RECENT_ENTRIES));
    let format = query.format.or_else(|| accepted(&http)).unwrap_or(ReportFormat::Text);
    let (kind, body) = blocking(move || {
        let deadline = app.deadline(&access)?.sentence();
        let report = report(&access.campaign, &access.reader, after, deadline, access.handle.history())?;
        Ok::<_, Problem>(match format {
            ReportFormat::Text => (ContentType::plaintext(), report.text().into_bytes()),
            ReportFormat::Html => (ContentType::html(), report.html().into_bytes()),
            ReportFormat::Json => (ContentType::json(), crate::app::to_json(&report)),
        })
    })
    .await?;
    Ok(HttpResponse::Ok().insert_header(INERT).insert_header((header::VARY, "Accept")).content_type(kind).body(body))
}

/// Read the chronicle.
///
/// The campaign as one HTML file that needs nothing else: the story of each turn, with its map. It holds what you may
/// see, so for a copy to publish, add `as=observer`.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/chronicle.html", tag = "dashboards", params(ChronicleQuery),
    responses((status = OK, description = "The page", content_type = "text/html", body = String)))]
pub async fn get_chronicle(
    app: Data<App>,
    http: HttpRequest,
    access: Access,
    Params(query): Params<ChronicleQuery>,
) -> Response {
    chronicle_file(app, &http, access, (query.from, query.to)).await
}

/// Draw the map, now or just after any entry.
///
/// Terrain, owners, the pieces that you may see, and the latest moves. With no map, each place in use is a card.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/map.svg", tag = "play", params(MapQuery),
    responses((status = OK, description = "The picture", content_type = "image/svg+xml", body = String)))]
pub async fn get_map(app: Data<App>, access: Access, Params(query): Params<MapQuery>) -> Response {
    let svg = draw(app, access, query, |picture, subject| picture.svg(subject)).await?;
    Ok(HttpResponse::Ok().insert_header(INERT).content_type("image/svg+xml; charset=utf-8").body(svg))
}

/// Draw the map as a PNG.
///
/// It is under 300 KB. Of a map with over 400 places, it shows those nearest to your pieces.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/map.png", tag = "play", params(MapQuery),
    responses((status = OK, description = "The picture", content_type = "image/png", body = String)))]
pub async fn get_map_png(app: Data<App>, access: Access, Params(query): Params<MapQuery>) -> Response {
    let png = draw(app, access, query, |picture, subject| picture.png(subject)).await?;
    Ok(HttpResponse::Ok().content_type(ContentType::png()).body(png))
}

async fn draw<T: Send + 'static>(
    app: Data<App>,
    access: Access,
    query: MapQuery,
    format: fn(&Picture, Subject) -> Verdict<T>,
) -> Result<T, Problem> {
    blocking(move || {
        let (Access { campaign, reader, .. }, history) = (&access, access.handle.history());
        let then = campaign.at(query.at.unwrap_or(campaign.seq()), history).map_err(|error| error.at("at"))?;
        let subject = if query.battle == Some(true) { Subject::Battle } else { Subject::Map };
        let images = &crate::images::inline(&app.ledger, campaign);
        format(&Picture { images, ..Picture::new(campaign, &then, reader, history) }, subject)
    })
    .await
}
