//! Winter, from its opening to the purchases (FW-13 to FW-22, FW-37 to FW-55).

pub(crate) mod cards;
pub(super) mod discovery;
pub(super) mod fortunes;
mod income;
pub(crate) mod misfortunes;
pub(crate) mod purchases;
pub(crate) mod upkeep;

use ledger_engine::prelude::*;

use super::flow;
use super::seasons::{hordes, quests, sea, siege, vikings};
use crate::model::{Event, Step};
use crate::{Board, Turn};

/// FW-14.
pub(crate) fn open(turn: &mut Turn) {
    let castles = siege::blockaded(&Board::of(turn));
    if !castles.is_empty() {
        turn.emit_own(Event::Blockaded { castles });
    }
    hordes::send_home(turn);
    sea::lay_up(turn);
    flow::begin_step(turn, Step::Entries);
}

/// Resolves the next event card or, after the last, goes on through quests, income, growth and attrition.
pub(super) fn resolve_next(turn: &mut Turn) -> Verdict {
    let year = turn.state().this_year.clone();
    if let Some(played) = year.plays.get(year.resolved as usize) {
        turn.emit_own(Event::CardResolved { player: played.player.clone(), card: played.card });
        return fortunes::resolve(turn, played);
    }
    let seats = turn.state().by_slot();
    for seat in &seats {
        year.quests.get(seat).map_or(Ok(()), |hero| quests::roll(turn, seat, hero))?;
    }
    seats.iter().try_for_each(|seat| income::collect(turn, seat))?;
    income::grow_cities(turn);
    upkeep::attrition(turn)?;
    vikings::count_losses(turn)?;
    flow::begin_step(turn, Step::Purchases);
    Ok(())
}
