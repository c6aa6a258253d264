//! The automatic player's bids and moves.

use ledger_engine::prelude::*;

use crate::Board;
use crate::model::{Command, Force, Kind, March, Sail, Season, Tactic, Terrain};
use crate::rules::actions;
use crate::rules::board::{MINE, RUINS};
use crate::rules::seasons::{bids, cities, march, quests, sea, siege};

/// How many hexes away it looks for something to take.
const HORIZON: u32 = 7;
const DANGER_RANGE: u32 = 2;
/// With less money than this, it bids the least that lets it move.
const LEAN_PURSE: i64 = 60;
/// The appeal of an empty coast, where a city can be founded.
const EMPTY_COAST: i64 = 20;

pub(crate) fn bid(board: &Board, seat: &SeatId, rng: &mut BotRng) -> Command {
    let leaders = board.leaders_of(seat).count() as i64;
    let affordable = if leaders == 0 { 0 } else { (board.money(seat) / leaders).clamp(0, bids::ONE_DIE.into()) as u32 };
    Command::Bid { number: affordable.min(1 + rng.below(if board.money(seat) < LEAN_PURSE { 1 } else { affordable })) }
}

pub(crate) fn act(board: &Board, seat: &SeatId, rng: &mut BotRng) -> Option<Command> {
    let strength = |side: &str, hex: &str| board.rules.points(&board.party(side, hex).force);
    // It sacks only what it may not keep.
    for city in board.state.this_year.taken.keys().filter(|hex| danger(board, seat, hex) > strength(seat, hex)).cloned()
    {
        if cities::judge_sack(board, seat, &city, false).is_ok() && rng.one_in(3) {
            return Some(Command::Pillage { city });
        } else if cities::judge_sack(board, seat, &city, true).is_ok() && rng.one_in(15) {
            return Some(Command::Destroy { city });
        }
    }
    for castle in board.castles().cloned() {
        let foe = siege::judge_sally(board, seat, &castle).map(|(_, foe, _)| strength(&foe, &castle));
        if foe.is_ok_and(|foe| 3 * strength(seat, &castle) > 2 * foe) {
            return Some(Command::Sally { castle });
        }
    }
    let threatened = |hex: &AreaId| board.hexes_around(hex).any(|next| board.has_foreign_force(seat, next));
    if let Some(levy) = actions::levies(board, seat).into_iter().find(|levy| threatened(&levy.city) && rng.one_in(3)) {
        return Some(Command::Militia(levy));
    }
    let questers = actions::heroes(board, seat).into_iter();
    if let Some(hero) =
        questers.filter(|hero| quests::check_at_ruins(board, seat, hero).is_ok()).find(|_| rng.one_in(2))
    {
        return Some(Command::Quest { hero });
    }
    let mut free = board.leaders_of(seat).filter(|(leader, at)| {
        board.besieger(at) != Some(seat) && march::group(board, seat, std::slice::from_ref(*leader), None).is_ok()
    });
    free.find_map(|(leader, at)| {
        let mut ways = [advance, voyage];
        if !board.is_land(at) || rng.one_in(6) {
            ways.reverse();
        }
        ways.into_iter().find_map(|way| way(board, seat, leader, at, rng))
    })
}

/// The points of all the foreign stands near a hex.
fn danger(board: &Board, seat: &SeatId, hex: &AreaId) -> i64 {
    let near = board.map.paths(hex, DANGER_RANGE, |_, next| board.is_land(next));
    let foes = near.keys().flat_map(|hex| board.parties_at(hex)).filter(|(side, _)| *side != seat);
    foes.map(|(_, party)| board.rules.points(&party.force)).sum()
}

