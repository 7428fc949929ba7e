//! Reads each crate that the binary can name into one syntax tree, with its `cfg`s applied.

mod folders;
mod inline;
mod legacy;
mod modules;

use std::collections::HashSet;

pub(crate) use self::inline::computes_feature;
use crate::cargo::{BINARY, BuildScripts, CrateId, Graph, Unit};
use crate::error::Result;
use crate::source::Sources;

#[derive(Clone)]
pub(crate) struct Program {
    /// The comment that opens the binary's root file.
    pub(crate) header: String,
    pub(crate) crates: Vec<Crate>,
}

#[derive(Clone)]
pub(crate) struct Crate {
    pub(crate) unit: Unit,
    /// None if the crate has no part in the bundle.
    pub(crate) file: Option<syn::File>,
}

impl Program {
    pub(crate) fn files(&self) -> impl Iterator<Item = (CrateId, &Unit, &syn::File)> {
        let crates = self.crates.iter().enumerate();
        crates.filter_map(|(id, krate)| Some((id, &krate.unit, krate.file.as_ref()?)))
    }

    pub(crate) fn files_mut(&mut self) -> impl Iterator<Item = (CrateId, &Unit, &mut syn::File)> {
        let crates = self.crates.iter_mut().enumerate();
        crates.filter_map(|(id, krate)| Some((id, &krate.unit, krate.file.as_mut()?)))
    }

    /// A dependency that is not loaded yet, and whose name is among `words`.
    fn next_mentioned(&self, words: &HashSet<String>) -> Option<CrateId> {
        let mut edges = self.files().flat_map(|(_, unit, _)| &unit.dependencies);
        let edge =
            edges.find(|(name, id)| words.contains(*name) && self.crates[**id].file.is_none());
        edge.map(|(_, &id)| id)
    }
}

/// Like rustc, this never opens a dependency that no code names.
pub(crate) fn load(graph: &Graph, sources: &mut Sources) -> Result<Program> {
    let crates = graph.units.iter().map(|unit| Crate { unit: unit.clone(), file: None }).collect();
    let mut program = Program { header: String::new(), crates };
    let mut build_scripts = BuildScripts::new(&graph.selection);
    let mut words = HashSet::new();
    let mut next = Some(BINARY);
    while let Some(id) = next {
        let krate = &mut program.crates[id];
        if !krate.unit.is_proc_macro {
            build_scripts.configure(&mut krate.unit)?;
        }
        let header = (id == BINARY).then_some(&mut program.header);
        krate.file = Some(modules::load_crate(&krate.unit, sources, &mut words, header)?);
        next = program.next_mentioned(&words);
    }
    Ok(program)
}
