//! Goes through a crate's tokens, keeping track of the scope.

use std::mem;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::linker::{Context, Linker};
use crate::macros::Definition;
use crate::model::Result;
use crate::tokens::{TokenPath, Tokens, regroup, trees};

impl Linker<'_> {
    /// Links a module's contents. A crate whose bare name is passed to a macro gets an import,
    /// since the macro may start a path with it.
    pub(super) fn module(&mut self, tokens: &[TokenTree], context: Context) -> Result<TokenStream> {
        let outer = mem::take(&mut self.passed_crates);
        let mut linked = self.stream(tokens, context)?;
        for (name, krate) in mem::replace(&mut self.passed_crates, outer) {
            let (name, path) = (format_ident!("{name}"), self.root_path(krate));
            linked.extend(quote!(use #path as #name;));
        }
        Ok(linked)
    }

    pub(super) fn stream(&mut self, tokens: &[TokenTree], context: Context) -> Result<TokenStream> {
        let mut linked = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            at = self.step(tokens, at, context, &mut linked)?;
        }
        Ok(linked.into_iter().collect())
    }

    /// Links what starts at `at`, and returns where that ends.
    fn step(
        &mut self,
        tokens: &[TokenTree],
        at: usize,
        context: Context,
        linked: &mut Vec<TokenTree>,
    ) -> Result<usize> {
        if let Some(definition) = Definition::at(tokens, at) {
            self.definition(&tokens[at..definition.end], &definition, context, linked)?;
            return Ok(definition.end);
        }
        if let Some((ident, body)) = tokens.module(at) {
            let scope = self.names.enter_module(context.scope, ident, body);
            let contents = trees(body.stream());
            let start = self.macros.enter();
            let body = regroup(body, self.module(&contents, Context { scope, ..context })?);
            self.macros.leave_module(start, tokens, at);
            linked.extend([tokens[at].clone(), ident.clone().into(), body]);
            return Ok(at + 3);
        }
        let is_variable = tokens.is_op(at.wrapping_sub(1), "$");
        if !is_variable && tokens.is_word(at, "extern") && tokens.is_word(at + 1, "crate") {
            let end = tokens.statement_end(at);
            return Ok(end + usize::from(self.extern_crate(&tokens[at..end], context, linked)));
        }
        if !is_variable && tokens.is_word(at, "use") && !tokens.is_op(at + 1, "<") {
            let end = tokens.statement_end(at);
            linked.push(tokens[at].clone());
            linked.extend(self.use_tree(&tokens[at + 1..end], context)?);
            return Ok(end);
        }
        if tokens.is_word(at, "pub")
            && let Some(group) = tokens.delimited(at + 1, Delimiter::Parenthesis)
            && let Some(restriction) = self.restriction(group, context)?
        {
            linked.extend([tokens[at].clone(), regroup(group, restriction)]);
            return Ok(at + 2);
        }
        if let Some(run) = TokenPath::at(tokens, at) {
            linked.extend(self.path(tokens, at, &run, context)?);
            let Some(arguments) = tokens.arguments(run.end) else { return Ok(run.end) };
            linked.push(tokens[run.end].clone());
            linked.push(match run.last() {
                callee if callee == "stringify" => arguments.clone().into(),
                callee => {
                    self.note_passed_crates(callee, arguments, context);
                    let arguments = self.rename_callbacks(callee, arguments);
                    self.group(&arguments, Context { is_argument: true, ..context })?
                }
            });
            return Ok(run.end + 2);
        }
        linked.push(match tokens.group(at) {
            Some(group) => self.group(group, context)?,
            None => tokens[at].clone(),
        });
        Ok(at + 1)
    }

    fn group(&mut self, group: &Group, mut context: Context) -> Result<TokenTree> {
        let tokens = trees(group.stream());
        if group.delimiter() == Delimiter::Brace || context.is_template || context.is_argument {
            context.scope = self.names.enter_block(context.scope, &tokens);
        }
        let start = self.macros.enter();
        let contents = self.stream(&tokens, context)?;
        // A macro defined in another macro's arguments usually stays in scope after the call.
        if !context.is_argument {
            self.macros.leave(start);
        }
        Ok(regroup(group, contents))
    }
}
