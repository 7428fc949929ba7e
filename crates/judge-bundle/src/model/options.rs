//! What a caller asks for, and what it gets.

use super::edition::Edition;

/// How to bundle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The editions that the judge offers, most wanted first. By default 2021, then 2024.
    pub editions: Vec<Edition>,
    /// Whether to drop layout and comments. The header comment and licence notices stay.
    pub minify: bool,
    /// Whether to remove code that `main` cannot reach. On by default.
    pub shake: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { editions: vec![Edition::E2021, Edition::E2024], minify: false, shake: true }
    }
}

/// A program in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bundle {
    /// The file's text.
    pub source: String,
    /// The edition to compile it with: the first one offered in which it keeps its meaning.
    pub edition: Edition,
}
