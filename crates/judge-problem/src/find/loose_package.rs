//! The package that a loose file is built in.

use super::scan;
use crate::{
    EntryPoint, Example, Judge, Language, LocalPackage, ProvidedCrate, Role, Sources, digest,
    judge_command,
};
use anyhow::Result;
use itertools::Itertools;
use serde_json::{Map, json};
use std::collections::BTreeMap;
use std::path::Path;

/// Describes a package that has the judge's crates which the files name.
pub(super) fn sources(
    file: &Path,
    examples: &BTreeMap<Role, Example>,
    judge: &Judge,
    edition: Option<&String>,
) -> Result<Sources> {
    let (root, rust) = (file.parent().unwrap_or(file), judge.compiler(Language::Rust));
    let edition = edition.map_or_else(|| judge.edition_to_write_in().to_string(), String::clone);
    let named_in = |file: &Path| {
        let roots = scan::path_roots(file);
        rust.crates.iter().filter(move |provided| roots.contains(&provided.library_name()))
    };
    let table = |crates: &mut dyn Iterator<Item = &ProvidedCrate>| {
        let entry = |it: &ProvidedCrate| json!({"version": format!("={}", it.version), "features": it.features});
        crates.map(|it| (it.name.clone(), entry(it))).collect::<Map<_, _>>()
    };
    let dependencies = table(&mut named_in(file));
    // Cargo tells packages apart by name, and all of a folder's share one build folder.
    let key = format!("{:?} {} {edition}", file.file_name(), judge.name);
    let package = format!("solution-{:08x}", digest::of(key.as_bytes()) as u32);
    let example_tables = examples.values().map(|it| json!({"name": it.name, "path": it.main_file}));
    let manifest = toml::to_string(&json!({
        "package": {"name": package, "edition": edition, "resolver": "3"},
        "bin": [{"name": package, "path": file}],
        "example": example_tables.collect_vec(),
        "dependencies": dependencies,
        "dev-dependencies": table(&mut examples.values().flat_map(|it| named_in(&it.main_file))),
        "profile": {"dev": {"opt-level": 1}},
        "workspace": {},
    }))?;
    let folder = root.join("target/judge/loose").join(&package);
    let manifest_path = folder.join("Cargo.toml");
    Ok(Sources {
        entry_point: EntryPoint::Binary,
        generated_manifest: Some(manifest),
        workspace_root: folder,
        binary: package.clone(),
        package,
        main_file: file.into(),
        features: Vec::new(),
        no_default_features: false,
        // So that a panic or a `dbg!` prints the same in every copy of the folder.
        rustc_flags: vec![format!("--remap-path-prefix={}=", root.display())],
        dependencies: dependencies.keys().cloned().collect(),
        local_packages: vec![LocalPackage {
            manifest_path: manifest_path.clone(),
            library: None,
            build_script: None,
        }],
        manifest_path,
        batch_key: String::new(),
        build_advice: Some(format!(
            "It was built in edition {edition}, with the crates of the judge `{}`; --edition and --judge choose others. \
             Any other crate needs a package, which `{} new` makes",
            judge.name,
            judge_command()
        )),
        edition,
    })
}
