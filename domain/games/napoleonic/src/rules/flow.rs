//! Set-up, the order of turns, the end of a turn, and victory.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::yet_to_seal;

use super::{cards, council, movement};
use crate::model::Event;
use crate::{BANNERS, Board, COMMAND_DECK, LORE, TACTICAL_DECK, Turn, phase};

pub(crate) fn set_up(turn: &mut Turn) {
    for (seat, army) in turn.table().seats.clone().iter().zip(&turn.rules.armies) {
        turn.emit_own(Event::Deployed { player: seat.clone(), edge: army.edge });
        for (kind, hexes) in &army.units {
            for hex in hexes {
                let count = turn.rules.units[kind].figures;
                turn.add_piece(Piece { count, ..Piece::new(kind.clone(), Some(seat), hex) });
            }
        }
    }
    turn.begin_phase(phase::COUNCIL, 0);
}

pub(crate) fn advance(turn: &mut Turn) -> Verdict {
    end_if_won(turn);
    if turn.table().has_ended() || turn.state().turn.is_some() {
        return Ok(());
    }
    let (seats, played) = (turn.table().seats.clone(), turn.table().turn);
    if turn.state().councils.is_empty() {
        let undecided = yet_to_seal(&seats, &turn.state().sealed);
        if !undecided.is_empty() {
            turn.wait_for(undecided);
            return Ok(());
        }
        council::reveal(turn)?;
    }
    if played >= turn.rules.turns {
        score(turn);
    } else {
        let player = &seats[played as usize % seats.len()];
        turn.emit_own(Event::TurnBegan { player: player.clone(), turn: played + 1 });
        turn.begin_phase(phase::COMMAND, played + 1);
        turn.wait_for([player.clone()]);
    }
    Ok(())
}

/// NA-G3, NA-G16, NA-G17: guns set up, lore comes in, a card may be bought, and a command card is drawn.
pub(crate) fn end_turn(turn: &mut Turn, seat: &SeatId, buy: bool, discard: Option<&str>) -> Verdict {
    turn.look_at(seat)?;
    let board = Board::of(turn);
    board.own_turn(seat)?;
    if board.must_play(seat) {
        let detail = "`play` a command card before you end the turn; it need not order any unit";
        return Err(Rejection::rule("NA-G3", "no_command_card", detail));
    }
    let discard = discard.map(|name| board.card(seat, TACTICAL_DECK, name, "NA-G16").cloned());
    let discard = discard.transpose().map_err(|error| error.at("discard"))?;

    let (income, number) = (board.lore_income(seat), board.table.turn);
    movement::set_up_guns(turn, seat);
    turn.adjust(LORE, seat, income, "income");
    if buy {
        cards::buy(turn, seat)?;
    }
    cards::discard_to_limit(turn, seat, discard.as_ref());
    turn.draw(&COMMAND_DECK.into(), seat, 1, false)?;
    turn.emit_own(Event::TurnEnded { player: seat.clone(), turn: number });
    Ok(())
}

/// A late player gets an army general of level 1 alone, or plays the card held longest and orders nobody.
pub(crate) fn absent(turn: &mut Turn, seat: &SeatId) -> Verdict {
    if turn.state().councils.is_empty() {
        return council::seal(turn, seat, Default::default());
    }
    turn.look_at(seat)?;
    let board = Board::of(turn);
    if board.must_play(seat) {
        let oldest = board.held(seat, COMMAND_DECK)[0].clone();
        cards::play(turn, seat, &oldest, &[])?;
    }
    end_turn(turn, seat, false, None)
}

impl Board<'_> {
    /// Only a moderator can leave a player without a command card, and the turn then passes without one.
    pub fn must_play(&self, seat: &SeatId) -> bool {
        self.is_in(phase::COMMAND) && !self.held(seat, COMMAND_DECK).is_empty()
    }
}

/// NA-G19.
pub(super) fn end_if_won(turn: &mut Turn) {
    let table = turn.table();
    let has_won = |seat: &&SeatId| table.track(BANNERS, seat) >= turn.rules.banners.into();
    let winners: Vec<SeatId> = table.seats.iter().filter(has_won).cloned().collect();
    if !winners.is_empty() {
        turn.end(winners);
    }
}

/// NA-G19: most banners win, then most figures. Those still level draw.
fn score(turn: &mut Turn) {
    let board = Board::of(turn);
    let each = |count: &dyn Fn(&SeatId) -> i64| -> BTreeMap<SeatId, i64> {
        board.table.seats.iter().map(|seat| (seat.clone(), count(seat))).collect()
    };
    let banners = each(&|seat| board.table.track(BANNERS, seat));
    let figures = each(&|seat| board.units.of(seat).map(|unit| i64::from(unit.count)).sum());
    let winners = foremost(&board.table.seats, |seat| (banners[seat], figures[seat]));
    turn.emit_own(Event::Scored { banners, figures });
    turn.end(winners);
}
