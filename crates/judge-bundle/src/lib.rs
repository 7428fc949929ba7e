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
//! The crate's README says what the file keeps, and what is refused.

// Each module imports only those above it.

#[doc(hidden)]
pub mod notices;
mod tokens;

mod model;

mod evaluate;
mod macros;
mod print;

mod cargo;

mod load;

mod names;

mod expand;

mod tidy;

mod shake;

mod builtins;

mod hazards;

mod link;

mod edition;

mod origins;
mod sizes;

#[cfg(test)]
mod testing;

use std::path::Path;

use itertools::Itertools;

use self::cargo::Graph;
use self::edition::Printed;
use self::macros::Callers;
use self::model::{BINARY, Result, Sources, nesting};
pub use self::model::{
    Bundle, Edition, Error, Options, Origin, Package, ProvidedCrate, Size, System,
};
use self::names::Names;
use self::print::Printer;

/// Bundles the binary or the example `binary` of the package whose `Cargo.toml` is at `manifest_path`.
///
/// Runs Cargo to resolve the dependencies, and rustc to expand procedural macros and to learn what
/// another edition would change. Compiling and running the result is the caller's check.
///
/// # Errors
///
/// If Cargo rejects the package, a source file is missing or malformed, a procedural macro cannot
/// be expanded, the program uses what the judge's system lacks, or its meaning is not sure to be kept
/// in any edition on offer.
pub fn bundle(manifest_path: &Path, binary: &str, options: &Options) -> Result<Bundle, Error> {
    nesting::on_large_stack(|| run(&cargo::resolve(manifest_path, binary, options)?, options))
}

fn run(graph: &Graph, options: &Options) -> Result<Bundle, Error> {
    let mut sources = Sources::new(&graph.workspace_root, &graph.units[BINARY].root_file);
    stages(graph, &mut sources, options)
        .map_err(|error| error.locate(|span, message| sources.at(span, message)))
}

fn stages(graph: &Graph, sources: &mut Sources, options: &Options) -> Result<Bundle> {
    let mut program = load::load(graph, sources)?;
    expand::expand(&mut program, &graph.build, sources)?;
    tidy::tidy(&mut program, !options.minify);
    let mut names = Names::of(&program);
    let live = shake::shake(&mut program, &mut names, options.shake)?;
    // Again, since the shaker replaced some macro calls with their expansions.
    tidy::tidy(&mut program, !options.minify);
    let dbg_calls = hazards::dbg::warnings(&program, &mut names);

    let printer = Printer { sources, header: &program.header, minify: options.minify };
    let mut in_edition = |edition| {
        let mut program = program.clone();
        edition::adapt_trees(&mut program, edition);
        let mut parts = program.parts();
        let callers = Callers::in_parts(&parts);
        builtins::resolve(&mut parts, &program, sources, &callers)?;
        hazards::portability::check(&parts, options.system)?;
        link::link(&mut parts, &program, &mut names, &live, &callers, edition)?;
        let Printed { text, fails_to_compile } =
            edition::adapt_and_print(parts, edition, &program, &printer, &graph.build)?;

        let warnings = dbg_calls.iter().map(|(span, message)| sources.at(*span, message));
        let external =
            program.provided().filter_map(|it| Some((it.name.clone(), it.provided.clone()?)));
        let (warnings, external_crates) = (warnings.unique().collect(), external.collect());
        graph.build.inputs().iter().for_each(|file| sources.note(file));
        let bundle = Bundle {
            crates: sizes::of_crates(&text, &program),
            origins: origins::of(&text, sources),
            source: text.source,
            edition,
            external_crates,
            packages: program.packages(),
            warnings,
            files: sources.paths(),
        };
        Ok((bundle, fails_to_compile))
    };
    let (mut failing, mut refusal) = (None, None);
    for edition in edition::by_preference(&program, options) {
        match in_edition(edition) {
            Ok((bundle, false)) => return Ok(bundle),
            Ok((bundle, true)) => failing = failing.or(Some(bundle)),
            Err(error) => refusal = refusal.or(Some(error)),
        }
    }
    let nothing_offered = || Error::new("no edition is on offer; name at least one").into();
    failing.ok_or_else(|| refusal.unwrap_or_else(nothing_offered))
}
