//! Which of rustc's lints can never fail a build.

/// The lints that only ever warn, by the start of their names.
const WARNINGS: [&str; 9] = [
    "clippy",
    "dead_code",
    "deprecated",
    "missing_",
    "non_",
    "rustdoc",
    "unexpected_cfgs",
    "unreachable_",
    "unused",
];

/// Whether the `#![allow(warnings)]` that opens every bundle is sure to cover `lint`.
pub(crate) fn only_warns(lint: &str) -> bool {
    WARNINGS.iter().any(|start| lint.starts_with(start))
}
