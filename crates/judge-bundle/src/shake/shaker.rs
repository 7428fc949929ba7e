//! The state of the reachability analysis.

use std::collections::HashSet;

use super::facts::Facts;
use super::receivers::{InherentMembers, Receivers};
use crate::model::Program;
use crate::names::{Names, NodeId, ScopeId};

pub(super) struct Shaker<'a> {
    pub(super) program: &'a Program,
    pub(super) names: &'a mut Names,
    pub(super) facts: Facts,
    pub(super) inherent: InherentMembers,
    /// The item that is being read.
    pub(super) item: Option<NodeId>,
    /// The known receivers in that item.
    pub(super) receivers: Receivers,
    /// The macros whose templates were read, each with the scope that it was called in.
    pub(super) read_templates: HashSet<(NodeId, ScopeId)>,
    pub(super) template_stack: Vec<NodeId>,
}
