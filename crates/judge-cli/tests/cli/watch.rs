//! `judge watch`, and the clipboard.

use crate::sandbox::{Run, SUM, Sandbox};
use insta_cmd::assert_cmd_snapshot;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

const MAIN: &str = "crates/boj-1/src/main.rs";

/// A process in the background, and the lines of both its streams.
struct Background {
    child: Child,
    lines: Receiver<String>,
}

impl Background {
    fn start(mut command: Command) -> Self {
        let ((reader, writer), (sender, lines)) = (std::io::pipe().unwrap(), mpsc::channel());
        command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
        thread::spawn(move || {
            BufReader::new(reader)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child: command.spawn().unwrap(), lines }
    }

    /// All that it prints up to the line with `text`.
    #[track_caller]
    fn until(&self, text: &str) -> String {
        let mut said = String::new();
        while !said.contains(text) {
            let line = self.lines.recv_timeout(Duration::from_secs(120));
            said += &(line.unwrap_or_else(|_| panic!("wanted {text:?}, got\n{said}")) + "\n");
        }
        said
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        // Not SIGKILL, which would leave its temporary files.
        let _ = Command::new("kill").arg(self.child.id().to_string()).status();
        let _ = self.child.wait();
    }
}

/// As many editors do.
fn save_by_renaming(sandbox: &Sandbox, path: &str, text: &str) {
    sandbox.write(&format!("{path}~"), text);
    fs::rename(sandbox.root.join(format!("{path}~")), sandbox.root.join(path)).unwrap();
}

#[test]
fn each_save_checks_the_problem_that_was_edited() {
    let sandbox = Sandbox::sum("[dependencies]\nkit.path = '../kit'");
    sandbox.problem("boj-2", "time-limit-ms = 600_000", SUM);
    sandbox.library("crates/kit", "pub const N: u8 = 3;");
    let watch = Background::start(sandbox.judge("watch"));
    watch.until("Watching");

    save_by_renaming(&sandbox, MAIN, "fn main() { println!(\"{}\", kit::N) }");
    assert!(watch.until("target/submit/boj-1.rs").contains("AC  small"));
    sandbox.write("crates/kit/src/lib.rs", "pub const N: u8 = 4;");
    assert!(watch.until("0 passed, 1 failed").contains("found:    4"));
    assert!(!sandbox.has("target/submit/boj-1.rs"));

    // Neither of these is a save.
    sandbox.judge_with_input("add boj-2 more", "1\n---\n1\n").succeeds();
    sandbox.judge("new boj-3").succeeds();
    let started = sandbox.root.join("started");
    let endless = format!(
        "fn main() {{ std::fs::write({started:?}, \"\").unwrap(); loop {{ std::thread::park() }} }}"
    );
    sandbox.write("crates/boj-2/src/main.rs", endless);
    while !started.exists() {
        thread::sleep(Duration::from_millis(20));
    }
    sandbox.write("crates/boj-3/src/main.rs", "fn main() { nothing }");
    let said = watch.until("boj-3 does not build");
    assert!(!said.contains("passed") && said.contains("crates/boj-3/src/main.rs:1"), "{said}");
}

#[test]
fn a_case_that_is_added_checks_the_file_again() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.rs", SUM);
    let watch = Background::start(sandbox.judge("watch a.rs"));
    watch.until("target/submit/a.rs");
    // The first case comes with its folder.
    sandbox.judge_with_input("add a.rs right", "1 1\n---\n2\n").succeeds();
    watch.until("1/1");
    sandbox.judge_with_input("add a.rs wrong", "1 1\n---\n3\n").succeeds();
    watch.until("1 passed, 1 failed");
    assert!(!sandbox.has("target/submit/a.rs"));
}

/// Polling stands in for a drive that sends no events, as WSL's `/mnt/c` is.
#[rstest::rstest]
fn whatever_a_loose_file_reads_is_watched(#[values("watch", "watch --poll")] arguments: &str) {
    let sandbox = Sandbox::empty();
    sandbox.write("far/number.txt", "3");
    sandbox.write("here/other.rs", SUM);
    let mut command = sandbox.judge(arguments);
    command.current_dir(sandbox.root.join("here"));
    let watch = Background::start(command);
    watch.until("Watching");
    sandbox.write(
        "here/spellchecker.rs",
        "fn main() { println!(\"{}\", include_str!(\"../far/number.txt\")) }",
    );
    watch.until("target/submit/spellchecker.rs");
    sandbox.write("here/spellchecker.out", "4");
    sandbox.write("here/spellchecker.in", "");
    watch.until("0 passed, 1 failed");
    sandbox.write("far/number.txt", "4");
    watch.until("1/1");
}

