//! Previewing a remedy, and confirming it. A moderator rules; a player proposes.

use ledger_engine::campaign::{RecordEventKind, SCHEMAS, SET_UP, is_play};
use ledger_engine::record::Item;
use ledger_present::orders::{Ask, Mode, Order};

use super::chooser::{FORM_ID, language_of};
use super::frame::{checked, plain, respond};
use super::play::carry_out;
use super::preview::{preview, subject};
use crate::app::CommandRequest;
use crate::console::prelude::*;
use crate::web::blocking;

/// The chooser's form asks for a preview, and the form in that preview confirms it.
pub async fn submit(ctx: PageContext, fields: Fields) -> Page {
    ctx.checked(&fields)?;
    if let Some(previewed) = fields.number("previewed")? {
        return confirm(ctx, fields.object(), previewed).await;
    }
    let (ctx, remedy) = blocking(move || read(&ctx, &fields).map(|remedy| (ctx, remedy))).await?;
    previewed(ctx, remedy).await
}

/// The preview of a remedy, with the form that confirms it.
pub async fn previewed(ctx: PageContext, remedy: Value) -> Page {
    let ruling = if ctx.moderates() { Some(ctx.app().preview(&ctx.access, remedy.clone()).await?) } else { None };
    let answer = blocking(move || {
        let proposed = || ctx.access.preview_agreed(&SCHEMAS.remedy.read(&remedy)?, ctx.app().ledger.now());
        let decision = ruling.map_or_else(proposed, Ok)?;
        let confirm = html! {
            (hidden("json/", &remedy.to_string()))
            (hidden("previewed", &ctx.campaign().seq().to_string()))
            div.row {
                button.primary { @if ctx.moderates() { "Confirm the ruling" } @else { "Propose it" } }
                small { "Nothing has changed yet." }
            }
        };
        Verdict::Ok(html! {
            h2 { "Preview" }
            (subject(&ctx, &remedy)?)
            (preview(&ctx, &decision)?)
            div.task { (ctx.form("/remedy", "", confirm)) }
        })
    });
    checked(answer.await?)
}

/// A remedy is refused if play has moved on, since it would then not be the one that was previewed. A finding leaves the
/// game as it is, whatever has been played.
async fn confirm(ctx: PageContext, remedy: Value, previewed: u64) -> Page {
    let is_remedy = SCHEMAS.remedy.has(remedy["type"].as_str().unwrap_or_default());
    let (ctx, news) = blocking(move || news_since(&ctx, previewed).map(|news| (ctx, news))).await?;
    if let Some(news) = news.filter(|_| is_remedy) {
        let note = html! {
            div #answer { div.note.bad.row { (news) " since this preview. " button form=(FORM_ID) { "Preview again" } } }
        };
        return Ok(respond(StatusCode::CONFLICT, plain("That was not done", note)));
    }
    let command = if ctx.moderates() { remedy } else { json!({"type": "propose", "remedy": remedy}) };
    let expected_seq = is_remedy.then(|| ctx.campaign().seq());
    carry_out(ctx, CommandRequest { command, expected_seq, ..CommandRequest::default() }).await
}

/// The first thing after an entry that changed the game. An entry of which the reader sees nothing may have done so.
fn news_since(ctx: &PageContext, seq: u64) -> Verdict<Option<String>> {
    let (campaign, mut news) = (ctx.campaign(), None);
    campaign.check_seq(seq)?;
    ctx.history().each(seq + 1..=campaign.seq(), &mut |entry| {
        let entry = campaign.filter(entry, ctx.reader());
        let who = ctx.name_of(&entry.sender().author());
        let told = if entry.has_event(RecordEventKind::Ruled) {
            Some("A ruling has been made".into())
        } else if entry.items().all(Item::is_hidden) {
            Some(format!("{who} has done something in secret"))
        } else {
            is_play(&entry).then(|| format!("{who} has moved"))
        };
        news = news.take().or(told);
        Ok(())
    })?;
    Ok(news)
}

/// The command that the chooser's fields ask for.
fn read(ctx: &PageContext, fields: &Fields) -> Verdict<Value> {
    let (mut remedy, seq) = (fields.object(), fields.number("seq")?.unwrap_or_default());
    ctx.campaign().check_seq(seq)?;
    let readings = remedy.as_object_mut().and_then(|remedy| remedy.remove("readings")).unwrap_or_default();
    match fields.text("text/type") {
        "undo" => remedy = json!({"type": "strike", "seq": fields.number("ruling")?, "reason": remedy["reason"]}),
        "strike" => remedy["seq"] = seq.into(),
        "amend" => (remedy["seq"], remedy["command"]) = (seq.into(), amendment(ctx, seq, fields.text("order"))?),
        "deal_again" => {
            (remedy["type"], remedy["seq"]) = ("amend".into(), seq.into());
            (remedy["command"], remedy["chance"]) = (json!({"type": SET_UP}), "reroll".into());
        }
        "rewind" => remedy["to"] = (seq - 1).into(),
        "reinterpret" => {
            let [(option, value)] = Vec::from_iter(readings.as_object().into_iter().flatten())[..] else {
                let detail = "choose exactly one reading; each is a ruling of its own";
                return Err(Rejection::refused("one_reading", detail));
            };
            (remedy["option"], remedy["value"]) = (json!(option), value.clone());
            // To choose the reading that is in force is to backdate it.
            let is_in_force = ctx.campaign().table_for(&Reader::Observer).options.get(option) == Some(value);
            if is_in_force || fields.given("from_here").is_some() {
                remedy["from"] = seq.into();
            }
        }
        _ => {}
    }
    if fields.given("reroll").is_some() && matches!(fields.text("text/type"), "strike" | "amend" | "reinterpret") {
        remedy["chance"] = "reroll".into();
    }
    Ok(remedy)
}

fn amendment(ctx: &PageContext, seq: u64, order: &str) -> Verdict<Value> {
    let then = ctx.campaign().at(seq.max(2) - 1, ctx.history())?;
    let script = language_of(ctx, &then, &ctx.history().entry(seq)?).read(order, Mode::Strict)?;
    match (script.problems.first(), &script.orders[..]) {
        (Some(problem), _) => Err(Rejection::malformed("malformed_order", problem.detail.clone())),
        (None, [Order { ask: Ask::Command { command, .. }, .. }]) => Ok(command.clone()),
        _ => Err(Rejection::malformed("malformed_order", "write exactly one order to put in its place")),
    }
}
