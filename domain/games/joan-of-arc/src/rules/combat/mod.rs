//! JA-G18: a combat from the first pile to its outcome.
//!
//! It waits only for a seat whose standing orders say `ask`, and then whatever that seat holds. So neither a pause nor
//! the lack of one tells anything about a hand.

pub(crate) mod attack;
pub(crate) mod piles;
pub(crate) mod reactions;

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::table::BattleFought;

use super::hand::{Hand, Red};
use super::standing;
use crate::model::{Answer, Combat, CombatKind, Event, InfluenceCap, Pile, Shown, Side, Step, Totals};
use crate::{Awaited, Board, FOREIGN, INFLUENCE, PRESTIGE, Turn};
use piles::INFLUENCE_CAP;

pub(crate) fn step(turn: &mut Turn, combat: &Combat) -> Awaited {
    match combat.step {
        Step::Piles => gather_piles(turn, combat),
        Step::Appeal => hear_appeal(turn, combat),
        Step::SignOfGod | Step::Retreat => reactions::step(turn, combat),
    }
}

/// An `ask` that goes unanswered gets the default.
pub(crate) fn absent(turn: &mut Turn, combat: &Combat, seat: &SeatId) -> Verdict {
    match combat.step {
        Step::Piles => lay_standing_pile(turn, combat, seat),
        Step::Appeal => {
            let aid = standing::pledged_aid(combat, seat, &turn.private(seat)?);
            piles::seal_aid(turn, seat, aid);
            Ok(())
        }
        Step::SignOfGod | Step::Retreat => reactions::absent(turn, combat, seat),
    }
}

fn gather_piles(turn: &mut Turn, combat: &Combat) -> Awaited {
    let mut asked = Vec::new();
    for seat in combat.to_lay() {
        if piles::asks(combat, &turn.private(&seat)?.standing.in_combat(combat, &seat)) {
            asked.push(seat);
        } else {
            lay_standing_pile(turn, combat, &seat)?;
        }
    }
    Ok(asked)
}

fn lay_standing_pile(turn: &mut Turn, combat: &Combat, seat: &SeatId) -> Verdict {
    let orders = turn.private(seat)?.standing.in_combat(combat, seat);
    let pile = Board::of(turn).standing_pile(combat, seat, &Hand::of(turn, seat)?, &orders);
    piles::lay(turn, seat, pile);
    Ok(())
}

fn hear_appeal(turn: &mut Turn, combat: &Combat) -> Awaited {
    let board = Board::of(turn);
    let mut asked = Vec::new();
    for seat in board.table.order.iter().filter(|seat| !combat.answered.contains(*seat)) {
        if board.influence_of(seat) > 0
            && turn.private(seat)?.standing.in_combat(combat, seat).ally == Some(Answer::Ask)
        {
            asked.push(seat.clone());
        }
    }
    if asked.is_empty() {
        show_piles(turn, combat)?;
        roll_dice(turn)?;
    }
    Ok(asked)
}

/// Turns both piles face up. Their cards go to the discards, and their influence is spent.
fn show_piles(turn: &mut Turn, combat: &Combat) -> Verdict {
    let mut attack = turn_over(turn, combat, &combat.attacker, Side::Attack)?;
    let mut defence = turn_over(turn, combat, &combat.defender, Side::Defence)?;
    let board = Board::of(turn);
    attack.strength = board.strength(&attack, Vec::new());
    let has_engineer = |shown: &Shown| Red::Engineer.among(&shown.cards, &board.table.cards).is_some();
    let is_mined = has_engineer(&attack) && !has_engineer(&defence);
    let town = combat.town.as_ref().map(|town| board.town_strength(town, &combat.defender, is_mined));
    defence.strength = board.strength(&defence, town.unwrap_or_default());
    let label = board.title(combat);
    turn.emit_own(Event::PilesShown { attack: attack.clone(), defence: defence.clone() });
    for shown in [attack, defence] {
        shown.cards.iter().for_each(|card| turn.play(&shown.player, card));
        for (seat, spent) in [(&shown.player, &shown.influence)].into_iter().chain(&shown.allies) {
            if *spent > 0 {
                turn.adjust(INFLUENCE, seat, -i64::from(*spent), label.clone());
            }
        }
    }
    Ok(())
}

