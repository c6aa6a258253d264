//! Entering, leaving and restarting (FW-5 to FW-11).

use ledger_engine::prelude::*;

use super::board::STRENGTHENED;
use super::pieces;
use crate::model::{
    Entrance, Event, Force, Kind, LAST_MAINLAND_SLOT, Leader, MONEY, QUEST_POOL, SEABORNE_SLOT, Step, Tactic,
    VacantHome, Way, word,
};
use crate::{Board, Turn};

/// The seats that have never played, and for which there is a slot.
pub(super) fn newcomers(board: &Board) -> Vec<SeatId> {
    let seats = board.table.seats.iter();
    seats.filter(|seat| is_new(board, seat) && !open_slots(board, seat).is_empty()).cloned().collect()
}

fn is_new(board: &Board, seat: &SeatId) -> bool {
    !board.state.players.contains_key(seat) && !board.state.former.contains(seat)
}

/// FW-7: the slots that a seat may enter, its own first. In the first winter each seat has one kept for it.
pub(crate) fn open_slots(board: &Board, seat: &SeatId) -> Vec<u32> {
    let (state, is_first_winter) = (&board.state, board.state.year == 1);
    let slots = || (1..=SEABORNE_SLOT).filter(|slot| board.rules.base(*slot).is_some());
    let kept_for = |slot: u32| {
        let (owner, _) = board.table.seats.iter().zip(slots()).find(|(_, kept)| *kept == slot)?;
        (is_first_winter && is_new(board, owner)).then_some(owner)
    };
    let entered = |from: u32, to: u32| state.this_year.entered.iter().filter(|slot| (from..=to).contains(slot)).count();
    let has_room = |slot: u32| match slot {
        ..=LAST_MAINLAND_SLOT => is_first_winter && is_new(board, seat) && entered(slot, slot) == 0,
        SEABORNE_SLOT => entered(slot, slot) < 1,
        _ => kept_for(slot) == Some(seat) || entered(LAST_MAINLAND_SLOT + 1, SEABORNE_SLOT - 1) < 2,
    };
    let is_free = |slot: u32| state.players.values().all(|player| player.slot != slot);
    let mut open: Vec<u32> = slots()
        .filter(|slot| is_free(*slot) && has_room(*slot) && kept_for(*slot).is_none_or(|owner| owner == seat))
        .collect();
    open.sort_by_key(|slot| kept_for(*slot).is_none());
    open
}

pub(super) fn enter(turn: &mut Turn, seat: &SeatId, entrance: &Entrance) -> Verdict {
    let (board, start) = (Board::of(turn), &turn.rules.start);
    if board.state.players.contains_key(seat) {
        return Err(Rejection::rule(
            "FW-8",
            "already_in_play",
            "you are in play; `take back` undoes an `enter` that you have just sent, and `restart` begins again in winter",
        ));
    }
    check_is_opening(&board, "FW-7")?;
    let slot = chosen_slot(&board, seat, entrance.slot)?;
    let Some(base) = turn.rules.base(slot) else { return Ok(()) };
    let force = entrance.force.as_ref().unwrap_or(usual_force(&board, slot));
    check_force(&board, force, board.is_coastal(base) || entrance.force.is_none())
        .map_err(|error| error.at("force"))?;
    pieces::check_spells(&entrance.spells)?;
    if entrance.leader == Some(Leader::Hero) && !entrance.spells.is_empty() {
        return Err(Rejection::rule("FW-6", "two_spells", "only a wizard has spells; leave them out").at("spells"));
    }
    if let Some(tactic) = entrance.tactic {
        if start.tactic.is_none() {
            let detail = "this scenario gives no tactic on entry; leave `tactic` out";
            return Err(Rejection::rule("FW-6", "no_first_tactic", detail).at("tactic"));
        }
        check_tactic(&board, seat, tactic)?;
    }

    turn.emit_own(Event::Entered { player: seat.clone(), slot });
    if slot <= LAST_MAINLAND_SLOT {
        turn.claim(base, Some(seat));
    }
    turn.adjust(MONEY, seat, start.money.into(), "a new player's treasury");
    let is_wizard = entrance.leader == Some(Leader::Wizard) || !entrance.spells.is_empty();
    pieces::muster_leader(turn, seat, base, is_wizard.then_some(&entrance.spells), force.iter().collect());
    entrance.tactic.or(start.tactic).into_iter().for_each(|tactic| learn(turn, seat, tactic));
    Ok(())
}

pub(crate) fn usual_force<'a>(board: &Board<'a>, slot: u32) -> &'a Force {
    let start = &board.rules.start;
    if slot == SEABORNE_SLOT { &start.seaborne_force } else { &start.force }
}

fn check_is_opening(board: &Board, rule: &'static str) -> Verdict {
    if board.state.step == Step::Entries {
        return Ok(());
    }
    Err(Rejection::rule(rule, "not_winter", "players enter only as a winter opens, before its cards are dealt"))
}

fn chosen_slot(board: &Board, seat: &SeatId, wanted: Option<u32>) -> Verdict<u32> {
    let open = open_slots(board, seat);
    let detail = match (wanted, open.first()) {
        (None, Some(slot)) => return Ok(*slot),
        (Some(slot), _) if open.contains(&slot) => return Ok(slot),
        (_, None) => "no slot is open to you this winter; try again when the next one opens".into(),
        _ => format!("that slot is not open to you; you may take {}", Names::join(open.iter().map(u32::to_string))),
    };
    Err(Rejection::rule("FW-7", "slot_not_open", detail).at("slot"))
}

