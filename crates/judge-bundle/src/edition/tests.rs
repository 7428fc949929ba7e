use rstest::rstest;

use super::diagnostics::Finding;
use super::rustc::Rustc;
use crate::cargo::Build;
use crate::model::Edition::{self, *};
use crate::model::Program;
use crate::testing::{Sample, printed};

/// A value that says when it is dropped.
const NOISY: &str = r#"
struct N(u8);
impl Drop for N { fn drop(&mut self) { print!("{} ", self.0) } }
impl N { fn get(&self) -> Option<u8> { self.0.checked_sub(5) } }"#;

fn moved(code: &str, from: Edition, to: Edition) -> Sample<'_> {
    let mut sample = Sample { edition: from, ..Sample::new(code, "") };
    sample.options.editions = vec![to];
    sample
}

#[rstest]
#[case::plain_panic(r#"fn f() { panic!("{x}") }"#, E2018, E2021, r#"panic!("{{x}}")"#)]
#[case::formatted_panic(
    r#"fn f(a: u8, x: u8) { assert!(a < 1, "{x}") }"#,
    E2021,
    E2018,
    r#"assert!(a < 1, "{}", format_args!("{x}"))"#
)]
#[case::beside_own_macro(
    r#"macro_rules! assert { ($($t:tt)*) => {} } fn f() { assert!(a, "{x}"); std::assert!(true, "{x}"); panic!("{x}") }"#,
    E2018,
    E2021,
    r#"assert!(a, "{x}"); std::assert!(true, "{{x}}"); panic!("{{x}}")"#
)]
#[case::quoted_gen("fn f() { stringify!(gen); }", E2021, E2024, "stringify!(gen)")]
#[case::gen_("fn gen() {}", E2021, E2024, "fn r#gen")]
#[case::fragment("macro_rules! m { ($p:pat) => {} }", E2018, E2021, "$p:pat_param")]
#[case::foreign(r#"extern "C" { fn f(); }"#, E2021, E2024, r#"unsafe extern "C""#)]
#[case::capture("fn f<T>(_: &T) -> impl Sized {}", E2021, E2024, "impl Sized + use<T>")]
#[case::borrow("fn f(v: &u8) -> impl Sized { v }", E2024, E2021, "impl Sized + '_")]
#[case::prelude("fn f() { u8::try_from(1); }", E2021, E2018, "use crate::prelude_2021::*; fn f")]
#[case::trait_object("fn f(_: &std::hash::Hasher) {}", E2018, E2021, "&dyn std::hash::Hasher")]
#[case::now_unsafe(r#"fn f() { std::env::set_var("a", "b"); }"#, E2021, E2024, "unsafe { std::env")]
#[case::now_denied(
    "static mut A: u8 = 0; fn f() { unsafe { &A }; }",
    E2021,
    E2024,
    "warnings, static_mut_refs"
)]
#[case::only_memory(
    "fn f(p: (String, String)) -> usize { let c = move || p.0.len(); if let Some(n) = vec![c()].first() { *n } else { 0 } }",
    E2024,
    E2015,
    "let c = move || p.0.len(); if let Some(n) = vec"
)]
#[case::lock_released_sooner(
    "use std::io::*; fn f() -> bool { let out = BufWriter::new(stdout()); stdin().lock().read(&mut []).is_ok() }",
    E2021,
    E2024,
    "stdout()); stdin().lock()"
)]
fn rewrites(#[case] kit: &str, #[case] from: Edition, #[case] to: Edition, #[case] expected: &str) {
    Sample::moved(kit, from, to).assert_has(expected);
}

const FIELDS: &str = r#"let p = (N(1), (N(2), N(3)), N(4)); { let f = || drop(p.0); f(); }
    print!("a "); let q = (N(5), (N(6), N(7))); (move || { q.1.0.get(); })(); print!("b ");"#;
const IF_LET: &str = r#"let c = std::cell::RefCell::new(vec![1]);
    if let Some(_) = N(1).get() {} else if let Some(1..=9) = N(2).get() {} else { print!("a ") };
    let free = if let Some(_) = c.borrow().get(1) { false } else { c.try_borrow_mut().is_ok() };
    print!("{}", free);"#;
