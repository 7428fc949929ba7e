//! Reads `cargo tree`.
//!
//! `cargo metadata` unifies features over the whole workspace and its dev-dependencies. Only
//! `cargo tree` tells the edges and the features of one package's own build.

use crate::cargo::Cargo;
use crate::error::{Error, Result};

/// One package in the tree, below the nearest earlier line that is less deep.
#[derive(Debug, PartialEq)]
pub struct Line {
    pub depth: usize,
    pub features: Vec<String>,
    /// The name of its library, or nothing.
    pub library: String,
    pub name: String,
    pub version: String,
    pub is_proc_macro: bool,
    /// Its folder, repository or registry, or nothing for crates.io.
    pub place: String,
}

impl Cargo {
    /// The packages that a build for `target` compiles, other than for build scripts. A package's
    /// dependencies are listed only where it first appears.
    pub fn tree(self, target: &str, with_dev_dependencies: bool) -> Result<Vec<Line>> {
        let edges = if with_dev_dependencies { "normal,dev" } else { "normal" };
        let cargo = self.args(["--edges", edges, "--target", target, "--prefix=depth"]);
        let text = cargo.args(["--format=|{f}|{lib}|{p}"]).output("tree")?;
        let parse = |line| {
            let unknown = || format!("cannot understand this from `cargo tree`: {line}");
            Line::parse(line).ok_or_else(|| Error::Failed(unknown()))
        };
        text.lines().filter(|line| !line.is_empty()).map(parse).collect()
    }
}

impl Line {
    fn parse(text: &str) -> Option<Self> {
        let mut fields = text.strip_suffix(" (*)").unwrap_or(text).splitn(4, '|');
        let (depth, features, library) = (fields.next()?, fields.next()?, fields.next()?);
        let (name, rest) = fields.next()?.split_once(" v")?;
        let (version, remarks) = rest.split_once(' ').unwrap_or((rest, ""));
        let after_macro = remarks.strip_prefix("(proc-macro)").map(str::trim_start);
        let place = after_macro.unwrap_or(remarks).strip_prefix('(');
        Some(Self {
            depth: depth.parse().ok()?,
            features: features.split_terminator(',').map(String::from).collect(),
            library: library.into(),
            name: name.into(),
            version: version.into(),
            is_proc_macro: after_macro.is_some(),
            place: place.and_then(|it| it.strip_suffix(')')).unwrap_or_default().into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_line_whatever_the_folder_is_called() {
        let line = Line::parse("12|default,std|kit|my-kit v1.0.0-rc.1 (proc-macro) (/a v2|b) (*)");
        let expected = Line {
            depth: 12,
            features: vec!["default".into(), "std".into()],
            library: "kit".into(),
            name: "my-kit".into(),
            version: "1.0.0-rc.1".into(),
            is_proc_macro: true,
            place: "/a v2|b".into(),
        };
        assert_eq!(line, Some(expected));
    }
}
