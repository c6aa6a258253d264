//! Making and revoking the links that sign people in.

use ledger_store::{Caller, Grant, Issued, Role};

use super::{confirmed, seat_options};
use crate::app::NewToken;
use crate::console::prelude::*;
use crate::console::widgets::to_copy;

/// What stands for each role in the form. Any other value is a seat, and these two names are never one.
const MODERATOR: &str = "moderator";
const OBSERVER: &str = "observer";

fn holder(ctx: &PageContext, grant: &Grant) -> String {
    let role = if grant.role == Role::Moderator { "Moderator" } else { "Onlooker" };
    grant.player.as_ref().map_or(role.into(), |seat| ctx.name_of(seat))
}

pub fn section(ctx: &PageContext, grants: &[Grant]) -> Markup {
    let whom = html! {
        select name="for" required {
            option value="" { "Choose…" }
            (seat_options(ctx, "link-seats", str::to_owned))
            option value=(OBSERVER) { "An onlooker or a dashboard" }
            option value=(MODERATOR) { "A deputy moderator" }
        }
    };
    let new = html! {
        div.fields { (field("For", whom, "")) (field("Note", html! { input name="name" placeholder="optional"; }, "")) }
        button { "Make a new link" }
    };
    html! {
        h2 { "Sign-in links" }
        p.soft { "A link is shown only when it is made. Revoke one that has got into the wrong hands." }
        @if ctx.moderates() { (ctx.form("/desk/links", "", new)) }
        ul #links .ruled data-live { @for grant in grants { li.row.spread {
            span {
                (holder(ctx, grant))
                small { @if let Some(name) = &grant.name { " · " (name) } " · " (time(&grant.issued_at)) }
                @if ctx.access.is_by(grant) { " " span.tag { "this browser" } }
            }
            (ctx.form("/desk/revoke", "", html! {
                (hidden("id", &grant.id))
                @if ctx.access.is_by(grant) {
                    button.quiet data-confirm="You stay signed in here, with a new link. Anyone else who uses the old one is signed out. Replace it?" { "Replace" }
                } @else {
                    button.quiet data-confirm={ "Whoever uses this link (" (holder(ctx, grant)) ") will be signed out. Revoke it?" } { "Revoke" }
                }
            }))
        } } }
    }
}

/// A link that has just been made.
pub fn shown(ctx: &PageContext, holder: &str, token: &str) -> Markup {
    html! { div.note.good data-once { (to_copy(&format!("The link for {holder}"), &ctx.browser.link_for(token))) } }
}

pub async fn issue(ctx: PageContext, fields: Fields) -> Page {
    let (app, access) = ctx.checked(&fields)?;
    let (role, player) = match fields.text("for") {
        MODERATOR => (Role::Moderator, None),
        OBSERVER => (Role::Observer, None),
        seat => (Role::Player, Some(seat.into())),
    };
    let name =
        fields.given("name").map(Id::parse).transpose().map_err(|why| Rejection::refused("invalid_name", why))?;
    let issued = app.issue_token(access, NewToken { role, player, name }).await?.first();
    done(shown(&ctx, &holder(&ctx, &issued.grant), &issued.token))
}

pub async fn revoke(ctx: PageContext, fields: Fields) -> Page {
    let (app, access) = ctx.checked(&fields)?;
    let Some(Issued { token, grant }) = app.revoke_link(access, fields.text("id")).await?.first() else {
        return confirmed("The link no longer works.");
    };
    let mut answer = done(html! { div.note.good data-once="reload" {
        p { "The old link no longer works, and this browser has a new one." }
        (to_copy("Your new link", &ctx.browser.link_for(&token)))
    } })?;
    answer.add_cookie(&ctx.browser.cookie(&Caller::Member(grant.into()), &token)).expect("our cookies are plain text");
    Ok(answer)
}
