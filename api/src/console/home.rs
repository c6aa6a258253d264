//! The front page, and signing in and out.

use actix_web::HttpResponse;
use actix_web::http::header;
use ledger_store::Caller;

use super::campaign::status_tags;
use super::desk::troubles;
use super::frame::{go_to, plain, respond};
use super::session::address;
use super::widgets::form;
use super::{hosting, retire, solo};
use crate::console::prelude::*;
use crate::invitations::Invitation;

const CAMPAIGNS_A_PAGE: usize = 50;
const SIGNING_OUT: &str = "To come back you will need your link, and one from a letter lasts only 14 days. Sign out?";

pub async fn page(browser: Browser, request: HttpRequest) -> Page {
    let (ledger, query) = (&browser.app.ledger, Fields::of_query(&request)?);
    let is_own = |id: &str| !browser.credentials_for(id).is_empty();
    let mut ids = ledger.campaign_ids(query.given("after"), CAMPAIGNS_A_PAGE + 1, |info| {
        info.public && !info.archived || is_own(info.id)
    });
    let next = (ids.len() > CAMPAIGNS_A_PAGE).then(|| ids[CAMPAIGNS_A_PAGE - 1].clone());
    ids.truncate(CAMPAIGNS_A_PAGE);
    let (mut own, mut public, mut archived) = (Vec::new(), Vec::new(), Vec::new());
    for id in &ids {
        let row = match ledger.campaign(id).await {
            Ok(handle) => row(&browser, &handle.head()),
            Err(error) => html! { li { b { (id) } " cannot be opened: " (error) (retire_link(&browser, id)) } },
        };
        match (ledger.is_archived(id), is_own(id)) {
            (true, _) => archived.push(row),
            (false, true) => own.push(row),
            (false, false) => public.push(row),
        }
    }
    let content = html! {
        div.row.spread {
            h1 { "Campaigns" }
            span.row {
                a.button href="/league" { "The league" }
                @if browser.admin().is_some() { a.button.primary href="/new" { "New campaign" } }
            }
        }
        @if let Some(admin) = browser.admin() { (hosting::alerts(ledger, admin.form_key)) (troubles(&browser.app)) }
        @if browser.credentials.is_empty() {
            p.lead { "Fair dice, secret cards and a record that nobody can rewrite, for war games played by email." }
        } @else if own.is_empty() && archived.is_empty() {
            p.lead { "There are no campaigns yet. Create one, and you will get a link to send to each player." }
        }
        @for (title, rows) in [("Yours", own), ("Open to onlookers", public), ("Archived", archived)] {
            @if !rows.is_empty() { section.sheet { h2 { (title) } ul.ruled { @for row in rows { (row) } } } }
        }
        @if let Some(next) = next { a href={ "/?after=" (next) } { "More campaigns" } }
        @if let Some(admin) = browser.admin() { section.sheet { (solo::section(admin.form_key)) } }
        @if browser.admin().is_some() { section.sheet { (hosting::section(&browser.app)) } }
        @if let Some(credential) = browser.credentials.first() {
            div.row { a.button href="/join" { "Add an invitation" } (form("/leave", credential.form_key, "", html! { button data-confirm=(SIGNING_OUT) { "Sign out" } })) }
        } @else {
            section.sheet { h2 { "Sign in" } (join_form()) }
        }
        p.soft { a href="/verify" { "Verify a record" } " · " a href="/docs" { "The API, for programmers" } }
    };
    Ok(respond(StatusCode::OK, plain("Campaigns", content)))
}

