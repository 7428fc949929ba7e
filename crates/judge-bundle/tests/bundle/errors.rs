//! What cannot be bundled gets a message.

use judge_bundle::Options;
use rstest::rstest;

use crate::workspace::{Workspace, options};

fn with_proc_macro(app: &str) -> Workspace {
    Workspace::new(&format!(
        "--- app 2021 kit\n{app}
--- kit 2021 labeller\npub use labeller::*; pub fn plain() {{}}
--- labeller 2021
use proc_macro::TokenStream as T;
#[proc_macro_derive(Label)] pub fn label(_: T) -> T {{ T::new() }}
#[proc_macro_attribute] pub fn fast(_: T, item: T) -> T {{ item }}
#[proc_macro] pub fn make(_: T) -> T {{ T::new() }}
--- labeller/Cargo.toml\n[lib]\nproc-macro = true"
    ))
}

#[rstest]
#[case::derive("use kit::Label; #[derive(Clone, Label)] struct S; fn main() { S; }")]
#[case::attribute("#[kit::fast] fn main() {}")]
#[case::item("kit::make!(); fn main() {}")]
fn a_procedural_macro_is_named(#[case] app: &str) {
    let error = with_proc_macro(app).bundle("app", &Options::default()).unwrap_err();
    let message = error.to_string();
    assert!(error.needs_expansion());
    assert!(message.contains("main.rs:1: ") && message.contains("`labeller`"), "{message}");
}

#[test]
fn an_unused_procedural_macro_is_no_obstacle() {
    let workspace = with_proc_macro("use kit::*; fn main() { plain(); println!(\"ok\") }");
    let editions = Options::default().editions;
    workspace.check(&[true, false].map(|shake| options(&editions, false, shake)), "rustc".as_ref());
}

#[rstest]
#[case::brackets("(", ")", 100_000, false)]
#[case::negations("!", "", 100_000, false)]
#[case::most_brackets("(", ")", 240, true)]
#[case::most_negations("!", "", 15_000, true)]
#[case::most_closures("|| ", "", 5_000, true)]
fn depth_never_overflows_the_stack(
    #[case] open: &str,
    #[case] close: &str,
    #[case] depth: usize,
    #[case] fits: bool,
) {
    let (open, close) = (open.repeat(depth), close.repeat(depth));
    let workspace = Workspace::new(&format!("--- app 2021\nfn main() {{ {open}1{close}; }}"));
    match workspace.bundle("app", &Options::default()) {
        Ok(_) => assert!(fits),
        Err(error) => {
            assert!(!fits && error.to_string().contains("main.rs:1: this is nested"), "{error}")
        }
    }
}

#[rstest]
#[case::no_manifest("gone/Cargo.toml", "app", "there is no file")]
#[case::workspace_manifest("Cargo.toml", "app", "has no [package]")]
#[case::wrong_binary("app/Cargo.toml", "other", "has no binary `other`; it has `app`")]
#[case::library("kit/Cargo.toml", "kit", "it has none")]
fn a_wrong_request_is_explained(#[case] manifest: &str, #[case] binary: &str, #[case] cause: &str) {
    let workspace = Workspace::new("--- app 2021\nfn main() {}\n--- kit 2021");
    let error =
        judge_bundle::bundle(&workspace.path(manifest), binary, &Options::default()).unwrap_err();
    assert!(error.to_string().contains(cause) && !error.needs_expansion(), "{error}");
}
