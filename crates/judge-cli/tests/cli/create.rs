//! The commands that create problems.

use crate::sandbox::{SUM, Sandbox};

#[test]
fn new_leaves_nothing_behind_when_it_fails() {
    let sandbox = Sandbox::sum("");
    sandbox.judge("new boj-1").expect(1, "already exists");
    assert_eq!(sandbox.read("crates/boj-1/src/main.rs"), SUM);
    sandbox.judge("new boj-2").expect(1, "[workspace.dependencies]");
    sandbox
        .append("Cargo.toml", "[workspace.dependencies]\njudge-core = '1'\njudge-testkit = '1'\n");
    sandbox.write("judge-data/boj-2", "a file is in the way");
    sandbox.judge("new boj-2").expect(1, "cannot create judge-data/boj-2");
    assert!(!sandbox.has("crates/boj-2"));
    assert_eq!(sandbox.root.read_dir().unwrap().count(), 3);
}

#[test]
fn new_keeps_a_judges_link_as_text() {
    let sandbox = Sandbox::sum("");
    sandbox
        .append("Cargo.toml", "[workspace.dependencies]\njudge-core = '1'\njudge-testkit = '1'\n");
    sandbox.append("Cargo.toml", "[workspace.metadata.judge.my-club]\nurl = \"x\\\"\\nfn/{id}\"\n");
    sandbox.judge("new my-club-7").snapshot("new");
    sandbox.judge("list").expect(0, "x\"\nfn/7");
    assert_eq!(sandbox.read("crates/my-club-7/src/main.rs").lines().nth(1), Some("//!"));
}
