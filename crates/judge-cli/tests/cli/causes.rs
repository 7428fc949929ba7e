//! From a failure to its cause: the one sub-case, and the user's own line.

use crate::sandbox::{Run, Sandbox};
use insta_cmd::assert_cmd_snapshot;
use std::path::Path;

/// Prints `#t` and the largest number so far, which should be that of the sub-case alone.
const NEVER_RESETS: &str = r##"fn main() {
    let mut numbers = std::io::stdin().lines().map(|line| line.unwrap().parse::<u32>().unwrap());
    let mut largest = 0;
    for t in 1..=numbers.next().unwrap() {
        largest = largest.max(numbers.next().unwrap());
        println!("#{t} {largest}");
    }
}"##;

#[test]
fn a_sub_case_is_shown_and_can_be_named() {
    let sandbox = Sandbox::empty();
    let numbers = || (1..=60).map(|t| (t, if t == 37 { 5 } else { 100 + t }));
    sandbox.write("a.rs", NEVER_RESETS);
    sandbox.write("a.in", numbers().fold("60\n".to_owned(), |text, (_, n)| format!("{text}{n}\n")));
    sandbox.write("a.out", numbers().map(|(t, n)| format!("#{t} {n}\n")).collect::<String>());
    assert_cmd_snapshot!(sandbox.judge("test a.rs"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    a
      WA  a [time] [memory]
          line 37 differs
          expected: #37·5
          found:    #37·136
          input: a.in
          sub-case 37 of 60, which `a#37` names:
          input:
            5
          expected output:
          > #37 5
          output:
          > #37 136
          it passes alone. If the sub-cases are independent, state is carried over from an earlier one; reset it for each
    0 passed, 1 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test a.rs --case 'a#37'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    a
      AC  a#37 [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("run a.rs 'a#60'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    #1 160

    ----- stderr -----
    [time], [memory]
    ");
    assert_cmd_snapshot!(sandbox.judge("run a.rs 'a#61'"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: the sub-cases of a are numbered from 1 to 60
    ");
    assert!(sandbox.judge("bundle a.rs").reply().stderr.contains("sub-case 37 of 60"));
}

#[test]
fn stress_keeps_only_the_sub_cases_that_the_failure_needs() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.rs", NEVER_RESETS);
    sandbox.write("a.in", "1\n4\n");
    sandbox.write("a.out", "#1 4\n");
    sandbox.write("generator.sh", "echo 100; seq 70; echo 3; seq 29");
    sandbox.write(
        "reference.sh",
        "read count; for t in $(seq $count); do read n || exit; echo \"#$t $n\"; done",
    );
    let stress = "stress a.rs --generator 'sh generator.sh' --reference 'sh reference.sh'";
    assert_cmd_snapshot!(sandbox.judge(stress), @"
    success: false
    exit_code: 1
    ----- stdout -----
    WA on run 1 with seed 1
          input:
            2
            70
            3
          reference:
            #1 70
            #2 3
          solution:
            #1 70
            #2 70
          line 2 differs
          expected: #2·3
          found:    #2·70
    Saved judge-data/a/stress-1.in and judge-data/a/stress-1.out.

    ----- stderr -----
    ");
    sandbox.write("wrong.sh", "sh reference.sh | sed 's/ 50$/ 0/'");
    assert_eq!(
        sandbox.judge(&format!("{stress} --seed 2 --command 'sh wrong.sh'")).reply().status,
        1
    );
    assert_eq!(sandbox.read("judge-data/a/stress-2.in"), "1\n50\n");
}

#[test]
fn a_crash_that_stress_saved_passes_once_it_ends_well() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.rs", "fn main() {}");
    assert_eq!(
        sandbox.judge("stress a.rs --generator echo --size 9 --command false").reply().status,
        1
    );
    assert_cmd_snapshot!(sandbox.judge("test a.rs"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    a
      OK  stress-1 [time] [memory]
          ends within the limits; it has no answer to compare with
    1 passed, 0 failed

    ----- stderr -----
    ");
}

#[test]
fn a_panic_is_traced_to_its_sub_case() {
    let sandbox = Sandbox::empty();
    let divides = "fn main() {\n    for line in std::io::stdin().lines().skip(1) {\n        println!(\"{}\", 12 / line.unwrap().parse::<u8>().unwrap());\n    }\n}";
    sandbox.write("round/a.rs", divides);
    sandbox.write("round/a.in", "4\n1\n2\n0\n3\n");
    sandbox.write("round/a.out", "12\n6\nnone\n4\n");
    assert_cmd_snapshot!(sandbox.judge("test round/a.rs"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    a
      RE  a [time] [memory]
          ended with exit status: 101
          input:
            4
            1
            2
            0
            3
          expected output:
            12
            6
          > none
          > 4
          output:
            12
            6
          standard error:
            
            thread 'main' panicked at round/a.rs:3:24:
            attempt to divide by zero
          sub-case 3 of 4, which `a#3` names:
          input, up to the crash:
            0
          expected output:
          > none
          output: (nothing)
    0 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn a_sub_case_whose_answer_cannot_be_found_gets_no_verdict() {
    let sandbox = Sandbox::empty();
    let copies = "read t; while [ $t -gt 0 ] && read n; do echo $n; t=$((t - 1)); done";
    sandbox.write("copy.sh", copies);
    sandbox.write("data/a.in", "3\n1\n2\n3\n");
    sandbox.write("data/a.out", "1\n1\n2\n3\n3\n4\n");
    assert_cmd_snapshot!(sandbox.judge("test --command 'sh copy.sh' --cases data --case 'a#2'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: cannot tell which lines of the answer belong to a#2; `run` shows what it prints
    ");
}

#[test]
fn a_panic_inside_std_is_traced_to_the_users_line() {
    let sandbox = Sandbox::empty();
    let sum = "fn main() {\n    let v = vec![std::hint::black_box(u32::MAX), 1];\n    println!(\"{}\", v.iter().sum::<u32>());\n    v[v.len()];\n}";
    sandbox.write("round/a.rs", format!("#![allow(unused_must_use)] {sum}"));
    sandbox.write("round/a.in", "0\n");
    sandbox.write("round/a.out", "4294967296\n");
    assert_cmd_snapshot!(sandbox.judge("test round/a.rs --debug"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    a
      RE  a [time] [memory]
          ended with exit status: 101
          input:
            0
          expected output:
          > 4294967296
          output: (nothing)
          standard error:
            
            thread 'main' panicked at [std]:
            attempt to add with overflow
          the last line of your own code: round/a.rs:3:29
    0 passed, 1 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test round/a.rs"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    a
      RE  a [time] [memory]
          ended with exit status: 101
          input:
            0
          expected output:
          > 4294967296
          output:
          > 0
          standard error:
            
            thread 'main' panicked at round/a.rs:4:6:
            index out of bounds: the len is 2 but the index is 2
    0 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn a_panic_in_a_joined_thread_is_traced_to_its_cause() {
    let sandbox = Sandbox::sum("");
    let solution = "fn solve() {
        let v = vec![std::hint::black_box(u32::MAX), 1];
        println!(\"{}\", v[v.iter().sum::<u32>() as usize + 2]);
    }
    fn main() { std::thread::spawn(solve).join().unwrap() }";
    sandbox.write("crates/boj-1/src/main.rs", solution);
    let said = |arguments| {
        sandbox.judge(arguments).current_dir(sandbox.root.join("crates/boj-1")).reply().stdout
    };
    let (plain, checked) = (said("test"), said("test --debug"));
    assert!(plain.contains("at src/main.rs:3:") && plain.contains("at src/main.rs:5:"), "{plain}");
    assert!(checked.contains("your own code: src/main.rs:3:"), "{checked}");
}

#[test]
fn run_shows_the_dialogue_with_the_interactor() {
    let sandbox = Sandbox::empty();
    sandbox.write("talk.sh", "cat \"$1\"; read reply; echo 'ok, 1 query' >&2; [ $reply = 5 ]");
    sandbox.write("a.rs", "// judge: interactor = 'sh talk.sh'\nfn main() { println!(\"{}\", std::io::stdin().lines().next().unwrap().unwrap()) }");
    sandbox.write("judge-data/a/five.in", "5\n");
    let reply = sandbox.judge("run a.rs five").succeeds();
    insta::with_settings!({filters => vec![(r"[\d.]+ ms", "[time]")]}, { insta::assert_snapshot!(reply, @"
    success: true
    exit_code: 0
    ----- stdout -----
    interactor: 5
    solution:   5
    AC [time]
          comment:
            ok, 1 query

    ----- stderr -----
    ") });
}

/// Takes a problem's name and the number of one of its published mistakes, and makes that mistake.
const MISTAKES: &str = r#"
use gear_kit::Mistake::*;
fn main() {
    let (input, arguments) = (std::io::read_to_string(std::io::stdin()).unwrap(), Vec::from_iter(std::env::args()));
    let mistake = [ComparesAfterTurning, NegativeOffset, TurnsTwice, StaleDirections][arguments[2].parse::<usize>().unwrap()];
    let score = |input: &mut judge_core::Input| Ok(mistake.score(gear_kit::swea::read_case(input)?));
    let zero_is_no_answer = |hours| clock_kit::search(hours, 0).filter(|&presses| presses != 0);
    let run = judge_core::run_on(input, |input, output| match &*arguments[1] {
        "swea-4013" => judge_core::numbered_cases(input, output, score),
        _ => clock_kit::answer_with(input, output, zero_is_no_answer),
    });
    print!("{}", run.stdout);
}"#;

#[test]
fn each_published_mistake_is_traced_to_a_sub_case_that_explain_draws() {
    let (sandbox, crates) = (Sandbox::empty(), Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let kits = ["gear-kit", "clock-kit", "judge-core"]
        .map(|it| format!("{it}.path = {:?}\n", crates.join(it)));
    let manifest = "[package]\nname = 'mistakes'\nedition = '2021'\n[profile.dev]\nopt-level = 1\n[dependencies]\n";
    sandbox.write("Cargo.toml", manifest.to_owned() + &kits.concat());
    sandbox.write("src/main.rs", MISTAKES);
    sandbox.program(env!("CARGO"), "install --offline --debug --path . --root .").succeeds();

    let judge = |arguments: String| {
        sandbox.judge(&arguments).arg("--manifest-path").arg(crates.join("../Cargo.toml")).reply()
    };
    // No stored input of CLOCKSYNC has a solved board among others.
    let board = |hour: &str| format!("{} {}\n", hour.repeat(3), "12 ".repeat(13));
    sandbox.write("boards/three.in", format!("3\n{}{}{}", board("9 "), board("12 "), board("6 ")));
    sandbox.write("boards/three.out", "1\n0\n2\n");
    let swea = (0..4).map(|mistake| ("swea-4013", "--case published-mistakes", mistake));
    let mut traces = String::new();
    for (problem, cases, mistake) in swea.chain([("algospot-clocksync", "--cases boards", 0)]) {
        let said =
            judge(format!("test {problem} {cases} --command 'bin/mistakes {problem} {mistake}'"))
                .stdout;
        let trace =
            said.lines().find(|line| line.contains("sub-case")).unwrap_or_else(|| panic!("{said}"));
        let name = trace.split('`').nth(1).unwrap().replace("three", "boards/three.in");
        let drawing = judge(format!("explain {problem} '{name}'")).stdout;
        let lines: Vec<_> = drawing.lines().collect();
        traces += &format!("{} {} ... {}\n", trace.trim(), lines[0], lines[lines.len() - 1]);
    }
    insta::assert_snapshot!(traces, @"
    sub-case 1 of 4, which `published-mistakes#1` names: Case #1 ... Score from the top teeth: 0*1 + 1*2 + 0*4 + 1*8 = 10
    sub-case 2 of 4, which `published-mistakes#2` names: Case #1 ... Score from the top teeth: 1*1 + 1*2 + 1*4 + 1*8 = 15
    sub-case 3 of 4, which `published-mistakes#3` names: Case #1 ... Score from the top teeth: 0*1 + 0*2 + 0*4 + 1*8 = 8
    sub-case 4 of 4, which `published-mistakes#4` names: Case #1 ... Score from the top teeth: 0*1 + 1*2 + 0*4 + 0*8 = 2
    sub-case 2 of 3, which `three#2` names: Case 1 ... Every clock shows 12. Answer: 0
    ");
}
