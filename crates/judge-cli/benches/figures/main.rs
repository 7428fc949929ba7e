//! The manual's figures. `scripts/bench` runs this; `scripts/README.md` gives the method.
//!
//! `FIGURES=SECTION` runs one section alone.

mod bench;
mod commands;
mod cpp;
mod everyday;
mod functions;
mod race;
mod scale;
mod solutions;
mod timing;

use anyhow::{Result, ensure};
use bench::Bench;
use std::path::PathBuf;

type Section = fn(&Bench) -> Result<()>;

const SECTIONS: [(&str, Section); 13] = [
    ("solutions", solutions::problems),
    ("int", solutions::int),
    ("cpp", cpp::against_native),
    ("functions", functions::calls_and_size),
    ("files", commands::bundle),
    ("test", commands::test),
    ("loose", everyday::loose_file),
    ("watch", everyday::watch),
    ("library", everyday::library_edit),
    ("contest", scale::second_contest),
    ("jobs", scale::jobs),
    ("list", scale::list),
    ("sub-case", scale::sub_case),
];

fn main() -> Result<()> {
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    // Without this flag, it is `cargo test --all-targets` that is asking.
    if arguments.pop().is_none_or(|last| last != "--bench") {
        return Ok(());
    }
    let wanted = std::env::var("FIGURES").unwrap_or_default();
    let names = SECTIONS.map(|(name, _)| name);
    ensure!(wanted.is_empty() || names.contains(&&*wanted), "FIGURES must be one of {names:?}");
    let bench = Bench::new(arguments.first().map(PathBuf::from))?;
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted == name {
            println!("\n## {name}\n");
            section(&bench)?;
        }
    }
    Ok(())
}
