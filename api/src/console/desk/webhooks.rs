//! Posting the campaign's entries to Discord, or to a program.

use url::Url;

use super::{confirmed, seat_options};
use crate::app::{AddedWebhook, ListedWebhook};
use crate::console::prelude::*;
use crate::console::widgets::to_copy;
use crate::web::schema_of;
use crate::webhooks::{Format, NewWebhook, Waiting, Webhook};

pub fn section(ctx: &PageContext) -> Result<Markup, Problem> {
    let views = html! {
        select name="text/view" {
            option value=(Webhook::OBSERVER) { "Only what is public" }
            (seat_options(ctx, "webhook-seats", |name| format!("What {name} may see")))
            option value=(Webhook::MODERATOR) { "Everything, secrets too" }
        }
    };
    let address = html! { input name="text/url" inputmode="url" autocomplete="off" required; };
    let new = html! {
        (field("Webhook URL", address, "In Discord: the channel’s settings, Integrations, Webhooks"))
        (field("What to post", views, ""))
        button name="do" value="add" { "Add the webhook" }
    };
    Ok(html! {
        h2 { "Discord and other webhooks" }
        ul #webhooks .ruled data-live {
            @for ListedWebhook { webhook, waiting } in ctx.app().webhooks(&ctx.access)? {
                li { (listed(ctx, &webhook, waiting)) }
            }
        }
        details { summary { "Post each new entry somewhere" } (ctx.form("/desk/webhooks", "", new)) }
    })
}

fn listed(ctx: &PageContext, webhook: &Webhook, waiting: Option<Waiting>) -> Markup {
    // The rest of a Discord URL is its password.
    let host = Url::parse(&webhook.url).ok().and_then(|url| url.host_str().map(str::to_owned));
    let trouble = waiting.and_then(|waiting| Some((waiting.seq, waiting.stopped, waiting.retry?)));
    html! {
        p {
            b { (host.unwrap_or_default()) }
            small { " · " @if webhook.view == Webhook::OBSERVER { "What is public" } @else { (ctx.name_of(&webhook.view)) "’s view" } }
        }
        @if let Some((seq, is_stopped, retry)) = &trouble {
            p.note.bad {
                @if *is_stopped { "Stopped at " } @else { "Still trying " } (ctx.entry_link(*seq)) ". " (prose(&retry.last_error))
            }
        }
        (ctx.form("/desk/webhooks", "", html! {
            (hidden("id", &webhook.id))
            div.row {
                @if trouble.is_some() { button name="do" value="retry" { "Try again now" } }
                button.quiet name="do" value="delete" data-confirm="Nothing more will be posted there. Delete it?" { "Delete" }
            }
        }))
    }
}

pub async fn submit(ctx: PageContext, fields: Fields) -> Page {
    let ((app, access), id) = (ctx.checked(&fields)?, fields.text("id"));
    match fields.text("do") {
        "add" => added(&app.add_webhook(access, schema_of::<NewWebhook>().read(&fields.object())?).await?.first()),
        "retry" => app.retry_webhook(access, id).await.map(|_| confirmed("It is being tried again."))?,
        "delete" => app.delete_webhook(access, id).await.map(|_| confirmed("The webhook is deleted."))?,
        _ => Err(Rejection::malformed("invalid_form", "use one of the form’s buttons").into()),
    }
}

fn added(AddedWebhook { webhook, secret }: &AddedWebhook) -> Page {
    done(html! { div.note.good data-once[webhook.format == Format::Standard] {
        p { "Each new entry will be posted there." }
        @if webhook.format == Format::Standard { (to_copy("The key of its signatures, which is shown only now", secret)) }
    } })
}
