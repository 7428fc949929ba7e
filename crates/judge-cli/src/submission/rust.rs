//! Hands an order to the bundler.

use super::order::{Order, Submission};
use anyhow::{Context, Result, anyhow};
use std::path::Path;

/// `_build_dir` is for this problem alone, and a Cargo build in it follows the sources' contents.
pub(super) fn generate(order: &Order, _build_dir: &Path, shake: bool) -> Result<Submission> {
    let edition = |year: &u16| {
        let judge = &order.judge().name;
        year.to_string().parse::<judge_bundle::Edition>().ok().with_context(|| {
            format!("there is no edition {year}; fix [workspace.metadata.judge.{judge}.rust]")
        })
    };
    let mut options = judge_bundle::Options::default();
    options.editions = order.compiler().editions.iter().map(edition).collect::<Result<_>>()?;
    options.minify = order.minify;
    options.shake = shake;
    match judge_bundle::bundle(&order.problem.manifest_path, &order.problem.binary, &options) {
        Ok(bundle) => Ok(Submission {
            source: bundle.source,
            edition: bundle.edition.to_string(),
            ..Submission::default()
        }),
        Err(error) if error.needs_expansion() => Err(anyhow!(
            "{error}\n`--lang cpp` has no such limit, since it starts from compiled code"
        )),
        Err(error) => Err(error.into()),
    }
}
