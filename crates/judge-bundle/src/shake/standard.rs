//! Tables about the standard library. They mainly tell which imports are traits, which a method
//! call can need although no code names them.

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

/// The names in std's other modules that no method call needs imported: common types, and traits
/// that every prelude has or that have no methods.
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

/// Common traits whose methods are few, and the same in every version.
const METHODS: [(&str, &str, &[&str]); 9] = [
    ("borrow", "Borrow", &["borrow"]),
    ("borrow", "BorrowMut", &["borrow_mut"]),
    ("fmt", "Debug", &["fmt"]),
    ("fmt", "Display", &["fmt"]),
    ("fmt", "Write", &["write_str", "write_char", "write_fmt"]),
    ("hash", "BuildHasher", &["build_hasher", "hash_one"]),
    ("hash", "Hash", &["hash", "hash_slice"]),
    ("iter", "FromIterator", &["from_iter"]),
    ("str", "FromStr", &["from_str"]),
];

/// The methods that a type can get from a derive or a blanket impl, and that can return a type of
/// the program.
pub(super) const COMMON_METHODS: [&str; 9] =
    ["borrow", "borrow_mut", "clamp", "clone", "into", "into_iter", "max", "min", "to_owned"];

/// Common types that the prelude or a glob brings in.
pub(super) const COMMON_TYPES: [&str; 15] = [
    "BTreeMap",
    "BTreeSet",
    "BinaryHeap",
    "Box",
    "BufReader",
    "BufWriter",
    "Default",
    "HashMap",
    "HashSet",
    "Option",
    "Rc",
    "RefCell",
    "String",
    "Vec",
    "VecDeque",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Need {
    /// The import is needed only where one of these methods is called.
    ForCalls(&'static [&'static str]),
    Always,
}

/// Says when a method call could need an import of `path`. An unknown path is always needed.
pub(super) fn need(path: &[String]) -> Need {
    match &path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [.., last] if !last.starts_with(char::is_uppercase) => Need::ForCalls(&[]),
        ["std" | "core" | "alloc", module, .., last] => {
            if WITHOUT_TRAITS.contains(module) || NEVER_NEEDED.contains(last) {
                return Need::ForCalls(&[]);
            }
            let known = METHODS.iter().find(|known| (known.0, known.1) == (module, last));
            known.map_or(Need::Always, |known| Need::ForCalls(known.2))
        }
        _ => Need::Always,
    }
}
