//! A scratch workspace, and `judge` run inside it.

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

pub(crate) const SUM: &str = r#"
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|n| n.parse::<i64>().unwrap()).sum::<i64>());
}
"#;

pub(crate) struct Sandbox {
    pub(crate) root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Sandbox {
    pub(crate) fn empty() -> Self {
        // A space and a non-ASCII letter, as in many a home folder.
        let folder = tempfile::Builder::new().prefix("judge 문제 ").tempdir().unwrap();
        Self { root: folder.path().canonicalize().unwrap(), _folder: folder }
    }

    /// One problem, `boj-1`, that adds numbers and has the case `small`.
    pub(crate) fn sum(settings: &str) -> Self {
        let sandbox = Self::empty();
        sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]\nresolver = \"2\"\n");
        sandbox.problem("boj-1", settings, SUM);
        sandbox
    }

    pub(crate) fn problem(&self, name: &str, settings: &str, main: &str) {
        let package =
            format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"");
        let manifest = format!("{package}\n[package.metadata.judge]\njudge = \"boj\"\n{settings}");
        self.write(&format!("crates/{name}/Cargo.toml"), manifest);
        self.write(&format!("crates/{name}/src/main.rs"), main);
        self.write(&format!("judge-data/{name}/small.in"), "1 2\n");
        self.write(&format!("judge-data/{name}/small.out"), "3\n");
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

    pub(crate) fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    pub(crate) fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.root);
        for variable in [
            "CARGO_PKG_NAME",
            "CARGO_TARGET_DIR",
            "CLICOLOR_FORCE",
            "RUST_BACKTRACE",
            "INSTA_UPDATE",
        ] {
            command.env_remove(variable);
        }
        command
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        self.program(env!("CARGO_BIN_EXE_judge"), arguments)
    }

    pub(crate) fn judge(&self, arguments: &str) -> Reply {
        self.judge_with_input(arguments, "")
    }

    pub(crate) fn judge_with_input(&self, arguments: &str, input: &str) -> Reply {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        stdin.rewind().unwrap();
        Reply::of(self.command(arguments).stdin(stdin))
    }
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Reply {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        // Whether a step lasts long enough to be named depends on the machine.
        let lines = stderr.split_inclusive('\n');
        let stderr = lines.filter(|line| !line.starts_with("working: ")).collect();
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }

    /// Asserts the exit status, and that one of the streams holds `text`.
    #[track_caller]
    pub(crate) fn expect(self, status: i32, text: &str) -> Self {
        let is_said = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(
            self.status == status && is_said,
            "wanted {status} and {text:?}, got {}\n{}{}",
            self.status,
            self.stdout,
            self.stderr
        );
        self
    }

    /// Hides what depends on the machine.
    #[track_caller]
    pub(crate) fn snapshot(&self, name: &str) {
        let filters = vec![
            (r" +[\d.]+ ms +[\d.]+ MB", " [time] [memory]"),
            (r"(rustc|g\+\+) \d+\.\d+\.\d+", "$1 [version]"),
        ];
        let Self { status, stdout, stderr } = self;
        insta::with_settings!({filters => filters, prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, format!("exit {status}\n--- stdout\n{stdout}--- stderr\n{stderr}"));
        });
    }
}
