//! The name of the problem that a link leads to.

use super::name::LONGEST;
use judge_workspace::{Judge, Judges};

/// Parts of a path that tell no problem from another.
const FILLERS: [&str; 8] =
    ["contest", "contests", "problem", "problems", "problemset", "task", "tasks", "view"];
/// What may come before a country's code, as in `ac.kr`.
const KINDS_OF_OWNER: [&str; 6] = ["ac", "co", "com", "edu", "net", "org"];

/// A valid name with room for a number after it, and the judge if the site is a known one's.
pub(super) fn identify<'a>(
    link: &str,
    title: &str,
    judges: &'a Judges,
) -> (String, Option<&'a Judge>) {
    let link = Link::parse(link);
    let known = judges.names().filter_map(|name| {
        let judge = judges.get(Some(name)).ok()?;
        Some((judge, Link::parse(judge.url.as_deref()?)))
    });
    let on_its_site = known.filter(|(_, pattern)| pattern.domain() == link.domain());
    let (judge, pattern) = on_its_site.min_by_key(|(_, pattern)| pattern.host != link.host).unzip();
    let site = judge.map_or(link.domain()[0], |judge| &judge.name);
    let id = link.id(pattern.as_ref().map_or(&[], |pattern| &pattern.path));
    let name = slug(&format!("{site} {}", if id.is_empty() { title } else { &id }));
    let is_usable = name.starts_with(char::is_alphabetic) && name.contains('-');
    let mut name = if is_usable { name } else { slug(&format!("problem {name}")) };
    name.truncate(LONGEST - 4);
    (name.trim_end_matches('-').into(), judge)
}

struct Link {
    host: String,
    path: Vec<String>,
    query: String,
}

impl Link {
    fn parse(link: &str) -> Self {
        let link = link.trim().to_ascii_lowercase();
        let link = link.split_once("://").map_or(&*link, |(_, rest)| rest);
        let (link, query) = link.split_once(['?', '#']).unwrap_or((link, ""));
        let (authority, path) = link.split_once('/').unwrap_or((link, ""));
        let host = authority.rsplit('@').next().and_then(|host| host.split(':').next());
        Self {
            host: host.unwrap_or_default().into(),
            path: path.split('/').map(Into::into).collect(),
            query: query.into(),
        }
    }

    /// The host's labels from the site's own name on: `[luogu, com, cn]` for `www.luogu.com.cn`.
    fn domain(&self) -> Vec<&str> {
        let labels: Vec<_> = self.host.split('.').collect();
        let endings = match labels[..] {
            [.., _, kind, _] if KINDS_OF_OWNER.contains(&kind) => 2,
            _ => 1,
        };
        labels[labels.len().saturating_sub(endings + 1)..].to_vec()
    }

    /// What is left of the link without the `fixed` parts of its judge's paths.
    fn id(&self, fixed: &[String]) -> String {
        let tells = |part: &&String| {
            !FILLERS.contains(&part.as_str()) && !fixed.contains(part) && !part.contains(['.', '%'])
        };
        let mut parts: Vec<_> = self.path.iter().filter(tells).map(|part| slug(part)).collect();
        let has_digit = |text: &str| text.contains(|letter: char| letter.is_ascii_digit());
        if fixed.is_empty() && !parts.iter().any(|part| has_digit(part)) {
            let values = self.query.split('&').filter_map(|pair| pair.rsplit('=').next());
            parts.extend(values.filter(|value| has_digit(value)).map(slug));
        }
        parts.retain(|part| !part.is_empty());
        parts.into_iter().reduce(|before, part| join(&before, &part)).unwrap_or_default()
    }
}

/// As contestants write them: `1900` and `a` are `1900a`; `abc300` and `abc300-a` are `abc300-a`.
fn join(before: &str, part: &str) -> String {
    let follows_number = before.rsplit('-').next().is_some_and(|last| last.parse::<u64>().is_ok());
    if part.starts_with(&format!("{before}-")) {
        part.into()
    } else if follows_number && part.len() <= 2 && part.starts_with(char::is_alphabetic) {
        format!("{before}{part}")
    } else {
        format!("{before}-{part}")
    }
}

/// The ASCII letters and digits, in lower case, with a hyphen for each gap.
fn slug(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case("https://www.acmicpc.net/problem/1000", "boj-1000", true)]
    #[case("HTTP://acmicpc.net/problem/1000/?x=1#2", "boj-1000", true)]
    #[case("https://www.acmicpc.net/contest/problem/100/0", "boj-100-0", true)]
    #[case("https://stack.acmicpc.net/problem/preview/7", "boj-preview-7", true)]
    #[case("https://algospot.com/judge/problem/read/PICNIC", "algospot-picnic", true)]
    #[case("https://codeforces.com/problemset/problem/1900/C2", "codeforces-1900c2", true)]
    #[case("https://m1.codeforces.com/contest/1900/problem/A?locale=en", "codeforces-1900a", true)]
    #[case("https://codeforces.com/gym/104000/problem/B", "codeforces-gym-104000b", true)]
    #[case("https://atcoder.jp/contests/abc300/tasks/abc300_a", "atcoder-abc300-a", true)]
    #[case("https://atcoder.jp/contests/abs/tasks/abc086_a", "atcoder-abs-abc086-a", true)]
    #[case("https://open.kattis.com/problems/hello", "kattis-hello", false)]
    #[case("https://acm.example.edu.cn/showproblem.php?pid=1000", "example-1000", false)]
    #[case("https://acmicpc.net.example.org/problem/1", "example-1", false)]
    #[case("https://example.org/../../%2e%2e/문제", "example-a-b", false)]
    #[case("http://127.0.0.1:8080/problem/5", "problem-0-5", false)]
    #[case("", "a-b", false)]
    fn a_link_names_its_problem(#[case] link: &str, #[case] name: &str, #[case] is_known: bool) {
        let judges = Judges::built_in().unwrap();
        let (found, judge) = identify(link, "A+B 더하기", &judges);
        assert_eq!((&*found, judge.is_some()), (name, is_known));
    }
}
