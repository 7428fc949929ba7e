//! Settles what depends on the crate and the file that code is in: `cfg` among macro tokens,
//! `cfg!`, `env!`, `include_str!`, `module_path!` and their kin.

use std::collections::HashSet;

use itertools::Itertools;
use proc_macro2::{Delimiter, Group, Ident, Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::evaluate::Evaluator;
use crate::macros::{self, Callers, Definition, Site, computes_feature};
use crate::model::{CrateId, Fault, Part, Program, Result, Sources, Truth, Unit};
use crate::tokens::{
    PathRun, PathStart, Tokens, find, is_any, mentions, name, regroup, respan, split_commas,
    stream, trees, walk,
};

/// The words that make a template mean different things to different callers.
const CALLER_DEPENDENT: [&str; 8] = [
    "cfg",
    "cfg_attr",
    "cfg_select",
    "env",
    "option_env",
    "include",
    "include_str",
    "include_bytes",
];

pub(crate) fn settle(
    parts: &mut [Part],
    program: &Program,
    sources: &Sources,
    callers: &Callers,
) -> Result<()> {
    let mut defined = HashSet::new();
    let mut conditional = HashSet::new();
    for part in &*parts {
        walk(part.tokens.clone(), &mut |tokens, at| {
            defined.extend(Definition::at(tokens, at).and_then(|it| it.name).map(name));
        });
        let is_conditional = |rules| find(rules, takes_predicate).is_some();
        conditional.extend(callers.leading_to_any(part.tokens.clone(), is_conditional));
    }
    let settler = Settler { program, sources, callers, defined, conditional };
    for part in parts {
        let module_path = &program.crates[part.krate].unit.name;
        let context =
            Context { krate: part.krate, caller: None, module_path, position: Position::Code };
        part.tokens = settler.stream(part.tokens.clone(), context)?;
    }
    Ok(())
}

/// Whether a `cfg(..)` or `cfg!(..)` with a macro variable in it starts here.
fn takes_predicate(tokens: &[TokenTree], at: usize) -> bool {
    let list = tokens.group(at + 1).or(tokens.arguments(at + 1));
    tokens.ident(at).is_some_and(|word| is_any(word, &["cfg", "cfg_attr"]))
        && list.is_some_and(|list| find(list.stream(), |it, at| it.is_op(at, "$")).is_some())
}

struct Settler<'a> {
    program: &'a Program,
    sources: &'a Sources,
    callers: &'a Callers,
    /// The program's own macros, which hide built-in ones.
    defined: HashSet<String>,
    /// The macros that take a bare predicate, such as `feature = "x"`, as an argument.
    conditional: HashSet<String>,
}

#[derive(Clone, Copy)]
struct Context<'a> {
    krate: CrateId,
    /// In a template, the call that it is settled for.
    caller: Option<Site>,
    module_path: &'a str,
    position: Position,
}

/// What the tokens at hand can be.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Code,
    /// An attribute, or the arguments of a macro that could make one of them.
    Attributes,
    /// The arguments of a conditional macro.
    Predicates,
}

