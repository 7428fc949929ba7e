use judge_core::{Choices, Error, Input, Print, Result, decimals, run_on};
use rstest::rstest;

fn printed(value: impl Print) -> String {
    let outcome = run_on("", |_, output| {
        output.put(value);
        Ok(())
    });
    outcome.stdout
}

fn read<T>(text: &str, read: impl FnOnce(&mut Input) -> Result<T>) -> Option<T> {
    let mut value = None;
    run_on(text, |input, _| read(input).map(|read| value = Some(read)));
    value
}

macro_rules! extremes_survive {
    ($($integer:ty)*) => {$(
        for extreme in [<$integer>::MIN, <$integer>::MAX] {
            assert_eq!(printed(extreme), extreme.to_string());
            assert_eq!(read(&format!("{extreme}\n"), |input| input.int("N")), Some(extreme));
            assert_eq!(read(&format!("{extreme}1\n"), |input| input.int::<$integer>("N")).is_some(), extreme == 0);
        }
    )*};
}

#[test]
fn every_integer_type_reads_and_prints_its_extremes() {
    extremes_survive!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
}

#[test]
fn integers_print_as_std_formats_them() {
    let near_powers = (0..19).flat_map(|power| [-1, 0, 1].map(|off| 10_i64.pow(power) + off));
    let numbers: Vec<_> =
        (-20_000..20_000).chain(near_powers).chain((0..9999).map(|n| n * 10_001)).collect();
    let expected: Vec<_> = numbers.iter().map(i64::to_string).collect();
    assert_eq!(printed(numbers), expected.join(" "));
}

#[test]
fn text_and_tuples_print_whole() {
    assert_eq!(printed(('톱', "니", String::from("바퀴"))), "톱 니 바퀴");
    assert_eq!(printed("ab".repeat(100_000)), "ab".repeat(100_000));
    assert_eq!(printed(Vec::<u8>::new()), "");
}

#[rstest]
#[case::packed("123", Some(vec![1, 2, 3]))]
#[case::spaced("1 2\n3", Some(vec![1, 2, 3]))]
#[case::short("12 3", None)]
#[case::mixed("1 23", None)]
#[case::long("1234", None)]
#[case::not_allowed("124", None)]
#[case::letter("1x3", None)]
#[case::cut_off("1 2", None)]
fn a_row_is_one_token_or_one_per_digit(#[case] text: &str, #[case] row: Option<Vec<u8>>) {
    assert_eq!(read(text, |input| input.digits(3, 1..=3, "a row")), row);
}

#[rstest]
#[case::one("1", Some(0))]
#[case::plus_one("+1", Some(0))]
#[case::minus_one("-1", Some(1))]
#[case::two_signs("+-1", None)]
#[case::leading_zero("01", None)]
#[case::fraction("1.0", None)]
fn a_numeric_choice_may_have_a_plus(#[case] text: &str, #[case] index: Option<usize>) {
    const SIGN: Choices = Choices::new("a sign", &["1", "-1"]);
    assert_eq!(read(text, |input| input.choice(&SIGN)), index);
}

#[test]
fn a_number_is_at_most_64_bytes() {
    assert_eq!(read(&format!("{:064}", 7), |input| input.count("N")), Some(7));
    assert_eq!(read(&format!("{:065}", 7), |input| input.count("N")), None);
}

#[test]
fn floats_and_open_ended_input_are_read() {
    let sum = read("0.5 1e2\r\n\r\n", |input| {
        let mut sum = 0.0;
        while input.has_more() {
            sum += input.parse::<f64>("a length")?;
        }
        Ok(sum)
    });
    assert_eq!(sum, Some(100.5));
}

#[test]
fn a_claimed_size_allocates_nothing() {
    assert_eq!(read("1 2", |input| input.digit_grid(usize::MAX, usize::MAX, 0..=9, "a row")), None);
    assert_eq!(read("1 2", |input| input.char_grid(usize::MAX, usize::MAX, "a row")), None);
    assert_eq!(read("1 2", |input| input.ints::<u8>(usize::MAX, "A")), None);
}

