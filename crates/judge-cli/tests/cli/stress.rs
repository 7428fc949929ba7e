use crate::sandbox::{SUM, Sandbox};
use rstest::rstest;

/// `size` digits, from the seed.
const GENERATOR: &str = r#"
fn main() {
    let arguments: Vec<u64> = std::env::args().skip(1).map(|n| n.parse().unwrap()).collect();
    (1..=arguments[1]).for_each(|place| println!("{}", arguments[0] / place % 10));
}
"#;

fn sandbox(solution: &str, reference: &str, generator: &str) -> Sandbox {
    let sandbox = Sandbox::sum("stress-size = 50");
    sandbox.write("crates/boj-1/src/main.rs", solution);
    sandbox.write("crates/boj-1/examples/reference.rs", reference);
    sandbox.write("crates/boj-1/examples/generator.rs", generator);
    sandbox
}

#[test]
fn agreement_saves_nothing() {
    let sandbox = sandbox(SUM, SUM, GENERATOR);
    sandbox.judge("stress boj-1 --runs 20").snapshot("stress-agrees");
    assert!(!sandbox.has("judge-data/boj-1/stress-1.in"));
}

#[test]
fn a_disagreement_is_shrunk_and_saved_once() {
    let sandbox = sandbox(&SUM.replace(".map(", ".take(3).map("), SUM, GENERATOR);
    // The second of two runs has the largest size.
    sandbox.judge("stress boj-1 --runs 2").snapshot("stress-disagrees");
    assert_eq!(sandbox.read("judge-data/boj-1/stress-1.in").lines().count(), 5);
    sandbox.judge("stress boj-1 --runs 2").expect(1, "already the case stress-1");
    sandbox
        .judge("stress boj-1 --command false")
        .expect(1, "RE on run 1")
        .expect(1, "stress-1-2.in");
    sandbox.write("crates/boj-1/src/main.rs", SUM);
    sandbox.judge("test").expect(0, "3 passed");
}

#[test]
fn a_time_out_is_a_disagreement() {
    let sandbox = sandbox(SUM, SUM, GENERATOR);
    sandbox.append("crates/boj-1/Cargo.toml", "\ntime-limit-ms = 20");
    sandbox.judge("stress boj-1 --command 'sleep 600'").expect(1, "TLE on run 1");
}

#[rstest]
#[case("fn main() { panic!() }", GENERATOR, "the reference failed")]
#[case(
    "fn main() { println!(\"-1\") }",
    GENERATOR,
    "fails a stored case itself; write a slow but sure solution of this problem in \
     crates/boj-1/examples/reference.rs"
)]
#[case(SUM, "fn main() { panic!() }", "the generator failed")]
fn a_broken_tool_takes_the_blame(
    #[case] reference: &str,
    #[case] generator: &str,
    #[case] text: &str,
) {
    let sandbox = sandbox(SUM, reference, generator);
    sandbox.judge("stress boj-1").expect(1, text);
    assert!(!sandbox.has("judge-data/boj-1/stress-1.in"));
}

#[test]
fn a_reference_that_warns_is_heard_once() {
    let reference = SUM.replace("let text", "eprintln!(\"leftovers\"); let text");
    let reply =
        sandbox(SUM, &reference, GENERATOR).judge("stress boj-1 --runs 5").expect(0, "agree");
    assert_eq!(reply.stderr.matches("leftovers").count(), 1);
}

#[test]
fn bundled_tests_the_file_itself() {
    let sandbox =
        sandbox(SUM, SUM, GENERATOR).with_judge("rust.command = 'cp /usr/bin/true {binary}'");
    sandbox.judge("stress --bundled").expect(1, "only the file to submit fails it");
    sandbox.judge("stress --bundled --judge default --runs 2").expect(0, "(bundled, rustc");
    sandbox.judge("stress --lang rust").expect(2, "add --bundled");
}

#[test]
fn a_large_input_is_not_the_solutions_memory() {
    let generator = "fn main() { print!(\"{}\", \"1\".repeat(30 << 20)) }";
    let sandbox = sandbox(SUM, "fn main() { println!(\"3\") }", generator);
    sandbox.append("crates/boj-1/Cargo.toml", "\nmemory-limit-mb = 8");
    sandbox.judge("stress --runs 2 --command 'echo 3'").expect(0, "2 runs agree");
}
