//! The commands on this repository's own problems, templates and core.

use crate::sandbox::{Reply, Run, Sandbox};
use insta_cmd::assert_cmd_snapshot;
use serde_json::Value;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

const PROBLEMS: [&str; 3] = ["algospot-clocksync", "boj-14891", "swea-4013"];
const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A library or program of this workspace. After `cargo test --workspace` there is nothing to build.
fn built(name: &str) -> PathBuf {
    static ARTIFACTS: LazyLock<Vec<Value>> = LazyLock::new(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--workspace", "--examples", "--message-format=json"]);
        cargo.args(PROBLEMS.map(|problem| format!("--bin={problem}"))).current_dir(REPOSITORY);
        let messages = cargo.succeeds().stdout;
        let messages = messages.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        messages.filter(|message| message["reason"] == "compiler-artifact").collect()
    });
    let artifact = ARTIFACTS.iter().find(|artifact| artifact["target"]["name"] == name).unwrap();
    artifact["filenames"][0].as_str().unwrap().into()
}

fn copy(sandbox: &Sandbox, from: &str, to: &str) {
    sandbox.write(to, fs::read(Path::new(REPOSITORY).join(from)).unwrap());
}

/// A workspace whose libraries only re-export the builds that this test run already has.
fn workspace_on_built_libraries() -> Sandbox {
    let sandbox = Sandbox::empty();
    let mut manifest = "[workspace]\nmembers = ['crates/*']\nresolver = '2'\n".to_owned();
    let mut flags = Vec::new();
    for package in ["judge-core", "judge-testkit", "gear-kit", "itertools"] {
        let (name, folder) = (package.replace('-', "_"), format!("libraries/{package}"));
        let facade = format!("[package]\nname = '{package}'\nedition = '2021'");
        sandbox.write(&format!("{folder}/Cargo.toml"), facade);
        sandbox.write(&format!("{folder}/src/lib.rs"), format!("pub use built_{name}::*;"));
        manifest += &format!("dependencies.{package}.path = '{folder}'\n");
        let library = built(&name);
        flags.push(format!("--extern=built_{name}={}", library.display()));
        flags.push(format!("-Ldependency={}", library.parent().unwrap().display()));
    }
    sandbox.write("Cargo.toml", manifest);
    sandbox.write(".cargo/config.toml", format!("build.rustflags = {}", toml::Value::from(flags)));
    sandbox
}

#[test]
fn a_problem_is_explained_and_its_commonest_mistake_found_in_few_moves() {
    let sandbox = workspace_on_built_libraries();
    sandbox.judge("new boj-14891").succeeds();
    let manifest = sandbox.read("crates/boj-14891/Cargo.toml");
    let manifest = manifest.replace(
        "\n[dependencies]\n",
        "stress-size = 100\n[dependencies]\ngear-kit.workspace = true\n",
    );
    sandbox.write("crates/boj-14891/Cargo.toml", manifest);
    for role in ["explain", "generator", "reference"] {
        let path = format!("crates/boj-14891/examples/boj-14891-{role}.rs");
        copy(&sandbox, &path, &path);
    }
    for file in ["spreads-both-ways.in", "spreads-both-ways.out", "most-moves.in", "most-moves.out"]
    {
        let path = format!("judge-data/boj-14891/{file}");
        copy(&sandbox, &path, &path);
    }
    assert_cmd_snapshot!(sandbox.judge("explain boj-14891 spreads-both-ways"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Start

          1            0            1            0
       0     0      0     1      1     0      1     1
      0  (1)  0 != 1  (2)  1 != 0  (3)  1 != 0  (4)  0
       0     1      0     1      1     1      0     1
          1            1            1            1

    Move 1: gear 2 clockwise
      contacts: 1-2 differed, 2-3 differed, 3-4 differed
      turned:   gear 1 counter-clockwise, gear 2 clockwise, gear 3 counter-clockwise, gear 4 clockwise

          0            0            0            1
       1     0      1     0      1     1      0     0
      0  (1)  1 != 0  (2)  1 == 1  (3)  1 != 0  (4)  1
       0     1      1     1      0     1      1     0
          0            1            1            1

    Score from the top teeth: 0*1 + 0*2 + 0*4 + 1*8 = 8

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("explain boj-14891 most-move"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: no case or file is named `most-move`; did you mean `most-moves`?
    ");

    let mistaken = "fn main() { judge_core::run(|input, output| {
        let puzzle = gear_kit::boj::read(input)?;
        Ok(output.line(gear_kit::Mistake::ComparesAfterTurning.score(puzzle)))
    }) }";
    sandbox.write("crates/boj-14891/src/main.rs", mistaken);
    for seed in 100..105 {
        assert_cmd_snapshot!(sandbox.judge(&format!("stress boj-14891 --seed {seed}")));
        let input = sandbox.read(&format!("judge-data/boj-14891/stress-{seed}.in"));
        assert!(input.lines().count() <= 4 + 1 + 3, "{input}");
    }
}

