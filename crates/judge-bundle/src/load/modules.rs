//! Follows `mod name;` and `include!` to their files.

use std::mem;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Item, ItemMod, Macro, Stmt, parse_quote};

use super::eager::{EagerMacros, qualify_inner_macros};
use super::folders::{Folders, split_by_platform};
use super::legacy;
use super::procedural::with_expanded_items;
use crate::evaluate::Evaluator;
use crate::macros;
use crate::model::{Edition, Result, Sources, SpannedError, Unit};
use crate::tokens::{Tokens, find, name, regroup, stream, trees};

/// How many files and eager macros may be open, one inside the other.
const MAX_DEPTH: usize = 128;

/// Reads a crate with all its modules. For the binary, it moves the opening comment to `header`.
pub(super) fn load_crate(
    unit: &Unit,
    sources: &mut Sources,
    header: Option<&mut String>,
) -> Result<syn::File> {
    let mut loader = Loader {
        unit,
        sources,
        is_solution: header.is_some(),
        folders: Folders::beside(&unit.root_file),
        open_files: vec![canonical(&unit.root_file)],
        depth: 0,
        eager: EagerMacros::default(),
        error: None,
    };
    let mut tokens = loader.read(&unit.root_file, Span::call_site())?;
    if let Some(header) = header {
        (*header, tokens) = loader.sources.take_header(tokens);
    }
    let mut file = loader.parse_file(tokens)?.unwrap_or_else(|| parse_quote!());
    // Procedural macros are all declared in the crate's root, so its modules are not loaded.
    file.items = if unit.is_proc_macro {
        with_expanded_items(file.items, unit)
    } else {
        loader.items(file.items)?
    };
    Ok(file)
}

struct Loader<'a> {
    unit: &'a Unit,
    sources: &'a mut Sources,
    is_solution: bool,
    folders: Folders,
    open_files: Vec<PathBuf>,
    depth: usize,
    eager: EagerMacros,
    /// The first error inside a visitor method, which cannot return it.
    error: Option<SpannedError>,
}

