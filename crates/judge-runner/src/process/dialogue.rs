//! Joins a solution to its interactor. What they say passes through here, so that it can be shown.

use crate::process::os::{self, Subreaper};
use crate::process::program::Program;
use crate::process::run::{Run, Streams};
use anyhow::{Context, Result};
use judge_problem::{Limit, Limits};
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::time::Duration;
use std::{mem, thread};

const KEPT_MESSAGES: usize = 200;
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

#[derive(Default)]
struct Shared {
    log: Mutex<Log>,
    first_to_fail: OnceLock<Speaker>,
    stop: AtomicBool,
}

#[derive(Default)]
struct Log {
    solution_output: Vec<u8>,
    last_messages: VecDeque<Message>,
}

pub(crate) fn converse(
    (solution, limits): (&Program, Limits),
    (interactor, interactor_limits): (&Program, Limits),
) -> Result<Dialogue> {
    let shared = Arc::<Shared>::default();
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
        let run = os::supervise(command, streams, own_limits, &shared.stop, &subreaper);
        if !run.as_ref().is_ok_and(Run::ended_well) {
            shared.fail(speaker);
        }
        run.with_context(|| program.cannot_run())
    };
    let (solution, interactor) = thread::scope(|scope| {
        let interactor = scope.spawn(|| {
            let limits = interactor_limits;
            run_side(Speaker::Interactor, interactor, limits, interactor_input, to_solution)
        });
        let solution = run_side(Speaker::Solution, solution, limits, solution_input, to_interactor);
        (solution, interactor.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    drop((subreaper, relaying));
    let _ = relays_ended.recv_timeout(DRAIN_TIMEOUT);

    let Log { solution_output, last_messages } = mem::take(&mut *shared.log());
    let mut solution = Run { stdout: solution_output, ..solution? };
    if solution.stdout.len() > limits.output_bytes() {
        solution.exceeded = Some(Limit::Output);
    }
    let (first_to_fail, last_messages) =
        (shared.first_to_fail.get().copied(), last_messages.into());
    Ok(Dialogue { solution, interactor: interactor?, first_to_fail, last_messages })
}

impl Shared {
    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fail(&self, speaker: Speaker) {
        let _ = self.first_to_fail.set(speaker);
        self.stop.store(true, SeqCst);
    }

    fn relay(&self, speaker: Speaker, mut from: PipeReader, mut to: &PipeWriter, limits: Limits) {
        let mut buffer = [0; 8192];
        while let Ok(len @ 1..) = from.read(&mut buffer) {
            let (bytes, mut log) = (&buffer[..len], self.log());
            if log.last_messages.len() == KEPT_MESSAGES {
                log.last_messages.pop_front();
            }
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
