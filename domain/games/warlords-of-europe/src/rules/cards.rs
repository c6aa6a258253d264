//! The three decks, what each card does (WE-G3), and Papal Disfavour (WE-36 to WE-38).
//!
//! A card does what its `effect` attribute says, so a scenario can bring its own cards.

use ledger_engine::prelude::*;
use ledger_engine::table::Attribute;

use super::economy::gold;
use super::flow;
use super::war::prisoners;
use crate::model::{Censure, Event, Liberation, Phase};
use crate::{Board, Turn};

pub(super) const CONQUEST: &str = "conquest";
pub(crate) const POPE: &str = "pope";
pub(crate) const MERCHANT: &str = "merchant";
/// WE-38: each face-up Disfavour closes one more of these.
pub(super) const DECKS: [&str; 3] = [POPE, MERCHANT, CONQUEST];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Surge,
    Sap,
    Stand,
    Escape,
    Immediately,
    Disfavour,
    Absolution,
    Taxation,
}

impl Effect {
    pub const ALL: [(&str, Effect); 8] = [
        ("surge", Effect::Surge),
        ("sap", Effect::Sap),
        ("stand", Effect::Stand),
        ("escape", Effect::Escape),
        ("immediately", Effect::Immediately),
        ("disfavour", Effect::Disfavour),
        ("absolution", Effect::Absolution),
        ("taxation", Effect::Taxation),
    ];

    pub fn named(name: &str) -> Option<Effect> {
        Effect::ALL.into_iter().find(|(known, _)| *known == name).map(|(_, effect)| effect)
    }
}

impl Board<'_> {
    fn attribute(&self, card: &CardId, name: &str) -> Option<&Attribute> {
        self.table.cards.card(card)?.attributes.get(name)
    }

    pub(crate) fn effect(&self, card: &CardId) -> Option<Effect> {
        Effect::named(self.attribute(card, "effect")?.text()?)
    }

    /// A card's `gold`, once or for each of the seat's fiefs of the terrain that `per` names.
    pub(super) fn gold_on(&self, card: &CardId, seat: &SeatId) -> i64 {
        let gold = self.attribute(card, "gold").and_then(Attribute::number).unwrap_or(0);
        let Some(terrain) = self.attribute(card, "per").and_then(Attribute::text) else { return gold };
        let fiefs = self.fiefs(seat).into_iter().filter(|fief| self.terrain_name(fief).is_some_and(|it| it == terrain));
        gold.saturating_mul(fiefs.count() as i64)
    }

    /// The cards of one effect in a seat's hand.
    pub(crate) fn held(&self, seat: &SeatId, effect: Effect) -> Vec<CardId> {
        self.having(effect, &self.table.cards.hand(seat).cards)
    }

    pub(crate) fn disfavours(&self, seat: &SeatId) -> Vec<CardId> {
        self.having(Effect::Disfavour, &self.table.cards.hand(seat).face_up)
    }

    fn having(&self, effect: Effect, cards: &[CardId]) -> Vec<CardId> {
        cards.iter().filter(|card| self.effect(card) == Some(effect)).cloned().collect()
    }

    /// WE-38.
    pub(super) fn may_draw(&self, seat: &SeatId, deck: &str) -> bool {
        !DECKS.iter().take(self.disfavours(seat).len()).any(|closed| *closed == deck)
    }

    pub(crate) fn may_buy_merchant(&self, seat: &SeatId) -> bool {
        let can_pay = self.gold(seat) >= self.rules.prices.merchant_card.into();
        can_pay && self.may_draw(seat, MERCHANT) && self.has_cards(MERCHANT)
    }

    fn has_cards(&self, deck: &str) -> bool {
        self.table.cards.decks().get(deck).is_some_and(|deck| deck.remaining > 0 || !deck.discards.is_empty())
    }

    /// Whether anyone can tell, by counting the decks, that somebody may hold a Taxation card.
    pub(super) fn is_taxation_in_hands(&self) -> bool {
        self.table.cards.decks().iter().any(|(id, deck)| {
            let kinds = self.table.cards.kinds().values().filter(|kind| kind.deck == *id);
            let cards: Vec<CardId> = kinds.flat_map(|kind| kind.copies.iter().cloned()).collect();
            let is_short = cards.len() > deck.remaining as usize + deck.discards.len() + deck.removed.len();
            is_short && !self.having(Effect::Taxation, &cards).is_empty()
        })
    }

    /// Whether the seat may still play the cards that open a turn.
    pub(crate) fn is_before_moving(&self, seat: &SeatId) -> bool {
        self.phase_of(seat) == Some(Phase::Attacks) && self.state.this_turn.moved.is_empty()
    }
}

