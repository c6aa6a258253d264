//! The sequence of play (WE-6, WE-7): whose step it is, what follows it, and what ends a turn.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::Waits;

use super::cards::{self, CONQUEST, POPE};
use super::economy::{muster, placing};
use super::war::{battle, capture, prisoners};
use super::{filing, initiative, pieces, questions, set_up, standing, victory};
use crate::model::{CaptureStep, Event, Phase, Step, Unit};
use crate::{Board, Turn};

impl Phase {
    /// As the table's `phase` shows it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn is_set_up(self) -> bool {
        self <= Phase::Deployment
    }

    pub fn is_in_turn(self) -> bool {
        matches!(self, Phase::Attacks | Phase::Battles | Phase::Reserves)
    }

    /// What the game waits for in it.
    fn orders(self) -> &'static str {
        match self {
            Phase::Kingdoms => "`choose_kingdom`",
            Phase::Castles => "`place_start`",
            Phase::Deployment => "`deploy`",
            Phase::Attacks => "`attack`, `fight`, `reserve` or `end_turn`",
            Phase::Battles => "`fight` or `end_turn`",
            Phase::Reserves => "`reserve` or `end_turn`",
            Phase::Pope | Phase::Income => "`tax`",
            Phase::Buying | Phase::Placing => "`muster`",
            Phase::Initiative => "`initiative`",
            Phase::Positions => "`choose position`",
            Phase::Merchant => "`buy_merchant` or `skip_merchant`",
        }
    }
}

impl Board<'_> {
    pub(crate) fn is_setting_up(&self) -> bool {
        self.table.turn == 0
    }

    /// The phase, if the step is this seat's.
    pub(crate) fn phase_of(&self, seat: &SeatId) -> Option<Phase> {
        self.state.step.as_ref().filter(|step| step.player == *seat).map(|step| step.phase)
    }

    /// Refuses an order that comes at the wrong time, and says what the game waits for.
    pub(super) fn not_now(&self, rule: &'static str, problem: &str) -> Rejection {
        let awaited = match (questions::pending(self), &self.state.step) {
            (Some(question), _) => format!("{} to send {}", question.player, question.about.replies()),
            (None, Some(step)) => format!("{} to send {}", step.player, step.phase.orders()),
            (None, None) => "its set-up".into(),
        };
        Rejection::rule(rule, "not_now", format!("{problem}; the game waits for {awaited}"))
    }
}

/// Plays on until somebody must decide something.
pub(crate) fn advance(turn: &mut Turn) -> Verdict {
    turn.play_on(|turn| Ok(Vec::from_iter(if review(turn) { proceed(turn)? } else { None })))
}

/// Draws the consequences of the map as it now is, whatever changed it, and says whether the game goes on.
fn review(turn: &mut Turn) -> bool {
    if !turn.table().has_ended() && turn.state().battle.is_none() && !Board::of(turn).is_setting_up() {
        prisoners::review(turn);
        victory::review(turn);
    }
    !turn.table().has_ended()
}

/// Does the next thing that needs no decision, or else says whose decision it is.
fn proceed(turn: &mut Turn) -> Verdict<Option<SeatId>> {
    if let Some(question) = questions::pending(&Board::of(turn)) {
        return questions::put(turn, question);
    }
    let state = turn.state();
    let spoils = state.capture.clone().filter(|capture| capture.next == CaptureStep::Spoils);
    match (state.battle.clone(), spoils, state.step.clone()) {
        (Some(battle), ..) => battle::proceed(turn, &battle)?,
        (_, Some(capture), _) => capture::take_spoils(turn, &capture)?,
        (.., Some(step)) => return take_step(turn, step),
        (.., None) => set_up::begin(turn)?,
    }
    Ok(None)
}

