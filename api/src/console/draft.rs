//! What the table's script shows: the board, the hand and the actions, as a draft of orders would leave them.

use actix_web::HttpResponse;
use itertools::Itertools;
use ledger_engine::campaign::{History, SCHEMAS};
use ledger_engine::ruleset::{Action, Spot};
use ledger_engine::table::TableEventKind;
use ledger_present::orders::language;
use ledger_present::picture::{Board, Picture, Subject};

use super::play::{account, hand};
use crate::app::{Fate, OrderText, OrdersOutcome};
use crate::console::prelude::*;
use crate::web::blocking;

/// These need a case file or a preview, and have their place on an entry's or a dispute's page.
const OFFERED_ELSEWHERE: [&str; 10] =
    ["dispute", "testify", "withdraw", "dismiss", "uphold", "appeal", "agree", "decline", "strike", "rewind"];
/// These are on the umpire's page.
const UMPIRES: [&str; 6] = ["resolve", "publish", "note", "refuse", "deliver", "intercept"];
/// The game does not wait for these, but a player should see that they are there.
const PROMINENT: [&str; 4] = ["standing", "pledge", "take_back", "say"];

const ENTRIES_LOOKED_BACK: usize = 30;

#[derive(Serialize)]
struct View {
    /// The campaign's last entry.
    seq: u64,
    boards: Vec<Sent>,
    /// The headline of the entry that is shown, after that of a fight that a player may have missed.
    caption: String,
    /// Left out for a look at the past.
    turn: Option<Turn>,
}

#[derive(Serialize)]
struct Sent {
    #[serde(flatten)]
    board: Board,
    /// Of the ground, which is left empty if the page has it already.
    digest: Digest,
}

#[derive(Default, Serialize)]
struct Turn {
    offers: Vec<Offer>,
    /// Markup.
    hand: String,
    draft: Draft,
}

#[derive(Serialize)]
struct Offer {
    #[serde(flatten)]
    action: Action,
    is_prominent: bool,
    /// It is no part of a turn, and is sent by itself.
    is_direct: bool,
}

#[derive(Default, Serialize)]
struct Draft {
    text: String,
    /// Markup: what would become of each line.
    account: String,
    /// For the bar by the Send button.
    summary: String,
    warning: Option<String>,
    /// Why the orders that were to be added were left out.
    refusal: Option<String>,
}

/// `?at=` is the entry to show, `?after=` the entry since which moves get arrows, and `?has=` a ground that is not needed.
pub async fn get(ctx: PageContext, request: HttpRequest) -> Page {
    let fields = Fields::of_query(&request)?;
    answer(ctx, fields, Draft::default(), OrdersOutcome::default()).await
}

/// Checks the draft in `orders`, with the commands in `add` written under it. Nothing is recorded.
pub async fn post(ctx: PageContext, fields: Fields) -> Page {
    let (app, access) = ctx.checked(&fields)?;
    let check = async |text: &str| {
        let orders = OrderText { text, dry_run: true, for_seat: ctx.seat().cloned(), ..OrderText::default() };
        Result::<_, Problem>::Ok(app.send_orders(access, orders, None).await?.first())
    };
    let added = fields.given("add").map(serde_json::from_str::<Vec<Value>>).transpose();
    let added = added.map_err(|_| Rejection::malformed("invalid_form", "the form cannot be read; reload the page"))?;
    let mut draft = Draft { text: fields.text("orders").replace("\r\n", "\n"), ..Draft::default() };
    if let Some(commands) = added {
        let (language, kept) = (language(ctx.campaign(), ctx.reader()), draft.text.trim_end());
        let lines = kept.lines().map(str::to_owned).chain(commands.iter().map(|command| language.write(command)));
        let longer = lines.map(|line| line + "\n").collect::<String>();
        let outcome = check(&longer).await?;
        match outcome.problems.iter().find(|problem| problem.line > kept.lines().count()) {
            Some(problem) => draft.refusal = Some(prose(&problem.detail).into_string()),
            None => return answer(ctx.clone(), fields, Draft { text: longer, ..draft }, outcome).await,
        }
    }
    let outcome = check(&draft.text).await?;
    answer(ctx, fields, draft, outcome).await
}

async fn answer(ctx: PageContext, fields: Fields, draft: Draft, outcome: OrdersOutcome) -> Page {
    let view = blocking(move || view(&ctx, &fields, draft, &outcome)).await?;
    Ok(HttpResponse::Ok().json(view))
}

