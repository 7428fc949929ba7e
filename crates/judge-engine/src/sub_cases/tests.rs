//! Each solution here is an awk program, in which `word()` reads the next line or crashes.

use super::*;
use judge_problem::{Data, Judges, Settings};
use rstest::rstest;

const WORD: &str = r#"function word(  w) { if ((getline w) <= 0) { print "no input" > "/dev/stderr"; exit 3 } return w }"#;

/// Calls `ask` with a probe of the `solution`. In `input` and `answer`, a `/` stands for the end of a line.
fn probed<T>(solution: &str, input: &str, answer: &str, ask: impl FnOnce(Probe) -> T) -> T {
    let program = Program::new("awk").with_arguments([format!("{WORD} BEGIN {{ {solution} }}")]);
    let rules =
        Rules::of_judge(Judges::built_in().unwrap().get(None).unwrap(), &Settings::default());
    let [input, answer] =
        [input, answer].map(|text| Data::Text((text.replace('/', "\n") + "\n").into()));
    ask(Probe { program: &program, rules: &rules, case: &Case::new("a", input, Some(answer)) })
}

fn shown(text: &[u8]) -> String {
    String::from_utf8_lossy(text).trim_end().replace('\n', "/")
}

/// The sub-case that the `solution` is said to fail, as `NUMBER: INPUT -> EXPECTED, OUTPUT`.
fn blamed(solution: &str, input: &str, answer: &str) -> Option<String> {
    let found = probed(solution, input, answer, |probe| {
        let judged = probe.rules.judge(probe.program, probe.case).unwrap();
        assert!(!judged.verdict.is_accepted());
        probe.search(&judged, Duration::from_secs(600))
    })?;
    let (expected, alone) = (
        found.expected.as_deref().map_or("?".into(), shown),
        if found.passes_alone { ", passes alone" } else { "" },
    );
    Some(format!(
        "{}: {} -> {expected}, {}{alone}",
        found.number,
        shown(&found.input),
        shown(&found.output)
    ))
}

#[rstest]
#[case::first("for (t = word(); t--;) print word() % 10", "3/11/2/3", "11/2/3", "1: 11 -> 11, 1")]
#[case::last("for (t = word(); t--;) print word() % 10", "3/1/2/13", "1/2/13", "3: 13 -> 13, 3")]
#[case::several_lines(
    "for (t = word(); t--;) for (n = word(); n--;) print word() % 10",
    "3/1/5/3/6/17/8/2/9/19",
    "5/6/17/8/9/19",
    "2: 3/6/17/8 -> 6/17/8, 6/7/8"
)]
#[case::extra_line(
    "for (t = word(); t--;) { print (n = word()); if (n > 9) print 0 }",
    "3/1/12/3",
    "1/12/3",
    "2: 12 -> 12, 12/0"
)]
#[case::missing_line(
    "for (t = word(); t--;) if ((n = word()) < 9) print 1",
    "4/1/12/3/4",
    "1/1/1/1",
    "2: 12 -> 1, "
)]
#[case::state_and_labels(
    r#"t = word(); for (i = 1; i <= t; i++) { n = word(); if (n > best) best = n; print "Case #" i ": " best }"#,
    "3/1/5/2", "Case #1: 1/Case #2: 5/Case #3: 2", "3: 2 -> Case #3: 2, Case #3: 5, passes alone"
)]
#[case::crash_that_loses_the_output(
    r#"for (t = word(); t--;) { word(); if (!(n = word())) exit 2; all = all n "\n" } printf all"#,
    "4/a/1/b/2/c/0/d/4",
    "1/2/0/4",
    "3: c/0 -> 0, "
)]
#[case::crash_in_the_first(
    "for (t = word(); t--;) { if (!(n = word())) exit 2; print n }",
    "3/0/2/3",
    "0/2/3",
    "1: 0 -> 0, "
)]
#[case::reads_to_the_end(
    "word(); while ((getline n) > 0) print n % 10",
    "3/1/12/3",
    "1/12/3",
    "2: 12 -> 12, 2"
)]
#[case::reads_unequal_parts_to_the_end(
    "word(); while ((getline n) > 0) { for (s = 0; n--;) s += word(); print s % 10 }",
    "3/1/5/3/6/7/8/2/1/1",
    "5/21/2",
    "2: 3/6/7/8 -> 21, 1"
)]
#[case::forgives_a_short_input(
    "for (t = word(); t--;) { s = 0; for (n = word(); n--;) if ((getline x) > 0) s += x; print s % 10 }",
    "3/3/1/0/0/3/12/0/0/1/4",
    "1/12/4",
    "2: 3/12/0/0 -> 12, 2"
)]
#[case::crash_after_a_last_line_that_changes_nothing(
    "for (t = word(); t--;) { getline n; for (s = 0; n-- > 0;) if ((getline x) > 0) { if (x > 9) exit 2; s += x } print s }",
    "3/3/1/0/0/1/12/1/4",
    "1/12/4",
    "2: 1/12 -> 12, "
)]
#[case::crash_in_a_joined_thread(
    r#"for (t = word(); t--;) { word(); if ((getline n) <= 0 || !n) { print "panicked at a:\n" n "\npanicked at join" > "/dev/stderr"; exit 2 } print n; n = "" }"#,
    "3/a/1/b/0/c/4",
    "1/0/4",
    "2: b/0 -> 0, "
)]
#[case::state_in_a_reader_that_forgives(
    "for (t = word(); t--;) { if ((getline x) > 0) s += x; print s }",
    "3/5/7/9",
    "5/7/9",
    "2: 7 -> 7, 12, passes alone"
)]
#[case::label_that_does_not_count(
    r##"for (t = word(); t--;) print "#1 " word()"##,
    "3/5/7/9",
    "#1 5/#2 7/#3 9",
    "2: 7 -> #2 7, #1 7"
)]
fn the_failing_sub_case_is_found(
    #[case] solution: &str,
    #[case] input: &str,
    #[case] answer: &str,
    #[case] expected: &str,
) {
    assert_eq!(blamed(solution, input, answer).as_deref(), Some(expected));
}

