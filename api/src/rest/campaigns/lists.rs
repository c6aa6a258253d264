//! Many campaigns at once: the list of them, and the standings over those that have ended.

use ledger_engine::campaign::Status;
use ledger_store::CampaignInfo;

use crate::app::{Selection, Summary, is_listed_for};
use crate::league::{Standing, standings};
use crate::rest::prelude::*;
use crate::web::{MaybeCaller, page_size, read_times};

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct CampaignQuery {
    /// Start after this id.
    after: Option<String>,
    /// At most this many campaigns: 100 unless given, and never over 1,000.
    limit: Option<u32>,
    /// `true` lists only the archived campaigns, and `false` only the others. Left out, it is `false`, except that
    /// `handle` and `status=ended` list both.
    archived: Option<bool>,
    /// Only campaigns in this state.
    #[param(inline)]
    status: Option<Status>,
    /// Only campaigns of this game.
    #[param(example = "open-table")]
    ruleset: Option<String>,
    /// Only campaigns in which a seat has this handle.
    handle: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct CampaignPage {
    campaigns: Vec<Summary>,
    /// The `after` for the next page, or `null` at the end.
    #[schema(required)]
    next: Option<Id>,
}

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct StandingsQuery {
    /// Count only campaigns of this game.
    #[param(example = "open-table")]
    ruleset: Option<String>,
    /// Count only campaigns that ended from this time on: `2026-12-25T10:00:00Z`, or a date.
    #[param(example = "2026-01-01")]
    since: Option<String>,
    /// Count only campaigns that ended up to and including this time. A date means the end of that day.
    #[param(example = "2036-01-01")]
    until: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = LeagueTable)]
pub struct Standings {
    /// The highest rating is first.
    standings: Vec<Standing>,
}

/// List campaigns, in order of id.
///
/// The admin gets all, and a read-only token those that it was issued for. Anyone else gets their own and the public ones.
#[utoipa::path(get, path = "/v1/campaigns", tag = "campaigns", params(CampaignQuery),
    responses((status = OK, description = "One page", body = CampaignPage)))]
pub async fn list_campaigns(
    app: Data<App>,
    MaybeCaller(caller): MaybeCaller,
    Params(query): Params<CampaignQuery>,
) -> Result<Json<CampaignPage>, Problem> {
    let limit = page_size(query.limit)?;
    let selection =
        Selection { status: query.status, ..Selection::of(query.ruleset.as_deref(), query.handle.as_deref())? };
    let looks_back = selection.handle.is_some() || selection.status == Some(Status::Ended);
    let archived = query.archived.or((!looks_back).then_some(false));
    let is_wanted = |info: CampaignInfo| {
        archived.is_none_or(|archived| archived == info.archived)
            && is_listed_for(caller.as_ref(), info.id, info.public)
            && selection.wants(info)
    };
    let ids = app.ledger.campaign_ids(query.after.as_deref(), limit + 1, is_wanted);
    let mut campaigns = Vec::new();
    for id in ids.iter().take(limit) {
        match app.ledger.campaign(id).await {
            Ok(handle) => campaigns.push(Summary::of(&handle)),
            Err(error @ Error::Storage(_)) => return Err(error.into()),
            Err(error) => {
                tracing::error!(campaign = %id, %error, "a campaign cannot be loaded, and is left out of the list")
            }
        }
    }
    Ok(Json(CampaignPage { campaigns, next: (ids.len() > limit).then(|| ids[limit - 1].clone()) }))
}

/// Read the standings.
///
/// Each handle's games, wins and rating, over the campaigns of your list that have ended, the archived ones too. A
/// ruling that changes a result changes them at once.
#[utoipa::path(get, path = "/v1/standings", tag = "dashboards", params(StandingsQuery),
    responses((status = OK, description = "The league table", body = Standings)))]
pub async fn get_standings(
    app: Data<App>,
    MaybeCaller(caller): MaybeCaller,
    Params(query): Params<StandingsQuery>,
) -> Result<Json<Standings>, Problem> {
    let ended = read_times(query.since.as_deref(), query.until.as_deref())?;
    let selection = Selection { status: Some(Status::Ended), ended, ..Selection::of(query.ruleset.as_deref(), None)? };
    let is_wanted =
        move |info: CampaignInfo| is_listed_for(caller.as_ref(), info.id, info.public) && selection.wants(info);
    blocking(move || Verdict::Ok(Json(Standings { standings: standings(&app.ledger.listings(is_wanted)) }))).await
}
