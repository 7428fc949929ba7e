//! Making problems in workspaces of every shape, and from templates.

use crate::sandbox::{Run, SUM, Sandbox};
use insta_cmd::assert_cmd_snapshot;
use serde_json::{Value, json};
use std::process::Command;

fn fresh() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.judge("init").succeeds();
    sandbox
}

fn import(sandbox: &Sandbox, document: Value) -> Command {
    sandbox.judge_with_input("import -", &document.to_string())
}

#[test]
fn new_takes_several_ids_and_links() {
    let sandbox = fresh();
    assert_cmd_snapshot!(sandbox.judge("new boj-1 bjo-2"), @r#"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: "bjo-2" cannot name a problem: did you mean `boj`? For a site named `bjo`, give the problem's link
    "#);
    assert_cmd_snapshot!(sandbox.judge("new https://codeforces.com/contest/1/problems"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: https://codeforces.com/contest/1/problems is not the link of one problem; give that, or an id such as boj-1000
    ");
    assert_cmd_snapshot!(sandbox.judge("new https://atcoder.jp/contests/abc1"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: https://atcoder.jp/contests/abc1 is not the link of one problem; give that, or an id such as boj-1000
    ");
    assert_cmd_snapshot!(sandbox.judge("new boj-1 poj-1068 https://judge.yosupo.jp/problem/unionfind"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Created crates/boj-1/src/main.rs
    Created crates/poj-1068/src/main.rs, for the default judge
    Created crates/library-checker-unionfind/src/main.rs

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("list"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem                    judge            from      cases  link
    boj-1                      boj              settings  0      https://www.acmicpc.net/problem/1
    library-checker-unionfind  library-checker  settings  0      https://judge.yosupo.jp/problem/unionfind
    poj-1068                   default          -         0      -

    ----- stderr -----
    ");
}

#[test]
fn new_hides_no_problem() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "# Mine\r\n[package]\r\nname = 'old'\r\nedition = '2021'\r\n");
    sandbox.write("src/bin/1000.rs", SUM);
    sandbox.write("src/bin/1001.rs", SUM);
    assert_cmd_snapshot!(sandbox.judge("new boj-2000"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Created crates/boj-2000/src/main.rs

    ----- stderr -----
    note: Cargo.toml now has `every-binary = true`, so that the binaries without judge settings stay problems
    ");
    assert_cmd_snapshot!(sandbox.judge("new boj-2001"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Created crates/boj-2001/src/main.rs

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("list"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem   judge    from      cases  link
    boj-2000  boj      settings  0      https://www.acmicpc.net/problem/2000
    boj-2001  boj      settings  0      https://www.acmicpc.net/problem/2001
    old-1000  default  -         0      -
    old-1001  default  -         0      -

    ----- stderr -----
    ");
    let manifest = sandbox.read("Cargo.toml");
    assert!(manifest.starts_with("# Mine\r\n") && !manifest.replace("\r\n", "").contains('\n'));
}

#[test]
fn a_template_is_copied_with_its_paths_mended() {
    let sandbox = fresh();
    sandbox.append("Cargo.toml", "[workspace.metadata.judge.boj]\ntemplate = 'start'");
    sandbox.library("lib/kit", "pub const N: u8 = 1;");
    sandbox.write("lib/far.rs", "pub const N: u8 = 1;");
    sandbox.write(
        "start/Cargo.toml",
        "[package]\nname = 'start'\nedition = '2021'\nmetadata.judge.compare = 'tokens'\n\
         [dependencies]\nkit = { path = '../lib/kit' } # Mine\n[workspace]",
    );
    sandbox.write("start/src/lib.rs", "pub const N: u8 = 1;");
    sandbox.write(
        "start/src/main.rs",
        "#[path = \"../../lib/far.rs\"] mod far;\nfn main() { println!(\" {}\", kit::N + far::N + start::N) }",
    );
    let tests = json!([{"input": "", "output": "3"}]);
    import(&sandbox, json!({"url": "https://www.acmicpc.net/problem/1", "tests": tests}))
        .succeeds();
    assert!(sandbox.read("crates/boj-1/Cargo.toml").contains("\"../../lib/kit\" } # Mine"));
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  sample-1 [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    sandbox.judge("new swea-1").succeeds();
    assert!(sandbox.read("crates/swea-1/src/main.rs").contains("An example to replace"));
    sandbox.append("Cargo.toml", "\n[workspace.metadata.judge.default]\ntemplate = 'absent'");
    assert_cmd_snapshot!(sandbox.judge("new swea-2"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: swea-2: cannot read absent/Cargo.toml; `template` must name a crate's folder, from the workspace's root: No such file or directory (os error 2)
    ");
}

#[test]
fn a_contests_page_gives_a_problem_for_each_title() {
    let sandbox = fresh();
    for site in
        ["atcoder.jp/contests/abc9/all", "codeforces.com/contest/9/problems", "example.org/round/9"]
    {
        for title in ["A. One", "B2. Two", "A. One"] {
            let tests = json!([{"input": title, "output": ""}]);
            import(
                &sandbox,
                json!({"name": title, "url": format!("https://{site}"), "tests": tests}),
            )
            .succeeds();
        }
    }
    assert_eq!(
        sandbox.listing("crates"),
        "atcoder-abc9-all atcoder-abc9-all_2 codeforces-9a codeforces-9b2 example-round-9 example-round-9_2"
    );
    assert_cmd_snapshot!(sandbox.judge("list"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem             judge       from      cases  link
    atcoder-abc9-all    atcoder     settings  1      https://atcoder.jp/contests/abc9/all
    atcoder-abc9-all_2  atcoder     settings  1      https://atcoder.jp/contests/abc9/all
    codeforces-9a       codeforces  settings  1      https://codeforces.com/problemset/problem/9/A
    codeforces-9b2      codeforces  settings  1      https://codeforces.com/problemset/problem/9/B2
    example-round-9     default     -         1      https://example.org/round/9
    example-round-9_2   default     -         1      https://example.org/round/9

    ----- stderr -----
    ");
}

#[test]
fn import_sets_the_files_and_list_takes_any_link() {
    let (sandbox, file) = (fresh(), |name| json!({"type": "file", "fileName": name}));
    let link = format!("https://example.org/1#{}", "a".repeat(70_000));
    import(
        &sandbox,
        json!({"url": link, "tests": [], "input": file("a.in"), "output": file("a.out")}),
    )
    .succeeds();
    assert!(
        sandbox
            .read("crates/example-1/Cargo.toml")
            .contains("input-file = \"a.in\"\noutput-file = \"a.out\"")
    );
    assert!(sandbox.judge("list").succeeds().stdout.contains(&link));
}

#[test]
fn a_failed_write_leaves_the_manifest_whole_and_no_crate() {
    let sandbox = Sandbox::empty();
    let manifest = format!("[workspace]\nmembers = []\n{}", "# A long comment\n".repeat(5000));
    sandbox.write("Cargo.toml", &manifest);
    let mut limited = sandbox.program("sh", "-c 'ulimit -f 20; exec \"$@\"' sh");
    assert_cmd_snapshot!(limited.args([env!("CARGO_BIN_EXE_judge"), "new", "boj-1"]), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: cannot create crates/boj-1: cannot write Cargo.toml; check the folder, its permissions and the free space: File too large (os error 27)
    ");
    assert_eq!((sandbox.listing(""), sandbox.read("Cargo.toml")), ("Cargo.toml".into(), manifest));
}

#[test]
fn a_pattern_for_every_folder_does_not_take_ours() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = ['*']\nresolver = '2'\n");
    sandbox.write("a/Cargo.toml", "[package]\nname = 'a'\nedition = '2021'");
    sandbox.write("a/src/main.rs", SUM);
    assert_cmd_snapshot!(sandbox.judge_with_input("add a one", "1\n---\n1\n"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Saved judge-data/a/one.in and judge-data/a/one.out.
    Run it:              judge test a
    Record its snapshot: judge accept a

    ----- stderr -----
    note: `members` would take judge-data for a package, so it is now on `exclude` in Cargo.toml
    ");
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    a
      AC  one [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    note: `members` would take target for a package, so it is now on `exclude` in Cargo.toml
    ");
    assert_cmd_snapshot!(sandbox.judge("new boj-1"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Created boj-1/src/main.rs

    ----- stderr -----
    note: Cargo.toml now has `every-binary = true`, so that the binaries without judge settings stay problems
    ");
    let metadata = sandbox.program("cargo", "metadata --no-deps --format-version 1").succeeds();
    assert!(metadata.stdout.contains("boj-1"));
}

#[test]
fn init_breaks_no_other_workspace() {
    let sandbox = Sandbox::sum("");
    for folder in ["crates/inner", "crates"] {
        assert_cmd_snapshot!(sandbox.judge(&format!("init {folder}")));
        assert_eq!(sandbox.listing("crates"), "boj-1");
    }
    assert_cmd_snapshot!(sandbox.judge("init apart"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Created apart/Cargo.toml
    Created apart/.gitignore
    Created apart/.gitattributes
    Next, in that folder:
      judge new boj-1000

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("list"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  from      cases  link
    boj-1    boj    settings  1      -

    ----- stderr -----
    ");
}

#[test]
fn a_folder_may_have_brackets_in_its_name() {
    let sandbox = Sandbox::empty();
    sandbox.judge("init '[백준] 풀이'").succeeds();
    let inside = sandbox.root.join("[백준] 풀이");
    assert_cmd_snapshot!(sandbox.judge("new boj-1 boj-2").current_dir(&inside), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Created crates/boj-1/src/main.rs
    Created crates/boj-2/src/main.rs

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("list").current_dir(&inside), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  from      cases  link
    boj-1    boj    settings  0      https://www.acmicpc.net/problem/1
    boj-2    boj    settings  0      https://www.acmicpc.net/problem/2

    ----- stderr -----
    ");
}
