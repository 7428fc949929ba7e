//! Uses the library as the `judge` command does.

mod building;
mod compiler;
mod modules;
mod programs;

use judge_cpp::{Build, Error, Options, build_wasm};
use judge_workspace::Toolchain;
use std::path::Path;

const REFUSED_WORDS: [&str; 7] = ["asm", "system", "fopen", "freopen", "mmap", "syscall", "pragma"];

fn options(title: &str, refused_words: &[&str]) -> Options {
    let mut options = Options::default();
    options.title = title.into();
    options.refused_words = refused_words.iter().map(|&word| word.into()).collect();
    options
}

fn toolchain() -> Toolchain {
    Toolchain::for_wasm().expect("scripts/setup has installed the wasm32 target")
}

fn build(manifest_path: &Path, binary: &str, target_dir: &Path) -> Result<Vec<u8>, Error> {
    let toolchain = toolchain();
    let (cargo, rustc) = (&toolchain.cargo(), &toolchain.rustc());
    build_wasm(&Build { cargo, rustc, manifest_path, binary, target_dir })
}
