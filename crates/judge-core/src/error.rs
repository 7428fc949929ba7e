//! The error for bad input.

use std::fmt;

/// The input did not hold what was expected. Return it at once, with `?`: [`run`](crate::run)
/// adds the line and the token at the reader's position. A failed read cannot be retried.
#[derive(Debug)]
pub struct Error {
    pub(crate) expected: &'static str,
    pub(crate) blames_token: bool,
}

/// The result of reading input.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The failure of a solution's own check on what it has read.
    ///
    /// ```
    /// let outcome = judge_core::run_on("3\n5\n", |input, _| {
    ///     let (vertices, edges) = (input.count("N")?, input.count("M")?);
    ///     if edges + 1 != vertices {
    ///         return Err(judge_core::Error::expected("a tree"));
    ///     }
    ///     Ok(())
    /// });
    /// assert_eq!(outcome.stderr, "error: line 2: expected a tree\n");
    /// ```
    pub fn expected(expected: &'static str) -> Self {
        Self { expected, blames_token: false }
    }

    pub(crate) fn bad_token(expected: &'static str) -> Self {
        Self { expected, blames_token: true }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("expected ")?;
        formatter.write_str(self.expected)
    }
}

impl std::error::Error for Error {}

pub(crate) fn require(holds: bool, expected: &'static str) -> Result<()> {
    holds.then_some(()).ok_or(Error::bad_token(expected))
}
