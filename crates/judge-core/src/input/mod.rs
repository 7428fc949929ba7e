//! The reader.

mod choices;
mod digits;
mod numbers;
mod scanner;
#[cfg(test)]
mod tests;
mod text;

pub use choices::Choices;
pub(crate) use scanner::{SHORT_TOKEN, Scanner, Source, is_blank};

/// Standard input, as a stream of tokens with blanks between them.
///
/// Blanks are ASCII whitespace, the no-break, zero-width and ideographic spaces that come with
/// text from the web, and the byte order mark. Every method takes time linear in the bytes it
/// consumes, and none panics. Its `expected` argument names the value for the error message:
///
/// ```
/// let outcome = judge_core::run_on("\n\nten", |input, _| input.count("N").map(drop));
/// assert_eq!(outcome.stderr, "error: line 3: expected N, found \"ten\"\n");
/// ```
pub struct Input<'a> {
    pub(crate) scanner: Scanner<'a>,
    /// The line of the first row of digits that continued on the next line. That is allowed, but it
    /// is the likely cause if tokens are later missing or left over.
    pub(crate) suspect_row: Option<u64>,
}

impl<'a> Input<'a> {
    pub(crate) fn new(source: Source<'a>) -> Self {
        Self { scanner: Scanner::new(source), suspect_row: None }
    }

    /// Skips blanks, and says whether a token follows: for tokens that run to the end of the input.
    /// Indentation and empty lines are blanks too, so read lines with [`Self::next_line`].
    pub fn has_more(&mut self) -> bool {
        self.scanner.next_token()
    }
}
