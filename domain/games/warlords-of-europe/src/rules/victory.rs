//! Winning the game (WE-39, WE-40, WE-G16) and leaving it (WE-60, WE-G17).

use ledger_engine::prelude::*;

use super::board::Castle;
use crate::model::{CaptureStep, Departure, Event, Victory, VictoryHold};
use crate::{Board, Turn};

impl Board<'_> {
    /// WE-39: the player with more than half of the finished castles or, in a game for two, with every castle.
    fn master_of_castles(&self) -> Option<SeatId> {
        let (mut castles, is_duel) = (self.castles(), self.table.seats.len() == 2);
        castles.retain(|_, castle| is_duel || *castle == Castle::Finished);
        let needed = if is_duel { castles.len().max(1) } else { castles.len() / 2 + 1 };
        self.players().find(|seat| castles.keys().filter(|fief| self.owns(seat, fief)).count() >= needed).cloned()
    }

    /// WE-40: every rival has had a turn since the seat claimed victory.
    fn has_held_claim(&self, seat: &SeatId) -> bool {
        self.state.claims.get(seat).is_some_and(|since| self.rivals(seat).iter().all(|rival| since.contains(rival)))
    }

    /// WE-G17: no units and no fiefs.
    pub(super) fn is_destroyed(&self, seat: &SeatId) -> bool {
        !self.map.ids().any(|fief| self.owns(seat, fief)) && self.forces(seat).is_empty()
    }

    pub(crate) fn rivals(&self, seat: &SeatId) -> Vec<SeatId> {
        self.players().filter(|other| *other != seat).cloned().collect()
    }

    pub(super) fn check_rival(&self, seat: &SeatId, other: &SeatId, rule: &'static str) -> Verdict {
        let rivals = self.rivals(seat);
        if rivals.contains(other) {
            return Ok(());
        }
        Err(Rejection::rule(rule, "not_a_rival", format!("name a rival who is still in: {}", listed(rivals))))
    }
}

pub(crate) fn check_still_in(board: &Board, seat: &SeatId) -> Verdict {
    if board.is_in(seat) {
        return Ok(());
    }
    Err(Rejection::rule("WE-G17", "out_of_game", "you are out of the game; you can still `say` and `dispute`"))
}

/// WE-60: a player without a castle may resign.
pub(crate) fn resign(turn: &mut Turn, seat: &SeatId) -> Verdict {
    let board = Board::of(turn);
    if board.is_setting_up() || !board.castles_of(seat).is_empty() {
        // With no moderator to end the game, a player must be able to give up all the same.
        if board.table.is_unmoderated {
            return turn.resign();
        }
        let detail =
            "only a player who has lost every castle may resign; play on, or ask the moderator to `end` the game";
        return Err(Rejection::rule("WE-60", "still_has_castle", detail));
    }
    turn.emit_own(Event::PlayerLeft { player: seat.clone(), by: Departure::Resignation });
    Ok(())
}

/// Starts and ends claims the moment that the map changes, and puts out those who have nothing left.
pub(super) fn review(turn: &mut Turn) {
    let master = Board::of(turn).master_of_castles();
    if turn.readings.victory_hold == VictoryHold::Continuous {
        end_claims_but(turn, master.as_ref());
    }
    if let Some(player) = master.filter(|master| !turn.state().claims.contains_key(master)) {
        turn.emit_own(Event::VictoryClaimed { player });
    }
    // The loser of a castle gives up the spoils before leaving.
    if turn.state().capture.as_ref().is_some_and(|capture| capture.next != CaptureStep::Done) {
        return;
    }
    let board = Board::of(turn);
    let (destroyed, mut left): (Vec<_>, Vec<_>) = board.players().cloned().partition(|it| board.is_destroyed(it));
    // The armies of one who gave up with a castle in hand stay on the map, and win nothing.
    left.retain(|player| !board.table.resigned.contains(player));
    destroyed.into_iter().for_each(|player| turn.emit_own(Event::PlayerLeft { player, by: Departure::Destruction }));
    match left.len() {
        0 => declare(turn, turn.table().seats.to_vec(), Victory::NobodyLeft),
        1 => declare(turn, left, Victory::LastPlayer),
        _ => {}
    }
}

/// WE-39: victory is checked after the Pope cards. WE-40: every rival must have had a turn since the claim.
pub(crate) fn check(turn: &mut Turn) {
    let master = Board::of(turn).master_of_castles();
    end_claims_but(turn, master.as_ref());
    let board = Board::of(turn);
    if let Some(winner) = master.filter(|master| board.has_held_claim(master)) {
        declare(turn, vec![winner], Victory::Castles);
    } else if board.table.turn >= board.rules.last_round {
        let score = |seat: &SeatId| (board.castles_of(seat).len(), board.fiefs(seat).len(), board.gold(seat));
        let winners = foremost(&board.players().cloned().collect::<Vec<_>>(), score);
        declare(turn, winners, Victory::LastRound);
    }
}

/// What decided a game that is over.
pub(crate) fn ending(board: &Board) -> &'static str {
    match board.players().count() {
        0 | 1 => "conquest",
        _ if board.players().any(|seat| board.has_held_claim(seat)) => "castles",
        _ => "the last round",
    }
}

fn end_claims_but(turn: &mut Turn, master: Option<&SeatId>) {
    let lapsed: Vec<SeatId> = turn.state().claims.keys().filter(|seat| Some(*seat) != master).cloned().collect();
    lapsed.into_iter().for_each(|player| turn.emit_own(Event::ClaimLapsed { player }));
}

fn declare(turn: &mut Turn, winners: Vec<SeatId>, by: Victory) {
    turn.emit_own(Event::GameDecided { winners: winners.clone(), by });
    turn.end(winners);
}
