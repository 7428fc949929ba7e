//! Which of the judge's crates a bundle uses. A manifest may list dozens that it does not.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use itertools::Itertools;
use quote::ToTokens;

use crate::model::{CrateId, Program};
use crate::names::Names;
use crate::tokens::words;

/// Forgets the judge's crates that no remaining code names, so that nobody has to build them.
pub(super) fn drop_unused(program: &mut Program, names: &Names) {
    let crates = 0..program.crates.len();
    let provided: HashSet<_> =
        crates.filter(|&id| program.crates[id].unit.provided.is_some()).collect();
    if provided.is_empty() {
        return;
    }
    // An exported macro can name a dependency of its caller, so each word counts in every crate.
    let named_by = |words: &HashSet<String>| -> HashSet<CrateId> {
        let pairs = program.files().flat_map(|(id, ..)| words.iter().map(move |word| (id, word)));
        pairs.filter_map(|(id, word)| names.extern_crate(id, word)?).collect()
    };
    let code = program.files().flat_map(|(.., file)| words(file.to_token_stream()));
    let mut used = named_by(&code.collect());
    used.extend(program.files().flat_map(|(id, ..)| names.macro_sources(id)));

    // The judge's procedural macros are not expanded. Their output can name any crate that their
    // source does, as num-derive's names num-traits.
    let mut in_macros = HashSet::new();
    for id in used.intersection(&provided).flat_map(|&id| program.with_dependencies(id)).unique() {
        let unit = &program.crates[id].unit;
        if unit.is_proc_macro {
            add_words_of_sources(&unit.root_file.with_file_name(""), &mut in_macros);
        }
    }
    used.extend(named_by(&in_macros));

    for krate in program.crates.iter_mut().filter(|krate| krate.file.is_some()) {
        krate.unit.dependencies.retain(|_, id| used.contains(id) || !provided.contains(id));
    }
}

/// Words in strings count too, since a macro can parse its output from text.
fn add_words_of_sources(folder: &Path, words: &mut HashSet<String>) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            add_words_of_sources(&entry.path(), words);
        } else if entry.path().extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(entry.path()).unwrap_or_default();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            let pieces = code.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_'));
            words.extend(pieces.map(String::from));
        }
    }
}
