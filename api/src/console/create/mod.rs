//! Creating a campaign from a form, with a scenario file and decks from spreadsheets.

mod refusal;
mod request;
mod seats;

use ledger_engine::ruleset::Rulebook;

use super::frame::{plain, respond};
use super::session::is_local;
use super::shown_once::{keeper, not_on_enter};
use super::widgets::{tick, to_copy};
use crate::app::CreatedCampaign;
use crate::console::prelude::*;
use crate::invitations::sign_in_link;
use crate::web::{Body, blocking};
use refusal::Places;
pub use seats::short_name;

const FIRST_ROWS: usize = 3;
const UNMODERATED: &str = "We play with no moderator";
const PUBLIC: &str = "Anyone may look on";
const SUPPLIED: &str = "Allow dice and cards from a real table";

pub async fn page(browser: Browser) -> Page {
    let (browser, _) = browser.into_admin()?;
    let sends_mail = browser.app.mailer.servers.lock().has_smtp;
    let content = html! {
        h1 { "New campaign" }
        (keeper(&Actor::Admin))
        form.once method="post" action="/new" enctype="multipart/form-data" {
            (not_on_enter())
            (hidden("form_key", &browser.form_key().to_string()))
            section.sheet {
                (field("Name of the campaign", html! { input name="name" maxlength="200"; }, ""))
                fieldset data-switch {
                    legend { "Game" }
                    div.options { @for (index, book) in CATALOGUE.iter().enumerate() { (game(book, index == 0)) } }
                }
                @for book in CATALOGUE.iter() { (readings(book)) }
            }
            section.sheet { (players(sends_mail)) }
            section.sheet { (extras()) }
            button.primary { "Create the campaign" }
        }
        div.answer role="status" {}
    };
    Ok(respond(StatusCode::OK, plain("New campaign", content)))
}

fn game(book: &Rulebook, is_first: bool) -> Markup {
    let (about, (least, most)) = (&book.about, book.about.players.clone().into_inner());
    html! {
        label.tick {
            input type="radio" name="ruleset" value=(about.id) data-shows=(about.id) checked[is_first];
            span { b { (about.name) } small { (least) @if most > least { " to " (most) } " players" } }
        }
    }
}

fn readings(book: &Rulebook) -> Markup {
    let about = &book.about;
    html! {
        fieldset data-case=(about.id) {
            p.soft { (about.credit) }
            @if about.scenarios.len() > 1 {
                (field("Scenario", html! { select name="built_in" { @for (name, _) in &about.scenarios { option { (name) } } } },
                    if about.is_freeform { "Choose `umpired` for your own map and armies, with hidden movement. You load them next" } else { "" }))
            }
            details {
                summary { "Readings: where the rules can be taken in more than one way" }
                div.stack { @for (name, usual) in book.default_options() { (reading(book, &name, &format!("json/{name}"), &usual)) } }
            }
            p.soft {
                "To change the map or the prices, edit a copy of "
                a href={ "/v1/rulesets/" (about.id) "/scenarios/" (about.scenarios[0].0) } download={ (about.id) ".toml" } {
                    "this game’s scenario file"
                }
                " and add it below."
            }
        }
    }
}

/// The choice among one option's values.
pub fn reading(book: &Rulebook, option: &str, field_name: &str, chosen: &Value) -> Markup {
    let (values, meaning) = book.option(option);
    let select = html! {
        select name=(field_name) {
            @for value in values {
                option value=(value) selected[value == *chosen] { (value.as_str().map_or(value.to_string(), str::to_owned)) }
            }
        }
    };
    field(&label(option), select, meaning)
}

