//! What the admin does for the whole service: taking a backup, and bringing in a campaign from another host.

use super::create::links;
use super::frame::{go_to, plain, respond};
use super::shown_once::keeper;
use super::widgets::form;
use crate::app::App;
use crate::console::prelude::*;
use crate::web::{Body, backup_file};

/// What the store has had to do by itself, and what it cannot put right.
pub fn alerts(ledger: &Ledger, form_key: Digest) -> Markup {
    let notices = ledger.notices();
    html! {
        @if let Some(trouble) = ledger.replica_status().trouble { p.note.bad { (prose(&trouble)) } }
        @if !notices.is_empty() {
            section #notices .sheet {
                h2 { "What the service has put right" }
                @for notice in &notices { p.note.warn { (time(&notice.at)) ": " (prose(&notice.text)) } }
                (form("/notices", form_key, "", html! { button { "Dismiss" } }))
            }
        }
    }
}

pub fn section(app: &App) -> Markup {
    let (ledger, mail) = (&app.ledger, app.mailer.settings());
    let set_aside = ledger.set_aside();
    html! {
        h2 { "Looking after the service" }
        @if mail.names_a_server() {
            p { "Its " a href="/mailbox" { "mailbox" } " is " (mail.address) "." }
        } @else {
            p { "No letter leaves this computer until you " a href="/mailbox" { "connect a mailbox" } "." }
        }
        @if let Some(folder) = ledger.replica_status().folder {
            p {
                "A second copy of everything is kept in " code { (folder.display()) } ", and damage is mended from it."
                @if folder.starts_with(ledger.data_folder()) {
                    " To outlive this disk too, start the service with " code { "--backup-to" } " and a folder on another."
                }
            }
        }
        @if !set_aside.is_empty() {
            p { "These folders were set aside. Erasing a campaign does not reach them, so delete them once all is well." }
            ul.points { @for folder in &set_aside { li { code { (folder.display()) } } } }
        }
        p.soft {
            "A backup holds every campaign and every secret, so keep it private, and on another computer. "
            code { "campaign-ledger restore" } " brings it back."
        }
        p.row { a.button href="/backup" { "Download a backup" } a.button href="/import" { "Import a campaign" } }
        p { a href="/tokens" { "Read-only tokens, for a league table or a dashboard" } }
        p { a href="/mail" { "Letters that wait, and mail that belongs to no campaign" } }
    }
}

pub async fn dismiss_notices(browser: Browser, fields: Fields) -> Page {
    let (browser, _) = browser.into_admin()?;
    browser.check(&fields)?;
    browser.app.ledger.dismiss_notices()?;
    Ok(go_to("/".into()))
}

pub async fn backup(browser: Browser) -> Page {
    let (browser, admin) = browser.into_admin()?;
    backup_file(&browser.app, &admin).await
}

pub async fn import_page(browser: Browser) -> Page {
    let form_key = browser.into_admin()?.0.form_key();
    let hint = "The file that “Export it with its pictures” or “Export the record” gave the campaign’s moderator. A player’s export lacks the secrets";
    let fields = html! {
        section.sheet {
            p { "The record is checked first, and is taken whole or not at all. Everyone gets a new link." }
            (field("The moderator’s export", html! { input type="file" name="file" required; }, hint))
        }
        button.primary { "Import the campaign" }
    };
    let content = html! { h1 { "Import a campaign" } (keeper(&Actor::Admin)) (form("/import", form_key, "once streams", fields)) };
    Ok(respond(StatusCode::OK, plain("Import a campaign", content)))
}

pub async fn import(browser: Browser, request: HttpRequest, body: Body) -> Page {
    let (browser, admin) = browser.into_admin()?;
    browser.check(&Fields::of_headers(&request))?;
    let upload = body.spool(browser.app.upload(&admin)?).await?;
    let created = browser.app.import(&admin, upload).await?.first();
    done(html! { div.stack data-once {
        (links(&browser, &created))
        p.note.warn { "An export holds no email addresses and no deadline. Enter them again on the moderator’s desk." }
    } })
}
