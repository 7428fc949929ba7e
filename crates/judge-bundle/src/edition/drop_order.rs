//! Editions differ in when some values are dropped: those that a closure uses only a field of
//! (2021), and the temporaries of an `if let` or of a block's last expression (2024).
//!
//! That shows only if the drop does something. This pass goes by names: it looks for values of the
//! workspace's own `Drop` types, buffered writers, and locks and borrows that would be held longer.

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Stmt};

use super::step::Move;
use crate::model::Edition::{self, E2021, E2024};
use crate::model::{Fault, Program, Result};
use crate::tokens::{Tokens, find, is_any, name, walk, words};

/// The methods that return a guard, which blocks others until it is dropped.
const GUARDS: [&str; 6] =
    ["borrow", "borrow_mut", "lock", "try_borrow", "try_borrow_mut", "try_lock"];

pub(super) fn check(program: &Program, to: Edition) -> Result<()> {
    let steps =
        program.files().map(|(_, unit, file)| (Move { from: unit.edition, to }, unit, file));
    let mut moved =
        steps.filter(|(step, ..)| step.crosses(E2021) || step.crosses(E2024)).peekable();
    if moved.peek().is_none() {
        return Ok(());
    }
    let noisy = Noisy::of(program);
    for (step, unit, file) in moved {
        // A third party's code cannot name the workspace's types.
        let noisy = if unit.credit.is_some() { &Noisy::default() } else { &noisy };
        let mut finder = Finder { step, noisy, owners: HashSet::new(), guarded: None, found: None };
        finder.visit_file(file);
        if let Some((span, advice)) = finder.found {
            let from = step.from;
            let message = format!(
                "a value here is dropped at another time in edition {to} than in {from}; {advice}"
            );
            return Err(Fault::at(span, message));
        }
    }
    Ok(())
}

/// The names of the types whose drop can be noticed, and of the functions that return one.
#[derive(Default)]
struct Noisy {
    types: HashSet<String>,
    makers: HashSet<String>,
}

impl Noisy {
    fn of(program: &Program) -> Self {
        let mut noisy = Self { types: HashSet::from(["BufWriter".into()]), makers: HashSet::new() };
        loop {
            let known = noisy.types.len();
            for (.., file) in program.files().filter(|(_, unit, _)| unit.credit.is_none()) {
                noisy.visit_file(file);
            }
            if noisy.types.len() == known {
                return noisy;
            }
        }
    }

    fn is_owned_in(&self, ty: &syn::Type) -> bool {
        !matches!(ty, syn::Type::Reference(_))
            && !words(ty.to_token_stream()).is_disjoint(&self.types)
    }

    /// Whether evaluating `expr` itself, not its operands, makes a noisy value.
    fn is_made_by(&self, expr: &Expr) -> bool {
        let names = |path: &syn::Path| {
            let mut segments = path.segments.iter().map(|segment| name(&segment.ident));
            segments.clone().any(|it| self.types.contains(&it))
                || (segments.next_back().is_some_and(|last| self.makers.contains(&last))
                    && !segments.next_back().is_some_and(|it| it.starts_with(char::is_uppercase)))
        };
        match expr {
            Expr::Call(call) => self.is_made_by(&call.func),
            Expr::MethodCall(call) => self.makers.contains(&name(&call.method)),
            Expr::Struct(literal) => names(&literal.path),
            Expr::Path(path) => names(&path.path),
            Expr::Paren(inner) => self.is_made_by(&inner.expr),
            Expr::Tuple(tuple) => tuple.elems.iter().any(|element| self.is_made_by(element)),
            _ => false,
        }
    }
}

impl Visit<'_> for Noisy {
    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        let last = |path: &syn::Path| path.segments.last().map(|segment| name(&segment.ident));
        if let (Some((path, _)), syn::Type::Path(ty)) = (&item.trait_, &*item.self_ty)
            && last(path).is_some_and(|it| it == "Drop")
        {
            self.types.extend(last(&ty.path));
        }
        visit::visit_item_impl(self, item);
    }

    fn visit_item_struct(&mut self, item: &syn::ItemStruct) {
        if item.fields.iter().any(|field| self.is_owned_in(&field.ty)) {
            self.types.insert(name(&item.ident));
        }
    }

    fn visit_signature(&mut self, signature: &syn::Signature) {
        if matches!(&signature.output, syn::ReturnType::Type(_, ty) if self.is_owned_in(ty)) {
            self.makers.insert(name(&signature.ident));
        }
    }
}

struct Finder<'a> {
    step: Move,
    noisy: &'a Noisy,
    /// The variables of the current function that own a noisy value.
    owners: HashSet<String>,
    /// The only variables whose guards matter, if not all do.
    guarded: Option<HashSet<String>>,
    found: Option<(Span, &'static str)>,
}

