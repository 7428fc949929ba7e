//! Makes the file of a function-style problem: its shim as C++, and then the judge's functions.

use super::cpp;
use super::request::{Request, Submission};
use crate::{Advice, Result};
use anyhow::{Error, anyhow};
use judge_function::{Interface, Route, Shim};
use judge_problem::find::FUNCTION_STYLE_ADVICE;
use judge_problem::{Language, Sources};
use std::path::Path;

const CLOCK_NEEDS_HEADER: &str = "`Instant` or `SystemTime` makes the file include <chrono>, and \
    some of this judge's problems allow no header; if this one does not, count steps instead";

/// Points a binary that only exports functions to this feature.
pub(super) fn with_advice(error: Error) -> Error {
    match error.downcast_ref().is_some_and(judge_cpp::Error::is_function_style) {
        true => anyhow!("{error}. {FUNCTION_STYLE_ADVICE}"),
        false => error,
    }
}

pub(super) fn generate(request: &Request, build_dir: &Path, shake: bool) -> Result<Submission> {
    let problem = request.problem;
    if request.language != Language::Cpp {
        let cause = anyhow!(
            "a function-style problem is linked to the judge's C++, so its file is C++ too"
        );
        return Err(crate::Error::avoidable(cause, Advice::LeaveOutRust));
    }
    let interface = Interface::of(problem)?;
    let shim = Shim::write(problem, &interface)?;
    let sources = Sources {
        manifest_path: shim.manifest_path,
        binary: shim.name.into(),
        features: Vec::new(),
        no_default_features: false,
        ..problem.sources.clone()
    };
    let problem = &mut problem.clone();
    problem.sources = sources;
    let mut submission = cpp::generate(&Request { problem, ..*request }, build_dir, shake)?;
    if request.compiler().refuses_printing_functions && submission.source.contains("<chrono>") {
        submission.warnings.push(CLOCK_NEEDS_HEADER.into());
    }
    submission.source += &interface.wrappers(Route::File);
    submission.read_files.extend(interface.grader_files().iter().cloned());
    Ok(Submission { interface: Some(interface), ..submission })
}
