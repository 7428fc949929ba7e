//! Decides how to remove dead items that macro calls generate.
//!
//! A call stays if its dead items can be trimmed from the macro, so one template still serves a
//! dozen integer types. Otherwise the live part of its expansion replaces it. If neither is safe,
//! all that it generates is kept.

use std::collections::{HashMap, HashSet};

use super::facts::Facts;
use super::replaceable;
use crate::macros::{SourceRange, Start, Trim, template_items};
use crate::names::{Expansion, Kind, Names, NodeId};
use crate::tokens::{Tokens, name, walk};

#[derive(Default)]
pub(super) struct Plan {
    pub(super) replaced: HashSet<NodeId>,
    /// What to trim from each macro whose calls were all expanded.
    pub(super) trims: HashMap<NodeId, Trim>,
    /// What must be live for this plan to work.
    pub(super) needs: Vec<NodeId>,
}

/// Decides which macros to trim, and which calls to replace with their expansions.
/// `with_unexpanded_calls` are the macros with a call that was not expanded, as in a function.
pub(super) fn plan(
    names: &Names,
    facts: &Facts,
    with_unexpanded_calls: &HashSet<NodeId>,
    removes_dead_code: bool,
) -> Plan {
    let mut planner = Planner {
        names,
        facts,
        instances: HashMap::new(),
        items: HashMap::new(),
        verdicts: HashMap::new(),
        plan: Plan::default(),
    };
    for id in names.nodes() {
        let (node, is_live) = (&names[id], facts.is_live(id));
        if let Some(source_range) = node.source_range.as_ref().filter(|_| is_live) {
            *planner.instances.entry(&source_range.start).or_default() += 1;
        }
        if matches!(node.kind, Kind::Macro { .. })
            && removes_dead_code
            && !node.is_expanded
            && !with_unexpanded_calls.contains(&id)
        {
            planner.plan.trims.insert(id, Trim::default());
        }
    }
    for id in names.nodes().filter(|&id| facts.is_live(id) && !names[id].is_expanded) {
        if let Kind::Call(expansion) = &names[id].kind {
            planner.decide(id, expansion, true);
        }
    }
    planner.plan
}

struct Planner<'a> {
    names: &'a Names,
    facts: &'a Facts,
    /// How many live items each item of a template generated.
    instances: HashMap<&'a Start, usize>,
    /// The items that can be trimmed from each macro.
    items: HashMap<NodeId, HashSet<SourceRange>>,
    /// Whether each call is to be replaced, if those around it are.
    verdicts: HashMap<NodeId, bool>,
    plan: Plan,
}

