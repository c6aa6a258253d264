//! A proposal's page: what it is about, what it would do, and the players' answers.

use ledger_engine::campaign::{ProposalStatus, SCHEMAS};

use super::preview::{preview, subject};
use super::timeline;
use crate::console::prelude::*;

pub async fn page(ctx: PageContext, path: Path<(String, u64)>) -> Page {
    let id = path.1;
    ctx.page(Tab::Disputes, format!("Proposal {id}"), move |ctx| content(ctx, id)).await
}

fn content(ctx: &PageContext, id: u64) -> Result<Markup, Problem> {
    let (campaign, reader, history) = (ctx.campaign(), ctx.reader(), ctx.history());
    let proposal = campaign.proposal(id, reader)?;

    let answer = |kind: &str, button| ctx.command_form(kind, &json!({"type": kind, "proposal": id}), button);
    let is_open = proposal.status == ProposalStatus::Open;
    let is_secret = proposal.remedy["command"]["type"] == "hidden";
    Ok(html! {
        section #proposal .sheet data-live {
            div.row.spread { h2 { "What is proposed" } span.tag.warn[is_open] { (format!("{:?}", proposal.status)) } }
            (timeline::brief(ctx, &show(campaign, history.entry(id)?, reader)))
            p { "Agreed to by " (campaign.names().seats(&proposal.agreed)) "." }
            (subject(ctx, &proposal.remedy)?)
            @if let Some(decision) = ctx.access.preview_proposal(id, ctx.app().ledger.now()) {
                (preview(ctx, &decision)?)
            } @else if is_open && is_secret {
                p.note.warn { "Its order is a secret that is kept from you, so you cannot agree to it. The moderator can make that ruling." }
            } @else if is_open && SCHEMAS.remedy.has(&proposal.kind) {
                p.note.warn { "It cannot be carried out as the game now stands." }
            }
            @if let Some(seat) = ctx.seat().filter(|_| is_open) {
                div.row {
                    @if !proposal.agreed.contains(seat) && !is_secret { (answer("agree", html! { button.primary { "Agree" } })) }
                    (answer("decline", html! { button { @if *seat == proposal.by { "Withdraw it" } @else { "Turn it down" } } }))
                }
            }
        }
    })
}
