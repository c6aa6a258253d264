//! Serves one entry's dice and cards, and accounts for each of them.
//!
//! What is on record comes first, so nobody gets a second try. What is missing comes from the real table if a
//! moderator supplied it, and otherwise from the seed chains. A preview has no seeds, and halts there.

use std::collections::VecDeque;

use derive_more::Display;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{ChanceEvent, Die, Kept, Pick, Pile, SeededRng, Stream};
use crate::record::{Audience, Reader};
use crate::text::{fold, listed};
use crate::{Actor, CardId, Halt, Id, Rejection, Verdict};

/// A face, a symbol or a card id from a real table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, Display)]
#[serde(untagged)]
pub enum Supplied {
    Face(i64),
    Name(String),
}

/// Where chance that is not on record comes from.
#[derive(Debug, Clone)]
pub(crate) enum Fresh {
    Seeds([SeededRng; 2]),
    Supplied(VecDeque<Supplied>),
    Withheld,
}

/// What one source gave to the public results, or to the secret ones.
#[derive(Debug, Clone, Default)]
struct Share {
    picks: Vec<Pick>,
    cards: Vec<CardId>,
}

#[derive(Debug, Clone)]
pub(crate) struct Chance {
    on_record: Option<Kept>,
    pub fresh: Fresh,
    /// These three are indexed by whether the result is secret.
    kept: [Share; 2],
    supplied: [Share; 2],
    picked: [Vec<Pick>; 2],
    /// The seats that may see every secret result so far; `None` until there is one.
    privy: Audience,
    /// How many dice and cards have been served from the seeds or the real table.
    pub fresh_served: u32,
}

impl Chance {
    pub fn new(on_record: Option<Kept>, fresh: Fresh) -> Chance {
        let (kept, supplied, picked) = Default::default();
        Chance { on_record, fresh, kept, supplied, picked, privy: None, fresh_served: 0 }
    }

    pub fn has_record(&self) -> bool {
        self.on_record.is_some()
    }

    pub fn has_served(&self) -> bool {
        self.fresh_served > 0 || self.kept.iter().any(|kept| !kept.picks.is_empty() || !kept.cards.is_empty())
    }

    pub fn has_recorded_die(&self, sides: u32) -> bool {
        self.on_record.as_ref().is_some_and(|kept| kept.has_die(sides))
    }

    /// A value from 1 to the die's sides. A supplied die may be named by one of its `symbols`.
    pub fn die(&mut self, die: Die, symbols: &[Id], audience: &Audience) -> Verdict<u32> {
        let (sides, secret) = (die.sides(), self.note(audience));
        if let Some(pick) = self.on_record.as_mut().and_then(|kept| kept.die(sides, secret == 1)) {
            self.kept[secret].picks.push((sides, pick));
            return Ok(pick);
        }
        let (pick, account) = match &mut self.fresh {
            Fresh::Withheld => return Err(Rejection::halted(Halt::Chance)),
            Fresh::Seeds(rng) => (rng[secret].pick(sides), &mut self.picked[secret]),
            Fresh::Supplied(values) => {
                let pick = match values.front() {
                    Some(Supplied::Face(face)) => die.pick_showing(*face),
                    Some(Supplied::Name(name)) => (1..).zip(symbols).find(|(_, s)| fold(s) == fold(name)).map(|s| s.0),
                    None => None,
                };
                let wanted = match symbols {
                    [] => format!("a face from {} to {}", die.face(1), die.face(sides)),
                    _ => format!("one of {}", listed(symbols)),
                };
                (take_supplied(values, pick, &wanted)?, &mut self.supplied[secret].picks)
            }
        };
        account.push((sides, pick));
        self.fresh_served += 1;
        Ok(pick)
    }

    /// One of the cards `left`, which are in order of id and not empty.
    pub fn card(&mut self, pile: &Pile, seat: &Actor, left: &[CardId], audience: &Audience) -> Verdict<CardId> {
        let secret = self.note(audience);
        if let Some(card) = self.on_record.as_mut().and_then(|kept| kept.card(pile, seat, left)) {
            self.kept[secret].cards.push(card.clone());
            return Ok(card);
        }
        let card = match &mut self.fresh {
            Fresh::Withheld => return Err(Rejection::halted(Halt::Chance)),
            Fresh::Seeds(rng) => {
                let (sides, stream) = (left.len() as u32, Stream::Secret as usize);
                let pick = rng[stream].pick(sides);
                self.picked[stream].push((sides, pick));
                left[pick as usize - 1].clone()
            }
            Fresh::Supplied(values) => {
                let card = values.front().and_then(|value| supplied_card(value, left));
                let card = take_supplied(values, card, &format!("one of the cards {}", listed(left)))?;
                self.supplied[secret].cards.push(card.clone());
                card
            }
        };
        self.fresh_served += 1;
        Ok(card)
    }

