use super::companion::{Document, LARGEST, LARGEST_MB, Sample};
use super::draft::{Draft, Style, one_line};
use super::{layout, link};
use crate::store;
use crate::terminal::{self, say, short_path};
use anyhow::{Context, Result, ensure};
use judge_workspace::report::TOLERANCE_ADVICE;
use judge_workspace::{CaseFolder, Workspace};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// One problem's JSON, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(super) fn run(self, workspace: &Workspace) -> Result<()> {
        let document = read(&self.file);
        let document = document.with_context(|| format!("cannot read {}", self.file.display()))?;
        import(workspace, &document, self.style)
    }
}

fn read(path: &Path) -> Result<Document> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(LARGEST + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LARGEST, "it is over {LARGEST_MB} MiB");
    Document::parse(&bytes)
}

/// Creates the document's problem unless it exists, and stores the samples that it lacks.
pub(super) fn import(workspace: &Workspace, document: &Document, style: Style) -> Result<()> {
    let title = document.title();
    let (stem, judge) = link::identify(&document.url, title.unwrap_or_default(), &workspace.judges);
    let name = name_in(workspace, &document.url, stem, judge.is_some());
    if !workspace.has_problem(&name) {
        let is_judge_known = judge.is_some();
        let judge = judge.map_or_else(|| workspace.judges.get(None), Ok)?;
        let draft = Draft {
            name: &name,
            judge,
            is_judge_known,
            title,
            link: Some(&*document.url).filter(|link| !link.is_empty()),
            time_limit_ms: document.time_limit_ms().unwrap_or(judge.time_limit_ms),
            memory_limit_mb: document.memory_limit_mb().or(judge.memory_limit_mb),
            is_interactive: document.is_interactive(),
            style,
        };
        let [folder, _] = layout::create(workspace, &draft)?;
        let title = title.map(|title| format!(" for {}", one_line(title))).unwrap_or_default();
        say(format_args!("Created {}{title}", short_path(&folder.join("src/main.rs"))));
        advise(&name, document);
    }
    if document.is_interactive() {
        terminal::note(format_args!(
            "{name} is interactive, so its samples are dialogues and are not stored; play the \
             judge in examples/{name}-interactor.rs, and `add` the input that it should read"
        ));
        return Ok(());
    }
    let folder = workspace.data_dir().join(&name);
    let mut added = 0;
    for sample in &document.tests {
        added += usize::from(add_sample(&folder, sample)?);
    }
    let total = document.tests.len();
    say(format_args!("{name}: {added} of {total} samples added to {}", short_path(&folder)));
    Ok(())
}

/// On an unknown site two links may give one `stem`, so there only the link tells a problem.
fn name_in(workspace: &Workspace, link: &str, stem: String, is_site_known: bool) -> String {
    if is_site_known && workspace.has_problem(&stem) {
        return stem;
    }
    let has_link =
        |name: &String| workspace.problem(name).is_ok_and(|problem| problem.url() == Some(link));
    workspace.names().into_iter().find(has_link).unwrap_or_else(|| {
        let (mut name, mut number) = (stem.clone(), 1);
        while workspace.has_problem(&name) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        name
    })
}

/// Says what the document hints at but cannot state.
fn advise(name: &str, document: &Document) {
    let is_fraction = |word: &str| word.contains('.') && word.parse::<f64>().is_ok();
    if document.tests.iter().any(|sample| sample.output.split_whitespace().any(is_fraction)) {
        terminal::note(format_args!("{name} has decimals in its answers; {TOLERANCE_ADVICE}"));
    }
    if document.uses_files() {
        terminal::warning(format_args!(
            "{name} reads or writes files on its judge, but is tested here on the standard streams"
        ));
    }
}

/// Says whether it was stored: it is not if a case has its input.
fn add_sample(folder: &Path, sample: &Sample) -> Result<bool> {
    let (input, answer) = (sample.input.as_bytes(), sample.output.as_bytes());
    for case in CaseFolder::read(folder, false)?.cases {
        let stored = case.input_path().ok().and_then(|path| std::fs::read(path).ok());
        if stored.is_some_and(|stored| lines(&stored).eq(lines(input))) {
            if !case.answer().is_ok_and(|stored| lines(&stored).eq(lines(answer))) {
                terminal::warning(format_args!(
                    "{} has a sample's input but not its answer; to take the sample's, delete the \
                     case and import again",
                    short_path(&folder.join(case.name))
                ));
            }
            return Ok(false);
        }
    }
    let mut number = 1;
    while store::create_case(folder, &format!("sample-{number}"), input, answer)?.is_none() {
        number += 1;
    }
    Ok(true)
}

/// Without what editors and web pages change: blanks at the ends of lines, and a byte order mark.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    text.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}
