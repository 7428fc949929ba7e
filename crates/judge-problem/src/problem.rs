//! A problem, and the limits and cases that follow from its judge and settings.

use crate::Limits;
use crate::case::Cases;
use crate::compare::Comparison;
use crate::digest;
use crate::judges::{Judge, Language};
use crate::settings::{Role, Settings};
use crate::sources::{EntryPoint, Example, Sources};
use anyhow::{Result, bail};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The least stack of a C++ file. Only the part that is used counts against the memory limit.
const CPP_STACK_MB: u64 = 256;

/// The least stack under a cap on address space, where even unused stack is lost to the heap.
const CAPPED_CPP_STACK_MB: u64 = 16;

#[derive(Clone, Debug)]
pub struct Problem {
    /// The name that the user sees. It is a path where several selected problems have one name.
    pub name: String,
    /// The name that its files are stored under, which is the same in every selection.
    pub file_stem: String,
    /// What to type to name this problem, for advice such as `judge accept ARGUMENT`.
    pub argument: String,
    pub sources: Sources,
    pub judge: Judge,
    /// Where the judge was learnt from, in a word or two. `None` if nothing names one.
    pub judge_source: Option<&'static str>,
    pub settings: Settings,
    /// The file that holds its own settings.
    pub(crate) settings_file: PathBuf,
    /// For each setting that it shares with other problems, the file that holds it.
    pub(crate) inherited_settings: BTreeMap<String, PathBuf>,
    /// The settings that are comments in the solution.
    pub(crate) commented_settings: Vec<String>,
    /// The files outside its sources and manifests that can change its judge or its settings.
    pub config_files: Vec<PathBuf>,
    /// The folder that paths in its own settings start from, and that its helpers run in.
    pub folder: PathBuf,
    pub examples: BTreeMap<Role, Example>,
    /// With a role and `.rs` after it, the path at which the user can add an example.
    pub example_prefix: PathBuf,
    /// The folder that holds its own cases, and takes new ones.
    pub cases_dir: PathBuf,
    pub(crate) other_cases: OtherCases,
    /// Whether having no cases is a failure. It is not for one of many solutions that merely lie
    /// in a folder, since most people keep cases for only a few.
    pub needs_cases: bool,
    /// Whether its checker is a program that reads no file but its three arguments.
    pub has_self_contained_checker: bool,
    pub snapshots_dir: PathBuf,
    /// The top folder of the user's files that this problem is among.
    pub root: PathBuf,
    pub target_dir: PathBuf,
    /// What the user should know before trusting a verdict.
    pub notes: Vec<String>,
}

/// A problem's cases outside its own data folder.
#[derive(Clone, Debug, Default)]
pub(crate) struct OtherCases {
    pub(crate) cases: Cases,
    /// The files and folders that they are read from, or would be.
    pub(crate) paths: Vec<PathBuf>,
    /// Why they cannot be read or judged. Only a command that needs the cases fails.
    pub(crate) fault: Option<String>,
    /// The place that the user has named for this run, whose cases replace the problem's own.
    pub(crate) replacement: Option<PathBuf>,
}

impl Problem {
    /// The folder for its builds, which no other root uses, even with the same `CARGO_TARGET_DIR`.
    pub fn builds_dir(&self) -> PathBuf {
        let owner = digest::of(self.root.as_os_str().as_encoded_bytes());
        self.target_dir.join(format!("judge/{owner:016x}"))
    }

    /// The limits of the native build. If the problem is submitted as C++, it has that file's stack.
    pub fn limits(&self) -> Limits {
        let limits = self.submission_limits();
        match self.judge.language {
            Language::Rust => limits,
            Language::Cpp => Limits { stack_mb: Some(self.cpp_stack_mb()), ..limits },
        }
    }

    /// The limits of the file that is submitted, which are the judge's own.
    pub fn submission_limits(&self) -> Limits {
        self.judge.limits(&self.settings)
    }

    /// The stack of the C++ file, which makes its own on the heap.
    pub fn cpp_stack_mb(&self) -> u64 {
        let Limits { stack_mb, address_space_mb, .. } = self.submission_limits();
        let least = if address_space_mb.is_some() { CAPPED_CPP_STACK_MB } else { CPP_STACK_MB };
        stack_mb.unwrap_or(0).max(least)
    }

    pub fn comparison(&self) -> Comparison {
        self.settings.compare.unwrap_or(self.judge.compare)
    }

    /// Whether a command or an example plays `role`.
    pub fn has(&self, role: Role) -> bool {
        self.settings.command(role).is_some() || self.examples.contains_key(&role)
    }

