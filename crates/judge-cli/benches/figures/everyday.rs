//! How long the everyday loop takes, next to the compiler alone.

use crate::bench::{Bench, judge};
use crate::timing::{fastest_of_each, milliseconds, run, run_silently};
use anyhow::{Context, Result};
use judge_cargo::{Toolchain, Wanted};
use judge_problem::Language;
use std::cell::{Cell, RefCell};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

const SOLUTION: &str = include_str!("programs/typical.rs");
const CASES: usize = 3;
const LIBRARY_USERS: usize = 50;

/// Writes `text` with a last line that differs every time, as a save would.
struct Editor<'a> {
    path: &'a Path,
    text: &'a str,
    saves: Cell<u32>,
}

impl<'a> Editor<'a> {
    fn new(path: &'a Path, text: &'a str) -> Result<Self> {
        let editor = Self { path, text, saves: Cell::new(0) };
        fs::create_dir_all(path.with_file_name(""))?;
        editor.save().map(|()| editor)
    }

    fn save(&self) -> Result<()> {
        let number = self.saves.replace(self.saves.get() + 1);
        Ok(fs::write(self.path, format!("{}\n// Edit {number}\n", self.text))?)
    }
}

pub(crate) fn loose_file(bench: &Bench) -> Result<()> {
    let folder = bench.scratch().join("loose");
    let source = folder.join("1000.rs");
    let editor = Editor::new(&source, SOLUTION)?;
    write_cases(&folder.join("judge-data/1000"))?;
    let tested = || editor.save().and_then(|()| run(judge().arg("test").arg(&source)).map(drop));
    let by_hand = || {
        rustc("rustc".as_ref(), &source, bench)?;
        (0..CASES).try_for_each(|case| {
            let input = File::open(folder.join(format!("judge-data/1000/{case}.in")))?;
            run_silently(Command::new(bench.scratch().join("by-hand")).stdin(input))
        })
    };
    report(
        "`judge test` of an edited loose file",
        "`rustc -O` and the runs",
        &fastest_of_each(&[&tested, &by_hand])?,
    );
    Ok(())
}

pub(crate) fn watch(bench: &Bench) -> Result<()> {
    let root = bench.scratch().join("watched");
    run(judge().arg("init").arg(&root))?;
    run(judge().args(["new", "boj-1", "codeforces-1a"]).current_dir(&root))?;
    for (title, file, cases, judge_name) in [
        ("a loose file", "1000.rs", "1000", None),
        ("a BOJ problem", "crates/boj-1/src/main.rs", "boj-1", Some("boj")),
        (
            "a Codeforces problem",
            "crates/codeforces-1a/src/main.rs",
            "codeforces-1a",
            Some("codeforces"),
        ),
    ] {
        // The compiler that checks the file, since an older one has a slower linker.
        let version = &bench.workspace.judges.get(judge_name)?.compiler(Language::Rust).version;
        let compiler = version
            .as_deref()
            .and_then(|it| Toolchain::installed(Wanted::Release(it)))
            .map_or("rustc".into(), |it| it.rustc());
        let source = root.join(file);
        let editor = Editor::new(&source, SOLUTION)?;
        write_cases(&root.join("judge-data").join(cases))?;
        let mut watch = judge();
        watch.args(["watch", file]).current_dir(&root).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut watch = watch.spawn()?;
        let lines = RefCell::new(BufReader::new(watch.stdout.take().context("no output")?).lines());
        let until_written = || {
            let mut lines = lines.borrow_mut();
            let is_last =
                |line: &String| line.contains("target/submit/") || line.contains("0 passed");
            let last = lines.by_ref().map_while(Result::ok).find(is_last);
            last.filter(|line| line.contains("submit")).map(drop).context("`watch` wrote no file")
        };
        let saved = || editor.save().and_then(|()| until_written());
        let times = until_written()
            .and_then(|()| fastest_of_each(&[&saved, &|| rustc(&compiler, &source, bench)]));
        run(Command::new("kill").arg(watch.id().to_string()))?;
        watch.wait()?;
        report(&format!("From a save of {title} to its checked file"), "`rustc -O`", &times?);
    }
    Ok(())
}

pub(crate) fn library_edit(bench: &Bench) -> Result<()> {
    let root = bench.scratch().join("library");
    run(judge().arg("init").arg(&root))?;
    let manifest = |name: &str, rest: &str| {
        fs::create_dir_all(root.join("crates").join(name).join("src"))?;
        let text = format!("[package]\nname = '{name}'\nedition = '2021'\n{rest}");
        fs::write(root.join("crates").join(name).join("Cargo.toml"), text)
    };
    manifest("library", "")?;
    let (source, text) = (
        root.join("crates/library/src/lib.rs"),
        SOLUTION.replace("fn main", "#[inline]\npub fn solve"),
    );
    let editor = Editor::new(&source, &text)?;
    for name in (0..LIBRARY_USERS).map(|number| format!("problem-{number}")) {
        manifest(&name, "[dependencies]\nlibrary.path = '../library'")?;
        fs::write(
            root.join("crates").join(&name).join("src/main.rs"),
            "fn main() { library::solve() }",
        )?;
        write_cases(&root.join("judge-data").join(name))?;
    }
    let test = || run(judge().arg("test").current_dir(&root)).map(drop);
    let build =
        || run(Command::new("cargo").args(["build", "--release"]).current_dir(&root)).map(drop);
    let times = fastest_of_each(&[&|| editor.save().and_then(|()| test()), &|| {
        editor.save().and_then(|()| build())
    }])?;
    report(
        &format!("`judge test` of {LIBRARY_USERS} problems after a library edit"),
        "`cargo build --release`",
        &times,
    );
    println!("With no edit: {}.", milliseconds(fastest_of_each(&[&test])?[0]));
    Ok(())
}

fn write_cases(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for case in 0..CASES {
        fs::write(folder.join(format!("{case}.in")), format!("3 2\n1 2 {case}\n2 3 1\n"))?;
        fs::write(folder.join(format!("{case}.out")), format!("0\n{case}\n{}\n", case + 1))?;
    }
    Ok(())
}

fn rustc(compiler: &Path, source: &Path, bench: &Bench) -> Result<()> {
    let mut rustc = Command::new(compiler);
    run(rustc.args(["--edition=2021", "-O", "-o"]).arg(bench.scratch().join("by-hand")).arg(source))
        .map(drop)
}

fn report(subject: &str, baseline: &str, times: &[Duration]) {
    let (own, base, ratio) =
        (milliseconds(times[0]), milliseconds(times[1]), times[0].div_duration_f64(times[1]));
    println!("{subject}: {own}, against {base} for {baseline}: {ratio:.2}x.");
}
