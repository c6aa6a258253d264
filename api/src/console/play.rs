//! Giving orders: a player's hand and order box, and the answers to what they send.

use ledger_engine::Halt;
use ledger_engine::campaign::RecordCommandKind::{Appeal, Dismiss, TakeBack, Uphold, Withdraw};
use ledger_engine::campaign::RecordEventKind::{Disputed, Proposed, Ruled};
use ledger_engine::chance::Supplied;
use ledger_present::orders::language;

use super::frame::{checked, go_to};
use super::timeline::{brief, card, exhibits};
use super::widgets::receipt;
use crate::app::{CommandRequest, Fate, OrderOutcome, OrderText, OrdersOutcome, Permission};
use crate::console::prelude::*;

const MOST_STEPS_SHOWN: usize = 3;

/// The script fills in the selection, the hand and the actions.
pub fn panel(ctx: &PageContext) -> Markup {
    let fields = html! {
        textarea #draft .orders name="orders" rows="2" required spellcheck="false" autocapitalize="none"
            aria-label="Orders, one on each line" placeholder="Your orders gather here. You can type them too." {}
        button #send hidden {}
    };
    let takes_real_dice = ctx.campaign().setup().supplied_chance && ctx.access.authorize(Permission::Moderate).is_ok();
    html! {
        div #hand .stack.hand {}
        div #actions .stack data-command=(ctx.link("/command")) data-real-dice[takes_real_dice] {}
        div.row.spread { h2 { "Your orders" } a.soft href=(ctx.link("/help")) { "How to write them" } }
        div #orders .task { (ctx.form("/orders", "", fields)) }
        div #account .stack {}
    }
}

/// It stays in sight while there is a draft.
pub fn send_bar() -> Markup {
    html! {
        div #send-bar hidden {
            p role="status" { code {} " " b {} }
            button data-undo { "Undo" }
            button.primary data-send { "Send orders" }
        }
    }
}

pub fn hand(ctx: &PageContext, then: &Campaign) -> Markup {
    let table = ctx.campaign().game_for(then, ctx.reader()).table;
    let hand = table.cards.hand(&Actor::or_moderator(ctx.seat()));
    let laid: Vec<_> = hand.face_down.iter().filter_map(|it| it.card.clone()).collect();
    html! {
        @for (title, held) in [("Your hand", &hand.cards), ("Face up before you", &hand.face_up), ("Face down before you", &laid)] {
            @if !held.is_empty() {
                div role="group" aria-label=(title) { small { (title) } div.cards { @for id in held {
                    button data-card=(id) data-kind=(table.cards.kind(id)) { (card(ctx, &table.cards, id, true)) }
                } } }
            }
        }
    }
}

/// It checks its text as it is typed.
pub fn order_box(ctx: &PageContext, id: &str, text: &str) -> Markup {
    let fields = html! {
        textarea.orders name="orders" rows="2" required spellcheck="false" autocapitalize="none"
            aria-label="Orders, one on each line" placeholder="Or write orders, one on each line" { (text) }
        button.primary { "Send orders" }
    };
    html! { div.task id=(id) { (ctx.form("/orders", "checks", fields)) } }
}

pub async fn help(ctx: PageContext) -> Page {
    let content = |ctx: &PageContext| {
        Ok(html! {
            p.lead {
                "Write one order on each line, here or by mail. Capitals stand for your own words, and what is in \
                 square brackets may be left out. Letter case and accents do not matter."
            }
            section.sheet { div.ruled {
                @for usage in language(ctx.campaign(), ctx.reader()).usages(None) {
                    div {
                        p { b { code { (usage.form) } } }
                        p { (prose(&usage.about)) }
                        @for detail in &usage.details { p.soft { (detail.replace('`', "")) } }
                    }
                }
            } }
        })
    };
    ctx.page(Tab::Other, "How to write orders".into(), content).await
}

pub async fn orders(mut ctx: PageContext, fields: Fields) -> Page {
    let ((app, access), for_seat) = (ctx.checked(&fields)?, ctx.seat().cloned());
    let (luck, dry_run) = (fields.text("luck").into(), fields.given("check").is_some());
    let orders = OrderText { text: fields.text("orders"), luck, dry_run, expected_seq: None, for_seat };
    let outcome = app.send_orders(access, orders, None).await?.first();
    if outcome.receipt.is_none() {
        return checked(account(&ctx, &outcome));
    }
    ctx.access.campaign = ctx.access.handle.head();
    done(html! { (account(&ctx, &outcome)) (hidden("unsent", &unsent(fields.text("orders"), &outcome))) })
}

/// The lines that go back into the box: those of every order that did not run.
fn unsent(text: &str, outcome: &OrdersOutcome) -> String {
    let is_unsent = |number: usize| {
        let order = outcome.orders.iter().rfind(|order| order.line <= number);
        order.is_some_and(|order| matches!(order.fate, Fate::Refused | Fate::NotRun))
    };
    text.lines().zip(1..).filter(|(_, number)| is_unsent(*number)).flat_map(|(line, _)| [line, "\n"]).collect()
}