    /// The language of its file, unless the user asks for another.
    pub fn language(&self) -> Language {
        match self.sources.entry_point {
            EntryPoint::Functions => Language::Cpp,
            EntryPoint::Binary | EntryPoint::Example => self.judge.language,
        }
    }

    /// Whether a case is the JSON arguments of `solution`, and an answer its JSON result.
    pub fn has_json_cases(&self) -> bool {
        self.sources.entry_point == EntryPoint::Functions && self.settings.grader.is_none()
    }

    /// Whether its grader gives marks, by which a case with no answer is judged.
    pub fn is_marked(&self) -> bool {
        self.judge.graders_give_marks && self.settings.grader.is_some()
    }

    /// Whether a verdict comes from comparing with a stored answer.
    pub fn needs_answers(&self) -> bool {
        !self.has(Role::Checker)
            && !self.has(Role::Interactor)
            && !self.is_marked()
            && !matches!(self.comparison(), Comparison::None)
    }

    /// All of its cases, wherever they are kept.
    pub fn cases(&self) -> Result<Cases> {
        if let Some(fault) = &self.other_cases.fault {
            bail!("{fault}");
        }
        let mut found = Cases::default();
        if self.runs_own_cases() {
            found = Cases::in_folder(&self.cases_dir)?;
        }
        found.add(self.other_cases.cases.clone());
        if self.runs_own_cases() {
            found.assign_snapshots(&self.snapshots_dir);
        }
        found.adopt_lone_inputs(|case| !self.needs_answers() || case.has_snapshot());
        if let (Some(place), []) = (&self.other_cases.replacement, &found.cases[..]) {
            let notes = found.notes("").into_iter().map(|note| format!("\n{note}"));
            bail!(
                "there are no cases in {}; name the files NAME.in and NAME.out{}",
                place.display(),
                notes.collect::<String>()
            );
        }
        found.set_raw(self.settings.raw_input);
        Ok(found)
    }

    /// Whether its cases are its own, and not ones that the user has named for this run. Only its
    /// own have snapshots.
    pub fn runs_own_cases(&self) -> bool {
        self.other_cases.replacement.is_none()
    }

    /// The file in which the user can change the setting `key`.
    pub fn file_of_setting(&self, key: &str) -> &Path {
        if self.commented_settings.iter().any(|it| it == key) {
            return &self.sources.main_file;
        }
        self.inherited_settings.get(key).unwrap_or(&self.settings_file)
    }

    /// The folder that a path or a command in the setting `key` starts from.
    pub fn folder_of_setting(&self, key: &str) -> &Path {
        self.file_of_setting(key).parent().unwrap_or(&self.folder)
    }

    /// The files and folders that define the problem: its solution, helpers, settings and cases.
    /// A folder stands for all that is in it, and some may not exist yet.
    pub fn defining_paths(&self) -> impl Iterator<Item = &Path> {
        let OtherCases { cases, paths, .. } = &self.other_cases;
        let own = [&self.sources.main_file, &self.settings_file, &self.cases_dir].into_iter();
        let helpers = self.examples.values().map(|example| &example.main_file);
        let case_files = cases.cases.iter().chain(&cases.lone_inputs).flat_map(|it| it.files());
        own.chain(helpers)
            .chain(&self.config_files)
            .chain(paths)
            .map(PathBuf::as_path)
            .chain(case_files)
    }

    /// The largest size that `judge stress` asks the generator for.
    pub fn stress_size(&self) -> u64 {
        self.settings.stress_size.map_or(20, u64::from)
    }
}

impl Judge {
    /// The limits of a problem with these settings.
    pub fn limits(&self, own: &Settings) -> Limits {
        let memory_mb = own.memory_limit_mb.map(u64::from).or(self.memory_limit_mb);
        let stack_mb = self.stack_limit_mb.or(memory_mb.filter(|_| self.stack_is_memory_limit));
        let address_space = memory_mb.zip(self.extra_address_space_mb);
        Limits {
            time: Duration::from_millis(own.time_limit_ms.map_or(self.time_limit_ms, u64::from)),
            memory_mb,
            stack_mb: own.stack_limit_mb.map(u64::from).or(stack_mb),
            address_space_mb: address_space.map(|(memory, extra)| memory.saturating_add(extra)),
            output_mb: own.output_limit_mb.unwrap_or(self.output_limit_mb).get(),
            limits_files: own.output_file.is_some(),
        }
    }
}
