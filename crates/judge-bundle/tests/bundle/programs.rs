//! Workspaces of our own, one for each kind of difficulty.

use judge_bundle::Edition::{self, *};
use judge_cargo::{Toolchain, Wanted};
use rstest::rstest;

use crate::workspace::{Workspace, fixture, options};

fn program(name: &str) -> Workspace {
    Workspace::new(&fixture(&format!("programs/{name}.txt")))
}

#[rstest]
#[case::build_script_output("build-script-output")]
#[case::cfg_features("cfg-features")]
#[case::crate_graph("crate-graph")]
#[case::crate_name_in_macro("crate-name-in-macro")]
#[case::crate_name_shadowing("crate-name-shadowing")]
#[case::dollar_crate_macro("dollar-crate-macro")]
#[case::edition_2015_library("edition-2015-library")]
#[case::edition_2018_no_std("edition-2018-no-std")]
#[case::edition_2024_syntax("edition-2024-syntax")]
#[case::edition_meanings("edition-meanings")]
#[case::include_and_env("include-and-env")]
#[case::lint_levels("lint-levels")]
#[case::macro_scopes("macro-scopes")]
#[case::minify_token_hazards("minify-token-hazards")]
#[case::module_file_layouts("module-file-layouts")]
#[case::procedural_macros("procedural-macros")]
#[case::shake_default_override("shake-default-override")]
#[case::shake_drop_flush("shake-drop-flush")]
#[case::shake_format_captures("shake-format-captures")]
#[case::shake_hidden_uses("shake-hidden-uses")]
fn prints_what_cargo_builds(#[case] name: &str) {
    let variants = [(false, true), (true, true), (false, false)];
    let variants = variants.map(|(minify, shake)| options(&[E2021, E2024], minify, shake));
    program(name).check(&variants, "rustc".as_ref());
}

#[rstest]
fn means_the_same_in_every_edition(
    #[values("edition-meanings", "edition-2015-library", "macro-scopes", "crate-graph")] name: &str,
) {
    let variant = |edition: Edition| options(&[edition], edition == E2018, true);
    program(name).check(&[E2015, E2018, E2024].map(variant), "rustc".as_ref());
}

#[test]
#[ignore = "needs Rust 1.63, which scripts/setup provides"]
fn compiles_on_the_oldest_judge() {
    let old = Toolchain::installed(Wanted::Release("1.63")).expect("Rust 1.63 is installed");
    for name in
        ["cfg-features", "crate-graph", "edition-meanings", "macro-scopes", "shake-hidden-uses"]
    {
        program(name).check(&[options(&[E2015], false, true)], &old.rustc());
    }
}
