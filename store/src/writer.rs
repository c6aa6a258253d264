//! The one thread that writes. All that is waiting goes into one batch, and shares one sync.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::thread::JoinHandle;

use tokio::sync::{oneshot, watch};

use crate::Error;
use crate::disk::{Disk, Write};
use crate::feed::{self, Run};

/// sled cannot open on a full disk, so writes are refused while there is still this much room.
const FREE_FLOOR_BYTES: u64 = 64 << 20;
const MAX_GROUP_BYTES: usize = 8 << 20;

struct Job {
    writes: Vec<Write>,
    /// The entries that these writes bring into the feed.
    entries: Option<Run>,
    /// Runs on the writer's thread once the writes are durable, so it runs even if the caller has gone away. If they
    /// fail, it is dropped.
    publish: Box<dyn FnOnce() + Send>,
    done: oneshot::Sender<Result<(), Error>>,
}

/// Held for writing from a batch until its sync. It keeps the first storage error, after which nothing is written.
type Gate = RwLock<Option<Error>>;

pub(crate) struct Writer {
    running: Mutex<Option<(Sender<Job>, JoinHandle<()>)>>,
    disk: Arc<Disk>,
    gate: Arc<Gate>,
    /// The feed's last published position.
    pub feed_end: watch::Sender<u64>,
}

impl Writer {
    pub fn start(disk: Arc<Disk>) -> Result<Writer, Error> {
        let ((jobs, waiting), gate) = (channel(), Arc::new(Gate::default()));
        let feed_end = watch::Sender::new(feed::last_position(&disk)?);
        let (its_disk, its_gate, its_end) = (disk.clone(), gate.clone(), feed_end.clone());
        let thread = std::thread::Builder::new()
            .name("writer".into())
            .spawn(move || run(&its_disk, &its_gate, &its_end, &waiting))?;
        Ok(Writer { running: Mutex::new(Some((jobs, thread))), disk, gate, feed_end })
    }

    /// Queues the writes at once. Dropping the result does not cancel them.
    pub fn queue(&self, writes: Vec<Write>, publish: impl FnOnce() + Send + 'static) -> Queued {
        self.queue_entries(writes, None, publish)
    }

    /// As [`queue`](Self::queue), for writes that hold entries.
    pub fn queue_entries(
        &self,
        writes: Vec<Write>,
        entries: Option<Run>,
        publish: impl FnOnce() + Send + 'static,
    ) -> Queued {
        let (done, result) = oneshot::channel();
        if let Some((jobs, _)) = &*self.running.lock().unwrap_or_else(PoisonError::into_inner) {
            _ = jobs.send(Job { writes, entries, publish: Box::new(publish), done });
        }
        Queued(result)
    }

    /// Reads with no write in flight, so that what is read is durable.
    pub fn settled<T>(&self, read: impl FnOnce(&Disk) -> Result<T, Error>) -> Result<T, Error> {
        let failure = self.gate.read().unwrap_or_else(PoisonError::into_inner);
        failure.clone().map_or_else(|| read(&self.disk), Err)
    }

    /// Whether a write would be taken now.
    pub fn health(&self) -> Result<(), Error> {
        self.settled(|disk| check_room(disk, 0))
    }

    /// Finishes what is queued, and takes no more.
    pub fn stop(&self) {
        let running = self.running.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some((jobs, thread)) = running {
            drop(jobs);
            // A job may hold the last reference to the ledger, and a thread cannot wait for itself.
            if thread.thread().id() != std::thread::current().id() {
                _ = thread.join();
            }
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.stop();
    }
}

pub(crate) struct Queued(oneshot::Receiver<Result<(), Error>>);

impl Queued {
    pub async fn durable(self) -> Result<(), Error> {
        self.0.await.unwrap_or_else(|_| Err(stopped()))
    }

    /// For a thread that may block.
    pub fn wait(self) -> Result<(), Error> {
        self.0.blocking_recv().unwrap_or_else(|_| Err(stopped()))
    }
}

fn stopped() -> Error {
    Error::Storage("the service is stopping".into())
}

fn run(disk: &Disk, gate: &Gate, feed_end: &watch::Sender<u64>, waiting: &Receiver<Job>) {
    while let Ok(first) = waiting.recv() {
        let (mut group, mut bytes, mut next) = (Vec::new(), 0, Some(first));
        while let Some(job) = next {
            bytes += job.writes.iter().map(Write::len).sum::<usize>();
            group.push(job);
            next = (bytes < MAX_GROUP_BYTES).then(|| waiting.try_recv().ok()).flatten();
        }
        let runs: Vec<Run> = group.iter_mut().filter_map(|job| job.entries.take()).collect();
        let (listing, end) = feed::extend(*feed_end.borrow(), &runs);
        let result = check_room(disk, bytes).and_then(|()| {
            let mut failure = gate.write().unwrap_or_else(PoisonError::into_inner);
            if failure.is_none() {
                let writes = group.iter_mut().flat_map(|job| std::mem::take(&mut job.writes));
                *failure = disk.commit(writes.chain(listing)).err();
                failure
                    .iter()
                    .for_each(|error| tracing::error!(%error, "a write failed; no more are taken until a restart"));
            }
            failure.clone().map_or(Ok(()), Err)
        });
        let (publishers, callers): (Vec<_>, Vec<_>) = group.into_iter().map(|job| (job.publish, job.done)).unzip();
        if result.is_ok() {
            // The feed names only what is published, and holds an entry by the time that its sender is answered.
            publishers.into_iter().for_each(|publish| publish());
            feed_end.send_replace(end);
        } else {
            drop(publishers);
        }
        callers.into_iter().for_each(|done| _ = done.send(result.clone()));
    }
}

fn check_room(disk: &Disk, bytes: usize) -> Result<(), Error> {
    if disk.free_bytes()? < FREE_FLOOR_BYTES + 2 * bytes as u64 {
        return Err(Error::Storage("the disk is nearly full; writing resumes when there is room".into()));
    }
    Ok(())
}