fn view(ctx: &PageContext, fields: &Fields, draft: Draft, outcome: &OrdersOutcome) -> Verdict<View> {
    let (now, reader) = (ctx.campaign(), ctx.reader());
    let at = fields.number("at")?.unwrap_or(now.seq());
    let past = now.at(at, ctx.history())?;
    let foreseen = outcome.foreseen.as_ref();
    let then: &Campaign = foreseen.map_or(&past, |it| it.campaign());
    let planned: Vec<_> = outcome
        .orders
        .iter()
        .filter(|it| it.fate == Fate::Checked)
        .filter_map(|it| it.plan.as_ref()?.arrow.clone())
        .collect();
    let query = if at < now.seq() { format!("?at={at}") } else { String::new() };
    let picture = Picture {
        after: foreseen.map(|_| now.seq()).or(fields.number("after")?),
        previewed: foreseen.map_or(&[], |it| it.entries()),
        planned: &planned,
        images: &|image| Some(ctx.link(&format!("/images/{image}{query}"))),
        ..Picture::new(now, then, reader, ctx.history())
    };
    let mut subjects = picture.subjects();
    subjects.sort_by_key(|subject| *subject == Subject::Map);
    let boards = subjects.into_iter().map(|subject| {
        let mut board = picture.board(subject)?;
        let digest = Digest::of(&board.ground);
        if fields.all("has").any(|had| had == digest.to_string()) {
            board.ground.clear();
        }
        Ok(Sent { board, digest })
    });
    let entry = ctx.history().entries(at..=at)?.pop().map(|entry| show(now, entry, reader));
    let turn = (at == now.seq() && ctx.may_write()).then(|| Turn {
        offers: offers(ctx, then, foreseen.map_or(ctx.history(), |it| it.history()), outcome),
        hand: hand(ctx, then).into_string(),
        draft: described(ctx, draft, outcome),
    });
    let headline = entry.map(|entry| narrate(now, &entry).headline());
    let missed = if fields.given("at").is_none() { last_fight(ctx)? } else { None };
    let caption = missed.into_iter().chain(headline).join(" ");
    Ok(View { seq: now.seq(), boards: boards.collect::<Verdict<_>>()?, caption, turn })
}

/// The outcome of the last entry with dice since the reader's last order, that one too, unless it is the latest entry.
fn last_fight(ctx: &PageContext) -> Verdict<Option<String>> {
    let now = ctx.campaign();
    for seq in (2..=now.seq()).rev().take(ENTRIES_LOOKED_BACK).filter(|_| ctx.seat().is_some()) {
        let entry = now.filter(ctx.history().entry(seq)?, ctx.reader());
        if entry.has_event(TableEventKind::Rolled) && now.voided_by(seq).is_none() {
            return Ok((seq < now.seq()).then(|| narrate(now, &entry).outcome()));
        } else if entry.sender().seat() == ctx.seat() {
            break;
        }
    }
    Ok(None)
}

fn offers(ctx: &PageContext, then: &Campaign, history: &dyn History, outcome: &OrdersOutcome) -> Vec<Offer> {
    let mut actions = then.forms(ctx.reader(), history);
    let is_elsewhere = |kind: &str| OFFERED_ELSEWHERE.contains(&kind) || ctx.moderates() && UMPIRES.contains(&kind);
    // With a draft, the last command is not yet the one that would be taken back.
    actions.retain(|it| !is_elsewhere(&it.kind) && (it.kind != "take_back" || outcome.orders.is_empty()));
    let unforeseen = outcome.orders.iter().filter(|order| order.stopped.is_some()).filter_map(|it| it.plan.as_ref());
    for plan in unforeseen
        .filter(|it| then.setup().rulebook.schemas.command.has(it.command["type"].as_str().unwrap_or_default()))
    {
        keep_what_is_sure(&mut actions, &plan.command);
    }
    let offer = |mut action: Action| {
        // What only order text needs.
        action.terms.retain(|term| !term.contains('`'));
        (action.choices, action.variants, action.then) = Default::default();
        let is_direct = ctx.moderates() || SCHEMAS.record_command.has(&action.kind);
        let is_prominent = !action.optional || action.is_early || PROMINENT.contains(&action.kind.as_str());
        Offer { action, is_prominent, is_direct }
    };
    actions.into_iter().map(offer).collect()
}

/// The actions are those from before a command whose outcome is unknown. After an attack, say, other units may still
/// attack, unless they would need the same cards, and the turn may be ended. After the end of a turn, only what can wait is left.
fn keep_what_is_sure(actions: &mut Vec<Action>, command: &Value) {
    let is_used = |action: &Action| action.spot(command, action.subject.as_ref()).is_some();
    let has_subject = actions.iter().any(is_used);
    let spends_a_card = |action: &Action| {
        action.fields.iter().any(|field| matches!(action.spot(command, Some(&field.name)), Some(Spot::Card(_))))
    };
    let may_repeat = has_subject && !actions.iter().any(spends_a_card);
    actions.retain(|action| match command["type"] == action.kind {
        true => may_repeat && !is_used(action),
        false => action.optional || has_subject && action.subject.is_none(),
    });
}

fn described(ctx: &PageContext, draft: Draft, outcome: &OrdersOutcome) -> Draft {
    let (count, last) = (outcome.orders.len(), outcome.orders.last());
    let summary = match last {
        Some(last) if count > 1 => format!("{count} orders, ending with: {}", last.understood),
        last => last.map(|last| last.understood.clone()).unwrap_or_default(),
    };
    let problem = outcome.problems.first().map(|it| format!("Line {}: {}", it.line, it.detail.replace('`', "")));
    let chance = last.and_then(|last| last.stopped).map(|_| "Send this to see what comes of it.".to_owned());
    let advice: Vec<String> = last.and_then(|last| last.forfeits.clone()).into_iter().chain(chance).collect();
    let warning = problem.or((!advice.is_empty()).then(|| advice.join(" ")));
    Draft { account: account(ctx, outcome).into_string(), summary, warning, ..draft }
}
