//! Command cards, and tactical cards: their cost, their strength, and buying more.

use ledger_engine::prelude::*;
use ledger_engine::text::shortened;

use super::board::Unit;
use super::standing;
use crate::model::{CommandCard, Effect, Event, StandFirm, TacticCost, TacticalCard, at_level};
use crate::{Board, COMMAND_DECK, LORE, TACTICAL_DECK, Turn, phase};

/// NA-G15: a command card orders units that stand in its section.
pub(crate) fn play(turn: &mut Turn, seat: &SeatId, card: &str, names: &[PieceId]) -> Verdict {
    turn.look_at(seat)?;
    let board = Board::of(turn);
    board.own_turn(seat)?;
    if !board.is_in(phase::COMMAND) {
        let detail = "you have played this turn's command card; a tactical card is played with `tactic`";
        return Err(Rejection::rule("NA-G3", "already_played", detail));
    }
    let card = board.card(seat, COMMAND_DECK, card, "NA-G15").map_err(|error| error.at("card"))?;
    let (kind, orders) = (board.table.cards.kind(card), board.command_card(card));
    if names.len() > orders.units as usize {
        let detail = format!("{kind} orders at most {} units, and you name {}", orders.units, names.len());
        return Err(Rejection::rule("NA-G15", "too_many_units", detail).at("units"));
    }
    let mut units = Vec::new();
    for (index, name) in names.iter().enumerate() {
        units.push(board.orderable(seat, card, name, &units).map_err(|error| error.at(index).at("units"))?);
    }

    let (card, number) = (card.clone(), board.table.turn);
    turn.play(seat, &card);
    turn.emit_own(Event::Ordered { player: seat.clone(), units });
    turn.begin_phase(phase::MOVE, number);
    Ok(())
}

/// NA-G18: one ordered unit of the card's arm adds dice to its first attack.
pub(crate) fn tactic(turn: &mut Turn, seat: &SeatId, card: &str, unit: &str) -> Verdict {
    turn.look_at(seat)?;
    let board = Board::of(turn);
    let unit = board.ordered_unit(seat, unit)?;
    let card = board.card(seat, TACTICAL_DECK, card, "NA-G16").map_err(|error| error.at("card"))?;
    let tactic = board.tactic(seat, card, unit, Effect::Dice)?;

    let unit = unit.id.clone();
    tactic.pay(turn, seat);
    turn.emit_own(Event::Reinforced { player: seat.clone(), card: tactic.kind, unit, dice: tactic.strength });
    Ok(())
}

/// NA-G18: plays Stand Firm for a unit attacked in melee, if its orders say so. Gives the flags that it may then
/// ignore: one for being bold, and the card's strength.
pub(crate) fn stand_firm(turn: &mut Turn, seat: &SeatId, unit: &PieceId) -> Verdict<u32> {
    if standing::of(turn, seat, unit)?.stand_firm != Some(StandFirm::Melee) {
        return Ok(0);
    }
    let board = Board::of(turn);
    let playable = |card| board.tactic(seat, card, board.units.get(unit)?, Effect::StandFirm).ok();
    let Some(tactic) = board.held(seat, TACTICAL_DECK).into_iter().find_map(playable) else { return Ok(0) };
    tactic.pay(turn, seat);
    let flags = 1 + tactic.strength;
    turn.emit_own(Event::StoodFirm { player: seat.clone(), card: tactic.kind, unit: unit.clone(), flags });
    Ok(flags)
}

/// NA-G16: a purchase that cannot be paid for, or finds no card, is skipped.
pub(crate) fn buy(turn: &mut Turn, seat: &SeatId) -> Verdict {
    let (price, deck) = (i64::from(turn.rules.tactic_price), turn.table().cards.deck(TACTICAL_DECK)?);
    if turn.table().track(LORE, seat) >= price && (deck.remaining > 0 || !deck.discards.is_empty()) {
        turn.adjust(LORE, seat, -price, "buying a tactical card");
        turn.draw(&TACTICAL_DECK.into(), seat, 1, false)?;
    }
    Ok(())
}

/// NA-G16: discards `first`, and then the cards held longest, until the tactical hand is within its limit.
pub(super) fn discard_to_limit(turn: &mut Turn, seat: &SeatId, first: Option<&CardId>) {
    let board = Board::of(turn);
    let limit = board
        .state
        .councils
        .get(seat)
        .map_or(0, |council| council.tactical_limit(board.rules, board.readings.tactical_hand));
    let mut held: Vec<CardId> = board.held(seat, TACTICAL_DECK).into_iter().cloned().collect();
    held.sort_by_key(|card| Some(card) != first);
    held.truncate(held.len().saturating_sub(limit as usize));
    held.iter().for_each(|card| turn.discard(seat, card));
}

/// A tactical card that can be played, as its player's council makes it.
pub(crate) struct Tactic {
    card: CardId,
    pub kind: CardId,
    pub cost: i64,
    pub strength: u32,
}

impl Tactic {
    fn pay(&self, turn: &mut Turn, seat: &SeatId) {
        turn.play(seat, &self.card);
        turn.adjust(LORE, seat, -self.cost, format!("playing {}", self.kind));
    }
}

