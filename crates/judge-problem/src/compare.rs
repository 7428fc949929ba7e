//! Compares a program's output with the answer.

use serde::de::{self, Deserialize, Deserializer};
use serde_json::Value;
use std::str::{FromStr, Utf8Error};

/// How much of a line a [`Mismatch`] keeps.
const EXCERPT_BYTES: usize = 100;

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(remote = "Self", rename_all = "kebab-case")]
pub enum Comparison {
    /// Every byte counts.
    Exact,
    /// Blanks at the end of a line, and empty lines at the end, do not count.
    Lines,
    /// As `Lines`, and neither does the case of ASCII letters.
    AnyCase,
    /// No blanks count.
    Tokens,
    /// As `Tokens`, and numbers may be off by this much, absolutely or relatively.
    Tolerance(f64),
    /// As `Tolerance`, with a bound of each kind. It is written `{ absolute = 1, relative = 1e-9 }`.
    #[serde(skip)]
    Within { absolute: f64, relative: f64 },
    /// Any output will do.
    None,
}

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Bounds {
    absolute: f64,
    relative: f64,
}

/// A bare number is a tolerance, and a table may give a bound of each kind. Any other form is read as derived.
impl<'de> Deserialize<'de> for Comparison {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let setting = Value::deserialize(deserializer)?;
        let comparison = match setting.as_f64().or(setting["tolerance"].as_f64()) {
            // A relative error of 1 would let 0 pass for any answer, so only the other is meant.
            Some(1.0) => Ok(Self::Within { absolute: 1.0, relative: 0.0 }),
            Some(tolerance) if setting.is_number() => Ok(Self::Tolerance(tolerance)),
            _ if setting.get("absolute").or(setting.get("relative")).is_some() => {
                Bounds::deserialize(setting)
                    .map(|Bounds { absolute, relative }| Self::Within { absolute, relative })
            }
            _ => Self::deserialize(setting),
        };
        comparison.map_err(de::Error::custom)
    }
}

impl FromStr for Comparison {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let setting = match word.parse::<f64>() {
            Ok(tolerance) if (0.0..f64::INFINITY).contains(&tolerance) => tolerance.into(),
            _ => match toml::from_str::<Value>(&format!("table = {word}")) {
                Ok(mut document) if word.starts_with('{') => document["table"].take(),
                _ => word.into(),
            },
        };
        serde_json::from_value(setting).map_err(|_| {
            "choose from lines, any-case, tokens, exact and none, or give a tolerance such as 1e-6"
        })
    }
}

/// Where the output first goes wrong. A side that has already ended has no excerpt.
#[derive(Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The line of the output, from 1.
    pub line: usize,
    pub expected: Option<Excerpt>,
    pub found: Option<Excerpt>,
    pub near_miss: Option<NearMiss>,
}

/// The part of a line around a difference.
#[derive(Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub bytes: Vec<u8>,
    pub is_cut_before: bool,
    pub is_cut_after: bool,
}

impl Excerpt {
    pub fn around(line: &[u8], offset: usize) -> Self {
        let is_long = line.len() > EXCERPT_BYTES;
        let start = if is_long { offset.saturating_sub(EXCERPT_BYTES / 2) } else { 0 };
        let end = line.len().min(start + EXCERPT_BYTES);
        let bytes = line[start..end].into();
        Self { bytes, is_cut_before: start > 0, is_cut_after: end < line.len() }
    }
}

/// A difference that another comparison would forgive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NearMiss {
    /// The numbers of the two lines agree to this many decimal places.
    Rounding { places: i32 },
    /// The whole output differs only in the case of its letters.
    LetterCase,
}

