//! The flags of `judge watch`.

use crate::flags::{FileFlags, SettingFlags};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A name, its ending, or a .rs file [default: whichever you save]
    pub(super) problem: Option<String>,
    /// Put each checked file on the clipboard
    #[arg(long)]
    pub(super) copy: bool,
    /// Show the input, output and standard error of passing cases too
    #[arg(long, short)]
    pub(super) verbose: bool,
    /// Look for saves five times a second, as is done anyway on a drive that sends no events
    #[arg(long)]
    pub(super) poll: bool,
    #[command(flatten)]
    pub(super) file: FileFlags,
    /// For the child: check this problem once
    #[arg(long, hide = true)]
    pub(super) check: Option<String>,
    /// For the child: build this problem's dependencies
    #[arg(long, hide = true)]
    pub(super) prebuild: Option<String>,
    #[command(flatten)]
    pub(super) settings: SettingFlags,
}
