//! The umpire's page: the held orders beside what they would do, the contacts to fight, and the report to publish.

pub mod contacts;
mod orders;
mod publishing;
mod results;

use std::collections::BTreeMap;

use actix_web::web::{ServiceConfig, get, post};
use ledger_engine::decide::Decision;
use ledger_engine::table::Handling;
use ledger_open_table::{Private, Stage, State};
use ledger_present::picture::Picture;

use super::session::address;
use super::{FORM, UPLOAD, board, play};
use crate::console::prelude::*;

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/umpire", get().to(page))
        .route("/umpire/results", FORM.govern(post().to(results::submit)))
        .route("/umpire/publish", UPLOAD.govern(post().to(publishing::submit)));
}

/// The open table's own state, as the moderator reads it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Papers {
    #[serde(flatten)]
    state: State,
    private: BTreeMap<SeatId, Private>,
}

impl Papers {
    fn of(campaign: &Campaign) -> Papers {
        let rules = &campaign.setup().rulebook.rules;
        serde_json::from_value(rules.view(&campaign.unfiltered_game().own)).unwrap_or_default()
    }

    fn umpires(&self) -> Private {
        self.private.get(Actor::Moderator.as_str()).cloned().unwrap_or_default()
    }
}

/// On the campaign's own page: what waits for the umpire.
pub fn prompt(ctx: &PageContext) -> Markup {
    let campaign = ctx.campaign();
    let is_due = campaign.setting().scenario.holds_orders()
        && campaign.awaiting().is_empty()
        && !campaign.names().table.has_ended();
    html! {
        @if is_due && ctx.moderates() && campaign.turn() == 0 {
            p.note.warn { "The campaign has not begun. " a href=(ctx.link("/set-up")) { "Set up your map and armies" } ", and then " a href=(ctx.link("/umpire")) { "begin it" } "." }
        } @else if is_due && ctx.moderates() {
            p.note.warn { "The turn is with you. " a href=(ctx.link("/umpire")) { "Open the umpire’s page" } }
        } @else if is_due {
            p.note { "The game is with the umpire." }
        }
    }
}

/// `?view=` names a seat, whose map is shown in place of the true one.
async fn page(ctx: PageContext, request: HttpRequest) -> Page {
    ctx.access.check_sees_all()?;
    let view = Fields::of_query(&request)?.given("view").map(SeatId::from);
    view.iter().try_for_each(|seat| ctx.campaign().check_seat(seat))?;
    ctx.page(Tab::Umpire, "The umpire’s page".into(), move |ctx| content(ctx, view)).await
}

fn content(ctx: &PageContext, view: Option<SeatId>) -> Result<Markup, Problem> {
    let (campaign, papers, names) = (ctx.campaign(), Papers::of(ctx.campaign()), ctx.campaign().names());
    let mut phases = campaign.setting().scenario.phases.iter();
    let takes_orders = phases.any(|phase| names.table.is_in_phase(&phase.id) && phase.orders != Handling::AtOnce);
    let is_resolving = takes_orders && papers.state.stage != Stage::Resolved;
    let next =
        ctx.access.foresee(json!({"type": if is_resolving { "resolve" } else { "publish" }}), ctx.app().ledger.now());
    let next = match next {
        Ok(next) => next,
        Err(refusal) => return Ok(html! { p.note { (prose(&refusal.detail)) } }),
    };
    Ok(html! {
        div.columns {
            div.column { section #truth .sheet data-live { (map(ctx, &next, view, is_resolving)?) } }
            div #work .column data-live {
                @if is_resolving {
                    (orders::sections(ctx, &papers, &next))
                } @else {
                    (results::section(ctx, &papers.umpires()))
                }
                (publishing::couriers(ctx, &papers.umpires()))
                @if !is_resolving { section.sheet { (publishing::section(ctx, &papers.umpires())) } }
                section.sheet {
                    h2 { "Anything else" }
                    p.soft { "Such as " code { "roll 2d6" } ", " code { "move guard to Wavre" } " or " code { "modify all in Wavre by -5%" } ". Players see a roll at once, unless it is a " code { "secret roll" } "." }
                    (play::order_box(ctx, "umpires-orders", ""))
                }
            }
        }
    })
}

/// `next` is the `resolve` or the `publish` that comes next.
fn map(ctx: &PageContext, next: &Decision, view: Option<SeatId>, is_resolving: bool) -> Verdict<Markup> {
    let (campaign, names) = (ctx.campaign(), ctx.campaign().names());
    let parties = names.table.sides.parties(&names.table.seats);
    let tab = |page: &str, title: &str, is_shown: bool| html! { a.button.primary[is_shown] data-in-place href=(ctx.link(page)) { (title) } };
    Ok(html! {
        div.row {
            (tab("/umpire", "The truth", view.is_none()))
            @for party in &parties {
                @let query = serde_urlencoded::to_string([("view", &party.seats[0])]).unwrap_or_default();
                (tab(&format!("/umpire?{query}"), names.seat(&party.id), view.as_ref().is_some_and(|seat| party.seats.contains(seat))))
            }
        }
        @match view.map(Reader::Seat) {
            None if is_resolving => { p.soft { "Where the orders so far would take everyone." } (board::foreseen(ctx, next, ctx.reader())?) }
            None => (board::picture(ctx, campaign)?),
            Some(reader) if is_resolving => {
                p.soft { "What they know now. " a href=(address(&campaign.setup().id, "", Some(&reader))) { "Open their page" } }
                (board::drawn(ctx, Picture::new(campaign, campaign, &reader, ctx.history()))?)
            }
            Some(reader) => {
                p.soft { "What they will be told when you publish." }
                (board::foreseen(ctx, next, &reader)?)
                @for sentence in narrate(campaign, &campaign.filter(next.entries[0].clone(), &reader)).sentences { p.written { (sentence) } }
            }
        }
    })
}
