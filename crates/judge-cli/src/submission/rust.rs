//! Hands an order to the bundler.

use super::order::{ExternalCrate, Order, Submission};
use anyhow::{Context, Result, bail};
use judge_bundle::{Options, ProvidedCrate};
use judge_workspace::System;
use std::path::Path;

/// `build_dir` is for this problem alone, and a Cargo build in it follows the sources' contents.
pub(super) fn generate(order: &Order, build_dir: &Path, shake: bool) -> Result<Submission> {
    let mut options = options(order)?;
    (options.build_dir, options.shake) = (Some(build_dir.into()), shake);
    let problem = &order.problem;
    let bundle = match judge_bundle::bundle(&problem.manifest_path, &problem.binary, &options) {
        Err(error) if error.needs_expansion() => {
            bail!("{error}\n`--lang cpp` has no such limit, since it starts from compiled code")
        }
        other => other?,
    };
    let external = |(name, ProvidedCrate { package, version, features, .. })| ExternalCrate {
        name,
        package,
        version,
        features,
    };
    Ok(Submission {
        source: bundle.source,
        edition: bundle.edition.to_string(),
        warnings: bundle.warnings,
        external_crates: bundle.external_crates.into_iter().map(external).collect(),
        read_files: bundle.files.iter().map(|file| order.workspace.root().join(file)).collect(),
    })
}

fn options(order: &Order) -> Result<Options> {
    let edition = |year: &u16| {
        let judge = &order.judge().name;
        year.to_string().parse::<judge_bundle::Edition>().ok().with_context(|| {
            format!("there is no edition {year}; fix [workspace.metadata.judge.{judge}.rust]")
        })
    };
    let compiler = order.compiler();
    let crates = compiler.crates.iter();
    let mut options = Options::default();
    options.editions = compiler.editions.iter().map(edition).collect::<Result<_>>()?;
    options.prefer_own_edition = true;
    options.minify = order.minify;
    options.features = order.problem.features.clone();
    options.no_default_features = order.problem.no_default_features;
    options.cfg = compiler.cfg.clone();
    options.crates =
        crates.map(|it| ProvidedCrate::new(&it.name, &it.version, &it.features)).collect();
    options.system = Some(match order.judge().system {
        System::Linux => judge_bundle::System::Linux,
        System::Windows => judge_bundle::System::Windows,
    });
    Ok(options)
}
