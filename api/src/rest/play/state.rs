//! The game as it stands or stood, and what may be done in it.

use std::collections::BTreeMap;

use ledger_engine::CardId;
use ledger_engine::campaign::StateView;
use ledger_engine::ruleset::Action;
use ledger_engine::table::{Card, Scenario};

use crate::rest::prelude::*;
use crate::web::blocking_json;

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct At {
    /// The entry just after which to look. Left out, the last.
    pub at: Option<u64>,
}

#[derive(Serialize, ToSchema)]
pub struct ActionList {
    actions: Vec<Action>,
}

#[derive(Serialize, ToSchema)]
pub struct CardList {
    /// By the id that a card's copies share.
    cards: BTreeMap<CardId, Card>,
}

/// Read the state, now or just after any entry.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/state", tag = "play", params(At),
    responses((status = OK, description = "What you may see of it", body = StateView)))]
pub async fn get_state(access: Access, Params(params): Params<At>) -> Response {
    blocking_json(move || access.state(params.at).map_err(|error| error.at("at"))).await
}

/// List what you may do now.
///
/// Every `example` is a command that would be accepted. `fields`, `subject` and `target` are all that a form or a board
/// needs.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/actions", tag = "play",
    responses((status = OK, description = "Your actions", body = ActionList)))]
pub async fn list_actions(access: Access) -> Response {
    blocking_json(move || {
        Verdict::Ok(ActionList { actions: access.campaign.forms(&access.reader, access.handle.history()) })
    })
    .await
}

/// Read the scenario, less its secrets.
///
/// Its pieces, decks and tracks are those that the campaign began with. The rest is as the moderator has revised it.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/scenario", tag = "play",
    responses((status = OK, description = "The scenario", body = Scenario)))]
pub async fn get_scenario(access: Access) -> Response {
    blocking_json(move || Verdict::Ok(access.campaign.setting().scenario.clone())).await
}

/// List every card of the game, with its name and text.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/cards", tag = "play",
    responses((status = OK, description = "The cards, wherever they are", body = CardList)))]
pub async fn list_cards(access: Access) -> Response {
    blocking_json(move || {
        Verdict::Ok(CardList { cards: access.campaign.table_for(&access.reader).cards.kinds().clone() })
    })
    .await
}