impl<'a> Board<'a> {
    /// NA-G16: what a seat gains at the end of its turn, with its generals' share.
    pub fn lore_income(&self, seat: &SeatId) -> i64 {
        self.state.councils.get(seat).map_or(0, |council| council.lore_income(self.rules))
    }

    /// A seat's cards of one deck, the one held longest first. The caller must be entitled to see them.
    pub fn held(&self, seat: &SeatId, deck: &str) -> Vec<&'a CardId> {
        let cards = &self.table.cards;
        cards.hand(seat).cards.iter().filter(|card| cards.card(card).is_some_and(|card| card.deck == deck)).collect()
    }

    pub fn card(&self, seat: &SeatId, deck: &str, name: &str, rule: &'static str) -> Verdict<&'a CardId> {
        let (held, cards) = (self.held(seat, deck), &self.table.cards);
        let by_kind = || held.iter().find(|card| fold(cards.kind(card)) == fold(name));
        held.iter().find(|card| **card == name).or_else(by_kind).copied().ok_or_else(|| {
            let kinds = if held.is_empty() { "none".into() } else { listed(held.iter().map(|card| cards.kind(card))) };
            let detail = format!("you hold no {deck} card `{}`; you hold {kinds}", shortened(name));
            Rejection::rule(rule, "card_not_held", detail)
        })
    }

    /// A card that a moderator has added to the deck orders nobody.
    pub fn command_card(&self, card: &str) -> CommandCard {
        self.rules.command_cards.get(self.table.cards.kind(card)).copied().unwrap_or_default()
    }

    /// The units among which a command card chooses.
    pub fn eligible(&self, seat: &SeatId, card: &str) -> Vec<Unit<'a>> {
        let section = self.command_card(card).section;
        self.units.of(seat).filter(|unit| self.is_in_section(seat, section, &unit.at)).collect()
    }

    fn orderable(&self, seat: &SeatId, card: &str, name: &str, already: &[PieceId]) -> Verdict<PieceId> {
        let (unit, eligible) = (self.units.own(seat, name, "NA-G15")?, self.eligible(seat, card));
        if already.contains(unit.id) {
            return Err(Rejection::rule(
                "NA-G15",
                "repeated_unit",
                format!("{} is named twice; name it once", unit.id),
            ));
        }
        if eligible.iter().all(|other| other.id != unit.id) {
            let there =
                if eligible.is_empty() { "no unit".into() } else { listed(eligible.iter().map(|unit| unit.id)) };
            let kind = self.table.cards.kind(card);
            let detail =
                format!("{} at {} is outside the section of {kind}, which can order {there}", unit.id, unit.at);
            return Err(Rejection::rule("NA-G15", "wrong_section", detail));
        }
        Ok(unit.id.clone())
    }

    /// Judges a held tactical card, played for this effect on this unit.
    pub fn tactic(&self, seat: &SeatId, card: &CardId, unit: Unit, effect: Effect) -> Verdict<Tactic> {
        let kind = self.table.cards.kind(card);
        if self.state.turn.as_ref().is_some_and(|now| now.tactics.contains(seat)) {
            return Err(Rejection::rule("NA-G16", "already_played", "you have played this turn's one tactical card"));
        }
        let Some(spec) = self.rules.tactical_cards.get(kind).filter(|spec| spec.effect == effect) else {
            let detail =
                format!("{kind} adds no dice; a card for your defence is played by `standing stand_firm melee`");
            return Err(Rejection::rule("NA-G18", "wrong_card", detail).at("card"));
        };
        let arm = spec.arm.post().name();
        if spec.arm != unit.spec.arm {
            let detail = format!("{kind} is for {arm}, and {} is {}", unit.id, unit.spec.arm.post().name());
            return Err(Rejection::rule("NA-G18", "wrong_arm", detail).at("unit"));
        }
        let level = self.state.councils.get(seat).map_or(0, |council| council.level(spec.arm.post()));
        let (cost, lore) = (self.tactic_cost(spec, level), self.lore(seat));
        if lore < cost {
            let (rule, general) =
                if level == 0 { ("NA-32", "no".into()) } else { ("NA-31", format!("a level {level}")) };
            let detail = format!("with {general} {arm} general, {kind} costs {cost} lore, and you have {lore}");
            return Err(Rejection::rule(rule, "not_enough_lore", detail));
        }
        // NA-31, NA-33.
        Ok(Tactic { card: card.clone(), kind: kind.into(), cost, strength: at_level(&spec.strength, level.max(1)) })
    }

    /// NA-31, NA-32.
    pub fn tactic_cost(&self, spec: &TacticalCard, level: u32) -> i64 {
        let cost = |level| i64::from(at_level(&spec.cost, level));
        match (level, self.readings.tactic_cost) {
            (0, _) => cost(1) + i64::from(self.rules.council.empty_post_surcharge),
            (_, TacticCost::Flat) => cost(1),
            (_, TacticCost::ByLevel) => cost(level),
        }
    }
}
