//! Refuses live code that the judge's system lacks. The check on this machine would let it pass.

use proc_macro2::{Span, TokenStream};

use super::skip_configured_out;
use crate::macros;
use crate::model::{Cfg, Part, Platforms, Result, SpannedError, System};
use crate::tokens::{Tokens, mentions, stream, trees};

/// The modules of `std::os` that Windows does not have.
const NOT_ON_WINDOWS: [&str; 3] = ["fd", "linux", "unix"];

/// Fails at the first use of a module of `std::os` that `system` does not have.
pub(crate) fn check(parts: &[Part], system: Option<System>) -> Result<()> {
    let Some(system @ System::Windows) = system else { return Ok(()) };
    let mut cfg = Cfg::default();
    cfg.platforms = Platforms::only(system);
    let mut selected = parts.iter().map(|part| macros::select(part.tokens.clone(), &cfg));
    let Some((span, module)) = selected.find_map(|it| first_use(it, &cfg)) else { return Ok(()) };
    let message = format!(
        "the judge runs Windows, which has no `std::os::{module}`; \
         use `std::io`, or put this under `#[cfg(unix)]` beside code for Windows"
    );
    Err(SpannedError::at(span, message))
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
    #[case::guarded_inside(
        "mod fast { #![cfg(unix)] pub fn g() { use std::os::unix; } }
        pub fn f() { #[cfg(unix)] fast::g(); }",
        Windows,
        false
    )]
    #[case::guarded_branches(
        "pub fn f() { #[cfg(unix)] if true {} else { std::os::unix::process::parent_id(); } }",
        Windows,
        false
    )]
    #[case::selected(
        "pub fn f() { cfg_select! { unix => { use std::os::unix; } _ => {} } }",
        Windows,
        false
    )]
    fn only_live_unguarded_code_is_refused(
        #[case] kit: &str,
        #[case] system: System,
        #[case] is_refused: bool,
    ) {
        let mut sample = Sample::new("fn main() { kit::f() }", kit);
        sample.options.system = Some(system);
        match is_refused {
            true => sample.assert_refused("kit.rs:2: the judge runs Windows"),
            false => sample.assert_has("fn f()"),
        }
    }
}
