//! Setting, extending and stopping the deadline.

use super::confirmed;
use crate::console::prelude::*;
use crate::deadlines::{ClockStatus, Deadline, DeadlineAction, Extension, Setting};
use crate::time::{Span, Zone};

const IDLE: &str = "A deadline is set, but no time runs while nobody is awaited. On an open table, it starts with the \
    first sealed orders, or when you send `await` and the players’ names.";

const USUAL_ALLOWANCE: &str = "14 days";

/// For the head of the campaign page.
pub fn tag(deadline: &Deadline, now: DateTime<Utc>) -> Markup {
    html! {
        @match (deadline.status, deadline.due.zip(deadline.closes)) {
            (ClockStatus::Running, Some((due, _))) => span.tag.warn { "Due " (time(&due.to_rfc3339())) },
            (ClockStatus::Grace, Some((_, closes))) if closes < now => span.tag.bad { "Overdue, and waiting for the mail" },
            (ClockStatus::Grace, Some((_, closes))) => span.tag.bad { "Overdue: last chance " (time(&closes.to_rfc3339())) },
            (ClockStatus::Paused, _) => span.tag { "The clock is stopped" },
            _ => {},
        }
    }
}

/// For every reader, under the head of the campaign page.
pub fn changes(deadline: &Deadline) -> Markup {
    let zone = deadline.setting.as_ref().and_then(|setting| setting.zone.as_ref()?.parse().ok()).unwrap_or_default();
    html! { @if !deadline.changes.is_empty() {
        details #deadline-changes .soft {
            summary { "Changes to the deadline (" (deadline.changes.len()) ")" }
            ul.ruled { @for item in deadline.changes.iter().rev() {
                li { p { (item.sentence(zone)) " " small { (time(&item.at.to_rfc3339())) } } }
            } }
        }
    } }
}

pub fn section(ctx: &PageContext) -> Result<Markup, Problem> {
    let deadline = ctx.app().deadline(&ctx.access)?;
    Ok(html! {
        h2 { "Deadline" }
        div #deadline .stack data-live {
            p {
                @match (deadline.status, &deadline.text) {
                    (ClockStatus::Paused, _) => "The clock is stopped.",
                    (_, Some(text)) => b { (prose(text)) },
                    (ClockStatus::Idle, _) => (prose(IDLE)),
                    _ => "There is none: the game waits as long as it takes.",
                }
            }
            @if deadline.setting.is_some() { (controls(ctx, &deadline)) }
        }
        details open[deadline.setting.is_none()] {
            summary { "Set a deadline" }
            (ctx.form("/desk/deadline", "keeps", setting(&deadline.setting.unwrap_or_default())))
        }
    })
}

fn controls(ctx: &PageContext, deadline: &Deadline) -> Markup {
    let extend = html! {
        (field("Give more time, this once", html! { input name="by" value="1 day" required; }, ""))
        button name="do" value="extend" { "Extend" }
    };
    let others = html! {
        div.row {
            @if deadline.status == ClockStatus::Paused {
                button name="do" value="resume" { "Start the clock" }
            } @else {
                button name="do" value="pause" { "Stop the clock" }
            }
            button name="do" value="clear" { "Remove the deadline" }
        }
    };
    html! {
        @if deadline.status != ClockStatus::Idle { div.task #extend { (ctx.form("/desk/deadline", "inline", extend)) } }
        (ctx.form("/desk/deadline", "", others))
    }
}

fn setting(now: &Setting) -> Markup {
    let kinds = [("within", "Each step"), ("every", "Weekly"), ("at", "Once")];
    let chosen = if now.every.is_some() {
        "every"
    } else if now.at.is_some() {
        "at"
    } else {
        "within"
    };
    let zone: Zone = now.zone.as_ref().and_then(|zone| zone.parse().ok()).unwrap_or_default();
    let at =
        now.at.as_ref().and_then(|at| at.parse().ok()).map(|at| zone.local(at).format("%Y-%m-%dT%H:%M").to_string());
    let reminders = now.reminders.as_ref().map_or("1 day".into(), |all| all.join(", "));
    html! {
        (hidden("do", "set"))
        @if let Some(notice) = &now.notice { (hidden("notice", notice)) }
        div.row.chips data-switch role="radiogroup" aria-label="Kind of deadline" {
            @for (kind, title) in kinds { label.tick { input type="radio" name="kind" data-shows=(kind) checked[kind == chosen]; (title) } }
        }
        fieldset data-case="within" { (field("Time for each step", html! { input name="within" value=[&now.within] placeholder="3 days" required; }, "")) }
        fieldset data-case="every" { (field("Days and time", html! { input name="every" value=[&now.every] placeholder="Mon, Thu 8pm" required; }, "")) }
        fieldset data-case="at" { (field("Date and time", html! { input name="at" type="datetime-local" value=[at] required; }, "")) }
        div.fields {
            (field("Time zone", html! { input name="zone" value=[&now.zone] placeholder="UTC" data-own-zone; }, ""))
            (field("Grace", html! { input name="grace" value=[&now.grace] placeholder="6 hours"; }, ""))
            (field("Remind, so long before", html! { input name="reminders" value=(reminders); }, ""))
            (field("Each player may be away for", html! { input name="allowance" value=[&now.allowance] placeholder=(USUAL_ALLOWANCE); }, "In all, with the clock held"))
        }
        p.soft { "When time runs out, the current round of sealed orders ends, and standing orders act for those who are late." }
        button { "Set the deadline" }
    }
}

pub async fn submit(ctx: PageContext, fields: Fields) -> Page {
    let (app, access) = ctx.checked(&fields)?;
    let given = |name| fields.given(name).map(str::to_owned);
    // A part that is left out stays as it was, so a field that has been emptied must say what its placeholder does.
    let or_if_emptied = |name, usual: &str| given(name).or(fields.all(name).next().map(|_| usual.into()));
    let wanted = match fields.text("do") {
        "set" => DeadlineAction::Set(Setting {
            at: given("at"),
            every: given("every"),
            within: given("within"),
            zone: or_if_emptied("zone", "UTC"),
            grace: given("grace").or(Some(Span::default().to_string())),
            reminders: Some(Span::split_list(fields.text("reminders"))),
            notice: given("notice"),
            allowance: or_if_emptied("allowance", USUAL_ALLOWANCE),
        }),
        "extend" => DeadlineAction::Extend(Extension { by: given("by"), to: None }),
        "pause" => DeadlineAction::Pause,
        "resume" => DeadlineAction::Resume,
        "clear" => DeadlineAction::Clear,
        _ => return Err(Rejection::malformed("invalid_form", "use one of the form’s buttons").into()),
    };
    let deadline = app.change_deadline(access, wanted).await?.first();
    let otherwise = if deadline.status == ClockStatus::Idle { "The deadline is set." } else { "No time is running." };
    confirmed(&deadline.sentence().unwrap_or(otherwise.into()))
}
