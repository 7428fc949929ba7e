//! Removes the code that `main` cannot reach.
//!
//! Liveness is a set of facts, grown from the roots to a fixed point: reading live code asserts
//! facts, and rules such as "this type is live and this name is called" derive more.

mod calls;
mod facts;
mod follow;
mod inner;
mod outermost;
mod provided;
mod prune;
mod receivers;
mod replaceable;
mod rules;
mod scan;
mod shaker;
mod standard;

use std::collections::HashSet;

use self::facts::{Fact, Facts};
use self::receivers::Inherent;
use self::shaker::Shaker;
use crate::model::{BINARY, Program, Result};
use crate::names::{Names, NodeId};

/// Removes what is dead and returns what is live. Unless `is_thorough`, only the crates of
/// procedural macros, and the imports from them, are dead.
pub(crate) fn shake(
    program: &mut Program,
    names: &mut Names,
    is_thorough: bool,
) -> Result<HashSet<NodeId>> {
    let mut facts = Facts::default();
    let mut inherent = Inherent::default();
    if is_thorough {
        inherent = rules::add_all(names, program, &mut facts);
    } else {
        let is_code = |&node: &NodeId| !is_from_proc_macro(names, program, node);
        names.nodes().filter(is_code).for_each(|node| facts.assert(Fact::Live(node)));
    }
    facts.assert(Fact::Live(names.root_node(BINARY)));
    facts.assert(Fact::Named(names.root(BINARY), "main".into()));

    let (receivers, read_templates, open_templates) = Default::default();
    let mut shaker = Shaker {
        program,
        names,
        facts,
        inherent,
        item: None,
        receivers,
        read_templates,
        open_templates,
    };
    // A call that stays needs its macro, which can bring more calls to life.
    let plan = loop {
        while let Some(fact) = shaker.facts.next() {
            shaker.follow(fact)?;
        }
        let called = shaker.read_templates.iter().map(|&(definition, _)| definition).collect();
        let mut plan = calls::plan(shaker.names, &shaker.facts, &called, is_thorough);
        plan.needs.retain(|&node| !shaker.facts.is_live(node));
        if plan.needs.is_empty() {
            break plan;
        }
        plan.needs.into_iter().for_each(|node| shaker.facts.assert(Fact::Live(node)));
    };
    let mut live = shaker.facts.live();
    live.retain(|&node| !is_from_proc_macro(names, program, node));
    prune::prune(program, names, &live, &plan);
    provided::drop_unused(program, names);
    Ok(live)
}

