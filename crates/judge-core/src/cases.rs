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
        let answer = solve_case(input)?;
        output.put("#");
        output.line((case + 1, answer));
    }
    Ok(())
}
