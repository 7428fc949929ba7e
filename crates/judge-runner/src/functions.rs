//! Judges the output of a function-style problem: a JSON value, or a grader's marks.

use judge_problem::{BrokenCase, Comparison, Excerpt, Mismatch, NearMiss};
use serde_json::Value;

/// What a grader gives for a test that passes, where the input names no mark.
const USUAL_MARK: usize = 100;

/// Compares two JSON texts as values. A tolerance is only for results that are not integers.
pub(crate) fn json_mismatch(
    comparison: Comparison,
    answer: &[u8],
    output: &[u8],
) -> Result<Option<Mismatch>, BrokenCase> {
    let expected: Value = serde_json::from_slice(answer).map_err(|error| {
        BrokenCase(format!(
            "the answer must be one JSON value, such as 12, \"text\" or [1, 2]: {error}"
        ))
    })?;
    let found = serde_json::from_slice::<Value>(output).ok();
    let adjusted = |comparison| found.clone().map(|found| adjust(found, &expected, comparison));
    let passes = |comparison| adjusted(comparison).as_ref() == Some(&expected);
    if passes(comparison) {
        return Ok(None);
    }
    let near_miss = NearMiss::rounding(comparison, passes)
        .or_else(|| passes(Comparison::AnyCase).then_some(NearMiss::LetterCase));
    let found =
        adjusted(comparison).map_or(output.trim_ascii().into(), |it| it.to_string().into_bytes());
    let expected = expected.to_string().into_bytes();
    let common = expected.iter().zip(&found).take_while(|(a, b)| a == b).count();
    let [expected, found] = [expected, found].map(|text| Some(Excerpt::around(&text, common)));
    Ok(Some(Mismatch { line: 1, expected, found, near_miss }))
}

/// Replaces each part of `found` that is right by the answer's own spelling of it.
fn adjust(found: Value, expected: &Value, comparison: Comparison) -> Value {
    let is_close = || {
        comparison.mismatch(expected.to_string().as_bytes(), found.to_string().as_bytes()).is_none()
    };
    let is_right = match (&found, expected, comparison) {
        (Value::Number(a), Value::Number(b), _) if a.is_f64() => {
            a.as_f64() == b.as_f64() || is_close()
        }
        (Value::Number(a), Value::Number(b), _) => b.is_f64() && format!("{a}.0") == b.to_string(),
        (Value::String(_), Value::String(_), Comparison::AnyCase) => is_close(),
        _ => false,
    };
    match found {
        _ if is_right => expected.clone(),
        Value::Array(items) => items
            .into_iter()
            .enumerate()
            .map(|(at, item)| adjust(item, &expected[at], comparison))
            .collect(),
        found => found,
    }
}

/// Finds the first test that lacks its mark. For an input that starts with `T MARK` or `T`, the
/// grader must print `#t MARK` for each `t` up to `T`.
pub(crate) fn marks_mismatch(input: &[u8], output: &[u8]) -> Result<Option<Mismatch>, BrokenCase> {
    let first_line =
        input.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
    let first_line = String::from_utf8_lossy(first_line);
    let numbers: Result<Vec<usize>, _> =
        first_line.split_whitespace().take(2).map(str::parse).collect();
    let (count, mark) = match numbers.as_deref() {
        Ok(&[count @ (1..), mark @ (1..)]) => (count, mark),
        Ok(&[count @ (1..)]) => (count, USUAL_MARK),
        _ => return Err(BrokenCase(
            "the case has no answer file, and its first line is neither `T` nor `T MARK`, such as \
             `25 100`; add the answer"
                .into(),
        )),
    };
    let lines = (1..).zip(output.split(|&byte| byte == b'\n'));
    let mut marks = lines.filter(|(_, line)| line.starts_with(b"#"));
    let mut expected = (1..=count).map(|case| format!("#{case} {mark}").into_bytes());
    let mut last_line = 0;
    loop {
        match (expected.next(), marks.next()) {
            (None, None) => return Ok(None),
            (Some(expected), Some((line, found))) if expected == found.trim_ascii() => {
                last_line = line
            }
            (expected, found) => {
                let line = found.map_or(last_line + 1, |(line, _)| line);
                let [expected, found] = [expected.as_deref(), found.map(|(_, text)| text)]
                    .map(|text| text.map(|text| Excerpt::around(text, 0)));
                return Ok(Some(Mismatch { line, expected, found, near_miss: None }));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    const CLOSE: Comparison = Comparison::Tolerance(1e-6);

    #[rstest]
    #[case(Comparison::Lines, "[1, \"\\uac00\",\n [true]]", "[1,\"가\",[true]]\n", true)]
    #[case(Comparison::Lines, "[2, 0.50]", "[2.0,0.5]", true)]
    #[case(Comparison::Lines, "2.0", "2", true)]
    #[case(Comparison::Lines, "0.3", "0.30000000000000004", false)]
    #[case(Comparison::Lines, "9007199254740993", "9007199254740992", false)]
    #[case(Comparison::Tokens, "\"a b\"", "\"a  b\"", false)]
    #[case(Comparison::Lines, "[1]", "[1,null]", false)]
    #[case(Comparison::Lines, "1", "nan", false)]
    #[case(CLOSE, "[0.3]", "[0.30000000000000004]", true)]
    #[case(CLOSE, "1000000007", "1000000008", false)]
    #[case(CLOSE, "\"0.3 \"", "\"0.30 \"", false)]
    fn compares_values(
        #[case] comparison: Comparison,
        #[case] answer: &str,
        #[case] output: &str,
        #[case] passes: bool,
    ) {
        let mismatch = json_mismatch(comparison, answer.as_bytes(), output.as_bytes()).unwrap();
        assert_eq!(mismatch.is_none(), passes);
    }

    #[rstest]
    #[case("#1 100\r\nlooking\n#2 100\n", None)]
    #[case("#1 100\nlooking\n#2 0\n", Some(3))]
    #[case("#1 100\n", Some(2))]
    #[case("", Some(1))]
    fn every_test_must_score_the_mark(#[case] output: &str, #[case] line: Option<usize>) {
        let mismatch = marks_mismatch(b"2 100\r\n5\n", output.as_bytes()).unwrap();
        assert_eq!(mismatch.map(|mismatch| mismatch.line), line);
    }

    #[test]
    fn without_a_mark_100_passes() {
        let passes = |output: &[u8]| marks_mismatch(b"1\n50 3\n", output).unwrap().is_none();
        assert_eq!([b"#1 100", b"#1 50 ", b"#1 0  "].map(|it| passes(it)), [true, false, false]);
    }

    #[test]
    fn what_cannot_be_judged_is_an_error() {
        assert!(marks_mismatch(b"two\n", b"").is_err() && marks_mismatch(b"1 0", b"#1 0").is_err());
        assert!(json_mismatch(CLOSE, b"'a'", b"1").is_err());
    }
}
