//! What the command hands to the bundler, and makes of its reply.

use crate::sandbox::{SUM, Sandbox};
use insta_cmd::assert_cmd_snapshot;

fn with_macro(body: &str) -> Sandbox {
    let sandbox = Sandbox::sum("[dependencies]\nmagic.path = '../magic'");
    sandbox.write(
        "crates/magic/Cargo.toml",
        "[package]\nname = 'magic'\nedition = '2021'\n[lib]\nproc-macro = true\n",
    );
    let signature =
        "#[proc_macro] pub fn same(tokens: proc_macro::TokenStream) -> proc_macro::TokenStream";
    sandbox.write("crates/magic/src/lib.rs", format!("{signature} {{ {body} }}"));
    sandbox.write("crates/boj-1/src/main.rs", format!("magic::same! {{ {SUM} }}"));
    sandbox
}

#[test]
fn a_proc_macro_is_expanded() {
    assert_cmd_snapshot!(with_macro("tokens").judge("bundle --stdout"), @r#"
    success: true
    exit_code: 0
    ----- stdout -----
    #![allow(warnings)]
    fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        println!("{}", text.split_whitespace().map(|n| n.parse::<i64>().unwrap()).sum::<i64>());
    }

    ----- stderr -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  rustc [version]  1/1  (printed)
    note: boj's Rust version is unknown, and may be older than the [version] that checked the file
    "#);
}

#[test]
fn a_proc_macro_that_cannot_be_expanded_is_refused_with_the_way_out() {
    let sandbox = with_macro(r#"assert!(std::env::args().any(|it| it == "boj_1")); tokens"#);
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: crates/boj-1/src/main.rs:1: cannot expand `same`, a procedural macro of the crate `magic`: rustc says
    error: [diagnostic]
     --> [temporary]/call.rs:1
    `--lang cpp` has no such limit, since it starts from compiled code
    ");
}

#[test]
fn the_judge_and_the_flags_reach_the_bundler() {
    let sandbox = Sandbox::sum("[features]\ndefault = ['local']\nlocal = []\nwide = []");
    let manifest = sandbox.read("crates/boj-1/Cargo.toml");
    sandbox.write("crates/boj-1/Cargo.toml", manifest.replace("2021", "2024"));
    sandbox.write(
        "crates/boj-1/src/main.rs",
        r#"fn main() { [cfg!(ONLINE_JUDGE), cfg!(feature = "local"), cfg!(feature = "wide")]; }"#,
    );
    assert_cmd_snapshot!(sandbox.judge("bundle --judge codeforces --no-verify --stdout --no-default-features -F wide"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    #![allow(warnings)]
    fn main() { [true, false, true]; }

    ----- stderr -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  codeforces  Rust 2024  [bytes] / 64,000  not compiled  not run  (printed)
    ");

    sandbox.write("crates/boj-1/src/main.rs", "use std::os::unix::io::FromRawFd; fn main() {}");
    assert_cmd_snapshot!(sandbox.judge("bundle --judge codeforces --no-verify"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1: crates/boj-1/src/main.rs:1: the judge runs Windows, which has no `std::os::unix`; use `std::io`, or put this under `#[cfg(unix)]` beside code for Windows
    ");
}
