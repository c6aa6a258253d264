//! The tokens that read several campaigns.

use ledger_store::{IssuedReadToken, ReadGrant};

use crate::app::NewReadToken;
use crate::rest::prelude::*;

#[derive(Serialize, ToSchema)]
pub struct ReadTokenList {
    tokens: Vec<ReadGrant>,
}

/// List the read-only tokens. Admin only.
#[utoipa::path(get, path = "/v1/tokens", tag = "access",
    responses((status = OK, description = "What each grants, without the token itself", body = ReadTokenList)))]
pub async fn list_read_tokens(app: Data<App>, admin: Admin) -> Json<ReadTokenList> {
    Json(ReadTokenList { tokens: app.read_tokens(&admin) })
}

/// Issue a read-only token for chosen campaigns, or for all. Admin only.
///
/// It reads them as an observer does, one by one and in `/v1/campaigns`, `/v1/feed` and `/v1/standings`.
#[utoipa::path(post, path = "/v1/tokens", tag = "access", request_body = NewReadToken,
    responses((status = CREATED, description = "The token", body = IssuedReadToken)))]
pub async fn issue_read_token(app: Data<App>, admin: Admin, body: Body) -> Response {
    Ok(app.issue_read_token(&admin, body.json().await?).await?.respond(StatusCode::CREATED))
}

/// Revoke a read-only token. Admin only.
#[utoipa::path(delete, path = "/v1/tokens/{token_id}", tag = "access",
    responses((status = NO_CONTENT, description = "The token no longer works")))]
pub async fn revoke_read_token(app: Data<App>, admin: Admin, token_id: Path<String>) -> Response {
    Ok(app.revoke_read_token(&admin, &token_id).await?.respond(StatusCode::NO_CONTENT))
}
