//! Matches the arguments of a macro call against one rule.

use std::collections::HashMap;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream, Parser};

use crate::model::Edition;
use crate::tokens::{Tokens, name, stream, trees};

pub(super) enum Pattern {
    /// The characters or the text of one token.
    Token(Vec<String>),
    Group(Delimiter, Vec<Pattern>),
    Fragment {
        name: String,
        kind: String,
    },
    Repetition {
        body: Vec<Pattern>,
        separator: Vec<String>,
        operator: char,
    },
}

pub(super) enum Binding {
    One(TokenStream),
    Many(Vec<Binding>),
}

pub(super) type Bindings = HashMap<String, Binding>;

/// The `$( ... ) sep op` that starts at some index.
pub(super) struct Repetition<'a> {
    pub(super) body: &'a Group,
    pub(super) separator: &'a [TokenTree],
    pub(super) operator: char,
    pub(super) end: usize,
}

impl<'a> Repetition<'a> {
    pub(super) fn at(tokens: &'a [TokenTree], at: usize) -> Option<Self> {
        let body = tokens.delimited(at + 1, Delimiter::Parenthesis)?;
        tokens.is_op(at, "$").then_some(())?;
        let operator_at = |at| "*+?".chars().find(|op| tokens.is_op(at, &op.to_string()));
        let start = at + 2;
        let width = tokens.width(start);
        let has_separator =
            operator_at(start).is_none() || (width > 1 && operator_at(start + width).is_some());
        let last = if has_separator { start + width } else { start };
        let operator = operator_at(last)?;
        Some(Self { body, separator: &tokens[start..last], operator, end: last + 1 })
    }
}

pub(super) fn compile(tokens: &[TokenTree], edition: Edition) -> Vec<Pattern> {
    let spell = |tokens: &[TokenTree]| tokens.iter().map(ToString::to_string).collect();
    let mut patterns = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let (pattern, end) = if let Some(repetition) = Repetition::at(tokens, at) {
            let Repetition { body, separator, operator, end } = repetition;
            let body = compile(&trees(body.stream()), edition);
            (Pattern::Repetition { body, separator: spell(separator), operator }, end)
        } else if tokens.is_op(at, "$")
            && let (Some(variable), Some(kind)) = (tokens.ident(at + 1), tokens.ident(at + 3))
        {
            let kind = match name(kind) {
                kind if kind == "pat" && edition < Edition::E2021 => "pat_param".into(),
                kind if kind == "expr" && edition < Edition::E2024 => "expr_2021".into(),
                kind => kind,
            };
            (Pattern::Fragment { name: name(variable), kind }, at + 4)
        } else if let Some(group) = tokens.group(at) {
            (Pattern::Group(group.delimiter(), compile(&trees(group.stream()), edition)), at + 1)
        } else {
            let end = tokens.len().min(at + tokens.width(at));
            (Pattern::Token(spell(&tokens[at..end])), end)
        };
        patterns.push(pattern);
        at = end;
    }
    patterns
}

/// What each variable stands for, if `patterns` match all of `input`.
pub(super) fn bind(patterns: &[Pattern], input: &[TokenTree]) -> Option<Bindings> {
    let mut bindings = Bindings::new();
    sequence(patterns, input, &mut bindings)?.is_empty().then_some(bindings)
}

/// Matches the start of `input`, and returns the rest. Repetitions are greedy, which is enough:
/// rustc rejects a call in which a fragment could also belong to what follows it.
fn sequence<'a>(
    patterns: &[Pattern],
    mut input: &'a [TokenTree],
    bindings: &mut Bindings,
) -> Option<&'a [TokenTree]> {
    for pattern in patterns {
        input = match pattern {
            Pattern::Token(spelling) => token(spelling, input)?,
            Pattern::Group(delimiter, inner) => {
                bindings.extend(bind(inner, &trees(input.delimited(0, *delimiter)?.stream()))?);
                &input[1..]
            }
            Pattern::Fragment { name, kind } => {
                let (matched, rest) = input.split_at_checked(fragment_length(kind, input)?)?;
                bindings.insert(name.clone(), Binding::One(wrap_fragment(kind, matched)));
                rest
            }
            Pattern::Repetition { body, separator, operator } => {
                repeat(body, separator, *operator, input, bindings)?
            }
        };
    }
    Some(input)
}

