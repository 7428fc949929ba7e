//! Finds the calls of std's `dbg!` that the user's own code still reaches.

use std::collections::BTreeSet;
use std::rc::Rc;

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use syn::{BinOp, Expr, UnOp};

use super::skip_configured_out;
use crate::macros::{self, Callers, Definition, Expander, MacroScope};
use crate::model::{Part, Program, Truth, Unit, nesting};
use crate::names::{Kind, Names, Namespace, Path, ScopeId, dollar_crate};
use crate::tokens::{TokenPath, Tokens, find, is_any, mentions, name, trees, walk};

const MESSAGE: &str = "`dbg!` also prints on the judge, where that costs time; remove it, \
                       or put it under `#[cfg(debug_assertions)]`";

/// The standard macros that do not run their arguments in a release build.
const NOT_RUN: [&str; 4] = ["debug_assert", "debug_assert_eq", "debug_assert_ne", "stringify"];

/// Macros and constants may refer to themselves without end.
const MAX_DEPTH: usize = 64;
const MAX_EXPANDED_TOKENS: usize = 200_000;

/// Finds the calls of `dbg!` in the user's own code. `program` must be shaken already.
pub(crate) fn warnings(program: &Program, names: &mut Names) -> Vec<(Span, String)> {
    let own = program.files().filter(|(_, unit, _)| unit.is_users_own());
    let parts: Vec<_> = own.map(Part::new).collect();
    let mentions_dbg = |tokens| mentions(tokens, &["dbg"]);
    if !parts.iter().any(|part| mentions_dbg(part.tokens.clone())) {
        return Vec::new();
    }
    let callers = Callers::in_parts(&parts);
    let mut suspects = callers.leading_to("dbg");
    for part in &parts {
        suspects.extend(callers.leading_to_any(part.tokens.clone(), mentions_dbg));
    }
    let mut found = Vec::new();
    for part in parts {
        let scope = names.root(part.krate);
        let mut search = Search {
            program,
            names,
            suspects: &suspects,
            macros: MacroScope::default(),
            depth: 0,
            expanded_tokens: 0,
            found: &mut found,
        };
        search.scan(part.tokens, scope);
    }
    found.into_iter().map(|span| (span, MESSAGE.into())).collect()
}

struct Search<'a> {
    program: &'a Program,
    names: &'a mut Names,
    /// `dbg`, its aliases, and the macros whose expansions can hold one of them.
    suspects: &'a BTreeSet<String>,
    macros: MacroScope<Rc<Expander>>,
    depth: usize,
    expanded_tokens: usize,
    found: &'a mut Vec<Span>,
}

