//! The admin's page for the tokens that read several campaigns.

use itertools::Itertools;
use ledger_engine::text::listed;

use super::frame::{go_to, plain, respond};
use super::shown_once::{keeper, not_on_enter};
use super::widgets::{form, to_copy};
use crate::app::NewReadToken;
use crate::console::prelude::*;

const ADDRESS: &str = "/tokens";

pub async fn page(browser: Browser) -> Page {
    let (browser, admin) = browser.into_admin()?;
    let (grants, form_key) = (browser.app.read_tokens(&admin), browser.form_key());
    let hint = "The ids, as in their addresses, with commas between. Left empty, all that there are or will be, the private ones too";
    let new = html! {
        (not_on_enter())
        (field("What it is for", html! { input name="name" required autocomplete="off"; }, ""))
        (field("Campaigns", html! { input name="campaigns" autocomplete="off" autocapitalize="none"; }, hint))
        button.primary { "Make the token" }
    };
    let content = html! {
        h1 { "Read-only tokens" }
        p.lead { "One token shows many campaigns as an onlooker sees them, with their standings. It can change nothing." }
        (keeper(&Actor::Admin))
        section.sheet { (form(ADDRESS, form_key, "", new)) }
        @if !grants.is_empty() { section.sheet { ul #links .ruled { @for grant in &grants { li.row.spread {
            span {
                (grant.name)
                small {
                    " · "
                    @match &grant.campaigns {
                        None => "all campaigns",
                        Some(ids) if ids.is_empty() => "its campaigns have been erased",
                        Some(ids) => (listed(ids)),
                    }
                    " · " (time(&grant.issued_at))
                }
            }
            (form(ADDRESS, form_key, "", html! {
                (hidden("revoke", &grant.id))
                button.quiet data-confirm={ "Whatever uses “" (grant.name) "” will stop working. Revoke it?" } { "Revoke" }
            }))
        } } } } }
    };
    Ok(respond(StatusCode::OK, plain("Read-only tokens", content)))
}

pub async fn submit(browser: Browser, fields: Fields) -> Page {
    let (browser, admin) = browser.into_admin()?;
    browser.check(&fields)?;
    if let Some(id) = fields.given("revoke") {
        browser.app.revoke_read_token(&admin, id).await?;
        return Ok(go_to(ADDRESS.into()));
    }
    let read = |text: &str| Id::parse(text).map_err(|why| Rejection::refused("invalid_name", why));
    let ids = |text: &str| text.split([',', ';', ' ']).filter(|id| !id.is_empty()).map(read).try_collect();
    let new =
        NewReadToken { name: read(fields.text("name"))?, campaigns: fields.given("campaigns").map(ids).transpose()? };
    let issued = browser.app.issue_read_token(&admin, new).await?.first();
    done(html! { div.note.good data-once {
        (to_copy(&format!("The token for {}", issued.grant.name), &issued.token))
        (to_copy("The same as a link, for people", &browser.link_for(&issued.token)))
    } })
}
