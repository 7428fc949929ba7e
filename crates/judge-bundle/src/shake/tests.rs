use rstest::rstest;

use crate::testing::{Sample, printed};

/// In each library, `live` and `dead` stand for statements that print those words.
#[rstest]
#[case::outside_trait(
    "struct A; struct B; pub fn f() { let _a = A; }
     impl Drop for A { fn drop(&mut self) { live } } impl Drop for B { fn drop(&mut self) { dead } }"
)]
#[case::uncalled_method(
    "struct A; impl A { fn g() { live } fn h() { dead } } pub fn f() { A::g() }"
)]
#[case::trait_method(
    "trait T { fn g(); fn h(); } impl T for u8 { fn g() { live } fn h() { dead } }
     pub fn f() { u8::g() }"
)]
#[case::known_receiver(
    "struct A(B); struct B; impl A { fn g(&self) { live } } impl B { fn g(&self) { dead } }
     pub fn f() { let a: A = A(B); a.g() }"
)]
#[case::private_method_before_deref(
    "mod a { pub struct A(pub super::B); impl A { fn g(&self) {} } } use a::A; pub struct B;
     impl std::ops::Deref for A { type Target = B; fn deref(&self) -> &B { &self.0 } }
     impl B { fn g(&self) { live } } pub fn f() { let a: A = A(B); a.g() }"
)]
#[case::deref_in_constant(
    "mod a { pub struct A(pub super::B); impl A { fn g(&self) {} } } use a::A; pub struct B;
     const _: () = { impl std::ops::Deref for A { type Target = B; fn deref(&self) -> &B { &self.0 } } };
     impl B { fn g(&self) { live } } pub fn f() { let a: A = A(B); a.g() }"
)]
#[case::impl_in_function(
    "struct A; fn never() { impl Drop for A { fn drop(&mut self) { live } } } pub fn f() { A; }"
)]
#[case::impl_by_macro_in_function(
    "struct A; macro_rules! m { ($t:ty) => { impl Drop for $t { fn drop(&mut self) { live } } } }
     fn never() { m!(A); } fn other() { struct B; m!(B); dead } pub fn f() { A; }"
)]
#[case::impl_by_local_macro(
    "struct A; pub fn f() { A; }
     fn never() { macro_rules! m { () => { impl Drop for A { fn drop(&mut self) { live } } } } m!(); }"
)]
#[case::raw_borrow("static X: fn() = || live; pub fn f() { unsafe { (*&raw const X)() } }")]
#[case::local_alias(
    "struct B; struct C; impl B { fn g() {} } impl C { fn g() { live } }
     pub fn f() { type B = C; B::g() }"
)]
#[case::alias_by_macro(
    "struct B; struct C; impl B { fn g() {} } impl C { fn g() { live } }
     macro_rules! m { () => { type B = C; } } pub fn f() { m!(); B::g() }"
)]
#[case::trait_before_inherent(
    "struct A; struct B; trait T { fn g(self) -> B; } impl T for A { fn g(self) -> B { B } }
     impl A { fn g(&self) -> A { A } fn h(self) {} } impl B { fn h(self) { live } }
     pub fn f() { let a: A = A; a.g().h() }"
)]
#[case::inferred_argument(
    "struct A; #[derive(Default)] struct B; struct C; pub fn f() { A[Default::default()] }
     impl std::ops::Index<B> for A { type Output = (); fn index(&self, _: B) -> &() { live; &() } }
     impl From<C> for A { fn from(_: C) -> A { dead; A } }"
)]
#[case::rival_arguments(
    "struct A<T>(T); struct B(u8); trait P<X> { fn g(); } trait Q { fn h(); }
     impl P<u8> for A<u8> { fn g() { live } } impl P<B> for A<u8> { fn g() { dead } }
     impl Q for A<u8> { fn h() {} } impl Q for A<B> { fn h() { dead } }
     pub fn f() { <A<u8> as P<u8>>::g(); A::<u8>::h() }"
)]
#[case::inferred_marker(
    "struct A<T>(T); struct M; struct N; trait P<X> { fn g(self); } pub fn f() { A(1u8).g() }
     impl<T: Copy> P<M> for A<T> { fn g(self) { live } } impl<T: Fn()> P<N> for A<T> { fn g(self) {} }"
)]
#[case::conditional_type(
    "#[cfg(unix)] struct B; #[cfg(windows)] struct B(u8); pub fn f() { live }
     impl Drop for B { fn drop(&mut self) { dead } }"
)]
#[case::standard_owner(
    "struct A; impl A { fn new() { dead } } pub fn f() { Vec::<A>::new(); std::rc::Rc::new(live); }"
)]
#[case::turbofish(
    "struct A; struct B<T>(T); impl<T> B<T> { fn new() { live } } impl A { fn new() { dead } }
     pub fn f() { Vec::<Vec<A>>::new(); self::B::<fn() -> u8>::new() }"
)]
#[case::on_self(
    "struct A(B); struct B; pub fn f() { A::h() }
     impl A { fn h() { Self::g() } fn g() { live } } impl B { fn g() { dead } }"
)]
#[case::on_inner_self(
    "struct A; struct B; impl B { fn g() { live } } pub fn f() { A::h() }
     impl A { fn h() { impl B { fn i() { Self::g() } } B::i() } fn g() {} }"
)]
#[case::brace_as_fill(r#"const W: usize = 2; pub fn f() { format!("{:}>W$}", 1); live }"#)]
#[case::root_in_constant(
    r#"const _: () = { #[no_mangle] extern "C" fn hidden() { live } };
       pub fn f() { extern "C" { fn hidden(); } unsafe { hidden() } }"#
)]
#[case::trait_function_for_other_argument(
    "struct A; struct B; struct C<T>(T); trait T { fn g() -> B; } pub fn f() { C::<u8>::g().h() }
     impl T for C<u8> { fn g() -> B { B } } impl C<i8> { fn g() -> A { A } }
     impl A { fn h(self) {} } impl B { fn h(self) { live } }"
)]
#[case::function_of_plain_type(
    "struct A(B); struct B; trait T { fn g(); } impl B { fn h(self) { dead } }
     impl A { fn g() -> A { A(B) } fn h(self) { live } } pub fn f() { A::g().h() }"
)]
#[case::linker_root(
    r#"#[export_name = "other"] extern "C" fn g() { live } fn h() { dead }
       pub fn f() { extern "C" { fn other(); } unsafe { other() } }"#
)]
#[case::unknown_macro(
    "use std::thread_local as unknown; unknown!(static X: () = g()); fn g() { live } fn h() { dead }
     pub fn f() { X.with(|_| {}) }"
)]
fn keeps_the_live_and_drops_the_dead(#[case] kit: &str) {
    let kit = kit.replace("live", r#"print!("live")"#).replace("dead", r#"print!("dead")"#);
    let bundle = Sample::new("fn main() { kit::f() }", &kit).bundle().unwrap();
    assert!(!bundle.source.contains("dead"), "{}", bundle.source);
    assert_eq!(printed(&bundle.source, bundle.edition).unwrap(), "live");
}
