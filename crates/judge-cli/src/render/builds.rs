//! Prints what happens during builds and downloads.

use crate::terminal;
use judge_cargo::Event;
use judge_problem::short_path;
use std::io::{IsTerminal, stderr};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How far the last line about a toolchain said that it had come, in tenths.
static SHOWN_TENTHS: AtomicU64 = AtomicU64::new(0);

pub(crate) fn print(event: Event) {
    match event {
        Event::Diagnostics(text) => terminal::remark(text),
        Event::PinIgnored { file, pinned, used } => {
            let pin = file.map_or("rustup's override".into(), short_path);
            let fault = match pinned {
                Some(version) => format!("Rust {version}, which is too old for `judge`"),
                None => "a Rust that is not installed".into(),
            };
            terminal::note(format_args!("{pin} names {fault}; using your default, {used}"));
        }
        Event::FetchStarted { version, installer, megabytes, folder } => {
            SHOWN_TENTHS.store(0, Relaxed);
            terminal::note(format_args!(
                "fetching Rust {version} with {installer}, once. It takes about {megabytes} MB in {}",
                folder.display()
            ));
        }
        Event::FetchProgressed { version, percent } => {
            if SHOWN_TENTHS.fetch_max(percent / 10, Relaxed) < percent / 10 {
                terminal::progress(format_args!("fetching Rust {version}: {percent}%"));
            }
        }
        Event::DownloadingCrates => terminal::progress("downloading crates"),
        Event::Waiting(folder) => terminal::progress(format_args!(
            "waiting for another `judge`, which uses {}",
            short_path(folder)
        )),
        Event::Compiled(name) if stderr().is_terminal() => {
            terminal::progress(format_args!("compiled {name}"));
        }
        Event::Compiled(_) => {}
    }
}
