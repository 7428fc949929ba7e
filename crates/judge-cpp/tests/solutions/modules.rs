//! What `translate` makes of small, odd and broken modules.

use crate::compiler::{self, Executable, STRICT};
use crate::fixtures::{REFUSED_WORDS, options};
use judge_cpp::translate;
use rstest::rstest;
use wast::parser::{self, ParseBuffer};

fn encode(text: &str) -> Vec<u8> {
    parser::parse::<wast::Wat>(&ParseBuffer::new(text).unwrap()).unwrap().encode().unwrap()
}

/// A module that prints `bytes`.
fn printer(bytes: &[u8]) -> Vec<u8> {
    let escaped: String = bytes.iter().map(|byte| format!("\\{byte:02x}")).collect();
    encode(&format!(
        r#"(import "judge" "write" (func $write (param i32 i64 i64)))
        (memory i64 4) (data (i64.const 9) "{escaped}")
        (func (export "main") (call $write (i32.const 1) (i64.const 9) (i64.const {})))"#,
        bytes.len()
    ))
}

#[rstest]
#[case::simd(r#"(func (export "main") (drop (v128.const i64x2 0 0)))"#, "SIMD")]
#[case::tail_call(r#"(func (export "main") (return_call 0))"#, "tail call")]
#[case::threads("(memory 1 1 shared)", "threads")]
#[case::huge_memory("(memory i64 65537)", "4 GiB")]
#[case::exceptions("(tag)", "exceptions")]
#[case::two_memories("(memory 1) (memory 1)", "multiple memories")]
#[case::references(r#"(func (export "main") (local externref))"#, "reference values")]
#[case::passive_data(
    r#"(data "") (func (export "main") (data.drop 0))"#,
    "`data.drop` (bulk memory)"
)]
#[case::imported_memory(r#"(import "env" "memory" (memory 1))"#, "imported memories")]
#[case::stray_data(r#"(memory 1) (data (i32.const 65536) "a")"#, "does not fit")]
#[case::no_main("(func)", "no `main`")]
#[case::odd_main(r#"(func (export "main") (param f32))"#, "no `main`")]
#[case::libc(r#"(import "env" "getchar" (func)) (export "main" (func 0))"#, "`getchar`")]
#[case::odd_import(r#"(import "judge" "read" (func)) (export "main" (func 0))"#, "`judge.read`")]
fn a_refusal_names_the_cause(#[case] module: &str, #[case] cause: &str) {
    let message = translate(&encode(module), &options("", &[])).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_truncated_module_is_an_error() {
    let wasm = printer(b"some bytes");
    let data_end = wasm.windows(5).position(|window| window == b"bytes").unwrap() + 5;
    for len in (0..10).chain(data_end - 10..data_end) {
        assert!(translate(&wasm[..len], &options("", &[])).is_err(), "{len}");
    }
}

#[rstest]
#[case::plain("A + B (1000)", "// A + B (1000)")]
#[case::line_break("a\nint b;", "// a_int b;")]
#[case::line_splice("a \\", "// a _")]
#[case::trigraph("a ??/", "// a __/")]
#[case::not_ascii("자석 4013", "// __ 4013")]
#[case::refused("Solar System plasma", "// Solar Syste_ plas_a")]
fn the_title_stays_a_comment(#[case] title: &str, #[case] first_line: &str) {
    let file = translate(&printer(b""), &options(title, &REFUSED_WORDS)).unwrap();
    let lines: Vec<_> = file.lines().collect();
    assert_eq!(lines[0], first_line);
    assert!(lines[1].starts_with("// Generated from Rust"));
}

#[test]
fn notices_stay_comments() {
    let mut options = options("", &REFUSED_WORDS);
    options.notices = "© a system \\\nint b;".into();
    let file = translate(&printer(b""), &options).unwrap();
    assert!(file.contains("\n// _ a syste_ _\n// int b;\n#include"), "{file}");
}

#[test]
fn the_pragma_is_there_only_when_asked_for() {
    let mut options = options("", &[]);
    assert!(!translate(&printer(b""), &options).unwrap().contains("pragma"));
    options.optimize_pragma = true;
    let file = translate(&printer(b""), &options).unwrap();
    assert!(file.contains("\n#pragma GCC optimize(\"O3\")\n#include"), "{file}");
}

#[rstest]
#[case::printer("printer", printer(b"Hello"))]
#[case::loop_and_table(
    "loop-and-table",
    encode(
        r#"(memory i64 1) (table funcref (elem $double))
        (func $double (param i64) (result i64) (i64.shl (local.get 0) (i64.const 1)))
        (func (export "main") (result i32) (local i64)
          (loop
            (i64.store offset=8 (local.get 0) (call_indirect (param i64) (result i64) (local.get 0) (i32.const 0)))
            (br_if 0 (i64.lt_u (local.tee 0 (i64.add (local.get 0) (i64.const 8))) (i64.const 80))))
          (i32.load8_s (i64.const 16)))"#
    )
)]
fn the_text_is_locked(#[case] name: &str, #[case] wasm: Vec<u8>) {
    insta::assert_snapshot!(name, translate(&wasm, &options(name, &REFUSED_WORDS)).unwrap());
}

#[test]
fn a_word_that_cpp_needs_is_an_error() {
    let error = translate(&printer(b""), &options("", &["", "include"])).unwrap_err();
    assert!(error.to_string().contains("without `include`"), "{error}");
}

#[test]
#[ignore = "needs g++"]
fn data_and_names_survive_short_refused_words() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut bytes = Vec::new();
    while bytes.len() < 150_000 {
        bytes.extend((0..rng.usize(..200)).map(|_| rng.u8(..)));
        bytes.extend(vec![0; rng.usize(..20)]);
        bytes.extend(bytes[bytes.len().saturating_sub(rng.usize(..80))..].repeat(rng.usize(..4)));
    }
    // These pack to runs of question marks and of backslashes.
    bytes.extend([[0; 30], [0x3c, 0xf3, 0xcf].repeat(10).try_into().unwrap()].concat());
    bytes.extend([0xb2, 0xcb, 0x2c].repeat(10));
    let words = ["B", "Q", "k1", "hh"];
    let wasm = printer(&bytes);
    let unguarded = translate(&wasm, &options("", &[])).unwrap();
    assert!(words.iter().all(|word| unguarded.contains(word)));

    let file = translate(&wasm, &options("", &words)).unwrap();
    assert!(!words.iter().chain(&["??"]).any(|word| file.contains(word)));
    assert!(compiler::run(&Executable::compile(&file, STRICT).path(), "").stdout == bytes);
}
