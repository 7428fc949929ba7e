//! The core's speed: in the problems, and in `int`.

use crate::bench::{Bench, judge, problems_of};
use crate::race::{HEADING, race};
use crate::timing::run;
use anyhow::{Context, Result};
use judge_problem::Comparison;
use judge_problem::find::Workspace;
use judge_runner::Program;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

pub(crate) fn problems(bench: &Bench) -> Result<()> {
    println!("{HEADING}");
    for problem in &bench.problems {
        let (rust_file, version) = bench.rust_file(problem)?;
        let mut entrants = vec![
            ("solution".into(), problem.build_solution(judge_problem::Profile::Release)?.into()),
            (format!("Rust file, rustc {version} -O"), rust_file),
        ];
        if let Some(folder) = &bench.rivals {
            entrants.extend(rivals(folder, &problem.name)?);
        }
        for &size in &problem.settings.bench_sizes {
            let title = format!("{}, size {size}", problem.name);
            race(&title, &bench.input(problem, size)?, problem.comparison(), &entrants)?;
        }
    }
    Ok(())
}

fn rivals(folder: &Path, name: &str) -> Result<Vec<(String, Program)>> {
    let entries = folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
    let mut folders: Vec<_> =
        entries.flatten().map(|entry| entry.path()).chain([folder.into()]).collect();
    folders.sort();
    folders.retain(|folder| folder.join(name).is_file());
    let label = |folder: &Path| folder.file_name().unwrap_or_default().display().to_string();
    Ok(folders.iter().map(|folder| (label(folder), Program::new(folder.join(name)))).collect())
}

/// Both programs are problems of a workspace that `judge init` makes, as a user's would be.
pub(crate) fn int(bench: &Bench) -> Result<()> {
    const NUMBERS: u32 = 10_000_000;
    let root = bench.scratch().join("int");
    run(judge().arg("init").arg(&root).arg("--core").arg(bench.workspace.root()))?;
    fs::copy(bench.workspace.root().join("Cargo.lock"), root.join("Cargo.lock"))?;
    let sources = [include_str!("programs/core.rs"), include_str!("programs/plain.rs")];
    for (name, source) in ["boj-1", "boj-2"].into_iter().zip(sources) {
        run(judge().args(["new", name]).current_dir(&root))?;
        fs::write(root.join("crates").join(name).join("src/main.rs"), source)?;
    }
    let problems = problems_of(&Workspace::load(&root.join("Cargo.toml"))?)?;
    let entrants = [
        ("`input.int`".into(), problems[0].build_solution(judge_problem::Profile::Release)?.into()),
        (
            "`split_ascii_whitespace` and `parse`".into(),
            problems[1].build_solution(judge_problem::Profile::Release)?.into(),
        ),
    ];

    let (input, mut rng) = (root.join("numbers.in"), fastrand::Rng::with_seed(1));
    let mut file = BufWriter::new(File::create(&input)?);
    writeln!(file, "{NUMBERS}")?;
    (0..NUMBERS).try_for_each(|_| write!(file, "{} ", rng.i32(..)))?;
    file.flush()?;
    println!("{HEADING}");
    race(&format!("{NUMBERS} random `i32`s"), &input, Comparison::Exact, &entrants).map(drop)
}
