//! Sealed bids for the initiative, and what a move then costs (FW-24, FW-25).

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::Waits;

use super::storms;
use crate::model::{BidRange, Event, MONEY, Season, Step};
use crate::rules::{flow, pieces};
use crate::{Board, Turn};

pub(crate) const ONE_DIE: u32 = 6;

pub(crate) fn check_range(board: &Board, bid: u32) -> Verdict {
    if board.readings.bid_range == BidRange::OneDie && bid > ONE_DIE {
        return Err(Rejection::rule("FW-24", "bid_too_high", format!("a bid is one die; bid from 0 to {ONE_DIE}")));
    }
    Ok(())
}

/// A second bid replaces the first.
pub(crate) fn file(turn: &mut Turn, seat: &SeatId, bid: u32) -> Verdict {
    check_range(&Board::of(turn), bid).map_err(|error| error.at("number"))?;
    turn.emit_private(seat, Event::BidFiled { player: seat.clone(), bid });
    flow::answer(turn, seat);
    Ok(())
}

/// With one's purchases or one's move, unless winter comes next.
pub(crate) fn may_file_early(board: &Board) -> bool {
    let state = &board.state;
    let is_last_step = matches!(state.step, Step::Purchases | Step::Moves) && state.season != Season::Fall;
    board.readings.waits == Waits::ByRound && is_last_step
}

/// When the next bid is, for a player who moves in fall.
pub(crate) fn after_fall(board: &Board) -> &'static str {
    match board.readings.waits {
        _ if board.state.year >= board.rules.years => "the game ends with this fall",
        Waits::ByRound => "winter has none, and you bid for spring with your winter purchases",
        Waits::ByStep => "winter has none, and you bid again as spring opens",
    }
}

pub(crate) fn too_late(board: &Board) -> Rejection {
    Rejection::rule("FW-23", "wrong_step", format!("no bid goes with fall's moves: {}", after_fall(board)))
}

pub(crate) fn file_early(turn: &mut Turn, seat: &SeatId, bid: u32) -> Verdict {
    check_range(&Board::of(turn), bid).map_err(|error| error.at("number"))?;
    turn.emit_private(seat, Event::EarlyBidFiled { player: seat.clone(), bid });
    Ok(())
}

/// Opens the bidding. Those who filed a bid early have answered.
pub(crate) fn open(turn: &mut Turn) -> Verdict {
    flow::begin_step(turn, Step::Bids);
    if turn.readings.waits == Waits::ByStep {
        return Ok(());
    }
    for (seat, bid) in turn.unseal(&turn.state().by_slot(), |own| own.early_bid)? {
        turn.emit_private(&seat, Event::EarlyBidRead { player: seat.clone(), bid });
        if bid.is_some() {
            flow::answer(turn, &seat);
        }
    }
    Ok(())
}

pub(crate) fn reveal(turn: &mut Turn) -> Verdict {
    let board = Board::of(turn);
    // A standing bid may date from another reading of the range.
    let in_range = |bid| if check_range(&board, bid).is_ok() { bid } else { ONE_DIE };
    let bids = turn.unseal(&board.state.by_slot(), |own| own.bid.or(own.standing.general.bid).map_or(0, in_range))?;
    turn.emit_own(Event::BidsRevealed { bids: bids.iter().cloned().collect() });
    let players = ranked(turn, bids)?;
    turn.emit(TableEvent::OrderSet { players });
    flow::begin_step(turn, Step::Moves);
    storms::open_season(turn)
}

/// Highest first. Tied players roll until they differ, except those who bid 0, who keep the order of their slots.
fn ranked(turn: &mut Turn, scores: Vec<(SeatId, u32)>) -> Verdict<Vec<SeatId>> {
    let mut ties: BTreeMap<Reverse<u32>, Vec<SeatId>> = BTreeMap::new();
    scores.into_iter().for_each(|(seat, score)| ties.entry(Reverse(score)).or_default().push(seat));
    let mut order = Vec::new();
    for (Reverse(score), tied) in ties {
        if tied.len() == 1 || score == 0 {
            order.extend(tied);
            continue;
        }
        let roll = |seat: SeatId| Ok((seat.clone(), pieces::roll(turn, 1, "a tied bid", Some(&seat), "FW-24")?));
        let rolls = tied.into_iter().map(roll).collect::<Verdict<_>>()?;
        order.extend(ranked(turn, rolls)?);
    }
    Ok(order)
}

/// What it costs a player to move this many leaders.
pub(super) fn supplies(board: &Board, seat: &SeatId, leaders: usize) -> Verdict<i64> {
    let bid = board.state.this_season.bids.get(seat).copied().unwrap_or(0);
    if bid == 0 {
        return Err(Rejection::rule(
            "FW-24",
            "no_bid",
            "you bid 0, so nothing of yours moves this season; send `done`",
        ));
    }
    let (cost, money) = (i64::from(bid) * leaders as i64, board.money(seat));
    if cost > money {
        let detail = format!("at ${bid} a leader this move costs ${cost}, and you have ${money}; move fewer leaders");
        return Err(Rejection::rule("FW-25", "cannot_pay", detail));
    }
    Ok(cost)
}

pub(crate) fn pay(turn: &mut Turn, seat: &SeatId, cost: i64) {
    turn.adjust(MONEY, seat, -cost, "supplies for a move");
}
