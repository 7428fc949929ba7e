use crate::library::{Library, fixture};
use rstest::rstest;
use std::fs;

/// The input is the number of a message.
fn assert_each_choice_panics(library: &Library, messages: &[&str]) {
    for (choice, message) in messages.iter().enumerate() {
        let output = library.run(&choice.to_string());
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(101) && said.contains(message), "{choice}: {said}");
    }
}

#[rstest]
fn a_fixture_prints_its_answer(
    #[values("every-call", "every-callback", "every-json", "pro-arrays", "pro-strings")] name: &str,
) {
    let read = |file: &str| fs::read_to_string(fixture(name).join(file)).unwrap();
    let library = Library::of_fixture(name);
    library.build();
    let output = library.run(&read("input.txt"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8_lossy(&output.stdout), read("expected.txt"));
}

#[test]
fn what_does_not_fit_panics_by_name() {
    let grader = r#"
        #include <stdio.h>
        void init(); int same(int x); int big(); void spell(char out[3]); void sum(int n, int a[2]);
        void text(char t[]); void one(int *p);
        int main() {
            char out[3], bad[] = "\xff";
            int a[2] = {};
            int choice = getchar();
            if (choice != '0') init();
            switch (choice) {
            case '0': same(1); break;
            case '1': same(-1); break;
            case '2': big(); break;
            case '3': spell(out); break;
            case '4': sum(3, a); break;
            case '5': sum(-1, a); break;
            case '6': text(bad); break;
            case '7': one(0); break;
            }
        }"#;
    let rust = r#"
        pub struct S;
        impl S {
            pub fn init() -> Self { S }
            pub fn same(&self, x: usize) -> usize { x }
        }
        pub fn big() -> u64 { 1 << 31 }
        pub fn spell(out: &mut String) { out.push_str("abc") }
        pub fn sum(_n: i32, _a: &[i32]) {}
        pub fn text(_t: &str) {}
        pub fn one(_p: &mut i32) {}"#;
    let library = Library::new(grader, rust, "lengths.sum.a = 'n'");
    library.build();
    let messages = [
        "the grader calls `same` before `init`",
        "`x` of `same` is -1, which does not fit `usize`",
        "the result of `big` is 2147483648, which does not fit `i32`",
        "`out` of `spell` needs room for 4 items, and has 3",
        "gives 3, but it has 2 items",
        "the `lengths` entry for `_a` of `sum` gives -1",
        "`_t` of `text` is not UTF-8",
        "`_p` of `one` is a null pointer",
    ];
    assert_each_choice_panics(&library, &messages);
}

#[test]
fn a_callback_loses_no_write_and_shares_no_state() {
    let grader = r#"
        #include <string.h>
        #include <stdio.h>
        #include <vector>
        void init(); void play(int choice); void poke();
        void name(char out[]) { memset(out, 'x', 5000); }
        void tail(char out[]) { out[1] = 0; }
        void word(char w[3]) { w[2] = 'x'; }
        void four(int out[4]) { out[3] = 1; }
        void bump(int &x) { x++; }
        void pop(std::vector<int> &v) { v.pop_back(); }
        void back(bool anew) { anew ? init() : poke(); }
        int main() { init(); play(getchar() - '0'); }"#;
    let rust = r#"
        pub trait G {
            fn name(&mut self, out: &str);
            fn tail(&mut self, out: &str);
            fn word(&mut self, w: &[u8]);
            fn four(&mut self, out: &[i32; 4]);
            fn bump(&mut self, x: usize);
            fn pop(&mut self, v: &[i32]);
            fn back(&mut self, anew: bool);
        }
        pub struct S;
        impl S {
            pub fn init() -> Self { S }
            pub fn poke(&self) {}
            pub fn play(&mut self, choice: i32, g: &mut impl G) {
                match choice {
                    0 => g.name(""),
                    1 => g.tail(""),
                    2 => g.word(b"a"),
                    3 => g.word(b"abcd"),
                    4 => g.four(&[0; 4]),
                    5 => g.bump(1),
                    6 => g.pop(&[1]),
                    _ => g.back(choice == 8),
                }
            }
        }"#;
    let library = Library::new(grader, rust, "");
    library.build();
    let messages = [
        "wrote to `out` of `name`, which Rust only lets it read; in the trait, take `&mut String`",
        "wrote to `out` of `tail`",
        "or `&mut [u8; 3]`",
        "`w` of `word` needs room for 4 items, and has 3",
        "take `&mut [i32; 4]`",
        "take `&mut usize`",
        "take `&mut Vec<i32>`",
        "the grader calls `poke` from a callback",
        "the grader calls `init` from a callback",
    ];
    assert_each_choice_panics(&library, &messages);
}

#[test]
fn text_ends_at_its_zero_byte_or_its_room() {
    let grader = r#"
        void show(char a[2], char b[2], char c[], char d[]);
        int main() { char full[] = "abcdef", early[] = "x\0yz"; show(full, full, full, early); }"#;
    let rust = r#"
        mod other { pub fn print() {} }
        mod text {
            pub fn print(a: String, b: &[u8], c: &str, d: &str) { print!("{a} {b:?} {c} {d}") }
        }
        pub use text::print as show;"#;
    let library = Library::new(grader, rust, "lengths.show = { c = '3', d = '3' }");
    library.build();
    assert_eq!(library.run("").stdout, b"ab [97, 98] abc x");
}

#[test]
fn init_drops_the_old_state_before_it_makes_the_new() {
    let rust = r#"
        pub struct S(i32);
        impl S { pub fn init(n: i32) -> Self { print!("+{n}"); S(n) } }
        impl Drop for S { fn drop(&mut self) { print!("-{}", self.0) } }"#;
    let library = Library::new("void init(int); int main() { init(1); init(2); }", rust, "");
    library.build();
    assert_eq!(library.run("").stdout, b"+1-1+2");
}

#[test]
fn json_input_is_read_as_people_save_it_or_its_fault_is_named() {
    let rust =
        "pub fn solution(n: i32, words: Vec<String>) -> String { words[n as usize].clone() }";
    let library = Library::new("", rust, "");
    library.build();
    assert_eq!(library.run("\u{feff}1\r\n\r\n[\"a\",\u{a0}\"b\"] \r\n").stdout, b"\"b\"\n");
    for (input, message) in [
        ("1.5\n[]", "line 1, at `n`: expected an integer that fits `int`, and found `1.5`"),
        ("2147483648\n[]", "expected an integer that fits `int`"),
        ("1\n['a']", "line 2, at `words`: expected a string in double quotes"),
        ("1\n[\"a", "expected the end of the string, and found nothing"),
        ("1\n", "expected an array, and found nothing"),
        ("1\n[]\n3", "line 3, after the last parameter"),
    ] {
        let output = library.run(input);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(message), "{input}: {said}");
    }
}