#[test]
fn a_problem_on_the_core_works_as_it_is_made() {
    let sandbox = workspace_on_built_libraries();
    for (problem, case) in [("boj-0", "2\n3 4\n---\n7\n"), ("swea-0", "1\n2\n3 4\n---\n#1 7\n")] {
        sandbox.judge(&format!("new {problem}")).succeeds();
        a_new_case_becomes_a_test(&sandbox, problem, case);
        sandbox.adopt_generator(problem);
    }
    assert_cmd_snapshot!(sandbox.judge("stress boj-0 --runs 5"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    5 runs agree with the reference (seed 1, sizes 1 to 20)

    ----- stderr -----
    ");
    // Natively: for SWEA it would otherwise be the C++ file.
    assert_cmd_snapshot!(sandbox.judge("stress swea-0 --runs 5 --command target/debug/swea-0"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    5 runs agree with the reference (seed 1, sizes 1 to 20)

    ----- stderr -----
    ");
}

/// Most of what `cargo test` prints is Cargo's and insta's, so only our part is checked.
fn a_new_case_becomes_a_test(sandbox: &Sandbox, problem: &str, case: &str) {
    let cargo_test = |update: &str, status: i32, text: &str| {
        let arguments = format!("test -p {problem} --test cases");
        let reply = sandbox.program(env!("CARGO"), &arguments).env("INSTA_UPDATE", update).reply();
        assert!(reply.status == status && reply.to_string().contains(text), "{text}: {reply}");
    };
    cargo_test("no", 101, "has no cases");
    sandbox.write(&format!("judge-data/{problem}/lone.in"), "0\n");
    cargo_test("no", 101, "there is no answer, and its snapshot is new");
    sandbox.write(&format!("judge-data/{problem}/lone.out"), "wrong\n");
    cargo_test("always", 101, "wrong answer on line 1");
    assert!(!sandbox.has(&format!("crates/{problem}/tests/snapshots/lone.snap")));
    sandbox.judge_with_input(&format!("add {problem} lone --force"), case).succeeds();
    cargo_test("no", 101, "its snapshot is new");
    cargo_test("always", 0, "1 passed");
    cargo_test("no", 0, "1 passed");
}

#[test]
#[ignore = "needs Rust 1.63, g++ and the toolchain for C++ builds"]
fn every_submission_is_small_and_behaves_as_the_native_binary() {
    let sandbox = Sandbox::empty();
    // In the repository itself, which shares the builds with `scripts/bundle`.
    let judge = |arguments: &str| sandbox.judge(arguments).current_dir(REPOSITORY).succeeds();
    let old = judge("bundle boj-14891 --judge algospot --stdout");
    assert!(old.stderr.contains("rustc 1.63."), "{}", old.stderr);
    assert!(judge(&format!("test {}", PROBLEMS.join(" "))).stdout.contains("3 passed, 0 failed"));
    for problem in PROBLEMS {
        let compiler = if problem.starts_with("algospot") { "rustc 1.63." } else { "rustc" };
        let rust = judge(&format!("bundle {problem} --lang rust --stdout"));
        assert!(rust.stderr.contains(compiler), "{}", rust.stderr);
        assert!(!rust.stderr.contains("DEAD CODE"), "{}", rust.stderr);
        assert!(problem != "boj-14891" || rust.stdout.contains("trait Itertools"));
        assert!(rust.stdout.len() <= 28_000, "{problem}: {}", rust.stdout.len());
        let Reply { stdout: cpp, stderr, .. } =
            judge(&format!("bundle {problem} --lang cpp --stdout"));
        assert!(stderr.contains("g++"), "{stderr}");
        assert!(cpp.len() <= 20 << 10 && cpp.is_ascii(), "{problem}: {}", cpp.len());
        let sanitized = compile(&sandbox, &cpp, "-O1 -fsanitize=address,undefined");
        for input in damaged_cases(problem) {
            let [native, translated] = [&built(problem), &sanitized].map(|program| {
                sandbox.write("input", &input);
                let input = fs::File::open(sandbox.root.join("input")).unwrap();
                Command::new(program).stdin(input).output().unwrap()
            });
            assert_eq!(native, translated, "{problem} on {}", input.escape_ascii());
        }
    }
}

fn compile(sandbox: &Sandbox, cpp: &str, flags: &str) -> PathBuf {
    sandbox.write("main.cpp", cpp);
    let arguments = format!("{flags} -fno-sanitize-recover=all main.cpp -o translated");
    sandbox.program("g++", &arguments).succeeds();
    sandbox.root.join("translated")
}

/// Each case as it is, cut short, and with something spliced in.
fn damaged_cases(problem: &str) -> Vec<Vec<u8>> {
    let splices: [&[u8]; 6] =
        [b"5", b"\xff\0", "\u{2212}".as_bytes(), "\u{a0}\r\n".as_bytes(), b" 1 ", b"99999999999"];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut inputs = Vec::new();
    for case in
        judge_problem::Cases::in_folder(&Path::new(REPOSITORY).join("judge-data").join(problem))
            .unwrap()
            .cases
    {
        let input = fs::read(case.input_path().unwrap()).unwrap();
        for splice in splices {
            let (before, after) = input.split_at(rng.usize(..input.len()));
            inputs.extend([[before, splice, after].concat(), before.to_vec()]);
        }
        inputs.push(input);
    }
    inputs
}

#[test]
fn every_shape_of_problem_is_solved() {
    assert_solves_every_shape(&built("shapes"));
}

fn assert_solves_every_shape(program: &Path) {
    let (nines, zeros) = ("9".repeat(10_000), "0".repeat(10_000));
    let numbered: String = (1..=10).map(|case| format!("#{case} {}\n", 2 * case)).collect();
    let sandbox = Sandbox::empty();
    for (input, answer, status, complaint) in [
        ("numbers 3\n5 -10000000000 0", "-10000000000 0 5\n", 0, ""),
        ("grid 2 3\n#.가\nS . E\n", "가.#\nE.S\n", 0, ""),
        ("lines\n  a b \n\n\tc", "  a b \n\n\tc\n", 0, ""),
        (&format!("big {nines} 1"), &format!("1{zeros}\n"), 0, ""),
        ("floats 1 3", "0.3333333333333333 0.333\n", 0, ""),
        ("exit 50", "8\n", 0, ""),
        ("panic 5 4 0 2", "20\n25\n", 101, ""),
        ("numbered-grids 2 1 2", "#1\n0\n#2\n0 1\n2 3\n", 0, ""),
        ("ten-cases 1 2 3 4 5 6 7 8 9 10", &numbered, 0, ""),
        ("tree\n3 3\n", "", 1, "error: line 2: expected a tree\n"),
    ] {
        sandbox.write("input", input);
        let input = fs::File::open(sandbox.root.join("input")).unwrap();
        let reply = Command::new(program).stdin(input).reply();
        assert!(reply.status == status && reply.stderr.contains(complaint), "{reply}");
        assert_eq!(reply.stdout, answer);
    }
    assert_eq!(dialogue(program, 42), "! 42");
}

/// Answers each question only once it has come, and keeps the input open until the program ends.
fn dialogue(program: &Path, secret: u32) -> String {
    let mut command = Command::new(program);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(output).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    let next_line = || match lines.recv_timeout(Duration::from_secs(60)) {
        Err(mpsc::RecvTimeoutError::Timeout) => panic!("the program waits for too much"),
        line => line.ok(),
    };
    writeln!(input, "interactive").unwrap();
    let mut last = String::new();
    while let Some(line) = next_line() {
        if let Some(guess) = line.strip_prefix("? ") {
            writeln!(input, "{}", if secret > guess.parse().unwrap() { '>' } else { '<' }).unwrap();
        }
        last = line;
    }
    assert!(child.wait().unwrap().success());
    last
}

#[test]
#[ignore = "needs Rust 1.63, g++ and the toolchain for C++ builds"]
fn all_of_the_core_works_on_rust_1_63_and_in_cpp() {
    let sandbox = Sandbox::empty();
    sandbox.judge("init --core").arg(REPOSITORY).succeeds();
    copy(&sandbox, "Cargo.lock", "Cargo.lock");
    for problem in ["boj-0", "swea-0", "algospot-shapes", "algospot-core"] {
        sandbox.judge(&format!("new {problem}")).succeeds();
    }
    assert_cmd_snapshot!(sandbox.judge("bundle boj-0 swea-0 --lang rust"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-0  boj  Rust 2021  [bytes] / 524,288  rustc [version]  none  target/submit/boj-0.rs
    swea-0  swea  none  [bytes] / 102,400  rustc [version]  none  target/submit/swea-0.rs

    ----- stderr -----
    warning: swea-0: SWEA does not take Rust; submit the C++ build instead
    note: boj's Rust version is unknown, and may be older than the [version] that checked the file
    note: swea's Rust version is unknown, and may be older than the [version] that checked the file
    ");

    copy(&sandbox, "crates/judge-core/examples/shapes.rs", "crates/algospot-shapes/src/main.rs");
    assert_cmd_snapshot!(sandbox.judge("bundle algospot-shapes"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    algospot-shapes  algospot  Rust  [bytes] / 1,048,576  rustc 1.63.0  none  target/submit/algospot-shapes.rs

    ----- stderr -----
    ");
    let cpp = sandbox.judge("bundle algospot-shapes --lang cpp --no-verify --stdout").succeeds();
    assert_solves_every_shape(&compile(&sandbox, &cpp.stdout, "-O0"));

    sandbox.write(
        "crates/algospot-core/src/main.rs",
        r#"fn main() {
            judge_core::run(|input, output| judge_core::numbered_cases(input, output, |input| {
                let (big, word) = (input.int::<i128>("N")?, input.word("a word")?);
                let grid = input.digit_grid(1, 2, 0..=9, "a row")?;
                let half = input.parse::<f64>("X")? / 2.0;
                let rest = (input.line("a line")?, if input.has_more() { 'y' } else { 'n' });
                Ok(((big, word, grid), format!("{half:.1}"), rest))
            }).map(|()| writeln!(output, "{}", judge_core::run_on("", |_, _| Ok(())).status)))
        }"#,
    );
    let case = "1 -99999999999999999999 톱니 42 3 a b\n---\n#1 -99999999999999999999 톱니 4 2 1.5 a b n\n0\n";
    sandbox.judge_with_input("add algospot-core all", case).succeeds();
    assert_cmd_snapshot!(sandbox.judge("bundle algospot-core"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    algospot-core  algospot  Rust  [bytes] / 1,048,576  rustc 1.63.0  1/1  target/submit/algospot-core.rs

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("bundle algospot-core --lang cpp"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    algospot-core  algospot  C++  [bytes] / 1,048,576  g++ [version]  1/1  target/submit/algospot-core.cpp

    ----- stderr -----
    ");
}
