use super::*;
use judge_problem::Data;
use judge_problem::SnapshotStreams::Both;
use rstest::rstest;
use std::process::{Command, ExitStatus};
use std::time::Duration;
use std::{env, fs};

fn printed(output: &str) -> Run {
    let (status, time) = (ExitStatus::default(), Duration::ZERO);
    Run {
        status,
        exceeded: None,
        time,
        peak_memory: None,
        stdout: output.into(),
        stderr: Vec::new(),
    }
}

fn case_with(snapshot: &Path) -> Case {
    let mut case = Case::new("a", Data::Text("".into()), None);
    case.snapshot = Some(snapshot.into());
    case
}

/// Goes through insta itself, since its leniency is what the transcript has to defeat.
#[rstest]
#[case::unchanged("#1 5\n#2 7\n", true)]
#[case::dropped_final_newline("#1 5\n#2 7", false)]
#[case::doubled_final_newline("#1 5\n#2 7\n\n", false)]
#[case::crlf("#1 5\r\n#2 7\r\n", false)]
#[case::last_trailing_space("#1 5\n#2 7 \n", false)]
fn insta_and_the_command_read_an_accepted_snapshot_alike(
    #[case] ending: &str,
    #[case] matches: bool,
    #[values(0, 40_000)] padding: usize,
    #[values(1, 2)] version: u8,
) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.b.snap");
    let [old, run] =
        ["#1 5\n#2 7\n", ending].map(|ending| printed(&("-".repeat(padding) + ending)));
    let mut stored = snapshot::file(&old, Both);
    if version == 1 {
        stored = stored.replace(&snapshot::text(&old, Both), &snapshot::transcript(&old));
    }
    fs::write(&path, &stored).unwrap();
    let case = case_with(&path);
    assert_eq!(
        Snapshot::read(&path).unwrap().unwrap().change(&run, Both, &case).is_none(),
        matches
    );
    // While snapshots are being updated, a difference writes a file instead of failing.
    let insta_agrees = matches_snapshot(&path, &text_for_insta(&run, Both, &case).unwrap())
        && fs::read_to_string(&path).unwrap() == stored
        && folder.path().read_dir().unwrap().count() == 1;
    assert_eq!(insta_agrees, matches);
}

/// Runs itself again, because insta takes its order to write only from the environment.
#[test]
fn the_command_reads_what_insta_writes() {
    let run = Run { stderr: vec![b'-'; 40_000], ..printed("\"톱니\"\t\\ \r\n\n---\nlast") };
    if let Some(folder) = env::var_os("SNAPSHOT_FOLDER") {
        return assert!(matches_snapshot(
            &Path::new(&folder).join("a.snap"),
            &snapshot::text(&run, Both)
        ));
    }
    let folder = tempfile::tempdir().unwrap();
    let mut itself = Command::new(env::current_exe().unwrap());
    itself.arg("the_command_reads_what_insta_writes");
    let written =
        itself.env("SNAPSHOT_FOLDER", folder.path()).env("INSTA_UPDATE", "always").output();
    assert!(written.unwrap().status.success());
    let path = folder.path().join("a.snap");
    assert_eq!(fs::read_to_string(&path).unwrap(), snapshot::file(&run, Both));
    assert!(snapshot::is_of_a_case(&path));
}

/// `sh` stands for the solution, so the case's input is what it does.
#[rstest]
#[case("time-limit-ms = 5", "sleep 600", Some("TLE"))]
#[case("memory-limit-mb = 20", "tail /dev/zero", Some("MLE"))]
#[case("", "echo 4", Some("wrong answer on line 1"))]
#[case("checker = \"sh -c 'cmp $1 $2'\"", "echo 4", Some("the checker says"))]
#[case("checker = 'true'", "echo 4", None)]
#[case::debug_print_of_the_test_build("checker = 'true'", "echo 4; echo here >&2", None)]
#[case("interactor = \"sh -c 'echo echo 4; read four; [ $four = 4 ] && echo 3 > $1'\"", "", None)]
fn a_case_is_judged_by_its_problems_rules(
    #[case] settings: &str,
    #[case] input: &str,
    #[case] complaint: Option<&str>,
) {
    let (_folder, solution) = package_with(settings, input);
    let (problem, found) = solution.cases().unwrap();
    let outcome = solution.check(&problem, &Solution::rules(&problem).unwrap(), &found.cases[0]);
    match complaint {
        Some(complaint) => assert!(outcome.unwrap_err().to_string().contains(complaint)),
        None => outcome.unwrap(),
    }
}

#[test]
fn a_snapshot_whose_case_is_gone_gets_a_test_of_its_own() {
    let (folder, solution) = package_with("", "");
    let snapshots = folder.path().join("tests/snapshots");
    fs::copy(snapshots.join("a.snap"), snapshots.join("gone.snap")).unwrap();
    let trials = solution.trials().unwrap();
    assert_eq!(trials.iter().map(Trial::name).collect::<Vec<_>>(), ["a", "gone.snap"]);
}

fn package_with(settings: &str, input: &str) -> (tempfile::TempDir, Solution) {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in [
        ("Cargo.toml", &*format!("[package]\nname = 'p'\n[package.metadata.judge]\n{settings}")),
        ("src/main.rs", "fn main() { println!(\"4\") }"),
        ("judge-data/p/a.in", input),
        ("judge-data/p/a.out", "3"),
        ("tests/snapshots/a.snap", &snapshot::file(&printed("4\n"), Both)),
    ] {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let solution = Solution::new("p", folder.path().to_str().unwrap().to_owned().leak(), "sh");
    (folder, solution)
}
