//! What the role, the turn and the options forbid a player.

use ledger_engine::prelude::*;
use ledger_engine::table::TableCommand;

use crate::{Movement, OpenTable, Turn, Turns};

pub fn moderators_only() -> Rejection {
    Rejection::forbidden("moderator_only", "only the moderator can do this; ask them")
}

pub fn permit(turn: &Turn, command: &TableCommand) -> Verdict {
    if command.is_moderators_only(turn.table()) {
        return Err(moderators_only());
    }
    let at_any_time =
        matches!(command, TableCommand::Roll { .. } | TableCommand::Seal { .. } | TableCommand::Resign {});
    if !at_any_time && turn.sender.seat().is_some_and(|seat| !may_act(&turn.position(), seat)) {
        return Err(not_awaited(turn));
    }
    check_step(turn, command)
}

pub fn check_turn(turn: &Turn, seat: &SeatId) -> Verdict {
    if turn.sender.moderates() || may_act(&turn.position(), seat) { Ok(()) } else { Err(not_awaited(turn)) }
}

pub fn check_step(turn: &Turn, command: &TableCommand) -> Verdict {
    match command {
        TableCommand::Move { piece, to, with, .. } if turn.readings.movement == Movement::Adjacent => {
            [piece].into_iter().chain(with).try_for_each(|piece| one_step(turn, piece, to))
        }
        _ => Ok(()),
    }
}

pub fn may_act(position: &Position<OpenTable>, seat: &SeatId) -> bool {
    position.readings.turns == Turns::Advisory || position.table.awaiting.is_empty() || position.table.awaits(seat)
}

fn one_step(turn: &Turn, piece: &PieceId, to: &AreaId) -> Verdict {
    let from = &turn.table().pieces[&turn.own_piece(piece)?].at;
    turn.map.place(to).map_err(|error| error.at("to"))?;
    if turn.map.is_empty() || turn.map.are_adjacent(from, to) {
        return Ok(());
    }
    let detail = format!("{to} is not next to {from}; move to one of {}", listed(turn.map.neighbours(from)));
    Err(Rejection::refused("not_adjacent", detail).at("to"))
}

pub fn not_awaited(turn: &Turn) -> Rejection {
    match &turn.table().awaiting[..] {
        [] => Rejection::refused("not_awaited", "the game is not waiting for any player now"),
        others => {
            Rejection::refused("not_awaited", format!("it is not your turn; the game waits for {}", listed(others)))
        }
    }
}
