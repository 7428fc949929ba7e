//! Runs the passes on crates given as text, without Cargo.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::cargo::{Build, Graph};
use crate::model::{Bundle, Cfg, Edition, Error, Options, Unit, nesting};

/// A binary `app` over a library `kit`, in which the feature `on` is on.
pub(crate) struct Sample<'a> {
    pub(crate) app: &'a str,
    pub(crate) kit: &'a str,
    /// The edition of both.
    pub(crate) edition: Edition,
    pub(crate) options: Options,
    /// What to run in place of rustc.
    pub(crate) rustc: Option<PathBuf>,
}

impl<'a> Sample<'a> {
    pub(crate) fn new(app: &'a str, kit: &'a str) -> Self {
        Self { app, kit, edition: Edition::E2021, options: Options::default(), rustc: None }
    }

    /// All of `kit`, moved from one edition to another.
    pub(crate) fn moved(kit: &'a str, from: Edition, to: Edition) -> Self {
        let options = Options { editions: vec![to], shake: false, ..Options::default() };
        Self { edition: from, options, ..Self::new("use kit as _; fn main() {}", kit) }
    }

    pub(crate) fn bundle(&self) -> Result<Bundle, Error> {
        let folder = tempfile::tempdir().unwrap();
        let unit = |name: &str, text: &str| {
            let root_file = folder.path().join(name).with_extension("rs");
            fs::write(&root_file, text).unwrap();
            Unit {
                name: name.into(),
                package: name.into(),
                package_root: folder.path().into(),
                root_file,
                edition: self.edition,
                cfg: Cfg::with_features(&Vec::from_iter((name == "kit").then(|| "on".into()))),
                features: Vec::new(),
                environment: Default::default(),
                dependencies: (name == "app").then(|| ("kit".into(), 1)).into_iter().collect(),
                is_proc_macro: false,
                package_id: cargo_metadata::PackageId { repr: name.into() },
                has_build_script: false,
                has_relaxed_lints: false,
                provided: None,
                must_inline: Vec::new(),
                credit: None,
            }
        };
        let options = &self.options;
        let units = vec![unit("app", self.app), unit("kit", self.kit)];
        nesting::on_large_stack(|| {
            let build = Build::without_cargo(folder.path(), self.rustc.clone());
            crate::run(&Graph { workspace_root: folder.path().into(), units, build }, options)
        })
    }

    /// Asserts that the bundle contains `code`, white space aside.
    #[track_caller]
    pub(crate) fn assert_has(&self, code: &str) {
        let source = self.bundle().unwrap().source;
        assert!(squeeze(&source).contains(&squeeze(code)), "no `{code}` in:\n{source}");
    }

    #[track_caller]
    pub(crate) fn assert_refused(&self, start: &str) {
        let message = self.bundle().unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}

/// What `source` prints, or why rustc rejects it.
pub(crate) fn printed(source: &str, edition: Edition) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.rs"), source).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition", &edition.to_string(), "main.rs", "-o", "main.exe"]);
    let built = rustc.current_dir(&folder).output().unwrap();
    if !built.status.success() {
        return Err(format!("{}\n{source}", String::from_utf8_lossy(&built.stderr)));
    }
    let ran = Command::new(folder.path().join("main.exe")).output().unwrap();
    assert!(ran.status.success(), "{}\n{source}", String::from_utf8_lossy(&ran.stderr));
    Ok(String::from_utf8(ran.stdout).unwrap())
}

pub(crate) fn squeeze(code: &str) -> String {
    code.split_whitespace().collect()
}
