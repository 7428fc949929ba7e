//! Each is refused before anything is built.

use crate::library::Library;
use rstest::rstest;

/// The grader declares `declarations`, and uses `f`.
fn refusal(declarations: &str, rust: &str, lengths: &str) -> String {
    let grader = format!("{declarations};\nint main() {{ auto used = &f; return !used; }}");
    format!("{:#}", Library::new(&grader, rust, lengths).interface().err().expect("it is refused"))
}

#[rstest]
#[case::missing(
    "long long f(int mId, char mName[])",
    "",
    "add this to the library:\n  pub fn f(id: i32, name: &str) -> i64"
)]
#[case::missing_method(
    "void f(int N)",
    "pub struct S; impl S { pub fn init() -> Self { S } }",
    "add this to `impl S`:\n  pub fn f(&mut self, n: i32)"
)]
#[case::private("void f()", "fn f() {}", "add `pub` to `fn f()`")]
#[case::two_namesakes(
    "void f()",
    "pub fn f() {} pub fn _f() {}",
    "both `fn f()` and `fn _f()` match"
)]
#[case::count("void f(int a, int b)", "pub fn f(a: i32) {}", "write `(a: i32, b: i32)`")]
#[case::kind(
    "int f(double x)",
    "pub fn f(x: i64) -> i32 { 0 }",
    "C++:  int f(double x)\n  Rust: fn f(x: i64) -> i32\n  write `f64`"
)]
#[case::result("int f()", "pub fn f() -> bool { true }", "write `-> i32`")]
#[case::no_result("void f()", "pub fn f() -> i32 { 0 }", "write no result")]
#[case::width(
    "void f(int a[2])",
    "pub fn f(a: &[usize; 2]) {}",
    "`int` has 32 bits where `usize` has 64"
)]
#[case::float_in_place("void f(int a[2])", "pub fn f(a: &[f32; 2]) {}", "write `&[i32; 2]`")]
#[case::bool_in_place("void f(char a[2])", "pub fn f(a: &[bool; 2]) {}", "does not match")]
#[case::outer_bound(
    "#define N 3\nvoid f(int a[N][2])",
    "pub fn f(a: &[[i32; 2]; 4]) {}",
    "it has 3 items in C++ and 4 in Rust"
)]
#[case::inner_bound(
    "void f(int a[3][2])",
    "const M: usize = 1 + 2; pub fn f(a: &[[i32; M]; 3]) {}",
    "2 items in C++ and 3 in Rust"
)]
#[case::no_bound("void f(int a[])", "pub fn f(a: &[i32; 4]) {}", "4 cannot be checked")]
#[case::no_length(
    "void f(int n, int k, int ids[])",
    "pub fn f(n: i32, _k: i32, ids: &[i32]) {}",
    "\n  lengths.f.ids = \"?\"    # a number, or arithmetic on n, k"
)]
#[case::writes_to_const("void f(const char *s)", "pub fn f(s: &mut String) {}", "as `const`")]
#[case::kept_text("void f(char s[])", "pub fn f(s: &'static str) {}", "would outlive")]
#[case::foreign_type(
    "void f(int a)",
    "pub fn f(a: Option<i32>) {}",
    "`Option<i32>` cannot be used"
)]
#[case::struct_size(
    "struct R { int a, b; }; R f()",
    "#[repr(C)] pub struct R { a: i32 } pub fn f() -> R { todo!() }",
    "struct R { int a; int b; }, of 8 bytes\n  Rust: struct R { a: i32 }, of 4 bytes"
)]
#[case::field_order(
    "struct R { int a; float b; }; R f()",
    "#[repr(C)] pub struct R { b: f32, a: i32 } pub fn f() -> R { todo!() }",
    "the field `b` does not match `a`"
)]
#[case::swapped_fields(
    "struct R { int mRow, mCol; }; R f()",
    "#[repr(C)] pub struct R { col: i32, y: i32 } pub fn f() -> R { todo!() }",
    "the field `col` is where C++ has `mRow`"
)]
#[case::swapped_parameters(
    "int f(int mRow, int mCol)",
    "pub fn f(col: i32, row: usize) -> i32 { 0 }",
    "`col` is parameter 1, and `mCol` is parameter 2"
)]
#[case::swapped_in_a_callback(
    "void g(int x, int y) {} void f()",
    "pub trait G { fn g(&mut self, y: i32, x: i32); } pub fn f(g: &mut impl G) {}",
    "the order of the parameters of `g` does not match"
)]
#[case::one_name_in_rust(
    "void f(); void F(int); auto also = &F",
    "pub fn f() {}",
    "calls both `void f()` and `void F(int)`"
)]
#[case::sign_in_place("void f(int a[3])", "pub fn f(a: &[u32; 3]) {}", "has a sign; use `i32`")]
#[case::sign_of_field(
    "struct R { unsigned a; }; R f()",
    "#[repr(C)] pub struct R { a: i32 } pub fn f() -> R { todo!() }",
    "has a sign; use `u32`"
)]
#[case::writes_to_value("void f(int x)", "pub fn f(x: &mut i32) {}", "the caller; write `i32`")]
#[case::no_repr(
    "struct R { int a; }; R f()",
    "pub struct R { a: i32 } pub fn f() -> R { todo!() }",
    "needs `#[repr(C)]`"
)]
#[case::packed(
    "#pragma pack(1)\nstruct R { char a; int b; }; R f()",
    "#[repr(C)] pub struct R { a: u8, b: i32 } pub fn f() -> R { todo!() }",
    "is packed"
)]
#[case::bit_field(
    "struct R { int a : 3; }; R f()",
    "#[repr(C)] pub struct R { a: i32 } pub fn f() -> R { todo!() }",
    "`R` cannot be checked"
)]
#[case::destructor(
    "struct R { int a; ~R() {} }; R f()",
    "#[repr(C)] pub struct R { a: i32 } pub fn f() -> R { todo!() }",
    "`R` cannot be checked"
)]
#[case::two_states(
    "void f()",
    "pub struct A; impl A { pub fn init() -> Self { A } } pub struct B; impl B { pub fn init() -> Self { B } }",
    "`A` and `B` each have an `init`"
)]
#[case::never_started(
    "void f()",
    "pub struct A; impl A { pub fn init() -> Self { A } pub fn f(&self) {} }",
    "never calls `init`"
)]
#[case::static_callback(
    "static int g() { return 0; } void f()",
    "pub trait G { fn g(&mut self) -> i32; } pub fn f(g: &mut impl G) {}",
    "defines no such function"
)]
#[case::callback_type(
    "int g(int x) { return x; } void f()",
    "pub trait G { fn g(&mut self, x: f64) -> i32; } pub fn f(g: &mut impl G) {}",
    "the parameter `x` of `g` does not match"
)]
#[case::callback_room(
    "void g(char out[]) {} void f()",
    "pub trait G { fn g(&mut self, out: &mut String); } pub fn f(g: &mut impl G) {}",
    "lengths.g.out = "
)]
#[case::callback_slice(
    "void g(int items[]) {} void f()",
    "pub trait G { fn g(&mut self, items: &[i32]); } pub fn f(g: &mut impl G) {}",
    "give the least that it can be"
)]
#[case::broken_grader("void f(itn a)", "", "main.cpp:1:")]
#[case::only_a_global("extern int f", "", "no shared globals")]
fn a_mistake_is_named(#[case] declarations: &str, #[case] rust: &str, #[case] message: &str) {
    let said = refusal(declarations, rust, "");
    assert!(said.contains(message), "{said}");
}

