//! Resolves what depends on the crate and the file that code is in: `cfg` among macro tokens,
//! `cfg!`, `env!`, `include_str!`, `module_path!` and the like.

use std::collections::{HashMap, HashSet};
use std::slice;

use itertools::Itertools;
use proc_macro2::{Delimiter, Group, Ident, Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::evaluate::Evaluator;
use crate::macros::{self, CallSite, Callers, Definition, computes_feature};
use crate::model::{CrateId, Part, Program, Result, Sources, SpannedError, Truth, Unit};
use crate::tokens::{
    PathStart, TokenPath, Tokens, find, is_any, mentions, name, regroup, respan, split_commas,
    stream, string_value, trees, walk,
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

pub(crate) fn resolve(
    parts: &mut [Part],
    program: &Program,
    sources: &Sources,
    callers: &Callers,
) -> Result<()> {
    let mut defined = HashSet::new();
    let mut aliases = Aliases::default();
    for part in &*parts {
        walk(part.tokens.clone(), &mut |tokens, at| {
            defined.extend(Definition::at(tokens, at).and_then(|it| it.name).map(name));
            aliases.note(tokens, at);
        });
    }
    let mut conditional = HashSet::new();
    for part in &*parts {
        let is_conditional =
            |rules| find(rules, |it, at| takes_predicate(it, at, &aliases)).is_some();
        conditional.extend(callers.leading_to_any(part.tokens.clone(), is_conditional));
    }
    let resolver = Resolver { program, sources, callers, defined, aliases, conditional };
    for part in parts {
        let module_path = &program.crates[part.krate].unit.name;
        let context =
            Context { krate: part.krate, caller: None, module_path, position: Position::Code };
        part.tokens = resolver.stream(part.tokens.clone(), context)?;
    }
    Ok(())
}

/// The other names that imports give to the macros that depend on their caller.
#[derive(Default)]
struct Aliases(HashMap<String, String>);

impl Aliases {
    fn note(&mut self, tokens: &[TokenTree], at: usize) {
        if tokens.is_word(at + 1, "as")
            && let (Some(word), Some(alias)) = (tokens.ident(at), tokens.ident(at + 2))
            && CALLER_DEPENDENT.contains(&self.original(word).as_str())
        {
            self.0.insert(name(alias), self.original(word));
        }
    }

    fn original(&self, word: &Ident) -> String {
        self.0.get(&name(word)).cloned().unwrap_or_else(|| name(word))
    }
}

/// Whether a `cfg(..)`, `cfg!(..)` or `cfg_select!` that tests a macro variable starts here.
fn takes_predicate(tokens: &[TokenTree], at: usize, aliases: &Aliases) -> bool {
    let list = tokens.group(at + 1).or(tokens.arguments(at + 1));
    let (Some(word), Some(list)) = (tokens.ident(at), list) else { return false };
    let is_braced =
        |token: &TokenTree| slice::from_ref(token).delimited(0, Delimiter::Brace).is_some();
    let tested = match aliases.original(word).as_str() {
        "cfg" | "cfg_attr" => list.stream(),
        "cfg_select" => list.stream().into_iter().filter(|it| !is_braced(it)).collect(),
        _ => return false,
    };
    find(tested, |it, at| it.is_op(at, "$")).is_some()
}

fn tests_feature(tokens: &[TokenTree], at: usize) -> bool {
    tokens.is_word(at, "feature")
        && tokens.is_op(at + 1, "=")
        && tokens.get(at + 2).and_then(string_value).is_some()
        && !tokens.is_word(at.wrapping_sub(1), "let")
}

struct Resolver<'a> {
    program: &'a Program,
    sources: &'a Sources,
    callers: &'a Callers,
    /// The program's own macros, which hide built-in ones.
    defined: HashSet<String>,
    aliases: Aliases,
    /// The macros that take a bare predicate, such as `feature = "x"`, as an argument.
    conditional: HashSet<String>,
}

#[derive(Clone, Copy)]
struct Context<'a> {
    krate: CrateId,
    /// The call that a template is resolved for, while inside one.
    caller: Option<CallSite>,
    module_path: &'a str,
    position: Position,
}

/// Where the current tokens are, which decides whether `cfg(..)` in them is a condition.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Code,
    /// An attribute, or the arguments of a macro that could make one of them.
    Attributes,
    /// The arguments of a conditional macro.
    Predicates,
}

