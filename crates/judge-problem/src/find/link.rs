//! The judge and the name of the problem that a link leads to.

use crate::{Judge, Judges, digest};
use url::Url;

/// The most bytes that a problem's name may have.
pub const LONGEST_NAME: usize = 64;
/// Parts of a path that tell no problem from another.
const FILLERS: [&str; 8] =
    ["contest", "contests", "problem", "problems", "problemset", "task", "tasks", "view"];
/// What may come before a country's code, as in `ac.kr`.
const KINDS_OF_OWNER: [&str; 6] = ["ac", "co", "com", "edu", "net", "org"];

/// The judge whose site the link is on.
pub(super) fn judge_of_site<'a>(link: &str, judges: &'a Judges) -> Option<&'a Judge> {
    Link::parse(link).judge(judges).map(|(judge, _)| judge)
}

/// The judge whose problem the link leads to. A link to a blog entry or the like has none.
pub fn judge_of_problem<'a>(link: &str, judges: &'a Judges) -> Option<&'a Judge> {
    let link = Link::parse(link);
    let (judge, pattern) = link.judge(judges)?;
    // The mark is a word such as `problem`, or AtCoder's `tasks`. A short link has only the number.
    let is_problem = match pattern.path.iter().rfind(|part| !part.contains(['%', '.'])) {
        Some(mark) => link.path.iter().any(|part| part == mark || part == "problem"),
        None => link.path.first().is_some_and(|part| part.parse::<u64>().is_ok()),
    };
    is_problem.then_some(judge)
}

/// The links in `text` that lead to a known judge's problems.
pub(super) fn problem_links(text: &str, judges: &Judges) -> impl Iterator<Item = String> {
    let words = text.split(|it: char| !it.is_ascii_graphic() || "<>()[]\"'`*|".contains(it));
    // A label may touch the link, as in `Problem:https://`.
    let words =
        words.map(|word| &word[word.find("https://").or(word.find("http://")).unwrap_or(0)..]);
    let words = words.map(|word| word.trim_matches(['/', '!', '.', ',', ':', ';']));
    let words =
        words.filter(|word| word.split_once('.').is_some_and(|(_, rest)| rest.contains('/')));
    words.filter(|word| judge_of_problem(word, judges).is_some()).map(String::from)
}

/// The problem's id as its link spells it, such as `aplusb`, `abc300_a` or Codeforces' `1900A`.
pub(super) fn id_in(link: &str) -> Option<String> {
    let url = parse_url(link)?;
    if let Some((_, id)) = url.query_pairs().find(|(key, _)| key == "id") {
        return Some(path_safe(&id)?.into());
    }
    let is_telling = |part: &&str| !part.is_empty() && !FILLERS.contains(part);
    let mut parts = url.path_segments()?.rev().filter(is_telling);
    let (last, before) = (path_safe(parts.next()?)?, parts.next().unwrap_or_default());
    let is_letter = last.len() <= 2 && last.starts_with(char::is_alphabetic);
    Some(if is_letter && before.parse::<u64>().is_ok() {
        format!("{before}{last}")
    } else {
        last.into()
    })
}

/// `id`, unless it has a character that could lead a path elsewhere.
fn path_safe(id: &str) -> Option<&str> {
    let is_safe = id.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    (is_safe && !id.is_empty()).then_some(id)
}

/// People often leave out the `https://`.
fn parse_url(link: &str) -> Option<Url> {
    let scheme = if link.contains("://") { "" } else { "https://" };
    Url::parse(&format!("{scheme}{}", link.trim())).ok()
}

/// What a link tells of its problem.
pub struct Identity<'a> {
    /// A valid name, with room for a number after it.
    pub name: String,
    /// The judge whose site the link is on.
    pub judge: Option<&'a Judge>,
    /// Whether the name holds the id of one problem.
    pub has_id: bool,
    /// Whether several problems have this link, as on Codeforces' page of a whole contest.
    pub is_shared: bool,
}

/// Names the problem at `link`, by its `title` where the link has no id.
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

/// A link's parts, in lower case. All are empty for a text that is no link.
#[derive(Default)]
struct Link {
    host: String,
    path: Vec<String>,
    query: String,
}

impl Link {
    fn parse(link: &str) -> Self {
        let Some(url) = parse_url(&link.to_ascii_lowercase()) else { return Self::default() };
        Self {
            host: url.host_str().unwrap_or_default().into(),
            path: url.path_segments().into_iter().flatten().map(Into::into).collect(),
            query: url.query().or(url.fragment()).unwrap_or_default().into(),
        }
    }

    /// The judge on this site, and the pattern of its links that this one is most like.
    fn judge<'a>(&self, judges: &'a Judges) -> Option<(&'a Judge, Self)> {
        let domain = self.domain();
        let site = Some(domain.join(".")).filter(|site| !site.is_empty())?;
        let patterns = judges.named().flat_map(|judge| {
            judge.url.iter().chain(&judge.short_url).map(move |pattern| (judge, pattern))
        });
        // Searching the text first spares parsing every judge's patterns.
        let likely = patterns.filter(|(_, pattern)| pattern.to_ascii_lowercase().contains(&site));
        let parsed = likely.map(|(judge, pattern)| (judge, Self::parse(pattern)));
        parsed.filter(|(_, pattern)| pattern.domain() == domain).min_by_key(|(_, pattern)| {
            let shared = pattern.path.iter().filter(|part| self.path.contains(part)).count();
            (pattern.host != self.host, std::cmp::Reverse(shared))
        })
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
    #[case("https://open.kattis.com/problems/hello", "kattis-hello", true)]
    #[case("https://doj.kr/en/problems/7", "doj-7", true)]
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

    #[rstest]
    #[case("https://judge.yosupo.jp/problem/point_add/", Some("point_add"))]
    #[case("https://codeforces.com/contest/1900/problem/C2", Some("1900C2"))]
    #[case("https://judge.u-aizu.ac.jp/onlinejudge/description.jsp?id=DSL_1_A", Some("DSL_1_A"))]
    #[case("https://example.org/show?id=../x", None)]
    fn a_link_spells_its_id(#[case] link: &str, #[case] id: Option<&str>) {
        assert_eq!(id_in(link).as_deref(), id);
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
    #[case("https://cses.fi/problemset/task/1068/", Some("cses"))]
    #[case("https://yukicoder.me/problems/no/1", Some("yukicoder"))]
    #[case("https://www.luogu.com.cn/problem/P1001", Some("luogu"))]
    #[case("https://itu.kattis.com/problems/hello", Some("kattis"))]
    #[case("https://onlinejudge.u-aizu.ac.jp/problems/0001", Some("aoj"))]
    #[case("https://onlinejudge.u-aizu.ac.jp/courses/library/3/DSL/1/DSL_1_A", Some("aoj"))]
    #[case("https://qoj.ac/contest/1/problem/2", Some("qoj"))]
    #[case("https://jungol.co.kr/problem/1000", Some("jungol"))]
    #[case("https://doj.kr/ko/problems/1", Some("doj"))]
    #[case("https://cses.fi/book/book.pdf", None)]
    #[case("https://codeforces.com/blog/entry/1", None)]
    #[case("https://atcoder.jp/contests/abc1/submissions/1", None)]
    fn only_a_problems_link_tells_its_judge(#[case] link: &str, #[case] judge: Option<&str>) {
        let judges = Judges::built_in().unwrap();
        assert_eq!(judge_of_problem(link, &judges).map(|judge| &*judge.name), judge);
    }
}
