use anyhow::{Result, ensure};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const MOST_ROUNDS: usize = 20;
const FEWEST_ROUNDS: usize = 5;
/// A contender that has used this much stops early.
const BUDGET: Duration = Duration::from_millis(1500);

/// The best wall-clock time of each. They take turns, so that a busy spell hits them all.
pub(crate) fn fastest_of_each(contenders: &[&dyn Fn() -> Result<()>]) -> Result<Vec<Duration>> {
    let mut times = vec![Vec::new(); contenders.len()];
    for round in 0..MOST_ROUNDS {
        for (contender, times) in contenders.iter().zip(&mut times) {
            if round < FEWEST_ROUNDS || times.iter().sum::<Duration>() < BUDGET {
                let start = Instant::now();
                contender()?;
                times.push(start.elapsed());
            }
        }
    }
    Ok(times.into_iter().filter_map(|times| times.into_iter().min()).collect())
}

pub(crate) fn milliseconds(time: Duration) -> String {
    let milliseconds = time.as_secs_f64() * 1e3;
    format!("{milliseconds:.*} ms", if milliseconds < 10.0 { 2 } else { 0 })
}

/// The command's standard output.
pub(crate) fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output()?;
    ensure!(
        output.status.success(),
        "{command:?} failed\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output.stdout)
}

pub(crate) fn run_silently(command: &mut Command) -> Result<()> {
    ensure!(command.stdout(Stdio::null()).status()?.success(), "{command:?} failed");
    Ok(())
}
