//! Name resolution: the program's items as nodes, and the scopes that bind names to them.
//!
//! When in doubt, a lookup returns too many candidates, never too few.

mod bindings;
mod blocks;
mod collect;
mod collector;
mod expand;
mod graph;
mod lookup;
mod place;
mod resolution;
mod search;

pub(crate) use self::graph::{Expansion, Kind, Names, Outcome, dollar_crate, dollar_crate_of};
pub(crate) use self::resolution::{Namespace, NodeId, Path, Resolution, ScopeId};

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::testing::{Sample, printed};

    #[rstest]
    #[case::item_over_glob("pub use a::*; pub fn f() { live } mod a { pub fn f() { dead } }")]
    #[case::glob_cycle("pub use a::*; mod a { pub use super::*; pub fn f() { live } }")]
    #[case::glob_through_glob(
        "pub use b::*; use a::*; mod a { pub mod b { pub fn f() { live } } }"
    )]
    #[case::same_glob_for_each_system(
        "#[cfg(windows)] pub use a::*; #[cfg(unix)] pub use a::*; mod a { pub fn f() { live } }"
    )]
    #[case::globs_that_meet(
        "#[cfg(windows)] pub use a::*; #[cfg(unix)] pub use b::*; mod a { pub use super::c::*; }
         mod b { pub use super::c::*; } mod c { pub use self::d::*; mod d { pub fn f() { live } } }"
    )]
    #[case::private_is_hidden(
        "pub use {a::*, b::*}; mod a { fn f() { dead } } mod b { pub fn f() { live } }"
    )]
    #[case::private_namesake(
        "use a::{a, b}; pub fn f() { a(); b::g() }
         pub mod c { mod a { pub fn g() { dead } } pub fn a() {} pub mod b { pub fn g() { live } } }
         use c as a;"
    )]
    #[case::made_by_macro(
        "macro_rules! m { ($f:ident $b:tt) => { pub fn $f() $b } } m!(f { live }); m!(g { dead });"
    )]
    fn finds_the_one_that_rustc_finds(#[case] kit: &str) {
        let kit = kit.replace("live", r#"print!("live")"#).replace("dead", r#"print!("dead")"#);
        let app = "fn main() { kit::f() }";
        let bundle = Sample::new(app, &kit).bundle().unwrap();
        assert!(!bundle.source.contains("dead"), "{}", bundle.source);
        for program in [format!("{app} mod kit {{ {kit} }}"), bundle.source] {
            assert_eq!(printed(&program, bundle.edition).unwrap(), "live");
        }
    }

    #[test]
    fn an_endless_macro_is_given_up() {
        let kit = "macro_rules! m { () => { m!(); } } m!(); pub fn f() { live }";
        Sample::new("fn main() { kit::f() }", kit).assert_has("live");
    }
}
