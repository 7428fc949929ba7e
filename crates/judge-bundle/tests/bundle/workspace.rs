//! A workspace in a temporary folder, written out from one text.
//!
//! After a description, each `--- ` line starts a section:
//!
//! - `--- NAME EDITION DEPENDENCY...` is a package and its root file. `app` is the binary. A
//!   dependency is another package, or `name@version` from the registry. Each root file gets an
//!   uncalled `DEAD_MARKER`, which a bundle must hold only if it is not shaken.
//! - `--- PATH` is appended to that file. A package's manifest ends in `[dependencies]`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use judge_bundle::{Bundle, Edition, Error, Options};
use tempfile::TempDir;

pub(crate) struct Workspace(TempDir);

pub(crate) fn fixture(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name))
        .unwrap()
}

pub(crate) fn options(editions: &[Edition], minify: bool, shake: bool) -> Options {
    let mut options = Options::default();
    (options.editions, options.minify, options.shake) = (editions.to_vec(), minify, shake);
    options
}

impl Workspace {
    pub(crate) fn new(text: &str) -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        let (mut members, mut others) = (Vec::new(), Vec::new());
        for section in format!("\n{text}").split("\n--- ").skip(1) {
            let (title, body) = section.split_once('\n').unwrap_or((section, ""));
            let body = body.trim_end_matches('\n').to_owned() + "\n";
            if let [name, edition, dependencies @ ..] = &title.split(' ').collect::<Vec<_>>()[..] {
                workspace.add_package(name, edition, dependencies, &body);
                members.push(name.to_string());
            } else {
                workspace.append(title, &body);
                others.extend(title.strip_suffix("/Cargo.toml").map(String::from));
            }
        }
        others.retain(|folder| !members.contains(folder));
        let manifest =
            format!("[workspace]\nresolver = '2'\nmembers = {members:?}\nexclude = {others:?}");
        workspace.append("Cargo.toml", &manifest);
        workspace.append("Cargo.lock", &fixture("registry.lock"));
        workspace.append("input.txt", "");
        workspace
    }

    fn add_package(&self, name: &str, edition: &str, dependencies: &[&str], root: &str) {
        let mut manifest = format!(
            "[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '{edition}'\n[dependencies]\n"
        );
        for dependency in dependencies {
            manifest += &match dependency.split_once('@') {
                Some((name, version)) => format!("{name} = '{version}'\n"),
                None => format!("{dependency}.path = '../{dependency}'\n"),
            };
        }
        self.append(&format!("{name}/Cargo.toml"), &manifest);
        let file = format!("{name}/src/{}.rs", if name == "app" { "main" } else { "lib" });
        self.append(&file, &format!("{root}#[allow(warnings)] fn DEAD_MARKER() {{}}\n"));
    }

    pub(crate) fn append(&self, file: &str, text: &str) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        File::options()
            .create(true)
            .append(true)
            .open(path)
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub(crate) fn bundle(&self, binary: &str, options: &Options) -> Result<Bundle, Error> {
        judge_bundle::bundle(&self.path("app/Cargo.toml"), binary, options)
    }

    /// What `app` prints when Cargo builds it.
    pub(crate) fn expected(&self) -> String {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([
            "run",
            "--quiet",
            "--package",
            "app",
            "--bin",
            "app",
            "--target-dir",
            "target",
        ]);
        // A bundle is a release build, but optimising one here would only take time.
        cargo
            .env("CARGO_PROFILE_DEV_DEBUG_ASSERTIONS", "false")
            .env("CARGO_PROFILE_DEV_DEBUG", "0");
        let printed = self.run(&mut cargo);
        assert!(!printed.is_empty());
        printed
    }

    /// What a bundle prints when `rustc` alone builds it, which must give no warning.
    pub(crate) fn printed(&self, bundle: &Bundle, rustc: &Path) -> String {
        let folder = tempfile::tempdir().unwrap();
        let (source, program) = (folder.path().join("main.rs"), folder.path().join("main.exe"));
        fs::write(&source, &bundle.source).unwrap();
        let mut command = Command::new(rustc);
        command.args(["--edition", &bundle.edition.to_string(), "-Cdebug-assertions=off", "-o"]);
        let built = command.args([&program, &source]).output().unwrap();
        let complaints = String::from_utf8_lossy(&built.stderr);
        assert!(built.status.success() && complaints.is_empty(), "{complaints}");
        self.run(&mut Command::new(program))
    }

    fn run(&self, command: &mut Command) -> String {
        let input = File::open(self.path("input.txt")).unwrap();
        let output = command.current_dir(self.0.path()).stdin(input).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Checks the bundle that each of `variants` gives against Cargo's build.
    pub(crate) fn check(&self, variants: &[Options], rustc: &Path) {
        let expected = self.expected();
        for options in variants {
            println!("{options:?}");
            let bundle = self.bundle("app", options).unwrap();
            assert_eq!(self.printed(&bundle, rustc), expected);
            assert_eq!(bundle.source.contains("DEAD_MARKER"), !options.shake, "{}", bundle.source);
            assert_eq!(bundle.warnings, [""; 0]);
        }
    }
}
