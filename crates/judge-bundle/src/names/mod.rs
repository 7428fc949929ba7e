//! What every name means: the program's items as nodes, and the scopes that bind names to them.
//!
//! Answers err on the side of too many candidates, never too few.

mod bindings;
mod blocks;
mod collect;
mod collector;
mod expand;
mod graph;
mod lookup;
mod meaning;
mod place;
mod search;

pub(crate) use self::graph::{Kind, Names};
pub(crate) use self::meaning::{Meaning, Namespace, NodeId, Path, ScopeId};

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::testing::Sample;

    #[rstest]
    #[case::item_over_glob("pub use a::*; pub fn f() { live } mod a { pub fn f() { dead } }")]
    #[case::glob_cycle("pub use a::*; mod a { pub use crate::*; pub fn f() { live } }")]
    #[case::glob_through_glob(
        "pub use b::*; use a::*; mod a { pub mod b { pub fn f() { live } } }"
    )]
    #[case::private_is_hidden(
        "pub use {a::*, b::*}; mod a { fn f() { dead } } mod b { pub fn f() { live } }"
    )]
    #[case::made_by_macro(
        "macro_rules! m { ($f:ident $b:tt) => { pub fn $f() $b } } m!(f { live }); m!(g { dead });"
    )]
    #[case::endless_macro("macro_rules! m { () => { m!(); } } m!(); pub fn f() { live }")]
    fn finds_the_one_that_rustc_finds(#[case] kit: &'static str) {
        let sample = Sample::new("fn main() { kit::f() }", kit);
        let work = move || sample.bundle().unwrap().source;
        let thread = std::thread::Builder::new().stack_size(crate::model::nesting::STACK_BYTES);
        let source = thread.spawn(work).unwrap().join().unwrap();
        assert!(source.contains("live") && !source.contains("dead"), "{source}");
    }
}