const DEREF: &str = r#"use std::{mem::size_of_val, ops::Deref, sync::Arc};
    macro_rules! wrap { ($($w:ident)*) => { $(struct $w([u8; 1]);
        impl Deref for $w { type Target = [u8; 1]; fn deref(&self) -> &[u8; 1] { &self.0 } })* } }
    wrap!(Plain Own Iterable);
    impl Plain { fn iter(&self) -> std::ops::Range<u16> { 0..1 } }
    impl Own { fn into_iter(self) -> std::ops::Range<u32> { 0..1 } }
    impl IntoIterator for &Iterable {
        type Item = u16; type IntoIter = std::ops::Range<u16>;
        fn into_iter(self) -> Self::IntoIter { 0..1 }
    }
    macro_rules! show { ($($e:expr),*) => { $(print!("{} ", size_of_val(&$e.next().unwrap()));)* } }
    show!(Arc::new([1u8]).into_iter(), (&Box::new([1u8])).into_iter(), (&[1u8]).into_iter(),
        Plain([1]).into_iter(), Own([1]).into_iter(), Iterable([1]).into_iter(), Plain([1]).iter());"#;
const OPERANDS: &str = r#"macro_rules! get { ($e:expr) => {{ $e.get() }} }
    let say = |_| print!("a "); say({ N(1).get() }); say(get!(N(2)));
    let m = std::sync::Mutex::new(vec![1]);
    print!("{}", { m.lock().unwrap().len() } + unsafe { m.try_lock().map_or(7, |it| it.len()) });
    match { N(3).get() } { _ => print!("b ") }"#;

#[rstest]
#[case::deref_down(DEREF, E2021, E2015)]
#[case::deref_up(DEREF, E2018, E2024)]
#[case::operands(OPERANDS, E2024, E2015)]
#[case::new_expressions(
    r#"macro_rules! m { ($e:expr) => { 1 }; ($($t:tt)*) => { 2 } }
       macro_rules! n { ($($t:tt)*) => { m!($($t)*) } } print!("{}{}", n!(_), n!(const { 1 }));"#,
    E2021,
    E2024
)]
#[case::leading_bar(
    r#"macro_rules! m { ($($p:pat),*) => { 1 }; ($($t:tt)*) => { 2 } }
       macro_rules! n { ($(|)? $p:pat) => { 1 } } macro_rules! o { ($($p:pat)*) => { 1 } }
       print!("{}{}{}", m!(| 1 | 2, | 3), n!(1 | 2), o!(1 | 2 3));"#,
    E2021,
    E2015
)]
#[case::fields_down(FIELDS, E2021, E2015)]
#[case::fields_up(FIELDS, E2018, E2024)]
#[case::if_let_down(IF_LET, E2024, E2015)]
#[case::if_let_up(IF_LET, E2021, E2024)]
#[case::tail(
    "{ let _a = N(1); while let Some(_) = N(2).get() { let _b = N(3); } match N(4).get() { _ => 0 } };",
    E2024,
    E2021
)]
#[case::alternatives(
    r#"macro_rules! m { ($($p:pat),*) => { $(if let x @ $p = 2 { print!("{}", x) })* }; ($($t:tt)*) => {} }
       macro_rules! n { ($($t:tt)*) => { m!($($t)*) } } n!(1 | 2, 3);"#,
    E2021, E2018
)]
#[case::own_try_into(
    r#"trait T { fn try_into(self) -> u8; } impl T for u8 { fn try_into(self) -> u8 { 7 } }
       print!("{}", 1u8.try_into());"#,
    E2018,
    E2021
)]
fn keeps_the_meaning(#[case] body: &str, #[case] from: Edition, #[case] to: Edition) {
    let code = format!("fn main() {{ {body} }}{NOISY}");
    let expected = printed(&code, from).unwrap();
    assert_ne!(printed(&code, to).as_ref(), Ok(&expected), "the edition must matter");
    let mut sample = moved(&code, from, to);
    sample.options.minify = to == E2015;
    assert_eq!(printed(&sample.bundle().unwrap().source, to), Ok(expected));
}

