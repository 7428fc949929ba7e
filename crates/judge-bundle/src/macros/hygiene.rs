//! A macro's own variables are apart from its caller's. Once it is expanded, only names tell.

use std::collections::HashSet;

use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};

use super::expander::Expander;
use super::variables::{Variables, captures, declared_at, variable_at};
use crate::tokens::{Tokens, descend, name, string_value, trees, walk, words};

/// One step of a call's expansion. `foreign` are the names that its variables must not take, and
/// `unseen` the variables in scope at the call that the macro cannot see.
///
/// # Errors
///
/// With the variable among `unseen` that would hide what the template means by that name.
pub(crate) fn expand<'a>(
    expander: &Expander,
    arguments: TokenStream,
    mut foreign: HashSet<String>,
    unseen: &'a [Ident],
) -> Result<Option<TokenStream>, &'a Ident> {
    let mut marks = Marks::default();
    let Some(expansion) = expander.expand_with(arguments, |template| marks.put(template)) else {
        return Ok(None);
    };
    let is_own = |span| marks.original(span).is_some();
    foreign.extend(unseen.iter().map(name));
    let expansion = separate(expansion, &is_own, &foreign);
    let used = used_names(expansion.clone(), &is_own);
    match unseen.iter().rfind(|variable| used.contains(&name(variable))) {
        Some(variable) => Err(variable),
        None => Ok(Some(marks.remove(expansion, false))),
    }
}

/// Gives a template's words places of their own for one expansion. Those in the source would not
/// do: a recursive macro is also passed words from its template.
#[derive(Default)]
struct Marks {
    /// The name of the made-up text, whose line `n` stands for the `n`th of `originals`.
    file: String,
    originals: Vec<Span>,
}

impl Marks {
    fn put(&mut self, template: TokenStream) -> TokenStream {
        let mut count = 0;
        walk(template.clone(), &mut |_, _| count += 1);
        let places = trees("m\n".repeat(count).parse().expect("these are words"));
        self.file = places.first().map(|it| it.span().file()).unwrap_or_default();
        self.place(template, &places)
    }

    fn place(&mut self, tokens: TokenStream, places: &[TokenTree]) -> TokenStream {
        let mark = |token| {
            let mut token = descend(&token, |inner| self.place(inner, places));
            if matches!(token, TokenTree::Ident(_) | TokenTree::Literal(_)) {
                self.originals.push(token.span());
                token.set_span(places[self.originals.len() - 1].span());
            }
            token
        };
        tokens.into_iter().map(mark).collect()
    }

    fn original(&self, span: Span) -> Option<Span> {
        (span.file() == self.file).then(|| self.originals[span.start().line - 1])
    }

    /// Where `stringify!` would show them, this also drops the brackets that keep a fragment whole.
    fn remove(&self, tokens: TokenStream, is_quoted: bool) -> TokenStream {
        let tokens = trees(tokens);
        let restore = |(at, token): (usize, &TokenTree)| {
            let mut token = descend(token, |mut inner| {
                if is_quoted
                    && tokens.delimited(at, Delimiter::None).is_some()
                    && let [TokenTree::Group(brackets)] = &trees(inner.clone())[..]
                    && brackets.span().byte_range().is_empty()
                {
                    inner = brackets.stream();
                }
                self.remove(inner, is_quoted || is_stringified(&tokens, at))
            });
            if let Some(span) = self.original(token.span()) {
                token.set_span(span);
            }
            token
        };
        tokens.iter().enumerate().map(restore).collect()
    }
}

fn is_stringified(tokens: &[TokenTree], at: usize) -> bool {
    tokens.is_word(at.wrapping_sub(2), "stringify") && tokens.is_op(at - 1, "!")
}

/// Every word, and what format strings name.
pub(crate) fn names(tokens: TokenStream) -> HashSet<String> {
    let mut names = words(tokens.clone());
    names.extend(used_names(tokens, &|_| true));
    names
}

