//! How the mail is faring: what waits to go out, and what became of each message that came.

use crate::address_book::name_of;
use crate::app::App;
use crate::console::frame::{plain, respond};
use crate::console::prelude::*;
use crate::mail::{Backlog, Incoming, MailOutcome, MailRecord, backlogs, waiting};

const ON_THE_DESK: usize = 10;
const ON_A_PAGE: usize = 50;

/// What is wrong with the two servers.
pub fn troubles(app: &App) -> Markup {
    let servers = app.mailer.servers.lock().clone();
    let troubles = [
        ("Mail cannot be sent just now. ", servers.sending_trouble),
        ("Mail cannot be read just now. ", servers.reading_trouble),
        ("Some mail cannot be fetched just now, and deadlines wait for it. ", servers.fetching_trouble),
    ];
    html! { @for (what, trouble) in troubles { @if let Some(trouble) = trouble {
        div.note.bad {
            p { b { (what) } (prose(&trouble.last_error)) }
            p { "Nothing is lost. The next try is at " (time(&trouble.next_try_at.to_rfc3339())) "." }
        }
    } } }
}

pub fn section(ctx: &PageContext) -> Result<Markup, Problem> {
    let (app, campaign) = (ctx.app(), ctx.access.id());
    let log = app.mail_log(&ctx.access)?;
    let (records, older) = log.page(None, ON_THE_DESK, |record| record.outcome != MailOutcome::Held)?;
    let servers = app.mailer.servers.lock().clone();
    Ok(html! {
        h2 { "Mail" }
        (troubles(app))
        @if !servers.has_smtp {
            p.note.warn {
                "No mailbox is connected, so letters only go to a folder on the host."
                @if ctx.browser.admin().is_some() { " " a href="/mailbox" { "Connect one" } }
            }
        }
        @for backlog in backlogs(&app.ledger, Some(campaign))? { (waiting_for(app, &ctx.access.handle, &backlog)?) }
        dl.facts {
            dt { "Waiting to go out" }
            dd { (waiting(&app.mailer, Some(campaign))?) }
            dt { "Mailbox last read" }
            dd {
                @match servers.mailbox_read_at {
                    Some(at) => (time(&at.to_rfc3339())),
                    None if servers.has_mailbox => "Not yet",
                    None => "No mailbox is connected",
                }
            }
        }
        (list(Some(ctx), &[log.held()?, records].concat()))
        @if older.is_some() { p { a href=(ctx.link("/desk/mail")) { "All the mail" } } }
    })
}

/// Whose letters wait, which is the oldest, and why if a server has put that one off.
fn waiting_for(app: &App, handle: &CampaignHandle, Backlog { count, oldest }: &Backlog) -> Result<Markup, Problem> {
    let (campaign, email) = (handle.head(), handle.contact(&oldest.to).and_then(|contact| contact.email));
    let who = if oldest.to.moderates() { "the moderator" } else { name_of(&campaign, &oldest.to) };
    Ok(html! { div.note.warn[oldest.retry.is_some()] {
        p {
            b { @if *count == 1 { "A letter waits" } @else { (count) " letters wait" } " to go to " (who) }
            @if let Some(email) = email { " (" (email) ")" }
        }
        @if let Some(queued) = oldest.letter(&app.ledger)? {
            p { @if *count > 1 { "The oldest is " } "“" (queued.letter.subject) "”, written " (time(&queued.at.to_rfc3339())) "." }
        }
        @if let Some(retry) = &oldest.retry {
            p { "It has been put off. " (prose(&retry.last_error)) " The next try is at " (time(&retry.next_try_at.to_rfc3339())) "." }
        }
    } })
}

/// With no `ctx`, the messages belong to no campaign.
fn list(ctx: Option<&PageContext>, records: &[MailRecord]) -> Markup {
    html! { @if !records.is_empty() { ul.ruled { @for record in records { li { (message(ctx, record)) } } } } }
}

fn message(ctx: Option<&PageContext>, record: &MailRecord) -> Markup {
    let (outcome, tone) = match record.outcome {
        MailOutcome::Accepted if record.entries.is_empty() => ("Read, nothing recorded", ""),
        MailOutcome::Accepted if record.reason.is_some() => ("Run in part", "warn"),
        MailOutcome::Accepted => ("Read", "good"),
        MailOutcome::Unanswered => ("Read, not answered", "warn"),
        MailOutcome::Duplicate => ("A repeat", ""),
        MailOutcome::Stranger => ("From a stranger", "warn"),
        MailOutcome::Held => ("Held", "bad"),
        MailOutcome::AutoReply => ("Automatic reply", ""),
        MailOutcome::Bounce => ("Bounced", "bad"),
        MailOutcome::Loop => ("Our own mail", ""),
        MailOutcome::Unreadable => ("Unreadable", "bad"),
        MailOutcome::Undelivered => ("Not delivered", "bad"),
    };
    let subject = html! { b { (record.subject.as_deref().unwrap_or("No subject")) } };
    html! {
        p.row.spread {
            @match ctx {
                Some(ctx) => a href=(ctx.link(&format!("/desk/mail/{}", record.id))) { (subject) },
                None => (subject),
            }
            span class={ "tag " (tone) } { (outcome) }
        }
        @if let Some(reason) = &record.reason { p { (prose(reason)) } }
        small {
            (time(&record.at.to_rfc3339()))
            @if let Some((ctx, player)) = ctx.zip(record.player.as_ref()) { " · " (ctx.name_of(player)) }
            @if let Some(from) = &record.from { " · " (from) }
            @if let Some((ctx, seq)) = ctx.zip(record.entries.first()) { " · " (ctx.entry_link(*seq)) }
        }
    }
}

