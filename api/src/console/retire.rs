//! The admin's page for archiving a campaign, bringing it back, and erasing it.

use super::frame::{go_to, plain, respond};
use super::shown_once::not_on_enter;
use super::widgets::form;
use crate::console::prelude::*;

pub fn address(campaign: &str) -> String {
    format!("/retire/{campaign}")
}

/// It serves for a campaign that cannot be opened too, since erasing one is the way to import it again.
pub async fn page(browser: Browser, id: Path<String>) -> Page {
    let (browser, _) = browser.into_admin()?;
    let (ledger, form_key, action) = (&browser.app.ledger, browser.form_key(), address(&id));
    let name = match ledger.campaign(&id).await {
        Ok(handle) => Some(handle.head().setup().name.clone()),
        Err(error) if ledger.is_public(&id).is_none() => return Err(error.into()),
        Err(_) => None,
    };
    let erase = html! {
        (not_on_enter())
        (hidden("do", "erase"))
        (field(&format!("To erase it, type “{id}”"), html! { input name="id" autocomplete="off" autocapitalize="none" required; }, ""))
        button { "Erase it for good" }
    };
    let content = html! {
        div { a.soft href={ "/c/" (id) } { (name.as_deref().unwrap_or(&id)) } h1 { "Archive or erase" } }
        @if name.is_some() { section.sheet {
            h2 { "Archive" }
            @if ledger.is_archived(&id) {
                p { "It is archived. Once it is back, its moderator starts the clock again on the desk." }
                (form(&action, form_key, "", html! { button name="do" value="bring_back" { "Bring it back" } }))
            } @else {
                p { "It can still be read and exported, but takes no orders, and its clock stops. You can bring it back." }
                (form(&action, form_key, "", html! { button name="do" value="archive" { "Archive it" } }))
            }
        } }
        section.sheet {
            h2 { "Erase" }
            p { "Its record, pictures, links, addresses and waiting mail are deleted. Only a backup or an export brings it back." }
            @if name.is_some() { p { a href={ "/c/" (id) "/export.zip" } { "Export it first, with its pictures" } } }
            (form(&action, form_key, "", erase))
        }
    };
    Ok(respond(StatusCode::OK, plain("Archive or erase", content)))
}

pub async fn submit(browser: Browser, id: Path<String>, fields: Fields) -> Page {
    let (browser, admin) = browser.into_admin()?;
    browser.check(&fields)?;
    match fields.text("do") {
        wanted @ ("archive" | "bring_back") => _ = browser.app.set_archived(&admin, &id, wanted == "archive").await?,
        "erase" if fields.given("id") == Some(id.as_str()) => _ = browser.app.erase(&admin, &id).await?,
        "erase" => {
            return Err(Rejection::refused("not_confirmed", format!("nothing is erased until you type `{id}`")).into());
        }
        _ => return Err(Rejection::malformed("invalid_form", "use one of the form’s buttons").into()),
    }
    Ok(go_to("/".into()))
}
