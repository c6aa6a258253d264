//! The one thread that writes. All that is waiting goes into one batch, and shares one sync.

mod maintenance;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, RwLock};
use tokio::sync::{oneshot, watch};

use crate::Error;
use crate::kv::{Disk, Write};
use crate::log::{FeedRecord, feed};
pub(crate) use maintenance::Maintenance;

const MAX_GROUP_BYTES: usize = 8 << 20;
const MAINTAIN_EVERY: Duration = Duration::from_secs(1);

struct Job {
    writes: Vec<Write>,
    /// The entries that these writes bring into the feed.
    entries: Option<FeedRecord>,
    /// Runs on the writer's thread once the writes are durable, so it runs even if the caller has gone away. If they
    /// fail, it is dropped.
    publish: Box<dyn FnOnce() + Send>,
    done: oneshot::Sender<Result<(), Error>>,
}

pub(crate) struct Writer {
    jobs: Mutex<Option<Sender<Job>>>,
    thread: Mutex<Option<JoinHandle<()>>>,
    state: Arc<WriterState>,
}

/// What the writer's thread works with.
struct WriterState {
    disk: Arc<Disk>,
    waiting: Mutex<Receiver<Job>>,
    /// Held for writing from a batch until it has been synced and published.
    gate: RwLock<()>,
    /// The feed's last published position.
    feed_end: watch::Sender<u64>,
}

impl Writer {
    /// A writer that writes only when it is [stepped](Self::step), until it is [started](Self::start).
    pub fn new(disk: Arc<Disk>) -> Result<Writer, Error> {
        let ((jobs, waiting), feed_end) = (channel(), watch::Sender::new(feed::last_position(&disk)?));
        let state = Arc::new(WriterState { disk, waiting: Mutex::new(waiting), gate: RwLock::default(), feed_end });
        Ok(Writer { jobs: Mutex::new(Some(jobs)), thread: Mutex::default(), state })
    }

    pub fn start(&self, maintenance: Maintenance) -> Result<(), Error> {
        let state = self.state.clone();
        // With no writer the service would hang, and look healthy. Stopped, it can be started again.
        let run =
            move || catch_unwind(AssertUnwindSafe(|| state.run(maintenance))).unwrap_or_else(|_| std::process::abort());
        *self.thread.lock() = Some(std::thread::Builder::new().name("writer".into()).spawn(run)?);
        Ok(())
    }

    /// Does what the thread would do next, for a writer that has none. Says whether anything was waiting.
    pub fn step(&self) -> bool {
        _ = self.state.disk.mend();
        let waiting = self.state.waiting.lock();
        waiting.try_recv().map(|first| self.state.write_group(first, &waiting)).is_ok()
    }

    pub fn feed_end(&self) -> &watch::Sender<u64> {
        &self.state.feed_end
    }

    /// Queues the writes at once. Dropping the result does not cancel them.
    pub fn queue(
        &self,
        writes: Vec<Write>,
        entries: Option<FeedRecord>,
        publish: impl FnOnce() + Send + 'static,
    ) -> PendingWrite {
        let (done, result) = oneshot::channel();
        let job = Job { writes, entries, publish: Box::new(publish), done };
        if let Some(jobs) = &*self.jobs.lock() {
            _ = jobs.send(job);
        }
        PendingWrite(result)
    }

    /// Writes, for a thread that may block.
    pub fn write(&self, writes: Vec<Write>) -> Result<(), Error> {
        self.wait_for(self.queue(writes, None, || {}))
    }

    /// Blocks until queued writes are on disk.
    pub fn wait_for(&self, PendingWrite(mut result): PendingWrite) -> Result<(), Error> {
        if self.thread.lock().is_some() {
            return result.blocking_recv().unwrap_or_else(|_| Err(Error::stopping()));
        }
        while result.is_empty() && self.step() {}
        result.try_recv().unwrap_or_else(|_| Err(Error::stopping()))
    }

    /// Reads with no write in flight, so that what is read is durable and published.
    pub fn settled<T>(&self, read: impl FnOnce(&Disk) -> Result<T, Error>) -> Result<T, Error> {
        let _gate = self.state.gate.read();
        read(&self.state.disk)
    }

    /// Takes no more. Its thread first finishes what is queued; with no thread, that is lost as in a crash.
    pub fn stop(&self) {
        self.jobs.lock().take();
        let thread = self.thread.lock().take();
        match thread {
            // A job may hold the last reference to the ledger, and a thread cannot wait for itself.
            Some(thread) if thread.thread().id() != std::thread::current().id() => _ = thread.join(),
            Some(_) => {}
            None => drop(self.state.waiting.try_lock().map(|waiting| waiting.try_iter().collect::<Vec<Job>>())),
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.stop();
    }
}

impl WriterState {
    fn run(&self, mut maintenance: Maintenance) {
        let (waiting, mut due) = (self.waiting.lock(), Instant::now() + MAINTAIN_EVERY);
        loop {
            match waiting.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Ok(first) => self.write_group(first, &waiting),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if Instant::now() >= due {
                maintenance.step();
                due = Instant::now() + MAINTAIN_EVERY;
            }
        }
        maintenance.stop();
    }

    fn write_group(&self, first: Job, waiting: &Receiver<Job>) {
        let (mut group, mut bytes, mut next) = (Vec::new(), 0, Some(first));
        while let Some(job) = next {
            bytes += job.writes.iter().map(Write::len).sum::<usize>();
            match self.disk.probe(&job.writes) {
                Ok(()) => group.push(job),
                Err(error) => {
                    drop(job.publish);
                    _ = job.done.send(Err(error));
                }
            }
            next = (bytes < MAX_GROUP_BYTES).then(|| waiting.try_recv().ok()).flatten();
        }
        let records: Vec<FeedRecord> = group.iter().filter_map(|job| job.entries).collect();
        let (listed, end) = feed::extend(*self.feed_end.borrow(), &records);
        let gate = self.gate.write();
        let result = self.disk.readiness(bytes).and_then(|()| {
            self.disk.commit(group.iter_mut().flat_map(|job| std::mem::take(&mut job.writes)).chain(listed))
        });
        let (publishers, callers): (Vec<_>, Vec<_>) = group.into_iter().map(|job| (job.publish, job.done)).unzip();
        if result.is_ok() {
            // The feed names only what is published, and holds an entry by the time that its sender is answered.
            publishers.into_iter().for_each(|publish| publish());
            self.feed_end.send_replace(end);
        } else {
            drop(publishers);
        }
        drop(gate);
        callers.into_iter().for_each(|done| _ = done.send(result.clone()));
    }
}

pub(crate) struct PendingWrite(oneshot::Receiver<Result<(), Error>>);

impl PendingWrite {
    pub async fn durable(self) -> Result<(), Error> {
        self.0.await.unwrap_or_else(|_| Err(Error::stopping()))
    }
}