/// A moderator who looks through a player's eyes sees no more than the player.
fn check_moderates(ctx: &PageContext) -> Result<(), Problem> {
    if ctx.moderates() {
        Ok(())
    } else {
        Err(Problem::forbidden("moderator_only", "only the moderator reads the mail"))
    }
}

pub async fn all(ctx: PageContext, request: HttpRequest) -> Page {
    check_moderates(&ctx)?;
    let query = Fields::of_query(&request)?;
    let content = move |ctx: &PageContext| {
        let (records, older) = ctx.app().mail_log(&ctx.access)?.page(query.given("after"), ON_A_PAGE, |_| true)?;
        Ok(html! { section.sheet {
            (list(Some(ctx), &records))
            @if let Some(after) = older { p { a.button href=(ctx.link(&format!("/desk/mail?after={after}"))) { "Older" } } }
        } })
    };
    ctx.page(Tab::Desk, "Mail".into(), content).await
}

pub async fn one(ctx: PageContext, path: Path<(String, String)>) -> Page {
    check_moderates(&ctx)?;
    let content = move |ctx: &PageContext| {
        let log = ctx.app().mail_log(&ctx.access)?;
        let record = log.record(&path.1)?;
        let record =
            record.ok_or_else(|| Rejection::missing("unknown_message", "no message is listed under that id"))?;
        let text = log.raw(&record.id)?.and_then(|raw| Some(Incoming::parse(&raw).ok()?.text()));
        let heading = message(Some(ctx), &record);
        // Within the form, "Held" goes when that does, even if the message proves a repeat and leaves the list.
        let run = html! { (heading) (hidden("id", &record.id)) button.primary { "Run its orders" } };
        Ok(html! { section.sheet {
            div #message .stack data-live {
                @if record.outcome == MailOutcome::Held { (ctx.form("/desk/mail", "once", run)) } @else { (heading) }
            }
            @match text {
                Some(text) => pre { (text) },
                None => p.soft { "Its text is not kept here, or cannot be read." },
            }
        } })
    };
    ctx.page(Tab::Desk, "A message".into(), content).await
}

pub async fn accept(ctx: PageContext, fields: Fields) -> Page {
    let (app, access) = ctx.checked(&fields)?;
    check_moderates(&ctx)?;
    let received = app.accept_held(access, fields.text("id")).await?.first();
    done(
        html! { @match received.reason { Some(reason) => p.note.warn { (prose(&reason)) }, None => pre { (received.orders.text()) } } },
    )
}

/// The admin's list of the mail that belongs to no campaign.
pub async fn stray(browser: Browser, request: HttpRequest) -> Page {
    let ((browser, admin), query) = (browser.into_admin()?, Fields::of_query(&request)?);
    let log = browser.app.stray_mail_log(&admin);
    let (records, older) = log.page(query.given("after"), ON_A_PAGE, |_| true)?;
    let mut waiting = Vec::new();
    for backlog in backlogs(&browser.app.ledger, None)?.iter().take(ON_A_PAGE) {
        let id = &backlog.oldest.campaign;
        waiting.push(match browser.app.ledger.campaign(id).await {
            Ok(handle) => html! {
                a href={ "/c/" (id) "/desk#post" } { (handle.head().setup().name) }
                (waiting_for(&browser.app, &handle, backlog)?)
            },
            Err(_) => html! { "Letters wait to go to " (backlog.oldest.to) " in " (id) ", which cannot be opened." },
        });
    }
    let content = html! {
        h1 { "Mail" }
        (troubles(&browser.app))
        @if !waiting.is_empty() { section.sheet { h2 { "Waiting to go out" } ul.ruled { @for item in waiting { li.stack { (item) } } } } }
        section.sheet {
            h2 { "Mail that belongs to no campaign" }
            p.soft { @if records.is_empty() { "There is none." } @else { "These messages stay in the mailbox, where you can read them." } }
            (list(None, &records))
            @if let Some(after) = older { p { a.button href={ "/mail?after=" (after) } { "Older" } } }
        }
    };
    Ok(respond(StatusCode::OK, plain("Mail", content)))
}
