//! The seats: who holds each, how they are reached, and the view through their eyes.

use ledger_domain::campaign::{RecordCommand, Request, check_email};
use ledger_domain::input::hint::fold;
use ledger_domain::record::{Reader, Seat};
use ledger_store::{Contact, Role};
use maud::{Markup, html};
use serde_json::json;

use super::links;
use crate::console::create::short_name;
use crate::console::form::Fields;
use crate::console::frame::{Page, done};
use crate::console::session::{Visit, address};
use crate::console::widgets::{field, to_copy};
use crate::http::Problem;

pub fn section(visit: &Visit) -> Result<Markup, Problem> {
    let campaign = visit.campaign();
    let seats = campaign.seats().iter().filter(|seat| visit.access.reader.knows(&seat.id));
    Ok(html! {
        div.row.spread {
            h2 { @if visit.moderates() { "Seats" } @else { "Playing by mail" } }
            @if visit.moderates() { a.soft href=(address(&campaign.setup().id, "", Some(&Reader::Observer))) { "View as an onlooker" } }
        }
        ul #seats .ruled data-live { @for seat in seats { li.stack { (row(visit, seat)?) } } }
        @if visit.moderates() && campaign.setup().rulebook.about.late_seats {
            details { summary { "Add a player" } (visit.form("/desk/seats", "", newcomer("Add the player"))) }
        }
    })
}

fn row(visit: &Visit, seat: &Seat) -> Result<Markup, Problem> {
    let (campaign, contact) = (visit.campaign(), visit.access.folio.contact(&seat.id));
    let view = address(&campaign.setup().id, "", Some(&Reader::Seat(seat.id.clone())));
    Ok(html! {
        div.row.spread {
            span { b { (seat.name) } " " code.soft { (seat.id) } @if campaign.awaiting().contains(&seat.id) { " " span.tag { "awaited" } } }
            @if visit.moderates() { a href=(view) { "View as this player" } }
        }
        @if let Some(contact) = &contact { (to_copy("Orders are mailed to", &visit.browser.service.address_of(contact))) }
    })
}

fn newcomer(button: &str) -> Markup {
    html! {
        div.fields {
            (field("Name", html! { input name="name" required autocomplete="off"; }, ""))
            (field("Email", html! { input name="email" inputmode="email" autocomplete="off" placeholder="optional"; }, ""))
        }
        button { (button) }
    }
}

pub async fn add(visit: Visit, fields: Fields) -> Page {
    let (sender, name) = (visit.sender(&fields)?, fields.text("name"));
    let contact = Contact::new(fields.given("email").map(check_email).transpose()?);
    let mut change = visit.browser.service.ledger.change(&visit.access.folio).await;
    let taken: Vec<String> = change.campaign().seats().iter().map(|seat| fold(&seat.id)).collect();
    let player = ledger_domain::Id::from(short_name(name, &taken));
    let command = RecordCommand::AddSeat { player: player.clone(), name: Some(name.into()) };
    change.decide(&Request::new(sender, json!(command)), None).await?;
    change.set_contact(&player, contact)?;
    let token = change.issue(Role::Player, Some(player), None)?.token;
    change.commit().await?;
    done(links::shown(&visit, name, &token))
}