/// What became of each line, in order.
pub fn account(ctx: &PageContext, outcome: &OrdersOutcome) -> Markup {
    let has_run = outcome.receipt.is_some();
    let orders = outcome.orders.iter().filter_map(|order| Some((order.line, fate(ctx, order, outcome)?)));
    let problems = outcome.problems.iter().map(|problem| {
        let order = outcome.orders.iter().find(|order| order.line == problem.line).filter(|_| has_run);
        let note = html! {
            div.note.bad {
                // What has run leaves the box, so the line's number is no longer enough.
                @if let Some(order) = order { p { code { (order.understood) } } }
                p { b { "Line " (problem.line) ": " } (prose(&problem.detail)) @if let Some(rule) = &problem.rule { " " span.tag { (rule) } } }
            }
        };
        (problem.line, note)
    });
    let mut lines: Vec<(usize, Markup)> = orders.chain(problems).collect();
    lines.sort_by_key(|(line, _)| *line);
    html! { @for (_, note) in lines { (note) } @if let Some(signed) = &outcome.receipt { (receipt(signed)) } }
}

fn fate(ctx: &PageContext, order: &OrderOutcome, outcome: &OrdersOutcome) -> Option<Markup> {
    let (understood, sentences) = (html! { code { (order.understood) } }, order.sentences.join(" "));
    Some(match order.fate {
        Fate::Done => {
            let entry = outcome.entries.iter().find(|entry| Some(entry.seq) == order.seq)?;
            let shown = exhibits(ctx, entry, usize::MAX);
            html! { div.note.good {
                @if let [outcome, steps @ ..] = &order.sentences[..] && steps.len() > MOST_STEPS_SHOWN {
                    p { b { "Done. " } (outcome) }
                    details { summary { "The dice, and each step" } div.stack { @for step in steps { p { (step) } } (shown) } }
                } @else {
                    p { b { "Done. " } (sentences) } (shown)
                }
            } }
        }
        Fate::Checked => html! {
            div.note {
                p { "✓ " (understood) }
                p.soft {
                    "Not sent yet. "
                    @match order.stopped.map(|stopped| stopped.before) {
                        Some(Halt::Chance) => "The dice or cards will decide what comes of it.",
                        Some(Halt::Secret) => "What comes of it depends on a secret.",
                        None => { "It would read: " (sentences) },
                    }
                }
                @if let Some(warning) = &order.forfeits { p { span.tag.warn { (warning) } } }
            }
        },
        Fate::NotRun if outcome.receipt.is_some() => html! { p.note.warn { "Not run: " (understood) } },
        Fate::Answered => html! { pre { (order.answer.as_ref()?) } },
        Fate::NotRun | Fate::Refused => return None,
    })
}

/// Sends the command that a form spells.
pub async fn command(ctx: PageContext, fields: Fields) -> Page {
    ctx.checked(&fields)?;
    let (command, expected_seq) = (fields.object(), fields.number("expected_seq")?);
    let (luck, supplied) = (Some(fields.text("luck").into()), fields.given("supplied").map(Supplied::list));
    carry_out(ctx, CommandRequest { command, expected_seq, luck, supplied, for_seat: None }).await
}

/// A moderator who looks as a seat acts for it.
pub async fn carry_out(mut ctx: PageContext, command: CommandRequest) -> Page {
    let (app, command) = (ctx.app(), CommandRequest { for_seat: ctx.seat().cloned(), ..command });
    let answered = app.submit(&ctx.access, command, false, None).await?;
    let (entry, campaign) = answered.recorded.expect("it is neither a dry run nor a repeat");
    let (entry, signed) = (show(&campaign, entry, ctx.reader()), app.ledger.receipt(&campaign));
    ctx.access.campaign = campaign.into();

    // Whether a dispute is open decides which forms its page has.
    let dispute = entry.command.body()["dispute"].as_u64();
    if let Some(id) = dispute.filter(|_| entry.command.is_any(&[Dismiss, Uphold, Withdraw, Appeal])) {
        return Ok(go_to(ctx.link(&format!("/disputes/{id}"))));
    }
    let own_page = [(Disputed, "disputes"), (Ruled, "entries"), (Proposed, "proposals")];
    match own_page.into_iter().find(|(event, _)| entry.has_event(*event) && !entry.command.is(TakeBack)) {
        Some((_, page)) => Ok(go_to(ctx.link(&format!("/{page}/{}", entry.seq)))),
        None => {
            let voided = ledger_engine::campaign::Ruled::of(&entry)?.map(|ruled| ruled.voids).unwrap_or_default();
            let undone = voided.first().map(|seq| ctx.history().entry(*seq)).transpose()?;
            let undone = undone.map(|entry| show(ctx.campaign(), entry, ctx.reader()));
            let told = [Some(entry), undone].into_iter().flatten();
            done(html! { div.note.good { @for entry in told { (brief(&ctx, &entry)) } (receipt(&signed)) } })
        }
    }
}