/// The names that could be uses of variables, among the tokens whose place `counts`.
fn used_names(tokens: TokenStream, counts: &dyn Fn(Span) -> bool) -> HashSet<String> {
    let mut used = HashSet::new();
    walk(tokens, &mut |tokens, at| {
        if !counts(tokens[at].span()) {
            return;
        }
        let is_key = tokens.is_op(at + 1, ":")
            || ["@", "'", "$"].iter().any(|sigil| tokens.is_op(at.wrapping_sub(1), sigil));
        used.extend(variable_at(tokens, at).filter(|_| !is_key).map(name));
        if let Some(text) = string_value(&tokens[at]) {
            used.extend(captures(&text).into_iter().map(|range| text[range].to_owned()));
        }
    });
    used
}

/// Renames the variables of an expansion that are the macro's own and are among `foreign` words.
pub(crate) fn separate(
    expansion: TokenStream,
    is_own: &dyn Fn(Span) -> bool,
    foreign: &HashSet<String>,
) -> TokenStream {
    let statements = syn::Block::parse_within.parse2(expansion.clone());
    let mut variables = Variables::default();
    match &statements {
        Ok(statements) => statements.iter().for_each(|it| variables.visit_stmt(it)),
        Err(_) => walk(expansion.clone(), &mut |it, at| variables.0.extend(declared_at(it, at))),
    }
    let own = variables.0.iter().filter(|variable| is_own(variable.span())).map(name);
    let clashing: HashSet<_> = own.filter(|variable| foreign.contains(variable)).collect();
    if clashing.is_empty() {
        return expansion;
    }
    let mut renamer = Renamer { clashing, is_own, taken: foreign | &names(expansion.clone()) };
    let Ok(mut statements) = statements else { return renamer.in_arguments(expansion) };
    statements.iter_mut().for_each(|statement| renamer.visit_stmt_mut(statement));
    quote!(#(#statements)*)
}

struct Renamer<'a> {
    clashing: HashSet<String>,
    is_own: &'a dyn Fn(Span) -> bool,
    taken: HashSet<String>,
}

impl Renamer<'_> {
    fn new_name(&self, old: &str) -> String {
        let mut candidates = (1..).map(|number| format!("{old}_{number}"));
        candidates.find(|it| !self.taken.contains(it)).expect("there is no last number")
    }

    fn rename(&self, ident: &mut Ident) {
        if self.clashing.contains(&name(ident)) && (self.is_own)(ident.span()) {
            *ident = Ident::new(&self.new_name(&name(ident)), ident.span());
        }
    }

    fn in_arguments(&self, tokens: TokenStream) -> TokenStream {
        let tokens = trees(tokens);
        let renamed = tokens.iter().enumerate().map(|(at, token)| {
            if is_stringified(&tokens, at) {
                return token.to_token_stream();
            }
            let mut token = descend(token, |inner| self.in_arguments(inner));
            if let (TokenTree::Ident(ident), Some(_)) = (&mut token, variable_at(&tokens, at)) {
                self.rename(ident);
            } else if let Some(text) = string_value(&token).filter(|_| (self.is_own)(token.span()))
            {
                let mut renamed = text.clone();
                for range in captures(&text).into_iter().rev() {
                    if self.clashing.contains(&text[range.clone()]) {
                        renamed.replace_range(range.clone(), &self.new_name(&text[range]));
                    }
                }
                if renamed != text {
                    let mut literal = Literal::string(&renamed);
                    literal.set_span(token.span());
                    return literal.into_token_stream();
                }
            }
            token.into()
        });
        renamed.collect()
    }
}

impl VisitMut for Renamer<'_> {
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        self.rename(&mut pattern.ident);
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_expr_path_mut(&mut self, expr: &mut syn::ExprPath) {
        if expr.qself.is_none() && expr.path.get_ident().is_some() {
            self.rename(&mut expr.path.segments[0].ident);
        }
    }

    fn visit_lifetime_mut(&mut self, label: &mut syn::Lifetime) {
        self.rename(&mut label.ident);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_value_mut(self, field);
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_pat_mut(self, field);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if call.path.segments.last().is_some_and(|it| it.ident != "stringify") {
            call.tokens = self.in_arguments(call.tokens.clone());
        }
    }
}
