//! A scratch folder, and `judge` run inside it.
//!
//! A test writes its files, runs a command, and holds all that the command prints in a snapshot:
//!
//! ```ignore
//! let sandbox = Sandbox::sum("");
//! sandbox.judge("accept").succeeds(); // Only set-up.
//! assert_cmd_snapshot!(sandbox.judge("test"), @"");
//! ```
//!
//! Leave a new snapshot empty. This fills it in, and updates those that a change has outdated, in
//! the tests whose names contain NAME. Read the result with `git diff`.
//!
//! ```text
//! cargo install cargo-insta
//! INSTA_FORCE_PASS=1 cargo test --workspace --test cli NAME; cargo insta accept --workspace
//! ```
//!
//! In a loop or an `rstest` case, leave out the `@""`, and the snapshot is a file in `snapshots/`.
//! Such files are numbered by their place among all of the test's snapshots.

use crate::filters;
use std::ffi::OsString;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fmt, fs};

/// A solution that prints the sum of its input's numbers.
pub(crate) const SUM: &str = r#"
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|n| n.parse::<i64>().unwrap()).sum::<i64>());
}
"#;

pub(crate) struct Sandbox {
    pub(crate) root: PathBuf,
    variables: Vec<(&'static str, OsString)>,
    _folder: tempfile::TempDir,
}

impl Sandbox {
    pub(crate) fn empty() -> Self {
        bind_snapshot_settings();
        // A space and a non-ASCII letter, as in many a home folder.
        let folder = tempfile::Builder::new().prefix("judge 문제 ").tempdir().unwrap();
        Self { root: folder.path().canonicalize().unwrap(), variables: Vec::new(), _folder: folder }
    }

    /// One problem, `boj-1`, that adds numbers and has the case `small`.
    pub(crate) fn sum(settings: &str) -> Self {
        let sandbox = Self::empty();
        sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]\nresolver = \"2\"\n");
        sandbox.problem("boj-1", settings, SUM);
        sandbox
    }

    /// Writes the package `crates/NAME`, with `settings` in its judge table and the case `small`.
    pub(crate) fn problem(&self, name: &str, settings: &str, main: &str) {
        let package =
            format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"");
        let manifest = format!("{package}\n[package.metadata.judge]\njudge = \"boj\"\n{settings}");
        self.write(&format!("crates/{name}/Cargo.toml"), manifest);
        self.write(&format!("crates/{name}/src/main.rs"), main);
        self.write(&format!("judge-data/{name}/small.in"), "1 2\n");
        self.write(&format!("judge-data/{name}/small.out"), "3\n");
    }

    /// Writes a library package, which is named after the last part of `folder`.
    pub(crate) fn library(&self, folder: &str, source: impl AsRef<[u8]>) {
        let name = folder.rsplit('/').next().unwrap();
        let manifest = format!("[package]\nname = '{name}'\nedition = '2021'\n");
        self.write(&format!("{folder}/Cargo.toml"), manifest);
        self.write(&format!("{folder}/src/lib.rs"), source);
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Dates a file as `mv` of an old copy would.
    pub(crate) fn backdate(&self, path: &str) {
        let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30);
        fs::File::open(self.root.join(path)).unwrap().set_modified(long_ago).unwrap();
    }

    /// The names in a folder, in order and between spaces.
    pub(crate) fn listing(&self, folder: &str) -> String {
        let entries = self.root.join(folder).read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names.join(" ")
    }

    /// Adds settings to `[workspace.metadata.judge.boj]`.
    pub(crate) fn with_judge(self, overrides: &str) -> Self {
        self.append("Cargo.toml", &format!("[workspace.metadata.judge.boj]\n{overrides}\n"));
        self
    }

    /// Makes the generator that `judge new` wrote for `problem` count as the user's own.
    pub(crate) fn adopt_generator(&self, problem: &str) {
        self.append(
            &format!("crates/{problem}/examples/{problem}-generator.rs"),
            "const _: () = ();",
        );
    }

    pub(crate) fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// Sets an environment variable for every later command. For one command, use its `env`.
    pub(crate) fn set_env(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.variables.push((name, value.into()));
    }

    /// Puts a shell script first on the `PATH` of every later command, as the program `name`.
    pub(crate) fn stand_in(&mut self, name: &str, script: &str) {
        self.write("bin/.script", format!("#!/bin/sh\n{script}\n"));
        // A file that this process has written can be "busy" while another test starts a child.
        self.program("install", &format!("bin/.script bin/{name}")).succeeds();
        let path = env::var_os("PATH").unwrap();
        let folders = [self.root.join("bin")].into_iter().chain(env::split_paths(&path));
        self.set_env("PATH", env::join_paths(folders).unwrap());
    }

    /// Prepares a command in the sandbox. `arguments` are split as a shell would split them.
    #[must_use]
    pub(crate) fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.root);
        for name in [
            "CARGO_PKG_NAME",
            "CARGO_TARGET_DIR",
            "CARGO_TERM_COLOR",
            "CLICOLOR_FORCE",
            "RUST_BACKTRACE",
        ] {
            command.env_remove(name);
        }
        // The sandbox's own snapshots must not be updated along with those of these tests.
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"INSTA_") {
                command.env_remove(name);
            }
        }
        command
            .env("LC_ALL", "C")
            .env("JUDGE_FETCH_TOOLCHAINS", "0")
            .envs(self.variables.iter().cloned());
        command
    }

    #[must_use]
    pub(crate) fn judge(&self, arguments: &str) -> Command {
        self.program(env!("CARGO_BIN_EXE_judge"), arguments)
    }

    #[must_use]
    pub(crate) fn judge_with_input(&self, arguments: &str, input: &str) -> Command {
        // Unlike a pipe, a file takes the whole input even if `judge` ends without reading it.
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        stdin.rewind().unwrap();
        let mut command = self.judge(arguments);
        command.stdin(stdin);
        command
    }
}

/// Applies the filters to the rest of this test, and names its snapshot files after its case.
fn bind_snapshot_settings() {
    let mut settings = insta::Settings::clone_current();
    settings.set_filters(filters::compiled());
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    // Each test has a thread of its own, named `module::test` or `module::test::case`.
    let thread = std::thread::current();
    let case: Vec<_> = thread.name().unwrap_or_default().split("::").skip(2).collect();
    if !case.is_empty() {
        settings.set_snapshot_suffix(case.join("-"));
    }
    // The settings must outlast a sandbox that lives for only one expression.
    std::mem::forget(settings.bind_to_scope());
}

/// Runs a command for something other than `assert_cmd_snapshot!`.
pub(crate) trait Run {
    /// Runs the command, and returns what it printed without filters.
    #[must_use]
    fn reply(&mut self) -> Reply;

    /// Runs the command, and asserts that it succeeds.
    #[track_caller]
    fn succeeds(&mut self) -> Reply {
        let reply = self.reply();
        assert!(reply.status == 0, "{reply}");
        reply
    }
}

impl Run for Command {
    fn reply(&mut self) -> Reply {
        let output = self.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Reply { status: output.status.code().unwrap(), stdout, stderr }
    }
}

/// How a command ended. In `assert_snapshot!`, it looks as it would in `assert_cmd_snapshot!`.
pub(crate) struct Reply {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { status, stdout, stderr } = self;
        writeln!(f, "success: {}\nexit_code: {status}", *status == 0)?;
        write!(f, "----- stdout -----\n{stdout}\n----- stderr -----\n{stderr}")
    }
}