#[test]
fn a_loose_file_is_found_by_its_folder_its_helper_or_its_case() {
    let sandbox = Sandbox::empty();
    for file in ["here/a.rs", "here/b.rs", "away/c.rs"] {
        sandbox.write(file, SUM);
    }
    sandbox.write("here/judge-data/b/one.in", "1");
    let mut command = sandbox.judge("watch");
    command.current_dir(sandbox.root.join("here"));
    let watch = Background::start(command);
    watch.until("Watching");
    fs::rename(sandbox.root.join("away"), sandbox.root.join("here/new")).unwrap();
    watch.until("new/target/submit/c.rs");
    sandbox.write("here/a-reference.rs", SUM);
    watch.until("target/submit/a.rs");
    sandbox.write("here/judge-data/b/one.out", "1");
    watch.until("target/submit/b.rs");
}

#[test]
fn a_new_problems_dependencies_are_built_at_once() {
    let sandbox = Sandbox::sum("");
    let built = sandbox.root.join("built");
    sandbox.library("crates/kit", "");
    sandbox.write(
        "crates/kit/build.rs",
        format!("fn main() {{ std::fs::write({built:?}, \"\").unwrap() }}"),
    );
    sandbox.write(
        "crates/mine/Cargo.toml",
        "[package]\nname = 'mine'\n[dependencies]\nkit.path = '../kit'",
    );
    sandbox.write("crates/mine/src/main.rs", format!("extern crate kit; {SUM}"));
    sandbox.append("Cargo.toml", "[workspace.metadata.judge.default]\ntemplate = 'crates/mine'");
    let watch = Background::start(sandbox.judge("watch"));
    watch.until("target/submit/boj-1.rs");
    sandbox.judge("new boj-2").succeeds();
    watch.until("building the dependencies of boj-2");
    for _ in (0..6000).take_while(|_| !built.exists()) {
        thread::sleep(Duration::from_millis(20));
    }
    assert!(built.exists());
}

#[test]
fn a_copy_that_did_not_happen_is_never_claimed() {
    let mut sandbox = Sandbox::sum("");
    // A clipboard whose programs succeed, and keep nothing.
    sandbox.stand_in("pbcopy", "true");
    sandbox.stand_in("pbpaste", "true");
    sandbox.set_env("DISPLAY", "");
    sandbox.set_env("WAYLAND_DISPLAY", "");
    assert_cmd_snapshot!(sandbox.judge("bundle --copy"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  rustc [version]  1/1  target/submit/boj-1.rs
    Not copied: the clipboard holds an older version, or something else.

    ----- stderr -----
    note: boj's Rust version is unknown, and may be older than the [version] that checked the file
    error: the file is written, but NOT copied: `pbcopy`: the clipboard did not take the text
    ");
}

#[test]
#[ignore = "needs Xvfb and xclip"]
fn a_saved_loose_file_reaches_the_clipboard_and_stays_there() {
    let sandbox = Sandbox::empty();
    let server = Background::start(
        sandbox.program("sh", "-c 'exec Xvfb -displayfd 1 -nolisten tcp 2>/dev/null'"),
    );
    let display = format!(":{}", server.until("\n").trim());
    let on_display = |mut command: Command| {
        command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY");
        command
    };
    sandbox.write("a.in", "1 2\n");
    sandbox.write("a.out", "3\n");
    let watch = Background::start(on_display(sandbox.judge("watch --copy")));
    watch.until("Watching");
    sandbox.write("a.rs", format!("// 더하기\n{SUM}"));
    watch.until("Copied a to the clipboard");
    let checked = sandbox.read("target/submit/a.rs");
    sandbox.write("a.rs", "fn main() {}");
    watch.until("the clipboard holds an older version.");
    drop(watch);
    let pasted = on_display(sandbox.program("xclip", "-selection clipboard -o")).reply();
    assert!(pasted.stdout == checked && checked.contains("더하기"), "{pasted}");
}
