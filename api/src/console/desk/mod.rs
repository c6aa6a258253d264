//! The moderator's desk. A player has the part of it that is about their own seat.

mod bots;
pub mod deadline;
mod links;
pub mod mail;
mod seats;
mod webhooks;

use actix_web::web::{ServiceConfig, get, post};

use super::FORM;
use crate::console::prelude::*;
use crate::console::retire;
use crate::console::shown_once::keeper;
pub use mail::troubles;

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/desk", get().to(page))
        .route("/desk/seats", FORM.govern(post().to(seats::add)))
        .route("/desk/handover", FORM.govern(post().to(seats::hand_over)))
        .route("/desk/contact", FORM.govern(post().to(seats::change_contact)))
        .route("/desk/deadline", FORM.govern(post().to(deadline::submit)))
        .route("/desk/mail", get().to(mail::all))
        .route("/desk/mail", FORM.govern(post().to(mail::accept)))
        .route("/desk/mail/{message}", get().to(mail::one))
        .route("/desk/links", FORM.govern(post().to(links::issue)))
        .route("/desk/revoke", FORM.govern(post().to(links::revoke)))
        .route("/desk/webhooks", FORM.govern(post().to(webhooks::submit)));
}

async fn page(ctx: PageContext) -> Page {
    if !ctx.may_write() {
        return Err(Problem::forbidden("read_only", "an onlooker has no desk; open a player’s or a moderator’s link"));
    }
    let title = if ctx.moderates() { "Moderator’s desk" } else { "Your seat" };
    ctx.page(Tab::Desk, title.into(), content).await
}

fn content(ctx: &PageContext) -> Result<Markup, Problem> {
    Ok(html! {
        div #archived data-live {
            @if ctx.access.handle.is_archived() { p.note.warn { "This campaign is archived, and takes no orders. The host can bring it back." } }
        }
        (keeper(ctx.seat().map_or(Actor::Moderator.as_str(), SeatId::as_str)))
        div.columns {
            div.column {
                section.sheet { (seats::section(ctx)?) }
                @if ctx.moderates() { section #post .sheet.later data-live { (mail::section(ctx)?) } }
            }
            div.column {
                @if ctx.moderates() { section.sheet { (deadline::section(ctx)?) } }
                section.sheet.later { (links::section(ctx, &ctx.app().tokens(&ctx.access)?)) }
                @if ctx.moderates() { section.sheet.later { (webhooks::section(ctx)?) } }
                @if ctx.moderates() { section.sheet.later { (retiring(ctx)) } }
            }
        }
    })
}

fn retiring(ctx: &PageContext) -> Markup {
    html! {
        h2 { "When it is over" }
        @if ctx.browser.admin().is_some() {
            p { a href=(retire::address(ctx.access.id())) { "Archive or erase this campaign" } }
        } @else {
            p.soft { "Whoever hosts this service can archive the campaign, or erase it." }
        }
    }
}

/// The seats, for a list to choose from. They stay up to date while the rest of the form is left as it was typed.
fn seat_options(ctx: &PageContext, id: &str, words: impl Fn(&str) -> String) -> Markup {
    html! { optgroup id=(id) label="Players" data-live {
        @for seat in ctx.campaign().seats() { option value=(seat.id) { (words(&seat.name)) } }
    } }
}

fn confirmed(text: &str) -> Page {
    done(html! { p.note.good { (text) } })
}