fn players(sends_mail: bool) -> Markup {
    let own = html! { input name="moderator" inputmode="email" autocomplete="email" placeholder="optional"; };
    html! {
        h2 { "Players" }
        p.soft {
            "A player with an email address is sent an invitation, and can play by mail. Orders and scenario files \
             use the short name; left empty, it is made from the name. A handle is a person’s public name in the league."
        }
        @if !sends_mail {
            p.note.warn { "No mailbox is connected, so no invitation will arrive. To play by mail, " a href="/mailbox" { "connect one" } " first." }
        }
        div.ruled {
            @for _ in 0..FIRST_ROWS {
                div.fields.four {
                    (field("Name", html! { input name="player" autocomplete="off"; }, ""))
                    (field("Email", html! { input name="email" inputmode="email" autocomplete="off" placeholder="optional"; }, ""))
                    (field("Short name", html! { input name="seat" autocapitalize="none" placeholder="optional"; }, ""))
                    (field("League handle", html! { input name="handle" autocomplete="off" placeholder="optional"; }, ""))
                }
            }
        }
        button type="button" data-add-row { "Add a player" }
        (field("Bots", html! { input name="bots" type="number" min="0" max="7" placeholder="0"; }, "They take the seats after the players’. The open table has none"))
        (tick("unmoderated", UNMODERATED, "No link shows another player’s secrets until the end, yours included. The data folder and backups still hold them"))
        (field("The moderator’s email", own, "To hear of disputes, and to moderate by mail. These letters show every secret"))
    }
}

fn extras() -> Markup {
    let decks = "A file for each deck, which is named after it. A row for each card, under the headings `name`, \
        and if you like `copies` and `text`. Other columns are kept with the card.";
    let tables = "As the rulebook prints them: the columns along the top, and the rolls down the side under their dice";
    let scenario = "A TOML or JSON file, in place of the game’s own. If it lists players, those above take their seats in \
        order, unless their names or short names say which";
    html! {
        h2 { "If you want them" }
        (field("Your own scenario", html! { input type="file" name="scenario"; }, scenario))
        (field("Decks from a spreadsheet", html! { input type="file" name="decks" multiple; }, decks))
        (field("Tables from a spreadsheet", html! { input type="file" name="tables" multiple; }, tables))
        (tick("public", PUBLIC, "They see what is public, with no link"))
        (tick("supplied_chance", SUPPLIED, "The moderator enters them, and the record marks them"))
    }
}

pub async fn create(browser: Browser, request: HttpRequest, body: Body) -> Page {
    let (browser, admin) = browser.into_admin()?;
    let (fields, uploads) = Fields::with_uploads(&request, body.bytes().await?).await?;
    browser.check(&fields)?;
    browser.app.make_room(uploads.iter().map(|upload| upload.bytes.len()).sum()).await?;
    let own_email = fields.given("moderator").map(str::to_owned);
    let places = Places::of(&uploads);
    let new = blocking(move || request::read(&fields, &uploads)).await;
    // What is refused so early says which file it is in, unless it has a list of faults.
    let new = new.map_err(|it| if it.document.faults.is_empty() { it } else { places.named_in(it) })?;
    let places = places.with_players(&new);
    let created = browser.app.create(&admin, new, own_email.as_deref()).await;
    done(
        html! { div.stack data-once { (links(&browser, &created.map_err(|error| places.named_in(error.into()))?.first())) } },
    )
}

pub fn links(browser: &Browser, CreatedCampaign { campaign, tokens, .. }: &CreatedCampaign) -> Markup {
    let (link, has_moderator) = (|token| browser.link_for(token), campaign.has_moderator());
    html! {
        div.note.good {
            h2 { (campaign.setup().name) " is on record" }
            @if has_moderator {
                p { "Send each player their own link. Only this browser tab keeps them, but the moderator’s desk makes new ones." }
            } @else {
                p { "Send each player their own link. Since you have seen them, each should then press Replace beside it, under “Your seat”. Nobody can make a lost one again." }
            }
        }
        @if is_local(&link("")) {
            p.note.warn { "These links work only on this computer. Players elsewhere can play by mail. To let them use the console too, give the service a public address: the manual’s page on TLS proxies shows how." }
        }
        section.sheet {
            @for seat in campaign.seats() {
                div { (to_copy(&seat.name, &link(&tokens.players[&seat.id]))) small { "Short name: " code { (seat.id) } } }
            }
        }
        section.sheet {
            (to_copy(if has_moderator { "The moderator, who sees every secret" } else { "For a referee: it only looks on, unless the players agree to one" }, &link(&tokens.moderator)))
            (to_copy("Onlookers", &link(&tokens.observer)))
        }
        // With the admin's credential alone, the record would say that the admin ruled.
        @if has_moderator { p.row { a.button.primary href=(sign_in_link("", &tokens.moderator)) { "Open it as the moderator" } } }
    }
}
