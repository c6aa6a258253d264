//! The weather at sea, and what each ship does in a storm (FW-32, FW-33).

use std::slice::from_ref;

use ledger_engine::prelude::*;

use super::sea::{self, capacity};
use super::{march, vikings};
use crate::model::{Cause, Event, Fleet, InStorm, Kind, Orders, Party, Season, StormPlan, Way};
use crate::rules::{pieces, standing};
use crate::{Board, Turn};

/// A large fleet's dice are rolled in batches, to stay within what one roll may hold.
const DICE_AT_ONCE: u32 = 500;

/// FW-32: after the bids, the weather is found for the fleets that are already at sea.
pub(super) fn open_season(turn: &mut Turn) -> Verdict {
    let board = Board::of(turn);
    for sea in &board.rules.seas {
        for player in board.state.by_slot() {
            let party = board.party(&player, sea).clone();
            if party.force.ships() > 0 && is_stormy(turn, sea)? {
                strike(turn, Fleet { player, sea: sea.clone(), party, voyage: None })?;
            }
        }
    }
    Ok(())
}

pub(super) fn is_stormy(turn: &mut Turn, sea: &AreaId) -> Verdict<bool> {
    if let Some(storm) = turn.state().this_season.storms.get(sea) {
        return Ok(*storm);
    }
    let Some(needed) = needed(turn.state().season) else { return Ok(false) };
    let storm = turn.roll(Roll::new(1, 6, format!("a storm, {sea}")).rule("FW-32").needing(needed))?.total >= needed;
    turn.emit_own(Event::WeatherFound { sea: sea.clone(), storm });
    Ok(storm)
}

/// FW-32: the least roll that brings a storm, in a season that has them.
pub(crate) fn needed(season: Season) -> Option<i64> {
    match season {
        Season::Spring => Some(5),
        Season::Fall => Some(4),
        _ => None,
    }
}

/// The hexes on which a player's ships could beach.
pub(crate) fn beaches(board: &Board, fleet: &Fleet) -> Vec<AreaId> {
    let is_free = |hex: &&AreaId| !board.is_settled(hex) && !board.has_foreign_force(&fleet.player, hex);
    board.hexes_around(&fleet.sea).filter(is_free).cloned().collect()
}

/// Asks the fleet's player, if they want that and there is a choice. Otherwise their standing orders answer.
pub(super) fn strike(turn: &mut Turn, fleet: Fleet) -> Verdict {
    let asks = standing::orders(turn, &fleet.player, &fleet.sea)?.storm == Some(InStorm::Ask);
    if asks && !beaches(&Board::of(turn), &fleet).is_empty() {
        turn.emit_own(Event::StormMet { fleet });
        return Ok(());
    }
    follow_orders(turn, fleet)
}

/// The first fleet whose player is asked, less whatever it has lost since.
pub(crate) fn pending(board: &Board) -> Option<Fleet> {
    let fleet = board.state.in_storms.first()?;
    Some(Fleet { party: fleet.party.within(board.party(&fleet.player, &fleet.sea)), ..fleet.clone() })
}

/// Whom the first storm waits for. A fleet that is gone needs no answer.
pub(crate) fn carry_on(turn: &mut Turn) -> Vec<SeatId> {
    let Some(Fleet { player, party, .. }) = pending(&Board::of(turn)) else { return Vec::new() };
    if party.force.ships() > 0 && turn.state().players.contains_key(&player) {
        return vec![player];
    }
    turn.emit_own(Event::StormFaced { player });
    Vec::new()
}

/// Answers the first storm by a player's `plan`, or with none by their standing orders.
pub(crate) fn answer(turn: &mut Turn, seat: &SeatId, plan: Option<&StormPlan>) -> Verdict {
    let board = Board::of(turn);
    let Some(fleet) = pending(&board).filter(|fleet| fleet.player == *seat) else {
        let detail = "no storm waits for your answer; to be asked, send `standing storm ask`";
        return Err(Rejection::rule("FW-33", "no_storm", detail));
    };
    turn.emit_own(Event::StormFaced { player: seat.clone() });
    match plan {
        Some(plan) => weather(turn, fleet, plan),
        None => follow_orders(turn, fleet),
    }
}

fn follow_orders(turn: &mut Turn, fleet: Fleet) -> Verdict {
    let (orders, ships) = (standing::orders(turn, &fleet.player, &fleet.sea)?, fleet.party.force.ships());
    let all_ride = orders.storm == Some(InStorm::Ride) || beaches(&Board::of(turn), &fleet).is_empty();
    let ride = if all_ride { ships } else { orders.riders.unwrap_or(0).min(ships) };
    weather(turn, fleet, &StormPlan { ride, ..StormPlan::default() })
}

