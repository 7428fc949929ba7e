//! Turns a Cargo package, and the parts of its dependencies that it uses, into one Rust file.
//!
//! ```no_run
//! use judge_bundle::{Edition, Options, bundle};
//!
//! let mut options = Options::default();
//! options.editions = vec![Edition::E2021];
//! let bundle = bundle("solution/Cargo.toml".as_ref(), "solution", &options)?;
//! std::fs::write("submission.rs", bundle.source)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate's README describes the passes, what they keep, and their limits.

// Each module imports only those above it.

mod tokens;

mod model;

mod evaluate;
mod macros;
mod print;

mod cargo;

mod load;

mod tidy;

mod names;

mod shake;

mod builtins;

mod link;

mod edition;

#[cfg(test)]
mod testing;

use std::collections::HashSet;
use std::path::Path;
use std::{panic, thread};

use self::cargo::Graph;
use self::macros::Callers;
pub use self::model::{Bundle, Edition, Error, Options};
use self::model::{Program, Result, Sources, nesting};
use self::names::{Names, NodeId};
use self::print::Printer;

/// Bundles the binary target `binary` of the package whose `Cargo.toml` is at `manifest_path`.
///
/// Runs Cargo to resolve the dependencies, and rustc where code of one edition needs type
/// information to move to another. The result has not been compiled: that is the caller's check.
///
/// # Errors
///
/// If Cargo rejects the package, a source file is missing or malformed, the program needs a
/// procedural macro, or its meaning cannot be kept in any edition on offer.
pub fn bundle(manifest_path: &Path, binary: &str, options: &Options) -> Result<Bundle, Error> {
    // A thread of its own has room for the deepest syntax accepted, and frees on exit the
    // thread-local table in which proc-macro2 keeps every file that it has read.
    thread::scope(|scope| {
        let work = || run(&cargo::resolve(manifest_path, binary)?, options);
        thread::Builder::new()
            .stack_size(nesting::STACK_BYTES)
            .spawn_scoped(scope, work)
            .map_err(|error| Error::new(format!("cannot start a thread: {error}")))?
            .join()
            .unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

fn run(graph: &Graph, options: &Options) -> Result<Bundle, Error> {
    if options.editions.is_empty() {
        return Err(Error::new("no edition is on offer; name at least one"));
    }
    let mut sources = Sources::new(&graph.workspace_root);
    let program = load::load(graph, &mut sources);
    program
        .and_then(|program| build(program, &sources, options))
        .map_err(|it| it.locate(|span| sources.place(span)))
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
    let mut parts = program.parts();
    let callers = Callers::in_parts(&parts);
    builtins::settle(&mut parts, &program, printer.sources, &callers)?;
    link::link(&mut parts, &program, names, live, &callers, edition)?;
    edition::adapt_and_print(parts, edition, printer)
}
