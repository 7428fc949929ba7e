//! The engine's decisions, read from its outcomes and events. A command stands in for the solution,
//! so that nothing is built.
#![cfg(unix)]

use judge_engine::{
    CaseOutcome, Engine, Error, Event, Evidence, Reporter, Result, StressFailure, StressOptions,
    Stressed, Subject, TestOptions,
};
use judge_problem::find::{Finder, Found, Overrides};
use judge_runner::Program;
use rstest::rstest;
use std::cell::RefCell;
use std::fs;
use tempfile::TempDir;

/// The loose file `a.rs` with this comment, and `files` beside it.
fn folder(comment: &str, files: &[(&str, &str)]) -> TempDir {
    let (folder, source) = (tempfile::tempdir().unwrap(), format!("// {comment}\nfn main() {{}}"));
    for (path, text) in [("a.rs", &*source), ("a.in", "1\n"), ("a.out", "1\n")].iter().chain(files)
    {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    folder
}

/// Calls `work` on the problem in `folder`, and also gives the code of each case that was reported.
fn with_engine<T>(
    folder: &TempDir,
    work: impl FnOnce(Engine, Found) -> T,
) -> (T, Vec<&'static str>) {
    let codes = RefCell::new(Vec::new());
    let note = |event: Event| {
        if let Event::CaseEnded(_, outcome) = event {
            codes.borrow_mut().push(match outcome {
                CaseOutcome::Passed(judged) | CaseOutcome::Failed(judged) => judged.verdict.code(),
                CaseOutcome::SnapshotDiffers(_) => "differs",
                CaseOutcome::NoVerdict(_) => "no verdict",
            });
        }
    };
    let engine = Engine { finder: &Finder::new(None).unwrap(), reporter: Reporter(&note) };
    let file = folder.path().join("a.rs");
    let outcome = work(engine, engine.select_one(file.to_str(), &Overrides::default()).unwrap());
    (outcome, codes.take())
}

fn command(line: &str) -> Subject {
    Subject::Command(Program::parse(line).unwrap())
}

#[rstest]
#[case::empty_line_elsewhere("", "printf '1\\n\\n'", "AC")]
#[case::empty_line_on_algospot("judge: judge = 'algospot'", "printf '1\\n\\n'", "WA")]
#[case::its_own_comparison(
    "judge: judge = 'algospot'\n// judge: compare = 'tokens'",
    "printf '1\\n\\n'",
    "AC"
)]
#[case::silent_solution("judge: interactor = 'true'", "true", "WA")]
#[case::interactor_alone("judge: interactor = 'true'\n// judge: compare = 'none'", "true", "AC")]
#[case::broken_checker("judge: checker = \"sh -c 'exit 3'\"", "cat", "no verdict")]
#[case::partial_with_a_status(
    "judge: checker = \"sh -c 'cmp $1 $2 || { echo partially correct; exit 40; }'\"",
    "echo 2",
    "PTS"
)]
fn a_run_gets_its_verdict(#[case] comment: &str, #[case] solution: &str, #[case] code: &str) {
    let options = TestOptions { subject: command(solution), ..TestOptions::default() };
    let (totals, codes) =
        with_engine(&folder(comment, &[]), |engine, found| engine.test(vec![found], &options));
    assert_eq!((totals.unwrap().all_passed(), codes), (code == "AC", vec![code]));
}

#[test]
fn only_a_case_from_stress_passes_without_an_answer() {
    let files = ["stress-1-2", "stress-test"].map(|name| format!("judge-data/a/{name}.in"));
    let folder = folder("", &[(&files[0], ""), (&files[1], "")]);
    let options = TestOptions { subject: command("cat"), ..TestOptions::default() };
    assert_eq!(
        with_engine(&folder, |engine, found| engine.test(vec![found], &options)).1,
        ["AC", "OK", "--"]
    );
}

fn stress(folder: &TempDir, solution: &str, reference: &str) -> Result<Stressed> {
    let options = StressOptions {
        subject: Some(command(solution)),
        generator: Program::parse("sh -c 'echo 7'").ok(),
        reference: Program::parse(reference).ok(),
        size: None,
        seed: 4,
        runs: 2.try_into().unwrap(),
    };
    with_engine(folder, |engine, found| engine.stress(found, &options)).0
}

#[test]
fn a_counterexample_is_saved_once_and_only_with_a_right_reference() {
    let folder = folder("", &[]);
    let agreed = stress(&folder, "cat", "cat");
    assert!(matches!(agreed, Ok(Stressed::Passed { evidence: Evidence::AgreedWithReference, .. })));
    let Err(Error::Stress(failure)) = stress(&folder, "cat", "echo 0") else { panic!() };
    assert!(matches!(*failure, StressFailure::WrongReference { .. }));
    for new_files in [2, 0] {
        let Ok(Stressed::Failed(saved)) = stress(&folder, "echo 0", "cat") else { panic!() };
        assert_eq!((&*saved.name, saved.files.len()), ("stress-4", new_files));
    }
}

#[test]
fn a_taken_name_is_refused_before_any_text_is_read() {
    let folder = folder("", &[("judge-data/a/Own.in", "")]);
    let refusal = |name| {
        let attempt =
            |engine: Engine, found: Found| engine.add(&found.problem.unwrap(), name, false).err();
        match with_engine(&folder, attempt).0 {
            Some(Error::CaseExists { replaceable_as, .. }) => replaceable_as,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(["own", "a"].map(refusal), [Some("Own".into()), None]);
}