#[rstest]
#[case::sum("for (n = word(); n--;) s += word(); print s + 1", "3/1/2/3", "6")]
#[case::same_output_for_any_count(r#"for (n = word(); n--;) word(); print "NO""#, "3/1/2/3", "YES")]
#[case::crash_in_a_sum(
    "for (n = word(); n--;) if ((s += word()) > 5) exit 2; print s",
    "4/1/2/3/4",
    "10"
)]
#[case::crash_at_the_second_number(
    "for (n = word(); n--;) if ((s += word()) > 2) exit 2; print s",
    "3/1/2/3",
    "6"
)]
#[case::crash_at_once("word(); word(); exit 2", "3/1/2/3", "1/2/3")]
#[case::reversed(
    "n = word(); for (i = 0; i < n; i++) a[i] = word(); while (n--) print a[n]",
    "3/1/2/3",
    "3/2/0"
)]
#[case::needs_all_lines(
    "n = word(); for (i = 0; i < 4; i++) s += word(); for (i = 1; i <= n; i++) print s * i",
    "3/1/1/1/1",
    "4/9/12"
)]
#[case::missing_line_of_either("for (t = word(); t--;) print word()", "3/1/2/3", "1/9/2/3")]
#[case::extra_line_like_the_next_answer(
    "for (t = word(); t--;) { print (n = word()) % 10; if (n > 9) print 0 }",
    "4/11/0/0/2",
    "1/0/0/2"
)]
#[case::no_output_from_a_reader_that_ignores_the_count(
    "word(); while ((getline n) > 0) { for (s = 0; n--;) s += word(); if (s < 9) print s }",
    "4/1/5/2/6/7/1/1/1/2",
    "5/13/1/2"
)]
#[case::silent_sub_case_before_a_like_one(
    r#"for (t = word(); t--;) if ((n = word()) < 9) print "YES\n" n"#,
    "4/1/12/3/4",
    "YES/1/YES/12/YES/3/YES/4"
)]
#[case::prefix_sums("for (n = word(); n--;) print (s += word()) % 10", "3/1/5/7", "1/6/13")]
fn nothing_is_claimed_that_the_runs_do_not_confirm(
    #[case] solution: &str,
    #[case] input: &str,
    #[case] answer: &str,
) {
    assert_eq!(blamed(solution, input, answer), None);
}

const SHORT_ON_SIX: &str =
    r#"for (t = word(); t--;) print (n = word()) % 2 || n == 6 ? "NO" : "YES\n" n / 2"#;

#[rstest]
#[case::before_a_missing_line(SHORT_ON_SIX, "4/2/6/5/8", "YES/1/YES/3/NO/YES/4", 1, "YES/1")]
#[case::with_a_missing_line(SHORT_ON_SIX, "4/2/6/5/8", "YES/1/YES/3/NO/YES/4", 2, "YES/3")]
#[case::after_a_missing_line(SHORT_ON_SIX, "4/2/6/5/8", "YES/1/YES/3/NO/YES/4", 3, "NO")]
#[case::last_after_a_missing_line(SHORT_ON_SIX, "4/2/6/5/8", "YES/1/YES/3/NO/YES/4", 4, "YES/4")]
#[case::between_missing_lines(SHORT_ON_SIX, "3/6/5/6", "YES/3/NO/YES/3", 2, "no answer")]
#[case::after_an_extra_line(
    "for (t = word(); t--;) { print (n = word()); if (n > 9) print 0 }",
    "3/12/2/3",
    "12/2/3",
    3,
    "3"
)]
#[case::prefix_sums("for (n = word(); n--;) print s += word()", "3/1/5/7", "1/6/13", 2, "refused")]
fn a_named_sub_case_gets_its_own_answer_or_none(
    #[case] solution: &str,
    #[case] input: &str,
    #[case] answer: &str,
    #[case] number: usize,
    #[case] expected: &str,
) {
    let found = probed(solution, input, answer, |probe| match probe.numbered(number) {
        Ok(case) if case.has_answer() => shown(&probe.rules.answer(&case).unwrap()),
        Ok(_) => "no answer".into(),
        Err(_) => "refused".into(),
    });
    assert_eq!(found, expected);
}
