//! Macro hygiene: rustc keeps a macro's variables apart from its caller's of the same name. An
//! expansion that is written out loses that, so the macro's variables are renamed where they clash.

use std::collections::HashSet;
use std::ops::Range;

use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::Parser;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};

use super::definition::is_standard;
use super::expander::Expander;
use super::format::{self, captures};
use super::variables::{Variables, declared_at, variable_at};
use crate::model::SpannedError;
use crate::tokens::{Tokens, descend, is_keyword, name, string_value, trees, walk, words};

/// A clash of names that renaming cannot resolve.
pub(crate) enum Clash {
    /// This variable of the caller's would shadow a name that the template uses.
    Hides(Ident),
    /// The macro's variable needs a new name, but occurs in a string that may be a format string.
    InString(String),
}

impl Clash {
    /// The error for a call of `callee`.
    pub(crate) fn error(self, callee: &Ident) -> SpannedError {
        match self {
            Self::Hides(variable) => {
                let message = format!(
                    "`{callee}!` must be written out to reach a procedural macro, and this \
                     `{variable}` would then hide the `{variable}` that the macro means; rename this variable"
                );
                SpannedError::unexpanded(variable.span(), message)
            }
            Self::InString(variable) => {
                let message = format!(
                    "`{callee}` has a `{variable}` of its own, which a string in it may name; \
                     rename the `{variable}` in the code around this call"
                );
                SpannedError::unexpanded(callee.span(), message)
            }
        }
    }
}

/// One step of a call's expansion. `reserved` are the names that its variables must not take, and
/// `call_site_only` the variables in scope at the call that the macro cannot see.
pub(crate) fn expand(
    expander: &Expander,
    arguments: TokenStream,
    mut reserved: HashSet<String>,
    call_site_only: &[Ident],
) -> Result<Option<TokenStream>, Clash> {
    let mut marks = Marks::default();
    let Some(expansion) = expander.expand_with(arguments, |template| marks.put(template)) else {
        return Ok(None);
    };
    let is_own = |span| marks.original(span).is_some();
    reserved.extend(call_site_only.iter().map(name));
    let expansion = separate(expansion, &is_own, &reserved)?;
    let used = used_names(expansion.clone(), &is_own);
    match call_site_only.iter().rfind(|variable| used.contains(&name(variable))) {
        Some(variable) => Err(Clash::Hides(variable.clone())),
        None => Ok(Some(marks.remove(expansion, false))),
    }
}

/// Marks the tokens that come from a template, by giving them fresh spans for one expansion. Their
/// real spans cannot tell, since a recursive macro also gets its template's tokens as arguments.
#[derive(Default)]
struct Marks {
    /// The name of a generated file, whose line `n` stands for the `n`th of `originals`.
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

    /// Restores the original spans. Inside `stringify!`, also drops the parentheses that were added
    /// around a fragment, since they would be printed.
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

/// Every identifier, and the variables that format strings capture.
pub(crate) fn names(tokens: TokenStream) -> HashSet<String> {
    let mut names = words(tokens.clone());
    names.extend(used_names(tokens, &|_| true));
    names
}

/// The names that could be uses of variables, among the tokens whose span passes `counts`.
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

/// Renames the variables of an expansion that are the macro's own and are among `reserved` words.
pub(crate) fn separate(
    expansion: TokenStream,
    is_own: &dyn Fn(Span) -> bool,
    reserved: &HashSet<String>,
) -> Result<TokenStream, Clash> {
    let statements = syn::Block::parse_within.parse2(expansion.clone());
    let mut variables = Variables::default();
    match &statements {
        Ok(statements) => statements.iter().for_each(|it| variables.visit_stmt(it)),
        Err(_) => walk(expansion.clone(), &mut |it, at| variables.0.extend(declared_at(it, at))),
    }
    let own = variables.0.iter().filter(|variable| is_own(variable.span())).map(name);
    let clashing: HashSet<_> = own.filter(|variable| reserved.contains(variable)).collect();
    if clashing.is_empty() {
        return Ok(expansion);
    }
    let taken = reserved | &names(expansion.clone());
    let mut renamer = Renamer { clashing, is_own, taken, maybe_in_string: None };
    let renamed = match statements {
        Ok(mut statements) => {
            statements.iter_mut().for_each(|statement| renamer.visit_stmt_mut(statement));
            quote!(#(#statements)*)
        }
        Err(_) => renamer.in_tokens(expansion, None, false),
    };
    renamer.maybe_in_string.map_or(Ok(renamed), |variable| Err(Clash::InString(variable)))
}

struct Renamer<'a> {
    clashing: HashSet<String>,
    is_own: &'a dyn Fn(Span) -> bool,
    taken: HashSet<String>,
    maybe_in_string: Option<String>,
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

    /// Renames the clashing variables in the arguments of the macro `callee`. `is_opaque` is true
    /// at any depth inside the arguments of a macro that is not std's.
    fn in_tokens(
        &mut self,
        tokens: TokenStream,
        callee: Option<&Ident>,
        is_opaque: bool,
    ) -> TokenStream {
        if callee.is_some_and(|it| it == "stringify") {
            return tokens;
        }
        let tokens = trees(tokens);
        let standard = callee.filter(|it| is_standard(it));
        let is_opaque = is_opaque || callee != standard;
        let format_at = standard.and_then(|it| format::string_at(it, &tokens));
        let renamed = tokens.iter().enumerate().map(|(at, token)| {
            if Some(at) == format_at && string_value(token).is_some() {
                return self.in_format(token);
            }
            let callee = tokens.ident(at.wrapping_sub(2));
            let callee = callee.filter(|it| tokens.is_op(at - 1, "!") && !is_keyword(it));
            let mut token = descend(token, |inner| self.in_tokens(inner, callee, is_opaque));
            if let (TokenTree::Ident(ident), Some(_)) = (&mut token, variable_at(&tokens, at)) {
                self.rename(ident);
            } else if is_opaque && let Some((text, ranges)) = self.clashes_in(&token) {
                self.maybe_in_string = Some(text[ranges[0].clone()].to_owned());
            }
            token
        });
        renamed.collect()
    }

    fn in_format(&self, token: &TokenTree) -> TokenTree {
        let Some((mut text, ranges)) = self.clashes_in(token) else {
            // A string that came as a fragment is inside an invisible group.
            return descend(token, |inner| {
                inner.into_iter().map(|it| self.in_format(&it)).collect()
            });
        };
        for range in ranges.into_iter().rev() {
            let new_name = self.new_name(&text[range.clone()]);
            text.replace_range(range, &new_name);
        }
        let mut literal = Literal::string(&text);
        literal.set_span(token.span());
        literal.into()
    }

    /// Gives the text of a string from the macro itself, and the places where it would capture a
    /// clashing variable if it were a format string.
    fn clashes_in(&self, token: &TokenTree) -> Option<(String, Vec<Range<usize>>)> {
        let text = string_value(token).filter(|_| (self.is_own)(token.span()))?;
        let mut ranges = captures(&text);
        ranges.retain(|range| self.clashing.contains(&text[range.clone()]));
        (!ranges.is_empty()).then_some((text, ranges))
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
        let callee = call.path.segments.last().map(|it| &it.ident);
        call.tokens = self.in_tokens(call.tokens.clone(), callee, false);
    }
}
