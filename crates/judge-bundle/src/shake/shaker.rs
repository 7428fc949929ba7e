//! What is known while facts are being drawn.

use std::collections::HashSet;

use super::facts::Facts;
use super::receivers::{Inherent, Receivers};
use crate::model::Program;
use crate::names::{Names, NodeId, ScopeId};

pub(super) struct Shaker<'a> {
    pub(super) program: &'a Program,
    pub(super) names: &'a mut Names,
    pub(super) facts: Facts,
    pub(super) inherent: Inherent,
    /// The item that is being read.
    pub(super) item: Option<NodeId>,
    /// The known receivers in that item.
    pub(super) receivers: Receivers,
    /// The macros whose templates were read, each with the scope that it was called in.
    pub(super) read_templates: HashSet<(NodeId, ScopeId)>,
    pub(super) open_templates: Vec<NodeId>,
}
