//! Runs cases side by side, ahead of the thread that reports them in order.

use judge_problem::{Case, Limit};
use judge_runner::{Judged, Program, Rules, available_memory_mb};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, RwLock, RwLockWriteGuard};
use std::thread;

/// A run that takes more than this share of its limit may owe that to its neighbours.
const NEAR_THE_LIMIT: f64 = 0.7;
/// How much output may wait to be reported before no further case is started.
const MOST_WAITING_BYTES: usize = 64 << 20;
/// What a run is expected to take if its problem has no memory limit.
const USUAL_MEMORY_MB: u64 = 1024;

pub(super) struct Task<'a> {
    pub(super) program: &'a Program,
    pub(super) rules: &'a Rules,
    pub(super) case: &'a Case,
}

type Attempt = Result<Judged, judge_runner::Error>;

#[derive(Default)]
pub(super) struct Pool<'a> {
    tasks: &'a [Task<'a>],
    queue: Mutex<Queue>,
    has_changed: Condvar,
    /// Each run holds this to read, so that holding it to write keeps all others from running.
    machine: RwLock<()>,
}

#[derive(Default)]
struct Queue {
    /// The first task that has not been started.
    next: usize,
    done: BTreeMap<usize, Attempt>,
    waiting_bytes: usize,
}

/// How many of `tasks` the cores and the memory have room for at once.
pub(super) fn room_for(tasks: &[Task]) -> usize {
    let largest =
        tasks.iter().map(|task| task.rules.limits.memory_mb.unwrap_or(USUAL_MEMORY_MB)).max();
    let by_memory =
        available_memory_mb().zip(largest).map_or(u64::MAX, |(free, each)| free / each.max(1));
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    cores.min(by_memory.try_into().unwrap_or(usize::MAX))
}

impl<'a> Pool<'a> {
    /// Calls `report` while `jobs` threads run the `tasks`. With one job, nothing runs ahead.
    pub(super) fn run<T>(tasks: &'a [Task<'a>], jobs: usize, report: impl FnOnce(&Self) -> T) -> T {
        let pool = Self { tasks: if jobs > 1 { tasks } else { &[] }, ..Self::default() };
        thread::scope(|scope| {
            for _ in 0..jobs.min(pool.tasks.len()) {
                scope.spawn(|| pool.work());
            }
            let _stop = StopOnDrop(&pool);
            report(&pool)
        })
    }

    /// Waits for the run of the task at `index`, and drops those before it. Gives `None` if the
    /// case must be run alone, as when it came near its time limit.
    pub(super) fn take(&self, index: usize) -> Option<Attempt> {
        self.tasks.get(index)?;
        let mut queue = self.queue();
        queue.next = queue.next.max(index);
        let attempt = loop {
            while let Some(entry) = queue.done.first_entry().filter(|entry| *entry.key() < index) {
                queue.waiting_bytes -= size(&entry.remove());
            }
            self.has_changed.notify_all();
            match queue.done.remove(&index) {
                Some(attempt) => break attempt,
                None => {
                    queue = self.has_changed.wait(queue).unwrap_or_else(PoisonError::into_inner)
                }
            }
        };
        queue.waiting_bytes -= size(&attempt);
        let is_in_doubt = |judged: &Judged| {
            judged.run.exceeded == Some(Limit::Time)
                || judged.run.time > judged.limits.time.mul_f64(NEAR_THE_LIMIT)
        };
        (!attempt.as_ref().is_ok_and(is_in_doubt)).then_some(attempt)
    }

    /// Waits until no case runs, and keeps it so for as long as the result lives.
    pub(super) fn pause(&self) -> RwLockWriteGuard<'_, ()> {
        self.machine.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        loop {
            let is_full = |queue: &mut Queue| {
                queue.waiting_bytes > MOST_WAITING_BYTES && queue.next < self.tasks.len()
            };
            let mut queue = self
                .has_changed
                .wait_while(self.queue(), is_full)
                .unwrap_or_else(PoisonError::into_inner);
            let index = queue.next;
            let Some(Task { program, rules, case }) = self.tasks.get(index) else { return };
            queue.next += 1;
            drop(queue);

            let running = self.machine.read();
            let attempt = rules.judge(program, case);
            drop(running);
            let mut queue = self.queue();
            queue.waiting_bytes += size(&attempt);
            queue.done.insert(index, attempt);
            drop(queue);
            self.has_changed.notify_all();
        }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Lets no further task start once it is dropped.
struct StopOnDrop<'a>(&'a Pool<'a>);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.queue().next = self.0.tasks.len();
        self.0.has_changed.notify_all();
    }
}

fn size(attempt: &Attempt) -> usize {
    attempt.as_ref().map_or(0, |judged| judged.run.stdout.len() + judged.run.stderr.len())
}
