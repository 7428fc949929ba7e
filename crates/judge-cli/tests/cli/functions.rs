//! Function-style problems, from `new` to the submitted file.

use crate::sandbox::{Reply, Sandbox};
use rstest::rstest;
use std::fs;
use std::path::Path;
use walkdir::WalkDir;

const DOUBLE: &str =
    "pub fn solution(n: i32, name: &str) -> Vec<String> { vec![name.into(); (n * 2) as usize] }";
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
    sandbox.judge("new programmers-1").expect(0, LIBRARY);
    sandbox.write(LIBRARY, library);
    sandbox
}

/// `swea-1`, whose `get_sum` has this body, and which has a case with no answer.
fn swea(body: &str) -> Sandbox {
    let sandbox = workspace();
    sandbox.write("given.cpp", COUNTER);
    sandbox.judge("new swea-1 --grader given.cpp").expect(0, "crates/swea-1/src/lib.rs");
    sandbox.judge_with_input("add swea-1 sample", "2 100\n1 2 3\n0 5 5\n").expect(0, "sample.in.");
    sandbox.judge("test").expect(1, "lengths.init.steps = \"?\"");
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
        sandbox.write(path, fs::read(file.path()).unwrap());
    }
    sandbox.write("judge-data/app/given.in", sandbox.read("input.txt"));
    sandbox.write("judge-data/app/given.out", sandbox.read("expected.txt"));
    sandbox
}

#[test]
fn a_pasted_table_becomes_cases_that_compare_as_values() {
    let sandbox = programmers(DOUBLE);
    let table = "n\tname\tresult\n1\t\"가\"\t[\"가\", \"\\uac00\"]\n0\t\"\"\t[ ]\n";
    sandbox
        .judge_with_input("add sample", &format!("{table}1.5\t\"\"\t[]\n"))
        .expect(1, "row 3, column 1");
    sandbox.judge_with_input("add one", "1\n2\n---\n[]\n").expect(1, "2 does not fit `&str`");
    assert_eq!(sandbox.listing("judge-data/programmers-1"), "");
    sandbox.judge_with_input("add sample", table).expect(0, "sample-2.out");
    sandbox
        .judge_with_input("add sample", table)
        .expect(1, "already has the case sample-1")
        .expect(1, "replace it as `sample --force`");
    sandbox
        .judge_with_input("add sample --force", "0\t\"\"\t[]")
        .expect(0, "from sample-2 on stay");
    sandbox.judge("test").expect(0, "2 passed");
    assert_eq!(
        sandbox.judge_with_input("run programmers-1 -", "1\n\"a\"\n").stdout,
        "[\"a\",\"a\"]\n"
    );

    sandbox.judge_with_input("add huge", "-2147483648\n\"\"\n---\n[]\n").expect(0, "huge.out");
    sandbox.judge("test --debug").expect(1, "lib.rs:1:").expect(1, "multiply with overflow");
    sandbox.judge("bundle --lang rust").expect(1, "leave out `--lang rust`");
    sandbox.write(LIBRARY, "pub fn solution(n: i32 {");
    sandbox.judge("test").expect(1, "unclosed delimiter");
}

#[test]
fn a_case_with_no_answer_must_score_the_mark() {
    let sandbox = swea("self.0[1]");
    sandbox.judge("test").expect(1, "#1·0");
    sandbox.judge("accept").expect(1, "#1·100");
    sandbox.judge("accept --compare none").expect(1, "#1·100");
    sandbox.judge("new swea-1 --grader given.cpp").expect(1, "set `grader`");
    assert!(!sandbox.has("crates/swea-1/tests"));
    let generator = "--generator 'sh -c \"echo 1 100; echo 1 1 2\"'";
    sandbox.judge(&format!("stress --command 'echo \"#1 0\"' {generator}")).expect(1, "Saved");

    sum_as(&sandbox, "self.0.iter().sum()");
    sandbox.judge("accept").expect(0, "2 passed");
    sandbox.write("crates/swea-1/given.cpp", COUNTER.replace("int getSum", "double getSum"));
    sandbox.judge("test").expect(1, "write `-> f64`");
}