impl Resolver<'_> {
    fn unit(&self, context: Context) -> &Unit {
        &self.program.crates[context.caller.map_or(context.krate, |site| site.krate)].unit
    }

    fn stream(&self, tokens: TokenStream, context: Context) -> Result<TokenStream> {
        let tokens = trees(tokens);
        let mut resolved = TokenStream::new();
        let mut at = 0;
        while at < tokens.len() {
            let (replacement, end) = self.step(&tokens, at, context)?;
            resolved.extend(replacement);
            at = end;
        }
        Ok(resolved)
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
        let Some(run) = TokenPath::at(tokens, at) else {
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
                callee if self.aliases.original(callee) == "cfg_select" => {
                    let arms = macros::map_conditions(arguments.stream(), &|it| {
                        Ok::<_, SpannedError>(self.truth(it, context)?.into_predicate())
                    })?;
                    self.without_features(
                        self.stream(arms, Context { position, ..context })?,
                        context,
                    )?
                }
                _ if position == Position::Predicates => self.without_features(
                    self.stream(arguments.stream(), Context { position, ..context })?,
                    context,
                )?,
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

    /// Refuses resolved arguments that still ask about a feature, since the judge sets none.
    fn without_features(&self, arguments: TokenStream, context: Context) -> Result<TokenStream> {
        match find(arguments.clone(), tests_feature) {
            Some(span) if self.unit(context).cfg.has_key("feature") => {
                Err(SpannedError::unexpanded(
                    span,
                    "cannot tell how the macro tests this feature; test it with `#[cfg]` instead",
                ))
            }
            _ => Ok(arguments),
        }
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
            Some(span) if cfg.has_key("feature") => Err(SpannedError::at(
                span,
                "cannot tell which feature this macro tests; name it here",
            )),
            _ => Ok(cfg.evaluate(predicate)),
        }
    }

    fn builtin(
        &self,
        callee: &TokenPath,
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
        Ok(Some(match self.aliases.original(callee.last()).as_str() {
            "cfg" => {
                let tokens = trees(arguments.stream());
                match self.truth(split_commas(&tokens).next().unwrap_or_default(), context)? {
                    Truth::Known(value) => {
                        Ident::new(&value.to_string(), call_site).to_token_stream()
                    }
                    Truth::Undecided(rest) => quote!(cfg!(#rest)),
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

    /// The rules of a macro, resolved for its callers. All callers must give the same result.
    fn rules(&self, definition: &Definition, context: Context) -> Result<TokenStream> {
        let rules = definition.rules.stream();
        if !mentions(rules.clone(), &CALLER_DEPENDENT)
            && self.conditional.is_empty()
            && self.aliases.0.is_empty()
        {
            return Ok(rules);
        }
        let resolve_for = |site| {
            let context = Context { caller: Some(site), position: Position::Code, ..context };
            macros::map_templates(rules.clone(), |template| {
                self.stream(macros::select(template, &self.unit(context).cfg), context)
            })
        };
        let sites = self.callers.of(definition, context.krate).into_iter();
        let mut sites = sites.unique_by(|site| (site.krate, site.span.file()));
        let Some(first) = sites.next() else {
            // The macro has no known call, so an error in its rules may never matter.
            let own = CallSite { krate: context.krate, span: definition.rules.span() };
            return Ok(resolve_for(context.caller.unwrap_or(own)).unwrap_or(rules));
        };
        let resolved = resolve_for(first)?;
        for site in sites {
            if resolve_for(site)?.to_string() != resolved.to_string() {
                let message = "this macro reads a feature, variable or file that differs between \
                               its callers, and a bundle has one copy of it; read that outside it";
                return Err(SpannedError::at(definition.rules.span(), message));
            }
        }
        Ok(resolved)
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
    #[case::selected_by_argument(
        r#"macro_rules! m { ($c:meta) => { cfg_select! { $c => { 1 } } } } pub fn f() { m!(feature = "on") }"#,
        "m!(all())"
    )]
    #[case::selected_by_name(
        r#"macro_rules! m { ($f:literal) => { cfg_select! { feature = $f => { 1 } } } } pub fn f() { m!("on") }"#,
        "all() => { 1 }"
    )]
    #[case::forwarded_arms(
        r#"macro_rules! m { ($($t:tt)*) => { cfg_select! { $($t)* } } } pub fn f() { m! { feature = "on" => { 1 } } }"#,
        "m! { all() => { 1 } }"
    )]
    #[case::renamed(
        r#"use std::{cfg as c, cfg_select as s}; pub fn f() { s! { feature = "off" => 1, _ => c!(feature = "on") } }"#,
        "s! { any() => 1, _ => true }"
    )]
    fn resolves_for_the_right_crate(#[case] kit: &str, #[case] expected: &str) {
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
    #[case::hidden_feature(
        r#"macro_rules! s { ({ $($t:tt)* }) => { cfg_select! { $($t)* } } } pub fn f() { s!({ feature = "on" => {} }) }"#,
        "kit.rs:1: cannot tell how"
    )]
    fn refuses_what_has_no_one_value(#[case] kit: &str, #[case] message: &str) {
        Sample::new("fn main() { kit::f(); kit::m!(); }", kit).assert_refused(message);
    }
}
