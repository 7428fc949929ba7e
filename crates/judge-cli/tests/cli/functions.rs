//! Function-style problems, from `new` to the submitted file.

use crate::sandbox::{Run, Sandbox};
use insta::{allow_duplicates, assert_snapshot};
use insta_cmd::assert_cmd_snapshot;
use rstest::rstest;
use std::fs;
use std::path::Path;
use walkdir::WalkDir;

const DOUBLE: &str =
    "pub fn solution(n: i32, name: &str) -> Vec<String> { vec![name.into(); (n * 2) as usize] }";
const GIVEN_INPUT: &str = "judge-data/app/given.in";
const GIVEN_ANSWER: &str = "judge-data/app/given.out";
const LIBRARY: &str = "crates/programmers-1/src/lib.rs";

const COUNTER: &str = r##"#include <stdio.h>
extern void init(int N, int mSteps[]);
extern int getSum();
int main() {
    freopen("sample_input.txt", "r", stdin);
    int T, MARK, steps[2], sum;
    scanf("%d %d", &T, &MARK);
    for (int t = 1; t <= T; t++) {
        scanf("%d %d %d", steps, steps + 1, &sum);
        init(2, steps);
        printf("#%d %d\n", t, getSum() == sum ? MARK : 0);
    }
}
"##;

fn workspace() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]\nresolver = \"2\"\n");
    sandbox
}

fn programmers(library: &str) -> Sandbox {
    let sandbox = workspace();
    sandbox.judge("new programmers-1").succeeds();
    sandbox.write(LIBRARY, library);
    sandbox
}

