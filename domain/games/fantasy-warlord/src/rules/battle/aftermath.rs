//! Retreat, pursuit, and what a battle leaves on the campaign map (FW-81 to FW-83).

use std::slice::from_ref;

use ledger_engine::prelude::*;
use ledger_engine::table::BattleFought;

use crate::model::{
    Battle, Cause, Code, Ending, Event, Force, Kind, Party, PursuitChoice, Quarry, Side, Spell, Terrain, Unit, Way,
};
use crate::rules::seasons::{march, sea, wilderness};
use crate::rules::{pieces, standing};
use crate::{Board, Turn};

/// FW-82: a point kills one cavalry stand, or this many foot.
pub(crate) const FOOT_PER_POINT: u32 = 3;

fn pursuit_points(battle: &Battle, side: Side) -> u32 {
    let count =
        |test: &dyn Fn(&Unit) -> bool| battle.units_of(side).filter(|it| test(it)).map(Unit::stands).sum::<u32>();
    let is_light_foot = |unit: &Unit| matches!(unit.code, Code::LI | Code::SL);
    battle.units_of(side).filter(|unit| unit.code == Code::Hero).count() as u32
        + count(&|unit| matches!(unit.code, Code::LC | Code::HA)) / 2
        + count(&|unit| unit.code == Code::HC) / 6
        + count(&|unit| is_light_foot(unit) && unit.stance.skirmish) / 10
        + count(&|unit| is_light_foot(unit) && !unit.stance.skirmish) / 20
        + count(&|unit| matches!(unit.code, Code::MI | Code::VK)) / 40
}

/// FW-81: a declared retreat is pursued, unless a wizard's mist covers it.
pub(crate) fn retreat(turn: &mut Turn, battle: &Battle, side: Side) -> Verdict {
    let (loser, victor) = (battle.owner(side), battle.owner(side.enemy()));
    let points = pursuit_points(battle, side.enemy());
    let exposed: Force = battle.units_of(side).filter_map(|unit| Some((unit.kind?, unit.strength))).collect();
    if battle.units_of(side).any(|unit| unit.spells.contains(&Spell::Mist)) {
        turn.emit_own(Event::SpellCast { player: loser.clone(), spell: Spell::Mist, target: None });
    } else if points > 0 && !exposed.is_empty() {
        let chooser = if turn.readings.pursuit_choice == PursuitChoice::Victor { victor } else { loser };
        let first = standing::orders(turn, chooser, &battle.hex)?.pursuit.unwrap_or_default();
        let order = standing::orders(turn, loser, &battle.hex)?.losses();
        let (mut left, mut killed) = (points, Force::default());
        for is_cavalry in [first == Quarry::Cavalry, first != Quarry::Cavalry] {
            let per_point = if is_cavalry { 1 } else { FOOT_PER_POINT };
            let caught = exposed.only(|kind: Kind| kind.is_cavalry() == is_cavalry).first(left * per_point, &order);
            left -= caught.stands().div_ceil(per_point);
            killed = killed.plus(&caught);
        }
        turn.emit_own(Event::Pursued { player: victor.clone(), points, killed });
    }
    end(turn, side, Ending::Retreat)
}

