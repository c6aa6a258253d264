//! A long run of entries, read and parsed on other threads while the caller replays them.

use std::ops::RangeInclusive;
use std::sync::mpsc::{SyncSender, sync_channel};

use ledger_engine::record::Entry;
use ledger_engine::{Rejection, Verdict};

use super::Log;
use crate::kv::LONG_SCAN_KEYS;

/// A shorter run is not worth the threads.
pub const LONG_RUN: usize = 2048;
/// Several reads in flight keep a disk busy. More than this gained nothing.
const READERS: usize = 6;
/// The readers take turns at so many entries, and hand them over in parts of about so many bytes.
const STRIPE: u64 = LONG_SCAN_KEYS as u64;
const PART_BYTES: usize = 256 << 10;

/// Visits the entries in order, up to the first error.
pub fn each(log: &Log, seqs: RangeInclusive<u64>, visit: &mut dyn FnMut(Entry) -> Verdict) -> Verdict {
    let last = *seqs.end();
    let stripes = seqs.step_by(STRIPE as usize).map(|first| first..=last.min(first + STRIPE - 1));
    std::thread::scope(|scope| {
        let readers: [_; READERS] = std::array::from_fn(|turn| {
            let ((parts, reader), mut own) = (sync_channel(1), stripes.clone().skip(turn).step_by(READERS));
            scope.spawn(move || own.try_for_each(|stripe| read(log, stripe, &parts)));
            reader
        });
        for (mut stripe, reader) in stripes.zip(readers.iter().cycle()) {
            while !stripe.is_empty() {
                let part = reader.recv().map_err(|_| Rejection::unreadable("a reader of entries has stopped"))??;
                stripe.nth(part.len() - 1);
                part.into_iter().try_for_each(&mut *visit)?;
            }
        }
        Ok(())
    })
}

/// `None` after an error, or once nobody is listening.
fn read(log: &Log, mut stripe: RangeInclusive<u64>, parts: &SyncSender<Verdict<Vec<Entry>>>) -> Option<()> {
    while !stripe.is_empty() {
        let part = log.entries_within(stripe.clone(), PART_BYTES);
        let count = part.as_ref().map(Vec::len).ok();
        parts.send(part).ok()?;
        stripe.nth(count? - 1);
    }
    Some(())
}
