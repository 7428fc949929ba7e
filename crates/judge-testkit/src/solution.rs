//! A problem's real binary, and the checks that any problem can ask for.

use crate::failure;
use anyhow::{Result, ensure};
use fastrand::Rng;
use judge_problem::Limits;
use judge_problem::find::{Finder, Overrides};
use judge_problem::{Case, Cases, Data, Problem};
use judge_runner::Rules;
use judge_runner::snapshot::transcript;
use judge_runner::{Program, Run};
use std::io::{Seek, Write};
use std::path::Path;

const AGREEMENT_RUNS: u64 = 64;
/// How many times the problem's time and stack a test build gets, as it is not fully optimised.
const ALLOWANCE: u32 = if cfg!(debug_assertions) { 10 } else { 1 };

/// A problem's built binary. Get it from [`solution!`](crate::solution!).
///
/// Its methods are for tests, and panic if the binary or the cases cannot be reached.
#[derive(Clone, Copy, Debug)]
pub struct Solution {
    name: &'static str,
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
        let problem = self.problem().expect("the problem should load");
        transcript(&self.run(input.as_ref(), limits(&problem)))
    }

    /// Asserts that the binary agrees with `reference`, on seeded inputs from `generate` that
    /// grow up to the problem's `stress-size`. The problem's checker or interactor has the say.
    pub fn assert_agrees(
        self,
        generate: impl Fn(&mut Rng, usize) -> String,
        reference: impl Fn(&[u8]) -> String,
    ) {
        let problem = self.problem().expect("the problem should load");
        let rules =
            Self::rules(&problem).expect("the problem's checker and interactor should build");
        let mut seeds = Rng::with_seed(1);
        // The smallest first, so that a failure is easy to read.
        for run in 0..AGREEMENT_RUNS {
            let size = 1 + (problem.stress_size() - 1).saturating_mul(run) / (AGREEMENT_RUNS - 1);
            let input = generate(&mut seeds.fork(), size as usize);
            let answer = reference(input.as_bytes());
            let [input_data, answer_data] =
                [&input, &answer].map(|text| Data::Text(text.as_str().into()));
            let case = Case::new("", input_data, Some(answer_data));
            let judged =
                rules.judge(&self.program(), &case).expect("the solution should be judged");
            assert!(
                judged.verdict.is_accepted(),
                "input:\n{input}reference:\n{answer}solution:\n{}{}",
                transcript(&judged.run),
                failure::reason(&judged)
            );
        }
    }

    /// Asserts that every case gives the same output however its input is saved: with CRLF, a byte
    /// order mark, tabs, blank lines, trailing or no-break spaces, or no final newline.
    pub fn assert_ignores_spacing(self) {
        let (problem, found) = self.cases().expect("the cases should load");
        for case in found.cases {
            let clean = String::from_utf8(read_input(&case)).expect("a case should be text");
            // Standard error may name a line, and blank lines move that.
            let outcome = |input: &str| {
                let run = self.run(input.as_bytes(), limits(&problem));
                transcript(&Run { stderr: Vec::new(), ..run })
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
        let (problem, found) = self.cases().expect("the cases should load");
        let rules = Self::rules(&problem).expect("the problem's checker should build");
        let fails = |case: &Case| {
            let ruling = rules.judge_output(case, solve(&read_input(case)).as_bytes());
            !ruling.expect("a case should have an answer in text").verdict.is_accepted()
        };
        // A case with only a snapshot has no answer to be wrong against.
        let judged =
            found.cases.into_iter().filter(|case| case.has_answer() || !problem.needs_answers());
        judged.filter(fails).map(|case| case.name).collect()
    }

    pub(crate) fn cases(self) -> Result<(Problem, Cases)> {
        let problem = self.problem()?;
        let found = problem.cases()?;
        let (folder, name) = (problem.cases_dir.display(), self.name);
        ensure!(
            !found.cases.is_empty(),
            "{folder} has no cases; add one with `judge add {name} sample`"
        );
        Ok((problem, found))
    }

    pub(crate) fn rules(problem: &Problem) -> Result<Rules> {
        judge_cargo::listen(|event| {
            if let judge_cargo::Event::Diagnostics(text) = event {
                eprintln!("{}", text);
            }
        });
        let mut rules =
            Rules::of(problem, |role| Program::helper(problem, role, Problem::build_helper))?;
        rules.limits = limits(problem);
        Ok(rules)
    }

    pub(crate) fn program(self) -> Program {
        Program::new(self.binary)
    }

    fn run(self, input: &[u8], limits: Limits) -> Run {
        let attempt = || {
            let mut file = tempfile::tempfile()?;
            file.write_all(input)?;
            file.rewind()?;
            let folder = tempfile::tempdir()?;
            self.program().as_on_a_judge(folder.path())?.run_with(file, limits)
        };
        let run = attempt().expect("the solution should run");
        assert_eq!(run.exceeded, None, "the solution should keep within {limits:?}");
        run
    }

    fn problem(self) -> Result<Problem> {
        let finder = Finder::new(Some(&Path::new(self.crate_dir).join("Cargo.toml")))?;
        finder.select_one(Some(self.name), &Overrides::default())?.problem
    }
}

fn limits(problem: &Problem) -> Limits {
    let limits = problem.limits();
    let stack_mb = limits.stack_mb.map(|mb| mb.saturating_mul(ALLOWANCE.into()));
    Limits { time: limits.time.saturating_mul(ALLOWANCE), stack_mb, ..limits }
}

fn read_input(case: &Case) -> Vec<u8> {
    case.input().expect("a case should have a readable input")
}
