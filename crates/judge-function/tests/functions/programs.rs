use crate::library::{Library, fixture};
use rstest::rstest;
use std::fs;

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
    for (choice, message) in messages.iter().enumerate() {
        let output = library.run(&choice.to_string());
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(101) && said.contains(message), "{choice}: {said}");
    }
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