impl Search<'_> {
    fn unit(&self, scope: ScopeId) -> &Unit {
        &self.program.crates[self.names[scope].krate].unit
    }

    fn scan(&mut self, tokens: TokenStream, scope: ScopeId) {
        let tokens = trees(tokens);
        let mut at = 0;
        while at < tokens.len() {
            at = self.step(&tokens, at, scope);
        }
    }

    /// Scans what starts at `at`, and returns where that ends.
    fn step(&mut self, tokens: &[TokenTree], at: usize, scope: ScopeId) -> usize {
        if let Some(end) = skip_configured_out(tokens, at, &self.unit(scope).cfg) {
            return end;
        }
        if let Some(Definition { name, rules, end, .. }) = Definition::at(tokens, at) {
            let root = dollar_crate(self.names[scope].krate);
            let rules = macros::replace_dollar_crate(rules.stream(), &root);
            if let Some(ident) = name {
                self.macros.define(ident, Rc::new(Expander::new(rules, self.names.edition(scope))));
            }
            return end;
        }
        if let Some((ident, body)) = tokens.module(at) {
            let (start, inner) = (self.macros.enter(), self.names.enter_module(scope, ident, body));
            self.scan(body.stream(), inner);
            self.macros.leave_module(start, tokens, at);
            return at + 3;
        }
        if let Some(end) = self.constant_if(tokens, at, scope) {
            return end;
        }
        if let Some(run) = TokenPath::at(tokens, at) {
            let Some(arguments) = tokens.arguments(run.end) else { return run.end };
            self.call(&run, arguments, scope);
            return run.end + 2;
        }
        tokens.group(at).into_iter().for_each(|group| self.block(group, scope));
        at + 1
    }

    fn block(&mut self, group: &Group, outer: ScopeId) {
        let start = self.macros.enter();
        let scope = self.names.enter_block(outer, &trees(group.stream()));
        self.scan(group.stream(), scope);
        self.macros.leave(start);
    }

    fn call(&mut self, callee: &TokenPath, arguments: &Group, scope: ScopeId) {
        let is_suspect = |tokens: &[TokenTree], at| {
            tokens.ident(at).is_some_and(|word| self.suspects.contains(&name(word)))
        };
        if !self.suspects.contains(&name(callee.last()))
            && find(arguments.stream(), is_suspect).is_none()
        {
            return;
        }
        let resolution = self.names.resolve(scope, &Path::from(callee), Namespace::Macro);
        let textual = self.macros.get(callee.last()).filter(|_| callee.segments.len() == 1);
        let imported = resolution.nodes.iter().find_map(|&node| match &self.names[node].kind {
            Kind::Macro { expander, .. } if self.unit(self.names[node].scope).is_users_own() => {
                Some(expander)
            }
            _ => None,
        });
        if let Some(expander) = textual.or(imported).cloned() {
            return self.expand(&expander, arguments, scope);
        }
        let is_std_dbg = match resolution.outside {
            Some(path) => path == ["std", "dbg"],
            None => resolution.nodes.is_empty() && callee.last() == "dbg",
        };
        if is_std_dbg {
            self.found.push(callee.last().span());
        } else if !is_any(callee.last(), &NOT_RUN) {
            self.block(arguments, scope);
        }
    }

    /// Searches a macro call's expansion, since only that shows which rule applies, and whether it
    /// uses its arguments.
    fn expand(&mut self, expander: &Expander, arguments: &Group, scope: ScopeId) {
        let is_within_limits = self.depth < MAX_DEPTH && self.expanded_tokens < MAX_EXPANDED_TOKENS;
        let expansion = is_within_limits.then(|| expander.expand(arguments.stream())).flatten();
        let Some(expansion) = expansion.filter(|it| nesting::check(it.clone()).is_ok()) else {
            return self.block(arguments, scope);
        };
        walk(expansion.clone(), &mut |_, _| self.expanded_tokens += 1);
        self.depth += 1;
        self.scan(macros::select(expansion, &self.unit(scope).cfg), scope);
        self.depth -= 1;
    }

    /// If an `if` with a constant condition starts at `at`, skips the branch that is not taken, and
    /// returns where to go on.
    fn constant_if(&mut self, tokens: &[TokenTree], at: usize, scope: ScopeId) -> Option<usize> {
        let body_of = |at| (at..tokens.len()).find(|&it| is_block(tokens, it));
        let mut body = tokens.is_word(at, "if").then(|| body_of(at))??;
        let condition = syn::parse2(tokens[at + 1..body].iter().cloned().collect()).ok()?;
        if self.truth(&condition, scope, 0)? {
            self.block(tokens.group(body)?, scope);
            while let Some(next) = body_of(body + 1).filter(|_| tokens.is_word(body + 1, "else")) {
                body = next;
            }
        }
        Some(body + 1)
    }

    /// The value of a condition such as `cfg!(debug_assertions)` or `DEBUG && x > 0`, if it is
    /// fixed.
    fn truth(&self, condition: &Expr, scope: ScopeId, depth: usize) -> Option<bool> {
        let truth = |inner: &Expr| self.truth(inner, scope, depth);
        match condition {
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Bool(literal), .. }) => Some(literal.value),
            Expr::Group(it) => truth(&it.expr),
            Expr::Paren(it) => truth(&it.expr),
            Expr::Unary(it) if matches!(it.op, UnOp::Not(_)) => Some(!truth(&it.expr)?),
            Expr::Binary(it) if matches!(it.op, BinOp::And(_)) => {
                [&it.left, &it.right].iter().any(|it| truth(it) == Some(false)).then_some(false)
            }
            Expr::Macro(call) if call.mac.path.is_ident("cfg") => {
                match self.unit(scope).cfg.evaluate(&trees(call.mac.tokens.clone())) {
                    Truth::Known(value) => Some(value),
                    Truth::Undecided(_) => None,
                }
            }
            Expr::Path(it) if depth < MAX_DEPTH => {
                let resolution = self.names.resolve(scope, &Path::from(&it.path), Namespace::Value);
                let [node] = resolution.nodes[..] else { return None };
                let node = &self.names[node];
                let constant: syn::ItemConst = syn::parse2(node.tokens.clone()).ok()?;
                self.truth(&constant.expr, node.scope, depth + 1)
            }
            _ => None,
        }
    }
}

