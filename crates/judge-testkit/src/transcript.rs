//! Renders a run so that a snapshot sees every byte. insta trims raw text and unifies its line
//! endings, which would hide just the slips that judges punish.

use std::process::Output;

pub(crate) fn transcript(run: &Output) -> String {
    let status = run.status.code().map_or_else(|| run.status.to_string(), |code| code.to_string());
    format!("exit {status}\n{}{}", render("stdout", &run.stdout), render("stderr", &run.stderr))
}

fn render(stream: &str, bytes: &[u8]) -> String {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines.map(|line| format!("{stream} \"{}\"\n", line.escape_ascii())).collect()
}

#[cfg(test)]
mod tests {
    use super::render;
    use rstest::rstest;
    use std::panic::catch_unwind;

    /// Goes through insta itself, since its leniency is what the rendering has to defeat.
    fn matches_snapshot(output: &'static str) -> bool {
        let folder = tempfile::tempdir().unwrap();
        let stored = format!("---\nsource: test\n---\n{}", render("stdout", b"#1 5\n#2 7\n"));
        let path = folder.path().join("output.snap");
        std::fs::write(&path, &stored).unwrap();
        let mut settings = insta::Settings::new();
        settings.set_snapshot_path(folder.path());
        settings.set_prepend_module_to_snapshot(false);
        let check = || {
            settings.bind(|| insta::assert_snapshot!("output", render("stdout", output.as_bytes())))
        };
        // While snapshots are being updated, a difference writes a file instead of panicking.
        catch_unwind(std::panic::AssertUnwindSafe(check)).is_ok()
            && std::fs::read_to_string(&path).unwrap() == stored
            && folder.path().read_dir().unwrap().count() == 1
    }

    #[rstest]
    #[case::unchanged("#1 5\n#2 7\n", true)]
    #[case::dropped_final_newline("#1 5\n#2 7", false)]
    #[case::doubled_final_newline("#1 5\n#2 7\n\n", false)]
    #[case::crlf("#1 5\r\n#2 7\r\n", false)]
    #[case::last_trailing_space("#1 5\n#2 7 \n", false)]
    fn a_snapshot_catches_every_change(#[case] output: &'static str, #[case] matches: bool) {
        assert_eq!(matches_snapshot(output), matches);
    }
}
