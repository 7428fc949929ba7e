//! Hides from snapshots whatever depends on the machine, its load or its toolchains.

use std::sync::LazyLock;

/// Returns all filters, in the order in which they apply. They are compiled only once.
pub(crate) fn compiled() -> insta::internals::Filters {
    static ALL: LazyLock<insta::internals::Filters> = LazyLock::new(|| {
        let all = [OCCASIONAL_LINES, PATHS, MEASUREMENTS, VERSIONS, SUMMARY, DIAGNOSTICS, RUNS];
        all.concat().into()
    });
    ALL.clone()
}

/// Patterns and their replacements.
type Filters = &'static [(&'static str, &'static str)];

/// Lines that appear only on a slow machine, with an empty cache, or without some compiler.
const OCCASIONAL_LINES: Filters = &[
    (r"(?m)^working: .*\n", ""),
    (r"(?m)^ *Blocking waiting for file lock.*\n", ""),
    (r"(?m)^note: building Rust's standard library.*\n", ""),
    // No machine has Rust 1.0, so a test can ask for that version to see the note.
    (r"(?m)^note: \S+ has (?:rustc 1\.[1-9]|g\+\+ ).*, which is not installed here.*\n", ""),
    (r"(?m)^note: .* is UNCHECKED for \S+ whose Rust 1\.[1-9].*\n", ""),
    (r", UNCHECKED for 1\.[1-9][\d.]*", ""),
    (r"(?m)^note: \S+ compiles with clang\+\+, which is not installed here.*\n", ""),
];

const PATHS: Filters = &[
    (r"judge 문제 \w{6}-[0-9a-f]+", "[sandbox's name]"),
    (r"(?:/[\w.+@-]+)+/judge 문제 \w{6}", "[sandbox]"),
    (r"(?:/[\w.+@-]+)+/judge-\w{6}/\.tmp\w{6}", "[temporary]"),
    (r"panicked at \S*/library/(?:core|alloc|std)/.*", "panicked at [std]:"),
];

const MEASUREMENTS: Filters = &[
    (r" +[\d.]+ ms +[\d.]+ MB", " [time] [memory]"),
    (r"[\d.]+ ms, [\d.]+ MB", "[time], [memory]"),
    (r"(takes?|, and|slowest in) \d+ ms", "$1 [time]"),
    (r"the file has [\d,]+ bytes", "the file has [bytes] bytes"),
    (r"(?m)^ +[\d,]+  (the solution|constants in|\w+ `)", "    [bytes]  $1"),
    (r"listens on port \d+", "listens on port [port]"),
];

const VERSIONS: Filters = &[
    // A version below 1.89 stays: it can only be a judge's own, which a test has asked for.
    (
        r"(rustc|than the|used|lack what|your default,) 1\.(?:89|9\d|\d{3})\.\d+(?:-[\w.]+)?",
        "$1 [version]",
    ),
    (r"(g\+\+) \d+(?:\.\d+)+", "$1 [version]"),
    // Programs that stand in for a compiler.
    (r"(  |with |bundled, )(sh|cp|install) (?:\d[\d.]*|\(unknown version\))", "$1$2 [version]"),
];

/// The table that `bundle` prints, whose padding follows from the values hidden here.
const SUMMARY: Filters = &[
    (
        r"(?m)^(\S.*?)  +(\S+)  +(language|none|Rust(?: \d+)?|C\+\+\d*)  +(\S.*?)  +(\S.*?)  +(\S.*?)  +",
        "$1  $2  $3  $4  $5  $6  ",
    ),
    (r"(  (?:none|Rust(?: \d+)?|C\+\+\d*)  )\d[\d,]*( / |  \S.*  )", "$1[bytes]$2"),
    // Programmers' files are checked with clang++ where there is one.
    (r"(  programmers  .*  )(?:clan)?g\+\+ \[version\]", "$1[compiler]"),
];

/// What rustc, Cargo, g++ and Python say. The place stays, and the wording goes.
const DIAGNOSTICS: Filters = &[
    (
        r"(?m)^(error|warning)(?:\[E\d+\])?: .*\n *--> (.*\.(?:rs|toml):\d+)(?::\d+)?\n(?:[ \d]*(?:[|=]|\.\.\.|:::).*\n|\d+ [-+~] .*\n|(?:help|note): .*\n +(?:\||-->).*\n)*\n?",
        "$1: [diagnostic]\n --> $2\n",
    ),
    (r"(?m)^error: (?:could not compile `|aborting due to ).*\n\n?", ""),
    (r"(?m)^(?:For more information about .*`rustc --explain|Some errors have detailed).*\n", ""),
    (r"(?m)^error: failed to load manifest .*\n(?:(?:referenced |Caused by:|  ).*\n|\n)*", ""),
    (r"(?m)^.*\.cpp: In function .*\n", ""),
    (r"(\.cpp:\d+):\d+: error: .*\n(?:[ \d]+\|.*\n)*", "$1: error: [diagnostic]\n"),
    (r"\S*python[\d.]*: can't open file .*", "python3: [diagnostic]"),
    (r"(?:Traceback .*\n)? +(File .*, line \d+).*\n(?: {10}.*\n)* +(\w+Error).*", "        $1: $2"),
    (r"(?m)^ +(File .*Error)$", "        $1"),
];

/// What judged programs print.
const RUNS: Filters = &[
    (r"(thread '.*') \(\d+\)", "$1"),
    // A solution that writes without reading races with the interactor's first line.
    (r"( dialogue:\n)( +solution: .*\n)( +interactor: .*\n)", "$1$3$2"),
    (r"(the end of the dialogue:\n)(?: {8}.*\n)+", "$1        [lines]\n"),
    (r" \(core dumped\)", ""),
    (r"\x1b", "␛"),
    (r"\r", "␍"),
];
