//! Builds a library natively, with bare rustc.

use judge_function::{Compiler, Interface, Route};
use judge_problem::Lengths;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

pub(crate) struct Library {
    pub(crate) folder: TempDir,
    root: PathBuf,
    grader: Option<PathBuf>,
    lengths: Lengths,
}

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

impl Library {
    pub(crate) fn of_fixture(name: &str) -> Self {
        let manifest = fs::read_to_string(fixture(name).join("Cargo.toml")).unwrap();
        let lengths = manifest.lines().filter(|line| line.starts_with("lengths."));
        Self {
            folder: tempfile::tempdir().unwrap(),
            root: fixture(name).join("src/lib.rs"),
            grader: Some(fixture(name).join("main.cpp")).filter(|path| path.exists()),
            lengths: parse_lengths(&lengths.collect::<Vec<_>>().join("\n")),
        }
    }

    /// An empty `grader` is none.
    pub(crate) fn new(grader: &str, rust: &str, lengths: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [root, main] = ["lib.rs", "main.cpp"].map(|name| folder.path().join(name));
        fs::write(&root, rust).unwrap();
        fs::write(&main, grader).unwrap();
        Self {
            folder,
            root,
            grader: (!grader.is_empty()).then_some(main),
            lengths: parse_lengths(lengths),
        }
    }

    pub(crate) fn compiler(&self) -> Compiler {
        Compiler {
            program: "g++".into(),
            flags: vec!["-std=c++14".into()],
            cache: self.folder.path().join("cache"),
        }
    }

    pub(crate) fn interface(&self) -> anyhow::Result<Interface> {
        Interface::read(&self.root, self.grader.as_deref(), &self.lengths, self.compiler())
    }

    pub(crate) fn build(&self) {
        let (interface, folder) = (self.interface().unwrap(), self.folder.path());
        fs::write(folder.join("shim.rs"), interface.shim(Route::Native)).unwrap();
        let rustc = |source: &Path, flags: &[&str]| {
            let output = Command::new("rustc")
                .arg(source)
                .arg("--edition=2021")
                .args(flags)
                .current_dir(folder)
                .output()
                .unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        };
        rustc(&self.root, &["--crate-type=lib", "--crate-name=solution", "-Copt-level=1"]);
        rustc(
            "shim.rs".as_ref(),
            &["--crate-type=staticlib", "--extern=solution=libsolution.rlib"],
        );
        interface.link(&folder.join("libshim.a"), &folder.join("program")).unwrap();
    }

    pub(crate) fn run(&self, input: &str) -> Output {
        let path = self.folder.path().join("input");
        fs::write(&path, input).unwrap();
        Command::new(self.folder.path().join("program"))
            .stdin(File::open(path).unwrap())
            .output()
            .unwrap()
    }
}

fn parse_lengths(lines: &str) -> Lengths {
    let table: toml::Table = lines.parse().unwrap();
    table.get("lengths").map(|lengths| lengths.clone().try_into().unwrap()).unwrap_or_default()
}
