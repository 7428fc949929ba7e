//! The passes, in order.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use crate::cargo::{CrateId, Graph};
use crate::error::Result;
use crate::load::{self, Program};
use crate::macros::Callers;
use crate::names::{Names, NodeId};
use crate::print::Printer;
use crate::source::Sources;
use crate::{Bundle, Edition, Error, Options, builtins, edition, link, shake, tidy};

/// One crate's share of the bundle. The binary's comes first.
#[derive(Clone)]
pub(crate) struct Part {
    pub(crate) krate: CrateId,
    /// The edition that it was written in.
    pub(crate) edition: Edition,
    /// The module that a library becomes, once linked.
    pub(crate) module: Option<Ident>,
    pub(crate) notice: String,
    pub(crate) tokens: TokenStream,
}

pub(crate) fn run(graph: &Graph, options: &Options) -> Result<Bundle, Error> {
    if options.editions.is_empty() {
        return Err(Error::new("no edition is on offer; name at least one"));
    }
    let mut sources = Sources::new(&graph.workspace_root);
    let program = load::load(graph, &mut sources);
    program.and_then(|program| build(program, &sources, options)).map_err(|it| it.locate(&sources))
}

fn build(mut program: Program, sources: &Sources, options: &Options) -> Result<Bundle> {
    tidy::tidy(&mut program, !options.minify);
    let mut names = Names::of(&program);
    let live = shake::shake(&mut program, &mut names, options.shake)?;

    let printer = Printer { sources, header: &program.header, minify: options.minify };
    let mut refusal = None;
    for edition in edition::by_preference(&program, &options.editions) {
        match emit(program.clone(), &mut names, &live, &printer, edition) {
            Ok(source) => return Ok(Bundle { source, edition }),
            Err(fault) => refusal = refusal.or(Some(fault)),
        }
    }
    Err(refusal.expect("an edition was tried"))
}

fn emit(
    mut program: Program,
    names: &mut Names,
    live: &HashSet<NodeId>,
    printer: &Printer,
    edition: Edition,
) -> Result<String> {
    edition::adapt_trees(&mut program, edition)?;
    let mut parts = Vec::new();

    for (krate, unit, file) in program.files() {
        let tokens = file.to_token_stream();

        let notice = unit.credit.as_ref().map(|credit| credit.notice()).unwrap_or_default();
        parts.push(Part { krate, edition: unit.edition, module: None, notice, tokens });
    }
    let callers = Callers::in_parts(&parts);
    builtins::settle(&mut parts, &program, printer.sources, &callers)?;
    link::link(&mut parts, &program, names, live, &callers, edition)?;
    edition::adapt_and_print(parts, edition, printer)
}
