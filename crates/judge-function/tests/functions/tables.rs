use crate::library::Library;
use judge_function::{Columns, Sample};
use rstest::rstest;

const SOLUTION: &str = "pub fn solution(n: usize, words: Vec<String>) -> i64 { 0 }";

fn columns(rust: &str) -> Columns {
    Columns::read(&Library::new("", rust, "").folder.path().join("lib.rs")).unwrap()
}

#[rstest]
#[case::tabs("n\twords\tresult\n1\t[\"a|b\", \"가\"]\t-5\n2\t[]\t0\n")]
#[case::no_heading("1\t[\"a|b\", \"가\"]\t-5\n2\t[]\t0")]
#[case::markdown(
    "| N | w | return |\n|---|:-:|--:|\n| 1 | `[\"a\\|b\", \"가\"]` | -5 |\n| 2 | [] | 0 |\n"
)]
#[case::bare_markdown(
    "n | words | result\n--- | --- | ---\n1 | \\[\"a|b\", \"가\"\\] | -5\n2 | [] | 0\n"
)]
#[case::web_page(
    "\u{feff}입출력 예\r\n\r\nn\twords\t결과\r\n1\t[\"a|b\",\u{a0}\"가\"]\t-5\t\r\n\r\n2\t[]\t0\r\n"
)]
#[case::spreadsheet("1\t\"[\"\"a|b\"\", \"\"가\"\"]\"\t-5\n2\t[]\t0\n")]
fn a_table_gives_a_case_per_row(#[case] table: &str) {
    let sample = |input: &str, answer: &str| Sample { input: input.into(), answer: answer.into() };
    let expected = [sample("1\n[\"a|b\", \"가\"]\n", "-5\n"), sample("2\n[]\n", "0\n")];
    assert_eq!(columns(SOLUTION).samples(table).unwrap(), expected);
}

#[rstest]
#[case("n\twords\tresult\n1\t[]\t0\n2\t['a']\t0", "row 2, column 2 (`words`): `['a']` is not JSON")]
#[case("-1\t[]\t0", "row 1, column 1 (`n`): -1 does not fit `usize`")]
#[case("3000000000\t[]\t0", "which is `int` on the judge")]
#[case("1\t[\"a\", 2]\t0", "column 2 (`words`): 2 does not fit `Vec<String>`")]
#[case("1\t[]\t0.5", "column 3 (`result`): 0.5 does not fit `i64`")]
#[case("1\t\t0", "column 2 (`words`): `` is not JSON")]
#[case("1 [] 0", "row 1 has 1 cell; `solution` needs 3 cells (n, words, result)")]
#[case("words\tn\tresult\n[]\t1\t0", "in another order")]
#[case("n\twords\tresult\n", "the table has no rows")]
fn a_fault_is_named_by_row_and_column(#[case] table: &str, #[case] message: &str) {
    let said = columns(SOLUTION).samples(table).unwrap_err().to_string();
    assert!(said.contains(message), "{said}");
}

#[test]
fn strings_without_quotes_are_not_taken_for_a_heading() {
    let columns = columns("pub fn solution(s: String) -> String { s }");
    let said = columns.samples("abc\tcba\n\"a\"\t\"a\"").unwrap_err().to_string();
    assert!(said.contains("row 1, column 1") && said.contains("heading, leave it out"), "{said}");
}
