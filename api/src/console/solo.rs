//! A game against bots, begun by one click on the front page.

use ledger_engine::decide::NewCampaign;

use super::frame::go_to;
use super::session::address;
use super::widgets::form;
use crate::bots::add_bots;
use crate::console::prelude::*;

const SEAT: &str = "player";
/// As far as the game allows.
const USUAL_PLAYERS: usize = 3;

pub fn section(form_key: Digest) -> Markup {
    let games = CATALOGUE.iter().map(|book| &book.about).filter(|about| !about.is_freeform);
    html! {
        h2 { "Play against bots" }
        p.soft { "The game begins at once, and the bots move as soon as you have." }
        (form("/solo", form_key, "", html! {
            div.row { @for about in games { button name="ruleset" value=(about.id) { (about.name) } } }
        }))
    }
}

/// It has no moderator, so that the host's own link shows none of the bots' secrets.
pub async fn begin(browser: Browser, fields: Fields) -> Page {
    let (browser, admin) = browser.into_admin()?;
    browser.check(&fields)?;
    let about = &CATALOGUE.find(fields.text("ruleset"))?.about;
    let name = format!("{} against bots", about.name);
    let mut new = NewCampaign { moderated: false, ..NewCampaign::new(&name, &about.id, &[SEAT]) };
    new.players[0].name = Some("Player".into());
    add_bots(&mut new.players, USUAL_PLAYERS.clamp(*about.players.start(), *about.players.end()) - 1);

    let created = browser.app.create(&admin, new, None).await?.first();
    let token = &created.tokens.players[SEAT];
    let caller = browser.app.ledger.authenticate(token).ok_or_else(|| Problem::unauthorized("the campaign is gone"))?;
    let mut response = go_to(address(&created.campaign.setup().id, "", Some(&Reader::Seat(SEAT.into()))));
    response.add_cookie(&browser.cookie(&caller, token)).expect("our cookies are plain text");
    Ok(response)
}
