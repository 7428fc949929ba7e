//! Joins a solution to its interactor. What they say passes through here, so that it can be shown.

use super::os::{self, Orphanage};
use super::program::Program;
use super::run::{Limit, Limits, Run};
use anyhow::{Context, Result};
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::time::Duration;
use std::{mem, thread};

const KEPT_TURNS: usize = 200;
/// For the last words to arrive, should a stray process keep a pipe open.
const LINGERING: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Speaker {
    Solution,
    Interactor,
}

#[derive(Debug)]
pub(crate) struct Dialogue {
    pub(crate) solution: Run,
    pub(crate) interactor: Run,
    /// Who failed first, and so may have made the other fail.
    pub(crate) first_to_fail: Option<Speaker>,
    pub(crate) last_turns: VecDeque<(Speaker, Vec<u8>)>,
}

#[derive(Default)]
struct Shared {
    minutes: Mutex<Minutes>,
    first_to_fail: OnceLock<Speaker>,
    stop: AtomicBool,
}

#[derive(Default)]
struct Minutes {
    solution_output: Vec<u8>,
    last_turns: VecDeque<(Speaker, Vec<u8>)>,
}

pub(crate) fn converse(
    (solution, limits): (&Program, Limits),
    (interactor, interactor_limits): (&Program, Limits),
) -> Result<Dialogue> {
    let shared = Arc::<Shared>::default();
    let orphanage = Orphanage::open();
    let (relaying, relays_ended) = mpsc::channel::<()>();
    let ((solution_input, to_solution), (interactor_input, to_interactor)) =
        (io::pipe()?, io::pipe()?);
    let take_part =
        |speaker, program: &Program, own_limits, input: PipeReader, listener: PipeWriter| {
            let (heard, output) = io::pipe()?;
            let (minutes, relaying, ear) =
                (Arc::clone(&shared), relaying.clone(), listener.try_clone()?);
            thread::spawn(move || {
                minutes.relay(speaker, heard, ear, limits);
                drop(relaying);
            });
            let mut command = program.command();
            command.stdin(input);
            let run = os::supervise(command, Some(output), own_limits, &shared.stop, &orphanage);
            if !run.as_ref().is_ok_and(Run::ended_well) {
                shared.fail(speaker);
            }
            // Only now may the other side see its input end, so that the cause fails before the effect.
            drop(listener);
            run.with_context(|| program.cannot_run())
        };
    let (solution, interactor) = thread::scope(|scope| {
        let interactor = scope.spawn(|| {
            take_part(
                Speaker::Interactor,
                interactor,
                interactor_limits,
                interactor_input,
                to_solution,
            )
        });
        let solution =
            take_part(Speaker::Solution, solution, limits, solution_input, to_interactor);
        (solution, interactor.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    drop((orphanage, relaying));
    let _ = relays_ended.recv_timeout(LINGERING);

    let Minutes { solution_output, last_turns } = mem::take(&mut *shared.minutes());
    let mut solution = Run { stdout: solution_output, ..solution? };
    if solution.stdout.len() > limits.output_bytes() {
        solution.exceeded = Some(Limit::Output);
    }
    let first_to_fail = shared.first_to_fail.get().copied();
    Ok(Dialogue { solution, interactor: interactor?, first_to_fail, last_turns })
}

impl Shared {
    fn minutes(&self) -> MutexGuard<'_, Minutes> {
        self.minutes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fail(&self, speaker: Speaker) {
        let _ = self.first_to_fail.set(speaker);
        self.stop.store(true, SeqCst);
    }

    fn relay(&self, speaker: Speaker, mut from: PipeReader, mut to: PipeWriter, limits: Limits) {
        let mut buffer = [0; 8192];
        while let Ok(len @ 1..) = from.read(&mut buffer) {
            let (words, mut minutes) = (&buffer[..len], self.minutes());
            if minutes.last_turns.len() == KEPT_TURNS {
                minutes.last_turns.pop_front();
            }
            minutes.last_turns.push_back((speaker, words.into()));
            if speaker == Speaker::Solution {
                minutes.solution_output.extend_from_slice(words);
                if minutes.solution_output.len() > limits.output_bytes() {
                    return self.fail(speaker);
                }
            }
            drop(minutes);
            // A listener that has left must not take the speaker with it.
            let _ = to.write_all(words);
        }
    }
}