/// `swea-1`, whose `get_sum` has this body, and which has a case with no answer.
fn swea(body: &str) -> Sandbox {
    let sandbox = workspace();
    sandbox.write("given.cpp", COUNTER);
    sandbox.judge("new swea-1 --grader given.cpp").succeeds();
    sandbox.judge_with_input("add swea-1 sample", "2 100\n1 2 3\n0 5 5\n").succeeds();
    allow_duplicates! {
        assert_cmd_snapshot!(sandbox.judge("test"), @r#"
        success: false
        exit_code: 1
        ----- stdout -----

        ----- stderr -----
        error: swea-1: the parameter `steps` of `init` needs its length from the statement; add this to [package.metadata.judge] in Cargo.toml, and fill it in:
          lengths.init.steps = "?"    # a number, or arithmetic on n
        If the solution only writes that array, take a `&mut Vec` instead.
        "#);
    }
    let manifest = sandbox.read("crates/swea-1/Cargo.toml");
    sandbox.write(
        "crates/swea-1/Cargo.toml",
        manifest.replace("# lengths", "lengths").replace("\"?\"", "\"n\""),
    );
    sum_as(&sandbox, body);
    sandbox
}

fn sum_as(sandbox: &Sandbox, body: &str) {
    let init = "pub fn init(_n: usize, steps: &[i32]) -> Self { Self(steps.into()) }";
    let library = format!(
        "pub struct S(Vec<i32>); impl S {{ {init}\npub fn get_sum(&self) -> i32 {{ {body} }} }}"
    );
    sandbox.write("crates/swea-1/src/lib.rs", library);
}

/// One of `judge-function`'s fixtures, as the problem `app`.
fn fixture(name: &str) -> Sandbox {
    let (sandbox, fixtures) =
        (Sandbox::empty(), Path::new("../judge-function/tests/fixtures").join(name));
    // The benchmark builds one of them in place.
    let entries = WalkDir::new(&fixtures).into_iter().filter_entry(|it| it.file_name() != "target");
    for file in entries.flatten().filter(|it| it.path().is_file()) {
        let path = file.path().strip_prefix(&fixtures).unwrap().to_str().unwrap();
        let path = match path {
            "input.txt" => GIVEN_INPUT,
            "expected.txt" => GIVEN_ANSWER,
            path => path,
        };
        sandbox.write(path, fs::read(file.path()).unwrap());
    }
    sandbox
}

#[test]
fn a_pasted_table_becomes_cases_that_compare_as_values() {
    let sandbox = programmers(DOUBLE);
    let table = "n\tname\tresult\n1\t\"가\"\t[\"가\", \"\\uac00\"]\n0\t\"\"\t[ ]\n";
    assert_cmd_snapshot!(sandbox.judge_with_input("add sample", &format!("{table}1.5\t\"\"\t[]\n")), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: nothing is stored: row 3, column 1 (`n`): 1.5 does not fit `i32`, which is `int` on the judge
    ");
    assert_cmd_snapshot!(sandbox.judge_with_input("add one", "1\n2\n---\n[]\n"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: nothing is stored: the case (`name`): 2 does not fit `&str`, which is `std::string` on the judge
    ");
    assert_eq!(sandbox.listing("judge-data/programmers-1"), "");
    assert_cmd_snapshot!(sandbox.judge_with_input("add sample", table), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Saved judge-data/programmers-1/sample-1.in and judge-data/programmers-1/sample-1.out.
    Saved judge-data/programmers-1/sample-2.in and judge-data/programmers-1/sample-2.out.
    Run it:              judge test programmers-1
    Record its snapshot: judge accept programmers-1

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge_with_input("add sample", table), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: programmers-1 already has the case sample-1; choose another name, or replace it as `sample --force`
    ");
    assert_cmd_snapshot!(sandbox.judge_with_input("add sample --force", "0\t\"\"\t[]"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Saved judge-data/programmers-1/sample-1.in and judge-data/programmers-1/sample-1.out.
    Run it:              judge test programmers-1
    Record its snapshot: judge accept programmers-1

    ----- stderr -----
    note: the cases from sample-2 on stay as they were
    ");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    programmers-1
      AC  sample-1 [time] [memory]
      AC  sample-2 [time] [memory]
    2 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge_with_input("run programmers-1 -", "1\n\"a\"\n"), @r#"
    success: true
    exit_code: 0
    ----- stdout -----
    ["a","a"]

    ----- stderr -----
    [time], [memory]
    "#);

    assert_cmd_snapshot!(sandbox.judge_with_input("add huge", "-2147483648\n\"\"\n---\n[]\n"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Saved judge-data/programmers-1/huge.in and judge-data/programmers-1/huge.out.
    Run it:              judge test programmers-1
    Record its snapshot: judge accept programmers-1

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test --debug"), @r#"
    success: false
    exit_code: 1
    ----- stdout -----
    programmers-1
      RE  huge [time] [memory]
          ended with exit status: 101
          input:
            -2147483648
            ""
          expected output:
          > []
          output: (nothing)
          standard error:
            
            thread '<unnamed>' panicked at crates/programmers-1/src/lib.rs:1:72:
            attempt to multiply with overflow
      AC  sample-1 [time] [memory]
      AC  sample-2 [time] [memory]
    2 passed, 1 failed

    ----- stderr -----
    "#);
    assert_cmd_snapshot!(sandbox.judge("bundle --lang rust"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: programmers-1: a function-style problem is linked to the judge's C++, so its file is C++ too; leave out `--lang rust`
    ");
    sandbox.write(LIBRARY, "pub fn solution(n: i32 {");
    let reply = sandbox.judge("test").reply();
    assert_snapshot!(reply, @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: [diagnostic]
     --> crates/programmers-1/src/lib.rs:1
    error: programmers-1 does not build; fix the errors above
    ");
    assert!(reply.stderr.contains("unclosed delimiter"));
}

#[test]
fn a_case_with_no_answer_must_score_the_mark() {
    let sandbox = swea("self.0[1]");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    swea-1
      WA  sample [time] [memory]
          line 1 differs
          expected: #1·100
          found:    #1·0
          input:
            2 100
            1 2 3
            0 5 5
          sub-case 1 of 2, which `sample#1` names:
          input:
            1 2 3
          output:
            #1 0
    0 passed, 1 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("accept"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    swea-1
      WA  sample [time] [memory]
          line 1 differs
          expected: #1·100
          found:    #1·0
          input:
            2 100
            1 2 3
            0 5 5
    0 passed, 1 failed
    No snapshot has changed.

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("accept --compare none"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    swea-1
      WA  sample [time] [memory]
          line 1 differs
          expected: #1·100
          found:    #1·0
          input:
            2 100
            1 2 3
            0 5 5
    0 passed, 1 failed
    No snapshot has changed.

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("new swea-1 --grader given.cpp"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: swea-1 already exists; choose another name, or delete it first. To give it a grader, copy that into its folder, and set `grader` to the file's name under [package.metadata.judge] in its Cargo.toml
    ");
    assert!(!sandbox.has("crates/swea-1/tests"));
    let generator = "--generator 'sh -c \"echo 1 100; echo 1 1 2\"'";
    assert_cmd_snapshot!(sandbox.judge(&format!("stress --command 'echo \"#1 0\"' {generator}")), @"
    success: false
    exit_code: 1
    ----- stdout -----
    WA on run 1 with seed 1
          input:
            1 100
            1 1 2
          solution:
            #1 0
          line 1 differs
          expected: #1·100
          found:    #1·0
    Saved judge-data/swea-1/stress-1.in.

    ----- stderr -----
    ");

    sum_as(&sandbox, "self.0.iter().sum()");
    assert_cmd_snapshot!(sandbox.judge("accept"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    swea-1
      AC  sample [time] [memory]
      AC  stress-1 [time] [memory]
    2 passed, 0 failed
    Wrote crates/swea-1/tests/snapshots/sample.snap
    Wrote crates/swea-1/tests/snapshots/stress-1.snap

    ----- stderr -----
    ");
    sandbox.write("crates/swea-1/given.cpp", COUNTER.replace("int getSum", "double getSum"));
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: swea-1: the result of `get_sum` does not match given.cpp
      C++:  double getSum()
      Rust: fn get_sum(&self) -> i32
      write `-> f64`
    ");
}

#[test]
fn a_package_that_is_nearly_function_style_is_told_how() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[package]\nname = \"app\"\nedition = \"2021\"\n");
    sandbox.write("src/lib.rs", DOUBLE);
    assert_cmd_snapshot!(sandbox.judge("test app"), @r#"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: app has only a library. If the judge calls your functions, this is a function-style problem: write them as plain `pub fn`s in src/lib.rs, and under [package.metadata.judge] set `judge = "programmers"`, or name the judge's file as `grader = "main.cpp"`
    "#);
    assert_cmd_snapshot!(sandbox.judge("test"), @r#"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: this workspace has no binary; add a problem with `judge new`
    app has only a library. If the judge calls your functions, this is a function-style problem: write them as plain `pub fn`s in src/lib.rs, and under [package.metadata.judge] set `judge = "programmers"`, or name the judge's file as `grader = "main.cpp"`
    "#);
    sandbox.append("Cargo.toml", "[package.metadata.judge]\njudge = \"programmers\"\n");
    fs::rename(sandbox.root.join("src/lib.rs"), sandbox.root.join("src/main.rs")).unwrap();
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: app is function-style, so the judge supplies `main`; move its functions to src/lib.rs, as `pub fn`s
    ");
}

#[test]
fn a_grader_that_does_not_compile_creates_nothing() {
    let sandbox = workspace();
    sandbox.write("main.cpp", "int main() { init(); }");
    assert_cmd_snapshot!(sandbox.judge("new swea-1 --grader main.cpp"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: the grader main.cpp does not compile; g++ says:
    [sandbox]/main.cpp:1: error: [diagnostic]
    ");
    assert!(!sandbox.has("crates"));
}

#[rstest]
#[ignore = "needs clang and the toolchain for C++ builds"]
fn the_file_passes_linked_and_pasted(
    #[values(
        "every-call",
        "every-callback",
        "every-json",
        "grader-callbacks",
        "pro-arrays",
        "pro-state",
        "pro-strings",
        "programmers-nested",
        "programmers-scalars"
    )]
    name: &str,
) {
    let sandbox = fixture(name);
    assert_cmd_snapshot!(sandbox.judge("bundle"));
    let file = sandbox.read("target/submit/app.cpp");
    if name.starts_with("pro-") {
        assert!(!file.contains("#include") && !file.contains("printf") && !file.contains("fwrite"));
    }
    let Some(main) = ["main.cpp", "caller.cpp"].into_iter().find(|main| sandbox.has(main)) else {
        return assert_eq!(name, "every-json");
    };
    sandbox.write("pasted.cpp", file + &sandbox.read(main).replace("freopen", "// freopen"));
    let sanitized = "-fsanitize=address,undefined -fno-sanitize-recover";
    let level = if name.ends_with("-scalars") { "-O2" } else { "-O0" };
    let mut builds = vec![("g++", format!("{level} {sanitized}"))];
    builds.extend(name.starts_with("every-").then_some(("clang++", "-O2".into())));
    for (compiler, flags) in builds {
        let arguments = format!("{flags} -std=c++11 pasted.cpp -o pasted");
        sandbox.program(compiler, &arguments).succeeds();
        let run = sandbox
            .program("sh", &format!("-c 'ulimit -s 1024; ./pasted < {GIVEN_INPUT}'"))
            .succeeds();
        assert_eq!(run.stdout.trim_end(), sandbox.read(GIVEN_ANSWER).trim_end());
    }
}

#[test]
#[ignore = "needs the toolchain for C++ builds"]
fn sweas_file_follows_its_grader_and_cannot_print() {
    let sandbox = swea("self.0.iter().sum()");
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    swea-1  swea  C++  [bytes] / 102,400  g++ [version]  1/1  target/submit/swea-1.cpp

    ----- stderr -----
    ");
    sandbox.append("crates/swea-1/given.cpp", "// Another version.\n");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    swea-1
      AC  sample [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    note: target/submit/swea-1.cpp no longer matches crates/swea-1/given.cpp, and is removed
    ");
    sum_as(&sandbox, "eprintln!(\"here\"); self.0.iter().sum()");
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: swea-1: the solution prints (`print!`, `println!`, `eprintln!`, `dbg!`, `stdout` or `stderr`), and the judge allows no I/O function in it; remove that, or keep it under `#[cfg(debug_assertions)]`
    ");
    sum_as(&sandbox, "std::time::Instant::now().elapsed().as_secs() as i32");
    assert_cmd_snapshot!(sandbox.judge("bundle --no-verify"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    swea-1  swea  C++  [bytes] / 102,400  not compiled  not run  target/submit/swea-1.cpp

    ----- stderr -----
    warning: swea-1: `Instant` or `SystemTime` makes the file include <chrono>, and some of this judge's problems allow no header; if this one does not, count steps instead
    ");
}

#[test]
#[ignore = "needs the toolchain for C++ builds"]
fn unused_code_in_a_library_cannot_block_the_file() {
    let sandbox = fixture("programmers-scalars");
    sandbox.append("Cargo.toml", "[dependencies]\nkit = { path = \"kit\" }\n");
    sandbox.write("kit/Cargo.toml", "[package]\nname = \"kit\"\nedition = \"2021\"\n");
    let unused = "pub fn unused() { let _ = std::os::unix::process::parent_id(); }";
    sandbox.write("kit/src/lib.rs", format!("pub const WEEK: usize = 7;\n{unused}"));
    sandbox.write("src/lib.rs", sandbox.read("src/lib.rs").replace("% 7", "% kit::WEEK"));
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    app  programmers  C++  [bytes]  [compiler]  1/1  target/submit/app.cpp

    ----- stderr -----
    ");
    sandbox.write("kit/src/lib.rs", "pub const WEEK: usize = 8;");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    app
      WA  given [time] [memory]
          line 1 differs
          expected: 89900545547295633
          found:    89896312547292811
          input:
            365
            90071992547409931
            -3000000002
          expected output:
          > 89900545547295633
          output:
          > 89896312547292811
    0 passed, 1 failed

    ----- stderr -----
    note: target/submit/app.cpp no longer matches kit/src/lib.rs, and is removed
    ");
}

#[test]
#[ignore = "needs the toolchain for C++ builds"]
fn without_clang_bundle_says_what_checked_the_file() {
    let sandbox = fixture("programmers-scalars");
    sandbox.append(
        "Cargo.toml",
        "[workspace.metadata.judge.programmers.cpp]\ncommand = \"no-clang {source} -o {binary}\"\n",
    );
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    app  programmers  C++  [bytes]  [compiler]  1/1  target/submit/app.cpp

    ----- stderr -----
    note: programmers compiles with no-clang, which is not installed here; checked the file with g++ [version]
    ");
    assert!(sandbox.read("target/submit/app.cpp").len() <= 6_000);
}

#[test]
#[ignore = "needs the toolchain for C++ builds"]
fn exported_functions_with_an_empty_main_are_told_how() {
    let sandbox = Sandbox::sum("");
    sandbox.write(
        "crates/boj-1/src/main.rs",
        "#[no_mangle] pub extern \"C\" fn solution() -> i32 { 1 }\nfn main() {}",
    );
    assert_cmd_snapshot!(sandbox.judge("bundle --lang cpp --no-verify"), @r#"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: `main` neither reads nor writes, and a C++ program would not offer the `#[no_mangle]` functions `solution`. If the judge calls your functions, this is a function-style problem: write them as plain `pub fn`s in src/lib.rs, and under [package.metadata.judge] set `judge = "programmers"`, or name the judge's file as `grader = "main.cpp"`
    "#);
}
