//! One order over the entries of all campaigns: the order in which they were committed.
//!
//! An entry's position counts from 1, with no gaps. The writer adds one key for a whole group of commits, so the feed
//! costs a command next to nothing.

use std::ops::RangeInclusive;

use ledger_domain::Id;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::disk::{Disk, Write};
use crate::shelf::{from_json, to_json};
use crate::{Error, Ledger, keys};

/// Entries of one campaign that follow each other in the feed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub campaign: Id,
    pub first: u64,
    pub count: u64,
}

impl Run {
    pub fn seqs(&self) -> RangeInclusive<u64> {
        self.first..=self.first + self.count - 1
    }
}

/// The position of the last entry on disk.
pub(crate) fn last_position(disk: &Disk) -> Result<u64, Error> {
    Ok(disk.with_prefix(keys::FEED).next_back().transpose()?.map_or(0, |(key, _)| keys::last_number(&key)))
}

/// The write that puts `runs` after position `last`, and the position at which they end.
pub(crate) fn extend(last: u64, runs: &[Run]) -> (Option<Write>, u64) {
    let end = last + total(runs);
    ((end > last).then(|| Write::Append(keys::feed(end), to_json(&runs))), end)
}

fn total(runs: &[Run]) -> u64 {
    runs.iter().map(|run| run.count).sum()
}

impl Ledger {
    /// The position of the last entry that readers can see, and word of each change to it.
    pub fn feed_end(&self) -> watch::Receiver<u64> {
        self.0.writer.feed_end.subscribe()
    }

    /// The entries after position `after`, `limit` at most.
    pub fn feed(&self, after: u64, limit: u64) -> Result<Vec<Run>, Error> {
        let until = after.saturating_add(limit).min(*self.0.writer.feed_end.borrow());
        let mut found = Vec::new();
        let mut groups = self.0.disk.range(keys::feed(after.saturating_add(1))..=keys::feed(u64::MAX));
        let mut reached = after;
        while reached < until {
            let (key, bytes) = groups.next().ok_or_else(|| Error::Storage("part of the feed is missing".into()))??;
            let runs: Vec<Run> = from_json(&bytes)?;
            reached = keys::last_number(&key) - total(&runs);
            for run in runs {
                let (skipped, end) = (after.saturating_sub(reached), run.count.min(until.saturating_sub(reached)));
                reached += run.count;
                if skipped < end {
                    found.push(Run { campaign: run.campaign, first: run.first + skipped, count: end - skipped });
                }
            }
        }
        Ok(found)
    }
}
