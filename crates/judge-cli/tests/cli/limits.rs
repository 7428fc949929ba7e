//! The limits that particular judges have.

use crate::sandbox::{SUM, Sandbox};

const MAIN: &str = "crates/boj-1/src/main.rs";

#[test]
#[cfg(target_os = "linux")]
fn algospot_caps_address_space() {
    let sandbox = Sandbox::sum("");
    let thread = "std::thread::Builder::new().stack_size(256 << 20).spawn(|| println!(\"3\"))";
    sandbox.write(MAIN, format!("fn main() {{ {thread}.unwrap().join().unwrap() }}"));
    sandbox.judge("test").expect(0, "AC ");
    sandbox.judge("test --judge algospot").expect(1, "caps address space at 128 MB");
}

#[test]
fn algospot_times_all_files_together_and_minds_the_last_line() {
    let sandbox = Sandbox::sum("");
    let test = |arguments: &str| sandbox.judge(&format!("test --judge algospot {arguments}"));
    test("--command 'printf 3\\\\n\\\\n'").expect(0, "an extra empty line");
    test("--command 'head -c 17000000 /dev/zero'").expect(1, "more than 16 MB");
    for case in 0..10 {
        sandbox.write(&format!("judge-data/boj-1/{case}.in"), "");
        sandbox.write(&format!("judge-data/boj-1/{case}.out"), "3");
    }
    test("--time-limit 2000 --command \"sh -c 'sleep 0.2; echo 3'\"")
        .expect(1, "for all of its files");
}

#[test]
#[cfg(target_os = "linux")]
fn bojs_stack_is_its_memory_limit_and_an_overflow_names_the_setting() {
    let sandbox = Sandbox::sum("");
    let deep =
        "fn deep(n: u32) { let a = [n; 20]; if n > 0 { deep(n - 1) } std::hint::black_box(&a); }";
    sandbox.write(MAIN, SUM.replace("let text", "deep(500_000); let text") + deep);
    sandbox.judge("test").expect(0, "AC ");
    sandbox.judge("test --stack-limit 8").expect(1, "it is 8 MB").expect(1, "`stack-limit-mb`");
    sandbox.judge("test --memory-limit 16").expect(1, "MLE").expect(1, "counts the stack");
}