/// Draws a card unless Disfavour bars it. WE-36: one marked Immediately is resolved at once.
pub(crate) fn draw(turn: &mut Turn, seat: &SeatId, deck: &str) -> Verdict {
    if !Board::of(turn).is_in(seat) || !Board::of(turn).may_draw(seat, deck) {
        return Ok(());
    }
    for card in turn.draw(&deck.into(), seat, 1, false)? {
        if Board::of(turn).effect(&card) == Some(Effect::Immediately) {
            cash(turn, seat, &card);
        }
    }
    Ok(())
}

/// Plays a card for the gold that it gives or takes.
pub(super) fn cash(turn: &mut Turn, seat: &SeatId, card: &CardId) {
    let gold = Board::of(turn).gold_on(card, seat);
    let name = turn.table().cards.card(card).map_or_else(|| card.to_string(), |card| card.name.clone());
    turn.play(seat, card);
    gold::earn(turn, seat, gold, name);
}

/// Finds a different card of the seat's hand for each name, which is a card's id or its kind's.
pub(super) fn from_hand(turn: &Turn, seat: &SeatId, names: &[CardId]) -> Verdict<Vec<CardId>> {
    let mut cards = Vec::new();
    for name in names {
        let left: Vec<CardId> = turn.hand(seat)?.cards.iter().filter(|card| !cards.contains(*card)).cloned().collect();
        let kinds = left.iter().map(|card| turn.table().cards.kind(card));
        let missing =
            || Rejection::rule("WE-G3", "card_not_held", format!("in your hand {}", no_such("card", name, kinds)));
        cards.push(turn.table().cards.find(name, &left).ok_or_else(missing)?.clone());
    }
    Ok(cards)
}

/// As [`from_hand`], for cards that must each have one of the effects `allowed` now.
pub(super) fn playable(turn: &Turn, seat: &SeatId, names: &[CardId], allowed: &[Effect]) -> Verdict<Vec<CardId>> {
    let (board, cards) = (Board::of(turn), from_hand(turn, seat, names)?);
    let Some(card) = cards.iter().find(|card| !board.effect(card).is_some_and(|it| allowed.contains(&it))) else {
        return Ok(cards);
    };
    let kind = board.table.cards.kind(card);
    let when = match board.effect(card) {
        Some(Effect::Surge | Effect::Sap) => &format!("after your attacks, write `fight FIEF with {kind}`"),
        Some(Effect::Stand) => {
            "it is played for you when a castle is attacked, or anywhere after `standing defend cards always`"
        }
        Some(Effect::Escape | Effect::Disfavour | Effect::Absolution) => "`play` it in your turn, before you move",
        Some(Effect::Taxation) => &format!("write `tax {kind}`"),
        Some(Effect::Immediately) | None => "it can only pay for a larger `initiative` die",
    };
    Err(Rejection::rule("WE-G3", "wrong_time_for_card", format!("{card} cannot be played here; {when}")))
}

/// WE-19, WE-G3: one card of each effect in a battle.
pub(super) fn for_battle(turn: &Turn, seat: &SeatId, names: &[CardId], allowed: &[Effect]) -> Verdict<Vec<CardId>> {
    let cards = playable(turn, seat, names, allowed).map_err(|error| error.at("cards"))?;
    if allowed.iter().any(|effect| Board::of(turn).having(*effect, &cards).len() > 1) {
        return Err(Rejection::rule("WE-G3", "card_repeated", "play at most one of each card in a battle").at("cards"));
    }
    Ok(cards)
}

