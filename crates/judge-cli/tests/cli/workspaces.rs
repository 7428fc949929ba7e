//! Making problems in workspaces of every shape, and from templates.

use crate::sandbox::{Reply, SUM, Sandbox};
use serde_json::{Value, json};

fn fresh() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.judge("init").expect(0, "Created");
    sandbox
}

fn import(sandbox: &Sandbox, document: Value) -> Reply {
    sandbox.judge_with_input("import -", &document.to_string())
}

#[test]
fn new_takes_several_ids_and_links() {
    let sandbox = fresh();
    sandbox.judge("new boj-1 bjo-2").expect(2, "did you mean `boj`");
    sandbox
        .judge("new https://codeforces.com/contest/1/problems")
        .expect(2, "not the link of one problem");
    sandbox.judge("new https://atcoder.jp/contests/abc1").expect(2, "not the link of one problem");
    let made = sandbox.judge("new boj-1 cses-1068 https://judge.yosupo.jp/problem/unionfind");
    assert_eq!(
        made.expect(0, "cses-1068/src/main.rs, for the default judge").stdout.lines().count(),
        3
    );
    sandbox.judge("list").expect(0, "library-checker-unionfind  library-checker");
}

#[test]
fn new_hides_no_problem() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "# Mine\r\n[package]\r\nname = 'old'\r\nedition = '2021'\r\n");
    sandbox.write("src/bin/1000.rs", SUM);
    sandbox.write("src/bin/1001.rs", SUM);
    sandbox.judge("new boj-2000").expect(0, "`every-binary = true`");
    assert_eq!(sandbox.judge("new boj-2001").expect(0, "Created").stderr, "");
    assert_eq!(sandbox.judge("list").expect(0, "old-1001").stdout.lines().count(), 5);
    let manifest = sandbox.read("Cargo.toml");
    assert!(manifest.starts_with("# Mine\r\n") && !manifest.replace("\r\n", "").contains('\n'));
}

#[test]
fn a_template_is_copied_with_its_paths_mended() {
    let sandbox = fresh();
    sandbox.append("Cargo.toml", "[workspace.metadata.judge.boj]\ntemplate = 'start'");
    sandbox.write("lib/kit/Cargo.toml", "[package]\nname = 'kit'\nedition = '2021'");
    sandbox.write("lib/kit/src/lib.rs", "pub const N: u8 = 1;");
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
        .expect(0, "Created");
    assert!(sandbox.read("crates/boj-1/Cargo.toml").contains("\"../../lib/kit\" } # Mine"));
    sandbox.judge("test").expect(0, "AC ");
    sandbox.judge("new swea-1").expect(0, "Created");
    assert!(sandbox.read("crates/swea-1/src/main.rs").contains("An example to replace"));
    sandbox.append("Cargo.toml", "\n[workspace.metadata.judge.default]\ntemplate = 'absent'");
    sandbox.judge("new swea-2").expect(1, "`template` must name a crate's folder");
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
            .expect(0, "of 1");
        }
    }
    assert_eq!(
        sandbox.listing("crates"),
        "atcoder-abc9-all atcoder-abc9-all_2 codeforces-9a codeforces-9b2 example-round-9 example-round-9_2"
    );
    sandbox.judge("list").expect(0, "problemset/problem/9/B2");
}

#[test]
fn import_sets_the_files_and_list_takes_any_link() {
    let (sandbox, file) = (fresh(), |name| json!({"type": "file", "fileName": name}));
    let link = format!("https://example.org/1#{}", "a".repeat(70_000));
    import(
        &sandbox,
        json!({"url": link, "tests": [], "input": file("a.in"), "output": file("a.out")}),
    )
    .expect(0, "Created");
    assert!(
        sandbox
            .read("crates/example-1/Cargo.toml")
            .contains("input-file = \"a.in\"\noutput-file = \"a.out\"")
    );
    sandbox.judge("list").expect(0, &link);
}

#[test]
fn a_failed_write_leaves_the_manifest_whole_and_no_crate() {
    let sandbox = Sandbox::empty();
    let manifest = format!("[workspace]\nmembers = []\n{}", "# A long comment\n".repeat(5000));
    sandbox.write("Cargo.toml", &manifest);
    let mut limited = sandbox.program("sh", "-c 'ulimit -f 20; exec \"$@\"' sh");
    Reply::of(limited.args([env!("CARGO_BIN_EXE_judge"), "new", "boj-1"]))
        .expect(1, "cannot write");
    assert_eq!((sandbox.listing(""), sandbox.read("Cargo.toml")), ("Cargo.toml".into(), manifest));
}

#[test]
fn a_pattern_for_every_folder_does_not_take_ours() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = ['*']\nresolver = '2'\n");
    sandbox.write("a/Cargo.toml", "[package]\nname = 'a'\nedition = '2021'");
    sandbox.write("a/src/main.rs", SUM);
    sandbox.judge_with_input("add a one", "1\n---\n1\n").expect(0, "now on `exclude`");
    sandbox.judge("test").expect(0, "AC ");
    sandbox.judge("new boj-1").expect(0, "Created boj-1/src/main.rs");
    Reply::of(&mut sandbox.program("cargo", "metadata --no-deps --format-version 1"))
        .expect(0, "boj-1");
}

#[test]
fn init_breaks_no_other_workspace() {
    let sandbox = Sandbox::sum("");
    for folder in ["crates/inner", "crates"] {
        sandbox.judge(&format!("init {folder}")).expect(1, "none was made");
        assert_eq!(sandbox.listing("crates"), "boj-1");
    }
    sandbox.judge("init apart").expect(0, "Created");
    sandbox.judge("list").expect(0, "boj-1");
}

#[test]
fn a_folder_may_have_brackets_in_its_name() {
    let sandbox = Sandbox::empty();
    sandbox.judge("init '[백준] 풀이'").expect(0, "Created");
    let inside = |arguments| {
        Reply::of(sandbox.command(arguments).current_dir(sandbox.root.join("[백준] 풀이")))
    };
    inside("new boj-1 boj-2").expect(0, "boj-2");
    inside("list").expect(0, "boj-1").expect(0, "boj-2");
}
