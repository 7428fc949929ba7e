//! Moves code from the edition that it was written in to the one that the judge compiles with.
//!
//! What can be rewritten with the same meaning is; what could change silently is refused.

mod drop_order;
mod into_iter;
mod obstacles;
mod opaque_types;
mod panics;
mod repair;
mod rustc;
mod shims;
mod spelling;
mod step;

use itertools::Itertools;
use syn::parse_quote;

use self::step::Move;
use crate::model::{BINARY, Edition, Part, Program, Result};
use crate::print::Printer;

/// The editions on offer, with those last in which the program might not compile.
pub(crate) fn by_preference(program: &Program, offered: &[Edition]) -> Vec<Edition> {
    let is_doubtful = |to| {
        program.files().any(|(_, unit, file)| {
            obstacles::might_not_compile(file, Move { from: unit.edition, to })
        })
    };
    offered.iter().copied().unique().sorted_by_key(|&edition| is_doubtful(edition)).collect()
}

/// The part of the move that needs syntax trees, before linking.
pub(crate) fn adapt_trees(program: &mut Program, to: Edition) -> Result<()> {
    drop_order::check(program, to)?;
    let mut enters_2024 = false;
    for (_, unit, file) in program.files_mut() {
        let step = Move { from: unit.edition, to };
        obstacles::check(file, step)?;
        opaque_types::keep_captures(file, step);
        enters_2024 |= step.enters(Edition::E2024);
    }
    if let Some(root) = &mut program.crates[BINARY].file {
        // What is left of a library is full of unused things, and no one will act on a warning.
        root.attrs.insert(
            0,
            if enters_2024 {
                parse_quote!(#![allow(warnings, static_mut_refs)])
            } else {
                parse_quote!(#![allow(warnings)])
            },
        );
    }
    Ok(())
}

/// The rest of the move, on linked tokens and then on the text.
pub(crate) fn adapt_and_print(
    mut parts: Vec<Part>,
    to: Edition,
    printer: &Printer,
) -> Result<String> {
    for part in &mut parts {
        let step = Move { from: part.edition, to };
        part.tokens = panics::keep_messages(spelling::respell(part.tokens.clone(), step), step);
    }
    shims::supply_prelude(&mut parts, to);
    into_iter::keep_meaning(&mut parts, to, printer)?;
    repair::repair(printer.print(&parts), &parts, to)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::model::Edition::{self, *};
    use crate::testing::Sample;

    #[rstest]
    #[case::plain_panic(r#"fn f() { panic!("{x}") }"#, E2018, E2021, r#"panic!("{{x}}")"#)]
    #[case::formatted_panic(
        r#"fn f() { assert!(a < b, "{x}") }"#,
        E2021,
        E2018,
        r#"assert!(a < b, "{}", format_args!("{x}"))"#
    )]
    #[case::gen_("fn gen() {}", E2021, E2024, "fn r#gen")]
    #[case::fragment("macro_rules! m { ($p:pat) => {} }", E2018, E2021, "$p:pat_param")]
    #[case::foreign(r#"extern "C" { fn f(); }"#, E2021, E2024, r#"unsafe extern "C""#)]
    #[case::capture("fn f<T>(_: &T) -> impl Sized {}", E2021, E2024, "impl Sized + use<T>")]
    #[case::borrow("fn f(v: &u8) -> impl Sized { v }", E2024, E2021, "impl Sized + '_")]
    #[case::prelude(
        "fn f() { u8::try_from(1); }",
        E2021,
        E2018,
        "use crate::prelude_2021::*; fn f"
    )]
    #[case::harmless_guard(
        "fn f(c: &C) -> u8 { let k = 1; c.borrow().v + k }",
        E2024,
        E2015,
        "c.borrow()"
    )]
    fn rewrites(
        #[case] kit: &str,
        #[case] from: Edition,
        #[case] to: Edition,
        #[case] expected: &str,
    ) {
        Sample::moved(kit, from, to).assert_has(expected);
    }

    #[rstest]
    #[case::async_("async fn f() {}", E2018, E2015, "`async` needs")]
    #[case::let_chain("fn f() { if let A = a && b {} }", E2024, E2021, "a `let` chain")]
    #[case::local_enum(
        "fn f() { enum E {} use E::*; }",
        E2021,
        E2015,
        "edition 2015 cannot import"
    )]
    #[case::own_try_into("trait T { fn try_into(&self); }", E2018, E2021, "from edition 2021 on")]
    #[case::held_borrow(
        "fn f() { if let Some(_) = c.borrow().get() {} else {} }",
        E2024,
        E2021,
        "a value here"
    )]
    #[case::guard_of_local(
        "fn f() -> u8 { let c = new(); c.borrow().v }",
        E2024,
        E2021,
        "a value here"
    )]
    #[case::tail(
        "impl Drop for D {} fn f() { let a = 1; D::new().get() }",
        E2021,
        E2024,
        "a value here"
    )]
    #[case::closure(
        "impl Drop for D {} fn f(d: (D, u8)) { move || d.1; }",
        E2018,
        E2021,
        "a value here"
    )]
    fn refuses(#[case] kit: &str, #[case] from: Edition, #[case] to: Edition, #[case] cause: &str) {
        Sample::moved(kit, from, to).assert_refused(&format!("kit.rs:1: {cause}"));
    }

    #[rstest]
    #[case::plain("fn main() {}", E2021)]
    #[case::dead_chain("fn main() {} fn f() { if a && let A = a {} }", E2021)]
    #[case::chain("fn main() { if a && let A = a {} }", E2024)]
    #[case::capture("fn main() { f } fn f(a: &u8, b: &u8) -> impl Sized {}", E2024)]
    fn takes_2024_only_if_needed(#[case] app: &str, #[case] expected: Edition) {
        let sample = Sample { edition: E2024, ..Sample::new(app, "") };
        assert_eq!(sample.bundle().unwrap().edition, expected);
    }
}
