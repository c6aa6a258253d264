//! The admin's page for the service's mailbox: how it fares, checking it, and connecting another.

mod account;

use super::desk::troubles;
use super::frame::{checked, go_to, plain, respond};
use super::widgets::form;
use crate::app::MailCheck;
use crate::console::prelude::*;
use crate::mail::{Account, Server, Step};

pub async fn page(browser: Browser) -> Page {
    let (browser, _) = browser.into_admin()?;
    let (flags, data) = (&browser.app.mailer.flags, browser.app.ledger.data_folder());
    let saved = Account::load(data).ok().flatten();
    let content = html! {
        h1 { "Mailbox" }
        section #mailbox .sheet data-live { (status(&browser, Account::path(data).exists())) }
        @if !flags.names_a_server() { (form("/mailbox", browser.form_key(), "once", account::fields(&browser, saved.as_ref()))) }
    };
    Ok(respond(StatusCode::OK, plain("Mailbox", content)))
}

fn status(browser: &Browser, is_saved: bool) -> Markup {
    let (mailer, settings) = (&browser.app.mailer, browser.app.mailer.settings());
    let (by_flags, read_at) = (mailer.flags.names_a_server(), mailer.servers.lock().mailbox_read_at);
    let server = |server: &Option<Server>| server.as_ref().map_or("None".into(), Server::to_string);
    let question = if by_flags {
        "Forget that mailbox and its password?"
    } else {
        "No letter will go out and no orders will come in by mail, but deadlines will run. Disconnect it?"
    };
    let buttons = html! {
        div.row {
            button name="do" value="check" { "Check it now" }
            @if is_saved {
                button.quiet name="do" value="disconnect" data-confirm=(question) { @if by_flags { "Forget the unused one" } @else { "Disconnect" } }
            }
        }
        (while_checking())
    };
    html! {
        @if settings.names_a_server() {
            h2 { "Connected" }
            (troubles(&browser.app))
            dl.facts {
                dt { "Address" } dd { (settings.address) }
                dt { "Sending" } dd { (server(&settings.smtp)) }
                dt { "Reading" } dd { (server(&settings.imap)) }
                dt { "Last read" } dd { @match read_at { Some(at) => (time(&at.to_rfc3339())), None => "Not yet" } }
            }
            @if by_flags { p.note {
                "These come from " code { "LEDGER_SMTP_URL" } " and " code { "LEDGER_IMAP_URL" } ", or their flags, which \
                 win over this page. To change the mailbox here, start the service without them."
                @if is_saved { " A mailbox that was connected here is kept, and not used." }
            } }
            (form("/mailbox", browser.form_key(), "", buttons))
        } @else {
            h2 { "Not connected" }
            p { "No letter leaves this computer, and no orders come by mail. Make a mailbox for the ledger alone, and connect it here." }
        }
    }
}

fn while_checking() -> Markup {
    html! { p.soft.while-busy { "Logging in, and mailing the mailbox two test messages. This can take a minute or two." } }
}

pub async fn submit(browser: Browser, fields: Fields) -> Page {
    let (browser, admin) = browser.into_admin()?;
    browser.check(&fields)?;
    let app = &browser.app;
    match fields.text("do") {
        "connect" => match app.connect_mailbox(&admin, account::read(&fields, &app.mailer.flags)?).await? {
            check if check.has_passed => done(html! {
                (report(&check, "The mailbox is connected"))
                p { "Letters that were written while there was none went only to a folder. To make up for them, use " b { "Mail a report" } " on each campaign’s desk." }
                p { a.button href="/" { "Your campaigns" } }
            }),
            check => checked(report(&check, "It did not pass, so nothing has changed")),
        },
        "check" => {
            let check = app.check_mailbox(&admin).await?;
            checked(report(&check, if check.has_passed { "Mail works" } else { "Mail is not working" }))
        }
        "disconnect" => Ok(app.disconnect_mailbox(&admin).await.map(|()| go_to("/mailbox".into()))?),
        _ => Err(Rejection::malformed("invalid_form", "use one of the form’s buttons").into()),
    }
}

fn report(check: &MailCheck, heading: &str) -> Markup {
    html! { div.note.good[check.has_passed].bad[!check.has_passed] {
        h2 { (heading) }
        dl.steps { @for Step { name, outcome } in &check.steps {
            dt { (name) " " @if outcome.is_ok() { span.tag.good { "ok" } } @else { span.tag.wax { "failed" } } }
            dd { @match outcome { Ok(words) | Err(words) => (words) } }
        } }
    } }
}
