//! `judge bundle`.

use super::common::{Totals, rules_of, usage, with_notes};
use super::outdated::{self, LANGUAGES};
use crate::audit::Snapshots;
use crate::clipboard;
use crate::store::Submissions;
use crate::submission::{Choices, Compiled, FailsACase, Request, Submission};
use crate::terminal::{self, GOOD, grouped, say, short_path};
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use judge_problem::find::{Finder, Found};
use judge_problem::{Language, Problem};
use std::path::PathBuf;

#[derive(clap::Args, Default)]
pub(super) struct Args {
    /// A name, its ending, or a .rs file [default: the one you stand in, or else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    #[command(flatten)]
    pub(super) choices: Choices,
    /// Also put the checked file on the clipboard
    #[arg(long, conflicts_with_all = ["no_verify", "stdout"])]
    pub(super) copy: bool,
    /// Print the source instead of writing a file
    #[arg(long, conflicts_with = "out_dir")]
    stdout: bool,
    /// Where the files go [default: target/submit]
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Neither compile the file nor run the cases
    #[arg(long)]
    no_verify: bool,
    /// Fail if a snapshot is missing, has changed, or has lost its case
    #[arg(long, conflicts_with = "no_verify")]
    snapshots: bool,
    /// For scripts/bundle: only print the extra toolchains that this would use, one a line
    #[arg(long, hide = true)]
    print_toolchains: bool,
    #[command(flatten)]
    pub(super) overrides: crate::flags::SettingFlags,
}

const HEADING: [&str; 7] = ["problem", "judge", "language", "bytes", "compiler", "cases", "file"];

/// A file that was made, and what to say of it.
pub(super) struct Bundled {
    row: [String; 7],
    caveat: Option<String>,
    source: String,
}

impl Args {
    pub(super) fn run(mut self, finder: &Finder) -> Result<bool> {
        self.out_dir = self.out_dir.map(std::path::absolute).transpose()?;
        let found = finder.select(&self.problems, &self.overrides.overrides());
        if found.as_ref().is_ok_and(|found| found.len() > 1) && (self.stdout || self.copy) {
            let flag = if self.copy { "--copy copies" } else { "--stdout prints" };
            return Err(usage(format!("{flag} one file; name one problem")));
        }
        let problems = found.iter().flatten().flat_map(|found| &found.problem);
        let names = problems.unique_by(|it| (&it.name, &it.sources.main_file)).map(|it| &it.name);
        if let Some(name) = names.duplicates().next().filter(|_| self.out_dir.is_some()) {
            return Err(usage(format!(
                "two problems are named {name}; bundle each into an --out-dir of its own"
            )));
        }
        if self.print_toolchains {
            let problems = found?.into_iter().filter_map(|found| found.problem.ok());
            problems.filter_map(|problem| self.toolchain(&problem)).unique().for_each(say);
            return Ok(true);
        }
        outdated::after_sweep(finder, found, |found| self.bundle_all(found))
    }

    pub(super) fn bundle_all(&self, found: Vec<Found>) -> Result<bool> {
        let (mut files, mut totals) = (Vec::new(), Totals::default());
        for Found { name, problem } in found {
            let file = problem.and_then(|problem| self.bundle(&self.choices.request(&problem)));
            totals.add(&name, file.map(|file| files.push(file)).map(|()| true))?;
        }
        self.hand_over(&files)?;
        if !totals.all_passed() {
            totals.print();
        }
        Ok(totals.all_passed())
    }

    /// Prints the table of `files`, and copies the one that is to be copied.
    pub(super) fn hand_over(&self, files: &[Bundled]) -> Result<()> {
        match terminal::table(HEADING, &files.iter().map(|file| file.row.clone()).collect_vec()) {
            _ if files.is_empty() => {}
            table if self.stdout => terminal::remark(table),
            table => say(table),
        }
        files.iter().filter_map(|file| file.caveat.as_ref()).for_each(terminal::note);
        if let ([Bundled { row: [problem, .., cases, _], source, .. }], true) = (files, self.copy) {
            clipboard::copy(source).context("the file is written, but NOT copied")?;
            let caveat =
                if cases == "none" { " It compiles, but has no cases to check it." } else { "" };
            say(format_args!("{GOOD}Copied {problem} to the clipboard.{GOOD:#}{caveat}"));
        }
        Ok(())
    }

