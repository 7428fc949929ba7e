//! Compares a program's output with the answer.

use crate::case::BrokenCase;
use serde::de::{self, Deserialize, Deserializer};
use serde_json::Value;

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(remote = "Self", rename_all = "lowercase")]
pub enum Comparison {
    /// Every byte counts.
    Exact,
    /// Blanks at the end of a line, and empty lines at the end, do not count.
    Lines,
    /// No blanks count.
    Tokens,
    /// As `Tokens`, and numbers may be off by this much, absolutely or relatively.
    Tolerance(f64),
    /// Any output will do.
    None,
}

/// A bare number is a tolerance. Any other form is read as derived.
impl<'de> Deserialize<'de> for Comparison {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let setting = Value::deserialize(deserializer)?;
        match setting.as_f64() {
            Some(tolerance) => Ok(Self::Tolerance(tolerance)),
            None => Self::deserialize(setting).map_err(de::Error::custom),
        }
    }
}

/// Where the output first goes wrong. A side that has already ended has no line.
#[derive(Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The line of the output, from 1.
    pub line: usize,
    pub expected: Option<Vec<u8>>,
    pub found: Option<Vec<u8>>,
    /// Where the difference starts in each of the two lines.
    pub offsets: [usize; 2],
}

impl Mismatch {
    /// Whether the two lines differ only in the late decimals of their numbers.
    pub(crate) fn looks_like_rounding(&self) -> bool {
        let (Some(expected), Some(found)) = (&self.expected, &self.found) else { return false };
        let loose = Comparison::Tolerance(1e-4);
        let [expected, found] = [expected, found]
            .map(|line| Vec::from_iter(loose.pieces(line).map(|token| token.text)));
        let is_rounded =
            |a: &[u8], b: &[u8]| (a.contains(&b'.') || b.contains(&b'.')) && loose.accepts(a, b);
        expected != found
            && expected.len() == found.len()
            && expected.iter().zip(&found).all(|(a, b)| a == b || is_rounded(a, b))
    }
}

/// A line or a token, and the line that holds it.
#[derive(Clone, Copy)]
struct Piece<'a> {
    text: &'a [u8],
    line: &'a [u8],
    line_number: usize,
    offset: usize,
}

impl Comparison {
    /// Fails if the answer is not text.
    pub fn mismatch(self, answer: &[u8], output: &[u8]) -> Result<Option<Mismatch>, BrokenCase> {
        if answer == output || matches!(self, Self::None) {
            return Ok(None);
        }
        let answer = self.clean(answer)?;
        let (mut expected, mut found) = (self.pieces(&answer), self.pieces(output));
        let mut last_line = 0;
        loop {
            let (expected, found) = (expected.next(), found.next());
            let mut common = 0;
            match (expected, found) {
                (None, None) => return Ok(None),
                (Some(expected), Some(found)) if self.accepts(expected.text, found.text) => {
                    last_line = found.line_number;
                    continue;
                }
                (Some(expected), Some(found)) => {
                    common =
                        expected.text.iter().zip(found.text).take_while(|(a, b)| a == b).count();
                }
                _ => {}
            }
            return Ok(Some(Mismatch {
                line: found.map_or(last_line + 1, |piece| piece.line_number),
                expected: expected.map(|piece| piece.line.to_vec()),
                found: found.map(|piece| piece.line.to_vec()),
                offsets: [expected, found]
                    .map(|piece| piece.map_or(0, |piece| piece.offset + common)),
            }));
        }
    }

    /// Without what an editor or a web page adds to an answer file, which a judge's own never has.
    pub(crate) fn clean(self, answer: &[u8]) -> Result<Vec<u8>, BrokenCase> {
        if let Self::Exact = self {
            return Ok(answer.into());
        }
        let text = str::from_utf8(answer)
            .map_err(|_| BrokenCase("the answer is not UTF-8; save it as UTF-8".into()))?;
        let text = text.trim_start_matches('\u{feff}').replace('\u{a0}', " ");
        Ok(text.replace("\r\n", "\n").replace('\r', "\n").into())
    }

    fn pieces(self, text: &[u8]) -> Box<dyn Iterator<Item = Piece<'_>> + '_> {
        let text = if let Self::Exact = self { text } else { text.trim_ascii_end() };
        let lines = (1..).zip(text.split_inclusive(|&byte| byte == b'\n'));
        let lines =
            lines.map(|(line_number, line)| Piece { text: line, line, line_number, offset: 0 });
        let trimmed = |piece: Piece<'_>| piece.line.trim_ascii_end().len();
        match self {
            Self::Exact | Self::None => Box::new(lines),
            Self::Lines => Box::new(lines.map(move |piece| {
                let line = &piece.line[..trimmed(piece)];
                Piece { text: line, line, ..piece }
            })),
            Self::Tokens | Self::Tolerance(_) => Box::new(lines.flat_map(move |piece| {
                let line = &piece.line[..trimmed(piece)];
                let tokens = line.split(u8::is_ascii_whitespace).scan(0, move |next, text| {
                    let offset = std::mem::replace(next, *next + text.len() + 1);
                    Some(Piece { text, line, offset, ..piece })
                });
                tokens.filter(|token| !token.text.is_empty())
            })),
        }
    }

