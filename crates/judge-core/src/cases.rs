//! SWEA's numbered answers.

use crate::{Input, Output, Print, Result};

/// Reads the number of cases, and prints `#t answer` for each, with `t` counted from 1.
///
/// ```
/// let outcome = judge_core::run_on("2 10 20", |input, output| {
///     judge_core::numbered_cases(input, output, |input| Ok(input.int::<i32>("N")? + 1))
/// });
/// assert_eq!(outcome.stdout, "#1 11\n#2 21\n");
/// ```
#[inline]
pub fn numbered_cases<T: Print>(
    input: &mut Input,
    output: &mut Output,
    mut solve_case: impl FnMut(&mut Input) -> Result<T>,
) -> Result<()> {
    for case in 0..input.count("the number of cases")? {
        output.numbered(case + 1, solve_case(input)?);
    }
    Ok(())
}

impl Output<'_> {
    /// Writes the line `#case answer`, for a loop of your own: when the input has no count, say.
    pub fn numbered(&mut self, case: impl Print, answer: impl Print) {
        self.append(b"#");
        self.line((case, answer));
    }

    /// Writes `#case` on a line of its own, and then a line for each of `rows`.
    ///
    /// ```
    /// let outcome = judge_core::run_on("", |_, output| {
    ///     output.numbered_lines(1, [[1, 2], [4, 3]]);
    ///     Ok(())
    /// });
    /// assert_eq!(outcome.stdout, "#1\n1 2\n4 3\n");
    /// ```
    pub fn numbered_lines(&mut self, case: impl Print, rows: impl IntoIterator<Item = impl Print>) {
        self.append(b"#");
        self.line(case);
        rows.into_iter().for_each(|row| self.line(row));
    }
}
