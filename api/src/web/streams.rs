//! The live streams that are open: how many there may be, and how they end when the service stops.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::sleep;

/// How long the last bytes of a stream or an answer get to leave.
const GRACE: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Streams(Arc<Shared>);

struct Shared {
    limit: usize,
    /// How many streams each token or address has open.
    open: Mutex<HashMap<String, usize>>,
    requests_in_flight: AtomicUsize,
    stopping: watch::Sender<bool>,
}

/// One stream's place, which is free again when this is dropped.
pub struct StreamPermit {
    streams: Streams,
    holder: String,
}

/// Kept with a connection, so that a stream has its place until its last bytes have left.
#[derive(Clone, Default)]
pub struct StreamSlot(pub Rc<OnceCell<StreamPermit>>);

/// Marks a request as unanswered until it is dropped.
pub struct InFlight<'a>(&'a AtomicUsize);

impl Streams {
    pub const DEFAULT_LIMIT: usize = 512;

    pub fn new(limit: usize) -> Streams {
        let (open, requests_in_flight, stopping) = Default::default();
        Streams(Arc::new(Shared { limit, open, requests_in_flight, stopping }))
    }

    /// `None` if all places are taken, or if this holder has its quarter of them.
    pub fn admit(&self, holder: String) -> Option<StreamPermit> {
        let mut open = self.0.open.lock();
        let (all, own) = (open.values().sum::<usize>(), open.get(&holder).copied().unwrap_or(0));
        (all < self.0.limit && own < self.0.limit.div_ceil(4)).then(|| {
            open.insert(holder.clone(), own + 1);
            StreamPermit { streams: self.clone(), holder }
        })
    }

    pub fn request_in_flight(&self) -> InFlight<'_> {
        self.0.requests_in_flight.fetch_add(1, Ordering::Relaxed);
        InFlight(&self.0.requests_in_flight)
    }

    /// Waits for `signal`, then ends every stream, so that the server has none to wait for.
    pub async fn end_after(self, signal: impl Future<Output = ()>) {
        signal.await;
        let any_open = !self.0.open.lock().is_empty();
        self.0.stopping.send_replace(true);
        if any_open {
            sleep(GRACE).await;
        }
    }

    /// A stream whose reader has stopped reading cannot be ended, and the server would wait for it. This returns once
    /// the service is stopping and has answered every other request. With no such stream, it never returns.
    pub async fn only_stalled_left(&self) {
        self.stopping().await;
        loop {
            sleep(GRACE * 2).await;
            if !self.0.open.lock().is_empty() && self.0.requests_in_flight.load(Ordering::Relaxed) == 0 {
                tracing::info!("streams whose readers had stalled were cut off");
                return sleep(GRACE).await;
            }
        }
    }

    /// Returns when every stream must end.
    pub async fn stopping(&self) {
        _ = self.0.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }
}

impl Drop for StreamPermit {
    fn drop(&mut self) {
        let mut open = self.streams.0.open.lock();
        if let Some(count @ 2..) = open.remove(&self.holder) {
            open.insert(std::mem::take(&mut self.holder), count - 1);
        }
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}
