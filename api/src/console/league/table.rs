//! The league table, and the latest results.

use std::cmp::Reverse;

use itertools::Itertools;
use ledger_engine::campaign::Status;

use super::{View, address, campaigns, summary};
use crate::app::Selection;
use crate::console::frame::{plain, respond};
use crate::console::prelude::*;
use crate::league::standings;
use crate::web::blocking;

const LATEST_RESULTS: usize = 10;

pub async fn page(browser: Browser, request: HttpRequest) -> Page {
    let view = View::of(&request)?;
    let page = blocking(move || Verdict::Ok(plain("The league", content(&browser, &view)))).await?;
    Ok(respond(StatusCode::OK, page))
}

fn content(browser: &Browser, view: &View) -> Markup {
    let mut ended = campaigns(browser, &Selection { status: Some(Status::Ended), ..Selection::default() });
    let games = CATALOGUE.iter().map(|book| &book.about);
    let games = games.filter(|about| ended.iter().any(|campaign| campaign.ruleset == about.id)).collect_vec();
    let chosen = view.selection.ruleset;
    ended.retain(|campaign| chosen.is_none_or(|ruleset| campaign.ruleset == ruleset));
    let standings = standings(&ended);
    let latest = ended.iter().k_smallest_by_key(LATEST_RESULTS, |campaign| Reverse(&campaign.ended_at));
    html! {
        h1 { "The league" }
        @if games.len() > 1 || chosen.is_some() {
            nav.row.games aria-label="Games" {
                a.button href="/league" aria-current=[chosen.is_none().then_some("page")] { "All games" }
                @for about in games {
                    a.button href={ "/league?ruleset=" (about.id) } aria-current=[(chosen == Some(&about.id)).then_some("page")] { (about.name) }
                }
            }
        }
        @if standings.is_empty() {
            p.lead {
                "Nobody is ranked yet. A campaign counts once it has ended, for each player who has a handle. Its moderator \
                 gives handles under “Share it”, also after the end."
            }
        } @else {
            section.sheet {
                div.scroll tabindex="0" role="group" aria-label="The league table" { table.league {
                    thead { tr { th.number { "Rank" } th { "Player" } @for title in ["Played", "Won", "Drawn", "Rating"] { th.number { (title) } } } }
                    @for (index, it) in view.rows(standings.iter()) { tr {
                        td.number { (index + 1) }
                        th scope="row" { a href={ (address(&it.handle)) (view.query()) } { (it.handle) } }
                        td.number { (it.played) } td.number { (it.won) } td.number { (it.drawn) }
                        td.number { b { (it.rating) } " " small { "±" (it.uncertainty) } }
                    } }
                } }
                (view.pages(standings.len()))
                p.soft {
                    "Over the finished campaigns that you may read: " (ended.len()) ". A rating starts at 1500, and is surer \
                     with each game against others who have handles."
                }
            }
        }
        @if !ended.is_empty() {
            section.sheet { h2 { "Latest results" } ul.ruled { @for campaign in latest { li { (summary(campaign)) } } } }
        }
    }
}
