//! `judge bundle`.

use crate::clipboard;
use crate::flags::{FileFlags, SettingFlags, is_one_place};
use crate::render::summary;
use crate::terminal::{self, BAD, GOOD, say};
use anyhow::Context;
use itertools::Itertools;
use judge_engine::{BundleOptions, Bundled, Bundles, Destination, Engine, Error, Result};
use judge_problem::find::Overrides;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name, its ending, a .rs file or a folder [default: those below where you stand]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    #[command(flatten)]
    file: FileFlags,
    /// Also put the checked file on the clipboard
    #[arg(long, conflicts_with_all = ["no_verify", "stdout"])]
    copy: bool,
    /// Print the source instead of writing a file
    #[arg(long, conflicts_with = "out_dir")]
    stdout: bool,
    /// Where the files go [default: target/submit]
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Neither compile the file nor run the cases
    #[arg(long)]
    no_verify: bool,
    /// Check it on these cases instead: a folder, whose path may hold {id} and *
    #[arg(long, value_name = "DIR", conflicts_with_all = ["no_verify", "snapshots"])]
    cases: Option<PathBuf>,
    /// Also fail if a snapshot is missing, has lost its case, or differs on standard error
    #[arg(long, conflicts_with = "no_verify")]
    snapshots: bool,
    #[command(flatten)]
    settings: SettingFlags,
}

impl Args {
    pub(super) fn run(self, engine: Engine) -> Result<bool> {
        let copies = self.copy;
        let passed = self.bundle(engine);
        if copies && !matches!(passed, Ok(true) | Err(Error::Usage(_))) {
            say_not_copied("an older version, or something else");
        }
        passed
    }

    fn bundle(self, engine: Engine) -> Result<bool> {
        let overrides = Overrides { cases: self.cases.clone(), ..self.settings.overrides() };
        let mut found = engine.select(&self.problems, &overrides)?;
        if let Some(out_dir) = &self.out_dir {
            found = judge_engine::without_outputs(found, out_dir);
        }
        if found.len() > 1 && self.problems.is_empty() && is_one_place(&self.cases) {
            return Err(Error::usage("--cases is for one problem; name it"));
        }
        if found.len() > 1 && (self.stdout || self.copy) {
            let flag = if self.copy { "--copy copies" } else { "--stdout prints" };
            return Err(Error::usage(format!("{flag} one file; name one problem")));
        }
        let problems = found.iter().flat_map(|found| &found.problem);
        let names = problems.map(|problem| &problem.file_stem);
        if let Some(name) = names.duplicates().next().filter(|_| self.out_dir.is_some()) {
            return Err(Error::usage(format!(
                "two problems are named {name}; bundle each into an --out-dir of its own"
            )));
        }
        let options = BundleOptions {
            choices: self.file.choices(),
            destination: match self.out_dir {
                Some(folder) => Destination::Folder(std::path::absolute(folder)?),
                None if self.stdout => Destination::Caller,
                None => Destination::Usual,
            },
            skips_check: self.no_verify,
            requires_snapshots: self.snapshots,
        };
        let Bundles { files, totals } = engine.bundle(found, &options)?;
        hand_over(&files, self.copy)?;
        if !totals.all_passed() {
            summary::print_totals(&totals);
        }
        Ok(totals.all_passed())
    }
}

/// Warns against pasting what the clipboard `holds`.
pub(super) fn say_not_copied(holds: &str) {
    say(format_args!("{BAD}Not copied: the clipboard holds {holds}.{BAD:#}"));
}

/// Prints the table of `files`. A lone one is printed too if it has no path, or put on the clipboard.
pub(super) fn hand_over(files: &[Bundled], copies: bool) -> Result<()> {
    match files {
        [] => {}
        [Bundled { path: None, source, .. }] => {
            terminal::say_raw(source.as_bytes());
            terminal::remark(summary::files(files));
        }
        _ => say(summary::files(files)),
    }
    files
        .iter()
        .filter_map(|file| file.verification.as_ref()?.caveat.as_ref())
        .for_each(terminal::note);
    let unjudged = files.iter().filter(|file| file.problem.judge_source.is_none()).collect_vec();
    if let [first, others @ ..] = &unjudged[..] {
        let more =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        terminal::note(format_args!(
            "no judge was found for {}{more}, so no judge's compiler or limits were applied; put the \
             problem's link in a comment, or a line such as `judge = \"boj\"` in judge.toml",
            first.problem.name
        ));
    }
    if let ([Bundled { problem, source, verification, .. }], true) = (files, copies) {
        clipboard::copy(source).context("the file is written, but NOT copied")?;
        let has_no_cases = verification.as_ref().is_some_and(|it| it.cases == 0);
        let caveat = if has_no_cases { " It compiles, but has no cases to check it." } else { "" };
        say(format_args!("{GOOD}Copied {} to the clipboard.{GOOD:#}{caveat}", problem.name));
    }
    Ok(())
}
