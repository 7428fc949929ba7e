use super::common::{carry_on, cases_in, rules_of, usage};
use crate::store::{Sources, Submissions};
use crate::submission::{Choices, FailsACase, Features, Order, Submission};
use crate::terminal::{self, grouped, short_path};
use anyhow::{Result, ensure};
use itertools::Itertools;
use judge_workspace::{Language, Problem, Workspace, local_sources};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// [default: the one you stand in, or else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    features: Features,
    /// Print the source instead of writing a file
    #[arg(long, conflicts_with = "out_dir")]
    stdout: bool,
    /// Where the files go [default: target/submit]
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Neither compile the file nor run the cases
    #[arg(long)]
    no_verify: bool,
    /// Fail if a case's snapshot is missing or has changed
    #[arg(long, conflicts_with = "no_verify")]
    snapshots: bool,
    /// For scripts/bundle: only print the extra toolchains that this would use, one a line
    #[arg(long, hide = true)]
    pub(super) print_toolchains: bool,
}

const HEADING: [&str; 7] = ["problem", "judge", "language", "bytes", "compiler", "cases", "file"];

struct Summary {
    row: [String; 7],
    caveat: Option<String>,
}

impl Args {
    pub(super) fn run(self, workspace: &Workspace) -> Result<bool> {
        let problems = workspace.select(&self.problems)?;
        if self.stdout && problems.len() > 1 {
            return Err(usage("--stdout prints one file; name one problem"));
        }
        if self.print_toolchains {
            let toolchains = problems.iter().filter_map(|name| self.toolchain(workspace, name));
            toolchains.unique().for_each(terminal::say);
            return Ok(true);
        }
        let submissions = Submissions::new(workspace.target_dir());
        let out_dir = std::path::absolute(self.out_dir.clone().unwrap_or(submissions.folder()))?;
        let mut summaries = Vec::new();
        for name in &problems {
            let order = Order::new(workspace, name, &self.choices, &self.features);
            let summary = order.and_then(|order| {
                let summary = self.bundle(&order, &submissions, &out_dir);
                if !self.stdout {
                    self.withdraw_old_files(
                        &order,
                        &submissions,
                        &out_dir,
                        summary.as_ref().err(),
                    )?;
                }
                summary
            });
            summaries.extend(carry_on(name, summary)?);
        }
        let (rows, caveats): (Vec<_>, Vec<_>) =
            summaries.into_iter().map(|summary| (summary.row, summary.caveat)).unzip();
        match terminal::table(HEADING, &rows) {
            _ if rows.is_empty() => {}
            table if self.stdout => terminal::remark(table),
            table => terminal::say(table),
        }
        caveats.into_iter().flatten().unique().for_each(terminal::note);
        Ok(rows.len() == problems.len())
    }

    fn toolchain(&self, workspace: &Workspace, problem: &str) -> Option<String> {
        let order = Order::new(workspace, problem, &self.choices, &self.features).ok()?;
        match (order.language, &order.compiler().version) {
            (Language::Cpp, _) => Some("cpp".into()),
            (Language::Rust, Some(version)) if !self.no_verify => Some(format!("rust {version}")),
            (Language::Rust, _) => None,
        }
    }

    fn bundle(&self, order: &Order, submissions: &Submissions, out_dir: &Path) -> Result<Summary> {
        let problem = &order.problem;
        // First, so that an edit made meanwhile counts as a change.
        let mut sources = Sources::default();
        let local = local_sources(order.workspace, problem).into_iter();
        sources.add(local.filter(|file| !submissions.is_untouched(file)));
        let (submission, [compiler, cases], caveat) = self.make(order)?;
        sources.add(submission.read_files.iter().cloned());

        let path = file_in(out_dir, problem, order.language);
        let place = if self.stdout {
            terminal::say_raw(submission.source.as_bytes());
            "(printed)".to_owned()
        } else {
            ensure!(
                !sources.contains(&path),
                "{} is the solution itself, or a part of it; choose another --out-dir",
                short_path(&path)
            );
            submissions.write(&path, &submission.source, sources)?;
            short_path(&path)
        };
        let judge = order.judge();
        let sizes = [Some(submission.source.len()), judge.source_limit];
        let bytes = sizes.into_iter().flatten().map(grouped).join(" / ");
        let language = order.language_name(&submission);
        let row =
            [problem.name.clone(), judge.name.clone(), language, bytes, compiler, cases, place];
        Ok(Summary { row, caveat })
    }

    /// The file, what to say under `compiler` and `cases`, and any caveat about the compiler.
    fn make(&self, order: &Order) -> Result<(Submission, [String; 2], Option<String>)> {
        if self.no_verify {
            return Ok((order.unverified()?, ["not compiled".into(), "not run".into()], None));
        }
        let problem = &order.problem;
        let cases = cases_in(&problem.cases_dir, problem.needs_answers())?;
        let compiled = order.verified(&rules_of(problem)?, &cases, self.snapshots)?;
        let passed = match cases.len() {
            0 => "none".to_owned(),
            count => format!("{count}/{count}"),
        };
        let (compiler, caveat) = (compiled.compiler.to_string(), compiled.caveat());
        Ok((compiled.submission, [compiler, passed], caveat))
    }

    /// An earlier file stays only while nothing speaks against it. A missing compiler does not,
    /// nor does a failure with another judge or other features.
    fn withdraw_old_files(
        &self,
        order: &Order,
        submissions: &Submissions,
        out_dir: &Path,
        failure: Option<&anyhow::Error>,
    ) -> Result<()> {
        let is_usual = self.choices.keeps_the_judge() && self.features == Features::default();
        let failed_case =
            failure.and_then(|error| error.downcast_ref::<FailsACase>()).filter(|_| is_usual);
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        for language in [Language::Rust, Language::Cpp] {
            let (path, is_ordered) =
                (file_in(out_dir, &order.problem, language), language == order.language);
            if failed_case.is_some_and(|failure| is_ordered || failure.is_solutions_fault) {
                submissions.withdraw(&path, "fails a case")?;
            } else {
                let is_older = modified(&path) < modified(&order.problem.source_path);
                submissions
                    .withdraw_if_stale(&path, is_older || is_ordered && failure.is_some())?;
            }
        }
        Ok(())
    }
}

fn file_in(folder: &Path, problem: &Problem, language: Language) -> PathBuf {
    folder.join(format!("{}.{}", problem.name, language.extension()))
}
