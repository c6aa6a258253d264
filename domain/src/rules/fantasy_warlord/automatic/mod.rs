//! An automatic player. It grows its realm, attacks what it outnumbers, and varies its ways from game to game.

mod battle;
mod campaign;
mod winter;

use super::state::{Private, Step};
use super::{Board, Command};
use crate::SeatId;
use crate::rules::Whim;

pub(crate) fn choose(board: &Board, seat: &SeatId, private: &Private, whim: &mut Whim) -> Option<Command> {
    match (&board.state.battle, board.state.step) {
        (Some(fight), _) => Some(battle::fight(board, fight, seat, private, whim)),
        (_, Step::Entries) => Some(winter::open(board, seat, private, whim)),
        (_, Step::Cards) => Some(winter::play(board, seat, whim)),
        (_, Step::Vote) => Some(Command::Vote { yes: !whim.one_in(4) }),
        (_, Step::Purchases) => Some(winter::spend(board, seat, private, whim).unwrap_or(Command::Done {})),
        (_, Step::Bids) => Some(campaign::bid(board, seat, whim)),
        (_, Step::Moves) => Some(campaign::act(board, seat, whim).unwrap_or(Command::Done {})),
        (_, Step::Discovery | Step::Events | Step::Raids) => None,
    }
}
