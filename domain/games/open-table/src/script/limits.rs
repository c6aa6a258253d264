//! How much a script may do in one entry. A large table gets more, since a rule may visit all that is on it.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use ledger_engine::table::{DecisionContext, ScriptUse};

use super::heap;

/// Each is a base, and what is added for each piece and each place.
const OPERATIONS: (u64, u64) = (500_000, 300);
const MICROSECONDS: (u64, u64) = (70_000, 100);
const HEAP_BYTES: (u64, u64) = (12 << 20, 1536);
const ACTS: (u64, u64) = (2000, 3);
const ACT_BYTES: (u64, u64) = (256 << 10, 100);
/// Unoptimised code is about so many times slower.
const SLOWDOWN: u64 = if cfg!(debug_assertions) { 25 } else { 1 };

/// Counting operations stops the same script at the same point on any machine. Time and memory are for what is done
/// within single operations, such as copying a long list again and again.
pub struct Meter {
    pub used: ScriptUse,
    things: u64,
    clocks: (Instant, ThreadTime),
    heap: isize,
}

impl Meter {
    pub fn start(context: &DecisionContext) -> Meter {
        let things = (context.table().pieces.len() + context.setting().map.areas().len()) as u64;
        Meter { used: context.script.clone(), things, clocks: (Instant::now(), ThreadTime::now()), heap: heap::held() }
    }

    fn limit(&self, (base, each): (u64, u64)) -> u64 {
        base + each * self.things
    }

    pub fn operation(&mut self) -> Result<(), &'static str> {
        self.used.operations += 1;
        let left = || Duration::from_micros(SLOWDOWN * self.limit(MICROSECONDS)).saturating_sub(self.used.time);
        // The wall clock is cheap to read, and only the thread's own tells whether the machine was just busy.
        let is_late = || self.clocks.0.elapsed() > left() && self.clocks.1.elapsed() > left();
        if heap::held().wrapping_sub(self.heap) > self.limit(HEAP_BYTES) as isize {
            Err("it takes too much memory; look for a list or a text that grows without end")
        } else if self.used.operations > self.limit(OPERATIONS) || self.used.operations.is_multiple_of(4) && is_late() {
            Err("it takes too long; look for a loop that never ends")
        } else {
            Ok(())
        }
    }

    /// Counts what goes on record.
    pub fn acts(&mut self, acts: usize, bytes: usize) -> Result<(), &'static str> {
        (self.used.acts, self.used.bytes) = (self.used.acts + acts, self.used.bytes + bytes);
        if self.used.acts as u64 > self.limit(ACTS) || self.used.bytes as u64 > self.limit(ACT_BYTES) {
            return Err("it does too much for one entry; look for a loop that never ends");
        }
        Ok(())
    }

    pub fn stop(self, context: &mut DecisionContext) {
        let (ScriptUse { operations, time, acts, bytes, .. }, total) = (self.used, &mut context.script);
        (total.operations, total.time) = (operations, time + self.clocks.1.elapsed());
        (total.acts, total.bytes, total.has_run) = (acts, bytes, true);
    }
}
