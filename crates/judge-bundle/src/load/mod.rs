//! Reads each crate that the binary can name into one syntax tree, with its `cfg`s applied.

mod eager;
mod folders;
mod legacy;
mod modules;
mod procedural;

use std::collections::{HashMap, HashSet};

use quote::ToTokens;

pub(crate) use self::modules::parse;
use crate::cargo::{Build, Graph};
use crate::macros::Definition;
use crate::model::{BINARY, Crate, CrateId, Program, Result, Sources};
use crate::tokens::{self, Tokens, name, walk};

/// Reads the binary and its libraries. Like rustc, it never opens a dependency that no code names.
pub(crate) fn load(graph: &Graph, sources: &mut Sources) -> Result<Program> {
    let crates = graph.units.iter().map(|unit| Crate { unit: unit.clone(), file: None }).collect();
    let mut program = Program { header: String::new(), crates };
    load_named(&mut program, &graph.build, sources)?;
    Ok(program)
}

/// Loads the crates that code names, and that are not there yet.
pub(crate) fn load_named(
    program: &mut Program,
    build: &Build,
    sources: &mut Sources,
) -> Result<()> {
    let mut mentions = Mentions::default();
    program.files().for_each(|(id, _, file)| mentions.add(id, file));
    while let Some(id) = mentions.next_unloaded(program) {
        let krate = &mut program.crates[id];
        if !krate.unit.is_proc_macro {
            build.configure(&mut krate.unit)?;
        }
        let header = (id == BINARY).then_some(&mut program.header);
        let file = modules::load_crate(&krate.unit, sources, header)?;
        mentions.add(id, &file);
        krate.file = Some(file);
        for lacking in krate.unit.must_inline.clone() {
            program.crates[lacking].unit.provided = None;
        }
    }
    Ok(())
}

/// The identifiers in the loaded code, any of which could name a crate.
#[derive(Default)]
struct Mentions {
    by_crate: HashMap<CrateId, HashSet<String>>,
    /// An exported macro can name a dependency of its caller.
    in_exported_macros: HashSet<String>,
}

impl Mentions {
    fn add(&mut self, krate: CrateId, file: &syn::File) {
        let words = self.by_crate.entry(krate).or_default();
        walk(file.to_token_stream(), &mut |tokens, at| {
            words.extend(tokens.ident(at).map(name));
            if let Some(definition) = Definition::at(tokens, at).filter(|it| it.is_exported) {
                self.in_exported_macros.extend(tokens::words(definition.rules.stream()));
            }
        });
    }

    fn next_unloaded(&self, program: &Program) -> Option<CrateId> {
        let named = program.files().flat_map(|(id, unit, _)| {
            let is_named = move |name| {
                self.by_crate[&id].contains(name) || self.in_exported_macros.contains(name)
            };
            unit.dependencies.iter().filter(move |(name, _)| is_named(*name)).map(|(_, &id)| id)
        });
        let is_missing = |krate: &Crate| krate.file.is_none() && krate.unit.provided.is_none();
        [BINARY].into_iter().chain(named).find(|&id| is_missing(&program.crates[id]))
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::testing::Sample;

    #[rstest]
    #[case::missing("\nmod gone;", "kit.rs:2: the module `gone` has no file; create gone.rs")]
    #[case::cycle(r#"#[path = "kit.rs"] mod again;"#, "kit.rs:1: kit.rs contains itself")]
    #[case::included_cycle(r#"include!("kit.rs");"#, "kit.rs:1: kit.rs contains itself")]
    #[case::syntax("\n\nfn f() -> {}", "kit.rs:3: expected")]
    #[case::cut_off("\nstruct S", "kit.rs:2: unexpected end")]
    #[case::bracket("\nfn f() {", "kit.rs:2: an unbalanced bracket")]
    fn refuses_with_the_place(#[case] kit: &str, #[case] message: &str) {
        Sample::new("use kit::*; fn main() {}", kit).assert_refused(message);
    }

    #[test]
    fn a_crate_that_no_code_names_is_not_read() {
        Sample::new("fn main() {}", "not Rust (").assert_has("fn main() {}");
    }
}
