//! Where code declares and uses variables, also among tokens that cannot be parsed.

use proc_macro2::{Delimiter, Ident, TokenTree};
use syn::visit::{self, Visit};

use crate::tokens::{Tokens, is_any, is_keyword, name, split_commas, stream, trees, walk};

/// The variables and labels that code declares.
#[derive(Default)]
pub(crate) struct Variables(pub(crate) Vec<Ident>);

impl Visit<'_> for Variables {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.0.extend(is_lower_case(&pattern.ident).then(|| pattern.ident.clone()));
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_label(&mut self, label: &syn::Label) {
        self.0.push(label.name.ident.clone());
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let call = quote::ToTokens::to_token_stream(call);
        walk(call, &mut |tokens, at| self.0.extend(declared_at(tokens, at)));
    }
}

/// Whether a name in a pattern is a variable's. By convention, upper-case names are constants and
/// variants.
fn is_lower_case(ident: &Ident) -> bool {
    !name(ident).starts_with(char::is_uppercase)
}

/// The word at `at`, unless its neighbours show that it is no variable.
pub(super) fn variable_at(tokens: &[TokenTree], at: usize) -> Option<&Ident> {
    let follows = |operator: &str| tokens.is_op(at.wrapping_sub(operator.len()), operator);
    let is_other = (follows(".") && !follows(".."))
        || follows("::")
        || tokens.is_op(at + 1, "::")
        || tokens.arguments(at + 1).is_some();
    tokens.ident(at).filter(|it| !is_other && !is_keyword(it) && *it != "_" && is_lower_case(it))
}

/// The variables of the `let`, loop, closure, function or `match` that starts at `at`.
pub(crate) fn declared_at(tokens: &[TokenTree], at: usize) -> Vec<Ident> {
    let next = |test: &dyn Fn(usize) -> bool| (at + 1..tokens.len()).find(|&at| test(at));
    let until =
        |test: &dyn Fn(usize) -> bool| next(test).map_or(&[][..], |end| &tokens[at + 1..end]);
    let next_group = |delimiter| {
        let found = next(&|at| tokens.delimited(at, delimiter).is_some() || tokens.is_op(at, ";"));
        found.and_then(|at| tokens.group(at)).map(|it| trees(it.stream())).unwrap_or_default()
    };
    match tokens.ident(at).map(name).as_deref() {
        Some("let") => parameters(until(&|at| tokens.is_op(at, "=") || tokens.is_op(at, ";"))),
        Some("for") => {
            let ends = |at| tokens.is_word(at, "in") || tokens.is_op(at, ";");
            let is_loop = next(&ends).is_some_and(|end| tokens.is_word(end, "in"));
            if is_loop { pattern(until(&ends)) } else { Vec::new() }
        }
        Some("fn") if tokens.ident(at + 1).is_some() => {
            parameters(&next_group(Delimiter::Parenthesis))
        }
        Some("match") => arms(&next_group(Delimiter::Brace)),
        Some("matches") if tokens.arguments(at + 1).is_some() => {
            let arguments = next_group(Delimiter::Parenthesis);
            split_commas(&arguments).nth(1).map(pattern).unwrap_or_default()
        }
        Some("mut")
            if !tokens.is_op(at.wrapping_sub(1), "&") && !tokens.is_op(at.wrapping_sub(1), "*") =>
        {
            variable_at(tokens, at + 1).into_iter().cloned().collect()
        }
        _ if opens_closure(tokens, at) => parameters(until(&|at| tokens.is_op(at, "|"))),
        _ if tokens.is_op(at, "'") && tokens.is_op(at + 2, ":") => {
            let is_label =
                tokens.ident(at + 3).is_some_and(|it| is_any(it, &["for", "loop", "while"]))
                    || tokens.delimited(at + 3, Delimiter::Brace).is_some();
            tokens.ident(at + 1).filter(|_| is_label).into_iter().cloned().collect()
        }
        _ => Vec::new(),
    }
}

