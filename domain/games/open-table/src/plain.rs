//! The table's commands as they are when no rule stands between.

use ledger_engine::prelude::*;
use ledger_engine::table::TableCommand;

use crate::{EmptyDeck, Turn, phases};

/// A table command with no check of who gives it, and which sets nothing off.
pub fn plainly(turn: &mut Turn, command: TableCommand) -> Verdict {
    use TableCommand as C;
    match command {
        C::SetOrder { players, random } => phases::set_order(turn, players, random),
        C::Await { players } => {
            turn.seats_named(&players, "players").map(|()| turn.emit(TableEvent::Awaited { players }))
        }
        C::Draw { deck, count, up_to, face_up } if turn.readings.empty_deck == EmptyDeck::Reshuffle => {
            turn.draw_exactly(&deck, count, up_to, face_up, true)
        }
        C::Deal { deck, count, up_to } if turn.readings.empty_deck == EmptyDeck::Reshuffle => {
            turn.deal(&deck, count, up_to, true)
        }
        _ => turn.table_command(command),
    }
}