fn check_force(board: &Board, force: &Force, may_have_ships: bool) -> Verdict {
    let (cost, points) = (board.rules.points(force), board.rules.start.points);
    let detail = if force.count(Kind::is_viking) > 0 {
        "Vikings come only by their card; choose from LI, MI, BW, HI, LC, HC and ship".into()
    } else if cost > points.into() {
        format!("that force costs ${cost}; choose one of at most ${points}")
    } else if force.ships() > 0 && !may_have_ships {
        "that slot starts with no harbour; leave the ships out".into()
    } else {
        return Ok(());
    };
    Err(Rejection::rule("FW-6", "bad_force", detail))
}

/// FW-8: a refusal of the entry takes the leaving back with it.
pub(super) fn restart(turn: &mut Turn, seat: &SeatId, entrance: &Entrance) -> Verdict {
    check_is_opening(&Board::of(turn), "FW-8")?;
    depart(turn, seat, false);
    if open_slots(&Board::of(turn), seat).is_empty() {
        return Err(Rejection::rule("FW-8", "slot_not_open", "no slot would be open to you; play on, or `leave`"));
    }
    enter(turn, seat, entrance)
}

pub(super) fn leave(turn: &mut Turn, seat: &SeatId) -> Verdict {
    if turn.state().former.contains(seat) {
        return Err(Rejection::rule("FW-9", "not_in_play", "you have left already; you may `enter` as a winter opens"));
    }
    depart(turn, seat, false);
    Ok(())
}

/// G-9: a player is out once he has no leader, stand, city or castle.
pub(super) fn eliminate_the_ruined(turn: &mut Turn) {
    let board = Board::of(turn);
    let is_ruined = |seat: &SeatId| {
        !board.parties_of(seat).any(|(_, party)| party.can_fight())
            && !board.hexes().any(|hex| board.is_quarters(seat, hex))
    };
    board.state.by_slot().into_iter().filter(is_ruined).for_each(|seat| depart(turn, &seat, true));
}

/// FW-9 and FW-10.
fn depart(turn: &mut Turn, seat: &SeatId, eliminated: bool) {
    let board = Board::of(turn);
    turn.emit_own(Event::Left { player: seat.clone(), eliminated });
    pieces::clear_side(turn, seat);
    let money = board.money(seat);
    turn.adjust(MONEY, seat, -money, "left to the quest pool");
    turn.adjust(QUEST_POOL, seat, money, "a departed player's treasury");
    let off_board = board.state.players.iter().filter(|(_, player)| !player.is_mainland());
    let heir = off_board.min_by_key(|(_, player)| player.seniority).map(|(heir, _)| heir);
    let home = board.home(seat).filter(|home| board.holds_castle(seat, home));
    for hex in board.hexes().filter(|hex| board.table.owner_of(hex) == Some(seat)) {
        turn.claim(hex, heir.filter(|_| home == Some(hex)));
    }
    if let (Some(heir), Some(home), VacantHome::Promote) = (heir, home, turn.readings.vacant_home) {
        turn.emit_own(Event::Promoted { player: heir.clone(), slot: board.slot(seat) });
        if let Some(homeland) = board.homeland(heir) {
            pieces::travel(turn, heir, board.party(heir, homeland), homeland, std::slice::from_ref(home), Way::Return);
        }
        if board.state.knows(heir, Tactic::Strengthen) {
            strengthen_home(turn, heir);
        }
    }
}

/// FW-40: the tactics that a seat does not have, and has the prerequisites for.
pub(crate) fn learnable(board: &Board, seat: &SeatId) -> Vec<Tactic> {
    let knows = |tactic: &Tactic| board.state.players.get(seat).is_some_and(|player| player.tactics.contains(tactic));
    Tactic::ALL.into_iter().filter(|tactic| !knows(tactic) && tactic.needs().iter().all(knows)).collect()
}

pub(super) fn check_tactic(board: &Board, seat: &SeatId, tactic: Tactic) -> Verdict {
    let open = learnable(board, seat);
    if open.contains(&tactic) {
        return Ok(());
    }
    let fault = match board.state.players.get(seat).is_some_and(|player| player.tactics.contains(&tactic)) {
        true => format!("you have {} already", word(tactic)),
        false => format!("{} needs {} first", word(tactic), Names::join(tactic.needs().iter().map(word))),
    };
    let detail = format!("{fault}; you may learn {}", Names::join(open.iter().map(word)));
    Err(Rejection::rule("FW-40", "tactic_not_open", detail).at("tactic"))
}

pub(crate) fn learn(turn: &mut Turn, seat: &SeatId, tactic: Tactic) {
    turn.emit_own(Event::TacticLearned { player: seat.clone(), tactic });
    if tactic == Tactic::Strengthen {
        strengthen_home(turn, seat);
    }
}

/// FW-51: only if he holds it.
pub(super) fn strengthen_home(turn: &mut Turn, seat: &SeatId) {
    let board = Board::of(turn);
    let home = board.home(seat).filter(|home| board.holds_castle(seat, home));
    if let Some((home, castle)) = home.and_then(|home| Some((home, board.castle(home)?))) {
        turn.emit_own(Event::CastleStrengthened { player: seat.clone(), castle: home.clone() });
        turn.set_attribute(castle, STRENGTHENED, Some(true.into()));
    }
}