fn take_step(turn: &mut Turn, Step { phase, player, order_awaited }: Step) -> Verdict<Option<SeatId>> {
    match phase {
        Phase::Attacks | Phase::Battles | Phase::Reserves => return continue_turn(turn, player, phase),
        _ if !Board::of(turn).is_in(&player) => {}
        Phase::Kingdoms | Phase::Castles | Phase::Deployment => {
            let is_called = order_awaited || turn.readings.waits == Waits::ByStep;
            return if is_called { Ok(Some(player)) } else { set_up::call(turn, &player, phase).map(|()| None) };
        }
        Phase::Income | Phase::Buying | Phase::Initiative | Phase::Merchant => {
            return if order_awaited { Ok(Some(player)) } else { filing::call(turn, &player, phase).map(|()| None) };
        }
        // WE-36: each player draws a Pope card.
        Phase::Pope => cards::draw(turn, &player, POPE)?,
        Phase::Placing => placing::place(turn, &player)?,
        Phase::Positions => {}
    }
    next(turn).map(|()| None)
}

fn continue_turn(turn: &mut Turn, seat: SeatId, phase: Phase) -> Verdict<Option<SeatId>> {
    let (board, this_turn) = (Board::of(turn), &turn.state().this_turn);
    let is_ending = this_turn.is_ending || !board.is_in(&seat);
    match board.battles(&seat).first() {
        Some(fief) if is_ending || this_turn.fights_all => battle::begin(turn, &seat, fief, Vec::new()),
        None if is_ending => finish_turn(turn, &seat)?,
        None if phase == Phase::Battles => enter(turn, Phase::Reserves, &seat),
        _ => return Ok(Some(seat)),
    }
    Ok(None)
}

/// Acts for a seat whose time has run out.
pub(crate) fn absent(turn: &mut Turn, seat: &SeatId) -> Verdict {
    if let Some(question) = questions::pending(&Board::of(turn)) {
        return questions::follow_orders(turn, &question);
    }
    match Board::of(turn).phase_of(seat) {
        Some(phase) if phase.is_in_turn() => end_turn(turn, seat),
        Some(phase) if Board::of(turn).is_setting_up() => set_up::absent(turn, seat, phase),
        Some(phase) => filing::carry_out(turn, seat, &filing::nothing(phase)).and_then(|()| next(turn)),
        None => Ok(()),
    }
}

/// WE-6: only the player whose turn it is moves and fights, and not while a choice is open.
pub(crate) fn check_turn(board: &Board, seat: &SeatId) -> Verdict {
    if !board.phase_of(seat).is_some_and(Phase::is_in_turn) {
        return Err(board.not_now("WE-6", "it is not your turn to move"));
    }
    if questions::pending(board).is_some() {
        return Err(board.not_now("WE-6", "a choice is still open"));
    }
    Ok(())
}

/// Ends the turn, after any battles that are left.
pub(crate) fn end_turn(turn: &mut Turn, seat: &SeatId) -> Verdict {
    if Board::of(turn).battles(seat).is_empty() {
        return finish_turn(turn, seat);
    }
    turn.emit_own(Event::BattlesOrdered { player: seat.clone(), then_end_turn: true });
    Ok(())
}

fn finish_turn(turn: &mut Turn, seat: &SeatId) -> Verdict {
    remove_excess(turn, seat)?;
    settle_ownership(turn);
    // WE-35: one card, however many fiefs fell.
    if turn.state().this_turn.has_conquered {
        cards::draw(turn, seat, CONQUEST)?;
    }
    turn.emit_own(Event::TurnEnded { player: seat.clone() });
    next(turn)
}

/// WE-34, WE-G13: soldiers above a fief's limit are removed in casualty order, but never a warlord.
fn remove_excess(turn: &mut Turn, seat: &SeatId) -> Verdict {
    for (fief, force) in Board::of(turn).forces(seat) {
        let board = Board::of(turn);
        let excess = board.limit(&fief).map_or(0, |limit| board.soldiers(force).saturating_sub(limit));
        if excess > 0 && force.total() > force.warlord {
            let order = standing::in_force(turn, seat, Some(&fief))?.casualty_order();
            let units = force.only(|unit| unit != Unit::Warlord).first(excess, order);
            turn.emit_own(Event::Overcrowded { player: seat.clone(), fief: fief.clone(), units });
            pieces::remove_units(turn, seat, &fief, units);
        }
    }
    Ok(())
}

