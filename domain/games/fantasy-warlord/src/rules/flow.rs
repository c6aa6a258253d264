//! The order of play (FW-13, FW-23): which order belongs to which step, and what follows once nobody is awaited.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::yet_to_seal;

use super::board::CASTLE;
use super::seasons::{bids, cities, hordes, march, quests, sea, siege, storms, vikings};
use super::winter::{self, cards, discovery, fortunes, purchases, upkeep};
use super::{battle, entry, pieces, standing, victory};
use crate::model::{Command, Entrance, Event, Season, Step, WinterOrder, word};
use crate::{Board, Turn};

pub(crate) fn set_up(turn: &mut Turn) {
    for home in &turn.rules.homes {
        turn.add_piece(Piece::new(CASTLE, None, home));
    }
    for (hex, buildings) in &turn.rules.cities {
        pieces::found_city(turn, hex, *buildings, None);
    }
    begin_season(turn, 1, Season::Winter);
    begin_step(turn, Step::Entries);
}

pub(crate) fn begin_step(turn: &mut Turn, step: Step) {
    turn.emit_own(Event::StepBegan { step });
}

fn begin_season(turn: &mut Turn, year: u32, season: Season) {
    turn.begin_phase(&word(season), year);
    turn.emit_own(Event::SeasonBegan { year, season });
}

/// Notes that a side has done its part of the step.
pub(crate) fn answer(turn: &mut Turn, side: &SeatId) {
    if !turn.state().answered.contains(side) {
        turn.emit_own(Event::Answered { player: side.clone() });
    }
}

pub(crate) fn decide(turn: &mut Turn, seat: &SeatId, command: Command) -> Verdict {
    use Command as C;
    let state = turn.state();
    let (step, plays) = (state.step, state.players.contains_key(seat));
    let is_due = turn.table().awaits(seat) && state.battle.is_none();
    match (command, step) {
        (C::Standing(orders), _) => standing::set(turn, seat, orders),
        (C::OverrideUnit(_), _) => {
            Err(Rejection::forbidden("moderator_only", "this is the moderator's override, sent for no seat"))
        }
        (C::Leave {}, _) => entry::leave(turn, seat),
        (C::Enter(entrance), _) => entry::enter(turn, seat, &entrance),
        (C::Done {}, Step::Entries) if is_due => finish_entry(turn, seat),
        _ if !plays => Err(Rejection::rule("FW-7", "not_in_play", "you are not in play; `enter` as a winter opens")),
        (C::Restart(entrance), _) => entry::restart(turn, seat, &entrance),
        (C::Bid { number }, _) if bids::may_file_early(&Board::of(turn)) => bids::file_early(turn, seat, number),
        (C::FaceStorm(plan), _) => storms::answer(turn, seat, Some(&plan)),
        _ if !state.in_storms.is_empty() => {
            let detail = format!("a storm waits for {} to send `face_storm`", state.in_storms[0].player);
            Err(Rejection::rule("FW-33", "wrong_step", detail))
        }
        (command, _) if state.battle.is_some() => battle::decide(turn, seat, command),
        (C::Quest { hero }, Step::Entries) if is_due => quests::ask(turn, seat, &hero),
        (C::Play(play), Step::Cards) => cards::file(turn, seat, Some(play)),
        (C::Discard {}, Step::Cards) => cards::file(turn, seat, None),
        (C::Vote { yes }, Step::Vote) if is_due => fortunes::vote(turn, seat, yes),
        (C::Choose { card }, Step::Discovery) if is_due => discovery::choose(turn, seat, Some(&card)),
        (C::Disband { hex, pieces }, Step::Purchases) if is_due => upkeep::disband(turn, seat, &hex, pieces),
        (C::Buy(purchase), Step::Purchases) if is_due => purchases::file(turn, seat, WinterOrder::Buy(purchase)),
        (C::Militia(levy), Step::Purchases) if is_due => purchases::file(turn, seat, WinterOrder::Militia(levy)),
        (C::Cancel {}, Step::Purchases) if is_due => cancel(turn, seat),
        (C::Bid { number }, Step::Bids) => bids::file(turn, seat, number),
        (C::Bid { .. }, Step::Moves) if state.season == Season::Fall => Err(bids::too_late(&Board::of(turn))),
        (C::March(order), Step::Moves) if is_due => march::march(turn, seat, &order),
        (C::Sail(order), Step::Moves) if is_due => sea::sail(turn, seat, &order),
        (C::Sally { castle }, Step::Moves) if is_due => siege::sally(turn, seat, &castle),
        (C::Quest { hero }, Step::Moves) if is_due => quests::at_ruins(turn, seat, &hero),
        (C::Pillage { city }, Step::Moves) if is_due => cities::pillage(turn, seat, &city),
        (C::Destroy { city }, Step::Moves) if is_due => cities::destroy(turn, seat, &city),
        (C::Militia(levy), Step::Moves) if is_due => cities::raise_militia(turn, seat, &levy),
        (C::Done {}, Step::Purchases | Step::Moves) if is_due => {
            answer(turn, seat);
            Ok(())
        }
        _ => Err(out_of_step(turn, seat)),
    }
}

pub(super) fn cancel(turn: &mut Turn, seat: &SeatId) -> Verdict {
    turn.emit_private(seat, Event::Cancelled { player: seat.clone() });
    Ok(())
}

/// A newcomer who names nothing enters with the scenario's force.
fn finish_entry(turn: &mut Turn, seat: &SeatId) -> Verdict {
    if !turn.state().players.contains_key(seat) {
        entry::enter(turn, seat, &Entrance::default())?;
    }
    answer(turn, seat);
    Ok(())
}