/// The `play` order, for the cards that open a turn.
pub(crate) fn play(turn: &mut Turn, seat: &SeatId, name: &CardId, target: Option<SeatId>) -> Verdict {
    let allowed = [Effect::Escape, Effect::Absolution, Effect::Disfavour];
    let card = playable(turn, seat, std::slice::from_ref(name), &allowed).map_err(|error| error.at("card"))?.remove(0);
    flow::check_turn(&Board::of(turn), seat)?;
    if !Board::of(turn).is_before_moving(seat) {
        let detail = format!("{card} is played before you move; keep it for your next turn");
        return Err(Rejection::rule("WE-G3", "wrong_time_for_card", detail).at("card"));
    }
    match Board::of(turn).effect(&card) {
        Some(Effect::Escape) => escape(turn, seat, &card, target),
        Some(Effect::Absolution) => absolve(turn, seat, &card),
        _ => censure(turn, seat, card, target),
    }
}

/// WE-27: a prisoner may return through a card.
fn escape(turn: &mut Turn, seat: &SeatId, card: &CardId, jailer: Option<SeatId>) -> Verdict {
    let captives = Board::of(turn).captives_of(seat);
    let Some(prisoner) = captives.iter().find(|prisoner| jailer.is_none() || prisoner.jailer == jailer) else {
        let detail = format!(
            "{} of yours; keep the card until one is taken",
            match jailer {
                Some(jailer) => format!("{jailer} holds no warlord"),
                None => "nobody holds a warlord".into(),
            }
        );
        return Err(Rejection::rule("WE-27", "no_such_prisoner", detail));
    };
    turn.play(seat, card);
    prisoners::free(turn, prisoner, Liberation::Escape);
    Ok(())
}

fn absolve(turn: &mut Turn, seat: &SeatId, card: &CardId) -> Verdict {
    let Some(disfavour) = Board::of(turn).disfavours(seat).into_iter().next() else {
        return Err(Rejection::rule(
            "WE-G3",
            "no_disfavour",
            "no Disfavour lies before you; keep the card until one does",
        ));
    };
    turn.play(seat, card);
    turn.discard(seat, &disfavour);
    Ok(())
}

fn censure(turn: &mut Turn, seat: &SeatId, card: CardId, target: Option<SeatId>) -> Verdict {
    let target = target.unwrap_or_else(|| seat.clone());
    Board::of(turn).check_rival(seat, &target, "WE-37").map_err(|error| error.at("target"))?;
    let gold = Board::of(turn).gold_on(&card, &target).max(0);
    turn.emit(TableEvent::Played {
        player: seat.into(),
        card: card.clone(),
        keep: true,
        on: Some(target.clone()),
        purpose: None,
    });
    turn.emit_own(Event::Censured { player: seat.clone(), target, card, gold });
    Ok(())
}

/// WE-37: the target pays, or the card stays face up.
pub(super) fn answer_censure(turn: &mut Turn, Censure { target, card, gold }: &Censure, obeyed: bool) -> Verdict {
    turn.emit_own(Event::CensureAnswered { player: target.clone(), obeyed });
    if obeyed {
        gold::pay(turn, target, *gold, "WE-37", "obeying the Pope")?;
        if Board::of(turn).disfavours(target).contains(card) {
            turn.discard(target, card);
        }
    }
    Ok(())
}

/// WE-38: two Disfavours close the Merchant deck.
pub(super) fn check_favour(board: &Board, seat: &SeatId) -> Verdict {
    if board.may_draw(seat, MERCHANT) {
        return Ok(());
    }
    let detail = "two Disfavours bar you from Merchant cards; play an absolution in your turn to lift one";
    Err(Rejection::rule("WE-38", "in_disfavour", detail))
}

/// WE-59: one Merchant card a round.
pub(super) fn buy_merchant(turn: &mut Turn, seat: &SeatId) -> Verdict {
    check_favour(&Board::of(turn), seat)?;
    if !Board::of(turn).has_cards(MERCHANT) {
        return Err(Rejection::rule("WE-G3", "deck_empty", "every Merchant card is in a hand; send `skip_merchant`"));
    }
    gold::pay(turn, seat, turn.rules.prices.merchant_card.into(), "WE-59", "a Merchant card")?;
    draw(turn, seat, MERCHANT)
}
