use super::draft::{Draft, Style};
use super::layout;
use super::name::Name;
use crate::terminal::{self, say, short_path};
use anyhow::Result;
use judge_workspace::Workspace;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// JUDGE-ID in lower case, such as boj-1000, swea-1206 or atcoder-abc300-a
    problem: String,
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(super) fn run(self, workspace: &Workspace) -> Result<()> {
        let name = Name::parse(&self.problem, &workspace.judges)?;
        let link = name.link();
        let draft = Draft {
            name: name.whole,
            judge: name.judge,
            is_judge_known: true,
            title: None,
            link: link.as_deref(),
            time_limit_ms: name.judge.time_limit_ms,
            memory_limit_mb: name.judge.memory_limit_mb,
            is_interactive: false,
            style: self.style,
        };
        let [folder, data_dir] = layout::create(workspace, &draft)?;
        let [folder, manifest, source, data_dir] =
            [&folder, &folder.join("Cargo.toml"), &folder.join("src/main.rs"), &data_dir]
                .map(|path| short_path(path));
        let (judge, problem) = (terminal::judge(), name.whole);
        say(format_args!(
            "Created {folder} and {data_dir}. Next:\n  \
             check the link and the limits in {manifest}\n  \
             write the solution in {source}\n  \
             drop downloaded samples, such as input.txt and output.txt, into {data_dir}\n    \
             or paste one: {judge} add {problem} sample\n  \
             {judge} test {problem}\n  \
             {judge} bundle {problem}"
        ));
        Ok(())
    }
}
