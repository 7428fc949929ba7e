//! What `build_wasm` promises.

use crate::build;
use judge_cpp::{Build, build_wasm};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

/// A workspace whose binary has paths in it: its own, a library's and a generated file's.
fn checkout(main: &str) -> TempDir {
    let manifest = |name| format!("[package]\nname = '{name}'\nedition = '2021'\n");
    let files = [
        ("Cargo.toml", "[workspace]\nmembers = ['app', 'kit']\nresolver = '2'".into()),
        ("app/Cargo.toml", manifest("app") + "[dependencies]\nkit.path = '../kit'"),
        ("app/src/main.rs", main.into()),
        ("kit/Cargo.toml", manifest("kit")),
        ("kit/src/lib.rs", r#"include!(concat!(env!("OUT_DIR"), "/made.rs"));"#.into()),
        (
            "kit/build.rs",
            r#"fn main() {
                let file = std::env::var("OUT_DIR").unwrap() + "/made.rs";
                std::fs::write(file, "pub fn sixth(n: u8) -> u8 { 6 / n }").unwrap();
            }"#
            .into(),
        ),
    ];
    let root = tempfile::Builder::new().prefix("a checkout").tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn build_app(root: &Path) -> Result<Vec<u8>, judge_cpp::Error> {
    build(&root.join("app/Cargo.toml"), "app", &root.join("out"))
}

#[test]
#[ignore = "needs the wasm32 target"]
fn two_checkouts_give_the_same_bytes() {
    let main = "fn main() { assert_eq!(kit::sixth(std::hint::black_box(2)), 3) }";
    let [first, second] = [(); 2].map(|()| build_app(checkout(main).path()).unwrap());
    let text = String::from_utf8_lossy(&first);
    assert!(text.contains("made.rs") && !text.contains("a checkout"));
    assert!(first == second);
}

#[test]
#[ignore = "needs the wasm32 target"]
fn a_compile_error_carries_the_diagnostics() {
    let root = checkout("fn main() { let _: usize = 1 << 40; }");
    let message = build_app(root.path()).unwrap_err().to_string();
    assert!(message.contains("will overflow") && message.contains("main.rs:1"), "{message}");
}

#[test]
fn a_missing_cargo_is_named() {
    let missing = Path::new("no-such-cargo");
    let build = Build {
        cargo: missing,
        rustc: missing,
        manifest_path: "Cargo.toml".as_ref(),
        binary: "app",
        target_dir: "unused".as_ref(),
    };
    assert!(build_wasm(&build).unwrap_err().to_string().starts_with("cannot run no-such-cargo"));
}
