//! The demo's campaign with no moderator: Two Crowns, with one headline card face down.

use ledger_engine::decide::NewCampaign;
use ledger_engine::input::{Syntax, parse_document};

use super::{DemoCampaign, Table};
use crate::app::{Admin, App, CreatedCampaign};
use crate::prelude::*;

const ID: &str = "demo-two-crowns";

/// Nobody can make new links to such a campaign, so only the start that creates it has any.
pub async fn prepare(app: &App, admin: &Admin) -> Result<DemoCampaign, Error> {
    let name = "Demo: Two Crowns, with no moderator".to_owned();
    if app.ledger.is_public(ID).is_some() {
        return Ok(DemoCampaign { name, links: Vec::new() });
    }
    let new = serde_json::from_value(parse_document(include_str!("two-crowns.toml"), Syntax::Toml)?);
    let new = NewCampaign { id: Some(ID.into()), name: name.clone(), public: true, ..new.expect("it is a campaign") };
    let CreatedCampaign { tokens, campaign, .. } = app.create(admin, new, None).await?.first();
    let links = [("Play Red", "red"), ("Play Blue", "blue")].map(|(what, seat)| (what, tokens.players[seat].clone()));
    let card = campaign.table_for(&Reader::Seat("blue".into())).cards.hand("blue").cards[0].clone();
    let mut table = Table { app, tokens, campaign };
    table.send("blue", json!({"type": "play", "card": card, "face_down": true})).await?;
    Ok(DemoCampaign { name, links: links.into() })
}
