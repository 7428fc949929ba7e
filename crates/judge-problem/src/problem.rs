//! A problem, and the limits and cases that follow from its judge and settings.

use crate::Limits;
use crate::case::{Case, Cases};
use crate::compare::Comparison;
use crate::digest;
use crate::judges::{Judge, Language};
use crate::settings::{Role, Settings};
use crate::sources::{EntryPoint, Example, Sources};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

/// As much as a usual memory limit. Only what is used counts against that.
const CPP_STACK_MB: u64 = 256;

/// Under a cap on address space, even unused stack is lost to the heap.
const CAPPED_CPP_STACK_MB: u64 = 16;

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    /// What to type to name this problem, for advice such as `judge accept ARGUMENT`.
    pub argument: String,
    pub sources: Sources,
    pub judge: Judge,
    pub settings: Settings,
    /// Where the user can change the settings.
    pub settings_file: PathBuf,
    /// Where a checker and the other helper programs run.
    pub folder: PathBuf,
    pub examples: BTreeMap<Role, Example>,
    /// With a role and `.rs` after it, the path at which the user can add an example.
    pub example_prefix: PathBuf,
    /// Holds cases, and takes new ones.
    pub cases_dir: PathBuf,
    /// The cases that are kept anywhere else.
    pub other_cases: Vec<Case>,
    /// The file that defines those, if one does.
    pub cases_file: Option<PathBuf>,
    pub snapshots_dir: PathBuf,
    /// The top folder of the user's files that this problem is among.
    pub root: PathBuf,
    pub target_dir: PathBuf,
    /// What the user should know before trusting a verdict.
    pub notes: Vec<String>,
}

impl Problem {
    /// Used by no other root, not even one with the same `CARGO_TARGET_DIR`.
    pub fn builds_dir(&self) -> PathBuf {
        let owner = digest::of(self.root.as_os_str().as_encoded_bytes());
        self.target_dir.join(format!("judge/{owner:016x}"))
    }

    /// For the native build. If the problem is submitted as C++, it has that file's stack.
    pub fn limits(&self) -> Limits {
        let limits = self.submission_limits();
        match self.judge.language {
            Language::Rust => limits,
            Language::Cpp => Limits { stack_mb: Some(self.cpp_stack_mb()), ..limits },
        }
    }

    /// For the file that is submitted: the judge's own.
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

    pub fn cases(&self) -> Result<Cases> {
        let mut found = Cases::in_folder(&self.cases_dir)?;
        found.add(self.other_cases.iter().cloned());
        found.assign_snapshots(&self.snapshots_dir);
        found.adopt_lone_inputs(|case| !self.needs_answers() || case.has_snapshot());
        Ok(found)
    }

    /// A setting that is valid, but probably a slip.
    pub fn doubt(&self) -> Option<String> {
        let Comparison::Tolerance(tolerance @ 1.0..) = self.comparison() else { return None };
        Some(format!(
            "a tolerance of {tolerance} accepts almost any number; a millionth is written 1e-6"
        ))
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
