//! Decides which problem a save belongs to, and keeps one job running at a time.

use super::args::Args;
use super::files::{Changes, Folders};
use super::job::{Job, Task};
use crate::commands::bundle::say_not_copied;
use crate::terminal::{self, say};
use anyhow::Result;
use itertools::Itertools;
use judge_engine::Engine;
use judge_problem::{Language, Problem, path_list};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

/// One save is several events, which come at once.
const DEBOUNCE: Duration = Duration::from_millis(5);
/// These count even if no build has read them yet. A checker may write other files as it runs.
const SOURCE_EXTENSIONS: [&str; 8] = ["rs", "toml", "yml", "cpp", "h", "hpp", "py", "sh"];

enum Message {
    Files(notify::Result<notify::Event>),
    JobEnded { succeeded: bool },
}

struct Session<'a> {
    engine: Engine<'a>,
    args: &'a Args,
    sender: Sender<Message>,
    folders: Folders,
    /// The problems that are known, by their main files.
    problems: BTreeMap<PathBuf, Problem>,
    /// The main file of the problem that was edited last.
    current: Option<PathBuf>,
    /// The files that the checks so far have read, wherever they are.
    sources: BTreeSet<PathBuf>,
    is_check_due: bool,
    prebuilds: VecDeque<PathBuf>,
    job: Option<Job>,
    has_copied: bool,
}

pub(super) fn watch(engine: Engine, args: &Args) -> Result<()> {
    let (sender, messages) = mpsc::channel();
    let to_session = sender.clone();
    let folders =
        Folders::new(args.poll, move |event| drop(to_session.send(Message::Files(event))))?;
    let mut session = Session {
        engine,
        args,
        sender,
        folders,
        problems: BTreeMap::new(),
        current: None,
        sources: BTreeSet::new(),
        is_check_due: false,
        prebuilds: VecDeque::new(),
        job: None,
        has_copied: false,
    };
    session.start()?;
    loop {
        session.start_next_job()?;
        let (mut events, mut next) = (Vec::new(), messages.recv().ok());
        while let Some(message) = next {
            match message {
                Message::Files(Ok(event)) if !event.need_rescan() => events.push(event),
                Message::Files(lost) => session.recover(lost.err()),
                Message::JobEnded { succeeded } => session.end_job(succeeded),
            }
            next = messages.recv_timeout(DEBOUNCE).ok();
        }
        if let Err(error) = session.take(&Changes::of(&events)) {
            terminal::error(format_args!("{error:#}"));
        }
    }
}

