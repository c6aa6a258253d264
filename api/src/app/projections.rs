//! What has been worked out from a campaign's whole history, kept so that the next request reads only the new entries.
//! Each is one reader's, and the least used are dropped.

use std::collections::BTreeMap;
use std::hash::Hash;

use ledger_present::stats::{Stats, StatsProjection};
use parking_lot::Mutex;
use quick_cache::Weighter;
use quick_cache::unsync::Cache;

use super::{Access, Order, STRIDE};
use crate::prelude::*;

const STATS_BYTES: u64 = 24 << 20;
const MATCHES_BYTES: u64 = 4 << 20;
/// What the smallest takes, with its key.
const LEAST_BYTES: usize = 4 << 10;
const BLOCK_BYTES: usize = 64;

pub struct Projections {
    stats: Kept<(u64, Reader), StatsProjection>,
    /// By the campaign, the reader, whether its secrets are open, and the filter.
    matches: Kept<(u64, Reader, bool, Digest), Matches>,
}

/// A value is taken out while it is brought up to date, so no request waits for another.
struct Kept<K, V>(Mutex<Cache<K, (V, usize), ByBytes>>);

#[derive(Clone)]
struct ByBytes;

impl<K, V> Weighter<K, (V, usize)> for ByBytes {
    fn weight(&self, _: &K, (_, bytes): &(V, usize)) -> u64 {
        (LEAST_BYTES + bytes) as u64
    }
}

impl<K: Eq + Hash, V> Kept<K, V> {
    fn within(bytes: u64) -> Self {
        Kept(Mutex::new(Cache::with_weighter(bytes, ByBytes)))
    }

    fn take(&self, key: &K) -> Option<V> {
        self.0.lock().remove(key).map(|(_, (value, _))| value)
    }

    fn put(&self, key: K, bytes: usize, value: V) {
        self.0.lock().insert(key, (value, bytes));
    }
}

/// For each block of [`STRIDE`] entries that has been read: the last that was, and a bit for each that is wanted.
#[derive(Default)]
struct Matches(BTreeMap<u64, (u64, u128)>);

impl Matches {
    fn has(&mut self, seq: u64, access: &Access, wants: &impl Fn(&Entry) -> bool) -> Verdict<bool> {
        let (block, bit) = ((seq - 1) / STRIDE, |seq: u64| 1 << ((seq - 1) % STRIDE));
        let (read, wanted) = self.0.entry(block).or_insert((block * STRIDE, 0));
        while *read < seq {
            let mut unread = *read + 1..=access.campaign.seq().min((block + 1) * STRIDE);
            for entry in access.read_on(&mut unread, Order::Asc, STRIDE)? {
                (*read, *wanted) = (entry.seq, *wanted | if wants(&entry) { bit(entry.seq) } else { 0 });
            }
        }
        Ok(*wanted & bit(seq) != 0)
    }
}

impl Default for Projections {
    fn default() -> Projections {
        Projections { stats: Kept::within(STATS_BYTES), matches: Kept::within(MATCHES_BYTES) }
    }
}

/// Each of these may read the whole history, and blocks.
impl Projections {
    pub fn stats(&self, Access { campaign, reader, handle, .. }: &Access) -> Verdict<Stats> {
        let key = (handle.number(), reader.clone());
        let projection = StatsProjection::updated(self.stats.take(&key), campaign, reader, handle.history())?;
        let stats = projection.stats(campaign);
        self.stats.put(key, projection.bytes(), projection);
        Ok(stats)
    }

    /// Lends `search` a test of whether an entry is wanted. `wants` is given the entry as the reader sees it, must judge by
    /// nothing that can change, and is told from any other by `filter`.
    pub fn search<T>(
        &self,
        access: &Access,
        filter: Digest,
        wants: impl Fn(&Entry) -> bool,
        search: impl FnOnce(&mut dyn FnMut(u64) -> Verdict<bool>) -> T,
    ) -> T {
        let is_opened = access.campaign.is_opened(access.campaign.seq());
        let key = (access.handle.number(), access.reader.clone(), is_opened, filter);
        let mut matches = self.matches.take(&key).unwrap_or_default();
        let found = search(&mut |seq| matches.has(seq, access, &wants));
        self.matches.put(key, BLOCK_BYTES * matches.0.len(), matches);
        found
    }
}
