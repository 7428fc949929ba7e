//! The judge and the name of the problem that a link leads to.

use crate::{Judge, Judges, digest};

/// The most that a problem's name may have.
pub const LONGEST_NAME: usize = 64;
/// Parts of a path that tell no problem from another.
const FILLERS: [&str; 8] =
    ["contest", "contests", "problem", "problems", "problemset", "task", "tasks", "view"];
/// What may come before a country's code, as in `ac.kr`.
const KINDS_OF_OWNER: [&str; 6] = ["ac", "co", "com", "edu", "net", "org"];

/// The judge whose site the link is on.
pub fn judge_of_site<'a>(link: &str, judges: &'a Judges) -> Option<&'a Judge> {
    Link::parse(link).judge(judges).map(|(judge, _)| judge)
}

/// The same, if the link is that of a problem, and not of a blog entry or the like.
pub fn judge_of_problem<'a>(link: &str, judges: &'a Judges) -> Option<&'a Judge> {
    let link = Link::parse(link);
    let (judge, pattern) = link.judge(judges)?;
    // Such as `problem`, or AtCoder's `tasks`. A short link has only the number.
    let is_problem = match pattern.path.iter().rfind(|part| !part.contains(['{', '.'])) {
        Some(mark) => link.path.iter().any(|part| part == mark || part == "problem"),
        None => link.path[0].parse::<u64>().is_ok(),
    };
    is_problem.then_some(judge)
}

pub struct Identity<'a> {
    /// A valid name, with room for a number after it.
    pub name: String,
    /// If the site is a known judge's.
    pub judge: Option<&'a Judge>,
    /// Whether the name holds the id of one problem.
    pub has_id: bool,
    /// Whether several problems have this link, as on Codeforces' page of a whole contest.
    pub is_shared: bool,
}

pub fn identify<'a>(link: &str, title: &str, judges: &'a Judges) -> Identity<'a> {
    let link = Link::parse(link);
    let (judge, pattern) = link.judge(judges).unzip();
    let site = judge.map_or(link.domain()[0], |judge| &judge.name);
    let mut id = link.id(pattern.as_ref().map_or(&[], |pattern| &pattern.path));
    let is_shared = link.is_of_a_whole_contest();
    let letter = letter_in(title).filter(|_| is_shared);
    if let Some(letter) = letter {
        id = join(&id, &letter.to_ascii_lowercase());
    }
    let name = slug(&format!("{site} {}", if id.is_empty() { title } else { &id }));
    let is_usable = name.starts_with(char::is_alphabetic) && name.contains('-');
    let mut name = if is_usable { name } else { slug(&format!("problem {name}")) };
    if name.len() > LONGEST_NAME - 4 {
        // The digest keeps two names apart that agree up to the cut.
        let digest = digest::of(name.as_bytes()) as u32;
        name = format!("{}-{digest:08x}", name[..LONGEST_NAME - 13].trim_end_matches('-'));
    }
    Identity { name, judge, has_id: !id.is_empty() && (!is_shared || letter.is_some()), is_shared }
}

/// `B2` for `B2. Title`.
fn letter_in(title: &str) -> Option<&str> {
    let letter = title.split_once('.')?.0.trim();
    let is_short = (1..=3).contains(&letter.len());
    (is_short && letter.chars().all(|it| it.is_ascii_alphanumeric())).then_some(letter)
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

    /// The judge on this site, and the pattern of its links.
    fn judge<'a>(&self, judges: &'a Judges) -> Option<(&'a Judge, Self)> {
        let known = judges.named().flat_map(|judge| {
            judge
                .url
                .iter()
                .chain(&judge.short_url)
                .map(move |pattern| (judge, Self::parse(pattern)))
        });
        let on_this_site = known.filter(|(_, pattern)| pattern.domain() == self.domain());
        on_this_site.min_by_key(|(_, pattern)| pattern.host != self.host)
    }

    fn is_of_a_whole_contest(&self) -> bool {
        self.path.iter().rfind(|part| !part.is_empty()).is_some_and(|last| last == "problems")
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
        parts.retain(|part| !part.is_empty());
        if parts.is_empty() || fixed.is_empty() && !parts.iter().any(|part| has_digit(part)) {
            let values = self.query.split('&').filter_map(|pair| pair.rsplit('=').next());
            parts.extend(values.filter(|value| has_digit(value) || !fixed.is_empty()).map(slug));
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
        let found = identify(link, "A+B 더하기", &judges);
        assert_eq!((&*found.name, found.judge.is_some()), (name, is_known));
    }

    #[test]
    fn different_problems_get_different_names() {
        let judges = Judges::built_in().unwrap();
        let name = |link: &str, title| identify(link, title, &judges).name;
        assert_eq!(
            name("https://codeforces.com/contest/1900/problems", "C2. Title"),
            "codeforces-1900c2"
        );
        let long =
            |end| name(&format!("https://judge.yosupo.jp/problem/{}{end}", "a".repeat(70)), "");
        assert!(long(1) != long(2) && long(1).len() == LONGEST_NAME - 4);
        let swea =
            "https://swexpertacademy.com/main/code/problem/problemDetail.do?contestProbId=AWIe";
        assert_eq!(name(swea, ""), "swea-awie");
    }

    #[rstest]
    #[case("boj.kr/1000", Some("boj"))]
    #[case("acmicpc.net/problem/1000", Some("boj"))]
    #[case("https://atcoder.jp/contests/abc1/tasks/abc1_a", Some("atcoder"))]
    #[case("https://codeforces.com/contest/1/problem/A", Some("codeforces"))]
    #[case("https://codeforces.com/blog/entry/1", None)]
    #[case("https://atcoder.jp/contests/abc1/submissions/1", None)]
    fn only_a_problems_link_tells_its_judge(#[case] link: &str, #[case] judge: Option<&str>) {
        let judges = Judges::built_in().unwrap();
        assert_eq!(judge_of_problem(link, &judges).map(|judge| &*judge.name), judge);
    }
}
