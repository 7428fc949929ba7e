//! Runs a solution from its first token to its exit status.

use crate::error::require;
use crate::input::Source;
use crate::output::Sink;
use crate::platform;
use crate::report::report;
use crate::{Input, Output, Result};

/// Runs `solve` on the standard streams, and exits.
///
/// The status is 1, with one line on standard error, if the input is bad or the output cannot be
/// written. Input left over gets a warning and status 0, because a judge counts any other status
/// as a runtime error.
pub fn run(solve: impl FnOnce(&mut Input, &mut Output) -> Result<()>) -> ! {
    let mut stdout = |bytes: &[u8], flush| {
        if !platform::write_output(bytes, flush) {
            platform::write_error(b"error: cannot write the output\n");
            platform::exit(1);
        }
    };
    let mut stderr = |bytes: &[u8], _| platform::write_error(bytes);
    platform::exit(run_with_streams(&mut platform::read, &mut stdout, &mut stderr, solve))
}

/// The output and exit status of a solution that ran in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
    /// Its exit status.
    pub status: i32,
}

/// Like [`run`], but in memory, for tests.
pub fn run_on(
    input: impl AsRef<[u8]>,
    solve: impl FnOnce(&mut Input, &mut Output) -> Result<()>,
) -> Outcome {
    let mut input = input.as_ref();
    capture(&mut |buffer| std::io::Read::read(&mut input, buffer).ok(), solve)
}

pub(crate) fn capture(
    source: Source,
    solve: impl FnOnce(&mut Input, &mut Output) -> Result<()>,
) -> Outcome {
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let status = run_with_streams(
        source,
        &mut |bytes, _| stdout.extend_from_slice(bytes),
        &mut |bytes, _| stderr.extend_from_slice(bytes),
        solve,
    );
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
    Outcome { stdout, stderr, status }
}

fn run_with_streams(
    source: Source,
    stdout: Sink,
    stderr: Sink,
    solve: impl FnOnce(&mut Input, &mut Output) -> Result<()>,
) -> i32 {
    let mut input = Input::new(source);
    let mut output = Output::new(stdout);
    let solved = solve(&mut input, &mut output);
    let is_fatal = solved.is_err() || input.suspect_row.is_some();
    // An interactive judge may keep the input open until the solution has ended.
    input.scanner.exhausted |= output.was_flushed && !is_fatal;
    // Flush first, since looking for leftover input waits for the user at a terminal.
    output.flush();
    let finished = solved.and_then(|()| require(!input.scanner.next_token(), "no more input"));
    let failed = input.scanner.unreadable || finished.is_err() && is_fatal;
    output.sink = stderr;
    if input.scanner.unreadable {
        output.append(b"error: cannot read the input\n");
    } else if let Err(error) = finished {
        output.append(if failed { b"error: " } else { b"warning: " });
        report(error, &mut input, &mut output);
    }
    i32::from(failed)
}
