//! Hands an order to the bundler or to the translator.

use super::{Order, Submission};
use anyhow::{Context, Result, anyhow};
use judge_workspace::{Language, Toolchain};

pub(super) fn submission(order: &Order, shake: bool) -> Result<Submission> {
    match order.language {
        Language::Rust => rust(order, shake),
        Language::Cpp => cpp(order),
    }
}

fn rust(order: &Order, shake: bool) -> Result<Submission> {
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
        Ok(bundle) => Ok(Submission { source: bundle.source, edition: bundle.edition.to_string() }),
        Err(error) if error.needs_expansion() => Err(anyhow!(
            "{error}\n`--lang cpp` has no such limit, since it starts from compiled code"
        )),
        Err(error) => Err(error.into()),
    }
}

fn cpp(order: &Order) -> Result<Submission> {
    let toolchain = Toolchain::for_wasm().context(
        "a C++ build needs Rust's wasm32 target; run `scripts/setup` or \
         `rustup target add wasm32-unknown-unknown`",
    )?;
    let wasm = judge_cpp::build_wasm(&judge_cpp::Build {
        cargo: &toolchain.cargo(),
        rustc: &toolchain.rustc(),
        manifest_path: &order.problem.manifest_path,
        binary: &order.problem.binary,
        target_dir: &order.workspace.target_dir().join("judge-wasm"),
    })?;
    let mut options = judge_cpp::Options::default();
    options.title = order.problem.name.clone();
    options.refused_words = order.compiler().refused_words.clone();
    Ok(Submission { source: judge_cpp::translate(&wasm, &options)?, edition: String::new() })
}