#[test]
fn a_package_that_is_nearly_function_style_is_told_how() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[package]\nname = \"app\"\nedition = \"2021\"\n");
    sandbox.write("src/lib.rs", DOUBLE);
    sandbox.judge("test app").expect(2, "function-style");
    sandbox.judge("test").expect(1, "function-style");
    sandbox.append("Cargo.toml", "[package.metadata.judge]\njudge = \"programmers\"\n");
    fs::rename(sandbox.root.join("src/lib.rs"), sandbox.root.join("src/main.rs")).unwrap();
    sandbox.judge("test").expect(1, "move its functions to src/lib.rs");
}

#[test]
fn a_grader_that_does_not_compile_creates_nothing() {
    let sandbox = workspace();
    sandbox.write("main.cpp", "int main() { init(); }");
    sandbox.judge("new swea-1 --grader main.cpp").expect(1, "main.cpp:1:");
    assert!(!sandbox.has("crates"));
}

#[rstest]
#[ignore = "needs `scripts/setup cpp` and clang"]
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
    sandbox.judge("bundle").expect(0, "1/1");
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
        Reply::of(&mut sandbox.program(compiler, &arguments)).expect(0, "");
        let run =
            Reply::of(&mut sandbox.program("sh", "-c 'ulimit -s 1024; ./pasted < input.txt'"));
        assert_eq!(run.expect(0, "").stdout.trim_end(), sandbox.read("expected.txt").trim_end());
    }
}

#[test]
#[ignore = "needs `scripts/setup cpp`"]
fn sweas_file_follows_its_grader_and_cannot_print() {
    let sandbox = swea("self.0.iter().sum()");
    sandbox.judge("bundle").expect(0, "1/1");
    sandbox.append("crates/swea-1/given.cpp", "// Another version.\n");
    sandbox.judge("test").expect(0, "given.cpp");
    sum_as(&sandbox, "eprintln!(\"here\"); self.0.iter().sum()");
    sandbox.judge("bundle").expect(1, "eprintln!");
    sum_as(&sandbox, "std::time::Instant::now().elapsed().as_secs() as i32");
    sandbox.judge("bundle --no-verify").expect(0, "`Instant` or `SystemTime` makes");
}

#[test]
#[ignore = "needs `scripts/setup cpp`"]
fn unused_code_in_a_library_cannot_block_the_file() {
    let sandbox = fixture("programmers-scalars");
    sandbox.append("Cargo.toml", "[dependencies]\nkit = { path = \"kit\" }\n");
    sandbox.write("kit/Cargo.toml", "[package]\nname = \"kit\"\nedition = \"2021\"\n");
    let unused = "pub fn unused() { let _ = std::os::unix::process::parent_id(); }";
    sandbox.write("kit/src/lib.rs", format!("pub const WEEK: usize = 7;\n{unused}"));
    sandbox.write("src/lib.rs", sandbox.read("src/lib.rs").replace("% 7", "% kit::WEEK"));
    sandbox.judge("bundle").expect(0, "1/1");
    sandbox.write("kit/src/lib.rs", "pub const WEEK: usize = 8;");
    sandbox.judge("test").expect(1, "kit/src/lib.rs, and is removed");
}

#[test]
#[ignore = "needs `scripts/setup cpp`"]
fn without_clang_bundle_says_what_checked_the_file() {
    let sandbox = fixture("programmers-scalars");
    sandbox.append(
        "Cargo.toml",
        "[workspace.metadata.judge.programmers.cpp]\ncommand = \"no-clang {source} -o {binary}\"\n",
    );
    sandbox
        .judge("bundle")
        .expect(0, "no-clang, which is not installed here; checked the file with g++");
    assert!(sandbox.read("target/submit/app.cpp").len() <= 6_000);
}

#[test]
#[ignore = "needs `scripts/setup cpp`"]
fn exported_functions_with_an_empty_main_are_told_how() {
    let sandbox = Sandbox::sum("");
    sandbox.write(
        "crates/boj-1/src/main.rs",
        "#[no_mangle] pub extern \"C\" fn solution() -> i32 { 1 }\nfn main() {}",
    );
    sandbox
        .judge("bundle --lang cpp --no-verify")
        .expect(1, "function-style")
        .expect(1, "grader = ");
}
