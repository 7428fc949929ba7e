//! Says whose fault a failed check is: the solution's, the compiler's, the edition's or ours.

use super::compile::Compiled;
use super::request::Request;
use crate::sub_cases::Probe;
use crate::{Error, FailedCase, Result, panics, programs};
use judge_cpp::Exhaustion;
use judge_problem::{Language, Limit, Profile};
use judge_runner::{Judged, Program, Rules, Verdict};

/// The error for a case that the file has failed. Cargo's own build is tried on it too.
pub(super) fn for_case(compiled: &Compiled, rules: &Rules, failed: FailedCase) -> Error {
    if let Verdict::NoAnswer { .. } = failed.judged.verdict {
        return Error::NoAnswer(failed.into());
    }
    let (case, request) = (&failed.case, compiled.request);
    let program = match native(request) {
        Ok(program) => program,
        Err(error) => return error,
    };
    match rules.judge(&program, case) {
        Ok(native) if native.verdict.is_accepted() => Error::FileFails {
            suspect: suspect(compiled, &failed.judged, &native),
            failed: failed.into(),
        },
        Ok(mut judged) => {
            let sub_case =
                Probe { program: &program, rules, case }.failing_sub_case(&judged).map(Box::new);
            panics::relocate(request.problem, &mut judged.run);
            Error::SolutionFails { failed: FailedCase { judged, ..failed }.into(), sub_case }
        }
        Err(error) => Error::in_case(&case.name, error),
    }
}

/// The likely reason why the file's run was `judged` wrong, while the `native` one was right.
fn suspect(compiled: &Compiled, judged: &Judged, native: &Judged) -> String {
    let request = compiled.request;
    let change = request.edition_change(&compiled.submission.edition);
    let exhausted = Exhaustion::reported_in(&judged.run.stderr);
    match (&judged.verdict, request.language, change) {
        (_, Language::Rust, Some(change)) => {
            format!("{change}, where some code means something else")
        }
        (Verdict::Exceeded(Limit::Time), ..) => {
            format!(
                "Cargo's build takes {} ms, and the judge's is slower",
                native.run.time.as_millis()
            )
        }
        (Verdict::Exceeded(Limit::Memory), ..) => {
            "the judge's build takes more memory than Cargo's".into()
        }
        (Verdict::RuntimeError, Language::Cpp, _) if exhausted == Some(Exhaustion::Memory) => {
            "it ran out of memory, of which the C++ file needs a little more than Cargo's build"
                .into()
        }
        (Verdict::RuntimeError, Language::Cpp, _) if exhausted == Some(Exhaustion::Stack) => {
            format!(
                "it ran out of stack, as calls can take more room in C++. The file has {} MB; run \
                 the recursion on a thread with a larger `stack_size`",
                request.problem.cpp_stack_mb()
            )
        }
        (Verdict::RuntimeError, Language::Cpp, _) if judged.run.status.code().is_none() => {
            "a signal ended it. Look for `unsafe` code that goes out of bounds, which Cargo's build \
             may survive. Or a recursion has overflowed the judge's own stack, so write it as a loop"
                .into()
        }
        (_, language, _) => format!(
            "see any warning above, and look for unspecified behaviour, such as the order of a HashMap. \
             Failing that, it is a bug in the {}",
            if language == Language::Cpp { "translator" } else { "bundler" }
        ),
    }
}

/// Cargo's own build of the solution.
pub(super) fn native(request: Request) -> Result<Program> {
    programs::solution(request.problem, Profile::Release, request.reporter)
}