/// FW-33: each ship rides out the storm or beaches. Those that ride may sail on, if a leader is aboard.
fn weather(turn: &mut Turn, fleet: Fleet, plan: &StormPlan) -> Verdict {
    let (board, orders) = (Board::of(turn), standing::orders(turn, &fleet.player, &fleet.sea)?);
    let (riders, beachers) = divide(&board, &fleet.party, plan)?;
    let beach = (beachers.force.ships() > 0).then(|| beach(&board, &fleet, plan, &orders)).transpose()?;

    let Fleet { player: seat, sea, voyage, .. } = &fleet;
    let riders = sink(turn, &fleet, riders, ("ships sunk at sea", 4), &orders)?;
    if let Some((left, beach)) = sink(turn, &fleet, beachers, ("ships sunk in beaching", 6), &orders)?.zip(beach) {
        pieces::travel(turn, seat, &left, sea, from_ref(&beach), Way::Beach);
        march::halt(turn, seat, &beach, left);
    }
    let Some((riders, voyage)) = riders.zip(voyage.clone()) else { return Ok(()) };
    // FW-39: Vikings who have lost too many go home before the landing.
    vikings::count_losses(turn)?;
    let party = riders.within(Board::of(turn).party(seat, sea));
    if party.force.ships() == 0 || party.leaders.is_empty() {
        march::halt(turn, seat, sea, party);
        return Ok(());
    }
    sea::sail_on(turn, seat, party, sea.clone(), voyage)
}

/// Those who ride out the storm, and those who beach.
fn divide(board: &Board, fleet: &Party, plan: &StormPlan) -> Verdict<(Party, Party)> {
    let refuse = |field, detail: String| Err(Rejection::rule("FW-33", "bad_division", detail).at(field));
    let (ships, stands) = (fleet.force.ships(), fleet.force.only(Kind::is_stand));
    if plan.ride > ships {
        return refuse("ride", format!("the fleet has {}; give 0 to {ships}", counted(ships, "ship")));
    } else if let Some(leader) = plan.leaders.iter().find(|leader| !fleet.leaders.contains(leader)) {
        return refuse("leaders", format!("{leader} is not with this fleet, which has {fleet}"));
    }
    let riding = fleet.force.first(plan.ride, &Kind::SHIPS);
    let beaching = fleet.force.only(Kind::is_ship).minus(&riding);
    let ashore = plan.stands.clone().unwrap_or_else(|| stands.first(capacity(board, &beaching), &Kind::STANDS));
    let aboard = stands.minus(&ashore);
    let fits = ashore.stands() <= capacity(board, &beaching) && aboard.stands() <= capacity(board, &riding);
    if plan.stands.is_some() && !(stands.covers(&ashore) && fits) {
        let each = board.rules.ship_capacity;
        return refuse("stands", format!("divide {stands} so that no ship carries more than {each}"));
    }
    Ok(match plan.ride {
        0 => (Party::default(), fleet.clone()),
        all if all == ships => (fleet.clone(), Party::default()),
        _ => {
            let (landed, afloat) = fleet.leaders.iter().cloned().partition(|leader| plan.leaders.contains(leader));
            (
                Party { leaders: afloat, force: riding.plus(&aboard) },
                Party { leaders: landed, force: beaching.plus(&ashore) },
            )
        }
    })
}

fn beach(board: &Board, fleet: &Fleet, plan: &StormPlan, orders: &Orders) -> Verdict<AreaId> {
    let free = beaches(board, fleet);
    let usual = orders.beach.as_ref().filter(|hex| free.contains(hex)).or(free.first());
    plan.beach.as_ref().or(usual).filter(|hex| free.contains(hex)).cloned().ok_or_else(|| {
        let cure =
            if free.is_empty() { "all must ride it out".into() } else { format!("choose from {}", listed(&free)) };
        Rejection::rule("FW-33", "no_beach", format!("ships beach on a free hex of that coast; {cure}")).at("beach")
    })
}

/// Rolls a die for each ship of one part of a fleet, and returns what is left of that part.
fn sink(
    turn: &mut Turn,
    fleet: &Fleet,
    part: Party,
    (label, sinks_on): (&str, i64),
    orders: &Orders,
) -> Verdict<Option<Party>> {
    let Fleet { player: seat, sea, .. } = fleet;
    let (mut sunk, mut unrolled) = (0, part.force.ships());
    while unrolled > 0 {
        let dice = unrolled.min(DICE_AT_ONCE);
        sunk += turn.roll(Roll::new(dice, 6, label).by(seat).rule("FW-33").hitting_on(sinks_on))?.total as u32;
        unrolled -= dice;
    }
    let wrecks = part.force.first(sunk, &Kind::SHIPS);
    let afloat = part.force.minus(&wrecks);
    if afloat.ships() == 0 {
        pieces::lose(turn, seat, sea, part, Cause::Storm);
        return Ok(None);
    }
    let drowned = afloat.first(afloat.stands().saturating_sub(capacity(&Board::of(turn), &afloat)), &orders.losses());
    pieces::lose_force(turn, seat, sea, wrecks.plus(&drowned), Cause::Storm);
    Ok(Some(Party { force: afloat.minus(&drowned), ..part }))
}
