//! Trying a script on a copy of the campaign.

use ledger_domain::CATALOGUE;
use ledger_engine::campaign::Status;
use ledger_engine::decide::NewCampaign;
use ledger_engine::ruleset::BotRng;
use ledger_testkit::{MemoryCampaign, trial};

use crate::console::frame::checked;
use crate::console::prelude::*;
use crate::web::blocking;

const RANDOM_COMMANDS: u32 = 60;
const MAX_ORDERS: usize = 100;
const MAX_SENTENCES: usize = 400;

/// `remedy` is the ruling that would bring the script in.
pub async fn answer(ctx: PageContext, fields: Fields, remedy: Value) -> Page {
    let answer = blocking(move || {
        let seed = rand::random();
        let mut game = copy(&ctx, remedy, seed)?;
        let (opening, orders) = (game.entries().len(), fields.text("orders"));
        if fields.text("do") == "random" {
            let played = trial::play_at_random(&mut game, &mut BotRng::new(seed), RANDOM_COMMANDS, 0);
            return Ok(html! {
                @match played {
                    Ok(()) => p.note.good { "No mistake was found in " (game.entries().len() - opening) " orders at random." },
                    Err(why) => p.note.bad { (prose(&why)) },
                }
                (sentences(&trial::story(&game, opening)))
            });
        } else if orders.lines().count() > MAX_ORDERS {
            return Err(Rejection::refused("too_long", format!("a trial has at most {MAX_ORDERS} lines of orders")));
        }
        let steps = if orders.trim().is_empty() { Vec::new() } else { trial::give_orders(&mut game, orders)? };
        Ok(html! {
            p.note.good { "No mistake was found by reading it." @if !ctx.moderates() { " The trial starts from a new deal." } }
            @for step in steps {
                p { code { (step.order) } }
                @match &step.outcome {
                    Ok(lines) => (sentences(lines)),
                    Err(why) => p.note.bad { (prose(why)) },
                }
            }
        })
    });
    checked(answer.await?)
}

fn sentences(all: &[String]) -> Markup {
    html! { pre tabindex="0" { @for sentence in all.iter().take(MAX_SENTENCES) { (sentence) "\n" } } }
}

/// A copy of the game holds every secret, so anyone but a moderator gets a new one from the public scenario.
fn copy(ctx: &PageContext, remedy: Value, seed: u64) -> Verdict<MemoryCampaign> {
    let campaign = ctx.campaign();
    if !ctx.moderates() {
        let seats = Vec::from_iter(campaign.seats().iter().map(|seat| seat.id.as_str()));
        let mut new = NewCampaign::new("Trial", "open-table", &seats).with_scenario(json!(campaign.setting().scenario));
        (new.scenario["script"], new.options) =
            (remedy["value"].clone(), (*campaign.table_for(ctx.reader()).options).clone());
        return MemoryCampaign::create(&CATALOGUE, &new, seed);
    }
    let mut game = MemoryCampaign::fork(campaign, seed);
    if remedy["value"] != campaign.setting().scenario.script {
        game.send(&Actor::Moderator, remedy)?;
    }
    if campaign.status() == Status::Paused {
        game.send(&Actor::Moderator, json!({"type": "resume"}))?;
    }
    Ok(game)
}