    /// Writes a file that has passed `cases` cases.
    pub(super) fn write_checked(
        &self,
        request: &Request,
        compiled: Compiled,
        cases: usize,
    ) -> Result<Bundled> {
        let passed = if cases == 0 { "none".into() } else { format!("{cases}/{cases}") };
        let (compiler, caveat) = (compiled.compiler.to_string(), compiled.new_caveat());
        Ok(Bundled { caveat, ..self.write(request, compiled.submission, [compiler, passed])? })
    }

    fn toolchain(&self, problem: &Problem) -> Option<String> {
        let request = self.choices.request(problem);
        match (request.language, &request.compiler().version) {
            (Language::Cpp, _) => Some("cpp".into()),
            (Language::Rust, Some(version)) if !self.no_verify => Some(format!("rust {version}")),
            (Language::Rust, _) => None,
        }
    }

    fn bundle(&self, request: &Request) -> Result<Bundled> {
        let out_dir = self.out_dir.as_deref();
        let stale = outdated::stale_files(request.problem, out_dir)?;
        let file = self.make(request);
        outdated::announce(stale);
        if file.is_err() && !self.stdout {
            let store = Submissions::of(request.problem);
            let path = store.path(request.problem, request.language, out_dir);
            outdated::announce(store.withdraw_if_stale(&path, true)?);
        }
        // A missing compiler says nothing against an earlier file.
        let failure = file.as_ref().err().and_then(|error| error.downcast_ref::<FailsACase>());
        if let Some(failure) = failure.filter(|_| !self.stdout) {
            let languages =
                if failure.is_solutions_fault { &LANGUAGES[..] } else { &[request.language] };
            outdated::withdraw_failing(request.problem, languages, out_dir)?;
        }
        file
    }

    fn make(&self, request: &Request) -> Result<Bundled> {
        if self.no_verify {
            return self.write(
                request,
                request.unverified()?,
                ["not compiled".into(), "not run".into()],
            );
        }
        let problem = request.problem;
        let cases = with_notes(problem, problem.cases()?);
        let compiled = request.verified(
            &rules_of(problem)?,
            &cases,
            Snapshots::required_if(self.snapshots),
        )?;
        self.write_checked(request, compiled, cases.len())
    }

    fn write(
        &self,
        request: &Request,
        submission: Submission,
        [compiler, cases]: [String; 2],
    ) -> Result<Bundled> {
        let (problem, language) = (request.problem, request.language_name(&submission));
        let Submission { source, fingerprint, .. } = submission;
        if let Some(file) = fingerprint.first_change(&problem.root) {
            bail!("{} changed while the file was being checked; run this again", short_path(&file));
        }
        let store = Submissions::of(problem);
        let path = store.path(problem, request.language, self.out_dir.as_deref());
        let place = if self.stdout {
            terminal::say_raw(source.as_bytes());
            "(printed)".to_owned()
        } else {
            ensure!(
                !fingerprint.has_source(&problem.root, &path),
                "{} is the solution itself, or a part of it; choose another --out-dir",
                short_path(&path)
            );
            store.write(&path, &source, fingerprint)?;
            if self.out_dir.is_none() && !path.with_file_name("").ends_with("submit") {
                terminal::note(
                    "another workspace has a file of this name in the same target folder, so this one is in a subfolder",
                );
            }
            short_path(&path)
        };
        let judge = &problem.judge;
        let bytes =
            [Some(source.len()), judge.source_limit].into_iter().flatten().map(grouped).join(" / ");
        let row =
            [problem.name.clone(), judge.name.clone(), language, bytes, compiler, cases, place];
        Ok(Bundled { row, caveat: None, source })
    }
}
