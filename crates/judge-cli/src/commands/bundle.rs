use super::{carry_on, print_raw, usage};
use crate::store;
use crate::submission::{Choices, Features, Order};
use crate::terminal::{self, grouped, short_path};
use anstream::{eprintln, println};
use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use judge_workspace::{Case, Language, Problem, Workspace};
use std::fs;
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
        let out_dir = self.out_dir.clone().unwrap_or_else(|| workspace.target_dir().join("submit"));
        let out_dir = std::path::absolute(out_dir)?;
        let mut summaries = Vec::new();
        for problem in &problems {
            let order = Order::new(workspace, problem, &self.choices, &self.features);
            let summary = order.and_then(|order| self.bundle(&order, &out_dir));
            if summary.is_err() && !self.stdout && self.out_dir.is_none() {
                // Whatever its language, an old file here is ours and is out of date.
                for language in [Language::Rust, Language::Cpp] {
                    let _ = fs::remove_file(file_in(&out_dir, problem, language));
                }
            }
            summaries.extend(carry_on(problem, summary)?);
        }
        let (rows, caveats): (Vec<_>, Vec<_>) =
            summaries.into_iter().map(|summary| (summary.row, summary.caveat)).unzip();
        match terminal::table(HEADING, &rows) {
            _ if rows.is_empty() => {}
            table if self.stdout => eprintln!("{table}"),
            table => println!("{table}"),
        }
        caveats.into_iter().flatten().unique().for_each(terminal::note);
        Ok(rows.len() == problems.len())
    }

    fn bundle(&self, order: &Order, out_dir: &Path) -> Result<Summary> {
        let problem = &order.problem;
        let path = file_in(out_dir, &problem.name, order.language);
        let old = path.with_extension(format!("{}.old", order.language.extension()));
        if !self.stdout && path.exists() {
            let is_source = path.canonicalize()? == problem.source_path.canonicalize()?;
            ensure!(
                !is_source,
                "{} is the solution itself; choose another --out-dir",
                short_path(&path)
            );
            // First, so that no failure below leaves it to be taken for a new one. In a folder of
            // the user's it may be their own work, and is only moved aside.
            let cleared = if self.out_dir.is_some() {
                fs::rename(&path, &old)
            } else {
                fs::remove_file(&path)
            };
            cleared.with_context(|| format!("cannot replace {}", short_path(&path)))?;
        }
        let (submission, compiler, cases, caveat) = if self.no_verify {
            (order.unverified()?, "not compiled".to_owned(), "not run".to_owned(), None)
        } else {
            let cases = Case::all_in(&problem.cases_dir)?;
            let (submission, compiled) = order.verified(&cases)?;
            let passed = match cases.len() {
                0 => "none".to_owned(),
                count => format!("{count}/{count}"),
            };
            (submission, compiled.compiler, passed, compiled.caveat)
        };
        let place = if self.stdout {
            print_raw(submission.source.as_bytes())?;
            "(printed)".to_owned()
        } else {
            store::write(&path, submission.source.as_bytes())?;
            if self.out_dir.is_none() {
                remove_outdated(problem, out_dir);
            }
            short_path(&path)
        };
        let judge = order.judge();
        let bytes = [Some(submission.source.len()), judge.source_limit]
            .into_iter()
            .flatten()
            .map(grouped)
            .join(" / ");
        let language = order.language_name(&submission);
        Ok(Summary {
            row: [
                problem.name.clone(),
                judge.name.clone(),
                language,
                bytes,
                compiler,
                cases,
                place,
            ],
            caveat,
        })
    }
}

fn file_in(folder: &Path, problem: &str, language: Language) -> PathBuf {
    folder.join(format!("{problem}.{}", language.extension()))
}

/// Removes the file in the other language, if the solution has been edited since.
fn remove_outdated(problem: &Problem, folder: &Path) {
    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    // A clock that is set wrong must not cost the file just written.
    let edited = modified(&problem.source_path).filter(|time| time.elapsed().is_ok());
    for path in
        [Language::Rust, Language::Cpp].map(|language| file_in(folder, &problem.name, language))
    {
        if modified(&path) < edited {
            let _ = fs::remove_file(path);
        }
    }
}
