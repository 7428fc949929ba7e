//! The state of expanding one crate's procedural macros, and the lookup of the macros that it
//! calls.

use std::collections::HashSet;
use std::rc::Rc;

use proc_macro2::{Ident, TokenStream, TokenTree};

use super::recorder::{Callee, Recorder, Request};
use crate::macros::{Expander, MacroScope, hygiene};
use crate::model::{CrateId, Program, Result, SpannedError};
use crate::names::{Kind, Names, Namespace, Path, ScopeId};
use crate::tokens::{PathStart, TokenPath, Tokens, name, trees};

/// rustc's own limit.
const MAX_DEPTH: usize = 128;

pub(super) struct CrateWalker<'a, 'b> {
    pub(super) program: &'a Program,
    pub(super) names: &'a mut Names,
    pub(super) recorder: &'a mut Recorder<'b>,
    pub(super) krate: CrateId,
    pub(super) macros: MacroScope<VisibleMacro>,
    /// The variables that can be in scope, in the order of their declarations.
    pub(super) locals: Vec<Ident>,
    /// The code around the calls that are being expanded.
    pub(super) around: Vec<TokenStream>,
    pub(super) is_changed: bool,
}

/// A `macro_rules!` in textual scope.
pub(super) struct VisibleMacro {
    pub(super) expander: Rc<Expander>,
    /// How many of the variables in scope were declared before it.
    pub(super) visible: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Context {
    pub(super) scope: ScopeId,
    /// Whether items or statements can stand here.
    pub(super) is_braced: bool,
    /// Whether this is inside an item, and not directly in a module.
    pub(super) is_local: bool,
    /// How many expansions deep this is.
    pub(super) depth: usize,
}

impl Context {
    /// The context of the output of the macro `callee`.
    pub(super) fn inside(self, callee: &Ident) -> Result<Self> {
        if self.depth == MAX_DEPTH {
            let message = format!("macros are nested more than {MAX_DEPTH} deep here");
            return Err(SpannedError::at(callee.span(), message));
        }
        Ok(Self { is_braced: true, depth: self.depth + 1, ..self })
    }
}

impl CrateWalker<'_, '_> {
    pub(super) fn procedural(&self, run: &TokenPath, scope: ScopeId) -> Option<Callee> {
        let nodes = self.names.resolve(scope, &Path::from(run), Namespace::Macro).nodes;
        nodes.into_iter().map(|node| &self.names[node]).find_map(|node| match &node.kind {
            Kind::ProcMacro(declaration) if run.start != PathStart::Tail => {
                let (krate, written) = (self.names[node.scope].krate, run.last().clone());
                Some(Callee { krate, declaration: declaration.clone(), written })
            }
            _ => None,
        })
    }

    pub(super) fn textual(&self, run: &TokenPath) -> Option<&VisibleMacro> {
        let [only] = run.segments[..] else { return None };
        self.macros.get(only)
    }

    pub(super) fn declarative(&self, run: &TokenPath, scope: ScopeId) -> Option<Rc<Expander>> {
        if let Some(textual) = self.textual(run) {
            return Some(Rc::clone(&textual.expander));
        }
        let nodes = self.names.resolve(scope, &Path::from(run), Namespace::Macro).nodes;
        nodes.into_iter().find_map(|node| match &self.names[node].kind {
            Kind::Macro { expander, .. } => Some(Rc::clone(expander)),
            _ => None,
        })
    }

    /// Whether expanding a macro in `scope` can lead to a call of a procedural one.
    pub(super) fn leads_to_procedural(
        &self,
        expander: &Expander,
        scope: ScopeId,
        seen: &mut HashSet<String>,
    ) -> bool {
        expander.templates().any(|it| self.uses_procedural(&trees(it.clone()), false, scope, seen))
    }

    /// Whether the tokens lead to a procedural macro. If `is_bare`, a macro's name counts without a
    /// `!` after it, as in an attribute.
    pub(super) fn uses_procedural(
        &self,
        tokens: &[TokenTree],
        is_bare: bool,
        scope: ScopeId,
        seen: &mut HashSet<String>,
    ) -> bool {
        let mut at = 0;
        while at < tokens.len() {
            let is_used = if let Some(run) = TokenPath::at(tokens, at) {
                at = run.end;
                let is_call = tokens.arguments(at).is_some();
                (is_call || is_bare) && self.procedural(&run, scope).is_some()
                    || is_call
                        && seen.insert(name(run.last()))
                        && self
                            .declarative(&run, scope)
                            .is_some_and(|it| self.leads_to_procedural(&it, scope, seen))
            } else {
                let is_bare = is_bare || tokens.is_op(at.wrapping_sub(1), "#");
                at += 1;
                let inner = tokens.group(at - 1).map(|group| trees(group.stream()));
                inner.is_some_and(|inner| self.uses_procedural(&inner, is_bare, scope, seen))
            };
            if is_used {
                return true;
            }
        }
        false
    }

    /// Runs a procedural macro and returns its output. `neighbours` are the tokens whose variables
    /// the output could hide.
    pub(super) fn run(
        &mut self,
        callee: &Callee,
        attribute: TokenStream,
        input: TokenStream,
        neighbours: TokenStream,
    ) -> Result<TokenStream> {
        self.is_changed = true;
        let (caller, reserved) = (self.krate, hygiene::names(neighbours));
        self.recorder.run(self.program, Request { callee, caller, attribute, input, reserved })
    }
}
