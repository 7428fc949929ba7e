use super::*;
use crate::process::Run;
use judge_problem::SnapshotStreams::{self, Both, Stdout};
use judge_problem::{Case, Data};
use rstest::rstest;

fn printed(stdout: impl Into<Vec<u8>>, stderr: impl Into<Vec<u8>>) -> Run {
    let (status, time, stdout, stderr) =
        (Default::default(), Default::default(), stdout.into(), stderr.into());
    Run { status, exceeded: None, time, peak_memory: None, stdout, stderr }
}

fn change(
    stored: &str,
    run: &Run,
    streams: SnapshotStreams,
    answer: Option<&str>,
) -> Option<Change> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, stored).unwrap();
    let case = Case::new("", Data::Text("".into()), answer.map(|text| Data::Text(text.into())));
    Snapshot::read(file.path()).unwrap().unwrap().change(run, streams, &case)
}

fn numbers(separator: &str) -> String {
    (1..=50_000).map(|number| format!("{number}{separator}")).collect()
}

#[test]
fn every_byte_survives_in_both_forms() {
    let bytes: Vec<u8> = (0..=255).collect();
    for run in [printed(&*bytes, "\n"), printed(bytes.repeat(500), bytes.repeat(900))] {
        assert!(change(&file(&run, Both), &run, Both, None).is_none());
        assert!(change(&file(&run, Both).replace('\n', "\r\n"), &run, Both, None).is_none());
    }
}

/// Stored snapshots hold these hashes and bounds.
#[test]
fn the_form_of_a_block_is_fixed() {
    let text = text(&printed(numbers("\n"), ""), Both);
    let first =
        r#"stdout line=1 bytes=1940 xxh3=b81d84705143d836 "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n""#;
    assert_eq!(text.lines().nth(1), Some(first));
}

#[rstest]
#[case::many_lines(numbers("\n").into())]
#[case::one_line(numbers(" ").into())]
#[case::long_escapes([&[0xff; 40][..], b"\n"].concat().repeat(12_800))]
#[case::short_and_long_lines([[0xff, b'\n'].repeat(12_700), vec![0xff; 3_000_000]].concat())]
fn a_large_run_has_a_small_snapshot_that_misses_no_byte(#[case] output: Vec<u8>) {
    let stored = file(&printed(&*output, &*output), Both);
    assert!(stored.len() <= 64_000, "{}", stored.len());
    let (mut edited, len) = (output.clone(), output.len());
    edited[len / 3] ^= 1;
    for other in [edited, output[..len - 1].into(), [&output[..], b"\n"].concat()] {
        assert!(change(&stored, &printed(other, &*output), Both, None).is_some());
    }
}

#[test]
fn one_trailing_space_changes_one_line_and_the_answer_locates_it() {
    let (old, new) = (numbers("\n"), numbers("\n").replace("\n30000\n", "\n30000 \n"));
    let (stored, run) = (file(&printed(&*old, ""), Both), printed(new, ""));
    assert_eq!(stored.lines().zip(file(&run, Both).lines()).filter(|(a, b)| a != b).count(), 1);

    let place = |answer: Option<&str>| match change(&stored, &run, Both, answer) {
        Some(Change::Stream(Stream::Stdout, StreamChange::At(at))) => (at.line, Some(at.line)),
        Some(Change::Stream(_, StreamChange::Between { first, last })) => (first, last),
        other => panic!("{other:?}"),
    };
    assert_eq!(place(None), (29_697, Some(30_209)));
    assert_eq!(place(Some(&old.replace('\n', "\r\n"))), (30_000, Some(30_000)));
}

#[test]
fn a_large_version_1_snapshot_is_read_whole() {
    let run = printed(numbers("\n"), "took 5 ms\n");
    let stored = format!("---\nsource: cases.rs\n---\n{}", transcript(&run));
    assert!(change(&stored, &run, Both, None).is_none());
    let slower = printed(numbers("\n"), "took 6 ms\n");
    assert!(matches!(
        change(&stored, &slower, Both, None),
        Some(Change::Stream(Stream::Stderr, _))
    ));
    assert!(change(&stored, &slower, Stdout, None).is_none());
}

#[rstest]
#[case::empty("")]
#[case::conflict("---\n---\nexit 0\n<<<<<<< HEAD\n")]
#[case::cut_off("---\n---\nexit 0\nstdout \"")]
fn a_malformed_snapshot_matches_nothing(#[case] stored: &str) {
    assert!(matches!(change(stored, &printed("", ""), Both, None), Some(Change::Malformed)));
}
