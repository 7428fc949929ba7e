//! Keeps a runaway solution from hanging the tests. Its real limits are for `judge test` to check.

use std::io::{self, Read};
use std::process::{Command, Output, Stdio};
use std::{thread, time::Duration};
use wait_timeout::ChildExt;

const PATIENCE: Duration = Duration::from_secs(60);
const MOST_BYTES: u64 = 1 << 28;

pub(crate) fn run_to_end(command: &mut Command) -> io::Result<Output> {
    run_within(command, PATIENCE)
}

fn run_within(command: &mut Command, patience: Duration) -> io::Result<Output> {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (stdout, stderr) = (drain(child.stdout.take()), drain(child.stderr.take()));
    let Some(status) = child.wait_timeout(patience)? else {
        child.kill()?;
        child.wait()?;
        return Err(io::Error::other(format!("the solution was stopped after {patience:?}")));
    };
    let [stdout, stderr] =
        [stdout, stderr].map(|thread| thread.join().expect("reading cannot panic"));
    Ok(Output { status, stdout: stdout?, stderr: stderr? })
}

fn drain(pipe: Option<impl Read + Send + 'static>) -> thread::JoinHandle<io::Result<Vec<u8>>> {
    thread::spawn(|| {
        let mut bytes = Vec::new();
        pipe.ok_or(io::ErrorKind::NotConnected)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_never_ends_is_stopped() {
        let error = run_within(Command::new("sleep").arg("1000"), Duration::ZERO).unwrap_err();
        assert!(error.to_string().contains("stopped"));
    }
}
