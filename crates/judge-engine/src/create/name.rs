//! A problem's name, `JUDGE-ID`, and the link that follows from it.

use crate::Error;
use itertools::Itertools;
use judge_problem::find::link::LONGEST_NAME;
use judge_problem::{Judge, Judges};

#[derive(Debug)]
pub(super) struct Name<'a> {
    pub(super) whole: &'a str,
    /// The judge that the name starts with, or the default one for an unknown site.
    pub(super) judge: &'a Judge,
    id: &'a str,
}

impl<'a> Name<'a> {
    pub(super) fn parse(whole: &'a str, judges: &'a Judges) -> crate::Result<Self> {
        let refuse =
            |reason: &str| Err(Error::usage(format!("{whole:?} cannot name a problem: {reason}")));
        if !whole.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter)) {
            return refuse("use only ASCII letters, digits, - and _");
        }
        if whole.len() > LONGEST_NAME {
            return refuse(&format!("use at most {LONGEST_NAME} characters"));
        }
        if whole != whole.to_lowercase() {
            return refuse(&format!("write it in lower case, as {}", whole.to_lowercase()));
        }
        let splits = judges
            .names()
            .filter_map(|judge| Some((judge, whole.strip_prefix(judge)?.strip_prefix('-')?)));
        let split = splits.max_by_key(|(judge, _)| judge.len()).or(whole.split_once('-'));
        let is_id =
            |id: &str| id.starts_with(char::is_alphanumeric) && id.ends_with(char::is_alphanumeric);
        let Some((judge, id)) =
            split.filter(|(site, id)| site.starts_with(char::is_alphabetic) && is_id(id))
        else {
            return refuse("write JUDGE-ID, such as boj-1000");
        };
        if let Ok(judge) = judges.get(Some(judge)) {
            return Ok(Self { whole, judge, id });
        }
        if let Some(meant) = judges.names().find(|known| is_slip_for(judge, known)) {
            return refuse(&format!(
                "did you mean `{meant}`? For a site named `{judge}`, give the problem's link"
            ));
        }
        Ok(Self { whole, judge: judges.get(None)?, id })
    }

    /// The judge's link pattern, filled in. `None` if it needs a part that the id lacks.
    pub(super) fn link(&self) -> Option<String> {
        let mut link = self.judge.url.clone()?;
        let parts = match self.id.rsplit_once(['-', '_']) {
            // A third part, as in `gym-104000b`, has no place in the pattern.
            Some((_, task)) if number_and_letter(task).is_some() => None,
            parts => parts.or(number_and_letter(self.id)),
        };
        for (key, part) in [
            ("id", Some(self.id)),
            ("snake_id", Some(&self.id.replace('-', "_"))),
            ("contest", parts.map(|parts| parts.0)),
            ("task", parts.map(|parts| parts.1)),
        ] {
            if let Some(part) = part {
                link = link.replace(&format!("{{{key}}}"), part);
                link = link.replace(&format!("{{{}}}", key.to_uppercase()), &part.to_uppercase());
            }
        }
        (!link.contains('{')).then_some(link)
    }
}

/// Whether `typed` is probably a misspelling of `known`. Short names of real sites differ by one letter, as `aoj`, `boj` and `poj` do, so there only
/// swapped letters count.
fn is_slip_for(typed: &str, known: &str) -> bool {
    let is_shuffled = typed.chars().sorted().eq(known.chars().sorted());
    strsim::damerau_levenshtein(typed, known) <= known.len() / 4 || is_shuffled
}

/// `1900` and `c2` for `1900c2`.
fn number_and_letter(id: &str) -> Option<(&str, &str)> {
    let letter =
        id.rfind(char::is_alphabetic).filter(|&at| id[..at].ends_with(char::is_numeric))?;
    Some(id.split_at(letter))
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_problem::UsageError;
    use rstest::rstest;

    #[rstest]
    #[case("boj-1000", Some("https://www.acmicpc.net/problem/1000"))]
    #[case("algospot-picnic", Some("https://algospot.com/judge/problem/read/PICNIC"))]
    #[case("codeforces-1900c2", Some("https://codeforces.com/problemset/problem/1900/C2"))]
    #[case("atcoder-abc300-a", Some("https://atcoder.jp/contests/abc300/tasks/abc300_a"))]
    #[case("atcoder-abc300", None)]
    #[case("cses-1068", Some("https://cses.fi/problemset/task/1068"))]
    #[case("poj-1000", None)]
    #[case("library-checker-point_add", Some("https://judge.yosupo.jp/problem/point_add"))]
    #[case("library-checker-point-add", Some("https://judge.yosupo.jp/problem/point_add"))]
    #[case("codeforces-gym-104000b", None)]
    fn the_link_follows_from_the_name(#[case] name: &str, #[case] link: Option<&str>) {
        let judges = Judges::built_in().unwrap();
        assert_eq!(Name::parse(name, &judges).unwrap().link().as_deref(), link);
    }

    #[rstest]
    #[case("boj-../x", "only ASCII letters")]
    #[case("boj-톱니", "only ASCII letters")]
    #[case("BOJ-1", "as boj-1")]
    #[case("1000", "JUDGE-ID")]
    #[case("boj-", "JUDGE-ID")]
    #[case("bjo-1", "did you mean `boj`")]
    #[case("codeforce-1a", "did you mean `codeforces`")]
    fn a_bad_name_gets_its_reason(#[case] name: &str, #[case] reason: &str) {
        let judges = Judges::built_in().unwrap();
        let Err(Error::Usage(UsageError(error))) = Name::parse(name, &judges) else { panic!() };
        assert!(error.contains(reason), "{error}");
    }
}
