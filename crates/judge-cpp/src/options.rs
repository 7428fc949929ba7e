//! What a caller may choose about the file.

/// How to write the C++ file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The problem's name, for the header comment. What cannot stand there becomes `_`.
    pub title: String,
    /// Licence notices, which the header comment carries in the same way.
    pub notices: String,
    /// Words that must not appear in the file, even inside other words.
    pub refused_words: Vec<String>,
    /// Whether to add `#pragma GCC optimize("O2")`, for a judge that does not optimise.
    pub optimize_pragma: bool,
}