/// How much a group of these stands wants to be in a hex.
fn appeal(board: &Board, seat: &SeatId, force: &Force, hex: &AreaId) -> i64 {
    let points = board.rules.points(force);
    if let Some(foe) = board.foe_outside(seat, hex) {
        let is_weaker = 10 * board.rules.points(&board.party(foe, hex).force) < 9 * points;
        return if is_weaker { 60 } else { 0 };
    }
    let garrison = board.holder(hex).map_or(0, |holder| board.stands(holder, hex));
    if board.has_foreign_castle(seat, hex) {
        let can_besiege =
            board.state.knows(seat, Tactic::SiegeEngines) && force.stands() + board.stands(seat, hex) > garrison;
        // A siege is long, so a player with nowhere to winter takes a city first.
        let has_quarters = || board.hexes().any(|hex| board.is_quarters(seat, hex));
        return i64::from(can_besiege) * if can_besiege && has_quarters() { 90 } else { 30 };
    }
    match board.city(hex) {
        Some(city) if !board.holds_city(seat, hex) => 50 + 10 * i64::from(city.buildings),
        Some(_) if board.state.season == Season::Fall && force.stands() > 0 => 45,
        _ if board.has(hex, MINE) && !board.holds(seat, hex) => 50,
        _ if board.terrain(hex) == Terrain::Unknown => 20,
        _ => 8 * i64::from(board.has(hex, RUINS)),
    }
}

fn advance(board: &Board, seat: &SeatId, leader: &PieceId, at: &AreaId, rng: &mut BotRng) -> Option<Command> {
    let mut force = board.unmoved(seat, at).only(Kind::is_stand);
    // Heavy infantry is slow, and makes a good garrison. In a homeland it costs nothing to keep.
    if board.homeland(seat) == Some(at) || board.is_quarters(seat, at) && !rng.one_in(4) {
        force = force.only(|kind| kind != Kind::HI);
    }
    let is_through = |hex: &AreaId| {
        board.terrain(hex) != Terrain::Impassable
            && !board.has_foreign_force(seat, hex)
            && !board.has_foreign_castle(seat, hex)
    };
    let way_out = march::way_out(board, board.party(seat, at), at);
    let paths = board.map.paths(at, HORIZON, |from, to| {
        let may_leave = if from == at { way_out.as_ref().is_none_or(|only| only == to) } else { is_through(from) };
        may_leave && board.is_land(to) && march::check_entry(board, seat, to).is_ok()
    });
    let mut worth = |(hex, path): &(AreaId, Vec<AreaId>)| {
        appeal(board, seat, &force, hex) * i64::from(8 + rng.below(5)) / (1 + path.len() as i64)
    };
    let (_, (_, mut path)) = paths.into_iter().map(|way| (worth(&way), way)).filter(|(worth, _)| *worth > 0).max()?;
    path.truncate(if march::is_bogged(board, at, path.first()?) { 1 } else { force.speed(false) as usize });
    let order = March { leaders: vec![leader.clone()], path, stands: Some(force), except: None };
    march::judge(board, seat, &order).is_ok().then_some(Command::March(order))
}

fn voyage(board: &Board, seat: &SeatId, leader: &PieceId, at: &AreaId, rng: &mut BotRng) -> Option<Command> {
    let ready = board.unmoved(seat, at);
    if ready.ships() == 0 {
        return None;
    }
    let mut best_first = Kind::STANDS;
    best_first.reverse();
    let force = ready.first(sea::capacity(board, &ready), &best_first);
    let coasts =
        board.hexes_where(|hex| hex != at && board.is_coastal(hex) && march::check_entry(board, seat, hex).is_ok());
    let points = board.rules.points(&force).max(1);
    let mut worth = |hex: &AreaId| {
        let is_empty = board.is_vacant(hex) && !board.is_settled(hex);
        let appeal = appeal(board, seat, &force, hex).max(i64::from(is_empty) * EMPTY_COAST);
        appeal * i64::from(8 + rng.below(5)) * points / (points + 2 * danger(board, seat, hex))
    };
    let land = coasts.into_iter().map(|hex| (worth(&hex), hex)).max();
    let leaders = if !board.is_land(at) { board.party(seat, at).leaders.clone() } else { vec![leader.clone()] };
    let mut order = Sail { leaders, land: land.map(|(_, hex)| hex), stands: Some(force), ..Sail::default() };
    // Now and then it lies offshore for a season, to see where the others go.
    if !board.is_sea(at) && board.state.season == Season::EarlySummer && rng.one_in(5) {
        (order.seas, order.land) = (sea::judge(board, seat, &order).ok()?.1.seas, None);
    }
    sea::judge(board, seat, &order).is_ok().then_some(Command::Sail(order))
}