#[rstest]
#[case("lengths.f.ids = 'm + 1'", "fix `lengths.f.ids` in Cargo.toml: `m` is not")]
#[case("lengths.f.ids = 'std::process::exit(0)'", "is not a number")]
#[case("lengths.f.ids = '?'", "is not a number")]
#[case("lengths.f.mIds = 'n'", "has no `mIds`")]
#[case("lengths.f = { ids = 'n', n = '1' }", "needs no length")]
#[case("lengths.f.ids = 'n'\nlengths.g.ids = 'n'", "no function is named `g`")]
fn a_wrong_length_is_named(#[case] lengths: &str, #[case] message: &str) {
    let said = refusal("void f(int n, int mIds[])", "pub fn f(n: i32, ids: &[i32]) {}", lengths);
    assert!(said.contains(message), "{said}");
}

#[rstest]
#[case("pub fn solve() -> i32 { 0 }", "no `pub fn solution`")]
#[case(
    "pub fn solution(c: Vec<char>) -> i32 { 0 }",
    "the parameter `c` of `fn solution(c: Vec<char>) -> i32` has no C++ type"
)]
#[case("pub fn solution(n: i32) {}", "the result of")]
fn a_solution_with_no_grader_needs_types_that_json_has(#[case] rust: &str, #[case] message: &str) {
    let said = Library::new("", rust, "").interface().err().unwrap().to_string();
    assert!(said.contains(message), "{said}");
}
