//! The seats: who holds each, how they are reached, and the view through their eyes.

use ledger_engine::Grounds;
use ledger_engine::decide::NewSeat;
use ledger_engine::text::fold;

use super::{bots, confirmed, links, seat_options};
use crate::app::{ContactChange, ContactView, Replacement};
use crate::console::create::short_name;
use crate::console::prelude::*;
use crate::console::session::address;
use crate::console::shown_once::not_on_enter;
use crate::console::widgets::to_copy;

pub fn section(ctx: &PageContext) -> Result<Markup, Problem> {
    let campaign = ctx.campaign();
    let contacts = ctx.app().contacts(&ctx.access)?;
    let view = |reader| address(&campaign.setup().id, "", Some(&reader));
    Ok(html! {
        div.row.spread {
            h2 { @if ctx.moderates() { "Seats" } @else { "Playing by mail" } }
            @if ctx.moderates() { a.soft href=(view(Reader::Observer)) { "View as an onlooker" } }
        }
        ul #seats .ruled data-live { @for (index, known) in contacts.iter().enumerate() {
                @let ContactView { player: who, email, .. } = known;
            li {
                div.row.spread {
                    span {
                        b { (ctx.name_of(who)) }
                        @if *who != Actor::Moderator { " " code title="The short name, for orders" { (who) } }
                        @if campaign.has_bot(who) { " " span.tag { "bot" } }
                        @if campaign.awaits(who) { " " span.tag { "awaited" } }
                    }
                    @if ctx.moderates() && !who.moderates() { a href=(view(Reader::from(who))) { "View as this player" } }
                }
                details id={ "seat-" (index) } open[!ctx.moderates()] {
                    summary { (email.as_deref().unwrap_or("No email address")) }
                    div.task id={ "contact-" (index) } { (contact(ctx, known)) }
                }
            }
        } }
        @if ctx.moderates() {
            @if campaign.setup().rulebook.about.late_seats {
                details { summary { "Add a player" } (ctx.form("/desk/seats", "", html! { (newcomer()) button { "Add the player" } })) }
            }
            details { summary { "Hand a seat to a new player" } (handover(ctx)) }
        }
        (bots::section(ctx))
    })
}

fn contact(ctx: &PageContext, ContactView { player: who, email, mail, zone, also_from }: &ContactView) -> Markup {
    let secret = mail.as_ref().filter(|_| email.is_some());
    let fields = html! {
        (hidden("who", who))
        div.fields {
            (field("Email", html! { input name="email" inputmode="email" value=[email]; }, "A new address is sent an invitation"))
            (field("Time zone", html! { input name="zone" value=[zone] placeholder="Europe/London"; }, "For deadlines in mail"))
        }
        @if let Some(secret) = secret { (to_copy("Orders are mailed to this secret address", secret)) }
        div.row {
            button { "Save" }
            @if email.is_some() {
                button name="do" value="report" { "Mail a report" }
                button.quiet name="do" value="erase" data-confirm="Forget this address, and the mail that came from it?" { "Erase" }
            }
        }
        @if !also_from.is_empty() {
            p.row { "Orders are also taken from " (also_from.join(", ")) "." button.quiet name="do" value="forget" { "Stop that" } }
        }
    };
    ctx.form("/desk/contact", "", fields)
}

fn newcomer() -> Markup {
    html! {
        (not_on_enter())
        div.fields {
            (field("Name", html! { input name="name" required autocomplete="off"; }, ""))
            (field("Email", html! { input name="email" inputmode="email" autocomplete="off" placeholder="optional"; }, ""))
            (field("League handle", html! { input name="handle" autocomplete="off" placeholder="optional"; }, ""))
        }
    }
}

fn handover(ctx: &PageContext) -> Markup {
    let seats = html! {
        select name="who" required {
            option value="" { "Choose…" }
            (seat_options(ctx, "handover-seats", str::to_owned))
        }
    };
    let warning = "Their links and their address stop working at once";
    let question = |who, name| {
        format!("Hand {who} to {name}? The newcomer will see its secrets, and the old links stop working at once.")
    };
    ctx.form("/desk/handover", "", html! {
        (field("Who leaves", seats, warning))
        (newcomer())
        button data-confirm=(question("this seat", "a new player")) data-asks=(question("{who}’s seat", "{name}")) { "Hand the seat over" }
    })
}

pub async fn add(ctx: PageContext, fields: Fields) -> Page {
    let ((app, access), name) = (ctx.checked(&fields)?, fields.text("name"));
    let taken: Vec<String> = access.campaign.seats().iter().map(|seat| fold(&seat.id)).collect();
    let (id, email) = (short_name(name, &taken).into(), fields.given("email").map(str::to_owned));
    let handle = fields.given("handle").map(str::to_owned);
    let added = app.add_seat(access, NewSeat { id, name: Some(name.into()), email, handle, bot: false }).await?.first();
    done(links::shown(&ctx, name, &added.token))
}

pub async fn hand_over(ctx: PageContext, fields: Fields) -> Page {
    let (app, access) = ctx.checked(&fields)?;
    let [name, email, handle] = ["name", "email", "handle"].map(|name| fields.given(name).map(str::to_owned));
    let replaced = app.hand_over(access, fields.text("who"), Replacement { name, email, handle }).await?.first();
    done(links::shown(&ctx, fields.text("name"), &replaced.token))
}

pub async fn change_contact(ctx: PageContext, fields: Fields) -> Page {
    let ((app, access), who, email) = (ctx.checked(&fields)?, fields.text("who"), fields.text("email"));
    let answer = match fields.text("do") {
        "erase" => app.erase_contact(access, who).await.map(|_| "The address is forgotten.".into()),
        "forget" => app.forget_other_addresses(access, who).await.map(|_| "Mail from there is held again.".into()),
        wanted => {
            // An empty field is a slip if there is an address, and otherwise says nothing.
            let has_email = access.handle.contact(who).is_some_and(|contact| contact.email.is_some());
            let (zone, with_report) = (fields.given("zone").map(str::to_owned), wanted == "report");
            let forgets_zone = fields.all("zone").next().is_some();
            let answer = if with_report { format!("The report to {email} is in the outbox.") } else { "Saved.".into() };
            let email = (has_email || fields.given("email").is_some()).then(|| email.into());
            match app.change_contact(access, who, ContactChange { email, zone, forgets_zone, with_report }).await {
                Err(Error::Rejected(error)) if error.code == "invalid_email" && fields.given("email").is_none() => {
                    Err(Rejection::refused("invalid_email", "give an address, or use Erase to have none").into())
                }
                changed => changed.map(|_| answer),
            }
        }
    };
    confirmed(&answer.map_err(|error| match error {
        Error::Rejected(error) if error.grounds == Grounds::Refused => error.introduced(&ctx.name_of(who)).into(),
        error => error,
    })?)
}