#[rstest]
#[case::async_("async {};", E2018, E2015, "this compiles in edition 2018, but not in 2015")]
#[case::let_chain("if let 1 = 1 && true {}", E2024, E2021, "this compiles in edition 2024")]
#[case::local_enum("enum E {} use E::*;", E2021, E2015, "edition 2015 cannot import")]
#[case::guard_of_local(
    "{ let c = std::cell::RefCell::new(1); *c.borrow() };",
    E2024,
    E2021,
    "this compiles"
)]
#[case::tail("{ let _a = N(1); N(2).get() };", E2021, E2024, "a value here")]
#[case::operand("let _ = ({ N(1).get() }, N(2));", E2021, E2024, "a value here")]
#[case::buffered_tail(
    "use std::io::*; { let _a = N(1); BufWriter::new(stdout()).write(&[]).is_ok() };",
    E2021,
    E2024,
    "a value here"
)]
#[case::closure(
    "let p = (N(1), N(2)); || { let (_a, _) = p; };",
    E2021,
    E2018,
    "this closure drops"
)]
#[case::expression(
    "macro_rules! m { ($e:expr) => {}; (_) => {} } m!(_);",
    E2024,
    E2021,
    "in edition 2021, an `expr`"
)]
fn refuses(#[case] body: &str, #[case] from: Edition, #[case] to: Edition, #[case] cause: &str) {
    let code = format!("fn main() {{\n{body}\n}}{NOISY}");
    moved(&code, from, to).assert_refused(&format!("app.rs:2: {cause}"));
}

#[rstest]
fn blocks_whose_drops_cannot_show_stay(
    #[values((E2021, E2024), (E2024, E2021))] migration: (Edition, Edition),
) {
    let code = format!(
        "fn f() -> Option<u8> {{ N(1).get() }} const fn g() -> u8 {{ 1 + {{ u8::pow(1, 1) }} }}
        fn main() {{
            let _a = {{ N(1).get() }}; {{ N(1).get() }}; Some(g()).map(|n| {{ N(n).get() }});
            drop(if g() > 1 {{ N(1).get() }} else {{ match f() {{ _ => {{ N(1).get() }} }} }});
            drop({{ vec![String::new()].len() }} + 1);
        }}{NOISY}"
    );
    let bundle = moved(&code, migration.0, migration.1).bundle().unwrap();
    assert!(!bundle.source.contains("__tail"), "{}", bundle.source);
    assert_eq!(bundle.warnings, [""; 0]);
}

const HIDDEN_DROP: &str =
    "fn f<T>(a: T, g: fn() -> Option<T>) -> bool { let _a = a;\ng().is_some() }";

#[rstest]
#[case::type_parameter(format!("{HIDDEN_DROP} fn main() {{ f(N(1), || None); }}{NOISY}"))]
#[case::hidden_writer(
    "use std::io::*; fn main() { let make = || -> Box<dyn Write> { Box::new(BufWriter::new(stdout())) };
     { let _a = make(); make().write(&[]).is_ok() }; }".into()
)]
#[case::elements(format!(
    "fn main() {{ let mut v = vec![N(2)];\n{{ let _a = N(1); v.drain(..).len() }}; }}{NOISY}"
))]
fn an_unknown_drop_that_may_show_is_refused(#[case] code: String) {
    moved(&code, E2021, E2024).assert_refused("app.rs:2: edition 2024 drops");
}

#[rstest]
#[case::unfamiliar_destructor(
    "fn main() { let sender = || std::sync::mpsc::channel().0;
     { let _a = sender(); sender().send(1).is_ok() }; }".into()
)]
#[case::beside_one_writer(format!(
    "{HIDDEN_DROP} use std::io::{{BufWriter, stdout}};
    fn main() {{ let _out = BufWriter::new(stdout()); f(1, || None); }}"
))]
fn an_unknown_drop_that_cannot_show_stays(#[case] code: String) {
    assert_eq!(moved(&code, E2021, E2024).bundle().unwrap().warnings, [""; 0]);
}

#[test]
fn the_next_edition_is_tried_after_a_refusal() {
    let code = format!("{HIDDEN_DROP} fn main() {{ f(N(1), || None); }}{NOISY}");
    let mut sample = moved(&code, E2021, E2024);
    sample.options.editions.push(E2021);
    let bundle = sample.bundle().unwrap();
    assert_eq!((bundle.edition, bundle.warnings), (E2021, Vec::new()));
}

#[cfg(unix)]
mod with_a_future_rustc {
    use super::*;