/// Takes both sides' losses off the map, sends the loser away, and leaves the hex to the winner.
pub(crate) fn end(turn: &mut Turn, losing: Side, ending: Ending) -> Verdict {
    let Some(battle) = turn.state().battle.clone() else { return Ok(()) };
    let (hex, winner, loser) = (&battle.hex, battle.army(losing.enemy()), battle.army(losing));
    turn.emit_own(Event::BattleEnded {
        hex: hex.clone(),
        winner: winner.owner.clone(),
        loser: loser.owner.clone(),
        ending,
        winner_lost: winner.lost.clone(),
        loser_lost: loser.lost.clone(),
    });
    let [attacker_losses, defender_losses] = Side::BOTH.map(|side| {
        let lost = &battle.army(side).lost;
        lost.force.stands().saturating_add(lost.leaders.len() as u32)
    });
    turn.emit(TableEvent::BattleFought(BattleFought {
        place: Some(hex.clone()),
        attacker: battle.attacker.owner.clone(),
        defender: battle.defender.owner.clone(),
        winner: Some(winner.owner.clone()),
        attacker_losses,
        defender_losses,
    }));
    let board = Board::of(turn);
    let [attackers, defenders] = Side::BOTH.map(|side| {
        let (army, present) = (battle.army(side), board.party(battle.owner(side), hex));
        pieces::take_off(turn, &army.owner, hex, &army.lost.within(present));
        let leaders = army.party.leaders.iter().filter(|leader| !army.lost.leaders.contains(leader)).cloned().collect();
        Party { leaders, force: army.party.force.minus(&army.lost.force) }
    });
    let board = Board::of(turn);
    let attackers = attackers.within(board.party(&battle.attacker.owner, hex));
    if losing == Side::Attacker {
        return fall_back(turn, &board, &battle, Side::Attacker, attackers);
    }
    fall_back(turn, &board, &battle, Side::Defender, defenders.within(board.party(&loser.owner, hex)).ashore())?;
    march::occupy(turn, &winner.owner, hex);
    march::halt(turn, &winner.owner, hex, attackers);
    Ok(())
}

/// FW-83.
fn fall_back(turn: &mut Turn, board: &Board, battle: &Battle, side: Side, party: Party) -> Verdict {
    let (hex, owner) = (&battle.hex, battle.owner(side));
    // Only a landing force takes its ships with it.
    let came_by_sea = battle.from.as_ref().is_some_and(|from| board.is_sea(from));
    let mut party = if came_by_sea { party } else { party.ashore() };
    let refuge = match side {
        _ if !party.can_fight() => return Ok(()),
        _ if board.holds_castle(owner, hex) => Some(hex.clone()),
        Side::Attacker => battle.from.as_ref().and_then(|from| way_back(board, owner, from)),
        Side::Defender => way_out(board, battle, owner, &party),
    };
    let Some(refuge) = refuge else {
        pieces::lose(turn, owner, hex, party, Cause::NoRetreat);
        return Ok(());
    };
    if refuge != *hex {
        pieces::travel(turn, owner, &party, hex, from_ref(&refuge), Way::Retreat);
    }
    if board.is_sea(&refuge) {
        sea::drown_the_shipless(turn, owner)?;
        party = party.within(Board::of(turn).party(owner, &refuge));
    }
    if board.terrain(&refuge) == Terrain::Unknown && board.state.players.contains_key(owner) {
        party = wilderness::discover(turn, owner, party, hex, &refuge)?;
    }
    march::occupy(turn, owner, &refuge);
    if side == Side::Attacker {
        march::halt(turn, owner, &refuge, party);
    }
    Ok(())
}

/// A player who has been promoted in the middle of a battle has a castle in place of his homeland.
fn way_back(board: &Board, owner: &SeatId, from: &AreaId) -> Option<AreaId> {
    if board.rules.homelands.contains(from) { board.base(owner).cloned() } else { Some(from.clone()) }
}

fn way_out(board: &Board, battle: &Battle, owner: &SeatId, party: &Party) -> Option<AreaId> {
    let only_way = march::way_out(board, party, &battle.hex);
    let is_open = |hex: &&AreaId| {
        let is_own = board.holds(owner, hex) && board.city(hex).is_none_or(|city| !city.revolted);
        board.terrain(hex) != Terrain::Impassable
            && battle.from.as_ref() != Some(hex)
            && only_way.as_ref().is_none_or(|only_way| only_way == *hex)
            && (is_own || !board.is_holding(hex))
            && board.parties_at(hex).all(|(other, _)| other == owner)
    };
    let exits = board.hexes_around(&battle.hex).filter(is_open);
    exits.min_by_key(|hex| (!board.holds(owner, hex), board.terrain(hex) == Terrain::Unknown)).cloned()
}