    fn accepts(self, expected: &[u8], found: &[u8]) -> bool {
        let number = |text| str::from_utf8(text).ok()?.parse().ok().filter(|n: &f64| n.is_finite());
        let is_close = |tolerance: f64| {
            let (expected, found) = (number(expected)?, number(found)?);
            // The slack keeps a difference of just the tolerance from failing by its rounding.
            Some(
                (expected - found).abs()
                    <= (tolerance + 4.0 * f64::EPSILON) * expected.abs().max(1.0),
            )
        };
        expected == found
            || matches!(self, Self::Tolerance(tolerance) if is_close(tolerance) == Some(true))
    }
}

#[cfg(test)]
mod tests {
    use super::Comparison::{self, Exact, Lines, Tokens, Tolerance};
    use rstest::rstest;

    #[rstest]
    #[case(Lines, "1\n2\n", "1 \n2", None)]
    #[case(Lines, "\u{feff}#1\u{a0}2\r\n\r\n", "#1 2\n", None)]
    #[case(Lines, "1\n", "\u{feff}1\n", Some(1))]
    #[case(Lines, "1\n2\n", "1\n 2\n", Some(2))]
    #[case(Lines, "1\n2\n", "1\n\n2\n", Some(2))]
    #[case(Lines, "1\n2\n", "1\n", Some(2))]
    #[case(Lines, "1\n", "1\n2\n", Some(2))]
    #[case(Lines, "1\r2\r", "1\n2\n", None)]
    #[case(Lines, "", "\n", None)]
    #[case(Exact, "1\n", "1", Some(1))]
    #[case(Exact, "1\n", "1\n\n", Some(2))]
    #[case(Tokens, "1 2\n3\n", " 1\n\n2  3", None)]
    #[case(Tokens, "1 2\n", "1\n\n2.0", Some(3))]
    #[case(Tolerance(1e-6), "#1 0.5 2e9", "#1 0.5000009 2000001000", None)]
    #[case(Tolerance(1e-6), "0.500000 0.123456", "0.500001 0.123457", None)]
    #[case(Tolerance(1e-6), "0.5", "0.500002", Some(1))]
    #[case(Tolerance(1e-6), "0.5", "NaN", Some(1))]
    #[case(Tolerance(1e-6), "inf", "1", Some(1))]
    fn finds_the_first_wrong_line(
        #[case] comparison: Comparison,
        #[case] answer: &str,
        #[case] output: &str,
        #[case] line: Option<usize>,
    ) {
        let mismatch = comparison.mismatch(answer.as_bytes(), output.as_bytes()).unwrap();
        assert_eq!(mismatch.map(|mismatch| mismatch.line), line);
    }

    #[rstest]
    #[case("1e-6", "Ok(Tolerance(1e-6))")]
    #[case(r#"{"tolerance": 1e-6}"#, "Ok(Tolerance(1e-6))")]
    #[case(r#""tokens""#, "Ok(Tokens)")]
    #[case(r#""token""#, "expected one of `exact`")]
    fn a_setting_is_a_name_or_a_tolerance(#[case] setting: &str, #[case] outcome: &str) {
        let read = format!("{:?}", serde_json::from_str::<Comparison>(setting));
        assert!(read.contains(outcome), "{read}");
    }

    #[rstest]
    #[case::trailing_zero("#1 1260.3657842490", "#1 1260.365784249", true)]
    #[case::whole_float("2.000", "2", true)]
    #[case::far_apart("0.5", "0.6", false)]
    #[case::close_integers("0.5 1000000007", "0.5 1000000008", false)]
    #[case::only_blanks("0.5 1", "0.5  1", false)]
    #[case::missing_token("0.50 1", "0.5", false)]
    #[case::missing_line("0.5", "", false)]
    fn tells_rounding_from_other_differences(
        #[case] answer: &str,
        #[case] output: &str,
        #[case] is_rounding: bool,
    ) {
        let mismatch = Lines.mismatch(answer.as_bytes(), output.as_bytes()).unwrap().unwrap();
        assert_eq!(mismatch.looks_like_rounding(), is_rounding);
    }

    #[test]
    fn points_into_both_lines() {
        let mismatch = Tokens.mismatch(b"10 25\n", b"10   26\n").unwrap().unwrap();
        assert_eq!(mismatch.offsets, [4, 6]);
    }

    #[test]
    fn an_answer_in_another_encoding_is_an_error() {
        assert!(Lines.mismatch(b"\xff\xfe1\x00", b"1").is_err());
    }
}
