//! What is known while the names are being collected.

use super::graph::Names;
use super::meaning::NodeId;
use super::place::Place;
use crate::model::Program;

pub(super) struct Collector<'a> {
    pub(super) names: Names,
    pub(super) program: &'a Program,
    /// The `macro_rules!` in textual scope, and whether each is sure to exist.
    pub(super) textual: Vec<(NodeId, bool)>,
    /// The calls whose macro is not known yet.
    pub(super) pending: Vec<Call>,
    pub(super) expansions: usize,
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
    pub(super) textual: Vec<(NodeId, bool)>,
}
