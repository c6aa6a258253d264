//! The league's pages. They count the campaigns that this browser may read.

pub mod person;
pub mod table;

use ledger_engine::decide::PlayerHandle;
use ledger_store::{CampaignInfo, Listing};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::app::{Selection, is_listed_for};
use crate::console::prelude::*;

const ROWS_A_PAGE: usize = 100;

/// What `?ruleset=` and `?page=` ask for.
struct View {
    selection: Selection,
    /// From 1.
    page: usize,
}

impl View {
    fn of(request: &HttpRequest) -> Verdict<View> {
        let query = Fields::of_query(request)?;
        let page = query.given("page").and_then(|page| page.parse::<u32>().ok()).unwrap_or(1).max(1);
        Ok(View { selection: Selection::of(query.given("ruleset"), None)?, page: page as usize })
    }

    /// The query that keeps the choice of game.
    fn query(&self) -> String {
        self.selection.ruleset.map(|ruleset| format!("?ruleset={ruleset}")).unwrap_or_default()
    }

    /// This page's share of the rows, each with its number from 0.
    fn rows<T>(&self, all: impl Iterator<Item = T>) -> impl Iterator<Item = (usize, T)> {
        all.enumerate().skip((self.page - 1) * ROWS_A_PAGE).take(ROWS_A_PAGE)
    }

    fn pages(&self, rows: usize) -> Markup {
        let ruleset = self.selection.ruleset.map(|ruleset| format!("&ruleset={ruleset}")).unwrap_or_default();
        html! { @if self.page > 1 || rows > ROWS_A_PAGE { p.row {
            @if self.page > 1 { a.button href={ "?page=" (self.page - 1) (ruleset) } { "Previous" } }
            @if rows > self.page * ROWS_A_PAGE { a.button href={ "?page=" (self.page + 1) (ruleset) } { "Next" } }
        } } }
    }
}

fn campaigns(browser: &Browser, selection: &Selection) -> Vec<Arc<Listing>> {
    let is_listed = |info: CampaignInfo| match &browser.credentials[..] {
        [] => is_listed_for(None, info.id, info.public),
        credentials => credentials.iter().any(|it| is_listed_for(Some(&it.caller), info.id, info.public)),
    };
    browser.app.ledger.listings(|info| is_listed(info) && selection.wants(info))
}

fn address(handle: &PlayerHandle) -> String {
    format!("/league/{}", utf8_percent_encode(handle.as_str(), NON_ALPHANUMERIC))
}

pub fn link(handle: &PlayerHandle) -> Markup {
    html! { a href=(address(handle)) { (handle) } }
}

fn game_of(campaign: &Listing) -> &str {
    CATALOGUE.find(&campaign.ruleset).map_or(&campaign.ruleset, |book| &book.about.name)
}

/// One campaign in a list: its name, its game, and who played and won.
fn summary(campaign: &Listing) -> Markup {
    html! {
        a href={ "/c/" (campaign.id) } { b { (campaign.name) } }
        p.soft {
            (game_of(campaign)) " · "
            @for (index, player) in campaign.players.iter().enumerate() {
                @if index > 0 { ", " }
                @if let Some(handle) = &player.handle { (link(handle)) } @else { (player.name) }
                @if campaign.winners.contains(&player.id) { " (won)" }
            }
            " · " (time(campaign.ended_at.as_ref().unwrap_or(&campaign.created_at)))
        }
    }
}
