//! Says how runs differ from their snapshots, and what `accept` did about it.

use super::advice::{CLEANED_INPUT, how_to_set};
use super::text::{block, indented};
use super::verdict::change;
use crate::terminal::counted;
use itertools::Itertools;
use judge_engine::{Findings, SnapshotEdit, SnapshotFault, SnapshotWrite, TotalTime};
use judge_problem::{judge_command, short_path};
use judge_runner::snapshot::{Change, Stream};

const SHOWN_ENTRIES: usize = 3;

/// An error message for each kind of finding.
pub(super) fn findings(findings: &Findings) -> Vec<String> {
    let Findings { argument, snapshot_faults, orphans, total_time, .. } = findings;
    let changed = (!snapshot_faults.is_empty()).then(|| faults(snapshot_faults, argument));
    let orphaned = (!orphans.is_empty()).then(|| {
        format!(
            "there is no case for {}; bring the case back or, if it is meant to be gone, run `{} accept {argument}`\n{}",
            counted(orphans.len(), "snapshot"),
            judge_command(),
            shortened(orphans.iter().map(|path| short_path(path)))
        )
    });
    let too_slow = total_time.as_ref().map(|TotalTime { judge, taken, limit }| {
        let (taken, limit) = (taken.as_millis(), limit.as_millis());
        format!("TLE: the cases take {taken} ms together, and {judge}'s limit of {limit} ms is for all of its files")
    });
    [changed, orphaned, too_slow].into_iter().flatten().collect()
}

fn faults(faults: &[(String, SnapshotFault)], argument: &str) -> String {
    let subject = match faults.len() {
        1 => "a case does not match its snapshot".into(),
        count => format!("{count} cases do not match their snapshots"),
    };
    let entries = faults.iter().map(|(case, it)| format!("{case}: {}", fault(it).trim()));
    format!(
        "{subject}; if that is meant, run `{} accept {argument}`\n{}",
        judge_command(),
        shortened(entries)
    )
}

fn fault(fault: &SnapshotFault) -> String {
    match fault {
        SnapshotFault::Changed { change: found @ Change::Stream(Stream::Stderr, _), .. } => {
            let how = how_to_set("snapshot", "\"stdout\"");
            change(found)
                + &indented(&format!("only standard error differs; to leave it out, {how}"))
        }
        SnapshotFault::Changed { change: found, is_input_cleaned } => {
            change(found) + &indented(if *is_input_cleaned { CLEANED_INPUT } else { "" })
        }
        SnapshotFault::Missing => "it has no snapshot".into(),
        SnapshotFault::Unreadable(path, error) => {
            format!("cannot read {}: {error}", short_path(path))
        }
    }
}

pub(super) fn edit(edit: &SnapshotEdit) -> String {
    match edit {
        SnapshotEdit::Removed(path) => format!("Removed {}, whose case is gone", short_path(path)),
        SnapshotEdit::Written { path, write, unchecked_output } => {
            let details = match write {
                SnapshotWrite::New => {
                    unchecked_output.as_ref().map(|it| block("output", it)).unwrap_or_default()
                }
                SnapshotWrite::Changed(found) => change(found),
                SnapshotWrite::Shortened => {
                    indented("the run is the same, and the snapshot shorter")
                }
            };
            let caveat = if unchecked_output.is_some() { "; no answer vouched for it" } else { "" };
            format!("Wrote {}{caveat}\n{details}", short_path(path))
        }
    }
}

/// The first few `entries`, each on a line of its own.
fn shortened(entries: impl ExactSizeIterator<Item = String>) -> String {
    let rest = (entries.len() > SHOWN_ENTRIES)
        .then(|| format!("and {} more", entries.len() - SHOWN_ENTRIES));
    entries.take(SHOWN_ENTRIES).chain(rest).map(|entry| format!("  {entry}")).join("\n")
}
