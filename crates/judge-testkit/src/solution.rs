//! A problem's real binary, and the checks that any problem can ask for.

use crate::{Rng, transcript::transcript};
use anyhow::{Result, ensure};
use judge_workspace::{Case, Problem, Workspace};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Command, Output};

/// A problem's built binary. Get it from [`solution!`](crate::solution!).
///
/// Its methods are for tests, and panic if the binary or the cases cannot be reached.
#[derive(Clone, Copy, Debug)]
pub struct Solution {
    pub(crate) name: &'static str,
    crate_dir: &'static str,
    binary: &'static str,
}

impl Solution {
    #[doc(hidden)]
    pub const fn new(name: &'static str, crate_dir: &'static str, binary: &'static str) -> Self {
        Self { name, crate_dir, binary }
    }

    /// The binary's exit status and both its streams on `input`, escaped line by line for a
    /// snapshot.
    pub fn transcript(self, input: impl AsRef<[u8]>) -> String {
        transcript(&self.run(input.as_ref()))
    }

    /// Asserts that the binary prints what `reference` does, on seeded inputs from `generate` of
    /// up to the problem's `stress-size`.
    pub fn assert_agrees(
        self,
        generate: impl Fn(&mut Rng, usize) -> String,
        reference: impl Fn(&[u8]) -> String,
    ) {
        let problem = self.problem().expect("the problem should load");
        let rng_seed = RngSeed::Fixed(1);
        let config =
            ProptestConfig { cases: 64, rng_seed, failure_persistence: None, ..Default::default() };
        let inputs = (1..=problem.stress_size() as usize, any::<u64>().no_shrink());
        let outcome = TestRunner::new(config).run(&inputs, |(size, seed)| {
            let input = generate(&mut Rng::with_seed(seed), size);
            let (run, answer) = (self.run(input.as_bytes()), reference(input.as_bytes()));
            let mismatch = problem.comparison().mismatch(answer.as_bytes(), &run.stdout);
            let agrees = run.status.success() && matches!(mismatch, Ok(None));
            prop_assert!(
                agrees,
                "input:\n{input}reference:\n{answer}solution:\n{}",
                transcript(&run)
            );
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{failure}"));
    }

    /// Asserts that every case gives the same output however its input is saved: with CRLF, a byte
    /// order mark, tabs, blank lines, trailing or no-break spaces, or no final newline.
    pub fn assert_ignores_spacing(self) {
        for case in self.cases().expect("the cases should load").1 {
            let clean = String::from_utf8(read_input(&case)).expect("a case should be text");
            // Standard error may name a line, and blank lines move that.
            let outcome = |input: &str| {
                let run = self.run(input.as_bytes());
                transcript(&Output { stderr: Vec::new(), ..run })
            };
            let expected = outcome(&clean);
            for variant in [
                clean.replace('\n', "\r\n"),
                format!("\u{feff}{clean}"),
                clean.replace(' ', "\t"),
                format!("\n{}", clean.replace('\n', "\n\n")),
                clean.replace('\n', "  \n"),
                clean.replace(' ', "\u{a0}").replace('\n', "\u{a0}\n"),
                clean.trim_end().to_owned(),
            ] {
                assert_eq!(outcome(&variant), expected, "on {variant:?}");
            }
        }
    }

    /// The names of the cases that `solve` gets wrong, to show that the data catches a mistake.
    pub fn cases_failed_by(self, solve: impl Fn(&[u8]) -> String) -> Vec<String> {
        let (problem, cases) = self.cases().expect("the cases should load");
        let fails = |case: &Case| {
            let answer = case.answer().expect("a case should have an answer");
            let mismatch =
                problem.comparison().mismatch(&answer, solve(&read_input(case)).as_bytes());
            mismatch.expect("an answer should be text").is_some()
        };
        cases.into_iter().filter(fails).map(|case| case.name).collect()
    }

    pub(crate) fn crate_dir(self) -> &'static Path {
        Path::new(self.crate_dir)
    }

    pub(crate) fn cases(self) -> Result<(Problem, Vec<Case>)> {
        let problem = self.problem()?;
        let cases = Case::all_in(&problem.cases_dir)?;
        let (folder, name) = (problem.cases_dir.display(), self.name);
        ensure!(
            !cases.is_empty(),
            "{folder} has no cases; add one with `cargo judge add {name} sample`"
        );
        Ok((problem, cases))
    }

    pub(crate) fn run_file(self, input: File) -> io::Result<Output> {
        crate::process::run_to_end(Command::new(self.binary).stdin(input))
    }

    fn run(self, input: &[u8]) -> Output {
        let run = tempfile::tempfile().and_then(|mut file| {
            file.write_all(input)?;
            file.rewind()?;
            self.run_file(file)
        });
        run.expect("the solution should run")
    }

    fn problem(self) -> Result<Problem> {
        Workspace::load(Some(&self.crate_dir().join("Cargo.toml")))?.problem(self.name)
    }
}

fn read_input(case: &Case) -> Vec<u8> {
    let path = case.input_path().expect("a case should have an input");
    fs::read(path).expect("a case should be readable")
}
