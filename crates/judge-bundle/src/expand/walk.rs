//! Goes through a crate's tokens, and expands the calls that need it.

use std::collections::HashSet;
use std::rc::Rc;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use super::walker::{Context, CrateWalker, VisibleMacro};
use crate::macros::{self, Definition, Expander, Output, hygiene, variables};
use crate::model::Result;
use crate::names::dollar_crate;
use crate::tokens::{TokenPath, Tokens, regroup, stream, trees};

impl CrateWalker<'_, '_> {
    pub(super) fn stream(
        &mut self,
        tokens: TokenStream,
        mut context: Context,
    ) -> Result<TokenStream> {
        let tokens = trees(tokens);
        if context.is_local || context.depth > 0 {
            context.scope = self.names.enter_block(context.scope, &tokens);
        }
        let mut output = Output::new(context.is_braced);
        let mut at = 0;
        let mut before_function = None;
        while at < tokens.len() {
            if tokens.is_word(at, "fn") && tokens.ident(at + 1).is_some() {
                before_function = Some(self.locals.len());
            }
            self.locals.extend(variables::declared_at(&tokens, at));
            let ends_item =
                tokens.is_op(at, ";") || tokens.delimited(at, Delimiter::Brace).is_some();
            at = self.step(&tokens, at, context, &mut output)?;
            if let Some(count) = before_function.take_if(|_| ends_item) {
                self.locals.truncate(count);
            }
        }
        Ok(output.finish())
    }

    /// Adds what starts at `at` to `output`, and returns where that ends.
    fn step(
        &mut self,
        tokens: &[TokenTree],
        at: usize,
        context: Context,
        output: &mut Output,
    ) -> Result<usize> {
        if let Some(definition) = Definition::at(tokens, at) {
            output.tokens.extend_from_slice(&tokens[at..definition.end]);
            if self.define(&definition, context) && context.is_local && !definition.is_exported {
                // All its calls get expanded, and the shaker does not remove items inside
                // functions.
                output.remove_last(definition.end - at);
                return Ok(definition.end + usize::from(tokens.is_op(definition.end, ";")));
            }
            return Ok(definition.end);
        }
        if let Some((ident, body)) = tokens.module(at) {
            let scope = self.names.enter_module(context.scope, ident, body);
            let inner = Context { scope, is_braced: true, is_local: false, ..context };
            let start = self.macros.enter();
            output.tokens.extend_from_slice(&tokens[at..at + 2]);
            output.tokens.push(regroup(body, self.stream(body.stream(), inner)?));
            self.macros.leave_module(start, tokens, at);
            return Ok(at + 3);
        }
        if let Some((expansion, callee, length)) = self.attributes(&tokens[at..], context.scope)? {
            output.tokens.extend(self.stream(expansion, context.inside(&callee)?)?);
            return Ok(at + length);
        }
        if context.is_local && tokens.is_word(at, "use") {
            let end = tokens.len().min(tokens.statement_end(at) + 1);
            if let Some(rest) = self.without_macros(&tokens[at..end], context.scope) {
                self.is_changed = true;
                output.tokens.extend(rest);
                return Ok(end);
            }
        }
        if let Some(run) = TokenPath::at(tokens, at) {
            if let Some(arguments) = tokens.arguments(run.end)
                && let Some(expansion) = self.call(&run, arguments, tokens, context)?
            {
                self.around.push(if context.is_local { stream(tokens) } else { quote!() });
                let expansion = self.stream(expansion, context.inside(run.last())?)?;
                self.around.pop();
                return Ok(output.splice(tokens, run.end + 1, expansion));
            }
            if let Some(arguments) = tokens.arguments(run.end).filter(|_| context.is_local) {
                self.locals.extend(variables::annotated(&trees(arguments.stream())));
            }
            output.tokens.extend_from_slice(&tokens[at..run.end]);
            return Ok(run.end);
        }
        output.tokens.push(match tokens.group(at) {
            Some(group) => {
                let is_braced = group.delimiter() == Delimiter::Brace;
                let (start, outer_locals) = (self.macros.enter(), self.locals.len());
                let inner =
                    self.stream(group.stream(), Context { is_braced, is_local: true, ..context })?;
                self.macros.leave(start);
                self.locals.truncate(outer_locals);
                regroup(group, inner)
            }
            None => tokens[at].clone(),
        });
        Ok(at + 1)
    }

    /// Brings a macro into scope. True if it leads to a procedural one.
    fn define(&mut self, definition: &Definition, context: Context) -> bool {
        let rules =
            macros::replace_dollar_crate(definition.rules.stream(), &dollar_crate(self.krate));
        let expander = Rc::new(Expander::new(rules, self.names.edition(context.scope)));
        if let Some(ident) = definition.name {
            let (expander, visible) = (Rc::clone(&expander), self.locals.len());
            self.macros.define(ident, VisibleMacro { expander, visible });
        }
        self.leads_to_procedural(&expander, context.scope, &mut HashSet::new())
    }

    /// One step of a call's expansion, if it is or leads to that of a procedural macro.
    fn call(
        &mut self,
        run: &TokenPath,
        arguments: &Group,
        siblings: &[TokenTree],
        context: Context,
    ) -> Result<Option<TokenStream>> {
        let (scope, input) = (context.scope, arguments.stream());
        let neighbours = |walker: &Self| {
            let nearest = if context.is_local { stream(siblings) } else { input.clone() };
            walker.around.iter().cloned().chain([nearest]).collect()
        };
        let Some(expander) = self.declarative(run, scope) else {
            let callee = self
                .procedural(run, scope)
                .filter(|it| it.declaration.kind == macros::ProcMacroKind::Function);
            return callee
                .map(|it| self.run(&it, quote!(), input.clone(), neighbours(self)))
                .transpose();
        };
        let seen = &mut HashSet::new();
        if !self.leads_to_procedural(&expander, scope, seen)
            && !self.uses_procedural(&trees(input.clone()), true, scope, seen)
        {
            return Ok(None);
        }
        let visible = self.textual(run).map_or(0, |it| it.visible);
        let call_site_only = self.locals.get(visible..).unwrap_or_default();
        let reserved = hygiene::names(neighbours(self));
        let expansion = hygiene::expand(&expander, input.clone(), reserved, call_site_only)
            .map_err(|clash| clash.error(run.last()))?;
        self.is_changed |= expansion.is_some();
        Ok(expansion)
    }
}
