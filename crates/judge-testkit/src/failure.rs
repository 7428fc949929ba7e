//! Says in plain text why a test's run was not accepted. `judge test` shows more.

use judge_problem::Excerpt;
use judge_runner::{Judged, Verdict};

/// How much of the end of standard error is shown.
const SHOWN_BYTES: usize = 2000;

pub(crate) fn reason(Judged { verdict, run, comment, .. }: &Judged) -> String {
    let quoted = |bytes: &[u8]| format!("{:?}", String::from_utf8_lossy(bytes));
    let side = |it: &Option<Excerpt>| it.as_ref().map_or("the end".into(), |it| quoted(&it.bytes));
    let cause = match verdict {
        Verdict::WrongAnswer(mismatch) => format!(
            "wrong answer on line {}\nexpected: {}\nfound:    {}",
            mismatch.line,
            side(&mismatch.expected),
            side(&mismatch.found)
        ),
        Verdict::Rejected(role) => format!("the {role} says {}", quoted(comment)),
        Verdict::RuntimeError => format!("ended with {}", run.status),
        Verdict::EmptyLastLine => "the output ends with an extra empty line".into(),
        other => format!("{other:?}"),
    };
    let stderr = &run.stderr[run.stderr.len().saturating_sub(SHOWN_BYTES)..];
    format!("{}: {cause}\n{}", verdict.code(), String::from_utf8_lossy(stderr))
}