    /// For a preview: the next card on record, which is known to be still in its pile, if `viewer` have seen it.
    pub fn card_seen(&mut self, pile: &Pile, seat: &Actor, audience: &Audience, viewer: &Reader) -> Verdict<CardId> {
        match self.on_record.as_ref().and_then(|kept| kept.next_card(pile, seat)).map(|(card, by)| ([card.clone()], by))
        {
            Some((card, seen_by)) if viewer.is_in(seen_by) => self.card(pile, seat, &card, audience),
            Some(_) => Err(Rejection::halted(Halt::Secret)),
            None => Err(Rejection::halted(Halt::Chance)),
        }
    }

    /// Narrows who may see the secret accounts, and returns the index of the account to use.
    fn note(&mut self, audience: &Audience) -> usize {
        let Some(seats) = audience else { return 0 };
        self.privy.get_or_insert_with(|| seats.clone()).retain(|seat| seats.contains(seat));
        1
    }

    /// The events that account for everything served, each with its audience.
    pub fn events(&self) -> Vec<(ChanceEvent, Audience)> {
        let mut events = Vec::new();
        // Whether a secret card was still there to keep is itself a secret, so the count must not show it.
        let padded = self.on_record.is_some() && self.privy.is_some();
        for (secret, audience) in [None, self.privy.clone()].into_iter().enumerate() {
            let Share { picks, cards } = self.kept[secret].clone();
            if !picks.is_empty() || !cards.is_empty() || padded && secret == 1 {
                events.push((ChanceEvent::Kept { picks, cards }, audience.clone()));
            }
            let Share { picks, cards } = self.supplied[secret].clone();
            if !picks.is_empty() || !cards.is_empty() {
                events.push((ChanceEvent::Supplied { picks, cards }, audience));
            } else if let (Fresh::Seeds(rng), picks @ [_, ..]) = (&self.fresh, &self.picked[secret][..]) {
                events.push((rng[secret].event(Stream::BOTH[secret], picks.to_vec()), (secret == 1).then(Vec::new)));
            } else if padded && secret == 1 {
                events.push((ChanceEvent::Blank {}, Some(Vec::new())));
            }
        }
        events
    }
}

/// A card by its id or, where the deck has copies, by the name that they share.
fn supplied_card(value: &Supplied, left: &[CardId]) -> Option<CardId> {
    let name = value.to_string();
    let is_copy =
        |card: &&CardId| card.rsplit_once('-').is_some_and(|(kind, n)| kind == name && n.parse::<u32>().is_ok());
    let exact = left.iter().find(|card| **card == *name);
    exact.or_else(|| left.iter().find(is_copy)).or_else(|| left.iter().find(|card| fold(card) == fold(&name))).cloned()
}

fn take_supplied<T>(values: &mut VecDeque<Supplied>, read: Option<T>, wanted: &str) -> Verdict<T> {
    let detail = match (values.pop_front(), read) {
        (_, Some(read)) => return Ok(read),
        (None, _) => format!("`supplied` is too short; next it needs {wanted}"),
        (Some(value), _) => format!("the supplied {} does not fit; it needs {wanted} there", serde_json::json!(value)),
    };
    Err(Rejection::refused(Supplied::MISFIT, detail))
}

impl Supplied {
    /// Faces and card ids as people list them: with commas, spaces or "and" between.
    pub fn list(text: &str) -> Vec<Supplied> {
        let words = text.split([',', ';', ' ']).filter(|word| !["", "and", "&", "+"].contains(word));
        words.map(|word| word.parse().map_or_else(|_| Supplied::Name(word.into()), Supplied::Face)).collect()
    }

    /// The code of every rejection of the supplied values themselves.
    pub(crate) const MISFIT: &str = Rejection::MISFIT;
}
