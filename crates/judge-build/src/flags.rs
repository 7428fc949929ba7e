//! The flags that make rustc build as a problem's judge does.

use judge_problem::MEGABYTE;
use judge_problem::{Language, Problem};
use std::env;
use std::process::Command;

/// For the libraries too, since on the judge they are in the same file.
pub(crate) fn rustflags(problem: &Problem) -> Vec<String> {
    let cfg = problem.judge.compiler(Language::Rust).cfg.iter().flat_map(|setting| {
        let name = setting.split('=').next().unwrap_or(setting);
        [format!("--cfg={setting}"), format!("--check-cfg=cfg({name},values(any()))")]
    });
    cfg.chain(stack_flag(problem, Language::Rust)).collect()
}

/// Windows has no limit to set when a program starts, so there the linker sets the stack's size.
/// This is the flag for the compiler of `language`.
pub fn stack_flag(problem: &Problem, language: Language) -> Option<String> {
    let bytes = problem.limits().stack_mb.filter(|_| cfg!(windows))?.saturating_mul(MEGABYTE);
    Some(match language {
        Language::Rust if cfg!(target_env = "msvc") => format!("-Clink-arg=/STACK:{bytes}"),
        Language::Rust => format!("-Clink-arg=-Wl,--stack,{bytes}"),
        Language::Cpp => format!("-Wl,--stack,{bytes}"),
    })
}

/// Gives the problem's flags to every crate that the `cargo` command compiles.
pub fn add_rustflags(cargo: &mut Command, problem: &Problem) {
    let flags = rustflags(problem);
    if flags.is_empty() {
        return;
    }
    // Cargo takes its flags from the first of these three places that has any.
    let encoded = env::var("CARGO_ENCODED_RUSTFLAGS");
    let plain =
        || env::var("RUSTFLAGS").map(|own| own.split_whitespace().collect::<Vec<_>>().join("\x1f"));
    if let Ok(own) = encoded.or_else(|_| plain()) {
        let all: Vec<_> = [own].into_iter().filter(|own| !own.is_empty()).chain(flags).collect();
        cargo.env("CARGO_ENCODED_RUSTFLAGS", all.join("\x1f"));
    } else {
        let flags = serde_json::Value::from(flags);
        cargo.arg(format!("--config=target.'cfg(all())'.rustflags={flags}"));
    }
}
