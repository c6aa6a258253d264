//! A live map and timeline for another site's iframe. It reads no cookie, and is always an observer's view.

use actix_web::http::header;
use actix_web::middleware::{DefaultHeaders, from_fn};
use actix_web::web::{self, ServiceConfig};
use ledger_engine::campaign::RecordEventKind;
use ledger_present::chronicle::passage;
use ledger_present::picture::{Picture, Subject};
use maud::PreEscaped;

use super::campaign::status_tags;
use super::frame::{POLICY, document, finish, respond};
use crate::app::{Access, Order};
use crate::console::prelude::*;
use crate::web::{Params, Policy, TOKEN_PARAMETER, blocking};

const ENTRIES_SHOWN: usize = 20;
/// It looks no further back for entries that have news.
const ENTRIES_READ: u64 = 200;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct EmbedQuery {
    /// Left out, both.
    show: Option<Part>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Part {
    Map,
    Timeline,
}

/// Any site may frame the page, and its refusals too. It has no form, so nobody can be tricked into sending one.
pub fn routes(config: &mut ServiceConfig) {
    let policy = POLICY.replace("frame-ancestors 'none'", "frame-ancestors *");
    let headers = DefaultHeaders::new()
        .add((header::CONTENT_SECURITY_POLICY, policy))
        .add((header::REFERRER_POLICY, "no-referrer"));
    let route = Policy { cached: false, takes_query: true, ..Policy::READ }.govern(web::get().to(page));
    config.service(web::resource("/embed/{campaign}").route(route).wrap(headers).wrap(from_fn(finish)));
}

/// What a club puts in its page. A public campaign needs no token.
pub fn snippet(base: &str, campaign: &Campaign, token: Option<&str>) -> String {
    let address = with_token(format!("{base}/embed/{}", campaign.setup().id), token);
    html! { iframe src=(address) title=(campaign.setup().name) width="100%" height="640" {} }.into_string()
}

fn with_token(address: String, token: Option<&str>) -> String {
    let Some(query) = token.and_then(|token| serde_urlencoded::to_string([(TOKEN_PARAMETER, token)]).ok()) else {
        return address;
    };
    format!("{address}{}{query}", if address.contains('?') { '&' } else { '?' })
}

async fn page(request: HttpRequest, access: Access, Params(query): Params<EmbedQuery>) -> Page {
    if access.caller.as_ref().is_some_and(|caller| caller.sender(access.id()).is_some()) {
        let detail = "this token can play, and every visitor could copy it; revoke it if it has been published, and use an \
            onlooker’s";
        return Err(Problem::forbidden("token_can_play", detail));
    }
    let token = Fields::of_query(&request)?.given(TOKEN_PARAMETER).map(str::to_owned);
    let access = Access { reader: Reader::Observer, ..access };
    Ok(respond(StatusCode::OK, blocking(move || content(&access, query.show, token.as_deref())).await?))
}

fn content(access: &Access, show: Option<Part>, token: Option<&str>) -> Verdict<Markup> {
    let (campaign, name) = (&*access.campaign, &access.campaign.setup().name);
    let route = |route: String| with_token(format!("/v1/campaigns/{}/{route}", access.id()), token);
    let images = &|image: &Digest| Some(route(format!("images/{image}")));
    let picture = Picture { images, ..Picture::new(campaign, campaign, &access.reader, access.handle.history()) };
    let has_map = show.map_or_else(|| picture.subjects().contains(&Subject::Map), |part| part == Part::Map);
    let map = has_map.then(|| picture.svg(Subject::Map)).transpose()?;
    let (now, timeline) =
        (campaign.period_of(campaign.seq() + 1), (show != Some(Part::Map)).then(|| timeline(access)).transpose()?);
    let body = html! {
        body.embedded data-feed=(route(format!("stream?after={}", campaign.seq()))) data-seq=(campaign.seq()) {
            header #heading .row.spread data-live {
                div {
                    h1 { (name) }
                    p.soft {
                        (campaign.setup().rulebook.about.name)
                        @if now.turn > 0 { " · Turn " (now.turn) }
                        @if let Some(phase) = &now.phase { " · " (label(phase)) }
                    }
                }
                div.row { (status_tags(campaign, &access.reader)) }
            }
            main {
                div #map .map data-live { @if let Some(svg) = map { (PreEscaped(svg)) } }
                @if let Some(timeline) = timeline {
                    section tabindex="0" aria-label="Timeline" { ol #timeline .ruled data-live { (timeline) } }
                }
            }
        }
    };
    Ok(document(name, body))
}

/// The latest news that stands, newest first.
fn timeline(access: &Access) -> Verdict<Markup> {
    let (campaign, mut told) = (&access.campaign, Vec::new());
    let mut unread = campaign.seq().saturating_sub(ENTRIES_READ) + 1..=campaign.seq();
    while told.len() < ENTRIES_SHOWN && !unread.is_empty() {
        let entries = access.read_on(&mut unread, Order::Desc, (ENTRIES_SHOWN - told.len()) as u64)?;
        let standing = entries.into_iter().filter(|entry| campaign.voided_by(entry.seq).is_none());
        told.extend(
            standing.map(|entry| (narrate(campaign, &entry), entry)).filter(|(narrative, _)| narrative.has_news),
        );
    }
    Ok(html! { @for (narrative, entry) in &told {
        li { div.entry.ruling[entry.has_event(RecordEventKind::Ruled)] {
            span.seq { "#" (entry.seq) }
            div.stack { (passage(narrative)) small { (time(campaign.first_played(entry.seq).unwrap_or(&entry.at))) } }
        } }
    } })
}
