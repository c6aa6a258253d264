//! One combat: the roll, its hits and flags, and any fighting back.

pub(crate) mod attack;
pub(crate) mod dice;
pub(super) mod pursuit;
mod retreat;
pub(crate) mod sight;

use ledger_engine::prelude::*;
use ledger_engine::table::{BattleFought, Rolled};

use super::{cards, flow, standing};
use crate::model::{Blow, CountedDie, CountsAs, Event, IgnoreFlags, LimberedFightBack};
use crate::{BANNERS, Board, DIE, LIMBERED, LORE, Turn};
use dice::Throw;

/// A unit, and the player who decides for it.
pub(super) struct Side {
    pub seat: SeatId,
    pub unit: PieceId,
}

/// An attack by one unit on the board on another. Gives the hex that a melee has vacated, if play goes on.
pub(super) fn fight(turn: &mut Turn, attacker: &Side, defender: &Side, blow: Blow) -> Verdict<Option<AreaId>> {
    let [charger, target] = [attacker, defender].map(|side| turn.table().pieces[&side.unit].clone());
    let is_melee = turn.map.distance(&charger.at, &target.at).is_some_and(|range| range <= 1);
    let firmness = if is_melee { cards::stand_firm(turn, &defender.seat, &defender.unit)? } else { 0 };
    let was_bold = strike(turn, attacker, defender, blow, firmness)?;
    let (_, target_stands) = fate(turn, defender, &target);
    // NA-G11.
    let is_able = !target.is(LIMBERED) || turn.readings.limbered_fight_back == LimberedFightBack::Yes;
    let may_fight_back = is_melee && target_stands && was_bold && is_able;
    if may_fight_back && standing::of(turn, &defender.seat, &defender.unit)?.fight_back != Some(false) {
        strike(turn, defender, attacker, Blow::FightBack, 0)?;
    }

    let ((attacker_losses, charger_stands), (defender_losses, _)) =
        (fate(turn, attacker, &charger), fate(turn, defender, &target));
    let winner = if target_stands { (!charger_stands).then_some(defender) } else { Some(attacker) };
    turn.emit(TableEvent::BattleFought(BattleFought {
        place: Some(target.at.clone()),
        attacker: attacker.seat.clone(),
        defender: defender.seat.clone(),
        winner: winner.map(|side| side.seat.clone()),
        attacker_losses,
        defender_losses,
    }));
    // NA-G19: the last banner needed stops play at once.
    flow::end_if_won(turn);
    Ok((is_melee && !target_stands && !turn.table().has_ended()).then_some(target.at))
}

/// The figures that a unit has lost since it `was` so, and whether it is still in that hex.
fn fate(turn: &Turn, side: &Side, was: &Piece) -> (u32, bool) {
    let now = turn.table().pieces.get(&side.unit);
    (was.count.saturating_sub(now.map_or(0, |piece| piece.count)), now.is_some_and(|piece| piece.at == was.at))
}

/// NA-G8: one roll. Lore is collected, then hits are taken, then flags. Says whether the target was bold (NA-G10).
fn strike(turn: &mut Turn, roller: &Side, target: &Side, blow: Blow, firmness: u32) -> Verdict<bool> {
    let board = Board::of(turn);
    let [unit, foe] = [roller, target].map(|side| board.units.get(&side.unit).expect("both units are on the board"));
    let throw = Throw { board: &board, unit, from: &unit.at, has_moved: board.has_moved(unit.id), target: foe, blow };
    let boldness = u32::from(board.is_supported(foe, &foe.at)) + firmness;
    let (key, count, range, charging, dice) =
        (throw.key(), throw.count(), throw.range(), throw.is_charge(), throw.dice());

    let (unit, foe) = (&roller.unit, &target.unit);
    turn.emit_own(Event::Engaged { unit: unit.clone(), target: foe.clone(), blow, range, charging, dice });
    let faces = &turn.scenario.dice[DIE].faces;
    let roll = Roll::new(count, faces.len() as u32, format!("{unit} against {foe}"));
    let roll = roll.with_symbols(&DIE.into(), faces).by(&roller.seat).rule("NA-G8");
    let counted = |roll: &Rolled| roll.symbols.iter().map(|face| key.read(face)).collect::<Vec<CountedDie>>();
    let dice = counted(&turn.roll_and_read(roll, |roll| Some(tally(&counted(roll))))?);
    let [lore, hits, flags] = [CountsAs::Lore, CountsAs::Hit, CountsAs::Flag].map(|kind| how_many(&dice, kind));
    turn.emit_own(Event::DiceCounted { unit: unit.clone(), target: foe.clone(), dice });

    turn.adjust(LORE, &roller.seat, lore.into(), "lore rolled");
    lose_figures(turn, foe, hits, &roller.seat);
    if flags > 0 && turn.table().pieces.contains_key(foe) {
        face_flags(turn, target, flags, boldness, &roller.seat)?;
    }
    Ok(boldness > 0)
}

/// NA-G9, NA-G10: each flag that is not ignored is a hex of retreat, or else a figure.
fn face_flags(turn: &mut Turn, side: &Side, flags: u32, boldness: u32, enemy: &SeatId) -> Verdict {
    let orders = standing::of(turn, &side.seat, &side.unit)?;
    let ignored = if orders.ignore_flags == Some(IgnoreFlags::None) { 0 } else { flags.min(boldness) };
    let board = Board::of(turn);
    let (from, edge) = (&board.table.pieces[&side.unit].at, board.edge(&side.seat));
    let path = board.retreat(from, edge, orders.retreat_side.unwrap_or_default(), flags - ignored);
    let (end, blocked) = (path.last().cloned(), flags - ignored - path.len() as u32);

    turn.emit_own(Event::Flagged { unit: side.unit.clone(), flags, ignored, path, blocked });
    end.iter().for_each(|hex| turn.move_piece(&side.unit, hex));
    lose_figures(turn, &side.unit, blocked, enemy);
    Ok(())
}

/// NA-G19: an eliminated unit is a banner for the enemy.
fn lose_figures(turn: &mut Turn, unit: &PieceId, lost: u32, enemy: &SeatId) {
    let Some(&Piece { count, .. }) = turn.table().pieces.get(unit).filter(|_| lost > 0) else { return };
    let left = count.saturating_sub(lost);
    turn.emit_own(Event::FiguresLost { unit: unit.clone(), lost: count - left, left });
    turn.set_count(unit, left);
    if left == 0 {
        turn.adjust(BANNERS, enemy, 1, format!("eliminating {unit}"));
    }
}

fn how_many(dice: &[CountedDie], kind: CountsAs) -> u32 {
    dice.iter().filter(|die| die.counts_as == kind).count() as u32
}

/// "2 hits, 1 flag".
fn tally(dice: &[CountedDie]) -> String {
    let kinds = [(CountsAs::Hit, "hit", "hits"), (CountsAs::Flag, "flag", "flags"), (CountsAs::Lore, "lore", "lore")];
    let parts = kinds.into_iter().filter_map(|(kind, one, many)| match how_many(dice, kind) {
        0 => None,
        1 => Some(format!("1 {one}")),
        count => Some(format!("{count} {many}")),
    });
    Some(parts.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty()).unwrap_or("no effect".into())
}
