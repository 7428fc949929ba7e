//! Passes on what rustc says of a program.

use crate::compilation::Compilation;
use crate::events::{Event, report};
use std::env;
use std::path::Path;

/// Reports the warnings and errors, whose relative paths start at `root`.
pub(super) fn pass_on(compilation: &Compilation, root: &Path) {
    let here = env::current_dir().unwrap_or_default();
    let rendered = compilation.messages.iter().filter_map(|said| said.message.rendered.as_ref());
    let lines = rendered.flat_map(|text| text.split_inclusive('\n'));
    let mut text: String =
        lines.map(|line| relocated(line, root, &here).unwrap_or_else(|| line.into())).collect();
    // After rustc's errors, Cargo only adds the name of a package that the user never wrote.
    if compilation.failed_package().is_none() {
        text += &compilation.stderr;
    }
    if !text.is_empty() {
        report(Event::Diagnostics(text.trim_end()));
    }
}

/// If the line gives a place in a file below `root`, the same with a path that works from `here`.
fn relocated(line: &str, root: &Path, here: &Path) -> Option<String> {
    let (_, mut rest) = line.split_once("--> ").or_else(|| line.split_once("::: "))?;
    while let Some(colour) = rest.strip_prefix("\x1b[") {
        (_, rest) = colour.split_once('m')?;
    }
    let path = rest.rsplitn(3, ':').nth(2)?;
    let file = Some(root.join(path)).filter(|file| file.is_file())?;
    let shown = file.strip_prefix(here).unwrap_or(&file).display();
    Some(format!("{}{shown}{}", &line[..line.len() - rest.len()], &rest[path.len()..]))
}
