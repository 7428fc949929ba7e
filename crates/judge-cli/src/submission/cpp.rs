//! Hands an order to the translator.

use super::order::{Order, Submission};
use anyhow::{Context, Result};
use judge_workspace::Toolchain;
use std::path::Path;

/// `build_dir` is for this problem alone, and a Cargo build in it follows the sources' contents.
pub(super) fn generate(order: &Order, build_dir: &Path) -> Result<Submission> {
    let toolchain = Toolchain::for_wasm().context(
        "a C++ build needs Rust's wasm32 target; run `scripts/setup` or \
         `rustup target add wasm32-unknown-unknown`",
    )?;
    let wasm = judge_cpp::build_wasm(&judge_cpp::Build {
        cargo: &toolchain.cargo(),
        rustc: &toolchain.rustc(),
        manifest_path: &order.problem.manifest_path,
        binary: &order.problem.binary,
        target_dir: build_dir,
    })?;
    let mut options = judge_cpp::Options::default();
    options.title = order.problem.name.clone();
    options.refused_words = order.compiler().refused_words.clone();
    Ok(Submission { source: judge_cpp::translate(&wasm, &options)?, ..Submission::default() })
}
