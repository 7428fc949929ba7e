//! Hands a request to the bundler.

use super::request::{Request, Submission};
use crate::{Advice, Error, Result, store};
use anyhow::Context;
use judge_bundle::{Options, ProvidedCrate};
use judge_cargo::Dependency;
use judge_problem::{EntryPoint, System};
use std::path::Path;

/// Makes the Rust file. What Cargo must build for that goes in `build_dir`.
pub(super) fn generate(request: &Request, build_dir: &Path, shake: bool) -> Result<Submission> {
    let mut options = options(request)?;
    (options.build_dir, options.shake) = (Some(build_dir.into()), shake);
    let sources = &request.problem.sources;
    let bundle = match judge_bundle::bundle(&sources.manifest_path, &sources.binary, &options) {
        Err(error) if error.needs_expansion() => {
            return Err(Error::avoidable(error, Advice::UseCpp));
        }
        other => other.map_err(anyhow::Error::from)?,
    };
    note_inlined_crates(request, &bundle);
    let external = |(name, it): &(String, ProvidedCrate)| {
        let dependency = Dependency::from_crates_io(&it.package, &it.version);
        (name.clone(), dependency.with_features(&it.features, true))
    };
    let parts = match request.exceeded_limit(&bundle.source) {
        Some(_) => [bundle.crate_sizes(), bundle.item_sizes()].concat(),
        None => Vec::new(),
    };
    Ok(Submission {
        parts,
        interface: None,
        source: bundle.source.clone(),
        edition: bundle.edition.to_string(),
        warnings: bundle.warnings.clone(),
        external_crates: bundle.external_crates.iter().map(external).collect(),
        fingerprint: Default::default(),
        read_files: bundle.files.iter().map(|file| sources.workspace_root.join(file)).collect(),
        bundle: Some(bundle),
    })
}

/// Points out each inlined crate of which the judge has another version, as that would take no room.
fn note_inlined_crates(request: &Request, bundle: &judge_bundle::Bundle) {
    // A registry's package has the ID `SOURCE#NAME@VERSION`.
    let is_inlined = |name: &String| {
        let mut inlined = bundle.packages.iter().filter(|package| package.external_name.is_none());
        request.problem.sources.dependencies.contains(name)
            && inlined
                .any(|it| it.id.starts_with("registry+") && it.id.contains(&format!("#{name}@")))
    };
    for provided in request.compiler().crates.iter().filter(|it| is_inlined(&it.name)) {
        let (judge, name, version) = (&request.judge().name, &provided.name, &provided.version);
        let note = format!(
            "{name} is inlined, since its version or features differ from {judge}'s {version}; `cargo add {name}@={version}` makes the file smaller"
        );
        if store::is_new_note(request.problem, &note) {
            request.reporter.note(note);
        }
    }
}

fn options(request: &Request) -> anyhow::Result<Options> {
    let edition = |year: &u16| {
        year.to_string().parse::<judge_bundle::Edition>().ok().with_context(|| {
            format!("there is no edition {year}; fix {}", request.judge().table(".rust"))
        })
    };
    let compiler = request.compiler();
    let crates = compiler.crates.iter();
    let mut options = Options::default();
    options.editions = compiler.editions.iter().map(edition).collect::<anyhow::Result<_>>()?;
    options.prefer_own_edition = true;
    options.example = request.problem.sources.entry_point == EntryPoint::Example;
    options.minify = request.minify;
    options.features = request.problem.sources.features.clone();
    options.no_default_features = request.problem.sources.no_default_features;
    options.cfg = compiler.cfg.clone();
    options.crates =
        crates.map(|it| ProvidedCrate::new(&it.name, &it.version, &it.features)).collect();
    options.system = Some(match request.judge().system {
        System::Linux => judge_bundle::System::Linux,
        System::Windows => judge_bundle::System::Windows,
    });
    Ok(options)
}
