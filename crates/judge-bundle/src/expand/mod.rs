//! Replaces each use of a procedural macro with its output.
//!
//! Afterwards no code needs a procedural macro's crate. A `macro_rules!` that leads to one is
//! expanded too, since only its calls show the input. All else stays as it was written.

mod attributes;
mod imports;
mod recorder;
mod site;
mod walk;

use quote::ToTokens;

use self::recorder::Recorder;
use self::site::{Context, Site};
use crate::cargo::Build;
use crate::load;
use crate::model::{Program, Result, Sources, nesting};
use crate::names::Names;

pub(crate) fn expand(program: &mut Program, build: &Build, sources: &mut Sources) -> Result<()> {
    let mut recorder = Recorder::new(build);
    // An output can name a further crate, or import a further macro.
    while program.files().any(|(_, unit, _)| unit.is_proc_macro) && round(program, &mut recorder)? {
        load::load_named(program, build, sources)?;
    }
    Ok(())
}

/// False if there was nothing to expand.
fn round(program: &mut Program, recorder: &mut Recorder) -> Result<bool> {
    let mut names = Names::of(program);
    let mut changed = Vec::new();
    for (krate, unit, file) in program.files().filter(|(_, unit, _)| !unit.is_proc_macro) {
        if !program.below(krate).iter().any(|&id| program.crates[id].unit.is_proc_macro) {
            continue;
        }
        let context =
            Context { scope: names.root(krate), is_braced: true, is_local: false, depth: 0 };
        let names = &mut names;
        let mut site =
            Site { program, names, recorder, krate, textual: Vec::new(), is_changed: false };
        let tokens = site.stream(file.to_token_stream(), context)?;
        if site.is_changed {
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
