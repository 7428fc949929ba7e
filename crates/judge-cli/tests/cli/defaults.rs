//! With no setting, nothing wrong passes, nothing right fails, and nothing is lost.

use crate::sandbox::{Run, SUM, Sandbox};
use insta_cmd::assert_cmd_snapshot;
use std::{fs, thread};

const FIRST_LINES_LENGTH: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split('\n').next().unwrap().len());
}"#;

/// The loose file `a.rs` with these `settings`, and the case `1 2` with this `answer`.
fn loose(settings: &str, solution: &str, answer: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    let comments: String = settings.lines().map(|line| format!("// judge: {line}\n")).collect();
    sandbox.write("a.rs", comments + solution);
    sandbox.write("a.in", "1 2\n");
    sandbox.write("a.out", answer);
    sandbox
}

#[test]
fn a_changed_output_fails_and_a_debug_print_does_not() {
    let sandbox = loose("", SUM, "3\n");
    sandbox.judge("accept a.rs").succeeds();
    sandbox.write("judge-data/a/new.in", "2 2\n");
    sandbox.write("judge-data/a/new.out", "4\n");
    sandbox.write("a.rs", SUM.replace("let text", "eprintln!(\"here\"); let text"));
    assert_cmd_snapshot!(sandbox.judge("test a.rs"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    a
      AC  a [time] [memory]
      AC  new [time] [memory]
    2 passed, 0 failed

    ----- stderr -----
    ");
    sandbox.write("a.rs", SUM.replace("{}", "{} "));
    assert_cmd_snapshot!(sandbox.judge("bundle a.rs --copy"), @r"
    success: false
    exit_code: 1
    ----- stdout -----
    Not copied: the clipboard holds an older version, or something else.

    ----- stderr -----
    error: a: a case does not match its snapshot; if that is meant, run `judge accept a.rs`
      a: the output has changed
          line 1 differs
          expected: 3\n
          found:    3·\n
    ");
}

#[test]
fn a_case_saved_on_windows_is_the_clean_one_unless_inputs_are_raw() {
    let sandbox = loose(
        "checker = \"sh -c 'cmp $1 $2 && test $(wc -c < $0) = 4'\"",
        FIRST_LINES_LENGTH,
        "3\n",
    );
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for (name, input, answer) in [
        ("crlf", b"abc\r\n".to_vec(), b"3\r\n".to_vec()),
        ("mark", "\u{feff}abc\n".into(), "\u{feff}3\n".into()),
        ("wide", wide("\u{feff}abc\r\n"), wide("\u{feff}3\r\n")),
    ] {
        sandbox.write(&format!("judge-data/a/{name}.in"), input);
        sandbox.write(&format!("judge-data/a/{name}.out"), answer);
    }
    assert_cmd_snapshot!(sandbox.judge("test a.rs"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    a
      AC  a [time] [memory]
      AC  crlf [time] [memory]
      AC  mark [time] [memory]
      AC  wide [time] [memory]
    4 passed, 0 failed

    ----- stderr -----
    ");
    assert_eq!(sandbox.judge("run a.rs judge-data/a/wide.in").succeeds().stdout, "3\n");
    assert_eq!(sandbox.judge_with_input("run a.rs", "\u{feff}abc\r\n").succeeds().stdout, "3\n");
    sandbox.write("a.rs", format!("// judge: raw-input = true\n{FIRST_LINES_LENGTH}"));
    assert_eq!(sandbox.judge("run a.rs crlf").succeeds().stdout, "4\n");
}

#[test]
fn a_snapshot_of_the_effect_of_crlf_says_why_it_fails() {
    let sandbox = loose("raw-input = true", FIRST_LINES_LENGTH, "3\n");
    sandbox.write("judge-data/a/crlf.in", "abc\r\n");
    sandbox.judge("accept a.rs").succeeds();
    sandbox.write("a.rs", FIRST_LINES_LENGTH);
    assert_cmd_snapshot!(sandbox.judge("test a.rs --case crlf"), @r"
    success: false
    exit_code: 1
    ----- stdout -----
    a
      WA  crlf [time] [memory]
          the output has changed
          line 1 differs
          expected: 4\n
          found:    3\n
          this case has no answer, so its snapshot decides
          if your code has not changed, the snapshot may have recorded the effect of the input's CRLF, byte order mark or UTF-16, which the program does not get. Then accept the change, or set `raw-input = true` to pass the bytes as they are
          input:
            abc
    0 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn a_solution_sees_none_of_the_users_variables() {
    let mut sandbox =
        loose("", r#"fn main() { println!("{:?}", std::env::vars().collect::<Vec<_>>()) }"#, "");
    sandbox.set_env("RUST_MIN_STACK", "268435456");
    for arguments in ["run a.rs a", "run a.rs", "run a.rs a --bundled"] {
        assert_eq!(sandbox.judge(arguments).succeeds().stdout, "[(\"PATH\", \"/usr/bin:/bin\")]\n");
    }
}

#[test]
fn points_pass_from_the_answers_own_score_up() {
    let sandbox = loose("checker = 'sh check.sh'", SUM, "37\n");
    sandbox.write("check.sh", "echo \"points $(cat \"$2\")\" >&2; exit 7");
    assert_cmd_snapshot!(sandbox.judge("test a.rs --command 'echo 41'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    a
      AC  a [time] [memory]
          41 points, and the case's answer gets 37
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test a.rs --command 'echo 29'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    a
      PTS a [time] [memory]
          the checker gives 29 points, and the case's answer gets 37:
            points 29
          input:
            1 2
          output:
            29
    0 passed, 1 failed

    ----- stderr -----
    ");
    // This is what testlib does for `_pc(0)`.
    sandbox.write("check.sh", "cmp -s \"$2\" \"$3\" || echo 'partially correct (0) wrong sum' >&2");
    assert_cmd_snapshot!(sandbox.judge("test a.rs --command 'echo 29'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    a
      PTS a [time] [memory]
          the checker gives points, which pass only if a checker gives the case's answer no more:
            partially correct (0) wrong sum
          input:
            1 2
          output:
            29
    0 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn an_interactors_own_time_is_not_the_solutions() {
    let sandbox = loose("interactor = 'sh talk.sh'\ntime-limit-ms = 1000", SUM, "");
    sandbox.write(
        "talk.sh",
        "sleep 1.1; echo $(sleep 1.1; echo 5); read reply; echo 'ok, 1 query' >&2; [ $reply = 5 ]",
    );
    assert_cmd_snapshot!(sandbox.judge("test a.rs --verbose --command 'head -n 1'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    a
      AC  a [time] [memory]
          input:
            1 2
          dialogue:
            interactor: 5
            solution:   5
          comment:
            ok, 1 query
    1 passed, 0 failed

    ----- stderr -----
    ");
}

#[test]
fn a_checker_that_reads_a_data_file_is_never_skipped() {
    let sandbox = loose("", SUM, "3\n");
    sandbox.write(
        "a-checker.rs",
        r#"fn main() { std::process::exit(std::fs::read("status").unwrap().len() as i32) }"#,
    );
    sandbox.write("status", "");
    sandbox.judge("test a.rs").succeeds();
    sandbox.write("status", "x");
    assert_eq!(sandbox.judge("test a.rs --changed").reply().status, 1);
}

#[test]
fn several_new_at_once_all_join_the_workspace() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[workspace]\nresolver = '2'\nmembers = []\n");
    thread::scope(|scope| {
        for id in 0..8 {
            let mut new = sandbox.judge(&format!("new boj-{id}"));
            scope.spawn(move || new.succeeds());
        }
    });
    assert_eq!(sandbox.read("Cargo.toml").matches("crates/boj-").count(), 8);
}

/// A folder in the place of the old answer stops the work halfway, as a kill would.
#[test]
fn a_replacement_that_stops_halfway_leaves_the_old_input_among_the_cases() {
    let sandbox = Sandbox::sum("");
    sandbox.write("judge-data/boj-1/small.ans", "3\n");
    let answer = sandbox.root.join("judge-data/boj-1/small.out");
    let mut add = sandbox.judge("add boj-1 small --force");
    let mut add = add
        .stdin(std::process::Stdio::piped())
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = add.stdin.take().unwrap();
    // It reads more than a pipe holds only after it has listed the cases.
    std::io::Write::write_all(&mut stdin, format!("{}---\n5\n", "5\n".repeat(100_000)).as_bytes())
        .unwrap();
    fs::remove_file(&answer).and_then(|()| fs::create_dir(&answer)).unwrap();
    drop(stdin);
    let said = String::from_utf8(add.wait_with_output().unwrap().stderr).unwrap();
    assert!(said.contains("the old case is left in judge-data/boj-1/small-replaced-1"), "{said}");
    fs::remove_dir(answer).unwrap();
    sandbox.judge("test --case small-replaced-1/small").succeeds();
}

#[test]
fn korean_text_reaches_the_clipboards_of_windows_and_macos() {
    let mut sandbox = loose("", "fn main() { println!(\"안녕\") }", "안녕\n");
    sandbox.set_env("DISPLAY", "");
    sandbox.set_env("WAYLAND_DISPLAY", "");
    sandbox.stand_in("clip.exe", "iconv -f UTF-16LE -t UTF-8 > board");
    sandbox.stand_in(
        "powershell.exe",
        "case $* in *OutputEncoding*UTF8*) printf '\\357\\273\\277'; cat board; esac",
    );
    sandbox.judge("bundle a.rs --copy").succeeds();
    assert_eq!(sandbox.read("board"), sandbox.read("target/submit/a.rs"));

    sandbox.stand_in("pbcopy", "case $LC_ALL in *UTF-8) cat > pasteboard; esac");
    sandbox.stand_in("pbpaste", "case $LC_ALL in *UTF-8) cat pasteboard; esac");
    sandbox.judge("bundle a.rs --copy").succeeds();
    assert_eq!(sandbox.read("pasteboard"), sandbox.read("target/submit/a.rs"));
}
