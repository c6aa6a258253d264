//! Phase 7, subphase B: who may attack which town, and with what (JA-6 to JA-10, JA-G8).

use ledger_engine::prelude::*;

use super::piles;
use crate::model::{Attacks, CombatKind, Engineer, Event, NoYellowDefender, Pile};
use crate::rules::board::Town;
use crate::rules::flow::Phase;
use crate::rules::hand::{Hand, Red};
use crate::{Board, FOREIGN, Turn};

/// JA-7: the yellow cards in every attack.
pub(crate) const YELLOW_CARDS: usize = 2;

pub(crate) fn attack(turn: &mut Turn, seat: &SeatId, from: &AreaId, to: &AreaId, named: &Pile) -> Verdict {
    let board = Board::of(turn);
    board.may_attack_again(seat)?;
    let defender = board.defender_of(seat, from, to)?;
    let pile = board.attack_pile(seat, &Hand::of(turn, seat)?, named)?;
    if is_protected(turn, &defender)? {
        let detail = format!("{defender} has no yellow card, and cannot be attacked this turn; choose another target");
        return Err(Rejection::rule("JA-10", "defender_protected", detail).at("to"));
    }
    let engineer =
        board.readings.engineer == Engineer::FaceUp && Red::Engineer.among(&pile.cards, &board.table.cards).is_some();
    let (attacker, from, town) = (seat.clone(), Some(from.clone()), Some(to.clone()));
    turn.emit_own(Event::CombatBegan { kind: CombatKind::Attack, attacker, defender, from, town, engineer });
    piles::lay(turn, seat, pile);
    Ok(())
}

fn is_protected(turn: &Turn, defender: &SeatId) -> Verdict<bool> {
    if turn.readings.no_yellow_defender == NoYellowDefender::Attackable || defender == FOREIGN {
        return Ok(false);
    }
    match &turn.state().this_turn.protected {
        Some(protected) => Ok(protected.contains(defender)),
        // The reading has changed since the last combat, so nothing has been made public yet.
        None => Ok(Hand::of(turn, defender)?.usual_defender().is_none()),
    }
}

/// Makes public whom JA-10 protects, between the purchases and the scoring. JA-G18: never during a combat.
pub(crate) fn review_protection(turn: &mut Turn) -> Verdict {
    let matters = matches!(Board::of(turn).phase(), Some(Phase::PlayerOrder | Phase::Events | Phase::PlayerTurns));
    if !matters || turn.state().combat.is_some() || turn.table().has_ended() {
        return Ok(());
    }
    let mut players = (turn.readings.no_yellow_defender == NoYellowDefender::Immune).then(Vec::new);
    if let Some(players) = &mut players {
        for seat in turn.table().seats.iter() {
            if Hand::of(turn, seat)?.usual_defender().is_none() {
                players.push(seat.clone());
            }
        }
    }
    if players != turn.state().this_turn.protected {
        turn.emit_own(Event::ProtectionChanged { players });
    }
    Ok(())
}

impl<'a> Board<'a> {
    fn may_attack_again(&self, seat: &SeatId) -> Verdict {
        let now = &self.state.this_turn;
        let made = now.repeated_attacks.saturating_add(now.attacks.len() as u32);
        if let Some(most) = self.rules.season(now.stance).attacks.filter(|most| made >= *most) {
            let detail = format!("this turn's limit on attacks is {most}, and you have reached it; send `end_turn`");
            return Err(Rejection::rule("JA-G4", "no_attacks_left", detail));
        }
        if self.spare_garrisons(seat) == 0 {
            let detail = "all your garrisons are placed, so you cannot attack; send `end_turn`";
            return Err(Rejection::rule("JA-G7", "no_garrisons_left", detail));
        }
        Ok(())
    }

