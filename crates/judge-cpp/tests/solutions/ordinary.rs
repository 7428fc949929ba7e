//! Programs that know nothing of judge-core: std's streams, threads, clocks and floats.
#![cfg(unix)]

use crate::compiler::{Executable, SANITIZED, STRICT, run};
use crate::fixtures::{self, assert_alike, assert_fit_for_a_judge, native, run_limited};
use rstest::rstest;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::str;

const SWEA_STACK: &str = "ulimit -s 1024";

#[rstest]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn threads_behave_as_natively(
    #[values("-O2 -pedantic-errors --std=c++0x", SANITIZED)] flags: &str,
) {
    let executable = fixtures::compile("threads", flags);
    let cpp = |input| run_limited(&executable.path(), input, SWEA_STACK);
    for input in ["locals", "exit", "sharing", "clocks", "shallow", "deep"] {
        assert_eq!(cpp(input), run(&native("threads"), input), "{input}");
    }
    let waits = ["receive", "lock", "write", "barrier"].map(|input| (input, "can never end"));
    for (input, complaint) in waits.into_iter().chain([("too deep", "out of stack")]) {
        let output = cpp(input);
        assert_eq!(output.status.code(), Some(101), "{input}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(complaint), "{input}");
    }
}

#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn floats_are_printed_and_parsed_as_natively() {
    let executable = fixtures::compile("decimal", SANITIZED);
    let [cpp, rust] = [executable.path(), native("decimal")].map(|program| run(&program, "5000"));
    assert!(cpp.status.success(), "{}", String::from_utf8_lossy(&cpp.stderr));
    let [cpp, rust] = [&cpp, &rust].map(|output| str::from_utf8(&output.stdout).unwrap());
    cpp.lines().zip(rust.lines()).for_each(|(cpp, rust)| assert_eq!(cpp, rust));
    assert_eq!(cpp.len(), rust.len());
}

#[rstest]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn streams_work_from_a_file_and_in_a_dialogue(#[values(STRICT, SANITIZED)] flags: &str) {
    let executable = fixtures::compile("streams", flags);
    let long = "한\0".repeat(40_000);
    for input in ["é\r\na\nb\nabcdefg;rest", "", &format!("{long}\n{long}\n\nabcde{long};{long}")]
    {
        assert_alike("streams", &executable, input);
    }

    // A program that waits for more than a line is ended, and then answers nothing.
    let mut command = Command::new("timeout");
    command.arg("60").arg(executable.path()).stderr(Stdio::null());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (question, answer) in [("é", "bytes 3 chars 2 4 0"), ("a", "heard a"), ("b", "heard b")] {
        writeln!(child.stdin.as_ref().unwrap(), "{question}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    assert_eq!(child.wait().unwrap().code(), Some(1), "the input ends too soon");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn a_recursive_closure_stays_small_and_its_stack_leaves_room_for_the_heap() {
    assert_fit_for_a_judge(&fixtures::cpp("closure").unwrap(), 25_000);
    let (executable, input) = (fixtures::compile("closure", "-O0"), "x".repeat(30_000));
    let expected = run(&native("closure"), &input);
    assert_eq!(run_limited(&executable.path(), &input, "ulimit -v 262144"), expected);

    // One read takes all that a pipe has, also after waiting for it.
    let mut command = Command::new(executable.path());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    child.stdin.as_ref().unwrap().write_all(input.as_bytes()).unwrap();
    assert!(lines.next().unwrap().unwrap().starts_with("30000 "));
    assert!(child.wait().unwrap().success());
}

#[rstest]
#[case("uses_c", "`getchar`")]
#[case("uses_command", "`std::process::Command`")]
#[case("uses_process_id", "`std::process::id`")]
#[case("uses_hook", "`std::panic::set_hook`")]
#[case("uses_catch", "`std::panic::catch_unwind`")]
#[ignore = "needs the toolchain for C++ builds"]
fn what_cannot_work_is_refused(#[case] name: &str, #[case] cause: &str) {
    let message = fixtures::cpp(name).unwrap_err();
    assert!(message.contains(cause), "{message}");
}

#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn the_parts_for_windows_are_valid_cpp() {
    let file = fixtures::cpp("threads").unwrap();
    assert!(file.contains("#ifdef _WIN32"));
    Executable::compile(&file.replace("#ifdef _WIN32", "#if 1"), "-D__stdcall= -fsyntax-only");
}

#[test]
#[cfg(target_arch = "x86_64")]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn x87_is_refused_only_where_there_are_floats() {
    let flags = "-mfpmath=387 -fsyntax-only";
    let complaint =
        Executable::try_compile(&fixtures::cpp("floats").unwrap(), flags).err().unwrap();
    assert!(complaint.contains("does not round as Rust does"), "{complaint}");
    fixtures::compile("returns_status", flags);
}