impl Loader<'_> {
    fn read(&mut self, path: &Path, wanted_by: Span) -> Result<TokenStream> {
        let mut tokens = self.sources.read(path, wanted_by, self.is_solution)?;
        let file = tokens.clone().into_iter().next().and_then(|it| self.sources.file(it.span()));
        if file.is_some_and(|file| file.text.contains("cfg_select")) {
            tokens = macros::select(tokens, &self.unit.cfg);
        }
        Ok(if self.unit.edition == Edition::E2015 { legacy::modernise(tokens) } else { tokens })
    }

    /// Parses a file's tokens, unless the file is configured out.
    fn parse_file(&self, tokens: TokenStream) -> Result<Option<syn::File>> {
        let mut file = parse(tokens.clone()).or_else(|error| match self.unit.edition {
            Edition::E2015 | Edition::E2018 => parse(legacy::mark_closure_objects(tokens)),
            _ => Err(error),
        })?;
        Ok(self.unit.cfg.strip_file(&mut file).then_some(file))
    }

    /// Runs `work` on the tokens of another file, in which modules are looked for in `folders`.
    fn in_file<T>(
        &mut self,
        path: &Path,
        folders: Folders,
        wanted_by: Span,
        work: impl FnOnce(&mut Self, TokenStream) -> Result<T>,
    ) -> Result<T> {
        let identity = canonical(path);
        if self.open_files.contains(&identity) {
            let path = self.sources.shorten(path).display();
            return Err(SpannedError::at(
                wanted_by,
                format!("{path} contains itself; break the cycle"),
            ));
        }
        let tokens = self.read(path, wanted_by)?;
        self.open_files.push(identity);
        let result = self.nested(folders, wanted_by, |loader| work(loader, tokens));
        self.open_files.pop();
        result
    }

    fn nested<T>(
        &mut self,
        folders: Folders,
        span: Span,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.depth == MAX_DEPTH {
            let message = format!("modules and macros are nested more than {MAX_DEPTH} deep here");
            return Err(SpannedError::at(span, message));
        }
        let outer = mem::replace(&mut self.folders, folders);
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        self.folders = outer;
        result
    }

    fn items(&mut self, items: Vec<Item>) -> Result<Vec<Item>> {
        let mut loaded = Vec::new();
        for mut item in items {
            if let Item::Mod(module) = item {
                for variant in split_by_platform(module) {
                    loaded.extend(self.module(variant)?.map(Item::Mod));
                }
            } else if let Item::Macro(call) = &item
                && let Some(items) = self.splice(&call.mac, Self::items_from)?
            {
                // The call's remaining `cfg` attributes apply to each item that it generates.
                let attributes = call.attrs.iter().filter(|it| it.path().is_ident("cfg"));
                let attributes = quote!(#(#attributes)*);
                for item in items {
                    let is_plain = attributes.is_empty();
                    loaded.push(if is_plain { item } else { parse(quote!(#attributes #item))? });
                }
            } else {
                self.visit_item_mut(&mut item);
                self.error.take().map_or(Ok(()), Err)?;
                loaded.push(item);
            }
        }
        Ok(loaded)
    }

    fn items_from(&mut self, tokens: TokenStream) -> Result<Vec<Item>> {
        let items = self.parse_file(tokens)?.map(|file| file.items);
        self.items(items.unwrap_or_default())
    }

    fn expression_from(&mut self, tokens: TokenStream) -> Result<Expr> {
        let statements = syn::Block::parse_within.parse2(tokens.clone()).unwrap_or_default();
        let mut expr = match statements[..] {
            [Stmt::Expr(Expr::Array(_) | Expr::Lit(_) | Expr::Block(_), None)] => parse(tokens)?,
            [Stmt::Expr(_, None)] => parse(quote!((#tokens)))?,
            _ => parse(quote!({ #tokens }))?,
        };
        self.unit.cfg.strip_expr(&mut expr);
        self.visit_expr_mut(&mut expr);
        self.error.take().map_or(Ok(expr), Err)
    }

    /// Loads a module's contents, unless its file configures it out.
    fn module(&mut self, mut module: ItemMod) -> Result<Option<ItemMod>> {
        let span = module.ident.span();
        if let Some((brace, items)) = module.content.take() {
            let folders = self.folders.of_inline(&module);
            module.content = Some((brace, self.nested(folders, span, |it| it.items(items))?));
        } else if let Some((path, folders)) = self.folders.file_of(&module) {
            let file = self.in_file(&path, folders, span, |loader, tokens| {
                let Some(file) = loader.parse_file(tokens)? else { return Ok(None) };
                Ok(Some((file.attrs, loader.items(file.items)?)))
            })?;
            let Some((attributes, items)) = file else { return Ok(None) };
            module.attrs.extend(attributes);
            module.content = Some((Default::default(), items));
        } else if module.attrs.iter().any(|attribute| attribute.path().is_ident("cfg")) {
            // It must be for another platform, or Cargo could not build the package either.
            let message = format!("the module `{}` had no file", module.ident);
            module.content =
                Some((Default::default(), vec![parse_quote!(compile_error!(#message);)]));
        } else {
            let expected = self.folders.expected_file(&module);
            let expected = self.sources.shorten(&expected).display();
            let message = format!("the module `{}` has no file; create {expected}", module.ident);
            return Err(SpannedError::at(span, message));
        }
        module.attrs.retain(|attribute| !attribute.path().is_ident("path"));
        module.semi = None;
        Ok(Some(module))
    }

    /// What replaces `call`, if it is `include!` or an eager macro.
    fn splice<T>(
        &mut self,
        call: &Macro,
        parse: fn(&mut Self, TokenStream) -> Result<T>,
    ) -> Result<Option<T>> {
        let span = call.path.span();
        if let Some(expansion) = self.eager.expand(call, self.unit.edition) {
            return self.nested(self.folders.clone(), span, |it| parse(it, expansion)).map(Some);
        }
        if call.path.segments.last().is_none_or(|last| last.ident != "include") {
            return Ok(None);
        }
        let evaluator = Evaluator { unit: self.unit, sources: self.sources, call_site: span };
        let path = evaluator.path(call.tokens.clone())?;
        self.in_file(&path, Folders::beside(&path), span, parse).map(Some)
    }

    /// Loads the modules and files named in the arguments of a macro such as `cfg_if!`. They may be
    /// configured out, so a missing file is an error only later, if live code needs it.
    fn load_within(&mut self, tokens: TokenStream) -> Result<TokenStream> {
        let tokens = trees(tokens);
        let mut loaded = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            if tokens.is_word(at, "mod") && tokens.is_op(at + 2, ";") {
                let visibility = tokens.visibility_before(at);
                let start = tokens.attributes_before(visibility).last().map_or(visibility, |a| a.0);
                if let Ok(module) = syn::parse2::<ItemMod>(stream(&tokens[start..at + 3]))
                    && !self.is_configured_out(&tokens, visibility)
                    && self.folders.file_of(&module).is_some()
                {
                    loaded.truncate(loaded.len() - (at - start));
                    loaded.extend(self.module(module)?.into_token_stream());
                    at += 3;
                    continue;
                }
            } else if tokens.ident(at).is_some_and(|it| it == "include" || self.eager.contains(it))
                && tokens.arguments(at + 1).is_some()
                && !tokens.is_op(at.wrapping_sub(2), "::")
                && let Some(Ok(call)) = tokens.get(at..at + 3).map(|it| syn::parse2(stream(it)))
            {
                if tokens.is_op(at + 3, ";")
                    && let Ok(Some(items)) = self.splice(&call, Self::items_from)
                {
                    loaded.extend(quote!(#(#items)*));
                    at += 4;
                    continue;
                } else if let Ok(Some(expr)) = self.splice(&call, Self::expression_from) {
                    loaded.extend(expr.into_token_stream());
                    at += 3;
                    continue;
                }
            }
            loaded.push(match tokens.group(at) {
                Some(_) if self.is_configured_out(&tokens, at) => tokens[at].clone(),
                Some(group) if group.delimiter() != Delimiter::None => {
                    regroup(group, self.load_within(group.stream())?)
                }
                _ => tokens[at].clone(),
            });
            at += 1;
        }
        Ok(loaded.into_iter().collect())
    }

    /// Whether a false `#[cfg]` stands before `at`.
    fn is_configured_out(&self, tokens: &[TokenTree], at: usize) -> bool {
        tokens.attributes_before(at).iter().any(|(_, meta)| self.unit.cfg.excludes(meta))
    }

    fn record<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.error = self.error.take().or(Some(error))).ok()
    }
}

impl VisitMut for Loader<'_> {
    fn visit_item_macro_mut(&mut self, item: &mut syn::ItemMacro) {
        if let Some(ident) = &item.ident {
            self.eager.define(name(ident), &item.mac.tokens);
            qualify_inner_macros(item);
        }
        self.visit_macro_mut(&mut item.mac);
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        let is_definition = call.path.is_ident("macro_rules");
        let asks_for_file = |tokens: &[TokenTree], at| {
            tokens.ident(at).is_some_and(|word| {
                word == "include"
                    || (!is_definition && (word == "mod" || self.eager.contains(word)))
            })
        };
        if find(call.tokens.clone(), asks_for_file).is_some() {
            let loaded = self.load_within(call.tokens.clone());
            call.tokens = self.record(loaded).unwrap_or_default();
        }
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        for mut statement in mem::take(&mut block.stmts) {
            if let Stmt::Item(item) = statement {
                let earlier = self.error.take();
                let items = self.items(vec![item]);
                self.error = earlier;
                block.stmts.extend(self.record(items).into_iter().flatten().map(Stmt::Item));
                continue;
            }
            if let Stmt::Macro(call) = &statement
                && call.mac.path.is_ident("include")
            {
                let expr = syn::ExprMacro { attrs: call.attrs.clone(), mac: call.mac.clone() };
                statement = Stmt::Expr(Expr::Macro(expr), call.semi_token);
            }
            self.visit_stmt_mut(&mut statement);
            block.stmts.push(statement);
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Expr::Macro(call) = expr {
            let spliced = self.splice(&call.mac, Self::expression_from);
            if let Some(Some(spliced)) = self.record(spliced) {
                *expr = spliced;
                return;
            }
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}

pub(crate) fn parse<T: syn::parse::Parse>(tokens: TokenStream) -> Result<T> {
    // An error at the end of the input has an empty span.
    let last = tokens.clone().into_iter().last().map(|token| token.span());
    syn::parse2(tokens).map_err(|error| {
        let span = last.filter(|_| error.span().byte_range().is_empty()).unwrap_or(error.span());
        SpannedError::at(span, format!("{error}; `cargo check` says more"))
    })
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
