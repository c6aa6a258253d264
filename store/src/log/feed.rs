//! One order over the entries of all campaigns: the order in which they were committed.
//!
//! An entry's position counts from 1. Only an erased campaign leaves gaps. The writer adds one key for a whole group of
//! commits, so the feed costs a command next to nothing.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::kv::{Disk, Key, Write, from_json, keys, to_json};

/// A run as it is stored: a campaign's number, the first `seq`, and how many entries there are.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct FeedRecord(pub u64, pub u64, pub u64);

/// The position of the last entry on disk.
pub(crate) fn last_position(disk: &Disk) -> Result<u64, Error> {
    Ok(disk.with_prefix(keys::FEED).backwards().keys().next().transpose()?.map_or(0, |key| keys::last_number(&key)))
}

/// The key of the entry that was committed last.
pub(crate) fn last_entry(disk: &Disk) -> Result<Option<Key>, Error> {
    let Some((_, bytes)) = disk.with_prefix(keys::FEED).backwards().next().transpose()? else { return Ok(None) };
    let last = from_json::<Vec<FeedRecord>>(&bytes)?.pop();
    Ok(last.map(|FeedRecord(number, first, count)| keys::entry(number, first + count - 1)))
}

/// The write that puts `listings` after position `last`, and the position at which they end.
pub(crate) fn extend(last: u64, records: &[FeedRecord]) -> (Option<Write>, u64) {
    let end = last + total(records);
    ((end > last).then(|| Write::Append(keys::feed(end), to_json(&records))), end)
}

pub(crate) fn total(records: &[FeedRecord]) -> u64 {
    records.iter().map(|FeedRecord(_, _, count)| count).sum()
}
