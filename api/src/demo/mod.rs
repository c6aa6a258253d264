//! `serve --demo`: a campaign in progress for every ruleset, each with an open dispute, an umpired one, and one with
//! no moderator. They are played through the same path as anyone's orders.

mod friends;
mod umpired;

use ledger_domain::CATALOGUE;
use ledger_engine::campaign::Status;
use ledger_engine::decide::NewCampaign;
use ledger_engine::ruleset::{BotRng, Rulebook};
use ledger_engine::table::TableEventKind;
use ledger_store::{Caller, Role, Tokens};

use crate::app::{Access, Admin, App, CommandRequest, CreatedCampaign, NewToken};
use crate::prelude::*;

const PLAYERS: [(&str, &str); 6] = [
    ("amber", "Amber Bot"),
    ("cobalt", "Cobalt Bot"),
    ("jade", "Jade Bot"),
    ("saffron", "Saffron Bot"),
    ("violet", "Violet Bot"),
    ("azure", "Azure Bot"),
];
const USUAL_PLAYERS: usize = 3;
/// Play goes on for this many commands, and then until dice have been rolled, but never beyond the most.
const LEAST_COMMANDS: u32 = 24;
const MOST_COMMANDS: u32 = 90;
/// What the demo's tokens are called. The links of a few earlier starts keep working.
const TOKEN_NAME: &str = "demo";
const EARLIER_TOKENS_KEPT: usize = 8;

/// One campaign's name, and its tokens with what each is for.
pub struct DemoCampaign {
    pub name: String,
    pub links: Vec<(&'static str, String)>,
}

/// Makes what is missing. A campaign from an earlier start is left as it stands, and only gets new tokens.
pub async fn prepare(app: &App) -> Result<Vec<DemoCampaign>, Error> {
    let (admin, mut demos) = (Admin::of(Some(&Caller::Admin), None)?, Vec::new());
    for book in CATALOGUE.iter().map(Some).chain([None]) {
        let id = Id::from(format!("demo-{}", book.map_or("umpired", |book| &book.about.id)));
        if app.ledger.is_public(&id).is_none() {
            let new = book.map_or_else(umpired::campaign, |book| campaign(book));
            let new = NewCampaign { id: Some(id.clone()), public: true, ..new };
            let CreatedCampaign { tokens, campaign, .. } = app.create(&admin, new, None).await?.first();
            let table = Table { app, tokens, campaign };
            if book.is_some() { play(table).await? } else { umpired::play(table).await? }
        }
        let access = app.access(Some(Caller::Admin), &id).await?;
        let earlier = app.tokens(&access)?.into_iter().filter(|grant| grant.name.as_deref() == Some(TOKEN_NAME));
        for grant in earlier.rev().skip(EARLIER_TOKENS_KEPT) {
            app.revoke_token(&access, &grant.id).await?;
        }

        let issue = async |role, player| {
            app.issue_token(&access, NewToken { role, player, name: Some(TOKEN_NAME.into()) })
                .await
                .map(|it| it.first().token)
        };
        let seat = access.campaign.awaiting().first().unwrap_or(&access.campaign.seats()[0].id);
        let (moderator, player) = (issue(Role::Moderator, None).await?, issue(Role::Player, Some(seat.clone())).await?);
        let links = vec![("Moderate", moderator), ("Play", player)];
        demos.push(DemoCampaign { name: access.campaign.setup().name.clone(), links });
    }
    demos.push(friends::prepare(app, &admin).await?);
    Ok(demos)
}

fn campaign(book: &Rulebook) -> NewCampaign {
    let about = &book.about;
    let players = &PLAYERS[..USUAL_PLAYERS.clamp(*about.players.start(), *about.players.end()).min(PLAYERS.len())];
    let seats: Vec<&str> = players.iter().map(|(id, _)| *id).collect();
    let mut new = NewCampaign::new(&format!("Demo: {}", about.name), &about.id, &seats);
    new.players.iter_mut().zip(players).for_each(|(seat, (_, name))| seat.name = Some((*name).into()));
    // The open table's own starter is bare, which would show nothing.
    let scenario = if about.id == "open-table" { include_str!("table.toml").into() } else { Value::Null };
    new.with_scenario(scenario)
}

async fn play(mut table: Table<'_>) -> Result<(), Error> {
    let (mut rng, mut last, mut last_roll) = (BotRng::new(1), None, None);
    for commands in 0..MOST_COMMANDS {
        // Only the open table ever waits for nobody: its phases are the moderator's to begin.
        if table.campaign.awaiting().is_empty() && table.campaign.status() == Status::Active {
            table.send(&Actor::Moderator, json!({"type": "next_phase"})).await?;
        }
        let campaign = table.campaign.clone();
        let is_enough = commands >= LEAST_COMMANDS && last_roll.is_some() && last_roll != last;
        let seat = rng.among(campaign.awaiting()).filter(|_| !is_enough && campaign.status() == Status::Active);
        let Some((seat, command)) = seat.and_then(|seat| Some((seat, campaign.bot_order(seat, &mut rng)?))) else {
            break;
        };
        let entry = table.send(seat, command).await?;
        last = Some((entry.seq, seat.clone()));
        if entry.has_event(TableEventKind::Rolled) {
            last_roll.clone_from(&last);
        }
    }
    let Some((seq, author)) = last_roll.or(last) else { return Ok(()) };
    let seats = table.campaign.seats().iter().map(|seat| seat.id.clone());
    let rival = seats.into_iter().find(|seat| *seat != author).unwrap_or(author.clone());
    let reason = "This came in after the time that we had all agreed on, so it should not stand.";
    let dispute = table.send(&rival, json!({"type": "dispute", "seq": seq, "reason": reason})).await?.seq;
    let text = "I sent it in good time. My mail was slow, that is all.";
    table.send(&author, json!({"type": "testify", "dispute": dispute, "text": text})).await.map(drop)
}

/// A campaign as it stands, and the tokens of those who play it.
struct Table<'a> {
    app: &'a App,
    tokens: Tokens,
    campaign: Arc<Campaign>,
}

impl Table<'_> {
    /// `who` is a seat, or `moderator`.
    async fn access(&self, who: &str) -> Result<Access, Error> {
        let caller = self.app.ledger.authenticate(self.tokens.players.get(who).unwrap_or(&self.tokens.moderator));
        self.app.access(caller, &self.campaign.setup().id).await
    }

    async fn send(&mut self, who: &str, command: Value) -> Result<Entry, Error> {
        let access = self.access(who).await?;
        let answered = self.app.submit(&access, CommandRequest { command, ..Default::default() }, false, None).await?;
        self.campaign = access.handle.head();
        Ok(answered.recorded.expect("it is neither a dry run nor a repeat").0)
    }
}
