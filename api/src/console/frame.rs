//! What every page shares: its head and bar, its security headers, and how a refusal looks.

use actix_web::HttpResponse;
use actix_web::body::{BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{self, HeaderValue};
use actix_web::http::{Method, StatusCode};
use actix_web::middleware::Next;
use ledger_engine::campaign::{DisputeStatus, ProposalStatus};
use maud::{DOCTYPE, Markup, html};

use super::session::{PageContext, address};
use super::widgets::prose;
use crate::app::Permission;
use crate::prelude::*;
use crate::web::{Problem, blocking};

pub const HTML: &str = "text/html; charset=utf-8";
/// Nothing inline runs, and nothing comes from elsewhere.
pub const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub type Page = Result<HttpResponse, Problem>;

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Table,
    Umpire,
    SetUp,
    Rules,
    Disputes,
    Charts,
    Desk,
    Other,
}

/// Adds the security headers, and turns a problem document into a page.
pub async fn finish(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let mut response = next.call(request).await?.map_into_boxed_body();
    let is_form = response.request().method() == Method::POST;
    let problem = response.response().error().and_then(|error| error.as_error::<Problem>());
    if let Some(page) = problem.map(|problem| refusal(problem, is_form)) {
        response = response.map_body(|_, _| BoxBody::new(page.into_string()));
        response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(HTML));
    }
    let usual = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    for (name, value) in usual {
        if !response.headers().contains_key(&name) {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
    }
    Ok(response)
}

fn refusal(problem: &Problem, is_form: bool) -> Markup {
    let document = &problem.document;
    let note = html! {
        div.note.bad {
            @if document.faults.len() > 1 {
                p { "Please mend these:" }
                ul { @for fault in &document.faults { li { (prose(&fault.detail)) " " small { (fault.pointer) } } } }
            } @else {
                p { (prose(&document.detail)) @if let Some(rule) = &document.rule { " " span.tag { (rule) } } }
            }
        }
    };
    let title = match document.status {
        _ if is_form => "That was not done",
        401 => "Please sign in",
        404 => "There is nothing here",
        _ => "This page cannot be shown",
    };
    let body = html! {
        h1 { (title) }
        div #answer { (note) }
        p.row { a.button href="/" { "Your campaigns" } @if document.status == 401 { a.button href="/join" { "Sign in" } } }
    };
    plain(title, body)
}

pub async fn no_page() -> Page {
    Err(Rejection::missing("unknown_route", "there is no page at this address").into())
}

pub fn respond(status: StatusCode, page: Markup) -> HttpResponse {
    HttpResponse::build(status).content_type(HTML).body(page.into_string())
}

/// The answer to a form that changed something.
pub fn done(answer: Markup) -> Page {
    Ok(respond(StatusCode::CREATED, plain("Done", html! { div #answer .stack { (answer) } })))
}

/// The answer to a form that changed nothing.
pub fn checked(answer: Markup) -> Page {
    Ok(respond(StatusCode::OK, plain("Checked", html! { div #answer .stack { (answer) } })))
}

pub fn go_to(address: String) -> HttpResponse {
    HttpResponse::SeeOther().insert_header((header::LOCATION, address)).finish()
}

/// A page that belongs to no campaign.
pub fn plain(title: &str, content: Markup) -> Markup {
    document(title, html! { body { header.bar { (brand()) } main.narrow { (content) } } })
}

fn brand() -> Markup {
    html! { a.brand href="/" { img src="/icon.svg" alt="" width="22" height="22"; "Campaign Ledger" } }
}

pub fn document(title: &str, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Campaign Ledger" }
                link rel="icon" href="/icon.svg";
                link rel="stylesheet" href="/console.css";
                script type="module" src="/scripts/console.js" {}
            }
            (body)
        }
    }
}

impl PageContext {
    /// A live page of the campaign. It is made off the thread that serves requests, since it may replay history.
    pub async fn page(
        self,
        tab: Tab,
        title: String,
        content: impl FnOnce(&PageContext) -> Result<Markup, Problem> + Send + 'static,
    ) -> Page {
        let page = blocking(move || content(&self).map(|content| self.framed(tab, &title, content))).await?;
        Ok(respond(StatusCode::OK, page))
    }

    fn framed(&self, tab: Tab, title: &str, content: Markup) -> Markup {
        let (campaign, reader) = (self.campaign(), self.reader());
        let is_borrowed = !self.moderates() && self.access.authorize(Permission::Moderate).is_ok();
        let who = match reader {
            Reader::Moderator => "Moderator".into(),
            Reader::Seat(seat) => self.name_of(seat),
            Reader::Observer => "Onlooker".into(),
        };
        let name = &campaign.setup().name;
        let body = html! {
            body data-feed=(self.link(&format!("/live?after={}", campaign.seq()))) data-seq=(campaign.seq()) {
                header.bar { (brand()) (self.tabs(tab)) span.who { (who) } }
                main {
                    @if is_borrowed {
                        p.note.warn {
                            "You are looking as " b { (who) } ". "
                            @if self.may_write() { "What you send is on record as the moderator’s, for this player. " }
                            a href=(address(&campaign.setup().id, "", None)) { "Back to the moderator’s view" }
                        }
                    }
                    @if tab != Tab::Table {
                        div { a.soft href=(self.link("")) { (name) } h1 { (title) } }
                    }
                    (content)
                }
                div #toast role="status" { div {} button aria-label="Close" { "✕" } }
            }
        };
        document(&if tab == Tab::Table { name.clone() } else { format!("{title} · {name}") }, body)
    }

    fn tabs(&self, current: Tab) -> Markup {
        let (disputes, proposals) = (self.campaign().disputes(self.reader()), self.campaign().proposals(self.reader()));
        let open = disputes.iter().filter(|dispute| dispute.status == DisputeStatus::Open).count()
            + proposals.iter().filter(|proposal| proposal.status == ProposalStatus::Open).count();
        let desk = if self.moderates() { "Desk" } else { "Your seat" };
        let tabs = [
            (Tab::Table, "", "Table"),
            (Tab::Umpire, "/umpire", "Umpire"),
            (Tab::SetUp, "/set-up", "Set-up"),
            (Tab::Rules, "/rules", "Rules"),
            (Tab::Disputes, "/disputes", "Disputes"),
            (Tab::Charts, "/charts", "Charts"),
            (Tab::Desk, "/desk", desk),
        ];
        let is_offered = |tab: Tab| match tab {
            Tab::Desk => self.may_write(),
            Tab::Umpire => self.moderates() && self.campaign().setting().scenario.holds_orders(),
            Tab::SetUp => self.moderates() && self.campaign().setup().rulebook.about.is_freeform,
            Tab::Rules => super::house_rules::may_change(self) || !self.campaign().setting().scenario.script.is_empty(),
            _ => true,
        };
        html! {
            nav #tabs data-live {
                @for (tab, page, label) in tabs.into_iter().filter(|(tab, ..)| is_offered(*tab)) {
                    a href=(self.link(page)) aria-current=[(tab == current).then_some("page")] {
                        (label)
                        @if tab == Tab::Disputes && open > 0 { span.tag.wax { (open) } }
                    }
                }
            }
        }
    }
}
