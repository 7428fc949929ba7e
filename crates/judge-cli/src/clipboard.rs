//! Puts text on the clipboard, through the system's own programs. On X11 and Wayland the clipboard
//! lives in a process, and theirs stays after `judge` has ended.

use anyhow::{Context, Result, bail, ensure};
use judge_problem::Limits;
use judge_runner::Program;
use std::io::{self, Seek, Write};
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{env, thread};

const TIMEOUT: Duration = Duration::from_secs(3);

struct Tool {
    /// Set in a session that has this clipboard.
    variable: Option<&'static str>,
    copy: &'static str,
    paste: &'static str,
}

const TOOLS: [Tool; 5] = [
    Tool { variable: None, copy: "pbcopy", paste: "pbpaste" },
    Tool {
        variable: Some("WAYLAND_DISPLAY"),
        copy: "wl-copy --type text/plain",
        paste: "wl-paste",
    },
    Tool {
        variable: Some("DISPLAY"),
        copy: "xclip -selection clipboard",
        paste: "xclip -selection clipboard -o",
    },
    Tool {
        variable: Some("DISPLAY"),
        copy: "xsel --clipboard --input",
        paste: "xsel --clipboard --output",
    },
    Tool {
        variable: None,
        copy: "clip.exe",
        paste: "powershell.exe -NoProfile -Command Get-Clipboard -Raw",
    },
];

/// Succeeds only once the text has been read back.
pub(crate) fn copy(text: &str) -> Result<()> {
    let is_in_session = |tool: &&Tool| {
        tool.variable.is_none_or(|name| env::var_os(name).is_some_and(|it| !it.is_empty()))
    };
    let mut failure = None;
    for tool in TOOLS.iter().filter(is_in_session) {
        match tool.copy(text) {
            Ok(()) => return Ok(()),
            Err(error)
                if error
                    .downcast_ref()
                    .is_some_and(|it: &io::Error| it.kind() == io::ErrorKind::NotFound) => {}
            Err(error) => failure = failure.or(Some(error.context(format!("`{}`", tool.copy)))),
        }
    }
    Err(failure.context(
        "there is no clipboard here; it takes a desktop session, and on Linux xclip, xsel or wl-clipboard",
    )?)
}

impl Tool {
    fn copy(&self, text: &str) -> Result<()> {
        // Files, since the process that stays behind would hold a pipe open.
        let (mut input, mut complaint) = (tempfile::tempfile()?, tempfile::tempfile()?);
        input.write_all(text.as_bytes()).and_then(|()| input.rewind())?;
        let mut command = parse(self.copy)?.command();
        command.stdin(input).stdout(Stdio::null()).stderr(complaint.try_clone()?);
        // Out of our process group, so that Ctrl-C does not empty the clipboard.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let (mut child, start) = (command.spawn()?, Instant::now());
        loop {
            match child.try_wait()? {
                Some(status) if !status.success() => {
                    complaint.rewind()?;
                    bail!("{status}: {}", io::read_to_string(complaint)?.trim_end());
                }
                Some(_) if self.holds(text)? => return Ok(()),
                _ => {}
            }
            if start.elapsed() > TIMEOUT {
                child.kill()?;
                bail!("the clipboard did not take the text");
            }
            thread::sleep(Duration::from_millis(2));
        }
    }

    fn holds(&self, text: &str) -> Result<bool> {
        let run = parse(self.paste)?.run_with(Stdio::null(), Limits::only_time(TIMEOUT))?;
        ensure!(run.exceeded.is_none(), "the clipboard does not answer");
        // Some systems change the line endings, or add a last one.
        Ok(String::from_utf8_lossy(&run.stdout).trim_end().lines().eq(text.trim_end().lines()))
    }
}

fn parse(line: &str) -> Result<Program> {
    Program::parse(line).map_err(anyhow::Error::msg)
}