/// The name leads to a player's own seat if they have one, so that a host who plays does not see secrets by a slip.
fn row(browser: &Browser, campaign: &Campaign) -> Markup {
    let (setup, names) = (campaign.setup(), campaign.names());
    let mut readers: Vec<Reader> =
        browser.credentials_for(&setup.id).into_iter().map(|(_, reader)| campaign.allowed(reader)).collect();
    readers.dedup();
    let first = readers.iter().find(|reader| matches!(reader, Reader::Seat(_))).or(readers.first());
    html! {
        li {
            div.row.spread {
                h3 { a href=(address(&setup.id, "", first)) { (setup.name) } }
                @if !browser.app.ledger.is_archived(&setup.id) {
                    span.row { (status_tags(campaign, first.unwrap_or(&Reader::Observer))) }
                }
            }
            p.soft {
                (setup.rulebook.about.name) " · " (time(campaign.updated_at()))
                @for reader in &readers {
                    " · " a href=(address(&setup.id, "", Some(reader))) {
                        @match reader {
                            Reader::Moderator => "Moderate",
                            Reader::Seat(seat) => { "Play as " (names.seat(seat)) },
                            Reader::Observer => "Look on",
                        }
                    }
                }
                (retire_link(browser, &setup.id))
            }
        }
    }
}

fn retire_link(browser: &Browser, campaign: &str) -> Markup {
    let words = if browser.app.ledger.is_archived(campaign) { "Bring back or erase" } else { "Archive or erase" };
    html! { @if browser.admin().is_some() { " · " a href=(retire::address(campaign)) { (words) } } }
}

fn join_form() -> Markup {
    let link = html! { input name="link" type="password" autocomplete="off" required; };
    let hint = "Opening the link signs you in too. If you run this service, paste the admin token here.";
    html! {
        form.join method="post" action="/join" { (field("Your invitation link", link, hint)) button.primary { "Sign in" } }
        div.answer role="status" {}
    }
}

pub async fn join_page() -> HttpResponse {
    respond(StatusCode::OK, plain("Sign in", html! { h1 { "Sign in" } section.sheet { (join_form()) } }))
}

pub async fn join(browser: Browser, request: HttpRequest, fields: Fields) -> Page {
    if !is_from_here(&browser, &request) {
        return Err(Problem::forbidden("other_site", "another site cannot sign you in; open your invitation link"));
    }
    let pasted = fields.text("link").trim();
    // Mail programs wrap a link, and put brackets and full stops around it.
    let in_link: Option<String> = pasted.split_once("/join#").map(|(_, token)| token.split_whitespace().collect());
    let in_link = in_link.as_deref().unwrap_or(pasted);
    let bare = in_link.trim_end_matches(['>', ')', '.', ',']);
    let exchanged = match Invitation::find(&browser.app.ledger, bare)? {
        // People open the same letter again to get to their game, which must work when the invitation no longer does.
        Some(invitation) if browser.credentials.iter().any(|credential| invitation.is_held_by(&credential.caller)) => {
            return Ok(go_to(address(&invitation.campaign, "", Some(&invitation.reader()))));
        }
        Some(invitation) => Some(browser.app.accept_invitation(invitation, bare).await?),
        None => None,
    };
    let mut tokens = [in_link, bare].into_iter().chain(exchanged.as_deref());
    let found = tokens.find_map(|token| Some((token, browser.app.ledger.authenticate(token)?)));
    let (token, caller) = found.ok_or_else(|| {
        Problem::unauthorized("this link is cut short, or has been replaced; ask your moderator for a new one")
    })?;
    let mut response = go_to(match &caller {
        Caller::Admin | Caller::ReadOnly(_) => "/".into(),
        Caller::Member(grant) => address(&grant.campaign, "", caller.reader(&grant.campaign).as_ref()),
    });
    response.add_cookie(&browser.cookie(&caller, token)).expect("our cookies are plain text");
    Ok(response)
}

/// Signing in has no form key yet, so it goes by what the browser says of the form's origin.
fn is_from_here(browser: &Browser, request: &HttpRequest) -> bool {
    let sent = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let host = |url: &str| url.split_once("://").map(|(_, host)| host.to_owned());
    match (sent("sec-fetch-site"), sent(header::ORIGIN.as_str())) {
        (Some(site), _) => site == "same-origin",
        (None, origin) => origin.is_none_or(|origin| host(origin) == host(&browser.base)),
    }
}

pub async fn leave(browser: Browser, fields: Fields) -> Page {
    browser.check(&fields)?;
    let mut response = go_to("/".into());
    for credential in &browser.credentials {
        response.add_removal_cookie(&browser.cookie(&credential.caller, "")).expect("our cookies are plain text");
    }
    Ok(response)
}
