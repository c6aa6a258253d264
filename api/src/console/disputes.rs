//! The dispute desk: what is open, what was decided before, and each case file.

use std::collections::{BTreeMap, BTreeSet};

use ledger_engine::campaign::{Dispute, DisputeStatus, ProposalStatus, SCHEMAS, Statement, StatementKind};
use ledger_engine::rulings::{CaseFile, Precedent};

use super::{board, chooser, entry, timeline};
use ledger_present::sentences::proposed;

use crate::console::prelude::*;

const PRIVATE: &str = "It is about a secret, and what is said in it is kept from you.";

pub async fn list(ctx: PageContext, request: HttpRequest) -> Page {
    let query = Fields::of_query(&request)?;
    let content = move |ctx: &PageContext| {
        Ok(html! {
            div.columns {
                section #docket .sheet data-live { (docket(ctx)) }
                section.sheet { (precedents(ctx, &query)) }
            }
        })
    };
    ctx.page(Tab::Disputes, "Disputes and rulings".into(), content).await
}

fn docket(ctx: &PageContext) -> Markup {
    let (mut disputes, proposals) = (ctx.campaign().disputes(ctx.reader()), ctx.campaign().proposals(ctx.reader()));
    disputes.sort_by_key(|dispute| (dispute.status == DisputeStatus::Open, dispute.id));
    html! {
        h2 { "Disputes" }
        @if disputes.is_empty() { p.soft { "There are none. To raise one, choose an entry’s number in the timeline." } }
        ul.ruled { @for dispute in disputes.iter().rev() { li {
            p.row.spread {
                a href=(ctx.link(&format!("/disputes/{}", dispute.id))) { b { (ctx.name_of(&dispute.by)) " disputes entry " (dispute.seq) } }
                (status(dispute))
            }
            p { @if dispute.reason.is_empty() { span.soft { (PRIVATE) } } @else { (dispute.reason) } }
        } } }
        @if !proposals.is_empty() { h2 { "Proposed corrections" } }
        ul.ruled { @for proposal in proposals.iter().rev() { li {
            p.row.spread {
                a href=(ctx.link(&format!("/proposals/{}", proposal.id))) { b { (ctx.name_of(&proposal.by)) " proposes to " (proposed(&ctx.campaign().setup().rulebook, &ctx.campaign().names(), &proposal.remedy)) } }
                span.tag.warn[proposal.status == ProposalStatus::Open] { (format!("{:?}", proposal.status)) }
            }
            p { (proposal.reason) }
        } } }
    }
}

pub fn status(dispute: &Dispute) -> Markup {
    let (is_open, is_upheld) = (dispute.status == DisputeStatus::Open, dispute.status == DisputeStatus::Upheld);
    html! { span.tag.warn[is_open].good[is_upheld] { (format!("{:?}", dispute.status)) @if dispute.pause { ", and play is stopped" } } }
}

fn precedents(ctx: &PageContext, query: &Fields) -> Markup {
    let found = ctx.campaign().precedents(query.text("q"), ctx.reader());
    html! {
        h2 { "Past rulings" }
        form.inline {
            @if let Some(viewpoint) = query.given("as") { (hidden("as", viewpoint)) }
            input type="search" name="q" value=(query.text("q")) aria-label="Words to look for";
            button { "Search" }
        }
        ul #precedents .ruled data-live {
            @if found.is_empty() { li.soft { @if query.given("q").is_some() { "None has those words." } @else { "There are none yet." } } }
            @for ruling in found.iter().rev() { li {
                p { b { (label(&ruling.kind)) } ", in " (ctx.entry_link(ruling.seq)) (by_agreement(ctx, &ruling.by, ruling.proposal)) @if !ruling.in_force { " " span.tag { "No longer in force" } } }
                p { (ruling.reason) }
                @if let Some(claim) = ruling.claim.as_ref().filter(|claim| !claim.is_empty()) { p.soft { "The claim: " (claim) } }
            } }
        }
    }
}

fn by_agreement(ctx: &PageContext, maker: &Actor, proposal: Option<u64>) -> Markup {
    html! { @if let Some(id) = proposal {
        ", by agreement on " a href=(ctx.link(&format!("/proposals/{id}"))) { (ctx.name_of(maker)) "’s proposal" }
    } }
}

pub async fn case(ctx: PageContext, path: Path<(String, u64)>) -> Page {
    let id = path.1;
    ctx.page(Tab::Disputes, format!("Dispute {id}"), move |ctx| case_file(ctx, id)).await
}

fn case_file(ctx: &PageContext, id: u64) -> Result<Markup, Problem> {
    let CaseFile { dispute, entry, author_saw, order_text, .. } = ctx.access.case_file(id)?;
    Ok(html! {
        div.pair {
            section #hearing .sheet data-live { (hearing(ctx, &dispute)) }
            section #disputed .sheet data-live {
                h2 { "The entry in dispute" }
                (timeline::in_full(ctx, &entry))
                @if let Some(text) = order_text { div { small { "The order, as it was written" } pre tabindex="0" { (text) } } }
                @if let Some(state) = author_saw {
                    details #author-saw { summary { "What its sender could see" } div.stack { (board::standings(ctx, &state)) } }
                }
            }
        }
        section #before-and-after .sheet data-live { (entry::before_and_after(ctx, entry.seq, entry.seq)?) }
        (chooser::section(ctx, &entry, Some(&dispute))?)
    })
}

