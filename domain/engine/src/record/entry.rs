//! One link of a campaign's chain: a command and the events that it caused.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::{Digest, Item, Kind};
use crate::{Actor, Id, SeatId, Verdict};

/// One command and its events, chained to the entry before.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub campaign: Id,
    /// Counts from 1, with no gaps.
    pub seq: u64,
    #[schema(format = DateTime)]
    pub at: String,
    /// A seat, or `moderator`, `admin` or `ledger`.
    pub actor: Actor,
    /// The seat that a moderator or a deputy acted for. With the actor `ledger`, the order is that seat's bot's.
    #[serde(rename = "as", default, skip_serializing_if = "Option::is_none")]
    pub for_seat: Option<SeatId>,
    /// The entry that this one stands in for, when a ruling has played it again.
    pub replays: Option<u64>,
    #[schema(value_type = Value)]
    pub command: Item,
    #[schema(value_type = Vec<Value>)]
    pub events: Vec<Item>,
    pub prev: Digest,
    pub hash: Digest,
    pub notes: Option<Notes>,
}

/// What is known about an entry when it is read. Notes are not part of the record, and the chain does not cover them.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Notes {
    /// The outcome in one line, and whose move is next.
    #[serde(default)]
    #[schema(examples("Bo took B2. It is Ann’s move."))]
    pub headline: String,
    /// What happened, in plain sentences, from what this reader may see.
    #[serde(default)]
    #[schema(examples("Ann rolled 2d6+1 for siege: 3, 4, total 8."))]
    pub text: String,
    /// The turn in which it was played, or 0 before the first. An entry that begins a turn belongs to the one before.
    #[serde(default)]
    pub turn: u32,
    /// The phase in which it was played, or `null` before the first.
    #[serialize_always]
    pub phase: Option<Id>,
    /// When its command was first played: `at` or, for a stand-in, its original's.
    #[serde(default)]
    #[schema(format = DateTime)]
    pub played_at: String,
    /// The ruling that voided this entry.
    pub voided_by: Option<u64>,
    /// The entry in effect that stands in for this void one.
    pub stand_in: Option<u64>,
}

/// Who sent a command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sender {
    pub actor: Actor,
    pub for_seat: Option<SeatId>,
}

impl Sender {
    pub fn new(actor: impl Into<Actor>) -> Sender {
        Sender { actor: actor.into(), for_seat: None }
    }

    /// The ledger, as the bot that plays a seat. It has that seat's powers, and no more.
    pub fn bot(seat: &SeatId) -> Sender {
        Sender { actor: Actor::Ledger, for_seat: Some(seat.clone()) }
    }

    pub fn is_bot(&self) -> bool {
        self.actor == Actor::Ledger && self.for_seat.is_some()
    }

    /// Whether the sender has a moderator's powers.
    pub fn moderates(&self) -> bool {
        self.actor.moderates() && !self.is_bot()
    }

    /// The seat whose command this is.
    pub fn seat(&self) -> Option<&SeatId> {
        self.for_seat.as_ref().or(self.actor.seat())
    }

    /// In whose name it is sent: the seat's, if there is one.
    pub fn author(&self) -> Actor {
        self.seat().map_or_else(|| self.actor.clone(), Actor::from)
    }
}

impl Entry {
    /// Reads a line of an export, which may carry notes and may have been rewritten by another tool.
    pub fn from_export(line: &str) -> Result<Entry, String> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Line<'a> {
            campaign: Id,
            seq: u64,
            at: String,
            actor: Actor,
            #[serde(rename = "as")]
            for_seat: Option<SeatId>,
            replays: Option<u64>,
            #[serde(borrow)]
            command: &'a RawValue,
            events: Vec<&'a RawValue>,
            prev: Digest,
            hash: Digest,
            #[serde(rename = "notes")]
            _notes: Option<IgnoredAny>,
        }
        let Line { campaign, seq, at, actor, for_seat, replays, command, events, prev, hash, .. } =
            serde_json::from_str(line).map_err(|error| error.to_string())?;
        let command = Item::from_foreign(command)?;
        let events = events.into_iter().map(Item::from_foreign).collect::<Result<_, _>>()?;
        Ok(Entry { campaign, seq, at, actor, for_seat, replays, command, events, prev, hash, notes: None })
    }

    pub fn sender(&self) -> Sender {
        Sender { actor: self.actor.clone(), for_seat: self.for_seat.clone() }
    }

    pub fn has_event(&self, kind: impl Kind) -> bool {
        self.has_any(&[kind])
    }

    pub fn has_any(&self, kinds: &[impl Kind]) -> bool {
        self.events.iter().any(|event| event.is_any(kinds))
    }

    /// The events of these kinds, in order.
    pub fn events_of<K: Kind>(&self, kinds: &[K]) -> Verdict<Vec<K::Body>> {
        self.events.iter().filter(|event| event.is_any(kinds)).map(Item::parse).collect()
    }

    /// The command, then the events.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        std::iter::once(&self.command).chain(&self.events)
    }

    /// The size of its command and events.
    pub fn bytes(&self) -> usize {
        self.items().map(|item| item.text().len()).sum()
    }

    pub fn items_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        std::iter::once(&mut self.command).chain(&mut self.events)
    }

    /// What `hash` must be.
    pub fn computed_hash(&self) -> Digest {
        // The fields are in canonical order.
        #[derive(Serialize)]
        struct Covered<'a> {
            actor: &'a str,
            #[serde(rename = "as", skip_serializing_if = "Option::is_none")]
            for_seat: Option<&'a str>,
            at: &'a str,
            campaign: &'a str,
            command: Digest,
            events: Vec<Digest>,
            prev: Digest,
            #[serde(skip_serializing_if = "Option::is_none")]
            replays: Option<u64>,
            seq: u64,
        }
        let covered = Covered {
            actor: &self.actor,
            for_seat: self.for_seat.as_deref(),
            at: &self.at,
            campaign: &self.campaign,
            command: self.command.digest(),
            events: self.events.iter().map(Item::digest).collect(),
            prev: self.prev,
            replays: self.replays,
            seq: self.seq,
        };
        Digest::of(serde_json::to_vec(&covered).expect("these fields are plain JSON"))
    }
}
