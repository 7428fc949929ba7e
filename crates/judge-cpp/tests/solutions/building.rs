//! What the builds promise.

use crate::fixtures::{self, pinned_toolchain};
use judge_cpp::{Build, Library, Settings};
use rstest::rstest;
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
                std::fs::write(file, "pub fn sixth(n: u8) -> (u8, &'static str) { (6 / n, std::hint::black_box(file!())) }").unwrap();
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
    Ok(fixtures::build(&root.join("app/Cargo.toml"), "app", &root.join("out"))?.wasm)
}

#[test]
#[ignore = "needs the toolchain for C++ builds"]
fn two_checkouts_give_the_same_bytes() {
    let main = "fn main() { assert_eq!(kit::sixth(std::hint::black_box(2)).0, 3) }";
    let [first, second] = [(); 2].map(|()| build_app(checkout(main).path()).unwrap());
    let text = String::from_utf8_lossy(&first);
    assert!(text.contains("made.rs") && !text.contains("a checkout"));
    assert!(first == second);
}

#[rstest]
#[case::mistake("let _: u8 = true;", "mismatched types", false)]
#[cfg_attr(unix, case::os("use std::os::unix::net;", "net", true))]
#[cfg_attr(target_arch = "x86_64", case::arch("use std::arch::x86_64::__m256i;", "x86_64", true))]
#[ignore = "needs the toolchain for C++ builds"]
fn a_compile_error_blames_the_target_only_if_it_is_at_fault(
    #[case] code: &str,
    #[case] diagnostic: &str,
    #[case] is_the_target: bool,
) {
    let root = checkout(&format!("fn main() {{ {code} }}"));
    let message = build_app(root.path()).unwrap_err().to_string();
    assert!(message.contains(diagnostic) && message.contains("main.rs:1"), "{message}");
    assert_eq!(message.contains("builds natively, but"), is_the_target, "{message}");
}

#[rstest]
#[cfg(all(unix, target_arch = "x86_64"))]
#[case::this_system(r#"#[cfg(unix)] print!("taken"); #[cfg(not(unix))] print!("left")"#)]
#[case::this_processor(r#"#[cfg(target_arch = "x86_64")] print!("taken");"#)]
#[case::portable_twin(r#"#[cfg(unix)] use std::os::unix::net; #[cfg(not(unix))] print!("taken")"#)]
#[ignore = "needs the toolchain for C++ builds"]
fn the_whole_package_sees_this_machine_where_it_can(#[case] code: &str) {
    let wasm = build_app(checkout(&format!("fn main() {{ {code} }}")).path()).unwrap();
    assert!(String::from_utf8_lossy(&wasm).contains("taken"));
}

#[test]
#[ignore = "needs the toolchain for C++ builds"]
fn a_crate_without_support_is_named_with_what_brings_it() {
    let root = checkout("fn main() {}");
    let write = |name: &str, text: &str| {
        fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
        fs::write(root.path().join(name), text).unwrap();
    };
    write(
        "Cargo.toml",
        "[workspace]\nmembers = ['app']\nexclude = ['kit', 'dice']\nresolver = '2'",
    );
    write("kit/Cargo.toml", "[package]\nname = 'kit'\n[dependencies]\ndice.path = '../dice'");
    write("dice/Cargo.toml", "[package]\nname = 'dice'");
    write("dice/src/lib.rs", "#[cfg(target_family = \"wasm\")] compile_error!(\"no entropy\");");
    let message = build_app(root.path()).unwrap_err().to_string();
    for part in ["the crate `dice` has no support", "comes with `kit`", "no entropy"] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
#[ignore = "needs Rust 1.63 and the toolchain for C++ builds"]
fn only_the_pinned_toolchain_builds_the_library() {
    let (old, cache) = (
        judge_cargo::Toolchain::installed(judge_cargo::Wanted::Release("1.63")).unwrap(),
        tempfile::tempdir().unwrap(),
    );
    let error = Library::prepare(&pinned_toolchain().cargo(), &old.rustc(), cache.path(), || {});
    assert!(
        error
            .unwrap_err()
            .to_string()
            .contains("needs Rust 1.96.0 with `rust-src`; this one is 1.63")
    );
}

#[test]
fn a_build_without_a_library_is_an_error() {
    let missing = Path::new("no-such-cargo");
    let build = Build {
        cargo: missing,
        rustc: missing,
        manifest_path: "Cargo.toml".as_ref(),
        binary: "app",
        target_dir: "unused".as_ref(),
    };
    let error = judge_cpp::build(&build, &Settings::default()).unwrap_err();
    assert!(error.to_string().contains("`Library::prepare`"), "{error}");
}

#[test]
#[ignore = "needs the toolchain for C++ builds"]
fn a_wrapper_without_main_keeps_its_exports_and_imports() {
    let root = checkout(
        r#"#![no_main]
        #[link(wasm_import_module = "grader")] extern "C" { fn ask(n: u8) -> u8; }
        #[no_mangle] extern "C" fn solve(n: u8) -> u8 { unsafe { ask(kit::sixth(n).0) } }"#,
    );
    // Outside the wrapper's workspace, the user's crate is still the user's own.
    let workspace = "[workspace]\nmembers = ['app']\nexclude = ['kit']\nresolver = '2'";
    fs::write(root.path().join("Cargo.toml"), workspace).unwrap();
    fs::write(root.path().join("kit/Cargo.toml"), "[package]\nname = 'kit'\nlicense = 'MIT'")
        .unwrap();
    let kit = "#[cfg(any(unix, windows))] pub fn sixth(n: u8) -> (u8,) { (6 / n,) }";
    fs::write(root.path().join("kit/src/lib.rs"), kit).unwrap();
    let built = fixtures::build_with(
        &root.path().join("app/Cargo.toml"),
        "app",
        &root.path().join("out"),
        |settings| settings.is_wrapper = true,
    );
    let built = built.unwrap();
    assert!(!built.notices.contains("kit"), "{}", built.notices);
    let module = wasmi::Module::new(&wasmi::Engine::default(), built.wasm).unwrap();
    assert!(module.get_export("solve").is_some() && module.get_export("main").is_none());
    let imports = module.imports().map(|import| (import.module(), import.name()));
    assert_eq!(imports.collect::<Vec<_>>(), [("grader", "ask")]);
}