fn hearing(ctx: &PageContext, dispute: &Dispute) -> Markup {
    let is_kept_out = dispute.reason.is_empty();
    let said = dispute.statements.iter().map(|said| (said.seq, statement(ctx, said)));
    let course: BTreeMap<u64, Markup> = other_rulings(ctx, dispute).into_iter().chain(said).collect();
    let say = |kind: &str, name: &str, title: &str, button: &str| {
        let text = field(title, html! { textarea name={ "text/" (name) } rows="2" required {} }, "");
        ctx.command_form(kind, &json!({"type": kind, "dispute": dispute.id}), html! { (text) button { (button) } })
    };
    html! {
        div.row.spread { h2 { "What has been said" } (status(dispute)) }
        @if is_kept_out {
            p.soft { (PRIVATE) }
        } @else if dispute.private {
            p.soft { "It is about a secret. The other players see that it was raised, and not what is said." }
        }
        ol.ruled { @for step in course.values() { li { (step) } } }
        @match dispute.status {
            _ if !ctx.may_write() || is_kept_out => {},
            DisputeStatus::Open => {
                (say("testify", "text", "Your statement", "Add it"))
                @if ctx.seat().is_some_and(|seat| seat == dispute.pressed_by()) {
                    @let what = if dispute.appellant().is_some() { "appeal" } else { "dispute" };
                    (ctx.command_form("withdraw", &json!({"type": "withdraw", "dispute": dispute.id}), html! { button { "Withdraw the " (what) } }))
                }
            }
            DisputeStatus::Upheld | DisputeStatus::Dismissed => {
                (say("appeal", "reason", "If something was missed", "Appeal"))
                @if let Some(seq) = chooser::ruling_to_undo(ctx, dispute.id) {
                    p { a href={ (ctx.link(&format!("/entries/{seq}"))) "#remedy" } { "Undo the ruling" } }
                }
            }
            DisputeStatus::Withdrawn => {},
        }
    }
}

fn statement(ctx: &PageContext, said: &Statement) -> Markup {
    let deed = match said.kind {
        StatementKind::Raised => "raised it",
        StatementKind::Testified => "added",
        StatementKind::Upheld => "upheld it",
        StatementKind::Dismissed => "dismissed it",
        StatementKind::Withdrawn => "withdrew it",
        StatementKind::Appealed => "appealed",
        StatementKind::AppealWithdrawn => "withdrew the appeal",
    };
    step(ctx, (said.seq, &said.at), (&said.by, said.proposal), html! { (deed) }, &said.text)
}

/// The rulings since a dispute was raised that do not name it, but changed its entry or undid one of its rulings.
fn other_rulings(ctx: &PageContext, dispute: &Dispute) -> Vec<(u64, Markup)> {
    let campaign = ctx.campaign();
    let (disputed, mut rulings, mut steps) = (campaign.origin(dispute.seq), BTreeSet::new(), Vec::new());
    let is_later_remedy = |it: &Precedent| it.seq > dispute.id && SCHEMAS.remedy.has(&it.kind);
    for ruling in campaign.precedents("", ctx.reader()).into_iter().filter(is_later_remedy) {
        let target = ruling.target.filter(|_| ruling.kind != "reinterpret");
        let voids_for_good =
            |seq: u64| campaign.in_effect(seq).is_none() && campaign.voided_by(seq) == Some(ruling.seq);
        let undone = rulings.iter().copied().find(|seq| target == Some(*seq) || voids_for_good(*seq));
        let deed = match undone {
            _ if ruling.dispute == Some(dispute.id) => None,
            Some(undone) => Some(html! { "undid the ruling in " (ctx.entry_link(undone)) }),
            None if target == Some(disputed) && ruling.kind == "amend" => Some(html! { "amended the entry" }),
            None if target == Some(disputed) || voids_for_good(dispute.seq) => Some(html! { "voided the entry" }),
            None => continue,
        };
        rulings.insert(ruling.seq);
        let told = |deed| step(ctx, (ruling.seq, &ruling.at), (&ruling.by, ruling.proposal), deed, &ruling.reason);
        steps.extend(deed.map(|deed| (ruling.seq, told(deed))));
    }
    steps
}

/// One step of a case: when it was, whose it was and by which proposal, what they did, and their words.
fn step(
    ctx: &PageContext,
    (seq, at): (u64, &str),
    (by, proposal): (&Actor, Option<u64>),
    deed: Markup,
    text: &str,
) -> Markup {
    html! {
        p {
            b { @if proposal.is_some() { "The players" } @else { (ctx.name_of(by)) } }
            " " (deed) (by_agreement(ctx, by, proposal))
            small { " · " (time(at)) " · " (ctx.entry_link(seq)) }
            @if ctx.campaign().in_effect(seq).is_none() { " " span.tag { "Undone" } }
        }
        p.written { (text) }
    }
}
