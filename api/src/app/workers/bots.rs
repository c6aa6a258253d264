//! The worker that gives the bots' orders, one to a commit, so that campaigns take turns.

use ledger_engine::campaign::Request;
use ledger_engine::ruleset::BotRng;
use ledger_engine::table::TableCommand;

use crate::app::App;
use crate::bots::BOTS_DUE;
use crate::prelude::*;

/// A bot that is still awaited after so many entries is going in circles, and its time runs out.
const MAX_ENTRIES_IN_A_WAIT: u64 = 2000;

/// Gives one order in each campaign that waits for a bot, and says whether there was any.
pub async fn step(app: &App) -> Result<bool, Error> {
    let mut has_played = false;
    for (id, ()) in app.ledger.scan(BOTS_DUE, "", usize::MAX)? {
        let id = String::from_utf8_lossy(&id);
        // Its mark stays, for the day that it is brought back.
        if app.ledger.is_archived(&id) {
            continue;
        }
        match play(app, &id).await {
            Err(error @ Error::Storage(_)) => return Err(error),
            Err(error) => {
                tracing::error!(campaign = %id, %error, "a bot cannot play on");
                let mut writes = WriteBatch::default();
                writes.delete(BOTS_DUE, &*id);
                app.store.write(writes).await?;
            }
            Ok(()) => has_played = true,
        }
    }
    Ok(has_played)
}

/// The commit marks the campaign again if it still waits for a bot.
async fn play(app: &App, id: &str) -> Result<(), Error> {
    let mut tx = app.store.begin(&app.ledger.campaign(id).await?).await;
    tx.batch.delete(BOTS_DUE, id);
    if let Some(seat) = tx.campaign().awaited_bot().cloned() {
        match give_order(&mut tx, &seat).await {
            Err(Error::Rejected(refusal)) => {
                tracing::warn!(campaign = %id, %seat, %refusal, "a bot has no order, so its time runs out");
                let time_out = json!(TableCommand::TimeOut { players: vec![seat] });
                tx.decide(&Request::new(Sender::new(Actor::Ledger), time_out), None).await?;
            }
            given => given?,
        }
    }
    tx.commit().await
}

async fn give_order(tx: &mut Transaction, seat: &SeatId) -> Result<(), Error> {
    let campaign = tx.campaign();
    let waited = campaign.seq().saturating_sub(campaign.awaited_since(seat).unwrap_or(u64::MAX));
    // A seed that came from the record would let a player work out the bot's sealed choices.
    let order = campaign.bot_order(seat, &mut BotRng::new(rand::random())).filter(|_| waited < MAX_ENTRIES_IN_A_WAIT);
    let order = order.ok_or_else(|| Rejection::refused("no_order", "it finds no way to finish its step"))?;
    tx.decide(&Request::new(Sender::bot(seat), order), None).await.map(drop)
}
