//! Removes the code that `main` cannot reach.
//!
//! Liveness is a set of facts, grown from the roots to a fixed point: reading live code asserts
//! facts, and rules such as "this type is live and this name is called" derive more.

mod facts;
mod inner;
mod prune;
mod receivers;
mod rules;
mod scan;
mod standard;

use std::collections::HashSet;

use self::facts::{Fact, Facts};
use self::receivers::{Inherent, Receivers};
use self::standard::Need;
use crate::cargo::BINARY;
use crate::error::{Fault, Result};
use crate::load::Program;
use crate::names::{Kind, Meaning, Names, Namespace, NodeId, ScopeId};
use crate::tokens::name;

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
    while let Some(fact) = shaker.facts.next() {
        shaker.follow(fact)?;
    }
    let mut live = shaker.facts.live();
    live.retain(|&node| !is_from_proc_macro(names, program, node));
    prune::prune(program, names, &live);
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

struct Shaker<'a> {
    program: &'a Program,
    names: &'a mut Names,
    facts: Facts,
    inherent: Inherent,
    /// The item that is being read.
    item: Option<NodeId>,
    /// The known receivers in that item.
    receivers: Receivers,
    /// The macros whose templates were read, each with the scope that it was called in.
    read_templates: HashSet<(NodeId, ScopeId)>,
    open_templates: Vec<NodeId>,
}

impl Shaker<'_> {
    /// Draws the consequences of a new fact.
    fn follow(&mut self, fact: Fact) -> Result<()> {
        match fact {
            Fact::Live(node) => return self.read(node),
            Fact::Active(module) => self.watch_traits(module, |name| Fact::CalledIn(module, name)),
            Fact::Open(scope) => {
                self.watch_traits(scope, Fact::Called);
                for name in self.names.names_in(scope) {
                    self.facts.rule([Fact::InMacro(name.into())], Fact::Named(scope, name.into()));
                }
            }
            Fact::Named(scope, name) => {
                for namespace in Namespace::ALL {
                    let meaning = self.names.in_scope(scope, &name, namespace);
                    self.keep_loosely(&meaning, scope)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn read(&mut self, id: NodeId) -> Result<()> {
        let node = &self.names[id];
        let mut needs = Vec::from_iter(node.parent);
        if node.is_expanded || matches!(node.kind, Kind::Call { .. }) {
            needs.extend(&node.children);
        }
        match &node.kind {
            Kind::Call { needs: callee } => needs.extend(callee),
            Kind::Import(_) => needs.extend(self.names.imported(id).everything()),
            Kind::Impl(header) => {
                let traits = header.trait_.iter().map(|(path, _)| path.into());
                for path in traits {
                    let meaning = self.names.resolve(node.scope, &path, Namespace::Type);
                    needs.extend(meaning.everything());
                }
            }
            Kind::Unloaded => {
                let message = "cannot find the file of a module that a macro declares; \
                               declare the module outside the macro";
                return Err(Fault::at(node.span(), message));
            }
            _ => {}
        }
        needs.into_iter().for_each(|node| self.facts.assert(Fact::Live(node)));
        if node.tokens.is_empty() {
            return Ok(());
        }
        self.facts.assert(Fact::Active(self.names.module_of(node.scope)));
        self.scan_item(id)
    }

    fn keep(&mut self, meaning: &Meaning) {
        meaning.everything().for_each(|node| self.facts.assert(Fact::Live(node)));
    }

    /// Keeps the traits that `scope` can see, and their imports, once a member is `called`.
    fn watch_traits(&mut self, scope: ScopeId, called: impl Fn(String) -> Fact) {
        let names = &*self.names;
        // The empty name finds nothing but the globs that lead out of the program.
        for bound in names.names_in(scope).into_iter().chain([""]) {
            let meaning = names.in_scope(scope, bound, Namespace::Type);
            let need = match &meaning.outside {
                Some(path) => standard::need(path),
                None if meaning.is_found() => Need::ForCalls(&[]),
                None => Need::Always,
            };
            for &import in &meaning.via {
                match need {
                    Need::ForCalls(methods) if bound != "_" => methods.iter().for_each(|&method| {
                        self.facts.rule([called(method.into())], Fact::Live(import));
                    }),
                    _ => self.facts.assert(Fact::Live(import)),
                }
            }
            for &node in meaning.nodes.iter().filter(|&&it| matches!(names[it].kind, Kind::Trait)) {
                for member in rules::members(names, node) {
                    let condition = names[member].name.as_ref().map(|ident| called(name(ident)));
                    for &needed in meaning.via.iter().chain([&member]) {
                        self.facts.rule(condition.clone(), Fact::Live(needed));
                    }
                }
            }
        }
    }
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
