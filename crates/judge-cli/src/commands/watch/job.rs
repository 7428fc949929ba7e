//! A child `judge` that works on one problem.

use anyhow::{Context, Result};
use judge_problem::Problem;
use std::process::{ChildStdin, Command, Stdio};
use std::{env, thread};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    Check,
    Prebuild,
}

pub(super) struct Job {
    pub(super) task: Task,
    /// The child stops when this is closed, so it never outlives us.
    stdin: Option<ChildStdin>,
}

impl Job {
    /// Calls `on_end` from another thread, with whether the child succeeded.
    pub(super) fn start(
        task: Task,
        problem: &Problem,
        on_end: impl FnOnce(bool) + Send + 'static,
    ) -> Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        // With our own flags. A `--` among them would turn the last one into a problem.
        command.args(env::args_os().skip(1).filter(|word| word != "--"));
        let mut flag =
            std::ffi::OsString::from(if task == Task::Check { "--check=" } else { "--prebuild=" });
        flag.push(&problem.sources.main_file);
        // Our own temporary folder is removed however the child ends.
        command.arg(flag).stdin(Stdio::piped()).env("TMPDIR", tempfile::env::temp_dir());
        if task == Task::Prebuild {
            command.stdout(Stdio::null()).stderr(Stdio::null());
        }
        let mut child = command.spawn().context("cannot start `judge` again")?;
        let stdin = child.stdin.take();
        thread::spawn(move || on_end(child.wait().is_ok_and(|status| status.success())));
        Ok(Self { task, stdin })
    }

    pub(super) fn stop(&mut self) {
        self.stdin = None;
    }

    pub(super) fn was_stopped(&self) -> bool {
        self.stdin.is_none()
    }
}