impl Session<'_> {
    fn start(&mut self) -> Result<()> {
        let (named, overrides) = (&self.args.problem, &self.args.settings.overrides());
        let first = match named {
            Some(name) => Some(self.engine.finder.select_one(Some(name), overrides)?.problem?),
            None => {
                self.folders.include(&self.engine.finder.top());
                self.reload();
                self.engine.finder.select_one(None, overrides).and_then(|found| found.problem).ok()
            }
        };
        self.is_check_due = first.is_some();
        let first = first.or_else(|| newest(self.problems.values()).cloned());
        // Old problems can wait until they are edited.
        self.prebuilds.clear();
        if let Some(problem) = first {
            self.problems.remove(&problem.sources.main_file);
            self.current = Some(problem.sources.main_file.clone());
            self.learn(problem);
        }
        let subject = named.as_deref().unwrap_or("a solution");
        say(format_args!("Watching. Save {subject} to test and bundle it; Ctrl-C stops."));
        Ok(())
    }

    /// Looks for problems that have appeared, or whose settings or cases have changed.
    fn reload(&mut self) {
        self.engine.finder.forget();
        let found = match &self.args.problem {
            Some(name) => self
                .engine
                .finder
                .select(std::slice::from_ref(name), &self.args.settings.overrides()),
            None => self.engine.finder.all(&self.args.settings.overrides()),
        };
        // The next check reports what is wrong with a manifest.
        found.into_iter().flatten().flat_map(|found| found.problem).for_each(|it| self.learn(it));
    }

    fn learn(&mut self, problem: Problem) {
        self.folders.include(&problem.root);
        let folders = problem
            .sources
            .local_packages
            .iter()
            .map(|it| &it.manifest_path)
            .chain([&problem.sources.main_file]);
        folders.filter_map(|file| file.parent()).for_each(|folder| self.folders.include(folder));
        let main_file = problem.sources.main_file.clone();
        let is_slow_to_build = self.args.file.choices().language_for(&problem) == Language::Cpp
            || !problem.sources.dependencies.is_empty()
            || !problem.judge.compiler(Language::Rust).crates.is_empty();
        if self.problems.insert(main_file.clone(), problem).is_none() && is_slow_to_build {
            self.prebuilds.push_back(main_file);
        }
    }

    /// Watches the files that the last check has read, wherever they are: cases, a module that
    /// `#[path]` names, or the file of an `include_str!`.
    fn learn_sources(&mut self) {
        let Some(problem) = self.current.as_ref().and_then(|it| self.problems.get(it)) else {
            return;
        };
        for path in problem.defining_paths() {
            match path.is_dir() {
                true => self.folders.include(path),
                false => self.folders.include_file(path),
            }
        }
        for file in self
            .engine
            .files_read(problem, self.args.file.choices())
            .iter()
            .flat_map(|file| file.canonicalize())
        {
            self.folders.include_file(&file);
            self.sources.insert(file);
        }
    }

    /// Checks the current problem again after the watcher has lost events, since a save may be among them.
    fn recover(&mut self, error: Option<notify::Error>) {
        if let Some(error) = error {
            terminal::warning(format_args!(
                "a save may have been missed ({error}); if this goes on, pass --poll"
            ));
        }
        self.check_again();
    }

    /// Stops the running job, so that a check of the current problem comes next.
    fn check_again(&mut self) {
        self.is_check_due = self.current.is_some();
        self.job.iter_mut().for_each(Job::stop);
    }

    fn take(&mut self, changes: &Changes) -> Result<()> {
        changes.moved.iter().for_each(|path| self.folders.forget(path));
        changes.new_folders.iter().for_each(|folder| self.folders.add(folder));
        // Any file that is not Rust may be a new case, or hold settings.
        let has_other_file = changes.saved_files.iter().any(|file| !has_extension(file, &["rs"]));
        if changes.has_manifest || has_other_file || !changes.new_folders.is_empty() {
            self.reload();
        }
        self.current.take_if(|main_file| !main_file.exists());
        // A case that `add` or `stress` has stored may fail the file that was checked last.
        let has_new_case = |Problem { cases_dir, .. }: &Problem| {
            changes.stored_files.iter().any(|file| file.starts_with(cases_dir))
                || cases_dir.is_dir()
                    && changes.new_folders.iter().any(|it| cases_dir.starts_with(it))
        };
        if self.current.as_ref().and_then(|it| self.problems.get(it)).is_some_and(has_new_case) {
            self.check_again();
        }
        let mut owners = Vec::new();
        // What came with a folder was written before that was watched.
        let arrived = changes.new_folders.iter().filter_map(|folder| {
            let inside = self.problems.values().filter(|problem| problem.root.starts_with(folder));
            Some(newest(inside)?.sources.main_file.clone())
        });
        for file in &arrived.chain(changes.saved_files.clone()).collect_vec() {
            owners.extend(self.owner(file)?.map(|owner| (owner == *file, owner)));
        }
        // A solution comes before a library that was saved with it.
        let Some((_, chosen)) = owners.iter().max_by_key(|(is_main_file, _)| is_main_file) else {
            return Ok(());
        };
        let others = owners.iter().filter(|(is_main_file, file)| *is_main_file && file != chosen);
        if let Some(files) = path_list(&others.map(|(_, file)| &**file).unique().collect_vec()) {
            terminal::note(format_args!("saved at the same time, and not checked: {files}"));
        }
        self.current = Some(chosen.clone());
        self.check_again();
        Ok(())
    }

    /// The main file of the problem to check after `file` was saved.
    fn owner(&mut self, file: &Path) -> Result<Option<PathBuf>> {
        if self.problems.contains_key(file) {
            return Ok(Some(file.into()));
        }
        let is_defined_by_it =
            |it: &Problem| it.defining_paths().any(|path| file.starts_with(path));
        if let Some(owner) = self.only_problem(is_defined_by_it) {
            return Ok(Some(owner));
        }
        if !self.sources.contains(file) && !has_extension(file, &SOURCE_EXTENSIONS) {
            return Ok(None);
        }
        if has_extension(file, &["rs"]) {
            self.engine.finder.forget();
            if let Some(found) =
                self.engine.finder.with_source(file, &self.args.settings.overrides())
            {
                let problem = found.problem?;
                let main_file = problem.sources.main_file.clone();
                // A problem that was named is the only one.
                if self.args.problem.is_some() && !self.problems.contains_key(&main_file) {
                    return Ok(None);
                }
                self.learn(problem);
                return Ok(Some(main_file));
            }
        }
        // The root's folder also holds the libraries and the other problems.
        let in_folder =
            self.only_problem(|it| it.folder != it.root && file.starts_with(&it.folder));
        Ok(in_folder.or(self.current.clone()))
    }

    /// The main file of the problem that `fits`, if just one does.
    fn only_problem(&self, fits: impl Fn(&Problem) -> bool) -> Option<PathBuf> {
        let fitting = self.problems.values().filter(|problem| fits(problem));
        Some(fitting.exactly_one().ok()?.sources.main_file.clone())
    }

    fn start_next_job(&mut self) -> Result<()> {
        if self.job.is_some() {
            return Ok(());
        }
        let (task, main_file) = match std::mem::take(&mut self.is_check_due) {
            true => (Task::Check, self.current.as_ref()),
            false => (Task::Prebuild, self.prebuilds.front()),
        };
        let Some(problem) = main_file.and_then(|file| self.problems.get(file)) else {
            return Ok(());
        };
        match task {
            Task::Check => say(""),
            Task::Prebuild => {
                terminal::progress(format_args!("building the dependencies of {}", problem.name))
            }
        }
        let sender = self.sender.clone();
        let on_end = move |succeeded| drop(sender.send(Message::JobEnded { succeeded }));
        self.job = Some(Job::start(task, problem, on_end)?);
        Ok(())
    }

    fn end_job(&mut self, succeeded: bool) {
        let Some(job) = self.job.take() else { return };
        self.has_copied |= job.task == Task::Check && succeeded;
        if job.task == Task::Check {
            self.learn_sources();
        }
        match job.task {
            _ if job.was_stopped() => {}
            Task::Prebuild => drop(self.prebuilds.pop_front()),
            Task::Check if self.args.copy && !succeeded => {
                let held = if self.has_copied {
                    "an older version"
                } else {
                    "an older version, or something else"
                };
                say_not_copied(held);
            }
            Task::Check => {}
        }
    }
}

/// The problem whose solution was written last.
fn newest<'a>(problems: impl Iterator<Item = &'a Problem>) -> Option<&'a Problem> {
    problems.max_by_key(|it| it.sources.main_file.metadata().and_then(|file| file.modified()).ok())
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|extension| own == *extension))
}
