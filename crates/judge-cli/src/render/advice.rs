//! Names the setting or the limit that a failure may come from.

use super::text::SHOWN_BYTES;
use judge_problem::Limits;
use judge_runner::{Run, largest_stack_mb};

/// For a snapshot that differs on an input which was saved with an editor's marks.
pub(super) const CLEANED_INPUT: &str = "if your code has not changed, the snapshot may have recorded the \
    effect of the input's CRLF, byte order mark or UTF-16, which the program does not get. Then accept the change, or set \
    `raw-input = true` to pass the bytes as they are";

/// Says how to allow an error beyond this many decimal `places`.
pub(crate) fn tolerance_advice(places: i32) -> String {
    format!("if the statement allows an error, {}", how_to_set("compare", &format!("1e-{places}")))
}

/// Says how to give a setting whose flag has the same name. `value` is in TOML.
pub(crate) fn how_to_set(key: &str, value: &str) -> String {
    format!(
        "pass `--{key} {}`, or set `{key} = {value}` after `// judge:` in the source, under \
         [package.metadata.judge] or in judge.toml",
        value.trim_matches('"')
    )
}

/// Names the limit that a crash may have come from.
pub(crate) fn crash_advice(run: &Run, limits: &Limits) -> String {
    let last_words =
        String::from_utf8_lossy(&run.stderr[run.stderr.len().saturating_sub(SHOWN_BYTES)..]);
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| last_words.contains(phrase));
    let is_overflow = says(&["overflowed its stack", "stack overflow", "out of stack"]);
    if is_overflow || run.status.to_string().contains("SIGSEGV") {
        let stack = match (limits.stack_mb, largest_stack_mb()) {
            (Some(wanted), Some(largest)) if largest < wanted => format!(
                "this system allows it only {largest} MB, though `stack-limit-mb` asks for {wanted}"
            ),
            (mb, _) => format!(
                "it is {}, unless a thread has its own `stack_size`. If the judge gives more, set \
                 `stack-limit-mb`, or pass --stack-limit",
                mb.map_or("your shell's".into(), |mb| format!("{mb} MB"))
            ),
        };
        let doubt = if is_overflow { "overflowed" } else { "may have overflowed" };
        return format!("the stack {doubt}; {stack}");
    }
    // A thread's stack is mapped when it starts, and the failure reads as "try again".
    let is_refused = says(&[
        "memory allocation of",
        "failed to spawn",
        "WouldBlock",
        "OutOfMemory",
        "out of memory",
    ]);
    match limits.address_space_mb.filter(|_| is_refused) {
        Some(mb) => format!(
            "this judge caps address space at {mb} MB, which counts a thread's whole `stack_size` \
             and memory that is never used; ask for less"
        ),
        None => String::new(),
    }
}