fn is_block(tokens: &[TokenTree], at: usize) -> bool {
    tokens.delimited(at, Delimiter::Brace).is_some()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::testing::Sample;

    const KIT: &str = "#[macro_export] macro_rules! dbg { ($($t:tt)*) => {} }
        #[macro_export] macro_rules! show { ($e:expr) => { std::dbg!($e) } }
        pub fn quiet() {} pub fn loud() { std::dbg!(); }";

    #[rstest]
    #[case::plain("fn main() {\ndbg!(1); }", "app.rs:2")]
    #[case::by_path(
        "macro_rules! dbg { () => {} } fn main() { dbg!();\nstd::dbg!(); }",
        "app.rs:2"
    )]
    #[case::renamed("use std::dbg as d; fn main() {\nd!(1); }", "app.rs:2")]
    #[case::argument("fn main() { println!(\"{}\",\ndbg!(1)); }", "app.rs:2")]
    #[case::before_own("fn main() { dbg!(); macro_rules! dbg { () => {} }\ndbg!(); }", "app.rs:1")]
    #[case::after_own("fn main() { { macro_rules! dbg { () => {} } }\ndbg!(); }", "app.rs:2")]
    #[case::template("macro_rules! m { () => {\ndbg!() } }\nfn main() { m!(); m!(); }", "app.rs:2")]
    #[case::library_macro("fn main() { kit::show!(1); }", "kit.rs:2")]
    #[case::library("fn main() { kit::loud() }", "kit.rs:3")]
    #[case::other_branch("fn main() { if cfg!(test) { dbg!() } else {\ndbg!() } }", "app.rs:2")]
    #[case::open_condition("fn main() { if cfg!(unix) && true {\ndbg!() } }", "app.rs:2")]
    fn a_reached_call_is_named(#[case] app: &str, #[case] place: &str) {
        let warnings = Sample::new(app, KIT).bundle().unwrap().warnings;
        assert_eq!(warnings, [format!("{place}: {}", super::MESSAGE)]);
    }

    #[rstest]
    #[case::dead("fn main() { kit::quiet() } fn f() { dbg!() }")]
    #[case::configured_out("fn main() { #[cfg(debug_assertions)] dbg!(); }")]
    #[case::own("macro_rules! dbg { ($e:expr) => {} } fn main() { dbg!(std::dbg!()); }")]
    #[case::imported("use kit::dbg; fn main() { dbg!(1); }")]
    #[case::all_macros("#[macro_use] extern crate kit; fn main() { dbg!(1); }")]
    #[case::guarded_template(
        "macro_rules! m { ($e:expr) => { #[cfg(debug_assertions)] { dbg!($e); } } } fn main() { m!(1); }"
    )]
    #[case::other_rule("macro_rules! m { () => {}; (a) => { dbg!() } } fn main() { m!(); }")]
    #[case::debug_build(
        "fn main() { if cfg!(debug_assertions) { dbg!() } debug_assert!(dbg!(true)) }"
    )]
    #[case::negated("fn main() { if !cfg!(test) {} else if 1 < 2 { dbg!() } else { dbg!() } }")]
    #[case::constant("const LOUD: bool = false; fn main() { if 1 < 2 && LOUD { dbg!() } }")]
    #[case::variable("fn main() { let dbg = 1; if dbg != (2) {} }")]
    fn other_code_gets_no_warning(#[case] app: &str) {
        assert_eq!(Sample::new(app, KIT).bundle().unwrap().warnings, [""; 0]);
    }
}