fn opens_closure(tokens: &[TokenTree], at: usize) -> bool {
    let follows_operand = match tokens.get(at.wrapping_sub(1)) {
        Some(TokenTree::Ident(word)) => !is_any(word, &["move", "return", "async", "mut", "break"]),
        Some(TokenTree::Punct(punct)) => {
            "|?>".contains(punct.as_char()) && !tokens.is_op(at.wrapping_sub(2), "=>")
        }
        Some(_) => true,
        None => false,
    };
    tokens.is_op(at, "|") && !follows_operand
}

fn is_colon(tokens: &[TokenTree], at: usize) -> bool {
    tokens.is_op(at, ":") && !tokens.is_op(at, "::") && !tokens.is_op(at.wrapping_sub(1), "::")
}

/// The variables in a list of `pattern` or `pattern: Type`.
fn parameters(tokens: &[TokenTree]) -> Vec<Ident> {
    let mut depth = 0;
    let mut variables = Vec::new();
    for piece in split_commas(tokens) {
        let end = (0..piece.len()).find(|&at| is_colon(piece, at)).unwrap_or(piece.len());
        if depth <= 0 {
            variables.extend(pattern(&piece[..end]));
        }
        // A comma between angle brackets is part of a type.
        for at in 0..piece.len() {
            depth += i32::from(piece.is_op(at, "<"));
            depth -= i32::from(piece.is_op(at, ">") && !piece.is_op(at.wrapping_sub(1), "->"));
        }
    }
    variables
}

/// What a macro such as `input!` may declare: the `pattern: Type` among its arguments.
pub(crate) fn annotated(arguments: &[TokenTree]) -> Vec<Ident> {
    let colons = (1..arguments.len()).filter(|&at| is_colon(arguments, at));
    colons.flat_map(|at| pattern(&arguments[at - 1..at])).collect()
}

fn arms(tokens: &[TokenTree]) -> Vec<Ident> {
    let arrows = (1..tokens.len()).filter(|&at| tokens.is_op(at, "=>"));
    let ends_arm = |at: usize| {
        tokens.is_op(at, ",")
            || tokens.delimited(at, Delimiter::Brace).is_some()
                && !(tokens.is_op(at + 1, "=>")
                    || tokens.is_op(at + 1, "|")
                    || tokens.is_word(at + 1, "if"))
    };
    let start = |arrow| (0..arrow).rfind(|&at| ends_arm(at)).map_or(0, |at| at + 1);
    arrows.flat_map(|arrow| pattern(&tokens[start(arrow)..arrow])).collect()
}

/// The variables of a pattern, without those that its guard uses.
fn pattern(tokens: &[TokenTree]) -> Vec<Ident> {
    let end = (0..tokens.len()).find(|&at| tokens.is_word(at, "if")).unwrap_or(tokens.len());
    let mut variables = Vec::new();
    walk(stream(&tokens[..end]), &mut |tokens, at| {
        variables.extend(variable_at(tokens, at).filter(|_| !is_colon(tokens, at + 1)).cloned());
    });
    variables
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::binding("let (a, P { x: b, c }): (u8, P) = d;", "a b c")]
    #[case::closure("f(|a, (b, _): M<u8, u8>| a | c | d, || e || g)", "a b")]
    #[case::arms("match a { Some(b) if c => {} P { d } => e, m::F => g }", "b d")]
    #[case::test("matches!(a, Some(b) if b > c)", "b")]
    #[case::function("fn f(a: u8) { 'b: for (c, d) in e {} }", "a b c d")]
    fn finds_what_tokens_declare(#[case] code: &str, #[case] expected: &str) {
        let mut found = Vec::new();
        walk(code.parse().unwrap(), &mut |tokens, at| found.extend(declared_at(tokens, at)));
        assert_eq!(found.iter().join(" "), expected);
    }
}
