//! One deck. It has no shuffled order that could leak: each draw is a pick among the cards that could be on top.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::CardId;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Deck {
    pub remaining: u32,
    /// Oldest first.
    pub discards: Vec<CardId>,
    pub removed: Vec<CardId>,
    pub(super) loose: BTreeSet<CardId>,
    pub(crate) top: Vec<CardId>,
    /// Each lies among so many cards at the bottom, and can be drawn once no more than those are left.
    buried: Vec<(CardId, u32)>,
    /// How many cards are pinned on top, which everyone knows.
    pub(crate) pinned: u32,
}

/// Where a card goes back into its deck. `shuffled` shuffles the whole deck, and `lower` only its lower part.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = PlaceInDeck)]
pub enum Depth {
    #[default]
    Shuffled,
    Top,
    Bottom,
    Lower,
}

/// The cards that picks are made among, as one after another is taken.
pub(crate) struct Pool {
    /// In order of id.
    open: Vec<CardId>,
    buried: Vec<(CardId, u32)>,
}

impl Pool {
    pub fn of(mut cards: Vec<CardId>) -> Pool {
        cards.sort();
        Pool { open: cards, buried: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.open.len() + self.buried.len()
    }

    /// Those that the next card may be. If too many are buried for any to be reached, the shallowest are.
    pub fn candidates(&self) -> std::borrow::Cow<'_, [CardId]> {
        let shallowest = self.buried.iter().map(|(_, depth)| *depth).max().filter(|_| self.open.is_empty());
        let reach = shallowest.unwrap_or(u32::MAX).min(self.len() as u32);
        let mut reached: Vec<CardId> =
            self.buried.iter().filter(|(_, depth)| *depth >= reach).map(|it| it.0.clone()).collect();
        if reached.is_empty() {
            return self.open.as_slice().into();
        }
        reached.extend_from_slice(&self.open);
        reached.sort();
        reached.into()
    }

    pub fn take(&mut self, card: &CardId) {
        _ = self.open.binary_search(card).map(|at| self.open.remove(at));
        self.buried.retain(|(other, _)| other != card);
    }
}

impl Deck {
    /// What lies under the cards that are pinned on top.
    pub(crate) fn pool(&self) -> Pool {
        Pool { open: self.loose.iter().cloned().collect(), buried: self.buried.clone() }
    }

    /// Every card that is still to be drawn, in order of id. Empty for a reader who may not see them.
    pub fn contents(&self) -> Vec<CardId> {
        let all: BTreeSet<&CardId> =
            self.loose.iter().chain(&self.top).chain(self.buried.iter().map(|it| &it.0)).collect();
        all.into_iter().cloned().collect()
    }

    /// Says whether it was among those under the top.
    pub(super) fn take_from_pool(&mut self, card: &CardId) -> bool {
        let buried = self.buried.len();
        self.buried.retain(|(other, _)| other != card);
        self.loose.remove(card) || self.buried.len() < buried
    }

    pub(super) fn shuffle(&mut self) {
        self.pinned = 0;
        self.loose.extend(self.top.drain(..).chain(self.buried.drain(..).map(|(card, _)| card)));
    }

    /// What everyone knows of a card's return.
    pub(super) fn make_room(&mut self, place: Depth) {
        self.remaining = self.remaining.saturating_add(1);
        match place {
            Depth::Top => self.pinned = self.pinned.saturating_add(1),
            Depth::Shuffled => self.shuffle(),
            Depth::Bottom | Depth::Lower => {}
        }
    }

    pub(super) fn put_back(&mut self, card: CardId, place: Depth, among: u32) {
        match place {
            Depth::Top => self.top.insert(0, card),
            Depth::Shuffled => _ = self.loose.insert(card),
            Depth::Lower => self.buried.push((card, among)),
            Depth::Bottom => {
                self.buried.iter_mut().for_each(|(_, depth)| *depth = depth.saturating_add(1));
                self.buried.push((card, 1));
            }
        }
    }

    /// Takes in all of another deck, which is left empty.
    pub(super) fn absorb(&mut self, mut other: Deck) {
        self.shuffle();
        other.shuffle();
        self.remaining = self.remaining.saturating_add(other.remaining);
        self.loose.append(&mut other.loose);
        self.discards.append(&mut other.discards);
        self.removed.append(&mut other.removed);
    }

    pub(super) fn conceal(&mut self) {
        (self.loose, self.top, self.buried) = Default::default();
    }
}
