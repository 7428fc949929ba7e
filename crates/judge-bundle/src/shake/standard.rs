//! Which imports from outside the program matter even when no code names them.

/// The standard modules that hold no trait with methods outside the prelude.
const WITHOUT_TRAITS: [&str; 22] = [
    "array",
    "boxed",
    "cell",
    "cmp",
    "collections",
    "ffi",
    "fs",
    "marker",
    "mem",
    "num",
    "option",
    "path",
    "pin",
    "ptr",
    "rc",
    "result",
    "string",
    "sync",
    "thread",
    "time",
    "vec",
    "default",
];

/// In the other modules: common types, and traits that every prelude has or that have no methods.
const NEVER_NEEDED: [&str; 33] = [
    "Arguments",
    "AsMut",
    "AsRef",
    "Bound",
    "BufReader",
    "BufWriter",
    "Chain",
    "Chars",
    "Cow",
    "Cycle",
    "DoubleEndedIterator",
    "ErrorKind",
    "ExactSizeIterator",
    "Formatter",
    "From",
    "Fuse",
    "FusedIterator",
    "Infallible",
    "IntoIterator",
    "Iterator",
    "Map",
    "Peekable",
    "Range",
    "RangeFrom",
    "RangeFull",
    "RangeInclusive",
    "RangeTo",
    "RangeToInclusive",
    "Result",
    "Stdin",
    "StdinLock",
    "Stdout",
    "StdoutLock",
];

/// Whether importing `path` could be what makes a method call compile. In doubt, yes.
pub(super) fn could_be_trait(path: &[String]) -> bool {
    match path {
        [.., last] if !last.starts_with(char::is_uppercase) => false,
        [root, module, .., last] if ["std", "core", "alloc"].contains(&root.as_str()) => {
            !WITHOUT_TRAITS.contains(&module.as_str()) && !NEVER_NEEDED.contains(&last.as_str())
        }
        _ => true,
    }
}
