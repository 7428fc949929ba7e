//! What a search for a counterexample comes to.

use crate::{Error, FailedCase, LocalCompiler};
use judge_problem::{Problem, Role};
use judge_runner::Judged;
use std::path::PathBuf;
use std::time::Duration;

pub enum Stressed {
    Passed {
        evidence: Evidence,
        largest_size: u64,
        /// The longest run of the solution.
        slowest: Duration,
        /// The compiler that built the program, if that was the file to submit.
        compiler: Option<LocalCompiler>,
    },
    Failed(SavedCase),
}

/// What the runs that did not fail have shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    AgreedWithReference,
    /// A checker, an interactor or a grader accepted them.
    Accepted,
    /// Nothing checked their answers.
    EndedWell,
}

pub struct Counterexample {
    /// The number of the run that failed, from 1.
    pub run: u64,
    pub seed: u64,
    /// The input, with the reference's output as its answer. Its files last only for the event.
    pub failed: FailedCase,
    /// The compiler that built the program, if that was the file to submit.
    pub compiler: Option<LocalCompiler>,
    /// Whether Cargo's build passes the input that the file fails.
    pub is_only_the_file: bool,
}

/// The case that holds a counterexample.
pub struct SavedCase {
    pub problem: Box<Problem>,
    pub name: String,
    /// The input and, if there is one, the answer. Empty if the case was there already.
    pub files: Vec<PathBuf>,
}

/// What a helper was given.
#[derive(Debug)]
pub enum Given {
    Arguments { seed: u32, size: u64 },
    Input(Vec<u8>),
}

/// Why the search cannot go on, or its result cannot be trusted.
#[derive(Debug)]
pub enum StressFailure {
    /// The generator or the reference did not end well.
    Helper { role: Role, judged: Judged, given: Given },
    /// The solution could not be judged on this input.
    NoVerdict { cause: Error, input: Vec<u8> },
    /// The reference fails a stored case. `file` is its source, if it is an example.
    WrongReference { file: Option<PathBuf>, failed: FailedCase },
    /// The reference in this file is still the example that `new` wrote.
    StarterReference(PathBuf),
    /// The generator is still the example that `new` wrote, and perhaps the reference is too.
    StarterGenerator { generator: PathBuf, reference: Option<PathBuf> },
}

impl From<StressFailure> for Error {
    fn from(failure: StressFailure) -> Self {
        Self::Stress(failure.into())
    }
}
