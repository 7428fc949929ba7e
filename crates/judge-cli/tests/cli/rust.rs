//! What the command hands to the bundler, and makes of its reply.

use crate::sandbox::{SUM, Sandbox};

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
    let source = with_macro("tokens").judge("bundle --stdout").expect(0, "1/1").stdout;
    assert!(!source.contains("magic"), "{source}");
}

#[test]
fn a_proc_macro_that_cannot_be_expanded_is_refused_with_the_way_out() {
    let sandbox = with_macro(r#"assert!(std::env::args().any(|it| it == "boj_1")); tokens"#);
    sandbox.judge("bundle").expect(1, "magic").expect(1, "--lang cpp");
}

#[test]
fn the_judge_and_the_flags_reach_the_bundler() {
    let sandbox = Sandbox::sum("[features]\ndefault = ['local']\nlocal = []\nwide = []");
    let manifest = sandbox.read("crates/boj-1/Cargo.toml");
    sandbox.write("crates/boj-1/Cargo.toml", manifest.replace("2021", "2024"));
    sandbox.write(
        "crates/boj-1/src/main.rs",
        r#"use std::os::unix::io::FromRawFd;
        fn main() { [cfg!(ONLINE_JUDGE), cfg!(feature = "local"), cfg!(feature = "wide")]; }"#,
    );
    let reply = sandbox
        .judge("bundle --judge codeforces --no-verify --stdout --no-default-features -F wide")
        .expect(0, "main.rs:1: the judge runs Windows")
        .expect(0, "Rust 2024");
    assert!(reply.stdout.contains("[true, false, true]"), "{}", reply.stdout);
}
