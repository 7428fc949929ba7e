//! The state of collecting a program's names.

use super::graph::Names;
use super::place::Place;
use super::resolution::NodeId;
use crate::macros::MacroScope;
use crate::model::Program;

pub(super) struct Collector<'a> {
    pub(super) names: Names,
    pub(super) program: &'a Program,
    pub(super) macros: MacroScope<Candidate>,
    /// The calls whose macro is not known yet.
    pub(super) pending: Vec<Call>,
    pub(super) expansions: usize,
}

/// A `macro_rules!` that a call can mean.
#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) node: NodeId,
    /// Whether the current code is sure to be compiled. It is not under a `cfg` that the judge's
    /// compiler decides.
    pub(super) is_certain: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Position {
    Item,
    Trait,
    Impl,
}

pub(super) struct Call {
    pub(super) node: NodeId,
    pub(super) mac: syn::Macro,
    pub(super) position: Position,
    pub(super) place: Place,
    pub(super) macros: MacroScope<Candidate>,
}