fn out_of_step(turn: &Turn, seat: &SeatId) -> Rejection {
    let (now, orders) = match turn.state().step {
        Step::Entries => ("winter is opening", "`quest`, `restart` or `done`"),
        Step::Cards | Step::Events => ("event cards are being played", "`play` or `discard`"),
        Step::Vote => ("a crusade is being voted on", "`vote`"),
        Step::Discovery => ("a discovery is being chosen", "`choose`"),
        Step::Purchases => ("it is time for purchases", "`disband`, `buy`, `militia`, `cancel` or `done`"),
        Step::Bids => ("it is time for bids", "`bid`"),
        Step::Moves | Step::Raids => (
            "players are moving in turn",
            "`march`, `sail`, `sally`, `quest`, `pillage`, `destroy`, `militia` or `done`",
        ),
    };
    let rule = if turn.state().season == Season::Winter { "FW-13" } else { "FW-23" };
    if turn.table().awaits(seat) {
        Rejection::rule(rule, "wrong_step", format!("{now}; send {orders}"))
    } else {
        let awaited = Names::join(&turn.table().awaiting);
        Rejection::rule(rule, "not_your_turn", format!("{now}, and the game waits for {awaited}"))
    }
}

/// FW-12: standing orders and defaults act for a player whose time has run out.
pub(crate) fn absent(turn: &mut Turn, seat: &SeatId) -> Verdict {
    if turn.state().battle.is_some() {
        turn.emit_own(Event::PlanTookOver { player: seat.clone() });
        return Ok(());
    } else if !turn.state().in_storms.is_empty() {
        return storms::answer(turn, seat, None);
    }
    match turn.state().step {
        Step::Entries => _ = turn.attempt(|turn| finish_entry(turn, seat))?,
        Step::Cards => cards::file_default(turn, seat)?,
        Step::Vote => fortunes::vote(turn, seat, turn.private(seat)?.standing.general.crusade.unwrap_or(false))?,
        Step::Discovery => return discovery::choose(turn, seat, None),
        Step::Events | Step::Purchases | Step::Bids | Step::Moves | Step::Raids => {}
    }
    answer(turn, seat);
    Ok(())
}

pub(crate) fn advance(turn: &mut Turn) -> Verdict {
    turn.play_on(|turn| match turn.state() {
        state if state.battle.is_some() => battle::carry_on(turn),
        state if !state.in_storms.is_empty() => Ok(storms::carry_on(turn)),
        _ => carry_on(turn),
    })
}

/// Returns those who are awaited or, if there are none, does the next thing that needs no decision.
fn carry_on(turn: &mut Turn) -> Verdict<Vec<SeatId>> {
    tidy(turn)?;
    let awaited = awaited(&Board::of(turn));
    if !awaited.is_empty() {
        return Ok(awaited);
    }
    match turn.state().step {
        _ if turn.state().players.is_empty() => turn.end(Vec::new()),
        Step::Entries => cards::deal(turn)?,
        Step::Cards => cards::reveal(turn)?,
        Step::Events => winter::resolve_next(turn)?,
        Step::Vote => fortunes::count_votes(turn),
        Step::Discovery => discovery::finish(turn)?,
        Step::Purchases => {
            purchases::settle(turn)?;
            end_season(turn)?;
        }
        Step::Bids => bids::reveal(turn)?,
        Step::Moves => begin_step(turn, Step::Raids),
        Step::Raids => match hordes::next_to_move(turn) {
            Some(horde) => hordes::roam(turn, &horde)?,
            None => end_season(turn)?,
        },
    }
    Ok(Vec::new())
}

fn awaited(board: &Board) -> Vec<SeatId> {
    let (state, year) = (&board.state, &board.state.this_year);
    let seats = match state.step {
        Step::Entries => [state.by_slot(), entry::newcomers(board)].concat(),
        Step::Moves => board.table.order.iter().filter(|seat| state.players.contains_key(*seat)).cloned().collect(),
        _ => state.by_slot(),
    };
    let mut seats = yet_to_seal(&seats, &state.answered);
    let played_it = |seat: &SeatId| year.resolving().is_some_and(|played| played.player == *seat);
    seats.retain(|seat| match state.step {
        Step::Entries | Step::Purchases | Step::Bids | Step::Moves => true,
        Step::Cards => !year.quests.contains_key(seat),
        Step::Vote => board.is_mainlander(seat) && !played_it(seat),
        Step::Discovery => played_it(seat),
        Step::Events | Step::Raids => false,
    });
    if state.step == Step::Moves {
        seats.truncate(1);
    }
    seats
}

/// What follows from the position alone, once no battle or roll is in progress.
fn tidy(turn: &mut Turn) -> Verdict {
    sea::destroy_captured_ships(turn);
    vikings::count_losses(turn)?;
    hordes::forget_destroyed(turn);
    entry::eliminate_the_ruined(turn);
    Ok(())
}

fn end_season(turn: &mut Turn) -> Verdict {
    siege::roll_all(turn)?;
    tidy(turn)?;
    let year = turn.state().year;
    let next = match turn.state().season {
        Season::Winter => Season::Spring,
        Season::Spring => Season::EarlySummer,
        Season::EarlySummer => Season::LateSummer,
        Season::LateSummer => Season::Fall,
        Season::Fall => {
            if !victory::ends_the_game(turn) {
                begin_season(turn, year + 1, Season::Winter);
                winter::open(turn);
            }
            return Ok(());
        }
    };
    begin_season(turn, year, next);
    if next == Season::Spring {
        vikings::arrive(turn);
    }
    bids::open(turn)
}