    /// Judges the two towns of an attack, and says who holds its target.
    fn defender_of(&self, seat: &SeatId, from: &AreaId, to: &AreaId) -> Verdict<SeatId> {
        self.own_town(seat, from, "JA-G8").map_err(|error| error.at("from"))?;
        self.open_town(to).map_err(|error| error.at("to"))?;
        let (origin, target) = (self.name(from), self.name(to));
        let refuse = |field, code, fault: String| {
            let targets = self.names(self.targets(seat).into_iter().filter(|it| it.0 == from).map(|it| it.1).collect());
            Err(Rejection::rule("JA-G8", code, format!("{fault}; from {origin} you can attack: {targets}")).at(field))
        };
        match self.table.owner_of(to).filter(|_| self.is_hostile(seat, to)) {
            None => refuse("to", "town_not_hostile", format!("{target} is neither a rival's nor foreign")),
            Some(_) if !self.reaches(from, to) => refuse("to", "no_route", format!("no road or sea leads to {target}")),
            Some(_) if self.is_spent(from) => {
                let detail = format!("{origin} has launched its one attack of this turn; attack from another town");
                Err(Rejection::rule("JA-G8", "town_has_attacked", detail).at("from"))
            }
            Some(_) if self.is_spared(to) => {
                refuse("to", "town_was_attacked", format!("you have attacked {target} once this turn"))
            }
            Some(defender) => Ok(defender.clone()),
        }
    }

    /// JA-6 sets no limit. Under `once_per_town`, a town that has launched an attack launches no other.
    fn is_spent(&self, town: &AreaId) -> bool {
        self.readings.attacks == Attacks::OncePerTown && self.state.this_turn.attacks.values().any(|used| used == town)
    }

    /// The same for a town that has been attacked.
    fn is_spared(&self, town: &AreaId) -> bool {
        self.readings.attacks == Attacks::OncePerTown && self.state.this_turn.attacks.contains_key(town)
    }

    fn is_hostile(&self, seat: &SeatId, town: &str) -> bool {
        matches!(self.town_to(seat, town), Town::Factionalized | Town::Foreign)
    }

    fn reaches(&self, from: &str, to: &str) -> bool {
        self.map.are_adjacent(from, to) || self.is_port(from) && self.is_port(to)
    }

    /// Every attack that the board allows a player now, as its two towns.
    pub(crate) fn targets(&self, seat: &SeatId) -> Vec<(&'a AreaId, &'a AreaId)> {
        if self.may_attack_again(seat).is_err() {
            return Vec::new();
        }
        let now = &self.state.this_turn;
        let is_exposed = |owner: &SeatId| {
            owner == FOREIGN
                || self.readings.no_yellow_defender == NoYellowDefender::Attackable
                || now.protected.as_ref().is_some_and(|protected| !protected.contains(owner))
        };
        let mut targets: Vec<&AreaId> = self.map.ids().filter(|to| self.is_hostile(seat, to)).collect();
        targets.retain(|to| !self.is_spared(to) && self.table.owner_of(to).is_some_and(is_exposed));
        let origins = self.towns_of(seat).into_iter().filter(|from| !self.is_spent(from));
        let pairs = origins.flat_map(|from| targets.iter().map(move |to| (from, *to)));
        pairs.filter(|(from, to)| self.reaches(from, to)).collect()
    }

    fn attack_pile(&self, seat: &SeatId, hand: &Hand, named: &Pile) -> Verdict<Pile> {
        if hand.attack.len() < YELLOW_CARDS && !self.state.this_turn.attacks.is_empty() {
            let detail = "your attack hand no longer has two yellow cards, so your attacks are over; send `end_turn`";
            return Err(Rejection::rule("JA-8", "attack_hand_spent", detail));
        }
        let cards = self.pick(&named.cards, &hand.attack_first(), "JA-7").map_err(|error| error.at("cards"))?;
        let yellow: Vec<CardId> = self.yellow_among(&cards);
        if yellow.len() != YELLOW_CARDS || yellow.iter().any(|card| hand.defence.contains(card)) {
            let held = self.card_names(&hand.attack);
            let detail = format!("an attack plays two yellow cards from the attack hand, which holds: {held}");
            return Err(Rejection::rule("JA-7", "needs_two_yellow", detail).at("cards"));
        }
        self.complete_pile(seat, cards, named.influence, None)
    }
}