/// One side's pile and allies, less whatever a moderator has taken from them since they were sealed.
fn turn_over(turn: &Turn, combat: &Combat, player: &SeatId, side: Side) -> Verdict<Shown> {
    let board = Board::of(turn);
    let mut pile = Pile::default();
    if player != FOREIGN {
        let held = &turn.hand(player)?.cards;
        pile = turn.private(player)?.pile.unwrap_or_default();
        pile.cards.retain(|card| held.contains(card));
    }
    let mut room =
        if board.readings.influence_cap == InfluenceCap::ThreeAlliedTotal { INFLUENCE_CAP } else { u32::MAX };
    let mut allies = BTreeMap::new();
    for seat in board.table.order.iter().filter(|seat| !combat.is_principal(seat)) {
        let private = turn.private(seat)?;
        let aid =
            if combat.answered.contains(seat) { private.aid } else { standing::pledged_aid(combat, seat, &private) };
        let offered = aid.filter(|aid| aid.side == side).map_or(0, |aid| aid.influence);
        let given = offered.min(board.influence_of(seat)).min(room);
        if given > 0 {
            room -= given;
            allies.insert(seat.clone(), given);
        }
    }
    let influence = pile.influence.min(board.influence_of(player));
    Ok(Shown { player: player.clone(), cards: pile.cards, influence, allies, strength: Vec::new() })
}

impl Board<'_> {
    /// JA-G9: a side's cards, then what its town adds, then influence.
    fn strength(&self, shown: &Shown, town: Vec<Modifier>) -> Vec<Modifier> {
        let yellow = |card| Some(modifier(&self.table.cards.card(card)?.name, self.value(card)?));
        let mut strength: Vec<Modifier> = shown.cards.iter().filter_map(|card| yellow(card)).chain(town).collect();
        strength.push(modifier("influence", shown.influence.into()));
        strength.extend(shown.allies.iter().map(|(ally, given)| modifier(&format!("ally {ally}"), (*given).into())));
        strength.retain(|part| part.value != 0);
        strength
    }

    fn town_strength(&self, town: &AreaId, defender: &SeatId, is_mined: bool) -> Vec<Modifier> {
        let walls = self.walls(town);
        let defence = self.rules.defence.of(walls);
        vec![
            modifier("foreign troops", if defender == FOREIGN { self.rules.foreign_card.into() } else { 0 }),
            modifier(walls.name(), defence),
            modifier("Engineer", if is_mined { -defence.min(self.rules.engineer.into()) } else { 0 }),
            modifier("mountain", self.mountain_bonus(town)),
        ]
    }

    /// "the battle for Reims", or "the Big Battle".
    pub(crate) fn title(&self, combat: &Combat) -> String {
        match &combat.town {
            Some(town) => format!("the battle for {}", self.name(town)),
            None => format!("the {}", combat.kind.name()),
        }
    }
}

impl CombatKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            CombatKind::Attack => "attack",
            CombatKind::BigBattle => "Big Battle",
            CombatKind::NavalEngagement => "Naval Engagement",
        }
    }
}

fn modifier(name: &str, value: i64) -> Modifier {
    Modifier { name: name.into(), value }
}

/// JA-G9: the attacker rolls first. A tie holds a town, and leaves any other combat without a loser.
pub(super) fn roll_dice(turn: &mut Turn) -> Verdict {
    let Some(combat) = turn.state().combat.clone() else { return Ok(()) };
    let (title, for_town) = (Board::of(turn).title(&combat), combat.kind == CombatKind::Attack);
    let die = |player: &SeatId, shown: &Option<Shown>| {
        let roll = Roll::new(1, 6, title.clone()).rule(if for_town { "JA-G9" } else { "JA-G17" });
        let roll = if player == FOREIGN { roll } else { roll.by(player) };
        shown.iter().flat_map(|shown| &shown.strength).fold(roll, |roll, part| roll.plus(&part.name, part.value))
    };
    let attack = turn.roll(die(&combat.attacker, &combat.attack))?.total;
    let needed = if for_town { attack } else { attack + 1 };
    let defence = turn.roll(die(&combat.defender, &combat.defence).needing(needed))?.total;
    let loser = if defence >= needed { Some(combat.attacker) } else { (attack > defence).then_some(combat.defender) };
    turn.emit_own(Event::TotalsCompared { totals: Totals { attack, defence, loser } });
    Ok(())
}

/// JA-G10: a winning attacker takes the town with its walls. JA-G17: any other combat is for prestige.
pub(super) fn settle(turn: &mut Turn, combat: &Combat) -> Verdict {
    let winner = combat.loser().map(|loser| combat.opponent_of(loser));
    let conquered = combat.town.is_some() && winner == Some(&combat.attacker);
    turn.emit_own(Event::CombatEnded {
        kind: combat.kind,
        winner: winner.cloned(),
        town: combat.town.clone(),
        conquered,
    });
    // The only troops on the board are garrisons, and only a conquered town loses its own.
    turn.emit(TableEvent::BattleFought(BattleFought {
        place: combat.town.clone(),
        attacker: combat.attacker.clone(),
        defender: combat.defender.clone(),
        winner: winner.cloned(),
        attacker_losses: 0,
        defender_losses: conquered.into(),
    }));
    match (&combat.town, winner) {
        (Some(town), _) if conquered => turn.claim(town, winner),
        (None, Some(winner)) => {
            let prestige = turn.rules.prestige.battle.into();
            turn.adjust(PRESTIGE, winner, prestige, combat.kind.name());
        }
        _ => {}
    }
    attack::review_protection(turn)
}
