//! The commands on this repository's own problems and templates.

use crate::sandbox::{Reply, Sandbox};
use std::fs;
use std::process::Command;

const PROBLEMS: &str = "algospot-clocksync boj-14891 swea-4013";

/// One test, because its steps share one slow build.
#[test]
fn the_daily_loop() {
    let sandbox = Sandbox::copy_of_repository("daily-loop");
    sandbox.judge("explain boj-14891 spreads-both-ways").snapshot("explain");
    sandbox.judge("explain boj-14891 most-move").expect(2, "did you mean `most-moves`?");
    finds_the_commonest_mistake_in_few_moves(&sandbox);
    for (problem, case) in [("boj-0", "2\n3 4\n---\n7\n"), ("swea-0", "1\n2\n3 4\n---\n#1 7\n")] {
        sandbox.judge(&format!("new {problem}")).expect(0, "Created");
        sandbox.judge(&format!("bundle {problem} --lang rust")).expect(0, "none");
        sandbox.judge(&format!("stress {problem} --runs 5")).expect(0, "5 runs agree");
        a_new_case_becomes_a_test(&sandbox, problem, case);
    }
}

fn finds_the_commonest_mistake_in_few_moves(sandbox: &Sandbox) {
    let reference = sandbox.read("crates/boj-14891/examples/reference.rs");
    let mistaken = reference
        .replace("puzzle.score()", "gear_kit::Mistake::ComparesAfterTurning.score(puzzle)");
    sandbox.write("crates/boj-14891/examples/mistaken.rs", mistaken);
    Reply::of(&mut sandbox.program(env!("CARGO"), "build -p boj-14891 --example mistaken"))
        .expect(0, "Finished");
    for seed in 100..105 {
        let arguments =
            format!("stress boj-14891 --seed {seed} --command target/debug/examples/mistaken");
        sandbox.judge(&arguments).expect(1, "Saved");
        let input = sandbox.read(&format!("judge-data/boj-14891/stress-{seed}.in"));
        assert!(input.lines().count() <= 4 + 1 + 3, "{input}");
    }
}

fn a_new_case_becomes_a_test(sandbox: &Sandbox, problem: &str, case: &str) {
    let cargo_test = |update: &str| {
        let arguments = format!("test -p {problem} --test cases");
        Reply::of(sandbox.program(env!("CARGO"), &arguments).env("INSTA_UPDATE", update))
    };
    cargo_test("no").expect(101, "has no cases");
    sandbox.write(&format!("judge-data/{problem}/lone.in"), "0\n");
    cargo_test("no").expect(101, "lone.out");
    sandbox.write(&format!("judge-data/{problem}/lone.out"), "wrong\n");
    cargo_test("always").expect(101, "wrong answer on line 1");
    assert!(!sandbox.has(&format!("crates/{problem}/tests/snapshots/lone.snap")));
    sandbox.judge_with_input(&format!("add {problem} lone --force"), case).expect(0, "Saved");
    cargo_test("no").expect(101, "its snapshot is new");
    cargo_test("always").expect(0, "1 passed");
    cargo_test("no").expect(0, "1 passed");
}

#[test]
#[ignore = "needs Rust 1.63, the wasm32 target and g++"]
fn every_submission_is_small_and_behaves_as_the_native_binary() {
    let sandbox = Sandbox::copy_of_repository("submissions");
    let rust = sandbox.judge(&format!("bundle {PROBLEMS} --lang rust")).expect(0, "rustc 1.63.");
    assert!(!rust.stderr.contains("DEAD CODE"), "{}", rust.stderr);
    assert!(sandbox.read("target/submit/boj-14891.rs").contains("trait Itertools"));
    sandbox.judge("bundle boj-14891 --judge algospot --stdout").expect(0, "rustc 1.63.");
    sandbox.judge(&format!("bundle {PROBLEMS} --lang cpp")).expect(0, "g++");
    sandbox.judge(&format!("test {PROBLEMS}")).expect(0, "0 failed");
    for problem in PROBLEMS.split(' ') {
        let rust = sandbox.read(&format!("target/submit/{problem}.rs"));
        assert!(rust.len() <= 24_000, "{problem}: {}", rust.len());
        let cpp = format!("target/submit/{problem}.cpp");
        assert!(sandbox.read(&cpp).len() <= 40_000 && sandbox.read(&cpp).is_ascii());
        let flags = format!(
            "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all {cpp} -o target/sanitized"
        );
        Reply::of(&mut sandbox.program("g++", &flags)).expect(0, "");
        for input in damaged_cases(&sandbox, problem) {
            sandbox.write("target/input", &input);
            let [native, translated] = [&format!("target/release/{problem}"), "target/sanitized"]
                .map(|path| {
                    let input = fs::File::open(sandbox.root.join("target/input")).unwrap();
                    Command::new(sandbox.root.join(path)).stdin(input).output().unwrap()
                });
            assert_eq!(native, translated, "{problem} on {}", input.escape_ascii());
        }
    }
}

/// Each case as it is, cut short, and with something spliced in.
fn damaged_cases(sandbox: &Sandbox, problem: &str) -> Vec<Vec<u8>> {
    let splices: [&[u8]; 6] =
        [b"5", b"\xff\0", "\u{2212}".as_bytes(), "\u{a0}\r\n".as_bytes(), b" 1 ", b"99999999999"];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut inputs = Vec::new();
    for case in
        judge_workspace::Case::all_in(&sandbox.root.join("judge-data").join(problem)).unwrap()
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
#[ignore = "needs Rust 1.63, the wasm32 target and g++"]
fn all_of_the_core_works_on_rust_1_63_and_in_cpp() {
    let sandbox = Sandbox::copy_of_repository("whole-core");
    sandbox.judge("new algospot-core").expect(0, "Created");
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
    sandbox.judge_with_input("add algospot-core all", case).expect(0, "Saved");
    let rust = sandbox.judge("bundle algospot-core").expect(0, "rustc 1.63.").expect(0, "1/1");
    assert_eq!(rust.stderr, "");
    sandbox.judge("bundle algospot-core --lang cpp").expect(0, "1/1");
}