impl Finder<'_> {
    /// A temporary that matters, among the operands of `expr`, or `expr` itself if it `is_kept`.
    fn temporary(&self, expr: &Expr, is_kept: bool) -> Option<Span> {
        let is_guard = matches!(expr, Expr::MethodCall(call) if is_any(&call.method, &GUARDS) && {
            let receiver = words(call.receiver.to_token_stream());
            !receiver.iter().any(|it| it.starts_with("std"))
                && self.guarded.as_ref().is_none_or(|guarded| !guarded.is_disjoint(&receiver))
        });
        // Releasing a guard sooner only lets through what would have panicked or hung.
        if is_kept && (self.noisy.is_made_by(expr) || (is_guard && self.step.leaves(E2024))) {
            return Some(expr.span());
        }
        let moved = |operands: &mut dyn Iterator<Item = &Expr>| {
            operands.filter_map(|it| self.temporary(it, false)).next()
        };
        match expr {
            Expr::MethodCall(call) => {
                self.temporary(&call.receiver, true).or_else(|| moved(&mut call.args.iter()))
            }
            Expr::Call(call) => moved(&mut call.args.iter()),
            Expr::Tuple(tuple) => moved(&mut tuple.elems.iter()),
            Expr::Binary(it) => moved(&mut [&*it.left, &*it.right].into_iter()),
            Expr::Field(it) => self.temporary(&it.base, true),
            Expr::Index(it) => self.temporary(&it.expr, true),
            Expr::Reference(it) => self.temporary(&it.expr, true),
            Expr::Unary(it) => self.temporary(&it.expr, true),
            Expr::Match(it) => self.temporary(&it.expr, true),
            Expr::Let(it) => self.temporary(&it.expr, true),
            Expr::If(it) if matches!(*it.cond, Expr::Let(_)) => self.temporary(&it.cond, false),
            Expr::Paren(it) => self.temporary(&it.expr, is_kept),
            Expr::Cast(it) => self.temporary(&it.expr, false),
            Expr::Try(it) => self.temporary(&it.expr, false),
            _ => None,
        }
    }

    fn report(&mut self, span: Option<Span>, advice: &'static str) {
        self.found = self.found.or(span.map(|span| (span, advice)));
    }

    fn check_tail(&mut self, block: &syn::Block) {
        if let (true, Some(Stmt::Expr(tail, None))) = (self.step.crosses(E2024), block.stmts.last())
        {
            self.report(self.temporary(tail, false), "bind the block's result with `let` first");
        }
    }

    /// An owner that `body` uses, but never as a whole.
    fn partly_used(&self, body: TokenStream) -> Option<Span> {
        let is_part =
            |tokens: &[TokenTree], at| tokens.is_op(at + 1, ".") && tokens.group(at + 3).is_none();
        let mut whole = HashSet::new();
        walk(body.clone(), &mut |tokens, at| {
            whole.extend(tokens.ident(at).filter(|_| !is_part(tokens, at)).map(name))
        });
        find(body, |tokens, at| {
            tokens
                .ident(at)
                .map(name)
                .is_some_and(|it| self.owners.contains(&it) && !whole.contains(&it))
        })
    }
}

impl Visit<'_> for Finder<'_> {
    fn visit_signature(&mut self, signature: &syn::Signature) {
        self.owners.clear();
        visit::visit_signature(self, signature);
    }

    fn visit_pat_type(&mut self, typed: &syn::PatType) {
        if self.noisy.is_owned_in(&typed.ty) {
            self.owners.extend(words(typed.pat.to_token_stream()));
        }
    }

    fn visit_local(&mut self, local: &syn::Local) {
        visit::visit_local(self, local);
        if local.init.as_ref().is_some_and(|init| self.noisy.is_made_by(&init.expr)) {
            self.owners.extend(words(local.pat.to_token_stream()));
        }
    }

    fn visit_block(&mut self, block: &syn::Block) {
        // Without variables of its own, a block drops nothing between the two possible times.
        let mut locals = HashSet::new();
        for statement in &block.stmts {
            if let Stmt::Local(local) = statement {
                locals.extend(words(local.pat.to_token_stream()));
            }
        }
        visit::visit_block(self, block);
        if !locals.is_empty() {
            // A guard of something else can outlast them unnoticed, unless one of them is noisy.
            self.guarded = self.owners.is_disjoint(&locals).then_some(locals);
            self.check_tail(block);
            self.guarded = None;
        }
    }

    fn visit_expr_unsafe(&mut self, expr: &syn::ExprUnsafe) {
        if expr.block.stmts.len() > 1 {
            self.check_tail(&expr.block);
        }
        visit::visit_expr_unsafe(self, expr);
    }

    fn visit_expr_block(&mut self, expr: &syn::ExprBlock) {
        self.check_tail(&expr.block);
        visit::visit_expr_block(self, expr);
    }

    fn visit_expr_if(&mut self, expr: &syn::ExprIf) {
        if self.step.crosses(E2024)
            && expr.else_branch.is_some()
            && matches!(*expr.cond, Expr::Let(_))
        {
            self.report(
                self.temporary(&expr.cond, false),
                "bind what `if let` tests with `let` first",
            );
        }
        visit::visit_expr_if(self, expr);
    }

    fn visit_expr_closure(&mut self, closure: &syn::ExprClosure) {
        if self.step.crosses(E2021) && closure.capture.is_some() {
            let span = self.partly_used(closure.body.to_token_stream());
            self.report(span, "move the field into a variable before the closure");
        }
        visit::visit_expr_closure(self, closure);
    }
}
