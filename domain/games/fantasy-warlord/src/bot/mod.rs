//! An automatic player. It grows its realm, attacks what it outnumbers, and varies its ways from game to game.

mod battle;
mod moves;
mod winter;

use ledger_engine::prelude::*;

use crate::Board;
use crate::model::{Command, Private, Step};

pub(super) fn choose(board: &Board, seat: &SeatId, private: &Private, rng: &mut BotRng) -> Option<Command> {
    match (&board.state.battle, board.state.step) {
        (Some(fight), _) => Some(battle::fight(board, fight, seat, private, rng)),
        _ if !board.state.in_storms.is_empty() => None,
        (_, Step::Entries) => Some(winter::open(board, seat, private, rng)),
        (_, Step::Cards) => Some(winter::play(board, seat, rng)),
        (_, Step::Vote) => Some(Command::Vote { yes: !rng.one_in(4) }),
        (_, Step::Purchases) => Some(winter::spend(board, seat, private, rng).unwrap_or(Command::Done {})),
        (_, Step::Bids) => Some(moves::bid(board, seat, rng)),
        (_, Step::Moves) => Some(moves::act(board, seat, rng).unwrap_or(Command::Done {})),
        (_, Step::Discovery | Step::Events | Step::Raids) => None,
    }
}
