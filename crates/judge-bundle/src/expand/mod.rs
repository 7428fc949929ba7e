//! Replaces each use of a procedural macro with its output.
//!
//! Afterwards no code needs a procedural macro's crate. A `macro_rules!` that leads to one is
//! expanded too, since only its calls show the input. All else stays as it was written.

mod attributes;
mod imports;
mod recorder;
mod walk;
mod walker;

use quote::ToTokens;

use self::recorder::Recorder;
use self::walker::{Context, CrateWalker};
use crate::cargo::Build;
use crate::load;
use crate::macros::{MacroScope, ProcMacro};
use crate::model::{BINARY, Crate, Program, Result, Sources, SpannedError, nesting};
use crate::names::Names;
use crate::tokens::{self, Tokens, name, split_commas, trees};

pub(crate) fn expand(program: &mut Program, build: &Build, sources: &mut Sources) -> Result<()> {
    let mut recorder = Recorder::new(build);
    // An output can name a further crate, or import a further macro.
    while program.files().any(|(_, unit, _)| unit.is_proc_macro) && round(program, &mut recorder)? {
        load::load_named(program, build, sources)?;
    }
    recorder.refuse_shared_state(program)?;
    refuse_unknown_macros(program)
}

/// Refuses a path in the binary to a procedural macro whose declaration was not found.
fn refuse_unknown_macros(program: &Program) -> Result<()> {
    let binary = &program.crates[BINARY];
    for (known_as, &id) in &binary.unit.dependencies {
        let Crate { unit, file: Some(file) } = &program.crates[id] else { continue };
        if !unit.is_proc_macro {
            continue;
        }
        let known: Vec<_> = file.items.iter().filter_map(ProcMacro::of).map(|it| it.name).collect();
        let mut named = Vec::new();
        tokens::walk(binary.file.to_token_stream(), &mut |tokens, at| {
            let is_first = tokens.ident(at.wrapping_sub(3)).is_none_or(tokens::is_keyword)
                || !tokens.is_op(at - 2, "::");
            if tokens.is_word(at, known_as) && tokens.is_op(at + 1, "::") && is_first {
                let list = tokens.group(at + 3).map(|it| trees(it.stream())).unwrap_or_default();
                let leaves = split_commas(&list).filter_map(|leaf| leaf.ident(0));
                named.extend(leaves.chain(tokens.ident(at + 3)).cloned());
            }
        });
        if let Some(unknown) = named.iter().find(|it| *it != "self" && !known.contains(it)) {
            let cause = "neither the crate's root nor a `macro_rules!` there declares it; \
                         check the name and the crate's features";
            return Err(SpannedError::proc_macro(
                unknown.span(),
                &name(unknown),
                &unit.package,
                cause,
            ));
        }
    }
    Ok(())
}

/// Expands the macro calls that can be resolved now, and returns whether there were any.
fn round(program: &mut Program, recorder: &mut Recorder) -> Result<bool> {
    let mut names = Names::of(program);
    let mut changed = Vec::new();
    for (krate, unit, file) in program.files().filter(|(_, unit, _)| !unit.is_proc_macro) {
        if !program.with_dependencies(krate).iter().any(|&id| program.crates[id].unit.is_proc_macro)
        {
            continue;
        }
        let context =
            Context { scope: names.root(krate), is_braced: true, is_local: false, depth: 0 };
        let names = &mut names;
        let mut walker = CrateWalker {
            program,
            names,
            recorder,
            krate,
            macros: MacroScope::default(),
            locals: Vec::new(),
            around: Vec::new(),
            is_changed: false,
        };
        let tokens = walker.stream(file.to_token_stream(), context)?;
        if walker.is_changed {
            nesting::check(tokens.clone())?;
            let mut file = load::parse(tokens)?;
            unit.cfg.strip_file(&mut file);
            changed.push((krate, file));
        }
    }
    let is_changed = !changed.is_empty();
    changed.into_iter().for_each(|(krate, file)| program.crates[krate].file = Some(file));
    Ok(is_changed)
}
