//! Where every card is.
//!
//! Counts change on public events and the cards themselves on secret ones, so a reader who sees only some events
//! still arrives at the right counts.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::interner::Interner;
use super::{Attribute, CardSpec, Deck, TableEvent};
use crate::record::Reader;
use crate::schema::is_default;
use crate::{Actor, CardId, DeckId, Id, Rejection, Verdict};

/// What all copies of a card share.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Card {
    /// The id that the scenario gave it.
    pub kind: CardId,
    pub deck: DeckId,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attributes: BTreeMap<Id, Attribute>,
    /// The id of each copy.
    pub copies: Vec<CardId>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Hand {
    pub size: u32,
    /// In the order received. Empty for a reader who may not see them.
    pub cards: Vec<CardId>,
    /// Cards that lie face up in front of the player. They are not in the hand.
    pub face_up: Vec<CardId>,
    pub face_down: Vec<FaceDown>,
}

/// A card that has been played face down.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FaceDown {
    /// `None` for a reader who may not see it.
    pub card: Option<CardId>,
    /// It waits for its owner to turn it up, and not for the others to play theirs.
    pub keep: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Cards {
    kinds: Arc<BTreeMap<CardId, Card>>,
    kind_of: Arc<BTreeMap<CardId, CardId>>,
    decks: BTreeMap<DeckId, Deck>,
    hands: BTreeMap<Actor, Hand>,
}

static NO_CARDS: Hand = Hand { size: 0, cards: Vec::new(), face_up: Vec::new(), face_down: Vec::new() };

impl Card {
    pub(super) fn of(spec: &CardSpec, deck: &DeckId) -> Card {
        let CardSpec { id: kind, name, text, attributes, .. } = spec.clone();
        let name = name.unwrap_or_else(|| kind.to_string());
        Card { kind, deck: deck.clone(), name, text, attributes, copies: spec.ids() }
    }
}

impl Cards {
    /// Cards in one campaign.
    pub const MAX: usize = 20_000;

    pub fn card(&self, card: &str) -> Option<&Card> {
        self.kinds.get(self.kind_of.get(card)?)
    }

    /// The id that a card shares with its copies.
    pub fn kind<'a>(&'a self, card: &'a str) -> &'a str {
        self.kind_of.get(card).map_or(card, CardId::as_str)
    }

    pub fn kinds(&self) -> &BTreeMap<CardId, Card> {
        &self.kinds
    }

    pub fn count(&self) -> usize {
        self.kind_of.len()
    }

    pub fn decks(&self) -> &BTreeMap<DeckId, Deck> {
        &self.decks
    }

    pub fn deck(&self, deck: &str) -> Verdict<&Deck> {
        self.decks.get(deck).ok_or_else(|| Rejection::unknown("unknown_deck", "deck", deck, self.decks.keys()))
    }

    /// While deciding, read another seat's hand through `DecisionContext::hand`, which a preview can guard.
    pub fn hand(&self, holder: &str) -> &Hand {
        self.hands.get(holder).unwrap_or(&NO_CARDS)
    }