impl Settler<'_> {
    fn unit(&self, context: Context) -> &Unit {
        &self.program.crates[context.caller.map_or(context.krate, |site| site.krate)].unit
    }

    fn stream(&self, tokens: TokenStream, context: Context) -> Result<TokenStream> {
        let tokens = trees(tokens);
        let mut settled = TokenStream::new();
        let mut at = 0;
        while at < tokens.len() {
            let (replacement, end) = self.step(&tokens, at, context)?;
            settled.extend(replacement);
            at = end;
        }
        Ok(settled)
    }

    /// What replaces the tokens from `at`, and where they end.
    fn step(
        &self,
        tokens: &[TokenTree],
        at: usize,
        context: Context,
    ) -> Result<(TokenStream, usize)> {
        let ending_in = |group: &Group, end: usize, contents| {
            let (start, last) = (stream(&tokens[at..end - 1]), regroup(group, contents));
            Ok((quote!(#start #last), end))
        };
        if let Some(definition) = Definition::at(tokens, at) {
            return ending_in(definition.rules, definition.end, self.rules(&definition, context)?);
        }
        if let Some((ident, body)) = tokens.module(at) {
            let module_path = &format!("{}::{ident}", context.module_path);
            let contents = self.stream(
                body.stream(),
                Context { module_path, position: Position::Code, ..context },
            )?;
            return ending_in(body, at + 3, contents);
        }
        if let Some(group) = tokens.group(at) {
            let opens = |hash| tokens.is_op(at.wrapping_sub(str::len(hash)), hash);
            let is_attribute = opens("#") || (opens("!") && tokens.is_op(at.wrapping_sub(2), "#"));
            let position = match context.position {
                _ if is_attribute => Position::Attributes,
                _ if group.delimiter() == Delimiter::Brace => Position::Code,
                outer => outer,
            };
            let contents = self.stream(group.stream(), Context { position, ..context })?;
            return ending_in(group, at + 1, contents);
        }
        let Some(run) = PathRun::at(tokens, at) else {
            return Ok((stream(&tokens[at..=at]), at + 1));
        };
        if let Some(arguments) = tokens.arguments(run.end) {
            if let Some(value) = self.builtin(&run, arguments, context)? {
                return Ok((respan(value, tokens[at].span()), run.end + 2));
            }
            let position = match run.last() {
                callee if self.conditional.contains(&name(callee)) => Position::Predicates,
                callee if macros::is_standard(callee) => Position::Code,
                _ => Position::Attributes,
            };
            let contents = match run.last() {
                callee if callee == "stringify" => arguments.stream(),
                _ => self.stream(arguments.stream(), Context { position, ..context })?,
            };
            return ending_in(arguments, run.end + 2, contents);
        }
        if run.start == PathStart::Plain && run.segments.len() == 1 {
            if is_any(run.last(), &["cfg", "cfg_attr"])
                && let Some(list) = tokens.delimited(run.end, Delimiter::Parenthesis)
                && context.position != Position::Code
            {
                return ending_in(list, run.end + 1, self.condition(list, context)?);
            }
            let cfg = &self.unit(context).cfg;
            if context.position == Position::Predicates && cfg.has_key(&name(run.last())) {
                let end = if tokens.is_op(at + 1, "=") { tokens.len().min(at + 3) } else { at + 1 };
                return Ok((cfg.evaluate(&tokens[at..end]).into_predicate(), end));
            }
        }
        Ok((stream(&tokens[at..run.end]), run.end))
    }

    /// The contents of `cfg(..)` or `cfg_attr(..)`, with the predicate decided as far as it can be.
    fn condition(&self, list: &Group, context: Context) -> Result<TokenStream> {
        let tokens = trees(list.stream());
        let predicate = split_commas(&tokens).next().unwrap_or_default();
        let decided = self.truth(predicate, context)?.into_predicate();
        let rest = self.stream(stream(&tokens[predicate.len()..]), context)?;
        Ok(quote!(#decided #rest))
    }

    fn truth(&self, predicate: &[TokenTree], context: Context) -> Result<Truth> {
        let cfg = &self.unit(context).cfg;
        match find(stream(predicate), computes_feature) {
            Some(span) if cfg.has_key("feature") => {
                Err(Fault::at(span, "cannot tell which feature this macro tests; name it here"))
            }
            _ => Ok(cfg.evaluate(predicate)),
        }
    }

    fn builtin(
        &self,
        callee: &PathRun,
        arguments: &Group,
        context: Context,
    ) -> Result<Option<TokenStream>> {
        let macro_name = name(callee.last());
        let is_standard = match callee.segments[..] {
            [_] => !self.defined.contains(&macro_name),
            [root, ..] => is_any(root, &["std", "core"]) || !self.defined.contains(&macro_name),
            [] => false,
        };
        if !is_standard {
            return Ok(None);
        }
        let call_site = context.caller.map_or(callee.last().span(), |site| site.span);
        let evaluator = Evaluator { unit: self.unit(context), sources: self.sources, call_site };
        let number = |value: usize| Literal::u32_suffixed(value as u32).into_token_stream();
        Ok(Some(match macro_name.as_str() {
            "cfg" => {
                let tokens = trees(arguments.stream());
                match self.truth(split_commas(&tokens).next().unwrap_or_default(), context)? {
                    Truth::Known(value) => {
                        Ident::new(&value.to_string(), call_site).to_token_stream()
                    }
                    Truth::Open(rest) => quote!(cfg!(#rest)),
                }
            }
            // In a template these differ from call to call, so they stay.
            "line" | "column" | "file" | "module_path" if context.caller.is_some() => {
                return Ok(None);
            }
            "line" => number(call_site.start().line),
            "column" => number(callee.segments[0].span().start().column + 1),
            "file" => evaluator.file_name().to_token_stream(),
            "module_path" => context.module_path.to_token_stream(),
            other => return evaluator.value(other, arguments.stream()),
        }))
    }

    /// The rules of a macro, settled for its callers, who must agree.
    fn rules(&self, definition: &Definition, context: Context) -> Result<TokenStream> {
        let rules = definition.rules.stream();
        if !mentions(rules.clone(), &CALLER_DEPENDENT) && self.conditional.is_empty() {
            return Ok(rules);
        }
        let settle_for = |site| {
            let context = Context { caller: Some(site), position: Position::Code, ..context };
            macros::map_templates(rules.clone(), |template| {
                self.stream(macros::select(template, &self.unit(context).cfg), context)
            })
        };
        let sites = self.callers.of(definition, context.krate).into_iter();
        let mut sites = sites.unique_by(|site| (site.krate, site.span.file()));
        let Some(first) = sites.next() else {
            // No call is in sight, so what cannot be settled may never be expanded.
            let own = Site { krate: context.krate, span: definition.rules.span() };
            return Ok(settle_for(context.caller.unwrap_or(own)).unwrap_or(rules));
        };
        let settled = settle_for(first)?;
        for site in sites {
            if settle_for(site)?.to_string() != settled.to_string() {
                let message = "this macro reads a feature, variable or file that differs between \
                               its callers, and a bundle has one copy of it; read that outside it";
                return Err(Fault::at(definition.rules.span(), message));
            }
        }
        Ok(settled)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::testing::Sample;

    #[rstest]
    #[case::cfg(r#"pub fn f() { m!(cfg!(feature = "on"), cfg!(unix)) }"#, "m!(true, cfg!(unix))")]
    #[case::argument(r#"pub fn f() { m!(cfg(feature = "on")) }"#, "m!(cfg(all()))")]
    #[case::function("pub fn f() { g(cfg(test)) }", "g(cfg(test))")]
    #[case::place(
        "pub fn f() {\n(line!(), file!(), module_path!()) }",
        r#"(2u32, "kit.rs", "kit")"#
    )]
    #[case::own_macro("macro_rules! line { () => {} } pub fn f() { line!() }", "{ line!() }")]
    fn settles_for_the_right_crate(#[case] kit: &str, #[case] expected: &str) {
        Sample::new("fn main() { kit::f() }", kit).assert_has(expected);
    }

    #[rstest]
    #[case::local_path(
        r#"pub fn f() { env!("CARGO_MANIFEST_DIR"); }"#,
        "kit.rs:1: `CARGO_MANIFEST_DIR` is a path"
    )]
    #[case::unset(r#"pub fn f() { env!("CARGO_NEVER"); }"#, "kit.rs:1: the environment variable")]
    #[case::missing(r#"pub fn f() { include_str!("no"); }"#, "kit.rs:1: cannot read no")]
    #[case::callers_differ(
        r#"#[macro_export] macro_rules! m { () => { cfg!(feature = "on") } } pub fn f() { m!(); }"#,
        "kit.rs:1: this macro reads"
    )]
    fn refuses_what_has_no_one_value(#[case] kit: &str, #[case] message: &str) {
        Sample::new("fn main() { kit::f(); kit::m!(); }", kit).assert_refused(message);
    }
}
