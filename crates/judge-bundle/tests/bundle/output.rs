//! Properties of the text itself.

use judge_bundle::Edition::{self, *};
use judge_bundle::Options;
use rstest::rstest;

use crate::workspace::{Workspace, fixture, options};

#[rstest]
#[case::formatted("crate-graph", E2021, false)]
#[case::minified("minify-token-hazards", E2021, true)]
#[case::oldest_edition("dollar-crate-macro", E2015, false)]
fn the_text_is_as_recorded(#[case] name: &str, #[case] edition: Edition, #[case] minify: bool) {
    let workspace = Workspace::new(&fixture(&format!("programs/{name}.txt")));
    let bundle = workspace.bundle("app", &options(&[edition], minify, true)).unwrap();
    insta::assert_snapshot!(name, bundle.source);
}

#[test]
fn any_checkout_gives_the_same_bytes() {
    for name in ["build-script-output", "include-and-env", "macro-scopes"] {
        let [first, second] = [(); 2].map(|()| {
            let workspace = Workspace::new(&fixture(&format!("programs/{name}.txt")));
            workspace.bundle("app", &Options::default()).unwrap()
        });
        assert_eq!(first.source, second.source);
    }
}

#[test]
fn windows_text_is_read_as_rustc_reads_it() {
    let app = "\u{feff}//! Héader\r\nfn main() {\r\n\
               println!(\"{:?}\", (\"a\r\nb\", include_str!(\"t\")));\r\n}";
    let workspace =
        Workspace::new(&format!("--- app 2021\n{app}\n--- app/src/t\n\"*/\\\r\n\u{202e}"));
    workspace.check(&[Options::default()], "rustc".as_ref());
    let source = workspace.bundle("app", &Options::default()).unwrap().source;
    assert!(source.starts_with("//! Héader\n") && !source.contains('\r'), "{source}");
}