fn token<'a>(spelling: &[String], input: &'a [TokenTree]) -> Option<&'a [TokenTree]> {
    let (first, rest) = input.split_at_checked(input.width(0))?;
    let is_same = input.group(0).is_none()
        && first.iter().map(ToString::to_string).eq(spelling.iter().map(String::as_str));
    is_same.then_some(rest)
}

fn repeat<'a>(
    body: &[Pattern],
    separator: &[String],
    operator: char,
    mut input: &'a [TokenTree],
    bindings: &mut Bindings,
) -> Option<&'a [TokenTree]> {
    let mut rounds: Vec<Bindings> = Vec::new();
    while operator != '?' || rounds.is_empty() {
        let is_separated = !rounds.is_empty() && !separator.is_empty();
        let start = if is_separated { token(separator, input) } else { Some(input) };
        let mut round = Bindings::new();
        match start.and_then(|start| sequence(body, start, &mut round)) {
            Some(rest) if rest.len() < input.len() => input = rest,
            _ => break,
        }
        rounds.push(round);
    }
    for variable in variables(body) {
        let values = rounds.iter_mut().filter_map(|round| round.remove(variable)).collect();
        bindings.insert(variable.to_owned(), Binding::Many(values));
    }
    (operator != '+' || !rounds.is_empty()).then_some(input)
}

fn variables(patterns: &[Pattern]) -> Vec<&str> {
    let of = |pattern| match pattern {
        &Pattern::Token(_) => Vec::new(),
        Pattern::Fragment { name, .. } => vec![name.as_str()],
        Pattern::Group(_, body) | Pattern::Repetition { body, .. } => variables(body),
    };
    patterns.iter().flat_map(of).collect()
}

/// How many of the tokens make up a fragment of this kind, if they start with one.
pub(crate) fn fragment_length(kind: &str, input: &[TokenTree]) -> Option<usize> {
    fn skip<T: Parse>(input: ParseStream) -> syn::Result<()> {
        input.parse::<T>().map(drop)
    }
    let parser: fn(ParseStream) -> syn::Result<()> = match kind {
        "tt" => return input.first().map(|_| input.width(0)),
        "ident" => return input.ident(0).filter(|ident| *ident != "_").map(|_| 1),
        "lifetime" => return input.is_op(0, "'").then_some(2),
        "block" => skip::<syn::Block>,
        "expr_2021" if input.is_word(0, "_") || input.is_word(0, "const") => return None,
        "expr" | "expr_2021" if !input.is_word(0, "let") => skip::<syn::Expr>,
        "item" => skip::<syn::Item>,
        "literal" => skip::<syn::Lit>,
        "meta" => skip::<syn::Meta>,
        "pat" => |input| syn::Pat::parse_multi_with_leading_vert(input).map(drop),
        "pat_param" => |input| syn::Pat::parse_single(input).map(drop),
        "path" => skip::<syn::TypePath>,
        "stmt" if input.is_word(0, "let") => return Some(input.statement_end(0)),
        "stmt" => skip::<syn::Expr>,
        "ty" => skip::<syn::Type>,
        "vis" => skip::<syn::Visibility>,
        _ => return None,
    };
    let length_in = |input: &[TokenTree]| {
        let rest = |input: ParseStream| parser(input).and_then(|()| input.parse::<TokenStream>());
        input.len().checked_sub(rest.parse2(stream(input)).ok()?.into_iter().count())
    };
    // Parsing copies its input, so a long list is first tried one element at a time.
    let stop = (0..input.len()).find(|&at| input.is_op(at, ",") || input.is_op(at, ";"));
    let is_list_element = kind != "item";
    stop.filter(|_| is_list_element)
        .and_then(|stop| length_in(&input[..stop]))
        .or_else(|| length_in(input))
}

/// Wraps a fragment in an invisible group, so that it stays one unit as it does in rustc.
fn wrap_fragment(kind: &str, matched: &[TokenTree]) -> TokenStream {
    let wrap = |delimiter, tokens| TokenTree::from(Group::new(delimiter, tokens)).into();
    let is_wrapped = matched.len() == 1 && matched.delimited(0, Delimiter::None).is_some();
    match kind {
        _ if is_wrapped => stream(matched),
        "tt" | "ident" | "lifetime" => stream(matched),
        "expr" | "expr_2021" if matched.len() > 1 => {
            wrap(Delimiter::None, wrap(Delimiter::Parenthesis, stream(matched)))
        }
        _ => wrap(Delimiter::None, stream(matched)),
    }
}
