//! What stands for a package when the solution is a loose file.

use crate::{EntryPoint, Judge, LocalPackage, Sources, digest, judge_command};
use std::path::Path;

/// Describes the build of `file`, without reading it. It may use any of the judge's crates.
pub(super) fn sources(file: &Path, judge: &Judge, edition: Option<&String>) -> Sources {
    let edition = edition.map_or_else(|| judge.edition_to_write_in().to_string(), String::clone);
    let key = format!("{:?} {} {edition}", file.file_name(), judge.name);
    let package = format!("solution-{:08x}", digest::of(key.as_bytes()) as u32);
    let folder = file.with_file_name("target/judge/loose").join(&package);
    let manifest_path = folder.join("Cargo.toml");
    Sources {
        entry_point: EntryPoint::Binary,
        package_id: None,
        workspace_root: folder,
        binary: package.clone(),
        package,
        main_file: file.into(),
        features: Vec::new(),
        no_default_features: false,
        dependencies: Vec::new(),
        local_packages: vec![LocalPackage { manifest_path: manifest_path.clone() }],
        manifest_path,
        batch_key: String::new(),
        build_advice: Some(format!(
            "It was built in edition {edition}, with the crates of the judge `{}`; --edition and --judge choose others. \
             Any other crate needs a package, which `{} new` makes",
            judge.name,
            judge_command()
        )),
        edition,
    }
}
