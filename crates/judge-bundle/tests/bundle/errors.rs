//! What cannot be bundled gets a message.

use judge_bundle::Options;
use rstest::rstest;

use crate::workspace::Workspace;

#[test]
fn a_procedural_macro_that_fails_is_named() {
    let workspace = Workspace::new(
        "--- app 2021 magic\nfn main() { magic::make!() }
--- magic 2021
#[proc_macro] pub fn make(_: proc_macro::TokenStream) -> proc_macro::TokenStream { panic!(\"no luck\") }
--- magic/Cargo.toml\n[lib]\nproc-macro = true",
    );
    let error = workspace.bundle("app", &Options::default()).unwrap_err();
    let message = error.to_string();
    assert!(error.needs_expansion());
    assert!(
        ["main.rs:1: ", "`magic`", "no luck"].iter().all(|it| message.contains(it)),
        "{message}"
    );
}

#[test]
fn what_expansion_would_get_wrong_is_refused() {
    let workspace = Workspace::new(
        "--- app 2021 magic
--- magic 2021
use proc_macro::TokenStream;
use std::sync::atomic::{AtomicU8, Ordering};
static USES: AtomicU8 = AtomicU8::new(0);
#[proc_macro] pub fn same(tokens: TokenStream) -> TokenStream { tokens }
#[proc_macro] pub fn next(_: TokenStream) -> TokenStream { USES.fetch_add(1, Ordering::SeqCst).to_string().parse().unwrap() }
#[proc_macro] pub fn peek(_: TokenStream) -> TokenStream { USES.load(Ordering::SeqCst).to_string().parse().unwrap() }
#[macro_use] mod more;
declare!();
--- magic/src/more.rs
macro_rules! declare { () => { #[proc_macro] pub fn hidden(tokens: TokenStream) -> TokenStream { tokens } } }
--- magic/Cargo.toml\n[lib]\nproc-macro = true",
    );
    let get = "macro_rules! get { () => { magic::same!(x) } }";
    let say = r#"macro_rules! say { ($e:expr) => {{ let w = $e; magic::same!("{w}") }} }"#;
    for (program, cause) in [
        (format!("fn main() {{ let x = 1; {get}\nlet x = 2; get!(); }}"), "rename this variable"),
        (
            format!("fn x() {{}} {get} fn main() {{}}\nfn f(x: u8) {{ get!(); }}"),
            "rename this variable",
        ),
        ("fn main() { magic::next!();\nmagic::next!(); }".into(), "changes from one use"),
        ("fn main() { magic::next!();\nmagic::peek!(); }".into(), "changes from one use"),
        (format!("{say} fn main() {{ let w = 1;\nsay!(w); }}"), "rename the `w`"),
        ("fn main() {}\nuse magic::{same, hidden};".into(), "cannot expand `hidden`"),
    ] {
        std::fs::write(workspace.path("app/src/main.rs"), program).unwrap();
        let error = workspace.bundle("app", &Options::default()).unwrap_err();
        let message = error.to_string();
        assert!(
            error.needs_expansion() && message.contains("main.rs:2: ") && message.contains(cause),
            "{message}"
        );
    }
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
