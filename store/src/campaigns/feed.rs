//! Reading the feed: the entries of all campaigns, in the order in which they were committed.

use std::ops::RangeInclusive;

use ledger_engine::Id;
use tokio::sync::watch;

use crate::kv::{from_json, keys};
use crate::log::{FeedRecord, total};
use crate::{Error, Ledger};

/// Entries of one campaign that follow each other in the feed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FeedRange {
    pub campaign: Id,
    pub seqs: RangeInclusive<u64>,
    /// The position of the first of them.
    pub position: u64,
}

impl Ledger {
    /// The position of the last entry that readers can see, and word of each change to it.
    pub fn feed_end(&self) -> watch::Receiver<u64> {
        self.0.writer.feed_end().subscribe()
    }

    /// The entries at these positions, but for those of erased campaigns.
    pub fn feed(&self, positions: RangeInclusive<u64>) -> Result<Vec<FeedRange>, Error> {
        let (end, mut found) = (*self.0.writer.feed_end().borrow(), Vec::new());
        let (mut reached, last) = (positions.start().saturating_sub(1), end.min(*positions.end()));
        let mut groups = self.0.disk.range(keys::feed(reached + 1)..=keys::feed(end));
        while reached < last {
            let missing = || Error::Storage("part of the feed is missing".into());
            let (key, bytes) = groups.next().ok_or_else(missing)??;
            let records: Vec<FeedRecord> = from_json(&bytes)?;
            let start = keys::last_number(&key).checked_sub(total(&records));
            let mut start = start.filter(|start| *start <= reached).ok_or_else(missing)?;
            for FeedRecord(number, first, count) in records {
                let taken = last.min(start + count).saturating_sub(reached);
                if taken > 0 {
                    let (first, campaign) = (first + reached - start, self.0.registry.read().ids.get(&number).cloned());
                    let run = |campaign| FeedRange { campaign, seqs: first..=first + taken - 1, position: reached + 1 };
                    found.extend(campaign.map(run));
                    reached += taken;
                }
                start += count;
            }
        }
        Ok(found)
    }
}
