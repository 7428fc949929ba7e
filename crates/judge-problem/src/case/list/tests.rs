use super::*;
use rstest::rstest;
use std::fs;

fn cases(files: &[&str]) -> (tempfile::TempDir, Vec<Case>) {
    let folder = tempfile::tempdir().unwrap();
    for file in files {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, file).unwrap();
    }
    let cases = Cases::in_folder(folder.path()).unwrap().cases;
    (folder, cases)
}

#[test]
fn pairs_are_found_however_they_were_saved() {
    let files =
        ["10.in", "10.ans", "2.IN", "2.out.txt", "a.b.in", "a.b.out", "._2.in", "notes.txt"];
    let (_folder, cases) = cases(&files);
    assert!(cases.iter().all(|case| case.input().is_ok()));
    let answers: Vec<_> = cases.iter().map(|case| case.answer().unwrap()).collect();
    assert_eq!(answers, [&b"2.out.txt"[..], b"10.ans", b"a.b.out"]);
}

#[test]
fn a_missing_or_doubled_file_is_an_error() {
    let (_folder, cases) = cases(&["a.in", "b.out", "c.in", "c.out", "c.ans"]);
    assert!(cases[0].answer().unwrap_err().to_string().contains("/a.out"));
    assert!(cases[1].input().unwrap_err().to_string().contains("/b.in"));
    assert!(cases[2].answer().unwrap_err().to_string().contains("both c.ans and c.out"));
}

#[rstest]
#[case("more/deep/a.in", "more/deep/a.out", "more/deep/a")]
#[case("B.IN.TXT", "B.OUT.TXT", "B")]
#[case("input.txt", "output.txt", "input")]
#[case("sample_input (1).txt", "sample_output (1).txt", "sample_input (1)")]
#[case("Input1.TXT", "Output1.txt", "Input1")]
#[case("in1.txt", "ans1.txt", "in1")]
#[case("input2.txt", "expected_output2.txt", "input2")]
#[case("7/input.txt", "7/expected.txt", "7/input")]
#[case("a.input", "a.output", "a.input")]
#[case("7/input", "7/output", "7/input")]
#[case("in/cut-out.txt", "out/cut-out.txt", "cut-out")]
#[case("abc/in/1.in", "abc/out/1.out", "abc/1")]
#[case("input/input00.txt", "output/output00.txt", "input00")]
#[case::polygon("tests/01", "tests/01.a", "tests/01")]
#[case::coci("task.in.1", "task.out.1", "task.1")]
#[case::coci_sample("task.dummy.in.2b", "task.dummy.out.2b", "task.dummy.2b")]
fn each_form_is_a_case_as_a_pair_and_a_lone_input_alone(
    #[case] input: &str,
    #[case] answer: &str,
    #[case] name: &str,
) {
    let (_folder, found) = cases(&[input, answer, "main.txt", "input.py"]);
    let [case] = &found[..] else { panic!("{found:?}") };
    assert_eq!((&*case.name, &*case.answer().unwrap()), (name, answer.as_bytes()));
    assert!(case.input_path().unwrap().ends_with(input));

    let (folder, found) = cases(&[input]);
    assert!(found.is_empty());
    let found = Cases::in_folder(folder.path()).unwrap();
    assert_eq!((found.lone_inputs.len(), found.other_files.len()), (1, 0));
    assert_eq!(found.into_all()[0].name, name);
}

#[test]
fn a_pair_whose_names_disagree_fails() {
    let (_folder, found) = cases(&["in/1.txt", "out/01.txt"]);
    assert_eq!(found.iter().filter(|it| it.input().is_err() || it.answer().is_err()).count(), 2);
}

#[test]
fn two_forms_of_one_name_are_two_cases() {
    let (_folder, found) = cases(&["1.in", "1.out", "in/1.txt", "out/1.txt"]);
    assert_eq!(found.iter().map(|case| &*case.name).collect::<Vec<_>>(), ["1", "in/1.txt"]);
}

#[test]
#[cfg(unix)]
fn a_link_to_a_folder_above_is_not_followed() {
    let (folder, _) = cases(&["more/a.in", "more/a.out"]);
    std::os::unix::fs::symlink("..", folder.path().join("more/up")).unwrap();
    assert_eq!(Cases::in_folder(folder.path()).unwrap().cases.len(), 1);
}

#[test]
fn other_files_are_listed_except_a_readme() {
    let (folder, _) = cases(&["a.in", "a.out", "tests.zip", "more/b.out", "README.md", ".hidden"]);
    let expected = ["more/b.out", "tests.zip"].map(|file| folder.path().join(file));
    assert_eq!(Cases::in_folder(folder.path()).unwrap().other_files, expected);
}

fn snapshot_names(folder: &Path) -> Vec<String> {
    let mut found = Cases::in_folder(folder).unwrap();
    found.assign_snapshots(folder);
    let file = |case: &Case| case.snapshot.clone().unwrap().file_name().unwrap().to_owned();
    found.into_all().iter().map(|case| file(case).into_string().unwrap()).collect()
}

#[test]
fn no_two_cases_share_a_snapshot() {
    let inputs = ["a/b.in", "a__b.in", "a_/b.in", "a/_b.in", "a%5F%5Fb.in", "a___b.in"];
    let (folder, _) = cases(&[&inputs[..], &["a__b.snap"]].concat());
    let names = BTreeSet::from_iter(snapshot_names(folder.path()));
    assert!(names.len() == inputs.len() && names.contains("a__b.snap"), "{names:?}");
}

#[test]
fn a_snapshot_keeps_its_version_1_name() {
    let (folder, _) = cases(&["a__b.in", "a__b.snap", "c__d.in"]);
    assert_eq!(snapshot_names(folder.path()), ["a__b.snap", "c%5F%5Fd.snap"]);
}

#[test]
#[cfg(target_os = "linux")]
fn names_in_cp949_stay_apart() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let (folder, _) = cases(&["\u{fffd}\u{fffd}.snap"]);
    let add = |name| fs::write(folder.path().join(OsStr::from_bytes(name)), "").unwrap();
    add(b"\xb0\xa1.in");
    assert_eq!(snapshot_names(folder.path()), ["\u{fffd}\u{fffd}.snap"]);
    add(b"\xb3\xaa.in");
    assert_eq!(snapshot_names(folder.path()), ["%25B0%25A1.snap", "%25B3%25AA.snap"]);
}

#[test]
#[cfg(unix)]
fn a_link_that_leads_nowhere_fails_as_a_case() {
    let (folder, _) = cases(&[]);
    std::os::unix::fs::symlink("moved", folder.path().join("more")).unwrap();
    let found = Cases::in_folder(folder.path()).unwrap();
    assert!(found.cases[0].input().unwrap_err().to_string().contains("leads nowhere"));
    assert!(Cases::in_folder(&folder.path().join("more")).is_err());
}