    const FLUSH: &str =
        "use std::io::*; { let _a = N(1); BufWriter::new(stdout()).write(&[]).is_ok() };";
    const CLOSURE: &str = "let p = (N(1), N(2)); let _f = move || drop(p.0);";

    /// The refusal, once `sed` has applied `rewording` to all that rustc says.
    fn complaints(body: &str, from: Edition, to: Edition, rewording: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        let rustc = folder.path().join("rustc");
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/reworded-rustc");
        std::os::unix::fs::symlink(script, &rustc).unwrap();
        std::fs::write(folder.path().join("rewording.sed"), rewording).unwrap();
        let code = format!("fn main() {{\n{body}\n}}{NOISY}");
        let bundle = Sample { rustc: Some(rustc), ..moved(&code, from, to) }.bundle();
        bundle.unwrap_err().to_string()
    }

    #[rstest]
    #[case::moved_file("s,/io/buffered/,/elsewhere/,g", "app.rs:2: a value here is dropped")]
    #[case::reworded_note("s/invokes this/runs this/g", "app.rs:2: edition 2024 drops")]
    #[case::unnamed_note("s/`#1` invokes/it runs/g", "app.rs:2: edition 2024 drops")]
    #[case::renamed_lint("s/tail_expr_drop_order/other/g", "(no `tail_expr_drop_order` lint)")]
    #[case::no_output("d", "(no `tail_expr_drop_order` lint)")]
    #[case::new_format(r#"s/"level":/"severity":/g"#, "cannot understand this from rustc")]
    fn a_reordered_flush_never_passes(#[case] rewording: &str, #[case] expected: &str) {
        let complaints = complaints(FLUSH, E2021, E2024, rewording);
        assert!(complaints.contains(expected), "{complaints}");
    }

    #[rstest]
    #[case::reworded(CLOSURE, "s/drop order/destructors/g", "app.rs:2: rustc could not confirm")]
    #[case::reworded_label(CLOSURE, "s/only capture/just take/g", "app.rs:2: this closure drops")]
    #[case::renamed_lint(CLOSURE, "s/rust_2021_incompatible/other/g", "closure_captures` lint)")]
    #[case::no_probe("[1].into_iter();", "/deprecated/d", "app.rs:2: rustc could not confirm")]
    fn an_older_edition_never_passes_unchecked(
        #[case] body: &str,
        #[case] rewording: &str,
        #[case] expected: &str,
    ) {
        let complaints = complaints(body, E2021, E2018, rewording);
        assert!(complaints.contains(expected), "{complaints}");
    }
}

#[test]
fn rustc_is_heard_when_it_lacks_a_lint_and_writes_no_code() {
    let folder = tempfile::tempdir().unwrap();
    let build = Build::without_cargo(folder.path(), None);
    let program = Program { header: String::new(), crates: Vec::new() };
    let rustc = Rustc { build: &build, program: &program };
    let findings = rustc.lint("", E2021, &["never_a_lint", "bare_trait_object"]).unwrap();
    assert_eq!(findings.iter().filter(|it| it.is_about_a_flag()).count(), 2);

    let errors = rustc.errors("fn f() -> u8 { 255 + 1 }", E2021).unwrap();
    assert_eq!(Vec::from_iter(errors.iter().map(Finding::code)), ["arithmetic_overflow"]);
    // Only code generation would reject this.
    let late =
        "fn f<T>() { const { assert!(size_of::<T>() > 1) } } #[no_mangle] fn g() { f::<u8>() }";
    assert!(rustc.errors(late, E2021).unwrap().is_empty());
}

#[rstest]
#[case::plain("fn main() {}", false, E2021)]
#[case::own_first("fn main() {}", true, E2024)]
#[case::dead_chain("fn main() {} fn f() { if true && let 1 = 1 {} }", false, E2021)]
#[case::chain("fn main() { if true && let 1 = 1 {} }", false, E2024)]
#[case::capture("fn main() { f; } fn f(a: &u8, b: &u8) -> impl Sized { (a, b) }", false, E2024)]
fn takes_the_first_edition_that_fits(
    #[case] app: &str,
    #[case] prefers_own: bool,
    #[case] expected: Edition,
) {
    let mut sample = Sample { edition: E2024, ..Sample::new(app, "") };
    sample.options.prefer_own_edition = prefers_own;
    assert_eq!(sample.bundle().unwrap().edition, expected);
}
