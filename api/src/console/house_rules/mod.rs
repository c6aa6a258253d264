//! The Rules page. Everyone reads the script there, and whoever may rule on it has a workbench.

mod shelf;
mod trial;

use ledger_engine::table::Script;
use ledger_open_table::script::reference;

use super::chooser::FORM_ID;
use super::remedy::previewed;
use super::widgets::listing;
use crate::address_book::AddressBook;
use crate::console::prelude::*;

/// With no moderator, the players change it by consent.
pub fn may_change(ctx: &PageContext) -> bool {
    let is_entitled = ctx.moderates() || ctx.seat().is_some() && !ctx.campaign().has_moderator();
    ctx.campaign().setup().rulebook.about.is_freeform && ctx.may_write() && is_entitled
}

pub async fn page(ctx: PageContext) -> Page {
    ctx.page(Tab::Rules, "House rules".into(), content).await
}

fn content(ctx: &PageContext) -> Result<Markup, Problem> {
    let script = &ctx.campaign().setting().scenario.script;
    let book = ctx.moderates().then(|| AddressBook::of(&ctx.app().ledger, ctx.campaign())).transpose()?;
    let failure = book.and_then(|book| book.script_failure).filter(|it| it.script == Digest::of(script));
    Ok(html! {
        section #in-force .sheet data-live {
            h2 { "In force" }
            @if let Some(failure) = failure { p.note.bad { b { "An order was refused. " } (prose(&failure.detail)) } }
            @if script.trim().is_empty() { p.soft { "This campaign has no house rules." } } @else { (listing(script)) }
        }
        @if may_change(ctx) {
            section #shelf .sheet data-live { (shelf::section(ctx)) }
            section.sheet { (editor(ctx, script)) }
            section.sheet { details { summary { "What a script can use" } (functions()) } }
        }
    })
}

fn editor(ctx: &PageContext, script: &str) -> Markup {
    let orders = html! { textarea.orders name="orders" rows="2" spellcheck="false" autocapitalize="none" {} };
    let example = format!("Such as `as {} done`, or `next phase`, one on each line", ctx.campaign().seats()[0].id);
    html! {
        h2 { "Write your own" }
        div.task {
            form.previews.keeps id=(FORM_ID) method="post" action=(ctx.link("/rules")) {
                (hidden("form_key", &ctx.browser.form_key().to_string()))
                // A browser drops one line break after the opening tag.
                (field("The script", html! { textarea.script name="script" spellcheck="false" autocapitalize="none" { "\n" (script) } }, "In Rhai. Every player can read it"))
                (field("Orders to try", orders, &example))
                div.row {
                    button name="do" value="try" { "Check and try it" }
                    button name="do" value="random" { "Play it at random" }
                    small { "Both use a copy with dice of its own, and record nothing." }
                }
                div.fields {
                    (field("It holds from entry", html! { input type="number" name="from" min="2"; }, "Empty, from now. Otherwise, the orders since are played again under it"))
                    (field("Your reason", html! { input name="reason" placeholder="New house rules"; }, "It stays on record"))
                }
                button.primary { "Preview the change" }
            }
            div.answer role="status" {}
        }
    }
}

fn functions() -> Markup {
    html! {
        div.ruled { @for line in reference().lines() {
            @if let Some(heading) = line.strip_prefix("## ") { h3 { (heading) } }
            @else if let Some((signature, about)) = line.strip_prefix("| `").and_then(|row| row.split_once("` | ")) {
                div { p { code { (signature) } } p.soft { (prose(about.trim_end_matches([' ', '|']))) } }
            }
        } }
    }
}

pub async fn submit(ctx: PageContext, fields: Fields) -> Page {
    ctx.checked(&fields)?;
    if !may_change(&ctx) {
        return Err(Problem::forbidden(
            "moderator_only",
            "only the moderator of an open table changes its house rules",
        ));
    }
    let (script, usual_reason) = match fields.given("rule") {
        Some(rule) => shelf::with_rule(ctx.campaign(), rule, &fields)?,
        None => (fields.text("script").replace("\r\n", "\n"), "New house rules".into()),
    };
    let reason = fields.given("reason").unwrap_or(&usual_reason);
    let mut remedy = json!({"type": "reinterpret", "option": Script::OPTION, "value": script, "reason": reason});
    if fields.given("do").is_some() {
        return trial::answer(ctx, fields, remedy).await;
    }
    fields.number("from")?.into_iter().for_each(|from| remedy["from"] = from.into());
    previewed(ctx, remedy).await
}
