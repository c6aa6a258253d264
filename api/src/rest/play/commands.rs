//! Sending a command, or orders as text.

use ledger_engine::input::decode_text;
use ledger_store::Answer;

use crate::app::{CommandRequest, OrderText, OrdersOutcome, Reply};
use crate::rest::prelude::*;
use crate::web::{blocking_json, play_key, respond_json};

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct CommandQuery {
    /// Show what would happen, up to the first fresh die or card, and write nothing.
    pub dry_run: Option<bool>,
}

/// Send a command.
///
/// The answer comes once the entries are on disk. The first entry is the command's own.
#[utoipa::path(post, path = "/v1/campaigns/{campaign}/commands", tag = "play", request_body = CommandRequest,
    params(CommandQuery),
    responses((status = CREATED, description = "The command is on record", body = Answer), (status = OK,
        description = "What a dry run would do", body = Answer)))]
pub async fn send_command(
    app: Data<App>,
    http: HttpRequest,
    access: Access,
    Params(params): Params<CommandQuery>,
    body: Body,
) -> Response {
    let (dry_run, has_key) = (params.dry_run == Some(true), access.key.is_some());
    let (command, text) = body.json_with::<CommandRequest, _>(move |it| has_key.then(|| it.to_string())).await?;
    let key = play_key(&http, &access, || text.unwrap_or_default().into())?;
    let answered = app.submit(&access, command, dry_run, key).await?;
    Ok(respond_json(if dry_run { StatusCode::OK } else { StatusCode::CREATED }, answered.json, answered.repeated))
}

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct OrderQuery {
    /// Show what would happen, up to each order's first fresh die or card, and write nothing.
    dry_run: Option<bool>,
    /// Refused with 409 unless this is the last entry.
    expected_seq: Option<u64>,
    /// Your own text, mixed into the dice so that the host cannot foresee them. At most 1,024 bytes.
    luck: Option<String>,
}

/// Send orders as text.
///
/// One order a line, in any common encoding. If any is malformed, none runs. Otherwise they run in turn and stop at
/// the first that the rules refuse: those before it stay on record. The order `help` lists the others.
#[utoipa::path(post, path = "/v1/campaigns/{campaign}/orders", tag = "play",
    request_body(content = String, content_type = "text/plain", example = "roll 2d6+1 # siege"), params(OrderQuery),
    responses((status = OK, description = "The entries made, and any problems by line", body = OrdersOutcome)))]
pub async fn send_orders(
    app: Data<App>,
    http: HttpRequest,
    access: Access,
    Params(query): Params<OrderQuery>,
    body: Body,
) -> Response {
    let bytes = body.bytes().await?;
    let key = play_key(&http, &access, || [http.query_string().as_bytes(), b"\0", &bytes].concat())?;
    let (luck, dry_run) = (query.luck.unwrap_or_default(), query.dry_run == Some(true));
    let orders =
        OrderText { text: &decode_text(&bytes), luck, dry_run, expected_seq: query.expected_seq, for_seat: None };
    match app.send_orders(&access, orders, key).await? {
        Reply::First(outcome) => blocking_json(move || Verdict::Ok(outcome)).await,
        repeat => Ok(repeat.respond(StatusCode::OK)),
    }
}