/// What one call generates, without the expansions of the calls nested in it.
#[derive(Default)]
struct Contents<'a> {
    live: Vec<NodeId>,
    calls: Vec<(NodeId, &'a Expansion)>,
    /// The outermost dead items, and the node of each unless a `cfg` removed it.
    dead: Vec<(Option<NodeId>, Option<&'a SourceRange>)>,
}

impl<'a> Planner<'a> {
    fn decide(&mut self, call: NodeId, expansion: &'a Expansion, is_exposed: bool) {
        let mut contents = self.contents(call, expansion);
        let is_replaced = is_exposed && self.replaces(call, expansion);
        if is_replaced {
            self.plan.replaced.insert(call);
        } else {
            self.plan.needs.extend(&expansion.needs);
            for (definition, source_range) in self.take_trimmable(expansion, &mut contents) {
                self.plan
                    .trims
                    .entry(definition)
                    .or_default()
                    .dead_items
                    .insert(source_range.clone());
            }
            self.plan.needs.extend(contents.dead.iter().filter_map(|dead| dead.0));
            for (definition, rule) in expansion.outcomes.iter().filter_map(|it| it.rule) {
                if let Some(trim) = self.plan.trims.get_mut(&definition) {
                    trim.used_rules.insert(rule);
                }
            }
        }
        contents.calls.into_iter().for_each(|(inner, it)| self.decide(inner, it, is_replaced));
    }

    fn replaces(&mut self, call: NodeId, expansion: &'a Expansion) -> bool {
        if let Some(&verdict) = self.verdicts.get(&call) {
            return verdict;
        }
        let names = self.names;
        let mut contents = self.contents(call, expansion);
        let is_trimmed = !self.take_trimmable(expansion, &mut contents).is_empty();
        let mut source_ranges =
            contents.live.iter().filter_map(|&node| names[node].source_range.as_ref());
        let is_shared = source_ranges.any(|source_range| self.instances[&source_range.start] > 1);
        let gains = !contents.dead.is_empty()
            || is_trimmed && !is_shared
            || self.is_given_a_crate(call, expansion)
            || contents.calls.iter().any(|&(inner, it)| self.replaces(inner, it));
        let verdict = gains
            && replaceable::keeps_meaning(names, call, expansion, &contents.live)
            && contents.calls.iter().all(|&(inner, it)| {
                self.replaces(inner, it) || replaceable::takes_plain_arguments(names, it)
            });
        self.verdicts.insert(call, verdict);
        verdict
    }

    /// Whether a crate's bare name is an argument. The paths that the macro builds from it must be
    /// rewritten, and only the expansion shows them.
    fn is_given_a_crate(&self, call: NodeId, expansion: &Expansion) -> bool {
        let krate = self.names[self.names[call].scope].krate;
        let is_crate = |word| self.names.extern_crate(krate, &name(word)).flatten().is_some();
        let mut lone_words = Vec::new();
        walk(expansion.arguments.clone(), &mut |tokens, at| {
            lone_words.extend(tokens.ident(at).filter(|_| !tokens.is_op(at + 1, "::")).cloned());
        });
        lone_words.iter().any(is_crate)
    }

    fn contents(&self, call: NodeId, expansion: &'a Expansion) -> Contents<'a> {
        let mut contents = Contents::default();
        let removed = expansion.outcomes.iter().flat_map(|outcome| &outcome.removed);
        contents.dead.extend(removed.map(|source_range| (None, Some(source_range))));
        let mut pending = self.names[call].children.clone();
        while let Some(id) = pending.pop() {
            let node = &self.names[id];
            if !self.facts.is_live(id) {
                contents.dead.push((Some(id), node.source_range.as_ref()));
                continue;
            }
            contents.live.push(id);
            match &node.kind {
                Kind::Call(inner) => contents.calls.push((id, inner)),
                _ => pending.extend(&node.children),
            }
        }
        contents
    }

    /// Takes out of `contents` the dead items that no call of their macro needs.
    fn take_trimmable(
        &mut self,
        expansion: &Expansion,
        contents: &mut Contents<'a>,
    ) -> Vec<(NodeId, &'a SourceRange)> {
        let mut taken = Vec::new();
        for (definition, _) in expansion.outcomes.iter().filter_map(|outcome| outcome.rule) {
            let Kind::Macro { expander, .. } = &self.names[definition].kind else { continue };
            if !self.plan.trims.contains_key(&definition) {
                continue;
            }
            let items = self.items.entry(definition).or_insert_with(|| {
                expander.templates().cloned().flat_map(template_items).collect()
            });
            let dead = contents.dead.iter().filter_map(|dead| dead.1);
            let unneeded =
                dead.filter(|it| items.contains(it) && !self.instances.contains_key(&it.start));
            taken.extend(unneeded.map(|source_range| (definition, source_range)));
        }
        contents.dead.retain(|dead| {
            !dead.1.is_some_and(|it| taken.iter().any(|outer| outer.1.contains(it)))
        });
        taken
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::testing::{Sample, printed};

    const TRAIT: &str = "pub trait T { fn f(&self) -> u8; fn dead(&self) {} }";

    #[rstest]
    #[case::shared_text_is_trimmed(
        "macro_rules! m { ($($t:ty)*) => { $(impl T for $t { fn f(&self) -> u8 { 7 } fn dead(&self) {} })*
             #[cfg(test)] mod dead {} }; (@dead) => {} }
         m!(u8 i32 i64);",
        "m!(u8 i32 i64)"
    )]
    #[case::dead_type_in_a_list(
        "struct Dead; macro_rules! m { ($($t:ty),*) => { $(impl T for $t { fn f(&self) -> u8 { 7 } })* } }
         m!(Dead, i32);",
        "impl T for i32"
    )]
    #[case::inner_call_stays(
        "struct Dead; macro_rules! one { ($t:ty) => { impl $crate::T for $t { fn f(&self) -> u8 { 7 } } } }
         macro_rules! all { ($($t:ty),*) => { $(one!($t);)* } } all!(i32, Dead, u8);",
        "one!(i32);"
    )]
    #[case::members(
        "macro_rules! m { ($($f:ident)*) => { $(pub fn $f() -> u8 { $crate::SEVEN })* } }
         const SEVEN: u8 = 7; struct S; impl S { m!(live dead); }
         impl T for i32 { fn f(&self) -> u8 { S::live() } }",
        "crate::kit::SEVEN"
    )]
    #[case::other_platform(
        r#"macro_rules! each { ($(#[$c:meta] $i:item)*) => { $(#[$c] $i)* } }
           each! { #[cfg(target_os = "haiku")] mod dead; #[cfg(all())] impl T for i32 { fn f(&self) -> u8 { 7 } } }"#,
        "impl T for i32"
    )]
    #[case::also_called_in_a_function(
        "macro_rules! m { ($a:ident $b:ident) => { fn $a() -> u8 { 3 } fn $b() -> u8 { 4 } } } m!(g dead);
         impl T for i32 { fn f(&self) -> u8 { m!(x y); g() + y() } }",
        "m!(x y)"
    )]
    #[case::variables_of_one_name(
        "macro_rules! m { ($($f:ident $x:ident)*) => { $(fn $f($x: u8) -> u8 { let x = 1; $x + x })* } }
         m!(g x h y); impl T for i32 { fn f(&self) -> u8 { g(6) } }",
        "m!(g x h y)"
    )]
    #[case::fragment_passed_on(
        "macro_rules! k { (u8) => { 0 }; ($t:ty) => { 7 } }
         macro_rules! m { ($($f:ident $t:ty),*) => { $(fn $f() -> u8 { k!($t) })* } }
         m!(g u8, h u8); impl T for i32 { fn f(&self) -> u8 { g() } }",
        "m!(g u8, h u8)"
    )]
    fn only_what_is_needed_stays(#[case] kit: &str, #[case] expected: &str) {
        let kit = format!("{TRAIT} {kit}");
        let sample = Sample::new(r#"fn main() { print!("{}", kit::T::f(&1i32)) }"#, &kit);
        let bundle = sample.bundle().unwrap();
        assert_eq!(printed(&bundle.source, bundle.edition).unwrap(), "7");
        assert!(!bundle.source.to_lowercase().contains("dead"), "{}", bundle.source);
        sample.assert_has(expected);
    }
}
