//! Reads the settings and the links in a solution's comments.

use super::link;
use super::source::Source;
use crate::Judges;
use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};

/// The tools that mark a solution with `TOOL: PROBLEM URL`, and a tolerance with `TOOL: ERROR 1e-8`.
const VERIFIERS: [&str; 3] = ["verification-helper", "verify-helper", "competitive-verifier"];

/// The links to problems in a solution's comments.
#[derive(Default)]
pub(super) struct Links {
    /// Those that a verifier's mark gives or, if there are none, those about the solution.
    pub(super) own: Vec<String>,
    /// Those that may only say where a piece of library code was tested.
    pub(super) others: Vec<String>,
}

pub(super) fn links(source: &Source, judges: &Judges) -> Links {
    let mut links = Links::default();
    if let Some(link) = verifier_value(source, "PROBLEM") {
        links.own.push(link.into());
        return links;
    }
    for comment in &source.comments {
        let found = link::problem_links(&comment.text, judges);
        let is_own = comment.is_about_solution && !comment.is_credit;
        if is_own { &mut links.own } else { &mut links.others }.extend(found);
    }
    links
}

/// Whether a verifier's mark or one of our settings declares the file a solution.
pub(super) fn declare_a_solution(source: &Source) -> bool {
    verifier_value(source, "PROBLEM").is_some()
        || source.comments.iter().any(|comment| after_label(&comment.text, "judge").is_some())
}

/// The settings that the comments give, as a table like `[package.metadata.judge]`.
pub(super) fn settings(source: &Source) -> Result<Map<String, Value>> {
    let mut table = Map::new();
    for line in source.comments.iter().map(|comment| &*comment.text) {
        let Some(text) = after_label(line, "judge").or(is_bare_setting(line).then_some(line))
        else {
            continue;
        };
        let (key, value) = setting(text).with_context(|| format!("cannot read `{line}`"))?;
        let earlier = table.insert(key.clone(), value.clone());
        ensure!(earlier.is_none_or(|earlier| earlier == value), "`{key}` is set twice");
    }
    if let Some(text) = verifier_value(source, "ERROR") {
        let tolerance = text.parse::<f64>().ok().filter(|number| number.is_finite());
        let tolerance =
            tolerance.with_context(|| format!("`ERROR {text}` needs a number, such as 1e-8"))?;
        table.entry("compare").or_insert(tolerance.into());
    }
    Ok(table)
}

/// Reads `KEY = VALUE`, a judge's name, or a link.
fn setting(text: &str) -> Result<(String, Value)> {
    let is_name = |text: &str| {
        !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "-_ ".contains(it))
    };
    let text = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'");
    let (key, value) = match text.split_once('=') {
        Some((key, value)) if is_name(key.trim()) => (key.trim(), value.trim()),
        _ if text.starts_with("http://") || text.starts_with("https://") => ("url", &*text),
        _ if is_name(text.trim_matches(['"', '\''])) => ("judge", &*text),
        _ => bail!("write `// judge: KEY = VALUE`, or a judge's name as in `// judge: boj`"),
    };
    let value = match toml::from_str::<Value>(&format!("value = {value}")) {
        Ok(mut table) => table["value"].take(),
        Err(_) if !value.is_empty() && !value.starts_with(['"', '\'', '[', '{']) => {
            value.split(" #").next().unwrap_or(value).trim().into()
        }
        Err(error) => bail!("{}", error.message()),
    };
    Ok((key.to_lowercase().replace(['_', ' '], "-"), value))
}

/// Whether the line is `judge = "NAME"`, which lacks the label but can mean nothing else.
fn is_bare_setting(line: &str) -> bool {
    line.starts_with("judge")
        && toml::from_str::<Value>(line).is_ok_and(|table| table["judge"].is_string())
}

/// The rest of a line that starts with `label` and a colon, in any letter case.
fn after_label<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(label.len())?;
    let rest = rest.trim_start().strip_prefix([':', '：'])?;
    // `judge::run()` is code that was commented out.
    (start.eq_ignore_ascii_case(label) && !rest.starts_with(':')).then(|| rest.trim())
}

fn verifier_value<'a>(source: &'a Source, key: &str) -> Option<&'a str> {
    source.comments.iter().find_map(|comment| {
        let text = VERIFIERS.iter().find_map(|tool| after_label(&comment.text, tool))?;
        let mut words = text.split_whitespace();
        let is_key = words.next()?.eq_ignore_ascii_case(key);
        is_key.then(|| words.next().unwrap_or_default().trim_matches('"'))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;
    use serde_json::json;

    #[rstest]
    #[case("// judge: boj", json!({"judge": "boj"}))]
    #[case("//Judge : judge = \"boj\"\r\n", json!({"judge": "boj"}))]
    #[case("//!\tJUDGE：\tjudge = boj # mine", json!({"judge": "boj"}))]
    #[case("/*\n * judge: judge = “boj”\n */", json!({"judge": "boj"}))]
    #[case("/* judge: 'boj' */ // judge = \"boj\"", json!({"judge": "boj"}))]
    #[case("// judge: Time_Limit_MS = 500", json!({"time-limit-ms": 500}))]
    #[case("// judge: checker = python3 c.py", json!({"checker": "python3 c.py"}))]
    #[case("// judge: https://a.b/c?d=1", json!({"url": "https://a.b/c?d=1"}))]
    #[case("// competitive-verifier: ERROR 1e-8", json!({"compare": 1e-8}))]
    #[case("// judge::run(); \n// judge = true;\n// the judge: slow", json!({}))]
    fn settings_are_read_as_people_type_them(#[case] text: &str, #[case] table: Value) {
        assert_eq!(Value::from(settings(&Source::of(text)).unwrap()), table);
    }

    #[rstest]
    #[case("// judge: time-limit: 5", "cannot read `judge: time-limit: 5`")]
    #[case("// judge:", "KEY = VALUE")]
    #[case("// judge: compare = \"lines", "cannot read")]
    #[case("// judge: boj\n// judge: swea", "`judge` is set twice")]
    #[case("// verification-helper: ERROR small", "needs a number")]
    fn a_setting_that_cannot_be_read_is_an_error(#[case] text: &str, #[case] complaint: &str) {
        let error = format!("{:#}", settings(&Source::of(text)).unwrap_err());
        assert!(error.contains(complaint), "{error}");
    }
}
