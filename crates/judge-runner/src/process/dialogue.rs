//! Joins a solution to its interactor. What they say passes through here, so that it can be shown.

use crate::process::os::{self, Subreaper};
use crate::process::program::Program;
use crate::process::run::{Control, Run, Streams};
use anyhow::{Context, Result};
use judge_problem::{Limit, Limits};
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{mem, thread};

const KEPT_MESSAGES: usize = 2000;
const CLOCK_TICK: Duration = Duration::from_millis(10);
/// How long to wait for the last messages, should a stray process keep a pipe open.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);
/// A program that has closed its output is usually exiting. Its status should be known before the
/// other side sees the end of its input, so that the cause fails before the effect.
const EXIT_GRACE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    Solution,
    Interactor,
}

/// What one side wrote at once.
pub type Message = (Speaker, Vec<u8>);

#[derive(Debug)]
pub(crate) struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    /// Who failed first, and so may have made the other fail.
    pub first_to_fail: Option<Speaker>,
    pub last_messages: Vec<Message>,
}

struct Shared {
    log: Mutex<Log>,
    first_to_fail: OnceLock<Speaker>,
    solution: Control,
    interactor: Control,
}

#[derive(Default)]
struct Log {
    solution_output: Vec<u8>,
    last_messages: VecDeque<Message>,
    /// Whether anything was said since the clock last looked.
    has_news: bool,
}

/// Runs both sides, each within its limits.
///
/// The interactor's own time is not the solution's. So the solution's time is its processor time
/// or, if that is more, the time for which it has kept the interactor waiting in silence.
pub(crate) fn converse(
    (solution, limits): (&Program, Limits),
    (interactor, interactor_limits): (&Program, Limits),
) -> Result<Dialogue> {
    // By the wall clock both may take their time in turn, and the interactor outlasts the solution.
    let both = limits.time.saturating_add(interactor_limits.time);
    let interactor_limits =
        Limits { time: both.saturating_add(DRAIN_TIMEOUT), ..interactor_limits };
    let shared = Arc::new(Shared {
        log: Mutex::default(),
        first_to_fail: OnceLock::new(),
        solution: Control { cpu_limit: Some(limits.time), ..Control::default() },
        interactor: Control::default(),
    });
    let subreaper = Subreaper::start();
    let (relaying, relays_ended) = mpsc::channel::<()>();
    let ((solution_input, to_solution), (interactor_input, to_interactor)) =
        (io::pipe()?, io::pipe()?);
    let run_side = |speaker, program: &Program, own_limits, input: PipeReader, to_other| {
        let (from_program, output) = io::pipe()?;
        let (_running, exited) = mpsc::channel::<()>();
        let (relay, relaying) = (Arc::clone(&shared), relaying.clone());
        thread::spawn(move || {
            relay.relay(speaker, from_program, &to_other, limits);
            let _ = exited.recv_timeout(EXIT_GRACE);
            drop((to_other, relaying));
        });
        let mut command = program.command();
        command.stdin(input);
        let streams = Streams::OutputTo(output);
        let control =
            if speaker == Speaker::Solution { &shared.solution } else { &shared.interactor };
        let run = os::supervise(command, streams, own_limits, control, &subreaper);
        // Once it has ended, it takes none of the time that passes.
        control.is_waiting.store(true, SeqCst);
        if !run.as_ref().is_ok_and(Run::ended_well) {
            shared.fail(speaker);
        }
        run.with_context(|| program.cannot_run())
    };
    let (solution, interactor, waited) = thread::scope(|scope| {
        let (running, ended) = mpsc::channel::<()>();
        let clock = scope.spawn(|| shared.time_kept_waiting(limits.time, ended));
        let interactor = scope.spawn(|| {
            let limits = interactor_limits;
            run_side(Speaker::Interactor, interactor, limits, interactor_input, to_solution)
        });
        let limits = Limits { time: both, ..limits };
        let solution = run_side(Speaker::Solution, solution, limits, solution_input, to_interactor);
        drop(running);
        (solution, joined(interactor), joined(clock))
    });
    drop((subreaper, relaying));
    let _ = relays_ended.recv_timeout(DRAIN_TIMEOUT);

    let Log { solution_output, last_messages, .. } = mem::take(&mut *shared.log());
    let mut solution = Run { stdout: solution_output, ..solution? };
    if solution.exceeded != Some(Limit::Time) {
        let used = shared.solution.cpu_time.get().map_or(solution.time, |&used| used.max(waited));
        solution.time = solution.time.min(used);
    }
    solution.exceeded =
        solution.exceeded.or(limits.exceeded(solution.time, None, solution.stdout.len()));
    let (first_to_fail, last_messages) =
        (shared.first_to_fail.get().copied(), last_messages.into());
    Ok(Dialogue { solution, interactor: interactor?, first_to_fail, last_messages })
}

fn joined<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

impl Shared {
    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fail(&self, speaker: Speaker) {
        let _ = self.first_to_fail.set(speaker);
        self.solution.stop.store(true, SeqCst);
        self.interactor.stop.store(true, SeqCst);
    }

    /// Adds up the silences in which the interactor waits, until the solution has `ended`. Stops
    /// it once that is over `limit`, as when a flush is missing.
    fn time_kept_waiting(&self, limit: Duration, ended: mpsc::Receiver<()>) -> Duration {
        let (mut waited, mut last_look) = (Duration::ZERO, Instant::now());
        while ended.recv_timeout(CLOCK_TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
            let passed = mem::replace(&mut last_look, Instant::now()).elapsed();
            if !mem::take(&mut self.log().has_news) && self.interactor.is_waiting.load(SeqCst) {
                waited += passed;
            }
            if waited > limit {
                // Were the interactor to end first, the solution would flush what it never sent.
                self.solution.stop.store(true, SeqCst);
            }
        }
        waited
    }

    fn relay(&self, speaker: Speaker, mut from: PipeReader, mut to: &PipeWriter, limits: Limits) {
        let mut buffer = [0; 8192];
        while let Ok(len @ 1..) = from.read(&mut buffer) {
            let (bytes, mut log) = (&buffer[..len], self.log());
            if log.last_messages.len() == KEPT_MESSAGES {
                log.last_messages.pop_front();
            }
            log.has_news = true;
            log.last_messages.push_back((speaker, bytes.into()));
            if speaker == Speaker::Solution {
                log.solution_output.extend_from_slice(bytes);
                if log.solution_output.len() > limits.output_bytes() {
                    return self.fail(speaker);
                }
            }
            drop(log);
            // The speaker must be able to go on after the other side has exited.
            let _ = to.write_all(bytes);
        }
    }
}
