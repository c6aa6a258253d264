//! Which campaigns wait for a bot, and what bots are called. A commit leaves a mark, and a worker gives the orders.

use ledger_engine::decide::NewSeat;
use ledger_engine::text::fold;
use ledger_store::{Commit, CommitHook};

use crate::prelude::*;

/// The campaigns that wait for a bot.
pub const BOTS_DUE: Keyspace = Keyspace("bots-due");

const NAMES: [&str; 8] = ["Aldric", "Berta", "Conrad", "Edith", "Gerard", "Hilda", "Osric", "Ysolde"];

/// Marks such a campaign in the same commit as its entries.
pub struct BotHook;

impl CommitHook for BotHook {
    fn before_commit(&self, commit: &Commit, batch: &mut WriteBatch) {
        if !commit.entries.is_empty() && commit.after.awaited_bot().is_some() {
            batch.put(BOTS_DUE, commit.after.setup().id.as_str(), &());
        }
    }
}

/// Adds up to `count` bots to the players, under names that none of them has.
pub fn add_bots(players: &mut Vec<NewSeat>, count: usize) {
    let is_free = |name: &&str| players.iter().all(|seat| fold(&seat.id) != fold(name));
    let bot =
        |name: &str| NewSeat { handle: None, id: fold(name).into(), name: Some(name.into()), email: None, bot: true };
    let bots: Vec<NewSeat> = NAMES.into_iter().filter(is_free).take(count).map(bot).collect();
    players.extend(bots);
}
