//! Creating, describing, archiving and erasing campaigns.

use actix_web::http::header;
use ledger_engine::decide::NewCampaign;
use ledger_engine::input::{Syntax, decode_text, parse_document};

use crate::app::{CreatedCampaign, Reply, Summary};
use crate::rest::prelude::*;
use crate::web::{read_leniently, schema_of};

/// Create a campaign. Admin only.
///
/// The body is JSON, or the same fields in TOML. Every fault of the scenario is reported at once, each with its place.
#[utoipa::path(post, path = "/v1/campaigns", tag = "campaigns",
    request_body(content((NewCampaign = "application/json"), (String = "application/toml"))),
    responses((status = CREATED, description = "The campaign is on record", body = CreatedCampaign)))]
pub async fn create_campaign(app: Data<App>, admin: Admin, body: Body) -> Response {
    let bytes = body.bytes().await?;
    app.make_room(bytes.len()).await?;
    let new = blocking(move || read_campaign(&bytes)).await?;
    Ok(created(app.create(&admin, new, None).await?))
}

/// Import a campaign from another host, or recover one. Admin only.
///
/// It takes a moderator's export, verifies it, and stores all of it or nothing. Play goes on with new tokens and new
/// chains of seeds, and the former host's receipts still check. An `export.zip` brings the pictures and
/// handles too. Email addresses are not in an export.
#[utoipa::path(post, path = "/v1/campaigns/import", tag = "campaigns",
    request_body(content = String, content_type = "application/x-ndjson", description = "A moderator's export"),
    responses((status = CREATED, description = "The campaign is on record here", body = CreatedCampaign)))]
pub async fn import_campaign(app: Data<App>, admin: Admin, body: Body) -> Response {
    let upload = body.spool(app.upload(&admin)?).await?;
    Ok(created(app.import(&admin, upload).await?))
}

fn read_campaign(bytes: &[u8]) -> Verdict<NewCampaign> {
    let text = decode_text(bytes);
    let syntax = Syntax::of(&text);
    let mut document = parse_document(&text, syntax)?;
    if document["ruleset"].is_null()
        && ["map", "phases", "pieces", "script"].iter().any(|part| document.get(part).is_some())
    {
        let detail = "this is a scenario, and a campaign is wanted: give `name`, `ruleset` and `players`, such as \
            `[{\"id\": \"ann\"}]`, with this as its `scenario`. The console's New campaign takes the file as it is";
        return Err(Rejection::malformed("invalid_field", detail));
    }
    // The request lives until the campaign is on record, and a scenario's text is a tenth the size of its tree.
    if let Some(scenario) = document.get_mut("scenario").filter(|scenario| scenario.is_object()) {
        *scenario = scenario.to_string().into();
    }
    match syntax {
        Syntax::Json => schema_of::<NewCampaign>().read(&document),
        Syntax::Toml => read_leniently(document, "invalid_field"),
    }
}

fn created(reply: Reply<CreatedCampaign>) -> HttpResponse {
    let id = match &reply {
        Reply::First(created) => json!(created.campaign.setup().id),
        Reply::Repeat(json) => serde_json::from_slice::<Value>(json).unwrap_or_default()["id"].take(),
    };
    let location = format!("/v1/campaigns/{}", id.as_str().unwrap_or_default());
    let mut response = reply.respond(StatusCode::CREATED);
    response.headers_mut().insert(header::LOCATION, location.try_into().expect("an id is fit for a header"));
    response
}

/// Describe a campaign.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}", tag = "campaigns",
    responses((status = OK, description = "The campaign", body = Summary)))]
pub async fn get_campaign(access: Access) -> Json<Summary> {
    Json(Summary::of(&access.handle))
}

/// Archive a campaign. Admin only.
///
/// It can still be read and exported, but takes no commands, and is left out of the list of campaigns. Its deadline's
/// clock is stopped.
#[utoipa::path(put, path = "/v1/campaigns/{campaign}/archive", tag = "campaigns",
    responses((status = OK, description = "The archived campaign", body = Summary)))]
pub async fn archive_campaign(app: Data<App>, admin: Admin, id: Path<String>) -> Response {
    Ok(app.set_archived(&admin, &id, true).await?.respond(StatusCode::OK))
}

/// Bring a campaign back from the archive. Admin only.
///
/// Its deadline's clock stays stopped until a moderator resumes it.
#[utoipa::path(delete, path = "/v1/campaigns/{campaign}/archive", tag = "campaigns",
    responses((status = OK, description = "The campaign", body = Summary)))]
pub async fn unarchive_campaign(app: Data<App>, admin: Admin, id: Path<String>) -> Response {
    Ok(app.set_archived(&admin, &id, false).await?.respond(StatusCode::OK))
}

/// Erase a campaign for good. Admin only.
///
/// Its record, tokens, addresses, webhooks and queued mail all go, from the second copy too, and its id is free again.
/// Export it first. Backups and folders that were set aside keep it.
#[utoipa::path(delete, path = "/v1/campaigns/{campaign}", tag = "campaigns",
    responses((status = NO_CONTENT, description = "It is gone")))]
pub async fn erase_campaign(app: Data<App>, admin: Admin, id: Path<String>) -> Response {
    Ok(app.erase(&admin, &id).await?.respond(StatusCode::NO_CONTENT))
}
