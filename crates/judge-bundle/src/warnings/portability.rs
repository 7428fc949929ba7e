//! Finds live code that the judge's system lacks. The check on this machine would let it pass.

use proc_macro2::{Span, TokenStream};

use super::skip_configured_out;
use crate::macros;
use crate::model::{Cfg, Part, Platforms, System};
use crate::tokens::{Tokens, mentions, stream, trees};

/// The modules of `std::os` that Windows does not have.
const NOT_ON_WINDOWS: [&str; 3] = ["fd", "linux", "unix"];

/// At most one warning for each crate.
pub(crate) fn warnings(parts: &[Part], system: Option<System>) -> Vec<(Span, String)> {
    let Some(system @ System::Windows) = system else { return Vec::new() };
    let mut cfg = Cfg::default();
    cfg.platforms = Platforms::only(system);
    let places =
        parts.iter().filter_map(|part| first_use(macros::select(part.tokens.clone(), &cfg), &cfg));
    let warning = |(span, module)| {
        let message = format!(
            "the judge runs Windows, which has no `std::os::{module}`; \
             use `std::io`, or put this under `#[cfg(unix)]` beside code for Windows"
        );
        (span, message)
    };
    places.map(warning).collect()
}

fn first_use(tokens: TokenStream, cfg: &Cfg) -> Option<(Span, String)> {
    let tokens = trees(tokens);
    let mut at = 0;
    while at < tokens.len() {
        if let Some(end) = skip_configured_out(&tokens, at, cfg) {
            at = end;
            continue;
        }
        if tokens.is_word(at, "os") && tokens.is_op(at + 1, "::") {
            let next = stream(tokens.get(at + 3..at + 4)?);
            if let Some(module) = NOT_ON_WINDOWS.iter().find(|it| mentions(next.clone(), &[it])) {
                return Some((tokens[at].span(), module.to_string()));
            }
        } else if let Some(found) = tokens.group(at).and_then(|it| first_use(it.stream(), cfg)) {
            return Some(found);
        }
        at += 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::model::System::{self, *};
    use crate::testing::Sample;

    #[rstest]
    #[case::import("pub fn f() {\nuse std::os::unix::io::FromRawFd; }", Windows, true)]
    #[case::list("pub fn f() {\nuse std::{io, os::{fd::RawFd, raw}}; }", Windows, true)]
    #[case::other_system("pub fn f() { use std::os::unix; }", Linux, false)]
    #[case::dead("pub fn f() {} fn g() { use std::os::unix; }", Windows, false)]
    #[case::guarded("#[cfg(unix)] pub fn f() { use std::os::unix; }", Windows, false)]
    #[case::selected(
        "pub fn f() { cfg_select! { unix => { use std::os::unix; } _ => {} } }",
        Windows,
        false
    )]
    fn only_live_unguarded_code_is_named(
        #[case] kit: &str,
        #[case] system: System,
        #[case] warns: bool,
    ) {
        let mut sample = Sample::new("fn main() { kit::f() }", kit);
        sample.options.system = Some(system);
        let warnings = sample.bundle().unwrap().warnings;
        assert_eq!(warnings.len(), usize::from(warns), "{warnings:?}");
        assert!(warnings.iter().all(|it| it.starts_with("kit.rs:2: the judge runs Windows")));
    }
}
