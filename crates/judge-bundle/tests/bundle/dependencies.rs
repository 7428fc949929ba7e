//! Cargo builds only the dependencies that the solution needs.

use std::process::Command;

use judge_bundle::Edition::*;
use judge_bundle::{Options, ProvidedCrate};
use rstest::rstest;

use crate::workspace::{Workspace, options};

/// `unused` leaves a file if it is built. It is also the only crate that turns on the feature of `base`.
const CONTEST: &str = r#"--- app 2021 kit magic unused
fn main() { println!("{} {}", magic::seven!(), kit::answer()); }
--- kit 2021 base
pub fn answer() -> u8 { base::ANSWER }
--- kit/build.rs
fn main() {}
--- base 2021
pub const ANSWER: u8 = if cfg!(from_script) { 42 } else { 0 };
--- base/Cargo.toml
[features]
extra = []
--- base/build.rs
fn main() { if std::env::var("CARGO_FEATURE_EXTRA").is_ok() { println!("cargo::rustc-cfg=from_script") } }
--- magic 2021
#[proc_macro] pub fn seven(_: proc_macro::TokenStream) -> proc_macro::TokenStream { "7".parse().unwrap() }
--- magic/Cargo.toml
[lib]
proc-macro = true
--- unused 2021
--- unused/Cargo.toml
base = { path = "../base", features = ["extra"] }
--- unused/build.rs
fn main() { std::fs::write("was-built", "").unwrap() }"#;

#[test]
fn a_crate_that_is_only_listed_is_not_built_and_its_features_still_count() {
    let workspace = Workspace::new(CONTEST);
    let bundle = workspace.bundle("app", &Options::default()).unwrap();
    assert_eq!(workspace.printed(&bundle, "rustc".as_ref()), "7 42\n");
    assert!(!workspace.path("unused/was-built").exists());
    let [_app, _kit, base] = &bundle.packages[..] else { panic!("{:?}", bundle.packages) };
    assert!(base.id.ends_with("/base#0.1.0") && base.features == ["extra"], "{base:?}");
}

#[test]
fn a_git_branch_and_a_patch_are_built_as_the_workspace_has_them() {
    let workspace = Workspace::new(
        r#"--- app 2021 unused
fn main() { println!("{}", remote::ANSWER); }
--- unused 2021
--- unused/build.rs
fn main() { std::fs::write("was-built", "").unwrap() }
--- remote/Cargo.toml
package = { name = "remote", version = "0.1.0", edition = "2021" }
build-dependencies.either = "1"
--- remote/src/lib.rs
pub const ANSWER: &str = env!("ANSWER");
--- remote/build.rs
fn main() { println!("cargo::rustc-env=ANSWER={}", either::PATCHED) }
--- fork/Cargo.toml
package = { name = "either", version = "1.99.0", edition = "2021" }
--- fork/src/lib.rs
pub const PATCHED: u8 = 42;"#,
    );
    let remote = workspace.path("remote");
    for arguments in ["init -b topic/a", "add .", "-c user.name=a -c user.email=a commit -m a"] {
        let git = Command::new("git").args(arguments.split(' ')).current_dir(&remote).output();
        assert!(git.unwrap().status.success());
    }
    let line = format!("remote = {{ git = 'file://{}', branch = 'topic/a' }}", remote.display());
    workspace.append("app/Cargo.toml", &line);
    workspace.append("Cargo.toml", "\n[patch.crates-io]\neither.path = 'fork'");
    std::fs::remove_file(workspace.path("Cargo.lock")).unwrap();
    let bundle = workspace.bundle("app", &Options::default()).unwrap();
    assert_eq!(workspace.printed(&bundle, "rustc".as_ref()), "42\n");
    assert!(!workspace.path("unused/was-built").exists());
}

#[test]
fn only_the_judges_crates_that_live_code_names_are_external() {
    let workspace = Workspace::new(
        "--- app 2021 itertools@0.16 num-traits@0.2
fn main() { itertools::join([1], \"\"); } fn unused() { num_traits::pow(2, 2); }",
    );
    // The other edition has rustc check the bundle against the judge's crates.
    let mut options = options(&[E2024], false, true);
    let offers = [("itertools", "0.16.0"), ("num-traits", "0.2.19")];
    options.crates = offers.map(|(name, version)| ProvidedCrate::new(name, version, &[])).into();
    let bundle = workspace.bundle("app", &options).unwrap();
    assert_eq!(bundle.external_crates, [("itertools".into(), options.crates[0].clone())]);
    assert_eq!(bundle.packages[1].external_name.as_deref(), Some("itertools"));
}

#[rstest]
#[case::all_macros("#[macro_use] extern crate itertools; fn main() { izip!([1], [2]); }")]
#[case::alias(
    "extern crate itertools as it; mod a { pub fn f() { it::join([1], \"\"); } } fn main() { a::f() }"
)]
fn a_crate_that_only_extern_crate_names_is_external(#[case] app: &str) {
    let workspace = Workspace::new(&format!("--- app 2021 itertools@0.16\n{app}"));
    let mut options = Options::default();
    options.crates = vec![ProvidedCrate::new("itertools", "0.16.0", &[])];
    let bundle = workspace.bundle("app", &options).unwrap();
    assert_eq!(bundle.external_crates, [("itertools".into(), options.crates[0].clone())]);
}

#[test]
fn a_file_outside_its_package_is_named_from_its_own_folder() {
    let workspace = Workspace::new(
        "--- 풀이/helper.rs\npub fn f() { print!(\"{}\", include_str!(\"data.txt\")) }
--- 풀이/data.txt\n7",
    );
    let main = workspace.path("풀이/1002 - 터렛.rs");
    let manifest = "풀이/target/judge/1002/Cargo.toml";
    let package = "package = { name = 'p', edition = '2021' }\n[workspace]";
    workspace
        .append(manifest, &format!("{package}\n[[bin]]\nname = 'p'\npath = '{}'", main.display()));
    let bundle = |code: &str| {
        std::fs::write(&main, code).unwrap();
        judge_bundle::bundle(&workspace.path(manifest), "p", &Options::default())
    };
    let made = bundle("mod helper; fn main() { helper::f() }").unwrap();
    assert_eq!(workspace.printed(&made, "rustc".as_ref()), "7\n");
    let files = ["1002 - 터렛.rs", "data.txt", "helper.rs"].map(|it| main.with_file_name(it));
    assert_eq!(made.files, files);
    let message = bundle("\nmod gone;").unwrap_err().to_string();
    assert_eq!(message, "1002 - 터렛.rs:2: the module `gone` has no file; create gone.rs");
}