/// Whether `node` is in a procedural macro's crate or does nothing but import from one, or is in
/// a crate that was never loaded.
fn is_from_proc_macro(names: &Names, program: &Program, node: NodeId) -> bool {
    let is_absent = |node: NodeId| {
        let krate = &program.crates[names[names[node].scope].krate];
        krate.unit.is_proc_macro || krate.file.is_none()
    };
    let imported = names.imported(node).nodes;
    is_absent(node) || (!imported.is_empty() && imported.into_iter().all(is_absent))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::testing::Sample;

    #[rstest]
    #[case::outside_trait(
        "pub struct A; struct B;
         impl Drop for A { fn drop() { live } }
         impl Drop for B { fn drop() { dead } }"
    )]
    #[case::uncalled_method("pub struct A; impl A { fn f() { live } fn g() { dead } }")]
    #[case::trait_method(
        "pub struct A; pub trait T { fn f(); fn g(); }
         impl T for A { fn f() { live } fn g() { dead } }"
    )]
    #[case::known_receiver(
        "pub struct A(B); struct B;
         impl A { fn f(&self) { self.g() } fn g() { live } }
         impl B { fn g() { dead } }"
    )]
    #[case::deref_target(
        "pub struct A(B); struct B;
         impl Deref for A { fn deref() {} }
         impl A { fn f(&self) { self.g() } fn g() {} }
         impl B { fn g() { live } }"
    )]
    #[case::impl_in_function("pub struct A; fn never() { impl Drop for A { fn drop() { live } } }")]
    #[case::impl_by_macro_in_function(
        "pub struct A; macro_rules! m { ($t:ty) => { impl Drop for $t { fn drop() { live } } } }
         fn never() { m!(A); } fn other() { struct B; m!(B); dead }"
    )]
    #[case::impl_by_local_macro(
        "pub struct A;
         fn never() { macro_rules! m { () => { impl Drop for A { fn drop() { live } } } } m!(); }"
    )]
    #[case::raw_borrow("pub struct A; static X: u8 = live; impl A { fn f() { &raw const X } }")]
    #[case::local_alias(
        "pub struct A(C); struct B; struct C; impl B { fn g() {} } impl C { fn g() { live } }
         impl A { fn f() { type B = C; B::g() } }"
    )]
    #[case::alias_by_macro(
        "pub struct A(C); struct B; struct C; impl B { fn g() {} } impl C { fn g() { live } }
         macro_rules! m { () => { type B = C; } } impl A { fn f() { m!(); B::g() } }"
    )]
    #[case::trait_before_inherent(
        "pub struct A(B); struct B; trait T { fn g(self) -> B; } impl B { fn h() { live } }
         impl A { fn f(self) { self.g().h() } fn g(&self) -> A {} fn h() {} }"
    )]
    #[case::deref_in_constant(
        "pub struct A(B); struct B; const _: () = { impl Deref for A {} };
         impl A { fn f(&self) { self.g() } fn g() {} } impl B { fn g() { live } }"
    )]
    #[case::inferred_argument(
        "pub struct A; struct B; impl Index<B> for A { fn index() { live } }
         impl From<C> for A { fn from() { dead } } struct C;"
    )]
    #[case::rival_arguments(
        "pub struct A<T = u8>(T); struct B(u8); pub trait P<X> { fn f(); }
         impl P<u8> for A { fn f() { live } } impl P<B> for A { fn f() { dead } }
         impl Drop for A<u8> {} impl Drop for A<B> { fn drop() { dead } }"
    )]
    #[case::inferred_marker(
        "pub struct A<T>(T); struct M; struct N; pub trait P<X> { fn f(); }
         impl<T: Copy> P<M> for A<T> { fn f() { live } } impl<T: Fn()> P<N> for A<T> { fn f() {} }"
    )]
    #[case::conditional_type(
        "pub struct A; #[cfg(unix)] struct B; #[cfg(windows)] struct B(u8);
         impl A { fn f() { live } } impl Drop for B { fn drop() { dead } }"
    )]
    #[case::standard_owner(
        "pub struct A; impl A { fn f() { Vec::new(); std::rc::Rc::new(live) } fn new() { dead } }"
    )]
    #[case::turbofish(
        "pub struct A(B<u8>); struct B<T>(T); impl<T> B<T> { fn g() { live } }
         impl A { fn f() { Vec::<Vec<u8>>::g(); self::B::<fn() -> u8>::g() } fn g() { dead } }"
    )]
    #[case::on_self(
        "pub struct A(B); struct B;
         impl A { fn f() { Self::g() } fn g() { live } } impl B { fn g() { dead } }"
    )]
    #[case::on_inner_self(
        "pub struct A(B); struct B; impl B { fn g() { live } }
         impl A { fn f() { impl B { fn h() { Self::g() } } } fn g() {} }"
    )]
    #[case::brace_as_fill(
        r#"pub struct A; const W: usize = live; impl A { fn f() { print!("{:}>W$}", 1) } }"#
    )]
    #[case::root_in_constant("pub struct A; const _: () = { #[used] static I: F = live; };")]
    #[case::trait_function_for_other_argument(
        "pub struct A(B); struct B; struct C<T>(T); trait T { fn g() -> B; }
         impl B { fn h() { live } } impl C<i8> { fn g() -> A {} }
         impl A { fn f() { C::<u8>::g().h() } fn h() {} }"
    )]
    #[case::function_of_plain_type(
        "pub struct A(B); struct B; trait T { fn g(); } impl B { fn h() { dead } }
         impl A { fn f() { A::g().h() } fn g() -> A {} fn h() { live } }"
    )]
    #[case::linker_root("pub struct A; #[no_mangle] fn g() { live } fn h() { dead }")]
    #[case::unknown_macro("pub struct A; unknown!(g); fn g() { live } fn h() { dead }")]
    fn keeps_the_live_and_drops_the_dead(#[case] kit: &str) {
        let source = Sample::new("use kit::*; fn main() { A::f() }", kit).bundle().unwrap().source;
        assert!(source.contains("live") && !source.contains("dead"), "{source}");
    }
}
