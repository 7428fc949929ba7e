//! What the command hands to the translator, and makes of its reply.

use crate::sandbox::{Reply, SUM, Sandbox};

#[test]
fn without_the_wasm_target_the_other_problems_are_still_written() {
    let sandbox = Sandbox::sum("");
    sandbox.problem("swea-1", "", SUM);
    sandbox.write(
        "crates/swea-1/Cargo.toml",
        sandbox.read("crates/swea-1/Cargo.toml").replace("\"boj\"", "\"swea\""),
    );
    // Hides every toolchain from the search, and leaves Cargo its own compiler.
    let toolchain = judge_workspace::Toolchain::local().unwrap();
    let mut command = sandbox.command("bundle --no-verify");
    command.env("PATH", "").env("XDG_CACHE_HOME", &sandbox.root).env("RUSTUP_HOME", &sandbox.root);
    command.env("CARGO", toolchain.cargo()).env("RUSTC", toolchain.rustc());
    Reply::of(&mut command).expect(1, "rustup target add wasm32-unknown-unknown");
    assert!(sandbox.has("target/submit/boj-1.rs"));
    sandbox.judge("bundle swea-1 --lang rust").expect(0, "SWEA does not take Rust");
}

#[test]
#[ignore = "needs the wasm32 target"]
fn standard_streams_are_refused_in_cpp_even_without_cases() {
    let sandbox = Sandbox::sum("");
    std::fs::remove_dir_all(sandbox.root.join("judge-data")).unwrap();
    sandbox.judge("bundle --lang cpp").expect(1, "judge-core");
}
