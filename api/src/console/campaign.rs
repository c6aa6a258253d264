//! The campaign page, its feed of changes, and its export.

use ledger_engine::campaign::{DisputeStatus, ProposalStatus, Status};

use ledger_present::sentences::proposed;

use super::desk::deadline;
use super::widgets::to_copy;
use super::{board, play, share, timeline, umpire};
use crate::console::prelude::*;
use crate::web::{EntryQuery, Params, archive_file, export_file, follow};

const MAX_ENTRIES_REPLAYED: u64 = 40;

/// `?at=` takes the map, the standings and the timeline back to an entry. Orders are always for now.
pub async fn page(ctx: PageContext, request: HttpRequest) -> Page {
    let at = Fields::of_query(&request)?.number("at")?.unwrap_or(ctx.campaign().seq());
    ctx.page(Tab::Table, String::new(), move |ctx| content(ctx, at)).await
}

fn content(ctx: &PageContext, at: u64) -> Result<Markup, Problem> {
    let then = ctx.campaign().at(at, ctx.history())?;
    let state = ctx.campaign().view_of(&then, ctx.reader());
    Ok(html! {
        div #heading .stack data-live { (heading(ctx)?) (open_business(ctx)) }
        section #play aria-label="The board and your orders" data-board=(ctx.link("/board")) data-since=[last_own_entry(ctx)?] {
            div #board .sheet { (board::with_slider(ctx, at)) }
            div #side .sheet {
                div #selection .stack {}
                @if ctx.may_write() { (play::panel(ctx)) }
                div #notes .stack data-live { (board::notes(ctx, &then)) }
                details #key { summary { "Key to the board" } div {} }
            }
            @if ctx.may_write() { (play::send_bar()) }
        }
        div.columns {
            section #timeline .sheet data-live { (timeline::up_to(ctx, at)?) }
            div.column {
                section #standings .sheet data-live { (board::standings(ctx, &state)) }
                section.sheet { (share::section(ctx)) }
                section.sheet { (record(ctx)) }
            }
        }
    })
}

/// On a new browser, "since you were last here" counts from this.
fn last_own_entry(ctx: &PageContext) -> Verdict<Option<u64>> {
    let (last, Some(seat)) = (ctx.campaign().seq(), ctx.seat()) else { return Ok(None) };
    let first = last.saturating_sub(MAX_ENTRIES_REPLAYED).max(1);
    let entries = ctx.history().entries(first..=last)?;
    Ok(Some(entries.iter().rfind(|entry| entry.actor == *seat).map_or(first.max(2), |entry| entry.seq)))
}

fn heading(ctx: &PageContext) -> Result<Markup, Problem> {
    let campaign = ctx.campaign();
    let (table, deadline) = (campaign.table_for(&Reader::Observer), ctx.app().deadline(&ctx.access)?);
    Ok(html! {
        div.row.spread {
            div {
                h1 { (campaign.setup().name) }
                p.soft {
                    (campaign.setup().rulebook.about.name)
                    @if table.turn > 0 { " · Turn " (table.turn) }
                    @if let Some(phase) = &table.phase { " · " (label(phase)) }
                }
            }
            div.row { @if ctx.access.handle.is_archived() { span.tag.warn { "Archived" } } (status_tags(campaign, ctx.reader())) (deadline::tag(&deadline, ctx.app().ledger.now())) }
        }
        (deadline::changes(&deadline))
    })
}

/// Whether the game is over, paused, or waiting, and for whom.
pub fn status_tags(campaign: &Campaign, reader: &Reader) -> Markup {
    let (names, mut others) = (campaign.names(), campaign.awaiting().to_vec());
    others.retain(|seat| *reader != Reader::Seat(seat.clone()));
    html! {
        @match campaign.status() {
            Status::Ended => {
                @let winners = campaign.table_for(&Reader::Observer).winners.unwrap_or_default();
                span.tag.good { "Ended" @if !winners.is_empty() { ": won by " (names.seats(&winners)) } }
            }
            Status::Paused => span.tag.warn { "Paused" },
            Status::Active => {
                @if others.len() < campaign.awaiting().len() { span.tag.wax { "Your move" } }
                @if !others.is_empty() { span.tag { "Waiting for " (names.seats(&others)) } }
            }
        }
    }
}

fn open_business(ctx: &PageContext) -> Markup {
    let (disputes, proposals) = (ctx.campaign().disputes(ctx.reader()), ctx.campaign().proposals(ctx.reader()));
    html! {
        (umpire::prompt(ctx))
        @for dispute in disputes.iter().filter(|dispute| dispute.status == DisputeStatus::Open) {
            p.note.warn {
                (ctx.name_of(&dispute.by)) " disputes entry " (dispute.seq) ". "
                a href=(ctx.link(&format!("/disputes/{}", dispute.id))) { "Open the case" }
            }
        }
        @for proposal in proposals.iter().filter(|proposal| proposal.status == ProposalStatus::Open) {
            p.note.warn {
                (ctx.name_of(&proposal.by)) " proposes to " (proposed(&ctx.campaign().setup().rulebook, &ctx.campaign().names(), &proposal.remedy)) ". "
                a href=(ctx.link(&format!("/proposals/{}", proposal.id))) { "See it, and answer" }
            }
        }
    }
}

fn record(ctx: &PageContext) -> Markup {
    let key = ctx.app().ledger.signer().public_key();
    html! {
        h2 { "Check the record yourself" }
        p.soft { "The verifier is one file. It works offline, and shows any changed entry or unfair die in an export." }
        p.row {
            a.button href=(ctx.link("/export")) { "Export the record" }
            @if ctx.moderates() { a.button href=(ctx.link("/export.zip")) { "Export it with its pictures" } }
            a.button href="/verify" download="verify-campaign.html" { "Save the verifier" }
        }
        @if ctx.moderates() { p.soft { "Your export holds every secret. Players make their own." } }
        details.soft {
            summary { "The host’s key" }
            (to_copy("Keep it. The verifier says which key signed an export", &key.to_string()))
        }
    }
}

/// The API's stream, for a browser that has a cookie instead of a token.
pub async fn live(ctx: PageContext, request: HttpRequest, Params(query): Params<EntryQuery>) -> Page {
    follow(&ctx.browser.app, &request, ctx.access, query)
}

pub async fn archive(ctx: PageContext) -> Page {
    archive_file(ctx.browser.app, ctx.access).await
}

pub async fn export(ctx: PageContext, request: HttpRequest) -> Page {
    Ok(export_file(&ctx.browser.app, &request, ctx.access))
}
