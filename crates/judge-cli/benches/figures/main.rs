//! The manual's figures. `scripts/bench` runs this; `scripts/README.md` gives the method.

mod builds;
mod solutions;
mod timing;

use anyhow::Result;
use builds::{Builds, judge};
use judge_workspace::{Problem, Workspace, process};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use timing::{fastest_of_each, milliseconds, run};

fn main() -> Result<()> {
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    // Without this flag, it is `cargo test --all-targets` that is asking.
    if arguments.pop().is_none_or(|last| last != "--bench") {
        return Ok(());
    }
    let others = arguments.first().map(PathBuf::from);
    let workspace = Workspace::load(None)?;
    std::env::set_current_dir(workspace.root())?;
    let scratch = tempfile::tempdir_in(workspace.target_dir())?;
    let problems = workspace.names().into_iter().map(|name| workspace.problem(&name));
    let mut problems = problems.collect::<Result<Vec<_>>>()?;
    problems.retain(|problem| !problem.bench_sizes().is_empty());

    println!(
        "| Problem | Size | Program | Time | Against the solution | Peak memory |\n|---|--:|---|--:|--:|--:|"
    );
    for problem in &problems {
        let builds = Builds::make(&workspace, problem, scratch.path(), others.as_deref())?;
        solutions::race(problem, &builds, scratch.path())?;
    }
    println!("\n| Problem | Build | Bytes | Time to generate, warm |\n|---|---|--:|--:|");
    for problem in &problems {
        bundling(problem)?;
    }
    judging(scratch.path())
}

fn bundling(problem: &Problem) -> Result<()> {
    for flags in [&["--lang", "rust"][..], &["--lang", "rust", "--minify"], &["--lang", "cpp"]] {
        let bundle =
            || run(judge().args(["bundle", &problem.name, "--no-verify", "--stdout"]).args(flags));
        let bytes = bundle()?.len();
        let time = fastest_of_each(&[&|| bundle().map(drop)])?[0];
        println!("| {} | `{}` | {bytes} | {} |", problem.name, flags.join(" "), milliseconds(time));
    }
    Ok(())
}

/// The judge's start-up counts against it, spread over the cases.
fn judging(scratch: &Path) -> Result<()> {
    const CASES: u32 = 1000;
    let folder = scratch.join("cases");
    fs::create_dir(&folder)?;
    for case in 0..CASES {
        fs::write(folder.join(format!("{case}.in")), "1 2\n")?;
        fs::write(folder.join(format!("{case}.out")), "1 2\n")?;
    }
    let judged =
        || run(judge().args(["test", "--command", "cat", "--cases"]).arg(&folder)).map(drop);
    let bare = || {
        (0..CASES).try_for_each(|case| {
            timing::run_silently(
                Command::new("cat").stdin(File::open(folder.join(format!("{case}.in")))?),
            )
        })
    };
    let times = fastest_of_each(&[&judged, &bare])?;
    println!(
        "\n`judge test` takes {} a case and a bare spawn-and-wait loop {}: {:.2}x.",
        milliseconds(times[0] / CASES),
        milliseconds(times[1] / CASES),
        times[0].div_duration_f64(times[1])
    );
    Ok(())
}
