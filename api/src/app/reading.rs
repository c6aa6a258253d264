//! Reading a campaign as its caller may see it.

use std::ops::RangeInclusive;

use ledger_engine::campaign::{Host, Remedy, Request, StateView};
use ledger_engine::decide::Decision;
use ledger_engine::rulings::CaseFile;
use ledger_store::RenderOptions;

use super::{Access, Permission};
use crate::prelude::*;

/// Entries are read, and an export is sent, in parts of about this size.
pub const PART_BYTES: usize = 256 << 10;
/// How many entries are read from the store at a time, if they are small.
pub const STRIDE: u64 = 128;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    #[default]
    Asc,
    Desc,
}

impl Order {
    /// What is left to read of the places from 1 to `last`, after a place in this order.
    pub fn rest(self, after: Option<u64>, last: u64) -> RangeInclusive<u64> {
        match self {
            Order::Asc => after.unwrap_or(0).min(last) + 1..=last,
            Order::Desc => 1..=after.map_or(last, |after| after.saturating_sub(1).min(last)),
        }
    }

    /// Takes up to `count` places from the end that is read first.
    pub fn take(self, unread: &mut RangeInclusive<u64>, count: u64) -> RangeInclusive<u64> {
        let (first, last) = (*unread.start(), *unread.end());
        let count = count.min((last + 1).saturating_sub(first));
        let taken;
        (taken, *unread) = match self {
            Order::Asc => (first..=first + count - 1, first + count..=last),
            Order::Desc => (last + 1 - count..=last, first..=last - count),
        };
        taken
    }
}

impl Access {
    /// The state just after an entry, or now. It may replay history.
    pub fn state(&self, at: Option<u64>) -> Verdict<StateView> {
        self.campaign.view_at(at.unwrap_or(self.campaign.seq()), &self.reader, self.handle.history())
    }

    /// It replays history.
    pub fn case_file(&self, dispute: u64) -> Verdict<CaseFile> {
        self.campaign.case_file(dispute, &self.reader, self.handle.history(), games().describe, |seq| {
            self.handle.source(seq).ok().flatten()
        })
    }

    /// Appends entries as JSON, each followed by `after`, until `out` has `most` bytes. Returns how many.
    pub fn append(&self, seqs: RangeInclusive<u64>, after: u8, most: usize, out: &mut Vec<u8>) -> Verdict<u64> {
        self.handle.show(seqs, RenderOptions { campaign: &self.campaign, reader: &self.reader, after, most }, out)
    }

    /// Takes the next of the `unread` entries, `count` at most, as the reader may see them. They have no notes.
    pub fn read_on(&self, unread: &mut RangeInclusive<u64>, order: Order, count: u64) -> Verdict<Vec<Entry>> {
        let (seqs, mut entries, mut bytes) = (order.take(&mut unread.clone(), count), Vec::new(), 0);
        match order {
            Order::Asc => entries = self.handle.entries_within(seqs, PART_BYTES)?,
            Order::Desc => {
                for seq in seqs.rev() {
                    entries.push(self.handle.history().entry(seq)?);
                    bytes += entries.last().map_or(0, Entry::bytes);
                    if bytes >= PART_BYTES {
                        break;
                    }
                }
            }
        }
        order.take(unread, entries.len() as u64);
        Ok(entries.into_iter().map(|entry| self.campaign.filter(entry, &self.reader)).collect())
    }

    /// What a moderator's command would do, up to any die. It blocks.
    pub fn foresee(&self, command: Value, now: DateTime<Utc>) -> Verdict<Decision> {
        let mut host = Host { now, entropy: Digest(rand::random()), seeds: None, history: self.handle.history() };
        self.campaign.decide(&Request::new(self.authorize(Permission::Moderate)?, command), &mut host)
    }

    /// What a remedy would do if the players agreed to it, as far as this reader can tell. It blocks.
    pub fn preview_agreed(&self, remedy: &Remedy, now: DateTime<Utc>) -> Verdict<Decision> {
        self.authorize(Permission::Play)?;
        let host = Host { now, entropy: Digest(rand::random()), seeds: None, history: self.handle.history() };
        self.campaign.preview_agreed(remedy, &self.reader, &host)
    }

    /// What a proposal would do, if it is open and this reader can tell.
    pub fn preview_proposal(&self, id: u64, now: DateTime<Utc>) -> Option<Decision> {
        let host = Host { now, entropy: Digest(rand::random()), seeds: None, history: self.handle.history() };
        self.campaign.preview_proposal(id, &self.reader, &host)
    }
}
