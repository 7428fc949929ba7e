//! The commands that create workspaces and problems.

use crate::sandbox::{Run, SUM, Sandbox};
use insta::allow_duplicates;
use insta_cmd::assert_cmd_snapshot;
use judge_problem::find::{Finder, Overrides};
use rstest::rstest;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, ChildStdout, Stdio};

const BOJ: &str = "https://www.acmicpc.net/problem/1000";

fn fresh() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.judge("init").succeeds();
    sandbox
}

fn manifest(sandbox: &Sandbox, folder: &str) -> Value {
    toml::from_str(&sandbox.read(&format!("{folder}/Cargo.toml"))).unwrap()
}

fn document(link: &str, samples: &[(&str, &str)]) -> Value {
    let tests = samples.iter().map(|(input, output)| json!({"input": input, "output": output}));
    let tests: Vec<_> = tests.collect();
    json!({"name": "더하기", "url": link, "timeLimit": 1500, "memoryLimit": 128, "tests": tests})
}

#[test]
fn init_overwrites_nothing() {
    let sandbox = Sandbox::empty();
    assert_cmd_snapshot!(sandbox.judge("new boj-1"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: there is no workspace here; make one with `judge init`
    ");
    sandbox.write("mine/.gitignore", "/target\r\n");
    assert_cmd_snapshot!(sandbox.judge("init mine"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Created mine/Cargo.toml
    Kept mine/.gitignore as it is; add what it lacks of these lines:
      *.snap.new
      *.pending-snap
    Created mine/.gitattributes
    Next, in that folder:
      judge new boj-1000

    ----- stderr -----
    ");
    assert_eq!(sandbox.listing("mine"), ".gitattributes .gitignore Cargo.toml");
    assert_eq!(sandbox.read("mine/.gitignore"), "/target\r\n");
    let before = sandbox.read("mine/Cargo.toml");
    assert_cmd_snapshot!(sandbox.judge("init mine --core file:///judge"), @r#"
    success: true
    exit_code: 0
    ----- stdout -----
    Kept mine/Cargo.toml as it is; add what it lacks of these lines:
      [workspace.dependencies]
      itertools = "0.16"
      judge-core.git = "file:///judge"
      judge-testkit.git = "file:///judge"
    Kept mine/.gitignore as it is; add what it lacks of these lines:
      *.snap.new
      *.pending-snap
    Kept mine/.gitattributes as it is
    Next, in that folder:
      judge new boj-1000

    ----- stderr -----
    "#);
    assert_eq!(sandbox.read("mine/Cargo.toml"), before);
}

#[test]
fn init_finds_the_core_from_the_new_workspace() {
    let sandbox = Sandbox::empty();
    assert_cmd_snapshot!(sandbox.judge("init a/b --core 'ju\"dge'"), @r#"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: ju"dge has no crates/judge-core; name a checkout of judge, or a git URL that starts with https://, ssh:// or file://
    "#);
    assert!(!sandbox.has("a"));
    sandbox.write("ju\"dge/crates/judge-core/Cargo.toml", "");
    sandbox.write("ju\"dge/crates/judge-testkit/Cargo.toml", "");
    assert_cmd_snapshot!(sandbox.judge("init a/b --core 'ju\"dge'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Created a/b/Cargo.toml
    Created a/b/.gitignore
    Created a/b/.gitattributes
    Next, in that folder:
      judge new boj-1000

    ----- stderr -----
    ");
    let shared = &manifest(&sandbox, "a/b")["workspace"]["dependencies"];
    assert_eq!(shared["judge-core"]["path"], "../../ju\"dge/crates/judge-core");
    let own: Value = toml::from_str(include_str!("../../../../Cargo.toml")).unwrap();
    assert_eq!(shared["itertools"], own["workspace"]["dependencies"]["itertools"]);
}

#[rstest]
#[case::single("boj-1", "", "")]
#[case::numbered("swea-1", "1\n", "#1 ")]
fn a_plain_problem_works_as_it_is_made(#[case] name: &str, #[case] top: &str, #[case] mark: &str) {
    let sandbox = fresh();
    assert_cmd_snapshot!(sandbox.judge(&format!("new {name}")));
    sandbox.write(&format!("judge-data/{name}/input.txt"), format!("{top}2\r\n3 4\r\n"));
    sandbox.write(&format!("judge-data/{name}/output.txt"), format!("{mark}7"));
    assert_cmd_snapshot!(sandbox.judge("test"));
    sandbox.adopt_generator(name);
    assert_cmd_snapshot!(sandbox.judge("stress --runs 5 --bundled --lang rust"));
}

#[rstest]
#[case::no_members("[workspace]\n")]
#[case::listed_members("[workspace]\nmembers = [] # Mine\n")]
#[case::another_folder("[workspace]\nmembers = ['problems/*']\n")]
#[case::lone_package("[package]\nname = 'mine' # Mine")]
fn new_works_in_any_workspace(#[case] root: &str) {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", root);
    sandbox.write("src/lib.rs", "");
    assert_cmd_snapshot!(sandbox.judge("new boj-1"));
    sandbox.judge("new boj-2").succeeds();
    allow_duplicates! {
        assert_cmd_snapshot!(sandbox.judge("list"), @"
        success: true
        exit_code: 0
        ----- stdout -----
        problem  judge  from      cases  link
        boj-1    boj    settings  0      https://www.acmicpc.net/problem/1
        boj-2    boj    settings  0      https://www.acmicpc.net/problem/2

        ----- stderr -----
        ");
    }
    assert_eq!(sandbox.read("Cargo.toml").contains("# Mine"), root.contains("# Mine"));
}

#[test]
fn new_starts_with_the_judges_crates_unless_it_is_plain() {
    let sandbox = fresh();
    let dependencies = |arguments: &str| {
        sandbox.judge(&format!("new {arguments}")).succeeds();
        let name = arguments.split(' ').next().unwrap();
        manifest(&sandbox, &format!("crates/{name}"))["dependencies"].clone()
    };
    let proconio = json!({"version": "=0.5.0", "features": ["derive"]});
    let starters = json!({"ac-library-rs": "=0.2.0", "itertools": "=0.14.0", "proconio": proconio});
    assert_eq!(dependencies("atcoder-abc1-a"), starters);
    sandbox.append("Cargo.toml", "[workspace.dependencies]\njudge-core='1'\njudge-testkit='1'\n");
    assert_eq!(dependencies("atcoder-abc1-b --plain"), json!({}));
    assert_eq!(dependencies("atcoder-abc1-c")["itertools"], "=0.14.0");
    sandbox.append("Cargo.toml", "[workspace.metadata.judge.atcoder.rust]\ncrates = []\n");
    let core = json!({"itertools": "0.16", "judge-core": {"workspace": true}});
    assert_eq!(dependencies("atcoder-abc1-d"), core);
}

#[test]
fn new_leaves_nothing_behind_when_it_fails() {
    let sandbox = Sandbox::sum("");
    assert_cmd_snapshot!(sandbox.judge("new boj-1"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1 already exists; choose another name, or delete it first
    ");
    assert_eq!(sandbox.read("crates/boj-1/src/main.rs"), SUM);
    sandbox.write("judge-data/boj-2", "a file is in the way");
    assert_cmd_snapshot!(sandbox.judge("new boj-2"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-2: cannot create crates/boj-2: cannot create judge-data/boj-2: File exists (os error 17)
    ");
    sandbox.append("Cargo.toml", "exclude = ['crates/boj-3']\n");
    assert_cmd_snapshot!(sandbox.judge("new boj-3"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-3: cannot create crates/boj-3: the workspace would leave it out; take it off `exclude` in Cargo.toml
    ");
    assert_eq!(sandbox.listing("crates"), "boj-1");
    assert_eq!(sandbox.listing("judge-data"), "boj-1 boj-2");
    assert_eq!(sandbox.listing(""), "Cargo.toml crates judge-data");
}

#[test]
fn new_keeps_a_judges_link_as_text() {
    let sandbox = Sandbox::sum("");
    sandbox.append("Cargo.toml", "[workspace.metadata.judge.my-club]\nurl = \"x\\\"\\nfn/{id}\"\n");
    assert_cmd_snapshot!(sandbox.judge("new my-club-7"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Created crates/my-club-7/src/main.rs

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("list"), @r#"
    success: true
    exit_code: 0
    ----- stdout -----
    problem    judge    from      cases  link
    boj-1      boj      settings  1      -
    my-club-7  my-club  settings  0      x"
    fn/7

    ----- stderr -----
    "#);
    assert_eq!(sandbox.read("crates/my-club-7/src/main.rs").lines().nth(1), Some(""));
}

#[test]
fn import_creates_a_problem_and_then_only_adds_samples() {
    let sandbox = fresh();
    sandbox.write("a.json", format!("\u{feff}{}", document(BOJ, &[("1 2\n", "3\n")])));
    assert_cmd_snapshot!(sandbox.judge("import a.json"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Created crates/boj-1000/src/main.rs for 더하기
    boj-1000: 1 of 1 samples added to judge-data/boj-1000

    ----- stderr -----
    ");
    let package = &manifest(&sandbox, "crates/boj-1000")["package"];
    let settings =
        json!({"judge": "boj", "url": BOJ, "time-limit-ms": 1500, "memory-limit-mb": 128});
    assert_eq!(
        (&package["description"], &package["metadata"]["judge"]),
        (&json!("더하기"), &settings)
    );

    sandbox.write("crates/boj-1000/src/main.rs", SUM);
    sandbox.write("judge-data/boj-1000/sample-1.in", "1 2 \r\n");
    let again = document(BOJ, &[("5 5\n", "10\n"), ("1 2\n", "4\n")]).to_string();
    assert_cmd_snapshot!(sandbox.judge_with_input("import -", &again), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1000: 1 of 2 samples added to judge-data/boj-1000

    ----- stderr -----
    warning: the case sample-1 has a sample's input but not its answer; to take the sample's, delete the case and import again
    ");
    assert_cmd_snapshot!(sandbox.judge_with_input("import -", &again), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1000: 0 of 2 samples added to judge-data/boj-1000

    ----- stderr -----
    warning: the case sample-1 has a sample's input but not its answer; to take the sample's, delete the case and import again
    ");
    assert_eq!(sandbox.read("crates/boj-1000/src/main.rs"), SUM);
    let read = |file| sandbox.read(&format!("judge-data/boj-1000/sample-{file}"));
    assert_eq!(["1.in", "1.out", "2.in", "2.out"].map(read), ["1 2 \r\n", "3\n", "5 5\n", "10\n"]);
}

#[test]
fn import_keeps_a_title_and_a_link_as_text() {
    let sandbox = fresh();
    let text = "\"'''\\ {{title}} */\r\n[lib]\nfn x(\u{202e}\u{1b}[2J\0.";
    let link = format!("https://example.org/../7?{text}");
    let mut document = document(&link, &[("1\n5\n", "5\n")]);
    document["name"] = text.into();
    document["timeLimit"] = 0.into();
    assert_cmd_snapshot!(sandbox.judge_with_input("import -", &document.to_string()), @r#"
    success: true
    exit_code: 0
    ----- stdout -----
    Created crates/example-7/src/main.rs for "'''\ {{title}} */\r\n[lib]\nfn x(\u{202e}\u{1b}[2J\0.
    example-7: 1 of 1 samples added to judge-data/example-7

    ----- stderr -----
    "#);
    let shown = r#""'''\ {{title}} */\r\n[lib]\nfn x(\u{202e}\u{1b}[2J\0."#;
    assert_eq!(manifest(&sandbox, "crates/example-7")["package"]["description"], shown);
    let problem = Finder::in_folder(&sandbox.root)
        .select_one(None, &Overrides::default())
        .unwrap()
        .problem
        .unwrap();
    assert_eq!((problem.settings.url.as_deref(), &*problem.judge.name), (Some(&*link), "default"));
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    example-7
      AC  sample-1 [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
}

#[test]
fn import_tells_an_unknown_sites_problems_apart() {
    let sandbox = fresh();
    let import = |task: &str| {
        let document = document(&format!("https://example.org/7#{task}"), &[(task, "")]);
        sandbox.judge_with_input("import -", &document.to_string())
    };
    assert_cmd_snapshot!(import("a"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Created crates/example-7/src/main.rs for 더하기
    example-7: 1 of 1 samples added to judge-data/example-7

    ----- stderr -----
    ");
    assert_cmd_snapshot!(import("b"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Created crates/example-7_2/src/main.rs for 더하기
    example-7_2: 1 of 1 samples added to judge-data/example-7_2

    ----- stderr -----
    ");
    assert_cmd_snapshot!(import("b"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    example-7_2: 0 of 1 samples added to judge-data/example-7_2

    ----- stderr -----
    ");
}

#[rstest]
#[case::interactive("interactive", json!(true))]
#[case::files("input", json!({"type": "file", "fileName": "a.in"}))]
#[case::pattern("input", json!({"type": "regex", "pattern": ".*"}))]
#[case::decimals("tests", json!([{"input": "1 3", "output": "0.33"}]))]
fn import_says_what_needs_a_hand(#[case] key: &str, #[case] value: Value) {
    let mut document = document(BOJ, &[]);
    document[key] = value;
    assert_cmd_snapshot!(fresh().judge_with_input("import -", &document.to_string()));
}

#[test]
fn an_interactive_problem_starts_as_a_dialogue_that_works() {
    let (sandbox, mut document) = (fresh(), document(BOJ, &[]));
    document["interactive"] = json!(true);
    sandbox.judge_with_input("import -", &document.to_string()).succeeds();
    sandbox.judge_with_input("add boj-1000 secret", "777").succeeds();
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1000
      AC  secret [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
}

#[test]
fn import_refuses_what_is_no_problem() {
    let sandbox = fresh();
    assert_cmd_snapshot!(sandbox.judge_with_input("import -", r#"{"tests": []}"#), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: cannot read -: expected one problem in Competitive Companion's JSON, saved as UTF-8: missing field `url` at line 1 column 13
    ");
    assert_cmd_snapshot!(sandbox.judge_with_input("import -", "<html>"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: cannot read -: expected one problem in Competitive Companion's JSON, saved as UTF-8: expected value at line 1 column 1
    ");
    assert_cmd_snapshot!(sandbox.judge("import /dev/zero"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: cannot read /dev/zero: it is over 16 MiB
    ");
    assert!(!sandbox.has("crates"));
}

struct Listener {
    child: Child,
    said: BufReader<ChildStdout>,
    port: u16,
}

impl Listener {
    fn start(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.judge("listen --port 0");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let said = BufReader::new(child.stdout.take().unwrap());
        let mut listener = Self { child, said, port: 0 };
        let greeting = listener.line_with("localhost:");
        listener.port = greeting.split([':', '.']).nth(1).unwrap().parse().unwrap();
        listener
    }

    fn line_with(&mut self, text: &str) -> String {
        self.said.by_ref().lines().map(Result::unwrap).find(|line| line.contains(text)).unwrap()
    }

    /// What the extension would send.
    fn request(&self, link: &str) -> String {
        let (port, body) = (self.port, document(link, &[("1\n", "1\n")]).to_string());
        format!(
            "POST / HTTP/1.1\r\nHost: localhost:{port}\r\nOrigin: moz-extension://a\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
    }

    /// The status of the reply.
    fn send(&self, address: &str, request: &str) -> u16 {
        let mut stream = TcpStream::connect((address, self.port)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        std::io::read_to_string(stream).unwrap().split(' ').nth(1).unwrap().parse().unwrap()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // Not SIGKILL, which would leave its temporary folder.
        let _ = std::process::Command::new("kill").arg(self.child.id().to_string()).status();
        let _ = self.child.wait();
    }
}

#[test]
fn listen_takes_a_contest_and_refuses_web_pages() {
    let sandbox = fresh();
    let mut listener = Listener::start(&sandbox);
    assert_cmd_snapshot!(sandbox.judge(&format!("listen --port {}", listener.port)), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: another program listens on port [port]; close it, or add a port in the extension's options and name it with --port
    ");
    let _idle = TcpStream::connect(("127.0.0.1", listener.port)).unwrap();
    for (good, bad, status) in [
        ("moz-extension://a", "https://example.org", 403),
        ("moz-extension://a", "http://localhost", 403),
        ("moz-extension://a", "null", 403),
        ("Host: localhost", "Host: localhost.example.org", 403),
        ("Host:", "Guest:", 403),
        ("POST", "OPTIONS", 405),
        ("application/json", "text/plain; application/json", 415),
        ("Content-Length: ", "Content-Length: 99999", 413),
        ("Content-Length", "Transfer-Encoding", 411),
        ("\"url\"", "\"uri\"", 400),
        ("Origin", &format!("Long: {}\r\nOrigin", "a".repeat(20_000)), 400),
    ] {
        let request = listener.request(BOJ).replace(good, bad);
        assert_eq!(listener.send("127.0.0.1", &request), status, "{bad}");
    }

    // A problem that cannot be made stops no other.
    sandbox.write("judge-data/codeforces-1a", "a file is in the way");
    let other_address = if TcpListener::bind("[::1]:0").is_ok() { "::1" } else { "127.0.0.1" };
    for (task, address) in [("A", "127.0.0.1"), ("B", "127.0.0.1"), ("C", other_address)] {
        let request = listener.request(&format!("https://codeforces.com/contest/1/problem/{task}"));
        assert_eq!(listener.send(address, &request), 200);
    }
    listener.line_with("codeforces-1c: 1 of 1");
    assert_eq!(sandbox.listing("crates"), "codeforces-1b codeforces-1c");
}