#[rstest]
#[case::control(b"1\x00\x1b", r#""1\x00\x1b""#)]
#[case::unicode_minus("\u{2212}1".as_bytes(), "\"\u{2212}1\" (not ASCII)")]
#[case::utf16(b"\xff\xfe1\x00", r#""\xff\xfe1\x00" (not UTF-8 text)"#)]
#[case::overlong(&[b'9'; 99], &format!("\"{}\"... (over 64 bytes)", "9".repeat(65)))]
fn the_bad_token_is_shown_safely(#[case] token: &[u8], #[case] shown: &str) {
    let outcome = run_on(token, |input, _| input.count("N").map(drop));
    assert_eq!(outcome.stderr, format!("error: line 1: expected N, found {shown}\n"));
}

#[rstest]
#[case::rest_of_the_line("1  to be \nor", Some("to be "))]
#[case::next_line("1\n or", Some(" or"))]
#[case::after_a_blank_rest("1 \u{a0}\r\n\r\nor", Some(""))]
#[case::none_left("1 ", None)]
fn a_line_after_a_token(#[case] text: &str, #[case] line: Option<&str>) {
    let read = read(text, |input| input.count("N").and_then(|_| input.line("a line")));
    assert_eq!(read.as_deref(), line);
}

#[rstest]
#[case::wrapped("1 2\n3 4 5 6", 0, "")]
#[case::one_per_line_and_a_leftover("1\n2\n3\n4\n5\n6\n7", 0, "warning: line 7")]
#[case::short_row("1 2\n3 4 5\n6 7", 1, "; line 1 seems")]
#[case::long_row("1 2 3 4\n5 6 7", 1, "; line 1 seems")]
fn a_row_across_lines_is_blamed_if_the_tokens_do_not_add_up(
    #[case] text: &str,
    #[case] status: i32,
    #[case] complaint: &str,
) {
    let outcome = run_on(text, |input, _| input.digit_grid(2, 3, 0..=9, "a row").map(drop));
    assert!(outcome.status == status && outcome.stderr.contains(complaint), "{outcome:?}");
}

#[rstest]
fn parse_takes_a_token_of_any_length(#[values(1, 64, 65, 66, 200_000)] len: usize) {
    let token: String = "1234é6789".chars().cycle().take(len).collect();
    let both = |input: &mut Input| Ok([input.parse::<String>("A")?, input.parse("B")?]);
    assert_eq!(read(&format!("{token} 7"), both), Some([token, "7".into()]));
}

#[rstest]
#[case::packed("#가.\r\nabc", true)]
#[case::spaced("# 가 .\na b c", true)]
#[case::short_row("#가\n.abc", false)]
#[case::long_row("#가.a\nbc", false)]
#[case::short_spaced_row("# 가\n. a b c", false)]
#[case::long_spaced_row("# 가 . a\nb c", false)]
#[case::mixed("# 가.\nabc", false)]
fn a_row_of_characters_has_its_width(#[case] text: &str, #[case] is_read: bool) {
    let grid = vec![vec!['#', '가', '.'], vec!['a', 'b', 'c']];
    assert_eq!(read(text, |input| input.char_grid(2, 3, "a row")), is_read.then_some(grid));
}

#[test]
fn floats_print_without_an_exponent() {
    assert_eq!(printed((0.1_f32, 1e21, [-1e-7])), "0.1 1000000000000000000000 -0.0000001");
}

#[rstest]
#[case::padded(10.0, 2, "10.00")]
#[case::negative(-100.004, 2, "-100.00")]
#[case::negative_zero(-0.4, 0, "0")]
#[case::infinite(f64::NEG_INFINITY, 1, "-inf")]
fn decimals_are_fixed(#[case] value: f64, #[case] places: usize, #[case] text: &str) {
    assert_eq!(decimals(value, places), text);
}

#[rstest]
#[case::before_more("1\n2\n3\n")]
#[case::at_the_end("1\n2")]
#[case::crlf("1\r\n2\r\n")]
fn an_own_check_names_the_last_line_read(#[case] text: &str) {
    let outcome =
        run_on(text, |input, _| input.ints::<u8>(2, "A").and(Err(Error::expected("a tree"))));
    assert_eq!((outcome.status, &*outcome.stderr), (1, "error: line 2: expected a tree\n"));
}

#[test]
fn an_error_is_a_standard_one() {
    let error: Box<dyn std::error::Error + Send + Sync> = Error::expected("a tree").into();
    assert_eq!(error.to_string(), "expected a tree");
}
