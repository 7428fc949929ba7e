//! `judge test`: what it finds, and how it says so.

use crate::sandbox::{Reply, SUM, Sandbox};
use rstest::rstest;

#[test]
fn every_case_gets_a_line_and_failures_get_a_reason() {
    let sandbox = Sandbox::sum("");
    sandbox.write("judge-data/boj-1/windows.in", "2 2\r\n");
    sandbox.write("judge-data/boj-1/windows.ans", "\u{feff}4 \r\n");
    sandbox.write("judge-data/boj-1/wrong.in", "5 5\n");
    sandbox.write("judge-data/boj-1/wrong.out", "1 0\n");
    sandbox.write("judge-data/boj-1/wrong-long.in", "1\n".repeat(50));
    sandbox.write("judge-data/boj-1/wrong-long.out", "50\n1\n");
    sandbox.write("judge-data/boj-1/no-answer.in", "1\n");
    sandbox.write("judge-data/boj-1/utf16.in", "1\n");
    sandbox.write("judge-data/boj-1/utf16.out", b"\xff\xfe1\0");
    sandbox.judge("test").snapshot("test-mixed");
}

#[rstest]
#[case::noise_on_stderr("echo debug >&2; echo 3", 0, "AC ")]
#[case::flood_on_stderr("head -c 100000000 /dev/zero >&2; echo 3", 0, "AC ")]
#[case::wrong("echo why >&2; echo 4", 1, "standard error:\n        why")]
#[case::right_but_fails("echo 3; exit 7", 1, "ended with exit status: 7")]
#[case::crash("kill -SEGV $$", 1, "SIGSEGV")]
#[case::flood("yes", 1, "OLE")]
fn a_program_gets_its_verdict(#[case] script: &str, #[case] status: i32, #[case] text: &str) {
    let arguments = format!("test --time-limit 60000 --command \"sh -c '{script}'\"");
    Sandbox::sum("").judge(&arguments).expect(status, text);
}

#[test]
fn limits_come_from_the_problem_unless_flags_say_otherwise() {
    let sandbox = Sandbox::sum("time-limit-ms = 50\nmemory-limit-mb = 30");
    sandbox.judge("test --command 'sleep 600'").expect(1, "longer than 50 ms");
    let greedy = "fn main() { println!(\"{}\", std::hint::black_box(vec![3_u8; 60 << 20])[9]) }";
    sandbox.write("crates/boj-1/src/main.rs", greedy);
    sandbox.judge("test --time-limit 60000").expect(1, "MLE");
    sandbox.judge("test --time-limit 60000 --memory-limit 100").expect(0, "AC ");
}

#[test]
fn the_stack_is_as_large_as_the_problem_says() {
    let sandbox = Sandbox::sum("stack-limit-mb = 3");
    sandbox.write("judge-data/boj-1/small.out", "3072\n");
    sandbox.judge("test --command \"sh -c 'ulimit -s'\"").expect(0, "AC ");
}

#[rstest]
#[case("", " 3", 1)]
#[case("compare = 'tokens'", " 3", 0)]
#[case("compare = 'exact'", "3 ", 1)]
#[case("compare = { tolerance = 1e-3 }", "3.001", 0)]
fn a_problem_chooses_its_comparison(
    #[case] settings: &str,
    #[case] output: &str,
    #[case] status: i32,
) {
    Sandbox::sum(settings)
        .judge(&format!("test --command \"echo '{output}'\""))
        .expect(status, "passed");
}

#[test]
fn a_program_and_its_cases_need_no_workspace() {
    let sandbox = Sandbox::empty();
    sandbox.write("cases/1.in", "echo\n");
    sandbox.write("cases/1.ans", "echo\n");
    sandbox.judge("test --command cat --cases cases").expect(0, "1 passed, 0 failed");
    sandbox.judge("test --command cat --cases nowhere").expect(1, "no cases in nowhere");
}

#[test]
fn the_problem_is_the_one_you_stand_in_or_else_all() {
    let sandbox = Sandbox::sum("");
    sandbox.problem("boj-2", "", &SUM.replace("sum::", "product::"));
    sandbox.judge("test").expect(1, "boj-2").expect(1, "boj-1");
    for folder in ["crates/boj-1/src", "judge-data/boj-1"] {
        Reply::of(sandbox.command("test").current_dir(sandbox.root.join(folder)))
            .expect(0, "boj-1");
    }
    sandbox.judge("test --manifest-path crates/boj-1/Cargo.toml").expect(0, "boj-1");
}

#[rstest]
#[case("test bjo-1", 2, "did you mean `boj-1`?")]
#[case("test --case smal", 2, "did you mean `small`?")]
#[case("test --minify", 2, "add --bundled")]
#[case("test --time-limit 0", 2, "--time-limit")]
#[case("test --command 'a | b'", 2, "needs a shell")]
#[case("test --command ./absent", 1, "cannot run `./absent`")]
fn a_slip_is_explained(#[case] arguments: &str, #[case] status: i32, #[case] text: &str) {
    Sandbox::sum("").judge(arguments).expect(status, text);
}

#[test]
fn a_mistyped_setting_stops_only_its_problem() {
    let sandbox = Sandbox::sum("time-limit = 5");
    sandbox.problem("boj-2", "", SUM);
    sandbox.judge("test").expect(1, "unknown field `time-limit`").expect(1, "1 passed");
}

#[test]
fn colour_yields_to_no_color() {
    let sandbox = Sandbox::sum("");
    let mut command = sandbox.command("test --command 'echo 3'");
    command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
    Reply::of(&mut command).expect(0, "\x1b[32m");
    assert!(!Reply::of(command.env("NO_COLOR", "1")).stdout.contains('\x1b'));
}

#[test]
fn an_unreadable_case_fails_alone_and_a_stray_file_not_at_all() {
    let sandbox = Sandbox::sum("");
    sandbox.write("judge-data/boj-1/input.txt", "1\n");
    sandbox
        .judge("test --command 'echo 3'")
        .expect(0, "for lack of an answer: judge-data/boj-1/input.txt");
    sandbox.write("judge-data/boj-1/output.txt", "3\n");
    sandbox.write("judge-data/boj-1/dangling.out", "3\n");
    std::os::unix::fs::symlink("absent", sandbox.root.join("judge-data/boj-1/dangling.in"))
        .unwrap();
    sandbox
        .judge("test --command 'echo 3'")
        .expect(1, "cannot read")
        .expect(1, "2 passed, 1 failed");
}

#[rstest]
#[case("compare = { tolerance = 1e6 }", "echo 9", 0, "a millionth is written 1e-6")]
#[case("", "echo 3.0000001", 1, "set `compare = 1e-6`")]
#[case("compare = 1e-6", "echo 3.0000001", 0, "1 passed")]
#[case("output-limit-mb = 1", "head -c 2000000 /dev/zero", 1, "printed more than 1 MB")]
#[case("checker = 'a | b'", "true", 1, "fix `checker` in crates/boj-1/Cargo.toml")]
#[case("checker = './absent'", "true", 1, "the checker: cannot run")]
fn a_setting_speaks_up(
    #[case] setting: &str,
    #[case] command: &str,
    #[case] status: i32,
    #[case] text: &str,
) {
    Sandbox::sum(setting).judge(&format!("test --command '{command}'")).expect(status, text);
}

#[test]
fn a_failure_names_what_an_editor_left_in_the_input() {
    let sandbox = Sandbox::sum("");
    sandbox.write("judge-data/boj-1/small.in", "\u{feff}1 2\n");
    sandbox.judge("test --command false").expect(1, "the input has a byte order mark");
}