    /// The card among these with this id, or else the first copy of this kind.
    pub fn find<'a>(&self, name: &str, among: &'a [CardId]) -> Option<&'a CardId> {
        among.iter().find(|card| *card == name).or_else(|| among.iter().find(|card| self.kind(card) == name))
    }

    pub(super) fn add(&mut self, deck: &DeckId, cards: &[CardSpec]) {
        let pile = self.decks.entry(deck.clone()).or_default();
        for spec in cards {
            let copies = spec.ids();
            pile.remaining = pile.remaining.saturating_add(spec.copies);
            pile.loose.extend(copies.iter().cloned());
            Arc::make_mut(&mut self.kind_of).extend(copies.iter().map(|copy| (copy.clone(), spec.id.clone())));
            Arc::make_mut(&mut self.kinds).insert(spec.id.clone(), Card::of(spec, deck));
        }
    }

    /// The faces are most of a small campaign's memory, and campaigns of one scenario have the same.
    pub(super) fn share_faces_with_other_campaigns(&mut self) {
        static KINDS: Interner<BTreeMap<CardId, Card>> = Interner::new();
        static KIND_OF: Interner<BTreeMap<CardId, CardId>> = Interner::new();
        KINDS.share(&mut self.kinds);
        KIND_OF.share(&mut self.kind_of);
    }

    /// Saves memory if the two have the same cards, wherever those lie.
    pub(crate) fn share_faces_with(&mut self, other: &Cards) {
        if (&self.kinds, &self.kind_of) == (&other.kinds, &other.kind_of) {
            (self.kinds, self.kind_of) = (other.kinds.clone(), other.kind_of.clone());
        }
    }

    pub(super) fn apply(&mut self, event: &TableEvent) {
        match event {
            TableEvent::CardsChanged { cards } => {
                for spec in cards {
                    if let Some(card) = Arc::make_mut(&mut self.kinds).get_mut(&spec.id) {
                        *card = Card::of(spec, &card.deck);
                    }
                }
            }
            TableEvent::Drew { deck, player, count, face_up } => {
                let deck = self.decks.entry(deck.clone()).or_default();
                (deck.remaining, deck.pinned) =
                    (deck.remaining.saturating_sub(*count), deck.pinned.saturating_sub(*count));
                let hand = self.hand_mut(player);
                hand.size = hand.size.saturating_add(if *face_up { 0 } else { *count });
            }
            TableEvent::Dealt { deck, player, cards, face_up } => {
                let deck = self.decks.entry(deck.clone()).or_default();
                deck.top.retain(|card| !cards.contains(card));
                cards.iter().for_each(|card| _ = deck.take_from_pool(card));
                let hand = self.hand_mut(player);
                if *face_up { &mut hand.face_up } else { &mut hand.cards }.extend(cards.iter().cloned());
            }
            TableEvent::Played { player, card, keep: true, on, .. } => {
                self.take(player, card);
                self.hand_mut(&on.as_ref().map_or_else(|| player.clone(), Actor::from)).face_up.push(card.clone());
            }
            TableEvent::Played { player, card, .. } | TableEvent::Discarded { player, card } => {
                self.take(player, card);
                self.deck_of(card, |deck| deck.discards.push(card.clone()));
            }
            TableEvent::CardRemoved { player, card } => {
                player.iter().for_each(|player| self.take(player, card));
                self.deck_of(card, |deck| {
                    deck.discards.retain(|discard| discard != card);
                    deck.removed.push(card.clone());
                });
            }
            TableEvent::Retrieved { player, card } => {
                self.deck_of(card, |deck| deck.discards.retain(|discard| discard != card));
                let hand = self.hand_mut(player);
                hand.size = hand.size.saturating_add(1);
                hand.cards.push(card.clone());
            }
            TableEvent::Gave { from, to, count, .. } => {
                self.hand_mut(from).size = self.hand(from).size.saturating_sub(*count);
                self.hand_mut(to).size = self.hand(to).size.saturating_add(*count);
            }
            TableEvent::Passed { from, to, cards, .. } => cards.iter().for_each(|card| self.pass(from, to, card)),
            TableEvent::Pinned { deck, cards, .. } => {
                let deck = self.decks.entry(deck.clone()).or_default();
                let new: Vec<CardId> = cards.iter().filter(|card| deck.take_from_pool(card)).cloned().collect();
                deck.top.extend(new);
            }
            TableEvent::Peeked { deck, count, .. } => {
                let deck = self.decks.entry(deck.clone()).or_default();
                deck.pinned = deck.pinned.max(*count);
            }
            TableEvent::Reshuffled { deck } => {
                let deck = self.decks.entry(deck.clone()).or_default();
                deck.shuffle();
                deck.remaining = deck.remaining.saturating_add(deck.discards.len() as u32);
                deck.loose.extend(deck.discards.drain(..));
            }
            TableEvent::CardsAdded { deck, cards } => self.add(deck, cards),
            TableEvent::ShuffledIn { deck, into } => {
                let other = std::mem::take(self.decks.entry(deck.clone()).or_default());
                self.decks.entry(into.clone()).or_default().absorb(other);
                let moved = Arc::make_mut(&mut self.kinds).values_mut().filter(|card| card.deck == *deck);
                moved.for_each(|card| card.deck = into.clone());
            }
            TableEvent::DiscardedAtRandom { player, cards } => {
                for card in cards {
                    self.take(player, card);
                    self.deck_of(card, |deck| deck.discards.push(card.clone()));
                }
            }
            TableEvent::PlayedFaceDown { player, keep } => {
                let hand = self.hand_mut(player);
                hand.size = hand.size.saturating_sub(1);
                hand.face_down.push(FaceDown { card: None, keep: *keep });
            }
            TableEvent::Laid { player, card } => {
                let hand = self.hand_mut(player);
                hand.cards.retain(|other| other != card);
                hand.face_down.last_mut().into_iter().for_each(|laid| laid.card = Some(card.clone()));
            }
            TableEvent::TurnedUp { player, card, index } => {
                let hand = self.hand_mut(player);
                if (*index as usize) < hand.face_down.len() {
                    hand.face_down.remove(*index as usize);
                }
                hand.face_up.push(card.clone());
            }
            TableEvent::Returned { deck, player, place, card, .. } => {
                self.decks.entry(deck.clone()).or_default().make_room(*place);
                match (player, card) {
                    (Some(player), Some(card)) => self.take(player, card),
                    (Some(player), None) => self.hand_mut(player).size = self.hand(player).size.saturating_sub(1),
                    (None, card) => {
                        self.decks.entry(deck.clone()).or_default().discards.retain(|it| Some(it) != card.as_ref())
                    }
                }
            }
            TableEvent::PutBack { deck, player, card, place, among } => {
                player.iter().for_each(|player| self.hand_mut(player).cards.retain(|other| other != card));
                self.decks.entry(deck.clone()).or_default().put_back(card.clone(), *place, among.unwrap_or(0));
            }
            TableEvent::Searched { deck, player, took } => {
                let deck = self.decks.entry(deck.clone()).or_default();
                deck.shuffle();
                deck.remaining = deck.remaining.saturating_sub((*took).into());
                self.hand_mut(player).size = self.hand(player).size.saturating_add((*took).into());
            }
            TableEvent::Found { deck, player, card: Some(card), .. } => {
                self.decks.entry(deck.clone()).or_default().take_from_pool(card);
                self.hand_mut(player).cards.push(card.clone());
            }
            _ => {}
        }
    }

    pub(super) fn conceal(&mut self, reader: &Reader) {
        self.decks.values_mut().for_each(Deck::conceal);
        for (_, hand) in self.hands.iter_mut().filter(|(holder, _)| !reader.knows(holder)) {
            hand.cards.clear();
            hand.face_down.iter_mut().for_each(|laid| laid.card = None);
        }
    }

    fn hand_mut(&mut self, holder: &Actor) -> &mut Hand {
        self.hands.entry(holder.clone()).or_default()
    }

    fn deck_of(&mut self, card: &str, change: impl FnOnce(&mut Deck)) {
        if let Some(deck) = self.card(card).map(|card| card.deck.clone()) {
            change(self.decks.entry(deck).or_default());
        }
    }

    /// Takes a named card from a player, in public.
    fn take(&mut self, player: &Actor, card: &CardId) {
        let hand = self.hand_mut(player);
        if hand.face_up.contains(card) {
            hand.face_up.retain(|other| other != card);
        } else {
            hand.size = hand.size.saturating_sub(1);
            hand.cards.retain(|other| other != card);
        }
    }

    fn pass(&mut self, from: &Actor, to: &Actor, card: &CardId) {
        let giver = self.hand_mut(from);
        let face_up = giver.face_up.contains(card);
        if face_up { &mut giver.face_up } else { &mut giver.cards }.retain(|other| other != card);
        let taker = self.hand_mut(to);
        if face_up { &mut taker.face_up } else { &mut taker.cards }.push(card.clone());
    }
}
