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
    /// The variable that is set in a session that has this clipboard.
    variable: Option<&'static str>,
    copy: &'static str,
    paste: &'static str,
    /// Whether `copy` must be given UTF-16.
    takes_utf_16: bool,
}

const TOOLS: [Tool; 5] = [
    Tool::new(None, "pbcopy", "pbpaste"),
    Tool::new(Some("WAYLAND_DISPLAY"), "wl-copy --type text/plain", "wl-paste"),
    Tool::new(Some("DISPLAY"), "xclip -selection clipboard", "xclip -selection clipboard -o"),
    Tool::new(Some("DISPLAY"), "xsel --clipboard --input", "xsel --clipboard --output"),
    // Both would otherwise use the OEM code page.
    Tool {
        takes_utf_16: true,
        ..Tool::new(
            None,
            "clip.exe",
            "powershell.exe -NoProfile -Command '[Console]::OutputEncoding = [Text.Encoding]::UTF8; Get-Clipboard -Raw'",
        )
    },
];

/// Puts `text` on the clipboard, and succeeds only once it has been read back.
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
    const fn new(variable: Option<&'static str>, copy: &'static str, paste: &'static str) -> Self {
        Self { variable, copy, paste, takes_utf_16: false }
    }

    fn copy(&self, text: &str) -> Result<()> {
        // Files, since the process that stays behind would hold a pipe open.
        let (mut input, mut complaint) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let bytes = match self.takes_utf_16 {
            true => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            false => text.as_bytes().to_vec(),
        };
        input.write_all(&bytes).and_then(|()| input.rewind())?;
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
        let held = judge_problem::text::decode(&run.stdout[..]);
        Ok(held.is_ok_and(|held| held.trim_end().lines().eq(text.trim_end().lines())))
    }
}

/// The program of a command `line`, in a locale with UTF-8. macOS's tools take their encoding from that.
fn parse(line: &str) -> Result<Program> {
    let program = Program::parse(line).map_err(anyhow::Error::msg)?;
    Ok(program.with_variable("LANG", "en_US.UTF-8").with_variable("LC_ALL", "en_US.UTF-8"))
}
