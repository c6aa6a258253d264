//! Showing a campaign to others: its chronicle, a frame for a club's site, and its players' handles in the league.

use ledger_store::{ListedPlayer, Role};

use super::embed::snippet;
use super::league;
use super::session::is_local;
use super::shown_once::keeper;
use super::widgets::to_copy;
use crate::app::{HandleChange, NewToken, Permission};
use crate::console::prelude::*;
use crate::web::chronicle_file;

const FRAME: &str = "Put this in your page’s HTML";
const TOKEN_NAME: &str = "frame on a site";

/// For the campaign's own page.
pub fn section(ctx: &PageContext) -> Markup {
    html! {
        h2 { "Share it" }
        p.row {
            a.button href=(ctx.link("/chronicle")) { "Read the chronicle" }
            a.button href=(ctx.link("/share")) { "Publish, embed or rank" }
        }
    }
}

pub async fn page(ctx: PageContext) -> Page {
    let content = |ctx: &PageContext| {
        Ok(html! {
            (keeper(ctx.seat().map_or(Actor::Moderator.as_str(), SeatId::as_str)))
            div.pair {
                div.column { section.sheet { (chronicles(ctx)) } section.sheet { (frame(ctx)) } }
                section.sheet { (handles(ctx)) }
            }
        })
    };
    ctx.page(Tab::Other, "Share".into(), content).await
}

fn chronicles(ctx: &PageContext) -> Markup {
    html! {
        h2 { "The chronicle" }
        p { "The story of each turn, with its map, in one file that needs nothing else." }
        p.row {
            a.button.primary href={ "/c/" (ctx.access.id()) "/chronicle?as=observer" } download { "Save a copy to publish" }
            @if ctx.may_write() { a.button href=(ctx.link("/chronicle")) download { "Save your own copy" } }
        }
        p.soft {
            "A copy to publish holds what an onlooker may see: no secret until the game ends, and never a private message."
            @if ctx.may_write() { " Your own holds your secrets too." }
        }
    }
}

fn frame(ctx: &PageContext) -> Markup {
    let base = ctx.browser.public_base();
    html! {
        h2 { "On your club’s site" }
        p { "A live map and timeline, as an onlooker sees them. It uses no cookies." }
        @if ctx.campaign().setup().public {
            (to_copy(FRAME, &snippet(base, ctx.campaign(), None)))
        } @else if ctx.moderates() {
            p.soft { "This campaign is private. Whoever sees the frame can look on at all of it, until you revoke its link on the desk." }
            (ctx.form("/share/frame", "", html! { button { "Make a frame" } }))
        } @else {
            p.soft { "This campaign is private, so its moderator or the host must make the frame." }
        }
        @if is_local(base) { p.note.warn { "It shows only on this computer until the service has a public address." } }
    }
}

fn handles(ctx: &PageContext) -> Markup {
    let may_change = ctx.access.authorize(Permission::Organise).is_ok() && ctx.seat().is_none();
    html! {
        h2 { "In the league" }
        p.soft { "A handle is a person’s one public name across campaigns. When the game ends, it counts for each seat that has one." }
        ul.ruled { @for (index, player) in ctx.access.handle.listing().players.into_iter().enumerate() { li.stack {
            @let ListedPlayer { id, name, handle, .. } = player;
            p id={ "handle-" (index) } data-live { b { (name) } " " @if let Some(handle) = &handle { "is " (league::link(handle)) } @else { span.soft { "has no handle" } } }
            @if may_change {
                (ctx.form("/share/handle", "inline", html! {
                    (hidden("who", &id))
                    input name="handle" value=[&handle] autocomplete="off" aria-label={ "The handle of " (name) };
                    button { "Save" }
                }))
            }
        } } }
    }
}

pub async fn chronicle(PageContext { browser, mut access, .. }: PageContext, request: HttpRequest) -> Page {
    let query = Fields::of_query(&request)?;
    // On other pages a player keeps their own view, whatever the address asks for.
    if query.given("as") == Some("observer") {
        access.reader = Reader::Observer;
    }
    chronicle_file(browser.app, &request, access, (query.number("from")?, query.number("to")?)).await
}

pub async fn make_frame(ctx: PageContext, fields: Fields) -> Page {
    let (app, access) = ctx.checked(&fields)?;
    let new = NewToken { role: Role::Observer, player: None, name: Some(TOKEN_NAME.into()) };
    let token = app.issue_token(access, new).await?.first().token;
    let frame = snippet(ctx.browser.public_base(), ctx.campaign(), Some(&token));
    done(html! { div.note.good data-once { (to_copy(FRAME, &frame)) } })
}

pub async fn change_handle(ctx: PageContext, fields: Fields) -> Page {
    let ((app, access), handle) = (ctx.checked(&fields)?, fields.given("handle").map(str::to_owned));
    let answer = if handle.is_some() { "Saved." } else { "This seat no longer counts in the league." };
    app.change_handle(access, fields.text("who"), HandleChange { handle }).await?;
    done(html! { p.note.good { (answer) } })
}
