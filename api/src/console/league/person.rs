//! One handle's page: their record, their rating over time, and their games.

use itertools::Itertools;
use ledger_engine::campaign::Status;
use ledger_engine::decide::PlayerHandle;
use ledger_engine::text::shortened;

use super::{View, campaigns, game_of, summary};
use crate::console::frame::{plain, respond};
use crate::console::prelude::*;
use crate::league::{FIRST_RATING, Outcome, Standing, standings};
use crate::web::blocking;

/// The chart's size, and the room at its left for figures.
const CHART: (usize, i32, usize) = (480, 120, 40);
/// It draws the latest so many games.
const GAMES_DRAWN: usize = 200;

pub async fn page(browser: Browser, request: HttpRequest, typed: Path<String>) -> Page {
    let view = View::of(&request)?;
    let page = blocking(move || {
        let detail = format!("nobody has the handle `{}` in a campaign that you may read", shortened(&typed));
        let page = PlayerHandle::read(&typed).ok().flatten().and_then(|handle| content(&browser, &view, &handle));
        page.ok_or_else(|| Rejection::missing("unknown_handle", detail))
    });
    Ok(respond(StatusCode::OK, page.await?))
}

fn content(browser: &Browser, view: &View, handle: &PlayerHandle) -> Option<Markup> {
    let all = campaigns(browser, &view.selection);
    let (first, seat) = all.iter().find_map(|campaign| Some((campaign, campaign.player_with(handle)?)))?;
    let standing = standings(&all).into_iter().find_position(|standing| standing.handle.key() == handle.key());
    let name = standing.as_ref().map(|(_, standing)| &standing.handle).or(seat.handle.as_ref())?;
    let running = all.iter().filter(|it| it.status != Status::Ended && it.player_with(handle).is_some()).collect_vec();
    let content = html! {
        div {
            a.soft href={ "/league" (view.query()) } { "The league" @if view.selection.ruleset.is_some() { ": " (game_of(first)) } }
            h1 { (name) }
        }
        @if let Some((place, standing)) = &standing { section.sheet { (record(*place, standing)) } }
        @if !running.is_empty() {
            section.sheet { h2 { "Playing now" } ul.ruled { @for campaign in &running { li { (summary(campaign)) } } } }
        }
        @if let Some((_, standing)) = &standing { section.sheet { h2 { "Finished" } (finished(view, standing)) } }
    };
    Some(plain(name.as_str(), content))
}

fn record(place: usize, standing: &Standing) -> Markup {
    let Standing { played, won, drawn, rating, uncertainty, .. } = standing;
    html! {
        dl.figures {
            div { dt { "Rank" } dd { (place + 1) } }
            div { dt { "Rating" } dd { (rating) " " small { "±" (uncertainty) } } }
            @for (title, count) in [("Won", *won), ("Drawn", *drawn), ("Lost", played - won - drawn)] { div { dt { (title) } dd { (count) } } }
        }
        (chart(&ratings(standing)))
    }
}

/// Before their first game, and after each.
fn ratings(standing: &Standing) -> Vec<i32> {
    [FIRST_RATING].into_iter().chain(standing.games.iter().map(|game| game.rating)).collect()
}

fn chart(ratings: &[i32]) -> Markup {
    let (ratings, (width, height, left)) = (&ratings[ratings.len().saturating_sub(GAMES_DRAWN + 1)..], CHART);
    let Some((least, most)) = ratings.iter().copied().minmax().into_option().filter(|(least, most)| least < most)
    else {
        return html! {};
    };
    let y = |rating: i32| 10 + (most - rating) * (height - 20) / (most - least);
    let x = |game: usize| left + game * (width - left - 4) / (ratings.len() - 1);
    let points = ratings.iter().enumerate().map(|(game, rating)| format!("{},{}", x(game), y(*rating))).join(" ");
    html! {
        svg.chart.rating viewBox={ "0 0 " (width) " " (height) } role="img" aria-label={ "The rating after each game, between " (least) " and " (most) } {
            @for rating in [least, most] {
                line.grid x1=(left) x2=(width) y1=(y(rating)) y2=(y(rating)) {}
                text x="0" y=(y(rating) + 4) { (rating) }
            }
            polyline.line points=(points) {}
        }
    }
}

fn finished(view: &View, standing: &Standing) -> Markup {
    let before = ratings(standing);
    html! {
        ul.ruled { @for (_, (game, before)) in view.rows(standing.games.iter().zip(before).rev()) { li.result {
            div { (summary(&game.campaign)) }
            div.number {
                @match game.outcome {
                    Outcome::Won => span.tag.good { "Won" },
                    Outcome::Drawn => span.tag { "Drawn" },
                    Outcome::Lost => span.tag.bad { "Lost" },
                }
                p.soft { (game.rating) " (" (format!("{:+}", game.rating - before)) ")" }
            }
        } } }
        (view.pages(standing.games.len()))
    }
}
