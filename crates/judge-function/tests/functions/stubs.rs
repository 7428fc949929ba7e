use crate::library::{Library, fixture};
use judge_function::Stubs;
use rstest::rstest;
use std::fs;

fn stubs(grader: &str) -> Stubs {
    let empty = Library::new(grader, "", "");
    Stubs::of(&empty.folder.path().join("main.cpp"), &empty.compiler()).unwrap()
}

#[rstest]
fn stubs_match_their_grader(#[values("every-call", "every-callback")] name: &str) {
    let grader = fs::read_to_string(fixture(name).join("main.cpp")).unwrap();
    let Stubs { library, open_lengths, .. } = stubs(&grader);
    let lengths: String = open_lengths.iter().flat_map(|key| [key, " = '1'\n"]).collect();
    Library::new(&grader, &library, &lengths).build();
}

#[test]
fn a_trait_is_told_about_the_arrays_that_the_grader_writes() {
    let library = stubs("void name(char out[]) {} void f(); int main() { f(); }").library;
    assert!(library.contains("which arrays the grader writes"), "{library}");
    assert!(!library.contains("which arrays the solution writes"), "{library}");
}

#[test]
fn stubs_have_the_graders_names_and_bounds() {
    let grader = "struct RESULT { int mCount; char mName[3]; };\n\
                  void init(int N, int mIDs[], int mGrid[2][3]); RESULT move(int type, int);\n\
                  int ask(int x) { return x; } int helper() { return 0; }\n\
                  int main() { init(helper(), 0, 0); move(0, 0); }";
    let Stubs { library, open_lengths, .. } = stubs(grader);
    for line in [
        "pub struct ResultData {\n    pub count: i32,\n    pub name: [u8; 3],\n}",
        "pub trait Grader {\n    fn ask(&mut self, x: i32) -> i32;\n}",
        "pub fn init(n: i32, ids: &[i32], grid: &[[i32; 3]; 2], grader: &mut impl Grader) -> Self {",
        "pub fn r#move(&mut self, r#type: i32, arg2: i32, grader: &mut impl Grader) -> ResultData {",
    ] {
        assert!(library.contains(line), "{library}");
    }
    assert_eq!(open_lengths, ["lengths.init.ids"]);
}

#[rstest]
#[case("enum Dir { UP }; void f(Dir); int main() { f(UP); }", "`f` uses `Dir`")]
#[case("void get_id(); void getId(); int main() { get_id(); getId(); }", "one function in Rust")]
fn a_grader_that_rust_cannot_match_gets_no_stubs(#[case] grader: &str, #[case] message: &str) {
    let empty = Library::new(grader, "", "");
    let stubs = Stubs::of(&empty.folder.path().join("main.cpp"), &empty.compiler());
    let said = stubs.err().expect("it is refused").to_string();
    assert!(said.contains(message), "{said}");
}
