//! Explains a compile error of the file in terms of the user's own source.

use super::compiler::LocalCompiler;
use super::request::{Request, Submission};
use itertools::Itertools;
use judge_bundle::Bundle;
use judge_problem::{Language, short_path};

const SHOWN_LINES: usize = 40;

/// The compiler ran, and refused the file.
#[derive(Debug)]
pub struct Refusal {
    pub judge: String,
    pub compiler: String,
    pub command_line: String,
    pub cause: RefusalCause,
    pub diagnostics: String,
}

/// The likely reason why the judge's compiler refuses what Cargo builds.
#[derive(Debug)]
pub enum RefusalCause {
    /// The judge has other versions of the crates.
    JudgesCrates,
    OlderCompiler,
    /// The code turns on an unstable feature.
    NightlyFeature,
    /// The code was moved to another edition, as this says.
    Edition(String),
    Bundler,
    Translator,
}

impl Refusal {
    pub(super) fn new(
        request: &Request,
        submission: &Submission,
        compiler: &LocalCompiler,
        command_line: String,
        diagnostics: &str,
    ) -> Self {
        let has_error = |code: &str| diagnostics.contains(&format!("error[{code}]"));
        let has_crates = !submission.external_crates.is_empty();
        let cause = match request.language {
            Language::Cpp => RefusalCause::Translator,
            Language::Rust if has_error("E0554") || has_error("E0725") => {
                RefusalCause::NightlyFeature
            }
            // That error is for what was still unstable, and so is not the crates' fault.
            Language::Rust if has_crates && !has_error("E0658") => RefusalCause::JudgesCrates,
            Language::Rust if compiler.is_older_than_users(request) => RefusalCause::OlderCompiler,
            Language::Rust => request
                .edition_change(&submission.edition)
                .map_or(RefusalCause::Bundler, RefusalCause::Edition),
        };
        let mut lines = diagnostics.lines().take(SHOWN_LINES);
        let diagnostics = match &submission.bundle {
            Some(bundle) => at_users_lines(lines, bundle),
            None => lines.join("\n"),
        };
        let (judge, compiler) = (request.judge().name.clone(), compiler.to_string());
        Self { judge, compiler, command_line, cause, diagnostics }
    }
}

/// Replaces each place in the bundle, and each line number beside its code, with the user's own.
fn at_users_lines<'a>(lines: impl Iterator<Item = &'a str>, bundle: &Bundle) -> String {
    let mut is_traced = false;
    let mut rewrite = |line: &str| {
        if let Some((margin, place)) = line.split_once("--> ").filter(|it| it.0.trim().is_empty()) {
            is_traced = false;
            let (row, column) = place.strip_prefix("submission.rs:")?.split_once(':')?;
            let origin = bundle.origin(row.parse().ok()?, column.parse().ok()?)?;
            is_traced = true;
            return Some(format!("{margin}--> {}:{}", short_path(&origin.file), origin.line));
        }
        // A suggested change has one of the other marks after its number.
        let end = line.find(['|', '-', '+', '~']).filter(|_| is_traced)?;
        let (number, code) = (line[..end].strip_suffix(' ')?, &line[end..]);
        let origin = bundle.origin(number.trim().parse().ok()?, 1);
        let own = origin.map(|it| it.line.to_string()).unwrap_or_default();
        Some(format!("{own:>0$} {code}", number.len()))
    };
    lines.map(|line| rewrite(line).unwrap_or_else(|| line.into())).join("\n")
}
