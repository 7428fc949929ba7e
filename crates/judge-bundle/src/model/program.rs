//! The crates of a program: as Cargo describes them, as syntax trees, and as linked tokens.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use cargo_metadata::PackageId;
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use super::cfg::Cfg;
use super::edition::Edition;
use super::environment::Environment;
use super::options::{Package, ProvidedCrate};
use crate::notices::Credit;

/// An index into [`Program::crates`].
pub(crate) type CrateId = usize;

pub(crate) const BINARY: CrateId = 0;

/// One crate and its configuration, as Cargo describes it.
#[derive(Clone)]
pub(crate) struct Unit {
    pub(crate) name: String,
    pub(crate) package: String,
    pub(crate) package_id: PackageId,
    pub(crate) package_root: PathBuf,
    pub(crate) root_file: PathBuf,
    pub(crate) edition: Edition,
    pub(crate) features: Vec<String>,
    pub(crate) cfg: Cfg,
    pub(crate) environment: Environment,
    /// The crates that it depends on, by the name under which it imports each.
    pub(crate) dependencies: BTreeMap<String, CrateId>,
    pub(crate) is_proc_macro: bool,
    pub(crate) has_build_script: bool,
    /// Whether Cargo caps its lints, or its manifest allows one that rustc may deny.
    pub(crate) has_relaxed_lints: bool,
    /// The judge's copy of the crate, if it has one. The crate is then neither read nor bundled.
    pub(crate) provided: Option<ProvidedCrate>,
    /// The judge's crates that lack a feature that this one needs, and those that depend on them.
    /// They are inlined if this crate is.
    pub(crate) must_inline: Vec<CrateId>,
    /// The licence terms, if the crate is a third party's.
    pub(crate) credit: Option<Credit>,
}

impl Unit {
    /// Whether the user can edit it, unlike a third party's crate.
    pub(crate) fn is_users_own(&self) -> bool {
        self.credit.is_none()
    }
}

#[derive(Clone)]
pub(crate) struct Program {
    /// The comment that opens the binary's root file.
    pub(crate) header: String,
    pub(crate) crates: Vec<Crate>,
}

#[derive(Clone)]
pub(crate) struct Crate {
    pub(crate) unit: Unit,
    /// The crate's code, unless it has no part in the bundle.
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

    /// `krate` and its transitive dependencies.
    pub(crate) fn with_dependencies(&self, krate: CrateId) -> BTreeSet<CrateId> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![krate]);
        while let Some(krate) = pending.pop() {
            if found.insert(krate) {
                pending.extend(self.crates[krate].unit.dependencies.values());
            }
        }
        found
    }

    /// The judge's crates that the bundled ones can name.
    pub(crate) fn provided(&self) -> impl Iterator<Item = &Unit> {
        let direct = self.files().flat_map(|(_, unit, _)| unit.dependencies.values().copied());
        let units = BTreeSet::from_iter(direct).into_iter().map(|id| &self.crates[id].unit);
        units.filter(|unit| unit.provided.is_some())
    }

    /// The package of each crate that is left, then of each of the judge's that they name.
    pub(crate) fn packages(&self) -> Vec<Package> {
        let units = self.files().map(|(_, unit, _)| unit).chain(self.provided());
        let package = |unit: &Unit| Package {
            id: unit.package_id.repr.clone(),
            features: unit.features.clone(),
            external_name: unit.provided.as_ref().map(|_| unit.name.clone()),
        };
        units.map(package).collect()
    }

    /// The crates that are left, as tokens.
    pub(crate) fn parts(&self) -> Vec<Part> {
        self.files().map(Part::new).collect()
    }
}

/// The tokens of one crate in the bundle. The binary's part comes first.
#[derive(Clone)]
pub(crate) struct Part {
    pub(crate) krate: CrateId,
    /// The edition that it was written in.
    pub(crate) edition: Edition,
    /// The module that a library becomes, once linked.
    pub(crate) module: Option<Ident>,
    pub(crate) notice: String,
    pub(crate) tokens: TokenStream,
}

impl Part {
    pub(crate) fn new((krate, unit, file): (CrateId, &Unit, &syn::File)) -> Self {
        let notice = unit.credit.as_ref().map(Credit::notice).unwrap_or_default();
        Self { krate, edition: unit.edition, module: None, notice, tokens: file.to_token_stream() }
    }

    /// Whether it is a module that the bundler wrote.
    pub(crate) fn is_shim(&self) -> bool {
        self.krate == BINARY && self.module.is_some()
    }
}