/// WE-11, WE-G8: a fief stays friendly only while its owner has a unit in it. One in which a moderator has left only
/// another player's units goes to that player.
fn settle_ownership(turn: &mut Turn) {
    let forces: Vec<_> = turn.table().seats.iter().map(|seat| (seat.clone(), Board::of(turn).forces(seat))).collect();
    for fief in turn.map.ids() {
        let present: Vec<&SeatId> = forces.iter().filter(|(_, own)| own.contains_key(fief)).map(|it| &it.0).collect();
        if !turn.table().owner_of(fief).is_some_and(|owner| present.contains(&owner)) {
            turn.claim(fief, present.first().copied().filter(|_| present.len() == 1));
        }
    }
}

/// Passes play to the next player in this phase or, after the last, to the next phase.
pub(crate) fn next(turn: &mut Turn) -> Verdict {
    let Some(Step { phase, player, .. }) = turn.state().step.clone() else { return Ok(()) };
    if !review(turn) {
        return Ok(());
    }
    let phase = if phase.is_in_turn() { Phase::Attacks } else { phase };
    let later = order(turn, phase).iter().skip_while(|seat| **seat != player).skip(1);
    match later.into_iter().find(|seat| Board::of(turn).is_in(seat)).cloned() {
        Some(seat) => enter(turn, phase, &seat),
        None => {
            let following = close(turn, phase)?;
            open(turn, following);
        }
    }
    Ok(())
}

/// Does what follows the last player's step in a phase, and says which phase comes next.
fn close(turn: &mut Turn, phase: Phase) -> Verdict<Phase> {
    match phase {
        Phase::Pope => victory::check(turn),
        Phase::Placing => settle_ownership(turn),
        Phase::Initiative => initiative::roll(turn)?,
        Phase::Positions => initiative::set_order(turn),
        _ => {}
    }
    Ok(match phase {
        Phase::Positions if Board::of(turn).is_setting_up() => Phase::Kingdoms,
        Phase::Kingdoms => Phase::Castles,
        Phase::Castles => Phase::Deployment,
        Phase::Deployment | Phase::Merchant => Phase::Attacks,
        Phase::Attacks | Phase::Battles | Phase::Reserves => Phase::Pope,
        Phase::Pope => Phase::Income,
        Phase::Income => Phase::Buying,
        Phase::Buying => Phase::Placing,
        Phase::Placing => Phase::Initiative,
        Phase::Initiative => Phase::Positions,
        Phase::Positions => Phase::Merchant,
    })
}

/// Begins a phase with its first player. The first turn of `attacks` begins a round.
pub(crate) fn open(turn: &mut Turn, phase: Phase) {
    if !review(turn) {
        return;
    }
    let round = turn.table().turn + u32::from(phase == Phase::Attacks);
    turn.begin_phase(&phase.name(), round);
    if phase == Phase::Buying {
        muster::disband_the_masterless(turn);
    }
    if let Some(first) = order(turn, phase).iter().find(|seat| Board::of(turn).is_in(seat)).cloned() {
        enter(turn, phase, &first);
    }
}

/// Gives play to a seat in a phase of this round.
pub(crate) fn enter(turn: &mut Turn, phase: Phase, seat: &SeatId) {
    let (name, round) = (phase.name(), turn.table().turn);
    if !turn.table().is_in_phase(&name) {
        turn.begin_phase(&name, round);
    }
    turn.emit_own(Event::StepBegan { phase, player: seat.clone() });
}

/// Moves the seat's turn on to a later phase, unless it is there already.
pub(super) fn reach(turn: &mut Turn, phase: Phase, seat: &SeatId) {
    if Board::of(turn).phase_of(seat) != Some(phase) {
        enter(turn, phase, seat);
    }
}

fn order<'a>(turn: &'a Turn, phase: Phase) -> &'a [SeatId] {
    if phase == Phase::Positions { &turn.state().ranking } else { &turn.table().order }
}
