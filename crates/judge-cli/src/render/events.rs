//! Prints the engine's events as they come.

use super::text::indented;
use super::{errors, snapshots, streams, stress, summary, verdict};
use crate::terminal::{self, BOLD, Step, say};
use judge_engine::{Error, Event};
use std::cell::{Cell, RefCell};
use unicode_width::UnicodeWidthStr;

#[derive(Default)]
pub(crate) struct Printer {
    /// Whether a case that passes shows its input and output too.
    pub(crate) is_verbose: Cell<bool>,
    /// The width of the longest name among the cases that are being run.
    name_width: Cell<usize>,
    steps: RefCell<Vec<Step>>,
}

impl Printer {
    pub(crate) fn print(&self, event: Event) {
        match event {
            Event::Note(text) => terminal::note(text),
            Event::Warning(text) => terminal::warning(text),
            Event::StepStarted(doing) => self.steps.borrow_mut().push(terminal::step(doing)),
            Event::StepEnded => drop(self.steps.borrow_mut().pop()),
            Event::Progress(doing) => terminal::progress(doing),
            Event::AwaitsInput => terminal::note("type or paste the input; Ctrl-D ends it"),

            Event::ProblemStarted { problem, compiler } => {
                say(format_args!(
                    "{BOLD}{}{BOLD:#}{}",
                    problem.name,
                    summary::bundled_with(compiler)
                ));
            }
            Event::CasesStarted(cases) => {
                self.name_width.set(cases.iter().map(|case| case.name.width()).max().unwrap_or(0));
            }
            Event::CaseEnded(case, outcome) => {
                say(verdict::outcome(case, outcome, self.name_width.get(), self.is_verbose.get())
                    .trim_end());
            }
            Event::OwnLineFound(line) => say(indented(&verdict::own_line(line)).trim_end()),
            Event::SubCaseFound(found) => say(streams::sub_case(found).trim_end()),
            Event::CasesEnded(tally) => {
                snapshots::findings(&tally.findings).iter().for_each(terminal::error);
                say(summary::tally(tally));
            }
            Event::ProblemFailed { name, error } => {
                let text = errors::error(error);
                let has_name = matches!(error, Error::Build(_) | Error::Other(_))
                    && text.starts_with(&format!("{name} "));
                terminal::error(if has_name { text } else { format!("{name}: {text}") });
            }
            Event::SnapshotsRecorded([]) => say("No snapshot has changed."),
            Event::SnapshotsRecorded(edits) => {
                edits.iter().for_each(|edit| say(snapshots::edit(edit).trim_end()))
            }

            Event::DeadCodeKept { problem, failure } => terminal::warning(format_args!(
                "{}: THE FILE FAILS WITH DEAD CODE REMOVED, AND PASSES WITHOUT, so all code is kept. \
                 Unless the solution is flaky, this is a bug in the bundler; please report it.\n{}",
                problem.name,
                errors::error(failure)
            )),
            Event::StressesCargosBuild(error) => terminal::warning(format_args!(
                "testing Cargo's build, NOT the C++ file, which cannot be made: {}",
                errors::error(error)
            )),
            Event::HelperComplained { role, stderr, given } => {
                terminal::warning(stress::complaint(role, stderr, given))
            }
            Event::CounterexampleFound(found) => say(stress::counterexample(found).trim_end()),
        }
    }
}