impl NearMiss {
    /// The strictest usual tolerance that `passes`, unless the user has `chosen` one already.
    pub fn rounding(chosen: Comparison, passes: impl Fn(Comparison) -> bool) -> Option<Self> {
        if let Comparison::Tolerance(_) | Comparison::Within { .. } = chosen {
            return None;
        }
        let passes = |places: &i32| passes(Comparison::Tolerance(10_f64.powi(-places)));
        [6, 5, 4].into_iter().find(passes).map(|places| Self::Rounding { places })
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
    /// Where `output` first differs from `answer`, which has been through [`Self::clean`].
    pub fn mismatch(self, answer: &[u8], output: &[u8]) -> Option<Mismatch> {
        if answer == output || matches!(self, Self::None) {
            return None;
        }
        let (line, [expected, found]) = self.first_difference(answer, output)?;
        let both = expected.zip(found);
        let common = both.map_or(0, |(expected, found)| {
            expected.text.iter().zip(found.text).take_while(|(a, b)| a == b).count()
        });
        let is_case = |(a, b): (Piece, Piece)| {
            a.text.eq_ignore_ascii_case(b.text)
                && Self::AnyCase.first_difference(answer, output).is_none()
        };
        let near_miss = both.and_then(|(a, b)| {
            NearMiss::rounding(self, |loose| differ_by_rounding(loose, a.line, b.line))
                .or_else(|| is_case((a, b)).then_some(NearMiss::LetterCase))
        });
        let [expected, found] = [expected, found]
            .map(|piece| piece.map(|piece| Excerpt::around(piece.line, piece.offset + common)));
        Some(Mismatch { line, expected, found, near_miss })
    }

    /// The answer without the CRs and no-break spaces that a web page or an editor leaves in it.
    /// Fails if the answer is not text.
    pub fn clean(self, mut answer: Vec<u8>) -> Result<Vec<u8>, Utf8Error> {
        if let Self::Exact = self {
            return Ok(answer);
        }
        let text = str::from_utf8(&answer)?;
        if !text.contains('\r') && !text.contains('\u{a0}') {
            return Ok(answer);
        }
        // In place, since an answer can be large.
        let (mut read, mut written) = (0, 0);
        while read < answer.len() {
            let (byte, len) = match answer[read..] {
                [b'\r', b'\n', ..] => (b'\n', 2),
                [b'\r', ..] => (b'\n', 1),
                // A no-break space.
                [0xc2, 0xa0, ..] => (b' ', 2),
                _ => (answer[read], 1),
            };
            answer[written] = byte;
            (read, written) = (read + len, written + 1);
        }
        answer.truncate(written);
        Ok(answer)
    }

    /// The output's line number, and the pieces of the answer and the output that differ there.
    fn first_difference<'a>(
        self,
        answer: &'a [u8],
        output: &'a [u8],
    ) -> Option<(usize, [Option<Piece<'a>>; 2])> {
        let (mut expected, mut found) = (self.pieces(answer), self.pieces(output));
        let mut last_line = 0;
        loop {
            match (expected.next(), found.next()) {
                (None, None) => return None,
                (Some(expected), Some(found)) if self.accepts(expected.text, found.text) => {
                    last_line = found.line_number;
                }
                (expected, found) => {
                    let line = found.map_or(last_line + 1, |piece| piece.line_number);
                    return Some((line, [expected, found]));
                }
            }
        }
    }

    fn pieces(self, text: &[u8]) -> Box<dyn Iterator<Item = Piece<'_>> + '_> {
        let is_exact = matches!(self, Self::Exact | Self::None);
        let text = if is_exact { text } else { text.trim_ascii_end() };
        let lines = (1..).zip(text.split_inclusive(|&byte| byte == b'\n'));
        let lines = lines.map(move |(line_number, line)| {
            let line = if is_exact { line } else { line.trim_ascii_end() };
            Piece { text: line, line, line_number, offset: 0 }
        });
        match self {
            Self::Exact | Self::None | Self::Lines | Self::AnyCase => Box::new(lines),
            Self::Tokens | Self::Tolerance(_) | Self::Within { .. } => {
                Box::new(lines.flat_map(|line| {
                    let tokens = line.text.split(u8::is_ascii_whitespace);
                    let tokens = tokens.scan(0, move |next, text| {
                        let offset = std::mem::replace(next, *next + text.len() + 1);
                        Some(Piece { text, offset, ..line })
                    });
                    tokens.filter(|token| !token.text.is_empty())
                }))
            }
        }
    }

    fn accepts(self, expected: &[u8], found: &[u8]) -> bool {
        let number = |text| str::from_utf8(text).ok()?.parse().ok().filter(|n: &f64| n.is_finite());
        let is_close = |absolute: f64, relative: f64| {
            number(expected).zip(number(found)).is_some_and(|(expected, found)| {
                // The slack keeps a difference of just the tolerance from failing by its rounding.
                let slack = 4.0 * f64::EPSILON * expected.abs().max(absolute.min(1.0));
                (expected - found).abs() <= absolute.max(relative * expected.abs()) + slack
            })
        };
        expected == found
            || match self {
                Self::AnyCase => expected.eq_ignore_ascii_case(found),
                Self::Tolerance(tolerance) => is_close(tolerance, tolerance),
                Self::Within { absolute, relative } => is_close(absolute, relative),
                Self::Exact | Self::Lines | Self::Tokens | Self::None => false,
            }
    }
}

fn differ_by_rounding(loose: Comparison, expected: &[u8], found: &[u8]) -> bool {
    let (mut expected, mut found) = (loose.pieces(expected), loose.pieces(found));
    let mut has_rounded = false;
    loop {
        match (expected.next().map(|token| token.text), found.next().map(|token| token.text)) {
            (None, None) => return has_rounded,
            (Some(a), Some(b)) if a == b => {}
            (Some(a), Some(b))
                if (a.contains(&b'.') || b.contains(&b'.')) && loose.accepts(a, b) =>
            {
                has_rounded = true;
            }
            _ => return false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Comparison::{self, AnyCase, Exact, Lines, Tokens, Tolerance, Within};
    use super::NearMiss;
    use rstest::rstest;

    #[rstest]
    #[case(Lines, "1\n2\n", "1 \n2", None)]
    #[case(Lines, "#1\u{a0}2\r\n\r\n", "#1 2\n", None)]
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
    #[case(AnyCase, "Yes\nNO\n", "YES \nno", None)]
    #[case(AnyCase, "Yes\nNO\n", "yes\nyes\n", Some(2))]
    #[case(Within { absolute: 0.0, relative: 1e-6 }, "1000", "1000.0009", None)]
    #[case(Within { absolute: 0.0, relative: 1e-6 }, "0.001", "0.0010009", Some(1))]
    #[case(Within { absolute: 1e-6, relative: 0.0 }, "1000", "1000.0009", Some(1))]
    fn finds_the_first_wrong_line(
        #[case] comparison: Comparison,
        #[case] answer: &str,
        #[case] output: &str,
        #[case] line: Option<usize>,
    ) {
        let answer = comparison.clean(answer.into()).unwrap();
        let mismatch = comparison.mismatch(&answer, output.as_bytes());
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
        let mismatch = Lines.mismatch(answer.as_bytes(), output.as_bytes()).unwrap();
        assert_eq!(mismatch.near_miss, is_rounding.then_some(NearMiss::Rounding { places: 6 }));
    }

    #[test]
    fn only_a_tolerance_that_helps_is_suggested() {
        let near_miss = |chosen: Comparison| chosen.mismatch(b"1.0", b"1.0001").unwrap().near_miss;
        assert_eq!(near_miss(Lines), Some(NearMiss::Rounding { places: 4 }));
        assert_eq!(near_miss(Tolerance(1e-6)), None);
    }

    #[test]
    fn letter_case_is_suggested_only_if_it_is_all_that_differs() {
        let near_miss = |output| Lines.mismatch(b"Yes\nNo\n", output).unwrap().near_miss;
        assert_eq!(near_miss(b"YES\nNO\n"), Some(NearMiss::LetterCase));
        assert_eq!(near_miss(b"YES\nYES\n"), None);
    }

    #[test]
    fn a_long_line_is_cut_around_the_difference() {
        let line = |gap: &str, token| format!("{}{token}{}", gap.repeat(5000), " 1".repeat(5000));
        let mismatch = Tokens.mismatch(line("1 ", "X").as_bytes(), line("1   ", "Y").as_bytes());
        let (expected, found) = mismatch.map(|it| it.expected.zip(it.found)).unwrap().unwrap();
        assert_eq!((expected.bytes[50], found.bytes[50], found.bytes.len()), (b'X', b'Y', 100));
        assert!(found.is_cut_before && found.is_cut_after);
    }

    #[test]
    fn an_answer_in_another_encoding_is_an_error() {
        assert!(Lines.clean(b"\xff\xfe1\x00".into()).is_err());
    }
}
