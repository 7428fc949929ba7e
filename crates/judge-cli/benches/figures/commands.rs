//! How long the `judge` command takes.

use crate::bench::{self, Bench, judge};
use crate::timing::{fastest_of_each, milliseconds, run, run_silently};
use anyhow::Result;
use std::fs::{self, File};
use std::process::Command;

pub(crate) fn bundle(bench: &Bench) -> Result<()> {
    println!("| Problem | Build | Bytes | Time to generate, warm |\n|---|---|--:|--:|");
    for problem in &bench.problems {
        for flags in [&["--lang", "rust"][..], &["--lang", "rust", "--minify"], &["--lang", "cpp"]]
        {
            let bytes = bench::bundle(problem, flags)?.len();
            let time = fastest_of_each(&[&|| bench::bundle(problem, flags).map(drop)])?[0];
            let (name, flags) = (&problem.name, flags.join(" "));
            println!("| {name} | `{flags}` | {bytes} | {} |", milliseconds(time));
        }
    }
    Ok(())
}

/// The judge's start-up counts against it, spread over the cases.
pub(crate) fn test(bench: &Bench) -> Result<()> {
    const CASES: u32 = 500;
    let folder = bench.scratch().join("cases");
    fs::create_dir(&folder)?;
    for case in 0..CASES {
        fs::write(folder.join(format!("{case}.in")), "1 2\n")?;
        fs::write(folder.join(format!("{case}.out")), "1 2\n")?;
    }
    let judged =
        || run(judge().args(["test", "--command", "cat", "--cases"]).arg(&folder)).map(drop);
    let bare = || {
        (0..CASES).try_for_each(|case| {
            run_silently(Command::new("cat").stdin(File::open(folder.join(format!("{case}.in")))?))
        })
    };
    let times = fastest_of_each(&[&judged, &bare])?;
    println!(
        "`judge test` takes {} a case and a bare spawn-and-wait loop {}: {:.2}x.",
        milliseconds(times[0] / CASES),
        milliseconds(times[1] / CASES),
        times[0].div_duration_f64(times[1])
    );
    Ok(())
}
