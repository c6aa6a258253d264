//! Adding a seat, handing one to a new player, and saying who holds it.

use ledger_engine::decide::NewSeat;

use crate::app::{HandleChange, Replaced, Replacement, SeatAnswer, Summary};
use crate::rest::prelude::*;

/// Add a player to a campaign in progress. Moderator only.
#[utoipa::path(post, path = "/v1/campaigns/{campaign}/seats", tag = "access", request_body = NewSeat,
    responses((status = CREATED, description = "The seat is on record", body = SeatAnswer)))]
pub async fn add_seat(app: Data<App>, access: Access, body: Body) -> Response {
    let reply = app.add_seat(&access, body.json().await?).await.map_err(|error| {
        // The request has no `command`, so a fault in that is one in its own fields.
        let mut problem = Problem::from(error);
        let pointer = &mut problem.document.pointer;
        *pointer = pointer.as_ref().map(|pointer| pointer.replace("/command/player", "/id").replace("/command", ""));
        problem
    });
    Ok(reply?.respond(StatusCode::CREATED))
}

/// Hand a seat to a new player. Moderator only.
///
/// The seat's old tokens and secret address stop working, the table is told, and the newcomer is mailed a catch-up report.
#[utoipa::path(post, path = "/v1/campaigns/{campaign}/seats/{player}/replace", tag = "access",
    request_body = Replacement,
    responses((status = CREATED, description = "The seat has changed hands", body = Replaced)))]
pub async fn replace_player(app: Data<App>, access: Access, path: Path<(String, String)>, body: Body) -> Response {
    Ok(app.hand_over(&access, &path.1, body.json().await?).await?.respond(StatusCode::CREATED))
}

/// Give a seat a handle, or take it away. For a moderator, or the admin.
///
/// It works in a campaign that has ended, is archived or has no moderator too, and the standings follow at once.
#[utoipa::path(put, path = "/v1/campaigns/{campaign}/seats/{player}/handle", tag = "access", request_body = HandleChange,
    responses((status = OK, description = "The campaign", body = Summary)))]
pub async fn change_handle(app: Data<App>, access: Access, path: Path<(String, String)>, body: Body) -> Response {
    Ok(app.change_handle(&access, &path.1, body.json().await?).await?.respond(StatusCode::OK))
}
