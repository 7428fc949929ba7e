//! How the command fares with many files, cases, sub-cases and contests.

use crate::bench::{Bench, judge};
use crate::timing::{fastest_of_each, milliseconds, run};
use anyhow::{Context, Result, ensure};
use std::cell::Cell;
use std::fs;
use std::path::Path;

const LOOSE_FILES: usize = 2000;
const SUB_CASES: u64 = 10_000;
const WRONG_SUB_CASE: usize = 9876;

/// Keeps one core busy for a while, and prints nothing.
const BUSY: &str = "fn main() { (0..150_000_000_u64).fold(1, |x: u64, n| std::hint::black_box(x.wrapping_mul(n))); }";

pub(crate) fn jobs(bench: &Bench) -> Result<()> {
    let root = bench.scratch().join("jobs");
    for problem in 0..4 {
        write(&root.join(format!("{problem}.rs")), BUSY)?;
        for file in (0..4).flat_map(|case| ["in", "out"].map(|half| format!("{case}.{half}"))) {
            write(&root.join(format!("judge-data/{problem}/{file}")), "")?;
        }
    }
    let test = |flags: &[&str]| run(judge().arg("test").args(flags).current_dir(&root)).map(drop);
    let times = fastest_of_each(&[&|| test(&[]), &|| test(&["--jobs=1"])])?;
    println!(
        "16 processor-bound cases of 4 problems: {}, against {} with `--jobs 1`: {:.2} times as fast.",
        milliseconds(times[0]),
        milliseconds(times[1]),
        times[1].div_duration_f64(times[0])
    );
    Ok(())
}

pub(crate) fn list(bench: &Bench) -> Result<()> {
    let root = bench.scratch().join("many");
    write(&root.join("judge.toml"), "judge = 'boj'")?;
    for id in 0..LOOSE_FILES {
        for (extension, text) in
            [("rs", include_str!("programs/typical.rs")), ("in", ""), ("out", "")]
        {
            write(&root.join(format!("{id}.{extension}")), text)?;
        }
    }
    let list = || {
        let rows =
            run(judge().arg("list").current_dir(&root))?.split(|&byte| byte == b'\n').count();
        ensure!(rows > LOOSE_FILES, "`list` shows only {rows} rows");
        Ok(())
    };
    println!(
        "`judge list` of {LOOSE_FILES} loose files: {}.",
        milliseconds(fastest_of_each(&[&list])?[0])
    );
    Ok(())
}

/// The solution is right, and one line of the answer is spoilt.
pub(crate) fn sub_case(bench: &Bench) -> Result<()> {
    let problem = bench
        .problems
        .iter()
        .find(|it| it.judge.numbered_cases)
        .context("no problem has `#T` output")?;
    let input = fs::read_to_string(bench.input(problem, SUB_CASES)?)?;
    let command = |name: &str| {
        let mut command = judge();
        command
            .args([name, &problem.name])
            .arg("--manifest-path")
            .arg(&problem.sources.manifest_path);
        command
    };
    let answer = String::from_utf8(run(command("run").arg(bench.input(problem, SUB_CASES)?))?)?;
    let spoilt = answer.replace(&format!("#{WRONG_SUB_CASE} "), &format!("#{WRONG_SUB_CASE} 9"));
    let [right, wrong] = ["right", "wrong"].map(|name| bench.scratch().join(name));
    for (folder, answer) in [(&right, answer), (&wrong, spoilt)] {
        write(&folder.join("a.in"), &input)?;
        write(&folder.join("a.out"), &answer)?;
    }
    let traced = || {
        let said = String::from_utf8(command("test").arg("--cases").arg(&wrong).output()?.stdout)?;
        ensure!(said.contains(&format!("sub-case {WRONG_SUB_CASE} of {SUB_CASES}")), "{said}");
        Ok(())
    };
    let times =
        fastest_of_each(&[&traced, &|| run(command("test").arg("--cases").arg(&right)).map(drop)])?;
    println!(
        "Finding the wrong one of {SUB_CASES} sub-cases, in {} bytes: {} more than a test that passes.",
        input.len(),
        milliseconds(times[0].saturating_sub(times[1]))
    );
    Ok(())
}

/// Each contest is a package that lists all of AtCoder's crates, as cargo-compete writes it.
pub(crate) fn second_contest(bench: &Bench) -> Result<()> {
    let rust = bench.workspace.judges.get(Some("atcoder"))?.compiler(judge_problem::Language::Rust);
    let crates = rust.crates.iter().map(|it| {
        format!("{} = {{ version = '={}', features = {:?} }}\n", it.name, it.version, it.features)
    });
    let (crates, contests, saves) = (crates.collect::<String>(), Cell::new(0), Cell::new(0));
    let save_and_test = |contest: u32| {
        let root = bench.scratch().join(format!("abc{contest:03}"));
        let number = saves.replace(saves.get() + 1);
        let solution = format!(
            "fn main() {{ proconio::input! {{ a: u8 }} println!(\"{{a}}\") }} // Edit {number}"
        );
        write(&root.join("src/main.rs"), &solution)?;
        run(judge().arg("test").current_dir(root)).map(drop)
    };
    let new_contest = || {
        let contest = contests.replace(contests.get() + 1);
        let (name, root) = (format!("abc{contest:03}"), bench.scratch());
        let manifest =
            format!("[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{crates}");
        write(&root.join(&name).join("Cargo.toml"), &manifest)?;
        for half in ["in", "out"] {
            write(&root.join(format!("{name}/judge-data/{name}/a.{half}")), "1\n")?;
        }
        save_and_test(contest)
    };
    new_contest()?;
    let times = fastest_of_each(&[&new_contest, &|| save_and_test(0)])?;
    println!(
        "A later contest's first `judge test`: {}, against {} after an edit: {:.2}x.",
        milliseconds(times[0]),
        milliseconds(times[1]),
        times[0].div_duration_f64(times[1])
    );
    Ok(())
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    Ok(fs::write(path, text)?)
}
